"""Functions that stand for a formula in the kernel's operators, and are printed back by their names.

Each name is also free as a variable, and a user's definition of it wins.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from symbounds.kernel.terms import ONE, ZERO, Term, apply
from symbounds.syntax.conditionals import NO_VALUE


@dataclass(frozen=True)
class Named:
    """``places`` says where each argument sits in the formula, as a path of positions among ``Term.args``."""

    spellings: tuple[str, ...]
    latex: str
    build: Callable[..., Term]
    places: tuple[tuple[int, ...], ...]
    domain: str

    @property
    def name(self) -> str:
        return self.spellings[0]

    def arguments(self, term: Term) -> list[Term] | None:
        """The arguments, if the term is this function's formula."""
        found = []
        for path in self.places:
            part = term
            for position in path:
                if position >= len(part.args):
                    return None
                part = part.args[position]
            found.append(part)
        return found if term.depth > max(part.depth for part in found) and self._builds(term, found) else None

    def _builds(self, term: Term, arguments: list[Term]) -> bool:
        try:
            return self.build(*arguments) is term
        except ValueError:  # a relation in place of an argument, or too large a term
            return False


def _log(x: Term) -> Term:
    return apply("log", x)


def _at(x: Term, place: Term, value: Term, elsewhere: Term) -> Term:
    return apply("if", apply("==", x, place), value, elsewhere)


def _normal_distribution(x: Term) -> Term:
    # The factor -1 stands last so that a user's own erfc(-x/sqrt(2))/2 is printed as it was written.
    return apply("erfc", x * -1 / apply("sqrt", 2)) / 2


def _xlogx(x: Term) -> Term:
    return _at(x, ZERO, ZERO, x * _log(x))


def _binary_entropy(p: Term) -> Term:
    return _at(p, ZERO, ZERO, _at(p, ONE, ZERO, -(p * _log(p)) - (ONE - p) * _log(ONE - p)))


def _binary_divergence(p: Term, q: Term) -> Term:
    """Each logarithm stands alone, so that there is no value outside the unit square."""
    inside = p * (_log(p) - _log(q)) + (ONE - p) * (_log(ONE - p) - _log(ONE - q))
    at_zero = apply("if", apply(">=", q, 0), -_log(ONE - q), NO_VALUE)
    at_one = apply("if", apply("<=", q, 1), -_log(q), NO_VALUE)
    return _at(p, ZERO, at_zero, _at(p, ONE, at_one, inside))


_KL_DOMAIN = "0 <= p <= 1 and 0 <= q <= 1, and is infinite if q is 0 or 1 and p is not the same"
_ROWS = [
    Named(("Phi",), r"\Phi", _normal_distribution, ((0, 0, 0, 0),), "a real x"),
    Named(("xlogx",), r"\operatorname{xlogx}", _xlogx, ((0, 0),), "x >= 0"),
    Named(("h2", "h_2"), "h_{2}", _binary_entropy, ((0, 0),), "0 <= p <= 1"),
    Named(("kl",), r"\operatorname{kl}", _binary_divergence, ((0, 0), (1, 0, 0)), _KL_DOMAIN),
]
NAMED = {spelling: row for row in _ROWS for spelling in row.spellings}


def as_call(term: Term) -> tuple[Named, list[Term]] | None:
    """The function and its arguments, if the term is the formula of one."""
    if term.op == "if" or (term.op == "div" and term.args[0].op == "erfc"):
        for row in _ROWS:
            if (arguments := row.arguments(term)) is not None:
                return row, arguments
    return None
