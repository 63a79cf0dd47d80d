"""The format, and the refusal of certificates that are malformed or too large."""

import dataclasses
import json
import pickle
import subprocess
import sys
from contextlib import suppress
from functools import reduce
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symbounds.kernel import certificates, rules
from symbounds.kernel.certificates import MAX_CHARACTERS, MAX_STEPS, Certificate, Checked, replay
from symbounds.kernel.effort import at_most, spend
from symbounds.kernel.errors import InputError, LimitError, ProofError, SymboundsError
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import ARITY, BINDERS, ONE, TABLES, Statement, apply, number
from tests.kernel.proofs import CLOSE, OPEN, VALID, bisection, proved, read, statement, step
from tests.kernel.samples import X, Y

HERE = Path(__file__).parent

STORED = Path(__file__).parent / "version1"


@pytest.mark.parametrize(("verdict", "name"), [("proved", "limit"), ("refuted",) * 2, ("undefined",) * 2])
def test_files_of_version_1_still_replay(verdict, name):
    checked = replay(Certificate.from_json((STORED / f"{verdict}.json").read_text()))
    assert (checked.verdict, checked.statement) == (verdict, VALID[name].statement)


@pytest.mark.parametrize("name", VALID)
def test_json_and_pickle_give_the_same_certificate_back(name):
    assert Certificate.from_json(VALID[name].to_json()) == VALID[name]
    assert pickle.loads(pickle.dumps(replay(VALID[name]))).certificate == VALID[name]


def test_a_checked_certificate_lists_its_axioms():
    assert (replay(VALID["ceiling"]).axioms, replay(VALID["square"]).axioms) == (("floor",), ())


def test_only_replay_makes_a_checked():
    false = proved(statement("0 > 1"))
    with pytest.raises(ProofError):
        Checked(false)
    with pytest.raises(ProofError):
        dataclasses.replace(replay(VALID["square"]), certificate=false)


def edited(**changes):
    data = json.loads(proved(statement("x^2 >= 0"), OPEN, CLOSE).to_json())
    return json.dumps({**data, **changes})


def named(name):
    return edited().replace('"x"', json.dumps(name))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a certificate"),
        ("[]", "must be a JSON dict"),
        ("[" * 50_000, "not a certificate"),
        ('{"version": ' + "1" * 5000 + "}", "not a certificate"),
        (edited(version=3), "version 1 or 2"),
        (edited(version=True), "'version'"),
        (edited(format="other"), "format"),
        (edited(verdict="true"), "verdict"),
        (edited(admit=True), "unknown field 'admit'"),
        (edited(statement={"hypotheses": [], "conclusions": [], "exists": []}), "at least one conclusion"),
        (edited(statement={"hypotheses": [], "conclusions": [0], "exists": []}), "made of relations"),
        (edited(statement={"hypotheses": [4], "conclusions": [4], "exists": [0]}), "no hypothesis mentions"),
        (edited(point=[[0]]), "pairs"),
        (edited(point=[[0, 1], [0, 3]]), "one for each variable"),
        (edited(steps=[{"rule": "witness"}, {"rule": 1}]), "step 2: 'rule'"),
        (edited(steps=[{"rule": "have", "terms": [-1]}]), "step 1: a reference"),
        (edited(steps=[{"rule": "have", "terms": [0.0]}]), "step 1: a reference"),
        (edited(steps=[{"rule": "have", "subgoals": []}]), "step 1: a step has an unknown field"),
        (edited(terms=[["neg", 0]]), "term 0: a reference is to no earlier term"),
        (edited(terms=[["e"], ["__import__", 0]]), "term 1: there is no operator"),
        (edited(terms=[["e"], ["exp", 0, 0]]), "term 1: there is no operator"),
        (edited(terms=[["e"], ["<", 0, 0], ["neg", 1]]), "term 2: .* relation in place of a value"),
        (edited(terms=[["e"], ["polygamma", 0, 0]]), "term 1: the order"),
        *((edited(terms=[["num", bad]]), "term 0") for bad in (1, "1/0", "0.5", "1e9", "1\n", "٣", "")),
        *((named(bad), "can't name") for bad in ("", "pi", "2", "y - x", "y-x", "x\x1b[2J", "\ud800")),
    ],
    ids=lambda value: repr(value[-30:]),
)
def test_a_malformed_certificate_is_bad_input(text, message):
    with pytest.raises(InputError, match=message):
        Certificate.from_json(text)


@pytest.mark.parametrize("name", ["x'", "eps_0", "x_{i+1}", "e_1", "λ"])
def test_the_names_that_people_use_are_accepted(name):
    assert replay(Certificate.from_json(named(name))).statement.variables[0].name == name


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: " " * (MAX_CHARACTERS + 1), "characters"),
        (lambda: edited(steps=[{"rule": ""}] * (MAX_STEPS + 1)), "steps"),
        (lambda: edited(terms=[["num", "9" * 100_001]]), "term 0: a number"),
        (lambda: edited(terms=[["e"], *(["neg", k] for k in range(50_000))]), "term 150: .*nested"),
        (lambda: edited(terms=[["e"], *(["add", k, k] for k in range(99))]), "term 19: .*parts"),
        (lambda: edited(terms=[["num", "9" * 100_000], ["add", *[0] * 1000]]), "term 1: .*parts"),
    ],
)
def test_an_oversized_file_is_refused(build, message):
    with pytest.raises(LimitError, match=message):
        Certificate.from_json(build())


def nested(wrap, depth):
    return reduce(lambda inner, _: wrap(inner), range(depth), X)


@pytest.mark.parametrize(
    "build",
    [
        lambda: read("9^9^9^9 - x"),
        lambda: read("(x + y + t + 1)^5000 - x"),
        lambda: read("(x + y + t + 1)^900 - x"),
        lambda: read("factorial(10^30) - x"),
        lambda: apply("log", number(3**80_000 + 2)) * X,
        lambda: nested(lambda inner: apply("tanh", inner), 140),
        lambda: nested(lambda inner: ONE / (inner + Y), 70),
        lambda: nested(lambda inner: inner * inner + 1, 17) - Y,
        lambda: nested(lambda inner: apply("if", apply(">", inner, Y), apply("log", inner), inner + 1), 11),
    ],
)
def test_a_costly_step_is_refused_in_one_short_line_that_names_it(build, monkeypatch):
    monkeypatch.setattr(rules, "STEP_EFFORT", 200_000)
    with pytest.raises((LimitError, ProofError), match=r"^step [12] \((witness|enclose)\): .{1,500}$"):
        replay(proved(Statement((), (apply(">", build(), 0),)), OPEN, CLOSE))


def test_many_cheap_steps_are_limited_too(monkeypatch):
    monkeypatch.setattr(certificates, "TOTAL_EFFORT", 20_000)
    with pytest.raises(LimitError, match=r"step \d\d+ .*20,000 units"):
        replay(bisection(8))


def test_work_that_swallows_the_limit_is_still_refused():
    with pytest.raises(LimitError), at_most(0), suppress(LimitError):
        spend(1)


@pytest.mark.parametrize("depth", [4, 7, 10])
def test_work_is_linear_in_the_number_of_steps(depth):
    certificate = bisection(depth)
    with at_most(1500 * len(certificate.proof)):
        assert replay(certificate).verdict == "proved"


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ((), "ends after step 0 with 1 goal"),
        ((OPEN, step("split", "x > 0"), CLOSE), "ends after step 3 with 1 goal"),
        ((OPEN, CLOSE, CLOSE), r"step 3 \(enclose\): no goal is left"),
        ((OPEN, Step("admit\n" * 99)), r"^step 2 \(\?\): there is no rule .{1,60}$"),
    ],
)
def test_a_proof_of_the_wrong_shape_is_refused(steps, message):
    with pytest.raises(ProofError, match=message):
        replay(proved(statement("x^2 >= 0"), *steps))


def test_normal_forms_are_the_same_in_every_process():
    script = """if True:
        from symbounds.kernel.contexts import Context
        from symbounds.kernel.polynomials import as_term
        from symbounds.kernel.terms import ONE, variable
        x = variable("x")
        print(as_term(Context().algebra.normal(ONE / (x - 1) / (x - 2))), (x + -1).order, (x + -2).order)
    """
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert shown.strip() == "div(1, mul(add(x, -2), add(x, -1))) 55957148495614452 33838848168772200"


WORDS = ["num", "int", "real", "at", "formula", "x", "-3/2", "floor"]
ATOMS = st.integers(-1, 12) | st.sampled_from([*ARITY, *rules.RULES, *BINDERS, *TABLES, *WORDS])
JSON = st.recursive(
    ATOMS | st.none() | st.booleans() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["rule", "terms", "name"]), inner),
    max_leaves=5,
)


def slots(data):
    """Every (container, key) of a JSON document."""
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from slots(data[key])


DOCUMENTS = {name: certificate.to_json() for name, certificate in VALID.items()}
DOCUMENTS |= {str(file.relative_to(HERE)): file.read_text() for file in sorted(HERE.glob("version*/*.json"))}


@pytest.mark.fuzz
@given(st.sampled_from(list(DOCUMENTS)), st.lists(st.tuples(st.integers(0, 999), ATOMS | JSON), min_size=1, max_size=3))
def test_fuzzed_documents_raise_only_our_errors(name, edits):
    data = json.loads(DOCUMENTS[name])
    for place, replacement in edits:
        found = list(slots(data))
        container, key = found[place % len(found)]
        container[key] = replacement
    with suppress(SymboundsError):
        assert replay(Certificate.from_json(json.dumps(data))).verdict == data["verdict"]


@pytest.mark.fuzz
@given(st.integers(0, 400), st.integers(0, 5), st.text(max_size=5))
def test_fuzzed_text_raises_only_our_errors(start, length, text):
    original = VALID["limit"].to_json()
    with suppress(SymboundsError):
        assert replay(Certificate.from_json(original[:start] + text + original[start + length :])).verdict == "proved"
