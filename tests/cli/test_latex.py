import pytest


def test_latex_prints_the_formula_alone(cli):
    run = cli("latex", "theorem4", "-Z", 2, "--t", 1)
    assert (run.status, run.out, run.err) == (0, "\\varepsilon N\n", "")


def test_limits_differences_and_json(cli):
    run = cli("latex", "theorem4", "--minus", "prop2_t", "--limit", "eps=0", "--t", 2, "--json")
    assert run.json == {"latex": r"-\log 2"}
    assert "prop2_t is flagged" in run.err


def test_long_formulas_are_broken_only_on_request(cli):
    assert cli("latex", "theorem6", "--aligned").out.count(r"\\") > cli("latex", "theorem6").out.count(r"\\") == 1


def test_a_bound_with_a_sum(cli):
    assert r"\sum_{d = 0}^{N}" in cli("latex", "ball_sum").out


def test_a_mixture_bound(cli):
    assert r"\mathrm{KL}" in cli("latex", "lemma3").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("theorm4", "did you mean 'theorem4'"),
        ("theorem4 -N 5 --t 6", "t = 6 is outside the domain"),
        ("theorem4 -N 2.5", "expected an integer"),
        ("theorem4 --limit eps", "as eps=0 or N=oo"),
        ("theorem4 --limit epss=0", "did you mean 'eps'"),
        ("theorem4 --limit eps=0 --eps 1", "has a value"),
        ("theorem4 --limit eps=0 --limit N=oo", "only one"),
        ("theorem4 --limit N=5", "no limit for an integer"),
        ("theorem4 --limit t=oo", "needs t <= N"),
        ("theorem9 --limit eps=oo", "needs eps <= 1"),
        ("theorem4 --terms 2", "need a limit"),
        ("theorem4 --limit eps=0 --terms 1000", "from 1 to 6"),
        ("theorem4 --limit N=oo --eps 1e-9999", "at most"),
        ("theorem4 --set limit=1", "use --limit"),
        ("theorem4 --minus binary_exact -Z 3", "outside the domain of binary_exact"),
        ("lemma3 -N 3", "only as it stands"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    run = cli("latex", *arguments.split())
    assert (run.status, run.out) == (2, "")
    assert cause in run.err
    assert run.err.count("\n") == 1
