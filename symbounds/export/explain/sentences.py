"""The sentences that tell a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from symbounds.export.labels import Label
from symbounds.export.tree import Branch, is_earlier_result
from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.terms import Statement, Term, apply, substitute
from symbounds.support.messages import quoted

Part: TypeAlias = str | Term | Statement


@dataclass(frozen=True)
class Line:
    """A sentence, as words and formulas that are to be joined without spaces, and how far it is indented."""

    depth: int
    parts: tuple[Part, ...]


# What is still to be told, in order: finished lines, and proofs with their depths.
Told: TypeAlias = Iterator[Line | tuple[Branch, int]]


def listed(formulas: Iterable[Term], separator: str = ", ") -> list[Part]:
    parts: list[Part] = [part for formula in formulas for part in (separator, formula)]
    return parts[1:]


def assigned(values: Mapping[Term, Term]) -> list[Part]:
    return listed(apply("==", *pair) for pair in values.items())


class Narrator:
    """Tells one proof. Unless ``full``, a routine stretch becomes a few words, and routine side goals are left out."""

    def __init__(self, root: Branch, *, full: bool) -> None:
        self._root, self._full = root, full
        self._facts: dict[Statement, str] = {}  # the lemmas told so far, and what they are called
        self._announced: set[Branch] = set()
        self._tellers: dict[str, Callable[[Branch, int], Told]] = {
            "identity": self._identity,
            "have": self._have,
            "split": self._split,
            "contradiction": self._contradiction,
            "substitute": self._substitute,
            "witness": self._witness,
            "axiom": self._axiom,
            "lemma": self._lemma,
            "induction": self._induction,
            "monotone": self._monotone,
        }

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        waiting: list[Line | tuple[Branch, int]] = [(self._root, 0)]
        while waiting:
            item = waiting.pop()
            if isinstance(item, Line):
                lines.append(item)
            else:
                waiting += reversed(list(self._tell(*item)))
        return lines

    def _tell(self, branch: Branch, depth: int) -> Told:
        rule = branch.rule
        # The main line of a proof is told even where it is routine, or an automatic proof might have no steps at all.
        is_main = (
            depth == 0
            and rule not in ("split", "contradiction")
            and (rule in ("witness", "axiom") or not self._root.is_guided)
        )
        if rule in self._tellers and (is_main or not self._is_routine(branch)):
            yield from self._announce_values(branch, depth)
            yield from self._tellers[rule](branch, depth)
        else:
            yield Line(depth, (f"The goal follows, {branch.method}.",))

    def _announce_values(self, branch: Branch, depth: int) -> Told:
        """Say first which values are taken, although the kernel is given them after the facts about them."""
        statement = branch.goal.conclusion
        if isinstance(statement, Term) or not statement.exists:
            return
        while branch.rule not in ("witness", "split") and branch.children:
            branch = branch.children[-1]
        if branch.rule == "witness" and branch not in self._announced:
            self._announced.add(branch)
            yield Line(depth, ("Take ", *assigned(dict(zip(statement.exists, branch.step.terms, strict=True))), "."))

    def _is_routine(self, branch: Branch) -> bool:
        if self._full:
            return not branch.children
        return not (branch.is_guided if self._root.is_guided else branch.has_idea)

    def _because(self, branch: Branch, depth: int, *parts: Part) -> Told:
        """A sentence, ended by a few words of proof or followed by an indented one."""
        if self._is_routine(branch):
            yield Line(depth, (*parts, f", {branch.method}."))
        else:
            yield from (Line(depth, (*parts, ":")), (branch, depth + 1))

    def _aside(self, branches: Iterable[Branch], depth: int) -> Told:
        for branch in branches:
            if self._full or not self._is_routine(branch):
                yield from self._because(branch, depth, "Side goal: ", branch.goal.conclusion)

    def _identity(self, branch: Branch, depth: int) -> Told:
        *side, rest = branch.children
        yield from self._aside(side, depth)
        yield from (Line(depth, ("Rearranged, the goal is ", rest.goal.conclusion, ".")), (rest, depth))

    def _have(self, branch: Branch, depth: int) -> Told:
        *side, proof, rest = branch.children
        label, (relation,) = branch.step.name, branch.step.terms
        yield from self._aside(side, depth)
        if label == Label.SUFFICES:
            yield from self._because(rest, depth, "It suffices to show ", relation)
            yield proof, depth
        elif label in (Label.LOGS, Label.END):
            lead = "Taking logarithms, the goal is " if label == Label.LOGS else "So the hardest case is the end: "
            yield Line(depth, (lead, relation, "."))
            yield from self._aside([rest], depth)
            yield proof, depth
        elif label == Label.REWRITE and relation in branch.goal.context.hypotheses:
            yield rest, depth
        elif label == Label.LOGS_OF_FACT and self._is_routine(proof):
            yield from (Line(depth, ("Taking logarithms, ", relation, ".")), (rest, depth))
        else:
            lead = {Label.CHAIN.value: "By a chain, ", Label.LINK.value: "Link: "}.get(label, "We have ")
            yield from self._because(proof, depth, lead, relation)
            if label != Label.LINK or not self._is_routine(rest):
                yield rest, depth

    def _split(self, branch: Branch, depth: int) -> Told:
        *side, holds, fails = branch.children
        yield from self._aside(side, depth)
        yield from self._because(holds, depth, "Case ", branch.step.terms[0])
        if fails.rule == "split" and not self._is_routine(fails):
            yield from (Line(depth, ("From here on, suppose not.",)), (fails, depth))
        else:
            yield from self._because(fails, depth, "Otherwise")

    def _contradiction(self, branch: Branch, depth: int) -> Told:
        yield from self._aside(branch.children[:-2], depth)
        yield from (Line(depth, ("Suppose that the goal fails.",)), (branch.children[-1], depth))

    def _substitute(self, branch: Branch, depth: int) -> Told:
        *side, rest = branch.children
        old, new = branch.step.terms
        yield from self._aside(side, depth)
        yield from (Line(depth, ("Write ", new, " for ", old, ".")), (rest, depth))

    def _witness(self, branch: Branch, depth: int) -> Told:
        statement, (*earlier, last) = branch.statement, branch.children
        values = dict(zip(statement.exists, branch.step.terms, strict=True))
        conclusions = [substitute(conclusion, values) for conclusion in statement.conclusions]
        for child in earlier:
            if child.goal.conclusion in conclusions:
                yield from self._because(child, depth, "Then ", child.goal.conclusion)
            else:
                yield from self._aside([child], depth)
        if len(conclusions) > 1:
            yield Line(depth, ("It remains to show ", last.goal.conclusion, "."))
        yield last, depth

    def _axiom(self, branch: Branch, depth: int) -> Told:
        name = branch.step.name
        yield from self._instance(branch, depth, f"the axiom {name}", AXIOMS[name], branch.children)

    def _lemma(self, branch: Branch, depth: int) -> Told:
        proof, *others = branch.children
        statement = proof.statement
        if is_earlier_result(branch.step):
            source = quoted(branch.step.name)
            if self._full:
                yield from self._because(proof, depth, f"The result {source} is that ", statement)
        elif not (self._full or branch.step.name) and all(map(self._is_routine, others)):
            yield from (Line(depth, ("It is enough to show ", statement, ".")), (proof, depth))
            return
        elif statement in self._facts:
            source = self._facts[statement]
        else:
            source = self._facts[statement] = f"Fact {len(self._facts) + 1}"
            yield from self._because(proof, depth, f"{source}: ", statement)
        yield from self._instance(branch, depth, source, statement, others)

    def _instance(self, branch: Branch, depth: int, source: str, fact: Statement, children: list[Branch]) -> Told:
        *side, rest = children
        values = dict(zip((*fact.variables, *fact.exists), branch.step.terms, strict=True))
        changed = {name: values[name] for name in fact.variables if values[name].name != name.name}
        place = [" at ", *assigned(changed)] if changed else []
        obtained = ["for some ", *listed(values[name] for name in fact.exists), ", "] if fact.exists else []
        gained = listed((substitute(conclusion, values) for conclusion in fact.conclusions), " and ")
        yield from self._aside(side, depth)
        yield from (Line(depth, (f"By {source}", *place, ": ", *obtained, *gained, ".")), (rest, depth))

    def _induction(self, branch: Branch, depth: int) -> Told:
        claim, index, first, last = branch.step.terms
        *earlier, step, rest = branch.children
        yield Line(depth, ("By induction on ", index, " from ", first, " to ", last, ", we show ", claim, "."))
        for child in earlier:
            if child.goal.conclusion is substitute(claim, {index: first}):
                yield from self._because(child, depth + 1, "Base: it holds at ", apply("==", index, first))
            else:
                yield from self._aside([child], depth + 1)
        yield from self._because(step, depth + 1, "Step: if it holds at ", index, ", then it holds at ", index + 1)
        if rest.children or self._full:
            yield rest, depth

    def _monotone(self, branch: Branch, depth: int) -> Told:
        function, position, *ends = branch.step.terms
        *side, slope, rest = branch.children
        sign = "positive" if branch.step.name == "strict" else "not negative"
        segment = ["For ", *listed(ends, " and ")] if ends else ["For every ", position]
        yield from self._aside(side, depth)
        yield from self._because(slope, depth, *segment, ", the slope of ", function, " in ", position, f" is {sign}")
        if rest.step.name != Label.END:
            yield Line(depth, ("Hence ", rest.goal.context.hypotheses[-1], "."))
        yield rest, depth
