"""The limit and the leading terms of a formula, from each side that its domain allows, and in each case of a sign."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product

from symbounds.kernel.effort import at_most
from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.terms import ONE, ZERO, Term, apply, number, substitute
from symbounds.simplify.checks import sample_points
from symbounds.simplify.closed_forms import closed_form
from symbounds.simplify.forms import Simplifier, requirements
from symbounds.simplify.germs import Approach, Germs
from symbounds.simplify.scales import Monomial
from symbounds.simplify.series import NoExpansionError, NoValueError, OpenSignError, TooShortError
from symbounds.simplify.sums import Sum
from symbounds.syntax.write.text import to_text

MAX_EFFORT = 20_000_000
_DEEPEST_SPLIT = 2


class NoLimitError(InputError):
    """There is no one limit: the sides differ, or the cases of a sign do."""


@dataclass(frozen=True)
class Expansion:
    """kept + O(order), on one approach and under some conditions."""

    approach: Approach
    conditions: tuple[Term, ...]
    kept: Term
    order: Term | None
    following: Term | None  # the coefficient of that order, where it is known
    limit: Term | None  # if it is finite
    infinity: int = 0  # its sign, if it is infinite
    doubt: str = ""  # why it is neither

    @property
    def outcome(self) -> str:
        if self.limit is not None:
            return to_text(self.limit)
        return {1: "infinity", -1: "-infinity", 0: "no limit"}[self.infinity]


@dataclass(frozen=True)
class Question:
    """A formula near a limit. ``count`` asks for so many terms, and else those that don't vanish are found."""

    term: Term
    conditions: tuple[Term, ...]
    count: int | None
    check: Callable[[Expansion], None]
    sums: Mapping[Term, Sum] = field(default_factory=dict)

    def answer(self, approaches: Sequence[Approach]) -> tuple[Expansion, list[str]]:
        """The checked expansion, and what a reader should be told of it."""
        found, refusals = [], []
        for approach in approaches:
            needs = [need for need in requirements(self.term) if need.variables.isdisjoint(self.sums)]
            fixed = tuple(c for c in (*self.conditions, *needs) if approach.variable not in c.variables)
            try:
                found.append(self._in_every_case(approach, fixed, _DEEPEST_SPLIT))
            except NoValueError as error:
                refusals.append(error)
        if not found:
            raise refusals[0]
        first, last = found[0], found[-1]
        notes = [f"it is defined only from {_side(first)}, so the limit is one-sided"] * len(refusals)
        if not _agree(first, last):
            raise NoLimitError(f"it jumps there, from {last.outcome} to {first.outcome}; a + or - asks for one side")
        if (first.limit is None or self.count) and not _equal(first.kept, last.kept, first.conditions):
            notes.append("these are the terms from above; those from below differ")
        return first, notes

    def _in_every_case(self, approach: Approach, fixed: tuple[Term, ...], splits: int) -> Expansion:
        try:
            expansion = self._expand(approach, fixed)
        except OpenSignError as error:
            if not splits:
                raise
            return self._split(approach, fixed, splits, error)
        self.check(expansion)
        return expansion

    def _split(self, approach: Approach, fixed: tuple[Term, ...], splits: int, error: OpenSignError) -> Expansion:
        """A sign was needed on the way, but the limit may be the same whatever it is."""
        cases = {}
        for op in (">", "==", "<"):
            case = apply(op, error.term, 0)
            if Simplifier(fixed).decide(case) is False or (op != "==" and not sample_points([*fixed, case], ())):
                continue
            try:
                cases[case] = self._in_every_case(approach, (*fixed, case), splits - 1)
            except NoValueError:
                continue
            except InputError:
                raise error from None
        if not cases:
            raise error
        for general in cases.values():
            is_whole_answer = len(cases) == 1 or (self.count is None and general.limit is not None)
            if is_whole_answer and all(_agree(general, other) for other in cases.values()):
                return general
        advice = f"the sign of {to_text(error.term)}; add a condition, or give more parameters a value"
        if len(outcomes := {expansion.outcome for expansion in cases.values()}) == 1:
            raise NoExpansionError(f"it tends to {outcomes.pop()}, but its leading terms depend on {advice}")
        listed = ", ".join(f"{expansion.outcome} if {to_text(case)}" for case, expansion in cases.items())
        raise NoExpansionError(f"its limit is {listed}. It depends on {advice}")

    def _expand(self, approach: Approach, fixed: tuple[Term, ...]) -> Expansion:
        """Terms cancel, so longer and longer series are tried."""
        shortest = (self.count or 1) + 2
        lengths = [shortest, shortest + 2, shortest + 5, shortest + 9]
        simplify = Simplifier(fixed, keep=[self.term])
        term = simplify.solved(closed_form(self.term))
        best: Expansion | None = None
        try:
            with at_most(MAX_EFFORT):
                for length in lengths:
                    with suppress(TooShortError):
                        best, is_complete = self._attempt(Germs(approach, self.sums, simplify, length), term, fixed)
                        if is_complete or length > lengths[0]:
                            break
        except LimitError:
            if best is None:
                raise NoExpansionError("its series take too much work") from None
        if best is None:
            raise TooShortError
        return best

    def _attempt(self, germs: Germs, term: Term, fixed: tuple[Term, ...]) -> tuple[Expansion, bool]:
        try:
            for condition in self.conditions:
                if germs.approach.variable in condition.variables and not germs.eventually(condition):
                    raise NoValueError(f"that leaves its domain, which needs {to_text(condition)}")
            germ = germs.of(term)
            for need in requirements(term):
                if need.op == "!=" and germs.is_zero(germs.of(need.args[0])):
                    raise NoValueError("it divides by zero")
            return _Reading(germs, fixed, self.count).of(germ)
        except OpenSignError as error:
            if germs.wobbles.isdisjoint(error.term.variables):
                raise
            shown = to_text(_in_variable(germs, error.term))
            raise NoExpansionError(f"it turns on the sign of {shown}, which oscillates") from None


@dataclass(frozen=True)
class _Reading:
    """Reads the leading terms off a germ."""

    germs: Germs
    fixed: tuple[Term, ...]
    count: int | None

    def of(self, germ: Term) -> tuple[Expansion, bool]:
        """The expansion, and whether a longer series could add nothing to it."""
        germs = self.germs
        kept: list[tuple[Term, Monomial]] = []
        rest: tuple[Term | None, Monomial] | None = None
        for coefficient, monomial in germs.terms(germ):
            steady = None if coefficient is None else self._steady(coefficient)
            if steady is ZERO:
                continue
            if steady is None or (len(kept) >= self.count if self.count else self._is_enough(kept, monomial)):
                rest = coefficient, monomial
                break
            kept.append((steady, monomial))
        is_complete = rest is None or rest[0] is not None
        if rest is not None and not is_complete and germs.order(rest[1], kept[-1][1] if kept else {}) >= 0:
            raise TooShortError
        if not self.count and rest is not None and len(kept) > 1 and self._is_endless(kept, rest[1]):
            kept, rest, is_complete = kept[:1], kept[1], True
        summands = [self._written(*pair) for pair in kept]
        total = germs.simplify(apply("add", ZERO, ZERO, *summands))
        order = None if rest is None else self._written(ONE, rest[1])
        following = rest[0] if rest and rest[0] is not None and germs.wobbles.isdisjoint(rest[0].variables) else None
        expansion = Expansion(germs.approach, self.fixed, total, order, following, None)
        return self._with_limit(expansion, kept[0] if kept else rest), is_complete

    def _is_enough(self, kept: list[tuple[Term, Monomial]], monomial: Monomial) -> bool:
        if kept and self._is_endless(kept, {}):
            return True
        return self.germs.order(monomial) < 0 or len(kept) > self.germs.length + 2

    def _is_endless(self, kept: list[tuple[Term, Monomial]], rest: Monomial) -> bool:
        """Whether there may be no end to the terms that don't vanish, so that the first must do."""
        power = kept[0][1].get(self.germs.x, ZERO)
        return bool(power.variables) or self.germs.order(rest) > 0

    def _steady(self, coefficient: Term) -> Term | None:
        """A coefficient, unless it oscillates."""
        germs = self.germs
        parities = sorted(germs.parities & coefficient.variables, key=lambda name: name.name)
        signs = product((ONE, number(-1)), repeat=len(parities))
        first, *others = (germs.simplify(substitute(coefficient, dict(zip(parities, s, strict=True)))) for s in signs)
        if not germs.wobbles.isdisjoint(first.variables):
            first = germs.simplify.normal(germs.revealed(first))
        is_steady = first.variables.isdisjoint([germs.x, *germs.wobbles, *germs.sums])
        return first if is_steady and all(germs.is_zero(first - other) for other in others) else None

    def _with_limit(self, expansion: Expansion, first: tuple[Term | None, Monomial] | None) -> Expansion:
        germs = self.germs
        try:
            growth = -1 if first is None else germs.order(first[1])
        except OpenSignError:
            if self.count is None:
                raise
            return expansion
        if first is None or first[0] is None or growth < 0:
            return replace(expansion, limit=ZERO)
        coefficient = first[0]
        if growth == 0 and germs.wobbles.isdisjoint(coefficient.variables):
            return replace(expansion, limit=germs.simplify.neatest(coefficient))
        if growth > 0 and (sign := germs.simplify.proved_sign(coefficient)):
            return replace(expansion, infinity=sign)
        shown = to_text(_in_variable(germs, coefficient))
        if germs.wobbles.isdisjoint(coefficient.variables):
            return replace(expansion, doubt=f"it depends on the sign of {shown}, and is infinite unless that is 0")
        return replace(expansion, doubt=f"no limit was found: it oscillates with {shown}")

    def _written(self, coefficient: Term, monomial: Monomial) -> Term:
        """One term of a series, in the original variable."""
        germs, simplify = self.germs, self.germs.simplify
        powers, exponents = [], []
        for scale in reversed(germs.ladder):
            if scale in monomial and germs.meanings.get(scale, scale).op == "exp":
                base = simplify.normal(apply("exp", monomial[scale]))
                rate = apply("log", base) if base.op == "num" else monomial[scale]
                exponents.append(rate * germs.logarithms[scale])
            elif scale is germs.x and scale in monomial and germs.approach.target is not None:
                powers.append(germs.approach.x.args[1] ** -monomial[scale])
            elif scale in monomial:
                powers.append(scale ** monomial[scale])
        growth = apply("exp", apply("add", ZERO, ZERO, *exponents)) if exponents else ONE
        return simplify(_in_variable(germs, apply("mul", coefficient, *powers, growth)))


def _in_variable(germs: Germs, germ: Term) -> Term:
    return germs.simplify(substitute(germs.revealed(germ), {germs.x: germs.approach.x}))


def _side(expansion: Expansion) -> str:
    return "above" if expansion.approach.side > 0 else "below"


def _equal(left: Term, right: Term, conditions: tuple[Term, ...]) -> bool:
    simplify = Simplifier(conditions)
    with suppress(InputError):
        return left is right or simplify.proved_sign(simplify.solved(left - right)) == 0
    return False


def _agree(general: Expansion, other: Expansion) -> bool:
    """Whether the first one's limit is right for the other's case too."""
    if general.limit is None or other.limit is None:
        return general.outcome == other.outcome
    simplify = Simplifier(other.conditions)
    is_defined = all(map(simplify.decide, set(requirements(general.limit)) - set(requirements(other.limit))))
    return is_defined and _equal(general.limit, other.limit, other.conditions)
