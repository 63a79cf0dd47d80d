"""What the kernel may not contain or import."""

import ast
import subprocess
import sys

import pytest

from tests.helpers import ROOT

SOURCES = sorted((ROOT / "symbounds" / "kernel").glob("*.py"))
BANNED_NAMES = {"float", "complex", "eval", "exec", "compile", "open", "__import__"}
EXACT_MATH = {"factorial", "comb", "lcm", "gcd", "floor", "prod"}


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.name)
def test_no_assert_float_or_outside_import(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        assert not isinstance(node, ast.Assert)
        assert not (isinstance(node, ast.Constant) and isinstance(node.value, float | complex))
        assert not (isinstance(node, ast.Name) and node.id in BANNED_NAMES)
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "math":
            assert node.attr in EXACT_MATH
        if isinstance(node, ast.Import | ast.ImportFrom):
            for module in [node.module] if isinstance(node, ast.ImportFrom) else [name.name for name in node.names]:
                assert module.startswith("symbounds.kernel") or module.split(".")[0] in {
                    *sys.stdlib_module_names,
                    "flint",
                }


def test_replay_imports_no_sympy():
    stored = ROOT / "tests" / "kernel" / "version1" / "proved.json"
    command = [sys.executable, "-X", "importtime", "-m", "symbounds", "replay", str(stored)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "symbounds.kernel.certificates" in done.stderr and "sympy" not in done.stderr
