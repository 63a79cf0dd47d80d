"""Tables, binders and their rules: what is refused, what is owed, and attempts to prove what is false."""

import functools
import json
import pickle

import pytest

from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.contexts import Context
from symbounds.kernel.effort import at_most
from symbounds.kernel.errors import InputError, LimitError, ProofError, UndefinedError
from symbounds.kernel.points import holds
from symbounds.kernel.rules import Goal, opening, reduce
from symbounds.kernel.terms import MAX_INDICES, ONE, Statement, apply, bind, body_at, substitute, table, variable
from tests.kernel.proofs import CLOSE, OPEN, SUM_OF_SQUARES, VALID, at, goal, proved, read, statement, step
from tests.kernel.samples import A, I, N, X
from tests.kernel.test_rules import left_open
from tests.kernel.test_shortcuts import is_evident

TOTAL, POSITIVE = "sum[i|A[i]|1|n]", "all[i|A[i] > 0|1|n]"
SOME_TABLE = statement("B[1] > A[1]", exists="B")


def nest(depth):
    indices = [variable(f"i_{level}", integer=True) for level in range(depth)]
    return functools.reduce(lambda body, i: bind("sum", i, body, ONE, N), indices, apply("add", X, *indices))


def test_the_name_of_an_index_does_not_matter_and_its_place_does():
    assert read("sum[i|sum[j|C[i|j]|1|i]|1|n]") is read("sum[j|sum[n|C[j|n]|1|j]|1|n]")
    assert read("sum[i|sum[j|C[i|j]|1|n]|1|n]") is not read("sum[i|sum[j|C[j|i]|1|n]|1|n]")
    assert read("sum[i|A[i]|1|i]").variables == {A, I}
    assert pickle.loads(pickle.dumps(nest(3))) is nest(3)


@pytest.mark.parametrize(
    ("term", "old", "new", "result"),
    [
        ("sum[i|i*x|1|n]", "x", "i", "sum[j|j*i|1|n]"),
        ("sum[i|i*x|1|i]", "i", "n", "sum[i|i*x|1|n]"),
        ("sum[i|i*x|1|n]", "x", "sum[j|i*j|1|n]", "sum[k|k*sum[j|i*j|1|n]|1|n]"),
        ("sum[i|A[i]|1|n] + A[i]", "A[i]", "0", "sum[i|A[i]|1|n] + 0"),
        ("sum[i|i*sum[j|j|1|n]|1|n]", "sum[j|j|1|n]", "x", "sum[i|i*x|1|n]"),
        ("sum[i|A[i]|1|n]", "A", "formula[j|sum[k|i*j|1|j]]", "sum[m|sum[k|i*m|1|m]|1|n]"),
        ("C[j|i]", "C", "formula[i|formula[j|i - j]]", "j - i"),
        ("A[floor(1/x)]", "A", "formula[i|1]", "1 + 0*floor(1/x)"),
    ],
)
def test_substitution_captures_nothing(term, old, new, result):
    assert substitute(read(term), {read(old): read(new)}) is read(result)


@pytest.mark.parametrize(
    "text",
    [
        *("A + 1", "A > 0", "formula[i|i] + 1", "A[x]", "A[1/2]", "A[2^n]", "A[B[1]]", "A[K]", "A[1|2]", "C[1]"),
        *("sum[x|x|1|n]", "sum[1|x|1|n]", "sum[i|A|1|n]", "sum[i|i > 0|1|n]", "sum[i|i|1|x]", "sum[i|i|1]"),
        *("sum[i|formula[j|j]|1|n]", "sum[i|i|1|K]", "formula[i|A]", "formula[i|i|1|n]", "integral[i|i|1|n]"),
    ],
)
def test_a_term_of_the_wrong_sort_cannot_be_built(text):
    with pytest.raises(InputError):
        read(text)


def test_a_loose_index_cannot_be_captured_or_named():
    loose = read("sum[i|i|1|n]").body
    with pytest.raises(InputError, match="taken out"):
        bind("sum", I, loose + I, ONE, N)
    with pytest.raises(InputError, match="taken out"):
        substitute(read("sum[i|i*x|1|n]"), {X: loose})
    with pytest.raises(InputError, match="can't name"):
        table(loose.name)


@pytest.mark.parametrize("namesake", [variable("A"), table("A", integer=True), table("A", 2)])
def test_a_table_shares_its_name_with_nothing_in_a_statement(namesake):
    other = namesake if namesake.op == "real" else apply("at", namesake, *[1] * int(namesake.value))
    with pytest.raises(InputError, match="share a name"):
        Statement((), (apply("==", read("A[1]"), other),))


@pytest.mark.parametrize(
    ("row", "message"),
    [(["reals", "A - B", 1], "can't name"), (["reals", "A", 0], "indices"), (["reals", "A", True], "indices")],
)
def test_a_malformed_table_is_bad_input(row, message):
    text = SUM_OF_SQUARES.to_json().replace('["reals","A",1]', json.dumps(row))
    with pytest.raises(InputError, match=message):
        Certificate.from_json(text)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (("0*sum[i|1/i|1|n] == 0",), ("0*sum[i|1/i|0|n] == 0",)),
        (("0*sum[i|1/i|0|-1] == 0",), ("0*sum[i|1/i|0|0] == 0",)),
        (("0*least[i|i|1|n] == 0", "n >= 1"), ("0*least[i|i|1|n] == 0", "n >= 0")),
        (("0*A[floor(1/x)] == 0", "x > 0"), ("0*A[floor(1/x)] == 0", "x >= 0")),
        (("0*sum[i|log(A[i])|1|n] == 0", POSITIVE), ("0*sum[i|log(A[i])|0|n] == 0", POSITIVE)),
        (("0*sum[i|log(A[i])|1|n] == 0", POSITIVE), ("0*sum[i|log(A[i])|1|n] == 0", "A[i] > 0")),
        (("0*sum[i|1/x|1|n] == 0", "sum[i|1/x|1|n] >= 0"), ("x != 0", "sum[i|1/x|1|n] >= 0")),
        (("0*log(A[1]) == 0", "log(A[1]) < 1"), ("0*log(A[1]) == 0", "if(x>0, log(A[1]), 0) < 1")),
        (("A[n + 1] == A[1 + n]",), ("A[n] == A[m]",)),
        (("floor(sum[i|K[i]|1|n]) == sum[i|K[i]|1|n]",), (f"floor({TOTAL}) == {TOTAL}",)),
    ],
)
def test_it_is_evident_and_its_neighbour_is_not(true, false):
    assert is_evident(*true)
    assert not is_evident(*false)


@pytest.mark.parametrize(
    ("conclusion", "where", "attempt", "reason"),
    [
        (POSITIVE, "", step("every", "n"), "new variable"),
        (POSITIVE, "A[j] > 0", step("every", "j"), "new variable"),
        (POSITIVE, "sum[i|j|1|n] > 0", step("every", "j"), "new variable"),
        (POSITIVE, "", step("every", "t"), "new variable"),
        (POSITIVE, "", step("every", "1"), "new variable"),
        (POSITIVE, "", step("every", "K"), "kinds"),
        ("sum[i|if(x>0, 0, 1)|1|n] > 0", "", step("every", "j"), "every index"),
        ("sum[i|if(x>0, 1, 0)|1|n] == 0", "", step("every", "j"), "every index"),
        ("prod[i|if(x>0, 0, 1)|1|n] == 0", "", step("every", "j"), "every index"),
        ("x > 0", "", step("instance", f"{POSITIVE}; 1"), "not a hypothesis"),
        ("x > 0", POSITIVE, step("instance", f"{POSITIVE}; x"), "may not be"),
        ("x > 0", "sum[i|if(x>0, 0, 1)|1|n] == 1", step("instance", "sum[i|if(x>0, 0, 1)|1|n] == 1; 1"), "every index"),
        (f"{TOTAL} != 0", "", step("termwise", "j; 1; n"), "no comparison"),
        (f"{TOTAL} >= 0", "", step("termwise", "j; 0; n"), "no comparison"),
        (f"abs({TOTAL}) >= 1", "", step("termwise", "j; 1; n"), "no comparison"),
        (f"1/{TOTAL} >= 1", "", step("termwise", "j; 1; n"), "no comparison"),
        ("prod[i|A[i]|1|n] >= 0", "", step("termwise", "j; 1; n"), "no comparison"),
        (f"{TOTAL} >= 0", "A[j] >= 0", step("termwise", "j; 1; n"), "new variable"),
        (f"j*{TOTAL} >= 0", "", step("termwise", "j; 1; n"), "new variable"),
        ("x > 0", "", step("unroll", "least[i|A[i]|1|n]"), "neither"),
        ("x > 0", "", step("unroll", "formula[i|i]"), "kinds"),
        ("x > 0", "", step("extreme", f"{TOTAL}; k"), "neither"),
        ("x > 0", "", step("extreme", "least[i|A[i]|1|n]; n"), "new variable"),
        ("x > 0", "", step("extreme", "least[i|A[i + k]|1|2]; k"), "new variable"),
        ("A[k] > 0", "", step("extreme", "least[i|A[i]|1|2]; k"), "new variable"),
        ("x > 0", "", step("lemma", "x; n", lemma=SUM_OF_SQUARES.statement), "kinds"),
        ("x > 0", "", step("lemma", "A; K", lemma=SUM_OF_SQUARES.statement), "kinds"),
        ("x > 0", "", step("lemma", "C; n", lemma=SUM_OF_SQUARES.statement), "numbers of indices"),
        ("x > 0", "", step("lemma", "A", lemma=statement("K[1]^2 >= K[1]")), "may not be"),
        ("x > 0", "", step("lemma", "formula[i|i/2]", lemma=statement("K[1]^2 >= K[1]")), "may not be"),
        ("x > 0", "", step("lemma", "A; A", lemma=SOME_TABLE), "new variable"),
        ("x > 0", "", step("lemma", "A; K", lemma=SOME_TABLE), "new variable"),
        ("x > 0", "", step("lemma", "A; formula[i|0]", lemma=SOME_TABLE), "new variable"),
        ("x > 0", "", step("lemma", "formula[i|B[i]]; B", lemma=SOME_TABLE), "new variable"),
        ("x > 0", "", step("substitute", "A; B"), "kinds"),
        ("x > 0", "", step("monotone", "sum[i|s|1|n]; s; 0 <= s; s <= 1"), "smooth"),
        ("x > 0", "", step("monotone", "A[floor(s)]; s; 0 <= s; s <= 1"), "smooth"),
        ("x > 0", "sum[i|s|1|n] > 0", step("monotone", "s; s; 0 <= s; s <= 1"), "new variable"),
        ("sum[i|x|1|2] < 2", "x >= 0; x <= 1", step("slope"), "smooth"),
        ("A[1] < 2", "", step("slope"), "unbounded"),
    ],
)
def test_a_rule_refuses(conclusion, where, attempt, reason):
    with pytest.raises(ProofError, match=reason):
        reduce(goal(conclusion, where), attempt)


@pytest.mark.parametrize(
    ("conclusion", "attempt", "owed"),
    [
        ("x > 0", step("instance", f"{POSITIVE}; 0"), "1 <= 0"),
        ("x > 0", step("instance", f"{POSITIVE}; 1"), "1 <= n"),
        ("x > 0", step("instance", f"{POSITIVE}; floor(1/y)"), "y != 0"),
        (f"{TOTAL} > 0", step("termwise", "j; 1; n"), "1 <= n"),
        (f"{TOTAL} >= 1", step("termwise", "j; 1; n"), "1 <= n"),
        (f"x*({TOTAL} - 1) >= 0", step("termwise", "j; 1; n"), "1 <= n"),
        ("sum[i|1|0|n] <= n", step("termwise", "j; 0; n"), "1 <= n/(n + 1)"),
        ("sum[i|1|2|n] <= n", step("termwise", "j; 2; n"), "2 <= n"),
        ("sum[i|A[i]|0|n] >= 0", step("termwise", "j; 0; n"), "A[j] >= 0"),
        ("all[i|A[i] > 0|1|n + 1]", step("every", "j"), "A[j] > 0"),
        ("x > 0", step("unroll", TOTAL), "1 <= n"),
        ("x > 0", step("unroll", TOTAL, "empty"), "n < 1"),
        ("x > 0", step("unroll", "sum[i|1/i|0|1]"), "i != 0"),
        ("x > 0", step("extreme", "least[i|A[i]|1|n]; k"), "1 <= n"),
        ("x > 0", step("extreme", "least[i|1/i|0|1]; k"), "i != 0"),
        ("x > 0", step("lemma", "formula[i|1/y]", lemma=statement("A[1] == A[1]")), "y != 0"),
        ("x > 0", step("lemma", "formula[i|1]; y", lemma=statement("x != 0", "A[floor(1/x)] > 0")), "y != 0"),
        ("x > 0", step("lemma", "formula[i|1/(i - 1)]; n", lemma=SUM_OF_SQUARES.statement), "i - 1 != 0"),
    ],
)
def test_a_side_condition_is_owed(conclusion, attempt, owed):
    subgoals = reduce(goal(conclusion, POSITIVE), attempt)[attempt.rule == "lemma" :]
    assert read(owed) in left_open(subgoals)


def test_a_partial_witness_must_be_defined_where_it_is_used():
    wanted = opening(statement("0*A[n] == 0", exists="A"))
    assert left_open(reduce(wanted, step("witness", "formula[i|1/i]"))) == [read("n != 0")]


def test_what_was_defined_at_an_index_is_not_at_its_later_namesake():
    claim = "all[i|log(A[i]) < A[i]|1|n]"
    (inner,) = reduce(goal(claim, POSITIVE), step("every", "j"))
    with pytest.raises(ProofError, match="new variable"):
        reduce(reduce(inner, step("have", "x > 0"))[0], step("extreme", "least[i|A[i]|0|1]; j"))
    assert read("A[j] > 0") in left_open(reduce(goal(claim, POSITIVE), step("split", "log(A[j]) > 0")))


@pytest.mark.parametrize(
    ("claim", "point", "verdict", "reason"),
    [
        (f"{TOTAL} > 0", {"n": "2", "A[1]": "0"}, "refuted", r"gives A\[2\] no value"),
        (f"{TOTAL} > 0", {"n": "2", "A[1]": "0"}, "undefined", r"gives A\[2\] no value"),
        (f"{TOTAL} == 0", {"n": "-3"}, "refuted", "not refuted"),
        ("prod[i|1/0|1|n] == 1", {"n": "0"}, "undefined", "not undefined"),
        ("least[i|i|1|n] > 9", {"n": "0"}, "refuted", "not refuted"),
        ("sum[i|1/(i - 2)|1|n] > 9", {"n": "3"}, "refuted", "not refuted"),
        ("A[1] == A[0 + 1]", {"A[1]": "0", "A[0 + 1]": "1"}, "refuted", "each variable"),
        ("A[1] == A[n]", {"n": "1", "A[1]": "0", "A[n]": "1"}, "refuted", "each variable"),
        ("A[1] > 0", {"A": "formula[i|0]"}, "refuted", "each variable"),
        ("A[1] > 0", {"A[1]": "A[1]"}, "refuted", "constant"),
        ("A[1] > 0", {"A[1]": "formula[i|0]"}, "refuted", "constant"),
        ("A[1] > 0", {"A[1]": "0", "B[1]": "0"}, "refuted", "not the statement's"),
        ("A[1] == A[1]", {"A[1]": "1/0"}, "undefined", "can't be confirmed"),
        ("K[1]^2 >= K[1]", {"K[1]": "1/2"}, "refuted", "is an integer"),
    ],
)
def test_a_bad_counterexample_is_refused(claim, point, verdict, reason):
    with pytest.raises(ProofError, match=reason):
        replay(at(statement(claim), verdict, **point))


def test_a_point_cannot_choose_the_entries_of_a_table_that_is_said_to_exist():
    with pytest.raises(ProofError, match="not the statement's"):
        replay(at(SOME_TABLE, "refuted", OPEN, CLOSE, **{"A[1]": "1", "B[1]": "0"}))
    assert replay(at(statement("B[1]^2 < A[n]", exists="B"), "refuted", OPEN, CLOSE, n="1", **{"A[1]": "0"}))


def test_an_entry_may_be_given_only_once():
    data = json.loads(VALID["entries"].to_json())
    entry, amount = data["point"][-1]
    data["terms"].append(data["terms"][entry])
    data["point"].append([len(data["terms"]) - 1, amount])
    with pytest.raises(InputError, match="one for each"):
        Certificate.from_json(json.dumps(data))


def test_a_point_that_was_checked_stays_as_it_was():
    certificate = at(statement("x > 0"), "refuted", x="0")
    checked = replay(certificate)
    certificate.point[X] = ONE
    assert checked.certificate.point[X] is read("0")


def test_sums_at_a_point_settle_ties_and_keep_to_their_limit():
    assert holds(read("sum[i|log(i)|1|6] == log(prod[i|i|1|6])"), {})
    with pytest.raises(UndefinedError):
        holds(read("greatest[i|i|1|0] > 0"), {})
    with pytest.raises(LimitError, match="50000 terms"):
        holds(read("sum[i|i|1|10^9] > 0"), {})


def test_the_deepest_nest_is_quick_and_a_deeper_one_is_refused():
    with at_most(200_000):
        deepest = nest(MAX_INDICES)
        claim = Statement((), (apply("==", deepest, deepest),))
        assert replay(Certificate.from_json(proved(claim, OPEN, CLOSE).to_json())).statement == claim
        assert body_at(deepest, ONE).nesting == MAX_INDICES - 1
    with pytest.raises(LimitError, match="nested 12 deep"):
        nest(MAX_INDICES + 1)


def test_looking_for_sums_counts_as_work():
    shared = functools.reduce(lambda part, _: part + part, range(15), X)
    with pytest.raises(LimitError), at_most(20_000):
        reduce(Goal(Context(), apply(">=", read(TOTAL) + shared, 0)), step("termwise", "i; 1; n"))


def test_carrying_what_is_defined_counts_as_work():
    context, fact = Context().knowing(apply("add", *(apply("at", A, k) for k in range(8000)))), read("x > 0")
    with pytest.raises(LimitError), at_most(900):
        context.assume(fact)


def test_a_large_point_is_not_gone_through_for_each_term():
    class LookUpOnly(dict):
        keys = __iter__ = None

    assert substitute(X + 1, LookUpOnly({X: N})) is N + 1
