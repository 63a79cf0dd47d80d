"""The grammar of a whole claim, on top of that of relations.

claim      = ["for" conditions (":" | "," | "then")] ["exists" names ":"] conjunction ["for" conditions]
conditions = clause (("," | "and" | "for")+ clause)*

A condition is assumed. So whatever may be a second claim, in the place of a condition, is refused or pointed out.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.terms import ONE, Term, variable
from symbounds.support.escapes import doubt_about_python_string
from symbounds.syntax.conditionals import integrality
from symbounds.syntax.folding import fold
from symbounds.syntax.probability import OUTCOME
from symbounds.syntax.read.conditions import ONE_STATEMENT, is_range, mentions, resembles_claim, variables_of
from symbounds.syntax.read.grammar.clauses import MAX_LISTED_NAMES, ClauseParser
from symbounds.syntax.read.grammar.sums import Range
from symbounds.syntax.read.lexer.layout import (
    OPERAND_ENDS,
    ends_row,
    nesting_change,
    split_abbreviations,
    with_column_gaps,
)
from symbounds.syntax.read.lexer.source import Source, Token
from symbounds.syntax.read.lexer.tokens import tokenize
from symbounds.syntax.read.lexer.words import is_english, with_words_read
from symbounds.syntax.read.scope import Scope
from symbounds.syntax.write.text import to_text

_COMMA = re.compile(r"(?<!\\)[,;]")
_COMMA_AND = re.compile(r"(?<!\\)[,;][^,;:]*\band\b[^,;:]*$")
_SETS_OFF = re.compile(r"(?<!\\);(?!\\ )|\\q?quad|\\hspace")  # but to_latex parts conditions by a narrow semicolon
_DEFINES = re.compile(r":=|≔|≜|\\triangleq|\\coloneqq")


@dataclass
class Clauses:
    """A statement whose variables have no types yet."""

    hypotheses: list[Term] = field(default_factory=list)
    conclusions: list[Term] = field(default_factory=list)
    exists: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Condition:
    relations: list[Term]
    first: int  # the places of its first token, and past its last
    end: int
    joints: tuple[str, ...]  # the kinds of the tokens between it and the condition before
    is_quantifier: bool = False


class Parser(ClauseParser):
    @classmethod
    def of(cls, text: str, scope: Scope) -> Parser:
        """A parser at the start of a text, whose abbreviations have been entered in the scope."""
        source = Source(text)
        if doubt := doubt_about_python_string(text):
            scope.warn(doubt)
        tokens = tokenize(source, scope, probability=scope.indexing.has_probability)
        tokens = with_words_read(source, with_column_gaps(source, tokens), scope)
        tokens, abbreviations = split_abbreviations(tokens)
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
        conditions = [] if self.at("end") else self.conditions()
        if self.tokens[0].kind == "for" and self.accept(":"):
            conditions += self.conditions()
            if not any(self.quantifier(condition, is_stated=True) for condition in conditions):
                raise self.error(
                    "a condition has no conditions of its own, but for the range of an index", self.tokens[0]
                )
        self.expect("end", "an operator, a relation or the end")
        conditions, _ = self.quantified(conditions, [])
        return [relation for condition in conditions for relation in condition.relations]

    def whole_claim(self) -> Clauses:
        claim = Clauses()
        leading = self.leading_conditions() if self.accept("for") else []
        if self.accept("exists"):
            self.scope.has_exists = True
            while not claim.exists or self.accept(","):
                claim.exists.append(self.expect("name", "a variable").text)
            self.expect(":")
        first = self.index
        claim.conclusions += self.conjunction(commas=False)
        self.refuse_described_claim(first)
        trailing: list[_Condition] = []
        if not claim.exists and (self.at("for") or self.at(",", "for")):
            self.refuse_condition_of_last_claim(first)
            self.accept(",")
            self.advance()
            trailing = self.conditions()
        if self.at(","):
            self.refuse_comma_in_number()
            raise self.second_claim(self.next)
        self.expect("end", "an operator, a relation or the end")
        leading, claim.conclusions = self.quantified(leading, claim.conclusions)
        trailing, claim.conclusions = self.quantified(trailing, claim.conclusions)
        self.refuse_claims_among(leading, claim.conclusions, strictly=False)
        self.refuse_claims_among(trailing, claim.conclusions, strictly=bool(leading))
        self.refuse_rows_among(trailing, claim.conclusions)
        claim.hypotheses += [relation for condition in (*leading, *trailing) for relation in condition.relations]
        return claim

    def leading_conditions(self) -> list[_Condition]:
        depths = accumulate(map(nesting_change, self.tokens))
        is_closed = any(
            token.kind in (":", "then") and not depth for token, depth in zip(self.tokens, depths, strict=True)
        )
        conditions = self.conditions(commas=is_closed)
        if not (self.accept(",", "then") or self.accept("then")):
            self.expect(":" if is_closed else ",", "':' before the claim")
        return conditions

    def conditions(self, *, commas: bool = True) -> list[_Condition]:
        conditions: list[_Condition] = []
        joints: tuple[str, ...] = ()
        while True:
            first = self.index
            relations = [] if self.accept_bare_names(joints) else self.declaration()
            relations = self.clause(commas=True) if relations is None else relations
            conditions.append(_Condition(relations, first, self.index, joints))
            self.refuse_wedge_as_minimum()
            if commas and self.at(",") and self.peek(1).kind != "then":
                self.refuse_comma_in_number()
                self.refuse_shared_range(relations)
            elif not (self.at("and") or self.at("for") or self.at(",", "and")):
                return conditions
            joints = tuple(kind for kind in (",", "and", "for") if self.accept(kind))

    def quantifier(self, condition: _Condition, *, is_stated: bool) -> list[Range]:
        """The ranges of a condition such as i in 1..n, if that is of indices. A chain needs a "for" to be one."""
        tokens, relations = self.tokens[condition.first : condition.end], condition.relations
        indices = [token for token in tokens if token.kind == "name" and token.text in self.subscripts]
        if not relations and is_stated and all(token.kind in ("name", ",", "and") for token in tokens):
            return self.over_alphabet(indices) if indices else []
        is_listed = any(token.kind == ".." for token in tokens) and is_stated and condition.joints == ("for",)
        ranges = []
        for token in tokens[:1] if is_listed and not indices else indices:
            index = variable(token.text)
            lows = [relation.args[0] for relation in relations if relation.op == "<=" and relation.args[1] is index]
            highs = [relation.args[1] for relation in relations if relation.op == "<=" and relation.args[0] is index]
            is_member = integrality(index) in relations
            if len(lows) == len(highs) == 1 and (is_member or (is_stated and len(relations) == 2)):
                ranges.append(Range(token, lows[0], highs[0]))
        return ranges if len(relations) in (3 * len(ranges), 2) else []

    def quantified(self, conditions: list[_Condition], claims: list[Term]) -> tuple[list[_Condition], list[Term]]:
        """Each range of an index is taken out of the conditions, and put around the relations that use the index."""
        conditions = list(conditions)
        self.refuse_nested(conditions)
        for place in reversed(range(len(conditions))):
            is_stated = "for" in conditions[place].joints or (not claims and not place and self.tokens[0].kind == "for")
            ranges = self.quantifier(conditions[place], is_stated=is_stated)
            for over in reversed(ranges):
                name = over.token.text
                users = self.users(conditions, place, name)
                in_claim = any(mentions(claim, name) for claim in claims)
                if in_claim and users and not is_stated:
                    break  # one index, as in "a[k] <= 1 for k in 1..n and a[k] <= 0"
                if not users and (not in_claim or self.scope.has_exists):
                    break  # what exists may depend on the index
                over, start = self.opened(over), len(self.scope.domain)
                self.ranges.pop()
                for user in users:
                    relations = [self.for_each(over, self.scope.expanded(term)) for term in conditions[user].relations]
                    conditions[user] = replace(conditions[user], relations=relations)
                if not users:
                    claims = [self.for_each(over, self.scope.expanded(claim)) for claim in claims]
                self.scope.domain[:start] = [self.for_each(over, relation) for relation in self.scope.domain]
                self.indexing.unplaced = [
                    entry
                    for entry in self.indexing.unplaced
                    if (entry[0], ONE, entry[1]) != (over.index, over.low, over.high)
                ]
                conditions[place] = replace(conditions[place], relations=[], joints=(), is_quantifier=True)
        return [condition for condition in conditions if not condition.is_quantifier], claims

    def refuse_nested(self, conditions: list[_Condition]) -> None:
        """All conditions are assumed alike, so one can't say at which indices or outcomes another holds."""
        for outer, inner in pairwise(conditions):
            joint = self.tokens[inner.first - 1]
            if "for" not in inner.joints or joint.text in ("with", "such", "where"):
                continue
            varying = {part.name for term in outer.relations if term.indexed for part in term.variables}
            varying |= {OUTCOME.name} if any(map(fold, outer.relations)) else set()
            shared = varying & {part.name for term in inner.relations for part in term.variables}
            if shared & {OUTCOME.name, *self.subscripts} and not self.quantifier(inner, is_stated=True):
                raise self.error(
                    "a condition has no conditions of its own, but for a finite range, as in 'for i in 1..n'. "
                    "If both are assumed, write 'and'; for A wherever B, write indicator(A) >= indicator(B)",
                    joint,
                )
            if inner.joints == ("for",) and joint.text in ("if", "when", "whenever") and outer.relations:
                doubt = "is read as two conditions that both hold; write 'and', or check each case on its own"
                self.warn(self.tokens[outer.first], self.tokens[inner.end - 1], doubt)

    def users(self, conditions: list[_Condition], place: int, name: str) -> list[int]:
        """The conditions that a range is for: those with its index before it, back to its last range; or else after."""
        for others in (reversed(range(place)), range(place + 1, len(conditions))):
            found = []
            for other in others:
                if any(over.token.text == name for over in self.quantifier(conditions[other], is_stated=False)):
                    break
                if any(mentions(relation, name) for relation in conditions[other].relations):
                    found.append(other)
            if found:
                if any(self.is_about(conditions[other], name) for other in found):
                    message = f"ambiguous: put all that limits {name} in its range, as in 'for {name} in 2..n'"
                    raise self.error(message, self.tokens[conditions[place].first])
                return found
        return []

    def is_about(self, condition: _Condition, name: str) -> bool:
        """Whether a condition limits an index, rather than saying something at each."""
        return any(not term.indexed and variable(name) in term.args for term in condition.relations)

    def accept_bare_names(self, joints: tuple[str, ...]) -> bool:
        """As in "for all x, y", which restricts nothing."""
        if joints and "for" not in joints:
            return False
        length = 0
        while self.peek(length).kind == "name" and self.peek(length + 1).kind in (",", "and"):
            length += 2
        is_bare = self.peek(length).kind == "name" and self.peek(length + 1).kind in (":", "then", "for", "end")
        if not is_bare:
            return False
        uses = Counter(token.text for token in self.tokens)
        for token in self.tokens[self.index : self.index + length + 1 : 2]:
            if uses[token.text] == 1 and token.text not in self.scope and is_english(token.text):
                raise self.error(f"'{token.text}' is no variable of the claim; leave it out", token)
        self.index += length + 1
        return True

    def second_claim(self, token: Token) -> InputError:
        return self.error(f"is this a second claim or a condition? {ONE_STATEMENT}", token)

    def space_before(self, index: int) -> str:
        """What is written between a token and the last one before it that is no joint."""
        earlier = index - 1
        while earlier > 0 and self.tokens[earlier].kind in (",", "and", "for"):
            earlier -= 1
        return self.source.text[self.tokens[earlier].end : self.tokens[index].start] if index else ""

    def begins_row(self, index: int) -> bool:
        return ends_row(self.space_before(index), latex=self.source.is_latex)

    def refuse_described_claim(self, first: int) -> None:
        """Whoever begins a claim with "integer n" doesn't mean to claim that n is one."""
        for index in range(first, self.index):
            if self.tokens[index].kind == "word" and (index == first or self.tokens[index - 1].kind == "and"):
                raise self.error("this describes a variable; put it after 'for'", self.tokens[index])

    def refuse_condition_of_last_claim(self, first: int) -> None:
        """In "A, and B for x > 0" the condition may be B's alone."""
        if self.at(",") or self.begins_row(self.index + 1):
            return
        for index in range(first + 1, self.index):
            if self.tokens[index].kind == "and" and (self.tokens[index - 1].kind == "," or self.begins_row(index + 1)):
                raise self.error(
                    "ambiguous: is this a condition of the last claim, or of all? "
                    "For all, put a comma before 'for'; if not, check each claim alone"
                )

    def refuse_claims_among(self, conditions: list[_Condition], conclusions: list[Term], *, strictly: bool) -> None:
        claimed = variables_of(conclusions)
        for place, condition in enumerate(conditions):
            relations, token = condition.relations, self.tokens[condition.first]
            space = self.space_before(condition.first)
            if not (relations and (place or _DEFINES.search(space))) or "for" in condition.joints:
                continue
            following = conditions[place + 1] if place + 1 < len(conditions) else None
            if following and "for" in following.joints:  # it has a condition of its own, as claims do
                own, next_ones = variables_of(relations), variables_of(following.relations)
                goes_on = own.isdisjoint(next_ones) or self.tokens[following.first - 1].text in ("with", "such")
                is_condition = is_range(relations) and own <= claimed and goes_on
                if not is_condition and token.kind != "word":
                    raise self.second_claim(token)
            has_comma = bool(_COMMA.search(space))
            is_parted = bool(_COMMA_AND.search(space)) or not (has_comma or "and" in condition.joints)
            is_set_off, is_suspect = bool(_SETS_OFF.search(space)), resembles_claim(relations, conclusions)
            if ((is_parted or strictly) and not is_range(relations)) or (is_set_off and is_suspect):
                raise self.second_claim(token)
            is_new = is_parted and claimed.isdisjoint(variables_of(relations))
            if is_new or is_suspect or (is_set_off and not is_range(relations)):
                text = " and ".join(map(to_text, relations))
                self.scope.warn(f"{text} is read as a condition, and is assumed; if it is a claim, put it before 'for'")

    def refuse_rows_among(self, conditions: list[_Condition], conclusions: list[Term]) -> None:
        """The row after a condition is the next claim, or the next step, unless it plainly goes on with the list."""
        is_block = bool(conditions) and self.begins_row(conditions[0].first)
        unbounded = variables_of(conclusions)
        for condition in conditions:
            inside = self.tokens[condition.first : condition.end]
            for before, token in pairwise(inside):
                space = self.source.text[before.end : token.start]
                if (before.kind in OPERAND_ENDS or before.kind == ",") and ends_row(space, latex=self.source.is_latex):
                    raise self.error("a condition ends with its line; put 'for' after the last step", token)
            space = self.space_before(condition.first)
            is_next = bool(condition.joints or _DEFINES.search(space)) and "for" not in condition.joints
            if is_next and self.begins_row(condition.first):
                is_joined = "and" in condition.joints or bool(_COMMA.search(space))
                is_aligned = "&" in self.source.text[inside[0].end : inside[-1].start]
                is_new = not unbounded.isdisjoint(variables_of(condition.relations))
                if is_range(condition.relations):
                    goes_on = (is_block and not is_aligned) or (is_joined and is_new and not is_aligned)
                else:
                    goes_on = is_joined and not self.source.is_latex
                    goes_on = goes_on and not resembles_claim(condition.relations, conclusions)
                if not goes_on:
                    raise self.second_claim(inside[0])
            unbounded -= variables_of(condition.relations)
