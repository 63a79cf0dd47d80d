"""Proofs of a claim on pieces of one variable's range."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from flint import fmpq

from symbounds.guided.proof import GuidedProof, prove_guided
from symbounds.kernel.certificates import Checked, replay
from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.terms import Statement, Term, apply, number
from symbounds.prover.search import proof_within
from symbounds.refuter.choice import refuter_for
from symbounds.sampling.charts import Chart
from symbounds.sampling.deciding import all_hold
from symbounds.sampling.models.grounding import is_indexed
from symbounds.sampling.places import edges
from symbounds.syntax.write.text import to_text

_DEEPEST = 5  # halvings
_MOST_VARIABLES = 2
_ATTEMPT_SHARE = 1 / 6  # of a variable's time, for one piece
_LONGEST_END = 24  # bits of a denominator; an end with more stands for an irrational one


class Piece(NamedTuple):
    """The values above ``low``, up to and including ``high``. An end that is None is that of the claim's own range."""

    variable: Term
    low: fmpq | None = None
    high: fmpq | None = None

    @property
    def conditions(self) -> tuple[Term, ...]:
        name, low, high = self
        above = () if low is None else (apply(">", name, number(low)),)
        if low is not None and name.op == "int":
            above = (apply(">=", name, number(low + 1)),)
        return (*above, *(() if high is None else (apply("<=", name, number(high)),)))

    def restricting(self, statement: Statement) -> Statement:
        return replace(statement, hypotheses=(*statement.hypotheses, *self.conditions))

    def __str__(self) -> str:
        if len(self.conditions) == 1:
            return to_text(self.conditions[0])
        above, below = self.conditions
        return f"{to_text(above.args[1])} {above.op.replace('>', '<')} {to_text(below)}"


@dataclass
class Division:
    """Pieces that make up a variable's range, each with the kernel's proof if one was found."""

    statement: Statement
    proofs: dict[Piece, Checked | None] = field(default_factory=dict)
    share: float = 0.0  # of the range that is proved, counting each cut as a halving

    @property
    def pieces(self) -> list[Piece]:
        return sorted(self.proofs, key=lambda piece: (piece.low is not None, piece.low or 0))

    def runs(self) -> list[tuple[Piece, bool]]:
        """Neighbours joined, and whether each run is proved."""
        runs = [(list(run), proved) for proved, run in groupby(self.pieces, lambda each: bool(self.proofs[each]))]
        return [(run[0]._replace(high=run[-1].high), proved) for run, proved in runs]

    def whole_proof(self, seconds: float) -> Checked | None:
        """If every piece is proved, the claim is: by cases."""
        lemmas = {str(piece): proof.certificate for piece in self.pieces if (proof := self.proofs[piece])}

        def by_cases(proof: GuidedProof) -> None:
            cases = proof.cases(*(to_text(piece.conditions[-1]) for piece in self.pieces[:-1]))
            for case, name in zip(cases, lemmas, strict=True):
                case.use(name)

        with suppress(SymboundsError):
            if lemmas and len(lemmas) == len(self.proofs):
                return replay(prove_guided(self.statement, by_cases, lemmas=lemmas, timeout=seconds))
        return None


def best_division(statement: Statement, deadline: float) -> Division | None:
    """Of a few variables, the one along which the most is proved."""
    best, names = None, _variables(statement)
    for place, name in enumerate(names):
        division = _divided(statement, name, (deadline - time.monotonic()) / (len(names) - place))
        if division.share > (best.share if best else 0):
            best = division
        if division.share == 1:
            break
    return best


def _variables(statement: Statement) -> list[Term]:
    """With sums, the sizes come first. Otherwise those that the claim speaks of, rather than only its conditions."""
    spoken = {name for conclusion in statement.conclusions for name in conclusion.variables}
    names = [name for name in statement.variables if name.op in ("int", "real")]
    names.sort(key=lambda name: (name not in spoken, is_indexed(statement) and name.op != "int"))
    return names[:_MOST_VARIABLES]


def _divided(statement: Statement, name: Term, seconds: float) -> Division:
    deadline, ends = time.monotonic() + seconds, _own_range(statement, name)
    division = Division(statement, {Piece(name): None})
    waiting = deque([(Piece(name), 1)])
    while waiting and time.monotonic() < deadline:
        whole, depth = waiting.popleft()
        halves = [*_halves(whole, *ends)]
        for piece in halves:
            division.proofs.pop(whole, None)
            left = min(seconds * _ATTEMPT_SHARE, deadline - time.monotonic())
            division.proofs[piece] = proof = proof_within(piece.restricting(statement), left) if left > 0 else None
            if proof is None and depth < _DEEPEST:
                waiting.append((piece, depth + 1))
            elif proof is not None and (division.share or _has_a_point(proof.statement, deadline + seconds / 8)):
                division.share += 2.0**-depth
    return division


def _has_a_point(statement: Statement, deadline: float) -> bool:
    """A piece that the other conditions leave empty is proved for nothing."""
    with suppress(SymboundsError):
        claimed = statement.hypotheses[-1:] if statement.exists else statement.conclusions
        refuter = refuter_for(Statement(statement.hypotheses, claimed), deadline)
        refuter.quick_search()
        return refuter.knows_domain_point()
    return False


def _own_range(statement: Statement, name: Term) -> tuple[fmpq | None, fmpq | None]:
    """The ends that the conditions on this variable alone give it. They only guide the cuts."""
    chart = Chart((name,), tuple(each for each in statement.hypotheses if not each.indexed))
    places = [place if place.q.bit_length() <= _LONGEST_END else _rounded(place) for place in edges(chart, name)]
    if not places:
        return None, None
    own = chart.own_hypotheses(name)
    beyond = (int(places[0].floor()) - 1, int(places[-1].ceil()) + 1)
    goes_down, goes_up = (all_hold(own, {name: number(at)}) for at in beyond)
    return None if goes_down else places[0], None if goes_up else places[-1]


def _rounded(value: fmpq) -> fmpq:
    return fmpq((value * 16 + fmpq(1, 2)).floor(), 16)


def _halves(piece: Piece, lowest: fmpq | None, highest: fmpq | None) -> Iterator[Piece]:
    is_integer = piece.variable.op == "int"
    low = piece.low if piece.low is not None else None if lowest is None else lowest - int(is_integer)
    high = piece.high if piece.high is not None else highest
    cut = _cut(low, high)
    cut = fmpq(cut.floor()) if is_integer else cut
    if (low is None or low < cut) and (high is None or cut < high):
        yield from (piece._replace(high=cut), piece._replace(low=cut))


def _cut(low: fmpq | None, high: fmpq | None) -> fmpq:
    """The middle, or on a half-line a step that grows with the distance from 0."""
    if low is not None and high is not None:
        return (low + high) / 2
    if low is not None:
        return max(low + 1, 2 * low)
    return fmpq(0) if high is None else min(high - 1, 2 * high)


def open_part(statement: Statement, runs: Sequence[tuple[Piece, bool]]) -> Statement | None:
    """The claim on what is left of the range, if that is one interval."""
    left = [piece for piece, proved in runs if not proved]
    return left[0].restricting(statement) if len(left) == 1 else None
