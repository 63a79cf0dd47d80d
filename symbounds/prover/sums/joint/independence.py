"""Expectations of products of independent random variables, which are products of expectations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from symbounds.export.forms import product_of, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.polynomials import Exponent, Monomial, as_term, monomial_term, product_term
from symbounds.kernel.terms import ONE, ZERO, Term, apply, body_at, is_integer, rewrite, substitute, variable
from symbounds.prover.problems import by_shape
from symbounds.prover.scalar import Stuck
from symbounds.prover.sums import steps
from symbounds.prover.sums.abstraction import atoms_of, plain, with_atoms_replaced
from symbounds.prover.sums.joint.masses import (
    CERTAINTY,
    SPACE,
    agreements_of,
    by_agreement,
    chance,
    indicator_of,
    over_space,
    own_mass,
    product_law,
    reciprocal,
    value_at,
    with_instance,
    with_mass_above_chance,
    with_positive_mass,
    with_swapped,
)
from symbounds.prover.sums.search import SumSearch
from symbounds.syntax.probability import CHANCE, OUTCOME, expectation, independent, mass, value_of


class _Independence:
    """A hypothesis that some groups of quantities are mutually independent."""

    def __init__(self, hypothesis: Term, groups: list[list[Term]]) -> None:
        self.hypothesis, self.groups = hypothesis, groups

    def place_of(self, term: Term) -> int | None:
        """The group that alone determines a quantity."""
        for place, group in enumerate(self.groups):
            if OUTCOME not in substitute(term, dict.fromkeys(group, ONE)).variables:
                return place
        return None

    def factors(self, monomial: Monomial) -> list[Term] | None:
        """A product as one factor for each group, if it is one, and of more than one group."""
        powers: list[dict[Term, Exponent]] = [{} for _ in self.groups]
        for atom, exponent in monomial:
            if (place := self.place_of(atom)) is None:
                return None
            powers[place][atom] = exponent
        return list(map(product_term, powers)) if sum(map(bool, powers)) > 1 else None


def _independences(draft: Draft) -> Iterator[_Independence]:
    for hypothesis in draft.goal.context.hypotheses:
        sides = product_law(hypothesis, (variable(f"place {k}", integer=True) for k in count()))
        if sides and len(sides[0]) == 1:
            groups = [[quantity for quantity, _ in agreements_of(factor) or ()] for factor in sides[1]]
            if independent(*groups) is hypothesis:
                yield _Independence(hypothesis, groups)


def _quantity_of(atom: Term) -> Term | None:
    body = body_at(atom, OUTCOME) if atom.op == "sum" and atom.args == SPACE else ZERO
    return body.args[1] if body.op == "mul" and body.args[:-1] == (value_of(CHANCE),) else None


def independence(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Write each expectation by its moments, and those of several independent groups as products."""
    laws, relation = list(_independences(draft)), draft.goal.relation

    def script(root: Draft) -> None:
        moments = _Moments(root, laws)
        values = {atom: moments.value(atom) for atom in atoms_of(relation, *plain(root.goal.context.hypotheses))}
        if not moments.has_factored:
            raise Stuck(root.goal)
        rest = moments.draft
        for atom in sorted(values, key=lambda atom: -atom.size):  # the outer ones first, while they are still whole
            rest = steps.replacing(rest, atom, values[atom])
        search.require(rest, fully=True)

    if laws and search.depth == 1 and any(_quantity_of(atom) is not None for atom in atoms_of(relation)):
        yield script


def _with_indicators_apart(part: Term) -> Term:
    if part.op == "if" and part.args[2] is ZERO and is_integer(part) and part.args[1].op in ("if", "mul"):
        return apply("if", part.args[0], ONE, ZERO) * part.args[1]
    return part


class _Moments:
    """Each value that it gives is a polynomial in moments of single groups, known in ``draft`` to be equal."""

    def __init__(self, draft: Draft, laws: list[_Independence]) -> None:
        self.draft, self.has_factored, self._laws = draft, False, laws
        self._values: dict[Term, Term] = {}

    def value(self, atom: Term) -> Term:
        if atom not in self._values:
            quantity = _quantity_of(atom)
            self._values[atom] = atom if quantity is None else self._expanded(atom, quantity)
        return self._values[atom]

    def _expanded(self, atom: Term, quantity: Term) -> Term:
        normal = self.draft.goal.context.algebra.normal
        weights = by_shape(normal(rewrite(quantity, _with_indicators_apart)), OUTCOME)
        moments = {varying: expectation(monomial_term(varying)) if varying else CERTAINTY for varying in weights}
        if list(moments.values()) == [atom]:
            return self._factored(next(iter(moments)), atom)
        linear = apply("add", ZERO, ZERO, *(as_term(weights[varying]) * moments[varying] for varying in weights))
        self.draft = steps.summed(self.draft, apply("==", atom, linear), SPACE)[1]
        values = {inner: ONE if inner is CERTAINTY else self.value(inner) for inner in atoms_of(linear)}
        proving, self.draft = self.draft.claim(apply("==", atom, value := with_atoms_replaced(linear, values)))
        proving = steps.replacing(proving, atom, linear)
        for inner in sorted(values, key=lambda inner: -inner.size):
            proving = steps.replacing(proving, inner, values[inner])
        return value

    def _factored(self, varying: Monomial, moment: Term) -> Term:
        for law in self._laws:
            if factors := law.factors(varying):
                product = product_of(*(expectation(factor) for factor in factors if factor is not ONE))
                for group in law.groups:
                    self.draft = with_mass_above_chance(self.draft, group)
                proving, self.draft = self.draft.claim(apply("==", moment, product))
                proof = _ProductLaw(law, factors)
                joint, apart = proof.joint(()), proof.apart(())
                _, proving = steps.summed(proof.learn(proving, ()), apply("==", moment, joint), SPACE)
                steps.replacing(steps.replacing(steps.replacing(proving, moment, joint), joint, apart), CERTAINTY, ONE)
                self.has_factored = True
                return product
        return moment


class _ProductLaw:
    """With the first groups held at their values at some outcomes, the mean of the other groups' factors splits.

    With all of them held this is the hypothesis, and with none it is what is wanted. They are let go one at a time.
    """

    def __init__(self, law: _Independence, factors: list[Term]) -> None:
        self._law, self._factors = law, factors

    def joint(self, held: Sequence[Term]) -> Term:
        observed = mass(*zip(self._law.groups, held, strict=False))
        return expectation(product_of(indicator_of(observed, OUTCOME), *self._factors[len(held) :]))

    def apart(self, held: Sequence[Term]) -> Term:
        means = [CERTAINTY if factor is ONE else expectation(factor) for factor in self._factors[len(held) :]]
        return product_of(*map(own_mass, self._law.groups, held), *reversed(means))

    def learn(self, draft: Draft, held: Sequence[Term]) -> Draft:
        joint, apart = self.joint(held), self.apart(held)
        if len(held) == len(self._factors):
            return with_instance(draft, self._law.hypothesis, held)
        u = steps.new_index(draft)
        w = steps.new_index(draft, u)
        group, inner = self._law.groups[len(held)], self.joint([*held, u])
        weight = chance(u) * reciprocal(own_mass(group, u)) * value_at(self._factors[len(held)], u)
        mixed, term = over_space(u, weight * inner), weight * body_at(inner, w)
        proving, using = draft.claim(apply("==", joint, apart))

        at_u, proving = steps.summed(proving, apply("==", mixed, apart), SPACE, u)
        _cancel_mass(steps.replacing(self.learn(at_u, [*held, u]), inner, self.apart([*held, u])), group, u)

        double = over_space(u, over_space(w, term))
        at_u, proving = steps.summed(proving, apply("==", mixed, double), SPACE, u)
        steps.termwise(at_u, SPACE, w).close()
        proving, by_w = with_swapped(proving, double)
        at_w, proving = steps.summed(proving, apply("==", by_w, joint), SPACE, w)
        proving.close_as(sum_of(joint - by_w, by_w - double, double - mixed, mixed - apart))
        whole = body_at(joint, w) * reciprocal(own_mass(group, w)) * own_mass(group, w)
        at_u, at_w = steps.summed(at_w, apply("==", over_space(u, term), whole), SPACE, u)
        by_agreement(at_u)
        _cancel_mass(steps.replacing(at_w, over_space(u, term), whole), group, w)
        return using


def _cancel_mass(draft: Draft, group: list[Term], outcome: Term) -> None:
    """An outcome has no chance, or else the mass of its values is positive, and cancels with its reciprocal."""
    likely, unlikely = draft.split(apply(">", chance(outcome), ZERO))
    with_positive_mass(likely, group, outcome).close()
    unlikely.close()
