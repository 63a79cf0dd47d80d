"""Multipliers from points of contact: a combination of the other terms that touches or meets the target's term.

The sharpest such bounds are attained on distributions of one or two points (Markov and Krein), which lie at the
ends of the range, at jumps and kinks, or where the moments put them. Tangents and chords are the simplest cases.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations, islice, product
from typing import NamedTuple

from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.polynomials import UNIT
from symbounds.kernel.terms import ONE, ZERO, Term, difference, substitute, subterms
from symbounds.numerics.folding import rate_of
from symbounds.prover.problems import is_algebraic
from symbounds.prover.sums.pointwise.bounds import Bound, bound_of
from symbounds.prover.sums.pointwise.forms import branch_gaps, determinant, grouped, plainest, resolved, solution
from symbounds.prover.sums.pointwise.frames import Frame
from symbounds.sampling.roots import roots

_MAX_MARKS = 6
_MAX_BASIS = 5
Row = dict[Term, Term]  # a value, or a slope, of each sum's term


class Contact(NamedTuple):
    """A point, taken from below or above if ``side`` is -1 or 1."""

    place: Term
    side: int = 0


class Line:
    """The terms that depend on one entry, once another, the weight, is set to 1."""

    def __init__(self, frame: Frame, x: Term, weight: Term | None) -> None:
        self.frame, self.x, self.weight = frame, x, weight
        self._unit = {} if weight is None else {weight: ONE}
        self.shapes = {
            name: substitute(frame.generic(term), self._unit)
            for name, term in frame.terms.items()
            if set(frame.entries_of(term)) <= {x, weight} and (weight is None or name is not frame.count)
        }
        self._rows: dict[tuple[Contact, int], Row] = {}

    def row(self, contact: Contact, *, order: int = 0) -> Row:
        """The value, or a derivative, of each shape that has one."""
        if (contact, order) not in self._rows:
            row = self._rows[contact, order] = {}
            for name, shape in self.shapes.items():
                with suppress(ProofError, InputError):
                    row[name] = self._value(name, shape, contact, order)
        return self._rows[contact, order]

    def _value(self, name: Term, shape: Term, contact: Contact, order: int) -> Term:
        at = {self.x: contact.place}
        if contact.place is ZERO and not order and not contact.side:  # where a guard may matter
            shape = substitute(self.frame.terms[name], self._unit)

        def signs(gap: Term) -> set[int]:
            found = self.frame.evidence.signs(substitute(gap, at))
            if found <= {0} and contact.side:
                rising = rate_of(resolved(gap, signs), self.x)
                return {contact.side * sign for sign in self.frame.evidence.signs(substitute(rising, at))}
            return found

        shape = resolved(shape, signs)
        for _ in range(order):
            shape = rate_of(shape, self.x)
        return plainest(substitute(shape, at), self.frame.context)

    def at_infinity(self) -> Row:
        """The terms where the weight is 0, if there the other entry can still count."""
        row = {}
        for name in self.shapes if self.weight is not None else ():
            with suppress(ProofError, InputError):
                end = substitute(self.frame.terms[name], {self.x: ONE, **dict.fromkeys(self._unit, ZERO)})
                row[name] = plainest(end, self.frame.context)
        return row

    def marks(self, names: Sequence[Term]) -> list[Contact]:
        """The ends of the range, the jumps and kinks of some shapes, and 0 and 1."""
        frame = self.frame
        limits = [
            substitute(frame.generic(difference(h)), self._unit)
            for h in frame.given
            if self.x in h.variables and set(frame.entries_of(h)) <= {self.x, self.weight}
        ]
        found = [Contact(place) for gap in limits for place in self._zeros(gap)]
        for shape in (self.shapes[name] for name in names):
            sides = (-1, 1) if any(part.op == "if" for part in subterms(shape)) else (0,)
            found += [Contact(at, side) for gap in branch_gaps(shape) for at in self._zeros(gap) for side in sides]
        return list(dict.fromkeys([*found, Contact(ZERO), Contact(ONE)]))[:_MAX_MARKS]

    def _zeros(self, gap: Term) -> list[Term]:
        found = []
        for root in roots(gap, self.x)[:2]:
            with suppress(ProofError, InputError):
                found.append(plainest(root, self.frame.context))
        return found

    def means(self, first: Term, second: Term) -> list[Contact]:
        """The points at which two terms are in the ratio of their sums."""
        values = self.frame.values
        with suppress(ProofError, InputError):
            ratio = plainest(self.shapes[first] / self.shapes[second], self.frame.context)
            return [Contact(place) for place in self._zeros(ratio - values[first] / values[second])]
        return []

    def partner(self, basis: Sequence[Term], place: Term) -> list[Contact]:
        """If the basis spans the quadratics: the other point of the two-point distribution that has its moments."""
        context, powers = self.frame.context, [UNIT, *(frozenset([(self.x, k)]) for k in (1, 2))]
        with suppress(ProofError, InputError):
            polys = {name: grouped(context.algebra.normal(self.shapes[name]), [self.x]) for name in basis}
            if all(poly.keys() <= set(powers) for poly in polys.values()):
                rows = [[*(polys[n].get(power, ZERO) for power in powers), self._limit(n)] for n in basis]
                if (moments := solution(rows, context)) is not None:
                    mass, mean, square = moments
                    return [Contact(plainest((square - place * mean) / (mean - place * mass), context))]
        return []

    def _limit(self, name: Term) -> Term:
        """A sum's value, or the parameter that a hypothesis bounds it by, where the goal speaks only of that."""
        if name not in self.frame.goal.variables:
            for known in self.frame.given:
                if (
                    known.op in ("<=", "<")
                    and known.args[0] is name
                    and known.args[1].variables.isdisjoint(self.shapes)
                ):
                    return known.args[1]
        return self.frame.values[name]


def lines(frame: Frame, target: Term) -> list[Line]:
    own = frame.entries_of(frame.terms[target])
    weights = [frame.terms[unit] for unit in reversed(frame.units) if frame.terms[unit] in own]
    if len(own) == 1:
        others = [x for x in frame.entries if x is not own[0] and any(x in t.variables for t in frame.terms.values())]
        return [Line(frame, own[0], None), *(Line(frame, own[0], other) for other in others[:1])]
    if len(own) != 2:
        return []
    weight = weights[0] if weights else own[1]
    return [Line(frame, own[own[0] is weight], weight)]


def ranges(frame: Frame, target: Term) -> Iterator[Bound]:
    """Bounds on a sum by the units alone."""
    for line in lines(frame, target)[:1]:
        basis = [unit for unit in frame.units if unit in line.shapes]
        is_ratio = line.weight is not None and len(basis) == 2 and frame.terms[basis[0]] in frame.entries
        if basis:
            yield from _bounds(
                line, target, basis if is_ratio and frame.terms[basis[1]] in frame.entries else basis[-1:]
            )


def spreads(frame: Frame, target: Term) -> Iterator[Bound]:
    """That a second moment is at least the square of the first, where the goal has a third sum besides."""
    for line in lines(frame, target)[:1] if len(frame.free) > 2 else ():
        plain = {plainest(shape, frame.context): name for name, shape in line.shapes.items()}
        if plain.get(line.x**2) is target and line.x in plain and ONE in plain:
            yield from islice(_bounds(line, target, [plain[ONE], plain[line.x]]), 1)


def by_contact(frame: Frame) -> Iterator[Bound]:
    targets = sorted(frame.free, key=lambda name: (name not in frame.goal.variables, -_difficulty(frame.terms[name])))
    found = [(target, line) for target in targets for line in lines(frame, target)]
    for target, line in found:
        for size in (2, 3):
            others = sorted((name for name in line.shapes if name is not target), key=lambda n: line.shapes[n].size)
            for basis in combinations(others[:_MAX_BASIS], size):
                yield from _bounds(line, target, basis)


def _difficulty(term: Term) -> int:
    return term.size + 20 * (not is_algebraic(term)) + 40 * any(part.op == "if" for part in subterms(term))


def _bounds(line: Line, target: Term, basis: Sequence[Term]) -> Iterator[Bound]:
    for rows in _conditions(line, target, basis):
        if all(name in row for row in rows for name in (*basis, target)):
            with suppress(ProofError, InputError):
                below = determinant([[row[name] for name in basis] for row in rows])
                multipliers = {
                    own: determinant([[row[target if name is own else name] for name in basis] for row in rows]) / below
                    for own in basis
                }
                yield from filter(None, (bound_of(line.frame, target, op, multipliers) for op in ("<=", ">=")))


def _conditions(line: Line, target: Term, basis: Sequence[Term]) -> Iterator[list[Row]]:
    """Sets of as many conditions as there are multipliers."""
    marks = line.marks([target, *basis])
    ends = [*map(line.row, marks), line.at_infinity()]

    def touching(contact: Contact) -> list[Row]:
        return [line.row(contact), line.row(contact, order=1)]

    means = [mean for name in basis[1:] for mean in line.means(name, basis[0])]
    if len(basis) == 2:
        yield from map(touching, dict.fromkeys([*means, *marks]))
    yield from map(list, combinations(ends, len(basis)))
    yield from ([*touching(mark), line.row(mark, order=2)] for mark in marks if len(basis) == 3)
    if len(basis) == 3:
        partners = ((mark, other) for mark in marks for other in line.partner(basis, mark.place))
        for mark, other in chain(product(marks, marks), partners, product(marks, means)):
            if other.place is not mark.place:
                yield [line.row(mark), *touching(other)]
