"""Random rules on random goals: a goal that fails at a point leaves a subgoal that fails too."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction

import pytest

from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.contexts import Context
from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.rules import RULES, Goal, Step, opening, reduce
from symbounds.kernel.terms import Statement, apply, difference, negation, number, substitute, subterms, variable
from tests.kernel import samples
from tests.kernel.oracle import NoValue, Unsure, is_true, value
from tests.kernel.samples import SMOOTH, N, X, Y, generators

S, M = variable("s"), variable("m", integer=True)
INDEXED_RULES = ("every", "instance", "termwise", "unroll", "extreme")  # see test_random_sums.py
FAR = [Fraction(10) ** power for power in range(-12, 13, 2)]


def random_step(rng, goal, rule):
    parts = list(subterms(*goal.relation.args))
    small = samples.term(rng, 1)
    if rule == "identity":
        gap = difference(goal.relation)
        return Step(rule, (rng.choice([gap + small - small, gap * small / small, apply("sqrt", gap**2), gap * 2]),))
    if rule in ("have", "split"):
        return Step(rule, (samples.relation(rng, 2),))
    if rule == "substitute":
        return Step(rule, (rng.choice(parts), small))
    if rule == "axiom":
        return Step(rule, (rng.choice([*parts, small]),), rng.choice(["floor", "round", *AXIOMS]))
    if rule == "lemma":
        fact = Statement((samples.relation(rng, 0, (X,)),), (samples.relation(rng, 1, (X,)),))
        return Step(rule, (small,) * len(fact.variables), statement=fact)
    if rule == "induction":
        claim = substitute(goal.relation, {N: M})
        return Step(rule, (claim, rng.choice([M] * 5 + [N]), number(rng.randint(-3, 1)), rng.choice([N] * 5 + [X])))
    if rule == "monotone":
        low = apply(rng.choice(["<", "<="]), rng.choice([0, 0, 1, -1, X, Y]), S)
        high = apply(rng.choice(["<", "<="]), S, rng.choice([X, X, X, 0, 1]))
        function = rng.choice([samples.term(rng, 2, (S, S, Y)), substitute(difference(goal.relation), {X: S})])
        ends = rng.choice([(low, high), (low, high), (low,), (high,)])
        return Step(rule, (function, S, *ends), rng.choice(["", "strict"]))
    return Step(rule)


def fails_at(goal, point):
    conclusions = goal.conclusion.conclusions if isinstance(goal.conclusion, Statement) else (goal.conclusion,)
    if not all(is_true(hypothesis, point) for hypothesis in goal.context.hypotheses):
        return False
    return not all(is_true(conclusion, point) for conclusion in conclusions)


def places_to_look(step, point):
    """The point, and its extensions to the variable that the step brings in."""
    if step.rule == "lemma":
        return [point, {X: value(step.terms[0], point)}] if step.terms else [point]
    if step.rule == "induction":
        return [{**point, M: Fraction(m)} for m in range(-3, 5)]
    if step.rule == "monotone":
        marks = {*point.values(), *samples.NUMBERS}
        near = {mark + way * offset for mark in (0, 1, -1, point[X], point[Y]) for way in (1, -1) for offset in FAR}
        return [{**point, S: s} for s in sorted({*marks, *near, *(Fraction(k, 12) for k in range(-60, 60))})]
    return [point]


def leaves_a_failure(step, subgoals, point):
    if any(fails_at(subgoal, point) for subgoal in subgoals if not subgoal.mentions(S) and not subgoal.mentions(M)):
        return True
    return any(fails_at(subgoal, place) for place in places_to_look(step, point) for subgoal in subgoals)


def false_goal(rng, rule):
    """A goal whose conclusion is defined throughout, and a point at which it is false."""
    hypotheses, point = samples.hypotheses(rng), samples.point(rng)
    relation = samples.relation(rng, 2)
    if rule == "slope":
        reaches, sides = [0, Fraction(1, 100), Fraction(1, 4), 1], [("<=", 1), (">=", -1)]
        hypotheses = [apply(op, x, point[x] + way * rng.choice(reaches)) for x in (X, Y) for op, way in sides]
        relation = apply(rng.choice(["<", "<="]), samples.term(rng, 2, (X, Y), SMOOTH), rng.choice(samples.NUMBERS))
    hypotheses = [h if value(h, point) else negation(h) for h in hypotheses]
    relation = negation(relation) if value(relation, point) else relation
    context = opening(Statement((*hypotheses, apply("==", *[difference(relation)] * 2)), (relation,))).context
    return Goal(context, relation), point


@pytest.mark.fuzz
@pytest.mark.parametrize("rule", sorted(RULES.keys() - {"witness", *INDEXED_RULES}))
def test_true_subgoals_never_yield_a_false_goal(rule):
    seen = Counter()
    for rng in generators(100):
        with suppress(Unsure, NoValue):
            goal, point = false_goal(rng, rule)
            step = random_step(rng, goal, rule)
            try:
                subgoals = reduce(goal, step)
            except (ProofError, InputError):
                seen["refused"] += 1
                continue
            assert leaves_a_failure(step, subgoals, point), (goal.context.hypotheses, goal.conclusion, step, point)
            seen["reduced"] += 1
    assert seen["refused" if rule in ("enclose", "slope") else "reduced"] >= 8


@pytest.mark.fuzz
def test_opening_a_statement_keeps_each_false_or_undefined_point():
    failures = 0
    for rng in generators(200):
        statement = Statement(samples.hypotheses(rng), (samples.relation(rng, 3), samples.relation(rng, 1)))
        goal, point = opening(statement), samples.point(rng)
        with suppress(Unsure):
            if fails_at(Goal(Context(*statement.hypotheses), statement), point):
                first = next(subgoal for subgoal in reduce(goal, Step("witness")) if fails_at(subgoal, point))
                assert not value(first.relation, point)  # false, and not merely undefined
                failures += 1
    assert failures > 40
