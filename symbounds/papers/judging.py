"""From steps to their verdicts. A counterexample counts against the paper only if nothing in the text may excuse it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.papers.answers import Answers
from symbounds.papers.formulas.chains import EXACT
from symbounds.papers.formulas.conventions import Conventions
from symbounds.papers.formulas.facts import Fact
from symbounds.papers.formulas.groups import Items, spell
from symbounds.papers.formulas.nodes import UnreadableError, readable
from symbounds.papers.formulas.problems import Problem, pose, pose_closer
from symbounds.papers.prose.scopes import Step
from symbounds.papers.results import ScannedStep
from symbounds.papers.searching import Answer, Question, off_edges, where_defined

_FAILED = ("refuted", "undefined")
_NOT_CHECKED = {
    "definition": ("definition", ""),
    "assumption": ("definition", "it is assumed here, and not claimed"),
    "silenced": ("skipped", "a comment silences it"),
}


def judge(steps: Sequence[Step], conventions: Conventions, answers: Answers) -> list[ScannedStep]:
    return _Judge(steps, conventions, answers).verdicts()


def posed(step: Step, conventions: Conventions, more: Sequence[Fact] = ()) -> Problem | str:
    """The step as a problem, or why it is none."""
    try:
        return step.chain.problem or pose(
            step.link, [*more, *step.facts], step.soft, conventions.in_section(step.section)
        )
    except UnreadableError as error:
        return str(error)
    except RecursionError:
        return "it is nested too deeply"


def posed_closer(step: Step, first: Problem, conventions: Conventions) -> Problem | None:
    """The step with what its first reading leaves out: coordinates, outcomes, and signs that go without saying."""
    bounded = {name for fact in step.facts if fact.kind in ("relation", "real") for name in fact.bounded}
    tacit = [
        replace(fact, sign=r"\ge") if fact.is_tacit and step.link.sign in ("<", ">", r"\ne") else fact
        for fact in step.soft
        if fact.is_convention and not fact.letters.isdisjoint(first.letters)
        if not (fact.is_tacit and fact.subject in bounded)
    ]
    parts = (step.link, [*tacit, *step.facts], step.soft, conventions.in_section(step.section))
    with suppress(UnreadableError, RecursionError):
        if found := first.unknowns and pose_closer(*parts):
            return found
        if not first.is_lopsided and any(fact.is_tacit for fact in tacit):
            return replace(pose(*parts), is_lopsided=True)  # only a proof counts
    return None


def _question(problem: Problem, *, repairs: bool = True) -> Question:
    if not repairs or problem.is_lopsided:
        return Question(problem.claim, problem.where, is_lopsided=problem.is_lopsided)
    signless = [name for name in problem.unknowns if f"{name} >= 0" not in problem.where]
    return Question(problem.claim, problem.where, problem.scalars, (*problem.unranged, *signless))


class _Judge:
    def __init__(self, steps: Sequence[Step], conventions: Conventions, answers: Answers) -> None:
        self.steps, self.conventions, self.answers = steps, conventions, answers
        read = {step: posed(step, conventions) for step in steps if step.role == "claim"}
        self.unread = {step: why for step, why in read.items() if isinstance(why, str)}
        self.problems = {step: problem for step, problem in read.items() if isinstance(problem, Problem)}
        self.wrong: set[Step] = set()
        self.inside: dict[Step, Problem] = {}

    def answer(self, step: Step) -> Answer:
        return self.answers[_question(self.problems[step])]

    def verdicts(self) -> list[ScannedStep]:
        self.answers.ask(map(_question, self.problems.values()))
        self.adopt_conventions()
        self.look_closer()
        self.avoid_edges()
        failing = [step for step in self.problems if self.answer(step).verdict in _FAILED]
        self.wrong = {step for step in failing if not self.excuses(self.problems[step])}
        wider = {step: self.widened(step) for step in failing}
        self.answers.ask(_question(each, repairs=False) for each in wider.values() if each is not None)
        self.inside = {step: found for step in failing if (found := self.off_the_edges(step)) is not None}
        self.answers.ask(_question(each, repairs=False) for each in self.inside.values())
        return [self.verdict(step, wider.get(step)) for step in self.steps]

    def off_the_edges(self, step: Step) -> Problem | None:
        """A suspect at ordinary values only. That it fails at n = 0 says little, and may hide that it fails at all."""
        problem, answer = self.problems[step], self.answer(step)
        if answer.repair or problem.is_lopsided or answer.statement is None or not self.excuses(problem):
            return None
        entries = [f"all({name}[k'] > 0, (k', 1, alphabet))" for name in problem.distributions]
        more = [*problem.customs, *(where_defined(answer.statement) + entries) * (answer.verdict == "undefined")]
        return replace(problem, where=tuple(dict.fromkeys([*problem.where, *more]))) if more else None

    def adopt_conventions(self) -> None:
        """Who divides by a natural number doesn't count 0 as one."""
        for step in self.problems:
            conventions = [fact for fact in step.soft if fact.is_convention and not fact.is_tacit]
            is_needed = conventions and self.answer(step).verdict in ("undefined", "open")
            if is_needed and isinstance(problem := posed(step, self.conventions, conventions), Problem):
                self.problems[step] = problem
        self.answers.ask(map(_question, self.problems.values()))

    def look_closer(self) -> None:
        """A closer reading is kept if it proves the step, or shows where it fails whatever its unknowns are."""
        closer = {}
        for step, problem in self.problems.items():
            if self.answer(step).verdict != "proved" and (found := posed_closer(step, problem, self.conventions)):
                closer[step] = found
        self.answers.ask(map(_question, closer.values()))
        for step, problem in closer.items():
            answer = self.answers[_question(problem)]
            is_telling = answer.verdict == "refuted" or bool(answer.repair)
            if answer.verdict == "proved" or (is_telling and self.problems[step].is_lopsided):
                self.problems[step] = problem

    def avoid_edges(self) -> None:
        """A 0/0 or a log 0 may have a value by convention, so a step is wrong only if it fails elsewhere too."""
        inner = {}
        for step, problem in self.problems.items():
            answer = self.answer(step)
            if answer.verdict == "undefined" and answer.statement is not None and not self.excuses(problem):
                inner[step] = replace(problem, where=(*problem.where, *off_edges(answer.statement)))
        self.answers.ask(map(_question, inner.values()))
        for step, problem in inner.items():
            answer = self.answers[_question(problem)]
            is_plain = answer.statement is not None and not answer.statement.conclusions[0].indexed
            is_outside = is_plain and ("outside its domain" in answer.reason or "negative base" in answer.reason)
            if answer.verdict == "refuted" or (answer.verdict == "undefined" and is_outside):
                self.problems[step] = problem
            else:
                why = f"{self.answer(step).reason}, but a convention may give it one"
                self.problems[step] = replace(self.problems[step], doubts=(why,))

    @staticmethod
    def excuses(problem: Problem) -> list[str]:
        excuses = list(problem.doubts)
        if problem.unknowns:
            meanings = [f"${latex}$" for latex in problem.unknowns.values()]
            excuses.insert(0, f"it may hold for the true {_listed(meanings)}")
        if problem.unranged:
            names = [f"${problem.legend[name]}$" if name in problem.legend else name for name in problem.unranged]
            excuses.insert(0, f"no range is stated for {_listed(names)}")
        return excuses

    def widened(self, step: Step) -> Problem | None:
        """The problem with all that the step may lean on, if that is any more."""
        problem = self.problems[step]
        earlier = [other.link for other in step.earlier if other.sign.text in EXACT and not self.is_settled(other)]
        kinds = ("relation", "integer", "definition", "independent")
        facts = [fact for fact in (*step.soft, *earlier) if fact.kind in kinds and fact.left and not fact.is_tacit]
        facts = _binding([fact for fact in facts if fact.meaning != step.link.meaning], problem.letters, step.facts)
        wider = posed(step, self.conventions, facts) if facts else problem
        if isinstance(wider, str):
            return replace(problem, doubts=(*problem.doubts, "it may lean on an earlier equation"))
        edges = [text for text in problem.where if text.endswith("!= 0") and wider.claim == problem.claim]
        wider = replace(wider, where=tuple(dict.fromkeys([*wider.where, *edges, *wider.customs])))
        is_same = (wider.claim, {*wider.where}) == (problem.claim, {*problem.where}) and {*wider.doubts} <= {
            *problem.doubts
        }
        return None if is_same else wider

    def is_settled(self, step: Step) -> bool:
        """A step that fails nowhere adds nothing to the conditions, and nor should one that is wrong."""
        if step not in self.problems:
            return False
        problem, verdict = self.problems[step], self.answer(step).verdict
        return step in self.wrong or verdict == "proved" or (verdict == "unknown" and not self.excuses(problem))

    def judged_inside(self, step: Step, result: ScannedStep) -> ScannedStep:
        problem = self.inside[step]
        answer = self.answers[_question(problem, repairs=False)]
        if answer.verdict == "refuted":
            return replace(result, witness=answer.witness, details=answer.details)
        if answer.verdict != "proved":
            return result
        is_edge = self.answer(step).verdict == "undefined"
        edges = "no probability is 0, and " * bool(problem.distributions) + "each term has a value"
        return replace(result, holds_if=" and ".join([*problem.customs, *[edges] * is_edge]))

    def verdict(self, step: Step, wider: Problem | None) -> ScannedStep:
        sign = step.sign
        blank = ScannedStep(sign.file, sign.line, "skipped", "" if step.chain.problem else str(step.link))
        if step.role in _NOT_CHECKED:
            return replace(blank, verdict=_NOT_CHECKED[step.role][0], reason=_NOT_CHECKED[step.role][1])
        if step in self.unread:
            return replace(blank, reason=self.unread[step])
        problem, answer = self.problems[step], self.answer(step)
        if answer.verdict == "unread":
            return replace(blank, reason=answer.reason)
        if twin := next((fact for fact in problem.used if fact.meaning == step.link.meaning), None):
            return replace(blank, verdict="definition", reason=f"it is assumed on line {twin.place.line}")
        result = _filled(blank, problem, answer)
        if answer.verdict == "empty":
            return replace(result, verdict="unknown", reason="its conditions, as they were read, contradict each other")
        if answer.verdict not in (*_FAILED, "open"):
            return result
        has_unknowns = not problem.unknowns.keys().isdisjoint(re.findall(r"u\d+'*", problem.claim))
        if problem.is_lopsided or (has_unknowns and answer.verdict == "undefined" and not answer.repair):
            about = _listed([f"${latex}$" for latex in problem.unknowns.values()]) or "the law of a random variable"
            return replace(result, verdict="unknown", witness=None, details=(), reason=f"it depends on {about}")
        excuses = self.excuses(problem)
        if step in self.inside:
            result = self.judged_inside(step, result)
        if wider is not None:
            second = self.answers[_question(wider, repairs=False)]
            leaned = [fact for fact in wider.used if fact not in problem.used]
            if second.verdict == answer.verdict and not excuses and not self.excuses(wider):
                if not (answer.witness or {}).items() <= (second.witness or {}).items():
                    result = replace(_filled(blank, wider, second), holds_if=result.holds_if)
            else:
                lines = _listed(sorted({str(fact.place.line) for fact in leaned}, key=int))
                excuses += [f"it may lean on line {lines}"] * bool(leaned) + self.excuses(wider)
                excuses = excuses or [f"it may be meant only for {_listed(wider.customs) or 'other values'}"]
                if second.verdict == "proved":
                    more = [
                        *(f"${fact}$" if fact.sign else f"${spell(fact.left)}$ {fact.kind}" for fact in leaned),
                        *wider.customs,
                    ]
                    result = replace(result, holds_if=" and ".join(more) if len(more) <= 4 else result.holds_if)
        return (
            replace(result, verdict="suspect", reason="; ".join([*dict.fromkeys(excuses)][:3])) if excuses else result
        )


def _filled(blank: ScannedStep, problem: Problem, answer: Answer) -> ScannedStep:
    return replace(
        blank,
        verdict=answer.verdict,
        statement=answer.statement,
        witness=answer.witness,
        reason=answer.reason,
        holds_if=answer.repair,
        conditions=tuple(dict.fromkeys((str(fact), fact.place.line) for fact in problem.used)),
        unknowns=problem.legend,
        details=answer.details if answer.verdict in _FAILED else (),
    )


def _binding(facts: list[Fact], letters: frozenset[str], firm: Sequence[Fact]) -> list[Fact]:
    """Without the relations that only bound a quantity of their own, and so leave these letters free."""
    spoken_of = letters.union(["e"], *(fact.letters for fact in firm if fact.kind == "relation"))

    def is_free(side: Items) -> bool:
        node = readable(side)
        return node is not None and node.op != "add" and any(counts[x] == 1 for x in node.letters - spoken_of)

    while True:
        counts = Counter(letter for fact in facts for letter in fact.letters)
        kept = [fact for fact in facts if fact.kind != "relation" or not (is_free(fact.left) or is_free(fact.right))]
        if len(kept) == len(facts):
            return kept
        facts = kept


def _listed(names: Sequence[str]) -> str:
    shown = [*names[:3], *(["others"] if names[3:] else [])]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
