"""The sentences that tell a proof."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias, cast

from symbounds.export.explain.sums import SUM_RULES, equation, is_renaming, is_respelling, original_terms, renamed
from symbounds.export.labels import Label
from symbounds.export.tree import Draft
from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import ZERO, Statement, Term, apply, substitute
from symbounds.support.messages import quoted

_LABELS = frozenset(Label) - {Label.STANDARD}
_STANDARD = (Label.STANDARD, Label.CITED)
_IDEAS = ("monotone", "induction", "axiom")  # more than algebra, intervals and cases
_SUM_IDEAS = ("termwise", "extreme")  # worth telling, unless all that they give is a sign
_MOST_CASES = 4  # more than this are called a bisection

Part: TypeAlias = str | Term | Statement


@dataclass(frozen=True)
class Line:
    """A sentence, as words and formulas that are to be joined without spaces, and how far it is indented."""

    depth: int
    parts: tuple[Part, ...]


# What is still to be told, in order: finished lines, and proofs with their depths.
Pending: TypeAlias = Iterator[Line | tuple[Draft, int]]

_MOST_VALUES_TOLD = 24


def listed(formulas: Iterable[Term], separator: str = ", ") -> list[Part]:
    parts: list[Part] = [part for formula in formulas for part in (separator, formula)]
    return parts[1:]


def assigned(values: Mapping[Term, Term]) -> list[Part]:
    if len(values) > _MOST_VALUES_TOLD and any(key.args for key in values):
        return [f"the {len(values)} values of the witness"]
    return listed(equation(*pair) for pair in values.items())


class Narrator:
    """Tells one proof. Unless ``full``, a routine stretch becomes a few words, and routine side goals are left out."""

    def __init__(self, root: Draft, *, full: bool) -> None:
        self._root, self._full = root, full
        self._is_guided = any(_is_authored(draft.step) for draft in root.walk())
        self._notable: set[Draft] = set()  # the goals with a step worth telling, at them or below
        self._deep: set[Draft] = set()  # the same, even as a side goal
        for draft in reversed(list(root.walk())):
            step, below = draft.step, _uncited(draft)
            has_idea = _is_authored(step) if self._is_guided else step.rule in _IDEAS
            if has_idea or not self._deep.isdisjoint(below):
                self._deep.add(draft)
            is_about_sums = not self._is_guided and (step.rule in _SUM_IDEAS or step.name in _STANDARD)
            if draft in self._deep or is_about_sums or not self._notable.isdisjoint(_main_goals(draft)):
                self._notable.add(draft)
        self._names = original_terms(root)
        self._facts: dict[Statement, str] = {}  # the lemmas told so far, and what they are called
        self._announced: set[Draft] = set()
        self._tellers: dict[str, Callable[[Draft, int], Pending]] = {
            "identity": self._identity,
            "have": self._have,
            "split": self._split,
            "contradiction": self._contradiction,
            "substitute": self._substitute,
            "witness": self._witness,
            "axiom": self._axiom,
            "premise": lambda draft, depth: iter([Line(depth, ("This is a premise, and is taken as given.",))]),
            "lemma": self._lemma,
            "induction": self._induction,
            "monotone": self._monotone,
            **dict.fromkeys(SUM_RULES, self._about_sums),
        }

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        waiting: list[Line | tuple[Draft, int]] = [(self._root, 0)]
        while waiting:
            item = waiting.pop()
            if isinstance(item, Line):
                lines.append(item)
            else:
                names = self._names[item[0]]
                for told in reversed(list(self._tell(*item))):
                    waiting.append(Line(told.depth, renamed(told.parts, names)) if isinstance(told, Line) else told)
        return lines

    def _tell(self, draft: Draft, depth: int) -> Pending:
        rule = _rule(draft)
        # The main line of a proof is told even where it is routine, or an automatic proof might have no steps at all.
        is_main = (
            depth == 0
            and rule not in ("split", "contradiction")
            and (rule in ("witness", "axiom") or not (self._is_guided or (self._notable and _has_sums(draft))))
        )
        if is_renaming(draft) and not self._is_routine(draft):
            yield from self._aside(draft.children[1:-1], depth)
            yield draft.children[0], depth
        elif rule in self._tellers and not is_renaming(draft) and (is_main or not self._is_routine(draft)):
            yield from self._announce_values(draft, depth)
            yield from self._tellers[rule](draft, depth)
        else:
            yield Line(depth, (f"The goal follows, {_method(draft)}.",))

    def _announce_values(self, draft: Draft, depth: int) -> Pending:
        """Say first which values are taken, although the kernel is given them after the facts about them."""
        statement = draft.goal.conclusion
        if isinstance(statement, Term) or not statement.exists:
            return
        while _rule(draft) not in ("witness", "split") and draft.children:
            draft = draft.children[-1]
        if _rule(draft) == "witness" and draft not in self._announced:
            self._announced.add(draft)
            yield Line(depth, ("Take ", *assigned(dict(zip(statement.exists, draft.step.terms, strict=True))), "."))

    def _is_routine(self, draft: Draft) -> bool:
        return not draft.children if self._full else draft not in self._notable

    def _because(self, draft: Draft, depth: int, *parts: Part) -> Pending:
        """A sentence, ended by a few words of proof or followed by an indented one."""
        if self._is_routine(draft):
            yield Line(depth, (*parts, f", {_method(draft)}."))
        else:
            yield from (Line(depth, (*parts, ":")), (draft, depth + 1))

    def _aside(self, drafts: Iterable[Draft], depth: int) -> Pending:
        for draft in drafts:
            if self._full or draft in self._deep:
                yield from self._because(draft, depth, "Side goal: ", draft.goal.conclusion)

    def _identity(self, draft: Draft, depth: int) -> Pending:
        *side, rest = draft.children
        yield from self._aside(side, depth)
        yield from (Line(depth, ("Rearranged, the goal is ", rest.goal.conclusion, ".")), (rest, depth))

    def _have(self, draft: Draft, depth: int) -> Pending:
        *side, proof, rest = draft.children
        label, (relation,) = draft.step.name, draft.step.terms
        yield from self._aside(side, depth)
        if label == Label.SUFFICES:
            yield from self._because(rest, depth, "It suffices to show ", relation)
            yield proof, depth
        elif label in (Label.LOGS, Label.END):
            lead = "Taking logarithms, the goal is " if label == Label.LOGS else "So the hardest case is the end: "
            yield Line(depth, (lead, relation, "."))
            yield from self._aside([rest], depth)
            yield proof, depth
        elif label == Label.REWRITE and relation in draft.goal.context.hypotheses:
            yield rest, depth
        elif label == Label.LOGS_OF_FACT and self._is_routine(proof):
            yield from (Line(depth, ("Taking logarithms, ", relation, ".")), (rest, depth))
        elif _is_sign(relation) and not (self._full or label or proof in self._deep):
            yield from (Line(depth, ("We have ", relation, f", {_method(proof)}.")), (rest, depth))
        else:
            lead = {Label.CHAIN.value: "By a chain, ", Label.LINK.value: "Link: "}.get(label, "We have ")
            yield from self._because(proof, depth, lead, relation)
            if label != Label.LINK or not self._is_routine(rest):
                yield rest, depth

    def _split(self, draft: Draft, depth: int) -> Pending:
        *side, holds, fails = draft.children
        yield from self._aside(side, depth)
        yield from self._because(holds, depth, "Case ", draft.step.terms[0])
        if _rule(fails) == "split" and not self._is_routine(fails):
            yield from (Line(depth, ("From here on, suppose not.",)), (fails, depth))
        else:
            yield from self._because(fails, depth, "Otherwise")

    def _contradiction(self, draft: Draft, depth: int) -> Pending:
        yield from self._aside(draft.children[:-2], depth)
        yield from (Line(depth, ("Suppose that the goal fails.",)), (draft.children[-1], depth))

    def _substitute(self, draft: Draft, depth: int) -> Pending:
        *side, rest = draft.children
        old, new = draft.step.terms
        yield from self._aside(side, depth)
        is_passed = not self._is_guided and rest.step.rule in ("unroll", "substitute", "have")
        if self._full or not old.indexed:
            yield Line(depth, ("Write ", new, " for ", old, "."))
        elif rest.goal.conclusion is not draft.goal.conclusion and not (is_respelling(draft) or is_passed):
            yield Line(depth, ("So the goal is ", rest.goal.conclusion, "."))
        yield rest, depth

    def _about_sums(self, draft: Draft, depth: int) -> Pending:
        *side, rest = draft.children
        yield from self._aside(side, depth)
        words = SUM_RULES[draft.step.rule](draft)
        if draft.step.rule in ("every", "termwise") and self._is_routine(rest):
            yield from self._because(rest, depth, *words)
            return
        if draft.step.rule != "instance" or self._full or draft.step.name:
            yield Line(depth, (*words, "."))
        yield rest, depth

    def _witness(self, draft: Draft, depth: int) -> Pending:
        statement, (*earlier, last) = cast("Statement", draft.goal.conclusion), draft.children
        values = dict(zip(statement.exists, draft.step.terms, strict=True))
        conclusions = [substitute(conclusion, values) for conclusion in statement.conclusions]
        for child in earlier:
            if child.goal.conclusion in conclusions:
                yield from self._because(child, depth, "Then ", child.goal.conclusion)
            else:
                yield from self._aside([child], depth)
        if len(conclusions) > 1:
            yield Line(depth, ("It remains to show ", last.goal.conclusion, "."))
        yield last, depth

    def _axiom(self, draft: Draft, depth: int) -> Pending:
        name = draft.step.name
        yield from self._instance(draft, depth, f"the axiom {name}", AXIOMS[name], draft.children)

    def _lemma(self, draft: Draft, depth: int) -> Pending:
        proof, *others = draft.children
        statement = cast("Statement", proof.goal.conclusion)
        if _is_earlier_result(draft.step):
            source = quoted(draft.step.name)
            if self._full:
                yield from self._because(proof, depth, f"The result {source} is that ", statement)
        elif draft.step.name in _STANDARD and not self._full:
            if statement not in self._facts:
                self._facts[statement] = f"Fact {len(self._facts) + 1}"
                size = sum(1 for _ in proof.walk())
                yield Line(depth, (f"{self._facts[statement]} (standard; {size} steps): ", statement, "."))
            source = self._facts[statement]
        elif not (self._full or draft.step.name) and all(map(self._is_routine, others)):
            yield from (Line(depth, ("It is enough to show ", statement, ".")), (proof, depth))
            return
        elif statement in self._facts:
            source = self._facts[statement]
        else:
            source = self._facts[statement] = f"Fact {len(self._facts) + 1}"
            yield from self._because(proof, depth, f"{source}: ", statement)
        yield from self._instance(draft, depth, source, statement, others)

    def _instance(self, draft: Draft, depth: int, source: str, fact: Statement, children: Sequence[Draft]) -> Pending:
        *side, rest = children
        values = dict(zip((*fact.variables, *fact.exists), draft.step.terms, strict=True))
        changed = {name: values[name] for name in fact.variables if values[name].name != name.name}
        if draft.step.name in _STANDARD and not self._full:
            changed = {}  # what is gained shows the values
        place = [" at ", *assigned(changed)] if changed else []
        obtained = ["for some ", *listed(values[name] for name in fact.exists), ", "] if fact.exists else []
        gained = listed((substitute(conclusion, values) for conclusion in fact.conclusions), " and ")
        yield from self._aside(side, depth)
        yield from (Line(depth, (f"By {source}", *place, ": ", *obtained, *gained, ".")), (rest, depth))

    def _induction(self, draft: Draft, depth: int) -> Pending:
        claim, index, first, last = draft.step.terms
        *earlier, step, rest = draft.children
        yield Line(depth, ("By induction on ", index, " from ", first, " to ", last, ", we show ", claim, "."))
        for child in earlier:
            if child.goal.conclusion is substitute(claim, {index: first}):
                yield from self._because(child, depth + 1, "Base: it holds at ", apply("==", index, first))
            else:
                yield from self._aside([child], depth + 1)
        if claim.nesting and not self._is_guided:
            self._open_up(step)
        yield from self._because(step, depth + 1, "Step: if it holds at ", index, ", then it holds at ", index + 1)
        if rest.children or self._full:
            yield rest, depth

    def _open_up(self, draft: Draft) -> None:
        """Tell what a step compares the last term with, however easy that is to show."""
        way = [draft]
        while way[-1].step.rule in ("unroll", "substitute", "instance"):
            way.append(way[-1].children[-1])
        self._notable.update(way if way[-1].step.rule == "have" else way[:-1])

    def _monotone(self, draft: Draft, depth: int) -> Pending:
        function, position, *ends = draft.step.terms
        *side, slope, rest = draft.children
        sign = "positive" if draft.step.name == "strict" else "not negative"
        segment = ["For ", *listed(ends, " and ")] if ends else ["For every ", position]
        yield from self._aside(side, depth)
        yield from self._because(slope, depth, *segment, ", the slope of ", function, " in ", position, f" is {sign}")
        if rest.step.name != Label.END:
            yield Line(depth, ("Hence ", rest.goal.context.hypotheses[-1], "."))
        yield rest, depth


def _rule(draft: Draft) -> str:
    """The step's rule, except that a split on the goal itself is no division into cases."""
    is_denial = draft.step.rule == "split" and draft.step.terms[0] is draft.goal.conclusion
    return "contradiction" if is_denial and not draft.children[-2].children else draft.step.rule


def _method(draft: Draft) -> str:
    """How the goal is proved, in a few words."""
    if draft.goal.context.box.is_empty:
        return "as the hypotheses contradict each other"
    if not draft.children and draft.goal.conclusion in draft.goal.context.hypotheses:
        return "as is known"
    told = list(_without_cited(draft))
    rules = Counter(map(_rule, told))
    axioms = {each.step.name for each in draft.walk() if each.step.rule == "axiom"}
    pieces, size = rules["split"] + 1, sum(1 for _ in draft.walk())
    means = {
        "induction": rules["induction"],
        "comparing terms": rules["termwise"],
        "taking out terms": rules["unroll"],
        "naming where an extreme is attained": rules["extreme"],
        "standard facts about sums": any(each.step.name in _STANDARD for each in told),
        "what is known of every index": rules["instance"],
        "monotonicity": rules["monotone"],
        f"{pieces} cases" if pieces <= _MOST_CASES else f"bisection into {pieces} pieces": pieces > 1,
        "the mean value theorem": rules["slope"],
        **{f"the axiom {name}": True for name in sorted(axioms)},
        "algebra": rules["identity"] or rules["substitute"],
        "combining what is known": rules["contradiction"],
    }
    *others, last = [name for name, used in means.items() if used] or ["normal forms and intervals"]
    listed = f"{', '.join(others)} and {last}" if others else last
    return f"by {listed}" + (f" ({size} steps)" if size > 9 else "")


def _uncited(draft: Draft) -> Sequence[Draft]:
    """The subgoals, but for the proof of a standard lemma."""
    return draft.children[1:] if draft.step.name in _STANDARD else draft.children


def _main_goals(draft: Draft) -> Sequence[Draft]:
    """The subgoals that are neither side conditions nor the sign of a sum."""
    rule = draft.step.rule
    is_divided = rule == "split" or (rule == "have" and not _is_sign(draft.step.terms[0]))
    return draft.children if rule == "witness" else draft.children[-2 if is_divided else -1 :]


def _without_cited(root: Draft) -> Iterator[Draft]:
    pending = [root]
    while pending:
        yield (draft := pending.pop())
        pending += _uncited(draft)


def _has_sums(draft: Draft) -> bool:
    conclusion = draft.goal.conclusion
    return bool(draft.goal.context.defined) or (isinstance(conclusion, Term) and conclusion.indexed)


def _is_sign(relation: Term) -> bool:
    """Whether it gives the sign of one sum."""
    return relation.op != "==" and relation.args[0].body is not None and relation.args[1] is ZERO


def _is_earlier_result(step: Step) -> bool:
    return step.rule == "lemma" and step.name not in ("", Label.LOCAL, *_STANDARD)


def _is_authored(step: Step) -> bool:
    return step.name in _LABELS or _is_earlier_result(step)
