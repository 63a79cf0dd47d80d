"""A proof without the facts and cases that it turns out not to need. The kernel takes each remaining step again."""

from __future__ import annotations

from contextlib import suppress

from symbounds.export.explain.outline import Outline
from symbounds.export.tree import Draft
from symbounds.kernel.effort import at_most
from symbounds.kernel.errors import InputError, ProofError

_EFFORT = 600_000  # for the whole proof, so that an explanation stays quick


def shorten(root: Draft) -> None:
    outline = Outline(root)
    if outline.is_guided:
        return
    with suppress(InputError), at_most(_EFFORT):
        pending = [root]
        while pending:
            draft = pending.pop()
            while shorter := next(filter(None, (_moved(rest, draft) for rest in _shortcuts(draft))), None):
                draft.step, draft.children = shorter.step, shorter.children
                outline = Outline(root)
            pending += [child for child in draft.children if outline.is_notable(child)]


def _shortcuts(draft: Draft) -> list[Draft]:
    """The subgoals whose proofs might do for the goal itself."""
    if draft.step.rule == "split":
        return [case for case in draft.children[-2:] if case.children]
    return list(draft.children[-1:]) if draft.step.rule in ("have", "lemma", "monotone", "extreme") else []


def _moved(proof: Draft, target: Draft) -> Draft | None:
    """The same steps, taken on another goal, if they close it."""
    root = Draft(target.goal, target.given)
    pending = [(proof, root)]
    while pending:
        old, new = pending.pop()
        try:
            children = new.apply(old.step)
        except ProofError:
            return None
        if len(children) != len(old.children):
            return None
        kept = int(old.step.rule == "lemma")  # its proof knows nothing of the goal
        children[:kept] = old.children[:kept]
        pending += reversed(list(zip(old.children[kept:], children[kept:], strict=True)))
    return root
