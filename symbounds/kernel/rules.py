"""The rules. Each turns a goal into subgoals, and the goal is true if they all are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from symbounds.kernel import intervals, sums
from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.balls import working_precision
from symbounds.kernel.boxes import Box
from symbounds.kernel.calculus import derivative, smoothed
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import context_of
from symbounds.kernel.effort import STEP_EFFORT, at_most
from symbounds.kernel.errors import ProofError, UndefinedError
from symbounds.kernel.goals import Goal as Goal
from symbounds.kernel.goals import Obligations, require, require_fresh, terms_of
from symbounds.kernel.goals import Proof as Proof
from symbounds.kernel.goals import Step as Step
from symbounds.kernel.limits import limit
from symbounds.kernel.points import MAX_BITS
from symbounds.kernel.terms import (
    RELATIONS,
    Statement,
    Term,
    apply,
    difference,
    index_count,
    is_integer,
    kind,
    negation,
    number,
    substitute,
)

BITS = 128


def opening(statement: Statement) -> Goal:
    with at_most(STEP_EFFORT), working_precision(BITS):
        return Goal(context_of(statement.hypotheses), statement)


def reduce(goal: Goal, step: Step) -> list[Goal]:
    return take(goal, step)[0]


def take(goal: Goal, step: Step) -> tuple[list[Goal], Step]:
    """The subgoals that a step leaves, and the step with its record of the side conditions among them."""
    require(step.rule in RULES, f"there is no rule {step.rule[:40]!r}")
    duties = Obligations(step.owed)
    try:
        with at_most(STEP_EFFORT), working_precision(BITS):
            if isinstance(goal.conclusion, Term) and goal.conclusion.indexed:
                goal = Goal(goal.context.knowing(goal.conclusion), goal.conclusion)
            subgoals = RULES[step.rule](goal, step, duties)
    except UndefinedError as error:
        raise ProofError(f"a term is defined nowhere: {error}") from None
    require(step.owed in (None, tuple(duties.owed)), "its list of open side conditions is not one that it can have")
    return subgoals, replace(step, owed=tuple(duties.owed))


def _assignment(step: Step, variables: Sequence[Term]) -> dict[Term, Term]:
    """The step's terms as the values of variables. A table's value is a table or a formula."""
    values = dict(zip(variables, terms_of(step, "".join(map(kind, variables))), strict=True))
    for variable, value in values.items():
        if is_integer(variable) and not is_integer(value):
            raise ProofError(f"{variable} is an integer, and {value} may not be")
        if index_count(variable) != index_count(value):
            raise ProofError(f"{variable} and {value} take different numbers of indices")
    return values


def _enclose(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(bits?): close a goal that intervals and normal forms show, or whose hypotheses they contradict."""
    context = goal.context
    if context.box.is_empty:
        return []
    bits = terms_of(step, "v")[0].value if step.terms else BITS
    require(BITS <= bits <= MAX_BITS, f"the precision must be from {BITS} to {MAX_BITS} bits")
    with working_precision(int(bits)):
        context = Context(*context.hypotheses) if step.terms else context
        require(context.shows(goal.relation), "intervals and normal forms don't show the goal")
    return []


def _slope(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(): close a goal by the mean value theorem about the centre of its variables' bounded ranges."""
    gap = difference(goal.relation)
    ranges = {x: goal.context.box.bounds(x) for x in sorted(gap.variables, key=lambda x: x.order)}
    require(not any(low[0] or high[0] for low, high in ranges.values()), "a variable is unbounded")
    centre = {x: intervals.point((low[1] + high[1]) / 2) for x, (low, high) in ranges.items()}
    # Only the ranges may be used: the way from the centre may leave the other hypotheses.
    block = Context()
    block.box.ranges.update(ranges)
    found = Box(centre.items()).bounds(gap)
    for x in ranges:
        slope = derivative(smoothed(gap, x), x)
        require(
            not Obligations().define(block, smoothed(gap, x), slope)[0],
            "the term is not evidently smooth on the whole block",
        )
        reach = intervals.add(ranges[x], intervals.negate(centre[x]))
        found = intervals.add(found, intervals.multiply(block.box.bounds(slope), reach))
    require(found.signs <= RELATIONS[goal.relation.op], "the mean value theorem doesn't show the goal")
    return []


def _identity(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(t): replace left - right by a term t that has the same normal form."""
    (term,) = terms_of(step, "v")
    side, context = duties.define(goal.context, term)
    algebra = context.algebra
    require(algebra.is_zero(algebra.normal(difference(goal.relation) - term)), "the terms are not evidently equal")
    return [*side, Goal(context, apply(goal.relation.op, term, 0))]


def _have(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(relation): prove it, then use it."""
    (relation,) = terms_of(step, "r")
    subgoals = duties.establish(goal.context, relation)
    return [*subgoals, Goal(subgoals[-1].context.assume(relation), goal.conclusion)]


def _split(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(relation): the case that it holds, and the case that it doesn't."""
    (relation,) = terms_of(step, "r")
    side, context = duties.define(goal.context, relation)
    return [*side, *(Goal(context.assume(case), goal.conclusion) for case in (relation, negation(relation)))]


def _substitute(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(old, new): show them equal, then put new for old in the conclusion and in copies of the hypotheses."""
    old, new = terms_of(step, "vv")
    known = goal.context.hypotheses
    # Where old and new are defined and equal, a copy is defined and true just where its original is.
    copies = [copy for hypothesis in known if (copy := substitute(hypothesis, {old: new})) is not hypothesis]
    result = Goal(goal.context.assume(*copies), substitute(goal.relation, {old: new}))
    return [*duties.rely_on(goal.context, apply("==", old, new)), result]


def _witness(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(values…): give the values that a statement says exist, if any, and prove each conclusion."""
    statement = goal.conclusion
    if not isinstance(statement, Statement):
        raise ProofError("the goal is a single relation already")
    values = _assignment(step, statement.exists)
    side, context = duties.define(goal.context, *step.terms)
    return side + duties.establish(context, *(substitute(conclusion, values) for conclusion in statement.conclusions))


def _instantiate(goal: Goal, step: Step, duties: Obligations, fact: Statement) -> list[Goal]:
    count, values = len(fact.variables), _assignment(step, (*fact.variables, *fact.exists))
    for place, bound in enumerate(fact.exists, count):
        require_fresh(goal, step.terms[place], bound.op, step.terms[:place])
    side, context = duties.define(goal.context, *step.terms[:count])
    side += duties.rely_on(context, *(substitute(hypothesis, values) for hypothesis in fact.hypotheses))
    gained = [substitute(conclusion, values) for conclusion in fact.conclusions]
    if all(value.op != "formula" for value in step.terms):
        return [*side, Goal(context.assume(*gained), goal.conclusion)]
    # The fact holds of any table that agrees with the formula where that is defined, so it is of use only there.
    for conclusion in gained:
        defining, context = duties.define(context, conclusion)
        side, context = side + defining, context.assume(conclusion)
    return [*side, Goal(context, goal.conclusion)]


def _axiom(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(values…): use the named axiom, at these values of its variables."""
    require(step.name in AXIOMS, f"there is no axiom {step.name[:40]!r}")
    return _instantiate(goal, step, duties, AXIOMS[step.name])


def _lemma(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(values…, new variables…): prove a statement on its own, then use it, naming what it says exists."""
    if step.statement is None:
        raise ProofError("it has no statement")
    return [opening(step.statement), *_instantiate(goal, step, duties, step.statement)]


def _induction(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(P, m, first, last): from P at first, and P at m giving P at m + 1 on the way, gain P at last."""
    claim, m, first, last = terms_of(step, "rvvv")
    require_fresh(goal, m, "int", (first, last))
    require(is_integer(first) and is_integer(last), "the ends must be integers")
    stepping = goal.context.assume(apply("<=", first, m), apply("<=", m + 1, last), claim)
    return [
        *duties.rely_on(goal.context, apply("<=", first, last)),
        *duties.establish(goal.context, substitute(claim, {m: first})),
        *duties.establish(stepping, substitute(claim, {m: m + 1})),
        goal.assume(substitute(claim, {m: last})),
    ]


def _monotone(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(f, s, ends…): from f' >= 0 between the ends (> 0 if named "strict"), gain f(high) >= f(low) (or >).

    The ends are at most one of "low < s" and "low <= s", and one of "s < high" and "s <= high". At an open or
    missing end, f stands for its limit.
    """
    function, s, *ends = terms_of(step, "vv" + "r" * (len(step.terms) - 2))
    lows, highs = ([end for end in ends if end.op in ("<", "<=") and end.args[i] is s] for i in (1, 0))
    require(len(lows) <= 1 and len(highs) <= 1 and lows + highs == ends, "the ends are not those of a segment")
    places = [*(end.args[0] for end in lows), *(end.args[1] for end in highs)]
    require_fresh(goal, s, "real", places)
    order = ">" if step.name == "strict" else ">="
    side, context = duties.define(goal.context, *places)
    if lows and highs:
        may_coincide = order == ">=" and all(end.op == "<=" for end in ends)
        side += duties.rely_on(context, apply("<=" if may_coincide else "<", *places))
    function = smoothed(function, s)  # so that, being defined on the whole segment, it is continuous there
    defining, segment = duties.define(context.assume(*ends), function)
    inside = segment.assume(*(apply("<", *end.args) for end in ends))
    side += defining + duties.establish(inside, apply(order, derivative(function, s), 0))
    at_high, at_low = end_value(function, s, highs, -1, context), end_value(function, s, lows, 1, context)
    return [*side, Goal(context.assume(apply(order, at_high, at_low)), goal.conclusion)]


def end_value(function: Term, s: Term, end: list[Term], inwards: int, context: Context) -> Term:
    """The value at a closed end, else the limit. In a limit, s falls to 0 and measures the way to the end."""
    if not end:
        return limit(substitute(function, {s: number(-inwards) / s}), s, context)
    place = end[0].args[inwards < 0]
    if end[0].op == "<=":
        return substitute(function, {s: place})
    return limit(substitute(function, {s: place + number(inwards) * s}), s, context)


RULES: dict[str, Callable[[Goal, Step, Obligations], list[Goal]]] = {
    "enclose": _enclose,
    "slope": _slope,
    "identity": _identity,
    "have": _have,
    "split": _split,
    "substitute": _substitute,
    "witness": _witness,
    "axiom": _axiom,
    "lemma": _lemma,
    "induction": _induction,
    "monotone": _monotone,
    "every": sums.every,
    "instance": sums.instance,
    "termwise": sums.termwise,
    "unroll": sums.unroll,
    "extreme": sums.extreme,
}
