"""Cases that can be told together: one that mirrors another, and the pieces of an interval."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from symbounds.export.explain.lines import Part, spliced
from symbounds.export.explain.tidying import are_equal, is_evident
from symbounds.export.forms import slack
from symbounds.export.tree import Draft
from symbounds.kernel.terms import ONE, Term, apply, difference, negation, substitute

_MOST_VARIABLES = 5


def symmetry(draft: Draft) -> list[Part]:
    """The words for a change of variables that keeps the goal, and takes the second case of a split into the first."""
    goal, case, context = draft.goal.conclusion, draft.step.terms[0], draft.children[-1].goal.context
    if not isinstance(goal, Term) or goal.indexed or len(goal.variables) > _MOST_VARIABLES:
        return []
    for change, words in _changes(sorted(goal.variables, key=str)):
        is_kept = are_equal(substitute(slack(goal), change), slack(goal), context)
        if is_kept and all(is_evident(substitute(known, change), context) for known in (case, *draft.given)):
            return words
    return []


def _changes(variables: list[Term]) -> Iterator[tuple[dict[Term, Term], list[Part]]]:
    for x, y in combinations(variables, 2):
        if x.op == y.op:
            yield {x: y, y: x}, [x, " and ", y, " exchanged"]
    for group in [*([x] for x in variables), variables]:
        for images in ([-x for x in group], [ONE - x for x in group]):
            words: list[Part] = [part for x, y in zip(group, images, strict=True) for part in (" and ", y, " for ", x)]
            yield dict(zip(group, images, strict=True)), words[1:]


def boundary(draft: Draft) -> Term | None:
    """The equation that is all that the second case of a split leaves, if it leaves no more."""
    case = draft.step.terms[0]
    is_thin = case.op in ("<", ">") and is_evident(apply("==", difference(case), 0), draft.children[-1].goal.context)
    return apply("==", *case.args) if is_thin else None


@dataclass(frozen=True)
class Piece:
    """The goals on a stretch of one term's range. Its ends are relations, as "1 <= x" and "x < 2"."""

    drafts: tuple[Draft, ...]
    low: Term | None = None
    high: Term | None = None

    @property
    def stretch(self) -> Part:
        if self.low is not None and self.high is not None:
            return spliced(self.low, f" {self.high.op} ", self.high.args[1])
        if self.low is not None:
            return apply(self.low.op.replace("<", ">"), *self.low.args[::-1])
        return "every value" if self.high is None else self.high


def pieces(draft: Draft, is_whole: Callable[[Draft], bool], is_routine: Callable[[Draft], bool]) -> list[Piece]:
    """The stretches into which a run of splits at numbers cuts one term's range, with routine neighbours joined."""
    subject, found, pending = draft.step.terms[0].args[0], list[Piece](), [Piece((draft,))]
    while pending:
        piece = pending.pop()
        (each,) = piece.drafts
        if _is_cut(each, subject) and (each is draft or not is_whole(each)):
            cut, (holds, fails) = each.step.terms[0], each.children[-2:]
            high, below, above = (cut, holds, fails) if "<" in cut.op else (negation(cut), fails, holds)
            low = apply("<=" if high.op == "<" else "<", *high.args[::-1])
            pending += [Piece((above,), low, piece.high), Piece((below,), piece.low, high)]
        elif found and is_routine(each) and is_routine(found[-1].drafts[0]):
            found[-1] = replace(found[-1], drafts=(*found[-1].drafts, each), high=piece.high)
        else:
            found.append(piece)
    return found if _are_in_order(found) else []


def _is_cut(draft: Draft, subject: Term) -> bool:
    if draft.step.rule != "split" or (case := draft.step.terms[0]) is draft.goal.conclusion:
        return False
    return case.op not in ("==", "!=") and case.args[0] is subject and case.args[1].op == "num"


def _are_in_order(found: list[Piece]) -> bool:
    ends = [piece.high.args[1].value for piece in found if piece.high is not None]
    return ends == sorted(ends)
