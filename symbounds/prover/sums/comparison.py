"""The plainest method: compare sums term by term."""

from collections.abc import Iterator
from functools import partial

from symbounds.export.tree import Draft, Script
from symbounds.kernel.terms import Term
from symbounds.prover.sums import routine, steps
from symbounds.prover.sums.abstraction import atoms_of
from symbounds.prover.sums.pointwise.closing import close_term
from symbounds.prover.sums.search import SumSearch


def term_by_term(search: SumSearch, draft: Draft) -> Iterator[Script]:
    def script(root: Draft, ends: tuple[Term, ...]) -> None:
        index = steps.new_index(root)
        pointwise = steps.termwise(root, ends, index)
        relation = pointwise.goal.relation
        if not relation.indexed or any(atom.nesting and index in atom.variables for atom in atoms_of(relation)):
            search.require(pointwise, fully=relation.nesting > 0)
        else:
            close_term(search, pointwise, index, patient=False)

    for ends in routine.ranges_of_sums(draft):
        yield partial(script, ends=ends)
