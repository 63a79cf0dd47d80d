from contextlib import suppress

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symbounds import InputError, SymboundsError, bound
from symbounds.bounds.sweeps import read_axis
from symbounds.kernel.terms import variable


@pytest.mark.parametrize(
    ("name", "given", "points"),
    [
        ("eps", "1e-3:1:4:log", ["0.001", "0.01", "0.1", "1"]),
        ("eps", "0:1:4", ["0", "1/3", "2/3", "1"]),
        ("eps", "log(2), max(1, 2)", ["log(2)", "2"]),
        ("eps", numpy.array([0.1, 0.25]), ["0.1", "0.25"]),
        ("N", "3:5", ["3", "4", "5"]),
        ("N", range(5, 3, -1), ["5", "4"]),
        ("N", "1:3:9", ["1", "2", "3"]),
        ("N", "1:1e30:3:log", ["1", "1000000000000000", "1e+30"]),
    ],
)
def test_grids(name, given, points):
    rows = bound("per_record").sweep(**{"N": 10, "eps": 1, name: given}).rows
    assert [row.point[name] for row in rows] == points
    for row in rows:
        assert row.value.text() == bound("per_record").evaluate(**row.point).text()


def test_points_outside_the_domain_have_no_value():
    table = bound("theorem4").sweep(N=[1, 2], Z=2, eps=1, t=[1, 2], digits=2)
    assert table.to_csv().splitlines()[1:3] == ["1,2,1,1,1.0,1.0,1.0", "1,2,1,2,,,"]
    assert [row["value"] for row in table.to_json()["rows"]] == ["1.0", None, "2.0", "1.6"]
    assert table._repr_html_().count("<tr>") == 5


@pytest.mark.parametrize(
    "values",
    [
        {"eps": "0:1:5:log"},
        {"eps": "1:2"},
        {"eps": "0:1:0"},
        {"eps": []},
        {"eps": [2, 3]},
        {"N": "1,000"},
        {"N": "1:1e30"},
        {"N": "1:999", "Z": "2:999"},
    ],
)
def test_bad_grids(values):
    with pytest.raises(InputError):
        bound("theorem9").sweep(**{"N": 10, "Z": 2, "eps": 1} | values)


@pytest.mark.fuzz
@given(st.lists(st.sampled_from([*"013:::,-.()x ", "log", "e-9"]), max_size=8).map("".join), st.booleans())
def test_grids_fail_only_with_our_own_error(text, integer):
    with suppress(SymboundsError):
        assert not any(point.variables for point in read_axis(variable("x", integer=integer), text))
