"""Valid certificates, damaged at random: whatever still replays must be true."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
from flint import fmpq

from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.errors import ProofError, SymboundsError
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import RELATIONS, TABLES, Statement, apply, number, substitute, subterms
from symbounds.prover.search import prove_statement
from tests.kernel import samples
from tests.kernel.oracle import NoValue, Unsure, is_true, value
from tests.kernel.proofs import CLOSE, OPEN, VALID, proved, statement

FOUND_BY_SEARCH = {
    "logarithm": statement("log(1 + x) <= x", "x > -1"),
    "pade": statement("log(1 + x) >= 2*x/(2 + x)", "x >= 0"),
    "entropy": statement("-x*log(x) <= 1 - x", "x > 0"),
    "means": statement("sqrt(x*y) <= (x + y)/2", "x >= 0; y >= 0"),
    "tanh": statement("tanh(x) < x", "x > 0"),
    "ceil": statement("ceil(x) < 2*x", "x >= 1"),
}
CANDIDATES = [*samples.PLACES, *map(Fraction, ("0.45", "0.55", "0.6", "0.4", 50, -50))]


@cache
def original(name):
    return VALID[name] if name in VALID else prove_statement(FOUND_BY_SEARCH[name], timeout=60)


def changed_everywhere(certificate, changes, steps_too):
    def each(terms):
        return tuple(substitute(term, changes) for term in terms)

    def restated(claim):
        return claim and Statement(each(claim.hypotheses), each(claim.conclusions), claim.exists)

    steps = tuple(
        replace(step, terms=each(step.terms), statement=restated(step.statement)) for step in certificate.proof
    )
    return replace(
        certificate, statement=restated(certificate.statement), proof=steps if steps_too else certificate.proof
    )


def mutated(rng, certificate):
    claim, proof = certificate.statement, certificate.proof
    parts = list(subterms(*claim.hypotheses, *claim.conclusions, *(term for step in proof for term in step.terms)))
    parts += subterms(*(part.body for part in parts if part.body is not None))
    kind = rng.choice(["constant", "constant", "strictness", "strictness", "hypothesis", "branch", "circle", "verdict"])
    start = rng.randrange(len(proof) + 1)
    if kind == "constant":
        old = rng.choice([part for part in parts if not part.args and part.op not in (*TABLES, "formula")])
        new = number(old.value + fmpq(rng.choice([1, -1]), rng.choice([1, 10])))
        return changed_everywhere(certificate, {old: new}, rng.random() < 0.7)
    if kind == "strictness":
        old = rng.choice([part for part in parts if part.op in RELATIONS])
        return changed_everywhere(certificate, {old: apply(rng.choice(list(RELATIONS)), *old.args)}, True)
    if kind == "hypothesis":
        kept = rng.sample(claim.hypotheses, len(claim.hypotheses))[1:]
        return replace(certificate, statement=replace(claim, hypotheses=tuple(kept)))
    if kind == "branch":
        return replace(
            certificate, proof=proof[:start] + (CLOSE,) * rng.randrange(2) + proof[start + rng.randint(1, 3) :]
        )
    if kind == "circle":
        return replace(
            certificate, proof=(*proof[:start], Step("lemma", claim.variables, statement=claim), *proof[start:])
        )
    return replace(certificate, verdict=rng.choice(["proved", "refuted", "undefined"]))


def outcomes(claim, point):
    """For each conclusion at a point of the domain: true, false, or None if undefined."""
    found = []
    for conclusion in claim.conclusions:
        try:
            found.append(value(conclusion, point))
        except NoValue:
            found.append(None)
    return found


def satisfied(claim, point):
    (bound,) = claim.exists or [None]
    tries = [Fraction(n) for n in range(-60, 60)] if bound is not None else [None]
    if bound is not None and bound.op in TABLES:
        tries = [lambda i, shift=shift: point.get(samples.A, Fraction)(i) + shift for shift in (2, 1, -1)]
    return any(all(outcomes(claim, {**point, bound: attempt})) for attempt in tries)


def require_true(rng, certificate):
    claim = certificate.statement
    if certificate.verdict != "proved":
        point = {x: value(term, {}) for x, term in certificate.point.items()}
        point |= {x: lambda *i, x=x: point[apply("at", x, *i)] for x in claim.variables if x.op in TABLES}
        assert all(is_true(hypothesis, point) for hypothesis in claim.hypotheses) and not satisfied(claim, point)
        assert claim.exists or {"refuted": False, "undefined": None}[certificate.verdict] in outcomes(claim, point)
        return
    for _ in range(40):
        point = {x: Fraction(rng.randint(-3, 9)) if x.op == "int" else rng.choice(CANDIDATES) for x in claim.variables}
        point |= {x: samples.sequence(rng) for x in claim.variables if x.op in TABLES}
        with suppress(Unsure):
            assert not all(is_true(h, point) for h in claim.hypotheses) or satisfied(claim, point), (claim, point)


@pytest.mark.fuzz
@pytest.mark.parametrize("name", [*VALID, *FOUND_BY_SEARCH])
def test_a_mutant_that_replays_is_true(name):
    refused = 0
    for rng in samples.generators(25):
        try:
            mutant = mutated(rng, original(name))
            mutant = mutated(rng, mutant) if rng.random() < 0.3 else mutant
            replay(Certificate.from_json(mutant.to_json()))
        except SymboundsError:
            refused += 1
            continue
        with suppress(Unsure):
            require_true(rng, mutant)
    assert replay(original(name)) and refused >= 5


@pytest.mark.parametrize("depth", [1, 2, 5])
def test_a_statement_cannot_be_its_own_lemma(depth):
    claim = statement("x > 0")
    circle = [Step("lemma", claim.variables, statement=claim)] * depth
    with pytest.raises(ProofError, match=f"step {depth + 2} "):
        replay(proved(claim, *circle, *[OPEN, CLOSE] * (depth + 1)))
