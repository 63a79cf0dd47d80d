"""Trees as the plain text that the strict reader takes. What has no sure meaning becomes a variable of its own."""

from __future__ import annotations

import re
from contextlib import suppress

from symbounds.papers.formulas.atoms import ASYMPTOTIC, UnknownError
from symbounds.papers.formulas.chance import ChanceTranslator
from symbounds.papers.formulas.divergences import arguments_of, is_divergence, plain_name, usual_name
from symbounds.papers.formulas.facts import name_of
from symbounds.papers.formulas.groups import split_at
from symbounds.papers.formulas.meanings import bound_in
from symbounds.papers.formulas.nodes import Node, UnreadableError, parse, readable


class Translator(ChanceTranslator):
    """Each kind of node has a method of its name."""

    def _number(self, node: Node) -> str:
        return re.sub(r"^0+(?=[0-9])", "", "0" + node.name)

    def _bracket(self, node: Node) -> str:
        return self.text(node.args[0])

    def _add(self, node: Node) -> str:
        terms = (f"- {self.text(arg.args[0])}" if arg.op == "neg" else f"+ {self.text(arg)}" for arg in node.args)
        return f"({' '.join(terms).removeprefix('+ ')})"

    def _neg(self, node: Node) -> str:
        return f"(-{self.text(node.args[0])})"

    def _mul(self, node: Node) -> str:
        if (body := self.meanings.starred(node)) is not None:
            self.used["*"] = None
            return self.text(body)
        factors = [part for arg in node.args for part in self._factors(arg)]
        shaped = [factor for factor in factors if self.meanings.is_shaped(factor)]
        if any(factor.items[0].text.isupper() for factor in shaped):  # a capital beside a matrix may be one too
            shaped = [factor for factor in factors if factor in shaped or self._is_bare_capital(factor)]
        functions = [factor for factor in factors if self.meanings.has(factor.items, "function")]
        marks = {item.text for item in node.items}
        if len(shaped + functions) > 1 and not marks.isdisjoint(("*", r"\times")):
            raise UnknownError  # a convolution or a cross product
        symbols = [each for each in factors if each.op == "symbol" and not self.meanings.is_number(each.items)]
        were_vectors = [each for each in symbols if name_of(each.items) in self.meanings.conventions.ever_shaped]
        if r"\cdot" in marks and len(symbols) == len(factors) == 2 and were_vectors:
            raise UnknownError  # a dot product
        if "*" in marks and not any(factor.op == "number" and factor.name.isdigit() for factor in factors):
            raise UnknownError  # of two probabilities, it is their binary convolution
        if len(shaped) > 1:
            first, last = factors.index(shaped[0]), factors.index(shaped[-1])
            items = tuple(item for factor in factors[first : last + 1] for item in factor.items)
            factors[first : last + 1] = [Node("unknown", items)]
        return f"({'*'.join(map(self.text, factors))})"

    def _is_bare_capital(self, node: Node) -> bool:
        return node.op == "symbol" and node.items[0].text.isupper() and not self.meanings.is_number(node.items)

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
        terms = [term.args[0] if term.op == "neg" else term for term in inner.args] if inner.op == "add" else []
        if call.name == "(" and any(term.spelling == head.spelling for term in terms):  # as in p(1 - p)
            return True
        is_defined = name in self.meanings.definitions and not self.meanings.is_number(symbol.items)
        if is_defined:
            return False
        if name in self.indices or (symbol.spelling in ("e", r"\pi") and head.op == "pow"):
            return True
        if self.meanings.has(symbol.items, "function") or ASYMPTOTIC.fullmatch(name):
            return False
        if name in self.findings.called and name not in self.findings.alone:
            return False
        return self.meanings.is_number(symbol.items) or (
            name in self.findings.alone and name not in self.findings.called
        )

    def _div(self, node: Node) -> str:
        below = node.args[1]
        if self.meanings.is_shaped(below) or (node.items[0].text != r"\frac" and len(self._factors(below)) > 1):
            raise UnknownError
        return f"({self.text(node.args[0])}/{self.text(below)})"

    def _pow(self, node: Node) -> str:
        if len(self._factors(node)) > 1:
            return self._mul(Node("mul", node.items, (node,)))
        is_iterate = node.args[0].spelling in self.meanings.conventions.iterates and node.args[1].spelling != "2"
        if is_iterate or any(map(self.meanings.is_shaped, node.args)):
            raise UnknownError
        return f"({self.text(node.args[0])}^{self.text(node.args[1])})"

    def _call(self, node: Node) -> str:
        if len(self._factors(node)) > 1:
            return self._mul(Node("mul", node.items, (node,)))
        is_set = node.name == "abs" and re.fullmatch(r"\\mathcal.*|\\Omega", node.args[0].spelling)
        if is_set and self.findings.alphabets == {node.args[0].spelling}:
            return "alphabet"
        if node.name == "abs" and (region := node.args[0].spelling) in self.findings.regions:
            return self._size_of(region, region)
        if is_set or any(map(self.meanings.is_shaped, node.args)) or "\\" + node.name in self.meanings.own:
            is_size = node.name == "abs" and not any(map(self.meanings.is_matrix, node.parts()))  # no determinant
            return self._unknown(Node("unknown", node.items, name="nonnegative" if is_size else ""))
        if node.name == "sqrt" and re.fullmatch(r"-[0-9]+", node.args[0].spelling):
            raise UnreadableError("it has complex numbers")
        args = [*map(self.text, node.args)]
        conventions = self.meanings.conventions
        if node.name == "root":
            if node.args[0].op != "number" or args[0][-1] in "02468":
                return f"({args[1]}^(1/{args[0]}))"
            if args[0] != "3":
                raise UnknownError
            return f"cbrt({args[1]})"
        if node.name == "log" and len(args) == 1:
            return self._in_base(f"log({args[0]})")
        if node.name == "exp" and conventions.exp_has_base:
            return f"({self._base()}^{args[0]})"
        return f"{node.name}({', '.join(args)})"

    def _symbol(self, node: Node) -> str:
        name = name_of(node.items)
        if node.spelling in self.indices:
            if self.indices[name].region:
                raise UnknownError
            return str(self.indices[name].variable)
        if node.spelling in ("e", r"\pi") and self.meanings.is_ours(node.items):
            return node.spelling.lstrip("\\")
        if name == "i" and self.meanings.conventions.has_complex_numbers and not self.meanings.is_number(node.items):
            raise UnreadableError("it may have complex numbers")
        self.findings.alone.add(name)
        if (index := self.indices.get(self._entry(node))) is not None and index.region == "alphabet":
            return f"{self._distribution(node.items[:1])}[{index.variable}]"
        if (body := self.meanings.expansion(node)) is not None:
            self.used[name] = None
            with self.hiding(bound_in(body.items) - self.meanings.reach(node.letters)):
                return self.text(body)
        is_exact = not self.meanings.is_shaped(node) and name not in self.meanings.definitions
        is_exact &= not re.match(r"\\operatorname\{[^}]{2}", name) or self.meanings.is_number(node.items)  # a word
        return self.atom(node, exact=is_exact and not self.meanings.has(node.items, "function", "distribution"))

    def _apply(self, node: Node) -> str:
        head = node.args[0]
        definition = self.meanings.definitions.get(name_of(head.items))
        is_same = (
            definition is not None and definition.head is not None and definition.head[0].spelling == head.spelling
        )
        if definition is not None and is_same and (usual := usual_name(definition, self.meanings.conventions.base)):
            with suppress(UnknownError):
                text = self._information(usual, node.lower)
                self.used[definition.subject] = None
                return text
        if (body := self.meanings.expansion(node)) is not None and head.op == "symbol":
            self.used[name_of(head.items)] = None
            return self.text(body)
        if self._is_product(node):
            return self._mul(Node("mul", node.items, (node,)))
        index = self.indices.get(self._entry(node))
        if index is not None and index.region == "alphabet":
            return f"{self._distribution(head.items)}[{index.variable}]"
        if (moment := self._as_moment(node)) is not None:
            return self.text(moment)
        if not self.meanings.is_ours(head.items) or node.name != "(" or head.items[0].text in self.indices:
            raise UnknownError
        name = plain_name(head)
        if "TV" in name.upper() and "TV" in self.meanings.conventions.own:
            raise UnknownError
        is_special = name == "Gamma" or (name == "Phi" and self.meanings.conventions.has_normal_cdf)
        if is_special and (argument := parse(node.lower)).name != "loose":
            return f"{name}({self.text(argument)})"
        pair = [readable(part) for part in split_at(node.lower, ",", r"\|")]
        are_numbers = len(pair) == 2 and all(each and self.meanings.is_number(each.items) for each in pair)
        if name in ("kl", "KL", "D_KL") and are_numbers:
            self.doubts += [f"${node.spelling}$ may not be the binary divergence"] * (name != "kl")
            return self._in_base(f"kl({', '.join(self.text(each) for each in pair if each)})")
        try:
            return self._information(name, node.lower)
        except UnknownError:
            are_laws = all(map(self.meanings.may_be_distribution, arguments_of(node.lower)))
            known = "Pr" if "TV" in name.upper() else "nonnegative"  # as a probability, it lies in [0, 1]
            return self._unknown(Node("unknown", node.items, name=known if is_divergence(name) and are_laws else ""))
