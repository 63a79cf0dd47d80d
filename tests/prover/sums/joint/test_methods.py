"""Entropies and independence. The claims are model-labelled."""

import math

import pytest

from symbounds.export.tree import Draft
from symbounds.kernel.certificates import replay
from symbounds.kernel.rules import Goal, opening
from symbounds.prover.search import prove_statement
from symbounds.prover.sums.joint.entropies import shannon
from symbounds.prover.sums.joint.independence import independence
from symbounds.prover.sums.search import SumSearch
from symbounds.syntax.reader import read_statement


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("H(X|Y) <= H(X)", ["X, Y random"]),
        ("I(X;Z) <= I(X;Y)", ["X, Y, Z random", "X -> Y -> Z"]),
        ("H(X + Y) >= H(X)", ["X, Y random", "X, Y independent"]),
        ("sqrt(H(X)) <= sqrt(H(X, Y))", ["X, Y random"]),
        ("Var[X - Y] == Var[X] + Var[Y]", ["X, Y random", "X, Y independent"]),
        ("Pr[X > 0 and Y > 1] == Pr[X > 0]*Pr[Y > 1]", ["X, Y random", "X, Y independent"]),
    ],
)
def test_proves(claim, where):
    checked = replay(prove_statement(read_statement(claim, where=where), timeout=300))
    assert set(checked.axioms) <= {"round"}


@pytest.mark.parametrize(
    ("method", "claim", "where"),
    [
        (
            shannon,
            "2*I(Z;W) <= I(X;Y) + I(X;Z,W) + 3*I(Z;W|X) + I(Z;W|Y)",
            ["W, X, Y, Z random"],
        ),  # true, but not Shannon's
        (shannon, "E[X]^2 <= E[X^2]", ["X random"]),
        (independence, "E[X*Y] == E[X]*E[Y]", ["X, Y random"]),
    ],
)
def test_closes_nothing(method, claim, where):
    statement = read_statement(claim, where=where)
    goal = Goal(opening(statement).context, statement.conclusions[0])
    search = SumSearch(goal, [method])
    search.deadline, search.depth = math.inf, 1
    assert not any(search.attempt(Draft(goal), script) for script in method(search, Draft(goal)))
