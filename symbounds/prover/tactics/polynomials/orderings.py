"""Cases by which of some terms is least, and the use of symmetry to do without them."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from flint import fmpq_mpoly

from symbounds.export.forms import slack, sum_of
from symbounds.export.tree import Draft
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import Statement, Term, apply, substitute

Permutation = tuple[int, ...]


def symmetries(poly: fmpq_mpoly) -> list[Permutation]:
    gens = poly.context().gens()
    return [order for order in permutations(range(len(gens))) if poly.compose(*(gens[k] for k in order)) == poly]


def least_cases(draft: Draft, terms: Sequence[Term], least: int = 0, seen: int = 1) -> Iterator[tuple[Draft, int]]:
    """Goals that cover this one, each with the place of a term that is known there to be no greater than any."""
    if seen == len(terms):
        yield draft, least
        return
    stays, yields = apply(">=", terms[seen], terms[least]), apply("<=", terms[seen], terms[least])
    if draft.goal.context.shows(stays):
        yield from least_cases(draft, terms, least, seen + 1)
        return
    if not draft.goal.context.shows(yields):
        holds, draft = draft.split(stays)
        yield from least_cases(holds, terms, least, seen + 1)
    for other in terms[:seen]:
        if not draft.goal.context.shows(above := apply(">=", other, terms[seen])):
            proving, draft = draft.claim(above)
            proving.close_as(sum_of(other - terms[least], terms[least] - terms[seen]))
    yield from least_cases(draft, terms, seen, seen + 1)


def open_lemma(draft: Draft, statement: Statement, values: dict[Term, Term]) -> tuple[Draft, list[Draft], Draft]:
    """The conclusion of a lemma about polynomials, its hypotheses at the values, and the goal that may use it."""
    terms = tuple(values.get(name, name) for name in statement.variables)
    proving, *sides, using = draft.apply(Step("lemma", terms, statement=statement), adds_given=False)
    for side in sides:
        side.given = draft.given
    return proving.apply(Step("witness"))[-1], sides, using


def in_order(draft: Draft, names: Sequence[Term], group: list[Permutation]) -> Draft:
    """The same goal with as much of the variables' order assumed as its symmetries allow.

    A lemma is used once, so its values choose the permutation themselves.
    """
    for place, name in enumerate(names):
        moves = {order[place]: order for order in group}
        if len(moves) > 1:
            orbit = [names[k] for k in sorted(moves)]
            values = {x: _choice(orbit, [names[moves[j][k]] for j in sorted(moves)]) for k, x in enumerate(names)}
            ordered = (*draft.given, *(apply(">=", other, name) for other in orbit[1:]))
            instance = slack(substitute(draft.goal.relation, values))
            draft, sides, using = open_lemma(draft, Statement(ordered, (draft.goal.relation,)), values)
            for side in sides:
                for case, _ in least_cases(side, orbit):
                    case.close()
            for case, _ in least_cases(using, orbit):
                case.close_as(instance)
        group = [order for order in group if order[place] == place]
    return draft


def _choice(terms: Sequence[Term], values: Sequence[Term], least: int = 0, seen: int = 1) -> Term:
    """The value at the place of the least term, found by the comparisons that ``least_cases`` makes."""
    if seen == len(terms):
        return values[least]
    stays, yields = (_choice(terms, values, each, seen + 1) for each in (least, seen))
    return stays if stays is yields else apply("if", apply(">=", terms[seen], terms[least]), stays, yields)
