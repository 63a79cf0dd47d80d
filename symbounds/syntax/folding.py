"""Sums recognised as the probability that they stand for. Each guess is checked by expanding it again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.terms import ONE, TABLES, ZERO, Term, apply, body_at, fresh_index, number, subterms, variable
from symbounds.syntax import probability
from symbounds.syntax.probability import ALPHABET, CHANCE, LETTER, OUTCOME, OUTCOMES

Groups = tuple[tuple[Term, ...], ...]
_OTHER = variable("another outcome", integer=True)


@dataclass(frozen=True)
class Folded:
    """A notation, and its arguments in groups.

    KL, chi2, Dmax, TV, hellinger2, "<<"   (P,), (Q,)
    renyi, "renyi finite"                  (order,), (P,), (Q,)
    E, Var; Cov                            (quantity,); (quantity,), (quantity,)
    Pr                                     the alternatives, each of relations
    H                                      (P,); or quantities, then those given, if any are
    I                                      two groups of quantities, then those given, if any are
    independent; markov                    the groups; the past, the present and the future
    """

    name: str
    groups: Groups


def _singly(build: Callable[..., Term]) -> Callable[..., Term]:
    return lambda *groups: build(*(group[0] for group in groups))


def _entropy(*groups: Sequence[Term]) -> Term:
    is_distribution = groups[0][0].op in TABLES
    return probability.distribution_entropy(groups[0][0]) if is_distribution else probability.entropy(*groups)


_EXPANSIONS: dict[str, Callable[..., Term]] = {
    "KL": _singly(probability.kl_divergence),
    "chi2": _singly(probability.chi_squared),
    "Dmax": _singly(probability.max_divergence),
    "TV": _singly(probability.total_variation),
    "hellinger2": _singly(probability.squared_hellinger),
    "renyi": _singly(probability.renyi_divergence),
    "renyi finite": _singly(probability.renyi_finite),
    "<<": _singly(probability.absolutely_continuous),
    "E": _singly(probability.expectation),
    "Var": _singly(probability.variance),
    "Cov": _singly(probability.covariance),
    "Pr": lambda *event: probability.probability(event),
    "H": _entropy,
    "I": probability.mutual_information,
    "independent": probability.independent,
    "markov": probability.markov,
}


def expanded(folded: Folded) -> Term:
    return _EXPANSIONS[folded.name](*folded.groups)


def fold(term: Term) -> Folded | None:
    """The notation whose expansion is this very term or relation, if there is one."""
    is_possible = (ALPHABET in term.variables or OUTCOMES in term.variables) and OUTCOME not in term.variables
    return _fold(term) if is_possible else None


@lru_cache(maxsize=1 << 12)
def _fold(term: Term) -> Folded | None:
    for guesses in (_of_distributions, _of_moments, _of_entropies, _of_independence):
        try:
            for name, groups in guesses(term):
                if all(groups) and expanded(folded := Folded(name, tuple(map(tuple, groups)))) is term:
                    return folded
        except (IndexError, ValueError):  # the term has another shape
            continue
    return None


_Guesses = Iterator[tuple[str, Sequence[Sequence[Term]]]]


def _part(term: Term, *path: int) -> Term:
    for position in path:
        term = term.args[position]
    return term


def _of_distributions(term: Term) -> _Guesses:
    binder = term
    for _ in range(2):
        binder = binder.args[0] if binder.body is None else binder
    if binder.body is None or binder.args != (ONE, ALPHABET):
        return
    body = body_at(binder, LETTER)
    tables = [(part.args[0],) for part in subterms(body) if part.op == "at" and part.args[1:] == (LETTER,)]
    p, q = tables[0], tables[-1]
    if term.op == "neg":
        yield "H", [p]
    for name in {"sum": ["KL"], "log": ["Dmax"], "div": ["TV", "hellinger2"], "==": ["<<"]}.get(term.op, []):
        yield name, [p, q]
    if term.op == "sum":
        yield "chi2", [q, p]
    if term.op in ("div", ">"):
        yield "renyi" if term.op == "div" else "renyi finite", [(_part(body, 1, 0, 1),), p, q]


def _of_moments(term: Term) -> _Guesses:
    if term.op != "sum" or term.args != (ONE, OUTCOMES):
        return
    quantity = _part(body_at(term, OUTCOME), 1)
    if not is_quantity(quantity):
        return
    if event := event_of(quantity):
        yield "Pr", event
    centred = [(part.args[0],) for part in quantity.args if part.op == "add" and is_quantity(part.args[0])]
    if quantity.op == "pow" and centred:
        yield "Var", centred[:1]
    if quantity.op == "mul" and len(centred) == 2:
        yield "Cov", centred
    yield "E", [(quantity,)]


def is_quantity(term: Term) -> bool:
    """Whether a term depends on the outcome, and only through random variables."""
    return OUTCOME in term.variables and _is_nameable(term)


def _is_nameable(term: Term) -> bool:
    seen: set[Term] = set()
    pending = [term]
    while pending:
        part = pending.pop()
        if part in seen or OUTCOME not in part.variables:
            continue
        seen.add(part)
        if part is OUTCOME or part.op == "at":
            if part.args[1:] != (OUTCOME,) or part.args[0] is CHANCE:
                return False
        else:
            pending += part.args if part.body is None else (*part.args, body_at(part, fresh_index(part)))
    return True


def event_of(indicator: Term) -> list[list[Term]]:
    """The event that a term is the indicator of, or nothing."""
    event, rest = [], indicator
    while rest.op == "if":
        relations, value, rest = [], rest, rest.args[2]
        while value.op == "if" and value.args[2] is rest:
            relations.append(value.args[0])
            value = value.args[1]
        event.append(relations)
    return event if rest is ZERO and probability.event_indicator(event) is indicator else []


def _observed(mass: Term) -> list[Term]:
    """The quantities whose values a mass is the chance of."""
    quantities = [relation.args[0] for relation in event_of(_part(body_at(mass, OUTCOME), 1))[0]]
    return quantities if all(map(is_quantity, quantities)) else []


def _jointly(entropy: Term) -> list[Term]:
    return _observed(_part(body_at(entropy.args[0], _OTHER), 1, 1, 0))


def _without(group: list[Term], given: list[Term]) -> list[Term]:
    return [quantity for quantity in group if quantity not in given] or group


def _of_entropies(term: Term) -> _Guesses:
    if term.op == "neg":
        yield "H", [_jointly(term)]
    elif term.op == "add" and len(term.args) == 2:
        given = _jointly(_part(term, 0, 0))
        yield "H", [_without(_jointly(term.args[1]), given), given]
    elif term.op == "add":
        given = _jointly(_part(term, 1, 0)) if len(term.args) == 4 else []
        yield "I", [*(_without(_jointly(part), given) for part in term.args[-2:]), *([given] if given else [])]


def _of_independence(term: Term) -> _Guesses:
    relation, depth = term, 0
    while universal_range(relation) == (ONE, OUTCOMES):
        relation, depth = instance_of(relation, variable(f"another outcome {depth}", integer=True)), depth + 1
    if depth < 2:
        return
    left, right = relation.args
    if left.op == "mul":
        present = _observed(left.args[1])
        past, future = (_observed(mass) for mass in right.args)
        yield "markov", [past[: -len(present)], present, future[len(present) :]]
    elif len(right.args) > 1:
        yield "independent", [_observed(mass) for mass in right.args]


def finiteness(term: Term) -> Term:
    """The relation that says that a term has a value."""
    folded = fold(term)
    if folded and folded.name in ("KL", "chi2", "Dmax", "renyi"):
        return expanded(Folded("renyi finite" if folded.name == "renyi" else "<<", folded.groups))
    return apply("==", term, term)


def sure_relation(relation: Term) -> Term | None:
    """The relation between quantities that this one says holds at every outcome."""
    if universal_range(relation) != (ONE, OUTCOMES) or OUTCOME in relation.variables:
        return None
    instance = instance_of(relation, OUTCOME)
    return instance if is_quantity(instance) else None


def distributions_of(hypotheses: Sequence[Term]) -> list[Term]:
    """The tables that the hypotheses say are distributions on the alphabet, in that order."""
    totals = [relation.args[0] for relation in hypotheses if relation.op == "==" and relation.args[0].op == "sum"]
    bodies = dict.fromkeys(body_at(total, LETTER) for total in totals if total.args == (ONE, ALPHABET))
    tables = [body.args[0] for body in bodies if body.op == "at" and len(body.args) == 2]
    return [p for p in tables if set(probability.distribution_conditions(p)) <= set(hypotheses)]


def random_variables_of(hypotheses: Sequence[Term], conclusions: Sequence[Term] = ()) -> list[Term]:
    """The tables that are read at every outcome, by name; none unless the hypotheses give a probability space."""
    if not set(probability.space_conditions()) <= set(hypotheses):
        return []
    found = set(_at_outcomes([*hypotheses, *conclusions], frozenset())) - {CHANCE}
    return sorted(found, key=lambda term: term.name)


def _at_outcomes(terms: Iterable[Term], outcomes: frozenset[Term]) -> Iterator[Term]:
    for part in subterms(*terms):
        if part.op == "at" and len(part.args) == 2 and part.args[1] in outcomes:
            yield part.args[0]
        elif part.body is not None:
            index = fresh_index(part, *outcomes)
            inner = outcomes | {index} if part.args == (ONE, OUTCOMES) else outcomes
            yield from _at_outcomes([body_at(part, index)], inner)


def mixes_units(relations: Sequence[Term]) -> bool:
    """Whether an entropy or a divergence stands in nats, beside a logarithm to base 2 or as a power of 2."""
    parts, two = list(subterms(*relations)), number(2)
    measures = {part for part in parts if (folded := fold(part)) and folded.name in ("H", "I", "KL", "Dmax", "renyi")}
    in_bits = [part.args[0] for part in parts if part.op == "div" and part.args[1] is apply("log", two)]
    if not measures.isdisjoint(subterms(*in_bits)):
        return False
    exponents = [part.args[1] for part in parts if part.op == "pow" and part.args[0] is two]
    return bool(measures) and (
        any(part.op == "log" for part in in_bits) or not measures.isdisjoint(subterms(*exponents))
    )
