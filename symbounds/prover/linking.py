"""Proofs from premises: statements that are taken as given, and instantiated as the goal suggests."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice, product

from symbounds.export.premises import concluded, taken_as_given
from symbounds.export.tree import Draft
from symbounds.kernel.certificates import Certificate
from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.rules import Goal, Proof, Step, opening
from symbounds.kernel.terms import (
    Statement,
    Term,
    body_at,
    fresh_index,
    index_count,
    is_integer,
    kind,
    subterms,
    table,
    variable,
)
from symbounds.prover.search import Stuck, prove_by_taking, prove_goal

Values = dict[Term, Term]
_INSTANCES = (1, 3, 8)  # of each premise, in each attempt
_SIDE_SHARE = 0.05  # of the time, for each condition of an instance


def prove_from(
    statement: Statement, premises: Mapping[str, Statement], *, take: Mapping[Term, Term], timeout: float
) -> Certificate:
    """A certificate that rests on some of the premises, or ``Stuck``. Each attempt takes more instances of them."""
    deadline, tried = time.monotonic() + timeout, set[Proof]()
    stuck = Stuck(opening(statement))
    for place, most in enumerate(_INSTANCES):
        root = draft = Draft(opening(statement))
        obtained: dict[str, Term] = {}
        for name, premise in premises.items():
            for values in islice(_instances(premise, statement, draft, obtained), most):
                if time.monotonic() < deadline:
                    draft = _with_instance(draft, name, premise, values, obtained, timeout * _SIDE_SHARE)
        if root.proof() in tried:
            continue
        tried.add(root.proof())
        seconds = (deadline - time.monotonic()) / (1 if place + 1 == len(_INSTANCES) else 2)
        namesakes = {name: obtained[name.name] for name in statement.exists if name.name in obtained}
        try:
            draft.subproof = _proof(draft.goal, statement, {**namesakes, **take}, seconds)
            return concluded(root.proof(), statement)
        except Stuck as error:
            stuck = error
    raise stuck


def _proof(goal: Goal, statement: Statement, take: Mapping[Term, Term], seconds: float) -> Proof:
    if statement.exists and len(take) == len(statement.exists):
        with suppress(ProofError, InputError):
            return prove_by_taking(goal, (take[name] for name in statement.exists), timeout=seconds / 2)
    return prove_goal(goal, timeout=seconds)


def _with_instance(
    draft: Draft, name: str, premise: Statement, values: Values, obtained: dict[str, Term], seconds: float
) -> Draft:
    """Go on with an instance known, if its conditions can be proved. What it says exists joins ``obtained``."""
    new: dict[str, Term] = {}
    for bound in premise.exists:
        new[bound.name] = _renamed(bound, draft.goal, [*values.values(), *new.values()])
    trial = Draft(draft.goal)
    try:
        terms = (*(values[x] for x in premise.variables), *new.values())
        given, *sides, rest = trial.apply(Step("lemma", terms, name, premise))
        for side in sides:
            side.subproof = prove_goal(side.goal, timeout=seconds)
    except (ProofError, InputError):
        return draft
    given.subproof = taken_as_given(premise).proof
    draft.step, draft.children = trial.step, trial.children
    obtained |= new
    return rest


def _renamed(bound: Term, goal: Goal, others: list[Term]) -> Term:
    while goal.mentions(bound) or any(bound in term.variables for term in others):
        name, integer = bound.name + "'", is_integer(bound)
        bound = (
            table(name, index_count(bound), integer=integer) if kind(bound) == "t" else variable(name, integer=integer)
        )
    return bound


def _instances(
    premise: Statement, statement: Statement, draft: Draft, obtained: Mapping[str, Term]
) -> Iterator[Values]:
    """First the variables of the same names; then what makes a part of the premise a part of the goal."""
    relations = (*statement.conclusions, *draft.goal.context.hypotheses)
    named = {x.name: x for x in statement.variables} | dict(obtained)
    unknown, pool = set(premise.variables), sorted(named.values(), key=lambda x: x.name)
    targets = [part for part in subterms(*relations) if part.args and not part.variables & set(statement.exists)]
    matches: list[Values] = [{x: named[x.name] for x in unknown if x.name in named and _fits(x, named[x.name])}]
    for pattern in sorted(subterms(*premise.conclusions, *premise.hypotheses), key=lambda part: -part.size):
        for target in targets if pattern.args and pattern.variables & unknown else ():
            found: Values = {}
            if _match(pattern, target, unknown, found):
                matches.append(found)
    matches.sort(key=lambda found: -len(found))
    seen: list[Values] = []
    for found in matches:
        missing = [x for x in premise.variables if x not in found]
        options = [
            [y for y in dict.fromkeys([named.get(x.name), *pool]) if y is not None and _fits(x, y)] for x in missing
        ]
        for chosen in islice(product(*options), _INSTANCES[-1]):
            if (values := found | dict(zip(missing, chosen, strict=True))) not in seen:
                seen.append(values)
                yield values


def _fits(name: Term, value: Term) -> bool:
    same_shape = kind(name) == kind(value) and index_count(name) == index_count(value)
    return same_shape and (is_integer(value) or not is_integer(name))


def _match(pattern: Term, target: Term, unknown: set[Term], found: Values, bound: Iterable[Term] = ()) -> bool:
    if pattern in unknown:
        return (
            _fits(pattern, target)
            and target.variables.isdisjoint(bound)
            and found.setdefault(pattern, target) is target
        )
    if not pattern.args or (pattern.op, len(pattern.args)) != (target.op, len(target.args)):
        return pattern is target
    pairs = list(zip(pattern.args, target.args, strict=True))
    if pattern.body is not None:
        index = fresh_index(pattern, target, *unknown, *bound)
        pairs.append((body_at(pattern, index), body_at(target, index)))
        bound = (*bound, index)
    return all(_match(left, right, unknown, found, bound) for left, right in pairs)
