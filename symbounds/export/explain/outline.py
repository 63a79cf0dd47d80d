"""Which steps of a proof carry its ideas, and a few words for those that don't."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from symbounds.export.explain.tidying import are_equal
from symbounds.export.labels import Label
from symbounds.export.tree import Draft
from symbounds.kernel.contexts import Context
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import ZERO, Statement, Term, difference, substitute

STANDARD = (Label.STANDARD, Label.CITED)
_LABELS = frozenset(Label) - {Label.STANDARD}
_IDEAS = ("monotone", "induction", "axiom")  # more than algebra, intervals and cases
_SUM_IDEAS = ("termwise", "extreme")  # worth telling, unless all that they give is a sign
_MOST_CASES = 4  # more than this are called a bisection
_MOST_STEPS = 24  # if more are folded, their number is given


class Outline:
    def __init__(self, root: Draft) -> None:
        self.is_guided = any(_is_authored(draft.step) for draft in root.walk())
        self.notable: set[Draft] = set()  # the goals with a step worth telling, at them or below
        self.deep: set[Draft] = set()  # the same, even as a side goal
        for draft in reversed(list(root.walk())):
            step, below = draft.step, _uncited(draft)
            has_idea = _is_authored(step) if self.is_guided else step.rule in _IDEAS
            if has_idea or not self.deep.isdisjoint(below):
                self.deep.add(draft)
            is_about_sums = not self.is_guided and (step.rule in _SUM_IDEAS or step.name in STANDARD)
            if draft in self.deep or is_about_sums or not self.notable.isdisjoint(_main_goals(draft)):
                self.notable.add(draft)

    def is_notable(self, draft: Draft) -> bool:
        return draft in self.notable

    def core(self, draft: Draft) -> tuple[Draft, dict[Term, Term]]:
        """The goal to which one comes down by routine alone, and what the variables of that stand for."""
        values: dict[Term, Term] = {}
        while (inner := self._restated(draft)) is not None:
            if draft.step.rule == "lemma" and draft.step.statement and inner is draft.children[0]:
                pairs = zip(draft.step.statement.variables, draft.step.terms, strict=True)
                values = {name: substitute(value, values) for name, value in pairs}
            draft = inner
        return draft, values

    def _restated(self, draft: Draft) -> Draft | None:
        step, goal = draft.step, draft.goal.conclusion
        if step.rule == "witness" and isinstance(goal, Statement) and len(goal.conclusions) == 1 and not goal.exists:
            return draft.children[-1]
        if step.rule == "lemma" and not step.name and step.statement and not step.statement.exists:
            proof, rest = draft.children[0], draft.children[-1]
        elif step.rule == "have" and not step.name:
            proof, rest = draft.children[-2:]
        else:
            return draft.children[-1] if step.rule == "identity" and self.is_notable(draft) else None
        if self.is_notable(proof) == self.is_notable(rest):
            return None if rest.children else proof
        return proof if self.is_notable(proof) else rest


def rule_of(draft: Draft) -> str:
    """The step's rule, except that a split on the goal itself is no division into cases."""
    is_denial = draft.step.rule == "split" and draft.step.terms[0] is draft.goal.conclusion
    return "contradiction" if is_denial and not draft.children[-2].children else draft.step.rule


def method(*drafts: Draft) -> str:
    """How the goals are proved, in a few words."""
    if all(draft.goal.context.box.is_empty for draft in drafts):
        return "as the hypotheses contradict each other"
    if all(not draft.children and draft.goal.conclusion in draft.goal.context.hypotheses for draft in drafts):
        return "as is known"
    told = [each for draft in drafts for each in _without_cited(draft)]
    steps = [each.step for draft in drafts for each in draft.walk()]
    rules = Counter(map(rule_of, told))
    axioms = {step.name for step in steps if step.rule == "axiom"}
    pieces, size = rules["split"] + len(drafts) if rules["split"] else 1, len(steps)
    cuts = [each.step.terms[0] for each in told if rule_of(each) == "split"]
    is_bisection = pieces > _MOST_CASES and not rules["termwise"] and any(len(cut.variables) == 1 for cut in cuts)
    is_ordering = pieces > 2 and all(map(_orders_two, cuts))
    cases = "algebra in each order of the variables" if is_ordering else f"{pieces} cases"
    means = {
        "induction": rules["induction"],
        "comparing terms": rules["termwise"],
        "writing out terms": rules["unroll"],
        "naming where an extreme is attained": rules["extreme"],
        "standard facts about sums": any(each.step.name in STANDARD for each in told),
        "monotonicity": rules["monotone"],
        f"bisection into {pieces} pieces" if is_bisection else cases: pieces > 1,
        "the mean value theorem": rules["slope"],
        **{f"the axiom {name}": True for name in sorted(axioms)},
    }
    ideas = [name for name, used in means.items() if used]
    is_algebra = rules["identity"] or rules["substitute"] or rules["contradiction"] or rules["instance"]
    is_algebra = is_algebra or all(getattr(draft.goal.conclusion, "op", "") == "==" for draft in drafts)
    *others, last = ideas or ["algebra" if is_algebra else "inspection"]
    listed = f"{', '.join(others)} and {last}" if others else last
    return f"by {listed}" + (f" ({size} steps)" if size > _MOST_STEPS else "")


def _orders_two(cut: Term) -> bool:
    """Whether a relation comes to a comparison of one variable with another."""
    pairs = () if cut.indexed else permutations(cut.variables, 2)
    return any(are_equal(difference(cut), x - y, Context()) for x, y in pairs)


def _uncited(draft: Draft) -> Sequence[Draft]:
    """The subgoals, but for the proof of a standard lemma."""
    return draft.children[1:] if draft.step.name in STANDARD else draft.children


def _main_goals(draft: Draft) -> Sequence[Draft]:
    """The subgoals that are neither side conditions nor the sign of a sum."""
    rule = draft.step.rule
    is_divided = rule == "split" or (rule == "have" and not is_sign(draft.step.terms[0]))
    return draft.children if rule == "witness" else draft.children[-2 if is_divided else -1 :]


def _without_cited(root: Draft) -> Iterator[Draft]:
    pending = [root]
    while pending:
        yield (draft := pending.pop())
        pending += _uncited(draft)


def has_sums(draft: Draft) -> bool:
    conclusion = draft.goal.conclusion
    return bool(draft.goal.context.defined) or (isinstance(conclusion, Term) and conclusion.indexed)


def is_sign(relation: Term) -> bool:
    """Whether it gives the sign of one sum."""
    return relation.op != "==" and relation.args[0].body is not None and relation.args[1] is ZERO


def is_earlier_result(step: Step) -> bool:
    return step.rule == "lemma" and step.name not in ("", Label.LOCAL, *STANDARD)


def _is_authored(step: Step) -> bool:
    return step.name in _LABELS or is_earlier_result(step)
