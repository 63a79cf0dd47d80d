import math
import warnings
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symbounds import InputError, SymboundsError
from symbounds.mechanisms import audit, read_mechanism, release_type, truncated_geometric, write_mechanism
from symbounds.mechanisms.strategies import mechanisms, private_mechanisms
from tests.helpers import CASES

SAMPLE = CASES / "mechanism.csv"
TEXT = SAMPLE.read_text()
HEADER, *ROWS = TEXT.splitlines()


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "m.csv").write_bytes(text.encode(encoding))
        return tmp_path / "m.csv"

    return save


def test_the_sample(cli):
    found = cli("audit", SAMPLE, "--json", "--prior", "1/2,1/2").json
    assert float(found["eps"]["value"]) == pytest.approx(math.log(4), rel=1e-14)
    assert float(found["leakage"]["value"]) == pytest.approx(math.log(2.2), rel=1e-14)
    bounds = {row["bound"]: row for row in found["bounds"]}
    assert float(bounds["theorem8"]["slack"]["value"]) == pytest.approx(math.log(3 / 2.2))
    assert float(bounds["binary_exact"]["slack"]["lower"]) <= 0 <= float(bounds["binary_exact"]["slack"]["upper"])
    assert "theorem9" not in bounds  # it needs ε ≤ 1
    assert bounds["prop4_t"]["flagged"] and not bounds["theorem6"]["flagged"]


def test_output_for_people_is_not_markup(cli, saved):
    run = cli("audit", saved(TEXT.replace("low", "[/bold]")))
    assert "[/bold]" in run.out
    assert "attained" in run.out


def test_without_privacy_only_general_bounds_apply():
    found = audit(release_type(N=2, Z=3))
    assert found.to_json()["eps"] == {"value": "inf", "lower": "inf", "upper": "inf"}
    assert set(found.bounds) == {"theorem8", "theorem8_claim2", "log_outputs", "prop1", "type_entropy"}


def test_at_eps_zero_the_bounds_take_their_limits():
    assert audit(truncated_geometric(N=3, eps=0)).bounds["ball"].value.exact == 0


@given(private_mechanisms(max_types=6).map(audit).filter(lambda found: found.eps.upper < 3))
def test_no_bound_is_exceeded(found):
    assert all(row.slack.upper >= 0 for row in found.bounds.values())


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TEXT.replace(",", ";").replace(".", ","), "utf-8-sig"),
        (TEXT.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        ("My mechanism,,,,\n\n" + "\n\n".join([HEADER.upper(), *ROWS[::-1]]) + "\n,,,,\n", "utf-8"),
        (TEXT.replace("0.8", "80%").replace("0.15", "3/20").replace("0.05", "5E-2"), "utf-8"),
    ],
)
def test_files_as_spreadsheets_save_them(saved, text, encoding):
    assert read_mechanism(saved(text, encoding)).matrix == read_mechanism(SAMPLE).matrix


@pytest.mark.parametrize("row", ["0.333,0.333,0.333", "33%,33%,33%", "0.34,0.34,0.33", ",".join([repr(1 / 3)] * 3)])
def test_a_rounded_row_is_rescaled_with_a_warning(cli, saved, row):
    file = saved(TEXT.replace("0.2,0.6,0.2", row))
    run = cli("audit", file, "--json")
    assert run.status == 0
    assert "row 3" in run.err
    with pytest.warns(UserWarning, match="rescaled"):
        assert read_mechanism(file)[1, 1][0] == pytest.approx(Fraction(1, 3), abs=0.004)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.2,0.6,0.2", "0.6,0.6,-0.2", "row 3, column 'high'.* negative"),
        ("0.2,0.6,0.2", "20,60,20", "row 3, column 'low'.* add %"),
        ("0.2,0.6,0.2", "0.33,0.33,0.32", "row 3: columns 'low' to 'high' sum to 0.98"),
        ("0.2,0.6,0.2", "1/3,1/3,33/100", "row 3: .* more than rounding"),
        ("0.2,0.6,0.2", "0.5,0.4,0", "row 3: .* sum to 0.9,"),
        ("0.2,0.6,0.2", "0.2,,0.2", "row 3, column 'middle' is empty"),
        ("0.2,0.6,0.2", "0.2,nan,0.2", "row 3, column 'middle'"),
        ("1,1,", "0,2,", "row 3 repeats the type of row 2, n_yes = 0, n_no = 2"),
        ("1,1,0.2,0.6,0.2\n", "", "n_yes = 1, n_no = 1 is missing"),
        ("0,2,", "0,3,", "row 2: .* other rows have N = 2"),
        ("1,1,", "0.5,1.5,", "row 3, column 'n_yes'.* not a count"),
        ("n_no", "no", "two or more columns"),
    ],
)
def test_faults_are_refused_by_row_and_column(saved, old, new, message):
    with pytest.raises(InputError, match=message):
        read_mechanism(saved(TEXT.replace(old, new)))


def test_a_huge_count_with_few_rows_is_refused_at_once(saved):
    with pytest.raises(InputError, match="missing"):
        read_mechanism(saved("n_a,n_b,n_c,w\n0,0,4000000,1\n"))


@given(mechanism=mechanisms())
def test_writing_and_reading_lose_nothing(tmp_path_factory, mechanism):
    file = tmp_path_factory.getbasetemp() / "round-trip.csv"
    write_mechanism(mechanism, file)
    assert read_mechanism(file).matrix == mechanism.matrix


PIECES = st.sampled_from([*',;\n"%/-.0 ', "n_", "1e999", "1e-999", "9^9^9", "1/0", "log(2)", ""]) | st.text(max_size=3)


@pytest.mark.fuzz
@given(edits=st.lists(st.tuples(st.integers(0, len(TEXT)), st.integers(0, 4), PIECES), max_size=4))
def test_any_file_is_read_or_refused(tmp_path_factory, edits):
    text, file = TEXT, tmp_path_factory.getbasetemp() / "fuzz.csv"
    for place, length, piece in edits:
        text = text[:place] + piece + text[place + length :]
    file.write_bytes(text.encode())
    with suppress(SymboundsError), warnings.catch_warnings(action="ignore"):
        mechanism = read_mechanism(file)
        assert mechanism.information().lower <= mechanism.leakage().upper
