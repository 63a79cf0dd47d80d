"""Simplifying a formula for print, with its terms left in their author's order."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress

import sympy
from flint import fmpq

from symbounds.kernel.balls import working_precision
from symbounds.kernel.certificates import replay
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions
from symbounds.kernel.errors import InputError, LimitError, ProofError, UndecidedError, UndefinedError
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.polynomials import as_term, product_term
from symbounds.kernel.terms import (
    ONE,
    RELATIONS,
    ZERO,
    E,
    Statement,
    Term,
    apply,
    difference,
    evaluated_parts,
    is_integer,
    negation,
    number,
    rewrite,
    substitute,
    subterms,
    with_args,
)
from symbounds.prover.search import prove_statement
from symbounds.syntax.conditionals import is_indicator
from symbounds.syntax.symbolic import from_sympy, to_sympy
from symbounds.syntax.write.text import to_text

_BITS = 512
_LONGEST_NUMBER = 9  # characters; a power or a factorial that comes to more is left as written
_MAX_EXPANDED = 500  # summands that SymPy may be made to multiply out
_MAX_FACTORED_BITS = 128  # of a coefficient; to factor, SymPy first looks for a prime that is longer still
_SECONDS_FOR_A_SIGN = 1
_WITH_SPECIAL_VALUES = ("polygamma", "loggamma", "sin", "cos", "tan", "asin", "acos", "atan")
_AFTER_FRACTION = ("log", "loggamma", "if", "tanh", "min", "max", "binomial", "exp")

Powers = dict[Term, int]


class Simplifier:
    """Rewrites terms to equal ones, wherever the conditions hold. The parts of ``keep`` stay as they were written."""

    def __init__(self, conditions: Iterable[Term], keep: Iterable[Term] = ()) -> None:
        self.conditions = tuple(conditions)
        with working_precision(_BITS):
            self._context = Context(*self.conditions)
        self._kept = set(subterms(*keep))
        self._results: dict[Term, Term] = {}
        self._signs: dict[Term, int | None] = {}

    def __call__(self, term: Term) -> Term:
        if term not in self._results:
            self._results[term] = self._step(with_args(term, *map(self, term.args)) if term.args else term)
        return self._results[term]

    def assuming(self, *conditions: Term) -> Simplifier:
        return Simplifier((*self.conditions, *conditions), self._kept)

    def solved(self, term: Term) -> Term:
        """A term without the variables that an equation among the conditions gives in terms of others."""
        for equation in (condition for condition in self.conditions if condition.op == "=="):
            gap = difference(equation)
            for name in sorted(gap.variables, key=lambda name: name.name):
                with suppress(InputError):
                    rest = self.normal(substitute(gap, {name: ZERO}))
                    slope = self.normal((gap - rest) / name)
                    if slope.op == "num" and slope is not ZERO:
                        term = substitute(term, {name: self(-rest / slope)})
                        break
        return self(term)

    def normal(self, term: Term) -> Term:
        """The kernel's normal form, or the term itself if it has none."""
        algebra = self._context.algebra
        with working_precision(_BITS), suppress(LimitError, UndefinedError):
            return self(as_term(algebra.reduced(algebra.normal(term))))
        return term

    def factorised(self, term: Term) -> Term:
        """The kernel's factorisation, which sees that e^(2x) - 1 is a difference of squares."""
        algebra = self._context.algebra
        with working_precision(_BITS), suppress(LimitError, UndefinedError):
            weight, powers = algebra.factor(algebra.normal(term))
            return self(number(weight) * product_term(powers))
        return term

    def proves(self, relation: Term, timeout: float = _SECONDS_FOR_A_SIGN) -> bool:
        """Whether the kernel accepts a proof that a relation is defined and true throughout the domain."""
        with suppress(ProofError, InputError):
            replay(prove_statement(Statement(self.conditions, (relation,)), timeout=timeout))
            return True
        return False

    def proved_sign(self, term: Term) -> int | None:
        """The sign throughout the domain, with the prover's help where it is not plain."""
        if term not in self._signs:
            sign = 0 if self.decide(apply("==", term, 0)) else self.sign(term)
            if sign is None and term.variables:
                sign = next((sign for sign, op in ((1, ">"), (-1, "<")) if self.proves(apply(op, term, 0))), None)
            self._signs[term] = sign
        return self._signs[term]

    def decide(self, relation: Term) -> bool | None:
        """Whether a relation holds throughout the domain, or fails throughout; None if neither is plain."""
        if not relation.variables:
            with suppress(InputError, UndecidedError):
                return holds(relation, {})
            return None
        with working_precision(_BITS):
            if self._context.shows(relation):
                return True
            return False if self._context.shows(negation(relation)) else None

    def sign(self, term: Term) -> int | None:
        if term.op in ("pow", "div") and self.sign(term.args[0]) == 1:
            return 1 if term.op == "pow" else self.sign(term.args[1])
        return 1 if self.decide(apply(">", term, 0)) else -1 if self.decide(apply("<", term, 0)) else None

    def neatest(self, term: Term) -> Term:
        """A term, or its expansion or factorisation if that is enough shorter to be worth a change of order."""
        plain = self(term)
        if not plain.args or _expanded_length(plain) > _MAX_EXPANDED:
            return plain
        normal = self.normal(plain)
        if not normal.args:
            return normal
        shortest = min(map(self, _rearrangements(plain)), key=lambda form: form.size)
        return shortest if 4 * shortest.size <= 3 * plain.size else plain

    def _step(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op in ("real", "int") and (only := self._context.box.bounds(term).only_value) is not None:
            return number(only)
        if op == "if" and (truth := self.decide(args[0])) is not None:
            return args[1] if truth else args[2]
        if op in ("min", "max"):
            for first, second in (args, args[::-1]):
                if self.decide(apply("<=" if op == "min" else ">=", first, second)):
                    return first
        if term in self._kept or op in RELATIONS or not args or op == "at":
            return term
        if op == "add":
            return _collected(term)
        if op in ("mul", "div", "neg") or (op == "pow" and _small_integer(args[1]) is not None):
            return _product(*_factored(term))
        value = None if term.variables else _exact_value(term)
        return self._function(term) if value is None else value

    def _function(self, term: Term) -> Term:
        op, first, last = term.op, term.args[0], term.args[-1]
        if op in ("floor", "ceil") and is_integer(first):
            return first
        if op == "log" and (first is E or first.op == "exp"):
            return ONE if first is E else first.args[0]
        if op == "log" and first.op == "pow" and self.sign(first.args[0]) == 1 and first.args[1].variables:
            return self._step(first.args[1] * self._step(apply("log", first.args[0])))
        if op == "log" and first.op == "div" and first.args[0] is ONE:
            return -apply("log", first.args[1])
        if op == "binomial" and (last is ZERO or last is first or last is ONE):
            return first if last is ONE else ONE
        if op == "pow" and (first is ONE or last is number(fmpq(1, 2))):
            return ONE if first is ONE else self._step(apply("sqrt", first))
        if op == "pow" and last.value < 0:
            return self._step(ONE / self._step(first ** number(-last.value)))
        if op == "abs" and (sign := self.sign(first)):
            return first if sign > 0 else self._step(-first)
        if op in _WITH_SPECIAL_VALUES and not term.variables and term.size < 20:
            return self._special_value(term)
        if op == "if" and term.args[1] is last:
            return last
        return self._exponential(first) if op == "exp" else term

    def _special_value(self, term: Term) -> Term:
        """Such as pi/4 for atan(1), from SymPy's tables."""
        with suppress(InputError):
            value = from_sympy(to_sympy(term))
            if all(part.op not in _WITH_SPECIAL_VALUES for part in subterms(value)) and value.size < 12:
                return value
        return term

    def _exponential(self, exponent: Term) -> Term:
        """e to a power, with the logarithms in the power taken out as factors."""
        factors, rest = [], []
        for weight, summand in _summands(exponent):
            coefficient, powers = _factored(summand)
            logarithms = [base for base in powers if base.op in ("log", "loggamma")]
            if len(logarithms) == 1 and powers.pop(logarithms[0]) == 1:
                (base,) = logarithms[0].args
                base = base if logarithms[0].op == "log" else self(apply("factorial", base - 1))
                factors.append(self._step(base ** _product(weight * coefficient, powers)))
            else:
                rest.append(summand if weight == 1 else -summand)
        if not factors:
            return E if exponent is ONE else apply("exp", exponent)
        if rest:
            factors.append(self._exponential(_collected(apply("add", ZERO, *rest))))
        return _product(*_factored(apply("mul", ONE, *factors)))


def requirements(term: Term) -> list[Term]:
    """Relations that hold wherever a term is defined."""
    context = Context()
    parts = (part for part in evaluated_parts(term, set()) if part.op != "pow" or not part.args[1].variables)
    with working_precision(_BITS):
        return list(dict.fromkeys(need for part in parts for need in conditions(part, context) if need.variables))


def _small_integer(term: Term) -> int | None:
    return int(term.value.p) if term.op == "num" and term.value.q == 1 and abs(term.value) <= 1000 else None


def _is_short(value: fmpq) -> bool:
    return len(to_text(number(value))) <= _LONGEST_NUMBER


def _exact_value(term: Term) -> Term | None:
    """The rational value of a term without variables, if it has one that is no harder to read."""
    with suppress(InputError, UndecidedError):
        value = evaluate(term, {}, _BITS)
        is_rounded = term.op in ("floor", "ceil", "abs")
        if isinstance(value, fmpq) and (is_rounded or _is_short(value)) and (term.op != "factorial" or value <= 120):
            return number(value)
    return None


def _factored(term: Term) -> tuple[fmpq, Powers]:
    """A term as a rational coefficient times whole powers of other terms, in order of appearance."""
    if term.op == "num":
        return term.value, {}
    exponent = _small_integer(term.args[1]) if term.op == "pow" else None
    exponents = {"neg": [1], "mul": [1] * len(term.args), "div": [1, -1]}.get(term.op, [])
    coefficient, powers = fmpq(-1 if term.op == "neg" else 1), Powers()
    for arg, power in zip(term.args, exponents if exponent is None else [exponent], strict=False):
        scale, inner = _factored(arg)
        too_long = abs(power) > 1 and (scale.height_bits() > 10_000 or not _is_short(scale ** abs(power)))
        if (scale == 0 and power < 0) or too_long:
            return fmpq(1), {term: 1}
        coefficient *= scale**power
        for base, times in inner.items():
            powers[base] = powers.get(base, 0) + times * power
    if not exponents and exponent is None:
        return coefficient, {term: 1}
    return coefficient, {base: times for base, times in powers.items() if times}


def _product(coefficient: fmpq, powers: Powers) -> Term:
    """The inverse of ``_factored``: one fraction, followed by the functions that it multiplies."""
    if coefficient == 0 or not powers:
        return number(coefficient)
    size = abs(coefficient)
    is_decimal = "/" not in to_text(number(size))
    top, bottom = (size, fmpq(1)) if is_decimal else (fmpq(size.p), fmpq(size.q))
    above = [base if times == 1 else base**times for base, times in powers.items() if times > 0]
    below = [base if times == -1 else base**-times for base, times in powers.items() if times < 0]
    indicators = list(filter(is_indicator, above))
    above = [factor for factor in above if factor not in indicators]
    after = [factor for factor in above if factor.op in _AFTER_FRACTION]
    before = [factor for factor in above if factor.op not in _AFTER_FRACTION]
    if below and not before:
        before, after = after, []
    if not (before or below):
        front = [number(size)] * (size != 1)
    else:
        front = [number(top)] * (top != 1) + before
        if below or bottom != 1:
            front = [_joined(front) / _joined([number(bottom)] * (bottom != 1) + below)]
    product = _joined(indicators + front + after if before or below else front + indicators + after)
    return product if coefficient > 0 else -product


def _joined(factors: list[Term]) -> Term:
    return apply("mul", *factors) if len(factors) > 1 else factors[0] if factors else ONE


def _summands(term: Term, weight: int = 1) -> Iterator[tuple[int, Term]]:
    """The parts of a sum, each with 1 or -1."""
    if term.op == "add" or term.op == "neg":
        for arg in term.args:
            yield from _summands(arg, -weight if term.op == "neg" else weight)
    else:
        yield weight, term


def _collected(total: Term) -> Term:
    """A sum with like terms added up, each where the first of them stood."""
    like: dict[frozenset[tuple[Term, int]], list[tuple[int, Term]]] = {}
    for weight, summand in _summands(total):
        if summand is not ZERO:
            like.setdefault(frozenset(_factored(summand)[1].items()), []).append((weight, summand))
    collected = []
    for (weight, first), *others in like.values():
        if others or first.op == "num":
            coefficient = sum((sign * _factored(part)[0] for sign, part in [(weight, first), *others]), fmpq(0))
            collected.append(_product(coefficient, _factored(first)[1]))
        else:
            collected.append(first if weight == 1 else -first)
    collected = [summand for summand in collected if summand is not ZERO]
    if collected and collected[0].value < 0:
        collected.append(collected.pop(0))
    return apply("add", *collected) if len(collected) > 1 else collected[0] if collected else ZERO


def _is_arithmetic(term: Term) -> bool:
    return term.op in ("num", "add", "mul", "neg", "div") or (
        term.op == "pow" and abs(_small_integer(term.args[1]) or 99) <= 12
    )


def is_expandable(term: Term) -> bool:
    """Whether SymPy could multiply every part out in good time."""
    return not any(
        _expanded_length(part) > _MAX_EXPANDED or (part.op == "pow" and part.args[0].args and part.args[1].value > 50)
        for part in subterms(term)
    )


def _expanded_length(term: Term) -> int:
    """About how many summands a term has once it is multiplied out."""
    if not (term.args and _is_arithmetic(term)):
        return 1
    lengths = [_expanded_length(arg) for arg in term.args]
    if term.op == "pow":
        return math.comb(lengths[0] + abs(int(term.args[1].value.p)) - 1, lengths[0] - 1)
    return sum(lengths) if term.op == "add" else math.prod(lengths)


def in_usual_order(term: Term) -> Term:
    """SymPy puts a number first in a sum; people put it last, and begin with a term that is added."""
    if term.op != "add":
        return term
    return apply("add", *sorted(term.args, key=lambda arg: (_factored(arg)[0] < 0, arg.op == "num")))


def _rearrangements(term: Term) -> list[Term]:
    """SymPy's expanded and factored forms. It sees only arithmetic: all else is hidden from it behind symbols."""
    atoms = [part for part in subterms(term) if not _is_arithmetic(part)]
    symbols = {atom: sympy.Symbol(f"a{place:04}") for place, atom in enumerate(atoms)}
    originals = {from_sympy(symbol): atom for atom, symbol in symbols.items()}
    expression = to_sympy(term, symbols)

    forms = [sympy.expand(expression)]
    if all(part.value.height_bits() <= _MAX_FACTORED_BITS for part in subterms(term)):
        forms.append(sympy.factor(expression))
    return [rewrite(from_sympy(form), lambda part: originals.get(part, in_usual_order(part))) for form in forms]
