"""Tactics that split a goal into cases."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from symbounds.export.forms import slack
from symbounds.export.tree import Draft, Script
from symbounds.kernel.contexts import Context
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import RELATIONS, ZERO, Statement, Term, apply, difference, substitute, subterms
from symbounds.prover.problems import Problem, by_power, is_algebraic


def split_on(problem: Problem, relation: Term) -> Script:
    """Split on a relation, or prove it or its negation outright where the other case seems not to arise."""
    signs = problem.evidence.signs(difference(relation))
    if problem.evidence.points and signs and signs <= RELATIONS[relation.op] and problem.effort % 2 == 0:
        return lambda draft: draft.have(relation, as_given=True)
    return partial(Draft.split, relation=relation)


def opposed_branches(problem: Problem) -> Iterator[Script]:
    """Resolve an absolute value that stands on the smaller side."""
    for atom in (atom for atom in problem.atoms if atom.op == "abs"):
        weight = as_term(by_power(problem.poly, atom).get(1, {}))
        if -1 in problem.box.bounds(weight).signs and (question := _branch_condition(problem, atom)) is not None:
            is_linear = by_power(problem.poly, atom).keys() <= {0, 1} and 1 not in problem.box.bounds(weight).signs
            if is_linear and not is_algebraic(atom) and not problem.direction(atom.args[0]):
                yield partial(_both_signs, problem=problem, size=atom)
            yield _either_way(problem, question)
            return


def _both_signs(draft: Draft, problem: Problem, size: Term) -> None:
    """|u| <= b is u <= b and -u <= b. Neither needs the sign of u, which would be a hard hypothesis to use."""
    inner = size.args[0]
    forms = [problem.at(problem.term, {size: value}) for value in (inner, -inner)]
    cases = draft.have(*map(problem.claim_of, forms)).split(apply(">=", inner, 0))
    for case, form in zip(cases, forms, strict=True):
        case.close_as(form)


def branches(problem: Problem) -> Iterator[Script]:
    """Resolve an abs, a min, a max, an indicator, or a power whose base may be zero."""
    for part in subterms(problem.term):
        if part.variables and (question := _branch_condition(problem, part)) is not None:
            script = _either_way(problem, question)
            # An even power is seen to be one of the base's size only while the base's sign is open.
            sized = any(atom.op == "pow" and atom.args[0].op == "abs" for atom in problem.atoms)
            yield partial(_rewritten, term=problem.term, script=script) if sized else script
            return


def _rewritten(draft: Draft, term: Term, script: Script) -> None:
    script(draft.rewrite(term))


def hidden_branches(problem: Problem) -> Iterator[Script]:
    """Resolve an abs, a min, a max or an indicator in a hypothesis."""
    for hypothesis in problem.given:
        for part in subterms(as_term(problem.normal(slack(hypothesis)))):
            if part.variables and (question := _branch_condition(problem, part)) is not None:
                yield partial(_split_and_reread, question=question, hypothesis=hypothesis)
                return


def _split_and_reread(draft: Draft, question: Term, hypothesis: Term) -> None:
    for case in draft.split(question):
        plain = as_term(case.goal.context.algebra.normal(difference(hypothesis)))
        restated = apply(hypothesis.op, plain, 0)
        proving, using = case.claim(restated)
        proving.close_as(slack(hypothesis))
        using.given = (*case.given_without(hypothesis), restated)


def _either_way(problem: Problem, question: Term) -> Script:
    gap = difference(question)
    if question.op == ">=" and problem.evidence.direction(gap) < 0:
        # An indicator is still in doubt where the gap may be 0.
        return split_on(problem, apply("<=" if 1 in problem.algebra.signs(gap) else "<", gap, 0))
    return split_on(problem, question)


def _branch_condition(problem: Problem, part: Term) -> Term | None:
    if part.op == "abs":
        question = apply(">=", part.args[0], 0)
    elif part.op == "if":
        condition = part.args[0]
        question = condition
        if condition.op in ("==", "!="):
            above = 1 in problem.algebra.signs(difference(condition))
            question = apply(">" if above else "<", *condition.args)
    elif part.op == "pow" and part.args[1].op != "num":
        question = apply(">", part.args[0], 0)
    else:
        return None
    signs, wanted = problem.algebra.signs(difference(question)), RELATIONS[question.op]
    if signs & wanted and signs - wanted:
        return question
    if part.op == "pow" and signs == {0} and problem.algebra.signs(part.args[1]) == {0, 1}:
        return apply(">", part.args[1], 0)
    return None


def unequal(problem: Problem) -> Iterator[Script]:
    """Turn a hypothesis a != b into the cases a > b and a < b."""
    for hypothesis in problem.given:
        if hypothesis.op == "!=" and 0 in problem.box.bounds(difference(hypothesis)).signs:
            yield partial(_above_or_below, hypothesis=hypothesis)
            return


def _above_or_below(draft: Draft, hypothesis: Term) -> None:
    above, rest = draft.split(apply(">", *hypothesis.args))
    proving, below = rest.claim(hypothesis)
    proving.close()
    for case, op in ((above, ">"), (below, "<")):
        case.given = (*draft.given_without(hypothesis), apply(op, *hypothesis.args))


def null_factor(problem: Problem) -> Iterator[Script]:
    """Where a hypothesis makes a product or a power 0, take each of its factors to be 0 in turn."""
    for hypothesis in problem.given:
        term, side = hypothesis.args
        if side is ZERO and term.op in ("mul", "pow", "abs") and problem.box.bounds(term).only_value == 0:
            factors = [factor for factor in _factors(term) if 0 in problem.box.bounds(factor).signs]
            if len(factors) <= 3 and all(problem.box.bounds(factor).signs != {0} for factor in factors):
                yield partial(_some_is_zero, hypothesis=hypothesis, factors=factors)


def _factors(term: Term) -> list[Term]:
    if term.op not in ("mul", "pow", "abs", "sqrt", "div"):
        return [term]
    return list(dict.fromkeys(f for arg in term.args[: None if term.op == "mul" else 1] for f in _factors(arg)))


def _some_is_zero(draft: Draft, hypothesis: Term, factors: list[Term]) -> None:
    others = draft.given_without(hypothesis)
    if not factors:
        term = hypothesis.args[0]
        op = "<" if Context(*others).shows(apply("<", term, 0)) else ">"
        draft.lemma(Statement(others, (apply(op, term, 0),)), {}).close()
        return
    for op, sign in ((">", 1), ("<", -1)):
        if sign in draft.goal.context.box.bounds(factors[0]).signs:
            nonzero, draft = draft.split(apply(op, factors[0], 0))
            _some_is_zero(nonzero, hypothesis, factors[1:])
    proving, using = draft.claim(zero := apply("==", factors[0], 0))
    proving.close()
    using.given = (*others, zero)


def boundary(problem: Problem) -> Iterator[Script]:
    """Treat the points on a closed edge apart from the rest."""
    for x in problem.variables:
        for edge in problem.edges(x)[:3]:
            inside = edge._replace(strict=True).relation(x)
            if not edge.strict and not problem.context.shows(inside):
                yield partial(Draft.split, relation=inside)


def diagonal(problem: Problem) -> Iterator[Script]:
    """Order the variables, where the sides touch when they are all equal."""
    variables = problem.variables
    alike = 2 <= len(variables) <= 4 and len({problem.box.bounds(x) for x in variables}) <= 2
    if alike and problem.evidence.vanishes(substitute(problem.term, dict.fromkeys(variables, variables[0]))):
        yield from order(problem)


def order(problem: Problem) -> Iterator[Script]:
    """Split on the order of two variables, or on the sign of one."""
    gaps = [*(x - y for x, y in combinations(problem.variables, 2)), *problem.variables]
    unsigned = [x for x in problem.variables if not problem.direction(x)]
    for gap in (unsigned[:1] if problem.effort % 2 else []) + gaps:
        if not problem.direction(gap):
            yield partial(Draft.split, relation=apply(">=", gap, 0))
            return
