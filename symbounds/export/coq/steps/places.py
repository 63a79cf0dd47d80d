"""A place in a proof: the kernel's context there, beside what Coq knows. The two are extended in step."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from symbounds.export.coq.facts import Assumption, Fact, Function, Later, Part, linear, now, supposing
from symbounds.export.coq.instances import from_instance
from symbounds.export.coq.scopes import Scope
from symbounds.export.coq.wording.conditions import Condition, Span
from symbounds.export.tree import Draft
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions, implied_by
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.terms import BINDERS, Term, apply, body_at, evaluated_parts, fresh_index, negation


@dataclass(frozen=True)
class Place:
    context: Context
    scope: Scope

    def assume(self, hypotheses: Mapping[Term, Later]) -> Place:
        return Place(self.context.assume(*hypotheses), self.scope.assume(hypotheses))

    def supposing(self, *facts: Fact) -> Place:
        return self.assume({fact.relation: now(fact) for fact in facts})

    def knowing(self, facts: Mapping[Condition, Later]) -> Place:
        return Place(self.context, self.scope.knowing(facts))

    def later(self, relation: Term) -> Later:
        return Later(partial(self.scope.show, relation))

    def with_defined(self, *terms: Term) -> Place:
        place = self.assume({relation: self.later(relation) for relation in implied_by(self.context, terms)})
        return Place(place.context.knowing(*terms), place.scope)

    def in_range(self, span: Span, *bounds: Later) -> Place:
        """As the kernel's ``in_range``, given proofs of the span's two bounds."""
        gained = {bound: fact for bound, fact in zip(span.bounds, bounds, strict=True) if len(set(bound.args)) > 1}
        universals = [known for known in self.context.hypotheses if universal_range(known) == span[1:]]
        instances = {
            instance_of(each, span.variable): Later(partial(self.instance, each, span, *bounds)) for each in universals
        }
        return self.assume(gained | instances).with_defined(*instances)

    def instance(self, universal: Term, span: Span, *bounds: Later) -> Fact:
        index, name = span.variable, fresh_index(universal)
        parts: tuple[Part, ...] = (index, self.scope.integer(index), *(bound.get() for bound in bounds))
        found = Fact(None, self.scope.show(universal), *parts)
        return from_instance(Condition(instance_of(universal, name)), {name: index}, found)


class Duties:
    """The kernel's ``Obligations`` for one step, with a proof of each side condition. Subgoals are taken in order."""

    def __init__(self, draft: Draft, prove: Callable[[Draft, Place], Fact]) -> None:
        self._children: Iterator[Draft] = iter(draft.children)
        self._owed, self._met, self._prove = draft.step.owed or (), 0, prove

    def child(self) -> Draft:
        return next(self._children)

    def subgoal(self, place: Place) -> Later:
        return Later(partial(self._prove, self.child(), place))

    def _is_owed(self) -> bool:
        self._met += 1
        return self._met - 1 in self._owed

    def define(self, place: Place, *terms: Term) -> tuple[dict[Condition, Later], Place]:
        """The conditions of the terms with their proofs, and the place with those that were subgoals assumed."""
        found: dict[Condition, Later] = {}
        seen = set[Term]()
        for part in (part for term in terms for part in evaluated_parts(term, seen)):
            if part in place.context.defined:
                continue
            gained: dict[Condition, Later] = {}
            if part.op == "if":
                for guard, branch in ((part.args[0], part.args[1]), (negation(part.args[0]), part.args[2])):
                    if branch.args:
                        given = Assumption(guard)
                        gained |= _under(guard, [], [given], self.define(place.supposing(given), branch)[0])
            for condition in conditions(part, place.context):
                if self._is_owed():
                    fact = self.subgoal(place)
                    place = place.assume({condition: fact})
                else:
                    fact = place.later(condition)
                gained[Condition(condition)] = fact
                if part.op == "pow" and condition.args[0].op == "if" and condition.args[0] is not part.args[0]:
                    at_zero = Condition(apply(">=", part.args[1], 0), (apply("==", part.args[0], 0),))
                    gained[at_zero] = Later(partial(_at_zero_base, place.scope, at_zero, fact))
            if part.op in BINDERS:
                span = Span(fresh_index(part, *place.context.hypotheses), *part.args)
                bounds = [Assumption(bound) for bound in span.bounds]
                inner = self.define(place.in_range(span, *map(now, bounds)), body_at(part, span.variable))[0]
                gained |= _under(span, [span.variable], bounds, inner)
                place = Place(place.context.knowing(part), place.scope)
            found, place = gained | found, place.knowing(gained)
        return found, place

    def establish(
        self, place: Place, *relations: Term, unless_evident: bool = False
    ) -> tuple[dict[Condition, Later], Place]:
        """Proofs of the relations and of their conditions, and the place at which the last relation is proved."""
        found: dict[Condition, Later] = {}
        previous: dict[Term, Later] = {}
        for relation in relations:
            defining, place = self.define(place.assume(previous), relation)
            fact = self.subgoal(place) if not unless_evident or self._is_owed() else place.later(relation)
            found, previous = {**defining, Condition(relation): fact, **found}, {relation: fact}
        return found, place

    def rely_on(self, place: Place, *relations: Term) -> dict[Condition, Later]:
        return self.establish(place, *relations, unless_evident=True)[0]


def _under(
    layer: Term | Span, variables: list[Term], given: list[Assumption], facts: Mapping[Condition, Later]
) -> dict[Condition, Later]:
    def closed(fact: Later) -> Later:
        return Later(lambda: Function(variables, given, fact.get()))

    return {condition.under(layer): closed(fact) for condition, fact in facts.items()}


def _at_zero_base(scope: Scope, condition: Condition, fact: Later) -> Fact:
    choice = fact.get().relation.args[0]
    return supposing(
        negation(choice.args[0]), lambda guard: linear(condition.relation, fact.get(), scope.branch(choice, guard))
    )
