"""A condition at some values, as the kernel writes it and as Coq's substitution leaves it.

They differ where a natural number is put for an exponent: ``power x n`` becomes ``x ^ 2`` and ``power x 2``.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from symbounds.export.coq.facts import Fact, Phrase, phrase
from symbounds.export.coq.wording.conditions import Condition, Span
from symbounds.export.coq.wording.notation import RAISING, Uncovered, inner_name, natural_exponent, type_of
from symbounds.kernel.terms import Term, bind, body_at, fresh_index, substitute, subterms, with_args


def every_part(*terms: Term) -> list[Term]:
    """With the parts of binders' bodies."""
    parts = list(subterms(*terms))
    bodies = [body_at(part, fresh_index(part)) for part in parts if part.body is not None]
    return parts + every_part(*bodies) if bodies else parts


def _parts(condition: Condition) -> list[Term]:
    layers = (term for layer in condition.within for term in (layer if isinstance(layer, Span) else [layer]))
    return every_part(condition.relation, *layers)


def _literals(condition: Condition, values: Mapping[Term, Term]) -> dict[Term, Term]:
    """The variables that are exponents, and become natural numbers."""
    exponents = [part.args[1] for part in _parts(condition) if part.op == "pow"]
    return {
        each: values[each]
        for each in exponents
        if each in values and each in condition.variables and natural_exponent(each ** values[each]) is not None
    }


def _at(condition: Condition, values: Mapping[Term, Term], binder: str = "") -> Phrase:
    """The condition as a function of its variables, applied to their values."""
    free = sorted(condition.variables - {RAISING}, key=inner_name)
    arguments = [values.get(each, each) for each in free]
    binders = " ".join([*(f"({inner_name(each)} : {type_of(each)})" for each in free), binder])
    text = " ".join([f"(fun {binders} => {condition.text()})", *(phrase(each).text for each in arguments)])
    return Phrase(f"({text})", frozenset().union(*(each.variables for each in arguments)))


def instance_phrase(condition: Condition, values: Mapping[Term, Term]) -> Phrase:
    """The condition at the values, as Coq's substitution leaves it."""
    return _at(condition, values) if _literals(condition, values) else condition.at(values).phrase


def _raised(term: Term, exponent: Term) -> Term:
    """With each power that has this exponent marked as an unknown function of its base."""
    if exponent not in term.variables or term is exponent:
        return term
    args = [_raised(arg, exponent) for arg in term.args]
    if term.op == "pow" and term.args[1] is exponent:
        return args[0] ** RAISING
    if term.body is None:
        return with_args(term, *args)
    index = fresh_index(term)
    return bind(term.op, index, _raised(body_at(term, index), exponent), *args)


def _equivalences(condition: Condition, values: Mapping[Term, Term]) -> Iterator[Fact]:
    """From Coq's instance to the kernel's, one exponent at a time."""
    for exponent, value in _literals(condition, values).items():
        within = tuple(
            Span(*(_raised(each, exponent) for each in layer)) if isinstance(layer, Span) else _raised(layer, exponent)
            for layer in condition.within
        )
        marked = Condition(_raised(condition.relation, exponent), within)
        yield Fact(None, "same_powers", _at(marked, values, f"({inner_name(RAISING)} : R -> R)"), int(value.value.p))
        condition = condition.at({exponent: value})


def _require_plain_entries(condition: Condition, values: Mapping[Term, Term]) -> None:
    """Where a formula is put for a table, the kernel's value at an index must be the one that Coq computes."""
    if all(value.op != "formula" for value in values.values()):
        return
    for entry in (part for part in _parts(condition) if part.op == "at" and part.args[0] in values):
        formula = values[entry.args[0]]
        for index in (substitute(each, values) for each in entry.args[1:] if formula.op == "formula"):
            if any(part.op not in ("num", "int", "ints", "at", "add", "mul", "neg") for part in subterms(index)):
                raise Uncovered("a formula put for a table whose index is not a polynomial")
            name = fresh_index(formula)
            formula = body_at(formula, name)
            if index.op == "num" and any(part.op == "pow" and part.args[1] is name for part in every_part(formula)):
                raise Uncovered("a formula with its index for an exponent, put for a table that is read at a number")


def _restated(condition: Condition, values: Mapping[Term, Term], fact: Fact) -> Fact:
    _require_plain_entries(condition, values)
    result = condition.at(values)
    relation = None if result.within else result.relation
    return fact if fact.relation is relation else Fact(relation, fact)


def as_instance(condition: Condition, values: Mapping[Term, Term], fact: Fact) -> Fact:
    """From the kernel's instance of a condition to Coq's."""
    for equivalence in reversed(list(_equivalences(condition, values))):
        fact = Fact(None, "proj2", equivalence, fact)
    return _restated(condition, values, fact)


def from_instance(condition: Condition, values: Mapping[Term, Term], fact: Fact) -> Fact:
    """From Coq's instance of a condition to the kernel's."""
    for equivalence in _equivalences(condition, values):
        fact = Fact(None, "proj1", equivalence, fact)
    return _restated(condition, values, fact)
