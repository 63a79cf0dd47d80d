"""Swap two sums, line up ranges, and compare a sum with one of its terms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import pairwise, permutations

from symbounds.export.forms import product_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.indices import in_range, instance_of, universal_range
from symbounds.kernel.polynomials import as_term, monomial_term
from symbounds.kernel.terms import ONE, Term, apply, bind, body_at, substitute, subterms, with_args
from symbounds.prover.problems import by_shape
from symbounds.prover.sums import lemmas, routine, steps
from symbounds.prover.sums.abstraction import atoms_of, plain
from symbounds.prover.sums.search import SumSearch
from symbounds.prover.sums.series import moves, ranges

_MOST_PAIRS = 6


def single_terms(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Name where each extreme is attained, and compare every sum and extreme with its terms at the indices in play."""
    relation = draft.goal.relation
    binders = moves.binders_of(relation, *plain(draft.goal.context.hypotheses))
    extremes = [binder for binder in binders if binder.op in ("greatest", "least") and binder in atoms_of(relation)]
    places = [index for atom in atoms_of(relation) if atom.op == "at" for index in atom.args[1:]]

    def script(root: Draft) -> None:
        indices = list(dict.fromkeys(places))
        for extremum in extremes:
            indices.append(index := steps.new_index(root))
            root = steps.extreme(root, extremum, index)
        for binder in binders:
            for index in indices:
                if binder.op != "prod":
                    root = search.extend(root, partial(routine.with_term, binder=binder, index=index))
        if search.settle(root):
            return
        for extremum in extremes:
            term = next(h.args[0] for h in root.goal.context.hypotheses if h.op == "==" and h.args[1] is extremum)
            root = steps.replacing(root, extremum, term) if term.nesting else root
        search.require(root, fully=root.goal.relation is not relation)

    if binders and (extremes or places):
        yield script


def average(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """A minimum is at most the average of its terms, and a maximum at least."""
    relation, k = draft.goal.relation, steps.new_index(draft)

    def script(root: Draft, extremum: Term, op: str) -> None:
        low, high = extremum.args
        mean = bind("sum", k, body_at(extremum, k), low, high) / moves.plain_index(high - low + 1)
        proving, using = root.claim(known := apply(op, extremum, mean))
        search.require(steps.termwise(steps.extreme(proving, extremum), extremum.args))
        search.require(moves.by_bound(using, known), fully=True)

    for extremum, op in zip(relation.args[:: 1 if relation.op[0] == "<" else -1], ("<=", ">="), strict=True):
        if extremum.op == ("least" if op == "<=" else "greatest") and relation.op not in ("==", "!="):
            yield partial(script, extremum=extremum, op=op)


def _inner(total: Term, i: Term, op: str) -> list[Term]:
    """The binders in a sum's term that vary with its index, and whose ranges don't."""
    inner = [binder for binder in moves.binders_of(body_at(total, i), ops=[op]) if i in binder.variables]
    return [binder for binder in inner if not any(i in end.variables for end in binder.args)]


def swapped(draft: Draft, total: Term) -> tuple[Draft, Term] | None:
    """Learn that a sum of multiples of sums equals the one in the other order, which is returned."""
    i = steps.new_index(draft, total)
    j, inner, normal = steps.new_index(draft, total, i), _inner(total, i, "sum"), draft.goal.context.algebra.normal
    if len(inner) != 1:
        return None
    term, (low, high), (first, last) = body_at(total, i), total.args, inner[0].args
    entry = substitute(term, {inner[0]: body_at(inner[0], j)})
    if normal(term - substitute(term, {inner[0]: ONE}) * inner[0]):
        return None
    rows = bind("sum", i, bind("sum", j, entry, first, last), low, high)
    columns = bind("sum", j, bind("sum", i, entry, low, high), first, last)
    factors = _factors(entry)
    fixed, varying = ([f for f in factors if (i in f.variables) == varies] for varies in (False, True))
    result = bind("sum", j, product_of(*fixed, bind("sum", i, product_of(*varying), low, high)), first, last)
    proving, using = draft.claim(apply("==", total, result))
    for one, other, ends in ((total, rows, (first, last)), (result, columns, (low, high))):
        if one is not other:
            pointwise, proving = steps.summed(proving, apply("==", one, other), one.args)
            if moves.binders_of(pointwise.goal.relation):
                steps.termwise(pointwise, ends)
    formula = bind("formula", i, bind("formula", j, entry))
    lemmas.swap.use(proving, c=formula, low=low, high=high, first=first, last=last)
    return using, result


def _factors(term: Term) -> list[Term]:
    return [factor for arg in term.args for factor in _factors(arg)] if term.op == "mul" else [term]


def swap_sums(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Swap a double sum. Within a sum, a maximum or the size of a sum is first bounded by a sum."""
    relation, i = draft.goal.relation, steps.new_index(draft)
    equated = {known.args[1] for known in draft.goal.context.hypotheses if known.op == "=="}

    def swap(root: Draft, total: Term) -> None:
        found = swapped(root, total)
        root = root if found is None else steps.replacing(found[0], total, found[1])
        search.require(root, fully=found is not None)

    def relax(root: Draft, total: Term, part: Term) -> None:
        j, binder = steps.new_index(root, i), part if part.op == "greatest" else part.args[0]
        term = body_at(binder, j)
        if part.op == "abs":
            within = in_range(in_range(root.goal.context, i, total.args), j, binder.args)
            rules = [instance_of(h, j) for h in root.goal.context.hypotheses if universal_range(h) == binder.args]
            within = within.assume(*(instance_of(h, i) for h in rules if universal_range(h) == total.args))
            term = as_term(within.algebra.normal(apply("abs", term)))
        inner = bind("sum", j, term, *binder.args)
        larger = bind("sum", i, substitute(body_at(total, i), {part: inner}), *total.args)
        pointwise, using = steps.summed(root, known := apply("<=", total, larger), total.args, i)
        rest = moves.by_bound(using, known)
        proving, pointwise = pointwise.claim(apply("<=", part, inner))
        if part.op == "abs":
            for case, signed in zip(proving.split(apply(">=", binder, 0)), (binder, -binder), strict=True):
                search.require(steps.termwise(steps.replacing(case, part, signed), binder.args))
        else:
            search.require(routine.with_term(steps.extreme(proving, part, j), inner, j))
        swap(rest, larger)

    for total in moves.binders_of(relation, ops=["sum"]):
        if total not in equated and len(_inner(total, i, "sum")) == 1:
            yield partial(swap, total=total)
        sizes = [apply("abs", inner) for inner in _inner(total, i, "sum")]
        parts = [*_inner(total, i, "greatest"), *(size for size in sizes if size in subterms(body_at(total, i)))]
        for part in parts if relation.op != "==" else ():
            yield partial(relax, total=total, part=part)


def align(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Bring sums over different ranges to the same ones: shift or reverse one, or cut it where another ends."""
    relation = draft.goal.relation
    binders = moves.binders_of(relation, *plain(draft.goal.context.hypotheses), ops=list(ranges.CUT))
    equated = {known.args[0] for known in draft.goal.context.hypotheses if known.op == "==" and known.args[1].nesting}
    own = atoms_of(relation)
    pairs = [
        (a, b) for a, b in permutations(binders, 2) if a.op == b.op and a not in equated and (a in own or b in own)
    ]

    def script(root: Draft, fact: lemmas.Lemma, binder: Term, **values: Term) -> None:
        root = _tidied(ranges.restated(root, fact, binder, **values), binders)
        search.require(root, fully=True)

    def in_order(*ends: Term) -> bool:
        return moves.evidently(search, draft.goal.context, *(apply("<=", *pair) for pair in pairwise(ends)))

    for one, other in pairs[:_MOST_PAIRS]:
        (low, high), (first, last) = one.args, other.args
        if one.args == other.args:
            if one.op == "sum" and moves.tidy(_mirror(one)) is moves.tidy(body_at(other, lemmas.i)):
                yield partial(script, fact=ranges.reverse, binder=one)
        elif moves.distance(high - low, last - first) == 0:
            yield partial(script, fact=ranges.SHIFT[one.op], binder=one, by=moves.tidy(first - low))
        elif moves.distance(low, first) == 0 and in_order(moves.shifted(low, -1), last, high):
            yield partial(script, fact=ranges.CUT[one.op], binder=one, k=last)
        elif moves.distance(high, last) == 0 and in_order(low, first, moves.shifted(high, 1)):
            yield partial(script, fact=ranges.CUT[one.op], binder=one, k=moves.shifted(first, -1))
        if one.op == "sum" and one.body is other.body and one.args != other.args:
            yield partial(_part_of, whole=one, part=other)


def _part_of(draft: Draft, whole: Term, part: Term) -> None:
    ranges.part_below_sum.use_on(draft, whole, first=part.args[0], last=part.args[1])


def _mirror(total: Term) -> Term:
    return body_at(total, total.args[0] + total.args[1] - lemmas.i)


def _tidied(draft: Draft, models: list[Term]) -> Draft:
    """Spell the ends of each binder as the models do, so that they can be compared term by term."""
    spellings = {moves.tidy(end): end for model in models for end in model.args}
    for binder in moves.binders_of(draft.goal.relation):
        ends = [spellings.get(moves.tidy(end), end) for end in binder.args]
        draft = steps.replacing(draft, binder, with_args(binder, *ends))
    return draft


def backwards(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Reverse a sum whose terms count down from its end."""
    k = steps.new_index(draft)

    def mentions_end(total: Term, term: Term) -> bool:
        shapes = by_shape(draft.goal.context.algebra.normal(term), k)
        return any(monomial_term(shape).variables & total.args[1].variables for shape in shapes)

    def script(root: Draft, total: Term, mirror: Term) -> None:
        root = ranges.reverse.use_on(root, total)
        reversed_sum, plainer = moves.equation_for(root, total).args[1], bind("sum", k, mirror, *total.args)
        root = steps.summed(ranges.rewritten(root, total), apply("==", reversed_sum, plainer), total.args)[1]
        search.require(steps.replacing(root, reversed_sum, plainer), fully=True)

    for total in moves.binders_of(draft.goal.relation, ops=["sum"]):
        if total.nesting == 1 and mentions_end(total, body_at(total, k)):
            mirror = moves.tidy(body_at(total, total.args[0] + total.args[1] - k))
            if not mentions_end(total, mirror):
                yield partial(script, total=total, mirror=mirror)


def separate(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Multiply out the terms that mention their own range's end, so that induction on that end can start."""
    k, normal = steps.new_index(draft), draft.goal.context.algebra.normal
    equations = []
    for total in moves.binders_of(draft.goal.relation, ops=["sum"]):
        term, ends = body_at(total, k), total.args[1].variables
        if term.variables & ends and moves.has_tables(term):
            shapes = {monomial_term(shape): as_term(weight) for shape, weight in by_shape(normal(term), k).items()}
            if shapes and not any(shape.variables & ends for shape in shapes):
                parts = [product_of(weight, bind("sum", k, shape, *total.args)) for shape, weight in shapes.items()]
                equations.append(apply("==", total, apply("add", *parts) if len(parts) > 1 else parts[0]))

    def script(root: Draft) -> None:
        for equation in equations:
            root = steps.replacing(steps.summed(root, equation, equation.args[0].args)[1], *equation.args)
        search.require(root, fully=True)

    if equations:
        yield script
