"""The basic facts of information theory. A certificate proves each from the sums; a reader needs only its name."""

from __future__ import annotations

from symbounds.export.explain.lines import Part, listed
from symbounds.export.tree import Draft
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.terms import ONE, ZERO, Term, apply, fresh_index
from symbounds.syntax.folding import fold
from symbounds.syntax.probability import CHANCE, OUTCOMES


def _name(term: Term) -> str:
    return folded.name if (folded := fold(term)) else ""


def basic_fact(relation: Term, proof: Draft) -> list[Part]:
    """The one sentence for a relation, if it is such a fact."""
    left, right = relation.args
    if relation.op == ">=" and right is ZERO and _name(left) in ("H", "I"):
        return ["We have ", relation, ", one of Shannon's basic inequalities."]
    summands = [part for side in relation.args for part in (side.args if side.op == "add" else [side])]
    if relation.op == "==" and proof.step.rule == "termwise" and all(_name(part) == "H" for part in summands):
        laws = [known for known in proof.goal.context.hypotheses if _name(known) in ("markov", "independent")]
        if laws:
            return ["Given ", *listed(laws, " and "), ", the masses multiply, so that ", relation, "."]
    return []


def is_about_masses(relation: Term) -> bool:
    """Whether it says that each outcome's chance is at most that of the values that it gives to some quantities."""
    if universal_range(relation) != (ONE, OUTCOMES):
        return False
    index = fresh_index(relation)
    each = instance_of(relation, index)
    return each.op == "<=" and each.args[0] is apply("at", CHANCE, index) and _name(each.args[1]) == "Pr"
