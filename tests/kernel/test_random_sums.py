"""Random terms, steps and points with tables and binders, against an evaluator that never substitutes."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest

from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import context_of
from symbounds.kernel.errors import InputError, ProofError, UndecidedError, UndefinedError
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.rules import Goal, Step, opening, reduce
from symbounds.kernel.terms import ZERO, Statement, apply, bind, difference, negation, number, substitute, subterms
from tests.kernel import oracle, samples
from tests.kernel.oracle import NoValue, Unsure, close, is_true, outcome, value
from tests.kernel.samples import NUMBERS, A, B, I, J, K, N, X, binder, comparison, generators, indexed, universal
from tests.kernel.test_random_rules import INDEXED_RULES, fails_at

pytestmark = pytest.mark.fuzz
INDICES = [Fraction(k) for k in range(-4, 7)]


def agree(first, second):
    return first is second if first is None or second is None else close(first, second)


def total(formula, point):
    """A table that agrees with a formula wherever that is defined."""

    def entry(i):
        try:
            return value(formula, point)(i)
        except NoValue:
            return Fraction(0)

    return entry


def test_substituting_is_the_same_as_changing_the_point():
    defined = 0
    for rng in generators(400):
        term, point = indexed(rng, 3, (N, I, J)), samples.model(rng)
        term = rng.choice([term, term, term + apply("at", A, apply("floor", number(2) / N))])
        changes = {
            rng.choice([N, I, J]): rng.choice([I, J, I + J, apply("at", K, I)]),
            X: indexed(rng, 1, (I, J)),
            A: rng.choice([B, binder(rng, "formula", 1, (I, J)), bind("formula", I, J)]),
        }
        with suppress(Unsure, NoValue):
            moved = point | {old: value(new, point) for old, new in changes.items()}
            expected = outcome(term, moved)
            assert agree(expected, outcome(substitute(term, changes), point)), (term, changes)
            defined += expected is not None
    assert defined > 100


def test_boxes_and_normal_forms_hold_for_entries_and_binders():
    compared = 0
    for rng in generators(100):
        term, point = indexed(rng, 3, (N, I)), samples.model(rng)
        with suppress(Unsure, NoValue):
            expected, parts = value(term, point), [part for part in subterms(term) if part not in (A, B, K)]
            facts = [comparison(rng, part, rng.choice(NUMBERS)) for part in parts if part.op not in oracle.COMPARE]
            context = context_of(tuple(fact for fact in facts if is_true(fact, point)))
            assert not context.box.is_empty and oracle.contains(context.box.bounds(term), expected), term
            assert close(expected, value(as_term(context.algebra.normal(term)), point)), term
            compared += 1
    assert compared > 40


def with_entries(statement, point):
    """The kernel's form of a point: it has just the entries that the oracle looks at."""
    found = {x: number(point[x]) for x in statement.variables if x not in (A, B, K)}

    def recording(table):
        def entry(i):
            found[apply("at", table, i)] = number(point[table](i))
            return point[table](i)

        return entry

    truth = outcome(statement.conclusions[0], point | {table: recording(table) for table in (A, B, K)})
    return found, {True: "holds", False: "refuted", None: "undefined"}[truth]


def test_a_point_is_a_counterexample_just_when_the_oracle_says_so():
    seen = Counter()
    for rng in generators(100):
        statement = Statement((), (comparison(rng, indexed(rng, 3), rng.choice(NUMBERS)),))
        with suppress(Unsure):
            point, truth = with_entries(statement, samples.model(rng))
            seen[truth] += 1
            for verdict in ("refuted", "undefined"):
                certificate = Certificate.from_json(Certificate(statement, verdict, point=point).to_json())
                assert certificate.statement == statement
                if verdict == truth:
                    replay(certificate)
                else:
                    with pytest.raises(ProofError):
                        replay(certificate)
    assert len(seen) == 3 and min(seen.values()) > 10


def combination(rng, between):
    """Mostly a linear combination of sums over one range."""
    one, other = (binder(rng, rng.choice(["sum"] * 9 + ["prod"]), rng.randrange(2), between=between) for _ in "12")
    stray = binder(rng, "sum", 0, between=(number(2), between[1]))
    return rng.choice([one, one, one, one - other, X * one, one * other, one / X, X / one, one + 1, one + stray])


def attempt(rng, rule):
    """Hypotheses, a conclusion and a step that often fits them. Names that should be new are not always."""
    between, new = samples.ends(rng), rng.choice([I, I, I, J, J, N])
    hypotheses = [universal(rng, rng.choice([between, samples.ends(rng)])) for _ in range(rng.randint(1, 2))]
    hypotheses.append(comparison(rng, rng.choice([N, N, J, apply("at", A, J)]), rng.choice(NUMBERS)))
    relation = comparison(rng, indexed(rng, 2, (N, N, J)), rng.choice(NUMBERS))
    if rule == "every":
        return hypotheses, universal(rng, between), Step(rule, (new,))
    if rule == "instance":
        used = rng.choice([hypotheses[0]] * 5 + [universal(rng, between)])
        return hypotheses, relation, Step(rule, (used, samples.index(rng, (N, J))))
    if rule == "termwise":
        right = rng.choice([ZERO, ZERO, number(rng.choice(NUMBERS)), combination(rng, between)])
        return hypotheses, comparison(rng, combination(rng, between), right), Step(rule, (new, *between))
    if rule == "unroll":
        used = binder(rng, rng.choice(["sum", "prod"] * 3 + ["least"]), 1, between=between)
        return hypotheses, relation, Step(rule, (used,), rng.choice(["", "", "empty"]))
    if rule == "extreme":
        used = binder(rng, rng.choice(["greatest", "least"] * 3 + ["sum"]), 1, (N, N, J), between)
        return hypotheses, relation, Step(rule, (used, new))
    if rule == "induction":
        return hypotheses, relation, Step(rule, (substitute(relation, {N: I}), I, number(rng.randint(-1, 1)), N))
    if rule == "substitute":
        old = rng.choice([N, J, X, apply("at", A, J), apply("at", A, I)])
        return hypotheses, relation, Step(rule, (old, rng.choice([old + 0, old * (I - I + 1), I, J])))
    return hypotheses, relation, Step(rule, (comparison(rng, indexed(rng, 3, (N, I)), 0),))


def places(goal, point):
    """The point, with the indices that the goal leaves free put anywhere near."""
    named = {part for term in (*goal.context.hypotheses, goal.relation) for part in term.variables}
    free = [x for x in named if x.op == "int" and x not in point]
    return (point | dict(zip(free, values, strict=True)) for values in product(INDICES, repeat=len(free)))


def first_failure(subgoals, point):
    """The first subgoal that fails near the point. Up to it, what the kernel takes for defined must be."""
    for subgoal in subgoals:
        for place in places(subgoal, point):
            if all(is_true(hypothesis, place) for hypothesis in subgoal.context.hypotheses):
                known = [part for part in subgoal.context.defined if part.variables <= place.keys()]
                assert all(outcome(part, place) is not None for part in (*known, subgoal.relation)), subgoal
                if not value(subgoal.relation, place):
                    return subgoal
    return None


def within(point, *terms, indices=(I, J)):
    """The point without the indices that the terms don't mention, which a rule may take for new."""
    return {x: at for x, at in point.items() if x not in indices or any(x in term.variables for term in terms)}


@pytest.mark.parametrize("rule", [*INDEXED_RULES, "induction", "substitute", "have", "split"])
def test_true_subgoals_never_yield_a_false_goal(rule):
    reduced = 0
    for rng in generators(150 if rule in INDEXED_RULES else 40):
        with suppress(Unsure, NoValue):
            (hypotheses, relation, step), point = attempt(rng, rule), samples.model(rng)
            hypotheses = [h if value(h, point) else negation(h) for h in hypotheses]
            relation = negation(relation) if value(relation, point) else relation
            defined = apply("==", *[difference(relation)] * 2)
            goal = Goal(context_of((*hypotheses, defined)), relation)
            with suppress(ProofError, InputError):
                subgoals = reduce(goal, step)
                near = within(point, relation, *hypotheses, indices=(I, J, N) if N in step.terms else (I, J))
                assert first_failure(subgoals, near), (hypotheses, relation, step)
                reduced += 1
    assert reduced >= 8


def test_opening_a_statement_keeps_each_false_or_undefined_point():
    failures = 0
    for rng in generators(100):
        hypothesis, point = universal(rng, samples.ends(rng)), within(samples.model(rng))
        statement = Statement((hypothesis,)[: rng.randrange(2)], (comparison(rng, indexed(rng, 3), 0),))
        with suppress(Unsure, UndefinedError, UndecidedError):
            if fails_at(Goal(Context(*statement.hypotheses), statement), point):
                assert first_failure(reduce(opening(statement), Step("witness")), point), statement
                failures += 1
    assert failures > 30


@pytest.mark.parametrize("rule", ["lemma", "witness"])
def test_a_formula_stands_for_a_table_that_agrees_with_it(rule):
    """Where the subgoals hold, the lemma's hypotheses hold of that table, or it is a witness."""
    compared = 0
    for rng in generators(120):
        formula, point = binder(rng, "formula", rng.randrange(3)), within(samples.model(rng))
        formula = rng.choice([formula, bind("formula", I, apply("log", apply("at", B, I)))])
        first, second = (comparison(rng, indexed(rng, 2) + apply("at", A, samples.index(rng, (N,))), 0) for _ in "12")
        first = rng.choice([first, apply("<=", X, X)]) if rule == "lemma" else first
        as_table = point | {A: total(formula, point)}
        with suppress(Unsure, ProofError):
            if rule == "witness":
                owed = reduce(opening(Statement((), (first,), (A,))), Step(rule, (formula,)))
            else:
                fact = Statement((first,), (second,))
                values = tuple(formula if x is A else x for x in fact.variables)
                _, *owed, rest = reduce(Goal(Context(), apply(">", X, X)), Step(rule, values, statement=fact))
            if not first_failure(owed, point):
                assert is_true(first, as_table), (first, formula)
                assert rule == "witness" or not is_true(second, as_table) or fails_at(rest, point), (second, formula)
                compared += 1
    assert compared > 20
