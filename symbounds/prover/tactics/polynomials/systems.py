"""A goal as polynomials in flint: denominators cleared, roots and functions named, linear equations solved.

Methods work on a ``Chart``, and find a term that is evidently not negative and equals its target on the domain.
``System.close`` turns that term into kernel steps.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from symbounds.export.forms import multiple, product_of, sign_fact, slack, sum_of
from symbounds.export.tree import Draft
from symbounds.kernel.boxes import summands_of
from symbounds.kernel.errors import LimitError
from symbounds.kernel.polynomials import Exponent, Poly, atoms, least_exponents, merged, product_term
from symbounds.kernel.terms import ONE, ZERO, Term, apply, number
from symbounds.prover.problems import Problem

_MAX_GENERATORS = 9
_MAX_DEGREE = 48
_MAX_TERMS = 3000
_MAX_BASES = 200


class Fact(NamedTuple):
    """A polynomial, and a term of equal value that is evidently not negative or, in an equation, zero."""

    poly: fmpq_mpoly
    term: Term
    strict: bool = False


@dataclass(frozen=True)
class Chart:
    """Coordinates for a system. Those of a cone are not negative, and its polynomials are homogeneous."""

    coordinates: Sequence[Term]
    target: fmpq_mpoly
    facts: Sequence[Fact]
    equations: Sequence[Fact]
    positive: Sequence[int] = ()  # the coordinates of a cone that are never zero
    is_cone: bool = False
    is_whole: bool = True  # whether a cone keeps every linear fact

    def margin(self) -> fmpq_mpoly | None:
        """A small positive form, which a strict inequality can spare even if its sides meet on the boundary."""
        ring = self.target.context()
        firm = [ring.gen(k) for k in self.positive]
        if not firm:
            return None
        rounds, rest = divmod(int(self.target.total_degree()), len(firm))
        size = min(map(abs, self.target.coeffs())) / (1000 * len(firm) ** rest)
        balanced = math.prod(firm, start=ring.constant(1)) ** rounds
        margin: fmpq_mpoly = balanced * sum(firm, ring.constant(0)) ** rest * size
        return margin


def ring_of(count: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("y", count), "deglex")


def coefficients(poly: fmpq_mpoly) -> dict[tuple[int, ...], fmpq]:
    return {tuple(map(int, powers)): weight for powers, weight in poly.terms()}


def power_term(base: Term, exponent: int) -> Term:
    return ONE if exponent == 0 or base is ONE else base if exponent == 1 else base**exponent


def written(poly: fmpq_mpoly, names: Sequence[Term]) -> Term:
    """A polynomial as a sum of monomials."""
    parts = []
    for powers, weight in sorted(coefficients(poly).items(), key=lambda pair: pair[1] < 0):
        monomial = product_of(*map(power_term, names, powers))
        if sum(powers) == 1 and len(summands_of(monomial)) > 1:  # or the kernel would merge it with the others
            monomial *= ONE
        parts.append(number(weight) if monomial is ONE else multiple(weight, monomial))
    return apply("add", *parts) if len(parts) > 1 else parts[0] if parts else ZERO


class System:
    """The slack is ``target / below`` once the ``needs`` are known. A goal too large for that raises LimitError."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.needs: list[Term] = []
        goal, self._below = self._cleared(problem.poly, may_ask=True)
        stated = list(self._stated())
        self._roots: dict[Term, int] = {}
        for poly in (goal, *(poly for poly, _, _ in stated)):
            self._collect(poly)
        if not 0 < len(self._roots) <= _MAX_GENERATORS:
            raise LimitError("too many variables, roots and functions")
        # Roots of sums come first, so that their powers lead in the equations that define them.
        order = sorted(self._roots, key=lambda atom: (not self._is_compound(atom), atom.name, atom.order))
        self._ring = ring_of(len(order))
        self._gens = dict(zip(order, self._ring.gens(), strict=True))
        self.generators = [product_term({atom: Fraction(1, self._roots[atom])}) for atom in order]
        self._values = {term: self._gens[atom] for atom, term in zip(order, self.generators, strict=True)}
        self._goal = self.target = self._converted(goal)
        self.facts = list(self._ranges())
        self.equations = [
            Fact(self._gens[atom] ** self._roots[atom] - self._converted(problem.normal(atom)), ZERO)
            for atom in order
            if self._is_compound(atom)
        ]
        for poly, term, op in stated:
            fact = Fact(self._converted(poly), term, op in ("<", ">"))
            self._values[term] = fact.poly
            if op == "==":
                self.equations.append(fact)
            elif not any(_is_multiple(fact.poly, known.poly) for known in self.facts):
                self.facts.append(fact)
        self._solved: list[tuple[Fact, list[fmpq_mpoly]]] = []
        while self._eliminate():
            pass

    def _stated(self) -> Iterator[tuple[Poly, Term, str]]:
        for hypothesis in self._problem.given:
            if hypothesis.op == "==" or (hypothesis.op != "!=" and not self._is_plain(hypothesis)):
                gap = slack(hypothesis)
                poly, below = self._cleared(self._problem.normal(gap), may_ask=False)
                if poly and self._problem.box.bounds(below).signs == {1}:
                    yield poly, product_of(gap, below), hypothesis.op

    def _cleared(self, poly: Poly, *, may_ask: bool) -> tuple[Poly, Term]:
        """The product with a positive term that leaves no denominator. Sums are not multiplied out yet."""
        scale: dict[Term, Exponent] = {}
        side = 1
        for atom, least in least_exponents(poly).items():
            signs = self._problem.box.bounds(atom).signs
            if least > 0 and signs != {1}:
                continue
            scale[atom] = -least
            if signs == {1} or least.denominator > 1:
                continue
            direction = -1 if signs == {-1} else self._problem.direction(atom) if may_ask else 0
            if not direction:
                scale[atom] += least % 2
                continue
            side *= direction if least % 2 else 1
            self.needs += [sign_fact(atom if direction > 0 else -atom, strict=True)] if may_ask else []
        cleared = {frozenset(merged(m, scale.items()).items()): side * weight for m, weight in poly.items()}
        return cleared, multiple(fmpq(side), product_term(scale))

    def _collect(self, poly: Poly) -> None:
        for monomial in poly:
            for atom, exponent in monomial:
                if exponent.denominator > 1 or atom.op not in ("add", "neg"):
                    self._roots[atom] = math.lcm(self._roots.get(atom, 1), exponent.denominator)
        for atom in atoms(poly):
            if atom.op in ("add", "neg"):
                self._collect(self._problem.normal(atom))

    @staticmethod
    def _is_compound(atom: Term) -> bool:
        return atom.op in ("add", "neg", "num")

    def _converted(self, poly: Poly) -> fmpq_mpoly:
        total = self._ring.constant(0)
        for monomial, weight in poly.items():
            part = self._ring.constant(weight)
            for atom, exponent in monomial:
                if not 0 < exponent * self._roots.get(atom, 1) <= _MAX_DEGREE:
                    raise LimitError("the degree is too high")
                if self._is_compound(atom):
                    whole, exponent = divmod(exponent, 1)
                    part *= self._converted(self._problem.normal(atom)) ** int(whole)
                if exponent:
                    part *= self._gens[atom] ** int(exponent * self._roots[atom])
                if len(part) > _MAX_TERMS:
                    raise LimitError("too many terms")
            total += part
        if total.total_degree() > _MAX_DEGREE or len(total) > _MAX_TERMS:
            raise LimitError("the polynomial is too large")
        return total

    def _ranges(self) -> Iterator[Fact]:
        """The signs of variables and roots, whose other bounds are stated, and the ranges of functions."""
        for atom, term in zip(self._gens, self.generators, strict=True):
            gen, signs = self._gens[atom], self._problem.box.bounds(term).signs
            if not {-1, 1} <= signs:
                side = fmpq(-1 if -1 in signs else 1)
                yield Fact(gen * side, multiple(side, term), 0 not in signs)
            for edge in () if atom.name or self._is_compound(atom) else self._problem.range_edges(term):
                if edge.place is not ZERO:
                    yield Fact((gen - edge.place.value) * edge.side, slack(edge.relation(term)), edge.strict)

    def _is_plain(self, hypothesis: Term) -> bool:
        """Whether the signs of its atoms imply it."""
        poly, bounds = self._problem.normal(slack(hypothesis)), self._problem.box.bounds
        return all(weight > 0 for weight in poly.values()) and all(-1 not in bounds(a).signs for a in atoms(poly))

    def _eliminate(self) -> bool:
        """Solve a linear equation, or the definition of a root for a variable that is linear in it."""
        for equation in self.equations:
            for k in reversed(_used(equation.poly) if equation.term is ZERO or _is_linear(equation) else []):
                slope = equation.poly.derivative(k)
                if slope.is_constant() and self._ring.gen(k) * slope != equation.poly:
                    values = list(self._ring.gens())
                    values[k] -= equation.poly / slope
                    self._solved.append((equation, values))
                    self.target = self.target.compose(*values)
                    self.facts = [fact._replace(poly=fact.poly.compose(*values)) for fact in self.facts]
                    others = (self._reduced(each, equation, values) for each in self.equations if each is not equation)
                    self.equations = [each for each in others if not each.poly.is_zero()]
                    return True
        return False

    def _reduced(self, equation: Fact, solved: Fact, values: list[fmpq_mpoly]) -> Fact:
        poly = equation.poly.compose(*values)
        if solved.term is ZERO or poly == equation.poly:
            return Fact(poly, equation.term)
        times = written((poly - equation.poly) / solved.poly, self.generators)
        return Fact(poly, sum_of(equation.term, times * solved.term))

    def _relevant(self) -> list[int]:
        return sorted({k for poly in (self.target, *(f.poly for f in self.equations)) for k in _used(poly)})

    def affine(self) -> Chart:
        """The generators that are left, as they are."""
        kept = sorted({*self._relevant(), *(k for fact in self.facts for k in _used(fact.poly))})
        ring = ring_of(len(kept))
        images = [ring.gen(kept.index(k)) if k in kept else ring.constant(0) for k in range(len(self.generators))]
        facts, equations = (
            [fact._replace(poly=fact.poly.compose(*images, ctx=ring)) for fact in group]
            for group in ([fact for fact in self.facts if _used(fact.poly)], self.equations)
        )
        return Chart([self.generators[k] for k in kept], self.target.compose(*images, ctx=ring), facts, equations)

    def cones(self) -> list[Chart]:
        """Linear facts as coordinates, those that imply most others first: a simplex's, Ravi's, or plain signs."""
        kept = self._relevant()
        usable = [fact for fact in self.facts if _used(fact.poly) and set(_used(fact.poly)) <= set(kept)]
        linear = [*filter(_is_linear, usable), Fact(self._ring.constant(1), ONE, strict=True)]
        places = [(0,) * len(self.generators), *(self._ring.gen(k).monoms()[0] for k in kept)]
        rows = [[fact.poly[place] for place in places] for fact in linear]
        options = []
        for chosen in islice(combinations(range(len(linear)), len(places)), _MAX_BASES):
            basis = fmpq_mat([rows[k] for k in chosen])
            if basis.det():
                lost = sum(min(row) < 0 for row in (fmpq_mat(rows) * basis.inv()).tolist())
                options.append((lost, chosen, basis))
        curved = [fact for fact in usable if not _is_linear(fact)]
        return [
            self._cone(
                [linear[k] for k in chosen], dict(zip([-1, *kept], basis.inv().tolist(), strict=True)), curved, lost
            )
            for lost, chosen, basis in sorted(options, key=lambda option: option[:2])[: 4 if kept else 0]
            if lost == min(option[0] for option in options)
        ]

    def _cone(self, basis: list[Fact], rows: dict[int, list[fmpq]], facts: list[Fact], lost: int) -> Chart:
        """``rows`` gives each generator in the basis, and the number 1 under the key -1."""
        ring = ring_of(len(basis))
        unit, *images = (
            sum((weight * gen for weight, gen in zip(rows.get(k, []), ring.gens(), strict=False)), ring.constant(0))
            for k in range(-1, len(self.generators))
        )

        def homogeneous(poly: fmpq_mpoly) -> fmpq_mpoly:
            degree = int(poly.total_degree())
            if math.comb(degree + len(basis) - 1, degree) > 10 * _MAX_TERMS and any(
                len(i) > 1 for i in (unit, *images)
            ):
                raise LimitError("the polynomial is too large")
            lifted = {(degree - sum(powers), *powers): weight for powers, weight in coefficients(poly).items()}
            return ring_of(1 + len(images)).from_dict(lifted).compose(unit, *images, ctx=ring)

        polys = [homogeneous(poly) for poly in (self.target, *(fact.poly for fact in (*facts, *self.equations)))]
        used = sorted({k for poly in polys for k in _used(poly)}) or [0]
        small = ring_of(len(used))
        onto = [small.gen(used.index(k)) if k in used else small.constant(0) for k in range(len(basis))]
        target, *others = (poly.compose(*onto, ctx=small) for poly in polys)
        moved = [fact._replace(poly=poly) for fact, poly in zip((*facts, *self.equations), others, strict=True)]
        positive = [place for place, k in enumerate(used) if basis[k].strict]
        return Chart(
            [basis[k].term for k in used], target, moved[: len(facts)], moved[len(facts) :], positive, True, not lost
        )

    def close(self, draft: Draft, shown: Term, zeros: Sequence[Term] = (), times: Term = ONE) -> None:
        """Close the goal, given that ``times`` the target is ``shown`` plus ``zeros`` times the equations."""
        parts, rest = [shown], self._goal * self._value(times) - self._value(shown)
        for factor, equation in zip(zeros, self.equations, strict=False):
            parts += [] if ZERO in (factor, equation.term) else [factor * equation.term]
            rest -= self._value(factor) * equation.poly
        for equation, values in self._solved:
            quotient = (rest - (rest := rest.compose(*values))) / equation.poly
            if equation.term is not ZERO and not quotient.is_zero():
                parts.append(written(quotient, self.generators) * equation.term)
        below = product_of(self._below, times)
        draft.close_as(sum_of(*parts) if below is ONE else sum_of(*parts) / below)

    def _value(self, term: Term) -> fmpq_mpoly:
        """The polynomial of a term that is made of generators and facts."""
        if term not in self._values:
            if term.op == "num":
                return self._ring.constant(term.value)
            first, *others = map(self._value, term.args[:1] if term.op == "pow" else term.args)
            if term.op == "pow":
                first **= int(term.args[1].value)
            value = sum(others, first) if term.op == "add" else math.prod(others, start=first)
            self._values[term] = -value if term.op == "neg" else value
        return self._values[term]


def _used(poly: fmpq_mpoly) -> list[int]:
    return [k for k, degree in enumerate(poly.degrees()) if degree > 0]


def _is_linear(fact: Fact) -> bool:
    return bool(fact.poly.total_degree() <= 1)


def _is_multiple(poly: fmpq_mpoly, other: fmpq_mpoly) -> bool:
    return poly.is_zero() or poly * abs(other.leading_coefficient()) == other * abs(poly.leading_coefficient())
