import pickle
from contextlib import suppress

import pytest
from hypothesis import given, seed, strategies

from symbounds import InputError, StepError, SymboundsError
from symbounds.bounds.names import NAMES
from symbounds.guided.proof import prove_guided
from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.terms import number, variable
from symbounds.syntax.reader import read_statement


def prove(claim, script, *, lemmas=None, timeout=10, **options):
    statement = read_statement(claim, names=NAMES, **options)
    return replay(prove_guided(statement, script, lemmas=lemmas or {}, names=NAMES, timeout=timeout))


def failure(claim, script, **options):
    with pytest.raises(StepError) as caught:
        prove(claim, script, **options)
    return caught.value


def rules(checked):
    return {step.rule for step in checked.certificate.proof}


def test_an_empty_script_leaves_everything_to_the_search():
    assert prove("log(x) <= x - 1", lambda p: None, where="x > 0").verdict == "proved"


@pytest.mark.parametrize(
    ("links", "known"),
    [
        (("a", "<= b", "< c"), "a < c"),
        (("c", "> b", ">= a"), "c > a"),
        (("a + 0", "== a", "<= b"), "a + 0 <= b"),
        (("a + a", "== 2*a", "== a*2"), "a + a == a*2"),
        (("a <= b < c",), "a < c"),
    ],
)
def test_a_chain_relates_its_ends(links, known):
    def script(p):
        p.chain(*links)
        assert known in p.hypotheses

    prove("a <= b", script, where=["a <= b", "b < c"])


def test_have_adds_a_fact_and_suffices_changes_the_goal():
    def script(p):
        with p.have("x^2 >= 4") as square:
            assert square.goal == "x^2 >= 4"
        p.suffices("x^2 > 3")
        assert repr(p) == "given: x >= 2\ngiven: x^2 >= 4\ngoal: x^2 > 3"

    prove("x^2 + 1 > 3", script, where="x >= 2")


def test_each_case_knows_that_the_earlier_ones_fail():
    def script(p):
        cases = p.cases("x < 0", "x < 1")
        assert [case.hypotheses for case in cases] == [("x < 0",), ("x >= 0", "x < 1"), ("x >= 0", "x >= 1")]

    prove("abs(x) >= x", script)


def test_rewrite_puts_equals_for_equals():
    def script(p):
        p.rewrite("n == 3")
        assert p.goal == "factorial(3) == 6"

    prove("n! == 6", script, where="2 < n < 4", integers="n")


@pytest.mark.parametrize("claim", ["2^x <= 3^x", "2^x < 3^x", "3^x >= 2^x", "3^x > 2^x", "2^x * 3^x == 6^x"])
def test_logs_of_the_goal_keep_the_relation(claim):
    def script(p):
        p.logs()
        assert p.goal.count("log(") == 2

    prove(claim, script, where="x > 0")


@pytest.mark.parametrize("op", ["<", "<=", "==", ">=", ">"])
def test_logs_of_a_fact(op):
    prove(f"log(a) {op} log(b)", lambda p: p.logs(f"a {op} b"), where=["a > 0", "b > 0", f"a {op} b"])


def test_logs_need_positive_sides():
    error = failure("x <= x + 1", lambda p: p.logs())
    assert error.goal == "x > 0"


def test_induction_gives_a_base_and_a_step():
    def script(p):
        base, step = p.induction("n", start=0, index="j")
        assert (base.goal, step.goal) == ("2^0 > 0", "2^(j + 1) > j + 1")
        assert "2^j > j" in step.hypotheses
        step.chain("2^(j + 1)", "== 2^j + 2^j", ">= 2^j + 1", "> j + 1")

    assert "induction" in rules(prove("2^n > n", script, where="n >= 0", integers="n"))


@pytest.mark.parametrize(
    ("claim", "where", "options", "end"),
    [
        ("exp(x) >= 1 + x", "x >= 0", {"down_to": 0}, "exp(0) >= 1 + 0"),
        ("1 + x <= exp(x)", "x <= 0", {"up_to": 0}, "1 + 0 <= exp(0)"),
        ("log(1 + x) < x", "x > 0", {"down_to": 0, "strict": True}, "log(1 + 0) <= 0"),
        ("x*log(x) >= -x", "1/e <= x", {"down_to": "1/e"}, "1/e*log(1/e) >= -1/e"),
        ("x*log(x) <= 0", "0 < x <= 1/3", {"down_to": 0, "limit": True}, "0 <= 0"),
        ("log(1 + 1/x) > 1/(x + 1)", "x > 0", {"up_to": "inf", "strict": True}, "0 >= 0"),
        ("1/x + 1 >= 1/2", "x > 0", {"up_to": "inf"}, "0 >= -1/2"),
        ("-exp(x) <= 1", "x <= 0", {"down_to": "-inf"}, "0 <= 1"),
    ],
)
def test_monotone_moves_to_the_hardest_end(claim, where, options, end):
    def script(p):
        p.monotone("x", **options)
        assert p.goal == end

    assert "monotone" in rules(prove(claim, script, where=where))


def test_monotone_in_the_wrong_direction_is_caught():
    error = failure("x^2 >= 0", lambda p: p.monotone("x", up_to=2), where="0 <= x <= 1")
    assert error.step.startswith("the slope of monotone in 'x'")
    assert set(error.counterexample) == {"s", "x"}


def test_take_names_its_value_and_parts_divides_the_conclusions():
    def script(p):
        p.take(n="ceil(x)")
        p.axiom("floor", x="-x")
        p.have("n < x + 1")
        assert [part.goal for part in p.parts()] == ["x <= ceil(x)", "ceil(x) < x + 1"]

    assert prove("x <= n < x + 1", script, exists="n", integers="n").axioms == ("floor",)


def test_each_case_may_take_its_own_value():
    def script(p):
        negative, other = p.cases("x < 0")
        negative.take(y="-x")
        other.take(y="x")

    prove(["y >= 0", "y^2 == x^2"], script, exists="y")


def test_let_and_catalogue_names_may_be_called():
    def script(p):
        p.let(x="eps*N")
        assert p.have("x(N = 2) == prop2_t(N = 2, Z = 2, t = 1)").goal.startswith("eps*2 == ")

    prove("theorem4 <= prop2_t", script)


def test_a_lemma_is_proved_once_and_used_twice():
    def script(p):
        tangent = p.lemma("log(u) <= u - 1", where="u > 0")
        p.use(tangent, u="a")
        p.use(tangent, u="b")

    prove("log(a*b) <= a + b - 2", script, where=["a > 0", "b > 0"])


def test_an_earlier_result_is_spliced_in_and_its_value_obtained():
    above = prove("y > x", lambda p: p.take(y="x + 1"), exists="y").certificate

    def script(p):
        p.obtain("w", "above", x="a^2")
        p.take(b="w")

    proof = prove("b > a^2", script, exists="b", lemmas={"above": above}).certificate.proof
    assert (proof[0].rule, proof[0].name) == ("lemma", "above")
    assert proof[1 : 1 + len(above.proof)] == above.proof


def test_a_lemma_is_used_only_where_its_hypotheses_hold():
    error = failure("x^3 >= 0", lambda p: p.use(p.lemma("x^3 >= 0", where="x >= 0")))
    assert (error.goal, error.counterexample) == ("x >= 0", {"x": "-1"})


def test_a_false_step_shows_its_goal_hypotheses_place_and_counterexample():
    error = failure("x + 1 > 0", lambda p: p.have("x^2 >= x"), where="x > 0")
    assert (error.goal, error.hypotheses, error.counterexample) == ("x^2 >= x", ("x > 0",), {"x": "1/2"})
    assert str(error).startswith("have 'x^2 >= x' (test_proof.py:")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_a_true_goal_that_stays_open_has_no_counterexample():
    claim = "a^3 + b^3 != c^3"
    error = failure(claim, lambda p: None, where=["a > 0", "b > 0", "c > 0"], integers="a, b, c", timeout=0.05)
    assert (error.goal, error.counterexample) == (claim, {})
    assert "could not close" in error.reason


def test_a_step_that_the_kernel_refuses_shows_its_goal():
    error = failure("floor(x) >= 0", lambda p: p.monotone("x", down_to=0), where="x >= 0")
    assert error.goal == "floor(x) >= 0"
    assert "smooth" in error.reason


def test_a_named_tactic_starts_the_search():
    options = {"where": "n >= 0", "integers": "n"}
    assert "induction" in rules(prove("2^n > n", lambda p: p.auto("induction"), **options))
    assert "induction" not in rules(prove("2^n > n", lambda p: p.auto(), **options))
    with pytest.raises(InputError, match="did you mean 'induction'"):
        prove("2^n > n", lambda p: p.auto("inducton"), **options)


def go_on_after_cases(p):
    p.cases("x > 1")
    p.have("x > 0")


def use_a_lemma_in_its_own_proof(p):
    lemma = p.lemma("u^2 >= 0")
    lemma.use(lemma)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (lambda p: p.have("y > 0"), "unknown variable 'y'"),
        (lambda p: p.have("0 < x < 2"), "one relation"),
        (lambda p: p.let(x="1"), "in use"),
        (lambda p: p.chain("0", "< x", "> -1"), "runs one way"),
        (lambda p: p.chain("0 < x, 1 < 2"), "has the form"),
        (lambda p: p.take(n="x"), "n is an integer"),
        (lambda p: p.take(m="1"), "said to exist"),
        (lambda p: p.logs(), "first take a value for n"),
        (lambda p: p.rewrite("x > 0"), "equality"),
        (lambda p: p.monotone("x"), "one of down_to and up_to"),
        (lambda p: p.axiom("flor", x="x"), "did you mean 'floor'"),
        (lambda p: p.use("fals"), "did you mean 'false'"),
        (lambda p: p.use("false"), "it is refuted"),
        (lambda p: p.use(p.have("x > 0")), "only what lemma"),
        (lambda p: p.obtain("a, b", p.lemma("x^2 >= 0")), "2 are named"),
        (go_on_after_cases, "already closed, or divided"),
        (use_a_lemma_in_its_own_proof, "already closed"),
    ],
)
def test_a_misused_step_is_named(script, message):
    false = Certificate(read_statement("x > 0"), "refuted", point={variable("x"): number(0)})
    with pytest.raises(InputError, match=message):
        prove("n > x", script, where="x > 0", exists="n", integers="n", lemmas={"false": false})


FORMULAS = strategies.sampled_from(["x", "n", "m", "s", "0", "1", "x + n", "1/x", "log(x)", "inf", "", "x <", None, 2])
RELATIONS = strategies.builds("{} {} {}".format, FORMULAS, strategies.sampled_from(["<", "==", ">=", "!="]), FORMULAS)
STEPS = [
    lambda p, relation, a, b: p.have(relation),
    lambda p, relation, a, b: p.suffices(relation),
    lambda p, relation, a, b: p.chain(relation, f"<= {a}"),
    lambda p, relation, a, b: p.cases(relation),
    lambda p, relation, a, b: p.rewrite(relation),
    lambda p, relation, a, b: p.logs(relation if a else None),
    lambda p, relation, a, b: p.let(**{str(a): b}),
    lambda p, relation, a, b: p.parts(),
    lambda p, relation, a, b: p.induction(a, start=b),
    lambda p, relation, a, b: p.monotone(a, down_to=b),
    lambda p, relation, a, b: p.monotone(a, up_to=b, limit=True),
    lambda p, relation, a, b: p.axiom("floor", x=a),
]


@pytest.mark.fuzz
@seed(0)
@given(strategies.lists(strategies.tuples(strategies.sampled_from(STEPS), RELATIONS, FORMULAS, FORMULAS), max_size=5))
def test_any_steps_raise_only_our_errors(steps):
    class Enough(Exception):
        pass

    def script(p):
        for step, *arguments in steps:
            with suppress(SymboundsError):
                step(p, *arguments)
        raise Enough

    with pytest.raises(Enough):
        prove("x*n >= log(x)", script, where=["x > 0", "n >= 1"], integers="n")
