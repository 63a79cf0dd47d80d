"""Operators that stand for others, and the proofs that they do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbounds.export.coq.facts import Fact, about, reflexive, restated
from symbounds.export.coq.functions.constants import is_plain_divisor, rational_value
from symbounds.export.coq.functions.table import UNFOLDINGS
from symbounds.export.coq.wording.notation import written
from symbounds.kernel.definitions import DEFINITIONS
from symbounds.kernel.terms import ONE, Term, apply, number

if TYPE_CHECKING:
    from symbounds.export.coq.scopes import Scope


def unfolded(term: Term) -> Fact | None:
    """That a term equals, everywhere, one in plainer operators. A quotient is a product with a reciprocal."""
    op, args = term.op, term.args
    if op == "div" and args[0] is not ONE:
        divisor = rational_value(args[1]) if is_plain_divisor(args[1]) else None
        product = number(1 / divisor) * args[0] if divisor else args[0] * (ONE / args[1])
        return about(
            args[:1] if divisor else args, apply("==", term, product), "lra" if divisor else "unfold Rdiv; ring"
        )
    if op not in DEFINITIONS:
        return None
    written(term)  # which refuses what Coq lacks
    equation = apply("==", term, DEFINITIONS[op](*args))
    return Fact(equation, UNFOLDINGS[op], *args) if op in UNFOLDINGS else restated(equation, reflexive(term))


def as_exponential(scope: Scope, power: Term) -> Fact:
    """That a power of a positive base is an exponential."""
    base, exponent = power.args
    equation = apply("==", power, apply("exp", exponent * apply("log", base)))
    return Fact(equation, "power_positive", base, exponent, scope.show(apply(">", base, 0)))
