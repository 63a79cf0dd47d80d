"""The best constant: exact, bracketed, or none at all."""

import pytest

from symbounds import InputError, replay, sharpen


@pytest.mark.parametrize(
    ("claim", "where", "best", "exact"),
    [
        ("1 - exp(-x) >= C*x", "0 <= x <= 1", "greatest", "1 - exp(-1)"),
        ("(x+y)^2 <= C*(x^2+y^2)", (), "least", "2"),
        ("(1+1/n)^n <= C", "n >= 1, n integer", "least", "e"),
        ("log(x) <= C*sqrt(x)", "x > 0", "least", "2/e"),
    ],
)
def test_an_exact_constant(claim, where, best, exact):
    found = sharpen(claim, "C", where=where, timeout=600)
    assert (found.outcome, found.best, found.exact) == ("exact", best, exact)
    assert replay(found.proved.certificate).verdict == "proved"
    assert replay(found.refuted.certificate).verdict == "refuted"


def test_a_constant_that_is_itself_not_good_enough_is_not_exact():
    found = sharpen("x^2 < C", "C", where="0 <= x <= 2", timeout=600)
    assert (found.outcome, found.lower, found.upper, found.exact) == ("bracketed", "3.9999", "4.0001", None)


def test_a_constant_in_a_condition():
    found = sharpen("exp(x) <= 1 + 2*x", "C", where="0 <= x <= C", timeout=600)
    assert float(found.lower) < 1.2564312086 < float(found.upper) <= 1.001 * float(found.lower)


@pytest.mark.parametrize(
    ("claim", "where"), [("log(x) <= C", "x > 0"), ("exp(x) <= 1 + C*x", "-1 <= x <= 1"), ("x + 1 <= C*x^2", "x >= 0")]
)
def test_no_constant_will_do(claim, where):
    assert sharpen(claim, "C", where=where, timeout=600).outcome == "none"


def test_a_constant_that_is_not_there():
    with pytest.raises(InputError, match="did you mean 'C'"):
        sharpen("x <= C", "c")
