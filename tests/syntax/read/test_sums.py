"""Sums and probability are printed as typed, read back the same, and mean what their definitions say."""

import math
import re
from functools import cache
from random import Random

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import symbounds
from symbounds.claims.claim import Inequality
from symbounds.claims.files import Variable
from symbounds.claims.reading import read_inequality, with_definitions
from symbounds.kernel.errors import InputError, SymboundsError
from symbounds.kernel.terms import RELATIONS, body_at, number
from symbounds.syntax.reader import read_definition, read_relations, read_statement, read_term
from symbounds.syntax.write.latex import to_latex
from symbounds.syntax.write.mathml import to_mathml
from symbounds.syntax.write.text import to_text
from tests.helpers import SEEDS, cases

ROWS = [*cases("sums"), *cases("probability")]


def read(claim, **options):
    return to_text(read_statement(claim, **options))


def test_the_corpus_reads_without_doubt_and_back_from_every_form():
    for row in ROWS:
        warnings = []
        statement = read_statement(row["claim"], where=row["where"], integers=row["integers"], warnings=warnings)
        assert not warnings, row["id"]
        for text in (to_text(statement), to_text(statement, written_out=True), to_latex(statement)):
            assert read_statement(text) == statement, text


def formula(random, indices, depth, *, is_random=False):
    def part(**options):
        return formula(random, indices, depth - 1, **{"is_random": is_random, **options})

    if not depth:
        leaves = ["x", "2", "TV(P, Q)", "KL(Q||P)", "H(X|Y)", "I(X;Y)", "H(X)", *(f"a[{i}]" for i in indices), *indices]
        return random.choice(["X", "Y"] if is_random else leaves)
    kind, index = random.randrange(8), "tsr"[len(indices) % 3]
    if kind < 2 and len(indices) < 3 and not is_random:
        op = random.choice(["sum", "prod", "max", "min"])
        return f"{op}({formula(random, [*indices, index], depth - 1)}, ({index}, 1, {random.choice(['n', *indices])}))"
    if kind == 2 and not is_random:
        return random.choice(["E[{}]", "Var[{}]", "Pr[{} > x or X < 1 and Y > 0]"]).format(part(is_random=True))
    return random.choice(["({} + {})", "({} - {})", "({})*({})", "({})/({})", "log({})^({})"]).format(part(), part())


def generated(seed, count):
    random = Random(seed)
    where = "x > 0 and P, Q distributions and X, Y random and n integer"
    return [f"{formula(random, [], 3)} <= E[X*Y] + TV(P, Q) for {where}" for _ in range(count)]


@pytest.mark.fuzz
@pytest.mark.parametrize("seed", SEEDS)
def test_generated_claims_read_back(seed):
    for claim in generated(seed, 30):
        statement = read_statement(claim)
        assert read_statement(to_text(statement)) == statement, claim
        latex = to_latex(statement)
        assert to_latex(read_statement(latex)) == latex, claim  # LaTeX doesn't show how products are grouped


PIECES = r"""
    sum prod max all E Var Pr H I KL TV renyi random distributions independent -> << || | ; , ( ) [ ] { } _ ^ = < - ...
    \sum \prod \max \in \mid \| \forall \mathbb{E} \Pr \ldots \sim \perp \ne and or for i n X Y P Q 0 1 1/2 Σ ∞
""".split()  # noqa: SIM905


@cache
def written(place, printer):
    row = ROWS[place]
    return printer(read_statement(row["claim"], where=row["where"], integers=row["integers"]))


@pytest.mark.fuzz
@given(st.integers(0, len(ROWS) - 1), st.sampled_from([to_text, to_latex]), st.data())
def test_a_damaged_claim_is_refused_or_echoed_as_it_was_read(place, printer, data):
    tokens = re.findall(r"\\?[A-Za-z]+|.", written(place, printer))
    for _ in range(data.draw(st.integers(1, 2))):
        start = data.draw(st.integers(0, len(tokens)))
        tokens[start : start + data.draw(st.integers(0, 2))] = data.draw(st.lists(st.sampled_from(PIECES), max_size=1))
    try:
        statement = read_statement("".join(tokens))
    except SymboundsError:
        return
    assert read_statement(to_text(statement)) == statement
    assert to_mathml(to_latex(statement))


@pytest.mark.parametrize(
    "claim",
    [
        r"\sum _ { i = 1 } ^ n a_i b_i \le \max _ { 1 \le j \le n } a_j \text{for} b_i > 0 \forall i \in [ n ]",
        "renyi ( a , P || Q ) >= TV ( P , Q ) for P , Q distributions",
        "Pr [ X > t or Y < 0 ] <= I ( X ; Y | Z ) for X , Y , Z random and X -> Y -> Z",
    ],
)
def test_each_token_counts(claim):
    tokens, random, statement = claim.split(), Random(0), read_statement(claim)
    damaged = [tokens[:place] + tokens[place + 1 :] for place in range(len(tokens))]
    for place in random.choices(range(len(tokens)), k=40):
        damaged.append([*tokens[:place], random.choice(["i", "2", "-", "|", "(", "]", "X", "^", "<"]), *tokens[place:]])
    for words in damaged:
        try:
            assert read_statement(" ".join(words)) != statement, " ".join(words)
        except InputError:
            continue


def value(term, point):
    """Plain floating point, which shares nothing with the printers' folding."""
    if term.op == "num":
        return float(term.value)
    if term.op == "if":
        return value(term.args[1 if value(term.args[0], point) else 2], point)
    if term.name:
        return point[term.name]
    args = [value(arg, point) for arg in term.args]
    if term.body is not None:
        values = [value(body_at(term, number(i)), point) for i in range(int(args[0]), int(args[1]) + 1)]
        return {"sum": sum, "greatest": max}[term.op](values)
    if term.op in RELATIONS:
        return (args[0] - args[1] > 1e-12) - (args[1] - args[0] > 1e-12) in RELATIONS[term.op]
    rules = {"add": lambda *xs: sum(xs), "mul": lambda *xs: math.prod(xs), "neg": lambda x: -x, "abs": abs}
    rules |= {"div": lambda x, y: x / y, "at": lambda entries, i: entries[int(i) - 1]}
    return (rules.get(term.op) or getattr(math, term.op))(*args)


DISTRIBUTIONS = {"alphabet": 4, "P": [0.5, 0.5, 0, 0], "Q": [0.25, 0.25, 0.5, 0]}
# Two fair bits and their parity, beside an outcome that never happens.
BITS = {"outcomes": 5, "Pr": [0.25] * 4 + [0], "X": [0, 0, 1, 1, 7], "Y": [0, 1, 0, 1, 7], "Z": [0, 1, 1, 0, 7]}
LOG2 = math.log(2)


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        *((name, LOG2) for name in ("KL(P||Q)", "Dmax(P||Q)", "renyi(2, P||Q)", "renyi(1/2, Q||P)", "H(P)")),
        *((name, LOG2) for name in ("H(X)", "H(X|Y)", "I(X;Y|Z)", "I(X;Y,Z)", "H(X,Y,Z)/2")),
        *((name, 0) for name in ("I(X;Y)", "H(Z|X,Y)", "Cov[X, Y]")),
        *((name, 0.5) for name in ("TV(P, Q)", "chi2(P||Q)/2", "E[X]", "2*Var[X]", "E[Y | X > 0]")),
        ("hellinger2(P, Q)", 1 - math.sqrt(0.5)),
        ("Pr[X > 0 or Y > 0]", 0.75),
    ],
)
def test_values_with_zero_probabilities(notation, expected):
    statement = read_statement(f"{notation} >= 0", where="P, Q distributions, X, Y, Z random")
    assert value(statement.conclusions[0].args[0], DISTRIBUTIONS | BITS) == pytest.approx(expected)
    assert all(value(relation, DISTRIBUTIONS | BITS) for relation in statement.hypotheses)


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("X, Z independent", True),
        ("X, Y, Z independent", False),
        ("X -> Y -> Z", False),
        ("X -> (X, Y) -> Z", True),
        ("Q << P", False),
    ],
)
def test_conditions_of_dependence(condition, holds):
    statement = read_statement("E[X] >= 0", where=["P, Q distributions, X, Y, Z random", condition])
    assert all(value(relation, DISTRIBUTIONS | BITS) for relation in statement.hypotheses) == holds


def test_only_a_renyi_order_above_one_needs_absolute_continuity():
    assert "<<" in read("renyi(a, P||Q) >= 0 for P, Q distributions and a > 1")
    assert "<<" not in read("renyi(a, P||Q) >= 0 for P, Q distributions and 0 < a < 1")


def test_a_sum_is_not_shown_as_a_name_that_would_assume_more():
    assert "KL" not in read(r"\mathbb{E}_{x \sim P}[\log(P(x)/Q(x))] \ge 0", where="P, Q distributions")
    assert "TV" not in read("sum(abs(P[i] - Q[i]), (i, 1, alphabet))/2 <= 1")


@pytest.mark.parametrize(
    ("claim", "doubt"),
    [
        ("sum(k, (k, 1, n)) >= 0", "n is read as an integer"),
        (r"\sum_{i=1}^3 a_i + 1 \ge 0", "ending before the +"),
        ("E[X*Y] >= 0 for X random", "Y is read as a constant"),
        ("H(P) <= alphabet for P distribution", "the number of letters"),
    ],
)
def test_doubts_are_pointed_out(claim, doubt):
    warnings = []
    read_statement(claim, warnings=warnings)
    assert any(doubt in warning for warning in warnings)


def test_definitions():
    names = with_definitions({"J(P, Q)": "KL(P||Q) + KL(Q||P)", "sd(X)": "sqrt(Var[X])", "TV(x, y)": "x - y"}, {})
    assert read("J(R, S) >= TV(2, 1) for R, S distributions", names=names).startswith("KL(R||S) + KL(S||R) >= 2 - 1")
    assert read("sd(Y + Z) >= 0 for Y, Z random", names=names) == "sqrt(Var[Y + Z]) >= 0 for Y, Z random"
    with pytest.raises(InputError, match="'X random'"):
        read("sd >= 0", names=names)


def test_a_domain_holds_at_every_index_and_outcome():
    names = {"f": read_definition("log(p)", parameters=["p"], where="p > 0")}
    assert read("sum(f(a[i]), (i, 1, 3)) >= 0", names=names).endswith("for all(a[i] > 0, (i, 1, 3))")
    assert read("E[f(X)] >= 0 for X random", names=names).endswith("for X random and X > 0")
    with pytest.raises(InputError, match="one branch"):
        read("sum(if(i > 1, f(a[i]), 0), (i, 1, 3)) >= 0", names=names)


def test_the_variables_of_a_goal_and_of_a_file():
    declared = {"X": Variable(where=("X random", "X > 0"))}
    statement = read_inequality(Inequality("E[X] > 0"), {}, declared).statement
    assert to_text(statement) == "E[X] > 0 for X random and X > 0"
    assert read_term("E[X]", variables=statement.variables) is statement.conclusions[0].args[0]
    assert read_relations("X > 0", variables=statement.variables) == statement.hypotheses[-1:]


def test_sympy_keeps_its_convention_for_a_reversed_range():
    (i, j, n), a = sympy.symbols("i j n", integer=True), sympy.IndexedBase("a")
    nested = sympy.Sum(a[i] * sympy.Sum(a[j], (j, 1, i)), (i, 1, n)) >= 0
    assert read_statement(nested, where="n >= 1") == read_statement(
        "sum(a[i]*sum(a[j], (j, 1, i)), (i, 1, n)) >= 0 for n >= 1"
    )
    total = sympy.Sum(i**2, (i, 1, n))
    term = read_statement(total >= 0).conclusions[0].args[0]
    assert [value(term, {"n": end}) for end in range(-4, 4)] == [int(total.subs(n, end).doit()) for end in range(-4, 4)]
    with pytest.raises(InputError, match="has no range"):
        read(sympy.Sum(sympy.IndexedBase("b", positive=True)[i], (i, 1, n)) >= 1)


def test_a_verdict_says_what_it_is_about():
    statement = read_statement("KL(P||Q) >= 0 for P, Q distributions")
    verdict = symbounds.Verdict("unknown", statement)
    assert "finite alphabet" in verdict.to_json()["about"]
    assert "Q is 0 only where P is" in repr(verdict)
    assert re.match(r"sum\(if\(P\[\w\] > 0, .* alphabet integer$", verdict.written_out())


def test_mathml():
    markup = to_mathml(to_latex(read_statement(r"E[X] <= sum(Pr[X > k], (k, 0, 9)) for X random")))
    assert all(sign in markup for sign in "𝔼∑")
    assert "\\" not in markup


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("KL(P||Q) < inf", "refuted"),
        ("KL(P||Q) in [0, inf)", "undefined"),
        ("0 <= 2*chi2(P||Q) + 1 < inf", "refuted"),
        ("renyi(1/2, P||Q) < inf", "refuted"),
    ],
)
def test_a_claim_of_finiteness_does_not_assume_it(claim, verdict):
    assert symbounds.check(claim, where="P, Q distributions", timeout=60).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "is_doubtful"),
    [
        ("H(P) <= 0.7*log2(alphabet)", True),
        ("2^H(P) <= alphabet", True),
        ("H(P)/log(2) <= log2(alphabet)", False),
        ("H(P) <= log(2)", False),
        ("TV(P, Q) <= log2(alphabet)", False),
    ],
)
def test_nats_beside_bits_get_a_warning(claim, is_doubtful):
    warnings = []
    read_statement(claim, where="P, Q distributions", warnings=warnings)
    assert any("in nats" in warning for warning in warnings) == is_doubtful


@pytest.mark.parametrize(
    ("claim", "is_circular"),
    [
        ("exp(KL(P||Q)) < inf", True),
        ("c < inf where c := KL(P||Q)", True),
        ("Pr[Y > 0] > 0 and Pr[X > 0 | Y > 0] <= 1", True),
        ("Pr[X > 0 | Y > 0] <= 1", False),
    ],
)
def test_a_claim_that_its_own_names_assume_gets_a_warning(claim, is_circular):
    warnings = []
    read_statement(claim, where="P, Q distributions and X, Y random", warnings=warnings)
    assert any("may say no more" in warning for warning in warnings) == is_circular


def test_a_free_index_of_sympy_keeps_its_range():
    a, n = sympy.IndexedBase("a", real=True), sympy.Symbol("n", integer=True)
    assert read(a[sympy.Idx("k", (1, n))] >= 0) == "a[k] >= 0 for 1 <= k <= n and k, n integer"
    assert read(a[sympy.Idx("k", (1, sympy.oo))] >= 0) == "a[k] >= 0 for 1 <= k and k integer"
    assert read(a[sympy.Idx("k")] >= 0) == "a[k] >= 0 for k integer"


@pytest.mark.parametrize(
    ("where", "cause"),
    [("X, X independent", "listed twice"), ("X, random, Y independent", "as if it were a name")],
)
def test_a_slip_in_a_list_of_random_variables_is_refused(where, cause):
    with pytest.raises(InputError, match=cause):
        read_statement("H(X) == 0", where=where)


@pytest.mark.parametrize(("where", "is_doubtful"), [("y > 0 if x > 1", True), ("y > 0 and x > 1", False)])
def test_a_condition_with_a_condition_of_its_own_gets_a_warning(where, is_doubtful):
    warnings = []
    read_statement("y > 0", where=where, warnings=warnings)
    assert any("both hold" in warning for warning in warnings) == is_doubtful
