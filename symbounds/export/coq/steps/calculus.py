"""Derivatives and continuity, by the rules for sums, products and compositions."""

from __future__ import annotations

from symbounds.export.coq.facts import Fact, Function, Phrase, in_terms_of, placeholder
from symbounds.export.coq.functions.constants import rational_value
from symbounds.export.coq.functions.table import SLOPES
from symbounds.export.coq.functions.unfolding import unfolded
from symbounds.export.coq.scopes import Scope
from symbounds.export.coq.wording.conditions import Condition
from symbounds.export.coq.wording.notation import Uncovered, natural_exponent
from symbounds.kernel.terms import ONE, ZERO, Term, apply, is_integer, number, with_args


def in_pairs(term: Term) -> Term:
    """The same to Coq, with no more than two arguments."""
    if term.op in ("add", "mul") and len(term.args) > 2:
        return apply(term.op, apply(term.op, *term.args[:-1]), term.args[-1])
    return term


def plainer(scope: Scope, term: Term) -> Fact | None:
    """That a term is, for every value of its first argument, one whose operator has rules here."""
    if term.op == "pow" and term.args[1].op != "num" and (value := rational_value(term.args[1])) is not None:
        return scope.identities.at_exponent(term, value)
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].value < 0 and term.args[1].value.q == 1:
        return scope.identities.inverted(term)
    return unfolded(term)


def inner_of(term: Term) -> Term:
    return term.args[term.op == "div"]


def outer_of(term: Term, inner: Term) -> Term:
    """The function of one argument that the term applies, at another argument."""
    return ONE / inner if term.op == "div" else with_args(term, inner, *term.args[1:])


def shape_of(term: Term) -> Phrase:
    return in_terms_of(placeholder(0), outer_of(term, placeholder(0)))


def outer_slope(scope: Scope, term: Term) -> tuple[Term, Fact]:
    """The derivative of a function of one argument, at its argument."""
    op, u = term.op, inner_of(term)
    if op == "div":
        return -(term**2), Fact(None, "slope_reciprocal", u, scope.show(apply("!=", u, 0)))
    if (n := natural_exponent(term)) is not None:
        return number(n) * u ** max(n - 1, 0), Fact(None, "slope_pow", n, u)
    if op == "pow":
        exponent = term.args[1]
        slope = exponent * u ** (exponent - 1)
        if is_integer(exponent) and scope.shown(apply(">", u, 0)) is None:
            return slope, Fact(None, "slope_whole_power", exponent, u, scope.integer(exponent), _at_zero(scope, term))
        return slope, Fact(None, "slope_power", exponent, u, scope.show(apply(">", u, 0)))
    if op not in SLOPES:
        raise Uncovered("the derivative of Γ" if op == "loggamma" else f"the derivative of {op}")
    lemma, at, limits = SLOPES[op]
    return at(u), Fact(None, lemma, u, *(scope.show(apply(order, u, limit)) for order, limit in limits))


def _at_zero(scope: Scope, power: Term) -> Fact:
    base, exponent = power.args
    return scope.satisfy(Condition(apply(">=", exponent, 0), (apply("==", base, 0),)))


def differentiated(scope: Scope, term: Term, x: Term, wanted: Term) -> Fact:
    """That the term's derivative in x is the wanted one."""
    slope, fact = _Derivatives(scope, x).of(term)
    return Fact(None, "slope_is", in_terms_of(x, term), x, slope, wanted, fact, scope.equal(slope, wanted))


class _Derivatives:
    def __init__(self, scope: Scope, x: Term) -> None:
        self.scope, self.x = scope, x
        self._found: dict[Term, tuple[Term, Fact]] = {}

    def of(self, term: Term) -> tuple[Term, Fact]:
        if term not in self._found:
            self._found[term] = self._of(in_pairs(term))
        return self._found[term]

    def _of(self, term: Term) -> tuple[Term, Fact]:
        x = self.x
        if term is x:
            return ONE, Fact(None, "derivable_pt_lim_id", x)
        if x not in term.variables:
            return ZERO, Fact(None, "derivable_pt_lim_const", term, x)
        if (equation := plainer(self.scope, term)) is not None:
            same = equation.relation.args[1]
            slope, fact = self.of(same)
            functions = in_terms_of(x, same), in_terms_of(x, term)
            return slope, Fact(None, "slope_of_same", *functions, x, slope, Function([x], [], equation), fact)
        if term.op in ("add", "mul"):
            (left, right), ((da, of_left), (db, of_right)) = term.args, map(self.of, term.args)
            rule, slope = ("plus", da + db) if term.op == "add" else ("mult", da * right + left * db)
            functions = in_terms_of(x, left), in_terms_of(x, right)
            return slope, Fact(None, f"derivable_pt_lim_{rule}", *functions, x, da, db, of_left, of_right)
        inner = inner_of(term)
        slope, fact = self.of(inner)
        if term.op == "neg":
            return -slope, Fact(None, "derivable_pt_lim_opp", in_terms_of(x, inner), x, slope, fact)
        outer, of_outer = outer_slope(self.scope, term)
        functions = in_terms_of(x, inner), shape_of(term)
        return outer * slope, Fact(None, "derivable_pt_lim_comp", *functions, x, slope, outer, fact, of_outer)


def outer_continuity(scope: Scope, term: Term) -> Fact:
    """That a function of one argument is continuous at its argument."""
    u = inner_of(term)
    if term.op == "pow" and not is_integer(term.args[1]) and scope.shown(apply(">", u, 0)) is None:
        return Fact(None, "power_is_continuous", term.args[1], u, scope.show(apply(">=", u, 0)), _at_zero(scope, term))
    if term.op == "asin" and not (scope.shown(apply(">", u, -1)) and scope.shown(apply("<", u, 1))):
        return Fact(None, "asin_is_continuous", u)
    slope, fact = outer_slope(scope, term)
    return Fact(None, "smooth_is_continuous", shape_of(term), u, slope, fact)


def continuous(scope: Scope, term: Term, x: Term, way: Phrase) -> Fact:
    """That a term tends to its value at x, along any way there."""
    term = in_pairs(term)
    if term is x:
        return Fact(None, "lim_x", way, x)
    if x not in term.variables:
        return Fact(None, "tends_constant", way, term, x)
    if (equation := plainer(scope, term)) is not None:
        same = equation.relation.args[1]
        parts = in_terms_of(x, term), in_terms_of(x, same), way, x
        return Fact(None, "continuous_same", *parts, Function([x], [], equation), continuous(scope, same, x, way))
    if term.op in ("add", "mul", "neg"):
        rule = {"add": "limit_plus", "mul": "limit_mul", "neg": "limit_Ropp"}[term.op]
        functions = (in_terms_of(x, arg) for arg in term.args)
        return Fact(None, rule, *functions, way, *term.args, x, *(continuous(scope, arg, x, way) for arg in term.args))
    inner = inner_of(term)
    facts = outer_continuity(scope, term), continuous(scope, inner, x, way)
    return Fact(None, "tends_through", shape_of(term), in_terms_of(x, inner), way, inner, x, *facts)
