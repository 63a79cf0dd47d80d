"""Trees as the plain text that the strict reader takes. What has no sure meaning becomes a variable of its own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from symbounds.papers.formulas.chains import EXACT
from symbounds.papers.formulas.facts import integer_range, is_symbol, name_of, written
from symbounds.papers.formulas.groups import (
    ROW,
    TEXT,
    Group,
    Item,
    Items,
    inside,
    is_letter,
    letters_in,
    spell,
    split_at,
)
from symbounds.papers.formulas.meanings import Meanings
from symbounds.papers.formulas.nodes import Node, UnreadableError, bound_letters, parse, readable
from symbounds.papers.formulas.quantities import Quantities, Quantity
from symbounds.papers.source.tokens import Token

MAX_PARTS = 5_000  # of one step, with its definitions written out

_ASYMPTOTIC = re.compile(
    r"[Oo]|\\(?:Theta|Omega|omega)|\\(?:tilde|mathcal|operatorname)\{(?:O|\\Theta|\\Omega|\\mathcal\{O\}|poly\w*|negl)\}"
)
_DIVERGENCES = {
    "KL": r"(?:[Dd]_)?KL|D_kl|D",
    "TV": r"(?:(?:[Dd]|delta)_)?(?:TV|tv)",
    "chi2": r"chi\^2",
    "Dmax": r"D_(?:infty|max)",
}


class _UnknownError(Exception):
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
    measure: str | None = None  # the subscript of the expectations that are read


@dataclass(frozen=True)
class _Index:
    variable: Quantity
    region: str = ""  # the set over which it runs, unless that is of integers


class Translator:
    def __init__(self, meanings: Meanings, findings: Findings) -> None:
        self.meanings, self.findings, self.quantities = meanings, findings, Quantities()
        self.indices: dict[str, _Index] = {}
        self.declared: dict[str, None] = {}  # conditions that come with the notation
        self.ranges: dict[int, set[tuple[str, str]]] = {}  # over which each sequence is summed
        self.open_ranges: list[tuple[str, str]] = []
        self.ends: dict[tuple[str, str], None] = {}
        self.random: dict[int, Quantity] = {}
        self.distributions: dict[int, Quantity] = {}
        self.doubts: list[str] = []
        self.used: dict[str, None] = {}  # the names whose definitions were used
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
        except _UnknownError:
            return self._unknown(node)
        finally:
            self.depth -= 1

    def _number(self, node: Node) -> str:
        return (
            "0" + node.name
            if node.name.startswith(".")
            else node.name.lstrip("0") or "0"
            if "." not in node.name
            else node.name
        )

    def _bracket(self, node: Node) -> str:
        return self.text(node.args[0])

    def _add(self, node: Node) -> str:
        terms = (f"- {self.text(arg.args[0])}" if arg.op == "neg" else f"+ {self.text(arg)}" for arg in node.args)
        return f"({' '.join(terms).removeprefix('+ ')})"

    def _neg(self, node: Node) -> str:
        return f"(-{self.text(node.args[0])})"

    def _mul(self, node: Node) -> str:
        factors = [part for arg in node.args for part in self._factors(arg)]
        shaped = [factor for factor in factors if self.meanings.is_shaped(factor)]
        if len(shaped) > 1:
            first, last = factors.index(shaped[0]), factors.index(shaped[-1])
            items = tuple(item for factor in factors[first : last + 1] for item in factor.items)
            factors[first : last + 1] = [Node("unknown", items)]
        return f"({'*'.join(map(self.text, factors))})"

    def _factors(self, node: Node) -> list[Node]:
        """In n(x + 1)^2 the power is of the bracket alone, if n is a factor."""
        call = node.args[0] if node.op == "pow" or node.name == "factorial" else node
        if call.op != "apply" or not self._is_product(call):
            return [node]
        bracket = parse(call.items[-1:])
        if call is not node:
            bracket = Node(node.op, node.items[len(call.items) - 1 :], (bracket, *node.args[1:]), node.name)
        return [call.args[0], bracket]

    def _is_product(self, call: Node) -> bool:
        head = call.args[0]
        symbol = head.args[0] if head.op == "pow" else head
        name, inner = name_of(symbol.items), readable(call.lower)
        if inner is None or inner.name == "loose" or (inner.op in ("symbol", "number") and head.op != "pow"):
            self.findings.called.add(name)
            return False
        if name in self.indices or (symbol.spelling in ("e", r"\pi") and head.op == "pow"):
            return True
        if self.meanings.has(symbol.items, "function") or _ASYMPTOTIC.fullmatch(name):
            return False
        if name in self.findings.called and name not in self.findings.alone:
            return False
        return self.meanings.is_number(symbol.items) or (
            name in self.findings.alone and name not in self.findings.called
        )

    def _div(self, node: Node) -> str:
        below = node.args[1]
        if self.meanings.is_shaped(below) or (node.items[0].text != r"\frac" and len(self._factors(below)) > 1):
            raise _UnknownError
        return f"({self.text(node.args[0])}/{self.text(below)})"

    def _pow(self, node: Node) -> str:
        if len(self._factors(node)) > 1:
            return self._mul(Node("mul", node.items, (node,)))
        if any(map(self.meanings.is_shaped, node.args)):
            raise _UnknownError
        return f"({self.text(node.args[0])}^{self.text(node.args[1])})"

    def _call(self, node: Node) -> str:
        if len(self._factors(node)) > 1:
            return self._mul(Node("mul", node.items, (node,)))
        is_set = node.name == "abs" and re.fullmatch(r"\\mathcal.*|\\Omega", node.args[0].spelling)
        if is_set and node.args[0].spelling in self.meanings.alphabets and self.distributions:
            return "alphabet"
        if is_set or any(map(self.meanings.is_shaped, node.args)) or "\\" + node.name in self.meanings.own:
            return self._unknown(Node("unknown", node.items, name="nonnegative" if node.name == "abs" else ""))
        args = [*map(self.text, node.args)]
        conventions = self.meanings.conventions
        if node.name == "root":
            if node.args[0].op != "number" or int(float(args[0])) % 2 == 0:
                return f"({args[1]}^(1/{args[0]}))"
            if args[0] != "3":
                raise _UnknownError
            return f"cbrt({args[1]})"
        if node.name == "log" and len(args) == 1:
            return self._in_base(f"log({args[0]})")
        if node.name == "exp" and conventions.exp_has_base:
            return f"({self._base()}^{args[0]})"
        return f"{node.name}({', '.join(args)})"

    def _base(self) -> str:
        if self.meanings.conventions.base:
            return self.meanings.conventions.base
        base = self.quantities.get("base", r"\text{the base of log}", frozenset(), exact=False)
        self.declared[f"{base} > 1"] = None
        return str(base)

    def _in_base(self, nats: str) -> str:
        return nats if self._base() == "e" else f"({nats}/log({self._base()}))"

    def _symbol(self, node: Node) -> str:
        name = name_of(node.items)
        if node.spelling in self.indices:
            if self.indices[name].region:
                raise _UnknownError
            return str(self.indices[name].variable)
        if node.spelling in ("e", r"\pi") and self.meanings.is_ours(node.items):
            return node.spelling.lstrip("\\")
        self.findings.alone.add(name)
        if (index := self.indices.get(self._entry(node))) is not None and index.region == "alphabet":
            return f"{self._distribution(node.items[:1])}[{index.variable}]"
        if (body := self.meanings.expansion(node)) is not None:
            self.used[name] = None
            return self.text(body)
        is_exact = not self.meanings.is_shaped(node) and name not in self.meanings.definitions
        return self.atom(node, exact=is_exact and not self.meanings.has(node.items, "function", "distribution"))

    def _unknown(self, node: Node) -> str:
        items = node.items
        if any(item.text == r"\infty" for item in items):
            raise UnreadableError("it has ∞ for a value")
        if _has_asymptotics(items):
            raise UnreadableError("it is asymptotic")
        text = self.atom(node, exact=False)
        if node.name in ("nonnegative", "Pr", "Var") or node.op == "indicator":
            self.for_all(f"{text} >= 0")
        if node.name == "Pr" or node.op == "indicator":
            self.for_all(f"{text} <= 1")
        return text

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
            self.ranges.setdefault(quantity.number, set()).update(self.open_ranges[-1:])
            if any(hole not in [str(index.variable) for index in self.indices.values()] for hole in holes):
                self.doubts.append(f"${node.spelling}$ may lie outside the range that the conditions speak of")
            return f"{quantity}[{', '.join(holes)}]"
        if not self.moments:
            self.findings.outside.add(key)
        elif self._may_be_random(node, key):
            self.findings.random.add(key)
        if key in self.findings.random:
            self.random[quantity.number] = quantity
        return str(quantity)

    def _may_be_random(self, node: Node, key: str) -> bool:
        meanings = self.meanings
        if node.op != "symbol" or meanings.has(node.items, "random", "chance"):
            return True
        if self.findings.measure and node.items[0].text in letters_in(written(self.findings.measure)):
            return True
        is_capital = bool(re.match(r"(?:\\[a-z]+\{)?[A-Z]", node.spelling))
        if meanings.is_number(node.items):
            return is_capital and key not in self.findings.outside and not meanings.has(node.items, "integer", "real")
        return is_capital or key not in self.findings.outside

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
            raise _UnknownError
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
            raise _UnknownError
        self.declared[f"{self.text(node)} integer"] = None
        return self.text(node)

    def _range(self, node: Node) -> tuple[str, str, str, str]:
        """The letter of a binder's index, the ends, and the set that they stand for, if any."""
        lower, letters = node.lower, bound_letters(node.lower)
        if len(letters) != 1 or len(lower) < 1:
            raise _UnknownError
        (letter,) = letters
        signs = [item.text for item in lower if item.text in (*EXACT, r"\in")]
        parts = split_at(lower, *EXACT, r"\in")
        if signs == ["="] and node.upper and len(parts[0]) == 1:
            return letter, self._end(parts[1]), self._end(node.upper), ""
        if signs == [r"\le", r"\le"] and len(parts[1]) == 1 and not node.upper:
            return letter, self._end(parts[0]), self._end(parts[2]), ""
        span = integer_range(parts[1]) if signs == [r"\in"] and len(parts[0]) == 1 else None
        if span and span[1] and not node.upper:
            return letter, self._end(span[0]), self._end(span[1]), ""
        is_finite = node.name in ("sum", "prod") and not node.upper and signs in ([], [r"\in"]) and len(parts[0]) == 1
        region = spell(parts[1]) if signs == [r"\in"] else ""
        if (
            not is_finite
            or re.search(r"\\mathbb|\\infty|\\dots", region)
            or letters_in(lower[1:]) & {letter, *self.indices}
        ):
            raise _UnknownError
        weights = (part for part in node.parts() if part.op in ("apply", "symbol") and self._entry(part) == letter)
        if (not region or region in self.meanings.alphabets) and next(weights, None):
            return letter, "1", "alphabet", "alphabet"
        size = self.quantities.get(
            f"size {region or letter}",
            rf"\lvert {region}\rvert" if region else rf"\#{letter}",
            frozenset(),
            exact=False,
        )
        self.declared |= dict.fromkeys([f"{size} integer", f"{size} >= 0"])
        return letter, "1", str(size), region or letter

    def _entry(self, node: Node) -> str:
        """The x of P(x) or P_x, where P is a distribution."""
        if not self.meanings.has(node.items[:1], "distribution") or len(node.items) not in (2, 3):
            return ""
        return (
            spell(node.lower)
            if node.op == "apply"
            else spell(inside(node.items[-1]))
            if node.items[1].text == "_"
            else ""
        )

    @contextmanager
    def binding(self, letter: str, low: str, high: str, region: str = "") -> Iterator[Quantity]:
        if letter in self.indices:
            raise _UnknownError
        variable = self.quantities.get(f"index {letter}", letter, frozenset(), exact=True, indices=-1)
        self.indices[letter] = _Index(variable, region)
        self.open_ranges.append((low, high))
        try:
            yield variable
        finally:
            del self.indices[letter]
            self.open_ranges.pop()

    def _binder(self, node: Node) -> str:
        if self.moments:
            raise _UnknownError
        letter, low, high, region = self._range(node)
        self.ends[low, high] = None
        with self.binding(letter, low, high, region) as index:
            return f"{node.name}({self.text(node.args[0])}, ({index}, {low}, {high}))"

    def _distribution(self, items: Items) -> str:
        if (
            not is_symbol(items)
            or self.meanings.is_number(items)
            or letters_in(items) & self.indices.keys()
            or self.moments
        ):
            raise _UnknownError
        if not self.meanings.has(items, "distribution") or name_of(items) in self.meanings.definitions:
            self.doubts.append(f"${spell(items)}$ is not said to be just any distribution")
        quantity = self.quantities.get(
            f"distribution {spell(items)}", spell(items), letters_in(items), exact=True, indices=-1
        )
        self.distributions[quantity.number] = quantity
        return str(quantity)

    def _apply(self, node: Node) -> str:
        head = node.args[0]
        if (body := self.meanings.expansion(node)) is not None and head.op == "symbol":
            self.used[name_of(head.items)] = None
            return self.text(body)
        if self._is_product(node):
            return self._mul(Node("mul", node.items, (node,)))
        index = self.indices.get(self._entry(node))
        if index is not None and index.region == "alphabet":
            return f"{self._distribution(node.items[:1])}[{index.variable}]"
        if not self.meanings.is_ours(head.items) or node.name != "(":
            raise _UnknownError
        name = re.sub(r"\\(?:operatorname|mathbb|mathcal)|[\\{}]", "", head.spelling)
        is_special = name == "Gamma" or (name == "Phi" and self.meanings.conventions.has_normal_cdf)
        if is_special and (argument := parse(node.lower)).name != "loose":
            return f"{name}({self.text(argument)})"
        try:
            return self._information(name, node.lower)
        except _UnknownError:
            is_divergence = name != "D" and any(re.fullmatch(pattern, name) for pattern in _DIVERGENCES.values())
            return self._unknown(Node("unknown", node.items, name="nonnegative" if is_divergence else ""))

    def _information(self, name: str, operand: Items) -> str:
        parts = [part for part in split_at(operand, ",", r"\|", "|", r"\mid", ";") if part]
        for ours, pattern in _DIVERGENCES.items():
            if (
                re.fullmatch(pattern, name)
                and len(parts) == 2
                and (name != "D" or len(split_at(operand, ",", ";")) == 1)
            ):
                text = f"{ours}({', '.join(map(self._distribution, parts))})"
                return self._in_base(text) if ours in ("KL", "Dmax") else text
        if name == "H" and len(parts) == 1 and self.meanings.has(operand, "distribution"):
            return self._in_base(f"H({self._distribution(operand)})")
        is_random = all(is_symbol(part) and self.meanings.has(part, "random") for part in parts)
        if name not in ("H", "I") or not parts or not is_random or self.indices or self.moments:
            raise _UnknownError
        marks = [item.text.replace(r"\mid", "|") for item in operand if item.text in (",", ";", "|", r"\mid", r"\|")]
        if (
            not re.fullmatch(r",*(\|,*)?" if name == "H" else r",*;,*(\|,*)?", "".join(marks))
            or len(marks) != len(parts) - 1
        ):
            raise _UnknownError
        with self._at_an_outcome():
            texts = [self.text(parse(part)) + mark for part, mark in zip(parts, [*marks, ""], strict=True)]
        return self._in_base(f"{name}({''.join(texts)})")

    @contextmanager
    def _at_an_outcome(self) -> Iterator[None]:
        self.moments += 1
        try:
            yield
        finally:
            self.moments -= 1

    def _moment(self, node: Node) -> str:
        findings, body, measure = self.findings, node.args[0], spell(node.lower)
        is_conditional = any(item.text in ("|", r"\mid") for item in body.items)
        is_indexed = not self.meanings.reach(node.letters).isdisjoint(self.indices)
        if (
            is_conditional
            or is_indexed
            or body.name == "loose"
            or (self.moments and measure)
            or node.items[0].text in self.meanings.own
        ):
            raise _UnknownError
        findings.measure = measure if findings.measure is None else findings.measure
        if measure != findings.measure or (node.name != "E" and self.meanings.is_shaped(body)):
            raise _UnknownError
        if measure:
            self.doubts.append(f"the distribution in ${spell(node.items[:3])}$ was not used")
        with self._at_an_outcome():
            text = self._event(body.items) if node.name == "Pr" else self.text(body)
        if not any(quantity.number in self.random for quantity in self.quantities.within(text)):
            raise _UnknownError
        return f"{node.name}[{text}]"

    def _event(self, items: Items) -> str:
        signs = [item.text for item in items if item.text in EXACT]
        sides = [readable(side) for side in split_at(items, *EXACT)]
        if not signs or any(side is None or side.name == "loose" or self.meanings.is_shaped(side) for side in sides):
            raise _UnknownError
        if any(item.text in (TEXT, r"\forall", r"\exists") for item in items):
            raise _UnknownError
        try:
            texts = [self.text(side) for side in sides if side is not None]
        except UnreadableError:
            raise _UnknownError from None
        return texts[0] + "".join(f" {EXACT[sign]} {text}" for sign, text in zip(signs, texts[1:], strict=True))

    def _indicator(self, node: Node) -> str:
        return f"indicator({self._event(node.lower)})"

    def _cases(self, node: Node) -> str:
        rows = [split_at(row, "&") for row in split_at(node.lower, ROW) if row]
        if len(rows) < 2 or any(len(row) != 2 for row in rows):
            raise _UnknownError
        plain = [
            [tuple(item for item in cell if item.text not in (",", ".", ";", TEXT)) for cell in row] for row in rows
        ]
        words = " ".join(spell([item]) for row in rows for cell in row for item in cell if item.text == TEXT)
        if plain[-1][1] or re.sub(r"\\text|if|for|when|otherwise|else|[{}\s.,]", "", words):
            raise _UnknownError
        text = self.text(parse(plain[-1][0]))
        for value, condition in reversed(plain[:-1]):
            text = f"if({self._event(condition)}, {self.text(parse(value))}, {text})"
        return text


def _has_asymptotics(items: Items) -> bool:
    for place, item in enumerate(items):
        if isinstance(item, Group):
            before = items[place - 3] if place > 2 and items[place - 2].text == "_" else items[place - 1]
            if (place and item.text == "(" and _ASYMPTOTIC.fullmatch(before.text)) or _has_asymptotics(item.items):
                return True
    return False
