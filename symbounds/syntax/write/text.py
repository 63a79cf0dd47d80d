"""Terms and statements as plain text that reads back to the same formula."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq, fmpz

from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.terms import ONE, RELATIONS, Statement, Term, body_at
from symbounds.syntax.conditionals import integer_subject, is_indicator
from symbounds.syntax.folding import Folded
from symbounds.syntax.named import as_call
from symbounds.syntax.write.notation import Declared, MarkovChain, Notation, is_random_variable

# How tightly each form binds.
SUM, SIGNED, PRODUCT, POWER, ATOM = range(5)
_LONGEST_DENOMINATOR = 100  # of a decimal fraction that is still shown with a bar
_MOST_ZEROS = 6
_LAYOUTS = {
    "KL": "KL({}||{})",
    "chi2": "chi2({}||{})",
    "Dmax": "Dmax({}||{})",
    "TV": "TV({}, {})",
    "hellinger2": "hellinger2({}, {})",
    "renyi": "renyi({}, {}||{})",
    "renyi finite": "renyi({}, {}||{}) < inf",
    "<<": "{} << {}",
    "E": "E[{}]",
    "Var": "Var[{}]",
    "Cov": "Cov[{}, {}]",
    "H": "H({}{given})",
    "I": "I({};{}{given})",
}
_BINDERS = {"greatest": "max", "least": "min"}


def to_text(formula: Term | Statement, *, written_out: bool = False) -> str:
    """Plain text for a term, a relation or a statement. If ``written_out``, probability is shown as its sums.

    >>> from symbounds.syntax.reader import read_statement
    >>> to_text(read_statement("2ε² ≥ ln(1+x)/n", where="x > 0", integers="n"))
    '2*eps^2 >= log(1 + x)/n for x > 0 and n integer'
    """
    writer = _Writer(Notation.of(formula, written_out=written_out))
    return writer.write(formula) if isinstance(formula, Term) else writer.statement(formula)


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


class _Writer:
    def __init__(self, notation: Notation) -> None:
        self.notation = notation

    def write(self, term: Term) -> str:
        return self.form(term)[0]

    def listed(self, terms: Sequence[Term], joint: str = ", ") -> str:
        return joint.join(map(self.write, terms))

    def statement(self, statement: Statement) -> str:
        conditions = map(self.condition, self.notation.conditions(statement.hypotheses))
        hypotheses = " and ".join([*conditions, *self.types(statement.variables)])
        bound_types = [words for bound in statement.exists for words in self.types((bound,))]
        conclusions = " and ".join([*bound_types, *map(self.write, statement.conclusions)])
        if not statement.exists:
            return f"{conclusions} for {hypotheses}" if hypotheses else conclusions
        claim = f"exists {self.listed(statement.exists)}: {conclusions}"
        return f"for {hypotheses}: {claim}" if hypotheses else claim

    def condition(self, condition: Declared | MarkovChain | list[Term]) -> str:
        if isinstance(condition, Declared):
            return f"{self.listed(condition.tables)} {condition.word}"
        if isinstance(condition, MarkovChain):
            return " -> ".join(map(self.group, condition.groups))
        return self.chain(condition)

    def types(self, variables: Sequence[Term]) -> list[str]:
        integers = [term for term in variables if term.op == "int" and term not in self.notation.hidden]
        sequences = [term for term in variables if term.op == "ints"]
        kinds = ((integers, "integer"), (sequences, "integer sequence" + "s" * (len(sequences) > 1)))
        return [f"{self.listed(terms)} {words}" for terms, words in kinds if terms]

    def chain(self, links: Sequence[Term]) -> str:
        first = links[0]
        if folded := self.notation.fold(first):
            return self.folded(folded)
        if ends := universal_range(first):
            index, inner = self.notation.entering(first.args[0])
            instances = [instance_of(link, index) for link in links]
            return f"all({_Writer(inner).chain(instances)}, ({self.listed([index, *ends])}))"
        if (subject := integer_subject(first)) is not None:
            return f"{self.write(subject)} in Z"
        return self.write(first.args[0]) + "".join(f" {link.op} {self.write(link.args[1])}" for link in links)

    def group(self, quantities: Sequence[Term]) -> str:
        return self.write(quantities[0]) if len(quantities) == 1 else f"({self.listed(quantities)})"

    def folded(self, folded: Folded) -> str:
        name, groups = folded.name, folded.groups
        if name == "Pr":
            chains = (map(self.chain, self.notation.chains(relations)) for relations in groups)
            return f"Pr[{' or '.join(' and '.join(texts) for texts in chains)}]"
        if name == "independent":
            return f"{', '.join(map(self.group, groups))} independent"
        if name == "markov":
            return " -> ".join(map(self.group, groups))
        parts = [self.listed(group, ",") for group in groups]
        given = "" if len(parts) <= 1 + (name == "I") else f"|{parts[-1]}"
        return _LAYOUTS[name].format(*parts, given=given)

    def at_least(self, binding: int, term: Term) -> str:
        text, own = self.form(term)
        return text if own >= binding else f"({text})"

    def form(self, term: Term) -> tuple[str, int]:
        """A term's text, and how tightly it binds."""
        op, args = term.op, term.args
        if op == "num":
            return _number(term.value)
        if op in RELATIONS:
            return self.chain([term]), SUM
        if term.indexed and (text := self.indexed(term)):
            return text, ATOM
        if call := as_call(term):
            return f"{call[0].name}({self.listed(call[1])})", ATOM
        if op == "add":
            return self.sum(args), SUM
        if op == "neg":
            return "-" + self.at_least(PRODUCT, args[0]), SIGNED
        if op == "mul":
            first = self.at_least(POWER if args[0].op == "mul" else PRODUCT, args[0])
            return "*".join([first, *(self.at_least(POWER, arg) for arg in args[1:])]), PRODUCT
        if op == "div":
            numerator = self.at_least(POWER if args[0].value.q > 1 else PRODUCT, args[0])  # 5/4/x is hard to read
            return f"{numerator}/{self.at_least(POWER, args[1])}", PRODUCT
        if op == "pow":
            exponent = "(1)" if args[1] is ONE else self.at_least(ATOM, args[1])  # x^1/2 would look like a root
            return f"{self.at_least(ATOM, args[0])}^{exponent}", POWER
        if is_indicator(term):
            return f"indicator({self.write(args[0])})", ATOM
        return (f"{op}({self.listed(args)})" if args else term.name or op), ATOM

    def indexed(self, term: Term) -> str:
        """The text of an entry, a binder or a notation of probability; nothing for another term."""
        if folded := self.notation.fold(term):
            return self.folded(folded)
        if term.op == "at":
            name = term.args[0].name
            return name if is_random_variable(term) else f"{name}[{self.listed(term.args[1:], ',')}]"
        if term.body is None:
            return ""
        index, inner = self.notation.entering(term)
        body = _Writer(inner).write(body_at(term, index))
        if term.op == "formula":
            return f"({index.name} ↦ {body})"
        return f"{_BINDERS.get(term.op, term.op)}({body}, ({self.listed([index, *term.args])}))"

    def sum(self, summands: tuple[Term, ...]) -> str:
        text = self.at_least(SIGNED, summands[0])
        for summand in summands[1:]:
            if summand.op == "neg" and not self.notation.fold(summand):
                text += " - " + self.at_least(PRODUCT, summand.args[0])
            elif summand.op == "num" and summand.value < 0:
                text += " - " + _number(-summand.value)[0]
            else:
                text += " + " + self.at_least(PRODUCT, summand)
        return text
