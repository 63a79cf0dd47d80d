import pytest

from symbounds import InputError, StepError, explain
from symbounds.guided.proof import prove_guided
from symbounds.kernel.certificates import replay
from symbounds.syntax.reader import read_statement

SUM = "sum(a[i], (i, 1, n))"
POSITIVE = ["n >= 1", "all(a[i] > 0, (i, 1, n))"]
CHANNEL = [
    "n >= 1, m >= 1",
    "all(all(c[s,w] >= 0, (w, 1, n)), (s, 1, m))",
    "all(sum(c[s,w], (w, 1, n)) == 1, (s, 1, m))",
]


def prove(claim, script, where=POSITIVE):
    statement = read_statement(claim, where=where)
    return replay(prove_guided(statement, script, timeout=30)).certificate


def test_the_column_maxima_of_a_channel():
    def script(p):
        p.let(total="sum(sum(c[s,w], (s, 1, m)), (w, 1, n))")
        by_columns, by_rows = p.chain("sum(max(c[s,w], (s, 1, m)), (w, 1, n))", "<= total", "== m")
        by_columns.termwise("w")
        by_columns.attained("max(c[s,w], (s, 1, m))", at="t")
        by_columns.one_term("sum(c[s,w], (s, 1, m))", at="t")
        assert "c[t,w] <= sum(c[s,w], (s, 1, m))" in by_columns.hypotheses
        by_rows.swap("total")
        assert by_rows.goal.startswith("sum(sum(c[") and by_rows.goal.endswith(", 1, m)) == m")
        by_rows.termwise("s")

    told = explain(prove("sum(max(c[s,w], (s, 1, m)), (w, 1, n)) <= m", script, CHANNEL)).text()
    assert "is attained at some t" in told


def test_every_index_and_an_instance():
    def script(p):
        p.every("s", "w")
        p.instance(CHANNEL[1], "s", "w")
        p.one_term("sum(c[s,v], (v, 1, n))", at="w")
        assert p.goal == "c[s,w] <= 1" and "c[s,w] >= 0" in p.hypotheses

    prove("all(all(c[s,w] <= 1, (w, 1, n)), (s, 1, m))", script, CHANNEL)


def test_an_instance_of_what_is_not_yet_known_proves_it():
    prove("a[1]^3 > 0", lambda p: p.instance("all(a[i]^3 > 0, (i, 1, n))", 1))
    with pytest.raises(StepError, match=r"instance of.*is false"):
        prove("a[1] > 0", lambda p: p.instance("all(a[i] > 1, (i, 1, n))", 1))


@pytest.mark.parametrize(
    ("step", "goal"),
    [
        (lambda p: p.last_term(SUM), "sum(a[i], (i, 1, n - 1)) + a[n] > 0"),
        (lambda p: p.cut(SUM, after=1), "sum(a[i], (i, 1, 1)) + sum(a[i], (i, 2, n)) > 0"),
        (lambda p: p.shift(SUM, by=-1), "sum(a[i + 1], (i, 0, n - 1)) > 0"),
        (lambda p: p.reverse(SUM), "sum(a[(1 + n) - i], (i, 1, n)) > 0"),
    ],
)
def test_steps_that_rewrite_a_sum(step, goal):
    def script(p):
        p.have(f"{SUM} > 0")
        step(p)
        assert p.goal == goal

    prove(f"{SUM} > 0", script)


def test_a_formula_is_put_for_a_sequence():
    def script(p):
        squares = p.lemma("sum(b[i]^2, (i, 1, n)) >= 2*sum(b[i], (i, 1, n)) - n", where="n >= 1")
        squares.termwise("k")
        p.use(squares, b="i -> log(a[i])/i")
        p.use(squares, b="a")
        assert "sum(a[i]^2, (i, 1, n)) >= 2*sum(a[i], (i, 1, n)) - n" in p.hypotheses

    claim = "sum((log(a[i])/i)^2, (i, 1, n)) >= 2*sum(log(a[i])/i, (i, 1, n)) - n"
    assert "at b[i] == log(a[i])/i" in explain(prove(claim, script)).text()


def test_the_step_of_an_induction_has_its_last_terms_apart():
    def script(p):
        _, step = p.induction("n", start=1)
        assert step.goal.endswith(", 1, m)) + 1/(m + 1)^2 <= 2 - 1/(m + 1)")
        step.have("1/(m + 1)^2 <= 1/m - 1/(m + 1)")

    prove("sum(1/k^2, (k, 1, n)) <= 2 - 1/n", script, "n >= 1")


def test_probability_is_sums_too():
    def script(p):
        p.suffices("E[X^2] >= 2*E[X]*E[X] - E[X]^2*sum(Pr[w], (w, 1, outcomes))")
        p.termwise("w")

    prove("E[X^2] >= E[X]^2", script, "X random")


def test_a_term_that_is_not_below_its_sum_is_blamed():
    with pytest.raises(StepError, match=r"one_term of.*test_sums.py.*is false"):
        prove(f"{SUM} <= {SUM}", lambda p: p.one_term(SUM, at=1), "n >= 1")


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda p: p.swap(SUM), "one inner sum"),
        (lambda p: p.attained(SUM, at="k"), "must be a maximum or a minimum"),
        (lambda p: p.cut(SUM, after="n/2"), "an index is an integer"),
        (lambda p: p.termwise("n"), "in use already"),
        (lambda p: p.termwise("k", over=(0, "n")), r"over=\('1', 'n'\)"),
        (lambda p: p.instance("n >= 1", 1), "does not speak of every index"),
        (lambda p: p.instance(POSITIVE[1]), "give the index"),
        (lambda p: p.use(p.lemma("b[1]^2 >= 0"), b="n"), "'i -> formula'"),
    ],
)
def test_misuse_is_named(step, message):
    with pytest.raises(InputError, match=message):
        prove(f"{SUM} > 0", step)
