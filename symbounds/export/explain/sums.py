"""The words for the rules about sums, and a scalar lemma seen in the terms that its variables stand for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress

from symbounds.export.explain.lines import Line, with_terms
from symbounds.export.tree import Draft
from symbounds.kernel.errors import InputError
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.terms import (
    BINDERS,
    ONE,
    TABLES,
    Statement,
    Term,
    apply,
    body_at,
    fresh_index,
    index_count,
    substitute,
)
from symbounds.syntax.probability import ALPHABET, OUTCOMES

Words = tuple[str | Term | Statement, ...]


def _for_any(index: Term, low: Term, high: Term) -> Words:
    if low is ONE and high in (ALPHABET, OUTCOMES):
        return ("any letter " if high is ALPHABET else "any outcome ", index)
    return ("any ", index, " from ", low, " to ", high)


def _every(draft: Draft) -> Words:
    ends = universal_range(draft.goal.relation) or ()
    return ("For ", *_for_any(draft.step.terms[0], *ends), ", we show ", draft.children[-1].goal.conclusion)


def _termwise(draft: Draft) -> Words:
    return ("Term by term: for ", *_for_any(*draft.step.terms), ", we show ", draft.children[-1].goal.conclusion)


def _instance(draft: Draft) -> Words:
    universal, index = draft.step.terms
    return ("At the index ", index, ", what is known of them all gives ", instance_of(universal, index))


def _unroll(draft: Draft) -> Words:
    (total,), known = draft.step.terms, draft.children[-1].goal.context.hypotheses
    gained = next(each for each in reversed(known) if each.op == "==" and each.args[0] is total)
    return ("Over an empty range, " if draft.step.name == "empty" else "With its last term apart, ", gained)


def _extreme(draft: Draft) -> Words:
    extremum, index = draft.step.terms
    noun = "maximum" if extremum.op == "greatest" else "minimum"
    gained = apply("==", extremum, body_at(extremum, index))
    return (f"The {noun} bounds every term, and is attained at some ", index, ": ", gained)


SUM_RULES: Mapping[str, Callable[[Draft], Words]] = {
    "every": _every,
    "termwise": _termwise,
    "instance": _instance,
    "unroll": _unroll,
    "extreme": _extreme,
}


def equation(name: Term, value: Term) -> Term:
    """That a variable or an entry has a value. A table's value is told by a typical entry."""
    if name.op not in TABLES:
        return apply("==", name, value)
    indices: list[Term] = []
    for _ in range(index_count(name)):
        indices.append(fresh_index(name, value, *indices))
    entry = apply("at", name, *indices)
    return apply("==", entry, substitute(entry, {name: value}))


def _values(draft: Draft) -> dict[Term, Term]:
    statement = draft.step.statement
    return dict(zip(statement.variables, draft.step.terms, strict=False)) if statement else {}


def is_renaming(draft: Draft) -> bool:
    """Whether a step only restates its goal, with a variable for each sum and entry."""
    step, goal = draft.step, draft.goal
    if step.rule != "lemma" or step.name or step.statement is None or not isinstance(goal.conclusion, Term):
        return False
    values = _values(draft)
    return (
        (goal.conclusion.indexed or bool(goal.context.defined))
        and all(value is name or value.op in ("at", *BINDERS) for name, value in values.items())
        and [substitute(each, values) for each in step.statement.conclusions] == [goal.conclusion]
        and not any(_reuses(inner, values) for inner in draft.children[0].walk())
    )


def _reuses(draft: Draft, letters: Mapping[Term, Term]) -> bool:
    """Whether a lemma has a use of its own for a letter that stands for a sum or an entry."""
    return any(value is not name and letters.get(name, name) is not name for name, value in _values(draft).items())


def is_respelling(draft: Draft) -> bool:
    """Whether a substitution only writes an index another way."""
    old, new = draft.step.terms
    return old.op == new.op and old.body is new.body and (old.body is not None or old.args[:1] == new.args[:1])


def original_terms(root: Draft) -> dict[Draft, Mapping[Term, Term]]:
    """For each goal, what its variables stand for, if it lies within such a step."""
    names: dict[Draft, Mapping[Term, Term]] = {root: {}}
    for draft in root.walk():
        names.update(dict.fromkeys(draft.children, names[draft]))
        if is_renaming(draft):
            names[draft.children[0]] = {name: value for name, value in _values(draft).items() if value is not name}
    return names


def renamed(line: Line, names: Mapping[Term, Term]) -> Line:
    if not names:
        return line
    parts = tuple(_with_names(part, names) if isinstance(part, Statement) else part for part in line.parts)
    return with_terms(Line(line.depth, parts), lambda term: substitute(term, names))


def _with_names(part: Statement, names: Mapping[Term, Term]) -> Statement:
    with suppress(InputError):  # one of its own variables may share a name with an index
        hypotheses, conclusions = ([substitute(r, names) for r in each] for each in (part.hypotheses, part.conclusions))
        return Statement(tuple(hypotheses), tuple(conclusions), part.exists)
    return part
