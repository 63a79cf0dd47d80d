"""Tactics that rearrange a normal form until its sign is evident, or rests on simpler signs."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import comb

from flint import fmpq

from symbounds.kernel.boxes import summands_of
from symbounds.kernel.polynomials import (
    Poly,
    as_term,
    atoms,
    constant,
    minus,
    monomial_term,
    product_term,
    scaled,
    total,
)
from symbounds.kernel.terms import ZERO, Term, apply, number, substitute, subterms
from symbounds.prover.drafts import Draft, Script, product_of, sign_fact, slack, sum_of
from symbounds.prover.isolation import roots
from symbounds.prover.problems import Edge, Problem, by_power, is_algebraic

_MAX_DEGREE = 40


def factors(problem: Problem) -> Iterator[Script]:
    """Find the sign of each factor."""
    weight, powers = problem.algebra.factor(problem.poly)
    if len(powers) == 1 and set(powers.values()) == {1}:
        return
    needs, unsettled = [], []
    for atom, exponent in powers.items():
        nonzero = problem.strict or exponent < 0
        side = problem.direction(atom)
        if exponent % 2 == 0 and not (nonzero and side):
            unsettled += [atom] if nonzero and 0 in problem.box.bounds(atom).signs else []
        elif side:
            needs.append(sign_fact(atom if side > 0 else -atom, strict=nonzero))
        else:
            unsettled.append(atom)
    if unsettled:
        yield partial(Draft.split, relation=_sign_change(problem, min(unsettled, key=lambda atom: atom.size)))
    elif all(map(problem.evidence.allows, needs)):
        needs.sort(key=lambda need: need.size)
        yield lambda draft: draft.have(*needs).close_as(number(weight) * product_term(powers))


def _sign_change(problem: Problem, factor: Term) -> Term:
    """What to split on to settle a factor's sign: a root of it, if it has one variable and a plain root."""
    for x in factor.variables if len(factor.variables) == 1 else ():
        for root in (as_term(problem.normal(root)) for root in roots(factor, x) if problem.evidence.is_defined(root)):
            if (
                root.size <= 8
                and not problem.direction(x - root)
                and problem.algebra.is_zero(problem.normal(substitute(factor, {x: root})))
            ):
                return apply(">=", x, root)
    return sign_fact(factor)


def dominant_term(problem: Problem) -> Iterator[Script]:
    """Divide by one monomial, so that intervals see it outweigh the rest."""
    for monomial in sorted(problem.poly, key=lambda m: monomial_term(m).order)[:12]:
        size = monomial_term(monomial)
        if size.variables and problem.box.bounds(size).signs == {1 if problem.poly[monomial] > 0 else -1}:
            inverse = problem.algebra.power({monomial: fmpq(1)}, -1)
            form = size * as_term(problem.algebra.times(problem.poly, inverse))
            if _is_evident(problem, form):
                yield partial(Draft.close_as, term=form)
                return


def _is_evident(problem: Problem, form: Term) -> bool:
    return problem.box.bounds(form).signs <= ({1} if problem.strict else {0, 1})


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


def square(problem: Problem) -> Iterator[Script]:
    """Complete the square in an atom."""
    times = problem.algebra.times
    for atom in problem.atoms:
        groups = by_power(problem.poly, atom)
        top = max(groups)
        if top <= 0 or not groups.keys() <= {0, Fraction(top) / 2, top} or Fraction(top) / 2 not in groups:
            continue
        a, b, c = groups[top], groups[Fraction(top) / 2], groups.get(0, {})
        lead, rest = as_term(a), as_term(minus(times(a, c), scaled(times(b, b), fmpq(1, 4))))
        if problem.direction(lead) > 0 and problem.evidence.allows(problem.claim_of(rest)):
            inner = lead * atom ** (Fraction(top) / 2) + as_term(b) / 2
            needs = (sign_fact(lead, strict=True), problem.claim_of(rest))
            if problem.evidence.allows(needs[0]):
                yield partial(_from_signs, needs=needs, form=sum_of(inner**2, rest) / lead)
            else:
                yield partial(Draft.split, relation=needs[0])


def _from_signs(draft: Draft, needs: tuple[Term, ...], form: Term) -> None:
    draft.have(*needs).close_as(form)


def separate(problem: Problem) -> Iterator[Script]:
    """Prove each coefficient of an atom's powers on its own, where none seems negative."""
    for atom in problem.atoms[:4]:
        groups = by_power(problem.poly, atom)
        side = problem.box.bounds(atom).signs
        if len(groups) < 2 or {-1, 1} <= side or (-1 in side and any(e != int(e) for e in groups)):
            continue
        base = -atom if -1 in side else atom
        parts = {e: as_term(scaled(c, -1) if -1 in side and e % 2 else c) for e, c in groups.items()}
        if all(problem.direction(part) > 0 for part in parts.values()):
            firm = [p for e, p in parts.items() if (e == 0 or 0 not in side) and problem.evidence.signs(p) == {1}]
            needs = tuple(sign_fact(p, strict=problem.strict and [p] == firm[:1]) for p in parts.values())
            yield partial(_from_signs, needs=needs, form=sum_of(*(p * base**e for e, p in parts.items())))
            return


def drop_term(problem: Problem) -> Iterator[Script]:
    """Drop a transcendental summand that is evidently positive, where the rest seems to be so too."""
    yield from _set_apart(problem, lambda part: problem.box.bounds(part).signs <= {0, 1} and not is_algebraic(part))


def termwise(problem: Problem) -> Iterator[Script]:
    """Set apart one or two summands, as they were written, that seem to be positive without the rest."""
    yield from _set_apart(problem, lambda part: bool(part.variables) and problem.evidence.direction(part) > 0)


def _set_apart(problem: Problem, is_spare: Callable[[Term], bool]) -> Iterator[Script]:
    parts = [number(weight) * part for part, weight in summands_of(slack(problem.relation))]
    groups = [group for size in (1, 2) for group in combinations(parts, size) if size < len(parts) <= 10]
    for group in groups:
        chosen, rest = apply("add", *group, 0), apply("add", *(part for part in parts if part not in group), 0)
        if is_spare(chosen) and problem.evidence.direction(rest) > 0:
            firm = problem.strict and problem.evidence.signs(chosen) == {1}
            needs = (sign_fact(chosen, strict=firm), sign_fact(rest, strict=problem.strict and not firm))
            yield partial(_from_signs, needs=needs, form=sum_of(chosen, rest))
            return


def roots_squared(problem: Problem) -> Iterator[Script]:
    """Bring a square root to one side, and compare the squares."""
    constants = [atom for atom in atoms(problem.poly) if atom.op == "num" and problem.has_ties]
    for atom in (*problem.atoms, *constants):
        groups = by_power(problem.poly, atom)
        if atom.op == "exp" or {e.denominator for e in groups} != {1, 2}:
            continue
        rooted = {m: w for m, w in problem.poly.items() if dict(m).get(atom, 0).denominator == 2}
        sides = [rooted, minus(problem.poly, rooted)]
        signs = [problem.direction(as_term(side)) for side in sides]
        if signs == [1, 1]:
            needs = [sign_fact(as_term(side)) for side in sides]
            firm = max(range(2), key=lambda k: problem.evidence.signs(as_term(sides[k])) == {1})
            needs[firm] = problem.claim_of(as_term(sides[firm]))
            yield partial(_from_signs, needs=tuple(needs), form=sum_of(*map(as_term, sides)))
        elif 0 in signs:
            yield partial(Draft.split, relation=sign_fact(_changing_factor(problem, sides[signs.index(0)])))
        else:
            larger, smaller = sides if signs[0] > 0 else sides[::-1]
            squares = minus(problem.algebra.times(larger, larger), problem.algebra.times(smaller, smaller))
            yield partial(
                _compare_squares, larger=as_term(larger), squares=problem.claim_of(as_term(squares)), gap=problem.term
            )
        return


def _changing_factor(problem: Problem, poly: Poly) -> Term:
    changing = [atom for atom in problem.algebra.factor(poly)[1] if not problem.direction(atom)]
    return changing[0] if changing else as_term(poly)


def _compare_squares(draft: Draft, larger: Term, squares: Term, gap: Term) -> None:
    """If U >= 0 and V > U, then V^2 - U^2 = (V - U)((V - U) + 2U) > 0."""
    denied = draft.have(sign_fact(larger), squares).deny()
    excess = -gap
    denied = denied.have(sign_fact(excess, strict=squares.op == ">="))
    denied.contradict(sum_of(excess * sum_of(excess, larger * 2), squares.args[0]))


def plain_logarithms(problem: Problem) -> Iterator[Script]:
    """Take logarithms, where that turns powers and factorials into sums of logarithms of algebraic terms."""
    for one, other in _sides(problem):
        parts = [atom for side in (one, other) for atom in problem.algebra.factor(side)[1] if atom.op != "exp"]
        plain = not any(part.variables and part.op in ("exp", "log", "erfc") for part in subterms(*parts))
        if plain and all(map(problem.direction, parts)):
            yield from _compare_logarithms(problem, one, other)


def logarithms(problem: Problem) -> Iterator[Script]:
    """Bring an exponential to one side, and compare the logarithms."""
    for one, other in _sides(problem):
        yield from _compare_logarithms(problem, one, other)


def _sides(problem: Problem) -> Iterator[tuple[Poly, Poly]]:
    powers = [a for a in problem.atoms if a.op == "exp" or any(e.denominator > 2 for e in by_power(problem.poly, a))]
    seen: list[Poly] = []
    for atom in powers[:3]:
        groups = by_power(problem.poly, atom)
        for exponent in list(groups)[::-1][: 1 if len(groups) == 2 else 2 if problem.effort else 0]:
            one = {m: w for m, w in problem.poly.items() if dict(m).get(atom, 0) == exponent}
            if one not in seen and len(groups) > 1:
                seen += [one, minus(problem.poly, one)]
                yield one, seen[-1]


def _compare_logarithms(problem: Problem, one: Poly, other: Poly) -> Iterator[Script]:
    signs = [problem.direction(as_term(side)) for side in (one, other)]
    if 0 in signs:
        changing = (one, other)[signs.index(0)]
        factor = _changing_factor(problem, changing)
        yield partial(Draft.split, relation=sign_fact(factor, strict=True))
    elif signs[0] != signs[1]:
        larger, smaller = (one, scaled(other, -1)) if signs[0] > 0 else (other, scaled(one, -1))
        needs = []
        for atom in (atom for side in (larger, smaller) for atom in problem.algebra.factor(side)[1]):
            if not (side := problem.direction(atom)):
                yield partial(Draft.split, relation=sign_fact(atom))
                return
            needs.append(sign_fact(atom if side > 0 else -atom, strict=True))
        if vanishing := [need for need in needs if _may_vanish(problem, need)]:
            yield partial(Draft.split, relation=vanishing[0])
        else:
            yield partial(_by_logarithms, problem=problem, needs=needs, sides=(larger, smaller))


def _may_vanish(problem: Problem, positive: Term) -> bool:
    on_edge = positive.args[0].op != "exp" and len(problem.box.bounds(positive.args[0]).signs) == 2
    return on_edge or not problem.evidence.allows(positive)


def _by_logarithms(draft: Draft, problem: Problem, needs: list[Term], sides: tuple[Poly, Poly]) -> None:
    draft = draft.have(*needs, news=True)
    algebra = draft.goal.context.algebra
    larger, smaller = (number(weight) * product_term(powers) for weight, powers in map(algebra.factor, sides))
    gap = as_term(algebra.normal(apply("log", larger) - apply("log", smaller)))
    draft.have(problem.claim_of(gap)).close_as(smaller * (apply("exp", gap) - 1))


def exponentials(problem: Problem) -> Iterator[Script]:
    """Turn a rational combination of logarithms into a comparison of products."""
    varying = [monomial_term(m) for m in problem.poly if monomial_term(m).variables]
    logs = [term for term in varying if term.op == "log"]
    if logs and (len(logs) == len(varying) or (problem.effort and not problem.is_univariate)):
        weights = [w for m, w in problem.poly.items() if monomial_term(m) in logs]
        unit = abs(weights[0])
        for weight in weights:
            unit = fmpq.gcd(unit, weight)
        if max(map(abs, weights)) <= 12 * unit:
            ratio = as_term(problem.normal(apply("exp", as_term(scaled(problem.poly, 1 / unit)))))
            needs = (problem.claim_of(as_term(minus(problem.normal(ratio), constant(1)))),)
            yield partial(
                _from_signs, needs=needs, form=number(unit) * apply("log", sum_of(needs[0].args[0], number(1)))
            )
