"""SymPy expressions to kernel terms, and back. Users trust this translation, as they do the parser."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from operator import attrgetter
from typing import Any

import sympy
import sympy.codegen.cfunctions

from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.terms import (
    MAX_DEPTH,
    ONE,
    PI,
    RELATIONS,
    TABLES,
    E,
    Term,
    apply,
    bind,
    body_at,
    fresh_index,
    negation,
    number,
    substitute,
    subterms,
    table,
    variable,
)
from symbounds.support.messages import quoted
from symbounds.syntax.conditionals import NO_VALUE, by_cases, indicator, integrality
from symbounds.syntax.indices import MAX_NESTED_SUMS, as_integer, remember_index, signed_range
from symbounds.syntax.names import canonical_name
from symbounds.syntax.read.decimals import decimal_value
from symbounds.syntax.vocabulary import FUNCTIONS

_IN_SYMPY = {row.name: attrgetter(row.sympy)(sympy) for row in FUNCTIONS.values() if row.sympy}
_BUILDERS = {function: FUNCTIONS[name].build for name, function in _IN_SYMPY.items()}
_SIGN_ASSUMPTIONS = {
    "zero": "==",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
_MAX_ALTERNATIVES = 1000
_MAX_COMPUTED_BITS = 1_000_000


def from_sympy(expression: Any) -> Term:
    """The term for a SymPy expression or relation. An integer symbol becomes an integer variable.

    >>> x = sympy.Symbol("x")
    >>> from_sympy(sympy.log(1 + x) <= x / 2)
    log(add(1, x)) <= div(x, 2)
    """
    return _Translation().term(expression)


def relations_from_sympy(condition: Any) -> tuple[Term, ...]:
    """The relations of a SymPy relation, or of an ``And`` of them."""
    _refuse_collapsed(condition)
    alternatives = _Translation().alternatives(condition)
    if len(alternatives) != 1:
        raise InputError(f"{quoted(condition)} has alternatives; check each of them as a claim of its own")
    return tuple(alternatives[0])


def assumptions_of(*expressions: Any) -> tuple[Term, ...]:
    """What the symbols of some SymPy expressions were declared to satisfy, as hypotheses.

    >>> assumptions_of(sympy.Symbol("x", positive=True) + sympy.Symbol("y"))
    (x > 0,)
    """
    symbols = sorted({symbol for expression in expressions for symbol in numbers_of(expression)}, key=str)
    translation = _Translation()
    relations = [relation for symbol in symbols for relation in _assumed(symbol, translation.term(symbol))]
    indices = {symbol for each in expressions for symbol in each.free_symbols if isinstance(symbol, sympy.Idx)}
    ranges = [pair for k in sorted(indices, key=str) for pair in ((k.lower, k), (k, k.upper)) if None not in pair]
    finite = [pair for pair in ranges if not any(end.is_infinite for end in pair)]
    return (*relations, *(apply("<=", *map(translation.term, pair)) for pair in finite))


def numbers_of(expression: Any) -> set[Any]:
    """The free symbols that are no sequences."""
    labels = {base.label for base in expression.atoms(sympy.IndexedBase)}
    free = {symbol.label if isinstance(symbol, sympy.Idx) else symbol for symbol in expression.free_symbols}
    return {symbol for symbol in free if isinstance(symbol, sympy.Symbol)} - labels


def _assumed(symbol: Any, term: Term) -> Iterable[Term]:
    """Leaving an assumption out could refute a true claim, so those that can't be stated are refused."""
    if (
        symbol.is_prime
        or symbol.is_composite
        or symbol.is_irrational
        or (symbol.is_algebraic and not symbol.is_integer)
    ):
        raise InputError(f"the symbol {symbol} has an assumption that a claim can't state; use real or integer symbols")
    signs = [(apply(op, term, 0), getattr(symbol, f"is_{name}")) for name, op in _SIGN_ASSUMPTIONS.items()]
    strongest = [relation for relation, truth in signs if truth][:1]
    relations = strongest or [negation(relation) for relation, truth in signs if truth is False]
    if symbol.is_even or symbol.is_odd:
        relations.append(integrality((term if symbol.is_even else term + 1) / 2))
    elif symbol.is_integer is False:
        relations.append(negation(integrality(term)))
    return relations


def _refuse_collapsed(value: Any) -> None:
    if isinstance(value, (bool, sympy.logic.boolalg.BooleanAtom)):
        raise InputError(
            f"the relation has already collapsed to {value}, which SymPy sometimes gets wrong; give it as text instead"
        )


class _Translation:
    """One pass from SymPy to terms, which sees to it that different symbols stay different."""

    def __init__(self) -> None:
        self.symbols: dict[str, Any] = {}
        self.done: dict[int, tuple[Any, Term]] = {}  # by identity, since SymPy compares trees recursively
        self.depth = 0

    def term(self, expression: Any) -> Term:
        _refuse_collapsed(expression)
        if not isinstance(expression, sympy.Basic):
            raise InputError(f"expected a SymPy expression, not {quoted(expression)}")
        if id(expression) not in self.done:
            self.depth += 1
            if self.depth > MAX_DEPTH:
                raise LimitError(f"an expression may be nested {MAX_DEPTH} deep, at most")
            self.done[id(expression)] = expression, (self.compound if expression.args else self.atom)(expression)
            self.depth -= 1
        return self.done[id(expression)][1]

    def atom(self, atom: Any) -> Term:
        if atom.is_Rational:
            return number(Fraction(int(atom.p), int(atom.q)))
        if atom.is_Float:
            from_double = atom._prec == 53 and 1e-300 < abs(atom) < 1e300
            magnitude = decimal_value(repr(abs(float(atom))) if from_double else str(abs(atom)))
            return number(-magnitude if atom.is_negative else magnitude)
        if atom is sympy.E or atom is sympy.pi:
            return E if atom is sympy.E else PI
        if not atom.is_Symbol or atom.is_real is False:
            raise InputError(f"{quoted(atom)} is not a real number that symbounds can work with")
        name = canonical_name(atom.name)
        if name in ("e", "pi"):
            raise InputError(f"{name} is a constant, and can't name a symbol; use sympy.E or sympy.pi, or another name")
        if re.search(r"[-+*/^()<>=!]", name.partition("_")[0]):
            raise InputError(f"the symbol {quoted(atom.name)} would be echoed as a formula; give it a plain name")
        if self.symbols.setdefault(name, atom) != atom:
            raise InputError(f"two different SymPy symbols are both called {name}")
        return variable(name, integer=bool(atom.is_integer))

    def compound(self, expression: Any) -> Term:
        if isinstance(expression, (sympy.Sum, sympy.Product)):
            return self.binder(expression)
        if isinstance(expression, sympy.Indexed):
            return self.entry(expression)
        if isinstance(expression, sympy.Idx):
            return as_integer(self.term(expression.label))
        if expression.is_Add:
            return apply("add", *map(self.term, expression.args))
        if expression.is_Mul or expression.is_Pow:
            return self.product(sympy.Mul.make_args(expression))
        if isinstance(expression, sympy.Piecewise):
            pieces = [(self.alternatives(condition), self.term(value)) for value, condition in expression.args]
            return by_cases([(relations, value) for alternatives, value in pieces for relations in alternatives])
        if expression.is_Relational:
            return apply(expression.rel_op, *map(self.term, expression.args))
        build = _builder(expression.func)
        return build(*map(self.term, expression.args))

    def binder(self, expression: Any) -> Term:
        term = self.term(expression.function)
        for symbol, *limits in expression.limits:
            if term.nesting >= MAX_NESTED_SUMS:
                raise LimitError(f"sums and their like may be nested {MAX_NESTED_SUMS} deep, at most")
            if any(end.is_infinite for end in limits):
                raise InputError("a range must be finite; state the claim for every partial sum, up to an integer n")
            index, low, high = (as_integer(self.term(part)) for part in (symbol, *limits))
            if index in low.variables | high.variables:
                raise InputError(f"{index.name} is an end of its own range; give the index another name")
            op = "sum" if isinstance(expression, sympy.Sum) else "prod"
            binder = bind(op, index, substitute(term, {variable(index.name): index}), low, high)
            remember_index(binder, index.name)
            term = signed_range(binder)
        return term

    def entry(self, expression: Any) -> Term:
        base = expression.base
        if any(getattr(base, f"is_{name}") is not None for name in (*_SIGN_ASSUMPTIONS, "even", "odd", "prime")):
            raise InputError(
                f"an assumption on {base} has no range; declare it real or integer, "
                f"and give a condition such as all({base}[i] > 0, (i, 1, n))"
            )
        sequence = table(self.atom(base.label).name, len(expression.indices), integer=bool(base.is_integer))
        return apply("at", sequence, *(as_integer(self.term(index)) for index in expression.indices))

    def product(self, factors: Iterable[Any]) -> Term:
        """Factors with negative exponents go beneath a fraction bar, and a minus sign goes in front."""
        above, below, negative = [], [], False
        for factor in factors:
            if factor.is_Rational:
                negative ^= factor.p < 0
                above += [number(abs(int(factor.p)))] if abs(factor.p) != 1 else []
                below += [number(int(factor.q))] if factor.q != 1 else []
            elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                below.append(self.power(factor.base, -factor.exp))
            else:
                above.append(self.power(*factor.args) if factor.is_Pow else self.term(factor))
        quotient = _product(above) / _product(below) if below else _product(above)
        return -quotient if negative else quotient

    def power(self, base: Any, exponent: Any) -> Term:
        if exponent is sympy.S.Half:
            return apply("sqrt", self.term(base))
        return self.term(base) if exponent is sympy.S.One else self.term(base) ** self.term(exponent)

    def alternatives(self, condition: Any) -> list[list[Term]]:
        """A condition as a list of alternatives, each a list of relations that must all hold."""
        if condition is sympy.true or condition is sympy.false:
            return [[]] if condition else []
        if isinstance(condition, (sympy.Not, sympy.ITE)) and condition.to_nnf(False) != condition:
            return self.alternatives(condition.to_nnf(False))
        if isinstance(condition, sympy.Or):
            return [relations for part in condition.args for relations in self.alternatives(part)]
        if isinstance(condition, sympy.And):
            parts = [self.alternatives(part) for part in condition.args]
            if math.prod(map(len, parts)) > _MAX_ALTERNATIVES:
                raise LimitError(f"a condition may have {_MAX_ALTERNATIVES} alternatives, at most")
            return reduce(lambda firsts, seconds: [first + second for first in firsts for second in seconds], parts)
        if not getattr(condition, "is_Relational", False):
            raise InputError(f"expected a relation such as x <= 1, not {quoted(condition)}")
        return [[self.term(condition)]]


def _builder(function: Any) -> Callable[..., Term]:
    if function in _BUILDERS:
        return _BUILDERS[function]
    if function is sympy.KroneckerDelta:
        return lambda left, right, *_: indicator([apply("==", left, right)])
    if function is sympy.Heaviside:
        return lambda x, at_zero: apply("if", apply("==", x, 0), at_zero, indicator([apply(">", x, 0)]))
    if function is sympy.Mod:
        return lambda x, modulus: x - modulus * apply("floor", x / modulus)
    if function is sympy.UnevaluatedExpr:
        return lambda inner: inner
    raise InputError(f"SymPy's {function.__name__} is not among the functions that symbounds knows")


def _product(factors: list[Term]) -> Term:
    return apply("mul", *factors) if len(factors) > 1 else factors[0] if factors else ONE


def to_sympy(term: Term, symbols: Mapping[Term, Any] | None = None) -> Any:
    """A SymPy expression for a term or relation. SymPy simplifies as it builds, so this is for search and display.

    ``symbols`` gives the symbols for some variables; the others become real or integer symbols.

    >>> to_sympy(apply("sqrt", variable("x")) / 2)
    sqrt(x)/2
    """
    done = {NO_VALUE: sympy.nan, **(symbols or {})}
    for part in subterms(term):
        if part not in done:
            try:
                done[part] = _sympy_node(part, [done[arg] for arg in part.args], symbols)
            except LimitError:
                raise
            except (TypeError, ValueError) as error:  # SymPy won't order values that are not real
                raise InputError(f"the formula has no real value: {error}") from None
    return done[term]


def _sympy_node(term: Term, args: list[Any], symbols: Mapping[Term, Any] | None) -> Any:
    if term.op == "num":
        return sympy.Rational(int(term.value.p), int(term.value.q))
    if term.op in TABLES:
        return sympy.IndexedBase(term.name, **{"integer" if term.op == "ints" else "real": True})
    if term.op == "at":
        return args[0][tuple(args[1:])]
    if term.body is not None:
        if term.op not in ("sum", "prod"):
            raise InputError("SymPy has no maximum or minimum over a range")
        index = fresh_index(term)  # the two agree unless the range is reversed, and then only the kernel's word counts
        binder = sympy.Sum if term.op == "sum" else sympy.Product
        return binder(to_sympy(body_at(term, index), symbols), (to_sympy(index), *args))
    if term.name:
        return sympy.Symbol(term.name, integer=True) if term.op == "int" else sympy.Symbol(term.name, real=True)
    if term.op in RELATIONS:
        return sympy.Rel(*args, term.op, evaluate=False)
    if _computed_bits(term.op, args) > _MAX_COMPUTED_BITS:
        raise LimitError(f"SymPy would write out a power or a factorial of over {_MAX_COMPUTED_BITS} bits")
    return (_IN_SYMPY.get(term.op) or _STRUCTURES[term.op])(*args)


def _computed_bits(op: str, args: list[Any]) -> int:
    """Roughly the length of the number that SymPy would compute in full as it builds this."""
    if op == "pow" and args[1].is_Rational:
        numbers = [part for factor in sympy.Mul.make_args(args[0]) if factor.is_number for part in factor.atoms()]
        lengths = [max(abs(part.p), part.q).bit_length() - 1 for part in numbers if part.is_Rational]
        return int(sum(lengths) * abs(args[1]))
    if op == "exp":  # exp(n log 2) becomes 2^n
        logarithms = [part.as_coeff_Mul()[0] for part in sympy.Add.make_args(args[0]) if part.has(sympy.log)]
        return int(sum(abs(coefficient) for coefficient in logarithms if coefficient.is_Rational))
    is_gamma = op in ("factorial", "binomial", "loggamma", "polygamma")
    return 100 * int(abs(args[-1])) if is_gamma and args[-1].is_Rational else 0


_STRUCTURES: dict[str, Callable[..., Any]] = {
    "e": lambda: sympy.E,
    "pi": lambda: sympy.pi,
    "add": sympy.Add,
    "mul": sympy.Mul,
    "neg": lambda value: -value,
    "div": lambda above, below: above / below,
    "if": lambda condition, then, otherwise: sympy.Piecewise((then, condition), (otherwise, True), evaluate=False),
}
