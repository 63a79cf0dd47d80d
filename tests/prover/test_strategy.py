"""Every tactic of the strategy is tested, and the documented names stay."""

from importlib import import_module

import pytest

from symbounds.prover import strategy

GROUPS = [group for group in vars(strategy).values() if isinstance(group, tuple)]
DOCUMENTED = """linear products factors expansion square logarithms exponentials roots_squared monotone concave
induction first_value few_values floors stirling few_pieces many_pieces abstract change_variable"""


def test_every_tactic_in_use_has_a_name():
    assert {tactic for group in GROUPS for tactic in group} == set(strategy.TACTICS.values())


@pytest.mark.parametrize("name", strategy.TACTICS)
def test_every_tactic_has_its_pair_of_tests(name):
    module = strategy.named(name).__module__.removeprefix("symbounds.")
    tests = import_module("tests." + ".test_".join(module.rsplit(".", 1)))
    assert name in tests.NEEDED_FOR
    assert name in tests.IDLE_ON


def test_the_documented_names_are_kept():
    assert set(DOCUMENTED.split()) <= strategy.TACTICS.keys()
