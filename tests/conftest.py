import gc
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache

import pytest
import typer
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from symbounds.claims.certifying import Certifier
from symbounds.cli.main import main
from tests.helpers import PROFILE

settings.register_profile(
    "quick", max_examples=60, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=20_000, derandomize=False)
settings.load_profile(PROFILE)
# Hypothesis would parse every loaded module for numbers to draw: slow, and the draws would depend on the tests' order.
providers._get_local_constants = lambda: providers.Constants()


def pytest_collection_finish():
    """Thousands of tests and all of SymPy are loaded by now. Looking through them for garbage is a waste of time."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def bundled_certificates_replayed_once():
    """Many tests verify parts of the bundled ledger. The same file, statement and premises get the same verdict."""
    stored, verdicts = Certifier.stored, {}

    def remembered(certifier, key):
        file = certifier.file(key)
        if certifier._reprove or not (certifier.ledger.installed and file.exists()):
            return stored(certifier, key)
        question = (file.read_bytes(), certifier.reading(key).statement, *certifier.premises(key).values())
        if question not in verdicts:
            verdicts[question] = stored(certifier, key)
        return verdicts[question]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Certifier, "stored", remembered)
        yield


@pytest.fixture(scope="session", autouse=True)
def commands_built_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
        yield


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run a symbounds command in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["symbounds", *map(str, arguments)])
        status = 0
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def pdflatex():
    """Compile a .tex file where it lies, and return the log."""
    if shutil.which("pdflatex") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pdflatex is not installed")

    def compile_file(path):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path.name]
        done = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace", check=False)
        assert done.returncode == 0, done.stdout[-3000:]
        return done.stdout

    return compile_file
