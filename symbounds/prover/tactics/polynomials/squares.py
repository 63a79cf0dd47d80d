"""The tactic that writes a polynomial as sums of squares times products of the hypotheses."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symbounds.export.forms import multiple, product_of, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.terms import ONE, ZERO, number
from symbounds.prover.problems import Problem
from symbounds.prover.tactics.polynomials.semidefinite import Matrix, Programme, Squares, entries, null_space
from symbounds.prover.tactics.polynomials.systems import Chart, Fact, System, coefficients, written
from symbounds.prover.tactics.polynomials.touching import inner_zero

# The solver's time grows as the cube of a block's number of entries. This is the sum of those cubes, by effort.
_COSTS = (3e6, 4e7, 3e8)
_MAX_ENTRIES = 3000
_MAX_MONOMIALS = 130
_MAX_REDUCTIONS = 4
_MAX_REMEMBERED = 200
_failed: set[tuple[str, ...]] = set()  # programmes without a solution, which each greater effort would meet again


class _Block(NamedTuple):
    """A product of facts, and the polynomials whose combinations may be squared beside it."""

    weight: Fact
    basis: list[fmpq_mpoly]

    def without(self, kernel: Matrix) -> _Block:
        return self._replace(basis=[self.combination(row) for row in null_space(kernel, len(self.basis))])

    def combination(self, row: Sequence[fmpq]) -> fmpq_mpoly:
        return sum((w * poly for w, poly in zip(row, self.basis, strict=True) if w), self.weight.poly * 0)


def sum_of_squares(problem: Problem) -> Iterator[Script]:
    """Find squares by a semidefinite programme, with multipliers for the hypotheses, and round them to rationals."""
    system = System(problem)
    cones = [cone for cone in system.cones()[:1] if cone.is_whole and (cone.positive or not problem.strict)]
    chart = cones[0] if cones else system.affine()
    if chart.target.is_constant():
        return
    ring = chart.target.context()
    margin = (chart.margin() if problem.strict else None) or ring.constant(0)
    firm = sum((ring.gen(k) for k in range(ring.nvars())), ring.constant(0))
    for extra in range(5 if not chart.is_cone else 4 if chart.positive else 1):
        times = firm**extra if chart.is_cone else ring.constant(1)
        search = _Search(chart, (chart.target - margin) * times, problem.check_time)
        key = (
            str(search.target),
            str(extra),
            *(f"{fact.poly} {kind}" for kind, facts in enumerate((chart.facts, chart.equations)) for fact in facts),
        )
        if key in _failed:
            continue
        blocks = search.blocks(int(search.target.total_degree()) + (0 if chart.is_cone else extra))
        if blocks is None or _cost(blocks) > _COSTS[min(problem.effort, len(_COSTS) - 1)]:
            return
        if (found := search.run(blocks)) is not None:
            yield partial(_prove, system=system, search=search, found=found, margin=margin * times, times=times)
            return
        if len(_failed) > _MAX_REMEMBERED:
            _failed.clear()
        _failed.add(key)


def _cost(blocks: list[_Block]) -> float:
    counts = [math.comb(len(block.basis) + 1, 2) for block in blocks]
    return sum(count**3 for count in counts) if sum(counts) <= _MAX_ENTRIES else math.inf


class _Search:
    def __init__(self, chart: Chart, target: fmpq_mpoly, tick: Callable[[], None]) -> None:
        self.chart, self.target, self._tick = chart, target, tick
        self._ring = target.context()

    def divided(self, poly: fmpq_mpoly) -> tuple[list[fmpq_mpoly], fmpq_mpoly]:
        """The quotients by the equations, and the remainder, which is linear in the polynomial."""
        quotients, before = [poly * 0] * len(self.chart.equations), None
        while before is None or poly != before:
            before = poly
            for k, equation in enumerate(self.chart.equations):
                quotient, poly = divmod(poly, equation.poly)
                quotients[k] = quotients[k] + quotient
        return quotients, poly

    def blocks(self, degree: int) -> list[_Block] | None:
        """The squares that could serve up to a degree. They must vanish at the target's zeros."""
        count, blocks = self._ring.nvars(), []
        if math.comb(degree // 2 + count - self.chart.is_cone, degree // 2) > _MAX_MONOMIALS:
            return None
        for weight in self._weights(degree):
            half, odd = divmod(degree - int(weight.poly.total_degree()), 2)
            if not (odd and self.chart.is_cone):
                sizes = [half] if self.chart.is_cone else range(half, -1, -1)
                choices = (c for size in sizes for c in combinations_with_replacement(self._ring.gens(), size))
                monomials = [math.prod(choice, start=self._ring.constant(1)) for choice in choices]
                blocks.append(_Block(weight, [m for m in monomials if self.divided(m)[1] == m]))
        if sum(len(block.basis) ** 2 for block in blocks) > 10 * _MAX_ENTRIES:
            return None
        zeros = self._zeros()
        blocks = [
            block.without([[poly(*zero) for poly in block.basis] for zero in zeros if block.weight.poly(*zero)])
            for block in self._pruned(blocks)
        ]
        return [block for block in blocks if block.basis]

    def _weights(self, degree: int) -> Iterator[Fact]:
        """In a cone, any coordinates times one fact at most. Elsewhere, a few facts."""
        chart, one = self.chart, Fact(self._ring.constant(1), ONE)
        if chart.is_cone:
            signs = list(map(Fact, self._ring.gens(), chart.coordinates))
            subsets = [subset for size in range(len(signs) + 1) for subset in combinations(signs, size)]
            groups = [(*subset, fact) for fact in (one, *chart.facts[:6]) for subset in subsets]
        else:
            most = 3 if len(chart.facts) <= 6 else 2 if len(chart.facts) <= 16 else 1
            groups = [(one, *subset) for size in range(most + 1) for subset in combinations(chart.facts, size)]
        for group in groups:
            poly = math.prod((fact.poly for fact in group), start=one.poly)
            if poly.total_degree() <= degree:
                yield Fact(poly, product_of(*(fact.term for fact in group)))

    def _pruned(self, blocks: list[_Block]) -> list[_Block]:
        """Drop the monomials whose squares give a term that nothing else could cancel."""
        wanted = coefficients(self.divided(self.target)[1])
        places = [(b, i, j) for b, block in enumerate(blocks) for i, j in entries(len(block.basis))]
        rows: dict[tuple[int, ...], list[tuple[int, int, int, bool]]] = {}
        for (b, i, j), column in zip(places, self._columns(blocks), strict=True):
            for powers, value in column.items():
                if powers not in wanted:
                    rows.setdefault(powers, []).append((b, i, j, value > 0))
        dropped: set[tuple[int, int]] = set()
        count = -1
        while count < len(dropped):
            count = len(dropped)
            for row in rows.values():
                live = [(b, i, j, up) for b, i, j, up in row if (b, i) not in dropped and (b, j) not in dropped]
                if all(i == j and up == live[0][3] for _, i, j, up in live):
                    dropped |= {(b, i) for b, i, _, _ in live}
        return [
            block._replace(basis=[poly for i, poly in enumerate(block.basis) if (b, i) not in dropped])
            for b, block in enumerate(blocks)
        ]

    def _zeros(self) -> list[Sequence[fmpq]]:
        chart, count = self.chart, self._ring.nvars()
        values = [fmpq(v) for v in ((0, 1, 2, 3) if chart.is_cone else (0, 1, -1, 2))[: 4 if count <= 4 else 2]]
        points: list[Sequence[fmpq]] = list(product(values, repeat=count))
        points += filter(None, [inner_zero(self.target)] if chart.is_cone else [])
        return [
            point
            for point in points
            if self.target(*point) == 0
            and all(fact.poly(*point) >= 0 for fact in chart.facts)
            and all(equation.poly(*point) == 0 for equation in chart.equations)
        ]

    def _columns(self, blocks: list[_Block]) -> Iterator[dict[tuple[int, ...], fmpq]]:
        for weight, basis in blocks:
            self._tick()
            for i, j in entries(len(basis)):
                yield coefficients(self.divided(weight.poly * basis[i] * basis[j] * (1 if i == j else 2))[1])

    def run(self, blocks: list[_Block]) -> list[tuple[_Block, Squares]] | None:
        wanted = coefficients(self.divided(self.target)[1])
        if not wanted:
            return []
        for _ in range(_MAX_REDUCTIONS):
            columns = list(self._columns(blocks))
            if not wanted.keys() <= {powers for column in columns for powers in column}:
                return None
            programme = Programme([len(block.basis) for block in blocks], columns, wanted)
            programme.solve(self._tick)
            if not programme.is_feasible:
                return None
            if (squares := programme.rounded(self._tick)) is not None:
                return list(zip(blocks, squares, strict=True))
            if (kernels := programme.kernels()) is None:
                return None
            blocks = [block for block in map(_Block.without, blocks, kernels) if block.basis]
        return None


def _prove(
    draft: Draft,
    system: System,
    search: _Search,
    found: list[tuple[_Block, Squares]],
    margin: fmpq_mpoly,
    times: fmpq_mpoly,
) -> None:
    names, rest = search.chart.coordinates, search.target
    parts = [] if margin.is_zero() else [written(margin, names)]
    for block, squares in found:
        for size, row in squares:
            inner = block.combination(row)
            rest -= size * block.weight.poly * inner**2
            unit = reduce(fmpq.gcd, inner.coeffs())
            term = product_of(block.weight.term, ONE if inner.is_constant() else written(inner / unit, names) ** 2)
            parts.append(number(size * unit**2) if term is ONE else multiple(size * unit**2, term))
    zeros = [written(quotient, names) for quotient in search.divided(rest)[0]]
    system.close(draft.have(*system.needs), sum_of(*parts or [ZERO]), zeros, written(times, names))
