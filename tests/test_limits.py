"""notes/limits.md tells the truth, and monstrous input ends cleanly."""

import re
import resource
import subprocess
import sys
from importlib import import_module

import pytest

from tests.helpers import ROOT

PAGE = (ROOT / "notes" / "limits.md").read_text(encoding="utf-8")
STATED = {name: figure for figure, name in re.findall(r"\| ([\d,]+) \| `([\w.]+)` \|$", PAGE, re.MULTILINE)}
NOT_LIMITS_ON_INPUT = {"syntax.write.breaks.MAX_PIECE_LENGTH"}  # it decides where lines break


@pytest.mark.parametrize("name", STATED)
def test_the_table_gives_the_constant(name):
    module, _, constant = name.rpartition(".")
    assert STATED[name] == f"{getattr(import_module(f'symbounds.{module}'), constant):,}"


def test_the_table_leaves_out_no_limit():
    """The prover's constants only steer its search."""
    defined = {
        ".".join([*path.relative_to(ROOT / "symbounds").with_suffix("").parts, constant])
        for path in (ROOT / "symbounds").rglob("*.py")
        if not {"prover", "refuter", "sampling", "guided", "export"} & set(path.relative_to(ROOT).parts)
        for constant in re.findall(r"^(MAX_\w+|[A-Z]\w+_EFFORT) =", path.read_text(encoding="utf-8"), re.MULTILINE)
    }
    assert defined - STATED.keys() == NOT_LIMITS_ON_INPUT


MONSTERS = {
    "tower": "9^9^9^9",
    "expansion": "(x+y+z+1)^5000",
    "factorial": "factorial(10^30)",
    "exponent": "1e999999999999",
    "brackets": "(" * 50_000 + "1" + ")" * 50_000,
}
COMMANDS = [
    "eval theorem5 -N {} -Z 3 --eps 1",
    "eval theorem6 -N 100 -Z 3 --eps {}",
    "eval gen_expected -N 100 --set I=1 --set sigma={}",
    "sweep theorem4 -N {} -Z 2 --eps 0.1,1",
    "latex theorem5 -N {}",
    "latex theorem4 --limit eps={}",
    "best -N {} -Z 3 --eps 1",
    "plan --gap {} -Z 3 --eps 1",
    "worst-case -N {} -Z 3 --eps 1",
    "audit examples/survey.csv --prior {},1",
    "budget sigma --eps {} --delta 1e-5",
    "budget epsilon --sigma {} --delta 1e-5",
    "budget zcdp --rho {} --delta 1e-5",
    "budget compose --eps 1 --count {} --delta 1e-5",
    "budget posterior --eps {}",
    "budget laplace --eps {}",
    "budget plan examples/plan.toml -N {}",
    "plot theorem4 -N {} -Z 2",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_monstrous_number_is_answered_or_refused_in_a_few_words(command, cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    for name, monster in MONSTERS.items():
        run = cli(*(word.format(monster) for word in command.split()))
        assert run.status in ((0, 2) if name == "factorial" else (2,)), name  # a ball can hold 10^30 factorial
        assert 0 < len(run.out + run.err) < 500, name


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2_000_000 * 1024,) * 2)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems ignore a cap on memory")
@pytest.mark.parametrize("name", MONSTERS)
def test_a_monstrous_claim_is_answered_within_2_gb(name):
    command = [sys.executable, "-m", "symbounds", "check", f"{MONSTERS[name]} >= 0", "--timeout", "1"]
    done = subprocess.run(command, preexec_fn=cap_memory, capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode in ((2,) if name in ("exponent", "brackets") else (0, 3))
    assert "Traceback" not in done.stderr


def test_a_limit_at_a_long_number_is_not_factored(cli):
    assert cli("latex", "theorem4", "--limit", "eps=1e900").status in (0, 2)


def test_a_best_t_of_hundreds_of_digits_is_rounded_for_people(cli):
    run = cli("eval", "theorem4", "-N", "1e900", "-Z", "2", "--eps", "0.1")
    assert run.status == 0
    assert len(run.out) < 100
