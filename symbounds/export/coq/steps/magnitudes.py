"""Constants that are too long to write out, or too large for the kernel's intervals."""

from __future__ import annotations

from flint import arb, fmpq

from symbounds.export.coq.facts import Fact, Lemma, chained, flipped, in_terms_of, linear, reflexive
from symbounds.export.coq.functions.constants import error_size
from symbounds.export.coq.functions.table import FAR_LOGARITHMS
from symbounds.export.coq.functions.unfolding import unfolded
from symbounds.export.coq.scopes import Scope
from symbounds.export.coq.steps.calculus import in_pairs
from symbounds.export.coq.steps.sums import when_empty
from symbounds.export.coq.wording.notation import Uncovered, natural_exponent, written
from symbounds.kernel.balls import magnitude
from symbounds.kernel.boxes import Box
from symbounds.kernel.intervals import Interval
from symbounds.kernel.points import evaluate
from symbounds.kernel.rules import BITS
from symbounds.kernel.terms import (
    Term,
    apply,
    body_at,
    fresh_index,
    number,
    subterms,
    with_args,
)

MAX_BOUNDED_TERMS = 15_000
_STRETCH = 40  # terms in one call of Interval
_COMPUTED = ("num", "int", "e", "pi", "add", "mul", "neg", "div", "exp", "log", "sqrt", "abs", "sin", "cos", "atan")


def is_computable(binder: Term) -> bool:
    """Whether it is a sum, between numerals, whose terms Interval can bound."""
    index = fresh_index(binder)
    box = Box([(index, Interval(*((0, end.value, 0) for end in binder.args)))])

    def is_known(part: Term) -> bool:
        if part.op != "pow":
            return part.op in _COMPUTED
        base = part.args[0]
        is_linear = all(each.op in ("num", "int", "add", "neg") for each in subterms(base))
        return natural_exponent(part) is not None or (is_linear and box.bounds(base).signs == {1})

    return binder.op == "sum" and all(map(is_known, subterms(body_at(binder, index))))


def sum_bounds(scope: Scope, total: Term, bits: int) -> list[Fact]:
    """A bound on either side of a sum that ``is_computable``, a stretch of terms at a time."""
    low, high = (int(end.value.p) for end in total.args)
    if high - low >= MAX_BOUNDED_TERMS:
        raise Uncovered(f"a counterexample with a sum of more than {MAX_BOUNDED_TERMS:,} terms")
    index, start = fresh_index(total), number(low)
    body, so_far = body_at(total, index), with_args(total, start, number(low - 1))
    function, empty = in_terms_of(index, body), when_empty(so_far, linear(apply("<", low - 1, low)))
    bounds = [linear(apply(op, so_far, 0), empty) for op in (">=", "<=")]
    opening = f"set (f := {function.text}); cbv - [f IZR Rplus Rle]; unfold f"
    opening += "; rewrite ?power_positive by lra" * ("power" in function.text)
    for first in range(low, high + 1, _STRETCH):
        last = min(first + _STRETCH - 1, high)
        least, most, precision = _stretch_bounds(total, first, last, bits)
        place = f"{last - first + 1} ({last})"
        tactic = f"{opening}; interval with (i_prec {precision})"
        within = Lemma(f"{written(least)} <= stretch {place} {function.text} <= {written(most)}", tactic)
        so_far = with_args(total, start, number(last))
        facts = scope.integer(start), linear(apply("<=", start, number(first - 1) + 1)), "eq_refl"
        parts = start, function, f"{place} ({first - 1})"
        longer = Fact(None, "sum_stretch", *parts, *facts)
        for side, edge in enumerate((least, most)):
            known = bounds[side].relation
            gained = apply(known.op, so_far, known.args[1].value + edge.value)
            sums = linear(apply("==", gained.args[1], known.args[1] + edge))
            lemma = ("sum_above", "sum_below")[side] + " _" * 7
            bounds[side] = Fact(gained, lemma, longer, bounds[side], within, sums)
    return bounds


def _stretch_bounds(total: Term, first: int, last: int, bits: int) -> tuple[Term, Term, int]:
    """Two numbers around the sum from first to last, and a precision at which Interval will see that."""
    value = arb(evaluate(with_args(total, number(first), number(last)), {}, 4 * BITS))
    size = -bits if value.contains(0) else max(magnitude(value), -bits)  # a smaller sum is bounded no more closely
    unit = fmpq(2) ** (size - bits)
    least, most = (value.lower().fmpq() / unit).floor() - 1, (value.upper().fmpq() / unit).ceil() + 1
    lost = max(error_size(body_at(total, number(end)) + 0, BITS) for end in (first, last))
    return number(least * unit), number(most * unit), bits + 20 + lost + max(0, -size)


def by_logarithms(scope: Scope, relation: Term) -> Fact | None:
    """A comparison of constants, with the logarithms in it taken apart, or else by those of its sides."""
    if (found := _knowing_logarithms(scope, relation).shown(relation)) is not None:
        return found
    if relation.op in ("==", "!=") or any(scope.box.bounds(side).signs != {1} for side in relation.args):
        return None
    small, large = (_as_exponential(scope, side) for side in relation.args[:: 1 if relation.op[0] == "<" else -1])
    powers = small.relation.args[0], large.relation.args[0]
    rates = [power.args[0] for power in powers]
    if (less := _knowing_logarithms(scope, *rates).shown(apply("<", *rates))) is None:
        return None
    return linear(
        relation, Fact(apply("<", *powers), "exp_increasing", *rates, less), small, large, whole=relation.args
    )


def _knowing_logarithms(scope: Scope, *terms: Term) -> Scope:
    for log in (part for part in subterms(*terms) if part.op == "log"):
        (inner,) = log.args
        if inner.op in FAR_LOGARITHMS and (is_far := scope.shown(apply(">", *inner.args, 1))) is not None:
            lemma, bounds = FAR_LOGARITHMS[inner.op]
            (least, most), both = bounds(*inner.args), Fact(None, lemma, *inner.args, is_far)
            scope = scope.supposing(
                Fact(apply("<=", least, log), "proj1", both), Fact(apply("<=", log, most), "proj2", both)
            )
        elif inner.op in ("mul", "div", "pow", "factorial", "binomial"):
            power = _as_exponential(scope, inner)
            if (rate := power.relation.args[0].args[0]) is not log:
                same = Fact(apply("==", log, rate), "ln_of_exp", rate, inner, inner, power, reflexive(inner))
                scope = scope.supposing(same)
    return scope


def _as_exponential(scope: Scope, term: Term) -> Fact:
    """That exp of something is the term, with products and powers taken apart."""
    op, args = term.op, in_pairs(term).args

    def found(rate: Term, *parts: str | Term | Fact) -> Fact:
        return Fact(apply("==", apply("exp", rate), term), *parts)

    if op == "exp":
        return reflexive(term)
    if op in ("e", "div", "sqrt", "factorial", "binomial") and (equation := unfolded(term)) is not None:
        return chained(_as_exponential(scope, equation.relation.args[1]), flipped(equation))
    parts = {"mul": args, "div": args[1:], "pow": args[:1]}.get(op, ())
    if not parts or any(scope.box.bounds(part).signs != {1} for part in parts):
        return found(apply("log", term), "exp_ln", term, scope.show(apply(">", term, 0)))
    facts = [_as_exponential(scope, part) for part in parts]
    rates = [fact.relation.args[0].args[0] for fact in facts]
    if op == "mul":
        return found(rates[0] + rates[1], "exp_of_sum", *rates, *parts, *facts)
    if op == "div":
        return found(-rates[0], "exp_of_opposite", *rates, *parts, *facts)
    if (times := natural_exponent(term)) is not None:
        return found(args[1] * rates[0], f"exp_times {times}", *rates, *parts, *facts)
    return found(args[1] * rates[0], "exp_of_share", *rates, *args, *facts)
