"""One side of a step as a tree. What has no sure reading becomes an "unknown" node, as small as is safe."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from symbounds.papers.formulas.groups import (
    ARGUMENT,
    MAX_NESTING,
    TEXT,
    Group,
    Item,
    Items,
    ends_operand,
    inside,
    is_letter,
    letters_in,
    spell,
    split_at,
)
from symbounds.syntax.vocabulary import ALSO_VARIABLES, FUNCTIONS

EXPECTATIONS = {r"\mathbb{E}": "E", r"\mathbf{E}": "E", r"\operatorname{E}": "E", r"\E": "E", r"\mathbb{V}": "Var"}
EXPECTATIONS |= {rf"\operatorname{{{name}}}": "Var" for name in ("Var", "var")} | {r"\mathbf{Var}": "Var"}
EXPECTATIONS |= {rf"\operatorname{{{name}}}": "Pr" for name in ("P", "Prob")}
EXPECTATIONS |= dict.fromkeys([r"\Pr", r"\mathbb{P}", r"\mathbf{Pr}", r"\mathbf{P}"], "Pr")
_INDICATORS = (r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}")
_BINDERS = {r"\sum": "sum", r"\prod": "prod", r"\max": "max", r"\min": "min", r"\sup": "max", r"\inf": "min"}
# Each acts on all the rest of its term.
_PREFIXES = re.compile(r"\\(?:sup|inf|lim|limsup|liminf|i+nt|oint|nabla|partial|det|arg|dim|deg|lg|big[a-z]+|#|Re|Im)")
_INFIXES = re.compile(r"\\(?:circ|o(?:times|dot)|top|dagger|infty|emptyset|bar|hat|tilde|mathbf|overset|%|bullet)")
# These may bind less tightly than a plus.
_LOOSE = re.compile(
    r"[,;:|]|\\(?:dots|wedge|vee|land|lor|cup|cap|setminus|oplus|[bp]?mod|mid|\||in|sim|to|[lgn]e)|[<=>]|\\[lr]vert"
)
TRANSPOSES = (r"\top", r"\dagger", r"\operatorname{T}")
_BRACKETS = ("(", "[", r"\{")


class UnreadableError(Exception):
    """A side that is no quantity at all, known or unknown."""


class _UnclearError(Exception):
    """A term that can only be taken whole."""


@dataclass(frozen=True, eq=False)
class Node:
    """``name`` is the digits of a number, the name of a function or binder, or what is known of an unknown."""

    op: str
    items: Items
    args: tuple[Node, ...] = ()
    name: str = ""
    lower: Items = ()  # the subscript of an operator
    upper: Items = ()

    @cached_property
    def spelling(self) -> str:
        return spell(self.items)

    @cached_property
    def letters(self) -> frozenset[str]:
        return letters_in(self.items)

    def parts(self) -> Iterator[Node]:
        yield self
        for arg in self.args:
            yield from arg.parts()


@lru_cache(maxsize=4096)
def parse(items: Items) -> Node:
    if not items:
        raise UnreadableError("a side is missing")
    if stray := next((item.text for item in items if _is_stray(item)), ""):
        raise UnreadableError("it has ±" if stray in (r"\pm", r"\mp") else "its brackets don't match")
    if any(_LOOSE.fullmatch(item.text) for item in items if not isinstance(item, Group)):
        return Node("unknown", items, name="loose")
    terms = [_signed(term) for term in _terms(items)]
    return terms[0] if len(terms) == 1 else Node("add", items, tuple(terms))


@lru_cache(maxsize=1024)
def readable(items: Items) -> Node | None:
    try:
        return parse(items)
    except UnreadableError:
        return None


def _is_stray(item: Item) -> bool:
    return not isinstance(item, Group) and bool(re.fullmatch(r"[][()}]|\\(?:[{}]|pm|mp|[lr](?:Vert|angle))", item.text))


def bound_letters(lower: Items) -> frozenset[str]:
    """The letters that a subscript such as i = 1 or 1 <= i <= n binds."""
    parts = split_at(lower, "<", r"\le")
    return letters_in(
        parts[1] if len(parts) > 2 else split_at(parts[0], "=", r"\in", r"\sim", ":", r"\to", ">", r"\ge")[0]
    )


def _terms(items: Items) -> list[Items]:
    """A term stays with an operator before it if it uses that operator's variable, or ends its integral."""
    cuts = [place for place in range(1, len(items)) if items[place].text in "+-" and ends_operand(items[place - 1])]
    pieces = [items[start:stop] for start, stop in zip([0, *cuts], [*cuts, len(items)], strict=True)]
    terms: list[Items] = []
    while pieces:
        bound, reach = _binds(pieces[0]), 1
        for place, piece in enumerate(pieces[1:] if bound else [], 2):
            if (bound - _binds(piece, anywhere=True)) & (
                letters_in(piece) | {"d" * (r"\operatorname{d}" in spell(piece))}
            ):
                reach = place
        terms.append(tuple(item for piece in pieces[:reach] for item in piece))
        del pieces[:reach]
    return terms


def _binds(items: Items, *, anywhere: bool = False) -> frozenset[str]:
    bound: set[str] = set()
    for place, item in enumerate(items):
        if (item.text.endswith("int") and not {"d", r"\operatorname{d}"} & letters_in(items[place:])) or (
            item.text.endswith("int") and anywhere
        ):
            bound.add("d")
        elif (item.text in _BINDERS or _PREFIXES.fullmatch(item.text)) and not item.text.endswith("int"):
            scripts = items[place + 1 : place + 5]
            bound |= {
                x for k in (0, 2) if spell(scripts[k : k + 1]) == "_" for x in bound_letters(inside(scripts[k + 1]))
            }
        elif anywhere and isinstance(item, Group):
            bound |= _binds(item.items, anywhere=True)
    return frozenset(bound)


def _signed(items: Items) -> Node:
    signs = next((place for place, item in enumerate(items) if item.text not in ("+", "-")), None)
    if signs is None or not ends_operand(items[-1]):
        if signs is not None and re.fullmatch(r"\\[A-Za-z]+", items[-1].text) and not _is_known(items[-1].text):
            raise UnreadableError(f"the command {items[-1].text} is not known")
        if signs is None or items[-1].text in ("+", "-", "/", r"\cdot", r"\times"):
            raise UnreadableError("an operand is missing")
    if sum(item.text in EXPECTATIONS or _is_operator(item.text) for item in items) > MAX_NESTING:
        raise UnreadableError(f"a term has more than {MAX_NESTING} operators")
    try:
        term = _Term(items[signs:]).product()
    except _UnclearError:
        term = Node("unknown", items[signs:], name="shaped" if r"\top" in spell(items) else "")
    return Node("neg", items, (term,)) if spell(items[:signs]).count("-") % 2 else term


def _is_operator(text: str) -> bool:
    return text in _BINDERS or (text[:1] == "\\" and text[1:] in FUNCTIONS)


def _is_known(command: str) -> bool:
    known = command in EXPECTATIONS or _is_operator(command) or command in (r"\cdot", r"\times")
    return known or bool(_PREFIXES.fullmatch(command) or _INFIXES.fullmatch(command))


class _Term:
    def __init__(self, items: Items) -> None:
        self.items, self.place = items, 0

    def peek(self, ahead: int = 0) -> str:
        return self.items[self.place + ahead].text if self.place + ahead < len(self.items) else ""

    def take(self) -> Item:
        if not self.peek():
            raise _UnclearError
        self.place += 1
        return self.items[self.place - 1]

    def since(self, start: int) -> Items:
        return self.items[start : self.place]

    def rest(self) -> Items:
        start, self.place = self.place, len(self.items)
        if start == self.place:
            raise _UnclearError
        return self.since(start)

    def terms_of(self, lower: Items) -> Items:
        """All the rest, or up to another sum over the same index, which can only be a second factor."""
        start, rest = self.place, self.rest()
        for place in range(1, len(rest) - 2):
            is_twin = spell(rest[place : place + 3]) == rf"\sum_{{{spell(lower)}}}"
            stop = place - (rest[place - 1].text in (r"\cdot", r"\times"))
            if is_twin and stop and not any(item.text in (*_BINDERS, "+", "-", "/") for item in rest[:place]):
                self.place = start + stop
                return self.since(start)
        return rest

    def product(self) -> Node:
        factors = [self.factor()]
        while self.peek():
            if self.peek() == "/":
                above = self.since(0)
                self.take()
                below = self.factor()
                if self.peek() not in ("", "/", r"\cdot", r"\times"):  # as in 1/2x
                    raise _UnclearError
                factors = [Node("div", self.since(0), (self.joined(factors, above), below))]
                continue
            if self.peek() in (r"\cdot", r"\times", "*"):
                self.take()
            elif self.peek().isdigit() and factors[-1].op == "number":
                raise _UnclearError
            elif factors[-1].op == "number" and re.match(r"\\frac\{\d+\}\{\d+\}", spell(self.items[self.place :])):
                raise _UnclearError  # a mixed number, or a product
            factors.append(self.factor())
        return self.joined(factors, self.items)

    @staticmethod
    def joined(factors: list[Node], items: Items) -> Node:
        return factors[0] if len(factors) == 1 else Node("mul", items, tuple(factors))

    def factor(self) -> Node:
        start = self.place
        node = self.primary()
        while self.peek() in ("^", "_", "!", "'"):
            mark = self.take().text
            script = inside(self.take()) if mark in "^_" else ()
            written = spell(script)
            if mark == "!" and self.peek() != "!":
                node = Node("call", self.since(start), (node,), "factorial")
            elif written == "+" and node.op == "bracket":
                node = Node("call", self.since(start), (node, Node("number", (), name="0")), "max")
            elif mark == "_" and node.op == "unknown":
                node = Node("unknown", self.since(start), name=node.name)
            elif mark == "^" and written in TRANSPOSES:
                node = Node("unknown", self.since(start), name="shaped")
            elif mark == "^" and not _is_ornament(script):
                node = Node("pow", self.since(start), (node, parse(script)))
            else:
                raise _UnclearError
        return node

    def scripts(self) -> tuple[Items, Items]:
        found: dict[str, Items] = {}
        while self.peek() in ("^", "_"):
            mark = self.take().text
            found[mark] = inside(self.take())
        return found.get("_", ()), found.get("^", ())

    def primary(self) -> Node:
        start, item = self.place, self.take()
        text = item.text
        if isinstance(item, Group):
            return self.bracket(item)
        if text.isdigit() or (text == "." and self.peek().isdigit()):
            while self.peek().isdigit() or (self.peek() in (".", "{,}") and self.peek(1).isdigit()):
                self.take()
            digits = re.sub(r"\{,\}(?=\d{3}(?!\d))", "", spell(self.since(start)))
            if not re.fullmatch(r"[0-9]*\.?[0-9]+", digits):
                raise _UnclearError
            return Node("number", self.since(start), name=digits)
        if text in (r"\frac", r"\binom", r"\sqrt", r"\root"):
            return self.fraction(text, start)
        if text in EXPECTATIONS:
            return self.expectation(EXPECTATIONS[text], start)
        if text in _INDICATORS and self.peek() in ("_", *_BRACKETS):
            event = inside(self.take() if self.peek() != "_" else (self.take(), self.take())[1])
            if len(event) == 1 and isinstance(event[0], Group):
                event = event[0].items
            if self.peek() == "(":
                self.take()
                event = ()
            return Node("indicator", self.since(start), lower=event)
        if is_letter(item):
            return self.symbol(start)
        if text in _BINDERS and (self.peek() == "_" or text in (r"\sum", r"\prod")):
            lower, upper = self.scripts()
            body = parse(self.terms_of(lower) if text == r"\sum" else self.rest())
            return Node("binder", self.since(start), (body,), _BINDERS[text], lower, upper)
        if text[1:] in FUNCTIONS and text[1:] not in ALSO_VARIABLES - {"sign"}:
            return self.function(text[1:], start)
        if _PREFIXES.fullmatch(text):
            self.rest()
            return Node("unknown", self.since(start), name="shaped" if text == r"\nabla" else "")
        if re.fullmatch(r"\\[A-Za-z@]+", text) and not _is_known(text):
            raise UnreadableError(f"the command {text} is not known")
        raise _UnclearError

    def fraction(self, command: str, start: int) -> Node:
        parts = [inside(self.take()) for _ in range(1 if command == r"\sqrt" else 2)]
        if command == r"\frac" and _is_derivative(*parts):  # which may act on what follows
            self.place = len(self.items)
            return Node("unknown", self.since(start))
        args = tuple(map(parse, parts))
        if command == r"\frac":
            return Node("div", self.since(start), args)
        return Node("call", self.since(start), args, {r"\binom": "binomial"}.get(command, command[1:]))

    def bracket(self, group: Group) -> Node:
        rounding = {r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
        if group.text in rounding:
            return Node("call", (group,), (parse(group.items),), rounding[group.text])
        if group.text == r"\lVert":
            return Node("unknown", (group,), name="nonnegative")
        if group.text in ("begin cases", "begin dcases"):
            return Node("cases", (group,), lower=group.items)
        if group.text == TEXT and self.peek() == "(":
            return Node("unknown", (group, self.take()))
        if group.text + group.closing not in ("()", "[]", r"\{\}", ARGUMENT + ")", "{}") or not group.items:
            return Node("unknown", (group,), name="shaped" if "matrix" in group.text else "")
        inner = parse(group.items)
        if inner.name == "loose" or (group.text in ("[", r"\{") and inner.op in ("symbol", "number")):
            return Node("unknown", (group,), name="shaped")
        return Node("bracket", (group,), (inner,))

    def symbol(self, start: int) -> Node:
        """A letter with its ornaments, and the bracket after it, if any, which may hold arguments or a factor."""
        power: Items = ()
        name = list(self.since(start))
        while self.peek() in ("_", "^", "'"):
            mark = self.take()
            script: Items = (self.take(),) if mark.text != "'" else ()
            if mark.text == "^" and spell(inside(script[0])) in TRANSPOSES:
                self.scripts()
                return Node("unknown", self.since(start), name="shaped")
            if mark.text == "^" and not _is_ornament(inside(script[0])):
                if power:
                    raise _UnclearError
                power = inside(script[0])
            else:
                name += [mark, *script]
        node = Node("symbol", tuple(name))
        if power:
            node = Node("pow", self.since(start), (node, parse(power)))
        is_word = bool(re.fullmatch(r"\\operatorname\{.*", name[0].text))
        if self.peek() in ("(", "[") or (self.peek() == r"\{" and is_word):
            bracket = self.take()
            assert isinstance(bracket, Group)
            return Node("apply", self.since(start), (node,), bracket.text, bracket.items)
        if is_word and self.peek() not in ("", "/", r"\cdot", r"\times"):  # as in tr AB
            self.rest()
            return Node("unknown", self.since(start))
        return node

    def function(self, name: str, start: int) -> Node:
        base, power = self.scripts()
        if (base and name != "log") or (power and not spell(power).isdigit()):
            raise _UnclearError
        following = self.items[self.place] if self.peek() else None
        if isinstance(following, Group) and following.text in _BRACKETS:
            self.take()
            args = [parse(part) for part in split_at(following.items, ",")]
            if self.peek() in ("^", "!", "(") and name in ("log", "ln"):  # inside the logarithm, or outside?
                raise _UnclearError
        else:
            args = [self.bare_argument()]
        row = FUNCTIONS[name]
        if not row.fewest <= len(args) <= (1 if name == "log" else row.most or len(args)):
            raise _UnclearError
        node = Node("call", self.since(start), (*args, *([parse(base)] if base else [])), name)
        return Node("pow", self.since(start), (node, parse(power))) if power else node

    def bare_argument(self) -> Node:
        r"""One factor, or a number and a letter as in \log 2n, with nothing after it that might belong to it."""
        start, factors = self.place, [self.factor()]
        if factors[0].op == "number" and self.peek() and is_letter(self.items[self.place]):
            factors.append(self.factor())
        name = self.peek(self.peek() == "/")[1:]
        is_function = name in FUNCTIONS and name not in ALSO_VARIABLES
        if not (self.peek() in ("", r"\cdot", r"\times", r"\sum") or is_function):
            raise _UnclearError
        return self.joined(factors, self.since(start))

    def expectation(self, name: str, start: int) -> Node:
        lower, upper = self.scripts()
        if self.peek() in _BRACKETS:
            group = self.take()
            assert isinstance(group, Group)
            operand = group.items
            if name == "E" and group.text == "(" and self.peek() in ("^", *_BRACKETS):
                raise _UnclearError
        else:
            first = self.place
            self.factor()
            operand = self.since(first)
            if self.peek() not in ("", "/", r"\cdot", *EXPECTATIONS):
                self.rest()
                return Node("unknown", self.since(start))
        if upper:
            raise _UnclearError
        body = Node("event", operand) if name == "Pr" else parse(operand)
        return Node("moment", self.since(start), (body,), name, lower)


def _is_ornament(script: Items) -> bool:
    """Whether a superscript is part of a name, as in x^* and x^{(t)}."""
    if len(script) != 1:
        return not script or script[0].text in (r"\prime", r"\otimes")
    text = script[0].text
    if isinstance(script[0], Group) and text == "(":
        return not any(item.text in "+-/" for item in script[0].items) or len(script[0].items) == 3
    return text in ("*", "+", "-", r"\circ", r"\perp", r"\infty", TEXT) or text.startswith(r"\operatorname")


def _is_derivative(above: Items, below: Items) -> bool:
    are_marked = all(part and part[0].text in ("d", r"\partial", r"\operatorname{d}") for part in (above, below))
    return are_marked and len(below) > 1 and below[1].text not in "+-^_"
