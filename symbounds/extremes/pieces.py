"""The range of one variable, cut where a condition, a case or the formula's own domain may change."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from flint import arb, ctx, fmpq

from symbounds.extremes.expansions import EFFORT
from symbounds.extremes.scales import tidy
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions
from symbounds.kernel.effort import at_most
from symbounds.kernel.errors import SymboundsError, UndecidedError
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import (
    RELATIONS,
    ZERO,
    Term,
    apply,
    difference,
    evaluated_parts,
    negation,
    number,
    rewrite,
    substitute,
    subterms,
)
from symbounds.sampling.roots import roots

_MOST_CUTS = 60
_STEPS = range(-4, 9)  # of a floor, that are cut at beforehand


@dataclass(frozen=True, eq=False)
class Ray:
    """The points origin + direction*u, for 0 < u <= length; a length of None is infinite.

    ``term`` is the formula there, in u, which has the variable's own name. ``given`` are the user's conditions and
    ``needed`` those of the formula's domain, but for any that plainly hold on the whole ray.
    """

    origin: Term
    direction: int
    length: fmpq | None
    term: Term
    given: tuple[Term, ...]
    needed: tuple[Term, ...]

    def place(self, u: fmpq) -> Term:
        return tidy(self.origin + self.direction * u)


def cuts(x: Term, term: Term, given: Sequence[Term], extra: Iterable[Term] = ()) -> list[Term]:
    """Places in rising order, 0 among them. A place too many does no harm, and one too few only costs time."""
    gaps: list[Term] = []
    for part in subterms(*given, term):
        gaps += [difference(part)] if part.op in RELATIONS else map(difference, conditions(part, Context()))
        gaps += [part.args[0] - step for step in _STEPS] if part.op in ("floor", "ceil") and x.op != "int" else []
        gaps += [part.args[0]] if part.op == "abs" else []
        gaps += [part.args[0] - part.args[1]] if part.op in ("min", "max") else []
    found = [ZERO, *extra, *(root for gap in gaps if x in gap.variables and not gap.indexed for root in roots(gap, x))]
    places: list[Term] = []
    for root in list(dict.fromkeys(found))[:_MOST_CUTS]:
        with suppress(SymboundsError):
            evaluate(root, {}, ctx.prec)
            for place in _integers_beside(root) if x.op == "int" else [tidy(root)]:
                if all(holds(apply("!=", place, other), {}) for other in places):
                    places.insert(sum(holds(apply("<", other, place), {}) for other in places), place)
    return places


def _integers_beside(place: Term) -> list[Term]:
    ends = [evaluate(apply(op, place), {}, ctx.prec) for op in ("floor", "ceil")]
    return [number(end) for end in ends if isinstance(end, fmpq)]


def rays(x: Term, term: Term, given: Sequence[Term], places: Sequence[Term]) -> Iterator[Ray]:
    """With the places themselves, these cover every point at which the conditions hold."""
    spans: list[tuple[Term, int, fmpq | None]] = [(places[0], -1, None)]
    for left, right in pairwise(places):
        if x.op != "int":
            half = _over_half(right - left)
            spans += [(left, 1, half), (right, -1, half)]
        elif right.value - left.value > 1:
            spans.append((left, 1, right.value - left.value - 1))
    for origin, direction, length in [*spans, (places[-1], 1, None)]:
        moved = x if direction > 0 else -x
        shift = {x: moved if origin is ZERO else origin + moved}
        context = Context(apply(">", x, 0), *([] if length is None else [apply("<=", x, length)]))
        own = [substitute(condition, shift) for condition in given]
        if not any(context.shows(negation(condition)) for condition in own):
            formula = rewrite(substitute(term, shift), partial(_in_its_case, context))
            needs = [need for part in evaluated_parts(formula, set()) for need in conditions(part, context)]
            # A condition that holds only where it is defined is kept, unless it is defined everywhere.
            kept = [each for each in own if not (context.shows(each) and _is_total(each, context))]
            needs = [need for need in needs if not context.shows(need)]
            if not needs and not any(part.op == "if" for part in subterms(formula)):
                formula = _if_constant(formula, context)
            yield Ray(origin, direction, length, formula, tuple(kept), tuple(needs))


def _if_constant(term: Term, context: Context) -> Term:
    """No splitting would ever show that x/x is flat."""
    with suppress(SymboundsError), at_most(EFFORT // 10):
        plain = as_term(context.algebra.reduced(context.algebra.normal(term)))
        return term if plain.variables else plain
    return term


def _is_total(term: Term, context: Context) -> bool:
    return all(context.shows(need) for part in subterms(term) for need in conditions(part, context))


def _in_its_case(context: Context, part: Term) -> Term:
    if part.op != "if" or not _is_total(part.args[0], context):
        return part
    relation, taken, otherwise = part.args
    return taken if context.shows(relation) else otherwise if context.shows(negation(relation)) else part


def _over_half(width: Term) -> fmpq:
    """A short binary fraction, a little over half of the width."""
    for bits in (ctx.prec, 16 * ctx.prec):
        ball = arb(evaluate(width, {}, bits))
        if ball.rel_accuracy_bits() > 20:
            mantissa, exponent = ball.upper().man_exp()
            shift = mantissa.bit_length() - 6
            return ((mantissa * fmpq(2) ** -shift).floor() + 1) * fmpq(2) ** (exponent + shift - 1)
    raise UndecidedError("two ends of the range are too close to tell apart")
