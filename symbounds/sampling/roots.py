"""Guesses at where a term vanishes, in closed form. They may miss roots or add false ones: callers test them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import zip_longest

from flint import fmpq_poly

from symbounds.kernel.errors import LimitError
from symbounds.kernel.terms import ONE, RELATIONS, ZERO, E, Term, apply, number, substitute, subterms, variable
from symbounds.numerics.folding import add, divide, log, multiply, negate
from symbounds.numerics.operations import OPERATIONS

MAX_DEGREE = 24
MAX_ROOTS = 8
_MAX_SIZE = 2000
_BRANCHING = ("min", "max", "if")
_UNKNOWN = variable("?")
Polynomial = list[Term]  # coefficients, the constant one first


@lru_cache(maxsize=4096)
def roots(term: Term, unknown: Term) -> tuple[Term, ...]:
    """Terms free of ``unknown`` that are likely values of it at which ``term`` is 0."""
    found: dict[Term, None] = {}
    try:
        for root in _solve(term, ZERO, unknown) if term.size <= _MAX_SIZE else ():
            found[root] = None
            if len(found) == MAX_ROOTS:
                break
    except LimitError:
        pass  # a root too large to write down is no use as a guess
    return tuple(found)


def _solve(term: Term, target: Term, unknown: Term) -> Iterator[Term]:
    moving = [arg for arg in term.args if unknown in arg.variables]
    if term is unknown:
        yield target
    elif term.op in _BRANCHING or (term.op == "mul" and target is ZERO):
        for arg in moving:
            if arg.op not in RELATIONS:
                yield from _solve(arg, target, unknown)
    elif term.op in ("div", "pow") and target is ZERO:
        yield from _solve(term.args[0], ZERO, unknown)
    elif len(moving) == 1:
        for value in _invert(term, moving[0], target):
            yield from _solve(moving[0], value, unknown)
    elif moving:
        yield from _solve_rational(add(term, negate(target)), unknown)


def _invert(term: Term, inner: Term, target: Term) -> list[Term]:
    """The values of one argument at which a term equals the target."""
    others = [arg for arg in term.args if arg is not inner]
    if term.op == "add":
        return [add(target, negate(add(*others)))]
    if term.op == "mul":
        return [divide(target, multiply(*others))]
    if term.op == "div":
        return [multiply(target, others[0]) if inner is term.args[0] else divide(others[0], target)]
    if term.op == "pow":
        return _invert_power(term, inner, target)
    return OPERATIONS[term.op].inverse(target)


def _invert_power(term: Term, inner: Term, target: Term) -> list[Term]:
    base, exponent = term.args
    if inner is exponent:
        return [log(target) if base is E else divide(log(target), log(base))]
    if exponent.op != "num" or exponent.value.q != 1:
        return [target ** divide(ONE, exponent)]
    if exponent.value.p % 2 == 0:
        root = apply("sqrt", target) if exponent.value == 2 else target ** divide(ONE, exponent)
        return [root, negate(root)]
    return [target ** divide(ONE, exponent), -(negate(target) ** divide(ONE, exponent))]


def _solve_rational(term: Term, unknown: Term) -> Iterator[Term]:
    """Solve a rational function of the unknown, of its square root, or of a part that holds its every occurrence."""
    parts = [part for part in subterms(term) if unknown in part.variables and part.op not in RELATIONS]
    atoms = [part for part in parts if part is unknown or not _is_rational_operation(part)]
    for atom in atoms[:4]:
        if atom.op not in _BRANCHING and sum(unknown in arg.variables for arg in atom.args) > 1:
            continue  # solving for it would come straight back here
        renamed = {atom: _UNKNOWN}
        if atom.op == "sqrt" and atom.args[0] is unknown:
            renamed[unknown] = _UNKNOWN * _UNKNOWN
        changed = substitute(term, renamed)
        fraction = None if unknown in changed.variables else _as_fraction(changed, {})
        if fraction is not None:
            for value in _polynomial_roots(fraction[0]):
                yield from _solve(atom, value, unknown)
            return


def _is_rational_operation(term: Term) -> bool:
    if term.op == "pow":
        return term.args[1].op == "num" and term.args[1].value.q == 1 and abs(term.args[1].value) <= MAX_DEGREE
    return term.op in ("add", "mul", "neg", "div")


Ratio = tuple[Polynomial, Polynomial]


def _as_fraction(term: Term, known: dict[Term, Ratio | None]) -> Ratio | None:
    if _UNKNOWN not in term.variables:
        return [_folded(term)], [ONE]
    if term is _UNKNOWN:
        return [ZERO, ONE], [ONE]
    if term not in known:
        parts = [_as_fraction(arg, known) for arg in term.args] if _is_rational_operation(term) else [None]
        ratios = [part for part in parts if part is not None]
        known[term] = _combine(term, ratios) if len(ratios) == len(parts) else None
    return known[term]


def _combine(term: Term, parts: list[Ratio]) -> Ratio | None:
    if term.op == "neg":
        return [negate(coefficient) for coefficient in parts[0][0]], parts[0][1]
    if term.op == "div":
        parts = [parts[0], parts[1][::-1]]
    elif term.op == "pow":
        exponent = int(term.args[1].value.p)
        parts = [([ONE], [ONE]), *[parts[0] if exponent > 0 else parts[0][::-1]] * abs(exponent)]
    top, bottom = parts[0]
    for other_top, other_bottom in parts[1:]:
        if term.op == "add":
            pairs = zip_longest(_times(top, other_bottom), _times(other_top, bottom), fillvalue=ZERO)
            top = [add(*pair) for pair in pairs]
        else:
            top = _times(top, other_top)
        bottom = _times(bottom, other_bottom)
        if max(len(top), len(bottom)) > MAX_DEGREE + 1:
            return None
    return top, bottom


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    product = [ZERO] * (len(left) + len(right) - 1)
    for i, a in enumerate(left):
        for j, b in enumerate(right):
            product[i + j] = add(product[i + j], multiply(a, b))
    return product


def _polynomial_roots(polynomial: Polynomial) -> Iterator[Term]:
    if all(coefficient.op == "num" for coefficient in polynomial):
        for factor, _ in fmpq_poly([coefficient.value for coefficient in polynomial]).factor()[1]:
            yield from _radicals([number(coefficient) for coefficient in factor.coeffs()])
        return
    powers = [power for power, coefficient in enumerate(polynomial) if coefficient is not ZERO]
    yield from _radicals(polynomial[powers[0] : powers[-1] + 1])
    if powers[0] > 0:
        yield ZERO


def _radicals(polynomial: Polynomial) -> Iterator[Term]:
    """Roots of a polynomial that is linear or quadratic in some power of its variable."""
    degree = len(polynomial) - 1
    powers = {power for power, coefficient in enumerate(polynomial) if coefficient is not ZERO}
    if degree > 0 and powers <= {0, degree}:
        step, values = degree, [divide(negate(polynomial[0]), polynomial[-1])]
    elif degree > 0 and degree % 2 == 0 and powers <= {0, degree // 2, degree}:
        step = degree // 2
        c, b, a = polynomial[::step]
        root = apply("sqrt", add(multiply(b, b), multiply(number(-4), a, c)))
        values = [divide(add(negate(b), signed), multiply(number(2), a)) for signed in (root, -root)]
    else:
        return
    for value in values:
        yield from [value] if step == 1 else _invert_power(_UNKNOWN**step, _UNKNOWN, value)


def _folded(term: Term) -> Term:
    """A term with its arithmetic on numbers done."""
    if term.op == "pow" and _is_rational_operation(term) and (base := _folded(term.args[0])).op == "num":
        small = base is not ZERO and base.value.height_bits() < 1000
        return number(base.value ** int(term.args[1].value.p)) if small else term
    build: Callable[..., Term] | None = _BUILDERS.get(term.op)
    return term if build is None else build(*map(_folded, term.args))


_BUILDERS: dict[str, Callable[..., Term]] = {"add": add, "mul": multiply, "neg": negate, "div": divide}
