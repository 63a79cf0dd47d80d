"""The words and symbols of figures, in Matplotlib's own mathematics."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from symbounds.bounds.bound import Bound
from symbounds.bounds.catalogue import CATALOGUE
from symbounds.bounds.written import Optimised, Written
from symbounds.kernel.terms import Term
from symbounds.numerics.compiled import Formula
from symbounds.numerics.decimals import SHOWN_DIGITS, without_trailing_zeros
from symbounds.numerics.number import Number
from symbounds.numerics.values import value_text
from symbounds.plots.scales import value_of
from symbounds.syntax.read.numbers import read_number
from symbounds.syntax.write.documents.blocks import shortened
from symbounds.syntax.write.latex import decimal_latex, name_latex, to_latex
from symbounds.syntax.write.text import to_text

_LONGEST_VALUE = 32  # characters of LaTeX; a longer value is rounded
_LONGEST_FORMULA, _WIDEST_FORMULA = 300, 200  # characters of LaTeX, and points
_QUANTITIES = {
    "leakage": r"bound on $\mathcal{L}(S \to W)$ (nats)",
    "radius": "bound on $I(S;W)$ (nats)",
    "information": "bound on $I(S;W)$ (nats)",
    "count": "number of types",
    "divergence": "bound on the divergence (nats)",
    "gap": "bound on the generalization error",
    "probability": "bound on the probability",
}


def literal(text: str) -> str:
    """Text in which Matplotlib finds no mathematics."""
    return text.replace("$", r"\$")


def bound_label(bound: Bound) -> str:
    """A catalogue name as a paper would print it, or a user's as it is. A dagger marks a flagged bound."""
    if isinstance(bound, Optimised):
        return rf"$\{'sup' if bound.maximise else 'inf'}_{{{name_latex(bound.over or '')}}}$ {bound_label(bound.inner)}"
    if isinstance(bound, Written):
        return _formula_label(bound.term)
    label = literal(bound.name)
    if CATALOGUE.get(bound.name) is bound:
        label = re.sub(r"_([tr])$", r"$_{\1}$", re.sub(r"_(?=\w\w)", " ", label))
        label = re.sub(r"(theorem|claim|prop|lemma|eq)(\d)", lambda found: f"{found[1].title()} {found[2]}", label)
        label = label.replace("zcdp", "zCDP").replace("Prop ", "Prop. ").replace("Eq ", "Eq. ")
    return label + " †" * bound.flagged


def _formula_label(term: Term) -> str:
    """As mathematics, if it is short and Matplotlib can set it."""
    from matplotlib.mathtext import MathTextParser

    label = "$" + re.sub(r"\\[lr]vert ?", "|", to_latex(term)) + "$"
    try:
        if len(label) <= _LONGEST_FORMULA and MathTextParser("path").parse(label).width <= _WIDEST_FORMULA:
            return label
    except ValueError:
        pass
    return literal(shortened(to_text(term), _LONGEST_VALUE))


def quantity_label(bounds: Iterable[Bound]) -> str:
    """What every one of the bounds is a bound on."""
    labels = {_QUANTITIES.get(bound.quantity, "value") for bound in bounds}
    if labels == {_QUANTITIES["leakage"], _QUANTITIES["information"]}:
        return _QUANTITIES["information"]
    return labels.pop() if len(labels) == 1 else "value"


def symbol(name: str, symbols: Mapping[str, str]) -> str:
    stem, _, indices = name.removesuffix("]").partition("[")
    return f"{{{name_latex(stem)}}}_{{{indices}}}" if indices else symbols.get(name) or name_latex(name)


def equation(name: str, value: Term, symbols: Mapping[str, str]) -> str:
    """Such as N = 10^7. A value that is too long for a label is rounded, and then has ≈."""
    exact = value_latex(value)
    if len(exact) <= _LONGEST_VALUE and not re.search(r"\\(?!log|times|cdot|pi|sqrt|frac)", exact):
        return f"{symbol(name, symbols)} = {exact}"
    return rf"{symbol(name, symbols)} \approx {_rounded(value_of(Formula(value), {}))}"


def value_latex(value: Term) -> str:
    """An exact value: a decimal if it is one, and a power of ten as a power."""
    if value.op != "num" or read_number(text := value_text(value), "a value") is not value:
        return to_latex(value)
    return decimal_latex(re.sub(r"^1(0{3,})$", lambda zeros: f"1e{len(zeros[1])}", text))


def setting_label(point: Mapping[str, Term], symbols: Mapping[str, str]) -> str:
    return ",  ".join(f"${equation(name, value, symbols)}$" for name, value in point.items())


def _rounded(number: Number) -> str:
    return decimal_latex(without_trailing_zeros(number.text(digits=SHOWN_DIGITS)))
