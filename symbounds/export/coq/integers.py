"""Proofs that what is an integer by its form is one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbounds.export.coq.facts import Assumption, Fact, Function, Part, Phrase, in_terms_of, linear
from symbounds.export.coq.wording.conditions import Span
from symbounds.export.coq.wording.notation import Uncovered, argument, inner_name, natural_exponent
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions
from symbounds.kernel.terms import Term, apply, body_at, fresh_index, index_count
from symbounds.syntax.write.text import to_text

if TYPE_CHECKING:
    from symbounds.export.coq.scopes import Scope


def integrality(scope: Scope, term: Term) -> Fact:
    """For a table or a formula, that each of its values is an integer."""
    op, args = term.op, term.args
    if op == "num":
        return Fact(None, f"integer_literal {argument(term)}")
    if op in ("int", "ints"):
        return Fact(None, Phrase(f"whole_{inner_name(term)}", term.variables))
    if op in ("floor", "ceil"):
        return Fact(None, f"integer_{op}", *args)
    if op == "at":
        return Fact(
            None, scope.integer(args[0]), *(part for index in args[1:] for part in (index, scope.integer(index)))
        )
    if term.body is not None:
        return _over_range(scope, term)
    if op == "if":
        claim = Phrase(f"(is_integer {argument(term)})", term.variables)

        def taken(guard: Fact) -> Fact:
            equation = scope.branch(term, guard)
            branch = equation.relation.args[1]
            return Fact(None, "integer_equal", term, branch, equation, scope.supposing(guard).integer(branch))

        return scope.by_cases(args[0], claim, taken, taken)
    if (exponent := natural_exponent(term)) is not None:
        return Fact(None, "integer_pow", args[0], exponent, scope.integer(args[0]))
    if len(args) > 2:
        args = (apply(op, *args[:-1]), args[-1])
    if op not in ("add", "mul", "neg", "abs", "min", "max", "factorial", "binomial"):
        raise Uncovered(f"the fact that {to_text(term)[:200]} is an integer")
    return Fact(None, f"integer_{op}", *args, *map(scope.integer, args), *map(scope.show, conditions(term, Context())))


def _over_range(scope: Scope, binder: Term) -> Fact:
    index = fresh_index(binder, *(each for known in scope.known for each in known.variables))
    body = body_at(binder, index)
    if binder.op == "formula":
        return Function([index], [], scope.integer(body))
    bounds = [Assumption(bound) for bound in Span(index, *binder.args).bounds]
    each = Function([index], bounds, scope.supposing(*bounds).integer(body))
    ends: tuple[Part, ...] = (*binder.args, in_terms_of(index, body), *map(scope.integer, binder.args))
    return Fact(None, f"integer_{binder.op}", *ends, *map(scope.show, conditions(binder, Context())), each)


def integer_claim(each: Term, name: str) -> str:
    """That a variable is an integer, or that a table's entries are."""
    indices = [f"{name}_{place + 1}" for place in range(index_count(each))]
    claim = f"is_integer ({name} {' '.join(indices)})" if indices else f"is_integer {name}"
    for index in reversed(indices):
        claim = f"(forall {index} : R, is_integer {index} -> {claim})"
    return claim


def rounded(scope: Scope, smaller: Term, larger: Term, *facts: Fact) -> Fact:
    """That one integer is at most another, from facts that put it below the next."""
    close = linear(apply("<", smaller, larger + 1), *facts)
    ends = (smaller, larger, scope.integer(smaller), scope.integer(larger))
    return Fact(apply("<=", smaller, larger), "integer_gap", *ends, close)
