"""Each source of multipliers: a bound that it finds, and a goal where it has none. Then a sample of the corpus."""

import pytest

from symbounds.export.tree import Draft
from symbounds.kernel.balls import working_precision
from symbounds.kernel.certificates import replay
from symbounds.kernel.rules import BITS, Step, opening
from symbounds.prover.search import Stuck, prove_goal, prove_statement
from symbounds.prover.sums.pointwise import contacts, gradients
from symbounds.prover.sums.pointwise.coarsening import two_points
from symbounds.prover.sums.pointwise.frames import ranges_of
from symbounds.prover.sums.pointwise.plans import Picture
from symbounds.prover.sums.pointwise.preparing import pointwise
from symbounds.syntax.reader import read_statement
from tests.helpers import cases

PAIR = "P, Q distributions"
SAMPLE = (
    "titu",
    "cauchy-any-length",
    "softmax-lower",
    "root-of-sum",
    "strict-exp",
    "poisson-mgf",
    "variance-scaled",
    "jensen-hinge",
    "renyi-orders",
    "dp-chi2",
)


def draft_of(claim, where):
    return Draft(opening(read_statement(claim, where=where))).apply(Step("witness"))[-1]


def has_enough(source, claim, where):
    draft = draft_of(claim, where)
    with working_precision(BITS):
        picture = Picture(draft, ranges_of(draft)[0])
        return any(picture.suffice([bound]) for bound in source(picture.frame))


@pytest.mark.parametrize(
    ("source", "claim", "false_claim", "where"),
    [
        (gradients.from_the_goal, "exp(E[X]) <= E[exp(X)]", "exp(E[X]) >= E[exp(X)]", "X random"),
        (gradients.geometric_means, "E[X*Y] <= E[X^2] + E[Y^2]", "E[X + Y] <= E[X^2] + E[Y^2]", "X, Y random"),
        (contacts.by_contact, "E[X^3] <= E[X]", "E[X^3] <= E[X]/2", "X random, 0 <= X <= 1"),
    ],
)
def test_a_source_finds_a_bound_only_for_what_is_true(source, claim, false_claim, where):
    assert has_enough(source, claim, where)
    assert not has_enough(source, false_claim, where)


def test_pinsker_by_two_points():
    statement = read_statement("2*TV(P, Q)^2 <= KL(P||Q)", where=PAIR)
    assert replay(prove_statement(statement, timeout=120)).statement == statement


@pytest.mark.parametrize("claim", ["3*TV(P, Q)^2 <= KL(P||Q)", "KL(P||Q) <= chi2(P||Q)"])
def test_two_points_need_an_event_and_a_true_claim(claim):
    with working_precision(BITS):
        assert not list(two_points(None, draft_of(claim, PAIR)))


def test_a_series_is_left_alone():
    assert not list(pointwise(None, draft_of("sum(1/k^2, (k, 1, n)) <= 2", "n >= 1")))


def test_a_false_claim_is_not_proved():
    with pytest.raises(Stuck):
        prove_goal(draft_of("E[X^2] <= E[X]^2", "X random").goal, timeout=1, tactic="pointwise")


@pytest.mark.parametrize("row", [row for row in cases("pointwise") if row["id"] in SAMPLE], ids=lambda row: row["id"])
def test_proves_a_sample_of_the_corpus(row):
    statement = read_statement(row["claim"], where=row["where"], integers=row["integers"])
    assert replay(prove_statement(statement, timeout=120)).statement == statement
