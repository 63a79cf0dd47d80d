"""Indexed terms seen as scalars: each entry of a table, and each sum, becomes a variable."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from symbounds.kernel.indices import universal_range
from symbounds.kernel.rules import Goal
from symbounds.kernel.terms import (
    BINDERS,
    Statement,
    Term,
    apply,
    body_at,
    fresh_index,
    is_integer,
    variable,
)

_LETTERS = {"sum": "S", "prod": "T", "greatest": "M", "least": "L"}


def is_indexed(goal: Goal) -> bool:
    claimed = goal.conclusion.conclusions if isinstance(goal.conclusion, Statement) else (goal.conclusion,)
    return any(relation.indexed for relation in (*goal.context.hypotheses, *claimed))


def atoms_of(*terms: Term) -> list[Term]:
    """The outermost entries and binders, in the order met."""
    found: dict[Term, None] = {}
    pending, seen = list(reversed(terms)), set[Term]()
    while pending:
        term = pending.pop()
        if term.op == "at" or term.op in BINDERS:
            found[term] = None
        elif term.indexed and term not in seen:
            seen.add(term)
            pending += reversed(term.args)
    return list(found)


def entries_of(term: Term, *avoid: Term) -> Iterator[Term]:
    """Every entry of a table. Those within a binder are at a new variable, which is in none of ``avoid``."""
    for atom in atoms_of(term):
        if atom.op == "at":
            yield atom
        else:
            index = fresh_index(atom, *avoid)
            yield from entries_of(body_at(atom, index), index, *avoid)
        for arg in atom.args:
            yield from entries_of(arg, *avoid)


def plain(hypotheses: Iterable[Term]) -> list[Term]:
    """Those that don't speak of every index."""
    return [hypothesis for hypothesis in hypotheses if universal_range(hypothesis) is None]


def unknowns_of(term: Term) -> set[Term]:
    """What a term depends on, seen as a scalar: its atoms, and the variables outside them."""
    if not term.indexed:
        return set(term.variables)
    return {term} if term.op == "at" or term.op in BINDERS else set().union(*map(unknowns_of, term.args))


def connected(hypotheses: Sequence[Term], *terms: Term) -> list[Term]:
    """The hypotheses that share an unknown with the terms, or with one that does."""
    reached = set[Term]().union(*map(unknowns_of, terms))
    others = {hypothesis: unknowns_of(hypothesis) for hypothesis in hypotheses}
    while linked := [hypothesis for hypothesis, own in others.items() if not own or own & reached]:
        reached = reached.union(*map(others.pop, linked))
    return [hypothesis for hypothesis in hypotheses if hypothesis not in others]


def abstracted(hypotheses: Sequence[Term], conclusion: Term) -> tuple[Statement, dict[Term, Term]]:
    """A scalar statement, and the values of its new variables at which it is the one given."""
    relations = (conclusion, *hypotheses)
    taken = {part.name for relation in relations for part in unknowns_of(relation)} | {"e", "pi"}
    names = {}
    for atom in atoms_of(*relations):
        stem = atom.args[0].name if atom.op == "at" else _LETTERS[atom.op]
        name = next(name for k in range(len(taken) + 1) if (name := f"{stem}_{k + 1}" if k else stem) not in taken)
        taken.add(name)
        names[atom] = variable(name, integer=is_integer(atom))
    claim, *assumed = (with_atoms_replaced(relation, names) for relation in relations)
    return Statement(tuple(assumed), (claim,)), {name: atom for atom, name in names.items()}


def with_atoms_replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace outermost atoms, and none that lies within another."""
    if term in values or not term.indexed or term.op == "at" or term.op in BINDERS:
        return values.get(term, term)
    return apply(term.op, *(with_atoms_replaced(arg, values) for arg in term.args))
