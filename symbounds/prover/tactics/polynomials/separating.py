"""Tactics that take apart an inequality which was put together from smaller ones."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations, product

from flint import fmpq

from symbounds.export.forms import multiple, product_of, sign_fact, slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.boxes import summands_of
from symbounds.kernel.polynomials import as_term, atoms, product_term
from symbounds.kernel.terms import ONE, ZERO, Statement, Term, apply, number, substitute, subterms
from symbounds.prover.problems import Problem, sampled, variables_of
from symbounds.prover.sums.abstraction import connected
from symbounds.prover.tactics.polynomials.touching import TOLERANCE, landscape, landscape_of, plain_number
from symbounds.prover.tactics.restating import irredundant, ranges

_MAX_SUMMANDS = 14
_MAX_HALVED = 8
_TIGHT = 2e-3


def paired_factors(problem: Problem) -> Iterator[Script]:
    """Compare two products factor by factor: as they are written, or by groups of variables that nothing links."""
    larger, smaller = problem.relation.args[:: -1 if problem.relation.op in ("<", "<=") else 1]
    if ZERO in (larger, smaller) or len(problem.variables) < 2 or problem.strict:
        return
    for (a, b), (c, d) in (*_unlinked_factors(problem, larger, smaller), *_written_factors(larger, smaller)):
        needs = [apply(">=", a, c), apply(">=", b, d)]
        signs = [sign_fact(b), sign_fact(c)]
        if all(landscape(problem).allows(*need.args) for need in (*signs, *needs)):
            form = sum_of(slack(needs[0]) * b, c * slack(needs[1]))
            yield partial(_from_parts, problem=problem, needs=[*signs, *needs], form=form)
            return


Pair = tuple[Term, Term]


def _written_factors(larger: Term, smaller: Term) -> Iterator[tuple[Pair, Pair]]:
    def halves(term: Term) -> list[Pair]:
        if term.op == "div" and term.args[1].variables and term.args[0].variables:
            return [(term.args[0], ONE / term.args[1])]
        if term.op != "mul":
            return []
        cuts = [(product_of(*term.args[:k]), product_of(*term.args[k:])) for k in range(1, len(term.args))]
        return [cut for cut in cuts if all(part.variables for part in cut)]

    for above, below in product(halves(larger), halves(smaller)):
        yield from ((above, (c, d)) for c, d in permutations(below))


def _unlinked_factors(problem: Problem, larger: Term, smaller: Term) -> Iterator[tuple[Pair, Pair]]:
    """The constant is shared out by the least ratio of the first group's factors."""
    if len(_linked(problem, [])) < 2:
        return
    (above, tops), (below, bottoms) = (problem.algebra.factor(problem.normal(side)) for side in (larger, smaller))
    first, *others = _linked(problem, [*tops, *bottoms])
    if others and above > 0 and below > 0:
        (a, b), (c, d) = (
            [
                product_term({x: e for x, e in powers.items() if bool(x.variables & first) == own})
                for own in (True, False)
            ]
            for powers in (tops, bottoms)
        )
        if (ratio := _least(problem, a / c)) is not None and problem.box.bounds(ratio).signs == {1}:
            rest = as_term(problem.normal(number(below / above) / ratio))
            yield (a, multiple(above, b)), (product_of(ratio, c), multiple(above, product_of(rest, d)))


def _linked(problem: Problem, terms: Sequence[Term]) -> list[frozenset[Term]]:
    """The goal's variables, in groups that no hypothesis and none of the terms joins."""
    links = (*problem.given, *terms, *problem.variables)
    groups = (frozenset(variables_of(connected(links, x))) for x in problem.variables)
    return list(dict.fromkeys(groups))


def _least(problem: Problem, term: Term) -> Term | None:
    hypotheses = tuple(connected(problem.given, term))
    lowest = landscape_of(hypotheses, variables_of((*hypotheses, term))).lowest(term)
    return None if lowest is None else plain_number(lowest[0], 1e-7)


def partition(problem: Problem) -> Iterator[Script]:
    """Share the summands, whole or halved, between two inequalities, one with fewer variables or fewer roots."""
    parts = [
        number(weight) if part is ONE else multiple(weight, part)
        for part, weight in summands_of(slack(problem.relation))
    ]
    if len(problem.variables) < 2 or not 3 <= len(parts) <= _MAX_SUMMANDS:
        return
    for piece in _pieces(problem, parts):
        rest = _gathered(slack(problem.relation) - piece)
        needs = [sign_fact(piece), problem.claim_of(rest)]
        if landscape(problem).allows(rest, ZERO) and not any(map(problem.context.shows, needs[:1])):
            yield partial(_from_parts, problem=problem, needs=needs, form=sum_of(piece, rest))
            return


def _gathered(term: Term) -> Term:
    parts = (number(weight) if part is ONE else multiple(weight, part) for part, weight in summands_of(term))
    return apply("add", *parts, ZERO)


def _pieces(problem: Problem, parts: list[Term]) -> Iterator[Term]:
    first, *others = _linked(problem, parts)
    if others:
        own = apply("add", ZERO, *(part for part in parts if part.variables & first))
        if (least := ZERO if _vanishes_at_best(problem, own) else _least(problem, own)) is not None:
            yield _gathered(own - least)
        return
    roots = [bool(_roots_and_functions(problem, part)) for part in parts]
    if (sum(roots) < 2 and len(problem.variables) < 4) or len(landscape(problem).points) < 20:
        return
    import numpy as np

    values = np.array([landscape(problem).values(part) for part in parts])
    values[:, ~(abs(values) < 1e100).all(axis=0)] = 0  # points where floats overflow say nothing
    values /= abs(values).sum(axis=0) + 1e-300
    for shares in ((0, 2), (0, 1, 2))[: 1 + (len(parts) <= _MAX_HALVED and sum(roots) > 2)]:
        rows = np.array(list(product(shares, repeat=len(parts))))
        for column in np.array_split(values, 12, axis=1):
            taken = rows @ column
            rows = rows[((taken >= -TOLERANCE) & (2 * column.sum(axis=0) - taken >= -TOLERANCE)).all(axis=1)]
        rows = rows[(rows @ values).min(axis=1) < _TIGHT]  # a loose piece would leave the rest too little
        for row in sorted(rows.tolist(), key=np.count_nonzero)[:200]:
            chosen = [multiple(fmpq(share, 2), part) for share, part in zip(row, parts, strict=True) if share]
            has_fewer_roots = 0 < sum(root for root, share in zip(roots, row, strict=True) if share) < sum(roots)
            if 1 < len(chosen) < len(parts) and (has_fewer_roots or len(variables_of(chosen)) < len(problem.variables)):
                yield apply("add", *chosen)


def _vanishes_at_best(problem: Problem, term: Term) -> bool:
    """Whether it seems not negative, in a goal with no constant to share out."""
    return frozenset() not in problem.poly and landscape(problem).allows(term, ZERO)


def _roots_and_functions(problem: Problem, term: Term) -> list[Term]:
    poly = problem.normal(term)
    rooted = {atom for monomial in poly for atom, exponent in monomial if exponent.denominator > 1}
    return [atom for atom in atoms(poly) if atom.variables and atom.args and (atom.op != "add" or atom in rooted)]


def extremum(problem: Problem) -> Iterator[Script]:
    """Put its arguments for a min or a max: both, where it works against the goal, or else one that seems enough."""
    for part in reversed(list(subterms(problem.relation))):
        if part.op not in ("min", "max") or not part.variables or len(problem.variables) < 3:
            continue
        weight = dict(summands_of(slack(problem.relation))).get(part)
        if weight is None:
            continue
        cases = [substitute(problem.relation, {part: argument}) for argument in part.args]
        if (weight > 0) == (part.op == "min"):
            yield partial(_either_argument, problem=problem, part=part, cases=cases)
            return
        for case, argument in zip(cases, part.args, strict=True):
            if landscape(problem).allows(slack(case), ZERO):
                other = part.args[argument is part.args[0]]
                excess = apply("max", 0, other - argument if part.op == "max" else argument - other)
                yield partial(
                    _from_parts, problem=problem, needs=[case], form=sum_of(slack(case), multiple(abs(weight), excess))
                )
                return


def _either_argument(draft: Draft, problem: Problem, part: Term, cases: list[Term]) -> None:
    for case in cases:
        draft = _on_its_own(draft, problem, case)
    is_first = apply("<=" if part.op == "min" else ">=", *part.args)
    for branch, case in zip(draft.split(is_first), cases, strict=True):
        branch.close_as(slack(case))


def _from_parts(draft: Draft, problem: Problem, needs: Sequence[Term], form: Term) -> None:
    for need in needs:
        draft = _on_its_own(draft, problem, need)
    draft.close_as(form)


def _on_its_own(draft: Draft, problem: Problem, relation: Term) -> Draft:
    """Leave a relation to the search with only the hypotheses that it seems to need, and go on with it known."""
    if problem.context.shows(relation) or not relation.variables:
        return draft.have(relation)
    variables = variables_of([relation])
    own = tuple(h for h in problem.given if h.variables <= relation.variables)
    signs = tuple(h for h in ranges(problem, variables) if ZERO in h.args)
    for hypotheses in (signs, irredundant([*signs, *own])):
        evidence = landscape_of(hypotheses, variables)
        if evidence.allows(slack(relation), ZERO) and sampled(hypotheses, variables).is_defined(slack(relation), 1):
            return draft.lemma(Statement(hypotheses, (relation,)), {})
    return draft.lemma(Statement(tuple(connected(problem.given, relation)), (relation,)), {})
