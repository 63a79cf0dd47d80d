"""A proof in pieces, for a claim that is delicate around one point and needs other methods away from it."""

from __future__ import annotations

import time
from collections.abc import Mapping

from symbounds.claims.verdict import Verdict
from symbounds.claims.wording import verdict_of
from symbounds.export.tree import Draft
from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.errors import LimitError, ProofError
from symbounds.kernel.rules import opening
from symbounds.kernel.terms import Statement, Term, apply
from symbounds.prover.search import prove_goal
from symbounds.sampling.simple_numbers import roundings

_REACH = 8  # the middle piece runs from the delicate place over this to the place times this
_MOST_VARIABLES = 2


def prove_in_pieces(statement: Statement, delicate: Mapping[Term, Term], timeout: float) -> Verdict | None:
    """One certificate for the whole statement, if the prover closes each piece."""
    places = [
        (x, at.value) for x, at in delicate.items() if x.name and at.op == "num" and 1 < abs(at.value) * 2**30 < 2**60
    ]
    splits = [
        apply("<=", x, cut)
        for x, place in places[:_MOST_VARIABLES]
        for cut in sorted(roundings(end, 2)[0] for end in (place / _REACH, place * _REACH))
    ]
    if not splits:
        return None
    deadline, root = time.monotonic() + timeout, Draft(opening(statement))
    cases = [root]
    try:
        for split in splits:
            cases = [
                part for case in cases for part in ([case] if case.goal.context.box.is_empty else case.split(split))
            ]
        for case in cases:
            case.subproof = prove_goal(case.goal, timeout=deadline - time.monotonic())
        return verdict_of(replay(Certificate(statement, "proved", root.proof())))
    except (ProofError, LimitError):
        return None
