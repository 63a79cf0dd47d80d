from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from symbounds.kernel.axioms import AXIOMS
from tests.kernel.oracle import is_true

NUMBERS = st.builds(lambda digits, power: digits * Fraction(10) ** power, st.integers(-99, 999), st.integers(-7, 3))


@pytest.mark.parametrize("name", AXIOMS)
@given(x=NUMBERS)
@example(x=Fraction(0))
@example(x=Fraction(1))
def test_an_axiom_holds_in_mpmath(name, x):
    axiom = AXIOMS[name]
    (variable,) = axiom.variables
    point = {variable: Fraction(round(x)) if variable.op == "int" else x}
    if all(is_true(hypothesis, point) for hypothesis in axiom.hypotheses):
        assert all(is_true(conclusion, point) for conclusion in axiom.conclusions)


def test_the_command_prints_every_axiom(cli):
    rows = {row["name"]: row["statement"] for row in cli("axioms", "--json").json["axioms"]}
    assert list(rows) == list(AXIOMS)
    assert rows["digamma-0"] == "polygamma(0, x) < log(x) - 1/(2*x) for x > 0"
    shown = " ".join(cli("axioms").out.split())
    assert all(name in shown and text in shown for name, text in rows.items())
