"""What users stored with release 0.1.0 opens whole, and means what it meant."""

import shlex
import shutil

import pytest

import symbounds
from symbounds import Certificate
from symbounds.budget import Release
from symbounds.mechanisms import read_mechanism
from tests.released.surface import FROZEN, contents, documents, record

CERTIFICATES, LEDGERS, ANSWERS = map(record, ("certificates", "ledgers", "answers"))
pytestmark = pytest.mark.usefixtures("in_a_copy")


def test_every_certificate_says_what_it_said():
    found = {name: Certificate.from_json((FROZEN / name).read_text(encoding="utf-8")) for name in CERTIFICATES}
    assert {name: contents(certificate) for name, certificate in found.items()} == CERTIFICATES
    assert {name: contents(Certificate.from_json(found[name].to_json())) for name in found} == CERTIFICATES


@pytest.mark.parametrize("path", LEDGERS)
def test_a_ledger_keeps_its_claims_and_its_certificates_replay(path):
    """A stored certificate is taken only if it checks, and is about the very statement that is read today."""
    if path == "paper":
        shutil.copytree(FROZEN / path, path)
    is_stored = path != "examples/coin_claims.py"
    run = symbounds.verify(path, frozen=is_stored, cases=0 if is_stored else 5, timeout=120)
    assert run.title == LEDGERS[path]["title"]
    assert sorted(result.id for result in run) == sorted(LEDGERS[path]["claims"])
    for name, released in LEDGERS[path]["claims"].items():
        result = run[name]
        parts = {part["key"]: [part["verdict"], part["certificate"]] for part in result.to_json()["parts"]}
        assert released["parts"].items() <= parts.items()
        assert {key: getattr(result.claim, key) for key in released["texts"]} == released["texts"]
        assert [*result.claim.premises, *result.claim.citations] == released["rests on"]
        assert result.ok or not released["ok"]  # one that needs generated cases was unknown without them


def part_of(document, like):
    """The document, cut down to the keys that another has."""
    if isinstance(like, dict):
        return {key: part_of(document[key], like[key]) for key in like}
    return [part_of(*pair) for pair in zip(document, like, strict=True)] if isinstance(like, list) else document


@pytest.mark.parametrize("line", ANSWERS)
def test_a_stored_file_gives_the_same_answer(line, cli):
    assert part_of(documents(cli(*shlex.split(line), "--json").out), ANSWERS[line]) == ANSWERS[line]


def test_a_mechanism_keeps_its_labels_and_every_entry():
    mechanism = read_mechanism("examples/survey.csv")
    assert (list(mechanism.symbols), list(mechanism.outputs)) == (["yes", "no"], ["few", "some", "many"])
    rows = {(0, 3): "7/10 1/5 1/10", (1, 2): "2/5 9/20 3/20", (2, 1): "3/20 9/20 2/5", (3, 0): "1/10 1/5 7/10"}
    entries = [" ".join(map(str, row)) for row in mechanism.matrix]
    assert dict(zip(mechanism.types, entries, strict=True)) == rows


def test_a_plan_keeps_every_setting():
    """How a budget is shared out may improve, so the file is compared with the same plan written in Python."""
    releases = [
        Release("respondents", eps="0.05"),
        Release("weekly active", weight=1, repeats=52),
        Release("visits by region", weight=2, contributions=5, repeats=12),
        Release("total spending", mechanism="gaussian", weight=10, sensitivity=500),
    ]
    written = symbounds.budget.plan(releases, eps=1, delta="1e-8", neighbours="add-remove", N=50_000, Z=20)
    assert symbounds.budget.plan("examples/plan.toml").to_json() == written.to_json()
