import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from symbounds import InputError, LimitError, SymboundsError
from symbounds.syntax.read import tables

PLAIN = "n_a,low,high\n0,0.25,0.75\n1,0.5,0.5\n"


def read(folder, content):
    path = folder / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return tables.read_table(path, is_header=lambda keys: "n_a" in keys, expected="n_a")


def values(table):
    return [[table.reading(row, column).value for column in range(len(table.keys))] for row in table.rows]


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace(",", ";").replace(".", ","),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r"),
        ("Größe, 2024\n\n" + PLAIN).encode("cp1252"),
        "sep=;\n;;;\n; N_A ;Low;HIGH;\n;0;25%;3/4;\n\n;;;\n;1;5,0E-01;50 %\n",
        'n_a,low,high\n0,"0,25", "0,75"\n1,2^-1,.5',
    ],
)
def test_every_way_of_saving_reads_alike(tmp_path, content):
    table = read(tmp_path, content)
    assert table.keys == ("n_a", "low", "high")
    assert values(table) == [[0, fmpq(1, 4), fmpq(3, 4)], [1, fmpq(1, 2), fmpq(1, 2)]]


@pytest.mark.parametrize(
    ("cell", "unit"),
    [("0.250", fmpq(1, 1000)), ("33%", fmpq(1, 100)), ("2.5e-3", fmpq(1, 10**4)), ("1/3", 0), ("1", 0)],
)
def test_a_cell_knows_the_worth_of_its_last_digit(tmp_path, cell, unit):
    table = read(tmp_path, f"n_a,p\n0,{cell}")
    assert table.reading(table.rows[0], 1).unit == unit


def test_other_cells_settle_the_decimal_mark(tmp_path):
    assert values(read(tmp_path, "n_a;p\n1,000;0,5")) == [[1, fmpq(1, 2)]]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("n_a;p\n1;1,000", "row 2, column 'p': 1,000 is ambiguous"),
        ("n_a;p\n1.000;0,5", "1.000 is ambiguous"),
        ("title\n\nn_a,p\n\n0,half", "row 5, column 'p'"),
        ("n_a,p\n0,", "row 2, column 'p' is empty"),
        ("n_a,p\n0,1/0", "row 2, column 'p'"),
        ("n_a,p\n0,0,5", "row 2, column 3: '5' has no header"),
        ("n_a,p,P\n0,1,1", "2 columns are named 'p'"),
        ("a,b\n1,2", "no header row with n_a"),
        (b"PK\x03\x04\x00\x00\x08\x00", "not a text file"),
    ],
)
def test_mistakes_are_refused_by_place(tmp_path, content, words):
    with pytest.raises(InputError, match=words):
        values(read(tmp_path, content))


def test_too_many_cells_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_CELLS", 5)
    with pytest.raises(LimitError):
        read(tmp_path, PLAIN)


@pytest.mark.fuzz
@given(st.binary() | st.text('0123456789.,;\t"\n\r%/e-n_a −').map(lambda text: f"n_a,p\n{text}"))
def test_only_our_own_errors_escape(tmp_path, content):
    try:
        rows = values(read(tmp_path, content))
    except SymboundsError:
        return
    assert all(isinstance(value, fmpq) for row in rows for value in row)
