"""Limits and simplified forms, each checked against the formula's values before it is printed."""

import pytest

from symbounds import Bound, InputError, ProofError, bound
from symbounds.kernel.terms import ZERO
from symbounds.simplify import forms, germs


@pytest.mark.parametrize(
    ("formula", "limit", "expected"),
    [
        ("(1 + 1/x)^x", "x=oo", "e"),
        ("x^x", "x=0", "1"),
        ("erf(x)/x", "x=0", r"\frac{2}{\sqrt{\pi}}"),
        ("ceil(x)", "x=0", "1"),
        ("x - floor(x)", "x=oo", r"O\left(1\right)"),
        ("x!/(sqrt(x)*(x/e)^x)", "x=oo", r"\sqrt{2 \pi}"),
    ],
)
def test_limits_of_a_users_own_bound(formula, limit, expected):
    assert Bound("mine", formula, domain="x > 0").latex(limit=limit) == expected


def test_a_wrong_simplification_is_not_printed(monkeypatch):
    monkeypatch.setattr(forms, "_exact_value", lambda term: ZERO)
    with pytest.raises(ProofError, match="differs at"):
        bound("theorem5").latex(Z=4)


def test_a_wrong_series_is_not_printed(monkeypatch):
    monkeypatch.setattr(germs, "stirling_weight", lambda n: ZERO.value)
    with pytest.raises(ProofError, match="fail a check"):
        Bound("mine", "loggamma(x)", domain="x > 0").latex(limit="x=oo", terms=5)


def test_there_is_no_limit_at_a_jump():
    with pytest.raises(InputError, match=r"jumps there, from Z - 1 to"):
        bound("theorem9").latex(N=10, limit="eps=1/10")
    assert bound("ball").latex(N=5, Z=2, limit="eps=log(2)") == r"\log 6"
