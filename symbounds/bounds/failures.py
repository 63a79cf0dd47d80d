"""Why a formula has no value at a point."""

from __future__ import annotations

from contextlib import suppress

from symbounds.kernel.effort import at_most
from symbounds.kernel.errors import SymboundsError, UndefinedError
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import Term, subterms
from symbounds.numerics.compiled import Point
from symbounds.syntax.named import as_call
from symbounds.syntax.write.documents.blocks import shortened
from symbounds.syntax.write.text import to_text

_BITS, _EFFORT, _LONGEST = 256, 200_000, 100


def why_undefined(term: Term, point: Point, error: UndefinedError) -> str:
    """The cause, and the part at fault as the user wrote it."""
    culprit = error.term
    with suppress(SymboundsError):
        try:
            with at_most(_EFFORT):
                evaluate(term, point, _BITS)
        except UndefinedError as found:
            culprit = found.term
    if not isinstance(culprit, Term):
        return str(error)
    for part in subterms(term):
        if (call := as_call(part)) and culprit in set(subterms(part)) - set(subterms(*call[1])):
            return f"in {shortened(to_text(part), _LONGEST)}, {call[0].name} needs {call[0].domain}"
    return str(error) if culprit is term else f"{error}, in {shortened(to_text(culprit), _LONGEST)}"
