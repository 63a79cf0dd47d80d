"""Limits as a variable u falls to 0, by leading terms, as the kernel finds them."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

from flint import fmpq

from symbounds.export.coq.facts import Assumption, Fact, Function, Part, Phrase, congruent, in_terms_of, linear
from symbounds.export.coq.functions.unfolding import as_exponential
from symbounds.export.coq.scopes import Scope
from symbounds.export.coq.steps.calculus import (
    in_pairs,
    inner_of,
    outer_continuity,
    outer_of,
    outer_slope,
    plainer,
    shape_of,
)
from symbounds.export.coq.wording.notation import natural_exponent
from symbounds.kernel.limits import Scale
from symbounds.kernel.polynomials import Exponent, Monomial, Poly, as_term, constant, minus, scaled, total
from symbounds.kernel.terms import ONE, PI, ZERO, Term, apply, number


class _Lead(NamedTuple):
    """The fact says that a term is (weight + o(1)) * exp(the scale's rate)."""

    weight: Term
    scale: Scale
    fact: Fact


class Approach:
    """``near`` knows, beyond ``scope``, that u is ``nearing`` 0 along the ``way``."""

    def __init__(self, scope: Scope, near: Scope, u: Term, way: Phrase, nearing: Assumption) -> None:
        self.scope, self.near, self.u, self.way, self.nearing = scope, near, u, way, nearing
        self.is_positive = self._always(near.show(apply(">", u, 0)))
        self._leads: dict[Term, _Lead] = {}

    def tends(self, term: Term, value: Term) -> Fact:
        """The logarithms' growth is taken out first, since it may cancel."""
        algebra, noise, rest = self.near.algebra, [], []
        for monomial, weight in algebra.normal(term).items():
            fixed, moving = self._separated(monomial, weight)
            if (
                len(moving) == 1
                and moving[0][0].op == "log"
                and moving[0][1] == 1
                and moving[0][0].args[0] is not self.u
            ):
                bounded, rate = self._split_log(moving[0][0].args[0])
                noise.append(as_term(fixed) * bounded)
                rest.append(algebra.times(fixed, algebra.normal(rate)))
            else:
                rest.append({monomial: weight})
        plain = apply("add", ZERO, *noise, as_term(total(rest)))
        found, fact = self._finite(term, self._through(self.near.equal(term, plain)))
        return Fact(None, "tends_to", self._of(term), self.way, found, value, 0, fact, self.scope.equal(found, value))

    def _of(self, term: Term) -> Phrase:
        return in_terms_of(self.u, term)

    def _always(self, fact: Fact) -> Fact:
        return Function([self.u], [self.nearing], fact)

    def _separated(self, monomial: Monomial, weight: fmpq) -> tuple[Poly, list[tuple[Term, Exponent]]]:
        moving = [pair for pair in monomial if self.u in pair[0].variables]
        return {monomial.difference(moving): weight}, moving

    def _level(self, level: Exponent) -> Term:
        if level > 0:
            return self.u**-level
        return -apply("log", self.u) if level == 0 else apply("log", self._level(0))

    def _rate(self, scale: Scale) -> Term:
        return reduce(Term.__add__, (as_term(scale[level]) * self._level(level) for level in sorted(scale)), ZERO)

    def _parts(self, term: Term, lead: _Lead) -> tuple[Phrase, Phrase, Term, Phrase]:
        return self.way, self._of(term), lead.weight, self._of(self._rate(lead.scale))

    def _settled(self, term: Term, weight: Term, rate: Term, scale: Scale, fact: Fact) -> _Lead:
        """With the weight and the rate in their usual forms."""
        scale = {level: poly for level, poly in scale.items() if not self.scope.algebra.is_zero(poly)}
        simple, usual = as_term(self.scope.algebra.normal(weight)), self._rate(scale)
        if simple is not weight or usual is not rate:
            equations = self.scope.equal(weight, simple), self._always(self.near.equal(rate, usual))
            parts = self._of(term), weight, self._of(rate), simple, self._of(usual)
            fact = Fact(None, "leads_rescaled", self.way, *parts, *equations, fact)
        return _Lead(simple, scale, fact)

    def _through(self, equation: Fact) -> _Lead:
        term, same = equation.relation.args
        lead = self._lead(same)
        parts = self._parts(same, lead)[1:]
        return lead._replace(
            fact=Fact(None, "leads_same", self.way, self._of(term), *parts, self._always(equation), lead.fact)
        )

    def _finite(self, term: Term, lead: _Lead) -> tuple[Term, Fact]:
        lead = self._raised(term, lead, {})
        return lead.weight, Fact(None, "leads_finite", *self._parts(term, lead)[:3], lead.fact)

    def _gaps(self, first: Scale, second: Scale) -> Scale:
        gaps = {level: minus(first.get(level, {}), second.get(level, {})) for level in {*first, *second}}
        return {level: gap for level, gap in gaps.items() if not self.scope.algebra.is_zero(gap)}

    def _is_below(self, first: Scale, second: Scale) -> bool:
        gaps = self._gaps(first, second)
        return bool(gaps) and self.scope.shown(apply("<", as_term(gaps[max(gaps)]), 0)) is not None

    def _raised(self, term: Term, lead: _Lead, scale: Scale) -> _Lead:
        """The same term, against a scale that is no smaller."""
        own, other, gaps = self._rate(lead.scale), self._rate(scale), self._gaps(lead.scale, scale)
        if not gaps:
            return self._settled(term, lead.weight, own, scale, lead.fact)
        top = max(gaps)
        coefficient, largest, growth = as_term(gaps.pop(top)), self._level(top), self._growth(top)
        rest, small = ZERO, Fact(None, "zero_is_dominated", self._of(largest), growth)
        for level in sorted(gaps):
            share, lower = as_term(gaps[level]), self._level(level)
            part = Fact(
                None, "dominated_scaled", share, self._of(lower), self._of(largest), self._domination(level, top)
            )
            small = Fact(None, "dominated_add", *map(self._of, (rest, share * lower, largest)), small, part)
            rest += share * lower
        equation = self._always(self.near.equal(own - other, coefficient * largest + rest))
        parts = *self._parts(term, lead), self._of(other), coefficient, self._of(largest), self._of(rest)
        facts = self.is_positive, self.scope.show(apply("<", coefficient, 0)), growth, small, equation, lead.fact
        return _Lead(ZERO, scale, Fact(None, "leads_below", *parts, *facts))

    def _growth(self, level: Exponent) -> Fact:
        if level > 0:
            return Fact(None, "power_grows", number(-level), linear(apply("<", -level, 0)))
        return Fact(None, "log_grows" if level == 0 else "log_log_grows")

    def _domination(self, low: Exponent, high: Exponent) -> Fact:
        if low > 0:
            return Fact(None, "power_below_power", number(-low), number(-high), linear(apply("<", -high, -low)))
        if low == 0:
            return Fact(None, "log_below_power", number(-high), linear(apply("<", -high, 0)))
        if high == 0:
            return Fact(None, "log_is_dominated", self._of(self._level(0)), self._growth(0))
        levels = (self._of(self._level(level)) for level in (low, 0, high))
        return Fact(None, "dominated_trans", *levels, self._domination(low, 0), self._domination(0, high))

    def _lead(self, term: Term) -> _Lead:
        if term not in self._leads:
            self._leads[term] = self._find(term)
        return self._leads[term]

    def _find(self, term: Term) -> _Lead:
        op, u = term.op, self.u
        if u not in term.variables:
            return _Lead(term, {}, Fact(None, "leads_constant", self.way, term))
        if term is u:
            fact = Fact(None, "leads_variable", self.way, self.is_positive)
            return self._settled(term, ONE, apply("log", u), {0: constant(-1)}, fact)
        if op == "log" and term.args[0] is u:
            fact = Fact(None, "leads_logarithm", self.way, self.is_positive)
            return self._settled(term, number(-1), self._level(-1), {-1: constant(1)}, fact)
        if op == "pow" and term.args[1].op == "num" and term.args[1].value < 0:
            return self._through(self.near.identities.inverted(term))
        if (equation := plainer(self.near, term)) is not None:
            return self._through(equation)
        if op == "add":
            return self._of_sum(term)
        if op == "mul":
            return self._of_product(in_pairs(term))
        if op == "exp":
            return self._of_exp(term)
        if op == "abs":
            lead = self._lead(term.args[0])
            fact = Fact(None, "leads_abs", *self._parts(term.args[0], lead), lead.fact)
            return self._settled(term, apply(op, lead.weight), self._rate(lead.scale), lead.scale, fact)
        if op == "pow" and term.args[1].op != "num":
            return self._through(as_exponential(self.near, term))
        return self._of_scaling(term) if op in ("neg", "div", "pow") else self._of_function(term)

    def _of_sum(self, term: Term) -> _Lead:
        leads = [self._lead(arg) for arg in term.args]
        scale = reduce(
            lambda best, other: other if self._is_below(best, other) else best, (lead.scale for lead in leads)
        )
        raised = [self._raised(arg, lead, scale) for arg, lead in zip(term.args, leads, strict=True)]
        so_far, (weight, _, fact), rate = term.args[0], raised[0], self._rate(scale)
        for arg, lead in zip(term.args[1:], raised[1:], strict=True):
            parts = self._of(so_far), self._of(arg), weight, lead.weight, self._of(rate)
            so_far, weight, fact = (
                so_far + arg,
                weight + lead.weight,
                Fact(None, "leads_add", self.way, *parts, fact, lead.fact),
            )
        return self._settled(term, weight, rate, scale, fact)

    def _of_product(self, term: Term) -> _Lead:
        a, b = map(self._lead, term.args)
        rates = self._rate(a.scale), self._rate(b.scale)
        parts: tuple[Part, ...] = *map(self._of, term.args), a.weight, b.weight, *map(self._of, rates)
        scale = {level: total([a.scale.get(level, {}), b.scale.get(level, {})]) for level in {*a.scale, *b.scale}}
        fact = Fact(None, "leads_mul", self.way, *parts, a.fact, b.fact)
        return self._settled(term, a.weight * b.weight, rates[0] + rates[1], scale, fact)

    def _of_scaling(self, term: Term) -> _Lead:
        """A negation, a reciprocal or a power: each multiplies the rate by a number."""
        inner = inner_of(term)
        lead = self._lead(inner)
        parts, rate, weight = self._parts(inner, lead), self._rate(lead.scale), outer_of(term, lead.weight)
        if term.op == "neg":
            return self._settled(term, weight, rate, lead.scale, Fact(None, "leads_neg", *parts, lead.fact))
        if term.op == "div":
            times, rate = number(-1), -rate
            fact = Fact(None, "leads_reciprocal", *parts, self.scope.show(apply("!=", lead.weight, 0)), lead.fact)
        elif (whole := natural_exponent(term)) is not None:
            times = term.args[1]
            rate, fact = times * rate, Fact(None, "leads_pow", whole, *parts, lead.fact)
        else:
            times = term.args[1]
            signs = linear(apply(">", times, 0)), self._always(self.near.show(apply(">=", inner, 0)))
            rate, fact = (
                times * rate,
                Fact(None, "leads_root", times, *parts, *signs, outer_continuity(self.scope, weight), lead.fact),
            )
        return self._settled(term, weight, rate, {k: scaled(poly, times.value) for k, poly in lead.scale.items()}, fact)

    def _of_exp(self, term: Term) -> _Lead:
        scale: Scale = {}
        others = []
        for monomial, weight in self.near.algebra.normal(term.args[0]).items():
            fixed, moving = self._separated(monomial, weight)
            if moving == [(apply("log", self.u), 1)]:
                scale[0] = minus(scale.get(0, {}), fixed)
            elif len(moving) == 1 and moving[0][0] is self.u and moving[0][1] < 0:
                scale[-moving[0][1]] = total([scale.get(-moving[0][1], {}), fixed])
            else:
                others.append({monomial: weight})
        bounded, rate = as_term(total(others)), self._rate(scale)
        value, fact = self._finite(bounded, self._lead(bounded))
        same = apply("exp", bounded + rate)
        fact = Fact(None, "leads_exp", self.way, self._of(bounded), value, self._of(rate), fact)
        self._leads[same] = self._settled(same, apply("exp", value), rate, scale, fact)
        return self._through(congruent(term, self.near.equal(term.args[0], bounded + rate)))

    def _split_log(self, inner: Term) -> tuple[Term, Term]:
        """The logarithm of a term, as a part that has a limit and a rate of growth."""
        lead = self._lead(inner)
        rate = self._rate(lead.scale)
        rest = inner * apply("exp", -rate)
        self._leads[apply("log", rest)] = self._continued(apply("log", rest), lead.weight, lead.fact)
        return apply("log", rest), rate

    def _continued(self, term: Term, value: Term, tends: Fact) -> _Lead:
        """From the limit of a continuous function's argument."""
        weight = outer_of(term, value)
        parts = shape_of(term), self._of(inner_of(term)), self.way, value, 0, outer_continuity(self.scope, weight)
        fact = Fact(None, "finite_leads", self.way, self._of(term), weight, Fact(None, "tends_through", *parts, tends))
        return self._settled(term, weight, ZERO, {}, fact)

    def _at_infinity(self, term: Term, lead: _Lead) -> _Lead:
        """atan and erfc, by way of functions of the reciprocal of their argument."""
        inner, is_rising = term.args[0], self.scope.shown(apply(">", lead.weight, 0)) is not None
        size = inner if is_rising else -inner
        lead, small = self._lead(size), ONE / size
        _, vanishes = self._finite(small, self._lead(small))
        is_positive = self.scope.show(apply(">", lead.weight, 0))
        large = Fact(None, "leads_positive", *self._parts(size, lead), is_positive, lead.fact)
        parts = self.way, self._of(size), large, vanishes
        far = apply(term.op, size)
        if term.op == "atan":
            self._leads[far] = _Lead(PI / 2, {}, Fact(None, "leads_atan_far", *parts))
        else:
            tail = apply("exp", -(size**2)) / (size * apply("sqrt", PI))
            like = self._lead(tail)
            fact = Fact(None, "leads_erfc_far", *parts, like.weight, self._of(self._rate(like.scale)), like.fact)
            self._leads[far] = like._replace(fact=fact)
        if is_rising:
            return self._leads[far]
        mirrored = -far if term.op == "atan" else number(2) - far
        return self._through(Fact(apply("==", term, mirrored), f"{term.op}_mirrored", inner))

    def _of_function(self, term: Term) -> _Lead:
        inner = term.args[0]
        lead = self._lead(inner)
        if term.op == "log" and lead.scale:
            return self._through(self.near.equal(term, apply("add", *self._split_log(inner))))
        if term.op in ("sin", "cos") and self._is_below({}, lead.scale):
            fact = Fact(None, f"{term.op}_is_slow", self.way, self._of(inner), self.is_positive)
            return self._settled(term, ZERO, self._level(-1), {-1: constant(1)}, fact)
        if term.op in ("atan", "erfc") and self._is_below({}, lead.scale):
            return self._at_infinity(term, lead)
        value, tends = self._finite(inner, lead)
        if value is not (ONE if term.op == "log" else ZERO) or term.op not in ("log", "sin", "asin", "atan"):
            return self._continued(term, value, tends)
        at_value, excess = outer_of(term, value), inner - value
        slope, smooth = outer_slope(self.scope, at_value)
        smooth = Fact(None, "slope_is", shape_of(term), value, slope, 1, smooth, self.scope.equal(slope, ONE))
        lead = self._through(self.near.equal(excess, as_term(self.near.algebra.normal(excess))))
        facts = smooth, self.scope.equal(at_value, ZERO), tends, lead.fact
        return lead._replace(
            fact=Fact(None, "leads_first_order", shape_of(term), value, *self._parts(inner, lead), *facts)
        )
