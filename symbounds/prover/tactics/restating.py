"""Tactics that restate a goal with fewer variables, fewer hypotheses or plainer terms."""

from collections.abc import Iterable, Iterator
from functools import partial

from symbounds.export.tree import Draft, Script
from symbounds.kernel.contexts import Context
from symbounds.kernel.rules import Step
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
    subterms,
    variable,
)
from symbounds.prover.problems import Problem, is_algebraic, sampled, variables_of
from symbounds.prover.tactics.combining import finish_by_combining

_MAX_HYPOTHESES = 24
_STRICT = {"<=": "<", ">=": ">"}


def equation(problem: Problem) -> Iterator[Script]:
    """Prove == as two inequalities, and != as one."""
    gap = difference(problem.relation)
    if problem.relation.op == "==":
        yield lambda draft: draft.have(apply(">=", gap, 0), apply("<=", gap, 0)).close()
    elif problem.relation.op == "!=" and (side := problem.direction(gap)):
        yield lambda draft: draft.have(apply(">" if side > 0 else "<", gap, 0)).close()
    elif problem.relation.op == "!=":
        yield _nonzero


def _nonzero(draft: Draft) -> None:
    """Left to show: that equality contradicts the hypotheses."""
    draft.deny().claim(apply(">", 0, 0))[1].close()


def equals(problem: Problem) -> Iterator[Script]:
    """Eliminate a variable whose value the hypotheses fix."""
    options = []
    for x in variables_of((*problem.given, problem.relation)):
        edges = problem.edges(x)
        values = [low.place for low in edges if low.side > 0 and low._replace(side=-1) in edges]
        if (only := problem.box.bounds(x).only_value) is not None:
            values.insert(0, number(only))
        options += [(x.op == "int" and not is_integer(value), value.size, x, value) for value in values[:1]]
    for *_, x, value in sorted(options, key=lambda option: option[:2]):
        yield partial(_eliminate, problem=problem, x=x, value=value)


def _eliminate(draft: Draft, problem: Problem, x: Term, value: Term) -> None:
    *sides, replaced = draft.apply(Step("substitute", (x, value)))
    for equal in (side for side in sides if side.goal.relation.op == "=="):
        for op in (">=", "<="):
            half, equal = equal.claim(apply(op, x, value))
            finish_by_combining(half, problem)
        equal.close()
    hypotheses = irredundant(substitute(hypothesis, {x: value}) for hypothesis in draft.given)
    replaced.lemma(Statement(hypotheses, (replaced.goal.relation,)), {}).close()


def focus(problem: Problem) -> Iterator[Script]:
    """Eliminate the variables that only hypotheses mention, where that loses nothing."""
    yield from _projected(problem, exactly=True)


def forget(problem: Problem) -> Iterator[Script]:
    """Drop the variables that only hypotheses mention, keeping what is easily said without them."""
    yield from _projected(problem, exactly=False)


def _projected(problem: Problem, *, exactly: bool) -> Iterator[Script]:
    wanted = set(problem.variables)
    hypotheses, dropped = list(problem.given), False
    for x in variables_of((*problem.given, problem.relation)):
        if x not in wanted and (projected := _projection(problem, hypotheses, x, exactly=exactly)) is not None:
            hypotheses, dropped = projected, True
    if dropped and (wanted or problem.box.bounds(problem.term).signs & RELATIONS[">" if problem.strict else ">="]):
        conclusion = problem.relation
        if conclusion.op not in ("==", "!="):
            conclusion = problem.claim_of(problem.term)
        kept = variables_of((*hypotheses, conclusion))
        statement = Statement(irredundant([*ranges(problem, kept), *hypotheses]), (conclusion,))
        yield partial(_as_renamed, statement=statement)


def _as_renamed(draft: Draft, statement: Statement) -> None:
    """Primes are dropped from names where they can be, so that a goal met twice is proved once."""
    taken = {x.name for x in statement.variables}
    names = {}
    for x in statement.variables:
        if (plain := x.name.rstrip("'")) and plain not in taken:
            names[x] = variable(plain, integer=x.op == "int")
            taken.add(plain)
    draft.follow_from(renamed(statement, names), {new: old for old, new in names.items()})


def renamed(statement: Statement, names: dict[Term, Term]) -> Statement:
    parts = (statement.hypotheses, statement.conclusions)
    return Statement(*(tuple(substitute(relation, names) for relation in part) for part in parts))


def ranges(problem: Problem, terms: Iterable[Term]) -> list[Term]:
    return [edge.relation(term) for term in terms for edge in problem.range_edges(term)]


def _projection(problem: Problem, hypotheses: list[Term], x: Term, *, exactly: bool) -> list[Term] | None:
    """Fourier-Motzkin elimination of one variable."""
    others = [h for h in hypotheses if x not in h.variables]
    solved = [problem.edges_from(h, x) for h in hypotheses if x in h.variables]
    edges = [edge for found in solved for edge in found]
    if x.op == "int":
        edges += problem.range_edges(x)
    unsolved = [h for h, found in zip((h for h in hypotheses if x in h.variables), solved, strict=True) if not found]
    if exactly and (
        not _seem_implied(unsolved, hypotheses) or (x.op == "int" and any(_is_fractional(edge.place) for edge in edges))
    ):
        return None
    lows, highs = ([edge for edge in edges if edge.side == side] for side in (1, -1))
    if len(others) + len(lows) * len(highs) > _MAX_HYPOTHESES and exactly:
        return None
    pairs = [apply("<" if low.strict or high.strict else "<=", low.place, high.place) for low in lows for high in highs]
    return others + [pair for pair in pairs if pair.variables][:_MAX_HYPOTHESES]


def _seem_implied(some: list[Term], hypotheses: list[Term]) -> bool:
    """Whether polynomial hypotheses say nothing new, as when they were proved on the way to resolve a sign."""
    others = tuple(h for h in hypotheses if h not in some)
    if not some or not all(h.op not in ("==", "!=") and is_algebraic(h) for h in hypotheses):
        return not some
    points = sampled(others, variables_of(hypotheses))
    bounded = all(not end[0] for x in variables_of(some) for end in Context(*others).box.bounds(x))
    return bounded and len(points.points) > 20 and all(map(points.allows, some))


def _is_fractional(place: Term) -> bool:
    return bool(place.variables) and any(p.op == "div" or (p.op == "num" and p.value.q > 1) for p in subterms(place))


def irredundant(hypotheses: Iterable[Term]) -> tuple[Term, ...]:
    """The hypotheses, without those that plainer ones evidently imply."""
    kept = Context()
    for hypothesis in sorted(dict.fromkeys(hypotheses), key=lambda h: (len(h.variables), h.size)):
        if not kept.shows(hypothesis):
            kept = kept.assume(hypothesis)
    return tuple(h for h in kept.hypotheses if not _is_subsumed(h, kept.hypotheses))


def _is_subsumed(hypothesis: Term, hypotheses: tuple[Term, ...]) -> bool:
    if hypothesis.op in _STRICT and apply(_STRICT[hypothesis.op], *hypothesis.args) in hypotheses:
        return True
    later = hypotheses[hypotheses.index(hypothesis) + 1 :]
    rivals = [h for h in later if h.variables == hypothesis.variables and h.size == 3]
    return hypothesis.size == 3 and bool(rivals) and Context(*rivals).shows(hypothesis)


def solve_hypothesis(problem: Problem) -> Iterator[Script]:
    """Replace a hypothesis about one variable by the bounds that it amounts to."""
    for hypothesis in (h for h in problem.given if len(h.variables) == 1 and problem.term.size > 6):
        (x,) = hypothesis.variables
        bounds = [edge.relation(x) for edge in problem.solved_edges(hypothesis, x)]
        bounds = [bound for bound in bounds if bound.size <= 12 and not problem.context.shows(bound)]
        traded = (*problem.draft.given_without(hypothesis), *bounds)
        if bounds and sampled(traded, problem.evidence.variables).allows(hypothesis):
            yield partial(_with_bounds, hypothesis=hypothesis, bounds=bounds)
            return


def _with_bounds(draft: Draft, hypothesis: Term, bounds: list[Term]) -> None:
    draft.have(*bounds).given = (*draft.given_without(hypothesis), *bounds)


def contrapose(problem: Problem) -> Iterator[Script]:
    """Refute one hypothesis from the others and the negation of the goal."""
    denial = [negation(problem.relation)] if problem.relation.variables else []
    for hypothesis in sorted(problem.given, key=lambda h: -h.size)[:3]:
        if hypothesis.op != "==" and (hypothesis.size > 3 or not problem.evidence.points):
            others = problem.draft.given_without(hypothesis)
            statement = Statement((*others, *denial), (negation(hypothesis),))
            yield partial(_refute, statement=statement, hypothesis=hypothesis)


def _refute(draft: Draft, statement: Statement, hypothesis: Term) -> None:
    using = draft.deny().lemma(statement, {})
    if not using.goal.context.box.is_empty:
        using = using.claim(hypothesis)[1]
    using.close()
