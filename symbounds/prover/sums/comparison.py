"""The plainest method: compare sums term by term."""

from collections.abc import Iterator
from functools import partial

from symbounds.export.tree import Draft, Script
from symbounds.kernel.terms import Term
from symbounds.prover.sums import steps
from symbounds.prover.sums.abstraction import atoms_of
from symbounds.prover.sums.search import SumSearch


def term_by_term(search: SumSearch, draft: Draft) -> Iterator[Script]:
    def script(root: Draft, ends: tuple[Term, ...]) -> None:
        pointwise = steps.termwise(root, ends)
        search.require(pointwise, fully=pointwise.goal.relation.nesting > 0)

    for ends in dict.fromkeys(atom.args for atom in atoms_of(draft.goal.relation) if atom.op == "sum"):
        yield partial(script, ends=ends)
