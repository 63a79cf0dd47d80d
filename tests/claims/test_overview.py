"""What `verify` and a report lead with."""

import pytest
from rich.console import Console

from symbounds import Claim, InputError, verify, write_certificate, write_report
from symbounds.claims import overview
from symbounds.report import dependencies
from symbounds.syntax.write.documents.terminal import Terminal

APART = Claim("apart", "n^3 > 0", where="n >= 1", integers="n", assumed="it is well known")


def from_premise(name, claim, premise, **more):
    return Claim(name, claim, where="n >= 1", integers="n", premises=[premise, "square"], **more)


CLAIMS = [
    Claim("square", "x^2 >= 0"),
    Claim("doubtful", "phi^2 + varphi^2 >= 0"),
    APART,
    from_premise("middle", "n^3 > -1", "apart", proof=lambda p: p.use("apart")),
    from_premise("top", "n^3 > -2", "middle", proof=lambda p: p.use("middle"), main="Theorem 10"),
    Claim("argued", premises=["middle"], citations=["Euclid"]),
    Claim("above", premises=["argued"], main="Lemma 9"),
    Claim("false", "x^2 >= x", expect="refuted", repair="mended"),
    Claim("mended", "x^2 >= x", where="x >= 1"),
    Claim("surprise", "2 < 1"),
]


@pytest.fixture(scope="module")
def run():
    return verify(CLAIMS, cases=2, timeout=60)


def printed(run, **options):
    console = Console(width=80)
    with console.capture() as capture:
        console.print(Terminal(run.blocks(**options)))
    assert max(map(len, capture.get().splitlines())) <= 80
    return " ".join(capture.get().split())


def test_a_claim_rests_on_unproved_leaves_and_unlinked_arguments(run):
    found = {claim["id"]: claim["rests_on"] for claim in run.to_json()["claims"] if "rests_on" in claim}
    assert found == {"middle": ["apart"], "top": ["apart"], "argued": ["apart"], "above": ["argued", "apart"]}
    assert [result.id for result in run] == [claim.id for claim in CLAIMS]


def test_a_long_ledger_leads_with_what_a_reader_wants(run, monkeypatch):
    monkeypatch.setattr(overview, "MAX_UNFOLDED", 5)
    text = printed(run, folded=True)
    order = [
        "surprise refuted, but expected proved",
        "refuted x^2 >= x [false]",
        "↳ proved x^2 >= x for x >= 1 [mended]",
        "Lemma 9 derived",
        "reader to judge",
        "rests on argued (not linked), apart cites Euclid",
        "Theorem 10 derived",
        "apart assumed",
        "phi and varphi are read as two variables",
        "The rest 1 proved, 1 derived",
    ]
    assert sorted(order, key=text.index) == order
    assert "square" not in text and "square" in printed(run)


def test_a_short_ledger_shows_every_statement_as_read(run):
    text = printed(run, folded=True)
    assert [part.text for result in run for part in result.parts if part.text not in text] == []


def test_without_marks_the_main_results_are_the_last_derivations(run):
    assert [each.id for each in overview.Overview([run["apart"], run["middle"], run["argued"]]).main] == ["argued"]


def test_results_go_by_their_numbers():
    names = ["Theorem 2.9", "Lemma 2.10", "Claim 3", "Lemma A.1", "The main bound"]
    assert sorted(names[2:] + names[1::-1], key=overview._numbering) == names


def test_main_is_a_name(cli, tmp_path):
    with pytest.raises(InputError, match="Theorem 4"):
        Claim("a", "1 < 2", main=True)
    (path := tmp_path / "a.toml").write_text('version = 1\n[[claims]]\nid = "a"\nclaim = "1 < 2"\nmain = "Lemma 1"')
    assert "Lemma 1  a  proved" in cli("verify", path, "--all", "--cases", 0).out


def test_a_report_opens_with_the_same_and_ends_with_the_proofs(run, tmp_path):
    tex, html = (path.read_text(encoding="utf-8") for path in write_report(run, tmp_path)[:2])
    order = ["Not as expected", "What is false", "Lemma 9", "Theorem 10", "A line runs down", "add up to the claim"]
    for text, proof in ((tex, r"\begin{steps}"), (html, "<details")):
        body = text[text.index("Not as expected") :]
        assert sorted([*order, "Appendix: Proofs", proof], key=body.index) == [*order, "Appendix: Proofs", proof]


def test_the_picture_puts_each_claim_below_its_premises(run, monkeypatch):
    def drawn():
        (picture,) = dependencies.dependency_picture([run["top"]])
        return [(row.label.partition(",")[0], row.premises) for row in picture.chart.rows]

    assert drawn() == [("apart", ()), ("square", ()), ("middle", (0, 1)), ("Theorem 10 [top]", (2, 1))]
    monkeypatch.setattr(dependencies, "MAX_ROWS", 3)
    assert drawn() == [("apart", ()), ("Theorem 10 [top]", (0,))]


def test_one_claim_in_full_says_what_it_rests_on(run, cli, tmp_path):
    assert "so it holds if they do rests on apart (assumed)" in printed(run["top"], proofs=True)
    assert "an argument for the reader to judge" in printed(run["argued"])
    write_certificate(run["top"].parts[0].verdict.certificate, path := tmp_path / "top.json")
    assert "not that either is true" in cli("replay", path).out
