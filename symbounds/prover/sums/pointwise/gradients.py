"""Multipliers from the goal itself: solve it for one sum, and take the gradient of the bound in the others.

If the bound is concave, the tangent plane lies above it, so the inequality between terms is true whenever the goal is.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.polynomials import monomial_term
from symbounds.kernel.terms import ONE, ZERO, Term, apply, difference, number, substitute
from symbounds.numerics.folding import rate_of
from symbounds.prover.sums.pointwise.bounds import Bound, bound_of
from symbounds.prover.sums.pointwise.forms import grouped, plainest, resolved, solution
from symbounds.prover.sums.pointwise.frames import Frame
from symbounds.sampling.roots import roots

_MIXTURES = tuple(number(Fraction(*share)) for share in ((1, 2), (1, 3), (2, 3)))


def from_the_goal(frame: Frame) -> Iterator[Bound]:
    for gap in _tightened(frame):
        for target in (name for name in frame.free if name in gap.variables):
            for value in roots(gap, target)[:2]:
                with suppress(ProofError, InputError):
                    yield from _linearised(frame, target, value, _senses(frame))


def _senses(frame: Frame) -> tuple[str, ...]:
    return {"==": ("==",), "<": ("<", ">", "<=", ">="), ">": ("<", ">", "<=", ">=")}.get(frame.goal.op, ("<=", ">="))


def _tightened(frame: Frame) -> Iterator[Term]:
    """The goal's gap; then the same, with the parameters that bound sums in hypotheses taken to equal them."""
    yield (gap := difference(frame.goal))
    for hypothesis in frame.given:
        if hypothesis.variables.isdisjoint(frame.entries) and not hypothesis.variables.isdisjoint(frame.free):
            for x in sorted(gap.variables & hypothesis.variables - set(frame.free), key=lambda x: x.name):
                if x.op == "real" and (found := roots(difference(hypothesis), x)):
                    gap = substitute(gap, {x: found[0]})
                    break
    if gap is not difference(frame.goal):
        yield gap


def geometric_means(frame: Frame) -> Iterator[Bound]:
    """Hölder's inequality, wherever the size of one sum's term is a weighted geometric mean of two others."""
    logs = {}
    for name, term in frame.terms.items():
        with suppress(ProofError, InputError):
            size = apply("log", apply("abs", frame.generic(term)))
            logs[name] = grouped(frame.context.algebra.normal(size), frame.entries)
    positive = [name for name in logs if frame.evidence.direction(frame.terms[name]) > 0]
    for first, second in combinations(positive, 2):
        for target in (name for name in logs if name not in (first, second)):
            rows = [
                [logs[first].get(key, ZERO) - (base := logs[second].get(key, ZERO)), logs[target].get(key, ZERO) - base]
                for key in {**logs[first], **logs[second], **logs[target]}
            ]
            found = solution(rows, frame.context) if rows else None
            if found and all(plainest(a * found[0] - b, frame.context) is ZERO for a, b in rows):
                share, values = found[0], frame.values
                mean = plainest(values[first] ** share * values[second] ** (ONE - share), frame.context)
                if frame.evidence.signs(share * (ONE - share)) == {1}:
                    slopes = {first: share * mean / values[first], second: (ONE - share) * mean / values[second]}
                    yield from filter(None, [bound_of(frame, target, "<=", slopes, mean)])
                    if target not in positive:
                        opposite = {name: -multiplier for name, multiplier in slopes.items()}
                        yield from filter(None, [bound_of(frame, target, ">=", opposite, -mean)])


def _linearised(frame: Frame, target: Term, value: Term, senses: tuple[str, ...]) -> Iterator[Bound]:
    others = [name for name in frame.free if name in value.variables]
    gradient = {name: rate_of(frame.generic(value), name) for name in others}
    constant = plainest(apply("add", value, *(-(gradient[name] * name) for name in others), 0), frame.context)
    units: list[Term | None] = [*frame.units] or [None]
    choices = [choice for unit in units for choice in _completed(frame, target, gradient, constant, unit)]
    if len(others) == 1:  # a secant, which serves where no term exceeds its sum
        choices.append({others[0]: value / others[0]})
    for multipliers in choices:
        for op in senses:
            if (bound := bound_of(frame, target, op, multipliers, value)) is not None:
                yield bound
                return


def _completed(
    frame: Frame, target: Term, gradient: Mapping[Term, Term], constant: Term, unit: Term | None
) -> Iterator[dict[Term, Term]]:
    """The gradient, the constant as a multiple of a unit, and Lagrange multipliers for the sums that terms rely on."""
    if unit is None:
        yield dict(gradient)
        return
    start = {**gradient, unit: constant / frame.values[unit]}
    yield start
    known = [n for n in frame.terms if n not in (unit, target) and (n not in frame.free or n in frame.inner)]
    # Each of these adds up to 0.
    nulls = {name: {name: ONE, unit: -(frame.values[name] / frame.values[unit])} for name in frame.terms}
    means = [name for name in gradient if not known and _is_mean(frame, name, unit)]
    gap = frame.generic(frame.combination(start) - frame.terms[target])

    def moved(amounts: Mapping[Term, Term]) -> dict[Term, Term]:
        multipliers = dict(start)
        for name, amount in amounts.items():
            for part, weight in nulls[name].items():
                multipliers[part] = multipliers.get(part, ZERO) + amount * weight
        return multipliers

    with suppress(ProofError, InputError):
        yield moved(_touching(frame, gap, {name: frame.combination(nulls[name]) for name in known or means}))
    coefficients = {monomial_term(m): c for m, c in grouped(frame.context.algebra.normal(gap), frame.entries).items()}
    for name in known:
        if frame.terms[name] in coefficients:
            yield moved({name: -coefficients[frame.terms[name]]})
        if name in frame.units and frame.units.index(name) < frame.units.index(unit):
            yield from (moved({name: share * constant / frame.values[name]}) for share in _MIXTURES)


def _is_mean(frame: Frame, name: Term, unit: Term) -> bool:
    return plainest(frame.terms[name] / frame.terms[unit], frame.context) in frame.entries


def _touching(frame: Frame, gap: Term, nulls: Mapping[Term, Term]) -> dict[Term, Term]:
    """The multiples of the null terms that make the gap level at the point where they all vanish."""
    point: dict[Term, Term] = {}
    moving = {}
    for name, null in nulls.items():
        for x in reversed(frame.entries_of(frame.terms[name])):
            weightless = plainest(null, frame.context)
            found = [root for root in roots(substitute(weightless, point), x) if root is not ZERO]
            if x not in point and frame.terms[name] is not x and frame.is_weighted_by(x):
                continue
            if x not in point and (found or frame.values[name] is ZERO):
                root = found[0] if found else ZERO
                point = {old: substitute(new, {x: root}) for old, new in point.items()} | {x: root}
                moving[name] = x
                break
    smooth = resolved(gap, lambda branch: frame.evidence.signs(substitute(branch, point)))
    return {name: -substitute(rate_of(smooth, x) / rate_of(nulls[name], x), point) for name, x in moving.items()}
