"""What a paper says of its symbols, and the facts that a formula states if it is a condition."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from symbounds.papers.formulas.chains import DEFINING, EXACT, ORDERS, Chain
from symbounds.papers.formulas.groups import (
    TEXT,
    Group,
    Items,
    inside,
    is_letter,
    letters_in,
    read_groups,
    spell,
    split_at,
)
from symbounds.papers.formulas.nodes import Node, readable
from symbounds.papers.source.tokens import Token, tokenize

_NUMBER_SET = re.compile(r"\\(?:mathb[bf]\{([RZNQ])\}|([RZN]))(?:[_^]\{(.*)\})?")
_SIGNS_OF_SETS = {r"\ge 0": r"\ge", ">0": ">", "++": ">", r"\ge 1": ">"}


@dataclass(frozen=True, eq=False)
class Fact:
    """A relation or definition between ``left`` and ``right``, or something that the symbol ``left`` is.

    The other kinds are integer, real, random, distribution, independent, function, shaped (a set, or also a vector
    or matrix), supported (fully),
    element (of a set that may not be of reals), list, chance (it may be random), law (its distribution is given),
    continuous, compared (it is a distribution only by its use), own (the author's notation), and doubt (``text`` says
    why). A doubt with the sign ":=" lapses if its symbol has a definition.
    """

    kind: str
    place: Token
    left: Items = ()
    sign: str = ""
    right: Items = ()
    text: str = ""
    over: tuple[Items, ...] = ()  # an index for all of whose values it holds, and the ends, if they are said
    is_convention: bool = False  # as that 0 is no natural number
    is_tacit: bool = False  # as that the β of "β-smooth" is positive; it may serve a proof, but is no stated range

    @cached_property
    def letters(self) -> frozenset[str]:
        return letters_in((*self.left, *self.right))

    @cached_property
    def names(self) -> frozenset[str]:
        """The symbols that it is about."""
        return frozenset(names_in(self.left if self.kind != "relation" else (*self.left, Token(","), *self.right)))

    @cached_property
    def subject(self) -> str:
        return name_of(self.left)

    @cached_property
    def head(self) -> tuple[Node, list[Items] | None] | None:
        return head_of(self.left)

    @cached_property
    def bounded(self) -> list[str]:
        """The names that are a whole side."""
        return [name_of(side) for side in (self.left, self.right) if is_symbol(side)]

    @cached_property
    def meaning(self) -> tuple[str, ...]:
        left, right = spell(self.left), spell(self.right)
        if self.sign in (">", r"\ge") or (self.sign == "=" and right < left):
            return self.kind, right, {">": "<", r"\ge": r"\le"}.get(self.sign, "="), left
        return self.kind, left, self.sign, right

    def __str__(self) -> str:
        if self.kind in ("relation", "definition"):
            return f"{spell(self.left)} {self.sign} {spell(self.right)}"
        return self.text or f"{spell(self.left)} {self.kind}"


def written(latex: str) -> Items:
    return read_groups(tokenize(latex, ""))


def names_in(items: Items) -> Iterator[str]:
    """Each symbol with its ornaments. All of a_i, a_j and a_{t+1} are "a_#"."""
    for place, item in enumerate(items):
        if isinstance(item, Group) and item.text != TEXT:
            yield from names_in(item.items)
        elif is_letter(item):
            name, place = item.text, place + 1
            while place < len(items) and (mark := items[place].text) in ("_", "'", "^"):
                script = spell(inside(items[place + 1])) if mark != "'" and items[place + 1 :] else ""
                if mark == "_":
                    name += "_" + (script if re.fullmatch(r"\d+|\\(?:operatorname.*|max|min)", script) else "#")
                elif mark == "'" or script == "*":
                    name += script or mark
                place += 1 if mark == "'" else 2
            yield name


def name_of(items: Items) -> str:
    if len(items) == 1 and is_letter(items[0]):
        return items[0].text
    return next(names_in(items), "")


def is_symbol(items: Items) -> bool:
    node = readable(items)
    return node is not None and node.op == "symbol"


def head_of(items: Items) -> tuple[Node, list[Items] | None] | None:
    """The symbol and the parameters, if this can be the left side of a definition."""
    node = readable(items)
    if node is None or node.op not in ("symbol", "apply"):
        return None
    if node.op == "symbol":
        return node, None
    parameters = split_at(node.lower, ",", ";", r"\|", "|", r"\mid")
    parameters = [part for part in parameters if part]
    return (node.args[0], parameters) if parameters and all(map(is_symbol, parameters)) else None


def listed(items: Items) -> list[tuple[Items, tuple[Items, ...]]]:
    """The members of a list such as x, y. One such as a_1, …, a_n is a_i, over i from 1 to n."""
    if len(items) >= 1 and isinstance(items[0], Group) and items[0].text in ("(", r"\{"):
        content = items[0].items
        if any(item.text == r"\dots" for item in content) and len(items) == 1:
            return listed(content)
        ends = re.fullmatch(r"(?:_\{([a-z])=(\d)\}\^\{([A-Za-z])\})?", spell(items[1:]))
        ends = ends or re.fullmatch(r"()_\{[a-z](?:\\ge \d|\\in\\mathbb\{N\})\}", spell(items[1:]))
        if ends and is_symbol(content) and name_of(content).endswith("_#"):
            return [(content, tuple(map(written, ends.groups())) if ends[1] else (inside(content[-1]),))]
    parts = split_at(items, ",")
    members: list[tuple[Items, tuple[Items, ...]]] = []
    while parts:
        dots = next((place for place, part in enumerate(parts[:4]) if spell(part) == r"\dots"), 0)
        entries = [*parts[:dots], *parts[dots + 1 : dots + 2]]
        is_run = len(entries) == dots + 1 > 1 and all(len(entry) == 3 and entry[1].text == "_" for entry in entries)
        if is_run and len({entry[0].text for entry in entries}) == 1:
            first, last = entries[0], entries[-1]
            index = written(next((letter for letter in "ijkl" if letter not in letters_in(items)), r"\iota"))
            members.append(((*first[:2], Group("{", index, "}")), (index, inside(first[2]), inside(last[2]))))
            del parts[: dots + 2]
        else:
            members.append((parts.pop(0), ()))
    return members


def subjects_of(chain: Chain) -> list[tuple[Items, tuple[Items, ...]]]:
    """The symbols that a formula introduces or gives a range: the x of x > 0, of 0 < x < 1 and of x ∈ S."""
    sides = chain.sides
    if len(sides) > 2 and chain.signs[0].text in ("<", r"\le", ">", r"\ge"):
        candidates = [sides[1:-1], sides[:1]]
    else:
        candidates = [sides[:1], sides[1:] if not letters_in(sides[0]) else []]
    for chosen in candidates:
        members = [member for side in chosen for member in listed(split_at(side, ":")[0])]
        if members and all(is_symbol(items) for items, _ in members):
            return members
    return []


def is_range(chain: Chain) -> bool:
    """Whether it sets bare symbols against things that don't mention them."""
    names = [name for side in chain.sides for name in {*names_in(side)}]
    subjects = subjects_of(chain)
    return bool(subjects and chain.signs) and all(names.count(name_of(items)) <= 1 for items, _ in subjects)


def link_fact(chain: Chain, place: int) -> Fact:
    return Fact("relation", chain.signs[place], chain.sides[place], chain.signs[place].text, chain.sides[place + 1])


def definition_fact(chain: Chain, place: int) -> Fact:
    sign = chain.signs[place]
    head, body = chain.sides[place : place + 2]
    if sign.text == "=:" or (head_of(head) is None and is_symbol(body)):
        head, body = body, head
    return Fact("definition", sign, head, ":=", body)


def doubt(place: Token, about: Items, why: str) -> Fact:
    return Fact("doubt", place, about, text=why)


def facts_of(chain: Chain) -> Iterator[Fact]:
    """What a chain says, when all of it is assumed."""
    for place, sign in enumerate(chain.signs):
        left, right = chain.sides[place : place + 2]
        if chain.problem:
            yield doubt(sign, (), f"a condition on line {sign.line} could not be read")
        elif sign.text in DEFINING:
            yield definition_fact(chain, place)
        elif (
            sign.text == "="
            and is_symbol(left)
            and any(item.text == r"\dots" for item in right)
            and right[1:]
            and right[1].text == ","
        ):
            yield from _membership(sign, left, (Group(r"\{", right, r"\}"),))
        elif r"\dots" in (spell(left), spell(right)):
            yield doubt(sign, chain.items, f"${chain}$ was not understood")
        elif sign.text in EXACT:
            for (low, over), (high, other) in ((a, b) for a in listed(left) for b in listed(right)):
                yield Fact("relation", sign, low, sign.text, high, over=over or other)
        elif sign.text == r"\in":
            for member, over in listed(left):
                yield from (replace(fact, over=over) for fact in _membership(sign, member, right))
        else:
            yield from _other(chain, sign, left)


def markov_facts(chain: Chain) -> list[Fact]:
    """What X → Y → Z says, if that is what this is."""
    arrow = chain.signs[0]
    if len(chain.signs) < 2 or any(sign.text != r"\to" for sign in chain.signs) or not all(map(is_symbol, chain.sides)):
        return []
    links = Fact("independent", arrow, chain.items, arrow.text, text=f"{chain} a Markov chain")
    return [*(Fact("random", arrow, side) for side in chain.sides), links]


def _other(chain: Chain, sign: Token, left: Items) -> Iterator[Fact]:
    kind = "random" if sign.text == r"\sim" else "shaped" if sign.text in ORDERS or "set" in sign.text else ""
    if sign.text in (r"\to", r"\mapsto") and len(parts := split_at(left, ":")) == 2:
        kind, left = "function", parts[0]
    kinds = [kind, "law"] if kind == "random" else [kind]
    yield from (Fact(each, sign, member) for each in kinds for member, _ in listed(left) if kind and is_symbol(member))
    if kind or sign.text != r"\mapsto":
        unread = doubt(sign, left if kind else chain.items, f"${chain}$ was not understood")
        yield replace(unread, sign=":=") if kind == "function" else unread


def _membership(sign: Token, member: Items, region: Items) -> Iterator[Fact]:
    def relation(low: Items, spelling: str, high: Items) -> Fact:
        return Fact("relation", sign, low, spelling, high)

    group = region[0] if len(region) == 1 and isinstance(region[0], Group) else Group("", (), "")
    ends = split_at(group.items, ",")
    numbers = _NUMBER_SET.fullmatch(spell(region))
    if numbers and numbers[3] in (None, "+", "*", "0", *_SIGNS_OF_SETS):
        letter, mark = numbers[1] or numbers[2], numbers[3]
        yield Fact("real" if letter in "RQ" else "integer", sign, member)
        if mark == "*" and letter != "N":
            yield relation(member, r"\ne", written("0"))
        elif mark == r"\ge 1":
            yield relation(member, r"\ge", written("1"))
        elif mark in _SIGNS_OF_SETS or (letter == "N" and mark in ("+", "*")):
            yield relation(member, _SIGNS_OF_SETS.get(mark, ">"), written("0"))
        elif letter == "N" or mark == "+":
            yield relation(member, r"\ge", written("0"))
            if mark != "0":
                yield replace(relation(member, ">", written("0")), is_convention=True)
    elif group.text in ("(", "[") and len(ends) == 2:
        yield Fact("real", sign, member)
        if r"\infty" not in spell(ends[0]):
            yield relation(ends[0], "<" if group.text == "(" else r"\le", member)
        if r"\infty" not in spell(ends[1]):
            yield relation(member, "<" if group.closing == ")" else r"\le", ends[1])
    elif (span := integer_range(region)) is not None:
        yield Fact("integer", sign, member)
        yield relation(span[0], r"\le", member)
        if span[1]:
            yield relation(member, r"\le", span[1])
    else:
        if "^" in (item.text for item in region) and is_symbol(member):
            is_space = numbers is not None and (numbers[1] or numbers[2]) == "R" and region[1].text == "^"
            dimension = inside(region[2]) if is_space and len(region) == 3 else ()
            yield Fact(
                "shaped", sign, member, right=dimension if is_symbol(dimension) or spell(dimension).isdigit() else ()
            )
            if r"\times" in spell(region) or not is_letter(region[0]) or region[0].text.startswith(r"\mathb"):
                yield Fact("matrix" if r"\times" in spell(region) else "vector", sign, member)
            if dimension:
                return
        elif re.match(r"\\Delta[(_]", spell(region)) and is_symbol(member) and isinstance(region[-1], Group):
            yield Fact("distribution", sign, member, right=region[-1].items)
            return
        elif is_symbol(member) and not group.text:
            yield Fact("element", sign, member)
        yield doubt(sign, member, f"${spell(member)} \\in {spell(region)}$ was not understood")


def integer_range(region: Items) -> tuple[Items, Items] | None:
    """The ends of [n], {1, …, n} or {0, 1}. The second is empty if there is none."""
    if len(region) != 1 or not isinstance(group := region[0], Group):
        return None
    parts = split_at(group.items, ",")
    if group.text + group.closing == "[]" and len(parts) == 1 and group.items:
        ends = split_at(group.items, ":")
        return (written("1"), ends[0]) if len(ends) == 1 else (ends[0], ends[-1])
    spelled = [*map(spell, parts)]
    known = spelled[: spelled.index(r"\dots")] if r"\dots" in spelled else spelled
    if group.text != r"\{" or not known or not all(re.fullmatch(r"-?[0-9]{1,9}", part) for part in known):
        return None
    if [*map(int, known)] != [*range(int(known[0]), int(known[0]) + len(known))] or len(spelled) > len(known) + 2:
        return None
    return parts[0], () if spelled[-1] == r"\dots" else parts[-1]


def size_of(region: Items) -> int:
    """Of a set such as [4], {0, …, 9} or {a, b}; or 0, if that is not plain."""
    span = integer_range(region)
    if span and all(re.fullmatch(r"-?[0-9]{1,4}", spell(end)) for end in span):
        return max(int(spell(span[1])) - int(spell(span[0])) + 1, 0)
    is_listed = len(region) == 1 and region[0].text == r"\{"
    members = split_at(region[0].items, ",") if is_listed and isinstance(region[0], Group) else []
    return len(members) if all(re.fullmatch(r"[-+]?\w+", spell(member)) for member in members) else 0
