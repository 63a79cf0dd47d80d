"""Reduce two distributions to two points: an event and its complement.

A sum whose term is linear on each part is a linear form in the event's two chances. Any other is bounded by its value
for the two-point distributions, by a tangent on each part: the log-sum inequality, for every convex function.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from symbounds.export.tree import Draft, Script
from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.terms import ONE, ZERO, Term, apply, bind, negation, number, substitute, subterms
from symbounds.numerics.folding import rate_of
from symbounds.prover.problems import sampled, variables_of
from symbounds.prover.scalar import Stuck
from symbounds.prover.sums import routine, steps
from symbounds.prover.sums.pointwise.bounds import Bound
from symbounds.prover.sums.pointwise.closing import with_summed
from symbounds.prover.sums.pointwise.degenerate import with_scalar_fact
from symbounds.prover.sums.pointwise.finishing import finish
from symbounds.prover.sums.pointwise.forms import BRANCHING, branch_gap, plainest, resolved
from symbounds.prover.sums.pointwise.frames import Frame, ranges_of

if TYPE_CHECKING:
    from symbounds.prover.sums.search import SumSearch


def two_points(search: SumSearch, draft: Draft) -> Iterator[Script]:
    for ends in ranges_of(draft):
        frame = Frame(draft, ends)
        units = [unit for unit in frame.units if frame.terms[unit] in frame.entries and frame.values[unit] is ONE]
        if len(units) == 2 and frame.goal.op not in ("==", "!="):
            for event in _events(frame):
                with suppress(ProofError, InputError):
                    cut = _Cut(frame, units, event)
                    if cut.seems_enough():
                        yield partial(cut.follow, search=search)


def _events(frame: Frame) -> list[Term]:
    parts = [part for name in frame.free for part in subterms(frame.generic(frame.terms[name])) if part.op in BRANCHING]
    return list(dict.fromkeys(part.args[0] if part.op == "if" else apply(">", branch_gap(part), 0) for part in parts))


class _Cut:
    """The event's chances are ``p`` and ``q``; ``linear`` and ``curved`` hold the sums of each kind."""

    def __init__(self, frame: Frame, units: Sequence[Term], event: Term) -> None:
        self.frame, self.units, self.event = frame, units, event
        self.entries = P, Q = [frame.terms[unit] for unit in units]
        self.p, self.q = self.chances = [
            frame.name(bind("sum", frame.index, frame.up(apply("if", event, x, 0)), *frame.ends)) for x in (P, Q)
        ]
        self.parts = [(self.p, self.q), (ONE - self.p, ONE - self.q)]
        self.sides = [frame.context.assume(case) for case in (event, negation(event))]
        gap = next((d for d in (P - Q, Q - P) if self.sides[0].shows(apply(">", d, 0))), None)
        self.order = [] if gap is None else [apply(">=", substitute(gap, {P: self.p, Q: self.q}), 0)]
        self.linear: dict[Term, dict[Term, Term]] = {}
        self.curved: dict[Term, str] = {}
        for name in frame.free:
            shapes = [plainest(resolved(frame.terms[name], side.algebra.signs), side) for side in self.sides]
            rates = [[plainest(rate_of(shape, x), frame.context) for x in (P, Q)] for shape in shapes]
            if not any(frame.entries_of(rate) for pair in rates for rate in pair):
                self.linear[name] = self._multipliers(rates)
            elif set(frame.entries_of(frame.terms[name])) == {P, Q}:
                bend = frame.evidence.direction(rate_of(rate_of(frame.generic(frame.terms[name]), P), P))
                self.curved |= {name: ">=" if bend > 0 else "<="} if bend else {}

    def _multipliers(self, rates: Sequence[Sequence[Term]]) -> dict[Term, Term]:
        """For a term that has these rates in the two entries, on the event and off it."""
        inside, outside = rates
        pairs = [*zip(self.chances, (a - b for a, b in zip(inside, outside, strict=True)), strict=True)]
        return dict([*pairs, *zip(self.units, outside, strict=True)])

    def _at(self, name: Term, part: Sequence[Term]) -> Term:
        return substitute(self.frame.generic(self.frame.terms[name]), dict(zip(self.entries, part, strict=True)))

    def _linear_value(self, name: Term) -> Term:
        parts = (rate if key in self.units else rate * key for key, rate in self.linear[name].items())
        return plainest(apply("add", *parts), self.frame.context)

    def seems_enough(self) -> bool:
        """Whether the goal seems true of two points."""
        frame = self.frame
        values = {name: self._linear_value(name) for name in self.linear}
        values |= {name: self._at(name, self.parts[0]) + self._at(name, self.parts[1]) for name in self.curved}
        given = [substitute(h, values) for h in frame.given if not frame.entries_of(h)]
        given += [*self.order, *(apply(">", chance, 0) for part in self.parts for chance in part)]
        goal = substitute(frame.goal, values)
        return bool(self.curved) and sampled(tuple(given), variables_of([goal, *given])).allows(goal)

    def follow(self, draft: Draft, search: SumSearch) -> None:
        frame = self.frame
        for chance, unit in zip(self.chances, self.units, strict=True):
            draft = Bound(frame, chance, ">=", {}, ZERO).learn(search, draft)
            draft = Bound(frame, chance, "<=", {unit: ONE}, ONE).learn(search, draft)
        for order in self.order:
            draft = with_summed(draft, search, frame.up(order), frame.ends)
        for name, multipliers in self.linear.items():
            if name not in self.chances:
                value = self._linear_value(name)
                kept = {key: plainest(rate, frame.context) for key, rate in multipliers.items()}
                draft = Bound(frame, name, "==", {k: r for k, r in kept.items() if r is not ZERO}, value).learn(
                    search, draft
                )
                draft = steps.replacing(draft, frame.up(name), frame.up(value))
        self._by_cases(search, draft, [(0, 1), (1, 0), (0, 0), (1, 1)])

    def _by_cases(self, search: SumSearch, draft: Draft, places: Sequence[tuple[int, int]]) -> None:
        """Decide which of the four chances are 0."""
        if draft.goal.context.box.is_empty:
            draft.close()
        elif not places:
            self._conclude(search, draft)
        else:
            part, which = places[0]
            chance = self.frame.up(self.parts[part][which])
            positive = apply(">", chance, 0)
            if len(draft.goal.context.box.bounds(chance).signs) > 1:
                known = search.extend(draft, partial(with_scalar_fact, search=search, fact=positive))
                if known is draft:
                    known, null = draft.split(positive)
                    self._by_cases(search, self._with_null(search, null, part, which), places[1:])
                draft = known
            self._by_cases(search, draft, places[1:])

    def _with_null(self, search: SumSearch, draft: Draft, part: int, which: int) -> Draft:
        """A distribution that gives a part no chance is 0 all over it; the other may then have to be, too."""
        frame = self.frame
        totals = [frame.up(chance) for chance in self.chances]
        if part:
            bodies = [frame.up(apply("if", self.event, 0, x)) for x in self.entries]
            totals = [bind("sum", frame.index, body, *frame.ends) for body in bodies]
            whole = apply("<=", totals[which], frame.up(self.units[which] - self.chances[which]))
            draft = with_summed(draft, search, frame.up(whole), frame.ends).have(apply("<=", totals[which], 0))
        draft = routine.with_terms_below(draft, totals[which], ZERO)
        other = self.chances[1 - which]
        none = apply(">=", other, self.units[1 - which]) if part else apply("<=", other, 0)
        return search.extend(draft, lambda root: with_summed(root, search, frame.up(none), frame.ends))

    def _conclude(self, search: SumSearch, draft: Draft) -> None:
        frame, box = self.frame, draft.goal.context.box
        for chance in map(frame.up, self.chances):
            if (only := box.bounds(chance).only_value) is not None:
                draft = steps.replacing(draft, chance, number(only))
        if draft.goal.context.shows(draft.goal.relation):
            draft.close()
            return
        fixed = {c: number(only) for c in self.chances if (only := box.bounds(frame.up(c)).only_value) is not None}
        inside = [apply(">", c, 0) for part in self.parts for c in part if c.variables.isdisjoint(fixed)]
        context = frame.assuming(*inside).context
        parts = [[plainest(substitute(chance, fixed), context) for chance in part] for part in self.parts]
        bounds = []
        for name, op in self.curved.items():
            rates = [[plainest(rate, context) for rate in self._rates(name, part)] for part in parts]
            values = [
                self._at(name, part) if ZERO not in part else rate[0] * part[0] + rate[1] * part[1]
                for part, rate in zip(parts, rates, strict=True)
            ]
            value = plainest(values[0] + values[1], context) if fixed else values[0] + values[1]
            bounds.append(Bound(frame.fixing(fixed), name, op, self._multipliers(rates), value))
            draft = bounds[-1].learn(search, draft)
        if not finish(search, draft, [frame.up(bound.relation) for bound in bounds]):
            raise Stuck(draft.goal)

    def _rates(self, name: Term, part: Sequence[Term]) -> list[Term]:
        """Those of the tangent plane at a part's chances; if one chance is 0, the term itself is linear there."""
        term, at = self.frame.terms[name], dict(zip(self.entries, part, strict=True))
        if ZERO not in part:
            return [substitute(rate_of(self.frame.generic(term), x), at) for x in self.entries]
        edge = {x: ZERO if chance is ZERO else ONE for x, chance in at.items()}
        return [ZERO if value is ZERO else substitute(term, edge) for value in edge.values()]
