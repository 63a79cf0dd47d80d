"""The grammar of relations, on top of that of expressions.

conjunction = clause (("and" | ",") clause)*
clause      = (name ",")* sum ((relation sum)+ | "in" set) | bracketed conjunction
            | word+ names [relation sum | "in" set] | names word+
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from symbounds.kernel.errors import LimitError
from symbounds.kernel.terms import ONE, ZERO, Term, apply, number, substitute, variable
from symbounds.syntax.conditionals import integrality
from symbounds.syntax.folding import finiteness
from symbounds.syntax.read.grammar.chance import ChanceParser
from symbounds.syntax.read.lexer.layout import OPERAND_ENDS, OPERAND_STARTS, nesting_change
from symbounds.syntax.read.lexer.source import Token
from symbounds.syntax.read.lexer.spellings import BRACKETS
from symbounds.syntax.read.lexer.words import INTEGERS, NATURALS, SIGNS
from symbounds.syntax.vocabulary import FUNCTIONS
from symbounds.syntax.write.text import to_text

MAX_LISTED_NAMES = 100  # defined in one formula, or sharing one condition
_MEMBER = variable("a member")  # no text can name it
_NATURAL_ZERO = "ambiguous: is 0 a natural number? Add 'and n >= 1', or write n in Z and n >= 0"
_WHICH_VARIABLES = "ambiguous: which variables does this word describe? Give each its own, as in n integer and x > 0"


class ClauseParser(ChanceParser):
    def conjunction(self, *, commas: bool = True) -> list[Term]:
        relations = self.clause(commas=commas)
        while True:
            self.refuse_wedge_as_minimum()
            if self.accept("and") or self.accept(",", "and"):
                relations += self.clause(commas=commas)
            elif commas and self.at(",") and self.peek(1).kind not in ("row", "endcases"):
                self.refuse_comma_in_number()
                self.refuse_shared_range(relations)
                self.advance()
                self.accept("for")
                relations += self.clause(commas=True)
            else:
                return relations

    def refuse_wedge_as_minimum(self) -> None:
        between_names = self.last.kind == "name" and self.at("and", "name") and self.last.text != self.peek(1).text
        if between_names and self.written(self.next) == r"\wedge":
            raise self.error(r"ambiguous: write \min(a, b) for a minimum, or \land for 'and'")

    def refuse_shared_range(self, relations: list[Term]) -> None:
        """To most readers 0 < p, q < 1 puts both in (0, 1); word for word it doesn't."""
        length = 0
        while self.peek(length).kind == "," and self.peek(length + 1).kind == "name":
            length += 2
            if self.peek(length).kind == "[" or self.peek(length - 1).text in self.indexing.distributions:  # an entry
                length = self.partners.get(self.index + length, self.index + length) - self.index + 1
        if not (relations and length and self.peek(length).kind == "relation" and self.next.text == ","):
            return
        low, first = relations[-1].args
        same_way = relations[-1].op[0] == self.peek(length).text[0] and relations[-1].op[0] in "<>"
        is_list = length > 2 and self.peek(2).kind == ","
        is_range = is_list or not low.variables or low.op == "neg"  # but a <= b, c <= d is two conditions
        is_subject = first.op == "at" or (bool(first.name) and self.peek(2).kind != "[")
        if same_way and is_subject and is_range and to_text(first) != self.peek(1).text:
            raise self.error("ambiguous: if both variables lie in the range, give it for each; if not, write 'and'")

    def clause(self, *, commas: bool) -> list[Term]:
        if self.at("binder") and self.next.text == "all":
            with self.deeper():
                return self.called_binder("all", lambda: self.inner_conjunction(commas=False))
        if (dependence := self.dependence()) is not None:
            return dependence
        if self.at("name", "relation") and self.peek(1).text == "==" and self.at_listed_range(2):
            return self.listed_membership()
        if self.at_bracketed_clause():
            with self.deeper():
                closing = BRACKETS[self.advance().kind]
                relations = self.conjunction(commas=commas)
            self.expect(closing)
            return relations
        if self.at("word"):
            return self.described_clause(commas=commas)
        subjects: list[Term] = []
        while commas and (self.at("name", ",") or self.at("name", "and", "name", "word")):
            if len(subjects) == MAX_LISTED_NAMES:
                raise self.error(f"{MAX_LISTED_NAMES} names may share a condition, at most", kind=LimitError)
            subjects.append(self.sum())
            self.advance()
        first = self.next
        from_infinity = self.peek(2).text == "<" and self.accept("-", "infinity", "relation")
        subjects.append(self.sum())
        if len(subjects) > 1 and subjects[-1].args and not all(subject.op == "at" for subject in subjects):
            raise self.error(
                "ambiguous: only names can share a condition; put ':' between 'for all' and a claim", first
            )
        if self.at("word"):
            return self.described(subjects, self.words())
        return self.predicate(subjects, from_infinity=from_infinity)

    def listed_membership(self) -> list[Term]:
        """As in i = 1, …, n."""
        subject = self.name()
        self.indexing.ranged.add(subject.name)
        self.advance()
        return _between(subject, *self.listed_range())

    def predicate(self, subjects: list[Term], *, from_infinity: bool = False) -> list[Term]:
        if from_infinity and not self.at("relation"):
            return _defined(subjects)
        if self.accept("in"):
            if self.at_listed_range(0):
                self.indexing.ranged |= {subject.name for subject in subjects}
            relations = self.membership(_MEMBER)
            if doubt := self.scope.naturals.pop(_MEMBER, None):
                self.scope.naturals |= dict.fromkeys(subjects, doubt)
            members = [substitute(relation, {_MEMBER: subject}) for subject in subjects for relation in relations]
            return [*self.finite(subjects), *members]
        return self.chain(subjects)

    def words(self) -> list[Token]:
        words = []
        while self.at("word"):
            words.append(self.advance())
        return words

    def described_clause(self, *, commas: bool) -> list[Term]:
        """As in "positive integers n and k", "real x > 0" and "integers 1 <= k <= n"."""
        words = self.words()
        is_plural = words[-1].text.endswith("s")
        subjects = [self.sum()]
        while self.at("and", "name") or (commas and self.at(",", "name")):
            if len(subjects) == MAX_LISTED_NAMES:
                raise self.error(f"{MAX_LISTED_NAMES} names may share a condition, at most", kind=LimitError)
            is_bounded = self.peek(2).kind in ("relation", "in")
            if not (is_bounded or self.peek(2).kind in (",", "and", "for", ":", "then", "end")):
                break
            if is_bounded and self.at("and") and not is_plural:
                break
            if is_bounded and (self.at("and") or not (is_plural or words[-1].text == "real")):
                raise self.error(_WHICH_VARIABLES, words[-1])
            self.advance()
            subjects.append(self.sum())
        relations = self.predicate(subjects) if self.at("relation") or self.at("in") else []
        is_chain = bool(relations) and relations[0].args[0] is subjects[0] and relations[0].op != "=="
        named = list(dict.fromkeys(side for relation in relations for side in relation.args if side.name))
        if is_chain and len(subjects) == 1 and (is_plural or not subjects[0].name):
            subjects = named
            if not named or (len(named) > 1 and not is_plural and words[-1].text != "real"):
                raise self.error(_WHICH_VARIABLES, words[-1])
        if not all(subject.name for subject in subjects):
            raise self.error(f"expected a variable after '{words[-1].text}'", words[-1])
        return [*self.described(subjects, words), *relations]

    def described(self, subjects: list[Term], words: list[Token]) -> list[Term]:
        """The relations that words such as "positive integer" stand for."""
        relations = []
        for word, following in zip(words, [*words[1:], self.next], strict=True):
            if word.text == "strictly" and following.text not in ("positive", "negative"):
                raise self.error("expected 'positive' or 'negative' after 'strictly'", word)
            if word.text in SIGNS:
                relations += [apply(SIGNS[word.text], subject, ZERO) for subject in subjects]
            elif word.text in (*INTEGERS, *NATURALS):
                relations += map(integrality, subjects)
            if word.text in NATURALS:
                self.scope.naturals |= dict.fromkeys(subjects, self.error(_NATURAL_ZERO, word))
        return relations or _defined(subjects)

    def at_bracketed_clause(self) -> bool:
        if self.next.kind not in ("(", "[", "{", r"\{"):
            return False
        *inside, after = self.enclosed()
        stands_alone = after.kind in ("end", ",", ":", "and", "for", "then", "row", *BRACKETS.values())
        doubled = len(inside) == 2 and inside[0].kind in BRACKETS
        return stands_alone and (doubled or self.encloses("relation", "in", "and", "word"))

    def chain(self, subjects: list[Term]) -> list[Term]:
        if not self.at("relation"):
            self.refuse_comma_in_number()
            raise self.unexpected("a relation such as <= or >")
        relations: list[Term] = []
        while self.at("relation"):
            op = self.advance().text
            upwards = op == "<" and (self.accept("infinity") or self.accept("+", "infinity"))
            if upwards or (op == ">" and self.accept("-", "infinity")):
                finite = self.finite(subjects) if upwards else []
                return list(dict.fromkeys([*finite, *(relations or _defined(subjects))]))
            first = self.index
            right = self.sum()
            if self.at("relation"):
                self.refuse_run_together(first, op)
            relations += [apply(op, subject, right) for subject in subjects]
            subjects = [right]
        return relations

    def finite(self, terms: Sequence[Term]) -> list[Term]:
        """That the divergences among these summands are finite. Said outright, this is no longer brought by them."""
        relations = []
        for term in terms:
            if (relation := finiteness(term)) in self.scope.domain:
                del self.scope.domain[-1 - self.scope.domain[::-1].index(relation)]
                relations.append(relation)
            elif term.op in ("add", "mul", "div"):
                relations += self.finite(term.args[:1] if term.op == "div" else term.args)
        return relations

    def refuse_run_together(self, first: int, op: str) -> None:
        """With only a space between them, a <= b and c > d look like a chain through the product b c."""
        turns = {op[0], self.next.text[0]} == {"<", ">"}
        depth = 0
        for before, token in pairwise(self.tokens[first : self.index]):
            depth += nesting_change(before)
            space = self.source.text[before.end : token.start]
            is_product = before.kind in OPERAND_ENDS and token.kind in OPERAND_STARTS and before.text not in FUNCTIONS
            if depth or not is_product or not re.search(r"\s|~|\\[,;:]", space) or before.kind == "|":
                continue
            is_wide = re.search(r"\\[; ]", space) if self.source.is_latex else len(space) > 1
            if turns or is_wide or (before.text in ("0", "1") and self.is_whole_number(before)):
                raise self.error("ambiguous: write 'and' or 'for' between two relations, or * for a product", token)

    def is_whole_number(self, token: Token) -> bool:
        """Whether a digit is no exponent, base or part of a fraction."""
        return not re.search(r"(?:[\^_0-9}]|frac)\s*$", self.source.text[max(token.start - 8, 0) : token.start])

    def membership(self, subject: Term) -> list[Term]:
        """The relations that put the subject in the set that comes next."""
        if self.at("script") or self.at_listed_range(0):
            return _between(subject, *self.integer_set())
        if self.at("[") and not self.encloses(","):
            relations = _between(subject, *self.bracketed_range())
        elif self.at("(") or self.at("["):
            relations = self.interval(subject)
        elif self.at("{") or self.at(r"\{"):
            low, high = self.integer_range()
            relations = [integrality(subject), apply("<=", low, subject)]
            relations += [] if high is None else [apply("<=", subject, high)]
        else:
            relations = self.number_set(subject)
        return relations or _defined([subject])

    def integer_set(self) -> tuple[Term, Term]:
        if self.at("script"):
            return ONE, self.alphabet(self.advance())
        if self.at("[") and not self.encloses(","):
            return self.bracketed_range()
        if self.at_listed_range(0):
            return self.listed_range()
        if self.next.kind not in ("{", r"\{"):
            raise self.unexpected("a finite range of integers, such as [n] or {1, ..., n}")
        low, high = self.integer_range()
        if high is None:
            raise self.error("a range must be finite", self.last)
        return low, high

    def interval(self, subject: Term) -> list[Term]:
        relations = []
        op = "<" if self.advance().kind == "(" else "<="
        if not self.accept("-", "infinity"):
            relations.append(apply(op, self.sum(), subject))
        self.expect(",")
        high = None if self.accept("infinity") or self.accept("+", "infinity") else self.sum()
        if not (self.at(")") or self.at("]")):
            raise self.unexpected("')' or ']'")
        op = "<" if self.advance().kind == ")" else "<="
        return relations if high is None else [*relations, apply(op, subject, high)]

    def bracketed_range(self) -> tuple[Term, Term]:
        """The ends of [1:N], or of [N], which means the same."""
        self.advance()
        first = self.sum()
        ends = (first, self.sum()) if self.accept(":") else (ONE, first)
        self.expect("]", "',' or ']'")
        return ends

    def integer_range(self) -> tuple[Term, Term | None]:
        """The ends of {1, 2, …, N}, {0, 1, …} or {0, 1}."""
        opening = self.advance()
        listed = [self.sum()]
        while self.at(",") and self.peek(1).kind != "dots":
            self.advance()
            listed.append(self.sum())
        high: Term | None = listed[-1]
        if self.accept(",", "dots"):
            high = self.sum() if self.accept(",") or self.next.kind in OPERAND_STARTS else None
        self.expect(BRACKETS[opening.kind])
        integers = all(term.op == "num" and term.value.q == 1 for term in listed)
        if not integers or any(second is not number(first.value + 1) for first, second in pairwise(listed)):
            raise self.error("a set must list consecutive integers, as {1, 2, ..., N} does", opening)
        return listed[0], high

    def number_set(self, subject: Term) -> list[Term]:
        token = self.next
        name = {"reals": "R"}.get(token.text, token.text)
        if token.kind not in ("set", "name") or name not in ("R", "Z", "N", "N_0"):
            raise self.unexpected("an interval, a range such as {1, ..., N}, or one of the sets R and Z")
        self.advance()
        bound = (">=", ZERO) if name == "N_0" else self.set_bound(name)
        if bound is None and name == "N":
            self.scope.naturals[subject] = self.error(_NATURAL_ZERO, token)
        relations = [] if name == "R" else [integrality(subject)]
        return relations if bound is None else [*relations, apply(bound[0], subject, bound[1])]

    def set_bound(self, name: str) -> tuple[str, Term] | None:
        """The mark of Z_{>=0}, N_0 or N^+."""
        mark = self.next
        if self.accept_plus_mark():
            if name == "N" or (name == "Z" and mark.kind == "^"):
                return ">=", ONE
            raise self.error("ambiguous: is 0 in this set? Write the condition with > or >=", mark)
        if self.accept("_", "{", "relation") or self.accept("^", "{", "relation"):
            bound = self.last.text, self.sum()
            self.expect("}")
            return bound
        if name == "N" and self.accept("_"):
            if self.argument() is not ZERO:
                raise self.error("unknown set; write n in Z, with a bound on n", mark)
            return ">=", ZERO
        return None


def _between(subject: Term, low: Term, high: Term) -> list[Term]:
    return [integrality(subject), apply("<=", low, subject), apply("<=", subject, high)]


def _defined(subjects: list[Term]) -> list[Term]:
    """All that x < ∞ or x in R says is that x has a value."""
    return [finiteness(subject) for subject in subjects]
