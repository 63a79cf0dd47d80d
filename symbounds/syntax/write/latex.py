"""Terms and statements as math-mode LaTeX, written as an author would. It needs only amsmath and amssymb."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from flint import fmpq

from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.terms import ONE, RELATIONS, Statement, Term, body_at, subterms
from symbounds.syntax.conditionals import NO_VALUE, integer_subject, is_indicator
from symbounds.syntax.folding import Folded
from symbounds.syntax.named import as_call
from symbounds.syntax.names import GREEK
from symbounds.syntax.vocabulary import FUNCTIONS
from symbounds.syntax.write.notation import Declared, MarkovChain, Notation, is_random_variable
from symbounds.syntax.write.text import ATOM, POWER, PRODUCT, SIGNED, SUM, decimal_parts, positional

# In the bounds of the catalogue, Z is the size of the alphabet.
ALPHABET_SIZE = {"Z": r"|\mathcal{Z}|"}

RELATION_SIGNS = {"<": "<", "<=": r"\leq", "==": "=", "!=": r"\neq", ">=": r"\geq", ">": ">"}
_TALL = re.compile(r"\\(?:frac|binom|left|sum|prod|begin)")
_BINDERS = {"sum": r"\sum", "prod": r"\prod", "greatest": r"\max", "least": r"\min"}
# Each operator of probability, what parts its arguments, and its brackets.
_OPERATORS = {
    "KL": (r"D_{\mathrm{KL}}", r" \,\|\, ", "()"),
    "chi2": (r"\chi^{2}", r" \,\|\, ", "()"),
    "Dmax": (r"D_{\infty}", r" \,\|\, ", "()"),
    "TV": (r"d_{\mathrm{TV}}", ", ", "()"),
    "hellinger2": (r"d_{\mathrm{H}}^{2}", ", ", "()"),
    "E": (r"\mathbb{E}", "", "[]"),
    "Var": (r"\operatorname{Var}", "", "[]"),
    "Cov": (r"\operatorname{Cov}", ", ", "[]"),
    "Pr": (r"\Pr", r" \lor ", "[]"),
    "H": ("H", r" \mid ", "()"),
    "I": ("I", r" \mid ", "()"),
}
_LONGEST_EXPONENT = 9  # parts of the term; a longer one is set as exp(…)


def to_latex(formula: Term | Statement, *, symbols: Mapping[str, str] | None = None) -> str:
    r"""LaTeX that reads back to the same formula. ``symbols`` gives some variables' LaTeX, by name.

    >>> from symbounds.syntax.reader import read_term
    >>> print(to_latex(read_term("(Z-1)*eps*N/t + log(1 + exp(-eps))"), symbols=ALPHABET_SIZE))
    \frac{(|\mathcal{Z}| - 1) \varepsilon N}{t} + \log(1 + e^{-\varepsilon})
    """
    if isinstance(formula, Term):
        return _Writer(symbols or {}, _standing_alone(formula), Notation.of(formula)).write(formula)
    alone = _standing_alone(*formula.hypotheses, *formula.conclusions)
    return _Writer(symbols or {}, alone, Notation.of(formula)).statement(formula)


def summands_latex(term: Term, *, symbols: Mapping[str, str] | None = None) -> list[str]:
    """The summands of a term, each but the first with its sign: the places where a line may break."""
    return _Writer(symbols or {}, _standing_alone(term), Notation.of(term)).summands(term)


def name_latex(name: str) -> str:
    r"""A variable's name as a symbol.

    >>> print(name_latex("Delta_t"), name_latex("x_max"), name_latex("p_hat"), name_latex("loss"))
    \Delta_{t} x_{\mathrm{max}} \hat{p} \mathrm{loss}
    """
    bare = name.rstrip("'")
    stem, *marks = bare.split("_")
    symbol = _word(stem)
    if marks and marks[0] in ("hat", "bar", "tilde") and (len(stem) == 1 or stem in GREEK or stem == "eps"):
        symbol = rf"\{marks.pop(0)}{{{symbol}}}"
    star = "^{*}" if marks and marks[-1] == "star" and marks.pop() else ""
    if len(marks) > 1 or marks == [""] or not stem:
        return _word(bare) + name[len(bare) :]
    subscript = f"_{{{_subscript(marks[0])}}}" if marks else ""
    return symbol + subscript + name[len(bare) :] + star


def decimal_latex(text: str) -> str:
    r"""Decimal text as mathematics.

    >>> print(decimal_latex("2.36e+6"), decimal_latex("1e-30"), decimal_latex("0.5"))
    2.36 \times 10^{6} 10^{-30} 0.5
    """
    figures, _, exponent = text.partition("e")
    power = f"10^{{{exponent.lstrip('+')}}}"
    return figures if not exponent else power if figures == "1" else rf"{figures} \times {power}"


def _word(word: str) -> str:
    if word == "eps" or word in GREEK:
        return r"\varepsilon" if word == "eps" else f"\\{word}"
    if len(word) == 1 and word.isascii() and word.isalpha():
        return word
    return r"\mathrm{" + re.sub(r"[^A-Za-z0-9_]", "?", word).replace("_", r"\_") + "}"


def _subscript(text: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9]{1,2}|[0-9]+", text) and text not in GREEK:
        return text
    return text[1:-1] if re.fullmatch(r"\{[A-Za-z0-9+\-,*']+\}", text) else _word(text)


def _delimited(inside: str, left: str = "(", right: str = ")") -> str:
    return rf"\left{left}{inside}\right{right}" if _TALL.search(inside) else f"{left}{inside}{right}"


class _Writer:
    def __init__(
        self, symbols: Mapping[str, str], alone: set[Term], notation: Notation, *, small: bool = False
    ) -> None:
        self.notation = notation
        self.symbols = symbols
        self.alone = alone  # variables that no reader will take for functions
        self.small = small  # in an exponent or a subscript, where a fraction is set with a slash

    def write(self, term: Term) -> str:
        return self.form(term)[0]

    def script(self, term: Term) -> str:
        return _Writer(self.symbols, self.alone, self.notation, small=True).write(term)

    def at_least(self, binding: int, term: Term) -> str:
        latex, own = self.form(term)
        return latex if own >= binding else _delimited(latex)

    def form(self, term: Term) -> tuple[str, int]:
        """A term's LaTeX, and how tightly it binds."""
        op, args = term.op, term.args
        if op == "num":
            return self.number(term.value)
        if term.indexed and op not in RELATIONS and (indexed := self.indexed(term)):
            return indexed
        if not args:
            symbol = self.symbols.get(term.name) or name_latex(term.name or op)
            return symbol, POWER if symbol.endswith("^{*}") else ATOM
        if call := as_call(term):
            return call[0].latex + _delimited(", ".join(map(self.write, call[1]))), POWER
        if op in RELATIONS:
            return self.chain([term]), SUM
        if op == "add":
            return " ".join(self.summands(term)), SUM
        if op == "neg":
            return "-" + self.last_factor(args[0]), SIGNED
        if op == "mul":
            return self.product(_factors(term))
        if op == "div":
            return self.fraction(*args), PRODUCT
        if op == "pow":
            return f"{self.at_least(ATOM, args[0])}^{{{self.script(args[1])}}}", POWER
        if op == "exp" and args[0].size <= _LONGEST_EXPONENT and not self.small and not _is_tall(args[0]):
            return f"e^{{{self.script(args[0])}}}", POWER
        if op == "factorial":
            return self.at_least(ATOM, args[0]) + "!", POWER
        if op in FUNCTIONS and (brackets := FUNCTIONS[op].brackets):
            return _delimited(self.write(args[0]), *brackets), ATOM
        if op == "binomial":
            return rf"\binom{{{self.write(args[0])}}}{{{self.write(args[1])}}}", ATOM
        return self.function(term), POWER

    def last_factor(self, term: Term) -> str:
        """With nothing after it, a sum needs no brackets."""
        return self.write(term) if term.body is not None else self.at_least(PRODUCT, term)

    def indexed(self, term: Term) -> tuple[str, int] | None:
        """An entry, a binder or a notation of probability."""
        if folded := self.notation.fold(term):
            return self.folded(folded), ATOM if folded.name in ("E", "Var", "Pr") else POWER
        if term.op == "at":
            symbol, binding = self.form(term.args[0])
            indices = ",".join(map(self.script, term.args[1:]))
            if is_random_variable(term):
                return symbol, binding
            is_simple = "_" not in symbol and not re.search(r"[_(^/]|\\[lf]", indices)
            return f"{symbol}[{indices}]" if not is_simple else f"{symbol}_{{{indices}}}", binding
        if term.body is None:
            return None
        index, inner = self.entering(term)
        body = body_at(term, index)
        if term.op == "formula":
            return rf"({self.write(index)} \mapsto {inner.write(body)})", ATOM
        low, high = map(self.script, term.args)
        name, is_extreme = self.write(index), term.op in ("greatest", "least")
        ends = rf"_{{{low} \leq {name} \leq {high}}}" if is_extreme else f"_{{{name}={low}}}^{{{high}}}"
        is_doubtful = term.op != "sum" and body.op == "mul"
        written = _delimited(inner.write(body)) if is_doubtful else inner.last_factor(body)
        return f"{_BINDERS[term.op]}{ends} {written}", SIGNED

    def entering(self, binder: Term) -> tuple[Term, _Writer]:
        index, notation = self.notation.entering(binder)
        return index, _Writer(self.symbols, self.alone, notation, small=self.small)

    def group(self, quantities: Sequence[Term]) -> str:
        listed = ", ".join(map(self.write, quantities))
        return listed if len(quantities) == 1 else _delimited(listed)

    def folded(self, folded: Folded) -> str:
        name, groups = folded.name, folded.groups
        if name == "markov":
            return r" \to ".join(map(self.group, groups))
        if name == "independent":
            return ", ".join(map(self.group, groups)) + r" \text{ independent}"
        if name == "Pr":
            parts = [r" \land ".join(map(self.chain, self.notation.chains(relations))) for relations in groups]
        else:
            parts = [", ".join(map(self.write, group)) for group in groups]
        if name == "<<":
            return r" \ll ".join(parts)
        if name.startswith("renyi"):
            divergence = rf"D_{{{self.script(groups[0][0])}}}({parts[1]} \,\|\, {parts[2]})"
            return divergence if name == "renyi" else rf"{divergence} < \infty"
        if name == "I":
            parts[:2] = ["; ".join(parts[:2])]
        symbol, joint, brackets = _OPERATORS[name]
        return symbol + _delimited(joint.join(parts), *brackets)

    def number(self, value: fmpq) -> tuple[str, int]:
        if value < 0:
            return "-" + self.number(-value)[0], SIGNED
        parts = decimal_parts(value) if value else None
        if parts is None and value.q == 1:
            return str(value), ATOM
        if parts is None:
            return (str(value) if self.small else rf"\frac{{{value.p}}}{{{value.q}}}"), PRODUCT
        if written_out := positional(*parts):
            return written_out, ATOM
        digits, exponent = parts
        return (f"10^{{{exponent}}}", POWER) if digits == "1" else (rf"{digits} \cdot 10^{{{exponent}}}", PRODUCT)

    def summands(self, term: Term) -> list[str]:
        if term.op != "add" or self.notation.fold(term):
            return [self.write(term)]
        first, *rest = term.args
        written = self.summands(first)
        for summand in rest:
            head, *tail = self.summands(summand)
            written += ["- " + head[1:] if head.startswith("-") else "+ " + head, *tail]
        return written

    def product(self, factors: list[Term]) -> tuple[str, int]:
        signed = factors[0].op == "num" and factors[0].value < 0
        latex = ""
        for earlier, factor, later in zip([None, *factors], factors, [*factors[1:], None], strict=False):
            written = self.at_least(SIGNED if signed and earlier is None else PRODUCT, factor)
            written = self.last_factor(factor) if later is None else written
            if self.small and later is not None and (factor.op == "div" or (factor.op == "num" and "/" in written)):
                written, signed = _delimited(written), signed and earlier is not None
            elif factor.op == "log" and later is not None and later.op != "log" and not self.notation.fold(factor):
                written = self.function(factor, brackets=True)
            latex += written if earlier is None else self.joint(earlier, written) + written
        is_open = factors[-1].body is not None and not self.notation.fold(factors[-1])
        return latex, SIGNED if signed or is_open else PRODUCT

    def joint(self, left: Term, right: str) -> str:
        """What goes between two factors: a space, or a dot where they would be misread."""
        runs_together = right[0].isdigit() or (left.op == "num" and re.match(r"\\frac\{[0-9]", right))
        is_callable = (
            (left.name and left not in self.alone) or left.op == "at" or (left.op == "pow" and left.args[1].value == -1)
        )
        takes_bracket = is_callable or (left.op == "log" and left.args[0].op == "add")
        return r" \cdot " if runs_together or (takes_bracket and right.startswith(("(", r"\left("))) else " "

    def fraction(self, above: Term, below: Term) -> str:
        if above.op == "pow" and "\\left" in self.write(above) and not self.small:  # too tall for a numerator
            return rf"\frac{{1}}{{{self.write(below)}}} {self.write(above)}"
        if not self.small:
            return rf"\frac{{{self.write(above)}}}{{{self.write(below)}}}"
        return f"{self.at_least(PRODUCT, above)}/{self.at_least(POWER, below)}"

    def function(self, term: Term, *, brackets: bool = False) -> str:
        op, args = term.op, term.args
        if op == "sqrt":
            return rf"\sqrt{{{self.write(args[0])}}}"
        if op == "if":
            return rf"\mathbf{{1}}_{{\{{{self.script(args[0])}\}}}}" if is_indicator(term) else self.cases(term)
        if op in ("min", "max"):
            return FUNCTIONS[op].latex + _delimited(", ".join(map(self.write, _operands(term))), r"\{", r"\}")
        if len(args) > 1:
            return FUNCTIONS[op].latex + _delimited(", ".join(map(self.write, args)))
        inside, binding = self.form(args[0])
        is_simple = binding == ATOM and (not args[0].args or args[0].op in ("binomial", "at"))
        if op == "log" and is_simple and not (brackets or self.small):
            return rf"\log {inside}"
        return FUNCTIONS[op].latex + _delimited(inside)

    def cases(self, term: Term) -> str:
        rows = []
        while term.op == "if" and not as_call(term):
            rows.append(rf"{self.write(term.args[1])} & \text{{if }} {self.write(term.args[0])}")
            term = term.args[2]
        if term is not NO_VALUE:
            rows.append(rf"{self.write(term)} & \text{{otherwise}}")
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"

    def chain(self, links: Sequence[Term], ranges: str = "") -> str:
        """``ranges`` are those of the indices around it, the outermost first."""
        first = links[0]
        if folded := self.notation.fold(first):
            return self.folded(folded) + ranges
        if ends := universal_range(first):
            index, inner = self.entering(first.args[0])
            low, high = map(self.write, ends)
            members = f"[{high}]" if ends[0] is ONE else f"[{low} : {high}]"
            instances = [instance_of(link, index) for link in links]
            return inner.chain(instances, rf"{ranges} \ \forall {self.write(index)} \in {members}")
        if (subject := integer_subject(first)) is not None:
            return self.integer(subject) + ranges
        steps = (f" {RELATION_SIGNS[link.op]} {self.write(link.args[1])}" for link in links)
        return self.write(first.args[0]) + "".join(steps) + ranges

    def integer(self, term: Term) -> str:
        return rf"{self.write(term)} \in \mathbb{{Z}}"

    def condition(self, condition: Declared | MarkovChain | list[Term]) -> str:
        if isinstance(condition, Declared):
            return ", ".join(map(self.write, condition.tables)) + rf" \text{{ {condition.word}}}"
        if isinstance(condition, MarkovChain):
            return r" \to ".join(map(self.group, condition.groups))
        return self.chain(condition)

    def statement(self, statement: Statement) -> str:
        integers = [
            self.integer(term) for term in statement.variables if term.op == "int" and term not in self.notation.hidden
        ]
        integers += [
            rf"{self.write(term)} \text{{ integer sequence}}" for term in statement.variables if term.op == "ints"
        ]
        hypotheses = r";\ ".join([*map(self.condition, self.notation.conditions(statement.hypotheses)), *integers])
        bound_integers = [self.integer(term) for term in statement.exists if term.op == "int"]
        claim = r" \text{ and } ".join([*bound_integers, *map(self.chain, self.notation.chains(statement.conclusions))])
        if not statement.exists:
            return rf"{claim} \quad \text{{for }} {hypotheses}" if hypotheses else claim
        claim = rf"\exists {', '.join(map(self.write, statement.exists))} \colon {claim}"
        return rf"\text{{for }} {hypotheses} \colon \quad {claim}" if hypotheses else claim


def _is_tall(exponent: Term) -> bool:
    return any(part.op in ("if", "exp", "binomial", "sum", "prod") for part in subterms(exponent))


def _operands(extreme: Term) -> list[Term]:
    first, second = extreme.args
    return [*(_operands(first) if first.op == extreme.op else [first]), second]


def _factors(term: Term) -> list[Term]:
    return [factor for arg in term.args for factor in _factors(arg)] if term.op == "mul" else [term]


def _standing_alone(*terms: Term) -> set[Term]:
    """The variables that occur somewhere with no bracket after them."""
    operands = [*terms, *(arg for part in subterms(*terms) if part.op != "mul" for arg in part.args)]
    pairs = (pair for operand in set(operands) for pair in pairwise([*_factors(operand), ONE]))
    return {factor for factor, following in pairs if factor.name and (following is ONE or following.name)}
