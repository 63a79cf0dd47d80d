"""Compare each term of a series with a difference G(k) - G(k - 1), keeping the first few terms exact."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from flint import fmpq

from symbounds.export.forms import slack
from symbounds.export.tree import Draft, Script
from symbounds.kernel.algebra import Algebra
from symbounds.kernel.balls import sign
from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.indices import in_range
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import ZERO, Term, apply, body_at, number, substitute
from symbounds.prover.sums import steps
from symbounds.prover.sums.abstraction import atoms_of, plain
from symbounds.prover.sums.search import SumSearch
from symbounds.prover.sums.series import moves
from symbounds.prover.sums.series.antidifferences import antidifference, by_gosper
from symbounds.prover.sums.series.moves import shifted, up_to
from symbounds.prover.sums.series.quadrature import Quadrature, quadratures
from symbounds.prover.sums.series.samples import Run, parameters
from symbounds.sampling.signs import simplest_between

_EXACT_TERMS = (0, 1, 2, 3, 4, 6, 9, 14, 24, 40)
_MOST_TRIED = 3  # comparisons that the samples allow; more at each level


class Comparison(NamedTuple):
    """After its first ``exact`` terms, each term of a sum stands in the relation ``op`` to G(k) - G(k - 1)."""

    total: Term
    op: str
    potential: Term  # G
    k: Term
    exact: int = 0
    rule: Quadrature | None = None  # that G comes from

    def at(self, index: Term) -> Term:
        return substitute(self.potential, {self.k: index})

    def step(self, index: Term) -> Term:
        return apply(self.op, body_at(self.total, index), self.at(index) - self.at(shifted(index, -1)))

    @property
    def first(self) -> Term:
        return shifted(self.total.args[0], self.exact - 1)

    def bound(self, algebra: Algebra, end: Term) -> Term:
        head = [body_at(self.total, shifted(self.total.args[0], place)) for place in range(self.exact)]
        offset = as_term(algebra.normal(apply("add", ZERO, -self.at(self.first), *head)))
        return self.at(end) if offset is ZERO else self.at(end) + offset


def closed_forms(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Put its value for each sum that telescopes exactly."""
    yield from _closed_by(antidifference, search, draft)


def gosper(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """The same, where it takes Gosper's algorithm to see how."""
    yield from _closed_by(
        lambda *asked: None if antidifference(*asked) is not None else by_gosper(*asked), search, draft
    )


def _closed_by(find: Callable[[Algebra, Term, Term], Term | None], search: SumSearch, draft: Draft) -> Iterator[Script]:
    goal, k, found = draft.goal, draft.fresh("m", integer=True), []
    for total in moves.binders_of(goal.relation, *plain(goal.context.hypotheses), ops=["sum"]):
        term = body_at(total, k)
        is_new = total in atoms_of(goal.relation) or not any(total is h.args[0] for h in goal.context.hypotheses)
        if is_new and not any(k in atom.variables for atom in atoms_of(term)):
            potential = find(in_range(goal.context, k, total.args).algebra, term, k)
            found += [] if potential is None else [Comparison(total, "==", potential, k)]

    def script(root: Draft) -> None:
        cases = [root]
        for comparison in found:
            cases = [end for case in cases for end in _summed_exactly(search, case, comparison)]
        for side in [node for node in root.walk() if node.is_open and node not in cases]:
            search.require(side)
        for case in cases:
            search.require(case, fully=case.goal.relation.indexed)

    if found:
        yield script


def _summed_exactly(search: SumSearch, draft: Draft, comparison: Comparison) -> list[Draft]:
    total = comparison.total
    cases, draft = _without_empty_range(search, draft, total)
    draft, known = telescoped(search, draft, comparison)
    return [steps.replacing(case, total, ZERO) for case in cases] + [steps.replacing(draft, *known.args)]


def _without_empty_range(search: SumSearch, draft: Draft, total: Term) -> tuple[list[Draft], Draft]:
    """The case that the upper end lies further down than induction can start, if there is one; and the other."""
    low, high = total.args
    ordered = apply("<=", shifted(low, -1), high)
    if (known := search.extend(draft, lambda root: root.have(ordered))) is not draft or draft.goal.context.shows(
        ordered
    ):
        return [], known
    draft, empty = draft.split(ordered)
    return [steps.unroll(empty, total, empty=True)], draft


def telescoped(search: SumSearch, draft: Draft, comparison: Comparison) -> tuple[Draft, Term]:
    """Learn the bound that a comparison gives, for a range that holds all its exact terms. Returns that too."""
    total, m, algebra = comparison.total, comparison.k, draft.goal.context.algebra
    claim = apply(comparison.op, up_to(total, m), comparison.bound(algebra, m))
    base, step, rest = steps.induct(draft, claim, m, comparison.first, total.args[1])
    step = steps.unroll(step, up_to(total, m + 1))
    pointwise, using = step.claim(comparison.step(m + 1))
    rule = comparison.rule
    if rule is None or not search.attempt(pointwise, lambda root: rule.prove(search, root, m + 1)):
        moves.settle_alone(search, pointwise)
    links = (moves.equation_for(using, up_to(total, m + 1)), claim, pointwise.goal.relation)
    moves.add_up(using, *links)
    _write_out(base, up_to(total, comparison.first), comparison.exact)
    return rest, substitute(claim, {m: total.args[1]})


def _write_out(draft: Draft, total: Term, count: int) -> None:
    draft, value = moves.valued(draft, total, count)
    steps.replacing(draft, total, value)


def telescope(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Bound the one series of a goal by the telescoping sum that samples show to be near enough."""
    relation = draft.goal.relation
    atoms = atoms_of(relation)
    if len(atoms) != 1 or atoms[0].op != "sum" or atoms[0].nesting > 1 or moves.has_tables(relation):
        return
    if relation.op in ("==", "!="):
        return
    fitting = _Fitting(draft, atoms[0])
    found = []
    for comparison in fitting.comparisons():
        search.check_time()
        with suppress(ProofError, InputError):
            found += fitting.fitted(comparison)
            if found and found[-1].exact < 3:
                yield partial(_by_comparison, search=search, comparison=found.pop())
    for comparison in sorted(found, key=lambda each: each.exact)[: _MOST_TRIED + 2 * search.level]:
        yield partial(_by_comparison, search=search, comparison=comparison)


def _by_comparison(draft: Draft, search: SumSearch, comparison: Comparison) -> None:
    total, (low, high) = comparison.total, comparison.total.args
    _, draft = _without_empty_range(search, draft, total)
    for count in range(comparison.exact):
        end = shifted(low, count - 1)
        if not draft.goal.context.shows(apply(">", high, end)):
            (case,), draft = moves.small_cases(draft, high, [end])
            _write_out(case, substitute(total, {high: end}), count)
    draft, known = telescoped(search, draft, comparison)
    moves.settle_alone(search, moves.by_bound(draft, known))


class _Fitting:
    """The comparisons that might serve for one goal."""

    def __init__(self, draft: Draft, total: Term) -> None:
        self.relation, self.total, self.k = draft.goal.relation, total, draft.fresh("m", integer=True)
        self.term = body_at(total, self.k)
        self.algebra = in_range(draft.goal.context, self.k, total.args).algebra
        self.evidence = parameters(draft.goal.context, self.relation)
        self.run = Run(self.evidence, self.k, *total.args)
        self.op = self._direction()

    def _slack_at(self, value: Term) -> Term:
        return substitute(slack(self.relation), {self.total: value})

    def _direction(self) -> str:
        """Whether the goal asks for a bound from above or from below."""
        rise = self._slack_at(number(3)) - self._slack_at(number(2))
        return ">=" if self.evidence.direction(rise) > 0 else "<="

    def comparisons(self) -> Iterator[Comparison]:
        with suppress(ProofError, InputError):
            for rule in quadratures(self.algebra, self.term, self.k):
                yield Comparison(self.total, self.op, rule.potential, self.k, rule=rule)
        for family in (self._from_goal, self._tails, self._extreme_terms):
            with suppress(ProofError, InputError):
                yield from (Comparison(self.total, self.op, potential, self.k) for potential in family())

    def _from_goal(self) -> Iterator[Term]:
        """The goal's own bound, as a function of the upper end."""
        high = self.total.args[1]
        for name in sorted(high.variables - self.term.variables, key=lambda name: name.name):
            offset = moves.distance(name, high)
            for side in self.relation.args if offset is not None and self.total in self.relation.args else ():
                if name in side.variables and not side.indexed:
                    yield substitute(side, {name: shifted(self.k, -(offset or 0))})

    def _tails(self) -> Iterator[Term]:
        """A multiple of the term, as for a geometric series, or of k times it, as for a power."""
        k, term = self.k, self.term
        following = substitute(term, {k: k + 1})
        for shape in (term, following, k * term, (k + 1) * following, apply("div", 1, k), apply("log", k)):
            ratio = term / (shape - substitute(shape, {k: k - 1}))
            if ratio.variables != {k}:
                for place in (1, 2):
                    yield substitute(ratio, {k: shifted(self.total.args[0], place)}) * shape
                continue
            values = self.run.evidence.values(ratio)
            for start in (1, 2, 4, 9):
                seen = [v.mid().fmpq() for v, o in zip(values, self.run.offsets, strict=True) if o >= start and sign(v)]
                for value in {min(seen), max(seen)} if seen and max(map(abs, seen)) < 1000 else ():
                    for weight in _plain_near(value):
                        yield number(weight) * shape

    def _extreme_terms(self) -> Iterator[Term]:
        """Every term is at most the first, or the last."""
        for end in self.total.args:
            yield self.k * body_at(self.total, end)

    def fitted(self, comparison: Comparison) -> list[Comparison]:
        """The comparison with the fewest exact terms that gives the goal at the samples, if any does."""
        signs = comparison.rule.signs(self.op) if comparison.rule else []
        least = max(map(self.run.holds_from, [comparison.step(self.k), *signs]))
        low, high = self.total.args
        lengths = self.evidence.values(high - low + 1)
        bound = comparison.at(high)
        kept = [exact for exact in _EXACT_TERMS if exact >= least and (exact < 5 or self.term.variables == {self.k})]
        for exact in kept:
            head = [body_at(self.total, shifted(low, place)) for place in range(exact)]
            value = apply("add", bound, -comparison.at(shifted(low, exact - 1)), *head)
            margins = self.evidence.values(self._slack_at(value))
            relevant = [margin for margin, length in zip(margins, lengths, strict=True) if length >= exact]
            if any(margin.is_finite() for margin in relevant) and all(sign(margin) != -1 for margin in relevant):
                return [comparison._replace(exact=exact)]
        return []


def _plain_near(value: fmpq) -> list[fmpq]:
    """Plain numbers just on either side."""
    near, tiny = abs(value) / 50, abs(value) / 10**4
    return list(
        dict.fromkeys([simplest_between(value - tiny, value + near), simplest_between(value - near, value + tiny)])
    )
