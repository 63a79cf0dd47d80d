"""The commands call the public API and nothing beneath it, and load no more than they need."""

import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import symbounds

PUBLIC = ("symbounds", "symbounds.budget", "symbounds.mechanisms")
# These give a command no power: they word its complaints about the command line, and draw what the API returned.
PRESENTATION = ("symbounds.support.messages", "symbounds.syntax.write.documents")


def names_used(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = ".".join(filter(None, [*["symbounds", "cli"][: 3 - node.level if node.level else 0], node.module]))
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "symbounds":
            yield f"symbounds.{node.attr}"


def private_names(source):
    public = {f"{module}.{name}" for module in PUBLIC for name in import_module(module).__all__}
    ours = {name for name in names_used(source) if name.startswith("symbounds.")} - public
    prefixes = tuple(f"{name}." for name in ("symbounds.cli", "symbounds.__version__", *PRESENTATION))
    return sorted(name for name in ours if not f"{name}.".startswith(prefixes))


@pytest.mark.parametrize(
    "path", sorted(Path(symbounds.__file__).parent.glob("cli/**/*.py")), ids=lambda path: path.name
)
def test_a_command_uses_only_public_names(path):
    assert private_names(path.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(
    "source",
    ["from symbounds import kernel", "import symbounds.api", "from ..budget import noise", "symbounds.claims.batch"],
)
def test_a_private_name_is_seen(source):
    assert private_names(source)


def modules_loaded(*arguments):
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr));"
        "from symbounds.cli.main import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    return set(done.stderr.split())


def test_a_command_loads_only_what_it_needs(tmp_path):
    heavy, file = {"sympy", "hypothesis", "matplotlib", "symbounds.claims.ledgers"}, tmp_path / "square.json"
    assert not modules_loaded("--help") & {*heavy, "flint", "symbounds.api"}
    assert not modules_loaded("check", "x^2 >= 0", "--certificate", file) & heavy
    assert not modules_loaded("replay", file) & {*heavy, "symbounds.prover"}
