"""Each of the kernel's rules, as the proof in Coq that it stands for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from symbounds.export.coq.facts import (
    Assumption,
    Fact,
    Function,
    Later,
    Lemma,
    Phrase,
    both,
    linear,
    now,
    phrase,
    restated,
)
from symbounds.export.coq.instances import as_instance, from_instance
from symbounds.export.coq.scopes import Scope
from symbounds.export.coq.steps import segments, sums
from symbounds.export.coq.steps.places import Duties, Place
from symbounds.export.coq.wording.conditions import Condition, domain_of
from symbounds.export.coq.wording.notation import Uncovered, inner_name
from symbounds.export.coq.wording.statements import HOLE, Proposition, goal_of, rewritten
from symbounds.export.tree import Draft
from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.balls import working_precision
from symbounds.kernel.certificates import PREMISE
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import implied_by
from symbounds.kernel.indices import universal_range
from symbounds.kernel.terms import (
    Statement,
    Term,
    apply,
    bind,
    difference,
    index_count,
    is_integer,
    number,
    substitute,
    subterms,
    variable,
)

_AXIOMS = {
    "floor": "intro x; exact (conj (floor_below x) (floor_above x))",
    "round": "intros n N ?; apply Rle_ge, integer_gap; [apply integer_literal|exact N|lra]",
}


class Translation:
    """The proofs of one certificate's statements."""

    def __init__(self, premises: Mapping[Statement, Fact]) -> None:
        self._proved = dict(premises)
        self._rules: dict[str, Callable[[Draft, Place, Duties], Fact]] = {
            **_RULES,
            "lemma": self._lemma,
        }

    def statement(self, draft: Draft) -> Fact:
        statement = draft.goal.conclusion
        assert isinstance(statement, Statement)
        if statement not in self._proved:
            self._proved[statement] = self._statement(draft, statement)
        return self._proved[statement]

    def _statement(self, draft: Draft, statement: Statement) -> Fact:
        proposition = Proposition.of(statement)
        given = {each: Assumption(each.phrase if each.within else each.relation) for each in proposition.given}
        scope = Scope.empty().knowing({each: now(fact) for each, fact in given.items()})
        hypotheses = {each: now(given[Condition(each)]) for each in statement.hypotheses}
        plain = scope.assume(hypotheses)
        implied = {
            each: Later(partial(plain.show, each)) for each in implied_by(Context(*hypotheses), statement.hypotheses)
        }
        body = self.prove(draft, Place(draft.goal.context, scope.assume(implied | hypotheses) if implied else plain))
        strays = sorted(
            (each for each in body.free if isinstance(each, Term) and each not in statement.variables), key=str
        )
        if strays:  # variables that only the proof speaks of
            values = [_any_value(each) for each in strays]
            wholes = [scope.integer(value) for each, value in zip(strays, values, strict=True) if is_integer(each)]
            body = Fact(None, Function(strays, [], body), *values, *wholes)
        return Fact(None, "@Datatypes.id", proposition.whole, Function(statement.variables, list(given.values()), body))

    def prove(self, draft: Draft, place: Place) -> Fact:
        conclusion, rule = draft.goal.conclusion, draft.step.rule
        if rule not in self._rules:
            raise Uncovered(
                f"the rule {rule!r}" if rule != PREMISE else "a premise that is taken under further hypotheses"
            )
        if isinstance(conclusion, Term) and conclusion.indexed:
            place = Place(place.context.knowing(conclusion), place.scope)
        fact = self._rules[rule](draft, place, Duties(draft, self.prove))
        return fact if isinstance(conclusion, Statement) or fact.relation is conclusion else restated(conclusion, fact)

    def _lemma(self, draft: Draft, place: Place, duties: Duties) -> Fact:
        assert draft.step.statement is not None
        return _instantiate(draft, place, duties, draft.step.statement, self.statement(duties.child()))


def _any_value(each: Term) -> Term:
    value = number(0)
    for _ in range(index_count(each)):
        value = bind("formula", variable("i", integer=True), value)
    return value


def _enclose(draft: Draft, place: Place, duties: Duties) -> Fact:
    scope = place.scope
    if place.context.box.is_empty and scope.ranges.contradiction is not None:
        return scope.absurd(goal_of(draft))
    if isinstance(draft.goal.conclusion, Statement):
        raise Uncovered("a contradiction among the hypotheses")
    if not draft.step.terms:
        return scope.show(draft.goal.relation)
    hypotheses = {each: place.later(each) for each in place.context.hypotheses}
    with working_precision(int(draft.step.terms[0].value)):
        return Scope.empty().knowing(scope.known).assume(hypotheses).show(draft.goal.relation)


def _identity(draft: Draft, place: Place, duties: Duties) -> Fact:
    (term,), relation = draft.step.terms, draft.goal.relation
    place = duties.define(place, term)[1]
    if place.scope.ranges.contradiction is not None:
        return place.scope.absurd(relation)
    same = place.scope.equal(difference(relation), term)
    rest = place.scope.as_comparison(duties.subgoal(place))
    whole = [] if term in subterms(relation) else [*relation.args, term]
    return place.scope.as_stated(linear(relation, same, rest, whole=whole))


def _have(draft: Draft, place: Place, duties: Duties) -> Fact:
    (relation,) = draft.step.terms
    facts, place = duties.establish(place, relation)
    return duties.subgoal(place.assume({relation: facts[Condition(relation)]})).get()


def _split(draft: Draft, place: Place, duties: Duties) -> Fact:
    (relation,) = draft.step.terms
    place = duties.define(place, relation)[1]

    def case(guard: Fact) -> Fact:
        return duties.subgoal(place.supposing(guard)).get()

    return place.scope.by_cases(relation, goal_of(draft), case, case)


def _substitute(draft: Draft, place: Place, duties: Duties) -> Fact:
    old, new = draft.step.terms
    if universal_range(apply("==", old, new)) is not None:
        raise Uncovered('a substitution by a "for all"')
    facts = duties.rely_on(place, apply("==", old, new))
    equation, goal = facts[Condition(apply("==", old, new))], draft.goal.relation

    def copy(condition: Condition) -> Later:
        known = Later(partial(place.scope.satisfy, condition))
        return Later(partial(rewritten, condition.at({old: HOLE}), equation, known))

    changed = [each for each in place.context.hypotheses if substitute(each, {old: new}) is not each]
    domain = {each.at({old: new}): copy(each) for each in domain_of(goal, *changed) if each.at({old: new}) != each}
    copies = {substitute(each, {old: new}): copy(Condition(each)) for each in changed}
    rest = duties.subgoal(place.knowing(domain | facts).assume(copies))
    return rewritten(Condition(substitute(goal, {old: HOLE})), equation, rest, backwards=True)


def _witness(draft: Draft, place: Place, duties: Duties) -> Fact:
    statement = draft.goal.conclusion
    assert isinstance(statement, Statement)
    values = dict(zip(statement.exists, draft.step.terms, strict=True))
    place = duties.define(place, *draft.step.terms)[1]
    facts, place = duties.establish(place, *(substitute(each, values) for each in statement.conclusions))
    return Proposition.of(statement).introduced(place.scope.knowing(facts), values)


def _axiom(draft: Draft, place: Place, duties: Duties) -> Fact:
    name = draft.step.name
    statement, tactic = (AXIOMS[name], _AXIOMS[name]) if name in _AXIOMS else _stirling(name, *draft.step.terms)
    lemma = Lemma(Proposition.of(statement).whole.text, tactic)
    return _instantiate(draft, place, duties, statement, Fact(None, lemma))


def _stirling(name: str, at: Term) -> tuple[Statement, str]:
    """The prelude proves the series at the integers, where its Γ is Euler's."""
    function, _, length = name.partition("-")
    if function != "loggamma" or not is_integer(at):
        raise Uncovered(f"Stirling's series for {function} at real arguments, which Coq's libraries don't have")
    axiom = AXIOMS[name]
    whole = dict.fromkeys(axiom.variables, variable("n", integer=True))
    given, claimed = (tuple(substitute(each, whole) for each in part) for part in (axiom.hypotheses, axiom.conclusions))
    tactic = f"intros; pose proof PI_RGT_0; repeat split; try (now apply stirling_bound{length}); lra"
    return Statement(given, claimed), tactic


def _instantiate(draft: Draft, place: Place, duties: Duties, statement: Statement, fact: Fact) -> Fact:
    terms = draft.step.terms
    values = dict(zip((*statement.variables, *statement.exists), terms, strict=True))
    place = duties.define(place, *terms[: len(statement.variables)])[1]
    facts, last = duties.establish(
        place, *(substitute(each, values) for each in statement.hypotheses), unless_evident=True
    )
    conclusions = [substitute(each, values) for each in statement.conclusions]

    def go_on(gained: dict[Condition, Fact]) -> Fact:
        after = place.knowing(facts | {condition: now(each) for condition, each in gained.items()})
        if all(term.op != "formula" for term in terms):
            return duties.subgoal(after.supposing(*(gained[Condition(each)] for each in conclusions))).get()
        for conclusion in conclusions:
            after = duties.define(after, conclusion)[1].supposing(gained[Condition(conclusion)])
        return duties.subgoal(after).get()

    return Proposition.of(statement).used(fact, last.scope.knowing(facts), values, phrase(goal_of(draft)), go_on)


def _induction(draft: Draft, place: Place, duties: Duties) -> Fact:
    """The claim is carried along with the conditions under which it is defined."""
    claim, m, first, last = draft.step.terms
    parts = [*(each for each in domain_of(claim) if each != Condition(claim)), Condition(claim)]
    order = duties.rely_on(place, apply("<=", first, last))[Condition(apply("<=", first, last))]
    shape = " /\\ ".join(each.text() for each in parts)
    predicate = Phrase(f"(fun {inner_name(m)} : R => {shape})", claim.variables - {m})

    def packed(at: Term, facts: Mapping[Condition, Later], there: Place) -> Fact:
        scope = there.scope.knowing(facts)
        return both(*(as_instance(each, {m: at}, scope.satisfy(each.at({m: at}))) for each in parts))

    def unpacked(at: Term, whole: Later) -> dict[Condition, Later]:
        def part(position: int) -> Fact:
            fact = whole.get()
            for step in ["proj2"] * position + ["proj1"] * (position < len(parts) - 1):
                fact = Fact(None, step, fact)
            return from_instance(parts[position], {m: at}, fact)

        return {each.at({m: at}): Later(partial(part, position)) for position, each in enumerate(parts)}

    start = duties.establish(place, substitute(claim, {m: first}))
    bounds = [Assumption(apply("<=", first, m)), Assumption(apply("<=", m + 1, last))]
    so_far = Assumption(Phrase(f"({shape})", claim.variables))
    known = unpacked(m, now(so_far))
    stepping = place.knowing(known).assume(
        {**{each.relation: now(each) for each in bounds}, claim: known[Condition(claim)]}
    )
    following = duties.establish(stepping, substitute(claim, {m: m + 1}))

    def at_last() -> Fact:
        ends = (first, last, place.scope.integer(first), place.scope.integer(last), order.get())
        step = Function([m], [*bounds, so_far], packed(m + 1, *following))
        return Fact(None, "integer_induction", predicate, *ends, packed(first, *start), step)

    gained, final = unpacked(last, Later(at_last)), substitute(claim, {m: last})
    return duties.subgoal(place.knowing(gained).assume({final: gained[Condition(final)]})).get()


_RULES: dict[str, Callable[[Draft, Place, Duties], Fact]] = {
    "enclose": _enclose,
    "slope": segments.slope,
    "identity": _identity,
    "have": _have,
    "split": _split,
    "substitute": _substitute,
    "witness": _witness,
    "axiom": _axiom,
    "induction": _induction,
    "monotone": segments.monotone,
    "every": sums.every,
    "instance": sums.instance,
    "termwise": sums.termwise,
    "unroll": sums.unroll,
    "extreme": sums.extreme,
}
