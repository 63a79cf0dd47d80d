"""Equality hypotheses solved away, so that a search can move freely along them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from symbounds.kernel.errors import LimitError
from symbounds.kernel.terms import Term, apply, difference, is_integer, substitute
from symbounds.sampling.roots import roots

MAX_CHARTS = 4


@dataclass(frozen=True)
class Chart:
    """A piece of a domain: free variables under hypotheses, and the other variables as terms in the free ones."""

    free: tuple[Term, ...]
    hypotheses: tuple[Term, ...]
    solved: Mapping[Term, Term] = field(default_factory=dict)

    def with_solution(self, unknown: Term, root: Term) -> Chart:
        """The part of this chart on which a free variable equals a term in the others."""
        replace = {unknown: root}
        hypotheses = [substitute(hypothesis, replace) for hypothesis in self.hypotheses]
        if unknown.op == "int" and not is_integer(root):
            hypotheses.append(apply("==", apply("floor", root), root))
        hypotheses = [kept for kept in hypotheses if kept.op not in ("<=", ">=") or kept.args[0] is not kept.args[1]]
        solved = {name: substitute(term, replace) for name, term in self.solved.items()} | replace
        return Chart(tuple(name for name in self.free if name is not unknown), tuple(hypotheses), solved)

    def without(self, hypothesis: Term) -> Chart:
        return Chart(self.free, tuple(kept for kept in self.hypotheses if kept is not hypothesis), self.solved)

    def own_hypotheses(self, name: Term) -> list[Term]:
        """Those that speak of this variable alone."""
        return [hypothesis for hypothesis in self.hypotheses if hypothesis.variables == {name}]

    def where_zero(self, term: Term) -> list[Chart]:
        """The parts of this chart on which a term in its free variables vanishes, as far as they can be solved for."""
        options = [(unknown, found) for unknown in self.free[::-1] if (found := roots(term, unknown))]
        if not options:
            return []
        unknown, found = min(options, key=lambda option: _awkwardness(*option))
        try:
            return [self.with_solution(unknown, root) for root in found]
        except LimitError:
            return []


def boundaries(relations: Iterable[Term], name: Term) -> list[Term]:
    """The values of one variable, as terms in the others, at which the sides of a relation are seen to meet."""
    return [root for relation in relations for root in roots(difference(relation), name)]


def _awkwardness(unknown: Term, found: tuple[Term, ...]) -> tuple[bool, int, int]:
    return unknown.op == "int" and not all(map(is_integer, found)), len(found), sum(root.size for root in found)


def charts(hypotheses: Sequence[Term], variables: Sequence[Term]) -> list[Chart]:
    """Charts of a domain. Equalities that can't be solved in closed form stay among the hypotheses."""
    return list(islice(_eliminate(Chart(tuple(variables), tuple(hypotheses))), MAX_CHARTS))


def _eliminate(chart: Chart) -> Iterator[Chart]:
    for hypothesis in chart.hypotheses:
        if hypothesis.op != "==" or hypothesis.args[0].op == "floor":
            continue
        if pieces := chart.without(hypothesis).where_zero(difference(hypothesis)):
            for piece in pieces:
                yield from _eliminate(piece)
            return
    yield chart
