import re
from functools import cache

import pytest
from flint import arb

from symbounds.bounds.catalogue import CATALOGUE, bound
from symbounds.bounds.mixtures import MIXTURE_BOUNDS
from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import InputError
from symbounds.kernel.points import evaluate
from symbounds.syntax.reader import read_term

Z = r"|\mathcal{Z}|"
FROM_TWO = r"\mathbf{1}_{\{t \geq 2\}}"
VALUES = {"delta": "1e-3", "N": 50, "Z": 4, "eps": "3/10", "t": 3, "r": 5, "beta": "1/20", "a": 0}
WITHOUT_SUMS = [name for name in CATALOGUE if name != "ball_sum"]


def assert_same_value(latex, record, **changes):
    values = {name: VALUES.get(name, 2) for name in record.parameters} | changes
    if not record.applies(**values):
        values["Z"] = 2
    point = record.point(**values)
    with working_precision(400):
        printed = evaluate(read_term(latex + r"\,", variables=point), point, 400)
        assert arb(printed).overlaps(arb(record.evaluate(digits=40, **values).enclosure()))


@pytest.mark.parametrize("name", WITHOUT_SUMS)
def test_the_catalogue_reads_back_from_its_latex(name):
    assert_same_value(bound(name).latex(), bound(name))
    assert_same_value(bound(name).latex(aligned=True), bound(name))


@pytest.mark.parametrize("name", ["theorem4", "theorem5", "theorem6", "theorem9", "claim2", "ball", "type_entropy"])
@pytest.mark.parametrize(
    "fixed", [{"Z": 2}, {"N": 7}, {"eps": 0}, {"eps": "log(2)", "Z": 3}, {"eps": "1e-30"}], ids=str
)
def test_fixing_parameters_keeps_the_value(name, fixed):
    assert_same_value(bound(name).latex(**fixed), bound(name), **fixed)


OVERLAP = r"\mathds{1}_{\{t\geq 2\}}\log\bigl(1+e^{-\varepsilon%s}\bigr)"
K = r"(|\mathcal{Z}|-1)"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("theorem4", rf"{K}\frac{{\varepsilon N}}{{t}}+{K}\log t-{OVERLAP % ' N'}."),
        (
            "theorem5",
            rf"$${K}\frac{{\varepsilon N}}{{t}}+{K}\log\left(t+\frac{{{Z}-2}}{{2}}\right)$$ $$\qquad-\log({K}!)-"
            + OVERLAP % r"\Delta_{t}"
            + r"$$ (10) $$\Delta_t:=\lceil N/t\rceil+1$$",
        ),
        (
            "theorem6",
            r"$$\frac{\varepsilon|\mathcal{Z}|\sqrt{N\log N}}{t}-"
            + OVERLAP % r"\Delta_{t}"
            + r"$$ $$\quad\,\,\,+\frac{2|\mathcal{Z}|\varepsilon}{N}+\mathds{1}_{\{t\geq 2\}}"
            r"\min\{|\mathcal{Z}|\log t,\log(|\mathcal{Z}|t^{|\mathcal{Z}|-1})\}$$"
            r" where $\Delta_{t}:=\lceil 2\sqrt{N\log N}/t\rceil+1$.",
        ),
        (
            "claim2",
            rf"\frac{{1}}{{\sqrt{{2\pi{K}}}}}\left(\frac{{e}}{{{Z}-1}}\left(N+\frac{{{Z}}}{{2}}\right)\right)^{{{Z}-1}}",
        ),
        ("theorem9", rf"{K}\log\big(e(N\varepsilon+1)\big)."),
    ],
)
def test_the_papers_own_source_reads_as_the_catalogue_has_it(name, source):
    assert_same_value(source, bound(name))


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("types", {"Z": 2}, "N + 1"),
        ("theorem4", {"t": 1}, rf"({Z} - 1) \varepsilon N"),
        ("theorem4", {"N": 1, "Z": 2}, r"\varepsilon"),
        ("theorem4", {"Z": 2, "t": 2, "eps": 0}, "0"),
        ("theorem4", {"limit": "eps=0"}, rf"({Z} - 1) \log t - {FROM_TWO} \log 2"),
        ("theorem4", {"minus": bound("prop2_t")}, rf"-{FROM_TWO} \log(1 + e^{{-\varepsilon N}})"),
        ("theorem9", {"limit": {"ε": 0}, "terms": 1}, rf"({Z} - 1) N \varepsilon"),
        ("theorem9", {"limit": "N=oo", "minus": bound("theorem8"), "Z": 2}, r"\log(e \varepsilon)"),
        ("types", {"limit": "N=oo", "Z": 3}, r"\frac{N^{2}}{2} + \frac{3 N}{2} + 1"),
        ("claim1", {"limit": "N=oo"}, rf"N^{{{Z} - 1}} + O\left(N^{{{Z} - 2}}\right)"),
        ("ball", {"limit": "eps=0", "terms": 2}, r"N \varepsilon"),
        ("ball_sum", {"limit": "eps=0"}, "0"),
        (
            "ball_sum",
            {"limit": "eps=0", "terms": 1, "Z": 2},
            r"\frac{N \varepsilon}{2} + O\left(\varepsilon^{2}\right)",
        ),
        ("per_record", {"limit": "eps=0", "terms": 1}, r"\frac{N \varepsilon^{2}}{2} + O\left(\varepsilon^{4}\right)"),
    ],
)
def test_simplified_forms(name, options, expected):
    assert bound(name).latex(**options) == expected


def test_theorem5_for_two_symbols_loses_its_factorial():
    assert bound("theorem5").latex(Z=2).splitlines()[1:3] == [
        rf"  &\frac{{\varepsilon N}}{{t}} + \log t - {FROM_TWO} \log(1 + e^{{-\varepsilon \Delta_{{t}}}}) \\",
        r"  &\text{where } \Delta_{t} := \left\lceil \frac{N}{t}\right\rceil + 1",
    ]


@cache
def every_form():
    options = [{}, {"aligned": True}, {"eps": 0}, {"Z": 2}, {"limit": "eps=0", "terms": 1}, {"limit": "N=oo"}]
    forms = [record.latex(**chosen) for record in CATALOGUE.values() for chosen in options]
    forms.append(bound("theorem5").latex(minus=bound("theorem6"), aligned=True))
    return [*dict.fromkeys(forms), *(record.latex() for record in MIXTURE_BOUNDS.values())]


def test_no_form_looks_machine_made():
    for form in every_form():
        assert not re.search(r"(?<![0-9])1 \\cdot|\+ -|- -|\(-1\b|\^\{1\}|\}\{1\}|[-+] 0\b|\\log 1\b", form), form


def test_every_form_compiles(pdflatex, tmp_path):
    body = "\n".join(rf"\[ {form} \]" for form in every_form())
    path = tmp_path / "catalogue.tex"
    path.write_text(rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}")
    assert "Output written" in pdflatex(path)


def test_options_of_the_wrong_type_are_refused():
    with pytest.raises(InputError, match="must be a Bound"):
        bound("theorem4").latex(minus="theorem5")
