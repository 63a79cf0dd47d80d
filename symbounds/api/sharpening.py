"""The best constant in a claim, with the catalogue's names in scope."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from symbounds.bounds.names import NAMES
from symbounds.claims.definitions import vocabulary
from symbounds.claims.sharpening.result import Sharpened
from symbounds.kernel.errors import InputError
from symbounds.support.messages import unknown_name
from symbounds.support.workers import Failure, hard_limit, run_one
from symbounds.syntax.names import canonical_name
from symbounds.syntax.read.timeouts import read_timeout
from symbounds.syntax.reader import read_statement

SHARPEN_TIMEOUT = 60


def sharpen(
    claim: object,
    constant: object,
    *,
    where: object = (),
    integers: object = (),
    exists: object = (),
    define: object = (),
    timeout: float | str = SHARPEN_TIMEOUT,
    fork: bool = False,
) -> Sharpened:
    """The least or greatest value of the variable ``constant`` for which a claim holds. Options are as in ``check``.

    >>> sharpen("eps*tanh(eps/2) <= C*eps^2", "C", where="eps > 0").exact
    '1/2'
    >>> sharpen("log(x) <= C", "C", where="x > 0").outcome
    'none'
    """
    doubts: list[str] = []
    names, seconds = vocabulary(NAMES, define).names, read_timeout(timeout)
    statement = read_statement(claim, where=where, integers=integers, exists=exists, names=names, warnings=doubts)
    variables, name = {part.name: part for part in statement.variables}, canonical_name(str(constant))
    if name not in variables:
        raise unknown_name("constant", name, variables)
    if variables[name].op != "real":
        raise InputError(f"the constant {name} must be one real number: not an integer, nor a sequence")
    from symbounds.claims.sharpening.search import sharpen_statement  # bad input is refused before the prover loads

    task = partial(sharpen_statement, statement, variables[name], timeout=seconds)
    found = run_one(task, timeout=hard_limit(seconds), fork=fork)
    if isinstance(found, Failure):
        if found.error is not None:
            raise found.error
        found = Sharpened("unknown", statement, name, reason=found.message)
    return replace(found, warnings=(*doubts, *found.warnings))
