"""Where a statement's conditions end and whom they belong to, so that no claim is ever assumed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ONE, Term, apply, bind, body_at, fresh_index, negation, rewrite, subterms, variable
from symbounds.syntax.conditionals import integer_subject, mirrored
from symbounds.syntax.folding import fold
from symbounds.syntax.indices import innermost, remember_index, remembered_index, shifted
from symbounds.syntax.write.text import to_text

ONE_STATEMENT = "Join claims with 'and' before 'for', and conditions with 'and' after it; or check each claim alone"
_ARITHMETIC = ("add", "mul", "neg", "div", "at")


def variables_of(terms: Iterable[Term]) -> set[Term]:
    """Each with either type: until types are settled, a name is an integer only where it is an index."""
    parts = {part for term in terms for part in term.variables}
    return parts | {variable(part.name, integer=whole) for part in parts for whole in (False, True)}


def mentions(term: Term, name: str) -> bool:
    return any(part.name == name for part in term.variables)


def _is_setting(relation: Term) -> bool:
    """Whether a relation normalises a sequence, or is a notation such as X -> Y -> Z."""
    left, right = relation.args
    is_total = relation.op == "==" and right is ONE and left.op == "sum" and body_at(left, fresh_index(left)).op == "at"
    return is_total or fold(relation) is not None


def is_range(relations: Iterable[Term]) -> bool:
    """Whether each relation only bounds a variable, or gives it a type, as nearly all conditions do."""
    return all(
        integer_subject(relation) is not None or any(_bounds(*form.args) for form in (relation, mirrored(relation)))
        for relation in (innermost(relation) for relation in relations if not _is_setting(relation))
    )


def _bounds(side: Term, bound: Term) -> bool:
    side = side.args[0] if side.op == "abs" else side
    if side.op == "at":
        return side.args[0] not in bound.variables
    return bool(side.name) and (side is bound or side not in bound.variables)


def resembles_claim(relations: Sequence[Term], conclusions: Iterable[Term]) -> bool:
    """Whether a condition is more than a range or plain arithmetic, or speaks of a side of the claim."""
    if is_range(relations):
        return False
    sides = {side for conclusion in conclusions for side in conclusion.args if side.args and side.variables}
    return any(
        part in sides or (part.args and part.variables and part.op not in _ARITHMETIC)
        for part in subterms(*(side for relation in relations for side in innermost(relation).args))
    )


def refuse_leaks(items: Sequence[tuple[Sequence[Term], Sequence[Term]]], shared: Sequence[Term]) -> None:
    """The items of a list, as conditions and conclusions, make one statement. No item may narrow another."""
    everyones = {form for relation in shared for form in (relation, mirrored(relation))}
    stated = dict.fromkeys(relation for conditions, _ in items for relation in conditions if relation not in everyones)
    for place, (conditions, conclusions) in enumerate(items, 1):
        own = {form for relation in conditions for form in (relation, mirrored(relation))}
        foreign = [relation for relation in stated if relation not in own]
        reach = _linked(variables_of([*conditions, *conclusions]), shared) if foreign else set()
        for relation in foreign:
            if not reach.isdisjoint(relation.variables):
                raise InputError(
                    f"the condition {to_text(relation)} belongs to one claim of the list, but would narrow claim "
                    f"{place} too; give it under 'where' if it is meant for all, or check each claim alone"
                )


def _linked(variables: set[Term], relations: Sequence[Term]) -> set[Term]:
    """The variables, and all that the relations tie to them."""
    while more := variables_of(term for term in relations if not variables.isdisjoint(term.variables)) - variables:
        variables = variables | more
    return variables


def branch_domains(terms: Sequence[Term], domains: Mapping[Term, Sequence[Term]]) -> tuple[set[Term], set[Term]]:
    """What the named formulas in the terms bring: the relations that are needed whichever branches are taken, and
    those needed in some branch whose own condition doesn't grant them. ``domains`` is by formula."""
    always: dict[Term, set[Term]] = {}
    sometimes: dict[Term, set[Term]] = {}
    for term in subterms(*terms):
        own = set(domains.get(term, ()))
        if term.op == "if":
            test, then, otherwise = term.args
            always[term] = own | always[test] | (always[then] & always[otherwise])
            sometimes[term] = own | sometimes[test] | _beyond(sometimes[then], test)
            sometimes[term] |= _beyond(sometimes[otherwise], negation(test))
        else:
            always[term] = own.union(*(always[arg] for arg in term.args))
            sometimes[term] = own.union(*(sometimes[arg] for arg in term.args))
    return set().union(*(always[term] for term in terms)), set().union(*(sometimes[term] for term in terms))


def _beyond(relations: set[Term], granted: Term) -> set[Term]:
    return {relation for relation in relations if not implies(granted, relation)}


def without_reversals(term: Term, given: Sequence[Term]) -> Term:
    """SymPy's sums, without their case for a reversed range wherever the conditions plainly rule that out."""

    def settled(part: Term) -> Term:
        if part.body is not None and part.body.nesting:
            index, (low, high) = fresh_index(part, *given), part.args
            inside = [*given, apply(">=", index, low), apply("<=", index, high)]
            binder = bind(part.op, index, without_reversals(body_at(part, index), inside), low, high)
            remember_index(binder, remembered_index(part))
            return binder
        if part.op != "if" or part.args[1].op not in ("sum", "prod"):
            return part
        low, high = part.args[1].args
        if part.args[0] is not apply(">=", high, shifted(low, -1)):
            return part
        is_forward = any(implies(known, wanted) for known in given for wanted in (part.args[0], apply(">=", high, low)))
        return part.args[1] if is_forward else part

    return rewrite(term, settled) if term.indexed else term


def implies(given: Term, wanted: Term) -> bool:
    """Whether one relation is another, or plainly stronger, as n > 2 is than n >= 1."""
    if wanted in (given, mirrored(given)):
        return True
    strong, weak = (mirrored(term) if term.op[0] == "<" else term for term in (given, wanted))
    if strong.op[0] != ">" or weak.op[0] != ">":
        return False
    for side, sign in ((0, 1), (1, -1)):
        first, second = strong.args[1 - side], weak.args[1 - side]
        if strong.args[side] is weak.args[side] and (first is second or first.op == second.op == "num"):
            slack = sign * (first.value - second.value)
            return slack > 0 or (slack == 0 and (strong.op == ">" or weak.op == ">="))
    return False
