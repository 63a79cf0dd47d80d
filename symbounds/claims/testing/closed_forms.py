"""Property-based tests of closed forms. Every case is decided in exact or ball arithmetic, or counted as undecided."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise, product

from hypothesis.strategies import SearchStrategy

from symbounds.claims.testing.generation import Outcome, Search
from symbounds.claims.verdict import Verdict
from symbounds.claims.wording import verdict_of
from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.errors import InputError, UndecidedError, UndefinedError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import Statement, Term, number
from symbounds.sampling.models.grounding import is_indexed
from symbounds.sampling.strategies import MAX_BITS, all_hold, edges, points, simplest

_MAX_CHOICES = 64  # of values for the variables said to exist, at each point


def run_statement_tests(statement: Statement, *, cases: int, seed: str, take: Mapping[Term, Term]) -> Verdict:
    """``tested``, ``unknown`` if too little was decided, or the kernel's verdict on a shrunk counterexample."""
    search = Search(partial(_judge, statement, take))
    search.run(_strategy(statement), (), cases, seed)
    if not search.failures:
        return replace(search.verdict(), statement=statement)
    return replace(verdict_at(statement, search.failures[0]), cases=search.counts["held"])


def verdict_at(statement: Statement, point: dict[Term, Term]) -> Verdict:
    """The kernel's verdict on a point at which the statement failed."""
    kind = "undefined" if "undefined" in _outcomes(statement, point) else "refuted"
    return verdict_of(replay(Certificate(statement, kind, point=point)))


def _strategy(statement: Statement) -> SearchStrategy[dict[Term, Term]]:
    if not is_indexed(statement):
        return points(statement)
    from symbounds.sampling.models.strategies import models  # other claims need not wait for NumPy

    return models(statement)


def _judge(statement: Statement, take: Mapping[Term, Term], point: dict[Term, Term]) -> Outcome:
    if not all_hold(statement.hypotheses, point):
        return "outside"
    if not statement.exists:
        return outcome_at(statement, point)
    best: Outcome = "doubtful"  # finding no value refutes nothing: there are infinitely many to try
    for choice in islice(_choices(statement, take, point), _MAX_CHOICES):
        outcome = outcome_at(statement, point | choice)
        if outcome == "held":
            return outcome
        best = best if outcome == "failed" else outcome
    return best


def outcome_at(statement: Statement, point: Mapping[Term, Term]) -> Outcome:
    found: Outcome = "held"
    for outcome in _outcomes(statement, point):
        if outcome in ("failed", "undefined"):
            return "failed"
        found = "undecided" if outcome == "undecided" else found
    return found


def _outcomes(statement: Statement, point: Mapping[Term, Term]) -> Iterator[str]:
    for conclusion in statement.conclusions:
        try:
            yield "held" if holds(conclusion, point, max_bits=MAX_BITS) else "failed"
        except UndefinedError:
            yield "undefined"
        except (UndecidedError, InputError):  # a limit, or an entry that the model lacks
            yield "undecided"


def _choices(statement: Statement, take: Mapping[Term, Term], point: dict[Term, Term]) -> Iterator[dict[Term, Term]]:
    options = [
        [simplest(take[name], point)] if name in take else _guesses(statement, name, point) for name in statement.exists
    ]
    for values in product(*options):
        choice = dict(zip(statement.exists, values, strict=True))
        if all(name.op == "real" or (value.op == "num" and value.value.q == 1) for name, value in choice.items()):
            yield choice


def _guesses(statement: Statement, name: Term, point: dict[Term, Term]) -> list[Term]:
    """Values at and beside the places where a conclusion changes, and the other variables' own."""
    given = {key.args[0] if key.args else key for key in point}
    own = [conclusion for conclusion in statement.conclusions if conclusion.variables - given == {name}]
    places = edges(own, name, point)
    guesses = [place.exact for place in places]
    guesses += [number(math.floor(place.near) + step) for place in places for step in (0, 1, -1, 2)]
    guesses += [number((low.near + high.near) / 2) for low, high in pairwise(places)]
    return list(dict.fromkeys([*guesses, *map(number, range(3)), *point.values()]))
