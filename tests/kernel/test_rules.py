"""What each rule must refuse, and the subgoals it must not leave out."""

import pytest

from symbounds.kernel.certificates import replay
from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.rules import RULES, Step, opening, reduce
from symbounds.kernel.terms import apply
from tests.kernel.proofs import CLOSE, OPEN, VALID, goal, proved, read, statement, step


def left_open(subgoals):
    return [subgoal.relation for subgoal in subgoals if not subgoal.context.shows(subgoal.relation)]


@pytest.mark.parametrize("name", VALID)
def test_a_valid_certificate_replays(name):
    assert replay(VALID[name]).verdict == VALID[name].verdict


def test_the_valid_certificates_use_every_rule():
    assert {used.rule for certificate in VALID.values() for used in certificate.proof} == set(RULES)


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("x/x == 1", ""),
        ("0*log(x) == 0", ""),
        ("exp(log(x)) == x", ""),
        ("sqrt(x)^2 == x", ""),
        ("sqrt(x^2) == x", ""),
        ("(x^2)^(1/2) == x", "x < 0"),
        ("(x^3)^(1/3) == x", ""),
        ("(-8)^(1/3) == -2", ""),
        ("log(x^2) == 2*log(x)", "x != 0"),
        ("log(x*y) == log(x) + log(y)", "x*y > 0"),
        ("sqrt(x*y) == sqrt(x)*sqrt(y)", "x*y > 0"),
        ("(x^2)^y == x^(2*y)", "x < 0"),
        ("0^x == 0", "x >= 0"),
        ("x^x > 0", ""),
        ("x^y > 0", "x >= 0; y >= 0"),
        ("x^y < 1", "x >= 0; x < 1; y >= 0"),
        ("x^n >= 0", "x != 0"),
        ("x^n == x^n", ""),
        ("(-1)^n == 1", ""),
        ("x^0 == 0", "x == 0"),
        ("x > 0", "x >= 0"),
        ("x^2 > 0", ""),
        ("x*y > 0", "x > 0; y >= 0"),
        ("x*y >= 1", "x > 0; y >= 1"),
        ("1/x >= 1", "x <= 1; x != 0"),
        ("1/x > 1", "x > 0; x <= 1"),
        ("x >= 1", "x > 0"),
        ("n > 1", "n > 0"),
        ("n >= 2", "2*n >= 1"),
        ("2^n >= 1", ""),
        ("floor(2^n) == 2^n", ""),
        ("floor(n/2) == n/2", ""),
        ("floor(x) < 1", "x <= 1"),
        ("floor(x) > 0", "x > 0"),
        ("ceil(x) == floor(x) + 1", ""),
        ("ceil(log(2^31 + 1)/log(2)) == 31", ""),
        ("max(x, y) > 0", "x >= 0; y > -1"),
        ("abs(x) == x", ""),
        ("if(x>0, 1, 0) == 1", "x >= 0"),
        ("if(x>=0, log(x), 0) < x + 1", "x >= 0"),
        ("if(log(x)>0, 1, 1) == 1", ""),
        ("x > 0", "if(y>0, log(x), 1) > 0"),
        ("x >= 0", "x^y > 0"),
        ("factorial(x) >= 1", "x >= 0"),
        ("factorial(n) == n*factorial(n - 1)", "n >= 0"),
        ("loggamma(x) >= -0.121486", "x > 0"),
        ("binomial(n, k) >= 0", "n >= 0; k >= 0"),
        ("erfc(x) == 0", "x > 10^100"),
        ("tanh(x) == 1", "x > 10^100"),
        ("exp(-x) <= 0", "x == 10^100"),
        ("exp(x) <= exp(10^6)", "x == 10^6 + 1"),
        ("20 + log(1 + 10^-1000) <= 20", ""),
        ("log(-1)^0 == 1", ""),
        ("1/(x - x) == 0", ""),
        ("0/(x*y) == 0", "x > 0"),
        ("0/(x*y^2) == 0", "x > 0; y >= 0"),
        ("x != 0", "1/x^0 > 0"),
    ],
)
def test_no_run_of_enclose_proves_a_false_or_undefined_claim(claim, where):
    for closings in range(1, 6):
        with pytest.raises(ProofError):
            replay(proved(statement(claim, where), OPEN, *[CLOSE] * closings))


LESS = statement("y < x", exists="y")
REFUSALS = [
    ("x > 0", "", Step("admit"), "no rule"),
    ("x > 0", "", step("enclose", "x"), "precision"),
    ("x > 0", "", step("enclose", "1000000000"), "precision"),
    ("x > 0", "", step("enclose", "256"), "don't show"),
    ("x > 0", "", step("enclose", "x > 0"), "kinds"),
    ("x^2 >= x", "x >= 0", step("slope"), "unbounded"),
    ("1/x < 10", "x >= -2; x <= 1; x != 0", step("slope"), "smooth"),
    ("1/(x - y) < 9", "x >= 0; x <= 1; y >= 0; y <= 3; x - y > 0", step("slope"), "smooth"),
    ("sqrt(x^2) < 1/2", "x >= -1; x <= 1", step("slope"), "smooth"),
    ("floor(x) < 1", "x >= 0; x <= 1", step("slope"), "smooth"),
    ("0^x < 1", "x >= 0; x <= 1", step("slope"), "smooth"),
    ("x < 1", "x >= 0; x <= 1", step("slope"), "doesn't show"),
    ("x > 0", "", step("identity", "abs(x)"), "not evidently equal"),
    ("x > 0", "", step("identity", "2*x"), "not evidently equal"),
    ("x > 0", "", step("identity", "x + 0/0"), "defined nowhere"),
    ("x > 0", "", step("identity"), "kinds"),
    ("x > 0", "", step("have", "x"), "kinds"),
    ("x > 0", "", step("split", "x > 0; x < 0"), "kinds"),
    ("x > 0", "", step("substitute", "x > 0; 1 > 0"), "kinds"),
    ("x > 0", "", OPEN, "single relation"),
    ("x > 0", "", step("axiom", "x", "choice"), "no axiom"),
    ("x > 0", "", step("axiom", "x", "round"), "may not be"),
    ("x > 0", "", step("axiom", "n/2", "round"), "may not be"),
    ("x > 0", "", step("axiom", "2^n", "round"), "may not be"),
    ("x > 0", "", step("axiom", "", "floor"), "kinds"),
    ("x > 0", "", step("lemma", "x"), "no statement"),
    ("x > 0", "", step("lemma", "0; x", lemma=LESS), "new variable"),
    ("x > 0", "t > 0", step("lemma", "0; t", lemma=LESS), "new variable"),
    ("x > 0", "", step("lemma", "t; t", lemma=LESS), "new variable"),
    ("x > 0", "", step("lemma", "0; 1", lemma=LESS), "new variable"),
    ("x > 0", "", step("lemma", "0; n", lemma=LESS), "new variable"),
    ("x > 0", "", step("lemma", "t; t", lemma=statement("a < b", exists="a; b")), "new variable"),
    ("n > 0", "", step("induction", "n > 0; n; 1; 2"), "new variable"),
    ("n > 0", "m == 0", step("induction", "m < 2; m; 0; n"), "new variable"),
    ("n > 0", "", step("induction", "m < 2; m; 0; m"), "new variable"),
    ("n > 0", "", step("induction", "s < 2; s; 0; n"), "new variable"),
    ("x > 0", "", step("induction", "floor(m) == m; m; 0; x"), "integers"),
    ("x > 0", "", step("monotone", "x; x; 0 <= x"), "new variable"),
    ("x > 0", "s == 0", step("monotone", "-s^2; s; 0 <= s; s <= x"), "new variable"),
    ("x > 0", "", step("monotone", "m; m; 0 <= m; m <= x"), "new variable"),
    ("x > 0", "", step("monotone", "s; s; 0 <= s; s <= 2*s"), "new variable"),
    ("x > 0", "", step("monotone", "s; s; s <= s"), "segment"),
    ("x > 0", "", step("monotone", "s; s; 0 <= s; 1 <= s"), "segment"),
    ("x > 0", "", step("monotone", "s; s; 0 <= s; s <= 1; s != 0"), "segment"),
    ("x > 0", "", step("monotone", "s; s; s <= 1; 0 <= s"), "segment"),
    ("x > 0", "", step("monotone", "s"), "kinds"),
    *(
        ("x > 0", "", step("monotone", f"{jumps}; s; -1 <= s; s <= 1"), "smooth")
        for jumps in ("-floor(s)", "-ceil(s)", "if(s>0, 0, 1)", "abs(s)/s", "exp(min(s, 0))")
    ),
    *(
        ("x > 0", "", step("monotone", f"{function}; s; {ends}"), "limit")
        for function, ends in [
            ("s", "0 <= s"),
            ("log(s)", "0 < s; s <= 1"),
            ("s^x", "0 < s; s <= 1"),
            ("exp(-x*s)", "0 <= s"),
            ("1/(1 + x^2*s)", "0 <= s"),
            ("erfc(x*s)", "0 <= s"),
            ("s/(x^2 + s)", "0 < s; s <= 1"),
            ("(x^2 + s)^y", "0 < s; s <= 1"),
            ("loggamma(s)", "0 < s; s <= 1"),
            ("log(log(s))", "2 <= s"),
        ]
    ),
]


@pytest.mark.parametrize(("conclusion", "where", "attempt", "reason"), REFUSALS)
def test_a_rule_refuses(conclusion, where, attempt, reason):
    with pytest.raises(ProofError, match=reason):
        reduce(goal(conclusion, where), attempt)


@pytest.mark.parametrize(
    ("attempt", "owed"),
    [
        (step("identity", "x*y/y"), "y != 0"),
        (step("have", "log(y) < y"), "y > 0"),
        (step("have", "x > 1"), "x > 1"),
        (step("split", "sqrt(y) >= 0"), "y >= 0"),
        (step("substitute", "x; 1"), "x == 1"),
        (step("substitute", "x; x*y/y"), "y != 0"),
        (step("axiom", "1/y", "floor"), "y != 0"),
        (step("axiom", "y", "digamma-1"), "y > 0"),
        (step("axiom", "floor(log(y))^2", "round"), "y > 0"),
        (step("induction", "m >= 0; m; 0; n"), "0 <= n"),
        (step("induction", "m > 0; m; 0; n^2"), "0 > 0"),
        (step("induction", "m < 5; m; 0; n^2"), "m + 1 < 5"),
        (step("monotone", "-1/s; s; -1 <= s; s <= 1"), "s != 0"),
        (step("monotone", "-1/s; s; 0 <= s; s <= 1"), "s != 0"),
        (step("monotone", "-0^s; s; 0 <= s; s <= 1"), "0 > 0"),
        (step("monotone", "s; s; 0 <= s; s <= y"), "0 <= y"),
        (step("monotone", "s; s; 0 <= s; s <= y^2", "strict"), "0 < y^2"),
        (step("monotone", "s; s; 0 < s; s <= y^2"), "0 < y^2"),
        (step("monotone", "s; s; 0 <= s; s <= sqrt(y)"), "y >= 0"),
        (step("monotone", "y; s; 0 <= s; s <= 1", "strict"), "0 > 0"),
        (step("monotone", "s*y; s; 0 <= s; s <= 1"), "y >= 0"),
    ],
)
def test_a_side_condition_is_owed(attempt, owed):
    assert read(owed) in left_open(reduce(goal("x > 0"), attempt))


def test_a_lemma_is_proved_without_the_hypotheses_at_hand():
    own, *_ = reduce(goal("y > 0", "x > 0"), step("lemma", "y", lemma=statement("x > 0")))
    assert own.context.hypotheses == ()


@pytest.mark.parametrize("attempt", [CLOSE, step("slope"), step("identity", "0"), step("substitute", "x; x")])
def test_a_statement_must_be_opened_before_it_counts_as_defined(attempt):
    with pytest.raises(ProofError, match="not been opened"):
        reduce(opening(statement("x/x == 1")), attempt)


def test_a_witness_must_be_defined_and_of_the_right_type():
    assert left_open(reduce(opening(statement("t*x == 1", exists="t")), step("witness", "1/x"))) == [read("x != 0")]
    with pytest.raises(ProofError, match="may not be"):
        reduce(opening(statement("2*n == 1", exists="n")), step("witness", "1/2"))


def test_a_fact_about_a_free_namesake_says_nothing_of_a_bound_variable():
    case, _ = reduce(opening(statement("t^2 < 0", exists="t")), step("split", "t > 0"))
    assert left_open(reduce(case, step("witness", "t"))) == [read("t^2 < 0")]


def test_the_order_of_polygamma_stays_a_literal():
    digamma = reduce(goal("x > 0", "x > 0; y == 0"), Step("have", (apply("<", apply("polygamma", 0, read("x")), 9),)))
    with pytest.raises(InputError, match="polygamma"):
        reduce(digamma[0], step("substitute", "0; y"))


@pytest.mark.parametrize(
    ("function", "ends", "gained"),
    [
        ("s*log(s)", "0 < s; s <= 1", "0"),
        ("s^s", "0 < s; s <= 1", "1"),
        ("log(1 + s)/s", "0 < s; s <= 1", "1"),
        ("(1 + s)^(x/s)", "0 < s; s <= 1", "exp(x)"),
        ("sqrt(s^2 + 1)/s", "s <= -1", "-1"),
        ("tanh(s)", "s <= 0", "-1"),
        ("s*exp(s^2)*erfc(-s)", "s <= -1", "-1/sqrt(pi)"),
        ("erfc(s)", "s <= 0", "2"),
        ("log(1 - 2*s) - log(-s)", "s <= -1", "log(2)"),
    ],
)
def test_an_open_end_stands_for_the_limit(function, ends, gained):
    after = reduce(goal("x > 0"), step("monotone", f"{function}; s; {ends}"))[-1].context
    assert goal("x > 0").context.shows(apply("==", after.hypotheses[-1].args[1], read(gained)))
