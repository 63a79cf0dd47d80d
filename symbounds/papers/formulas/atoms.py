"""The part of a translation that makes variables: of symbols, of unknown quantities, and of entries under a sum."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from symbounds.papers.formulas.chains import EXACT
from symbounds.papers.formulas.facts import Fact, integer_range, is_symbol, name_of, size_of, written
from symbounds.papers.formulas.groups import (
    Group,
    Item,
    Items,
    inside,
    is_letter,
    letters_in,
    spell,
    split_at,
)
from symbounds.papers.formulas.limits import is_series, is_supremum
from symbounds.papers.formulas.meanings import Meanings
from symbounds.papers.formulas.nodes import Node, UnreadableError, bound_letters, parse, readable
from symbounds.papers.formulas.quantities import Quantities, Quantity
from symbounds.papers.source.tokens import Token

MAX_PARTS = 5_000  # of one step, with its definitions written out

ASYMPTOTIC = re.compile(
    r"[Oo]|\\(?:Theta|Omega|omega)|\\(?:tilde|mathcal|operatorname)\{(?:O|\\Theta|\\Omega|\\mathcal\{O\}|poly\w*|negl)\}"
)


class UnknownError(Exception):
    """The node in hand must be taken whole."""


@dataclass
class Findings:
    """What a first pass over a step shows, and the second needs."""

    sequences: set[str] = field(default_factory=set)
    alone: set[str] = field(default_factory=set)  # names that stand as numbers
    called: set[str] = field(default_factory=set)
    outside: set[str] = field(default_factory=set)  # names that stand outside every expectation
    random: set[str] = field(default_factory=set)
    integers: set[str] = field(default_factory=set)
    passes_to_limits: bool = False  # so that what holds for a maximum over any finite set holds for a supremum
    alphabets: set[str] = field(default_factory=set)  # of the distributions in it
    regions: set[str] = field(default_factory=set)  # the other sets that it sums over
    measure: str | None = None  # the subscript of the expectations that are read

    def extent(self) -> tuple[object, ...]:
        """It changes whenever something is found."""
        return tuple(len(value) if isinstance(value, set) else value for value in vars(self).values())


@dataclass(frozen=True)
class _Index:
    variable: Quantity
    region: str = ""  # the set over which it runs, unless that is of integers


class AtomTranslator:
    def __init__(self, meanings: Meanings, findings: Findings) -> None:
        self.meanings, self.findings, self.quantities = meanings, findings, Quantities()
        self.indices: dict[str, _Index] = {}
        self.declared: dict[str, None] = {}  # conditions that come with the notation
        self.ranges: dict[int, set[tuple[str, str]]] = {}  # over which each sequence is summed
        self.open_ranges: list[tuple[str, str]] = []
        self.spare_ranges: set[tuple[str, str]] = set()  # of coordinates and outcomes, which no a_i runs over
        self.ends: dict[tuple[str, str], str] = {}  # of each range, with the set that it stands for
        self.random: dict[int, Quantity] = {}
        self.distributions: dict[int, Quantity] = {}
        self.doubts: list[str] = []
        self.used: dict[str, None] = {}  # the names whose definitions were used
        self.substituted: dict[Fact, None] = {}  # and the equations between vectors
        self.is_closer = False  # something was written out that a first reading leaves unknown
        self.is_claim = True  # and not one of its conditions
        self.shows_constants = True  # so that what stands beside an expectation is taken for no random variable
        self.moments = self.parts = self.depth = 0

    def relation(self, left: Items, sign: str, right: Items) -> str:
        return f"{self.text(parse(left))} {EXACT[sign]} {self.text(parse(right))}"

    def text(self, node: Node) -> str:
        self.parts += 1
        if self.parts > MAX_PARTS or self.depth > 60:
            raise UnreadableError("it is too large, with its definitions written out")
        self.depth += 1
        try:
            return str(getattr(self, f"_{node.op}")(node))
        except UnknownError:
            return self._unknown(node)
        finally:
            self.depth -= 1

    def _unknown(self, node: Node) -> str:
        items = node.items
        if any(item.text == r"\infty" for item in items):
            raise UnreadableError("it has ∞ for a value")
        if _has_asymptotics(items):
            raise UnreadableError("it is asymptotic")
        text = self.atom(node, exact=False)
        if self._is_evidently_nonnegative(node):
            self.for_all(f"{text} >= 0")
        if node.name == "Pr" or node.op == "indicator":
            self.for_all(f"{text} <= 1")
        return text

    def _is_evidently_nonnegative(self, node: Node) -> bool:
        if node.op == "moment" and node.name == "E":
            body = readable(split_at(node.args[0].items, "|", r"\mid")[0])
            return body is not None and self._is_evidently_nonnegative(body)
        if node.op in ("binder", "bracket"):
            return self._is_evidently_nonnegative(node.args[0])
        if node.op in ("pow", "call") and any(map(self.meanings.is_shaped, node.args)):
            return False
        if node.op == "pow":  # n(x + 1)^2 may be a product
            return node.args[1].spelling == "2" and node.args[0].op != "apply"
        return node.name in ("nonnegative", "Pr", "Var", "abs", "exp") or node.op == "indicator"

    def for_all(self, relation: str) -> None:
        """Note a condition on something that may depend on the open indices."""
        for index, (low, high) in reversed([*zip(self.indices.values(), self.open_ranges, strict=False)]):
            if str(index.variable) in relation:
                relation = f"all({relation}, ({index.variable}, {low}, {high}))"
        self.declared[relation] = None

    def atom(self, node: Node, *, exact: bool) -> str:
        """One variable for all that is spelled alike, or one sequence for all that differs only in its indices."""
        reach = self.meanings.reach(node.letters)
        holes: list[str] = []
        key = spell(self._with_holes(node.items, holes, distinct=exact))
        for letter, index in self.indices.items():
            if letter in reach - node.letters:
                holes.append(str(index.variable))
                key += f"@{letter}{index.region}"
        is_bound = any(str(index.variable) in hole for index in self.indices.values() for hole in holes)
        if is_bound and self.moments:
            raise UnreadableError("a random quantity has an index")
        if is_bound:
            self.findings.sequences.add(key)
        if key not in self.findings.sequences or self.moments:
            key, holes = node.spelling, []
        quantity = self.quantities.get(key, node.spelling, node.letters, exact=exact, indices=len(holes))
        quantity.symbol = name_of(node.items) if node.op == "symbol" else ""
        if holes:
            self.ranges.setdefault(quantity.number, set()).update(
                [ends for ends in self.open_ranges if ends not in self.spare_ranges][-1:]
            )
            if any(hole not in [str(index.variable) for index in self.indices.values()] for hole in holes):
                self.doubts.append(f"${node.spelling}$ may lie outside the range that the conditions speak of")
            return f"{quantity}[{', '.join(holes)}]"
        if not self.moments and self.shows_constants:
            self.findings.outside.add(key)
        elif self.moments and self._may_be_random(node, key):
            self.findings.random.add(key)
        if key in self.findings.random and self.is_claim and not self.moments:  # its value at some outcome
            return str(self.quantities.get(f"value of {key}", node.spelling, node.letters, exact=False))
        if key in self.findings.random:
            self.random[quantity.number] = quantity
        return str(quantity)

    def _may_be_random(self, node: Node, key: str) -> bool:
        meanings = self.meanings
        if node.op != "symbol" or meanings.has(node.items, "random") or name_of(node.items) in meanings.definitions:
            return True
        if node.spelling in self.findings.integers:
            return False
        if meanings.has(node.items, "chance") or node.spelling.startswith((r"\hat", r"\bar", r"\tilde")):
            return True
        if self.findings.measure and not node.letters.isdisjoint(letters_in(written(self.findings.measure))):
            return True
        is_capital = bool(re.match(r"(?:\\[a-z]+\{)?[A-Z]", node.spelling))
        if key in self.findings.outside:
            return is_capital and not meanings.is_number(node.items)
        is_plain = meanings.is_number(node.items) and not meanings.has(node.items, "described")
        says_which = any("random" in kinds for kinds in meanings.kinds.values())
        return is_capital or not is_plain or (node.items[0].text in "uvwxyz" and not says_which)

    def _with_holes(self, items: Items, holes: list[str], *, distinct: bool) -> Items:
        def hole(text: str, region: str = "") -> Token:
            if distinct or text not in holes:
                holes.append(text)
            return Token(f"#{len(holes) if distinct else holes.index(text) + 1}{region}")

        result: list[Item] = []
        for place, item in enumerate(items):
            is_subscript = place > 1 and items[place - 1].text == "_" and is_letter(items[place - 2])
            if (
                isinstance(item, Group)
                and is_subscript
                and all(parts := [*map(self.integer, self._subscripts(item.items))])
            ):
                result += map(hole, parts)
            elif isinstance(item, Group):
                result.append(Group(item.text, self._with_holes(item.items, holes, distinct=distinct), item.closing))
            elif (
                letter := re.sub(r"^\\[a-z]+\{(.*)\}$", r"\1", item.text)
            ) in self.indices and "operatorname" not in item.text:
                index = self.indices[letter]
                result += [hole(str(index.variable), index.region), *([item] if letter != item.text else [])]
            else:
                result.append(item)
        return tuple(result)

    def _subscripts(self, items: Items) -> list[Items]:
        if len(items) > 1 and all(item.text in self.indices for item in items):
            return [(item,) for item in items]
        return split_at(items, ",")

    def integer(self, items: Items) -> str:
        """The text of a sum of integers and their multiples, or nothing."""
        for item in items:
            index = self.indices.get(item.text)
            is_whole = item.text in self.findings.integers or (
                is_letter(item) and self.meanings.has((item,), "integer")
            )
            if not (not index.region if index else is_whole or item.text.isdigit() or item.text in "+-"):
                return ""
        node = readable(items)
        if node is None or any(
            part.op == "unknown" or (part.op == "symbol" and part.spelling in self.meanings.definitions)
            for part in node.parts()
        ):
            return ""
        text = self.text(node)
        for quantity in self.quantities.within(text):
            if quantity.indices == 0:
                self.declared[f"{quantity} integer"] = None
        return text

    def _end(self, items: Items) -> str:
        """The end of a range. If it is not plainly an integer, it is some integer."""
        node = readable(items)
        if node is None or r"\infty" in node.spelling:
            raise UnknownError
        self.findings.integers |= {
            item.text
            for item in items
            if is_letter(item) and len(items) <= 3 and not {"_", "/", "^"} & {part.text for part in items}
        } - self.indices.keys()
        if text := self.integer(items):
            return text
        if node.op == "call" and node.name in ("floor", "ceil"):
            return self.text(node)
        if not is_symbol(items) or node.letters & self.indices.keys() or name_of(items) in self.meanings.definitions:
            raise UnknownError
        self.declared[f"{self.text(node)} integer"] = None
        return self.text(node)

    def _range(self, node: Node) -> tuple[str, str, str, str]:
        """The letter of a binder's index, the ends, and the set that they stand for, if any."""
        lower, letters = node.lower, bound_letters(node.lower)
        is_pair = node.name in ("sum", "prod") and len(lower) == 3 and lower[1].text in ("<", r"\le", ">", r"\ge")
        if len(lower) == 3 and lower[1].text == r"\ne" and len(letters & node.args[0].letters) == 1:
            letters &= node.args[0].letters  # the other is not summed over, or the terms would mention it
        if len(letters) != 1 or (is_pair and is_letter(lower[2])):  # i < j may bind both
            raise UnknownError
        (letter,) = letters
        signs = [item.text for item in lower if item.text in (*EXACT, r"\in")]
        parts = split_at(lower, *EXACT, r"\in")
        is_weighted = any(part.op in ("apply", "symbol") and self._entry(part) == letter for part in node.parts())
        if is_weighted and spell(lower[1:]) == "=1" and f"[{spell(node.upper)}]" in self.meanings.alphabets.values():
            return letter, "1", "alphabet", "alphabet"
        if signs == ["="] and node.upper and len(parts[0]) == 1 and r"\infty" not in spell(node.upper):
            return letter, self._end(parts[1]), self._end(node.upper), ""
        if signs == [r"\le", r"\le"] and len(parts[1]) == 1 and not node.upper:
            return letter, self._end(parts[0]), self._end(parts[2]), ""
        span = integer_range(parts[1]) if signs == [r"\in"] and len(parts[0]) == 1 else None
        if span and span[1] and not node.upper:
            return letter, self._end(span[0]), self._end(span[1]), ""
        entries = [part for part in node.parts() if part.op == "symbol" and letter in letters_in(part.items[1:])]
        lengths = [self.meanings.lengths.get(name_of(entry.items)) for entry in entries]
        spelled = {each and (spell(each[0]), spell(each[1])) for each in lengths}
        is_plain = all(spell(entry.items[1:]) == f"_{{{letter}}}" for entry in entries)
        if len(lower) == 1 and not node.upper and is_plain and len(spelled) == 1 and (ends := lengths[0]):
            return letter, self._end(ends[0]), self._end(ends[1]), ""
        if node.upper or signs == ["="] or self.meanings.reach(letters_in(lower)) & self.indices.keys():
            raise UnknownError
        region = spell(parts[1]) if signs == [r"\in"] and len(parts[0]) == 1 else ""
        is_extreme = node.name not in ("sum", "prod")
        if is_supremum(node) and not self.findings.passes_to_limits:
            raise UnknownError
        if not is_extreme and is_series(lower, self.meanings.conventions):
            raise UnknownError
        alphabets = {*self.meanings.alphabets.values()} - {""} or self.meanings.conventions.alphabets
        if (len(lower) == 1 or region in alphabets) and is_weighted:
            return letter, "1", "alphabet", "alphabet"
        region = region or spell(lower)
        size = self._size_of(region, spell(lower), least=int(is_extreme))
        if not is_extreme:  # so the set is finite
            self.findings.regions.add(region)
        return letter, "1", size, region

    def _size_of(self, region: str, latex: str, least: int = 0) -> str:
        size = self.quantities.get(f"size {region}", rf"\#\{{{latex}\}}", frozenset(), exact=False)
        self.declared |= dict.fromkeys([f"{size} integer", f"{size} >= {least}"])
        return str(size)

    def _entry(self, node: Node) -> str:
        """The x of P(x) or P_x, where P is a distribution."""
        if node.op == "apply":
            is_plain = node.args[0].op == "symbol" and letters_in(node.args[0].items[1:]).isdisjoint(self.indices)
            return spell(node.lower) if is_plain and self.meanings.has(node.args[0].items, "distribution") else ""
        if not self.meanings.has(node.items[:1], "distribution") or len(node.items) != 3:
            return ""
        return spell(inside(node.items[-1])) if node.items[1].text == "_" else ""

    @contextmanager
    def binding(self, letter: str, low: str, high: str, region: str = "") -> Iterator[Quantity]:
        if letter in self.indices:
            raise UnknownError
        hidden = sum(each.rstrip("'") == letter for each in self.indices)
        variable = self.quantities.get(f"index {letter} {hidden}", letter, frozenset(), exact=True, indices=-1)
        self.indices[letter] = _Index(variable, region)
        self.open_ranges.append((low, high))
        self.meanings.counters |= set() if region else {letter}
        try:
            yield variable
        finally:
            self.meanings.counters.discard(letter)
            del self.indices[letter]
            self.open_ranges.pop()

    @contextmanager
    def hiding(self, letters: frozenset[str]) -> Iterator[None]:
        """Free these indices for a definition that sums over them itself, as that of a mean does."""
        indices, counters = self.indices, {*self.meanings.counters}
        self.indices = {letter + "'" * (letter.rstrip("'") in letters): index for letter, index in indices.items()}
        try:
            yield
        finally:
            self.indices, self.meanings.counters = indices, counters

    def _binder(self, node: Node) -> str:
        if self.moments:
            raise UnknownError
        return self._over_range(node, lambda: self.text(node.args[0]))

    def _over_range(self, node: Node, term: Callable[[], str]) -> str:
        letter, low, high, region = self._range(node)
        self.ends[low, high] = region
        with self.binding(letter, low, high, region) as index:
            return f"{node.name}({term()}, ({index}, {low}, {high}))"

    def _distribution(self, items: Items) -> str:
        node = readable(items)
        if (
            node is None
            or node.op not in ("symbol", "apply")
            or self.meanings.is_number(items)
            or not self.meanings.may_be_distribution(items)
            or letters_in(items) & self.indices.keys()
            or self.moments
        ):
            raise UnknownError
        is_said = self.meanings.has(items, "distribution") and not self.meanings.has(items, "compared")
        if not is_said or name_of(items) in self.meanings.definitions:
            self.doubts.append(f"${spell(items)}$ is not said to be just any distribution")
        quantity = self.quantities.get(
            f"distribution {spell(items)}", spell(items), letters_in(items), exact=node.op == "symbol", indices=-1
        )
        self.distributions[quantity.number] = quantity
        alphabets = self.findings.alphabets
        alphabets.add(self.meanings.alphabets.get(spell(items), ""))
        alphabet = written(min(alphabets))
        span, count = integer_range(alphabet), size_of(alphabet)
        if len(alphabets) == 1 and count:
            self.declared[f"alphabet == {count}"] = None
        elif len(alphabets) == 1 and span and spell(span[0]) == "1" and is_symbol(span[1]):
            self.declared[f"alphabet == {self._end(span[1])}"] = None
        elif any(each and not is_symbol(written(each)) for each in alphabets):
            self.doubts.append(f"the alphabet of ${spell(items)}$ was not used")
        if self.meanings.has(items, "supported"):
            index = self.quantities.get("index of entries", "k", frozenset(), exact=True, indices=-1)
            self.declared[f"all({quantity}[{index}] > 0, ({index}, 1, alphabet))"] = None
        return str(quantity)


def _has_asymptotics(items: Items) -> bool:
    for place, item in enumerate(items):
        if isinstance(item, Group):
            before = items[place - 3] if place > 2 and items[place - 2].text == "_" else items[place - 1]
            if (place and item.text == "(" and ASYMPTOTIC.fullmatch(before.text)) or _has_asymptotics(item.items):
                return True
    return False
