"""A sum of the catalogue, for which a variable stands in: it keeps its quick evaluator, and its known series."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from symbounds.kernel.terms import Term, substitute
from symbounds.numerics.compiled import Compiled
from symbounds.syntax.write.latex import to_latex


@dataclass(frozen=True)
class Sum:
    index: Term
    first: Term
    last: Term
    summand: Term
    shape: tuple[Term, Term] | None  # m and the rate, if the summand is C(index + m, m) exp(-rate index)
    compute: Compiled  # from the values of all the bound's parameters

    @property
    def variables(self) -> frozenset[Term]:
        return (self.first.variables | self.last.variables | self.summand.variables) - {self.index}

    def fixed(self, point: Mapping[Term, Term], simplify: Callable[[Term], Term]) -> Sum:
        values = {name: value for name, value in point.items() if name is not self.index}

        def at_point(term: Term) -> Term:
            return simplify(substitute(term, values))

        shape = self.shape and (at_point(self.shape[0]), at_point(self.shape[1]))
        return Sum(self.index, at_point(self.first), at_point(self.last), at_point(self.summand), shape, self.compute)

    def latex(self, symbols: Mapping[str, str]) -> str:
        parts = (self.index, self.first, self.last, self.summand)
        index, first, last, summand = (to_latex(part, symbols=symbols) for part in parts)
        summand = rf"\left({summand}\right)" if self.summand.op == "add" else summand
        return rf"\left(\sum_{{{index} = {first}}}^{{{last}}} {summand}\right)"
