"""A step with its facts, as a claim and conditions in plain text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from symbounds.papers.formulas.atoms import Findings
from symbounds.papers.formulas.chains import EXACT, ROUGH
from symbounds.papers.formulas.conventions import Conventions
from symbounds.papers.formulas.coordinates import CloserFindings
from symbounds.papers.formulas.facts import Fact, is_symbol, name_of
from symbounds.papers.formulas.groups import Group, spell, split_at
from symbounds.papers.formulas.limits import passes_to_limits
from symbounds.papers.formulas.meanings import Meanings
from symbounds.papers.formulas.nodes import EXPECTATIONS, UnreadableError, parse
from symbounds.papers.formulas.outcomes import CloserTranslator
from symbounds.papers.formulas.quantities import Quantity
from symbounds.papers.formulas.translation import Translator
from symbounds.papers.formulas.vectors import VectorMeanings

MAX_CONDITIONS = 40  # of one step; the latest are kept

_PASSES = 2
_SPARE = (*"kjlmrqsvzab", r"\omega", r"\nu", r"\xi", r"\iota")
_ENTRY = re.compile(r"⟦[0-9]+⟧(?:\[[^]]*\])?")
_NUMBER = re.compile(r"([0-9]{1,30}(?:\.[0-9]{1,30})?)|\((-?[0-9]{1,30}(?:/[1-9][0-9]{0,30})?)\)")
_COUNTS = re.compile(r"[ijkmndKNT](?:_\w+)?'*")
_SIZES = re.compile(r"(?:eps|delta|Delta|sigma|eta|rho|lambda|alpha|beta|gamma|[kmndKNTpq])(?:_\w+)?'*")


@dataclass(frozen=True)
class Problem:
    """``doubts`` are the reasons why a counterexample would not show the paper wrong."""

    claim: str
    where: tuple[str, ...]
    used: tuple[Fact, ...]
    unknowns: dict[str, str]  # the LaTeX that each unknown quantity stands for
    legend: dict[str, str]  # and that of each symbol whose name doesn't show it
    unranged: tuple[str, ...]
    scalars: tuple[str, ...]  # the variables of the claim that are plain numbers
    customs: tuple[str, ...]  # what their letters suggest, as that n is an integer, where the text doesn't say
    distributions: tuple[str, ...]
    doubts: tuple[str, ...]
    letters: frozenset[str]
    is_lopsided: bool  # an unknown quantity is on one side only, so the step says something of that quantity


def pose(link: Fact, facts: Sequence[Fact], soft: Sequence[Fact], conventions: Conventions) -> Problem:
    """Raises UnreadableError. Of the ``soft`` facts, only doubts and warnings of what a symbol may be are heeded."""
    if link.sign not in EXACT:
        raise UnreadableError("it is asymptotic" if link.sign in ROUGH else "it compares matrices")
    meanings, findings = (
        Meanings(link, facts, soft, conventions),
        Findings(passes_to_limits=passes_to_limits(link, facts)),
    )
    return _settled(link, facts, soft, partial(Translator, meanings, findings))


def pose_closer(link: Fact, facts: Sequence[Fact], soft: Sequence[Fact], conventions: Conventions) -> Problem | None:
    """With norms, inner products and the expectations of sums written out, if it has any. Raises UnreadableError."""
    first = Findings()
    Translator(Meanings(link, facts, soft, conventions), first).relation(link.left, link.sign, link.right)
    meanings = VectorMeanings(link, facts, soft, conventions, first.alone)
    taken = meanings.reach(link.letters.union(*(fact.letters for fact in facts)))
    findings = CloserFindings(
        passes_to_limits=passes_to_limits(link, facts), spare=tuple(x for x in _SPARE if x not in taken)
    )
    (trial := CloserTranslator(meanings, findings)).relation(link.left, link.sign, link.right)
    if not trial.is_closer:
        return None
    findings.varying, findings.has_any_norm = set(), False
    problem = _settled(link, facts, soft, partial(CloserTranslator, meanings, findings))
    is_lopsided = problem.is_lopsided or findings.has_any_norm or findings.is_a_guess
    return replace(problem, doubts=(*problem.doubts, "its vectors were read in coordinates"), is_lopsided=is_lopsided)


def _settled(link: Fact, facts: Sequence[Fact], soft: Sequence[Fact], fresh: Callable[[], Translator]) -> Problem:
    """Each pass can use what the last has found."""
    (first := fresh()).relation(link.left, link.sign, link.right)
    for _ in range(_PASSES):
        first.findings.random.clear()
        before = first.findings.extent()
        problem = _Posing(link, facts, soft, fresh()).problem()
        if first.findings.extent() == before:
            return problem
    return _Posing(link, facts, soft, fresh()).problem()


class _Posing:
    def __init__(self, link: Fact, facts: Sequence[Fact], soft: Sequence[Fact], translator: Translator) -> None:
        self.link, self.facts, self.soft, self.translator = link, facts, soft, translator
        self.quantities, self.meanings = translator.quantities, translator.meanings
        self.doubts: list[str] = []
        self.ranged: set[int] = set()

    def problem(self) -> Problem:
        link, translator, quantities = self.link, self.translator, self.quantities
        left, right = (translator.text(parse(side)) for side in (link.left, link.right))
        claim = f"{left} {EXACT[link.sign]} {right}"
        translator.is_claim = False
        stated, present = self.conditions(quantities.within(claim))
        self.doubts += translator.doubts
        where = [*self.declarations(present), *self.tacit(stated), *_tightest(stated.values())]
        where += [text for text in translator.declared if self.is_among(text, present)]
        everything = quantities.within(claim, *where)
        quantities.christen(everything)
        for each in everything:
            if f"alphabet == {each}" in where:  # the provers know the size by this name
                where = [text for text in where if text not in (f"alphabet == {each}", f"{each} integer")]
                each.name = "alphabet"
        letters = self.meanings.reach(link.letters.union(*(each.letters for each in everything)))
        self.doubts += [
            _said(fact)
            for fact in (*self.facts, *self.soft)
            if fact.kind == "doubt" and (not fact.letters or fact.letters & letters)
            if not (fact.sign == ":=" and fact.subject in self.meanings.definitions)
        ]
        if link.sign == "=" and not quantities.within(claim) and re.search(r"(?:^|= )[0-9]*\.[0-9]+(?: =|$)", claim):
            self.doubts.append("the number may be rounded")
        unknown = [each for each in everything if not each.is_exact]
        definitions = [self.meanings.definitions[name] for name in translator.used]
        return Problem(
            quantities.named(claim),
            tuple(dict.fromkeys(map(quantities.named, where))),
            (*definitions, *translator.substituted, *stated),
            {each.name: each.latex for each in unknown},
            {each.name: each.latex for each in everything if _is_renamed(each)},
            tuple(each.name for each in everything if each.is_exact and each.indices >= 0 and not self.has_range(each)),
            tuple(
                each.name
                for each in quantities.within(claim)
                if each.letters and not each.indices and each.number not in translator.random
            ),
            tuple(self.customs(quantities.within(claim), stated)),
            tuple(each.name for each in everything if each.number in translator.distributions),
            tuple(dict.fromkeys(self.doubts)),
            letters,
            self.particulars(left) != self.particulars(right),
        )

    def particulars(self, side: str) -> set[str]:
        """Written out, x_t and x_{t+1} are entries of one table, but still two things that we don't know."""
        found = {str(each) for each in self.quantities.within(side) if self.is_particular(each)}
        entries = {entry for entry in _ENTRY.findall(side) if entry.partition("[")[0] in found}
        return entries if self.translator.is_closer else found

    def is_particular(self, quantity: Quantity) -> bool:
        """Whether it is one thing that we don't know, as a random variable is whose law the text has fixed."""
        has_law = "law" in self.meanings.kinds.get(quantity.symbol, ()) or bool(self.translator.findings.measure)
        return not quantity.is_exact or (quantity.number in self.translator.random and has_law)

    def customs(self, claimed: list[Quantity], stated: dict[Fact, str]) -> Iterator[str]:
        bounded_below = {fact.meaning[3] for fact in stated if fact.kind == "relation"}
        for each in claimed:
            kinds = self.meanings.kinds.get(each.symbol, set())
            if not each.is_exact or each.indices or each.number in self.translator.random or "real" in kinds:
                continue
            if _COUNTS.fullmatch(each.name) and "integer" not in kinds:
                yield f"{each.name} integer"
            if _SIZES.fullmatch(each.name) and each.latex not in bounded_below:
                yield f"{each.name} > 0"

    def is_among(self, text: str, present: dict[int, Quantity]) -> bool:
        return all(each.number in present or each.indices < 0 for each in self.quantities.within(text))

    def has_range(self, quantity: Quantity) -> bool:
        kinds = self.meanings.kinds.get(quantity.symbol, set())
        return (
            quantity.number in self.ranged
            or f"alphabet == {quantity}" in self.translator.declared
            or bool(kinds & {"real", "integer", "random"})
        )

    def conditions(self, claimed: list[Quantity]) -> tuple[dict[Fact, str], dict[int, Quantity]]:
        """The facts that bear on the claim, if only through one another."""
        present = {each.number: each for each in claimed}
        waiting = [fact for fact in self.facts if fact.kind in ("relation", "integer", "independent")]
        chosen: dict[Fact, str] = {}
        texts: dict[Fact, str] = {}
        while True:
            letters = frozenset().union(*(each.letters for each in present.values()))
            count = len(chosen)
            for fact in reversed(waiting):
                if fact in chosen or letters.isdisjoint(self.meanings.reach(fact.letters)):
                    continue
                if fact not in texts:
                    texts[fact] = self.condition(fact)
                mentioned = self.quantities.within(texts[fact])
                if not any(each.number in present and (each.indices >= 0 or each.letters) for each in mentioned):
                    continue
                if self.is_beside_the_point(fact, mentioned, present):
                    continue
                if len(chosen) >= MAX_CONDITIONS:
                    self.doubts.append(f"it has more than {MAX_CONDITIONS} conditions")
                    break
                chosen[fact] = texts[fact]
                present |= {each.number: each for each in mentioned}
                self.note_range(fact, mentioned)
            if len(chosen) == count:
                break
        for fact, text in texts.items():
            if fact not in chosen and any(self.may_restrict(each, present) for each in self.quantities.within(text)):
                self.doubts.append(f"${fact}$ was not used")
        return {fact: chosen[fact] for fact in waiting if fact in chosen}, present

    @staticmethod
    def is_beside_the_point(fact: Fact, mentioned: list[Quantity], present: dict[int, Quantity]) -> bool:
        """That all a_i are positive says nothing of n."""
        sequences = [each for each in mentioned if each.indices > 0]
        return bool(fact.over and sequences) and all(each.number not in present for each in sequences)

    @staticmethod
    def may_restrict(quantity: Quantity, present: dict[int, Quantity]) -> bool:
        """A bound on f(x) may restrict x, and one on a_1 restricts the sequence a."""
        stems = {each.latex.partition("_")[0]: each for each in present.values() if each.is_exact and each.letters}
        if not quantity.is_exact:
            return not quantity.letters.isdisjoint(stems)
        other = stems.get(quantity.latex.partition("_")[0])
        return (
            other is not None
            and "_" in quantity.latex
            and (other.indices != 0 or "#" in quantity.symbol + other.symbol)
        )

    def note_range(self, fact: Fact, mentioned: list[Quantity]) -> None:
        names = {name_of(side) for side in (fact.left, fact.right)} if fact.kind == "integer" else fact.names
        is_bound = fact.kind == "relation" and len(mentioned) > 1
        subject = name_of(fact.left) if is_bound and is_symbol(fact.left) and fact.sign in (">", r"\ge", "=") else ""
        self.ranged |= {
            each.number for each in mentioned if each.symbol in names and (not subject or each.symbol == subject)
        }

    def condition(self, fact: Fact) -> str:
        translator = self.translator
        translator.parts = 0
        translator.shows_constants = any(item.text in EXPECTATIONS for item in (*fact.left, *fact.right))
        try:
            if fact.kind == "independent" and fact.sign:
                with translator.at_an_outcome():
                    return " -> ".join(translator.text(parse(part)) for part in split_at(fact.left, fact.sign))
            if fact.kind == "independent":
                names = [translator.text(parse(part)) for part in split_at(fact.left, ",")]
                random = [
                    name
                    for name in names
                    if all(each.number in translator.random for each in self.quantities.within(name))
                ]
                return f"{', '.join(random)} independent" if len(random) > 1 else ""
            if fact.kind == "integer" and not fact.over:
                text = translator.text(parse(fact.left))
                if re.fullmatch("⟦[0-9]+⟧", text):
                    return f"{text} integer"
                return f"{text} == floor({text})"
            if fact.kind == "integer":
                as_relation = replace(fact, sign="=", right=(Group(r"\lfloor", fact.left, r"\rfloor"),))
                return " and ".join(self.for_each(as_relation))
            return " and ".join(self.for_each(fact)) or translator.relation(fact.left, fact.sign, fact.right)
        except UnreadableError:
            self.doubts.append(f"the condition ${fact}$ could not be read")
            return ""

    def for_each(self, fact: Fact) -> Iterator[str]:
        """A fact about every entry, if the step has the sequence: over its own range, or else the step's."""
        translator = self.translator
        if not fact.over:
            return
        known = {number for number, ranges in translator.ranges.items() if ranges}
        names = {each.symbol or each.latex for each in self.quantities.all if each.number in known}
        if not any(name in fact.names or "#" not in name for name in names):
            return
        ranges = sorted(
            {
                ends
                for number in known
                for ends in translator.ranges[number]
                if self.quantities.all[number].letters - {spell(fact.over[0])} & fact.letters
            }
        )
        lengths = [self.meanings.lengths[name] for name in sorted(fact.names) if name in self.meanings.lengths]
        if own := fact.over[1:] or (lengths[0] if lengths else ()):
            translator.findings.integers |= {spell(end) for end in own if len(end) == 1 and not spell(end).isdigit()}
            low, high = map(translator.integer, own)
            ranges = [(low, high)] if low and high else []
        for low, high in ranges:
            if any(each.indices < 0 for each in self.quantities.within(low, high)):
                self.doubts.append(f"${fact}$ was not used")
                continue
            with translator.binding(spell(fact.over[0]), low, high, translator.ends.get((low, high), "")) as index:
                yield f"all({translator.relation(fact.left, fact.sign, fact.right)}, ({index}, {low}, {high}))"

    def tacit(self, stated: dict[Fact, str]) -> Iterator[str]:
        """A sum from 1 to n has a term, unless n has a range of its own."""
        bounded = {
            each.number
            for fact, text in stated.items()
            if fact.kind == "relation" and not fact.over
            for each in self.quantities.within(text)
        }
        for low, high in self.translator.ends:
            with suppress(ValueError):
                (end,) = self.quantities.within(high)
                if (
                    low in ("0", "1")
                    and high == str(end)
                    and end.indices == 0
                    and end.is_exact
                    and end.number not in bounded
                ):
                    yield f"{high} >= {low}"

    def declarations(self, present: dict[int, Quantity]) -> Iterator[str]:
        for kind, found in (("distributions", self.translator.distributions), ("random", self.translator.random)):
            if names := [str(each) for each in found.values() if each.number in present]:
                yield f"{', '.join(names)} {kind}"
        random = [each for each in self.translator.random.values() if each.number in present]
        if len(random) > 1 and not any(fact.kind == "independent" for fact in self.facts):
            self.doubts += [_said(fact) for fact in self.soft if fact.kind == "independent"]
        for each in random:
            if each.number in present and each.is_exact and "random" not in self.meanings.kinds.get(each.symbol, ()):
                self.doubts.append(f"${each.latex}$ is not said to be a random variable")


def _is_renamed(quantity: Quantity) -> bool:
    return bool(re.fullmatch(r"u\d+'*|alphabet", quantity.name)) or quantity.name.count("'") > quantity.latex.count("'")


def _tightest(conditions: Iterable[str]) -> list[str]:
    """Without the numerical bounds on a variable that a tighter one implies."""
    bounds = {text: _bound(text) for text in conditions}
    least: dict[tuple[str, bool], tuple[Fraction, bool]] = {}
    for side, slack in filter(None, bounds.values()):
        least[side] = min(least.get(side, slack), slack)
    return [text for text, bound in bounds.items() if bound is None or least[bound[0]] == bound[1]]


def _bound(text: str) -> tuple[tuple[str, bool], tuple[Fraction, bool]] | None:
    """The variable and whether this bounds it above; and a key by which the tighter bound comes first."""
    parts = text.split(" ")
    if len(parts) != 3 or parts[1] not in ("<", "<=", ">", ">="):
        return None
    for name, number, upward in ((parts[0], parts[2], "<"), (parts[2], parts[0], ">")):
        if re.fullmatch("⟦[0-9]+⟧", name) and (found := _NUMBER.fullmatch(number)):
            is_upper, value = upward in parts[1], Fraction(found[1] or found[2])
            return (name, is_upper), (value if is_upper else -value, "=" in parts[1])
    return None


def _said(fact: Fact) -> str:
    return f"{fact.text} (line {fact.place.line})" if fact.place.line and fact.letters else fact.text
