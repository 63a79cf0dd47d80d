"""A closer reading, for a step that its unknown quantities leave open: norms and expectations become sums."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from symbounds.papers.formulas.atoms import Findings, UnknownError
from symbounds.papers.formulas.facts import name_of, written
from symbounds.papers.formulas.groups import Group, Item, Items, is_letter, spell
from symbounds.papers.formulas.nodes import Node, parse
from symbounds.papers.formulas.translation import Translator
from symbounds.papers.formulas.vectors import Form, VectorMeanings, norm_of

# Others, such as those of 0 and p, may not be norms.
_NORMS = ("", "1", "2", r"\infty", "F", "*", "op", "nuc", "TV")
_SHAPES = {"1": "sum(abs({}), {})", "2": "sum({}^2, {})", r"\infty": "max(abs({}), {})"}


@dataclass
class CloserFindings(Findings):
    spare: tuple[str, ...] = ()  # letters that the step and its conditions leave free
    vectors: set[str] = field(default_factory=set)
    varying: set[str] = field(default_factory=set)  # what differs from one outcome to the next
    has_outcomes: bool = False
    is_a_guess: bool = False  # at a law or a bracket, so that a counterexample shows nothing
    has_product: bool = False
    has_any_norm: bool = False  # so that a counterexample shows only that some norm fails


class CoordinateTranslator(Translator):
    meanings: VectorMeanings
    findings: CloserFindings

    def _mul(self, node: Node) -> str:
        return self._unknown(node) if self.meanings.product(node) else super()._mul(node)

    def _pow(self, node: Node) -> str:
        text = super()._pow(node)
        is_squared = norm_of(node.args[0]) and node.args[1].spelling == "2" and text.startswith("(sqrt(")
        return text.removeprefix("(sqrt").removesuffix("^2)") if is_squared else text

    def _unknown(self, node: Node) -> str:
        try:
            if (bracketed := _with_logarithms_closed(node.items)) != node.items:
                self.is_closer = self.findings.is_a_guess = True
                return self.text(parse(bracketed))
            if self.moments:
                raise UnknownError
            if product := self.meanings.product(node):
                self.findings.has_product = True
                with self._coordinate("") as (letter, span):
                    left, right = (self._entry_of(form, letter, "") for form in (product.left, product.right))
                return f"sum({left}*{right}, {span})"
            if (norm := norm_of(node)) is not None:
                return self._norm(*norm)
        except UnknownError:
            pass
        return super()._unknown(node)

    def _norm(self, items: Items, order: str) -> str:
        symbols = [part for part in parse(items).parts() if part.op == "symbol"]
        if order in _SHAPES and symbols and all(self.meanings.has(each.items, "distribution") for each in symbols):
            with self._spare_index("1", "alphabet", "alphabet") as (letter, span):
                return _rooted(order, _SHAPES[order].format(self.text(parse(_at(items, letter))), span))
        form = self.meanings.form(items)
        is_own = "norms" in self.meanings.conventions.own or (not order and r"\lVert" in self.meanings.own)
        if form is None or order not in _NORMS or is_own:
            raise UnknownError
        known = self._known_order(form, order)
        # By the Hahn–Banach theorem, any norm of finitely many vectors is the largest of some linear functionals.
        family = "" if known else f"norm {order}"
        self.findings.has_any_norm |= not known
        with self._coordinate(family) as (letter, span):
            return _rooted(known, _SHAPES[known or r"\infty"].format(self._entry_of(form, letter, family), span))

    def _known_order(self, form: Form, order: str) -> str:
        """Which ℓp norm it is, if that is plain. Those of matrices and of functions are others."""
        meanings, conventions = self.meanings, self.meanings.conventions
        if order == "F":
            return "2"
        if not meanings.is_vector(form):
            return ""
        if not order:
            is_euclidean = self.findings.has_product or conventions.has_euclidean_norm
            return "2" if is_euclidean and not conventions.has_other_norms else ""
        is_said = any(meanings.has(atom.items, "vector") for atom in form.atoms()) and r"\lVert" not in meanings.own
        return order if order == "2" or (order in _SHAPES and is_said) else ""

    @contextmanager
    def _spare_index(self, low: str, high: str, region: str) -> Iterator[tuple[str, str]]:
        letter = next((letter for letter in self.findings.spare if letter not in self.indices), None)
        if letter is None:
            raise UnknownError
        self.is_closer = True
        self.spare_ranges |= {(low, high)} if region else set()
        with self.binding(letter, low, high, region) as index:
            yield letter, f"({index}, {low}, {high})"

    def _size(self, what: str) -> str:
        return self._size_of(what, rf"\text{{{what}}}", least=1)

    def _dimension(self) -> Items:
        """The d of ℝ^d, if every vector of the step is a plain letter that is said to lie there."""
        said = {spell(self.meanings.dimensions.get(vector, ())) for vector in self.findings.vectors}
        are_plain = all(len(written(vector)) == 1 for vector in self.findings.vectors)
        return written(min(said)) if len(said) == 1 and are_plain else ()

    @contextmanager
    def _coordinate(self, family: str) -> Iterator[tuple[str, str]]:
        dimension = () if family else self._dimension()
        if dimension:
            high = self._end(dimension)
            self.declared[f"{high} >= 1"] = None
        else:
            high = self._size(f"functionals of the {family.strip()}" if family else "coordinates")
        with self._spare_index("1", high, "" if dimension else family or "coordinates") as opened:
            yield opened

    def _entry_of(self, form: Form, letter: str, family: str) -> str:
        node = form.node
        if form.by is not None:
            if not form.by.letters.isdisjoint(self.indices):  # it may hold at one value of the index only
                raise UnknownError
            self.substituted[form.by] = None
        if form.op == "binder":
            return self._over_range(node, lambda: self._entry_of(form.parts[0], letter, family))
        if form.op != "atom":
            parts = [self._entry_of(part, letter, family) for part in form.parts]
            if form.op in ("mul", "div"):
                return f"({self.text(node)}*{parts[0]})" if form.op == "mul" else f"({parts[0]}/{self.text(node)})"
            return f"(-{parts[0]})" if form.op == "neg" else f"({' + '.join(parts)})"
        if node.spelling == "0":
            return "0"
        self.findings.vectors.add(node.spelling)
        subscript = written(f"_{{{letter}}}")
        is_entry = not family and self._dimension() and not self.meanings.is_shaped(parse((*node.items, *subscript)))
        if is_entry and name_of(node.items) not in self.meanings.definitions:
            return self.atom(parse((*node.items, *subscript)), exact=True)
        return self.atom(Node("unknown", (Group("(", node.items, ")"), *subscript)), exact=False)


def _with_logarithms_closed(items: Items) -> Items:
    """8 ln N/T is nearly always 8 ln(N)/T, though ln 1/δ is not."""
    return tuple(
        Group("(", (item,), ")")
        if is_letter(item)
        and spell(items[place - 1 : place]) in (r"\ln", r"\log")
        and spell(items[place + 1 : place + 2]) == "/"
        else item
        for place, item in enumerate(items)
    )


def _rooted(order: str, text: str) -> str:
    return f"sqrt({text})" if order == "2" else text


def _at(items: Items, letter: str) -> Items:
    """With each distribution's entry in its place."""
    result: list[Item] = []
    for place, item in enumerate(items):
        is_script = place > 1 and items[place - 1].text == "_"
        result.append(
            replace(item, items=_at(item.items, letter)) if isinstance(item, Group) and not is_script else item
        )
        is_whole = is_letter(item) or is_script
        if is_whole and spell(items[place + 1 : place + 2]) not in ("_", "'"):
            result += written(f"({letter})")
    return tuple(result)
