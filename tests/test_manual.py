"""Runs the examples of the README and the notes, in a scratch folder that holds a copy of examples/."""

import doctest
import re
import shlex
import shutil

import pytest

from symbounds.claims.ledgers import load_ledgers
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "notes").glob("*.md"))]
BLOCK = re.compile(r"^```(pycon|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
CONTINUATION = re.compile(r"(?<!\\)\\\n")  # one backslash; two end a line of LaTeX
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_examples_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    scope = {}
    for kind, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if kind == "pycon":
            run_python(text, scope, page)
        else:
            for session in re.split(r"^\$ ", CONTINUATION.sub(" ", text), flags=re.MULTILINE)[1:]:
                run_command(cli, *session.splitlines())


def run_python(text, scope, page):
    test = doctest.DocTestParser().get_doctest(text, scope, page.name, str(page), 0)
    complaints = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    runner.run(test, out=complaints.append, clear_globs=False)
    scope.update(test.globs)
    assert not complaints, "".join(complaints)


def run_command(cli, command, *shown):
    """Each line shown must occur in the output, spacing aside; "..." stands for anything."""
    program, *arguments = shlex.split(command, comments=True)
    assert program == "symbounds", f"a console block holds symbounds commands only: {command}"
    if arguments[0] in ("verify", "report") and "--cases" not in arguments and "cases" not in "".join(shown):
        arguments += ["--cases", "3"]  # quicker, and nothing that is shown depends on it
    if arguments[0] in ("check", "verify", "scan") and "--timeout" not in arguments and "unknown" not in "".join(shown):
        arguments += ["--timeout", "60"]  # for a slow or busy machine
    run = cli(*arguments)
    status = re.search(r"# exit (\d)", command)
    assert run.status == (int(status[1]) if status else 0), f"{command}\n{run.out}{run.err}"
    output = " ".join((run.out + run.err).split())
    for piece in (piece for line in shown for piece in line.split("...")):
        assert " ".join(piece.split()) in output, f"{command}\n{run.out}{run.err}"


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("name", ["errata.md", "ball-bound.md"])
def test_the_claims_that_a_page_cites_are_in_the_ledger(name):
    cited = set(re.findall(r"`([a-z0-9]+(?:-[a-z0-9]+)+)`", (ROOT / "notes" / name).read_text(encoding="utf-8")))
    assert cited - {claim.id for ledger in load_ledgers([]) for claim in ledger.claims} <= {"worst-case"}


def test_the_readme_lists_every_note():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"notes/{page.name}" not in readme] == []
