import numpy as np
import pytest

from symbounds.kernel.errors import UndefinedError
from symbounds.kernel.points import evaluate
from symbounds.sampling.models.drawing import plain_models, varied_models
from symbounds.sampling.models.families import Family
from symbounds.sampling.strategies import all_hold
from symbounds.syntax.reader import read_statement


@pytest.fixture(autouse=True)
def quiet_floats():
    with np.errstate(all="ignore"):
        yield


def space_of(claim, where):
    family = Family(read_statement(claim, where=where, integers=["n"] * ("n >= 2" in where)))
    return family.networked(family.small_sizes[0], least=True) or family.space(family.small_sizes[1])


@pytest.mark.parametrize(
    "term",
    [
        "sum(a[i]/sqrt(sum(a[j]^2, (j, 1, i))), (i, 1, n))",
        "prod(1 + a[i]*x, (i, 2, n)) + prod(a[i], (i, n, 1))",
        "sum(max(c[j,i], (j, i, n)), (i, 1, n)) - min(log(a[n - i]), (i, 0, n - 1))",
        "sum(binomial(n, k)*tanh(x)^k*a[floor(k/2)], (k, 0, n))",
        "sum(max(a[j], (j, 2, i)), (i, 1, n))",
    ],
)
def test_floats_agree_with_the_kernel_on_values_and_on_having_none(term):
    space = space_of(f"{term} <= 0", ["n >= 2"])
    side = space.outline.statement.conclusions[0].args[0]
    models = plain_models(space, np.random.default_rng(1), 20)
    values = np.broadcast_to(space.evaluation(models).rough(side).value, 20)
    for model, value in zip(models.T, values, strict=True):
        try:
            assert value == pytest.approx(float(evaluate(side, space.exact(model), 80)))
        except UndefinedError:
            assert np.isnan(value)


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("TV(P, Q) <= 1", ["P, Q distributions"]),
        ("E[X^2] >= 0", ["X random", "E[X] == m"]),
        ("E[X*Y] >= 0", ["X, Y random", "X, Y independent", "0 < X < 1"]),
        ("I(X;Z) >= 0", ["X, Y, Z random", "X -> Y -> Z"]),
        ("a[n] >= 0", ["n >= 2", "all(a[i+1] == 2*a[i] + i, (i, 0, n - 1))"]),
    ],
)
def test_equalities_hold_exactly_by_construction(claim, where):
    space = space_of(claim, where)
    for model in varied_models(space, np.random.default_rng(1), 4).T:
        assert all_hold(space.outline.statement.hypotheses, space.exact(model))


def test_independence_is_recognised_when_it_is_put_as_no_information():
    space = space_of("I(X;Z) >= 0", ["X, Y, Z random", "I(X;Z|Y) == 0"])
    assert len(space.network.links) == 2
    for model in plain_models(space, np.random.default_rng(1), 4).T:
        assert all_hold(space.outline.statement.hypotheses, space.exact(model))
