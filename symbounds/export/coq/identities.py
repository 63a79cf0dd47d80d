"""Proofs of what the kernel's normal forms show to be equal.

Each function's value is rewritten, by one law at a time, as a rational function of *generators*: the atoms of normal
forms, and their roots. What remains is an identity of fields, modulo the equations of the roots, for ``field``.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from flint import fmpq

from symbounds.export.coq.facts import (
    Fact,
    Later,
    Lemma,
    about,
    by_tactic,
    congruent,
    linear,
    placeholder,
    quantified,
    reflexive,
)
from symbounds.export.coq.functions.constants import rational_value
from symbounds.export.coq.functions.laws import LAWS, generator, monomial
from symbounds.export.coq.functions.trigonometry import by_addition
from symbounds.export.coq.functions.unfolding import unfolded
from symbounds.export.coq.wording.notation import Uncovered, inner_name, natural_exponent, written
from symbounds.kernel.algebra import Algebra
from symbounds.kernel.boxes import Box
from symbounds.kernel.errors import LimitError, UndefinedError
from symbounds.kernel.polynomials import Exponent, Poly, as_term, atoms, minus, monomial_term, of_atom
from symbounds.kernel.terms import ONE, ZERO, Term, apply, number, subterms
from symbounds.kernel.trigonometry import HALF_TURN
from symbounds.syntax.write.text import to_text

if TYPE_CHECKING:
    from symbounds.export.coq.scopes import Scope

MAX_ANGLE_MULTIPLE = 40


def _is_polynomial(term: Term) -> bool:
    """Whether ``field`` reads the operator with no condition."""
    if term.op == "div":
        return bool(rational_value(term.args[1]))
    return term.op in ("num", "add", "mul", "neg") or natural_exponent(term) is not None


class Identities:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.algebra = scope, scope.algebra
        self._found: dict[tuple[Term, ...], Later] = {}
        self._multiples: dict[Term, dict[Term, Term]] = {}  # of each atom: terms that are not zero, and the cofactors

    def equal(self, left: Term, right: Term) -> Fact:
        if left is right:
            return reflexive(left)
        return self._found.setdefault((left, right), Later(partial(self._equal, left, right))).get()

    def _equal(self, left: Term, right: Term) -> Fact:
        if _are_alike(left, right):
            return by_tactic(apply("==", left, right), "field", (), lambda term: not _is_polynomial(term))
        if self.vanishes(left - right):
            return _Outline(self).prove(left, right)
        poly = self.algebra.normal(left - right)
        if not self.algebra.is_zero(poly):
            raise Uncovered(f"the identity {to_text(left)[:100]} = {to_text(right)[:100]}")
        return _Outline(self, self._units(self.algebra.cleared(poly)[0])).prove(left, right)

    def _units(self, poly: Poly) -> Poly:
        """The largest angles of which all those under a sine or a cosine are whole combinations."""
        units: Poly = {}
        for wave in (atom for atom in atoms(poly) if atom.op in ("sin", "cos")):
            for part, weight in self.algebra.normal(wave.args[0]).items():
                if part != HALF_TURN:
                    units[part] = abs(weight.gcd(units.get(part, weight)))
                elif weight.q not in (3, 4, 6, 12):
                    raise Uncovered(f"the addition formulas, at an angle with {weight} of π")
        return units

    def vanishes(self, term: Term) -> bool:
        try:
            return not self.algebra.cleared(self.algebra.normal(term))[0]
        except (LimitError, UndefinedError):
            return False

    def is_generator(self, term: Term) -> bool:
        if term.op == "pow" and term.args[1].op == "num":
            share = term.args[1].value
            powers = frozenset([(term.args[0], Fraction(1, int(share.q)))])
            return share.p == 1 and share.q > 1 and self.algebra.normal(term) == {powers: 1}
        return not _is_polynomial(term) and self.algebra.normal(term) == of_atom(term)

    def is_divisor(self, term: Term) -> bool:
        """Whether the reciprocal is already in normal form."""
        if term.op == "add":
            return self.algebra.factor(self.algebra.normal(term)) == (fmpq(1), {term: 1})
        return self.is_generator(term)

    def law(self, term: Term) -> Fact:
        """That a term is another, which is a step nearer to its normal form."""
        return self._found.setdefault((term,), Later(partial(self._law, term))).get()

    def _law(self, term: Term) -> Fact:
        equation = unfolded(term)
        if equation is None and term.op not in LAWS:
            raise Uncovered(f"the laws of the function {term.op}")
        equation = equation or LAWS[term.op](self.scope, term)
        if equation.relation.args[1] is term or not self.vanishes(term - equation.relation.args[1]):
            raise Uncovered(f"the normal form of {to_text(term)[:200]}")
        return equation

    def factors(self, term: Term) -> tuple[fmpq, dict[Term, Exponent]]:
        """The factors of a term that is not zero. It is kept in mind that they aren't either."""
        weight, powers = self.algebra.factor(self.algebra.normal(term))
        for atom, exponent in powers.items():
            if exponent > 0 and atom is not term:
                rest = number(weight) * monomial({**powers, atom: exponent - Fraction(1, exponent.denominator)})
                self._multiples.setdefault(generator(atom, exponent.denominator), {})[term] = rest
        return weight, powers

    def nonzero_factor(self, term: Term) -> Fact | None:
        for known in self.scope.known:
            relation = known.relation
            is_nonzero = not known.within and relation.op in ("!=", ">") and relation.args[1] is ZERO
            if is_nonzero and term.variables <= relation.variables and not self.vanishes(relation.args[0]):
                self.factors(relation.args[0])
        for factor, multiples in list(self._multiples.items()):
            if factor is term or (factor.op == "pow" and factor.args[0] is term and factor.args[1].op == "num"):
                for multiple, rest in sorted(multiples.items(), key=lambda pair: pair[0].size):
                    if (fact := self._divides(factor, rest, multiple)) is not None:
                        return fact if factor is term else self._under_root(factor, fact)
        return None

    def _divides(self, factor: Term, rest: Term, multiple: Term) -> Fact | None:
        try:
            facts = self.scope.show(apply("!=", multiple, 0)), self.equal(multiple, factor * rest)
        except Uncovered:
            return None
        return about([factor, rest, multiple], apply("!=", factor, 0), "intro; subst; lra", *facts)

    def _under_root(self, root: Term, fact: Fact) -> Fact:
        tactic = "intros ->; rewrite power_of_zero in * by lra; lra"
        return about(root.args[:1], apply("!=", root.args[0], 0), tactic, fact)

    def at_exponent(self, power: Term, value: fmpq) -> Fact:
        base, exponent = power.args
        is_plain = rational_value(exponent) is not None
        same = apply("==", exponent, value)
        return congruent(power, reflexive(base), about((), same, "lra") if is_plain else self.scope.show(same))

    def inverted(self, power: Term) -> Fact:
        """That a power with a negative number for its exponent is a reciprocal."""
        base, exponent = power.args
        equation = apply("==", power, ONE / base**-exponent.value)
        if exponent.value.q == 1:
            return Fact(equation, "power_negative", base, int(-exponent.value.p))
        opposite = number(-exponent.value)
        facts = self.scope.show(apply(">", base, 0)), linear(apply("==", exponent, -opposite))
        return Fact(equation, "power_opposite", base, exponent, opposite, *facts)


def _are_alike(left: Term, right: Term) -> bool:
    """Equal as polynomials in the functions' values, whatever those are."""
    outlines: dict[Term, Term] = {}

    def outline(term: Term) -> Term:
        if term not in outlines:
            if not _is_polynomial(term):
                outlines[term] = placeholder(len(outlines))
            else:
                outlines[term] = apply(term.op, *map(outline, term.args)) if term.args else term
        return outlines[term]

    try:
        return not Algebra(Box()).normal(outline(left) - outline(right))
    except LimitError:
        return False


class _Outline:
    """One identity, as a lemma about variables: those that are defined by laws, and those that are generators."""

    def __init__(self, identities: Identities, units: Poly | None = None) -> None:
        self.units = units or {}  # if given, every sine and cosine is written in those of these angles
        self.identities, self.scope = identities, identities.scope
        self.values: dict[Term, Term] = {}  # of the lemma's variables
        self.outlines: dict[Term, Term] = {}
        self.definitions: dict[Term, Fact] = {}
        self.rules: dict[Term, Fact] = {}
        self.divisors: dict[Term, Fact] = {}
        self.roots: dict[Term, set[int]] = {}
        self.pending: set[Term] = set()

    def prove(self, left: Term, right: Term) -> Fact:
        claim = apply("==", self.of(left), self.of(right))
        self._relate_roots()
        self._require_polynomial_rules()
        premises = {**dict(reversed(self.definitions.items())), **self.rules, **self.divisors}
        rules = " ".join(f"R{place}" for place in range(len(self.rules)))
        names = " ".join([*map(inner_name, self.values), *["->"] * len(self.definitions), rules])
        tactic = f"intros {names.strip()}; intros; field{f' [{rules}]' if rules else ''}; repeat split; assumption"
        lemma = Lemma(quantified(self.values, " -> ".join(map(written, [*premises, claim]))), tactic)
        return Fact(apply("==", left, right), lemma, *self.values.values(), *premises.values())

    def of(self, term: Term) -> Term:
        if term not in self.outlines:
            if term in self.pending:
                raise Uncovered(f"the normal form of {to_text(term)[:200]}")
            self.pending.add(term)
            self.outlines[term] = self._outline(term)
        return self.outlines[term]

    def _name(self, term: Term) -> Term:
        name = placeholder(len(self.values))
        self.values[name] = term
        return name

    def _outline(self, term: Term) -> Term:
        op, args = term.op, term.args
        if _is_polynomial(term):
            return apply(op, *map(self.of, args)) if args else term
        if op == "div" and args[0] is ONE and self.identities.is_divisor(args[1]):
            return ONE / self._divisor(args[1])
        equation = self._by_addition(term) if self.identities.is_generator(term) else self.identities.law(term)
        if equation is None:
            return self._generator(term)
        outline = self.of(equation.relation.args[1])
        name = self._name(term)
        self.definitions[apply("==", name, outline)] = equation
        return name

    def _by_addition(self, term: Term) -> Fact | None:
        if not self.units or term.op not in ("sin", "cos"):
            return None
        angle = self.identities.algebra.normal(term.args[0])
        if HALF_TURN in angle and len(angle) > 1:
            phase: Poly = {HALF_TURN: angle[HALF_TURN]}
            return by_addition(self.scope, term, as_term(minus(angle, phase)), as_term(phase))
        counts = {part: weight / self.units[part] for part, weight in angle.items() if part in self.units}
        if len(counts) < len(angle) or any(count.q > 1 for count in counts.values()) or list(counts.values()) == [1]:
            return None
        if sum(map(abs, counts.values())) > MAX_ANGLE_MULTIPLE:
            raise Uncovered(f"the addition formulas, at more than {MAX_ANGLE_MULTIPLE} times an angle")
        part = min(angle, key=lambda each: monomial_term(each).order)
        first = {part: angle[part] if len(angle) > 1 else self.units[part] * (counts[part].p // 2)}
        return by_addition(self.scope, term, as_term(first), as_term(minus(angle, first)))

    def _divisor(self, term: Term) -> Term:
        name = outline = self.of(term)
        if term.op == "add" or (self.units and term.op in ("sin", "cos")):
            name = self._name(term)
            self.rules[apply("==", name, outline)] = reflexive(term)
        self.divisors[apply("!=", name, 0)] = self.scope.show(apply("!=", term, 0))
        return name

    def _generator(self, term: Term) -> Term:
        name = self._name(term)
        if term.op == "pow" and term.args[1].op == "num":
            self.of(term.args[0])
            self.roots.setdefault(term.args[0], set()).add(int(term.args[1].value.q))
        if term.op == "cos" and self.units:
            self.rules[apply("==", name**2, ONE - self.of(apply("sin", *term.args)) ** 2)] = Fact(
                None, "cos_squared", *term.args
            )
        if term.op == "abs":
            self.rules[apply("==", name**2, self.of(term.args[0]) ** 2)] = Fact(None, "pow2_abs", *term.args)
        return name

    def _relate_roots(self) -> None:
        """An atom and its roots are powers of one root."""
        for atom, orders in list(self.roots.items()):
            finest = math.lcm(*orders)
            root, sign = generator(atom, finest), self.scope.show(apply(">=", atom, 0))
            share = root.args[1]
            for order in sorted({1, *orders} - {finest}):
                times, coarse = finest // order, number(fmpq(1, order))
                facts = sign, linear(apply(">", share, 0)), linear(apply("==", coarse, number(times) * share))
                if order == 1:
                    rule = apply("==", self.of(root) ** times, self.of(atom))
                    self.rules[rule] = Fact(None, "root_undone", atom, times - 1, share, *facts)
                else:
                    rule = apply("==", self.of(generator(atom, order)), self.of(root) ** times)
                    self.rules[rule] = Fact(None, "power_times", atom, times - 1, share, coarse, *facts)

    def _require_polynomial_rules(self) -> None:
        """``field`` rewrites only by polynomials with whole coefficients."""
        meanings = {equation.args[0]: equation.args[1] for equation in self.definitions}
        pending = [rule.args[1] for rule in self.rules]
        while pending:
            for part in subterms(pending.pop()):
                if part.op == "div" or (part.op == "num" and part.value.q != 1):
                    raise Uncovered("an identity whose denominators or roots are not in normal form")
                if part in meanings:
                    pending.append(meanings.pop(part))
