"""Vectors as linear forms, and the products and norms that make numbers of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbounds.papers.formulas.atoms import MAX_PARTS
from symbounds.papers.formulas.conventions import Conventions
from symbounds.papers.formulas.facts import Fact, name_of
from symbounds.papers.formulas.groups import Group, Item, Items, inside, is_letter, spell, split_at
from symbounds.papers.formulas.meanings import Meanings
from symbounds.papers.formulas.nodes import TRANSPOSES, Node, UnreadableError, readable

_COEFFICIENTS = (r"\eta", r"\alpha", r"\gamma", r"\lambda")
_SMALL = re.compile(r"(?:\\[a-z]+\{)*\\?[a-z]+\}*")
# Of the outline of a factor: v is a small letter, M a capital, s a script and b a bracket.
_ONE_VECTOR = re.compile(r"(?:∇s*[vM]|v)s*b?")
_IMAGE = re.compile(rf"(?:Ms*)*{_ONE_VECTOR.pattern}")


@dataclass(frozen=True)
class Form:
    """``op`` is add, neg, mul or div (by the number ``node``), binder, or atom. It may come ``by`` an equation."""

    op: str
    node: Node
    parts: tuple[Form, ...] = ()
    by: Fact | None = None

    def atoms(self) -> Iterator[Node]:
        if self.op == "atom":
            yield self.node
        for part in self.parts:
            yield from part.atoms()


@dataclass(frozen=True)
class Product:
    left: Form
    right: Form


def norm_of(node: Node) -> tuple[Items, str] | None:
    """What is inside a norm, and its subscript."""
    group, script = node.items[0] if node.items else None, node.items[1:]
    if node.op != "unknown" or not isinstance(group, Group) or group.text != r"\lVert":
        return None
    if script and (len(script) != 2 or script[0].text != "_"):
        return None
    return group.items, re.sub(r"\\operatorname\{(.*)\}", r"\1", spell(inside(script[1]))) if script else ""


class VectorMeanings(Meanings):
    """``alone`` are the names that stand as numbers somewhere in the step."""

    def __init__(
        self, link: Fact, facts: Sequence[Fact], soft: Sequence[Fact], conventions: Conventions, alone: set[str]
    ) -> None:
        super().__init__(link, facts, soft, conventions)
        self.alone, self.forms = alone, 0
        self.dimensions = {spell(fact.left): fact.right for fact in facts if fact.kind == "shaped" and fact.right}
        self.equations = {
            spell(fact.left): fact
            for fact in facts
            if fact.kind in ("relation", "definition") and fact.sign in ("=", ":=")
            if fact.head and spell(fact.left) not in spell(fact.right)
        }

    def is_shaped(self, node: Node, depth: int = 0) -> bool:
        return super().is_shaped(node, depth) and (depth > 8 or self.product(node) is None)

    def is_scalar(self, node: Node) -> bool:
        if node.op == "symbol":
            name, conventions = name_of(node.items), self.conventions
            if node.spelling in self.divisors:
                return True
            if (
                self.has(node.items, "shaped", "function", "element")
                or name in conventions.shaped | conventions.matrices
            ):
                return False
            is_small = bool(_SMALL.fullmatch(node.items[0].text)) and not Meanings.is_shaped(self, node)
            is_custom = name in self.alone or node.items[0].text in _COEFFICIENTS
            is_small &= not self.has(node.items, "described")
            body = self.definitions.get(name)
            is_plain = body is None or not any(each in conventions.shaped for each in map(name_of, zip(body.right)))
            return is_plain and (self.is_number(node.items) or (is_small and is_custom))
        if node.op == "apply":
            head, inner = node.args[0], readable(node.lower)
            is_sure = self.is_number(head.items) or name_of(head.items) in self.alone
            return (
                is_sure and self.is_scalar(head) and inner is not None and inner.op == "add" and self.is_scalar(inner)
            )
        if node.op in ("add", "neg", "mul", "div", "pow", "bracket") or node.name in ("sqrt", "abs"):
            return all(map(self.is_scalar, node.args))
        return node.op == "number" or norm_of(node) is not None

    def _peeled(self, items: Items) -> tuple[Node | None, Items]:
        """The numbers that a term begins with, and the rest of it."""
        if any(item.text == "/" for item in items):
            return None, items
        for cut in range(min(len(items) - 1, 30), 0, -1):
            first, last = items[cut].text, items[cut - 1]
            if first in ("^", "_", "'", "!", "{", ".") or first.isdigit():
                continue
            node = readable(items[:cut])
            if node is None or last.text in ("^", "_") or not self.is_scalar(node):
                continue
            symbol = (node.args[-1] if node.op == "mul" else node).items
            is_sure = self.is_number(symbol) or name_of(symbol) in self.alone
            inner = readable(group.items) if isinstance(group := items[cut], Group) and first in "([" else None
            if first in "([" and is_letter(symbol[0]) and not (is_sure and inner and inner.op == "add"):
                continue  # it may be a function
            return node, items[cut + (first == r"\cdot") :]
        return None, items

    def form(self, items: Items, depth: int = 0) -> Form | None:
        node, self.forms = readable(items), self.forms + 1
        if self.forms > MAX_PARTS:
            raise UnreadableError("it is too large, with its vectors written out")
        if node is None or node.name == "loose" or depth > 12 or spell(items) == r"\cdot":
            return None
        op, operands, by = "", [arg.items for arg in node.args], None
        if node.op in ("add", "neg", "bracket"):
            op = "neg" if node.op == "neg" else "add"
        elif node.op == "binder" and node.name == "sum":
            op = "binder"
        elif node.op == "div" and self.is_scalar(node.args[1]):
            op, node, operands = "div", node.args[1], operands[:1]
        elif (peeled := self._peeled(items))[0] is not None:
            op, node, operands = "mul", peeled[0], [peeled[1]]
        elif (by := self.equations.get(node.spelling)) is not None:
            op, operands = "add", [by.right]
        parts = [self.form(operand, depth + 1) for operand in operands] if op else []
        if not op or None in parts:
            return Form("atom", readable(items) or node)
        return Form(op, node, tuple(part for part in parts if part), by)

    def is_vector(self, form: Form) -> bool:
        """Whether it looks like no matrix."""
        return all(_IMAGE.fullmatch(self._outline(atom.items)) or atom.spelling == "0" for atom in form.atoms())

    def _outline(self, items: Items) -> str:
        outline = ""
        for place, item in enumerate(items):
            script = spell(inside(item)) if place and items[place - 1].text in "^_" else None
            if script is not None:
                is_row_or_hessian = script in (*TRANSPOSES, "T") or outline.rstrip("s").endswith("∇")
                outline += "?" if items[place - 1].text == "^" and is_row_or_hessian else "s"
            elif is_letter(item):
                is_small = _SMALL.fullmatch(item.text) and not self.has(items[place:], "matrix")
                outline += "v" if is_small else "M"
            elif item.text not in "^_":
                outline += {"'": "s", "(": "b", r"\nabla": "∇"}.get(item.text, "?")
        return outline

    def product(self, node: Node) -> Product | None:
        """⟨x, y⟩, or 2 xᵀ A y."""
        items = node.items
        if node.op not in ("mul", "unknown") or self.conventions.has_complex_vectors:
            return None
        if len(items) == 1 and isinstance(items[0], Group) and items[0].text == r"\langle":
            pair = [self.form(part) for part in split_at(items[0].items, ",")]
            is_ours = len(pair) == 2 and "products" not in self.conventions.own
            return Product(pair[0], pair[1]) if is_ours and pair[0] and pair[1] else None
        marks = [k for k in range(1, len(items) - 2) if items[k].text == "^" and _is_transpose(items[k + 1])]
        if not marks:
            return None
        column = self._peeled(items[: marks[0]])[1]
        is_single = (len(column) == 1 and column[0].text in "([") or _ONE_VECTOR.fullmatch(self._outline(column))
        left, right = self.form(items[: marks[0]]), self.form(items[marks[0] + 2 :])
        if not (is_single and left and right and self.is_vector(left) and self.is_vector(right)):
            return None
        is_power = spell(inside(items[marks[0] + 1])) == "T" and not all(
            Meanings.is_shaped(self, atom) for atom in left.atoms()
        )
        return None if is_power else Product(left, right)


def _is_transpose(script: Item) -> bool:
    return isinstance(script, Group) and spell(script.items) in (*TRANSPOSES, "T")
