"""Induction on an integer that is the end of a range, or an index of a sequence."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.export.forms import slack
from symbounds.export.tree import Draft, Script
from symbounds.kernel.contexts import Context
from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.indices import for_all, instance_of, universal_range
from symbounds.kernel.terms import (
    BINDERS,
    ZERO,
    Term,
    apply,
    body_at,
    fresh_index,
    is_integer,
    number,
    substitute,
    subterms,
)
from symbounds.prover.sums import lemmas, steps
from symbounds.prover.sums.abstraction import atoms_of, entries_of, plain
from symbounds.prover.sums.search import SumSearch
from symbounds.prover.sums.series import moves, ranges
from symbounds.prover.sums.series.moves import shifted
from symbounds.prover.sums.series.samples import Run, parameters
from symbounds.syntax.indices import NEUTRAL

_MOST_WRITTEN_OUT = 300  # terms
_MOST_BASES = 16
_MOST_NEW_TERMS = 4  # of one sum, in one step


def write_out(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Write out the sums of a fixed length. If an end has only a few values, take each in turn."""
    relation, context = draft.goal.relation, draft.goal.context

    def script(root: Draft) -> None:
        search.require(root := expanded(root, _MOST_WRITTEN_OUT), fully=root.goal.relation.nesting > 0)

    def by_values(root: Draft, name: Term, values: list[Term]) -> None:
        cases, last = moves.small_cases(root, name, values[:-1])
        for case in (*cases, steps.replacing(last, name, values[-1])):
            script(case)

    if _fixed(draft, _MOST_WRITTEN_OUT):
        yield script
    ends = {name for binder in moves.binders_of(relation) for end in binder.args for name in end.variables}
    for name in sorted((name for name in ends if name.op == "int"), key=lambda name: name.name):
        low, high = context.box.bounds(name)
        if not (low[0] or high[0]) and high[1] - low[1] < _MOST_BASES:
            values = [number(value) for value in range(int(low[1].ceil()), int(high[1].floor()) + 1)]
            yield partial(by_values, name=name, values=values)


def _fixed(draft: Draft, most: int, done: tuple[Term, ...] = ()) -> tuple[Term, int] | None:
    """A binder of the goal, or of a hypothesis about its tables, that has a fixed number of terms."""
    relation = draft.goal.relation
    tables = {entry.args[0] for entry in entries_of(relation)}
    bearing = [h for h in plain(draft.goal.context.hypotheses) if h.variables & tables]
    for binder in moves.binders_of(relation, *bearing):
        gap = moves.distance(*binder.args)
        if gap is not None and gap < most and binder not in done:
            return binder, max(gap + 1, 0)
    return None


def expanded(draft: Draft, most: int = _MOST_BASES + _MOST_NEW_TERMS) -> Draft:
    """The goal with each binder of a fixed length written out."""
    done = tuple(h.args[0] for h in draft.goal.context.hypotheses if h.op == "==" and not h.args[1].nesting)
    done = tuple(binder for binder in done if binder not in atoms_of(draft.goal.relation) and not binder.variables)
    while found := _fixed(draft, most, done):
        binder, count = found
        done += (binder,)
        if binder.op in ("greatest", "least"):
            draft = ranges.extremum_written_out(draft, binder, count)
        elif not count:
            draft = steps.replacing(steps.unroll(draft, binder, empty=True), binder, NEUTRAL[binder.op])
        else:
            draft, value = moves.valued(draft, binder, count)
            draft = steps.replacing(draft, binder, value)
    return draft


def zero_base(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """The laws of powers need a positive base, so take apart the case that the base of a geometric term is 0."""
    k, box = steps.new_index(draft), draft.goal.context.box

    def script(root: Draft, base: Term) -> None:
        positive, zero = root.split(apply(">", base, 0))
        for case in (positive, steps.replacing(zero, base, ZERO)):
            search.require(case, fully=True)

    terms = [body_at(binder, k) for binder in moves.binders_of(draft.goal.relation)]
    bases = [part.args[0] for part in subterms(*terms) if part.op == "pow" and k in part.args[1].variables]
    for base in [base for base in bases if k not in base.variables and box.bounds(base).signs == {0, 1}][:1]:
        yield partial(script, base=base)


def induct_in_order(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Induction, where it is the likeliest way: for numbers, products, recurrences and partial sums."""
    if _is_ordered(draft):
        yield from _inductions(search, draft)


def induct(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Induction on any other goal."""
    if not _is_ordered(draft):
        yield from _inductions(search, draft)


def _is_ordered(draft: Draft) -> bool:
    relation, k = draft.goal.relation, steps.new_index(draft)
    binders = moves.binders_of(relation)
    terms = [body_at(binder, k) for binder in binders]
    places = [place for atom in atoms_of(*terms) for place in atom.args[atom.op == "at" :] if k in place.variables]
    return (
        not moves.has_tables(relation)
        or any(binder.op == "prod" for binder in binders)
        or any(place is not k for place in places)
        or any(k in inner.args for inner in moves.binders_of(*terms))
        or _memory(draft.goal.context, relation) > 0
    )


def _inductions(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """On the goal as it stands, from where its step begins to hold."""
    relation, context = draft.goal.relation, draft.goal.context
    if relation.op == "!=":
        return
    for name in _counters(draft):
        m = draft.fresh("m", integer=True)
        claim, depth = substitute(relation, {name: m}), _memory(context, relation)
        for least in _least_values(context, relation, name)[:2]:
            late = _late_start(context, claim, m, least, name)
            if depth > 1:
                yield partial(_induct_strongly, search=search, name=name, least=least, depth=depth)
            if late is not None:
                yield partial(_induct, search=search, name=name, least=least, late=late)


def _counters(draft: Draft) -> list[Term]:
    """The integers to induct on: those that no hypothesis about a whole sum pins down."""
    relation, context = draft.goal.relation, draft.goal.context
    atoms = atoms_of(relation)
    places = [atom.args[1] for atom in atoms if atom.op in BINDERS]
    if _memory(context, relation):
        places += [index for atom in atoms if atom.op == "at" for index in atom.args[1:]]
    names = [name for place in places for name in sorted(place.variables, key=lambda n: n.name) if name.op == "int"]
    pinned = {
        name
        for known in plain(context.hypotheses)
        if known.op == "==" and not all(side.nesting for side in known.args)
        for binder in filter(moves.has_tables, moves.binders_of(known))
        for name in binder.args[1].variables
    }
    return [name for name in dict.fromkeys(names) if name not in pinned]


def _memory(context: Context, relation: Term) -> int:
    """How far back the recurrences for the goal's sequences reach; 0 if there are none."""
    reach = 0
    for universal in filter(universal_range, context.hypotheses):
        i = fresh_index(universal)
        rule = instance_of(universal, i)
        entries = [entry for entry in entries_of(rule, i) if entry.args[0] in relation.variables]
        for one, other in ((a, b) for a in entries for b in entries if a.args[0] is b.args[0]):
            gaps = [moves.distance(*pair) for pair in zip(one.args[1:], other.args[1:], strict=True)]
            reach = max(reach, *(2 if gap is None and i in one.variables else gap or 0 for gap in gaps))
    return reach


def _least_values(context: Context, relation: Term, name: Term) -> list[Term]:
    """Lower bounds on an integer, those in other variables first."""
    found = []
    for known in plain(context.hypotheses):
        if known.op[0] in "<>" and name in known.variables and not known.indexed:
            rest = moves.tidy(name - slack(known) + int(known.op in "<>"))
            if rest.variables and name not in rest.variables and is_integer(rest):
                found.append(rest)
    found = [bound for bound in found if bound.variables <= relation.variables]
    low, _ = context.box.bounds(name)
    return list(dict.fromkeys(found if low[0] else [*found, number(int(low[1].ceil()))]))


def _growing(relation: Term, m: Term) -> dict[Term, int]:
    """The binders at m + 1, with how many terms each has gained since m."""
    gained = {}
    for binder in moves.binders_of(relation):
        high = binder.args[1]
        count = moves.distance(substitute(high, {m: m - 1}), high)
        if count and 0 < count <= _MOST_NEW_TERMS:
            gained[binder] = count
    return gained


def _late_start(context: Context, claim: Term, m: Term, least: Term, name: Term) -> int | None:
    """How many base cases come before the step holds, by the samples. None if it never seems to."""
    following = substitute(claim, {m: m + 1})
    if moves.has_tables(claim):
        return 0
    for binder, count in _growing(following, m).items():
        for _ in range(count):
            following = substitute(following, {binder: moves.unrolled(binder)})
            binder = moves.unrolled(binder).args[0]
    following = substitute(following, _spellings(claim, following))
    for relation, _ in moves.replacements(context, following, claim):
        if not relation.indexed and relation.op != "==":
            late = Run(parameters(context, name, substitute(claim, {m: name})), m, least, name - 1).holds_from(relation)
            return late if late <= _MOST_BASES else None
    return 0


def _spellings(model: Term, other: Term) -> dict[Term, Term]:
    """The atoms of one relation that another spells differently."""
    known = {moves.tidy(atom): atom for atom in atoms_of(model)}
    return {atom: known[key] for atom in atoms_of(other) if known.get(key := moves.tidy(atom), atom) is not atom}


def _induct(draft: Draft, search: SumSearch, name: Term, least: Term, late: int) -> None:
    m = draft.fresh("m", integer=True)
    claim = substitute(draft.goal.relation, {name: m})
    cases, draft = moves.small_cases(draft, name, [shifted(least, place) for place in range(late)])
    base, step, _ = steps.induct(draft, claim, m, shifted(least, late), name)
    for case in (base, *cases):
        case = expanded(case)
        search.require(case, fully=case.goal.relation.nesting > 0)
    _take_step(search, with_last_terms(step, claim, m), claim)


def with_last_terms(draft: Draft, claim: Term, m: Term) -> Draft:
    """The step's goal, with its sums in terms of those that the claim at m has."""
    for _ in range(_MOST_NEW_TERMS):
        for old, new in _spellings(claim, draft.goal.relation).items():
            draft = steps.replacing(draft, old, new)
        reached = [binder.args[1] for binder in moves.binders_of(claim)]
        for binder in _growing(draft.goal.relation, m):
            gaps = [moves.distance(end, binder.args[1]) for end in reached]
            if binder not in atoms_of(claim) and any(gap is not None and gap > 0 for gap in gaps):
                draft = ranges.with_last_term(draft, binder)
    return draft


def _take_step(search: SumSearch, draft: Draft, claim: Term) -> None:
    def replacing(root: Draft, replacement: moves.Replacement) -> None:
        moves.settle_alone(search, moves.by_replacement(root, claim, replacement), claim)

    def by_recurrence(root: Draft) -> None:
        search.by_scalars(moves.with_evident_instances(search, root))

    def by_gain(root: Draft) -> None:
        """What the step adds is itself a claim about sums."""
        goal = root.goal.relation
        gain = apply(moves.WEAK[goal.op], goal.args[0] - claim.args[0], goal.args[1] - claim.args[1])
        proving, using = root.claim(gain)
        search.require(proving, fully=True)
        moves.add_up(using, gain, claim)

    with suppress(ProofError, InputError):
        for replacement in list(moves.replacements(draft.goal.context, draft.goal.relation, claim))[:2]:
            if search.attempt(draft, partial(replacing, replacement=replacement)):
                return
    if (informed := _with_products_bounded(search, draft)) is not draft:
        _take_step(search, informed, claim)
        return
    if _memory(draft.goal.context, claim) and search.attempt(draft, by_recurrence):
        return
    if not (search.settle(draft) or (search.level and claim.nesting and search.attempt(draft, by_gain))):
        raise ProofError("the step of the induction fails")


def _with_products_bounded(search: SumSearch, draft: Draft) -> Draft:
    """Learn which products are at most 1, or at least 1."""
    for product in moves.binders_of(draft.goal.relation, ops=["prod"]):
        for fact in lemmas.PRODUCTS_AND_ONE:
            if len(draft.goal.context.box.bounds(product - 1).signs) == 3:
                draft = search.extend(draft, partial(fact.use_on, binder=product))
    return draft


def _induct_strongly(draft: Draft, search: SumSearch, name: Term, least: Term, depth: int) -> None:
    """The claim is that the goal holds at every value so far."""
    relation, m = draft.goal.relation, draft.fresh("m", integer=True)
    j = steps.new_index(draft, m)
    so_far = for_all(j, substitute(relation, {name: j}), least, m)
    base, step, rest = steps.induct(draft, so_far, m, least, name)
    steps.instance(rest, substitute(so_far, {m: name}), name)
    search.require(expanded(steps.replacing(steps.every(base, j), j, least)))
    old, new = steps.every(step, j).split(apply("<=", j, m))
    steps.instance(old, so_far, j)
    new = steps.replacing(new, j, m + 1)
    early, late = moves.small_cases(new, m, [shifted(least, place) for place in range(depth - 1)])
    for case in early:
        search.require(expanded(case))
    late = moves.with_evident_instances(search, late)
    for back in range(depth):
        late = steps.instance(late, so_far, shifted(m, -back))
    search.by_scalars(late)
