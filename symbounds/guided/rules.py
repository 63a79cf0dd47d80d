"""The steps of a pencil proof that take several of the kernel's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from symbounds.export.forms import sum_of
from symbounds.export.labels import Label
from symbounds.export.tree import Draft
from symbounds.guided.goals import open_conclusions, take_step
from symbounds.kernel.errors import InputError
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import RELATIONS, ZERO, Statement, Term, apply, difference, substitute, variable

_WEAKER = {"<": "<=", ">": ">="}


def have(draft: Draft, relation: Term, label: Label, origin: str) -> tuple[Draft, Draft]:
    """The relation as a goal, and the old goal with the relation known."""
    *_, proof, rest = take_step(draft, Step("have", (relation,), label), origin)
    return proof, rest


def chain(draft: Draft, links: Sequence[Term], origin: str) -> tuple[list[Draft], Draft]:
    """The links as goals, and the old goal with the relation between the chain's ends known."""
    ops = {link.op for link in links} - {"=="}
    op = next((op for op in ("<", ">", "<=", ">=") if op in ops), "==")
    if not ops <= {op, _WEAKER.get(op)}:
        raise InputError(f"{origin}: a chain runs one way, and this one has {' and '.join(sorted(ops))}")
    whole, rest = have(draft, apply(op, links[0].args[0], links[-1].args[1]), Label.CHAIN, origin)
    proofs = []
    for link in links:
        proof, whole = have(whole, link, Label.LINK, origin)
        proofs.append(proof)
    _add_up(whole, [difference(link) for link in links], origin)
    return proofs, rest


def in_logs(relation: Term) -> Term:
    return apply(relation.op, *(apply("log", side) for side in relation.args))


def exchange_logs(draft: Draft, relation: Term, origin: str, *, known_in_logs: bool) -> Draft:
    """From a known relation between positive sides gain the one between their logarithms, or the reverse."""
    u, v = variable("u"), variable("v")
    plain = apply(relation.op, u, v)
    known, gained = (in_logs(plain), plain) if known_in_logs else (plain, in_logs(plain))
    statement = Statement((apply(">", u, 0), apply(">", v, 0), known), (gained,))
    lemma, *_, rest = take_step(draft, Step("lemma", relation.args, statement=statement), origin)
    proof = open_conclusions(lemma, origin)[-1]
    if known_in_logs:
        take_step(proof, Step("identity", (v * (apply("exp", difference(known)) - 1),)), origin)
    else:
        take_step(proof, Step("identity", (apply("log", difference(known) / v + 1),)), origin)
    return rest


@dataclass(frozen=True)
class Move:
    """A variable on its way down or up to a place, which is None for infinity."""

    moving: Term
    place: Term | None
    downwards: bool
    limit: bool
    strict: bool

    def ends(self, position: Term) -> list[Term]:
        near = apply("<=", *((position, self.moving) if self.downwards else (self.moving, position)))
        if self.place is None:
            return [near]
        far = apply(
            "<" if self.limit else "<=", *((self.place, position) if self.downwards else (position, self.place))
        )
        return [far, near] if self.downwards else [near, far]


def monotone(draft: Draft, move: Move, position: Term, origin: str) -> tuple[Draft, Draft]:
    """The sign of the slope that makes the goal no easier as the variable moves, and the goal at the far end."""
    relation = draft.goal.relation
    if relation.op in ("==", "!="):
        raise InputError(f"{origin}: the goal must be an inequality")
    side = max(RELATIONS[relation.op], key=abs)  # the sign that the goal asks of left - right
    larger, smaller = relation.args[::side]
    margin = substitute(larger - smaller if move.downwards else smaller - larger, {move.moving: position})
    name = "strict" if move.strict else ""
    *_, slope, rest = take_step(draft, Step("monotone", (margin, position, *move.ends(position)), name), origin)
    gained = rest.goal.context.hypotheses[-1]
    op = _WEAKER.get(relation.op, relation.op) if move.strict else relation.op
    if move.place is None or move.limit:
        far_value = gained.args[move.downwards]
        at_end = apply(op, *(far_value, ZERO)[:: side if move.downwards else -side])
    else:
        at_end = substitute(apply(op, *relation.args), {move.moving: move.place})
    anchor, rest = have(rest, at_end, Label.END, origin)
    _add_up(rest, [difference(gained) * side, difference(at_end)], origin)
    return slope, anchor


def _add_up(draft: Draft, gaps: Sequence[Term], origin: str) -> None:
    """Close a goal whose left side minus its right is the sum of these gaps, which all have the right sign."""
    take_step(draft, Step("identity", (sum_of(*gaps),)), origin)
