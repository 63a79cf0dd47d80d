"""The part of a translation that reads expectations, events, entropies and divergences."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from symbounds.papers.formulas.atoms import AtomTranslator, UnknownError
from symbounds.papers.formulas.chains import EXACT
from symbounds.papers.formulas.divergences import DIVERGENCES, arguments_of
from symbounds.papers.formulas.facts import is_symbol, names_in, written
from symbounds.papers.formulas.groups import (
    ROW,
    TEXT,
    Group,
    Items,
    spell,
    split_at,
)
from symbounds.papers.formulas.nodes import Node, UnreadableError, parse, readable

_COIN = re.compile(r"\\operatorname\{(?:Ber|Bern|Bernoulli)\}")


class ChanceTranslator(AtomTranslator):
    def _base(self) -> str:
        if self.meanings.conventions.base:
            return self.meanings.conventions.base
        base = self.quantities.get("base", r"\text{the base of log}", frozenset(), exact=False)
        self.declared[f"{base} > 1"] = None
        return str(base)

    def _in_base(self, nats: str) -> str:
        return nats if self._base() == "e" else f"({nats}/log({self._base()}))"

    def _information(self, name: str, operand: Items) -> str:
        parts = arguments_of(operand)
        for ours, pattern in DIVERGENCES.items():
            if (
                re.fullmatch(pattern, name)
                and len(parts) == 2
                and (name != "D" or len(split_at(operand, ",", ";")) == 1)
            ):
                text = self._of_coins(ours, parts) or f"{ours}({', '.join(map(self._distribution, parts))})"
                return self._in_base(text) if ours in ("KL", "Dmax") else text
        if (order := re.fullmatch(r"D_(alpha|[2-9])", name)) and len(parts) == 2 and "," not in spell(operand):
            pair = "||".join(map(self._distribution, parts))
            written_order = written(order[1] if order[1].isdigit() else r"\alpha")
            if order[1].isdigit() or self.meanings.is_number(written_order):
                return self._in_base(f"renyi({self.text(parse(written_order))}, {pair})")
        if name == "H" and any(self.meanings.has(part, "continuous") for part in parts):
            raise UnknownError  # a differential entropy may be negative
        if name == "H" and len(parts) == 1 and self.meanings.has(operand, "distribution"):
            return self._in_base(f"H({self._distribution(operand)})")
        if name not in ("H", "I") or not parts or self.indices or self.moments:
            raise UnknownError
        marks = [item.text.replace(r"\mid", "|") for item in operand if item.text in (",", ";", "|", r"\mid", r"\|")]
        if (
            not re.fullmatch(r",*(\|,*)?" if name == "H" else r",*;,*(\|,*)?", "".join(marks))
            or len(marks) != len(parts) - 1
        ):
            raise UnknownError
        with self.at_an_outcome():
            texts = [self._observed(part, name) + mark for part, mark in zip(parts, [*marks, ""], strict=True)]
        return self._in_base(f"{name}({''.join(texts)})")

    def _observed(self, items: Items, measure: str) -> str:
        """An argument of H or I."""
        if not (is_symbol(items) and self.meanings.has(items, "random")):
            raise UnknownError
        return self.text(parse(items))

    def _of_coins(self, name: str, parts: list[Items]) -> str:
        coins = [coin for coin in map(readable, parts) if coin and coin.op == "apply"]
        biases = [parse(coin.lower) for coin in coins if _COIN.fullmatch(coin.args[0].spelling)]
        if len(biases) != 2 or name not in ("KL", "TV") or not self.meanings.is_ours(coins[0].items):
            return ""
        first, second = map(self.text, biases)
        if name == "KL" and self.quantities.within(second):  # as P << Q, so that it is finite
            self.for_all(f"{second} != 0")
            self.for_all(f"{second} != 1")
        return f"kl({first}, {second})" if name == "KL" else f"abs({first} - {second})"

    @contextmanager
    def at_an_outcome(self) -> Iterator[None]:
        self.moments += 1
        try:
            yield
        finally:
            self.moments -= 1

    def _moment(self, node: Node) -> str:
        if not self.meanings.reach(node.letters).isdisjoint(self.indices) or (self.moments and node.lower):
            raise UnknownError
        self._note_measure(node)
        with self.at_an_outcome():
            text = self._event(node.args[0].items) if node.name == "Pr" else self.text(node.args[0])
        if not any(quantity.number in self.random for quantity in self.quantities.within(text)):
            raise UnknownError
        return f"{node.name}[{text}]"

    def _note_measure(self, node: Node) -> None:
        """The expectations of a step are read only if they are plain, and under one measure."""
        findings, body, measure = self.findings, node.args[0], spell(node.lower)
        is_conditional = any(item.text in ("|", r"\mid") for item in body.items)
        if (
            is_conditional
            or body.name == "loose"
            or node.items[0].text in self.meanings.own | self.meanings.conventions.own
        ):
            raise UnknownError
        findings.measure = measure if findings.measure is None else findings.measure
        if measure != findings.measure or (node.name != "E" and self.meanings.is_shaped(body)):
            raise UnknownError
        if measure:
            self.doubts.append(f"the distribution in ${spell(node.items[:3])}$ was not used")

    def _as_moment(self, call: Node) -> Node | None:
        """A plain E[X], P(X > 0) or Cov(X, Y), of what is said to be random."""
        head, operand, meanings = call.args[0], call.lower, self.meanings
        is_random = any("random" in meanings.kinds.get(name, ()) for name in names_in(operand))
        if not is_random or not meanings.is_ours(head.items):
            return None
        if head.spelling == "P" and any(item.text in EXACT for item in operand):
            return Node("moment", call.items, (Node("event", operand),), "Pr")
        if head.spelling == "E" and (body := readable(operand)) is not None:
            return Node("moment", call.items, (body,), "E")
        parts = [spell(part) for part in split_at(operand, ",")]
        if re.fullmatch(r"\\operatorname\{[Cc]ov\}", head.spelling) and len(parts) == 2:
            centred = (rf"({part} - \mathbb{{E}}[{part}])" for part in parts)
            is_plain = all(map(is_symbol, split_at(operand, ",")))
            return Node("moment", call.items, (parse(written("".join(centred))),), "E") if is_plain else None
        return None

    def _unknown(self, node: Node) -> str:
        """The distance ‖P − Q‖₁ of two distributions is known, and so is its half."""
        norm = re.fullmatch(r"\\lVert.*\\rVert_\{(1|\\operatorname\{(?:TV|tv)\})\}", node.spelling)
        group = node.items[0] if norm and len(node.items) == 3 else None
        pair = split_at(group.items, "-") if isinstance(group, Group) else []
        if (
            norm
            and len(pair) == 2
            and all(is_symbol(each) and self.meanings.has(each, "distribution") for each in pair)
        ):
            with suppress(UnknownError):
                return f"({'2*' * (norm[1] == '1')}TV({', '.join(map(self._distribution, pair))}))"
        return super()._unknown(node)

    def _event(self, items: Items) -> str:
        signs = [item.text for item in items if item.text in EXACT]
        sides = [readable(side) for side in split_at(items, *EXACT)]
        if not signs or any(side is None or side.name == "loose" or self.meanings.is_shaped(side) for side in sides):
            raise UnknownError
        if any(item.text in (TEXT, r"\forall", r"\exists") for item in items):
            raise UnknownError
        try:
            texts = [self.text(side) for side in sides if side is not None]
        except UnreadableError:
            raise UnknownError from None
        return texts[0] + "".join(f" {EXACT[sign]} {text}" for sign, text in zip(signs, texts[1:], strict=True))

    def _indicator(self, node: Node) -> str:
        return f"indicator({self._event(node.lower)})"

    def _cases(self, node: Node) -> str:
        rows = [split_at(row, "&") for row in split_at(node.lower, ROW) if row]
        if len(rows) < 2 or any(len(row) != 2 for row in rows):
            raise UnknownError
        plain = [
            [tuple(item for item in cell if item.text not in (",", ".", ";", TEXT)) for cell in row] for row in rows
        ]
        words = " ".join(spell([item]) for row in rows for cell in row for item in cell if item.text == TEXT)
        if plain[-1][1] or re.sub(r"\\text|if|for|when|otherwise|else|[{}\s.,]", "", words):
            raise UnknownError
        text = self.text(parse(plain[-1][0]))
        for value, condition in reversed(plain[:-1]):
            text = f"if({self._event(condition)}, {self.text(parse(value))}, {text})"
        return text
