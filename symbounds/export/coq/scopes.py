"""What is known at a place in a proof, with Coq's proofs of all that the kernel finds evident there."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import product

from symbounds.export.coq.enclosures import Enclosures
from symbounds.export.coq.facts import (
    Assumption,
    Fact,
    Function,
    Later,
    Lemma,
    Phrase,
    about,
    flipped,
    in_terms_of,
    linear,
    now,
    phrase,
    placeholder,
    quantified,
    supposing,
)
from symbounds.export.coq.identities import Identities
from symbounds.export.coq.instances import as_instance, from_instance
from symbounds.export.coq.integers import integrality
from symbounds.export.coq.ranges import Ranges
from symbounds.export.coq.wording.conditions import Condition, Span
from symbounds.export.coq.wording.notation import DECISIONS, Uncovered, inner_name, natural_exponent, written
from symbounds.kernel.algebra import Algebra
from symbounds.kernel.errors import LimitError, UndefinedError
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import (
    RELATIONS,
    ZERO,
    Term,
    apply,
    body_at,
    difference,
    fresh_index,
    negation,
    substitute,
    subterms,
)
from symbounds.syntax.write.text import to_text


def _require_comparison(*relations: Term) -> None:
    if any(universal_range(relation) is not None for relation in relations):
        raise Uncovered('a choice between cases by a "for all"')


class Scope:
    """``known`` has the hypotheses, and the conditions of terms known to be defined. Only the former narrow ranges."""

    def __init__(self, ranges: Ranges, known: Mapping[Condition, Later], outer: Scope | None = None) -> None:
        self.ranges, self.known, self.outer = ranges, known, outer
        self.box = ranges.box
        self.algebra = Algebra(self.box)
        self.enclosures, self.identities = Enclosures(self), Identities(self)
        self._shown: dict[Term, Later] = {}

    @staticmethod
    def empty() -> Scope:
        return Scope(Ranges(), {})

    def knowing(self, facts: Mapping[Condition, Later]) -> Scope:
        return Scope(self.ranges, {**facts, **self.known}, self.outer) if facts else self

    def guarded(self, guard: Fact) -> Scope:
        """Within one branch of an ``if``, whose ranges the kernel takes as they are outside."""
        return self.knowing({Condition(guard.relation): now(guard)})

    def supposing(self, *facts: Fact) -> Scope:
        return self.assume({fact.relation: now(fact) for fact in facts})

    def assume(self, hypotheses: Mapping[Term, Later]) -> Scope:
        """Learn hypotheses as the kernel's ``Context`` does: as they stand, and then in normal form."""
        if not hypotheses:
            return self
        scope = Scope(self.ranges, {**{Condition(h): fact for h, fact in hypotheses.items()}, **self.known}, self)
        hypotheses = {each: Later(partial(scope.as_comparison, fact)) for each, fact in hypotheses.items()}
        for hypothesis, fact in hypotheses.items():
            scope = scope._learn(hypothesis.op, difference(hypothesis), fact)
        for hypothesis, fact in hypotheses.items():
            with suppress(LimitError, UndefinedError):
                normal = as_term(scope.algebra.normal(difference(hypothesis)))
                scope = scope._learn(hypothesis.op, normal, Later(partial(scope._normalised, hypothesis, fact, normal)))
        return scope

    def _normalised(self, relation: Term, fact: Later, normal: Term) -> Fact:
        return linear(apply(relation.op, normal, 0), fact.get(), self.equal(difference(relation), normal))

    def _learn(self, op: str, gap: Term, fact: Later) -> Scope:
        ranges = self.ranges.learning(self, op, gap, fact)
        return self if ranges is self.ranges else Scope(ranges, self.known, self.outer)

    def as_comparison(self, stated: Later) -> Fact:
        """To Coq a "for all" is a quantifier. To the kernel, and to linear arithmetic, it says that a count is 0."""
        fact = stated.get()
        if universal_range(fact.relation) is None:
            return fact
        return Fact(apply("==", *fact.relation.args[::-1]), "proj1", self._counting(fact.relation), fact)

    def as_stated(self, fact: Fact) -> Fact:
        """The other way."""
        if universal_range(fact.relation) is None:
            return fact
        return Fact(fact.relation, "proj2", self._counting(fact.relation), flipped(fact))

    def _counting(self, universal: Term) -> Fact:
        count, index = universal.args[0], fresh_index(universal)
        claim, x, y = instance_of(universal, index), placeholder(0), placeholder(1)
        _require_comparison(claim)
        outline = apply(claim.op, x, y)
        holds, value = written(outline), written(apply("if", outline, 0, 1))
        cases = f"{holds} /\\ {value} = 0 \\/ ~ {holds} /\\ {value} = 1"
        lemma = Lemma(quantified([x, y], cases), f"intros; destruct {DECISIONS[claim.op]}; lra")
        each = Phrase(f"(fun {inner_name(index)} : R =>", claim.variables - {index})
        either = Fact(None, each, lemma, *(Phrase(phrase(side).text) for side in claim.args), ")")
        functions = in_terms_of(index, claim), in_terms_of(index, body_at(count, index))
        return Fact(None, "for_all_counted", *count.args, *functions, *map(self.integer, count.args), either)

    def equal(self, left: Term, right: Term) -> Fact:
        return self.identities.equal(left, right)

    def integer(self, term: Term) -> Fact:
        return integrality(self, term)

    def absurd(self, claim: Term | Phrase) -> Fact:
        if self.ranges.contradiction is None:
            raise Uncovered("a contradiction among the hypotheses")
        falsehood = Fact(None, "Rlt_irrefl 0", self.ranges.contradiction.get())
        return Fact(claim if isinstance(claim, Term) else None, "False_ind", phrase(claim), falsehood)

    def show(self, relation: Term) -> Fact:
        if relation not in self._shown:
            self._shown[relation] = Later(partial(self._show, relation))
        return self._shown[relation].get()

    def shown(self, relation: Term) -> Fact | None:
        try:
            return self.show(relation)
        except Uncovered:
            return None

    def _show(self, relation: Term) -> Fact:
        causes = []
        for method in (self._recall, self._glance, self._instance, self._by_definedness, self._from_outside):
            try:
                if (fact := method(relation)) is not None:
                    return fact
            except (LimitError, UndefinedError):
                continue
            except Uncovered as error:
                causes.append(error)
        raise causes[0] if causes else Uncovered(f"the step to {to_text(relation)[:200]}")

    def _recall(self, relation: Term) -> Fact | None:
        fact = self.known.get(Condition(relation))
        return None if fact is None else fact.get()

    def _glance(self, relation: Term) -> Fact | None:
        if self.ranges.contradiction is not None:
            return self.absurd(relation)
        fact = self._compared(relation)
        return fact and self.as_stated(fact)

    def _compared(self, relation: Term) -> Fact | None:
        gap, wanted = difference(relation), RELATIONS[relation.op]
        signs = self.box.bounds(gap).signs
        if signs <= wanted:
            with suppress(Uncovered):
                return linear(relation, *self.enclosures.signs(gap, wanted), whole=relation.args)
        poly = self.algebra.normal(gap)
        if 0 in wanted and self.algebra.is_zero(poly):
            return linear(relation, self.equal(gap, ZERO), whole=relation.args)
        normal = as_term(poly)
        others = self.box.bounds(normal).signs
        if others <= wanted:
            facts = self.enclosures.signs(normal, wanted)
        elif signs & others <= wanted:
            facts = [*self.enclosures.signs(gap, signs), *self.enclosures.signs(normal, others)]
        else:
            return None
        return linear(relation, self.equal(gap, normal), *facts)

    def _instance(self, relation: Term) -> Fact | None:
        """From a condition that is known under guards, or over ranges."""
        for condition, fact in self.known.items():
            if condition.within and condition.relation.op == relation.op:
                for values in self._matches(condition, relation):
                    with suppress(Uncovered):
                        return self._specialised(condition, fact.get(), values)
        return None

    def _matches(self, condition: Condition, relation: Term) -> Iterator[dict[Term, Term]]:
        spans = [layer for layer in condition.within if isinstance(layer, Span)]
        found = [index for part in subterms(relation) if part.op == "at" for index in part.args[1:]]
        found += [part for part in subterms(relation) if part.op == "int"]
        found += sorted((each for each in (*relation.variables, *self.box.ranges) if each.op == "int"), key=str)
        for indices in product(*(dict.fromkeys([*found, span.low, span.high]) for span in spans)):
            values = {span.variable: index for span, index in zip(spans, indices, strict=True)}
            if substitute(condition.relation, values) is relation:
                yield values

    def _specialised(self, condition: Condition, fact: Fact, values: Mapping[Term, Term]) -> Fact:
        def shown(relation: Term) -> Fact:
            return as_instance(Condition(relation), values, self.show(substitute(relation, values)))

        for layer in condition.within:
            if isinstance(layer, Span):
                index = values[layer.variable]
                bounds = (shown(bound) for bound in layer.bounds)
                fact = Fact(None, fact, index, self.integer(index), *bounds)
            else:
                fact = Fact(None, fact, shown(layer))
        return from_instance(Condition(condition.relation), values, fact)

    def _by_definedness(self, relation: Term) -> Fact | None:
        """The kernel takes it that what is divided by is not zero, and neither is any of its factors."""
        term, bound = relation.args
        if bound is not ZERO:
            return None
        if relation.op in ("<", ">"):
            if not self.box.bounds(term).signs <= RELATIONS[f"{relation.op}="]:
                return None
            weak = self.enclosures.signs(term, RELATIONS[f"{relation.op}="])
            return linear(relation, *weak, self.show(apply("!=", term, 0)), whole=[term])
        if relation.op != "!=":
            return None
        if (fact := self.known.get(Condition(apply(">", term, 0)))) is not None:
            return linear(relation, fact.get(), whole=[term])
        if term.op == "mul":
            tactic = "repeat apply Rmult_integral_contrapositive_currified; assumption"
            return about(term.args, relation, tactic, *(self.show(apply("!=", arg, 0)) for arg in term.args))
        if term.op in ("abs", "neg") or natural_exponent(term) is not None:
            tactic = "now apply pow_nonzero" if term.op == "pow" else "by_cases; lra"
            return about(term.args, relation, tactic, self.show(apply("!=", term.args[0], 0)))
        if term.op in ("pow", "sqrt") and (base := self.shown(apply(">", term.args[0], 0))) is not None:
            return linear(relation, self.supposing(base).enclosures.signs(term, {1})[0], whole=[term])
        if (positive := self._instance(apply(">", term, 0))) is not None:
            return linear(relation, positive, whole=[term])
        return self.identities.nonzero_factor(term)

    def _from_outside(self, relation: Term) -> Fact | None:
        """More hypotheses may make less evident."""
        return None if self.outer is None else self.outer.show(relation)

    def by_cases(self, guard: Term, claim: Term | Phrase, *cases: Callable[[Assumption], Fact]) -> Fact:
        """A claim, from its proofs where a guard holds and where it fails."""
        guards = (guard, negation(guard))
        _require_comparison(*guards)
        proofs = [supposing(each, case) for each, case in zip(guards, cases, strict=True)]
        x, y = placeholder(0), placeholder(1)
        outline = " \\/ ".join(written(apply(each.op, x, y)) for each in guards)
        either = Fact(None, Lemma(quantified([x, y], outline), "intros; lra"), *guard.args)
        return Fact(claim if isinstance(claim, Term) else None, "@or_ind", *guards, phrase(claim), *proofs, either)

    def branch(self, choice: Term, guard: Fact) -> Fact:
        """That an ``if`` is one of its branches, given its condition or the negation of that."""
        condition = choice.args[0]
        _require_comparison(guard.relation)
        equation = apply("==", choice, choice.args[1 if guard.relation is condition else 2])
        return about([*condition.args, *choice.args[1:]], equation, f"destruct {DECISIONS[condition.op]}; lra", guard)

    def satisfy(self, condition: Condition) -> Fact:
        if condition in self.known:
            return self.known[condition].get()
        if not condition.within:
            return self.show(condition.relation)
        layer, inner = condition.within[0], condition.inner
        if isinstance(layer, Span):
            index = fresh_index(*condition.variables, *(v for known in self.known for v in known.variables))
            bounds = [Assumption(bound) for bound in layer._replace(variable=index).bounds]
            return Function([index], bounds, self.supposing(*bounds).satisfy(inner.at({layer.variable: index})))
        return supposing(layer, lambda guard: self._given(guard).satisfy(inner))

    def _given(self, guard: Fact) -> Scope:
        opposites = [negation(guard.relation)]
        if guard.relation.op == "==":
            opposites.append(apply(">", *guard.relation.args))
        for opposite in opposites:
            if (known := self._recall(opposite) or self._instance(opposite)) is not None:
                return self.supposing(linear(apply("<", 0, 0), known, guard, whole=opposite.args))
        return self.supposing(guard)
