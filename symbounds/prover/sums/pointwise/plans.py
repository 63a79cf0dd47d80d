"""Choose the bounds that together seem to give the goal, prove them, and finish among scalars."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, combinations
from typing import TYPE_CHECKING

from symbounds.export.tree import Draft, Script
from symbounds.kernel.balls import sign
from symbounds.kernel.domains import conditions
from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Term,
    apply,
    difference,
    evaluated_parts,
    negation,
    number,
    substitute,
)
from symbounds.prover.sums.pointwise import contacts, degenerate, finishing, gradients
from symbounds.prover.sums.pointwise.bounds import Bound, bound_of
from symbounds.prover.sums.pointwise.frames import Frame, ranges_of
from symbounds.sampling.signs import Evidence

if TYPE_CHECKING:
    from symbounds.prover.sums.search import SumSearch

_MAX_PLANS = 4  # at the first level
_MAX_POOL = 24
_LEAST_POINTS = 4


class Picture:
    """A frame that takes the signs and ranges of its sums for granted. A plan proves those that it needs."""

    def __init__(self, draft: Draft, ends: tuple[Term, ...]) -> None:
        bare = Frame(draft, ends)
        self._bare = bare
        self._met: dict[Term, set[int]] = {}
        self.ranges: list[Bound] = []
        signs = []
        for name in bare.free if bare.evidence.points else ():
            side = bare.evidence.direction(bare.terms[name])
            signs += [apply(">" if side > 0 else "<", name, 0)] if side and bare.evidence.signs(name) != {0} else []
            signed = [Bound(bare, name, ">=" if side > 0 else "<=", {}, ZERO)] if side else []
            self.ranges += _tightest(bare, chain(signed, _by_intervals(bare, name), contacts.ranges(bare, name)))
            self.ranges += contacts.spreads(bare, name)
        self.frame = bare.assuming(*signs, *(bound.relation for bound in self.ranges))

    @cached_property
    def _failing(self) -> set[int]:
        """The sample points at which the goal fails."""
        return _places(self.frame.evidence, negation(self.frame.goal))

    def _meeting(self, relation: Term) -> set[int]:
        if relation not in self._met:
            self._met[relation] = _places(self.frame.evidence, relation) & self._failing
        return self._met[relation]

    def suffice(self, bounds: Sequence[Bound]) -> bool:
        """Whether the goal seems to follow: at the points that meet the bounds, and at those that just do."""
        frame = self.frame
        relations = [bound.relation for bound in bounds]
        if self._failing.intersection(*map(self._meeting, relations)):
            return False
        tight: dict[Term, Term] = {}
        for bound in bounds:
            value = substitute(bound.value, tight)
            if bound.target in tight or bound.target in value.variables:
                tight, value = {}, bound.value
            tight = {old: substitute(new, {bound.target: value}) for old, new in tight.items()} | {bound.target: value}
            moved = [substitute(h, tight) for h in (*frame.given, *relations) if not h.variables.isdisjoint(tight)]
            goal = substitute(frame.goal, tight)
            strict = any(bound.op in ("<", ">") for bound in bounds)
            goal = apply(goal.op + "=", *goal.args) if strict and goal.op in ("<", ">") else goal
            if not frame.evidence.where(*(h for h in moved if h.args[0] is not h.args[1])).allows(goal):
                return False
        return True

    def plans(self, search: SumSearch) -> Iterator[list[Bound]]:
        frame = self.frame
        if len(frame.evidence.points) < _LEAST_POINTS:
            return
        if self.ranges and self.suffice([]) and all(self.suffice([bound]) for bound in self.ranges):
            yield []
        pool: dict[Term, Bound] = {}
        failed: list[Bound] = []
        for source in (gradients.from_the_goal, gradients.geometric_means, contacts.by_contact):
            start = len(failed)
            for bound in source(frame):
                search.check_time()
                if pool.setdefault(bound.relation, bound) is not bound or frame.evidence.allows(bound.relation):
                    continue
                if self.suffice([bound]):
                    yield [bound]
                else:
                    failed.append(bound)
            for first, second in combinations(failed[:_MAX_POOL], 2):
                search.check_time()
                if failed.index(second) >= start and self.suffice([first, second]) and self.suffice([second, first]):
                    yield [first, second]
        for three in combinations(failed[: _MAX_POOL // 2], 3) if search.level else ():
            search.check_time()
            if self.suffice(three) and self.suffice(three[::-1]):
                yield list(three)

    def informed(self, search: SumSearch, draft: Draft, names: Iterable[Term]) -> Draft:
        """Go on with the signs and ranges of some sums known."""
        for name in (name for name in self.frame.free if name in names):
            for bound in self.ranges:
                if bound.target is name and not draft.goal.context.shows(self.frame.up(bound.relation)):
                    draft = search.extend(draft, partial(bound.learn, search))
        return draft

    def follow(self, draft: Draft, search: SumSearch, bounds: Sequence[Bound]) -> None:
        frame = self.frame
        terms = [term for bound in bounds for term in (*bound.multipliers.values(), bound.value)]
        used = {x for bound in bounds for term in bound.multipliers.values() for x in term.variables}
        draft = self.informed(search, draft, used.union(frame.inner) if len(used) > 1 else used)
        singular = []
        seen = set[Term]()
        for part in (part for term in terms for part in evaluated_parts(frame.up(term), seen)):
            for condition in conditions(part, draft.goal.context):
                if part.op == "pow" and part.args[1].op != "num":
                    condition = apply(">", part.args[0], 0)
                for need in degenerate.factors(condition, draft.goal.context):
                    if not draft.goal.context.shows(need):
                        draft, *cases = degenerate.provided(search, draft, need)
                        singular += cases
        for bound in bounds:
            draft = bound.learn(search, draft)
        self._finish(search, draft, bounds)
        for case in singular:
            degenerate.close(search, case)

    def _finish(self, search: SumSearch, draft: Draft, bounds: Sequence[Bound]) -> None:
        if not bounds:
            bounds = [bound for bound in self.ranges if bound.target in self.frame.goal.variables]
            bounds = next(([bound] for bound in bounds if self._suffices_alone(bound)), [])
            for bound in bounds:
                draft = bound.learn(search, draft)
        if draft.goal.context.shows(draft.goal.relation):
            draft.close()
            return
        targets = {bound.target for bound in bounds}
        spoken = self.frame.goal.variables.union(*(bound.value.variables for bound in bounds))
        is_solved = len(bounds) == 1 and bounds[0].value in self.frame.goal.args
        if not is_solved:
            draft = self.informed(search, draft, spoken - targets)
        if not finishing.finish(search, draft, [self.frame.up(bound.relation) for bound in bounds]):
            search.require(self.informed(search, draft, self.frame.free))

    def _suffices_alone(self, bound: Bound) -> bool:
        return not _places(self._bare.evidence, bound.relation) & _places(
            self._bare.evidence, negation(self.frame.goal)
        )


def _places(evidence: Evidence, relation: Term) -> set[int]:
    """The points at which a relation holds, and not merely by a tie."""
    values = evidence.values(difference(relation))
    return {place for place, value in enumerate(values) if (sign(value) or None) in RELATIONS[relation.op]}


def _by_intervals(frame: Frame, name: Term) -> Iterator[Bound]:
    """The range of a weighted mean is that of the quantity."""
    for unit in frame.units:
        weight = frame.terms[unit]
        if weight is ONE or frame.is_weighted_by(weight):
            quantity = frame.terms[name] if weight is ONE else substitute(frame.terms[name], {weight: ONE})
            for op, end in zip((">=", "<="), frame.context.box.bounds(quantity), strict=True):
                if not end[0] and end[1].height_bits() < 16:
                    yield from filter(None, [bound_of(frame, name, op, {unit: number(end[1])})])


def _tightest(frame: Frame, bounds: Iterable[Bound]) -> list[Bound]:
    best: dict[str, Bound] = {}
    with suppress(ProofError, InputError):
        for bound in bounds:
            rival = best.setdefault(bound.op, bound)
            if not frame.evidence.allows(apply(bound.op, rival.value, bound.value)):
                best[bound.op] = bound if frame.evidence.allows(apply(bound.op, bound.value, rival.value)) else rival
    return list(best.values())


def summed_bounds(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Bound sums by one another, by adding up an inequality between their terms."""
    if draft.goal.relation.op == "!=" or not difference(draft.goal.relation).variables:
        return
    for ends in ranges_of(draft):
        picture = Picture(draft, ends)
        for tried, bounds in enumerate(picture.plans(search)):
            if tried >= _MAX_PLANS << search.level:
                break
            yield partial(picture.follow, search=search, bounds=bounds)
