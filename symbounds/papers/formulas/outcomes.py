"""The closer reading of chance: expectations that meet sums, and the entropies of what is not said to be random."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from symbounds.papers.formulas.atoms import UnknownError
from symbounds.papers.formulas.chains import EXACT
from symbounds.papers.formulas.coordinates import CoordinateTranslator
from symbounds.papers.formulas.facts import is_symbol, name_of, written
from symbounds.papers.formulas.groups import TEXT, Group, Items, letters_in, spell, split_at, tokens_in
from symbounds.papers.formulas.nodes import EXPECTATIONS, Node, parse

_NO_EVENTS = frozenset([*EXACT, ",", ":", TEXT, r"\in", r"\exists", r"\forall"])
_BIG = {r"\bigcup": r"\max", r"\bigcap": r"\min"}


class CloserTranslator(CoordinateTranslator):
    outcome = ""  # the letter of the innermost sum over outcomes
    has_bare_values = False  # of random quantities, outside every expectation
    varying = 0  # how many random quantities have been met

    def _moment(self, node: Node) -> str:
        if node.name == "Pr" and _NO_EVENTS.isdisjoint(item.text for item in node.args[0].items):
            node = replace(node, name="E", args=(Node("happening", node.args[0].items),))
        reach = self.meanings.reach(node.letters)
        meets_sum = not reach.isdisjoint(self.indices) or self._has_sum(node.args[0].items)
        if meets_sum and self.is_claim:
            self.findings.has_outcomes = self.findings.is_a_guess = True
        if not self.findings.has_outcomes:
            return super()._moment(node)
        if self.moments or (self.outcome and node.lower) or not letters_in(node.lower).isdisjoint(self.indices):
            raise UnknownError
        self._note_measure(node)
        body, before = node.args[0], self.varying
        if node.name == "Pr":
            text = self._mean(lambda: f"indicator({self._event(body.items)})")
        elif node.name == "Var":
            text = self._mean(lambda: f"({self.text(body)} - {self._mean(lambda: self.text(body))})^2")
        else:
            text = self._mean(lambda: self.text(body))
        if self.varying == before:
            raise UnknownError
        return text

    def _happening(self, node: Node) -> str:
        text = self._occurs(node.items)
        self.is_closer = self.findings.is_a_guess = True
        return text

    def _occurs(self, items: Items) -> str:
        """1 where an event happens, and else 0."""
        unions, meets = split_at(items, r"\cup"), split_at(items, r"\cap")
        is_big = bool(items) and items[0].text in _BIG
        if not items or (unions[1:] and meets[1:]) or (is_big and (unions[1:] or meets[1:])):
            raise UnknownError
        if unions[1:] or meets[1:]:
            name, parts = ("max", unions) if unions[1:] else ("min", meets)
            return f"{name}({', '.join(map(self._occurs, parts))})"
        if is_big:
            node = parse((*written(_BIG[items[0].text]), *items[1:]))
            if node.op != "binder" or not self.outcome:
                raise UnknownError
            return self._over_range(node, lambda: self._occurs(node.args[0].items))
        if spell(items[-2:]) in ("^{c}", r"^{\complement}", r"^{\operatorname{c}}"):
            return f"(1 - {self._occurs(items[:-2])})"
        if len(items) == 1 and isinstance(items[0], Group) and items[0].text in ("(", r"\{"):
            inner = items[0].items
            is_relation = any(item.text in EXACT for item in inner)
            return f"indicator({self._event(inner)})" if is_relation else self._occurs(inner)
        if not is_symbol(items):
            raise UnknownError
        return f"indicator({self.atom(Node('unknown', items), exact=False)} > 0)"

    def _observed(self, items: Items, measure: str) -> str:
        """Even Xⁿ or f(X) is some random variable. A quantum or differential entropy is not ours."""
        conventions = self.meanings.conventions
        is_shannons = measure == "I" or (conventions.has_entropy and not conventions.has_other_entropies)
        is_capital = any(letter.isupper() or letter.endswith("}") for letter in letters_in(items))
        if (
            not (is_shannons and is_capital)
            or conventions.has_complex_vectors
            or self.meanings.has(items, "distribution")
        ):
            return super()._observed(items, measure)
        self.is_closer = self.findings.is_a_guess = True
        is_plain = is_symbol(items) and name_of(items) not in self.meanings.definitions
        return self.atom(parse(items) if is_plain else Node("unknown", items), exact=is_plain)

    def _has_sum(self, items: Items) -> bool:
        reach = self.meanings.reach(letters_in(items))
        defined = [fact.right for fact in self.meanings.definitions.values() if fact.left[0].text in reach]
        text = "".join(map(spell, [items, *defined]))
        return any(
            mark in text for mark in (r"\sum", r"\prod", *_BIG, r"\max_", r"\min_", r"\langle", r"\top", r"\lVert")
        )

    def _mean(self, body: Callable[[], str]) -> str:
        size, outer = self._size("outcomes"), self.outcome
        chances = self.quantities.get(
            "chances", r"\text{the chance of an outcome}", frozenset(), exact=False, indices=1
        )
        with self._spare_index("1", size, "outcomes") as (letter, span):
            chance = f"{chances}[{self.indices[letter].variable}]"
            self.declared |= dict.fromkeys([f"all({chance} >= 0, {span})", f"sum({chance}, {span}) == 1"])
            self.outcome = letter
            try:
                return f"sum({chance}*{body()}, {span})"
            finally:
                self.outcome = outer

    def _range(self, node: Node) -> tuple[str, str, str, str]:
        """Under an expectation, a set or the end of a range may be random."""
        outer, self.outcome = self.outcome, ""
        try:
            found = super()._range(node)
        finally:
            self.outcome = outer
        ends = [(token,) for token in tokens_in((*node.lower, *node.upper))]
        is_fixed = not any(self.meanings.has(end, "random", "chance") or end[0].text == r"\tau" for end in ends)
        if outer and (found[3] not in ("", "alphabet") or not is_fixed):
            raise UnknownError
        return found

    def atom(self, node: Node, *, exact: bool) -> str:
        if not self.findings.has_outcomes or self.moments:
            return super().atom(node, exact=exact)
        key = spell(self._with_holes(node.items, [], distinct=exact))
        is_constant = node.op == "moment" and not node.lower and not {"|", r"\mid", r"\lvert"} & {*_texts(node.items)}
        if self.outcome and not is_constant and self._may_be_random(node, key):
            self.findings.varying.add(key)
        elif not self.outcome and self.shows_constants:
            self.findings.outside.add(key)
        if key not in self.findings.varying:
            return super().atom(node, exact=exact)
        self.varying += 1
        if not self.outcome:
            self.has_bare_values = True
            return super().atom(replace(node, op="unknown"), exact=False)
        return super().atom(Node("unknown", (*node.items, *written(f"({self.outcome})"))), exact=False)

    def relation(self, left: Items, sign: str, right: Items) -> str:
        """A condition on random quantities holds at every outcome."""
        self.has_bare_values = False
        text = super().relation(left, sign, right)
        if self.is_claim or not self.has_bare_values or not EXPECTATIONS.keys().isdisjoint(_texts((*left, *right))):
            return text
        with self._spare_index("1", self._size("outcomes"), "outcomes") as (self.outcome, span):
            try:
                return f"all({super().relation(left, sign, right)}, {span})"
            finally:
                self.outcome = ""


def _texts(items: Items) -> list[str]:
    return [token.text for token in tokens_in(items)]
