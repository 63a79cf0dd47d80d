import math
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from symbounds import Bound, InputError, SymboundsError, best, bound, check, plot, plot_refutation, plot_winners
from symbounds.plots.settings import Setting
from symbounds.plots.winners import _Survey, least, trusted_bounds, winner_map


@pytest.fixture
def ax():
    return Figure().add_subplot()


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_other_kinds_of_privacy_bring_their_own_bounds(ax):
    plot(N=60000, Z=10, mu=["sqrt(2e-4)", 1], ax=ax)
    assert legend(ax) == ["Prop. 1", "type entropy", "ball zCDP", "radius zCDP", "per record zCDP"]
    assert ax.lines[2].get_ydata()[0] == pytest.approx(66.74, abs=0.05)
    ax.clear()
    plot(preset="figure1", delta=1e-9, points=3, ax=ax)
    assert legend(ax) == ["Prop. 1", "type entropy", "ball approx"]
    for privacy, winner in (({"rho": "1e-9:1e-8"}, "ball_zcdp"), ({"delta": 1e-12}, "ball_approx")):
        found = winner_map([], {"Z": 3, "N": "100:1000", **privacy}, "leakage", points=2)
        assert found.winners[0, 0].name == winner and bound("ball_sum") not in found.bounds
    with pytest.raises(InputError, match="not both"):
        plot(N=10, Z=2, rho="0:1", mu=1, ax=ax)


def test_a_curve_is_the_bound_at_its_best_t(ax):
    plot("theorem6", N=1000, Z=2, eps=[1, 0.1, 0.001], ax=ax)
    x, y = ax.lines[0].get_data()
    assert list(x) == [0.001, 0.1, 1]
    assert y[1] == pytest.approx(4.188, abs=0.004)
    assert (ax.get_xscale(), legend(ax)) == ("log", ["Theorem 6"])
    plot("prop4_t", N=1000, Z=2, eps=[1, 0.1], ax=ax)
    assert legend(ax)[-1] == "† flagged"


@pytest.mark.parametrize(
    ("parameters", "label", "ends"),
    [
        ({"N": 100, "Z": 3}, r"$\varepsilon$", (0.001, 1)),
        ({"Z": 3, "eps": 0.1}, "$N$", (1, 1e8)),
        ({"N": 100, "eps": 0.1}, r"$|\mathcal{Z}|$", (2, 1e6)),
        ({"N": 100, "Z": 3, "eps": 0.1}, "$t$", (1, 100)),
        ({"N": "5:9", "Z": 3, "eps": 0.1}, "$N$", (5, 9)),
    ],
)
def test_the_axis_is_the_range_or_the_parameter_left_out(ax, parameters, label, ends):
    plot("theorem4", points=4, ax=ax, **parameters)
    x = ax.lines[0].get_xdata()
    assert (ax.get_xlabel(), (x[0], x[-1])) == (label, pytest.approx(ends))


def test_a_curve_stops_where_its_domain_does(ax):
    plot("prop2", N=10, Z=2, eps=[0.5, 1, 2], ax=ax)
    assert [math.isnan(y) for y in ax.lines[0].get_ydata()] == [False, False, True]


def test_the_first_preset_has_the_true_worst_case_and_no_two_curves_alike_in_greyscale(ax):
    plot(preset="figure1", points=4, ax=ax)
    *curves, worst = ax.lines
    assert list(worst.get_ydata()) == pytest.approx([math.log1p(1000 * math.tanh(x / 2)) for x in worst.get_xdata()])
    assert len({line.get_marker() for line in curves}) == len(curves) == 8


def test_no_worst_case_is_drawn_where_none_is_known(ax):
    plot("ball_sum", preset="figure2", points=3, ax=ax)
    assert legend(ax) == ["ball sum"]


def test_values_beyond_floats_are_drawn_as_exponents(ax):
    plot("claim1", Z=1001, N=["9", "1e400"], ax=ax)
    assert list(ax.lines[0].get_ydata()) == pytest.approx([1000, 400_000])
    assert ax.yaxis.get_major_formatter()(400_000, 0) == "$10^{400000}$"


def test_even_the_exponents_may_be_beyond_floats(ax):
    plot("claim1", Z=10**400 + 1, N=[9, 99], ax=ax)
    assert list(ax.lines[0].get_ydata()) == pytest.approx([1, 2])
    assert ax.yaxis.get_major_formatter()(2, 0) == r"$10^{2 \times 10^{400}}$"


def test_huge_values_of_both_signs_get_a_unit(ax):
    plot(Bound("mine", "x * 10^500"), x=[-2, 3], ax=ax)
    assert list(ax.lines[0].get_ydata()) == pytest.approx([-2, 3])
    assert "10^{500}" in ax.get_ylabel()


@pytest.mark.parametrize(("suffix", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_a_file_is_the_same_whatever_the_settings_of_matplotlib(tmp_path, suffix, start):
    mine = Bound(r"_costs $\bad$", "x^2")
    plot(mine, x=[1, 2], path=tmp_path / f"a.{suffix}")
    with matplotlib.rc_context({"font.size": 30}):
        plot(mine, x=[1, 2], path=tmp_path / f"b.{suffix}")
        assert matplotlib.rcParams["font.size"] == 30
    first = (tmp_path / f"a.{suffix}").read_bytes()
    assert first.startswith(start)
    assert first == (tmp_path / f"b.{suffix}").read_bytes()


def test_threads_write_the_same_figure(tmp_path):
    paths = [tmp_path / f"{place}.svg" for place in range(3)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda path: plot("ball", N=9, Z=2, eps=[1, 2], path=path), paths))
    assert len({path.read_bytes() for path in paths}) == 1


def test_a_map_is_right_at_every_point_of_its_grid():
    chart = winner_map([bound("group_privacy"), bound("theorem8")], {"N": "1:1e4", "Z": 2, "eps": "1e-3:2"}, points=49)
    columns, rows = ([float(term.value) for term in row] for row in chart.setting.varied.values())
    assert len(chart.winners) == len(columns) * len(rows)
    for (i, j), winner in chart.winners.items():
        assert winner.name == ("group_privacy" if columns[i] * rows[j] < math.log1p(columns[i]) else "theorem8")


def test_a_survey_looks_closely_only_at_borders():
    looks = []
    found = _Survey(lambda i, j: looks.append(1) or i + j > 100).run(129, 129, lambda *_: None)
    assert all(winner == (i + j > 100) for (i, j), winner in found.items())
    assert len(looks) < len(found) / 10


@pytest.mark.parametrize("setting", [(1000, 2, "0.1"), (10**7, 10**6, "0.1"), (50, 5, 1), (10**6, 3, 1)])
def test_the_map_and_best_name_the_same_winners(setting):
    parameters = dict(zip(("N", "Z", "eps"), setting, strict=True))
    ranking, point = best(**parameters, digits=3), Setting.read([], parameters, 2).fixed
    assert least(trusted_bounds("leakage"), point) is ranking.leakage.bound
    assert least(trusted_bounds("information"), point) is ranking.information.bound


def test_a_map_shows_where_no_bound_applies(ax):
    plot_winners("theorem9", Z=2, N="1:9", eps="0.5:2", points=5, ax=ax)
    assert legend(ax) == ["Theorem 9", "none applies"]


def test_a_refutation_shades_just_where_the_claim_fails(ax):
    plot_refutation(check("n^2 <= 2^n", where="n >= 1", integers="n"), n="-5:6", ax=ax)
    witness, left, right = ax.lines
    assert (list(left.get_xdata()), list(left.get_ydata())) == ([1, 2, 3, 4, 5, 6], [1, 4, 9, 16, 25, 36])
    assert (right.get_ydata()[2], witness.get_xdata()[0]) == (8, 3)
    assert [(patch.get_x(), patch.get_width()) for patch in ax.patches] == [(2.5, 1)]


def test_a_refutation_moves_along_an_equality(ax):
    plot_refutation(check("x*y <= 0.2", where="x + y == 1"), points=9, ax=ax)
    x, y = ax.lines[1].get_data()
    assert list(y) == pytest.approx([each * (1 - each) for each in x])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("theorm4 -N 9 -Z 2", "did you mean 'theorem4'"),
        ("--preset figure3", "unknown preset"),
        ("theorem4 -N 9", "needs a value for Z"),
        ("theorem4 -N 1:9 -Z 2:5 --eps 1", "N and Z each vary"),
        ("ball -N 9 -Z 2 --eps 1", "give one of them a range"),
        ("ball -N 9 -Z 2 --eps 1 --against eps", "eps has one value"),
        ("ball -N 9 -Z 2 --eps -1:1", "eps >= 0"),
        ("prop2 -N 9 -Z 2 --eps 2:3", "eps <= 1"),
        ("ball -N 9 -Z 3 --worst-case --points 3", "Z = 2 or N = 1"),
        ("ball -N 9 -Z 2 --points 1000000", "from 2 to 5000"),
        ("ball -N 9 -Z 2 --label a --label b --points 3", "one for each"),
        ("ball -N 9 -Z 2 --title $\\oops$ --points 3", "can't be typeset"),
        ("ball -N 9 -Z 2 --set path=1", "not a parameter"),
        ("ball -N 9 -Z 2 -o figure.jpg", ".pdf, .svg or .png"),
        ("ball --where x>0", "needs a value for N, Z, x"),
        ("--winners -N 9 -Z 2", "two parameters"),
        ("--winners -Z 2 --measure leakge", "did you mean 'leakage'"),
        ("--claim x^2>=0", "the verdict is proved"),
        ("--claim 2<1", "no variable that can move"),
        ("--claim x>0 --against y", "unknown variable"),
    ],
)
def test_bad_requests_are_refused_in_a_line(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    run = cli("plot", *arguments.split())
    assert (run.status, run.err.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
    assert message in run.err


@pytest.mark.parametrize("arguments", ["--claim claim2-le-claim1", "--winners claim1 claim2 -N 1:4 -Z 2:4"])
def test_the_command_writes_its_file(cli, tmp_path, arguments):
    path = tmp_path / "new" / "figure.svg"
    assert cli("plot", *arguments.split(), "-o", path, "--json").json == {"files": [str(path)]}
    assert b"<svg" in path.read_bytes()


def test_an_axis_and_a_path_are_not_both_taken(ax, tmp_path):
    with pytest.raises(InputError, match="not both"):
        plot("ball", N=9, Z=2, ax=ax, path=tmp_path / "a.pdf")


@pytest.mark.fuzz
@given(st.sampled_from(["N", "eps"]), st.lists(st.sampled_from([*":,-.e/019", "log", "1e400", "pi"]), max_size=8))
def test_any_range_is_read_or_refused(name, parts):
    try:
        setting = Setting.read([], {name: "".join(parts)}, 5)
    except SymboundsError:
        return
    assert name in {*setting.fixed, *setting.varied}
