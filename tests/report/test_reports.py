import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symbounds import Claim, InputError, bound, replay, verify, write_report
from symbounds.report.folders import MANIFEST, write_folder
from symbounds.report.paper import extreme_regimes, simplified_bounds
from symbounds.syntax.write.documents.blocks import Code, Document, Paragraph, Section
from symbounds.syntax.write.documents.html import html_document
from symbounds.syntax.write.documents.latex import latex_document

AWKWARD = r"100% a_b \input{missing} <script>x</script> $ & # ^ ~ } {{x}} << ] é 漢 " + "long" * 40
LONG_SUM = " + ".join(f"x^{2 * power}" for power in range(1, 60))
CLAIMS = [
    Claim("false_one", "x^2 >= x", expect="refuted", repair="é", title=AWKWARD),
    Claim("é", "x^2 >= x", where="x >= 1", note=AWKWARD, source=AWKWARD),
    Claim("wide", f"sqrt({LONG_SUM}) + ({LONG_SUM})/(1 + x^2) >= 0"),
    Claim("built", premises=["é"], citations=[AWKWARD]),
    Claim("surprise", "2 < 1"),
    Claim("remark", unchecked=AWKWARD),
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_report(verify(CLAIMS, cases=3), folder, title=AWKWARD)
    return contents(folder), folder


def test_the_latex_compiles_with_nothing_running_off_the_page(written, pdflatex):
    log = pdflatex(written[1] / "report.tex")
    assert "Overfull" not in log
    assert "claim-false" in log.replace("\n", "")


def test_the_page_needs_nothing_else_and_its_links_lead_somewhere(written):
    files, _ = written
    page = Page(files["report.html"].decode())
    assert {"math", "img"} <= {tag for tag, _ in page.tags}
    assert not {"script", "link"} & {tag for tag, _ in page.tags}
    assert all(source.startswith("data:") for source in page.values("src"))
    targets = {f"#{name}" for name in page.values("id")} | {name.replace("é", "%C3%A9") for name in files}
    assert set(page.values("href")) <= targets


def test_the_page_tells_verdicts_witnesses_repairs_and_premises(written):
    text = Page(written[0]["report.html"].decode()).text
    assert AWKWARD in text
    for words in ("Not as expected: surprise", "repaired byé proved", "premiseé proved", "left − right", "Proof"):
        assert words in text


def test_the_certificates_beside_it_replay(written):
    verdicts = {path.stem: replay(path).verdict for path in (written[1] / "certificates").iterdir()}
    assert verdicts == {"false_one": "refuted", "é": "proved", "wide": "proved", "surprise": "refuted"}


@pytest.mark.slow
def test_a_second_run_gives_the_same_bytes(written, tmp_path):
    write_report(verify(CLAIMS, cases=3), tmp_path, title=AWKWARD)
    assert contents(tmp_path) == written[0]


def test_two_files_may_share_an_id(cli, tmp_path):
    for name, claim in (("a", "x^2 >= 0"), ("b", "1 < 0")):
        (tmp_path / f"{name}.toml").write_text(f'version = 1\n[[claims]]\nid = "same"\nclaim = "{claim}"\n')
    run = cli("report", tmp_path / "a.toml", tmp_path / "b.toml", "-o", tmp_path / "out", "--json")
    assert run.status == 0
    assert [replay(path).verdict for path in run.json["files"][2:]] == ["proved", "refuted"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.toml", "b.toml", "out"]


@pytest.mark.slow
def test_the_papers_bounds_compile_and_the_table_has_their_values(tmp_path, pdflatex):
    document = Document("", "", [extreme_regimes(), simplified_bounds()])
    (tmp_path / "paper.tex").write_text(latex_document(document), encoding="utf-8")
    assert "Overfull" not in pdflatex(tmp_path / "paper.tex")
    text = Page(html_document(document, {})).text
    assert "\\" not in text
    assert re.search(r"\ntheorem515\.292\.36×106", text)
    assert bound("theorem6").note in text


def test_only_an_earlier_reports_own_unchanged_files_are_taken_away(tmp_path):
    write_folder(tmp_path, {"certificates/old.json": b"1", "certificates/edited.json": b"2"})
    (tmp_path / "certificates/edited.json").write_bytes(b"mine")
    (tmp_path / "certificates/mine.json").write_bytes(b"1")
    (tmp_path / "notes.txt").write_bytes(b"1")
    write_folder(tmp_path, {"report.tex": b"3"})
    kept = {"certificates/edited.json", "certificates/mine.json", "notes.txt", "report.tex", MANIFEST}
    assert contents(tmp_path).keys() == kept


@pytest.mark.parametrize("failing", range(5))
@pytest.mark.parametrize(
    ("error", "raised"), [(OSError(28, "Full"), InputError), (KeyboardInterrupt, KeyboardInterrupt)]
)
def test_a_failure_at_any_move_leaves_the_old_files(tmp_path, monkeypatch, failing, error, raised):
    write_folder(tmp_path, {"report.tex": b"old", "report.html": b"old", "figures/old.pdf": b"old"})
    before, moves, replace = contents(tmp_path), iter(range(9)), Path.replace

    def unreliable(path, target):
        if next(moves) == failing:
            raise error
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", unreliable)
    with pytest.raises(raised):
        write_folder(tmp_path, {"report.tex": b"new", "figures/new.pdf": b"new", "report.html": b"new"})
    assert contents(tmp_path) == before


def test_bad_input_leaves_the_old_files(cli, tmp_path):
    write_folder(tmp_path, {"report.tex": b"old"})
    (tmp_path / "bad.toml").write_text('version = 1\n[[claims]]\nid = "a"\nclaim = "x <"\n')
    before = contents(tmp_path)
    assert cli("report", tmp_path / "bad.toml", "-o", tmp_path).status == 2
    assert "is not a folder" in cli("report", "-o", tmp_path / "report.tex" / "inside").err
    assert contents(tmp_path) == before


def test_every_kind_of_character_compiles(tmp_path, pdflatex):
    codes = [*range(0x500), *range(0x1D00, 0x1F00), *range(0x2000, 0x2300), *range(0x1D400, 0x1D800, 7)]
    lines = ["".join(map(chr, codes[start : start + 20])) for start in range(0, len(codes), 20)]
    section = Section("", [Paragraph([line, " ", Code(line)]) for line in lines])
    (tmp_path / "all.tex").write_text(latex_document(Document("", "", [section])), encoding="utf-8")
    assert "Output written" in pdflatex(tmp_path / "all.tex")


@pytest.mark.fuzz
@given(st.text(st.sampled_from("<>&\"'/\\%{}$ a!-") | st.characters(codec="utf-8")))
def test_any_text_stays_text(text):
    def tags(words):
        document = Document(words, words, [Section(words, [Paragraph([words, Code(words)])])])
        return Page(html_document(document, {})).tags

    assert tags(text) == tags("plain")
