"""LaTeX typed into a Python string that is not raw."""

import pytest

from symbounds import InputError, check


@pytest.mark.parametrize("claim", ["\tau <= au", "\rho <= ho", "\frac{x}{2} <= x", "\beta <= 1", "\alpha <= 1"])
def test_a_control_character_that_spells_a_command_is_refused(claim):
    with pytest.raises(InputError, match="raw string"):
        check(claim)


def test_a_line_break_that_spells_a_command_gets_a_warning():
    assert any(r"not as \nu" in warning for warning in check("\nu <= u").warnings)


@pytest.mark.parametrize("claim", ["x^2 >=\n0", "x^2 >=\r\n0", "\tx^2 >= 0"])
def test_honest_layout_is_read(claim):
    verdict = check(claim)
    assert (verdict.verdict, verdict.warnings) == ("proved", ())
