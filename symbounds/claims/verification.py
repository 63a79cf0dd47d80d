"""The engine behind ``verify``: replays, builds and tests every part of every claim, on all cores."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module

from symbounds.claims.certifying import Certifier
from symbounds.claims.claim import Claim
from symbounds.claims.ledgers import Ledger, describe_crash
from symbounds.claims.results import ClaimResult, Origin, PartResult, Role, Verification
from symbounds.claims.verdict import Verdict
from symbounds.claims.wording import verdict_of
from symbounds.export.premises import with_proofs_put_in
from symbounds.kernel.certificates import replay
from symbounds.kernel.errors import InputError, LimitError, ProofError, SymboundsError
from symbounds.kernel.terms import Statement
from symbounds.sampling.models.grounding import is_indexed
from symbounds.support.files import StorageError, is_storage_fault
from symbounds.support.messages import quoted, unknown_name
from symbounds.support.progress import Progress, unwatched
from symbounds.support.records import within
from symbounds.support.workers import DEFAULT_TIMEOUT, Failure, run_each
from symbounds.syntax.read.timeouts import read_timeout
from symbounds.syntax.reader import Definition
from symbounds.syntax.write.text import to_text

DEFAULT_CASES = 100
MAX_CASES = 1_000_000
_GRACE_SECONDS = 10  # past a search's own limit, for the kernel to check what it found
_SLOW_SHARE = 10
_LONG_SECONDS = 600  # for a guided proof, or each hundred cases of a test
_LONGEST_SECONDS = 2_000_000  # the system counts a wait in milliseconds, in 31 bits


@dataclass(frozen=True, kw_only=True)
class Options:
    only: Sequence[str] = ()
    cases: int = DEFAULT_CASES
    timeout: float = DEFAULT_TIMEOUT
    jobs: int | None = None
    reprove: bool = False  # ignore stored certificates
    frozen: bool = False  # build none: a missing or stale one fails
    store: bool = False  # write those that are built

    def __post_init__(self) -> None:
        object.__setattr__(self, "timeout", read_timeout(self.timeout))
        if not (isinstance(self.cases, int) and 0 <= self.cases <= MAX_CASES):
            raise InputError(f"cases = {quoted(self.cases)}: expected a whole number from 0 to {MAX_CASES}")
        if self.reprove and self.frozen:
            raise InputError("reprove rebuilds every certificate and frozen builds none; choose one")


@dataclass
class _Task:
    """Work for another process, and afterwards what it came to."""

    work: Callable[[], Verdict]
    seconds: float
    module: str  # the heavy one that the work imports
    verdict: Verdict = field(init=False)


def verify_ledgers(
    ledgers: Sequence[Ledger],
    names: Mapping[str, Definition],
    options: Options,
    *,
    progress: Progress = unwatched,
) -> Verification:
    """Verify the ledgers' claims, or only those named. Bad input raises InputError."""
    known = [claim.id for ledger in ledgers for claim in ledger.claims]
    for name in options.only:
        if name not in known:
            raise unknown_name("claim", name, known)
    runs = [_LedgerRun(ledger, names, options) for ledger in ledgers]
    # Only a replay in this process gives it the kernel's word, so it replays while the workers test.
    replays = deque(replay for run in runs for replay in run.replays)
    _perform([task for run in runs for task in run.tests.values()], options.jobs, progress, replays)
    _perform([task for run in runs for task in run.builds.values()], options.jobs, progress)
    _perform([task for run in runs for task in run.plan_domains()], options.jobs, progress)
    results = tuple(result for run in runs for result in run.results())
    faults = [fault for run in runs if (fault := run.store())]
    return Verification(
        results,
        "; ".join(filter(None, (ledger.title for ledger in ledgers))),
        tuple(f"certificates were not stored: {fault}" for fault in faults),
        storage_failed=any(isinstance(fault, StorageError) for fault in faults),
    )


def _perform(
    tasks: list[_Task], jobs: int | None, progress: Progress, chores: deque[Callable[[], None]] | None = None
) -> None:
    for module in {task.module for task in tasks}:
        import_module(f"symbounds.claims.{module}")  # once, rather than in every worker
    done = 0
    for seconds in sorted({task.seconds for task in tasks}):
        batch = [task for task in tasks if task.seconds == seconds]
        limit = min(seconds, _LONGEST_SECONDS)
        with closing(run_each(_attempt, batch, timeout=limit, jobs=jobs, chores=chores)) as answers:
            for task, (answer, _) in zip(batch, answers, strict=True):
                task.verdict = _without_answer(answer) if isinstance(answer, Failure) else answer
                progress(done := done + 1, len(tasks))
    for chore in chores or ():
        chore()


def _without_answer(failure: Failure) -> Verdict:
    """Bad input ends the run. Work that met a limit, or crashed, leaves only its own claim open."""
    if isinstance(failure.error, InputError) and not isinstance(failure.error, LimitError):
        raise failure.error
    return Verdict("unknown", reason=failure.message)


def _attempt(task: _Task) -> Verdict:
    """A fault in a ledger's own code costs only its own claim, and is shown with its place."""
    try:
        return task.work()
    except (SymboundsError, MemoryError):
        raise
    except Exception as error:
        if is_storage_fault(error):
            raise StorageError(f"the disk is full or failing: {describe_crash(error)}") from None
        return Verdict("unknown", reason=describe_crash(error))


def _test_statement(certifier: Certifier, key: str, cases: int) -> Verdict:
    from symbounds.claims.testing.closed_forms import run_statement_tests

    reading, models = certifier.reading(key), certifier.claims[key].models
    if models is not None:
        from symbounds.claims.testing.given_models import run_model_tests

        with within(certifier.ledger.place(key)):
            return run_model_tests(reading.statement, models, cases=cases, seed=key)
    return run_statement_tests(reading.statement, cases=cases, seed=key, take=reading.take)


def _test_property(ledger: Ledger, claim_id: str, place: int, cases: int) -> Verdict:
    from symbounds.claims.testing.properties import run_property_tests

    claim = ledger.by_id[claim_id]
    with within(ledger.place(claim_id)):
        return run_property_tests(claim.tests[place], cases=cases, seed=_property_key(claim, place))


def _examine_domain(statement: Statement, place: str, timeout: float) -> Verdict:
    from symbounds.claims.checking import domain_warnings

    with within(place):
        return Verdict("tested", warnings=domain_warnings(statement, timeout=timeout))


class _LedgerRun:
    """One ledger's share of a run: first the tasks that it needs done, then its results."""

    def __init__(self, ledger: Ledger, names: Mapping[str, Definition], options: Options) -> None:
        self._ledger, self._options = ledger, options
        self._certifier = Certifier(ledger, names, timeout=options.timeout, reprove=options.reprove)
        self._shown = [claim for claim in ledger.claims if not options.only or claim.id in options.only]
        self._needed = ledger.with_premises(claim.id for claim in self._shown)
        self._settled: dict[str, tuple[Verdict, Origin]] = {}
        self.builds: dict[str, _Task] = {}
        self.tests: dict[str, _Task] = {}
        self._domains: dict[str, _Task] = {}
        self.replays: list[Callable[[], None]] = []  # each plans a build, if it finds no certificate to use
        for claim in self._needed:
            for key in claim.inequalities:
                self._certifier.reading(key)  # bad input is refused before any work, and forks needn't read again
                self.replays.append(partial(self._plan_certificate, key))
            self._plan_tests(claim)

    def _plan_certificate(self, key: str) -> None:
        reading, claim = self._certifier.reading(key), self._certifier.claims[key]
        if claim.assumed:
            self._settled[key] = Verdict("unknown", reading.statement, reason=f"it is assumed: {claim.assumed}"), "none"
            return
        try:
            if (stored := self._certifier.stored(key)) is not None:
                self._settled[key] = stored, "stored"
                return
            fault = "it has no stored certificate" if self._options.frozen else ""
        except ProofError as error:
            # A user's claims are being edited; an installed ledger promised that its certificates check.
            fault = f"its certificate is stale: {error}" if self._options.frozen or self._ledger.installed else ""
        if fault:
            self._settled[key] = (
                Verdict("unknown", reading.statement, reason=f"{fault}; rebuild with --reprove"),
                "stale",
            )
            return
        searches = 3 if reading.take or reading.witness or claim.is_linked else 1
        seconds = searches * self._options.timeout + _GRACE_SECONDS + (0 if reading.proof is None else _LONG_SECONDS)
        self.builds[key] = _Task(partial(self._certifier.build, key), seconds, "checking")

    def _plan_tests(self, claim: Claim) -> None:
        cases = self._options.cases
        seconds = _LONG_SECONDS * max(1, cases / 100)
        for key in claim.inequalities if cases or claim.assumed else ():
            each = max(1, cases // _SLOW_SHARE if self._is_slow_to_test(claim, key) else cases)
            work = partial(_test_statement, self._certifier, key, each)
            self.tests[key] = _Task(work, seconds, "testing.closed_forms")
        for place, claimed in enumerate(claim.tests):
            if cases or claimed.examples:
                key = _property_key(claim, place)
                work = partial(_test_property, self._ledger, claim.id, place, cases)
                self.tests[key] = _Task(work, seconds, "testing.properties")

    def _is_slow_to_test(self, claim: Claim, key: str) -> bool:
        """A step has many hypotheses, so points are slow to find. A model is slow to work out.

        Without a stored proof, a claim with sums still gets every case, since they may be all that speaks for it.
        """
        file = self._certifier.file(key)
        has_proof = claim.expect == "proved" and file is not None and file.exists()
        is_proved_sum = has_proof and is_indexed(self._certifier.reading(key).statement)
        return claim.is_derivation or claim.models is not None or is_proved_sum

    def plan_domains(self) -> list[_Task]:
        """Once the tasks are done: anything follows from contradictory conditions, so those in doubt are examined."""
        timeout = self._options.timeout
        for key in (key for claim in self._needed for key in claim.inequalities if self._may_be_vacuous(key)):
            work = partial(_examine_domain, self._certifier.reading(key).statement, self._ledger.place(key), timeout)
            self._domains[key] = _Task(work, timeout + _GRACE_SECONDS, "checking")
        return list(self._domains.values())

    def _may_be_vacuous(self, key: str) -> bool:
        """The search examines the conditions itself, and a witness or a case that held is a point that meets them."""
        reading = self._certifier.reading(key)
        searched = key in self.builds and not (reading.take or reading.witness or reading.proof)
        verdicts = [self._settled[key][0] if key in self._settled else self.builds[key].verdict]
        verdicts += [self.tests[key].verdict] if key in self.tests else []
        has_point = any(verdict.cases or verdict.witness is not None for verdict in verdicts)
        return bool(reading.statement.hypotheses) and not (searched or has_point)

    def results(self) -> list[ClaimResult]:
        results: dict[str, ClaimResult] = {}
        for claim in self._needed:
            premises = tuple(results[premise] for premise in claim.premises)
            results[claim.id] = ClaimResult(claim, tuple(self._parts(claim, premises)), premises)
        return [results[name] for name in _repairs_beside(self._shown)]

    def _parts(self, claim: Claim, premises: Sequence[ClaimResult]) -> Iterator[PartResult]:
        for key, inequality in claim.inequalities.items():
            statement = self._certifier.reading(key).statement
            verdict, origin = self._settled[key] if key in self._settled else (self.builds[key].verdict, "built")
            tests = self.tests[key].verdict if key in self.tests else None
            verdict = _completed(replace(verdict, statement=statement), premises)
            verdict = _weighed(verdict, tests, strictly=claim.models is not None).warned(self._doubts(key))
            origin = "none" if origin == "built" and verdict.certificate is None else origin
            role: Role = "step" if claim.statement is None else "statement"
            yield PartResult(key, role, to_text(statement), verdict, inequality.title, tests, origin)
        for place, claimed in enumerate(claim.tests):
            if (key := _property_key(claim, place)) in self.tests:
                yield PartResult(key, "property", claimed.text, self.tests[key].verdict)

    def _doubts(self, key: str) -> list[str]:
        doubts = list(self._certifier.reading(key).warnings)
        if key in self._domains:
            found = self._domains[key].verdict
            doubts += found.warnings
            doubts += [f"the conditions may have no solution: {found.reason}"] if found.reason else []
        return doubts

    def store(self) -> InputError | None:
        """Write the certificates that were built, if that is wanted. Returns what went wrong."""
        if not self._options.store or (self._ledger.installed and not self._options.reprove):
            return None
        try:
            for key, task in self.builds.items():
                if task.verdict.certificate is not None:
                    self._certifier.store(key, task.verdict.certificate)
        except InputError as error:
            return error
        return None


def _property_key(claim: Claim, place: int) -> str:
    return f"{claim.id}/{place + 1}"


def _completed(verdict: Verdict, premises: Sequence[ClaimResult]) -> Verdict:
    """If all that a derivation rests on is proved, the kernel replays it with those proofs put in."""
    if verdict.verdict != "derived" or verdict.checked is None:
        return verdict
    parts = [part.verdict for premise in premises for part in premise.parts]
    proofs = {part.checked.statement: part.checked.certificate.proof for part in parts if part and part.checked}
    if not set(verdict.checked.premises) <= proofs.keys():
        return verdict
    try:
        return verdict_of(replay(with_proofs_put_in(verdict.checked.certificate, proofs))).warned(verdict.warnings)
    except LimitError as error:
        return verdict.warned([f"its premises are proved, but with their proofs it is too long: {error}"])


def _weighed(verdict: Verdict, tests: Verdict | None, *, strictly: bool) -> Verdict:
    """One verdict from the kernel's and the tests' opinions of a statement. ``strictly``, the tests must pass."""
    if tests is None or verdict.verdict in ("refuted", "undefined"):
        return verdict
    if tests.checked is not None:
        if verdict.verdict == "proved":
            reason = f"the kernel accepts both a proof and a counterexample at {tests.witness}; please report this"
            return Verdict("unknown", verdict.statement, reason=reason)
        return replace(tests, warnings=(verdict.reason,) if verdict.reason else ())
    if strictly and tests.verdict == "unknown":
        return replace(tests, statement=verdict.statement)
    if verdict.verdict in ("proved", "derived"):
        doubts = [f"the tests gave no second opinion: {tests.reason}"] if tests.verdict == "unknown" else []
        return replace(verdict, warnings=(*verdict.warnings, *doubts))
    if tests.verdict != "tested":
        return verdict
    return replace(tests, reason=verdict.reason, warnings=verdict.warnings, findings=verdict.findings)


def _repairs_beside(claims: Iterable[Claim]) -> list[str]:
    """The ids in their order, but with each repair moved to follow the first claim that it mends."""
    by_id = {claim.id: claim for claim in claims}
    repairs = {claim.repair for claim in by_id.values()}
    ordered: dict[str, None] = {}
    for name in [*(name for name in by_id if name not in repairs), *by_id]:
        while name in by_id and name not in ordered:
            ordered[name] = None
            name = by_id[name].repair
    return list(ordered)
