"""Attempts to prove something false with the rules for sums, with trigonometry and with premises.

Each takes its steps on a false claim. The kernel must refuse one, or leave a goal that it can't close.
"""

import pytest

from symbounds.kernel.certificates import PREMISE, Certificate, replay
from symbounds.kernel.errors import ProofError
from symbounds.kernel.rules import Step, opening, reduce
from symbounds.kernel.terms import ONE, PI, ZERO, apply, bind, number, table, variable
from symbounds.syntax.reader import read_statement

i, k, n = (variable(name, integer=True) for name in "ikn")
s, x = variable("s"), variable("x")
a_i = apply("at", table("a"), i)
TERMWISE = Step("termwise", (i, ONE, n))
POSITIVE = "all(a[i] > 0, (i, 1, n))"
ALL_POSITIVE = read_statement(POSITIVE, integers="n").conclusions[0]


def over(op, body):
    return bind(op, i, body, ONE, n)


def rising(function, *ends, name=""):
    return Step("monotone", (function, s, *ends), name)


def between(low, high, sign="<="):
    return apply(sign, low, s), apply(sign, s, high)


ATTEMPTS = {
    "strict over an empty range": ("sum(1, (i, 1, n)) > 0", "n >= 0", TERMWISE),
    "a constant over an empty range": (
        "sum(a[i], (i, 1, n)) >= 1",
        ["n >= 0", "all(a[i] >= 1/n, (i, 1, n))"],
        TERMWISE,
    ),
    "a negative factor": ("x*sum(a[i], (i, 1, n)) >= 0", [POSITIVE, "x < 0"], TERMWISE),
    "unequal terms": ("sum(a[i], (i, 1, n)) != 0", "all(a[i] != 0, (i, 1, n))", TERMWISE),
    "a pole at one index": ("sum(1/(i - 2)^2, (i, 1, n)) >= 0", "n >= 1", TERMWISE),
    "an index that is taken": ("all(i >= 2, (i, 1, n))", "k >= 2", Step("every", (k,))),
    "a real index": ("all(i >= 2, (i, 1, n))", "n >= 1", Step("every", (s,))),
    "an instance past the end": ("a[n + 1] > 0", [POSITIVE, "n >= 1"], Step("instance", (ALL_POSITIVE, n + 1))),
    "an instance between integers": ("n >= 3", [POSITIVE, "n >= 2"], Step("instance", (ALL_POSITIVE, number(3) / 2))),
    "the last term of nothing": ("n >= 1", "n >= 0", Step("unroll", (over("sum", a_i),))),
    "one term taken for none": ("sum(a[i], (i, 1, n)) == 0", "n <= 1", Step("unroll", (over("sum", a_i),), "empty")),
    "the greatest of nothing": ("n >= 1", "n >= 0", Step("extreme", (over("greatest", a_i), k))),
    "a maximum at a chosen index": ("k <= n", ["n >= 1", "k >= 1"], Step("extreme", (over("greatest", a_i), k))),
    "a pole of tan inside": ("tan(2) >= tan(1)", (), rising(apply("tan", s), *between(ONE, number(2)))),
    "a pole of tan at an open end": ("x > 0", (), rising(apply("tan", s), *between(ZERO, PI / 2, "<"))),
    "a jump inside atan": ("atan(-1) >= atan(1)", (), rising(apply("atan", -ONE / s), *between(-ONE, ONE))),
    "a jump inside a sum": ("x > 0", "n >= 1", rising(over("sum", -apply("floor", s)), *between(ZERO, ONE))),
    "sin has no limit": ("sin(x) >= -1/2", (), rising(apply("sin", s), apply("<=", ZERO, s))),
    "strict at a crest": ("sin(x) < 1", "0 <= x <= 2", Step("enclose")),
    "strict at a closed end": ("cos(x) > 0", "0 <= x <= pi/2", Step("enclose")),
    "asin outside its domain": ("asin(x) <= 2", "0 <= x <= 2", Step("enclose")),
    "an odd multiple of pi": ("cos(pi*n) == 1", "n >= 0", Step("identity", (ZERO,))),
    "a real multiple of pi": ("sin(pi*x) == 0", (), Step("identity", (ZERO,))),
    "asin beyond its branch": ("asin(sin(x)) == x", (), Step("identity", (ZERO,))),
}


@pytest.mark.parametrize("name", ATTEMPTS)
def test_a_false_claim_is_not_closed(name):
    claim, where, step = ATTEMPTS[name]
    integers = [letter for letter in "kn" if f" {letter}" in f" {claim} {where}".replace("'", " ")]
    *left, goal = reduce(opening(read_statement(claim, where=where, integers=integers)), Step("witness"))
    try:
        subgoals = reduce(goal, step)
        # These rules end with the goal itself, which is open anyway: they must owe something before it.
        left += subgoals[:-1] if step.rule in ("monotone", "instance", "unroll", "extreme") else subgoals
    except ProofError:
        left.append(goal)
    assert not all(each.context.shows(each.relation) for each in left)


@pytest.mark.parametrize("verdict", ["proved", "refuted", "undefined"])
def test_only_a_derivation_may_take_a_falsehood_as_given(verdict):
    false = read_statement("1 > 2")
    with pytest.raises(ProofError):
        replay(Certificate(false, verdict, (Step(PREMISE, statement=false),)))


def test_a_premise_closes_no_stronger_goal():
    weaker = read_statement("x^2 >= 0")
    with pytest.raises(ProofError, match="not the statement"):
        replay(Certificate(read_statement("x^2 > 0"), "derived", (Step(PREMISE, statement=weaker),)))
