"""Values at a point, and the replay of counterexamples."""

import pytest
from flint import arb, ctx, fmpq

from symbounds.kernel.balls import compute, working_precision
from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.errors import ProofError, UndecidedError, UndefinedError
from symbounds.kernel.points import evaluate, holds
from tests.kernel import oracle
from tests.kernel.proofs import CLOSE, OPEN, at, read, statement

HIDDEN_ZERO = "(1/(1 + e) + e/(1 + e) - 1)"


@pytest.mark.parametrize(
    "relation",
    [
        "0^0 == 1",
        "0^(1/2) == 0",
        "(-2)^3 == -8",
        "(-pi)^3 < 0",
        "(-1)^(10^30 + 1) == -1",
        "(-2)^(log(8)/log(2)) == -8",
        "(log(2) - log(2))^0 == 1",
        "floor(1/(exp(log(2)) - 1)) == 1",
        "ceil(log(2^31 + 1)/log(2)) == 32",
        "ceil(log(2^31)/log(2)) == 31",
        "20 + log(1 + 10^-10) > 20",
        "log(1 + exp(-100)) > 0",
        "pi - log(1 + exp(-10^9)) < pi",
        "factorial(-1/2) == sqrt(pi)",
        "binomial(10^30, 1) == 10^30",
        "if(1>0, 1, log(-1)) == 1",
        "if(log(6)>log(2)+log(3), 1/0, 2) == 2",
        "erfc(7*10^9) > 0",
        "9^9^9 > 9^9^8",
        f"{HIDDEN_ZERO}^2 == 0",
        f"sqrt({HIDDEN_ZERO}) + log(6) == log(2) + log(3)",
    ],
)
def test_it_holds(relation):
    assert holds(read(relation), {})


@pytest.mark.parametrize(
    "text",
    [
        *("1/0", "0^-1", "0^-pi", "log(0)", "log(-1)^0", "0*sqrt(-1)", "(-8)^(1/3)", "(-2)^pi", "factorial(-1)"),
        *("factorial(-3/2)", "binomial(1, 2)", "loggamma(0)", "max(1, 1/0)", "if(1/0>0, 1, 1)"),
        *(f"1/{HIDDEN_ZERO}", f"log({HIDDEN_ZERO})", "1/(log(6) - log(2) - log(3))", "log(1 - exp(log(2))/2)"),
    ],
)
def test_it_is_undefined(text):
    with pytest.raises(UndefinedError):
        evaluate(read(text), {}, 64)


@pytest.mark.parametrize("relation", ["sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2)", "9^9^9^9^9 > 0", "floor(exp(10^9)) > 0"])
def test_what_is_out_of_reach_is_undecided(relation):
    with pytest.raises(UndecidedError):
        holds(read(relation), {}, 1024)


def test_the_square_of_a_ball_around_zero_is_finite():
    with working_precision(64):
        assert compute("pow", arb(0, 1), fmpq(2)).contains(arb(0.5, 0.5))


@pytest.mark.parametrize("x", [999, 1001, 7 * 10**9])
def test_erfc_keeps_its_digits_in_the_tail(x):
    with working_precision(128):
        found = compute("erfc", fmpq(x))
        assert found.rel_accuracy_bits() > 50
        with working_precision(400):
            assert found.contains(arb(oracle.mp.nstr(oracle.mp.erfc(x), 100)))


def test_precision_is_restored_after_an_error():
    before = ctx.prec
    with pytest.raises(UndefinedError):
        evaluate(read("1/0"), {}, 999)
    assert ctx.prec == before


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (at(statement("x > 0"), "refuted", x="1"), "not refuted"),
        (at(statement("x >= log(6)"), "refuted", x="log(2) + log(3)"), "not refuted"),
        (at(statement("x > 0", "x > 1"), "refuted", x="0"), "breaks the hypothesis"),
        (at(statement("x > 0", "1/x > 1"), "refuted", x="0"), "can't be confirmed"),
        (at(statement("n^2 >= n"), "refuted", n="1/2"), "is an integer"),
        (at(statement("n^2 >= n"), "refuted", n="log(2)"), "is an integer"),
        (at(statement("0*x > 0"), "undefined", x="1/0"), "can't be confirmed"),
        (at(statement("log(x) > 0"), "refuted", x="0"), "not refuted"),
        (at(statement("x > 0"), "undefined", x="0"), "not undefined"),
        (at(statement("if(x>0, log(x), 0) < 1"), "undefined", x="0"), "not undefined"),
        (at(statement(f"sqrt({HIDDEN_ZERO}) + x >= log(6)"), "undefined", x="log(2) + log(3)"), "not undefined"),
        (at(statement("x > y"), "refuted", x="0"), "each variable"),
        (at(statement("x > y"), "refuted", x="y", y="y"), "constant"),
        (at(statement("x > 0"), "refuted", x="0 > 1"), "constant"),
        (at(statement("x > 0"), "refuted", CLOSE, x="0"), "step 1"),
        (at(statement("t > x", exists="t"), "refuted", x="0", t="0"), "each variable"),
        (at(statement("t > x", exists="t"), "refuted", x="0"), "still open"),
        (at(statement("t > x", exists="t"), "refuted", OPEN, CLOSE, x="0"), "step 2"),
        (at(statement("log(t) > x", exists="t"), "undefined", x="0"), "not undefined"),
        (Certificate(statement("1 > 0"), "proved", (OPEN, CLOSE), {read("x"): read("0")}), "no use for a point"),
    ],
)
def test_a_bad_counterexample_is_refused(certificate, reason):
    with pytest.raises(ProofError, match=reason):
        replay(certificate)
