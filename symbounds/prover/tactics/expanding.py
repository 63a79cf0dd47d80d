"""The tactic that shows a polynomial positive by its coefficients about the bounds of its atoms."""

from collections.abc import Iterator
from math import comb

from symbounds.export.forms import product_of, sign_fact, sum_of
from symbounds.export.tree import Script
from symbounds.kernel.polynomials import (
    Poly,
    as_term,
    atoms,
    scaled,
    total,
)
from symbounds.kernel.terms import ZERO, Term
from symbounds.prover.problems import Edge, Problem, by_power

_MAX_DEGREE = 40


def expansion(problem: Problem) -> Iterator[Script]:
    """Expand in powers of the distances to bounds, until no coefficient is negative."""
    expander = _Expander(problem)
    form = expander.expand(problem.poly, frozenset())
    if form is not None:
        yield lambda draft: draft.have(*expander.used).close_as(form)


class _Expander:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.algebra = problem, problem.algebra
        self.fuel = 12 * len(problem.poly) * (1 + problem.effort)
        self.used: dict[Term, None] = {}

    def expand(self, poly: Poly, done: frozenset[Term]) -> Term | None:
        term = as_term(poly)
        if -1 not in self.problem.box.bounds(term).signs and (done or not self.problem.strict):
            return term
        self.fuel -= 1
        if self.fuel < 0 or (done and -1 in self.problem.evidence.signs(term)):
            return None
        self.problem.check_time()
        for atom, pieces, facts in self._expansions(poly, done):
            if any(self.problem.direction(as_term(coefficient)) < 1 for coefficient, _ in pieces):
                continue
            parts = []
            for coefficient, basis in pieces:
                if (part := self.expand(coefficient, done | {atom})) is None:
                    break
                parts.append(product_of(part, *basis))
            else:
                self.used |= dict.fromkeys(facts)
                return sum_of(*parts)
        return None

    def _expansions(
        self, poly: Poly, done: frozenset[Term]
    ) -> Iterator[tuple[Term, list[tuple[Poly, list[Term]]], list[Term]]]:
        options = []
        for atom in atoms(poly):
            groups = by_power(poly, atom)
            if atom.variables and atom not in done and all(e == int(e) and 0 <= e <= _MAX_DEGREE for e in groups):
                edges = [edge for edge in self.problem.edges(atom) if not edge.place.variables & done]
                row = [groups.get(k, {}) for k in range(int(max(groups)) + 1)]
                tied = self.problem.nearest([edge for edge in edges if edge.place.variables])
                edges = tied + [edge for edge in edges if not edge.place.variables]
                # A variable that bounds no other goes first, since it can't come back once it is expanded.
                rank = {side: -1 - (-side not in [edge.side for edge in tied]) - (side > 0) / 2 for side in (1, -1)}
                options += [(rank[edge.side] if edge in tied else 0, atom, row, edge, edges) for edge in edges[:4]]
        for _, atom, row, edge, edges in sorted(options, key=lambda option: option[0])[:8]:
            shifted, near = self._shifted(row, edge), _distance(atom, edge)
            yield (
                atom,
                [(c, _power(near, k)) for k, c in enumerate(shifted) if c],
                [sign_fact(near, strict=edge.strict)],
            )
            for far in (e for e in edges[:3] if edge.side > 0 > e.side and not (e.place - edge.place).variables):
                facts = [sign_fact(_distance(atom, end), strict=end.strict) for end in (edge, far)]
                yield atom, self._bernstein(shifted, atom, edge, far), facts

    def _shifted(self, row: list[Poly], edge: Edge) -> list[Poly]:
        """The coefficients in powers of the distance from an edge, by Horner's scheme."""
        place, row = self.problem.normal(edge.place), list(row)
        for start in range(len(row) - 1):
            for k in range(len(row) - 2, start - 1, -1):
                row[k] = total([row[k], self.algebra.times(row[k + 1], place)])
        return [scaled(coefficient, edge.side**k) for k, coefficient in enumerate(row)]

    def _bernstein(self, row: list[Poly], atom: Term, low: Edge, high: Edge) -> list[tuple[Poly, list[Term]]]:
        degree, width = len(row) - 1, self.problem.normal(high.place - low.place)
        weighed = [self.algebra.times(c, self.algebra.power(width, k - degree)) for k, c in enumerate(row)]
        pieces = [total(scaled(weighed[k], comb(degree - k, j - k)) for k in range(j + 1)) for j in range(degree + 1)]
        near, far = _distance(atom, low), _distance(atom, high)
        return [(c, _power(near, j) + _power(far, degree - j)) for j, c in enumerate(pieces) if c]


def _distance(atom: Term, edge: Edge) -> Term:
    if edge.place is ZERO:
        return atom if edge.side > 0 else -atom
    return atom - edge.place if edge.side > 0 else edge.place - atom


def _power(term: Term, exponent: int) -> list[Term]:
    return [] if exponent == 0 else [term if exponent == 1 else term**exponent]
