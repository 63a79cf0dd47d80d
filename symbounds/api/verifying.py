"""Verifying claims and ledgers, with the catalogue's names in scope."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symbounds.bounds.names import NAMES
from symbounds.claims.claim import Claim, listed
from symbounds.claims.ledgers import Ledger, load_ledgers
from symbounds.claims.results import Verification
from symbounds.claims.verification import DEFAULT_CASES, Options, verify_ledgers
from symbounds.kernel.errors import InputError
from symbounds.support.files import FilePath
from symbounds.support.progress import Progress, unwatched
from symbounds.support.workers import DEFAULT_TIMEOUT
from symbounds.syntax.read.timeouts import read_timeout


def verify(
    *sources: Claim | Sequence[Claim] | FilePath,
    only: str | Sequence[str] = (),
    cases: int = DEFAULT_CASES,
    timeout: float | str = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    reprove: bool = False,
    frozen: bool = False,
    store: bool = False,
    progress: Progress = unwatched,
) -> Verification:
    """Prove, refute and test claims: records, claim files or modules, or with no argument the installed ledgers.

    Each statement is tested on ``cases`` generated points, and searched for ``timeout`` seconds unless it has a stored
    certificate. ``reprove`` ignores those, ``frozen`` requires them, and ``store`` writes the ones that were built.

    >>> verify(Claim("cubes", "n^3 <= 3^n", where="n >= 0", integers="n", expect="tested"), timeout=1).ok
    True
    """
    given = [item for source in sources for item in listed(source)]
    claims = tuple(item for item in given if isinstance(item, Claim))
    paths = [item for item in given if not isinstance(item, Claim)]
    if sources and not given:
        raise InputError("there is no claim to verify: the list is empty")
    seconds = read_timeout(timeout)
    options = Options(
        only=listed(only), cases=cases, timeout=seconds, jobs=jobs, reprove=reprove, frozen=frozen, store=store
    )
    ledgers = ([Ledger("", claims)] if claims else []) + (load_ledgers(paths) if paths or not claims else [])
    return verify_ledgers(ledgers, NAMES, options, progress=progress)


def assert_claim(
    claim: object,
    *,
    where: str | Sequence[object] = (),
    integers: str | Sequence[str] = (),
    exists: str | Sequence[str] = (),
    expect: str = "",
    timeout: float = DEFAULT_TIMEOUT,
) -> None:
    """For tests: raise AssertionError unless a statement or a ``Claim`` gets the verdict expected, by default proved.

    >>> assert_claim("x^2 > 0")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    AssertionError: claim: refuted, expected proved...
        at: x = 0...
    """
    __tracebackhide__ = True
    if not isinstance(claim, Claim):
        claim = Claim("claim", claim, where=where, integers=integers, exists=exists)
    elif where or integers or exists:
        raise InputError("where, integers and exists belong inside the Claim")
    result = verify(replace(claim, expect=expect or claim.expect), timeout=timeout)[claim.id]
    if not result.ok:
        raise AssertionError(repr(result))
