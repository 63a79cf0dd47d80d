"""The checking functions, with the catalogue's names in scope."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from symbounds.bounds.names import NAMES
from symbounds.claims.claim import Claim, listed
from symbounds.claims.ledgers import Ledger, load_ledgers
from symbounds.claims.replaying import REPLAY_TIMEOUT, read_certificate, replay_certificate, replayed
from symbounds.claims.results import Verification
from symbounds.claims.verdict import Verdict
from symbounds.claims.verification import DEFAULT_CASES, Options, verify_ledgers
from symbounds.kernel.certificates import Certificate
from symbounds.kernel.errors import InputError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import Term, number, substitute
from symbounds.support.files import FilePath
from symbounds.support.messages import quoted
from symbounds.support.workers import DEFAULT_TIMEOUT, run_one
from symbounds.syntax.names import canonical_name
from symbounds.syntax.read.numbers import read_integer, read_number
from symbounds.syntax.read.timeouts import read_timeout
from symbounds.syntax.reader import Definition, read_definition, read_statement
from symbounds.syntax.write.text import to_text


def check(
    claim: object,
    *,
    where: object = (),
    integers: object = (),
    exists: object = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Verdict:
    """Prove a claim or find where it fails, within ``timeout`` seconds. It may be text, LaTeX or a SymPy relation.

    ``where`` holds its conditions, ``integers`` names the variables that are integers, and ``exists`` those that need
    only have some value. The search runs in a worker process; calls from several threads run side by side.

    >>> check("log(1+x) <= x", where="x > -1").verdict
    'proved'
    >>> check("log(1+x) < x", where="x > -1").witness
    {'x': '0'}
    """
    from symbounds.claims.checking import check_in_worker  # replaying needs no prover

    doubts: list[str] = []
    statement = read_statement(claim, where=where, integers=integers, exists=exists, names=NAMES, warnings=doubts)
    return check_in_worker(statement, timeout=timeout).warned(doubts)


def replay(
    certificate: Certificate | FilePath,
    *,
    claim: object = None,
    where: object = (),
    integers: object = (),
    exists: object = (),
    timeout: float = REPLAY_TIMEOUT,
) -> Verdict:
    """Check a certificate, or the file that holds one, with the kernel alone, and give its verdict.

    Raises ProofError if it doesn't check or, when a ``claim`` is given, is not a proof of that very claim.

    >>> replay(check("x^2 >= 0").certificate, claim="x^2 >= 0").verdict
    'proved'
    """
    if claim is None and (where or integers or exists):
        raise InputError("where, integers and exists describe a claim: give it as claim=")
    claimed, doubts = None, list[str]()
    if claim is not None:
        claimed = read_statement(claim, where=where, integers=integers, exists=exists, names=NAMES, warnings=doubts)
    stored = certificate if isinstance(certificate, Certificate) else read_certificate(certificate)
    return replayed(run_one(partial(replay_certificate, stored, claimed), timeout=read_timeout(timeout))).warned(doubts)


def verify(
    *sources: Claim | Sequence[Claim] | FilePath,
    only: str | Sequence[str] = (),
    cases: int = DEFAULT_CASES,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    reprove: bool = False,
    frozen: bool = False,
    store: bool = False,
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
    ledgers = ([Ledger("", claims)] if claims else []) + (load_ledgers(paths) if paths or not claims else [])
    options = Options(
        only=listed(only), cases=cases, timeout=timeout, jobs=jobs, reprove=reprove, frozen=frozen, store=store
    )
    return verify_ledgers(ledgers, NAMES, options)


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


def exact(formula: str, /, **values: object) -> Term:
    """A formula's exact value at a point, as a side of a ``Property``. Such values take ``+ - * / **``.

    >>> exact("p * log(2/p)", p="1/3")
    mul(1/3, log(div(2, 1/3)))
    """
    given = {canonical_name(name): value for name, value in values.items()}
    definition = _formula(formula, tuple(given))
    names = {name for term in (definition.body, *definition.domain) for name in term.variables}
    if missing := sorted(name.name for name in names if name.name not in given):
        raise InputError(f"{quoted(formula)} needs a value for {', '.join(missing)}")
    point = {name: _exact_value(name, given[name.name]) for name in names}
    for condition in definition.domain:
        if not holds(condition, point):
            at = ", ".join(sorted(f"{name.name} = {to_text(point[name])}" for name in condition.variables))
            raise InputError(f"{quoted(formula)} needs {to_text(condition)}, which fails at {at}")
    return substitute(definition.body, point)


@lru_cache(maxsize=1024)
def _formula(formula: str, parameters: tuple[str, ...]) -> Definition:
    return read_definition(formula, parameters=parameters, names=NAMES)


def _exact_value(name: Term, value: object) -> Term:
    return number(read_integer(value, name.name)) if name.op == "int" else read_number(value, name.name)
