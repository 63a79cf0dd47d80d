"""What the symbols mean where a step stands, and the use of the paper's definitions."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from symbounds.papers.formulas.conventions import Conventions
from symbounds.papers.formulas.facts import Fact, is_symbol, name_of, names_in
from symbounds.papers.formulas.groups import (
    ARGUMENT,
    TEXT,
    Group,
    Item,
    Items,
    inside,
    is_letter,
    letters_in,
    spell,
    split_at,
    tokens_in,
)
from symbounds.papers.formulas.nodes import EXPECTATIONS, Node, bound_letters, readable

_UNNORMALISED = re.compile(r"(?<!(?<!-)probability )measure|unnormali|weight|image|signal")
_STANDARD = re.compile(r"entropy|mutual information|total variation|kullback|\bkl\b|chi-squared?|r.?nyi")


class Meanings:
    def __init__(self, link: Fact, facts: Iterable[Fact], soft: Iterable[Fact], conventions: Conventions) -> None:
        self.conventions = conventions
        self.kinds: dict[str, set[str]] = defaultdict(set)
        self.definitions: dict[str, Fact] = {}
        self.alphabets: dict[str, str] = {}  # of each distribution, both as they are spelled
        self.lengths: dict[str, tuple[Items, Items]] = {}  # the ends of each list, such as a_1, …, a_n
        self.counters: set[str] = set()  # the letters that run over integers, in the part that is being read
        self.own: set[str] = set()  # the spellings of what the author has defined, which are then none of ours
        sides = [node for node in map(readable, (link.left, link.right)) if node is not None]
        below = [part.args[1] for side in sides for part in side.parts() if part.op == "div"]
        self.divisors = {symbol for each in below for symbol in _factors(each)}  # so these are no vectors
        for fact in facts:
            self._learn(fact)
        self.dependencies: dict[str, set[str]] = defaultdict(set)
        for fact in self.definitions.values():
            self.dependencies[fact.left[0].text] |= free_letters(fact)
        for fact in soft:
            if fact.kind in ("random", "chance", "shaped", "element", "function", "law", "continuous", "matrix"):
                self.kinds[fact.subject].add("chance" if fact.kind == "random" else fact.kind)

    def _learn(self, fact: Fact) -> None:
        if fact.kind == "list":
            self.lengths |= {name: (fact.over[1], fact.over[2]) for name in fact.bounded if "#" in name}
        if fact.kind == "definition" and fact.left:
            self.own.add(fact.left[0].text)
            if len(fact.left) == 3 and fact.left[1].text == "*" and all(map(is_letter, fact.left[::2])):
                self.definitions["*"] = fact
            if fact.head is not None:
                self.definitions[fact.subject] = fact
        elif fact.kind == "relation":
            for name in fact.bounded:
                self.kinds[name].add("ranged")
        elif fact.kind == "own" and not _STANDARD.search(fact.text):
            self.own.add(fact.left[0].text)
        elif fact.kind != "doubt":
            self.kinds[fact.subject].add(fact.kind)
            if fact.kind == "distribution":
                self.alphabets[spell(fact.left)] = spell(fact.right)
        elif fact.bounded:
            self.kinds[fact.subject] |= {"described", *["unnormalised"] * bool(_UNNORMALISED.search(fact.text))}

    def has(self, items: Items, *kinds: str) -> bool:
        name = name_of(items)
        keys = (name, re.sub(r"_\d+", "_#", name)) if "_" in name else (name,)
        return any(not self.kinds[key].isdisjoint(kinds) for key in keys if key in self.kinds)

    def is_number(self, items: Items) -> bool:
        if self.has(items, "function", "distribution"):
            return False
        definition = self.definitions.get(name_of(items))
        return self.has(items, "ranged", "real", "integer", "random") or (
            definition is not None and is_symbol(definition.left)
        )

    def may_be_distribution(self, items: Items) -> bool:
        is_said = self.has(items, "distribution") and not self.has(items, "compared")
        return is_said or not (is_symbol(items) and self.has(items, "shaped", "unnormalised"))

    def is_ours(self, symbol: Items) -> bool:
        is_own = symbol[0].text in self.own or symbol[0].text in self.conventions.own
        return not is_own and not self.kinds.get(name_of(symbol), set()) - {"own", "described"}

    def is_shaped(self, node: Node, depth: int = 0) -> bool:
        """Whether it may be a vector, a matrix or a set, whose products don't commute."""
        if node.op == "symbol":
            if node.spelling in self.counters or node.spelling in self.divisors:
                return False
            if self.has(node.items, "shaped") or (
                self.has(node.items[:1], "shaped") and node.items[1:2] and node.items[1].text == "^"
            ):
                return True
            if (body := self.expansion(node)) is not None:
                return depth > 8 or self.is_shaped(body, depth + 1)
            stem = node.items[0].text
            name, conventions = name_of(node.items), self.conventions
            is_used_so = name in conventions.shaped or name in conventions.matrices or self.has(node.items, "element")
            return not self.is_number(node.items) and (is_used_so or stem.startswith((r"\mathbf", r"\vec")))
        if node.op == "apply":
            inner = readable(node.lower)
            head = node.args[0]
            if self.is_matrix(head) and not self.has(head.items, "function", "distribution"):
                return True
            is_linear = self.is_number(head.items) or self.is_shaped(head, depth)
            return is_linear and inner is not None and self.is_shaped(inner, depth)
        if node.op in ("add", "neg", "mul", "bracket", "binder", "moment"):
            return any(self.is_shaped(arg, depth) for arg in node.args)
        is_of_matrix = node.op in ("pow", "call") and node.name != "abs" and any(map(self.is_matrix, node.parts()))
        if is_of_matrix and any(self.is_shaped(arg, depth) for arg in node.args):  # as its exponential is
            return True
        return node.name == "shaped" or (node.op in ("pow", "div") and self.is_shaped(node.args[0], depth))

    def is_matrix(self, node: Node) -> bool:
        is_called_so = name_of(node.items) in self.conventions.matrices or self.has(node.items, "matrix")
        return node.op == "symbol" and is_called_so and self.is_shaped(node)

    def reach(self, letters: frozenset[str]) -> frozenset[str]:
        """These letters, and all on which they depend by definition."""
        while True:
            more = letters.union(*(self.dependencies[letter] for letter in letters & self.dependencies.keys()))
            if more == letters:
                return letters
            letters = more

    def _would_average(self, body: Items, replacements: Mapping[str, Items]) -> bool:
        """If g(y) is E[(X − y)²], then g(X) is not E[(X − X)²]."""
        values = [given for letter, given in replacements.items() if not letter.isupper()]
        if not values or not any(token.text in EXPECTATIONS for token in tokens_in(body)):
            return False
        kinds = [self.kinds.get(name, set()) for given in values for name in names_in(given)]
        return any(each & {"random", "chance"} or not each & {"ranged", "real", "integer"} for each in kinds)

    def starred(self, node: Node) -> Node | None:
        """What a * b stands for, if the paper defines that."""
        fact, operands = self.definitions.get("*"), split_at(node.items, "*")
        if fact is None or len(operands) != 2 or len(node.args) != 2:
            return None
        replacements = {formal.text: given for formal, given in zip(fact.left[::2], operands, strict=True)}
        is_safe = _can_replace(fact.right, replacements, self.reach(letters_in(fact.right) - replacements.keys()))
        return readable(_replaced(fact.right, replacements)) if is_safe else None

    def expansion(self, node: Node) -> Node | None:
        """What a symbol or a call stands for, if the paper defines it."""
        symbol = node.args[0] if node.op == "apply" else node
        fact = self.definitions.get(name_of(symbol.items))
        head = fact and fact.head
        if (
            fact is None
            or not head
            or (head[1] is None) != (node.op == "symbol")
            or name_of(symbol.items) in names_in(fact.right)
        ):
            return None
        arguments = [part for part in split_at(node.lower, ",", ";", r"\|", "|", r"\mid") if part]
        if len(arguments) != len(head[1] or []) or len(symbol.items) != len(head[0].items):
            return None
        pairs = [*zip(head[1] or [], arguments, strict=True)]
        for place, (formal, given) in enumerate(zip(head[0].items, symbol.items, strict=True)):
            if spell([formal]) != spell([given]):
                if (
                    not place
                    or symbol.items[place - 1].text != "_"
                    or not letters_in([formal]) <= letters_in(fact.right)
                ):
                    return None
                pairs.append((inside(formal), inside(given)))
        if any(spell(formal) != spell(given) and len(formal) != 1 for formal, given in pairs):
            return None
        replacements = {formal[0].text: given for formal, given in pairs if spell(formal) != spell(given)}
        if not replacements.keys() <= letters_in(fact.right):  # μ(Ω) = 1 gives one value, and no function
            return None
        if replacements and not _can_replace(
            fact.right, replacements, self.reach(letters_in(fact.right) - replacements.keys())
        ):
            return None
        if self._would_average(fact.right, replacements):
            return None
        body = readable(_replaced(fact.right, replacements))
        return None if body is None or body.name == "loose" else body


def _factors(node: Node) -> list[str]:
    if node.op == "symbol":
        return [node.spelling]
    has_vectors = re.search(r"\\top|\\dagger|\\cdot|\^\{(?:\\operatorname\{)?T\}", node.spelling)
    if has_vectors or not (node.op in ("mul", "bracket", "pow") or node.name == "sqrt"):
        return []
    return [symbol for arg in node.args for symbol in _factors(arg)]


@lru_cache(maxsize=1024)
def free_letters(definition: Fact) -> frozenset[str]:
    return letters_in(definition.right) - letters_in(definition.left) - bound_in(definition.right)


def bound_in(items: Items) -> frozenset[str]:
    found: frozenset[str] = frozenset()
    for place, item in enumerate(items):
        if isinstance(item, Group):
            is_range = (
                place > 1
                and items[place - 1].text == "_"
                and not is_letter(items[place - 2])
                and not isinstance(items[place - 2], Group)
            )
            found |= bound_letters(item.items) if is_range else bound_in(item.items)
    return found


def _can_replace(body: Items, replacements: Mapping[str, Items], hidden: frozenset[str]) -> bool:
    """Not if a parameter has a subscript or an accent, or hides in a name, or if an argument would be captured."""
    text = spell(body)
    if not hidden.isdisjoint(replacements) or r"\int" in text:
        return False
    if any(
        re.search(rf"{re.escape(letter)}[_']|\\(?:hat|bar|tilde)\{{{re.escape(letter)}\}}", text)
        for letter in replacements
    ):
        return False
    compound = [letter for letter, given in replacements.items() if len(given) > 1]
    if any(re.search(rf"{re.escape(letter)}\(\\?[A-Za-z]+\)", text) for letter in compound):  # it is called
        return False
    return bound_in(body).isdisjoint(
        {*replacements, *(letter for given in replacements.values() for letter in letters_in(given))}
    )


def _replaced(items: Items, replacements: Mapping[str, Items]) -> Items:
    def replaced(item: Item) -> Item:
        if isinstance(item, Group):
            if len(item.items) == 1 and item.items[0].text in replacements:
                return Group(item.text, replacements[item.items[0].text], item.closing)
            return item if item.text == TEXT else Group(item.text, _replaced(item.items, replacements), item.closing)
        given = replacements.get(item.text, (item,))
        return (
            given[0]
            if item.text not in replacements or (len(given) == 1 and is_letter(given[0]))
            else Group(ARGUMENT, given, ")")
        )

    return tuple(map(replaced, items)) if replacements else items
