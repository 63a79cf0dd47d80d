"""Random terms: values, enclosures, normal forms, domains, derivatives and limits all agree with the oracle."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

import pytest
from flint import arb

from symbounds.kernel.balls import working_precision
from symbounds.kernel.calculus import derivative, smoothed
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import context_of
from symbounds.kernel.errors import LimitError, ProofError, UndecidedError, UndefinedError
from symbounds.kernel.limits import limit
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import apply, is_integer
from tests.kernel import oracle, samples
from tests.kernel.oracle import NoValue, Unsure, close, is_true, value
from tests.kernel.proofs import read
from tests.kernel.samples import SMOOTH, X, Y, generators

pytestmark = pytest.mark.fuzz


@pytest.fixture(autouse=True)
def precision():
    with working_precision(128):
        yield


def values_within(rng, hypotheses, term, tries=8):
    """Points at which the hypotheses hold and the term is defined, each with its value."""
    for _ in range(tries):
        point = samples.point(rng)
        with suppress(Unsure, NoValue):
            if all(is_true(hypothesis, point) for hypothesis in hypotheses):
                yield point, value(term, point)


def test_a_value_is_enclosed_and_undefined_means_undefined():
    compared = refused = 0
    for rng in generators(700):
        term, point = samples.term(rng, 3), samples.point(rng)
        with suppress(Unsure, UndecidedError):
            try:
                expected = value(term, point)
            except NoValue:
                with pytest.raises(UndefinedError):
                    evaluate(term, samples.as_terms(point), 128)
                refused += 1
                continue
            found = evaluate(term, samples.as_terms(point), 128)
            with working_precision(700):
                slack = arb(0, arb(10) ** -100)
                assert arb(found).overlaps(arb(oracle.mp.nstr(oracle.real(expected), 170)) + slack), (term, point)
            assert not is_integer(term) or close(expected, oracle.mp.nint(oracle.real(expected)))
            compared += 1
    assert compared > 300 and refused > 80


def test_a_tie_is_never_called_undefined_or_unequal():
    ties = 0
    for rng in generators(200):
        term, point = samples.term(rng, 3), samples.point(rng)
        with suppress(Unsure, NoValue, UndecidedError):
            value(term, point)
            assert holds(apply("==", apply("sqrt", term - term) + term, term), samples.as_terms(point), 256)
            ties += 1
    assert ties > 70


def test_a_box_encloses_every_value_under_its_hypotheses():
    compared = 0
    for rng in generators(300):
        hypotheses = samples.hypotheses(rng)
        term = samples.term(rng, 3, (X, Y, *(hypothesis.args[0] for hypothesis in hypotheses)))
        box = context_of(hypotheses).box
        for point, expected in values_within(rng, hypotheses, term):
            assert not box.is_empty and oracle.contains(box.bounds(term), expected), (hypotheses, term, point)
            compared += 1
    assert compared > 400


def test_a_normal_form_is_defined_and_equal_wherever_its_term_is_defined():
    compared = 0
    for rng in generators(300):
        hypotheses, term = samples.hypotheses(rng), samples.term(rng, rng.choice([2, 3, 3, 4]))
        algebra = Context(*hypotheses).algebra
        for point, expected in values_within(rng, hypotheses, term, 6):
            with suppress(Unsure, LimitError):
                poly = algebra.normal(term)
                for form in {as_term(poly), as_term(algebra.reduced(poly))}:
                    assert close(expected, value(form, point)), (hypotheses, term, point)
                assert oracle.sign(expected) in algebra.signs(term), (hypotheses, term, point)
                compared += 1
    assert compared > 300


@pytest.mark.parametrize(
    "text",
    [
        "exp(x/(1 + x))",
        "exp(x^3*y/(2 - 3*x*y)^2)",
        "exp(x/(1 + sqrt(x)))",
        "2^(x^2/(1 + x^2)^(3/2))",
        "sqrt(x^2*y^4)",
        "(x*y)^(3/2)/abs(x)^3",
        "log((1 - x^2)*y^3)",
        "(-x)^(1/2)*(-x)^(1/2)",
        "loggamma(x - 2) + loggamma(x + 7/2)",
        "floor(n^2 + n/2 + x) + ceil(abs(n) - y)",
        "erfc(1 - x) + erf(y*x)",
    ],
)
def test_a_law_that_random_terms_seldom_meet(text):
    term, (rng, *_) = read(text), generators(1)
    form = as_term(Context().algebra.normal(term))
    found = list(values_within(rng, (), term, 40))
    assert found and all(close(expected, value(form, point)) for point, expected in found)


def test_a_derivative_is_the_slope_of_a_tiny_chord():
    compared, step = 0, Fraction(1, 10**60)
    for rng in generators(300):
        term, point = samples.term(rng, 3, (X, X, Y), SMOOTH), samples.point(rng)
        with suppress(Unsure, NoValue):
            smooth = smoothed(term, X)
            here, slope = value(smooth, point), value(derivative(smooth, X), point)
            before, after = (value(smooth, {**point, X: point[X] + shift}) for shift in (-step, step))
            assert close(here, value(term, point))
            assert close(slope, oracle.divide(oracle.gap(after, before), 2 * step), 10), (term, point)
            compared += 1
    assert compared > 100


def approach(term, y):
    """Values as x falls to 0, or none if the term is undefined there."""
    with suppress(NoValue):
        return [value(term, {X: Fraction(1, 10**power), Y: y}, wide=True) for power in (15, 45)]


def test_a_function_closes_in_on_its_limit():
    compared = 0
    for rng in generators(400):
        leaves = (X, Y, rng.choice([X + 1, apply("div", 1, X), apply("log", X), apply("exp", apply("div", -1, X))]))
        hypotheses = rng.choice([(), (apply(">", Y, 0),), (apply(">=", Y, 0),), (apply("<", Y, 0),)])
        term, y = smoothed(samples.term(rng, rng.choice([2, 3]), leaves, SMOOTH), X), rng.choice(samples.NUMBERS)
        with suppress(ProofError, LimitError, UndefinedError, Unsure):
            found = limit(term, X, Context(*hypotheses))
            near = approach(term, y)
            if near and all(is_true(hypothesis, {Y: y}) for hypothesis in hypotheses):
                errors = [abs(oracle.gap(nearby, value(found, {Y: y}))) for nearby in near]
                assert errors[-1] < 1e-30 or all(b < 0.99 * a for a, b in pairwise(errors)), (term, y, found, errors)
                compared += 1
    assert compared > 60
