"""A user's own formula, with everything that a bound of the catalogue can do."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from symbounds.bounds.bound import Bound
from symbounds.bounds.domain import Domain, OutsideDomainError, in_order
from symbounds.bounds.tables import written_out
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import TABLES, Term
from symbounds.numerics.compiled import Formula
from symbounds.numerics.minimum import Minimum
from symbounds.numerics.number import Number
from symbounds.support.messages import unknown_name
from symbounds.syntax.names import canonical_name
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.text import to_text

if TYPE_CHECKING:
    from symbounds.extremes.extremum import Extremum


class Written(Bound):
    """A bound made of the reader's terms. Its name is its text, and SymPy sees it only if ``expression`` is used."""

    def __init__(self, term: Term, conditions: Iterable[Term] = (), name: str = "", warnings: Iterable[str] = ()):
        keep = partial(object.__setattr__, self)
        keep("name", name or to_text(term))
        keep("domain", tuple(conditions))
        keep("warnings", tuple(warnings))
        variables = in_order(term.variables.union(*(condition.variables for condition in self.domain)), None)
        keep("integers", tuple(name for name, part in variables.items() if part.op == "int"))
        keep("abbreviations", MappingProxyType({}))
        keep("_formula", Formula(term))
        keep("_limit", None)
        keep("_domain", Domain(self.name, variables, tuple(self.domain), reaches_zero_eps=False))

    @cached_property
    def expression(self) -> Any:
        from symbounds.syntax.symbolic import to_sympy

        return to_sympy(self.term)

    def blocks(self) -> list[b.Block]:
        return [b.Facts([("formula", self.text()), ("domain", self.domain_text())])]

    def __reduce__(self) -> tuple[Any, ...]:
        return Written, (self.term, self.conditions, self.name, self.warnings)

    def __repr__(self) -> str:
        return f"<Bound {self.text()}>"


class Optimised(Bound):
    """A bound whose value is its infimum or supremum over one variable."""

    def __init__(self, inner: Bound, over: str, maximise: bool) -> None:
        name = canonical_name(str(over))
        if name not in inner.variables or inner.variables[name].op in TABLES:
            raise unknown_name(f"variable of {inner.name}:", name, inner.variables)
        vars(self).update(vars(inner), over=name)
        self.inner: Bound
        self.maximise: bool
        vars(self).update(inner=inner, maximise=maximise)

    def __getattr__(self, name: str) -> Any:
        """For what the inner bound makes only when asked."""
        return getattr(vars(self)["inner"], name)

    def extremum(self, parameters: Mapping[str, object], digits: int) -> Extremum:
        from symbounds.extremes.extremum import EmptyRangeError, Extremum, extremum

        x = self.variables[self.over or ""]
        point = self._domain.read(parameters)
        if x in point:
            raise InputError(f"{x} is searched over, so it can't have a value too; narrow its range with a condition")
        point = {name: value for name, value in self._domain.complete(point, x).items() if name is not x}
        if x.name == self.inner.over and not (self.maximise or isinstance(self.inner, Optimised)):
            least = self.inner.evaluate(digits=digits, **parameters)
            if isinstance(least, Minimum):
                return Extremum.of_minimum(least)
        if self._formula.computed:
            raise InputError(f"{self.name} has a sum of variable length, so no extremum over {x} is sought")
        given = [written_out(each, point) for each in self.conditions if x in each.variables]
        term = written_out(self._formula_at(point).term, point)
        for name in sorted(part.name for each in (term, *given) for part in each.variables - {x}):
            raise InputError(f"{self.name} needs a value for each entry of {name} that it uses")
        try:
            return extremum(x, term, given, maximise=self.maximise, digits=digits)
        except EmptyRangeError as error:
            raise OutsideDomainError(str(error)) from None

    def _evaluate(self, parameters: Mapping[str, object], digits: int, *, locate: bool) -> Number:
        return self.extremum(parameters, digits)

    def __reduce__(self) -> tuple[Any, ...]:
        return Optimised, (self.inner, self.over, self.maximise)


def is_own(bound: Bound) -> bool:
    """Whether it is a user's formula, whose N, Z and eps mean whatever the user likes."""
    return isinstance(bound.inner if isinstance(bound, Optimised) else bound, Written)
