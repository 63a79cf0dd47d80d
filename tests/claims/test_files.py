"""Claim files, modules of claims, and the commands and pytest plug-in that run them."""

import contextlib
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, strategies

from symbounds import InputError, SymboundsError
from symbounds.bounds.names import NAMES
from symbounds.claims.certifying import Certifier
from symbounds.claims.ledgers import read_ledger
from symbounds.syntax.reader import read_statement
from tests.helpers import ROOT

EXAMPLE = ROOT / "examples" / "concentration.claims.toml"
DRAFT = """version = 1
[[claims]]
id = "sound"
title = "[bold]brackets[/bold] & 100% ε² ≤ Gündüz 日 ⁻⁵ \\\\input{x} _^~"
claim = "x + 1 > 0"
where = "x >= 0"
[[claims]]
id = "slip"
claim = "x^2 >= x"
"""


def statements(path):
    certifier = Certifier(read_ledger(path), NAMES, timeout=1, reprove=False)
    return {key: certifier.reading(key).statement for key in certifier.claims}


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="draft.claims.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write_file


def test_variables_bring_their_conditions_only_where_they_occur(write):
    text = """version = 1
    variables = { k = { integer = true, where = "0 <= k <= n" }, n = { integer = true }, p = "p > 0", "ε" = "ε > 0" }
    definitions = { half = 0.5, "twice(u)" = "2u" }
    claims = [{ id = "a", claim = "twice(k) >= half", also = [{ claim = "eps >= 0", name = "more" }] }]
    """
    assert statements(write(text)) == {
        "a": read_statement("2*k >= 1/2", where="0 <= k <= n", integers="k n"),
        "a.more": read_statement("eps >= 0", where="eps > 0"),
    }


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    copy = tmp_path / "copy.toml"
    copy.write_bytes(EXAMPLE.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-16"))
    assert statements(copy) == statements(EXAMPLE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DRAFT.replace("version = 1", ""), "has no version"),
        (DRAFT.replace("version = 1", "version = 2"), "has version 2"),
        ("version = 1", "no claims"),
        (DRAFT.replace("where", "were"), "claim 'sound': unknown key 'were'; did you mean 'where'"),
        (DRAFT.replace("[[claims]]", "[[claim]]"), "did you mean 'claims'"),
        (DRAFT.replace('id = "slip"', ""), "claim 2: the key 'id' is missing"),
        (DRAFT.replace('"x >= 0"', "3"), "expected text"),
        (DRAFT.replace("x^2", r"\frac{x}{2}"), "single quotes"),
        (DRAFT.replace("x^2", r"\tau"), "single quotes"),
        (DRAFT.replace("x^2", r"\log x"), "single quotes"),
        (DRAFT.replace("slip", "Sound"), "two claims"),
        (DRAFT.replace("x^2", "x^"), "draft.claims.toml: claim slip"),
        (DRAFT + '[variables]\nk = "k > 0"\n[definitions]\nk = "1"', "is the name of a formula"),
        (DRAFT + '[variables]\nx = "integer"', "integer = true"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        statements(write(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [("x = 1", "CLAIMS must be defined"), ("\n1/0", r"ZeroDivisionError.*line 2"), ("def", "SyntaxError")],
)
def test_a_faulty_module_is_refused_with_the_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        read_ledger(write(text, "mine.py"))


def test_a_package_is_a_ledger_of_its_modules(write, tmp_path):
    write('ORDER = ["second"]', "__init__.py")
    write('TEXT = "1 < 2"', "helper.py")
    for name in ("first", "second"):
        write(f"from symbounds import Claim\nfrom .helper import TEXT\nCLAIMS = [Claim({name!r}, TEXT)]", f"{name}.py")
    ledger = read_ledger(tmp_path)
    assert list(ledger.by_id) == ["second", "first"] and ledger.folder == tmp_path / "certificates"
    assert list(read_ledger(tmp_path / "first.py").by_id) == ["first"]


KEYS = "id claim where integers exists take witness also steps premises citations expect repair unchecked".split()  # noqa: SIM905
VALUES = ['"a"', '"x"', '"x < y"', '["x > 0"]', '""', "[]", "{}", "1", "nan", "true", "1979-05-27", "[[1]]", "[{}]"]
VALUES += ["{x = 1e999999999}", '{x = "y"}', "{x = nan}", '[{claim = "x < 1"}]', "{integer = true}", '"refuted"']
entries = strategies.dictionaries(
    strategies.sampled_from([*KEYS, "x", '"f(x)"']), strategies.sampled_from(VALUES), max_size=2
)


@pytest.mark.fuzz
@given(entries, strategies.sampled_from(["claim", "variables", "definitions"]), strategies.just("") | strategies.text())
def test_any_file_is_read_or_refused(tmp_path_factory, entries, table, noise):
    tables = {"variables": {}, "definitions": {}, "claim": {"id": '"a"', "claim": '"x < y"'}}
    tables[table] |= entries
    lines = {name: "\n".join(f"{key} = {value}" for key, value in rows.items()) for name, rows in tables.items()}
    path = tmp_path_factory.getbasetemp() / "fuzz.toml"
    text = "version = 1\n[variables]\n{variables}\n[definitions]\n{definitions}\n[[claims]]\n{claim}\n".format(**lines)
    path.write_text(text + noise, encoding="utf-8")
    with contextlib.suppress(SymboundsError):
        assert set(statements(path)) <= {"a", "x", "refuted", "a.1", "a.2"}


def test_verify_exits_by_expectation_and_stores_certificates(cli, write, tmp_path):
    done = cli("verify", write(DRAFT), "--cases", 5, "--json")
    rows = [(row["id"], row["verdict"], row["expected"], row.get("witness")) for row in done.json["claims"]]
    assert (done.status, rows) == (
        1,
        [("sound", "proved", "proved", None), ("slip", "refuted", "proved", {"x": "1/2"})],
    )
    assert cli("replay", tmp_path / "draft.certificates" / "sound.json").status == 0
    done = cli("verify", write(DRAFT + 'expect = "refuted"\nrepair = "sound"'), "--cases", 5, "--frozen")
    assert done.status == 0 and "[bold]brackets[/bold]" in done.out
    assert done.out.index("at x = 1/2: left 0.25, right 0.5") < done.out.index("↳ sound")
    assert cli("verify", write(DRAFT).parent, "--only", "sound", "--cases", 0).status == 0
    assert cli("verify", tmp_path / "absent.toml").status == 2


def test_a_module_of_claims_runs(cli, tmp_path):
    done = cli("verify", shutil.copy(ROOT / "examples" / "coin_claims.py", tmp_path), "--cases", 10, "--json")
    assert [row["verdict"] for row in done.json["claims"]] == ["proved", "proved", "tested"]


def test_show_prints_a_proof_as_text_or_as_latex_that_compiles(cli, write, pdflatex):
    path = write(DRAFT)
    assert "x + 1 > 0" in cli("show", "sound", "--file", path).out
    assert cli("show", "slip", "--file", path, "--json").json["claim"]["witness"] == {"x": "1/2"}
    body = "\n".join(cli("show", name, "--file", path, "--latex").out for name in ("sound", "slip"))
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    pdflatex(write(f"{preamble}\n{body}\n\\end{{document}}", "shown.tex"))
    assert r"100\%" in body


def test_pytest_collects_one_test_a_claim_and_writes_nothing(write, tmp_path):
    aside = '[[claims]]\nid = "aside"\nunchecked = "a picture"\n'
    write(DRAFT + aside + '[[claims]]\nid = "argued"\npremises = ["sound"]')
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--claims-cases=5"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "1 failed, 2 passed, 1 skipped" in done.stdout and "at: x = 1/2" in done.stdout
    assert "argued: not linked: an argument for the reader to judge" in done.stdout
    assert not (tmp_path / "draft.certificates").exists()


def test_the_plugin_imports_nothing_heavy():
    script = "import sys, symbounds.pytest_plugin; print({'sympy', 'flint', 'mpmath', 'hypothesis'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "set()\n"
    )
