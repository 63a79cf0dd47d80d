"""Probability as notation over sums: the one table of its definitions. ``folding`` recognises them again.

A distribution is a table over 1..alphabet. A random variable is a table over 1..outcomes, where the table Pr gives
each outcome's chance. A *quantity* is a term that may mention ``OUTCOME``, as ``value_of(X) + 1`` does.
Zero probabilities are allowed everywhere.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from symbounds.kernel.indices import for_all
from symbounds.kernel.terms import ONE, ZERO, Term, apply, bind, substitute, table, variable

ALPHABET = variable("alphabet", integer=True)
OUTCOMES = variable("outcomes", integer=True)
CHANCE = table("Pr")
# No text can name these indices, so they capture nothing.
LETTER = variable("the letter", integer=True)
OUTCOME = variable("the outcome", integer=True)

Event = Sequence[Sequence[Term]]  # alternatives, each of relations that must all hold
Group = Sequence[Term]  # quantities that are taken jointly


def _at(sequence: Term) -> Term:
    return apply("at", sequence, LETTER)


def _log(x: Term) -> Term:
    return apply("log", x)


def _where_positive(weight: Term, value: Term) -> Term:
    return apply("if", apply(">", weight, ZERO), value, ZERO)


def _over_alphabet(body: Term, op: str = "sum") -> Term:
    return bind(op, LETTER, body, ONE, ALPHABET)


def _normalised(weights: Term, size: Term) -> list[Term]:
    return [
        for_all(LETTER, apply(">=", _at(weights), ZERO), ONE, size),
        apply("==", bind("sum", LETTER, _at(weights), ONE, size), ONE),
    ]


def distribution_conditions(*distributions: Term) -> list[Term]:
    """What "P, Q distributions" says."""
    return [apply(">=", ALPHABET, ONE), *(relation for p in distributions for relation in _normalised(p, ALPHABET))]


def space_conditions() -> list[Term]:
    """What "X, Y random" says."""
    return [apply(">=", OUTCOMES, ONE), *_normalised(CHANCE, OUTCOMES)]


def absolutely_continuous(p: Term, q: Term) -> Term:
    """P << Q: Q is 0 only where P is. Just then KL, chi2, Dmax and renyi of an order above 1 are finite."""
    return for_all(LETTER, apply(">", apply("if", apply(">", _at(p), ZERO), _at(q), ONE), ZERO), ONE, ALPHABET)


def kl_divergence(p: Term, q: Term) -> Term:
    return _over_alphabet(_where_positive(_at(p), _at(p) * _log(_at(p) / _at(q))))


def chi_squared(p: Term, q: Term) -> Term:
    return _over_alphabet(_where_positive(_at(q), (_at(p) - _at(q)) ** 2 / _at(q)))


def max_divergence(p: Term, q: Term) -> Term:
    return _log(_over_alphabet(_where_positive(_at(p), _at(p) / _at(q)), "greatest"))


def renyi_sum(order: Term, p: Term, q: Term) -> Term:
    return _over_alphabet(_where_positive(_at(p), _at(p) ** order * _at(q) ** (ONE - order)))


def renyi_divergence(order: Term, p: Term, q: Term) -> Term:
    return _log(renyi_sum(order, p, q)) / (order - 1)


def renyi_finite(order: Term, p: Term, q: Term) -> Term:
    """Above order 1 the sum has a value just if P << Q. Below, it is positive just if the supports meet."""
    return apply(">", renyi_sum(order, p, q), ZERO)


def total_variation(p: Term, q: Term) -> Term:
    return _over_alphabet(apply("abs", _at(p) - _at(q))) / 2


def squared_hellinger(p: Term, q: Term) -> Term:
    return _over_alphabet((apply("sqrt", _at(p)) - apply("sqrt", _at(q))) ** 2) / 2


def distribution_entropy(p: Term) -> Term:
    return -_over_alphabet(_where_positive(_at(p), _at(p) * _log(_at(p))))


def value_of(random_variable: Term) -> Term:
    """A table as a quantity."""
    return apply("at", random_variable, OUTCOME)


def surely(relation: Term) -> Term:
    """That a relation between quantities holds at every outcome."""
    return for_all(OUTCOME, relation, ONE, OUTCOMES)


def expectation(quantity: Term) -> Term:
    return bind("sum", OUTCOME, value_of(CHANCE) * quantity, ONE, OUTCOMES)


def variance(quantity: Term) -> Term:
    return expectation((quantity - expectation(quantity)) ** 2)


def covariance(first: Term, second: Term) -> Term:
    return expectation((first - expectation(first)) * (second - expectation(second)))


def event_indicator(event: Event) -> Term:
    rest = ZERO
    for relations in reversed(event):
        value = ONE
        for relation in reversed(relations):
            value = apply("if", relation, value, rest)
        rest = value
    return rest


def probability(event: Event) -> Term:
    return expectation(event_indicator(event))


def joined(quantities: Iterable[Term]) -> list[Term]:
    """Each quantity once, in a fixed order, so that H(X, Y) and H(Y, X) are one term."""
    return sorted(set(quantities), key=lambda term: (term.args[0].name if term.op == "at" else "~", term.order))


def mass(*observed: tuple[Group, Term]) -> Term:
    """The chance that each group takes the values that it has at the outcome beside it, which is not ``OUTCOME``."""
    agreements = [
        apply("==", quantity, substitute(quantity, {OUTCOME: outcome}))
        for group, outcome in observed
        for quantity in joined(group)
    ]
    return probability([agreements])


def _outcome(place: int) -> Term:
    return variable(f"outcome {place}", integer=True)


def entropy(group: Group, given: Group = ()) -> Term:
    """H(X, Y | Z). The part with a minus stands first, so that a user's own difference is printed as written."""
    if given:
        return -entropy(given) + entropy([*group, *given])
    outcome = _outcome(0)
    weight = apply("at", CHANCE, outcome)
    return -bind("sum", outcome, _where_positive(weight, weight * _log(mass((group, outcome)))), ONE, OUTCOMES)


def mutual_information(first: Group, second: Group, given: Group = ()) -> Term:
    """I(X; Y | Z)."""
    lost = [-entropy([*first, *second, *given]), *([-entropy(given)] if given else [])]
    return apply("add", *lost, entropy([*first, *given]), entropy([*second, *given]))


def _at_all_outcomes(relation: Term, count: int) -> Term:
    for place in reversed(range(count)):
        relation = for_all(_outcome(place), relation, ONE, OUTCOMES)
    return relation


def independent(*groups: Group) -> Term:
    """That two or more groups are mutually independent."""
    observed = [(group, _outcome(place)) for place, group in enumerate(groups)]
    return _at_all_outcomes(apply("==", mass(*observed), apply("mul", *map(mass, observed))), len(groups))


def markov(past: Group, present: Group, future: Group) -> Term:
    """That the past and the future are independent, given the present."""
    before, now, after = (past, _outcome(0)), (present, _outcome(0)), (future, _outcome(1))
    return _at_all_outcomes(apply("==", mass(before, now, after) * mass(now), mass(before, now) * mass(now, after)), 2)


def markov_chain(*groups: Group) -> list[Term]:
    """X -> Y -> Z -> …: at each link, all that came before matters only through the present."""
    return [
        markov([quantity for group in groups[:place] for quantity in group], groups[place], groups[place + 1])
        for place in range(1, len(groups) - 1)
    ]
