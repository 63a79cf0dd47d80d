"""Commands in processes of their own, under a system that fails or lacks something."""

import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from symbounds.cli.respelling import respelled
from symbounds.kernel.certificates import Certificate

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults are made with Linux's devices and limits")

SWEEP = ["sweep", "prop1", "-N", "10", "-Z", "2", "--eps", "1"]
WITHOUT_POSIX = """
import os, signal, subprocess, sys
sys.modules.update(resource=None, fcntl=None, pwd=None, grp=None, termios=None)
for name in "fork forkpty register_at_fork sched_getaffinity getuid setsid killpg wait".split():
    delattr(os, name)
for name in "setitimer getitimer alarm ITIMER_REAL SIGALRM SIGKILL SIGHUP SIGPIPE pthread_sigmask".split():
    delattr(signal, name)
subprocess.Popen.kill = lambda process: process.send_signal(9)
"""
CLAIMS = """
from hypothesis import strategies
from symbounds import Claim, Property
CLAIMS = [
    Claim("square", "x^2 >= x", where="x >= 1"),
    Claim("double", tests=[Property("n <= 2n", lambda n: (n, "<=", 2 * n), strategy=strategies.integers(0, 99))]),
]
"""


@pytest.fixture
def run(tmp_path):
    """``prelude`` is run by every interpreter that starts, workers too."""

    def run(*arguments, prelude="", env=(), program=("-m", "symbounds"), **streams):
        (tmp_path / "sitecustomize.py").write_text(prelude)
        variables = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"} | dict(env)
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        command = [sys.executable, *program, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=variables, timeout=300, check=False, **streams)

    return run


def small_disk(size):
    return f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"


@pytest.mark.parametrize("arguments", [["check", "x > 0"], ["--version"]])
def test_a_full_disk_is_no_verdict(run, arguments):
    with open("/dev/full", "wb") as full:
        done = run(*arguments, stdout=full)
    assert (done.returncode, done.stderr) == (2, b"error: can't write to standard output: no space left on device\n")


@pytest.mark.parametrize("arguments", [["check", "x > 0"], ["check", "x^2 >= 0", "--json"], ["--help"]])
def test_a_closed_pipe_is_no_verdict(run, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = run(*arguments, stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (2, b"error: can't write to standard output: broken pipe\n")


def test_an_error_with_nowhere_to_go_keeps_its_status(run):
    with open("/dev/full", "wb") as full:
        assert run("check", "x >", stderr=full).returncode == 2


def test_unbuffered_output_that_is_cut_short_is_noticed(run, tmp_path):
    with (tmp_path / "out").open("wb") as out:
        done = run("check", "x^2 >= 0", stdout=out, prelude=small_disk(10), env={"PYTHONUNBUFFERED": "1"})
    assert done.returncode == 2


def test_a_full_disk_keeps_the_old_certificate_and_fails_verify(run, tmp_path):
    (tmp_path / "a.claims.toml").write_text('version = 1\n[[claims]]\nid = "a"\nclaim = "x^2 >= 0"')
    (folder := tmp_path / "a.certificates").mkdir()
    (folder / "a.json").write_text("old")
    done = run("verify", "a.claims.toml", "--cases", "0", prelude=small_disk(10))
    assert (done.returncode, b"1 proved" in done.stdout, b"file too large" in done.stderr) == (2, True, True)
    assert [file.read_text() for file in folder.iterdir()] == ["old"]


def test_a_refused_fork_is_no_verdict(cli, monkeypatch, tmp_path):
    allowed = [os.fork]

    def fork():
        if not allowed:
            raise BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))
        return allowed.pop()()

    monkeypatch.setattr(os, "fork", fork)
    (tmp_path / "rows").write_text('{"claim": "x^2 >= 0"}\n' * 3)
    assert cli("check", "--batch", tmp_path / "rows", "--jobs", 3).status == 0  # one worker is enough
    refused = cli("check", "x^2 >= 0")
    assert (refused.status, refused.out) == (2, "")
    assert "won't start a worker process" in refused.err


def test_a_fault_of_our_own_is_no_verdict(cli, monkeypatch):
    monkeypatch.setattr("symbounds.claims.checking.check_in_worker", lambda *_, **__: 1 / 0)
    crashed = cli("check", "x^2 >= 0")
    assert (crashed.status, "ZeroDivisionError" in crashed.err) == (2, True)


def test_a_certificate_on_redirected_output_joins_the_verdict(run, tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("ab") as out:
        assert run("check", "x^2 >= 0", "--json", "--certificate", "/dev/stdout", stdout=out).returncode == 0
    earlier, certificate, verdict = log.read_text().splitlines()
    assert (earlier, Certificate.from_json(certificate).verdict, json.loads(verdict)["verdict"]) == (
        "earlier",
        "proved",
        "proved",
    )


def test_a_table_on_a_numbered_stream_keeps_what_was_there(cli, tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("ab") as out:
        assert cli(*SWEEP, "-o", f"/dev/fd/{out.fileno()}").status == 0
    assert log.read_text() == "earlier\n" + cli(*SWEEP).out


def test_a_cp1252_terminal_tells_success_from_failure(run, tmp_path):
    rows = '[[claims]]\nid = "a"\ntitle = "ε ≤ δ"\nclaim = "x^2 >= 0"\n[[claims]]\nid = "b"\nclaim = "x > 0"'
    (tmp_path / "a.claims.toml").write_text(f"version = 1\n{rows}", encoding="utf-8")
    out = run("verify", "a.claims.toml", "--cases", "0", env={"PYTHONIOENCODING": "cp1252"}).stdout.decode("cp1252")
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert {"X b refuted, but expected proved", "a proved", "eps <= delta"} <= set(lines) and "?" not in out


@pytest.mark.parametrize(
    ("text", "encoding", "shown"),
    [
        ("ρ ≈ σ²/2 − ⌊εN⌋", "cp1252", "rho ~ sigma²/2 - floor(eps N)"),
        ("Rényi, x⁻¹², Δ → ∞", "ascii", "Renyi, x^-12, Delta -> inf"),
        ("中", "cp1252", "\\u4e2d"),
        ("ε ≤ 1", "utf-8", "ε ≤ 1"),
    ],
)
def test_signs_are_respelled(text, encoding, shown):
    assert respelled(text, encoding) == shown


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=["term", "kill"])
@pytest.mark.parametrize("call", ["run_one(partial(exec, TASK), timeout=99)", "[*run_each(exec, [TASK], timeout=99)]"])
def test_a_signal_leaves_no_worker(ending, call):
    script = (
        "from functools import partial\nfrom symbounds.support.workers import run_each, run_one\n"
        f"TASK = 'import os; os.write(2, b\"%d\\\\n\" % os.getpid()); sum(range(10**18))'\n{call}\n"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as parent:
        worker = Path("/proc", parent.stderr.readline().decode().strip())
        parent.send_signal(ending)
        parent.communicate(timeout=60)  # the worker holds the pipe open for as long as it lives
    assert parent.returncode == -ending
    assert ending == signal.SIGKILL or not worker.exists()


def test_without_posix_claims_are_checked_and_replayed(run, tmp_path):
    assert run("check", "exp(x) >= 1 + x", "--certificate", "c.json", prelude=WITHOUT_POSIX).returncode == 0
    assert run("replay", "c.json", prelude=WITHOUT_POSIX).returncode == 0
    (tmp_path / "rows").write_text('{"claim": "x^2 >= 0"}\n{"claim": "x >"}\n{"claim": "x > 0"}')
    rows = run("check", "--batch", "rows", "--jobs", "2", prelude=WITHOUT_POSIX).stdout.splitlines()
    assert [json.loads(row)["verdict"] for row in rows] == ["proved", "error", "refuted"]


@pytest.mark.slow
def test_without_posix_a_module_of_claims_is_verified_and_reported(run, tmp_path):
    (tmp_path / "mine.py").write_text(CLAIMS + 'CLAIMS.append(Claim("false", "x^2 >= x"))')
    done = run("report", "mine.py", "--cases", "5", "--jobs", "1", prelude=WITHOUT_POSIX)
    assert (done.returncode, b"1 proved, 1 tested, 1 refuted" in done.stdout) == (0, True), done.stderr
    assert (tmp_path / "report/figures/claim-false.pdf").exists()


@pytest.mark.slow
def test_without_posix_curves_are_plotted(run, tmp_path):
    done = run("plot", "prop1", "-N", "10:100", "-Z", "2", "--eps", "1", "--points", "3", prelude=WITHOUT_POSIX)
    assert (done.returncode, (tmp_path / "figure.pdf").exists()) == (0, True), done.stderr


def test_without_posix_a_script_needs_no_guard_and_limits_hold(run):
    script = CLAIMS + (
        "from symbounds import check, verify\nfrom symbounds.support.workers import run_each\n"
        "assert check('x^2 >= 0') and verify(CLAIMS[1], cases=5)\n"
        "late, after = run_each(lambda n: sum(range(n)), [10**18, 3], timeout=1, jobs=1)\n"
        "assert (late[0].cause, after[0]) == ('time', 3)"
    )
    done = run(program=["-c", script], prelude=WITHOUT_POSIX)
    assert (done.returncode, done.stderr) == (0, b"")
