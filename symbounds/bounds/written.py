"""A user's own formula, with everything that a bound of the catalogue can do."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any

from symbounds.bounds.bound import Bound
from symbounds.bounds.domain import Domain, in_order
from symbounds.kernel.terms import Term
from symbounds.numerics.compiled import Formula
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.text import to_text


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
    def expression(self) -> Any:  # type: ignore[override]
        from symbounds.syntax.symbolic import to_sympy

        return to_sympy(self.term)

    def blocks(self) -> list[b.Block]:
        return [b.Facts([("formula", self.text()), ("domain", self.domain_text())])]

    def __reduce__(self) -> tuple[Any, ...]:
        return Written, (self.term, self.conditions, self.name, self.warnings)

    def __repr__(self) -> str:
        return f"<Bound {self.text()}>"
