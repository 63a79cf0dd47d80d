"""Stored proofs outlive the kernel's strength, so long as what shapes a goal stays as it is pinned here."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import symbounds
from symbounds.kernel.balls import working_precision
from symbounds.kernel.calculus import derivative, smoothed
from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions, context_of
from symbounds.kernel.errors import InputError, LimitError, ProofError, UndefinedError
from symbounds.kernel.limits import limit
from symbounds.kernel.polynomials import as_term, product_term
from symbounds.kernel.rules import RULES, opening, take
from symbounds.kernel.terms import RELATIONS, difference, fresh_index, number
from tests.helpers import ROOT
from tests.kernel.proofs import CLOSE, OPEN, each, proved, read, statement, step
from tests.kernel.samples import X

HERE = Path(__file__).parent
SAMPLES = sorted(HERE.glob("version2/*.json"))
RELEASED = sorted((ROOT / "tests/released/frozen").glob("**/*certificates/*.json"))
SHAPES = json.loads((HERE / "shapes.json").read_text(encoding="utf-8"))
# That the denominator is not zero is plain once it is factored, but not at a glance.
FACTORED = proved(
    statement("0/(x*y - x - y + 1) == 0", "x > 1; y > 1"),
    *(OPEN, step("identity", "(x - 1)*(y - 1)"), CLOSE, CLOSE),
)


def load(path):
    return Certificate.from_json(path.read_text(encoding="utf-8"))


def by_factors(context, relation):
    if context.glance(relation):
        return True
    try:
        weight, factors = context.algebra.factor(context.algebra.normal(difference(relation)))
    except (LimitError, UndefinedError):
        return False
    return context.box.bounds(number(weight) * product_term(factors)).signs <= RELATIONS[relation.op]


def test_the_frozen_samples_replay_and_use_every_rule():
    certificates = [replay(load(path)).certificate for path in SAMPLES]
    assert [each.to_json() for each in certificates] == [path.read_text(encoding="utf-8") for path in SAMPLES]
    assert {used.rule for each in certificates for used in each.proof} == set(RULES)
    assert {each.verdict for each in certificates} == {"proved", "refuted", "undefined"}


def test_both_formats_replay_in_a_stronger_kernel(monkeypatch):
    shorter = proved(FACTORED.statement, replace(OPEN, owed=()), replace(CLOSE, owed=()))
    with pytest.raises(ProofError, match="not listed as open"):
        replay(shorter)
    old = [FACTORED, *map(load, RELEASED[::12])]  # tests/released replays them all
    new = [*(replay(each).certificate for each in old), *map(load, SAMPLES)]
    monkeypatch.setattr(Context, "shows", by_factors)
    assert replay(shorter)
    for certificate in old + new:
        assert replay(Certificate.from_json(certificate.to_json())).statement == certificate.statement


def test_a_listed_side_condition_is_a_subgoal_even_if_evident():
    start = opening(statement("log(x) + sqrt(x) < x + 9", "x > 0"))
    assert [each.relation for each in take(start, replace(OPEN, owed=(1,)))[0]][:-1] == [read("x >= 0")]


@pytest.mark.parametrize("owed", [[], [1], [-1], [0, 0], [0, 1], [1, 0], [0, 10**30]])
def test_a_wrong_list_of_open_side_conditions_is_refused(owed):
    data = json.loads(replay(FACTORED).certificate.to_json())
    assert (data["version"], data["steps"][0]["open"]) == (2, [0])
    data["steps"][0]["open"] = owed
    with pytest.raises(ProofError, match="step 1"):
        replay(Certificate.from_json(json.dumps(data)))


@pytest.mark.parametrize(("version", "owed"), [(1, [0]), (2, 0), (2, [True]), (2, ["0"]), (2, None)])
def test_a_malformed_list_is_bad_input(version, owed):
    data = json.loads(FACTORED.to_json()) | {"version": version}
    data["steps"][0]["open"] = owed
    with pytest.raises(InputError, match="open"):
        Certificate.from_json(json.dumps(data))


def test_what_is_stored_is_of_format_2(cli, tmp_path):
    claims = tmp_path / "own.claims.toml"
    claims.write_text('version = 1\n[[claims]]\nid = "square"\nclaim = "x^2 + 1 >= 2*x"\n', encoding="utf-8")
    for command in (
        ("check", "log(1 + x) <= x", "--where", "x > -1", "--certificate", str(tmp_path / "checked.json")),
        ("verify", str(claims), "--store"),
        ("report", str(claims), "--output", str(tmp_path / "report")),
    ):
        assert not cli(*command).err
    symbounds.write_certificate(symbounds.replay(HERE / "version1/proved.json").certificate, tmp_path / "again.json")
    written = [path for path in tmp_path.rglob("*.json") if "symbounds-certificate" in path.read_text("utf-8")[:50]]
    shipped = [*ROOT.glob("examples/**/*.certificates/*.json"), *ROOT.glob("proofs/certificates/*.json")]
    assert len(written) == 4
    assert {json.loads(path.read_text("utf-8"))["version"] for path in written + shipped} == {2}


def given(text):
    term, _, where = text.partition(" where ")
    return read(term), Context(*each(where))


def normal_form(term, context):
    return as_term(context.algebra.normal(term))


SHAPERS = {
    "glance": lambda text: given(text)[1].glance(given(text)[0]),
    "normal": lambda text: normal_form(*given(text)),
    "context_of": lambda text: context_of(each(text)).hypotheses,
    "conditions": lambda text: conditions(*given(text)),
    "derivative": lambda text: derivative(smoothed(read(text), X), X),
    "limit": lambda text: limit(smoothed(given(text)[0], X), X, given(text)[1]),
    "order": lambda text: read(text).order,
    "fresh_index": lambda text: fresh_index(read(text)),
}


@pytest.mark.parametrize("name", SHAPERS)
def test_what_shapes_a_goal_is_as_it_was(name):
    """These are records, not preferences: to change one is to break proofs that users have stored."""
    with working_precision(128):
        assert {text: repr(SHAPERS[name](text)) for text in SHAPES[name]} == SHAPES[name]
