"""The rules. Each turns a goal into subgoals, and the goal is true if they all are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from symbounds.kernel import intervals
from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.balls import working_precision
from symbounds.kernel.boxes import Box
from symbounds.kernel.calculus import derivative, smoothed
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions, context_of, evaluated_parts
from symbounds.kernel.effort import STEP_EFFORT, at_most, spend
from symbounds.kernel.errors import ProofError, UndefinedError
from symbounds.kernel.limits import limit
from symbounds.kernel.points import MAX_BITS
from symbounds.kernel.terms import (
    RELATIONS,
    Statement,
    Term,
    apply,
    difference,
    is_integer,
    negation,
    number,
    substitute,
)

BITS = 128


@dataclass(frozen=True)
class Goal:
    """The conclusion holds at every point of the context.

    A conclusion that is a relation is known to be defined there. A statement's conclusions are not, yet.
    """

    context: Context
    conclusion: Term | Statement

    @property
    def relation(self) -> Term:
        if isinstance(self.conclusion, Statement):
            raise ProofError("the goal's conclusions have not been opened by 'witness'")
        return self.conclusion

    def assume(self, *hypotheses: Term) -> Goal:
        return Goal(self.context.assume(*hypotheses), self.conclusion)

    def mentions(self, variable: Term) -> bool:
        claimed = self.conclusion.conclusions if isinstance(self.conclusion, Statement) else (self.conclusion,)
        return any(variable in relation.variables for relation in (*self.context.hypotheses, *claimed))


@dataclass(frozen=True)
class Step:
    rule: str
    terms: tuple[Term, ...] = ()
    name: str = ""
    statement: Statement | None = None


# A tree of steps, written out with each step before the proofs of its subgoals.
Proof: TypeAlias = tuple[Step, ...]


def opening(statement: Statement) -> Goal:
    with at_most(STEP_EFFORT), working_precision(BITS):
        return Goal(context_of(statement.hypotheses), statement)


def reduce(goal: Goal, step: Step) -> list[Goal]:
    if step.rule not in RULES:
        raise ProofError(f"there is no rule {step.rule[:40]!r}")
    try:
        with at_most(STEP_EFFORT), working_precision(BITS):
            return RULES[step.rule](goal, step)
    except UndefinedError as error:
        raise ProofError(f"a term is defined nowhere: {error}") from None


def _require(condition: bool, reason: str) -> None:
    if not condition:
        raise ProofError(reason)


def _terms(step: Step, kinds: str) -> tuple[Term, ...]:
    """The step's terms, which must be of the given kinds: r for a relation, v for a value."""
    given = "".join("r" if term.op in RELATIONS else "v" for term in step.terms)
    _require(given == kinds, f"its terms must be of the kinds '{kinds}' (r: relation, v: value), not '{given}'")
    return step.terms


def _require_fresh(goal: Goal, variable: Term, op: str, others: Sequence[Term]) -> None:
    spend(len(others))
    taken = goal.mentions(variable) or any(variable in term.variables for term in others)
    _require(variable.op == op and not taken, f"{variable} must be a new variable of type {op}")


def _define(context: Context, *terms: Term) -> tuple[list[Goal], Context]:
    """The subgoals that show terms to be defined, and the context with those facts added."""
    subgoals, seen = [], set[Term]()
    for part in (part for term in terms for part in evaluated_parts(term, seen)):
        if part.op == "if":
            condition, then, otherwise = part.args
            for guard, branch in ((condition, then), (negation(condition), otherwise)):
                subgoals += _define(context.assume(guard), branch)[0] if branch.args else []
        for condition in conditions(part, context):
            if not context.shows(condition):
                subgoals.append(Goal(context, condition))
                context = context.assume(condition)
    return subgoals, context


def _establish(context: Context, *relations: Term) -> list[Goal]:
    """The subgoals that show relations to be defined and true. Each may use those before it."""
    subgoals = []
    for place, relation in enumerate(relations):
        side, context = _define(context.assume(*relations[place - 1 : place]), relation)
        subgoals += [*side, Goal(context, relation)]
    return subgoals


def _side_conditions(context: Context, *relations: Term) -> list[Goal]:
    return [goal for goal in _establish(context, *relations) if not goal.context.shows(goal.relation)]


def _assignment(variables: Sequence[Term], values: Sequence[Term]) -> dict[Term, Term]:
    for variable, value in zip(variables, values, strict=True):
        if variable.op == "int" and not is_integer(value):
            raise ProofError(f"{variable} is an integer, and {value} may not be")
    return dict(zip(variables, values, strict=True))


def _enclose(goal: Goal, step: Step) -> list[Goal]:
    """(bits?): close a goal that intervals and normal forms show, or whose hypotheses they contradict."""
    context = goal.context
    if context.box.is_empty:
        return []
    bits = _terms(step, "v")[0].value if step.terms else BITS
    _require(BITS <= bits <= MAX_BITS, f"the precision must be from {BITS} to {MAX_BITS} bits")
    with working_precision(int(bits)):
        context = Context(*context.hypotheses) if step.terms else context
        _require(context.shows(goal.relation), "intervals and normal forms don't show the goal")
    return []


def _slope(goal: Goal, step: Step) -> list[Goal]:
    """(): close a goal by the mean value theorem about the centre of its variables' bounded ranges."""
    gap = difference(goal.relation)
    ranges = {x: goal.context.box.bounds(x) for x in sorted(gap.variables, key=lambda x: x.order)}
    _require(not any(low[0] or high[0] for low, high in ranges.values()), "a variable is unbounded")
    centre = {x: intervals.point((low[1] + high[1]) / 2) for x, (low, high) in ranges.items()}
    # Only the ranges may be used: the way from the centre may leave the other hypotheses.
    block = Context()
    block.box.ranges.update(ranges)
    found = Box(centre.items()).bounds(gap)
    for x in ranges:
        slope = derivative(smoothed(gap, x), x)
        _require(not _define(block, smoothed(gap, x), slope)[0], "the term is not evidently smooth on the whole block")
        reach = intervals.add(ranges[x], intervals.negate(centre[x]))
        found = intervals.add(found, intervals.multiply(block.box.bounds(slope), reach))
    _require(found.signs <= RELATIONS[goal.relation.op], "the mean value theorem doesn't show the goal")
    return []


def _identity(goal: Goal, step: Step) -> list[Goal]:
    """(t): replace left - right by a term t that has the same normal form."""
    (term,) = _terms(step, "v")
    side, context = _define(goal.context, term)
    algebra = context.algebra
    _require(algebra.is_zero(algebra.normal(difference(goal.relation) - term)), "the terms are not evidently equal")
    return [*side, Goal(context, apply(goal.relation.op, term, 0))]


def _have(goal: Goal, step: Step) -> list[Goal]:
    """(relation): prove it, then use it."""
    (relation,) = _terms(step, "r")
    subgoals = _establish(goal.context, relation)
    return [*subgoals, Goal(subgoals[-1].context.assume(relation), goal.conclusion)]


def _split(goal: Goal, step: Step) -> list[Goal]:
    """(relation): the case that it holds, and the case that it doesn't."""
    (relation,) = _terms(step, "r")
    side, context = _define(goal.context, relation)
    return [*side, *(Goal(context.assume(case), goal.conclusion) for case in (relation, negation(relation)))]


def _substitute(goal: Goal, step: Step) -> list[Goal]:
    """(old, new): show them equal, then put new for old in the conclusion and in copies of the hypotheses."""
    old, new = _terms(step, "vv")
    known = goal.context.hypotheses
    # Where old and new are defined and equal, a copy is defined and true just where its original is.
    copies = [copy for hypothesis in known if (copy := substitute(hypothesis, {old: new})) is not hypothesis]
    result = Goal(goal.context.assume(*copies), substitute(goal.relation, {old: new}))
    return [*_side_conditions(goal.context, apply("==", old, new)), result]


def _witness(goal: Goal, step: Step) -> list[Goal]:
    """(values…): give the values that a statement says exist, if any, and prove each conclusion."""
    statement = goal.conclusion
    if not isinstance(statement, Statement):
        raise ProofError("the goal is a single relation already")
    values = _assignment(statement.exists, _terms(step, "v" * len(statement.exists)))
    side, context = _define(goal.context, *step.terms)
    return side + _establish(context, *(substitute(conclusion, values) for conclusion in statement.conclusions))


def _instantiate(goal: Goal, step: Step, fact: Statement) -> list[Goal]:
    count = len(fact.variables)
    terms = _terms(step, "v" * (count + len(fact.exists)))
    for place, bound in enumerate(fact.exists, count):
        _require_fresh(goal, terms[place], bound.op, terms[:place])
    values = _assignment((*fact.variables, *fact.exists), terms)
    side, context = _define(goal.context, *terms[:count])
    needed = _side_conditions(context, *(substitute(hypothesis, values) for hypothesis in fact.hypotheses))
    gained = (substitute(conclusion, values) for conclusion in fact.conclusions)
    return [*side, *needed, Goal(context.assume(*gained), goal.conclusion)]


def _axiom(goal: Goal, step: Step) -> list[Goal]:
    """(values…): use the named axiom, at these values of its variables."""
    _require(step.name in AXIOMS, f"there is no axiom {step.name[:40]!r}")
    return _instantiate(goal, step, AXIOMS[step.name])


def _lemma(goal: Goal, step: Step) -> list[Goal]:
    """(values…, new variables…): prove a statement on its own, then use it, naming what it says exists."""
    if step.statement is None:
        raise ProofError("it has no statement")
    return [opening(step.statement), *_instantiate(goal, step, step.statement)]


def _induction(goal: Goal, step: Step) -> list[Goal]:
    """(P, m, first, last): from P at first, and P at m giving P at m + 1 on the way, gain P at last."""
    claim, m, first, last = _terms(step, "rvvv")
    _require_fresh(goal, m, "int", (first, last))
    _require(is_integer(first) and is_integer(last), "the ends must be integers")
    stepping = goal.context.assume(apply("<=", first, m), apply("<=", m + 1, last), claim)
    return [
        *_side_conditions(goal.context, apply("<=", first, last)),
        *_establish(goal.context, substitute(claim, {m: first})),
        *_establish(stepping, substitute(claim, {m: m + 1})),
        goal.assume(substitute(claim, {m: last})),
    ]


def _monotone(goal: Goal, step: Step) -> list[Goal]:
    """(f, s, ends…): from f' >= 0 between the ends (> 0 if named "strict"), gain f(high) >= f(low) (or >).

    The ends are at most one of "low < s" and "low <= s", and one of "s < high" and "s <= high". At an open or
    missing end, f stands for its limit.
    """
    function, s, *ends = _terms(step, "vv" + "r" * (len(step.terms) - 2))
    lows, highs = ([end for end in ends if end.op in ("<", "<=") and end.args[i] is s] for i in (1, 0))
    _require(len(lows) <= 1 and len(highs) <= 1 and lows + highs == ends, "the ends are not those of a segment")
    places = [*(end.args[0] for end in lows), *(end.args[1] for end in highs)]
    _require_fresh(goal, s, "real", places)
    order = ">" if step.name == "strict" else ">="
    side, context = _define(goal.context, *places)
    if lows and highs:
        may_coincide = order == ">=" and all(end.op == "<=" for end in ends)
        side += _side_conditions(context, apply("<=" if may_coincide else "<", *places))
    function = smoothed(function, s)  # so that, being defined on the whole segment, it is continuous there
    defining, segment = _define(context.assume(*ends), function)
    inside = segment.assume(*(apply("<", *end.args) for end in ends))
    side += defining + _establish(inside, apply(order, derivative(function, s), 0))
    at_high, at_low = _end_value(function, s, highs, -1, context), _end_value(function, s, lows, 1, context)
    return [*side, Goal(context.assume(apply(order, at_high, at_low)), goal.conclusion)]


def _end_value(function: Term, s: Term, end: list[Term], inwards: int, context: Context) -> Term:
    """The value at a closed end, else the limit. In a limit, s falls to 0 and measures the way to the end."""
    if not end:
        return limit(substitute(function, {s: number(-inwards) / s}), s, context)
    place = end[0].args[inwards < 0]
    if end[0].op == "<=":
        return substitute(function, {s: place})
    return limit(substitute(function, {s: place + number(inwards) * s}), s, context)


RULES: dict[str, Callable[[Goal, Step], list[Goal]]] = {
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
}
