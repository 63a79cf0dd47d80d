"""Terms and statements as plain text that reads back to the same formula."""

from __future__ import annotations

from flint import fmpq, fmpz

from symbounds.kernel.terms import ONE, RELATIONS, Statement, Term
from symbounds.syntax.conditionals import chained, integer_subject, is_indicator
from symbounds.syntax.named import as_call

# How tightly each form binds.
SUM, SIGNED, PRODUCT, POWER, ATOM = range(5)
_LONGEST_DENOMINATOR = 100  # of a decimal fraction that is still shown with a bar
_MOST_ZEROS = 6


def to_text(formula: Term | Statement) -> str:
    """Plain text for a term, a relation or a statement.

    >>> from symbounds.syntax.reader import read_statement
    >>> to_text(read_statement("2ε² ≥ ln(1+x)/n", where="x > 0", integers="n"))
    '2*eps^2 >= log(1 + x)/n for x > 0 and n integer'
    """
    if isinstance(formula, Term):
        return _form(formula)[0]
    hypotheses = " and ".join([*map(_chain, chained(formula.hypotheses)), *_types(formula.variables)])
    bound_types = [words for bound in formula.exists for words in _types((bound,))]
    conclusions = " and ".join([*bound_types, *map(to_text, formula.conclusions)])
    if not formula.exists:
        return f"{conclusions} for {hypotheses}" if hypotheses else conclusions
    claim = f"exists {', '.join(bound.name for bound in formula.exists)}: {conclusions}"
    return f"for {hypotheses}: {claim}" if hypotheses else claim


def _chain(links: list[Term]) -> str:
    return to_text(links[0]) + "".join(f" {link.op} {to_text(link.args[1])}" for link in links[1:])


def _types(variables: tuple[Term, ...]) -> list[str]:
    names = [term.name for term in variables if term.op == "int"]
    return [f"{', '.join(names)} integer"] if names else []


def decimal_parts(value: fmpq) -> tuple[str, int] | None:
    """The digits and the power of ten of a positive number, if it is better shown as a decimal than as p/q."""
    if 1 < value.q <= _LONGEST_DENOMINATOR:
        return None
    places = value.q.bit_length()
    scaled = value * fmpz(10) ** places
    if scaled.q != 1:
        return None
    digits = str(scaled).rstrip("0")
    exponent = len(str(scaled)) - len(digits) - places
    return (digits, exponent) if value.q == 1 or len(digits) <= len(str(value.p)) + 2 else None


def positional(digits: str, exponent: int) -> str | None:
    """A decimal written out in full, unless that takes a long run of zeros."""
    if exponent >= 0:
        return digits + "0" * exponent if exponent <= _MOST_ZEROS else None
    padded = digits.rjust(1 - exponent, "0")
    return f"{padded[:exponent]}.{padded[exponent:]}" if -exponent - len(digits) < _MOST_ZEROS else None


def _number(value: fmpq) -> tuple[str, int]:
    if value < 0:
        return "-" + _number(-value)[0], SIGNED
    parts = decimal_parts(value) if value else None
    if parts is None:
        return str(value), ATOM if value.q == 1 else PRODUCT
    return positional(*parts) or f"{parts[0]}e{parts[1]}", ATOM


def _at_least(binding: int, term: Term) -> str:
    text, own = _form(term)
    return text if own >= binding else f"({text})"


def _form(term: Term) -> tuple[str, int]:
    """A term's text, and how tightly it binds."""
    op, args = term.op, term.args
    if op == "num":
        return _number(term.value)
    if call := as_call(term):
        return f"{call[0].name}({', '.join(map(to_text, call[1]))})", ATOM
    if op in RELATIONS:
        subject = integer_subject(term)
        return (f"{to_text(args[0])} {op} {to_text(args[1])}" if subject is None else f"{to_text(subject)} in Z"), SUM
    if op == "add":
        return _sum(args), SUM
    if op == "neg":
        return "-" + _at_least(PRODUCT, args[0]), SIGNED
    if op == "mul":
        first = _at_least(POWER if args[0].op == "mul" else PRODUCT, args[0])
        return "*".join([first, *(_at_least(POWER, arg) for arg in args[1:])]), PRODUCT
    if op == "div":
        numerator = _at_least(POWER if args[0].value.q > 1 else PRODUCT, args[0])  # 5/4/x is hard to read
        return f"{numerator}/{_at_least(POWER, args[1])}", PRODUCT
    if op == "pow":
        exponent = "(1)" if args[1] is ONE else _at_least(ATOM, args[1])  # x^1/2 would look like a root
        return f"{_at_least(ATOM, args[0])}^{exponent}", POWER
    if is_indicator(term):
        return f"indicator({to_text(args[0])})", ATOM
    return (f"{op}({', '.join(map(to_text, args))})" if args else term.name or op), ATOM


def _sum(summands: tuple[Term, ...]) -> str:
    text = _at_least(SIGNED, summands[0])
    for summand in summands[1:]:
        if summand.op == "neg":
            text += " - " + _at_least(PRODUCT, summand.args[0])
        elif summand.op == "num" and summand.value < 0:
            text += " - " + _number(-summand.value)[0]
        else:
            text += " + " + _at_least(PRODUCT, summand)
    return text
