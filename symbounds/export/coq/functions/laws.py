"""For each function, the law by which the kernel's ``Algebra`` takes its value apart, with a proof."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from flint import fmpq

from symbounds.export.coq.facts import Fact, about, chained, congruent, in_terms_of, linear, reflexive, restated
from symbounds.export.coq.functions import trigonometry
from symbounds.export.coq.functions.unfolding import as_exponential
from symbounds.export.coq.wording.notation import Uncovered, natural_exponent
from symbounds.kernel.polynomials import (
    UNIT,
    Exponent,
    as_exponent,
    as_term,
    constant,
    constant_value,
    merged,
    minus,
    monomial_term,
    scaled,
    total,
)
from symbounds.kernel.terms import (
    BINDERS,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    apply,
    difference,
    is_integer,
    negation,
    number,
    variable,
    with_args,
)

if TYPE_CHECKING:
    from symbounds.export.coq.scopes import Scope


def generator(atom: Term, order: int) -> Term:
    return atom if order == 1 else atom ** fmpq(1, order)


def _factor(atom: Term, exponent: Exponent) -> Term:
    base = generator(atom, exponent.denominator)
    base = ONE / base if exponent < 0 else base
    return base if abs(exponent.numerator) == 1 else base ** abs(exponent.numerator)


def monomial(powers: Mapping[Term, Exponent]) -> Term:
    factors = [_factor(atom, exponent) for atom, exponent in powers.items() if exponent]
    return reduce(Term.__mul__, factors) if factors else ONE


def _not_negative(scope: Scope, product: Term) -> Fact:
    """For a ``monomial`` of atoms that aren't negative."""
    relation, args = apply(">=", product, 0), product.args
    if product.op == "mul":
        return about(args, relation, "nra", *(_not_negative(scope, arg) for arg in args))
    if product.op == "div":
        return (
            about(args[1:], relation, "generalize (reciprocal_cases r_0); lra", _not_negative(scope, args[1]))
            if args[1].op != "num"
            else about((), relation, "lra")
        )
    if natural_exponent(product) is not None:
        return about(args[:1], relation, "apply Rle_ge, pow_le; lra", _not_negative(scope, args[0]))
    return scope.show(relation)


def _as_exponential(scope: Scope, powers: Mapping[Term, Exponent]) -> Fact:
    """That exp of some sum is the ``monomial`` of these positive atoms."""
    found = None
    for atom, exponent in powers.items():
        if atom.op == "exp":
            rate, value, fact = atom.args[0], atom, reflexive(atom)
        else:
            rate, value, fact = apply("log", atom), atom, Fact(None, "exp_ln", atom, scope.show(apply(">", atom, 0)))
        if exponent.denominator > 1:
            share = number(fmpq(1, exponent.denominator))
            rate, value, fact = share * rate, value**share, Fact(None, "exp_of_share", rate, value, share, fact)
        if exponent < 0:
            rate, value, fact = -rate, ONE / value, Fact(None, "exp_of_opposite", rate, value, fact)
        if (times := abs(exponent.numerator)) > 1:
            rate, value, fact = number(times) * rate, value**times, Fact(None, "exp_times", times, rate, value, fact)
        if found is not None:
            before, so_far = found.relation.args[0].args[0], found.relation.args[1]
            fact = Fact(None, "exp_of_sum", before, rate, so_far, value, found, fact)
            rate, value = before + rate, so_far * value
        found = restated(apply("==", apply("exp", rate), value), fact)
    return found or Fact(apply("==", apply("exp", 0), 1), "exp_0")


def _equal_in_size(scope: Scope, term: Term, product: Term, sign: Callable[[], Fact]) -> Fact:
    """That a term which is not negative equals a ``monomial`` that has its absolute value."""
    if scope.identities.vanishes(term - product):
        return scope.equal(term, product)
    facts = (
        linear(apply(">=", term, 0), sign(), whole=[term]),
        _not_negative(scope, product),
        scope.equal(term**2, product**2),
    )
    return Fact(apply("==", term, product), "same_power 1", term, product, *facts)


def _exp(scope: Scope, term: Term) -> Fact:
    algebra, (inner,) = scope.algebra, term.args
    poly = total(algebra.proper(*pair) for pair in algebra.reduced(algebra.normal(inner)).items())
    rates = sorted(((monomial_term(part), weight) for part, weight in poly.items()), key=lambda pair: pair[0].order)
    powers = [(rate.args[0] if rate.op == "log" else apply("exp", rate), as_exponent(weight)) for rate, weight in rates]
    law = _as_exponential(scope, merged([], powers))
    return chained(congruent(term, scope.equal(inner, law.relation.args[0].args[0])), law)


def _log(scope: Scope, term: Term) -> Fact:
    (inner,) = term.args
    sizes = scope.algebra.sizes(*scope.identities.factors(inner))
    same = _equal_in_size(scope, inner, monomial(sizes), lambda: scope.show(apply(">", inner, 0)))
    if list(sizes.values()) == [1] and monomial(sizes).op != "exp":
        return congruent(term, same)
    law = _as_exponential(scope, sizes)
    rate, value = law.relation.args[0].args[0], law.relation.args[1]
    return Fact(apply("==", term, rate), "ln_of_exp", rate, value, inner, law, same)


def _reciprocal(scope: Scope, term: Term) -> Fact:
    below = term.args[1]
    if below.op == "mul":
        equation = apply("==", term, apply("mul", *(ONE / factor for factor in below.args)))
        return about(below.args, equation, "unfold Rdiv; rewrite !Rinv_mult; ring")
    if exponent := natural_exponent(below):
        equation = apply("==", term, (ONE / below.args[0]) ** exponent)
        return about(below.args[:1], equation, "unfold Rdiv; now rewrite !Rmult_1_l, pow_inv")
    weight, powers = scope.identities.factors(below)
    inverse = monomial({atom: -exponent for atom, exponent in powers.items()})
    inverse = inverse if weight == 1 else number(1 / weight) * inverse
    return Fact(apply("==", term, inverse), "reciprocal_is", below, inverse, scope.equal(below * inverse, ONE))


def _power(scope: Scope, term: Term) -> Fact:
    algebra, (base, exponent) = scope.algebra, term.args
    if exponent.op == "num":
        if natural_exponent(base ** abs(int(exponent.value.p))) is None:
            raise Uncovered(f"the laws of a power with the exponent {exponent}")
        return scope.identities.inverted(term) if exponent.value < 0 else _root(scope, term)
    rate = algebra.reduced(algebra.normal(exponent))
    if (value := constant_value(rate)) is not None:
        return scope.identities.at_exponent(term, value)
    if algebra.signs(base) == {1}:
        return as_exponential(scope, term)
    half = as_term(scaled(rate, fmpq(1, 2)))
    if is_integer(half) and algebra.normal(apply("abs", base)) != algebra.normal(base):
        facts = scope.integer(half), scope.equal(exponent, number(2) * half)
        return Fact(apply("==", term, apply("abs", base) ** exponent), "power_even", base, exponent, half, *facts)
    return congruent(term, scope.equal(base, as_term(algebra.normal(base))), scope.equal(exponent, as_term(rate)))


def _root(scope: Scope, term: Term) -> Fact:
    algebra, (base, exponent) = scope.algebra, term.args
    times, order = int(exponent.value.p), int(exponent.value.q)
    share = number(fmpq(1, order))
    is_positive = linear(apply(">", share, 0))
    if times > 1:
        facts = scope.show(apply(">=", base, 0)), is_positive, linear(apply("==", exponent, number(times) * share))
        return Fact(apply("==", term, (base**share) ** times), "power_times", base, times - 1, share, exponent, *facts)
    poly = algebra.normal(base)
    sizes = {ZERO: 1} if algebra.is_zero(poly) else algebra.sizes(*algebra.factor(poly))
    root = ZERO if ZERO in sizes else monomial({atom: Fraction(e, order) for atom, e in sizes.items()})
    same = _equal_in_size(scope, base, root**order, lambda: scope.show(apply(">=", base, 0)))
    facts = _not_negative(scope, root), is_positive, linear(apply("==", 1, number(order) * share))
    return Fact(apply("==", term, root), "root_of_power", base, order - 1, share, root, *facts, same)


def _abs(scope: Scope, term: Term) -> Fact:
    algebra, (inner,) = scope.algebra, term.args
    signs, poly = algebra.signs(inner), algebra.normal(inner)
    if not {-1, 1} <= signs or algebra.is_zero(poly):
        sign = scope.show(apply("<=" if -1 in signs else ">=", inner, 0))
        return about([inner], apply("==", term, -inner if -1 in signs else inner), "by_cases; lra", sign)
    weight, powers = algebra.factor(poly)
    size = number(abs(weight)) * monomial(algebra.sizes(fmpq(1), powers))
    return Fact(
        apply("==", term, size), "abs_is", inner, size, _not_negative(scope, size), scope.equal(inner**2, size**2)
    )


def _extreme(scope: Scope, term: Term) -> Fact:
    left, right = term.args
    spread = apply("abs", left - right)
    middle = number(fmpq(1, 2)) * apply("add", left, right, spread if term.op == "max" else -spread)
    return about(term.args, apply("==", term, middle), "by_cases; lra")


def _choice(scope: Scope, term: Term) -> Fact:
    condition = term.args[0]
    holds = scope.algebra.signs(difference(condition)) & RELATIONS[condition.op]
    return scope.branch(term, scope.show(condition if holds else negation(condition)))


def _floor(scope: Scope, term: Term) -> Fact:
    poly = scope.algebra.reduced(scope.algebra.normal(term.args[0]))
    wholes = {part: weight for part, weight in poly.items() if weight.q == 1 and is_integer(monomial_term(part))}
    whole, rest = as_term(wholes), apply("floor", as_term(minus(poly, wholes)))
    if rest is term:
        value = scope.box.bounds(rest).only_value
        assert value is not None  # or it would be a generator
        return linear(apply("==", term, value), *(scope.enclosures.bound(term, side, (0, value, 0)) for side in (0, 1)))
    facts = scope.integer(whole), scope.equal(term.args[0], whole + rest.args[0])
    return Fact(apply("==", term, whole + rest), "floor_shift", *term.args, whole, *rest.args, *facts)


def _log_gamma(scope: Scope, term: Term) -> Fact:
    poly, one = scope.algebra.reduced(scope.algebra.normal(term.args[0])), constant(1)
    x, before, after = map(as_term, (poly, minus(poly, one), total([poly, one])))
    if x is not term.args[0]:
        return congruent(term, scope.equal(term.args[0], x))
    if x is ONE:
        return Fact(apply("==", term, 0), "log_gamma_one")
    if poly == constant(fmpq(1, 2)):
        raise Uncovered("the value of Γ at 1/2")
    low, high = (x, after) if poly.get(UNIT, 0) < 0 else (before, x)
    at_low, at_high, step = apply("loggamma", low), apply("loggamma", high), apply("log", low)
    law = Fact(
        apply("==", apply("loggamma", low + 1), at_low + step), "log_gamma_next", low, scope.show(apply(">", low, 0))
    )
    law = chained(congruent(at_high, scope.equal(high, low + 1)), law)
    return law if high is x else linear(apply("==", term, at_high - step), law)


def _erfc(scope: Scope, term: Term) -> Fact:
    (inner,) = term.args
    reduced = as_term(scope.algebra.reduced(scope.algebra.normal(inner)))
    if reduced is not inner:
        return congruent(term, scope.equal(inner, reduced))
    if inner is ZERO:
        return Fact(apply("==", term, 1), "erfc_zero")
    return Fact(apply("==", term, number(2) - apply("erfc", -inner)), "erfc_mirrored", inner)


def _indexed(scope: Scope, term: Term) -> Fact:
    """An entry or a binder, with its indices or ends in normal form."""
    found, slot = reflexive(term), variable("the index", integer=True)
    for place, old in enumerate(term.args):
        if (new := scope.algebra.normal_index(old)) is not old:
            args = found.relation.args[1].args
            before, shape, after = (
                with_args(term, *args[:place], each, *args[place + 1 :]) for each in (old, slot, new)
            )
            parts = in_terms_of(slot, shape), old, new, scope.equal(old, new)
            found = chained(found, Fact(apply("==", before, after), "@f_equal R R", *parts))
    return found


LAWS: dict[str, Callable[[Scope, Term], Fact]] = {
    **dict.fromkeys(["at", *BINDERS], _indexed),
    **dict.fromkeys(["sin", "cos", "asin", "atan"], trigonometry.law),
    "exp": _exp,
    "log": _log,
    "div": _reciprocal,
    "pow": _power,
    "abs": _abs,
    "min": _extreme,
    "max": _extreme,
    "if": _choice,
    "floor": _floor,
    "erfc": _erfc,
    "loggamma": _log_gamma,
}
