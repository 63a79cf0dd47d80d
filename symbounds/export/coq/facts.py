"""Proofs as Coq terms that share their parts, and the small lemmas that Coq's tactics are trusted to find."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from flint import ctx

from symbounds.export.coq.wording.notation import Uncovered, argument, inner_name, natural_exponent, type_of, written
from symbounds.kernel.balls import working_precision
from symbounds.kernel.boxes import is_linear
from symbounds.kernel.terms import RELATIONS, ZERO, Term, apply, variable

FALSE = apply("<", ZERO, ZERO)  # what a contradiction proves
_UNSAID = apply("==", ZERO, ZERO)  # stands for a proposition that is no relation between terms


@dataclass(frozen=True)
class Phrase:
    """Coq's text, with the variables that are free in it."""

    text: str
    free: frozenset[Term] = frozenset()


@dataclass(frozen=True)
class Lemma:
    statement: str
    tactic: str


class Fact:
    """A proof of a relation: its first part, applied to the others. ``free`` has the variables and assumptions used."""

    def __init__(self, relation: Term | None, *parts: Part) -> None:
        self.relation = _UNSAID if relation is None else relation
        self.parts = parts
        self.free: frozenset[Term | Fact] = frozenset().union(*map(_free_in, parts))


class Assumption(Fact):
    """A proof that some ``Function`` is given."""

    def __init__(self, claim: Term | Phrase) -> None:
        super().__init__(claim if isinstance(claim, Term) else None)
        self.claim = phrase(claim)
        self.free = frozenset([self, *self.claim.free])


class Function(Fact):
    """A proof for all values of the variables, given the assumptions. Integers bring the assumption that they are."""

    def __init__(self, variables: Sequence[Term], assumptions: Sequence[Assumption], body: Fact) -> None:
        super().__init__(None)
        self.variables, self.assumptions, self.body = variables, assumptions, body
        self.free = body.free.union(*(each.free for each in assumptions)) - {*variables, *assumptions}


Part: TypeAlias = str | int | Term | Phrase | Lemma | Fact


def _free_in(part: Part) -> frozenset[Term | Fact]:
    return part.variables if isinstance(part, Term) else part.free if isinstance(part, Phrase | Fact) else frozenset()


class Later:
    """A fact that is worked out once, if it is needed, at the precision of the time when it was promised."""

    def __init__(self, find: Callable[[], Fact]) -> None:
        self._find, self._bits = find, ctx.prec
        self._found: Fact | Uncovered | None = None

    def get(self) -> Fact:
        if self._found is None:
            self._found = Uncovered("a fact whose proof would rest on itself")
            try:
                with working_precision(self._bits):
                    self._found = self._find()
            except Uncovered as error:
                self._found = error
        if isinstance(self._found, Uncovered):
            raise self._found
        return self._found


def now(fact: Fact) -> Later:
    return Later(lambda: fact)


def phrase(claim: Term | Phrase) -> Phrase:
    return claim if isinstance(claim, Phrase) else Phrase(argument(claim), claim.variables)


def in_terms_of(x: Term, body: Term) -> Phrase:
    return Phrase(f"(fun {inner_name(x)} : R => {written(body)})", body.variables - {x})


def supposing(relation: Term, prove: Callable[[Assumption], Fact]) -> Function:
    assumption = Assumption(relation)
    return Function((), (assumption,), prove(assumption))


def both(*facts: Fact) -> Fact:
    return facts[0] if len(facts) == 1 else Fact(None, "conj", facts[0], both(*facts[1:]))


def placeholder(place: int) -> Term:
    return variable(f"{place}")


def quantified(variables: Iterable[Term], claim: str) -> str:
    binders = " ".join(f"({inner_name(each)} : {type_of(each)})" for each in variables)
    return f"forall {binders}, {claim}" if binders else claim


def by_tactic(relation: Term, tactic: str, facts: Sequence[Fact], opaque: Callable[[Term], bool]) -> Fact:
    """A relation from facts, by a lemma in which each opaque term is a variable: r_0, r_1, … in the order met."""
    names: dict[Term, Term] = {}

    def outline(term: Term) -> Term:
        if term.op == "num" or (term.op == "pi" and not opaque(term)):
            return term
        if term.op not in RELATIONS and (opaque(term) or term.name or term.op == "at" or term.body is not None):
            return names.setdefault(term, placeholder(len(names)))
        return apply(term.op, *map(outline, term.args))

    conclusion = outline(relation)
    claim = " -> ".join(map(written, [*(outline(fact.relation) for fact in facts), conclusion]))
    lemma = Lemma(quantified(names.values(), claim), f"intros; {tactic}")
    return Fact(relation, lemma, *names, *facts)


def about(terms: Collection[Term], relation: Term, tactic: str, *facts: Fact) -> Fact:
    return by_tactic(relation, tactic, facts, lambda term: term in terms)


def linear(relation: Term, *facts: Fact, whole: Collection[Term] = ()) -> Fact:
    """What follows from facts by linear arithmetic. The terms in ``whole`` need not be looked into."""
    if len(facts) == 1 and facts[0].relation is relation:
        return facts[0]
    opaque = [term for term in whole if not _is_built_from(term, whole)]  # -x must be seen to be the opposite of x
    return by_tactic(relation, "lra", facts, lambda term: term in opaque or not is_linear(term))


def _is_built_from(term: Term, parts: Collection[Term]) -> bool:
    return is_linear(term) and any(arg in parts or _is_built_from(arg, parts) for arg in term.args)


def reflexive(term: Term) -> Fact:
    return Fact(apply("==", term, term), "@eq_refl R", term)


def restated(relation: Term, fact: Fact) -> Fact:
    """The same proof, of a relation that Coq sees to be the same."""
    return Fact(relation, fact)


def chained(first: Fact, *others: Fact) -> Fact:
    """From a = b, b = c, … that the first term is the last."""
    for other in others:
        (a, b), c = first.relation.args, other.relation.args[1]
        first = other if a is b else first if b is c else Fact(apply("==", a, c), "@eq_trans R", a, b, c, first, other)
    return first


def flipped(equation: Fact) -> Fact:
    left, right = equation.relation.args
    return Fact(apply("==", right, left), "@eq_sym R", left, right, equation)


def congruent(term: Term, *equations: Fact) -> Fact:
    """That a term is the same operator on the right sides of the equations, one for each argument."""
    sides = [equation.relation.args for equation in equations]
    result = apply(term.op, *(right for _, right in sides))
    if result is term:
        return reflexive(term)
    olds, news = ([placeholder(2 * place + side) for place in range(len(sides))] for side in (0, 1))
    premises = [apply("==", old, new) for old, new in zip(olds, news, strict=True)]
    claim = " -> ".join(map(written, [*premises, apply("==", apply(term.op, *olds), apply(term.op, *news))]))
    lemma = Lemma(quantified([*olds, *news], claim), "intros; subst; reflexivity")
    found = Fact(apply("==", term, result), lemma, *term.args, *result.args, *equations)
    if (exponent := natural_exponent(result)) is not None:
        found = Fact(found.relation, "eq_trans", found, Fact(None, "power_natural", result.args[0], exponent))
    return found
