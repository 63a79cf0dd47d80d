import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symbounds.kernel.terms import ARITY, RELATIONS, Statement, apply, number, variable
from symbounds.refuter.search import Refuter
from symbounds.syntax.reader import read_statement
from symbounds.syntax.write.text import to_text
from tests.helpers import cases, with_slow

ROWS = [row for name in ("inequalities", "traps", "spellings") for row in cases(name)]
FALSE = [row for row in ROWS if not (row["truth"] or row.get("rejected") or row.get("empty"))]
NARROW = cases("refutations")[::3]


def statement_of(row):
    return read_statement(row["claim"], where=row["where"], integers=row["integers"])


def refute(statement):
    refuter = Refuter(statement, math.inf)
    return refuter.quick_search() or refuter.search(1)


@pytest.mark.parametrize("row", FALSE, ids=lambda row: row["id"])
def test_every_false_row_is_refuted(row):
    checked = refute(statement_of(row))
    assert checked.verdict == ("undefined" if row.get("undefined") else "refuted")
    assert row.get("may_stay_open") or all(value.op == "num" for value in checked.certificate.point.values())


@pytest.mark.parametrize("row", with_slow(NARROW, lambda row: row not in NARROW[::3]), ids=lambda row: row["id"])
def test_narrow_failures_are_found(row):
    assert refute(statement_of(row)) is not None


def test_a_glance_at_a_true_row_finds_only_a_point_of_its_domain():
    for row in ROWS:
        if row["truth"]:
            refuter = Refuter(statement_of(row), math.inf)
            assert refuter.quick_search() is None and refuter.knows_domain_point(), row["id"]


@pytest.mark.parametrize(
    ("claim", "where", "witness"),
    [
        ("n^2 <= 2^n", "n in Z, n >= 1", {"n": "3"}),
        ("factorial(n) <= 1000^n", "n in Z, n >= 1", {"n": "2714"}),
        ("log(log(x)) <= 4", "x >= 3", {"x": "1e24"}),
        ("log(log(x)) <= 100", "x >= 3", {"x": "exp(exp(101))"}),
        ("(x^2-2)^2 > 0", "x >= 0", {"x": "sqrt(2)"}),
        ("log(x) < x/e", "x > 0", {"x": "e"}),
        ("1/(exp(x)-5)^2 > 0", "x > 0", {"x": "log(5)"}),
        ("x + y <= 1.39", "x^2 + y^2 == 1, x < y", {"x": "3/5", "y": "4/5"}),
        ("x*y^2*z^3 < 1/432", "x + y + z == 1, x > 0, y > 0, z > 0", {"x": "1/6", "y": "1/3", "z": "1/2"}),
    ],
)
def test_the_witness_is_the_simplest(claim, where, witness):
    point = refute(read_statement(claim, where=where)).certificate.point
    assert {name.name: to_text(value) for name, value in point.items()} == witness


def test_a_pole_is_reported_before_a_failure():
    assert refute(read_statement("1/(x - 17/19)^2 <= 0")).verdict == "undefined"


def test_a_search_repeats_itself():
    statement = read_statement("exp(x*y) >= 1 + x*y + 10^(-9)*(x - y)^2", where="x > 100, y > -1")
    assert refute(statement).certificate == refute(statement).certificate


LEAVES = [variable("x"), variable("y"), variable("n", integer=True), *map(number, (0, 1, -1, 2, 10**30)), apply("e")]


def operations(parts):
    def over(op):
        return st.tuples(*[parts] * (ARITY[op] or 2)).map(lambda args: apply(op, *args))

    return st.sampled_from(
        [op for op in ARITY if ARITY[op] != 0 and op not in (*RELATIONS, "if", "polygamma")]
    ).flatmap(over)


TERMS = st.recursive(st.sampled_from(LEAVES), operations, max_leaves=6)
CLAIMS = st.builds(apply, st.sampled_from(sorted(RELATIONS)), TERMS, TERMS)


@pytest.mark.fuzz
@given(st.lists(CLAIMS, max_size=2), CLAIMS)
def test_any_statement_is_searched_without_an_error(hypotheses, conclusion):
    statement = Statement(tuple(hypotheses), (conclusion,))
    refuter = Refuter(statement, math.inf)
    checked = refuter.quick_search() or refuter.search(0.03)
    assert checked is None or checked.statement == statement
