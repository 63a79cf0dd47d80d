"""Formulas as a person would write them. A new form is shown only if the kernel's normal forms equate it to the old."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias

from flint import fmpq

from symbounds.export.forms import product_of
from symbounds.kernel.balls import working_precision
from symbounds.kernel.contexts import Context
from symbounds.kernel.effort import at_most
from symbounds.kernel.errors import InputError, ProofError, UndefinedError
from symbounds.kernel.indices import universal_range
from symbounds.kernel.polynomials import as_term, constant_value, product_term
from symbounds.kernel.rules import BITS
from symbounds.kernel.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Statement,
    Term,
    apply,
    bind,
    body_at,
    kind,
    negation,
    number,
    subterms,
    variable,
)
from symbounds.syntax.folding import fold
from symbounds.syntax.named import as_call

_EFFORT = 400_000
_LARGEST = 3000  # parts of a term that is worth the work
_HIGHEST_POWER = 64
_MOST_HYPOTHESES = 30
_CONVERSE = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}

Product: TypeAlias = tuple[fmpq, dict[Term, int]]


@contextmanager
def if_easy() -> Iterator[None]:
    """Work with normal forms that is given up, and the code after it run, if it fails or takes long."""
    with suppress(InputError, ProofError, UndefinedError, ZeroDivisionError), at_most(_EFFORT), working_precision(BITS):
        yield


def are_equal(first: Term, second: Term, context: Context) -> bool:
    with if_easy():
        return first is second or context.algebra.is_zero(context.algebra.normal(first - second))
    return False


def is_evident(relation: Term, context: Context) -> bool:
    with if_easy():
        return context.shows(relation)
    return False


def factored(term: Term, context: Context) -> Term | None:
    with if_easy():
        weight, powers = context.algebra.factor(context.algebra.normal(term))
        return number(weight) * product_term(powers) if powers else number(weight)
    return None


def constant_ratio(first: Term, second: Term, context: Context) -> fmpq:
    """The number by which the second is multiplied to give the first; 0 if there is none."""
    if first is second:
        return fmpq(1)
    ratio = factored(first / second, context)
    is_number = ratio is not None and ratio.op == "num" and are_equal(first, ratio * second, context)
    return ratio.value if ratio is not None and is_number else fmpq(0)


def is_notation(term: Term) -> bool:
    """Whether a term is printed by a name, or as "for all", which a change to its parts would undo."""
    return as_call(term) is not None or (term.indexed and bool(fold(term) or universal_range(term)))


def with_parts(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term with each of its arguments changed, or the body of a binder."""
    if term.body is None:
        return apply(term.op, *map(change, term.args)) if term.args else term
    index = variable(f"index {term.nesting}", integer=True)
    return bind(term.op, index, change(body_at(term, index)), *term.args)


class Tidier:
    """Collects like terms and drops what is idle, without multiplying out. The statement's own terms stay as typed."""

    def __init__(self, statement: Statement) -> None:
        self._anywhere = Context()
        own = list(subterms(*statement.hypotheses, *statement.conclusions))
        self._done: dict[Term, Term] = {term: term for term in own}
        self._products: dict[Term, Product] = {}
        self._spellings: dict[object, Term] = {}
        for term in own:
            if term.op == "add" and term.size <= _LARGEST:
                with if_easy():
                    self._spellings.setdefault(_key(self._summands(term)), term)

    def tidy(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = term
            if term.size <= _LARGEST and not is_notation(term):
                with suppress(InputError):
                    self._done[term] = self._tidied(term)
        return self._done[term]

    def simplest(self, term: Term, context: Context, *others: Term, may_factor: bool = True) -> Term:
        """The shortest form of a term in a context. The others are tried too, if they equal it."""
        forms = [other for other in others if are_equal(other, term, context)]
        if may_factor and (product := factored(term, context)) is not None:
            forms.append(product)
        forms.append(term)
        with if_easy():
            normal = context.algebra.normal(term)
            forms.append(ZERO if context.algebra.is_zero(normal) else as_term(normal))
        return min(map(self.tidy, forms), key=_length)

    def statement(self, statement: Statement) -> Statement:
        """The same statement, without the hypotheses that evidently follow from one other."""
        kept = list(statement.hypotheses)
        for hypothesis in statement.hypotheses if len(kept) <= _MOST_HYPOTHESES else ():
            others = [other for other in kept if other is not hypothesis and other.variables == hypothesis.variables]
            with if_easy():
                if _is_polynomial(hypothesis) and any(Context(other).shows(hypothesis) for other in others):
                    kept.remove(hypothesis)
        hypotheses = tuple(each if each.indexed else self.tidy(each) for each in kept)
        return Statement(hypotheses, tuple(map(self.tidy, statement.conclusions)), statement.exists)

    def _tidied(self, term: Term) -> Term:
        if term.op in RELATIONS:
            return self._relation(term.op, *map(self.tidy, term.args))
        if term.op == "if" and term.args[2] is ZERO and term.args[1].op == "at":
            return self._with_indicator(term)
        if kind(term) == "t" or term.body is not None or term.op == "if":
            return with_parts(term, self.tidy)
        plain = self._with_tidy_atoms(term)
        with if_easy():
            collected = self._sum(self._summands(plain))
            return collected if are_equal(collected, plain, self._anywhere) else plain
        return plain

    def _with_indicator(self, term: Term) -> Term:
        """An entry that counts only in one case, as a product. The two are compared in each case."""
        condition, entry, _ = term.args
        product = entry * apply("if", condition, ONE, ZERO)
        if all(are_equal(product, term, Context(case)) for case in (condition, negation(condition))):
            return with_parts(product, self.tidy)
        return with_parts(term, self.tidy)

    def _with_tidy_atoms(self, term: Term) -> Term:
        """Normal forms don't look inside a binder or a conditional, so those are tidied and checked first."""
        if is_notation(term):
            return term
        return self.tidy(term) if term.body is not None or term.op == "if" else with_parts(term, self._with_tidy_atoms)

    def _relation(self, op: str, left: Term, right: Term) -> Term:
        if left is ZERO and right is not ZERO and right.op in ("neg", "add"):
            op, left, right = _CONVERSE[op], right, left
        if right is ZERO and left.op in ("neg", "add") and not is_notation(left):
            with if_easy():
                parts = self._summands(left)
                above = self._sum([(weight, powers) for weight, powers in parts if weight > 0])
                below = self._sum([(-weight, powers) for weight, powers in parts if weight < 0])
                if are_equal(above - below, left, self._anywhere):
                    return apply(_CONVERSE[op], below, above) if above.op == "num" else apply(op, above, below)
        return apply(op, left, right)

    def _summands(self, term: Term) -> list[Product]:
        """Each with its weight, and like ones added up."""
        found: dict[object, Product] = {}
        pending = [(fmpq(1), term)]
        while pending:
            sign, part = pending.pop()
            if part.op in ("add", "neg") and not is_notation(part):
                pending += [(-sign if part.op == "neg" else sign, arg) for arg in reversed(part.args)]
                continue
            weight, powers = self._product(part)
            only = next(iter(powers), ONE)
            if abs(weight) == 1 and powers == {only: 1} and only.op == "add" and not is_notation(only):
                pending.append((sign * weight, only))
            else:
                key = frozenset(powers.items())
                found[key] = (sign * weight + found.get(key, (fmpq(0), {}))[0], powers)
        return [product for product in found.values() if product[0]]

    def _product(self, term: Term) -> Product:
        if term not in self._products:
            self._products[term] = self._factors(term)
        return self._products[term]

    def _factors(self, term: Term) -> Product:
        op, args = term.op, term.args
        if op == "num":
            return term.value, {}
        if op == "sum" and is_notation(-term):  # an entropy
            return fmpq(-1), {-term: 1}
        if not args or term.body is not None or op == "if" or is_notation(term):
            return fmpq(1), {term: 1}
        if op in ("mul", "div"):
            return _multiplied((self._product(arg), -1 if op == "div" and at else 1) for at, arg in enumerate(args))
        if op in ("add", "neg"):
            parts = self._summands(term)
            if len(parts) < 2:
                return parts[0] if parts else (fmpq(0), {})
            sign = 1 if any(weight > 0 for weight, _ in parts) else -1
            return fmpq(sign), {self._sum([(sign * weight, powers) for weight, powers in parts]): 1}
        term = with_parts(term, lambda arg: self._sum(self._summands(arg)))
        if op == "pow" and term.args[1].op == "num":
            exponent = term.args[1].value
            if exponent.q == 1 and abs(exponent) <= _HIGHEST_POWER and not self._is_long_number(term.args[0]):
                return _multiplied([(self._product(term.args[0]), int(exponent))])
            if abs(exponent) == fmpq(1, 2):
                term = apply("sqrt", term.args[0])
                return _multiplied([(self._product(term), int(2 * exponent))])
        if not term.variables and (value := constant_value(self._anywhere.algebra.normal(term))) is not None:
            return (value, {}) if value.height_bits() <= _HIGHEST_POWER else (fmpq(1), {term: 1})
        return fmpq(1), {term: 1}

    def _is_long_number(self, base: Term) -> bool:
        return self._product(base)[0].height_bits() > 8

    def _sum(self, parts: list[Product]) -> Term:
        if (spelling := self._spellings.get(_key(parts))) is not None:
            return spelling
        parts = list(self._over_one_bar(parts))
        if len(parts) == 1 and parts[0][0] < 0:
            parts = [self._with_sign_inside(*parts[0])]
        first = next((place for place, (weight, _) in enumerate(parts) if weight > 0), 0)
        terms = [_written(*part) for part in (*parts[first : first + 1], *parts[:first], *parts[first + 1 :])]
        return apply("add", *terms) if len(terms) > 1 else terms[0] if terms else ZERO

    def _with_sign_inside(self, weight: fmpq, powers: dict[Term, int]) -> Product:
        """As (b - a)*c for -(a - b)*c."""
        for base, power in powers.items():
            if power == 1 and base.op == "add" and base not in self._spellings.values() and not is_notation(base):
                turned = self._summands(-base)
                if any(each > 0 for each, _ in turned):
                    return _multiplied([((-weight, {**powers, base: 0}), 1), ((fmpq(1), {self._sum(turned): 1}), 1)])
        return weight, powers

    def _over_one_bar(self, parts: list[Product]) -> Iterator[Product]:
        """Fractions with the same sum below the bar become one."""
        groups: dict[object, list[Product]] = {}
        for place, part in enumerate(parts):
            below = frozenset((base, power) for base, power in part[1].items() if power < 0)
            groups.setdefault(below if any(base.op == "add" for base, _ in below) else place, []).append(part)
        for group in groups.values():
            tops = [(weight, {b: power for b, power in powers.items() if power > 0}) for weight, powers in group]
            sign = 1 if group[0][0] > 0 else -1
            if len(group) == 1:
                yield group[0]
            else:
                bar = {base: power for base, power in group[0][1].items() if power < 0}
                top = self._sum([(sign * weight, powers) for weight, powers in tops])
                yield _multiplied([((fmpq(sign), {top: 1}), 1), ((fmpq(1), bar), 1)])


def _is_polynomial(relation: Term) -> bool:
    """Such a relation is defined everywhere, so it says nothing more than it seems to."""
    return all(not part.args or part.op in ("add", "mul", "neg") for part in subterms(*relation.args))


def _length(term: Term) -> int:
    return 1 if is_notation(term) else term.size if term.body is not None else 1 + sum(map(_length, term.args))


def _key(parts: list[Product]) -> object:
    return frozenset((weight, frozenset(powers.items())) for weight, powers in parts)


def _multiplied(factors: Iterable[tuple[Product, int]]) -> Product:
    weight, powers = fmpq(1), dict[Term, int]()
    for (scale, bases), times in factors:
        weight *= scale**times
        for base, power in bases.items():
            powers[base] = powers.get(base, 0) + power * times
    return weight, {base: power for base, power in powers.items() if power and weight}


def _written(weight: fmpq, powers: dict[Term, int]) -> Term:
    if weight < 0:
        return -_written(-weight, powers)
    if not powers:
        return number(weight)
    # Letters come first, and a sum over an index last, where it needs no brackets.
    bases = sorted(
        powers, key=lambda base: (bool(base.args), base.op != "at", base.body is not None, base.name.lower())
    )

    def side(sign: int, scale: fmpq) -> Term:
        raised = ((base, sign * powers[base]) for base in bases)
        return product_of(number(scale), *(base if n == 1 else base**n for base, n in raised if n > 0))

    is_decimal = weight.q > 100 and weight.p > 1
    above, below = side(1, weight if is_decimal else fmpq(weight.p)), side(-1, fmpq(1 if is_decimal else weight.q))
    return above if below is ONE else above / below
