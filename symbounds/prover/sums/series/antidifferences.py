"""Guesses at an antiderivative or an antidifference. The kernel checks whatever is made of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from symbounds.kernel.algebra import Algebra
from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.polynomials import Poly, as_term, atoms, minus, monomial_term, total
from symbounds.kernel.terms import ONE, ZERO, Term, apply, substitute, subterms
from symbounds.numerics.folding import rate_of
from symbounds.prover.problems import by_shape

_MOST_PARTS = 12
_MOST_FOR_SYMPY = 40  # parts of a term; SymPy can't be stopped, and is quick on these
_HYPERGEOMETRIC = {"num", "int", "add", "mul", "neg", "div", "pow", "factorial", "binomial"}


def antiderivative(algebra: Algebra, term: Term, k: Term) -> Term | None:
    def guesses(part: Term, factors: list[Term]) -> Iterator[Term]:
        yield from (part * k, part)
        for factor in factors:
            yield part * factor / rate_of(factor, k)
            yield part * factor * apply("log", factor) / rate_of(factor, k)

    return _inverted(algebra, term, k, lambda guess: rate_of(guess, k), guesses)


def antidifference(algebra: Algebra, term: Term, k: Term) -> Term | None:
    """G, such that the term is G(k) - G(k - 1)."""

    def change(guess: Term) -> Term:
        return guess - substitute(guess, {k: k - 1})

    def guesses(part: Term, factors: list[Term]) -> Iterator[Term]:
        yield from (part, part * k)

    with suppress(ProofError, InputError):
        for found in (_of_differences(algebra, term, k), _inverted(algebra, term, k, change, guesses)):
            if found is not None and algebra.is_zero(algebra.normal(change(found) - term)):
                return found
    return None


def by_gosper(algebra: Algebra, term: Term, k: Term) -> Term | None:
    """The same for a hypergeometric term, by SymPy's implementation of Gosper's algorithm."""
    varying = [part for part in subterms(term) if k in part.variables]
    powers = [part.args[1] for part in varying if part.op == "pow" and k in part.args[0].variables]
    if term.size > _MOST_FOR_SYMPY or not {part.op for part in varying} <= _HYPERGEOMETRIC:
        return None
    if any(p.op != "num" or p.value.q != 1 for p in powers) or any(abs(p.value) > 12 for p in subterms(*varying)):
        return None
    from sympy.concrete.gosper import gosper_term

    from symbounds.syntax.symbolic import from_sympy, to_sympy

    with suppress(ProofError, InputError, ArithmeticError, NotImplementedError):
        ratio = gosper_term(to_sympy(term), to_sympy(k))
        if ratio is not None:
            return as_term(algebra.reduced(algebra.normal((from_sympy(ratio.factor()) + 1) * term)))
    return None


def _of_differences(algebra: Algebra, term: Term, k: Term) -> Term | None:
    """For a term whose parts are shifts of each other, as in sqrt(k + 2) - sqrt(k), and cancel."""
    left, found = algebra.normal(term), ZERO
    for _ in range(_MOST_PARTS):
        if not left:
            return as_term(algebra.normal(found))
        pairs = (
            (part, by)
            for by in (1, 2, 3)
            for part in (as_term({m: w}) for m, w in left.items() if k in monomial_term(m).variables)
            if algebra.normal(substitute(part, {k: k - by})).keys() <= left.keys()
        )
        if (pair := next(pairs, None)) is None:
            return None
        part, by = pair
        found = apply("add", found, *(substitute(part, {k: k - back}) for back in range(by)))
        left = minus(left, algebra.normal(part - substitute(part, {k: k - by})))
    return None


def _inverted(
    algebra: Algebra,
    term: Term,
    k: Term,
    operator: Callable[[Term], Term],
    guesses: Callable[[Term, list[Term]], Iterator[Term]],
) -> Term | None:
    """Undo a linear operator part by part: a multiple of some guess accounts for a part, and leaves simpler ones."""
    left, found = algebra.normal(term), list[Poly]()
    for _ in range(_MOST_PARTS):
        groups = {shape: weight for shape, weight in by_shape(left, k).items() if not algebra.is_zero(weight)}
        if not groups:
            return as_term(total(found))
        shape = max(groups, key=lambda shape: (dict(shape).get(k, 0), monomial_term(shape).size))
        part = monomial_term(shape)
        factors = [atom.args[0] if atom.op == "exp" else atom for atom in atoms({shape: ONE.value})]
        best: tuple[int, Poly, Poly] | None = None
        for guess in guesses(part, factors):
            with suppress(ProofError, InputError):
                guess = as_term(algebra.reduced(algebra.normal(guess)))
                image = algebra.normal(operator(guess))
                shapes = {s: w for s, w in by_shape(image, k).items() if not algebra.is_zero(w)}
                rank = len(shapes) + 100 * sum(dict(s).get(k, 0) > dict(shape).get(k, 0) for s in shapes)
                if shape in shapes and rank < (100 if best is None else best[0]):
                    weight = algebra.reduced(algebra.normal(as_term(groups[shape]) / as_term(shapes[shape])))
                    best = rank, algebra.times(weight, algebra.normal(guess)), algebra.times(weight, image)
        if best is None:
            return None
        found.append(best[1])
        left = minus(left, best[2])
    return None
