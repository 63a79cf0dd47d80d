"""The refuter that suits a statement."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbounds.kernel.terms import Statement
from symbounds.refuter.search import Refuter
from symbounds.sampling.models.grounding import is_indexed

if TYPE_CHECKING:
    from symbounds.refuter.models.search import ModelRefuter


def refuter_for(statement: Statement, deadline: float) -> Refuter | ModelRefuter:
    if not is_indexed(statement):
        return Refuter(statement, deadline)
    from symbounds.refuter.models.search import ModelRefuter  # other claims need not wait for NumPy

    return ModelRefuter(statement, deadline)
