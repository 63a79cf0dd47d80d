r"""The grammar of sequences, and of sums, products and maxima over a range.

    primary = name "[" sum ("," sum)* "]" | name with an index for its subscript
            | binder "(" sum ("," "(" name "," sum "," sum ")")+ ")"
            | ("∑" | "∏" | "max" | "min") "_" ranges signed

After a sign such as ∑ the body is one product. It ends early at another such sign with the same index.
"""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.indices import for_all
from symbounds.kernel.terms import MAX_INDICES, ONE, Term, apply, bind, is_integer, number, substitute, table, variable
from symbounds.syntax.conditionals import integer_subject
from symbounds.syntax.indices import MAX_NESTED_SUMS, as_integer, shifted
from symbounds.syntax.names import GREEK, is_word
from symbounds.syntax.probability import ALPHABET
from symbounds.syntax.read.conditions import branch_domains, mentions
from symbounds.syntax.read.grammar.expressions import ExpressionParser
from symbounds.syntax.read.indexing import split_subscript
from symbounds.syntax.read.lexer.layout import nesting_change
from symbounds.syntax.read.lexer.source import Source, Token
from symbounds.syntax.read.scope import Scope
from symbounds.syntax.vocabulary import CONSTANTS, FUNCTIONS, negative
from symbounds.syntax.write.text import to_text

_EXTREMES = {"max": "greatest", "min": "least"}
_LETTER = "|".join([*sorted([*GREEK, "eps"], key=lambda name: (-len(name), name)), "[A-Za-z]"])
_PIECE = re.compile(rf"(?:{_LETTER})'*|[0-9]+|.")
_OF_PROBABILITY = ("E", "Var", "Cov", "Pr")
_RANGES = r"write the range as in \sum_{i=1}^{n}, \sum_{i \in [n]} or \sum_{1 \le i \le n}"


@dataclass(frozen=True)
class Range:
    token: Token  # the index
    low: Term
    high: Term

    @property
    def index(self) -> Term:
        return variable(self.token.text, integer=True)


class SumParser(ExpressionParser):
    def __init__(self, source: Source, tokens: list[Token], scope: Scope) -> None:
        super().__init__(source, tokens, scope)
        self.indexing = scope.indexing
        self.ranges: list[Range] = []  # those that are open, the outermost first
        self.depths = list(accumulate(map(nesting_change, self.tokens), initial=0))  # of brackets, before each token
        self.bare_bodies: list[tuple[str, int]] = []  # the index of each open body without brackets, and its depth
        self.last_factor = ONE
        self.subscripts: set[str] = set()  # the variables that this text has in indices

    @abstractmethod
    def integer_set(self) -> tuple[Term, Term]:
        """The ends of the set of integers that comes next."""

    def primary(self) -> Term:
        if self.at("binder") and self.next.text != "all":
            op = _EXTREMES.get(self.next.text, self.next.text)
            return self.called_binder(op, lambda: [self.inner_sum()])[0]
        return self.big_operator() if self.at_big_operator(0) else super().primary()

    def power(self) -> Term:
        self.last_factor = super().power()
        return self.last_factor

    def is_bound(self, name: str) -> bool:
        return any(open_range.token.text == name for open_range in self.ranges)

    def called_binder(self, op: str, read_body: Callable[[], list[Term]]) -> list[Term]:
        """As in SymPy, the first of several ranges is the innermost."""
        self.advance()
        first, closing = self.index + 1, self.partners.get(self.index, self.index)
        openings = {end: start for start, end in self.partners.items() if first < start < closing}
        end, ranges = closing, list[Range]()
        while (start := openings.get(end - 1)) and self.tokens[start - 1].kind == ",":
            self.index, end = start, start - 1
            ranges.append(self.opened(self.range_in_brackets()))
        self.index = first

        def body() -> list[Term]:
            terms = read_body()
            if self.index != end:
                raise self.unexpected("an operator, or a range such as (i, 1, n)")
            return terms

        terms = self.closed(op, ranges, body)
        self.index = closing + 1
        return terms

    def range_in_brackets(self) -> Range:
        self.expect("(")
        token = self.expect("name", "an index")
        self.expect(",")
        low = self.inner_sum()
        self.expect(",")
        high = self.end_of_range(self.inner_sum)
        self.expect(")")
        return Range(token, low, high)

    def end_of_range(self, read: Callable[[], Term]) -> Term:
        if any(self.at(*lead, "infinity") for lead in ((), ("{",), ("+",), ("{", "+"))):
            raise self.error("a range must be finite; state the claim for every partial sum, up to an integer n")
        return read()

    def opened(self, new: Range) -> Range:
        """Begin the reach of an index."""
        token, name = new.token, new.token.text
        if name in CONSTANTS or name in FUNCTIONS or self.scope.defines(name) or self.indexing.is_declared(name):
            raise self.error(f"{name} already has a meaning, so it can't be an index", token)
        if self.is_bound(name):
            raise self.error(f"{name} is already an index here; give this one another name", token)
        if len(self.ranges) >= MAX_NESTED_SUMS:
            raise self.too_deep(token)
        ends = [as_integer(self.scope.expanded(end)) for end in (new.low, new.high)]
        for end in ends:
            if not is_integer(end):
                message = f"the ends of a range must be integers, and {to_text(end)} may not be; use floor(…)"
                raise self.error(message, token)
            if mentions(end, name):
                raise self.error(f"{name} is an end of its own range; give the index another name", token)
            self.indexing.ends |= {part.name for part in end.variables}
        message = (
            f"{name} is an index here, but is also used outside this range. Put the whole body in brackets, "
            f"say 'for {name} in 1..n' of a condition on every {name}, or give one of them another name"
        )
        self.indexing.bound.setdefault(name, self.error(message, token))
        self.scope.implied.add(name)
        self.ranges.append(Range(token, *ends))
        return self.ranges[-1]

    def too_deep(self, token: Token) -> InputError:
        return self.error(f"sums and their like may be nested {MAX_NESTED_SUMS} deep, at most", token, LimitError)

    def closed(self, op: str, ranges: list[Range], read_body: Callable[[], list[Term]]) -> list[Term]:
        """Read the body of ranges that are open, and end their reach."""
        start = len(self.scope.domain)
        terms = read_body()
        for inner in reversed(ranges):
            self.ranges.pop()
            bodies = [*map(self.scope.expanded, terms)]
            terms = [self.bound(op, inner, body) for body in bodies]
            self.lift_domains(start, bodies, terms, inner.token, partial(self.for_each, inner))
        return terms

    def bound(self, op: str, over: Range, body: Term) -> Term:
        if body.nesting > MAX_NESTED_SUMS:  # as abbreviations can make it
            raise self.too_deep(over.token)
        body = substitute(body, {variable(over.token.text): over.index})
        ends = over.low, over.high
        term = for_all(over.index, body, *ends) if op == "all" else bind(op, over.index, body, *ends)
        self.indexing.binders.append((term.args[0] if op == "all" else term, over.token.text))
        return term

    def for_each(self, over: Range, relation: Term) -> Term:
        """A relation at every index of a range, if it mentions the index."""
        return self.bound("all", over, relation) if mentions(relation, over.token.text) else relation

    def lift_domains(
        self, start: int, bodies: list[Term], terms: list[Term], token: Token, lift: Callable[[Term], Term]
    ) -> None:
        """What the names in a body need, from this place in the list of domains on, they need at every index."""
        brought = [*map(self.scope.expanded, self.scope.domain[start:])]
        if not brought:
            return
        domains = {
            self.scope.expanded(key): [*map(self.scope.expanded, new)] for key, new in self.scope.domains.items()
        }
        always, sometimes = branch_domains(bodies, domains)
        if owed := [relation for relation in brought if relation in sometimes - always and relation.variables]:
            message = f"a name in one branch of this body needs {to_text(owed[0])}; add that to the branch's condition"
            raise self.error(message, token)
        needed = [relation for relation in brought if relation in always]
        self.scope.domain[start:] = [lift(relation) for relation in needed if not self.is_of_indices(relation, token)]
        for term in terms:
            self.scope.domains.setdefault(term, []).extend(self.scope.domain[start:])

    def is_of_indices(self, relation: Term, token: Token) -> bool:
        """Whether a relation only says that an index is an integer."""
        subject = integer_subject(relation)
        return subject is not None and subject.name == token.text

    def at_big_operator(self, offset: int) -> bool:
        token = self.peek(offset)
        return token.kind == "big" or (token.text in _EXTREMES and self.peek(offset + 1).kind == "_")

    def at_end_of_body(self) -> bool:
        offset = self.next.kind in ("*", "/")
        if not (self.bare_bodies and self.at_big_operator(offset)):
            return False
        index = self.peek(offset + 2 + (self.peek(offset + 2).kind == "{"))
        if index.kind == "number":  # as in 1 <= i <= n
            index = self.peek(offset + 5)
        return (index.text, self.depths[self.index]) in self.bare_bodies

    def big_operator(self) -> Term:
        sign = self.advance()
        op = _EXTREMES.get(sign.text, sign.text)
        ranges = [self.opened(written) for written in self.written_ranges(sign)]
        depth, outer = self.depths[self.index], len(self.bare_bodies)
        self.bare_bodies += [(written.token.text, depth) for written in ranges]
        (term,) = self.closed(op, ranges, lambda: [self.bare_body(sign, ranges)])
        del self.bare_bodies[outer:]
        return term

    def bare_body(self, sign: Token, ranges: list[Range]) -> Term:
        is_bracketed = self.next.kind in ("(", "[", r"\{", "{")
        end = self.partners.get(self.index, self.index) + 1
        with self.deeper():
            body = self.group() if self.at("{") and not self.continues_at(end) else self.signed()
        is_whole = is_bracketed and self.index == end
        last = self.last_factor
        names = {part.name for part in self.scope.expanded(last).variables}
        if last is not body and not is_whole and names.isdisjoint(written.token.text for written in ranges):
            if sign.text == "prod":
                raise self.error("ambiguous: is this last factor inside the product? Add brackets", self.last)
            if sign.text != "sum" and last.value <= 0:
                self.warn(sign, self.last, f"is read with its last factor inside the {sign.text}")
        goes_on = self.next.kind in ("+", "-") and sign.text in ("sum", "prod") and not is_whole
        if goes_on and not self.has_big_operator_ahead():
            self.warn(sign, self.last, f"is read as ending before the {self.next.kind}; brackets would confirm that")
        return body

    def continues_at(self, place: int) -> bool:
        start, self.index = self.index, min(place, len(self.tokens) - 1)
        continues = self.at_factor() or self.next.kind in ("*", "/", "^", "!")
        self.index = start
        return continues

    def has_big_operator_ahead(self) -> bool:
        """Whether the next summand has a range of its own."""
        for place in range(self.index + 1, len(self.tokens)):
            depth = self.depths[place] - self.depths[self.index]
            if depth < 0 or (depth == 0 and self.tokens[place].kind in ("+", "-", "relation")):
                break
            if self.at_big_operator(place - self.index):
                return True
        return False

    def written_ranges(self, sign: Token) -> list[Range]:
        """What stands below and above a sign such as ∑."""
        high = self.end_of_range(self.argument) if self.accept("^") else None
        if not self.accept("_"):
            raise self.error(f"this has no range; {_RANGES}", sign)
        if not self.accept("{"):
            return self.over_alphabet([self.expect("name", "an index")])
        length = 0
        while self.peek(length).kind == "name" and self.peek(length + 1).kind == ",":
            length += 2
        after = self.peek(length + 1)
        if self.peek(length).kind != "name" or not (after.kind in ("in", "}") or after.text == "=="):
            return self.chained_ranges(sign)
        indices = self.tokens[self.index : self.index + length + 1 : 2]
        self.index += length + 2
        if after.kind == "}":
            return self.over_alphabet(indices)
        if after.kind == "in":
            low, high = self.integer_set()
        elif self.at_listed_range(0):
            low, high = self.listed_range()
        else:
            low = self.inner_sum()
        self.expect("}", "'}': a range has no further conditions, but its body may have an indicator")
        if high is None:
            self.expect("^", "the upper end of the range")
            high = self.end_of_range(self.argument)
        return [Range(index, low, high) for index in indices]

    def at_listed_range(self, offset: int) -> bool:
        """As after the = of i = 1, …, n."""
        for place in range(self.index + offset, len(self.tokens)):
            kind, depth = self.tokens[place].kind, self.depths[place] - self.depths[self.index]
            if depth < 0 or (depth == 0 and kind in ("dots", "..", "relation", "in", "for", "and", ":")):
                return depth == 0 and kind in ("dots", "..")
        return False

    def listed_range(self) -> tuple[Term, Term]:
        """The ends of 1..n or 1, 2, …, n."""
        low = last = self.inner_sum()
        while not (self.accept("..") or self.accept(",", "dots") or self.accept("dots")):
            self.expect(",", "'..'")
            if last.op != "num" or (last := number(last.value + 1)) is not self.inner_sum():
                raise self.error("a range must list consecutive integers, as 1, 2, ..., n does", self.last)
        self.accept(",")
        return low, self.end_of_range(self.inner_sum)

    def over_alphabet(self, indices: list[Token]) -> list[Range]:
        if not self.indexing.distributions or self.at("^"):
            raise self.error(f"the range of {indices[0].text} is not known; {_RANGES}", indices[0])
        return [Range(index, ONE, ALPHABET) for index in indices]

    def chained_ranges(self, sign: Token) -> list[Range]:
        """As in 1 <= i < j <= n, and 1 <= i, j <= n."""
        low, lows = self.inner_sum(), list[tuple[Token, Term]]()
        while self.at("relation") and self.next.text[0] == "<":
            is_strict = self.advance().text == "<"
            if not (self.at("name", "relation") or self.at("name", ",")):
                high = self.end_of_range(self.inner_sum)
                if lows and self.accept("}") and not self.at("^"):
                    return [Range(index, first, shifted(high, -1) if is_strict else high) for index, first in lows]
                break
            first = shifted(low, 1) if is_strict else low
            lows.append((self.advance(), first))
            while self.accept(",", "name"):
                lows.append((self.last, first))
                if self.peek(2).kind == "relation":
                    raise self.error(f"ambiguous; {_RANGES}", sign)
            low = variable(self.last.text)
        raise self.error(f"this range is not understood; {_RANGES}", sign)

    def name(self, *, may_be_called: bool = True) -> Term:
        token = self.next
        is_given = self.scope.defines(token.text) or variable(token.text) in self.scope.abbreviations
        if is_given or self.is_bound(token.text):
            return super().name(may_be_called=may_be_called)
        if may_be_called and self.peek(1).kind == "[" and self.is_entry():
            self.advance()
            return self.entry(token, token.text, self.indices_in_brackets())
        stem, subscript = split_subscript(token.text)
        is_plain = token.text in self.indexing.known or self.indexing.is_declared(token.text)
        if subscript and not is_plain and self.is_index(token, stem, subscript):
            self.advance()
            return self.entry(token, stem, self.indices_in_subscript(token, subscript))
        return super().name(may_be_called=may_be_called)

    def is_entry(self) -> bool:
        """Whether the next name, with the square bracket after it, is an entry rather than a product."""
        token, name = self.next, self.next.text
        inside = self.tokens[self.index + 2 : self.partners.get(self.index + 1, self.index)]
        self.index += 1
        is_condition = self.encloses("relation", "in")
        self.index -= 1
        is_indexed = any(part.kind == "name" and self.is_bound(part.text) for part in inside)
        if is_condition or name in CONSTANTS:
            return False
        if name in self.scope.findings.factors:
            if is_indexed:
                message = f"{name} is used both as a sequence and as a number; for a product, write {name}*(…)"
                raise self.error(message, token)
            return False
        if name in self.indexing.known & self.indexing.tables.keys() or self.indexing.is_declared(name):
            return True
        if name in _OF_PROBABILITY and not (len(inside) == 1 and is_indexed):
            return False
        self.indexing.bracketed.add(name)
        if is_indexed and name in self.scope.declared:
            self.indexing.always_tables.add(name)
        return True

    def indices_in_brackets(self) -> list[Term]:
        closing = "]" if self.advance().kind == "[" else ")"
        indices = [self.inner_sum()]
        while self.accept(","):
            indices.append(self.inner_sum())
        self.expect(closing)
        return indices

    def is_index(self, token: Token, stem: str, subscript: str) -> bool:
        """Whether a subscript picks an entry, rather than being a part of a name."""
        if re.search(r"_\s*\{?\s*\\(?:math(?:rm|sf)|text|rm|operatorname)", self.written(token)):
            return False
        if self.is_bound(subscript):
            return True
        pieces = _PIECE.findall(subscript)
        are_indices = [self.is_bound(piece) or piece in self.scope.findings.indices for piece in pieces]
        if is_word(subscript) and not all(are_indices):
            return False
        if any(are_indices) or stem in self.scope.findings.sequences or self.indexing.size_of(stem) is ALPHABET:
            return True
        return stem in self.indexing.known and stem in self.indexing.tables

    def indices_in_subscript(self, token: Token, subscript: str) -> list[Term]:
        """c_{ij} and c_{i1} have two indices, and a_{2i} has one."""
        pieces = [subscript] if self.is_bound(subscript) or subscript in self.scope else _PIECE.findall(subscript)
        if subscript.isalnum() and not pieces[0].isdigit():
            pieces = [part for piece in pieces for part in (",", piece)][1:]
        indices = [_linear(index) for index in " ".join(pieces).split(",")]
        if any(index is None for index in indices):
            raise self.error("this index is not understood; put it in square brackets, as in a[2*i + 1]", token)
        self.scope.implied |= {piece for piece in pieces if piece[0].isalpha()}
        return [self.scope.instance_of_names(index) for index in indices if index is not None]

    def entry(self, token: Token, name: str, indices: list[Term]) -> Term:
        indices = [as_integer(self.scope.expanded(index)) for index in indices]
        if name in CONSTANTS or self.scope.defines(name) or variable(name) in self.scope.abbreviations:
            raise self.error(f"{name} already has a meaning; give the sequence another name", token)
        if len(indices) > MAX_INDICES:
            raise self.error(f"a table may have {MAX_INDICES} indices, at most", token, LimitError)
        sequence = table(name, len(indices), integer=name in self.indexing.whole)
        if name in self.indexing.known and self.indexing.tables.get(name, sequence).value == len(indices):
            sequence = self.indexing.tables.get(name, sequence)
        self.indexing.tables.setdefault(name, sequence)
        advice = f"For a product, write {name}*(…); a function of that name is unknown"
        for index in indices:
            if not is_integer(index):  # but this may yet prove to be a product
                message = f"an index must be an integer, and {to_text(index)} may not be. {advice}"
                self.scope.miscalled.append(self.error(message, token))
                return ONE
            for free in sorted(part.name for part in index.variables if not self.is_bound(part.name)):
                message = (
                    f"the index {free} has no range. Say 'for {free} in 1..n' if this is meant for every {free}, "
                    f"or declare {free} an integer. {advice}"
                )
                self.indexing.loose.setdefault(free, self.error(message, token))
                self.subscripts.add(free)
        self.place(token, name, indices[0])
        return apply("at", sequence, *indices)

    def place(self, token: Token, name: str, index: Term) -> None:
        """A distribution has no entry outside its alphabet, nor a random variable outside its space."""
        size = self.indexing.size_of(name)
        if size is None or any((index, ONE, size) == (over.index, over.low, over.high) for over in self.ranges):
            return
        what = "a distribution, with entries" if size is ALPHABET else "one random variable, with values"
        message = f"{name} is {what} from 1 to {size.name} only, and {to_text(index)} may lie outside that range"
        if any(self.is_bound(part.name) for part in index.variables):
            raise self.error(message, token)
        self.indexing.unplaced.append((index, size, self.error(message, token)))


def _linear(text: str) -> Term | None:
    """A sum of products of names and whole numbers, given with spaces between its pieces."""
    summands: list[Term] = []
    for sign, product in re.findall(r"([-+]?)([^-+]*)", text.strip())[:-1]:
        pieces = product.replace("*", " ").split()
        if not pieces or not all(piece[0].isalnum() and len(piece) < 20 for piece in pieces):
            return None
        factors = [number(int(piece)) if piece.isdigit() else variable(piece) for piece in pieces]
        summand = factors[0] if len(factors) == 1 else apply("mul", *factors)
        summands.append(summand if sign != "-" else -summand if summands else negative(summand))
    return apply("add", *summands) if len(summands) > 1 else next(iter(summands), None)
