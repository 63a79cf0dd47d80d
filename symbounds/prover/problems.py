"""A goal as the tactics see it: a normal form that should be positive, sample points, and bounds on its variables."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple, TypeVar

from flint import arb, fmpq

from symbounds.export.forms import sign_fact, slack
from symbounds.export.tree import Draft
from symbounds.kernel.contexts import Context
from symbounds.kernel.errors import LimitError, UndefinedError
from symbounds.kernel.polynomials import Exponent, Monomial, Poly, as_term, atoms, constant_value, product_term, scaled
from symbounds.kernel.terms import RELATIONS, Term, apply, difference, number, substitute, subterms
from symbounds.numerics.operations import TRANSCENDENTAL
from symbounds.sampling.points import sample_domain
from symbounds.sampling.roots import roots
from symbounds.sampling.signs import Evidence, Point, grid, ground_value, scatter, simplest_between

Key = TypeVar("Key")
_SAMPLES = 48
_RIM_SAMPLES = 6
_PLAIN = ("add", "mul", "neg", "div", "sqrt", "abs", "min", "max", "if", "floor", "ceil", *RELATIONS)


class OutOfTimeError(Exception):
    """Unwinds the search."""


class Edge(NamedTuple):
    """A bound on an atom: from below if ``side`` is 1, from above if it is -1."""

    place: Term
    side: int
    strict: bool

    def relation(self, atom: Term) -> Term:
        return apply("<" if self.strict else "<=", *(self.place, atom)[:: self.side])


def parts_by(poly: Poly, key: Callable[[Monomial], Key]) -> dict[Key, Poly]:
    """The parts that add up to a normal form, one for each value of the key."""
    groups: dict[Key, Poly] = {}
    for monomial, weight in poly.items():
        groups.setdefault(key(monomial), {})[monomial] = weight
    return groups


def by_factors(poly: Poly, is_chosen: Callable[[Term, Exponent], bool]) -> dict[Monomial, Poly]:
    """The coefficient of each product of the chosen powers."""
    parts = parts_by(poly, lambda monomial: frozenset(pair for pair in monomial if is_chosen(*pair)))
    return {own: {monomial - own: weight for monomial, weight in part.items()} for own, part in parts.items()}


def by_shape(poly: Poly, *moving: Term) -> dict[Monomial, Poly]:
    """The coefficient of each way in which a normal form depends on some variables."""
    return by_factors(poly, lambda atom, _: not atom.variables.isdisjoint(moving))


def by_power(poly: Poly, atom: Term) -> dict[Exponent, Poly]:
    """The coefficient of each power of an atom, lowest first."""
    groups: dict[Exponent, Poly] = {}
    for monomial, weight in poly.items():
        exponent = dict(monomial).get(atom, 0)
        groups.setdefault(exponent, {})[monomial - {(atom, exponent)}] = weight
    return dict(sorted(groups.items()))


@lru_cache(maxsize=4096)
def is_algebraic(term: Term) -> bool:
    return not any(part.variables and part.op in TRANSCENDENTAL for part in subterms(term))


def variables_of(terms: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(sorted({x for term in terms for x in term.variables}, key=lambda x: (x.name, x.op)))


def shortened(value: fmpq, side: int) -> fmpq:
    """A nearby plain number on the outside of a bound."""
    if value.height_bits() <= 48:
        return value
    return simplest_between(*sorted((value, value - side * abs(value) / 10**6)))


@lru_cache(maxsize=512)
def sampled(hypotheses: tuple[Term, ...], variables: tuple[Term, ...]) -> Evidence:
    """Points of a domain: those of its bounding block if enough fall inside, else a slower and more careful draw."""
    count = _SAMPLES + 8 * len(variables)
    if all(hypothesis.op != "==" for hypothesis in hypotheses):
        box = Context(*hypotheses).box
        ranges = tuple((box.bounds(x), x.op == "int") for x in variables)
        inside = Evidence(variables, scatter(ranges, 3 * count)).where(*hypotheses, most=count)
        if 2 * len(inside.points) >= count:
            return _with_rims(inside, hypotheses)
        if not all(map(is_algebraic, hypotheses)):
            inside = _between_bounds(Evidence(variables, scatter(ranges, 3 * count)), hypotheses)
            if 2 * len((inside := inside.where(*hypotheses, most=count)).points) >= count:
                return inside
    points = sample_domain(hypotheses, variables, count)
    return _with_rims(Evidence(variables, [tuple(map(arb, point)) for point in points]).where(*hypotheses), hypotheses)


def _between_bounds(block: Evidence, hypotheses: tuple[Term, ...]) -> Evidence:
    """Redraw each variable that is bounded by a function of the others, which saves searching for the crossings."""
    for column, x in enumerate(block.variables):
        bounds: dict[int, list[Term]] = {1: [], -1: []}
        for hypothesis in (h for h in hypotheses if x in h.args and h.op != "!="):
            low, high = hypothesis.args if hypothesis.op in ("<", "<=") else hypothesis.args[::-1]
            bounds[1 if x is high else -1].append(low if x is high else high)
        places = [*bounds[1], *bounds[-1]]
        if x.op == "int" or all(map(is_algebraic, places)) or any(x in place.variables for place in places):
            continue
        points, random = [], Random(column)
        for k, point in enumerate(block.points):
            lows, highs = ([block.values(place)[k] for place in bounds[side]] for side in (1, -1))
            if all(end.is_finite() for end in (*lows, *highs)):
                ends = (max(lows, key=float, default=None), min(highs, key=float, default=None))
                points.append(
                    (*point[:column], random.choice(grid(*ends, integer=False)[1:-1]).mid(), *point[column + 1 :])
                )
        block = Evidence(block.variables, points)
    return block


def _with_rims(evidence: Evidence, hypotheses: tuple[Term, ...]) -> Evidence:
    """Add points next to where a hypothesis between variables is tight, since false subgoals often fail only there."""
    moved: list[Point] = []
    links = [h for h in hypotheses if len(h.variables) > 1 and h.size <= 12 and h.op not in ("==", "!=")]
    for hypothesis in links[:3] if all(h.op != "==" for h in hypotheses) else ():
        for x in (x for x in variables_of([hypothesis])[:2] if x.op == "real"):
            column = evidence.variables.index(x)
            for place in roots(difference(hypothesis), x)[:1]:
                near = zip(evidence.points, evidence.values((x + place * 63) / 64), strict=True)
                points = [(*point[:column], v.mid(), *point[column + 1 :]) for point, v in near if v.is_finite()]
                points.sort(key=lambda point: float(abs(point[column])))
                inside = Evidence(evidence.variables, points).where(*hypotheses).points
                moved += inside[:: 1 + len(inside) // _RIM_SAMPLES]
    return Evidence(evidence.variables, [*evidence.points, *moved]) if moved else evidence


def _may_bear_on(part: Term, atom: Term) -> bool:
    """A hypothesis about logarithms says nothing to algebra about the logarithm of an exponential sum."""
    if not part.variables & atom.variables or (part.op == "pow" and not part.args[1].variables):
        return False
    return not (part.op == atom.op == "log" and is_algebraic(part.args[0]) and not is_algebraic(atom.args[0]))


class Problem:
    def __init__(self, draft: Draft, effort: int, deadline: float) -> None:
        self.draft, self.effort, self._deadline = draft, effort, deadline
        self.given, self.relation, self.context = draft.given, draft.goal.relation, draft.goal.context
        self.algebra, self.box, self.normal = self.context.algebra, self.context.box, self.context.algebra.normal
        self.strict = self.relation.op in ("<", ">")
        self._edges: dict[Term, list[Edge]] = {}

    def subproblem(self, draft: Draft) -> Problem:
        """Another goal of the same search."""
        return Problem(draft, self.effort, self._deadline)

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise OutOfTimeError

    @cached_property
    def poly(self) -> Poly:
        return self.normal(slack(self.relation))

    @cached_property
    def term(self) -> Term:
        return as_term(self.poly)

    @cached_property
    def variables(self) -> tuple[Term, ...]:
        """Those that the normal form depends on."""
        return variables_of([self.term])

    @cached_property
    def atoms(self) -> list[Term]:
        """The atoms that vary, largest first."""
        return sorted((atom for atom in atoms(self.poly) if atom.variables), key=lambda atom: -atom.size)

    @cached_property
    def evidence(self) -> Evidence:
        variables = variables_of((*self.given, self.relation))
        if len(variables) != 1:
            return sampled(self.given, variables) if variables else Evidence((), [()])
        ends = (None if edge is None else ground_value(edge.place) for edge in self.span(variables[0]))
        points = grid(*ends, integer=variables[0].op == "int", halvings=min(self.effort, 2))
        return Evidence(variables, [(point,) for point in points]).where(*self.given)

    @property
    def is_constrained(self) -> bool:
        """Whether some hypothesis says more than a bound on one variable."""
        hypotheses = self.context.hypotheses
        return any(len(h.variables) > 1 or not any(side.name for side in h.args) for h in hypotheses)

    @property
    def is_univariate(self) -> bool:
        return len(self.evidence.variables) == 1

    @cached_property
    def needs_calculus(self) -> bool:
        """Whether the goal fails once its functions' values are moved among the sample points.

        Algebra alone knows no more of a function than its range, unless a hypothesis speaks of it.
        """
        spoken = [p for p in subterms(*self.context.hypotheses) if p.variables and p.args and p.op not in _PLAIN]
        free = [
            atom
            for atom in self.atoms
            if atom.op in TRANSCENDENTAL and not any(_may_bear_on(part, atom) for part in spoken)
        ]
        return bool(free) and -1 in self.evidence.shuffled(free).signs(self.term)

    def claim_of(self, term: Term) -> Term:
        """That a term is positive, as strictly as the goal asks."""
        return sign_fact(term, strict=self.strict)

    def at(self, term: Term, point: Mapping[Term, Term]) -> Term:
        """The normal form of a term at a point."""
        return as_term(self.normal(substitute(term, point)))

    def direction(self, term: Term) -> int:
        """1 or -1 if a term seems to keep that sign, else 0."""
        signs = self.box.bounds(term).signs
        return 1 if -1 not in signs else -1 if 1 not in signs else self.evidence.direction(term)

    def allows(self, relation: Term) -> bool:
        """Whether a relation seems to hold. Points are drawn only if intervals don't tell."""
        return self.box.bounds(difference(relation)).signs <= RELATIONS[relation.op] or self.evidence.allows(relation)

    def part(self, poly: Poly, keep: Callable[[Term], bool]) -> Term:
        """The product of some of the factors of a normal form."""
        return product_term({atom: e for atom, e in self.algebra.factor(poly)[1].items() if keep(atom)})

    def span(self, x: Term) -> tuple[Edge | None, Edge | None]:
        """The tightest constant bounds on a variable."""
        ends: list[Edge | None] = []
        for side in (1, -1):
            edges = [edge for edge in self.edges(x) if edge.side == side and not edge.place.variables]
            ends.append(max(edges, key=lambda e: (e.side * ground_value(e.place).mid(), e.strict), default=None))
        return ends[0], ends[1]

    def edges(self, atom: Term) -> list[Edge]:
        """Bounds on an atom: those that hypotheses state, then those of its range."""
        if atom not in self._edges:
            stated = [edge for hypothesis in reversed(self.given) for edge in self.edges_from(hypothesis, atom)]
            self._edges[atom] = list(dict.fromkeys([*stated, *self.range_edges(atom)]))
        return self._edges[atom]

    def nearest(self, edges: list[Edge]) -> list[Edge]:
        """The edges that no other on the same side seems always to improve on."""

        def improves(k: int, j: int) -> bool:
            signs = self.evidence.signs(edges[k].place - edges[j].place)
            return (edges[k].strict, -k) > (edges[j].strict, -j) if signs <= {0} else -edges[k].side not in signs

        places = range(len(edges))
        return [
            e
            for j, e in enumerate(edges)
            if not any(k != j and edges[k].side == e.side and improves(k, j) for k in places)
        ]

    def zeros(self, term: Term, x: Term) -> list[Term]:
        """Closed forms for a few values of a variable at which a term may vanish."""
        found = roots(term, x)
        if not found and any(atom.op == "log" for atom in atoms(self.normal(term))):
            found = roots(as_term(self.normal(apply("exp", term) - 1)), x)
        return [as_term(self.normal(root)) for root in found[:3] if self.evidence.is_defined(root)]

    def solved_edges(self, hypothesis: Term, x: Term) -> list[Edge]:
        """Bounds that a hypothesis which is not linear in a variable seems to put on it."""
        if x not in hypothesis.variables or hypothesis.op in ("==", "!=") or self.edges_from(hypothesis, x):
            return []
        sides = [(place, self.evidence.direction(x - place)) for place in self.zeros(difference(hypothesis), x)]
        return [Edge(place, side, hypothesis.op in ("<", ">")) for place, side in sides if side]

    def range_edges(self, term: Term) -> list[Edge]:
        ends = zip(self.box.bounds(term), (1, -1), strict=True)
        return [Edge(number(shortened(end[1], side)), side, bool(end[2])) for end, side in ends if not end[0]]

    def edges_from(self, hypothesis: Term, atom: Term) -> list[Edge]:
        """A hypothesis solved for an atom, if it is linear in it with a coefficient of known sign."""
        if hypothesis.op == "!=" or not atom.variables <= hypothesis.variables:
            return []
        try:
            solved = self._solved(self.normal(slack(hypothesis)), atom)
        except (LimitError, UndefinedError):
            return []
        if solved is None:
            return []
        place, side = solved
        sides = (1, -1) if hypothesis.op == "==" else (side,)
        return [Edge(place, side, hypothesis.op in ("<", ">")) for side in sides]

    def _solved(self, poly: Poly, atom: Term) -> tuple[Term, int] | None:
        groups = by_power(poly, atom)
        if groups.keys() <= {-1, 0} and self.box.bounds(atom).signs == {1}:
            groups = {exponent + 1: coefficient for exponent, coefficient in groups.items()}
        if 1 not in groups or not groups.keys() <= {0, 1}:
            return None
        slope, rest = groups[1], groups.get(0, {})
        signs = self.box.bounds(as_term(slope)).signs
        if signs not in ({1}, {-1}) or any(atom in as_term(part).variables for part in (slope, rest)):
            return None
        value = constant_value(slope)
        place = (
            scaled(rest, -1 / value) if value else self.algebra.times(scaled(rest, -1), self.algebra.power(slope, -1))
        )
        return as_term(place), min(signs)
