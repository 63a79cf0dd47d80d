"""The search for the best constant. Counterexamples push one end of a bracket, and proofs pull the other.

A constant c is handled as its level, side*c, so that the claim gets easier as the level rises.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from flint import fmpq

from symbounds.claims.checking import check_statement
from symbounds.claims.sharpening.landscape import STEP, Approach, Landscape, Point
from symbounds.claims.sharpening.piecewise import prove_in_pieces
from symbounds.claims.sharpening.result import Outcome, Sharpened
from symbounds.claims.sharpening.thresholds import solve
from symbounds.claims.verdict import Verdict
from symbounds.claims.wording import verdict_of
from symbounds.extremes.expansions import FAILURES
from symbounds.extremes.forms import neatest
from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.errors import InputError, LimitError, SymboundsError, UndefinedError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import Statement, Term, apply, negation, number, substitute
from symbounds.numerics.decimals import Rounding, decimal_text, exact_decimal
from symbounds.sampling.charts import charts
from symbounds.sampling.simple_numbers import approximate, convergents, roundings
from symbounds.syntax.read.numbers import read_number
from symbounds.syntax.write.text import to_text

WIDTH = fmpq(1, 1000)  # of a bracket, relative to the constant
_DIGITS = 5
_OPENINGS = [
    fmpq(10) ** power * sign
    for sign, power in ((1, 0), (1, -3), (1, 3), (0, 0), (-1, 0), (-1, 3), (1, 12), (1, -12), (-1, 12))
]
_MOST_TRIALS, _MOST_CLIMBS = 80, 4
_GLANCE, _TRIAL, _LONG_TRIAL = 1 / 60, 1 / 8, 1 / 4  # shares of the time
_NEGLIGIBLE = fmpq(1, 10**30)


class _Settled(Exception):
    def __init__(self, outcome: Outcome, reason: str) -> None:
        self.outcome, self.reason = outcome, reason


def sharpen_statement(statement: Statement, constant: Term, *, timeout: float) -> Sharpened:
    """The best constant, found in this process."""
    search = _Search(statement, constant, timeout)
    try:
        search.open()
        search.narrow()
        search.simplify_witness()
        return search.result()
    except _Settled as settled:
        proved = search.proved if settled.outcome == "any" else None
        return Sharpened(
            settled.outcome,
            statement,
            constant.name,
            proved=proved,
            reason=settled.reason,
            warnings=tuple(search.notes),
        )


class _Search:
    def __init__(self, statement: Statement, constant: Term, timeout: float) -> None:
        self.whole, self.constant, self.timeout = statement, constant, timeout
        self.deadline = time.monotonic() + timeout
        self.own = tuple(each for each in statement.hypotheses if each.variables == {constant})
        self.claim = replace(statement, hypotheses=tuple(each for each in statement.hypotheses if each not in self.own))
        self.side, self.climbs = 1, 0
        self.edge = fmpq(0)  # the claim seems to fail at ``point`` for every level below this
        self.point: Point = {}
        self.bad: fmpq | None = None
        self.good: fmpq | None = None
        self.refuted: Verdict | None = None
        self.proved: Verdict | None = None
        self.approach: Approach | None = None  # the best, whose limit is a term
        self.exact: Term | None = None
        self.notes: list[str] = []
        self.reason = "the time ran out"

    # Verdicts

    def _at(self, value: Term, point: Point | None = None) -> Statement:
        values = {**(point or {}), self.constant: value}
        hypotheses, conclusions = (
            tuple(substitute(each, values) for each in part) for part in (self.claim.hypotheses, self.claim.conclusions)
        )
        return Statement(hypotheses, conclusions, self.claim.exists)

    def _check(self, statement: Statement, share: float) -> Verdict:
        seconds = min(self.timeout * share, self.deadline - time.monotonic())
        if seconds < 0.01:
            return Verdict("unknown", statement, reason="the time ran out")
        try:
            return check_statement(statement, timeout=seconds, stretch=False)
        except InputError as error:  # the conditions have no solution, which may be the constant's doing
            if isinstance(error, LimitError) or statement.hypotheses == self.claim.hypotheses != ():
                raise
            return Verdict("unknown", statement, reason=str(error))

    def _trial(self, value: Term, share: float) -> Verdict:
        statement = self._at(value)
        verdict = self._check(statement, _GLANCE)
        seconds = min(self.timeout * share, self.deadline - time.monotonic())
        if verdict.verdict == "unknown" and seconds > 0:
            return prove_in_pieces(statement, self.point, seconds / 2) or self._check(statement, share)
        return verdict

    def _fails(self, value: fmpq, point: Point) -> bool:
        full, stage = {**point, self.constant: number(value)}, False
        try:
            stage = all(holds(each, full) for each in self.claim.hypotheses)
            return stage and not all(holds(each, full) for each in self.claim.conclusions)
        except UndefinedError:
            return stage
        except SymboundsError:
            return False

    def _always_fails(self, point: Point, *assumed: Term) -> bool:
        """Whether the kernel proves that the claim fails, here or somewhere, for each constant that is assumed."""
        if self.claim.exists:
            return False
        claim, names = self.claim, tuple(name for name in self.claim.variables if name is not self.constant)
        for conclusion in claim.conclusions:
            failure = (*claim.hypotheses, negation(conclusion))
            attempts = [Statement(assumed, tuple(substitute(each, point) for each in failure))]
            attempts += [] if any(each.indexed for each in failure) else [Statement(assumed, failure, names)]
            if any(self._check(attempt, _GLANCE).verdict == "proved" for attempt in attempts):
                return True
        return False

    # The failing end

    def open(self) -> None:
        """Find a constant that fails, and from its counterexample which way the better ones lie."""
        for value in _OPENINGS:
            if all(holds(each, {self.constant: number(value)}) for each in self.own):
                verdict = self._check(self._at(number(value)), _GLANCE)
                if verdict.certificate is not None and verdict.verdict != "proved":
                    self._learn(value, verdict, is_first=True)
                    return
        self.proved = self._check(self.whole, _LONG_TRIAL)
        if self.proved.verdict == "proved":
            raise _Settled("any", "the claim is proved for each value that the conditions allow")
        if (found := self.proved.certificate) is not None and found.point[self.constant].op == "num":
            value = found.point[self.constant].value
            self._learn(value, replace(self.proved, checked=None, verdict="unknown"), is_first=True, point=found.point)
            return
        raise _Settled("unknown", f"no value of {self.constant} was found at which the claim fails")

    def _learn(self, value: fmpq, verdict: Verdict, *, is_first: bool = False, point: Point | None = None) -> None:
        """Take in a counterexample, and push the failing end as far as it, or a point near it, allows."""
        found = point or (verdict.certificate.point if verdict.certificate is not None else {})
        point = {name: term for name, term in found.items() if name is not self.constant}
        crossing = None if self.claim.exists else self._crossing(value, point)
        if is_first and crossing is None and self.claim.exists:
            self.side = self._side_by_trial(value)
        elif crossing is None and not self.claim.exists:
            if self._always_fails(point, *self.own):
                raise _Settled("none", f"the claim fails whatever {self.constant} is" + _at_text(point))
            raise _Settled("unknown", f"no value of {self.constant} was found that mends the claim" + _at_text(point))
        elif crossing is not None and is_first:
            self.side = crossing[1]
        elif crossing is not None and crossing[1] != self.side:
            self._refuse_conflict(point)
            return
        level = self.side * (value if crossing is None else crossing[0])
        if verdict.verdict == "refuted":
            self.bad, self.refuted = self.side * value, verdict
        if is_first or level > self.edge:
            self.edge, self.point = level, point
        if self.climbs < _MOST_CLIMBS and not self.claim.exists:
            self.climbs += 1
            self._climb(value, point)
        self._refute_below_edge()

    def _crossing(self, value: fmpq, point: Point) -> tuple[fmpq, int] | None:
        """Where the claim stops failing at one point as the constant moves, and which way that is."""
        size = value or fmpq(1)
        factors = [fmpq(2) ** (sign * power) for power in (*range(40), *range(40, 1100, 20)) for sign in (1, -1)]
        tried = [value]
        for other in (*(size * factor for factor in factors), fmpq(0), *(-size * factor for factor in factors)):
            if self._fails(other, point):
                tried.append(other)
                continue
            failing = min(tried, key=lambda each: abs(each - other))
            side = 1 if other > failing else -1
            for _ in range(200):
                if abs(other - failing) < abs(other) / 2**50:
                    break
                middle = (failing + other) / 2
                failing, other = (middle, other) if self._fails(middle, point) else (failing, middle)
            return (other if other == 0 else failing), side
        return None

    def _side_by_trial(self, value: fmpq) -> int:
        for other in _OPENINGS:
            if self._check(self._at(number(other)), _GLANCE).verdict == "proved":
                return 1 if other > value else -1
        raise _Settled("unknown", f"no value of {self.constant} was found at which the claim is proved")

    def _refuse_conflict(self, point: Point) -> None:
        """One point wants a greater constant, and the other a smaller."""
        sides = [self._at(self.constant, each) for each in (self.point, point)]
        *assumed, last = (each for side in sides for each in side.conclusions)
        if any(self.constant in each.variables for each in self.claim.hypotheses):
            return
        if self._check(Statement((*self.own, *assumed), (negation(last),)), _GLANCE).verdict == "proved":
            raise _Settled("none", f"no {self.constant} serves both{_at_text(self.point)} and{_at_text(point)}")

    def _climb(self, value: fmpq, witness: Point) -> None:
        claim, full = self.claim, {**witness, self.constant: number(value)}
        if any(each.indexed for each in (*claim.hypotheses, *claim.conclusions)):
            return
        if any(self.constant in each.variables for each in claim.hypotheses):
            return
        with suppress(*FAILURES):
            broken = next((each for each in claim.conclusions if not holds(each, full)), None)
            threshold = None if broken is None else solve(broken, self.constant, witness)
            if threshold is None or threshold.side != self.side:
                return
            if threshold.is_for_positive and not self.own and not self.notes:
                self.notes.append(f"only a positive {self.constant} was considered")
            for chart in charts(claim.hypotheses, [name for name in claim.variables if name is not self.constant]):
                self._survey(Landscape(threshold, chart), witness)

    def _survey(self, landscape: Landscape, witness: Point) -> None:
        summits = landscape.summits(witness)
        approach = landscape.approach([point for _, point in summits[:4]])
        if approach is not None and approach.limit == math.inf:
            needed = "grows" if self.side > 0 else "falls"
            raise _Settled("none", f"the {self.constant} that it needs {needed} without bound {_along(approach.path)}")
        if approach is not None and (self.approach is None or _size(approach) > _size(self.approach)):
            self.approach = approach
            ends = (landscape.near_end(approach.path, fmpq(1, 10**power)) for power in (50, 12, 6, 3))
            summits = [*((height, end) for end in ends if (height := landscape.height(end)) is not None), *summits]
        for height, point in summits:
            if height > self.edge:
                self.edge, self.point = height, landscape.whole(point)

    def _refute_below_edge(self) -> None:
        """At a short decimal, and at as simple a point as will do."""
        level = _rounded(self.edge - abs(self.edge) / 10**9, "down")
        if self.claim.exists or (self.bad is not None and level <= self.bad):
            return
        value, point = self.side * level, dict(self.point)
        for name, term in point.items():
            nearby = (number(near) for near in _simpler(term.value)) if term.op == "num" and name.op == "real" else ()
            point[name] = next((near for near in nearby if self._fails(value, {**point, name: near})), term)
        with suppress(SymboundsError):
            self.refuted = verdict_of(replay(Certificate(self._at(number(value)), "refuted", point=point)))
            self.bad = level

    # The end that holds

    def narrow(self) -> None:
        stuck: fmpq | None = None  # the highest level that was left open
        tried: set[Term] = set()
        misses = 0
        for _ in range(_MOST_TRIALS):
            if time.monotonic() > self.deadline:
                return
            if (form := self._closed_form()) is not None and form not in tried:
                tried.add(form)
                if self._try_exactly(form):
                    return
                continue
            if self._is_narrow():
                self._recognise()
                return
            if (level := self._next_level(stuck, misses)) is None:
                return
            verdict = self._trial(number(self.side * level), _TRIAL if misses < 2 else _TRIAL / 2)
            if verdict.verdict == "proved":
                self.good, self.proved = level, verdict
                continue
            misses += 1
            if verdict.certificate is not None:
                self._learn(self.side * level, verdict)
            if verdict.verdict == "unknown" or self.edge < level:
                stuck = level
                self.reason = f"at {self.constant} = {_text(self.side * level)}: {verdict.reason or verdict.verdict}"
            if self.good is None and abs(level) > 1 / _NEGLIGIBLE:
                break
        if self.good is None and self._always_fails(self.point, *self.own):
            raise _Settled("none", f"the kernel proves that the claim fails somewhere, whatever {self.constant} is")
        if self.good is None and stuck is None:
            self.reason = f"every {self.constant} that was tried fails, so it may be that none will do"

    def _next_level(self, stuck: fmpq | None, misses: int) -> fmpq | None:
        low = self.edge if stuck is None else max(self.edge, stuck)
        if self.good is None:
            base, unit = self.edge if self.bad is None else self.bad, abs(self.edge) or fmpq(1)
            if misses < 2:  # the next decimal, then the most that the width allows
                widest = _rounded(base + abs(base) * WIDTH * fmpq(98, 100), "down")
                return max(_rounded(low + unit / 10**9, "up"), widest if misses else low)
            return _rounded(low + unit * fmpq(2) ** min(misses * misses - 9, 40), "up", 3)
        if low < 0 < self.good:
            return fmpq(0)
        if self.good - low < max(abs(self.good) * WIDTH / 4, _NEGLIGIBLE):
            return None
        if 0 in (low, self.good):
            return (low + self.good) / 1000
        return _rounded((low + self.good) / 2, "nearest")

    def _is_narrow(self) -> bool:
        if self.good is None or self.bad is None:
            return False
        return 0 < self.good - self.bad <= WIDTH * min(abs(self.good), abs(self.bad))

    def _closed_form(self) -> Term | None:
        """The limit along a path, if no point is known to ask for more."""
        if self.approach is None or not isinstance(self.approach.limit, Term):
            return None
        is_highest = _size(self.approach) >= self.edge - abs(self.edge) / 10**28
        return neatest(self.approach.limit if self.side > 0 else -self.approach.limit) if is_highest else None

    def _try_exactly(self, form: Term) -> bool:
        assert self.approach is not None
        verdict = self._trial(form, _LONG_TRIAL)
        if verdict.verdict == "proved":
            self.exact, self.proved = form, verdict
            self.reason = f"nothing better will do {_along(self.approach.path)}"
            return True
        found = approximate(form, {}, 200)
        if verdict.certificate is not None and found is not None:
            below = found[0] - self.side * (abs(found[0]) or fmpq(1)) / 2**100
            if self._fails(below, verdict.certificate.point):
                self._learn(below, replace(verdict, checked=None, verdict="unknown"), point=verdict.certificate.point)
        if self._closed_form() is form:
            state = "it was not proved" if verdict.verdict == "unknown" else "it fails"
            self.notes.append(f"nothing better than {self.constant} = {to_text(form)} will do, but there {state}")
        return False

    def _recognise(self) -> None:
        """A simple fraction in the bracket, where no path gave a closed form and the prover must show both halves."""
        assert self.good is not None
        assert self.bad is not None
        near = (each for each in convergents((self.good + self.bad) / 2) if self.bad <= each <= self.good)
        if self.approach is None and (level := next(near)).height_bits() <= 6:
            value = number(self.side * level)
            worse = apply("<" if self.side > 0 else ">", self.constant, value)
            verdict = self._check(self._at(value), _TRIAL)
            assumed = [*self.own, worse]
            if verdict.verdict == "proved" and self._always_fails(self._simplest(level), *assumed):
                self.exact, self.proved = value, verdict
                self.reason = f"the kernel proves that the claim fails whenever {to_text(worse)}"

    def _simplest(self, level: fmpq) -> Point:
        """The failing point, rounded if it then still fails just short of the level."""
        rounded = {name: number(next(_simpler(at.value))) if at.op == "num" else at for name, at in self.point.items()}
        return rounded if self._fails(self.side * (level - _NEGLIGIBLE), rounded) else self.point

    def simplify_witness(self) -> None:
        """The refuter's own counterexample is easier to read than the top of a climb."""
        if self.bad is not None:
            verdict = self._check(self._at(number(self.side * self.bad)), _GLANCE / 2)
            self.refuted = verdict if verdict.verdict == "refuted" else self.refuted

    def result(self) -> Sharpened:
        good, bad, outcome = self.good, self.bad, "bracketed" if self._is_narrow() else "unknown"
        if self.exact is not None and (found := approximate(self.exact, {}, 200)) is not None:
            level, outcome = self.side * found[0], "exact"
            good = _rounded(level + (0 if found[1] else abs(level) / 2**150), "up")
            if bad is None or not 0 < good - bad <= WIDTH * min(abs(good), abs(bad)):
                bad, self.refuted = _rounded(level - (0 if found[1] else abs(level) / 2**150), "down"), None
        if good is not None and not all(holds(each, {self.constant: number(self.side * good)}) for each in self.own):
            self.notes.append(f"this lies outside the conditions on {self.constant} alone")
        ends = [None if level is None else _text(self.side * level) for level in (bad, good)][:: self.side]
        found_so: dict[str, Any] = {"outcome": outcome, "best": "least" if self.side > 0 else "greatest"}
        return Sharpened(
            statement=self.whole,
            constant=self.constant.name,
            lower=ends[0],
            upper=ends[1],
            exact=None if self.exact is None else to_text(self.exact),
            proved=self.proved if good is not None else None,
            refuted=self.refuted,
            reason="" if outcome == "bracketed" else self.reason,
            warnings=tuple(self.notes),
            **found_so,
        )


def _size(approach: Approach) -> fmpq:
    found = approximate(approach.limit, {}, 200) if isinstance(approach.limit, Term) else None
    return -1 / _NEGLIGIBLE if found is None else found[0]


def _rounded(value: fmpq, rounding: Rounding, digits: int = _DIGITS) -> fmpq:
    return read_number(decimal_text(value, digits, rounding), "a level").value


def _text(value: fmpq) -> str:
    return exact_decimal(value, 30) or decimal_text(value, 30, "nearest")


def _simpler(value: fmpq) -> Iterator[fmpq]:
    return (near for digits in range(1, 20) for near in roundings(value, digits))


def _at_text(point: Point) -> str:
    return " at " + ", ".join(f"{to_text(name)} = {to_text(value)}" for name, value in point.items()) if point else ""


def _along(path: Point) -> str:
    """Such as "as p = 1/2, t = u and u falls to 0"."""
    if not any(term.variables for term in path.values()):
        return _at_text({name: neatest(term) for name, term in path.items()}).strip()
    names = {name.name for name in path}
    step = next(name for name in ("u", "s", "h", "w", STEP.name) if name not in names)
    return f"{_at_text(path).strip()}, as {STEP.name} falls to 0".replace(STEP.name, step)
