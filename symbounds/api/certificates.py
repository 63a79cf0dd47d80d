"""Storing and replaying certificates, and the axioms that they rest on. Nothing here loads the prover or SymPy."""

from __future__ import annotations

from functools import partial

from symbounds.claims.replaying import REPLAY_TIMEOUT, read_certificate, replay_certificate, replayed
from symbounds.claims.verdict import Verdict
from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.certificates import Certificate
from symbounds.kernel.certificates import replay as kernel_replay
from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.terms import Statement
from symbounds.support.files import FilePath, write_atomically
from symbounds.support.messages import quoted
from symbounds.support.workers import result_of, run_one
from symbounds.syntax.read.timeouts import read_timeout
from symbounds.syntax.write.text import to_text


def replay(
    certificate: Certificate | FilePath,
    *,
    claim: object = None,
    where: object = (),
    integers: object = (),
    exists: object = (),
    define: object = (),
    timeout: float | str = REPLAY_TIMEOUT,
    fork: bool = False,
) -> Verdict:
    """Check a certificate, or the file that holds one, with the kernel alone, and give its verdict.

    Raises ProofError if it doesn't check or, when a ``claim`` is given, is not a proof of that very claim; any
    warnings about how the claim was read are then the error's notes. ``fork`` is as for ``check``.

    >>> from symbounds import check
    >>> replay(check("x^2 >= 0").certificate, claim="x^2 >= 0").verdict
    'proved'
    """
    if claim is None and (where or integers or exists or define):
        raise InputError("where, integers, exists and define describe a claim: give it as claim=")
    claimed, doubts = None, list[str]()
    if claim is not None:
        from symbounds.bounds.names import NAMES
        from symbounds.claims.definitions import vocabulary
        from symbounds.syntax.reader import read_statement

        names = vocabulary(NAMES, define).names
        claimed = read_statement(claim, where=where, integers=integers, exists=exists, names=names, warnings=doubts)
    # A fork reads the file itself, within its limits. A kept worker may have another folder and other streams.
    task = partial(_replay_stored, certificate if fork else _stored(certificate), claimed)
    try:
        return replayed(run_one(task, timeout=read_timeout(timeout), fork=fork)).warned(doubts)
    except ProofError as error:
        for doubt in doubts:
            error.add_note(doubt)
        raise


def _replay_stored(certificate: Certificate | FilePath, claimed: Statement | None) -> Verdict:
    return replay_certificate(_stored(certificate), claimed)


def _stored(certificate: Certificate | FilePath) -> Certificate:
    return certificate if isinstance(certificate, Certificate) else read_certificate(certificate)


def write_certificate(certificate: Certificate, path: FilePath) -> None:
    """Store a certificate for ``replay``. If the file can't be written whole, the old one stays.

    >>> import tempfile
    >>> from symbounds import check
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_certificate(check("x^2 >= 0").certificate, f"{folder}/square.json")
    ...     replay(f"{folder}/square.json").verdict
    'proved'
    """
    if not isinstance(certificate, Certificate):
        raise InputError(f"expected a certificate, not {quoted(certificate)}; an unknown verdict has none")
    write_atomically(path, certificate.to_json())


def to_coq(
    certificate: Certificate | FilePath,
    path: FilePath | None = None,
    *,
    check: bool = False,
    timeout: float | str = REPLAY_TIMEOUT,
    fork: bool = False,
) -> str:
    """A certificate as one Coq file, which is also written to ``path`` if that is given.

    Raises InputError, naming the cause, if a function, a fact or a step has no translation, and ProofError if the
    certificate doesn't replay. With ``check``, ``coqc`` must accept the file before it is written.

    >>> from symbounds import check
    >>> "Theorem claim :" in to_coq(check("x^2 >= 0").certificate)
    True
    """
    from symbounds.export.coqc import check_with_coq, require_coq

    if check:
        require_coq()
    task = partial(_coq_text, certificate if fork else _stored(certificate))
    text = result_of(run_one(task, timeout=read_timeout(timeout), fork=fork), "the certificate could not be exported")
    if check:
        check_with_coq(text)
    if path is not None:
        write_atomically(path, text)
    return text


def _coq_text(certificate: Certificate | FilePath) -> str:
    from symbounds.export.coq.document import coq_file

    return coq_file(kernel_replay(_stored(certificate)).certificate)


def axioms() -> dict[str, str]:
    """The facts that proofs may use without proof, as text, by name.

    >>> axioms()["floor"]
    'floor(x) <= x and x < floor(x) + 1'
    """
    return {name: to_text(statement) for name, statement in AXIOMS.items()}
