"""Trigonometric functions are read, and a user's own meaning for one of their names comes first."""

import pytest

from symbounds import check
from symbounds.syntax.reader import read_term


@pytest.mark.parametrize(
    ("written", "plain"),
    [(r"\sin^2 x", "sin(x)^2"), (r"\arcsin x", "asin(x)"), ("np.arctan(x)", "atan(x)"), (r"\sec x", "1/cos(x)")],
)
def test_a_spelling(written, plain):
    assert read_term(written) is read_term(plain)


def test_a_declared_variable_keeps_its_name():
    assert check("tan(x + 1) + tan' == tan*x + tan + tan'", integers=["tan"]).verdict == "proved"


def test_a_definition_keeps_its_name():
    assert check("sin(x) + sec == x^2 + 2", define=["sin(t) = t^2", "sec = 2"]).verdict == "proved"
