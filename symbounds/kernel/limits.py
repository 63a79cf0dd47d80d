"""Limits as a variable u falls to 0, found from leading terms. A cancellation that hides the answer is refused."""

from typing import NamedTuple, TypeAlias

from flint import fmpq

from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions
from symbounds.kernel.errors import ProofError
from symbounds.kernel.polynomials import Exponent, Monomial, Poly, as_term, constant, minus, scaled, total
from symbounds.kernel.terms import PI, Term, apply

# A product of exp(c / u^k) for levels k > 0, of (1/u)^c for level 0, and of log(1/u)^c for level -1, as {level: c}.
Scale: TypeAlias = dict[Exponent, Poly]
_CONTINUOUS = ("erfc", "loggamma", "polygamma", "sin", "cos", "asin", "atan")  # wherever they are defined


class Leading(NamedTuple):
    """(weight + o(1)) * scale. The weight is free of u, and may be zero."""

    weight: Poly
    scale: Scale


def limit(term: Term, u: Term, context: Context) -> Term:
    """The finite limit of a smoothed term, at each point of the context where it is defined for all small u > 0."""
    finder = _Finder(u, context.assume(apply(">", u, 0)))
    poly = total(finder.without_noise(monomial, weight) for monomial, weight in finder.normal(term).items())
    return as_term(finder.finite_limit(poly))


class _Finder:
    def __init__(self, u: Term, context: Context) -> None:
        self.u, self.context, self.algebra, self.normal = u, context, context.algebra, context.algebra.normal

    def without_noise(self, monomial: Monomial, weight: fmpq) -> Poly:
        """In a fixed multiple of log(a), put a's leading term for a: the error vanishes, and the logs may cancel."""
        fixed, moving = self._separate(monomial, weight)
        if len(moving) != 1 or moving[0][0].op != "log" or moving[0][1] != 1:
            return {monomial: weight}
        lead = self._positive_leading(moving[0][0].args[0])
        parts = [self.algebra.times(c, self.normal(self._log_of_level(k))) for k, c in lead.scale.items()]
        return self.algebra.times(fixed, total([self.normal(apply("log", as_term(lead.weight))), *parts]))

    def finite_limit(self, poly: Poly) -> Poly:
        lead = self._leading(poly)
        growth = self._compare(lead.scale, {})
        if growth > 0:
            raise ProofError(f"no finite limit of {as_term(poly)} is evident")
        return lead.weight if growth == 0 else {}

    def _log_of_level(self, level: Exponent) -> Term:
        if level > 0:
            return self.u**-level
        return -apply("log", self.u) if level == 0 else apply("log", self._log_of_level(0))

    def _separate(self, monomial: Monomial, weight: fmpq) -> tuple[Poly, list[tuple[Term, Exponent]]]:
        moving = sorted((pair for pair in monomial if self.u in pair[0].variables), key=lambda pair: pair[0].order)
        return {monomial.difference(moving): weight}, moving

    def _require(self, op: str, poly: Poly) -> None:
        if not self.context.glance(apply(op, as_term(poly), 0)):
            raise ProofError(f"the limit needs {as_term(poly)} {op} 0, which is not evident")

    def _sign(self, poly: Poly) -> int:
        if self.context.glance(apply(">", as_term(poly), 0)):
            return 1
        self._require("<", poly)
        return -1

    def _compare(self, first: Scale, second: Scale) -> int:
        for level in sorted({*first, *second}, reverse=True):
            gap = minus(first.get(level, {}), second.get(level, {}))
            if not self.algebra.is_zero(gap):
                return self._sign(gap)
        return 0

    def _leading(self, poly: Poly) -> Leading:
        leads = [self._of_monomial(*pair) for pair in poly.items()] or [Leading({}, {})]
        best = leads[0]
        for lead in leads[1:]:
            order = self._compare(lead.scale, best.scale)
            best = lead if order > 0 else best if order < 0 else Leading(total([best.weight, lead.weight]), best.scale)
        return best

    def _positive_leading(self, term: Term) -> Leading:
        lead = self._leading(self.normal(term))
        self._require(">", lead.weight)
        return lead

    def _of_monomial(self, monomial: Monomial, weight: fmpq) -> Leading:
        fixed, moving = self._separate(monomial, weight)
        scale: Scale = {}
        for atom, exponent in moving:
            lead = self._of_atom(atom)
            if exponent < 0:  # a root needs no such check: its atom is not negative, and so neither is the weight
                self._require("!=", lead.weight)
            fixed = self.algebra.times(fixed, self.algebra.power(lead.weight, exponent))
            for level, rate in lead.scale.items():
                scale[level] = total([scale.get(level, {}), scaled(rate, exponent)])
        return Leading(fixed, {level: rate for level, rate in scale.items() if rate})

    def _of_atom(self, atom: Term) -> Leading:
        if atom is self.u:
            return Leading(constant(1), {0: constant(-1)})
        if atom.op in ("add", "neg"):
            return self._leading(self.normal(atom))
        if atom.op == "log":
            return self._of_log(atom.args[0])
        if atom.op == "pow":
            self._positive_leading(atom.args[0])
            return self._of_exp(self.normal(atom.args[1] * apply("log", atom.args[0])))
        argument = self.normal(atom.args[-1])
        if atom.op == "exp":
            return self._of_exp(argument)
        lead = self._leading(argument)
        if atom.op == "abs":
            return Leading(self.normal(apply("abs", as_term(lead.weight))), lead.scale)
        if atom.op == "erfc" and self._compare(lead.scale, {}) > 0:
            x = atom.args[0]
            tail = apply("exp", -(x**2)) / (x * apply("sqrt", PI))
            return self._leading(self.normal(tail) if self._sign(lead.weight) > 0 else constant(2))
        if atom.op in ("sin", "asin", "atan") and self._compare(lead.scale, {}) < 0:  # each is v to first order
            return lead
        if atom.op in ("sin", "cos") and self._compare(lead.scale, {}) > 0:  # what is bounded is o(log(1/u))
            return Leading({}, {-1: constant(1)})
        if atom.op == "atan" and self._compare(lead.scale, {}) > 0:
            return Leading(self.normal(PI * self._sign(lead.weight) / 2), {})
        if atom.op not in _CONTINUOUS:
            raise ProofError(f"the limit of {atom} is not evident")
        value = apply(atom.op, *atom.args[:-1], as_term(self.finite_limit(argument)))
        if not all(map(self.context.glance, conditions(value, self.context))):
            raise ProofError(f"the limit needs {value} to be defined, which is not evident")
        return Leading(self.normal(value), {})

    def _of_log(self, argument: Term) -> Leading:
        weight, scale = self._positive_leading(argument)
        if not scale:  # log(1 + v) is v to first order
            near_one = weight == constant(1)
            return self._leading(self.normal(argument - 1 if near_one else apply("log", as_term(weight))))
        level = max(scale)
        if level < 0:
            raise ProofError("the limit of an iterated logarithm is not evident")
        return Leading(scale[level], {0: scaled(constant(1), level)} if level > 0 else {-1: constant(1)})

    def _of_exp(self, rate: Poly) -> Leading:
        scale: Scale = {}
        bounded = []
        for monomial, weight in rate.items():
            fixed, moving = self._separate(monomial, weight)
            if moving == [(apply("log", self.u), 1)]:
                scale[0] = minus(scale.get(0, {}), fixed)
            elif len(moving) == 1 and moving[0][0] is self.u and moving[0][1] < 0:
                scale[-moving[0][1]] = total([scale.get(-moving[0][1], {}), fixed])
            else:
                bounded.append({monomial: weight})
        return Leading(self.normal(apply("exp", as_term(self.finite_limit(total(bounded))))), scale)
