"""The two rules that rest on the mean value theorem."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from flint import fmpq

from symbounds.export.coq.facts import (
    Assumption,
    Fact,
    Function,
    Later,
    Part,
    Phrase,
    both,
    in_terms_of,
    linear,
    now,
    supposing,
)
from symbounds.export.coq.instances import from_instance
from symbounds.export.coq.scopes import Scope
from symbounds.export.coq.steps.calculus import continuous, differentiated
from symbounds.export.coq.steps.limits import Approach
from symbounds.export.coq.steps.places import Duties, Place
from symbounds.export.coq.wording.conditions import Condition
from symbounds.export.coq.wording.notation import Uncovered, argument
from symbounds.export.tree import Draft
from symbounds.kernel import intervals
from symbounds.kernel.boxes import Box
from symbounds.kernel.calculus import derivative, smoothed
from symbounds.kernel.intervals import Interval
from symbounds.kernel.rules import end_value
from symbounds.kernel.terms import RELATIONS, Term, apply, difference, number, substitute, subterms, variable

_ANY_WAY = Phrase("(fun _ : R => True)")
_TRUE = Phrase("True")


def monotone(draft: Draft, place: Place, duties: Duties) -> Fact:
    function, s, *ends = draft.step.terms
    low, high = (next((end for end in ends if end.args[side] is s), None) for side in (1, 0))
    edges = [None if end is None else end.args[side] for side, end in enumerate((low, high))]
    order = ">" if draft.step.name == "strict" else ">="
    place = duties.define(place, *(edge for edge in edges if edge is not None))[1]
    may_meet, apart = order == ">=" and [end.op for end in ends] == ["<=", "<="], now(Fact(None, "I"))
    if edges[0] is not None and edges[1] is not None:
        relation = apply("<=" if may_meet else "<", edges[0], edges[1])
        apart = duties.rely_on(place, relation)[Condition(relation)]
    function = smoothed(function, s)
    slope = derivative(function, s)
    within = [Assumption(end) for end in ends]
    defining, along = duties.define(place.supposing(*within), function)
    inside = [Assumption(apply("<", *end.args)) for end in ends]
    rising, middle = duties.establish(along.supposing(*inside), apply(order, slope, 0))
    segment = _Segment(function, s, edges, within, defining, along.scope)

    def from_order(is_apart: Fact, at_low: Term, at_high: Term) -> Fact:
        scope = place.scope.guarded(is_apart) if len(ends) == 2 else place.scope
        limits = [
            segment.end_value(scope, side, end, value)
            for side, (end, value) in enumerate([(low, at_low), (high, at_high)])
        ]
        body = both(differentiated(middle.scope, function, s, slope), rising[Condition(apply(order, slope, 0))].get())
        weakened = (linear(end, strict, whole=end.args) for end, strict in zip(ends, inside, strict=True))
        body = Fact(None, Function([], within, body), *weakened)
        everywhere = Function([s], segment.padded(inside), body)
        parts: tuple[Part, ...] = (
            *segment.options,
            in_terms_of(s, function),
            in_terms_of(s, slope),
            at_low,
            at_high,
            is_apart,
            *limits,
        )
        return Fact(
            apply(order, at_high, at_low), "monotone_strict" if order == ">" else "monotone_weak", *parts, everywhere
        )

    def prove() -> Fact:
        at_high, at_low = gained.args
        if not may_meet:
            return from_order(apart.get(), at_low, at_high)
        a, b = apart.get().relation.args
        strictly = supposing(apply("<", a, b), lambda is_apart: from_order(is_apart, at_low, at_high))
        return Fact(gained, "unless_ends_meet", in_terms_of(s, function), a, b, apart.get(), strictly)

    gained = _gained(place, function, s, ends, order)
    domain = {
        each.at({s: edge}): Later(
            partial(segment.condition_at, place.scope.knowing(_facts(apart, edges, may_meet)), each, edge)
        )
        for end, edge in zip((low, high), edges, strict=True)
        if end is not None and edge is not None and end.op == "<="
        for each in defining
    }
    return duties.subgoal(place.knowing(domain).assume({gained: Later(prove)})).get()


def _facts(apart: Later, edges: Sequence[Term | None], may_meet: bool) -> dict[Condition, Later]:
    low, high = edges
    return {} if low is None or high is None else {Condition(apply("<=" if may_meet else "<", low, high)): apart}


def _gained(place: Place, function: Term, s: Term, ends: Sequence[Term], order: str) -> Term:
    lows, highs = ([end for end in ends if end.args[side] is s] for side in (1, 0))
    return apply(
        order, end_value(function, s, highs, -1, place.context), end_value(function, s, lows, 1, place.context)
    )


@dataclass
class _Segment:
    function: Term
    s: Term
    edges: Sequence[Term | None]
    within: Sequence[Assumption]
    defining: Mapping[Condition, Later]
    along: Scope

    @property
    def options(self) -> list[Phrase]:
        return [
            Phrase("None") if edge is None else Phrase(f"(Some {argument(edge)})", edge.variables)
            for edge in self.edges
        ]

    def padded(self, bounds: Sequence[Assumption]) -> list[Assumption]:
        """With an assumption that says nothing for each end that is missing."""
        remaining = iter(bounds)
        return [Assumption(_TRUE) if edge is None else next(remaining) for edge in self.edges]

    def _at(self, scope: Scope, fact: Fact, point: Term) -> Fact:
        """What holds all along the segment, at a point that the scope shows to be on it."""
        bounds = []
        for end in self.within:
            bound = substitute(end.relation, {self.s: point})
            strict = scope.known.get(Condition(apply("<", *bound.args)))
            bounds.append(scope.show(bound) if strict is None else linear(bound, strict.get(), whole=bound.args))
        return Fact(None, Function([self.s], self.within, fact), point, *bounds)

    def condition_at(self, scope: Scope, condition: Condition, point: Term) -> Fact:
        return from_instance(condition, {self.s: point}, self._at(scope, self.defining[condition].get(), point))

    def end_value(self, scope: Scope, side: int, end: Term | None, value: Term) -> Fact:
        """That the function tends to the value at one end."""
        s, edge, inwards = self.s, self.edges[side], number(1 - 2 * side)
        texts = [option.text for option in (*self.options, self.options[side])]
        free = frozenset().union(*(option.free for option in self.options))
        way = Phrase(f"(on_the_way {' '.join(texts)} {argument(inwards)})", free)
        if end is not None and edge is not None and end.op == "<=":
            fact = self._at(scope, continuous(self.along, self.function, s, _ANY_WAY), edge)
            return Fact(None, "tends_along", in_terms_of(s, self.function), way, edge, inwards, fact)
        point = -inwards / s if edge is None else edge + inwards * s
        nearing = Assumption(Phrase(f"({way.text} {argument(s)})", free | {s}))
        low, high = self.edges
        bounds = [] if low is None else [Fact(apply("<", low, point), "proj1", Fact(None, "proj2", nearing))]
        bounds += [] if high is None else [Fact(apply("<", point, high), "proj2", Fact(None, "proj2", nearing))]
        near = scope.supposing(Fact(apply(">", s, 0), "proj1", nearing))
        near = near.knowing({Condition(bound.relation): now(bound) for bound in bounds})
        near = near.knowing(
            {each.at({s: point}): Later(partial(self.condition_at, near, each, point)) for each in self.defining}
        )
        return Approach(scope, near, s, way, nearing).tends(substitute(self.function, {s: point}), value)


def _short_slopes(
    relation: Term, slopes: Mapping[Term, Interval], ranges: Mapping[Term, Sequence[Term]]
) -> Mapping[Term, Interval]:
    """Ranges of the slopes with as few digits as the step allows, which spares every bound beneath them."""
    centre = Box((x, intervals.point((low.value + high.value) / 2)) for x, (low, high) in ranges.items())
    halves = {x: (high.value - low.value) / 2 for x, (low, high) in ranges.items()}
    for bits in (6, 16, 40):
        found, short = centre.bounds(difference(relation)), {}
        for x, (low, high) in slopes.items():
            most = max(abs(low[1]), abs(high[1]))
            unit = fmpq(2) ** (most.p.bit_length() - most.q.bit_length() - bits)
            most = ((most / unit).floor() + 1) * unit
            short[x] = Interval((0, -most, 0), (0, most, 0))
            found = intervals.add(found, intervals.multiply(short[x], intervals.point(halves[x])))
        if 0 not in found.signs and found.signs <= RELATIONS[relation.op]:
            return short
    return slopes


def slope(draft: Draft, place: Place, duties: Duties) -> Fact:
    """Move one variable at a time to the centre, naming the slope on the way."""
    relation, scope = draft.goal.relation, place.scope
    gap = difference(relation)
    xs = sorted(gap.variables, key=lambda x: x.order)
    ranges = {x: [number(end[1]) for end in scope.box.bounds(x)] for x in xs}
    centre = {x: number((low.value + high.value) / 2) for x, (low, high) in ranges.items()}
    sides = {x: [apply(op, x, end) for op, end in zip((">=", "<="), ranges[x], strict=True)] for x in xs}
    if any(x.op != "real" for x in xs) or any(part.op == "pow" and part.args[1] in xs for part in subterms(gap)):
        raise Uncovered("the mean value theorem in an integer, or in an exponent")
    given = {x: [Assumption(side) for side in sides[x]] for x in xs}
    everything = [each for x in xs for each in given[x]]
    block = Scope.empty().supposing(*everything)
    rates = {x: derivative(smoothed(gap, x), x) for x in xs}
    steepness = _short_slopes(relation, {x: block.box.bounds(rate) for x, rate in rates.items()}, ranges)

    def moved(done: dict[Term, Term], facts: list[Fact], equations: list[Fact], change: list[Term]) -> Fact:
        here = substitute(gap, done)
        if len(done) == len(xs):
            estimate = Scope.empty().supposing(*(scope.show(side) for x in xs for side in sides[x]), *facts)
            return linear(relation, *equations, estimate.show(apply(relation.op, apply("add", here, *change), 0)))
        x, k = xs[len(done)], variable(f"slope {len(done)}")
        rate, (least, most) = rates[x], (end[1] for end in steepness[x])
        bounds = (block.enclosures.bound(rate, side, (0, value, 0)) for side, value in enumerate((least, most)))
        on_block = Function(xs, everything, both(differentiated(block, gap, x, rate), *bounds))
        inside = {y: [scope.show(substitute(side, done)) for side in sides[y]] for y in xs}
        along = Fact(
            None, on_block, *(done.get(y, y) for y in xs), *(f for y in xs for f in (given[y] if y is x else inside[y]))
        )
        step = k * (x - centre[x])
        gains = [
            Assumption(each)
            for each in (
                apply(">=", k, least),
                apply("<=", k, most),
                apply("==", here, substitute(here, {x: centre[x]}) + step),
            )
        ]
        rest = moved({**done, x: centre[x]}, [*facts, *gains[:2]], [*equations, gains[2]], [*change, step])
        functions = in_terms_of(x, here), in_terms_of(x, substitute(rate, done))
        middle = (linear(substitute(side, centre)) for side in sides[x])
        parts: tuple[Part, ...] = (
            *functions,
            *ranges[x],
            centre[x],
            x,
            number(least),
            number(most),
            relation,
            *middle,
            *inside[x],
        )
        return Fact(relation, "slope_between", *parts, Function([x], given[x], along), Function([k], gains, rest))

    return moved({}, [], [], [])
