"""The grammar of probability, on top of that of sums. What each notation means is in ``syntax.probability``.

primary = divergence "(" [sum ","] name ("‖" | ",") name ")" | ("E" | "Var") "[" sum ["|" event] "]"
        | "Cov" "(" sum "," sum ")" | "Pr" "[" event ["|" event] "]"
        | "H" "(" group ["|" group] ")" | "I" "(" group ";" group ["|" group] ")"
clause  = name "<<" name | group ("->" group)+ | group "⊥" group ["|" group] | groups "independent"
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from symbounds.kernel.errors import LimitError
from symbounds.kernel.terms import ONE, TABLES, ZERO, Term, apply, bind, index_count, table
from symbounds.syntax import probability
from symbounds.syntax.indices import MAX_NESTED_SUMS
from symbounds.syntax.probability import ALPHABET, CHANCE, OUTCOME
from symbounds.syntax.read.grammar.ambiguities import PARENTHESES
from symbounds.syntax.read.grammar.sums import Range, SumParser
from symbounds.syntax.read.lexer.operators import MAY_DECLARE, listed_names
from symbounds.syntax.read.lexer.source import Token
from symbounds.syntax.read.lexer.spellings import BRACKETS
from symbounds.syntax.read.scope import NEEDS

MAX_INDEPENDENT = 6  # random variables in one condition of mutual independence

_DIVERGENCES = {"KL": probability.kl_divergence, "chi2": probability.chi_squared, "Dmax": probability.max_divergence}
_DISTANCES = {
    "TV": probability.total_variation,
    "hellinger2": probability.squared_hellinger,
    "H2": probability.squared_hellinger,
}
_ORDER = re.compile(r"(?:[abknpqrst]|alpha|beta|lambda)(?:_\w+)?'*")  # but D_f is another divergence
_ENDS_CLAUSE = ("relation", "in", "and", "for", ":", "then", "end", "word", "declare")


class ChanceParser(SumParser):
    open_operators = 0

    def primary(self) -> Term:
        if self.at("‖") and self.indexing.distributions:
            return self.norm()
        if self.at("size"):
            return self.alphabet(self.advance())
        name = self.operator_name()
        if not name:
            self.refuse_undeclared()
            return super().primary()
        token = self.advance()
        if name == "Pr" and self.at("[") and not self.encloses("relation", "in", "or", "(", "{", r"\{"):
            return self.entry(token, CHANCE.name, self.indices_in_brackets())
        if name in (*_DIVERGENCES, *_DISTANCES, "renyi", "D_"):
            return self.divergence(token)
        if name == "E" and self.at("_"):
            return self.expectation_under()
        if name == "H" and self.peek(1).text in self.indexing.distributions and self.peek(2).kind == ")":
            is_random = self.peek(1).text in self.indexing.random and self.peek(1).text not in "PQR"
            if not is_random:
                self.index += 3
                return probability.distribution_entropy(table(self.peek(-2).text))
        self.open_operators += 1
        if self.open_operators + len(self.ranges) > MAX_NESTED_SUMS:
            raise self.too_deep(token)
        rules = {"Pr": self.chance, "H": self.entropy, "I": self.information, "Cov": self.covariance}
        term = rules.get(name, self.moment)(token)
        self.open_operators -= 1
        return term

    def at_factor(self) -> bool:
        return super().at_factor() or self.at("‖", "name", "-", "name")

    def refuse_undeclared(self) -> None:
        """As KL(P||Q) and H(X|Y), whose bars would otherwise be blamed."""
        if self.next.text in NEEDS and self.peek(1).kind in PARENTHESES and self.next.text not in self.scope:
            inside = self.tokens[self.index + 2 : self.partners.get(self.index + 1, self.index)]
            kinds = " ".join(token.kind for token in inside)
            if kinds.count("|") == 1 or (kinds.count("|") == 2 and kinds.endswith("name | | name")):
                raise self.scope.unknown_function(self.source, self.next, may_be_factor=False)

    def operator_name(self) -> str:
        """A bare E, H, I or P is an operator only where what it acts on shows that."""
        token = self.next
        if self.at("chance") or not self.indexing.has_probability:
            return token.text if self.at("chance") else ""
        if not self.at("name") or token.text not in ("E", "H", "I", "P") or self.peek(1).kind not in PARENTHESES:
            return ""
        if token.text in self.scope or self.indexing.is_declared(token.text) or self.is_bound(token.text):
            return ""
        inside = self.tokens[self.index + 2 : self.partners.get(self.index + 1, self.index)]
        is_random = any(part.text in self.indexing.random for part in inside)
        is_distribution = token.text == "H" and len(inside) == 1 and inside[0].text in self.indexing.distributions
        is_event = any(part.kind in ("relation", "in") for part in inside)
        if token.text == "P":
            return "Pr" if is_random and is_event else ""
        return token.text if is_random or is_distribution or (token.text, self.peek(1).kind) == ("E", "[") else ""

    def name(self, *, may_be_called: bool = True) -> Term:
        token, name, indexing = self.next, self.next.text, self.indexing
        if not indexing.has_probability or self.is_bound(name) or (self.peek(1).kind == "[" and may_be_called):
            return super().name(may_be_called=may_be_called)
        if name in indexing.distributions and self.peek(1).kind == "(" and name not in indexing.random:
            self.advance()
            return self.entry(token, name, self.indices_in_brackets())
        if name in indexing.random:
            self.advance()
            if self.at("(", "name", ")") and self.peek(1).text not in indexing.random and may_be_called:
                raise self.error(f"ambiguous: {name} is random, and no function; for a product, write *", token)
            return probability.value_of(indexing.tables.get(name, table(name, integer=name in indexing.whole)))
        if name in indexing.distributions:
            raise self.error(f"{name} is a distribution, not a number; write {name}[i], or KL({name}||Q)", token)
        for size in indexing.hidden_sizes():
            if name == size.name and name not in indexing.known:
                what = "letters of the distributions" if size is ALPHABET else "outcomes of the probability space"
                self.scope.warn(f"{name} is read as the number of {what}; for another variable, rename it")
                self.advance()
                return size
        if self.open_operators and re.fullmatch(r"[U-Z](?:_\w+)?'*", name) and name not in self.scope:
            self.scope.warn(f"{name} is read as a constant; if it is a random variable, add '{name} random'")
        return super().name(may_be_called=may_be_called)

    def argument_for(self, callee: Token, parameter: str) -> Term:
        """For a parameter that has entries, the name of a table, or a quantity if it is a random variable."""
        formal = next(part for part in self.scope.definitions[callee.text].parameters if part.name == parameter)
        if formal.op not in TABLES:
            return self.inner_sum()
        if not (self.at("name") and self.peek(1).kind in (",", ")", "]")) and self.indexing.random:
            return bind("formula", OUTCOME, self.quantity(self.inner_sum))
        name = self.expect("name", "the name of a sequence").text
        return self.indexing.tables.setdefault(
            name, table(name, index_count(formal), integer=name in self.indexing.whole)
        )

    def alphabet(self, token: Token) -> Term:
        r"""The size of the set that a letter such as \mathcal{X} names."""
        if not self.indexing.distributions or token.text in self.indexing.random:
            message = "only the alphabet of distributions has a name; use a variable for the size of another set"
            raise self.error(message, token)
        if self.indexing.alphabet_letter not in ("", token.text):
            raise self.error("all distributions share one alphabet, and it has had another name", token)
        self.indexing.alphabet_letter = token.text
        return ALPHABET

    def distribution(self) -> Term:
        token = self.expect("name", "a distribution")
        if token.text not in self.indexing.distributions:
            raise self.error(
                f"{token.text} is not a distribution; add the condition '{token.text} distribution'", token
            )
        return table(token.text)

    def opening(self) -> str:
        """Pass an opening bracket, and give the one that must close it."""
        if self.next.kind not in PARENTHESES:
            raise self.unexpected("a bracket")
        return BRACKETS[self.advance().kind]

    def needing(self, term: Term, condition: Term) -> Term:
        self.scope.domain.append(condition)
        self.scope.domains.setdefault(term, []).append(condition)
        return term

    def divergence(self, token: Token) -> Term:
        order = self.argument() if token.text == "D_" else None
        if order is not None and not all(_ORDER.fullmatch(part.name) for part in order.variables):
            raise self.error("ambiguous: is this a Rényi divergence? If so, write renyi(order, P||Q)", token)
        closing = self.opening()
        if token.text == "renyi":
            order = self.inner_sum()
            self.expect(",")
        p = self.distribution()
        if not (self.accept("‖") or self.accept("|", "|") or self.accept(",")):
            raise self.unexpected("'||' between two distributions")
        q = self.distribution()
        self.expect(closing)
        if token.text == "H2":
            self.warn(token, self.last, "is read as half the sum of (√p − √q)²; some authors leave out the half")
        if token.text in _DISTANCES:
            return _DISTANCES[token.text](p, q)
        if order is not None and order is not ONE:
            return self.needing(probability.renyi_divergence(order, p, q), probability.renyi_finite(order, p, q))
        term = _DIVERGENCES.get(token.text, probability.kl_divergence)(p, q)
        return self.needing(term, probability.absolutely_continuous(p, q))

    def norm(self) -> Term:
        """‖P − Q‖ with the subscript TV or 1."""
        first = self.advance()
        p = self.distribution()
        self.expect("-")
        distance = probability.total_variation(p, self.distribution())
        if self.accept("TV norm"):
            self.warn(first, self.last, "is read as half the sum of |p − q|; some authors leave out the half")
            return distance
        if not (self.accept("‖", "_") and self.argument() is ONE):
            raise self.error("of norms, only those of P - Q with the subscript 1 or TV are known", first)
        return distance * 2

    def expectation_under(self) -> Term:
        r"""As in E_{x \sim P}[f(x)], which is a sum over the alphabet."""
        if not self.accept("_", "{", "name", "~"):
            raise self.error(r"ambiguous: an expectation is over all that is random, or is written E_{x \sim P}")
        over = self.opened(Range(self.peek(-2), ONE, ALPHABET))
        weight = apply("at", self.distribution(), over.index)
        self.expect("}")

        def body() -> list[Term]:
            value = self.bracket() if self.at("[") else self.bare_argument("E")
            return [apply("if", apply(">", weight, ZERO), weight * value, ZERO)]

        return self.closed("sum", [over], body)[0]

    @contextmanager
    def operand(self) -> Iterator[None]:
        """Inside the brackets that come next. If a bar there is left without a partner, it means "given"."""
        outer = self.in_bars
        self.in_bars = sum(token.kind == "|" for token in self.enclosed()[:-1]) % 2 == 1
        closing = self.opening()
        yield
        self.expect(closing)
        self.in_bars = outer

    def accept_given(self) -> bool:
        return self.accept("|") or self.accept("mid")

    def quantity(self, read: Callable[[], Term]) -> Term:
        first = self.next
        term = self.scope.expanded(read())
        if OUTCOME not in term.variables:
            raise self.error("nothing here is random; add a condition such as 'X random'", first)
        self.indexing.constants |= {part.name for part in term.variables}
        return term

    def at_every_outcome(self, start: int, bodies: list[Term], term: Term, token: Token) -> Term:
        self.lift_domains(start, bodies, [term], token, holding_surely)
        return term

    def moment(self, token: Token) -> Term:
        start, opening, given = len(self.scope.domain), self.next.kind, None
        if opening in PARENTHESES:
            with self.operand():
                quantity = self.quantity(self.sum)
                given = self.event() if self.accept_given() else None
            if self.at("^") and opening == "(" and token.text == "E":
                raise self.error("ambiguous: is this power inside the expectation? Write E[X^2] or E[X]^2")
            if self.at("^") and quantity.op == "add" and token.text == "E":
                self.warn(token, self.last, "is raised as a whole: the power is of the expectation")
        else:
            quantity = self.quantity(lambda: self.bare_argument(self.written(token)))
        if given is None:
            term = (probability.variance if token.text == "Var" else probability.expectation)(quantity)
            return self.at_every_outcome(start, [quantity], term, token)
        if token.text == "Var":
            raise self.error("a conditional variance is not supported; write it with E[… | …]", token)
        body = apply("if", apply("==", probability.event_indicator(given), ONE), quantity, ZERO)
        if len(given) == len(given[0]) == 1:
            body = apply("if", given[0][0], quantity, ZERO)
        return self.given(self.at_every_outcome(start, [body], probability.expectation(body), token), given)

    def given(self, term: Term, event: list[list[Term]]) -> Term:
        chance = probability.probability(event)
        return self.needing(term / chance, apply(">", chance, ZERO))

    def covariance(self, token: Token) -> Term:
        start = len(self.scope.domain)
        with self.operand():
            first = self.quantity(self.sum)
            self.expect(",")
            second = self.quantity(self.sum)
        return self.at_every_outcome(start, [first, second], probability.covariance(first, second), token)

    def event(self) -> list[list[Term]]:
        first = self.index
        if self.at("name") and self.peek(1).kind in BRACKETS.values():
            raise self.error("expected an event, such as X > 0: only an event can be given, or have a chance")
        event = [self.conjunction()]
        while self.accept("or"):
            event.append(self.conjunction())
        places = range(first, self.index)
        if len(event) > 1 and any(self.tokens[k].kind == "," and self.depths[k] == self.depths[first] for k in places):
            raise self.error("ambiguous: beside 'or', write 'and' for a comma", self.tokens[first])
        event = [[*map(self.scope.expanded, relations)] for relations in event]
        if not any(OUTCOME in relation.variables for relations in event for relation in relations):
            raise self.error("nothing here is random; add a condition such as 'X random'", self.tokens[first])
        self.indexing.constants |= {part.name for each in event for relation in each for part in relation.variables}
        return event

    def chance(self, token: Token) -> Term:
        start = len(self.scope.domain)
        with self.operand():
            event = self.event()
            given = self.event() if self.accept_given() else None
        if given is not None:
            event = [[*condition, *relations] for condition in given for relations in event]
        term = self.at_every_outcome(start, [probability.event_indicator(event)], probability.probability(event), token)
        return term if given is None else self.given(term, given)

    def listed(self) -> list[Term]:
        """Quantities between commas, of which some may be bracketed together."""
        group = self.member()
        while self.at(",") and self.written(self.next) == ",":
            self.advance()
            group += self.member()
        return group

    def member(self) -> list[Term]:
        if self.at("(") and self.encloses(","):
            with self.deeper(), self.operand():
                return self.listed()
        first, quantity = self.next, self.quantity(self.sum)
        if quantity.op == "mul" and all(arg.op == "at" for arg in quantity.args) and self.peek(-2).kind != "*":
            raise self.error("ambiguous: write X, Y for the pair, or X*Y for the product", first)
        return [quantity]

    def entropy(self, token: Token) -> Term:
        start = len(self.scope.domain)
        with self.operand():
            group = self.listed()
            given = self.listed() if self.accept_given() else []
        return self.at_every_outcome(start, [*group, *given], probability.entropy(group, given), token)

    def information(self, token: Token) -> Term:
        start = len(self.scope.domain)
        with self.operand():
            first = self.listed()
            if not (self.accept(",") or self.accept(":")):
                raise self.unexpected("';' between the two sides, as in I(X;Y)")
            second = self.listed()
            given = self.listed() if self.accept_given() else []
        term = probability.mutual_information(first, second, given)
        return self.at_every_outcome(start, [*first, *second, *given], term, token)

    def dependence(self) -> list[Term] | None:
        """The relations of a clause such as P << Q or X -> Y -> Z, if one comes next."""
        if not self.indexing.has_probability:
            return None
        sign = self.sign_of_clause()
        if sign.kind == "<<" and self.peek(1) is sign:
            p = self.distribution()
            self.advance()
            return [probability.absolutely_continuous(p, self.distribution())]
        if sign.kind == "declare" and sign.text == "independent":
            groups = [self.member()]
            while self.accept(",", "and") or self.accept(",") or self.accept("and"):
                groups.append(self.member())
            return [self.independence(groups, self.expect("declare"))]
        if sign.kind not in ("->", "⊥"):
            return None
        outer, self.in_bars = self.in_bars, True
        groups = [self.member()]
        while self.accept(sign.kind):
            groups.append(self.member())
        given = self.member() if sign.kind == "⊥" and self.accept_given() else []
        self.in_bars = outer
        self.refuse_word_given()
        if self.at(",", "name") and self.peek(2).kind in ("end", "and", "for"):
            raise self.error("ambiguous: put variables that are taken together in brackets, as in (Y, Z)")
        if (len(groups) != 2) if sign.kind == "⊥" else (len(groups) < 3):
            raise self.error("write X ⊥ Y, or X, Y, Z independent; a Markov chain has three links or more", sign)
        if sign.kind == "->":
            return probability.markov_chain(*groups)
        return [probability.markov(groups[0], given, groups[1]) if given else probability.independent(*groups)]

    def sign_of_clause(self) -> Token:
        """The first token from here, outside brackets, that shows what kind of clause this is."""
        depth = self.depths[self.index]
        for place in range(self.index, len(self.tokens)):
            token = self.tokens[place]
            joins_names = token.kind == "and" and self.tokens[place + 1].kind == "name"
            is_sign = token.kind in ("<<", "->", "⊥", *_ENDS_CLAUSE) and not joins_names
            if self.depths[place] < depth or (self.depths[place] == depth and is_sign):
                return token
        return self.tokens[-1]

    def independence(self, groups: list[list[Term]], token: Token) -> Term:
        if len(groups) < 2:
            raise self.error("independence is of two random variables or more, as in X, Y independent", token)
        if len(groups) > MAX_INDEPENDENT:
            raise self.error(f"{MAX_INDEPENDENT} random variables may be independent, at most", token, LimitError)
        if len(set(map(tuple, groups))) < len(groups):
            raise self.error("a variable is listed twice, and only a constant is independent of itself", token)
        self.refuse_words({part.name for group in groups for term in group for part in term.variables}, token)
        self.refuse_word_given()
        return probability.independent(*groups)

    def refuse_words(self, names: set[str], token: Token) -> None:
        for name in sorted(names):
            if MAY_DECLARE.fullmatch(name.removesuffix("s")):
                raise self.error(f"'{name}' is listed as if it were a name; write 'X, Y {name}' with no comma", token)

    def refuse_word_given(self) -> None:
        """Elsewhere the word brings in an assumption, and here that would drop the conditioning."""
        if (token := self.peek(self.at(","))).text == "given":
            raise self.error("write conditional independence as X ⊥ Y | Z, and put an assumption after 'for'", token)

    def declaration(self) -> list[Term] | None:
        """The relations of a condition such as "P, Q distributions", if one comes next."""
        token = self.sign_of_clause()
        if token.kind != "declare" or (token.text == "independent" and self.next is not token):
            return None
        place = self.tokens.index(token)
        is_prefix = place == self.index
        names = listed_names(self.tokens[place + 1 :] if is_prefix else self.tokens[self.index : place])
        if not names or not (is_prefix or names[-1] is self.tokens[place - 1]):
            raise self.error("only names can be declared, as in P, Q distributions", token)
        self.refuse_words({name.text for name in names}, token)
        self.index = self.tokens.index(names[-1]) + 1 if is_prefix else place + 1
        if self.at("script"):
            self.alphabet(self.advance())
        if token.text == "distribution":
            return probability.distribution_conditions(*(table(name.text) for name in names))
        if token.text == "sequence":
            return []
        groups = [[probability.value_of(table(name.text, integer=name.text in self.indexing.whole))] for name in names]
        independence = [self.independence(groups, token)] if token.text.startswith("independent") else []
        return [*probability.space_conditions(), *independence]


def holding_surely(relation: Term) -> Term:
    """A condition on random variables holds at every outcome."""
    return probability.surely(relation) if OUTCOME in relation.variables else relation
