"""From steps to their verdicts. A counterexample counts against the paper only if nothing in the text may excuse it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from symbounds.papers.answers import Answers
from symbounds.papers.formulas.conventions import Conventions
from symbounds.papers.formulas.facts import Fact
from symbounds.papers.formulas.nodes import UnreadableError
from symbounds.papers.formulas.problems import Problem, pose
from symbounds.papers.prose.steps import Step
from symbounds.papers.results import ScannedStep
from symbounds.papers.searching import Answer, Question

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
        return step.chain.problem or pose(step.link, [*more, *step.facts], step.soft, conventions)
    except UnreadableError as error:
        return str(error)
    except RecursionError:
        return "it is nested too deeply"


def _question(problem: Problem, *, repairs: bool = True) -> Question:
    if not repairs or problem.is_lopsided:
        return Question(problem.claim, problem.where)
    return Question(problem.claim, problem.where, problem.scalars, (*problem.unranged, *problem.unknowns))


class _Judge:
    def __init__(self, steps: Sequence[Step], conventions: Conventions, answers: Answers) -> None:
        self.steps, self.conventions, self.answers = steps, conventions, answers
        read = {step: posed(step, conventions) for step in steps if step.role == "claim"}
        self.unread = {step: why for step, why in read.items() if isinstance(why, str)}
        self.problems = {step: problem for step, problem in read.items() if isinstance(problem, Problem)}
        self.wrong: set[Step] = set()

    def answer(self, step: Step) -> Answer:
        return self.answers[_question(self.problems[step])]

    def verdicts(self) -> list[ScannedStep]:
        self.answers.ask(map(_question, self.problems.values()))
        self.adopt_conventions()
        failing = [step for step in self.problems if self.answer(step).verdict in _FAILED]
        self.wrong = {step for step in failing if not self.excuses(self.problems[step])}
        wider = {step: self.widened(step) for step in failing if not self.problems[step].is_lopsided}
        self.answers.ask(_question(each, repairs=False) for each in wider.values() if each is not None)
        return [self.verdict(step, wider.get(step)) for step in self.steps]

    def adopt_conventions(self) -> None:
        """Who divides by a natural number doesn't count 0 as one."""
        for step in self.problems:
            conventions = [fact for fact in step.soft if fact.is_convention]
            is_needed = conventions and self.answer(step).verdict == "undefined"
            if is_needed and isinstance(problem := posed(step, self.conventions, conventions), Problem):
                self.problems[step] = problem
        self.answers.ask(map(_question, self.problems.values()))

    @staticmethod
    def excuses(problem: Problem) -> list[str]:
        excuses = list(problem.doubts)
        if problem.unknowns:
            excuses.insert(
                0, f"it may hold for the true {_listed([f'${latex}$' for latex in problem.unknowns.values()])}"
            )
        if problem.unranged:
            excuses.insert(0, f"no range is stated for {_listed(problem.unranged)}")
        return excuses

    def widened(self, step: Step) -> Problem | None:
        """The problem with all that the step may lean on, if that is any more."""
        problem = self.problems[step]
        earlier = [other.link for other in step.earlier if not self.is_settled(other)]
        facts = [
            fact for fact in (*step.soft, *earlier) if fact.kind in ("relation", "integer", "definition", "independent")
        ]
        facts = _binding([fact for fact in facts if fact.meaning != step.link.meaning], problem.letters)
        wider = posed(step, self.conventions, facts) if facts else None
        if isinstance(wider, str):
            return replace(problem, doubts=(*problem.doubts, "it may lean on an earlier equation"))
        return (
            None
            if wider is None
            or (wider.claim, wider.where, wider.doubts) == (problem.claim, problem.where, problem.doubts)
            else wider
        )

    def is_settled(self, step: Step) -> bool:
        """A step that is proved adds nothing to the conditions, and nor should one that is wrong."""
        return step in self.wrong or (step in self.problems and self.answer(step).verdict == "proved")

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
        result = _filled(blank, problem, answer)
        if answer.verdict == "empty":
            return replace(result, verdict="unknown", reason="its conditions, as they were read, contradict each other")
        if answer.verdict not in _FAILED:
            return result
        if problem.is_lopsided:
            about = _listed([f"${latex}$" for latex in problem.unknowns.values()])
            return replace(result, verdict="unknown", witness=None, details=(), reason=f"it depends on {about}")
        excuses = self.excuses(problem)
        if wider is not None:
            second = self.answers[_question(wider, repairs=False)]
            leaned = [fact for fact in wider.used if fact not in problem.used]
            if second.verdict in _FAILED and not excuses and not self.excuses(wider):
                result, answer = replace(_filled(blank, wider, second), holds_if=result.holds_if), second
            elif leaned or self.excuses(wider):
                lines = _listed(sorted({str(fact.place.line) for fact in leaned}, key=int))
                excuses += [f"it may lean on line {lines}"] if leaned else self.excuses(wider)
                if second.verdict == "proved" and not result.holds_if:
                    result = replace(result, holds_if=" and ".join(f"${fact}$" for fact in leaned))
        if answer.verdict == "undefined" and not excuses and "negative" not in answer.reason:
            excuses = [f"{answer.reason}; a convention may give it one"]
        return replace(result, verdict="suspect", reason="; ".join(dict.fromkeys(excuses[:3]))) if excuses else result


def _filled(blank: ScannedStep, problem: Problem, answer: Answer) -> ScannedStep:
    return replace(
        blank,
        verdict=answer.verdict,
        statement=answer.statement,
        witness=answer.witness,
        reason=answer.reason,
        holds_if=answer.repair,
        conditions=tuple(dict.fromkeys((str(fact), fact.place.line) for fact in problem.used)),
        unknowns=problem.unknowns,
        details=answer.details if answer.verdict in _FAILED else (),
    )


def _binding(facts: list[Fact], letters: frozenset[str]) -> list[Fact]:
    """A relation with a letter of its own, which nothing else mentions, leaves the other letters free."""
    while True:
        counts = Counter(letter for fact in facts for letter in fact.letters)
        kept = [
            fact
            for fact in facts
            if fact.kind != "relation"
            or all(letter in letters or letter == "e" or counts[letter] > 1 for letter in fact.letters)
        ]
        if len(kept) == len(facts):
            return kept
        facts = kept


def _listed(names: Sequence[str]) -> str:
    shown = [*names[:3], *(["others"] if names[3:] else [])]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
