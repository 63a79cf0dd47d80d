"""Collects ``*.claims.toml`` files, one test a claim. The library itself is imported only if there is such a file."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from symbounds.kernel.errors import SymboundsError

if TYPE_CHECKING:
    from symbounds.claims.ledgers import Ledger
    from symbounds.claims.results import ClaimResult

_CAVEAT = "symbounds-caveat"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("symbounds", "claim files")
    group.addoption("--claims-cases", type=int, default=100, help="generated cases for each statement (default: 100)")
    group.addoption("--claims-timeout", type=float, default=10, help="seconds for each search (default: 10)")
    group.addoption("--claims-frozen", action="store_true", help="fail if a certificate is missing or stale")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> ClaimFile | None:
    return ClaimFile.from_parent(parent, path=file_path) if file_path.name.endswith(".claims.toml") else None


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """A dot would hide that a claim passes only on trust."""
    passed = terminalreporter.stats.get("passed", ())
    lines = [f"{each.nodeid}: {text}" for each in passed for name, text in each.user_properties if name == _CAVEAT]
    if lines:
        terminalreporter.section("claims that are as expected, but not proved")
        terminalreporter.line("\n".join(lines))


def _caveat(result: ClaimResult) -> str:
    from symbounds.claims.layout import footing, standing

    trusted = ", ".join(f"{each.id} ({footing(each)})" for each in result.rests_on)
    return "" if result.verdict == "proved" else standing(result) + (trusted and f"; it rests on {trusted}")


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[ClaimItem]:
        from symbounds.claims.ledgers import read_ledger

        try:
            ledger = read_ledger(self.path)
        except SymboundsError as error:
            raise self.CollectError(str(error)) from None
        for claim in ledger.claims:
            item = ClaimItem.from_parent(self, name=claim.id, ledger=ledger)
            if claim.unchecked:
                item.add_marker(pytest.mark.skip(reason=claim.unchecked))
            yield item


class ClaimItem(pytest.Item):
    def __init__(self, *, ledger: Ledger, **details: Any) -> None:
        super().__init__(**details)
        self.ledger = ledger

    def runtest(self) -> None:
        from symbounds.bounds.names import NAMES
        from symbounds.claims.verification import Options, verify_ledgers

        given = {name: self.config.getoption(f"claims_{name}") for name in ("cases", "timeout", "frozen")}
        try:
            result = verify_ledgers([self.ledger], NAMES, Options(only=[self.name], **given))[self.name]
        except SymboundsError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if not result.ok:
            pytest.fail(repr(result), pytrace=False)
        if caveat := _caveat(result):
            self.user_properties.append((_CAVEAT, caveat))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"claim {self.name}"
