"""Files as people and their programs save them: each is read as meant, or refused with the cause."""

import csv
import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symbounds import InputError, bound, budget
from symbounds.bounds.mixtures import read_mixture
from symbounds.bounds.sweeps import Row, Sweep
from symbounds.budget import Release
from symbounds.budget.plans import allocation
from symbounds.claims.batch import read_batch
from symbounds.claims.files import read_claim_file
from symbounds.mechanisms import Mechanism, read_mechanism, write_mechanism
from symbounds.syntax.read.numbers import read_integer, read_rational
from tests.helpers import ROOT

FILES = ROOT / "tests" / "cases" / "files"
HEADER = "name,mechanism,eps,note,repeats,comment\n"


@pytest.fixture
def save(tmp_path):
    def saved(text, name="file.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return saved


def plan(path):
    return budget.plan(path, eps=1, neighbours="add-remove")


@pytest.mark.parametrize(
    ("name", "words"),
    [("plan-open-quote", "row 3: a quote"), ("plan-de-tabs", "row 3.*ambiguous"), ("plan-date", "row 3.*a date")],
)
def test_misread_plans_are_refused(name, words):
    with pytest.raises(InputError, match=words):
        budget.plan(FILES / f"{name}.csv")


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "rows",
    [
        'a,laplace,0.5,"open',
        'a,laplace,0.5,"open\nb,laplace,0.4,"closed"\n',
        'a,laplace,0.5,"open\nb,laplace,0.4,"open\n',
        'a,laplace,0.5,"\nb,laplace,0.4,"\n',
        'a,laplace,0.5,"open\nb,laplace,0.4,12"\n',
        'a,laplace,0.5,"open,4,"closed"\n',
        'a,laplace,0.5,"open""\n',
        pytest.param('a,laplace,0.5,"open\n' + "b,laplace,0.4,\n" * 10_000, id="long"),
    ],
)
def test_an_open_quote_hides_nothing(save, rows, separator):
    with pytest.raises(InputError, match="row 2: a quote"):
        plan(save((HEADER + rows).replace(",", separator)))


@pytest.mark.parametrize(
    ("text", "row"), [('n_a,n_b,x\n0,1,1\n1,0,"1\n', 3), ('"Title\nn_a,n_b,x\n0,1,1\n', 1), ('n_a,"n_b,x\n0,1,1\n', 1)]
)
def test_an_open_quote_in_a_mechanism_is_named(save, text, row):
    with pytest.raises(InputError, match=f"row {row}: a quote"):
        read_mechanism(save(text))


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("note", ['"two\nlines, Ann, 2024"', '"a, b" ', '12" disk', '"so" said', '"a ""b"", c"', '""'])
def test_honest_quotes_are_read(save, note, separator):
    text = f"{HEADER}a,laplace,0.1,{note},4,\nb,laplace,0.2,,,{note}\n"
    assert plan(save(text.replace(",", separator))).spent.exact == Fraction(3, 5)


def test_a_release_sorted_above_the_header_is_not_a_title(save):
    with pytest.raises(InputError, match=r"row 1 .* above the header"):
        plan(save(f"a,laplace,0.9,,,\n{HEADER}z,laplace,0.9,,,\n"))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("name,mechanism,weight,repeats\na,laplace,1,1.000", "a.csv"),
        ("name,mechanism,eps,repeats\na,laplace,0.5,1.000", "a.csv"),
        ("name;mechanism;eps;repeats\na;laplace;0,5;1,000", "a.csv"),
        ("name|mechanism|weight|sensitivity\na|laplace|1|2.500", "a.csv"),
        ("name\tmechanism\tweight\tsensitivity\n2.1\tlaplace\t1\t2.500", "a.csv"),
        ("[[releases]]\nname = 'a'\nmechanism = 'laplace'\nweight = 1\nrepeats = 1.000", "a.toml"),
    ],
)
def test_a_point_before_three_digits_is_ambiguous(save, text, name):
    with pytest.raises(InputError, match="ambiguous"):
        plan(save(text, name))


def test_a_count_may_be_padded_like_the_decimals_beside_it(save):
    assert plan(save("name\tmechanism\teps\trepeats\na\tlaplace\t0.250\t2.000")).spent.exact == Fraction(1, 2)
    assert [read_integer(text, "N") for text in ("1.0", "1.0000", "1.000e3", "1000.000")] == [1, 1, 1000, 1000]
    with pytest.raises(InputError, match="write 50000 or 50"):
        bound("theorem4").sweep(N="10,50.000", Z=2, eps=1)


def test_a_padded_one_may_have_been_rounded(save):
    with pytest.warns(UserWarning, match="rescaled"):
        assert read_mechanism(save("n_a,n_b,x,y\n0,1,1.000,0.001\n1,0,0.500,0.500"))[0, 1][1] == Fraction(1, 1001)


DATES = """
    1/2/2026 | 01/02/26 | 2026-01-02 | 2026/1/2 | 26/1/2 | 2-1-2026 | 1.2.2026 | 1. 2. 2026 | 1 / 2 / 2026 | 01.02.
    | 01.02 | 01/02 | 12/01 | 01/2026 | 2026-01 | 2026-12 | 2-Jan | Jan-02 | 02-Jan-26 | 2 January 2026 | 01. Feb
    | Jan 2, 2026 | 1/2/2026 0:00 | 2026-01-02T00:00:00Z | 1月2日 | 2026−01−02
"""


@pytest.mark.parametrize("date", [date.strip() for date in DATES.split("|")])
def test_a_date_is_no_number(save, date):
    with pytest.raises(InputError, match="is a date"):
        read_rational(date, "x")
    with pytest.raises(InputError, match=r"row 2, column 'x'.*is a date"):
        read_mechanism(save(f"n_a;n_b;x;y\n0;1;{date};0\n1;0;1;0"))


def test_dates_of_toml_are_refused_and_arithmetic_is_not(save):
    with pytest.raises(InputError, match="is a date"):
        plan(save("[[releases]]\nname = 'a'\nmechanism = 'laplace'\nweight = 2026-01-02", "a.toml"))
    for text in ("1/2026", "1/2/3", "1/100/12", "1/2/1000", "10-1", "12.01", "2026.01", "1-1/20", "1.5/12", "0.05"):
        assert float(read_rational(text, "x")) == pytest.approx(eval(text))


def test_a_batch_refuses_latex_that_lost_its_backslash(save):
    assert all("double each backslash" in row.problem for row in read_batch(FILES / "batch-latex.jsonl"))
    rows = [{"claim": "x > 0", "where": ["x \ne 0"]}, {"claim": "\varepsilon > 0"}, {"claim": "x>0", "exists": "\nu"}]
    assert all("backslash" in row.problem for row in read_batch(save("\n".join(map(json.dumps, rows)))))


@pytest.mark.parametrize("claim", [r"\nu \le \tau", "x >= 0,\r\nfor x > 1", "x +\n u >= 0", "a \\\\\n\tx\t<=\ty"])
def test_a_batch_reads_honest_escapes(save, claim):
    [row] = read_batch(save(json.dumps({"claim": claim, "note": "\nu \frac"})))
    assert (row.problem, row.fields["claim"]) == ("", claim)


def test_batch_keys(cli):
    rows = [json.loads(line) for line in cli("check", "--batch", FILES / "batch-keys.jsonl").out.splitlines()]
    assert rows[0]["verdict"] in ("proved", "unknown")
    assert [row["verdict"] for row in rows[1:]] == ["error"] * 3
    assert all(key in row["reason"] for key, row in zip(['"where"', '"integers"', "once"], rows[1:], strict=True))


@pytest.mark.parametrize("key", ["wehre", "WHERE", "where ", "integer", "intergers", "exist", "conditions", "ID"])
def test_a_near_miss_is_refused(save, key):
    assert "did you mean" in read_batch(save(json.dumps({"claim": "x > 0", key: "x > 1"})))[0].problem


def test_an_array_is_no_batch(save):
    with pytest.raises(InputError, match="one JSON array"):
        read_batch(save('[\n{"claim": "1 < 0"},\n{"claim": "1 > 0"}\n]'))


def test_other_keys_are_harmless(save):
    keys = ["class", "claim_id", "index", "idx", "uid", "expect", "domain", "tier", "interest", "note", "note"]
    line = '{"claim": "x > 0", "meta": {"where": 1, "where": 2}' + "".join(f', "{key}": "a"' for key in keys) + "}"
    assert not read_batch(save(line))[0].problem


@pytest.mark.parametrize(
    "lines",
    [
        r'claim = "\nu_1 <= u_1"',
        r'claim = ["x > 0", "x \ne 0"]',
        'claim = """\n\\tau_1 >= 0"""',
        'claim = """x <= y \\\\\ny <= z"""',
        "note = 'a'\n" + r'"claim" = "x+\nu > 0"',
        "claim = 'x > 0'\n" + r'take = { x = "2\times 3" }',
        "claim = 'x > 0'\n" + r'title = "for $x+\nu$"',
        "claim = 'x > 0'\n[variables]\n" + r'"\nu" = "u > 0"',
        "claim = 'x > 0'\n[definitions]\n" + r'f = "\theta_0"',
    ],
)
def test_a_claim_file_refuses_latex_that_lost_its_backslash(save, lines):
    with pytest.raises(InputError, match=r"line \d: .*single quotes"):
        read_claim_file(save(f"version = 1\n[[claims]]\nid = 'a'\n{lines}"))


def test_a_claim_file_reads_honest_line_breaks(save):
    assert [c.statement for c in read_claim_file(FILES / "multiline.toml").claims] == ["u^2 >= 0\n", "x^2 +\nu^2 >= 0"]
    assert "\neq. (3)" in read_claim_file(FILES / "note-eq.toml").claims[0].note
    lines = ["version = 1", "[[claims]]", r'id = "a" # "\nu"', r"""claim = '\nu > 0'""", r'note = "See\neq. (3)"']
    assert read_claim_file(save("\n".join(lines))).claims[0].note == "See\neq. (3)"
    with pytest.raises(InputError, match=r"line 4: .*\\nu as a line break"):
        read_claim_file(FILES / "latex-subscript.toml")


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ('{"P": [1], "Q": [[1]], "P": [1]}', "m.json", "twice"),
        (r'{"P": ["\tfrac{1}{1}"], "Q": [[1]]}', "m.json", "backslash"),
        ('P = ["\\frac{1}{1}"]\nQ = [[1]]', "m.toml", "single quotes"),
    ],
)
def test_mixtures_are_guarded_alike(save, text, name, words):
    with pytest.raises(InputError, match=words):
        read_mixture(save(text, name))


def test_a_column_of_row_numbers_is_passed_over(save):
    expected = read_mechanism(FILES / "pandas-index.csv")
    assert (expected.outputs, expected.exp_eps()) == (("low", "high"), 4)
    assert read_mechanism(save('"",Unnamed: 0,n_a,n_b,low,high\n"1",7,0,1,0.8,0.2\n"2",3,1,0,0.2,0.8')) == expected
    text = ",name,mechanism,eps\n0,a,laplace,0.1\n1,b,laplace,0.1"
    assert not plan(save(text)).warnings
    assert "row numbers" in plan(save(text.replace("\n0", "\n52"))).warnings[0]
    with pytest.raises(InputError, match="no header above it"):
        plan(save(text.replace("\n0", "\n1")))


LABELS = st.text("=+-@'\"1aAn_ ,;\t|\n", min_size=1, max_size=6).filter(lambda label: label == label.strip())


@given(st.lists(LABELS, max_size=3, unique=True))
def test_labels_stay_text_and_come_back_whole(tmp_path, labels):
    outputs = list(dict.fromkeys(["=1+1", "-a", "Aa", "aa", "n_x", "a;b;c;d;e;f;g;h;i;j;k;l;m", *labels]))
    mechanism = Mechanism({(0, 1): [1] * len(outputs), (1, 0): range(len(outputs))}, outputs=outputs, rescale=True)
    write_mechanism(mechanism, tmp_path / "m.csv")
    assert read_mechanism(tmp_path / "m.csv") == mechanism
    with (tmp_path / "m.csv").open(newline="") as file:
        assert all(cell[0] not in "=+-@" or cell[1:].isdigit() for cell in next(csv.reader(file)))


def test_labels_that_would_merge_are_refused(tmp_path):
    with pytest.raises(InputError, match="2 columns would be named 'w_1'"):
        write_mechanism(Mechanism({(0, 1): [1, 0], (1, 0): [0, 1]}, outputs=[1, "w_1"]), tmp_path / "m.csv")


def test_a_sweep_writes_no_formula():
    sweep = Sweep("b", None, (Row({"x": "-log(2)", "y": "-1e-5"}, None),))
    assert sweep.to_csv().split()[1] == "'-log(2),-1e-5,,,"


@pytest.mark.parametrize("weight", [lambda i: i + 1, lambda i: 2**i])
def test_a_sketch_changes_no_share(monkeypatch, weight):
    releases = [Release("a", mechanism="gaussian", weight=weight(i)) for i in range(12)] + [Release("b", eps=0.1)]
    found = []
    for sizes in (2, 100):
        monkeypatch.setattr(allocation, "_SKETCH_SIZES", sizes)
        found.append(budget.plan(releases, eps=1, delta=1e-6, neighbours="add-remove").releases)
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.toml", "version = 1\neps\xa0= 1", r"line 2.*'eps\\xa0= 1'"),
        ("a.toml", "```toml\nversion = 1", "'```toml'"),
        ("a.csv", "name,mechanism,eps\na,laplace,1\n```", "row 3 has 1 of the header's 3 cells: '```'"),
        ("a.csv", "name,mechanism,eps,N\na,laplace,1,100", "row 2: N belongs to the whole budget"),
    ],
)
def test_a_refusal_shows_what_was_pasted_or_misplaced(save, name, text, cause):
    with pytest.raises(InputError, match=cause):
        plan(save(text, name))
