import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction

import pytest

from symbounds import InputError
from symbounds.budget import Ledger, OverspendError


@pytest.mark.parametrize(("total", "each", "count"), [(0.3, 0.1, 3), (1, "1/11", 11)])
def test_parts_spend_the_whole_exactly(total, each, count):
    ledger = Ledger(eps=total)
    for _ in range(count):
        ledger.spend(eps=each)
    assert (ledger.spent, ledger.remaining.eps, len(ledger.entries)) == (ledger.total, 0, count)


@pytest.mark.parametrize("amount", [{"eps": "0.5 + 1e-400"}, {"eps": 0.1, "delta": 2e-6}])
def test_an_overspend_changes_nothing(amount):
    ledger = Ledger(eps=1, delta=1e-6)
    left = ledger.spend(eps=0.5)
    assert not ledger.can_spend(**amount)
    with pytest.raises(OverspendError):
        ledger.spend(**amount)
    assert (ledger.remaining, len(ledger.entries)) == (left, 1)


@pytest.mark.parametrize("amount", [{"eps": -0.1}, {"eps": 0.1, "delta": -1e-9}, {"eps": "log(2)"}])
def test_refunds_and_inexact_amounts_are_refused(amount):
    with pytest.raises(InputError):
        Ledger(eps=1).spend(**amount)


def test_threads_cannot_overspend():
    ledger = Ledger(eps=1)

    def draw(_):
        with suppress(OverspendError):
            ledger.spend(eps=0.01)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(draw, range(300)))
    assert (len(ledger.entries), ledger.remaining.eps) == (100, 0)


def test_a_ledger_can_be_saved_and_shown():
    ledger = Ledger(eps=1)
    ledger.spend(eps="1/3", name="<b>")
    assert pickle.loads(pickle.dumps(ledger)).spend(eps="1/3").eps == Fraction(1, 3)
    assert "&lt;b&gt;" in ledger._repr_html_()
