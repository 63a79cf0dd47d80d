"""The grammar of relations, on top of that of expressions.

claim       = ["for" conjunction ":"] ["exists" names ":"] conjunction ["for" conjunction]
conjunction = clause (("and" | ",") clause)*
clause      = (name ",")* sum ((relation sum)+ | "in" set) | bracketed conjunction
"""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from symbounds.kernel.errors import LimitError
from symbounds.kernel.terms import ONE, ZERO, Term, apply, number, substitute, variable
from symbounds.syntax.conditionals import integrality
from symbounds.syntax.expressions import ExpressionParser
from symbounds.syntax.layout import OPERAND_STARTS, nesting_change, split_abbreviations
from symbounds.syntax.scope import Scope
from symbounds.syntax.source import Source
from symbounds.syntax.spellings import BRACKETS
from symbounds.syntax.tokens import tokenize

MAX_LISTED_NAMES = 100  # defined in one formula, or sharing one condition
_MEMBER = variable("a member")  # no text can name it


@dataclass
class Clauses:
    """A statement whose variables have no types yet."""

    hypotheses: list[Term] = field(default_factory=list)
    conclusions: list[Term] = field(default_factory=list)
    exists: list[str] = field(default_factory=list)


class Parser(ExpressionParser):
    @classmethod
    def of(cls, text: str, scope: Scope) -> Parser:
        """A parser at the start of a text, whose abbreviations have been entered in the scope."""
        source = Source(text)
        tokens, abbreviations = split_abbreviations(tokenize(source, scope))
        if len(abbreviations) > MAX_LISTED_NAMES:
            raise LimitError(f"a formula may define {MAX_LISTED_NAMES} names, at most")
        for name, formula in abbreviations:
            scope.abbreviate(source, name, cls(source, formula, scope).whole_term())
        return cls(source, tokens, scope)

    def whole_term(self) -> Term:
        term = self.sum()
        self.refuse_comma_in_number()
        self.expect("end", "an operator or the end")
        return term

    def whole_conditions(self) -> list[Term]:
        self.accept("for")
        relations = [] if self.at("end") else self.conjunction()
        self.expect("end", "an operator, a relation or the end")
        return relations

    def whole_claim(self) -> Clauses:
        claim = Clauses()
        if self.accept("for"):
            depths = accumulate(map(nesting_change, self.tokens))
            has_colon = any(token.kind == ":" and not depth for token, depth in zip(self.tokens, depths, strict=True))
            claim.hypotheses += self.quantified(commas=has_colon)
            self.expect(":" if has_colon else ",", "':' before the claim")
        if self.accept("exists"):
            while not claim.exists or self.accept(","):
                claim.exists.append(self.expect("name", "a variable").text)
            self.expect(":")
        claim.conclusions += self.conjunction(commas=False)
        if not claim.exists and (self.accept("for") or self.accept(",", "for")):
            claim.hypotheses += self.quantified(commas=True)
        if self.at(","):
            self.refuse_comma_in_number()
            raise self.error(
                "is this a second claim or a condition? Join claims with 'and'; put 'for' before conditions"
            )
        self.expect("end", "an operator, a relation or the end")
        return claim

    def quantified(self, *, commas: bool) -> list[Term]:
        """What follows "for all": conditions, or only the names of variables."""
        length = 0
        while self.peek(length).kind == "name" and self.peek(length + 1).kind == ",":
            length += 2
        if self.peek(length).kind == "name" and self.peek(length + 1).kind in (":", "end"):
            self.index += length + 1
            return []
        return self.conjunction(commas=commas)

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
        if not (relations and length and self.peek(length).kind == "relation" and self.next.text == ","):
            return
        low, first = relations[-1].args
        same_way = relations[-1].op[0] == self.peek(length).text[0] and relations[-1].op[0] in "<>"
        is_range = length > 2 or not low.variables or low.op == "neg"  # but a <= b, c <= d is two conditions
        if same_way and first.name and is_range and first.name != self.peek(1).text:
            raise self.error("ambiguous: if both variables lie in the range, give it for each; if not, write 'and'")

    def clause(self, *, commas: bool) -> list[Term]:
        if self.at_bracketed_clause():
            with self.deeper():
                closing = BRACKETS[self.advance().kind]
                relations = self.conjunction(commas=commas)
            self.expect(closing)
            return relations
        subjects: list[Term] = []
        while commas and self.at("name", ","):
            if len(subjects) == MAX_LISTED_NAMES:
                raise self.error(f"{MAX_LISTED_NAMES} names may share a condition, at most", kind=LimitError)
            subjects.append(self.sum())
            self.advance()
        from_infinity = self.peek(2).text == "<" and self.accept("-", "infinity", "relation")
        subjects.append(self.sum())
        if from_infinity and not self.at("relation"):
            return _defined(subjects)
        if self.accept("in"):
            relations = self.membership(_MEMBER)
            if doubt := self.scope.naturals.pop(_MEMBER, None):
                self.scope.naturals |= dict.fromkeys(subjects, doubt)
            return [substitute(relation, {_MEMBER: subject}) for subject in subjects for relation in relations]
        return self.chain(subjects)

    def at_bracketed_clause(self) -> bool:
        if self.next.kind not in ("(", "[", "{", r"\{"):
            return False
        *inside, after = self.enclosed()
        stands_alone = after.kind in ("end", ",", ":", "and", "for", "row", *BRACKETS.values())
        doubled = len(inside) == 2 and inside[0].kind in BRACKETS
        return stands_alone and (doubled or self.encloses("relation", "in", "and"))

    def chain(self, subjects: list[Term]) -> list[Term]:
        if not self.at("relation"):
            self.refuse_comma_in_number()
            raise self.unexpected("a relation such as <= or >")
        relations: list[Term] = []
        while self.at("relation"):
            op = self.advance().text
            upwards = op == "<" and (self.accept("infinity") or self.accept("+", "infinity"))
            if upwards or (op == ">" and self.accept("-", "infinity")):
                return relations or _defined(subjects)
            right = self.sum()
            relations += [apply(op, subject, right) for subject in subjects]
            subjects = [right]
        return relations

    def membership(self, subject: Term) -> list[Term]:
        """The relations that put the subject in the set that comes next."""
        if self.at("[") and not self.encloses(","):
            low, last = self.bracketed_range()
            relations = [integrality(subject), apply("<=", low, subject), apply("<=", subject, last)]
        elif self.at("(") or self.at("["):
            relations = self.interval(subject)
        elif self.at("{") or self.at(r"\{"):
            low, high = self.integer_range()
            relations = [integrality(subject), apply("<=", low, subject)]
            relations += [] if high is None else [apply("<=", subject, high)]
        else:
            relations = self.number_set(subject)
        return relations or _defined([subject])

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
            doubt = self.error("ambiguous: is 0 a natural number? Add n >= 1, or write n in Z and n >= 0", token)
            self.scope.naturals[subject] = doubt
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


def _defined(subjects: list[Term]) -> list[Term]:
    """All that x < ∞ or x in R says is that x has a value."""
    return [apply("==", subject, subject) for subject in subjects]
