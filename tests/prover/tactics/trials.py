"""The two trials of a tactic: a claim that needs it, and a goal to which it doesn't apply."""

import math
from itertools import count
from types import SimpleNamespace

import pytest

from symbounds.export.tree import Draft
from symbounds.kernel.balls import working_precision
from symbounds.kernel.certificates import replay
from symbounds.kernel.rules import BITS, Step, opening
from symbounds.prover import problems, scalar, search, strategy
from symbounds.syntax.reader import read_statement

# Tactics overlap, so a long enough search often finds a way round a missing one. It gets this many times the work.
ALLOWANCE = 2


def claim(text, where=(), integers="", apart_from=""):
    """``apart_from`` names heavier tactics that also close it, which are left out of the trial."""
    return {"claim": text, "where": where, "integers": integers.split(), "apart_from": apart_from.split()}


def _read(case):
    return read_statement(case["claim"], where=case["where"], integers=case["integers"])


def assert_needed(name, case):
    """Work is counted by a clock that ticks once each time the search reads it, so the machine's speed is no matter."""
    statement, tactic, ticks = _read(case), strategy.named(name), count()
    clock = SimpleNamespace(monotonic=lambda: next(ticks))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scalar, "time", clock)
        patch.setattr(problems, "time", clock)
        heavier, every = [strategy.named(other) for other in case["apart_from"]], scalar._proposals
        patch.setattr(scalar, "_proposals", lambda each, problem: () if each in heavier else every(each, problem))
        assert replay(search.prove_statement(statement, timeout=math.inf)).verdict == "proved"
        work, proposals = next(ticks), scalar._proposals
        patch.setattr(scalar, "_proposals", lambda each, problem: () if each is tactic else proposals(each, problem))
        with pytest.raises(search.Stuck):
            search.prove_statement(statement, timeout=ALLOWANCE * work)


def assert_yields_nothing(name, case):
    *_, draft = Draft(opening(_read(case))).apply(Step("witness"))
    with working_precision(BITS):
        assert list(strategy.named(name)(problems.Problem(draft, 0, math.inf))) == []
