"""The command, its outputs and its cache."""

import json
import re
import shutil
from pathlib import Path

import pytest

from symbounds import scan, verify
from symbounds.papers import answers
from symbounds.papers.judging import posed, posed_closer
from symbounds.papers.prose.steps import read_steps
from symbounds.papers.source.expansion import read_source
from tests.bench.bench_scan import DRAFTS
from tests.helpers import CASES

PAPER = r"""Let $x > 0$. Then
\begin{align}
  \ln x &< x \\
        &\le x^2 \\
        &= \text{<script>alert("1")</script>} .
\end{align}
Also \[ \sqrt{y} \le 1 + y = O(y). \]
"""


@pytest.fixture
def paper(tmp_path):
    (path := tmp_path / "paper.tex").write_text(PAPER)
    return path


def test_lines_come_worst_first(cli, paper):
    result = cli("scan", paper, "--timeout", "60")
    assert result.status == 1
    found = re.findall(r"^.*paper\.tex:(\d+): (\w+): ", result.out, re.MULTILINE)
    assert found == [("4", "refuted"), ("7", "suspect"), ("5", "unknown"), ("7", "skipped"), ("3", "proved")]
    assert re.search(r"holds if +x >= 1\n", result.out)
    assert "5 steps: 4 read (1 refuted, 1 suspect, 1 unknown, 1 proved), 1 skipped" in result.out
    assert "proved: " not in cli("scan", paper, "--brief").out


def test_json_page_and_claim_file(cli, paper, tmp_path):
    page, claims = tmp_path / "scan.html", tmp_path / "paper.claims.toml"
    steps = cli("scan", paper, "--json", "--html", page, "--claims", claims, "--timeout", "60").json["steps"]
    assert steps[1]["statement"] == "x <= x^2 for x > 0"
    assert steps[1]["conditions"] == [{"source": "x > 0", "line": 1}]
    assert (steps[3]["verdict"], steps[3]["holds_if"]) == ("suspect", "y >= 0")
    assert set(steps[3]["witness"]) == {"y"}
    assert "<math" in page.read_text()
    assert "&lt;script&gt;" in page.read_text()
    assert "<script" not in page.read_text()
    verification = verify(claims, cases=0, store=False, timeout=60)
    assert verification.ok
    assert claims.read_text().count("[[claims]]") == 2


def test_a_suspect_is_no_failure(cli, tmp_path):
    (path := tmp_path / "a.tex").write_text(r"\[ 0 \le x \]")
    assert cli("scan", path, "--no-cache").status == 0
    assert [*tmp_path.iterdir()] == [path]


def test_the_paper_is_not_overwritten(cli, paper):
    assert cli("scan", paper, "--html", paper).status == 2
    assert paper.read_text() == PAPER


def test_a_second_run_searches_only_for_what_changed(paper, monkeypatch):
    first = scan(paper, timeout=60)
    monkeypatch.setattr(answers, "answer", lambda *_: answers.Answer("unknown", reason="searched"))
    paper.write_text("\n" + PAPER + r"\[ 1 < 2 \]")
    *old, new = scan(paper, timeout=60).steps
    assert [(step.line - 1, step.verdict, step.holds_if) for step in old] == [
        (step.line, step.verdict, step.holds_if) for step in first.steps
    ]
    assert new.reason == "searched"


def test_a_forged_cache_proves_nothing(paper):
    verdicts = [step.verdict for step in scan(paper, timeout=60).steps]
    cache = paper.with_name(".paper.tex.scan")
    document = json.loads(cache.read_text())
    proof = next(record for record in document["answers"].values() if '"proved"' in record.get("certificate", ""))
    cache.write_text(json.dumps(document | {"answers": dict.fromkeys(document["answers"], proof)}))
    assert [step.verdict for step in scan(paper, timeout=60).steps] == verdicts


def test_a_second_run_starts_no_worker(paper, monkeypatch):
    first = scan(paper, timeout=60)
    monkeypatch.delattr(answers, "run_each")
    assert scan(paper, timeout=60).to_json() == first.to_json()


def marked(step):
    found = re.search(r"%(true|false|context)", Path(step.sign.file).read_text().split("\n")[step.sign.line - 1])
    return found and found[1]


@pytest.mark.parametrize("main", DRAFTS)
def test_every_step_of_the_drafts_is_read_with_its_conditions(tmp_path, main):
    """The benchmark runs the prover on them."""
    shutil.copytree((CASES / main).parent, tmp_path / "draft")
    steps, conventions = read_steps(read_source(tmp_path / "draft" / Path(main).name))
    claims = [step for step in steps if step.role == "claim"]
    assert sum(marked(step) == "false" for step in claims) >= 5
    for step in claims:
        mark, problem = marked(step), posed(step, conventions)
        if mark == "false":
            assert not (problem.unknowns or problem.unranged or problem.doubts)
        elif mark == "true":
            assert not (problem.is_lopsided and posed_closer(step, problem, conventions).is_lopsided)
            assert not problem.unranged
