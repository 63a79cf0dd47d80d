"""What the commands do, done from a program."""

import json

import pytest

import symbounds
from symbounds import Claim, InputError, Mixture, ProofError


def test_a_batch_reports_its_progress_and_goes_on_past_a_bad_line(tmp_path):
    (path := tmp_path / "rows").write_text('{"claim": "x^2 >= 0"}\nnonsense\n{"claim": "x^2 > 0"}\n')
    seen = []
    rows = symbounds.check_batch(path, timeout=60, jobs=1, progress=lambda *step: seen.append(step))
    assert [row["verdict"] for row in rows] == ["proved", "error", "refuted"]
    assert seen == [(0, 3), (1, 3), (2, 3), (3, 3)]


@pytest.mark.parametrize("fork", [False, True])
def test_a_stored_certificate_replays_from_the_callers_folder(tmp_path, monkeypatch, fork):
    certificate = symbounds.check("x^2 >= 0", timeout=60, fork=fork).certificate
    monkeypatch.chdir(tmp_path)
    symbounds.write_certificate(certificate, "square.json")
    assert symbounds.replay("square.json", claim="0 <= x^2", fork=fork).verdict == "proved"
    with pytest.raises(ProofError, match="another claim"):
        symbounds.replay("square.json", claim="x^4 >= 0", fork=fork)


def test_a_missing_certificate_is_not_written(tmp_path):
    with pytest.raises(InputError, match="unknown verdict has none"):
        symbounds.write_certificate(None, tmp_path / "none.json")
    assert list(tmp_path.iterdir()) == []


def test_verifying_and_sweeping_report_their_progress(tmp_path):
    seen = []
    assert symbounds.verify(Claim("square", "x^2 >= 0"), cases=0, progress=lambda *step: seen.append(step))
    table = symbounds.bound("types").sweep(N=[1, 2], Z=2, progress=lambda *step: seen.append(step))
    assert (seen[0], seen[-2:]) == ((1, 1), [(1, 2), (2, 2)])
    table.write(tmp_path / "table.JSON")
    assert json.loads((tmp_path / "table.JSON").read_text()) == table.to_json()


def test_a_claim_is_looked_up_in_its_file_alone(tmp_path):
    (path := tmp_path / "mine.py").write_text("import symbounds\nCLAIMS = [symbounds.Claim('a-square', 'x^2 >= 0')]")
    bound, result = symbounds.look_up("a_square", file=path)
    assert (bound, result.verdict) == (None, "proved")
    with pytest.raises(InputError, match="unknown bound or claim"):
        symbounds.look_up("theorem4", file=path)


def test_a_mixtures_own_index_yields_to_one_that_is_given():
    parts = {"P": ["3/4", "1/4"], "Q": [["3/4", "1/4"], ["1/4", "3/4"]]}
    second = Mixture(**parts, i=2)
    assert (second.lemma3(digits=4).text(), second.lemma3(i=1, digits=4).text()) == ("0.9548", "0.4055")
    assert second.eq7() == Mixture(**parts).eq7()


def test_a_bad_destination_is_refused_beforehand(tmp_path):
    (file := tmp_path / "file").touch()
    with pytest.raises(InputError, match="must end in"):
        symbounds.check_destination(figure="bounds.doc")
    with pytest.raises(InputError, match="is not a folder"):
        symbounds.check_destination(report=file / "report")
