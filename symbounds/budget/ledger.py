"""A running account of a budget, in exact rationals."""

import threading
from dataclasses import dataclass
from fractions import Fraction

from symbounds.budget.inputs import read_amount, read_delta
from symbounds.kernel.errors import SymboundsError
from symbounds.numerics.decimals import exact_text
from symbounds.syntax.read.numbers import read_rational
from symbounds.syntax.write.documents import blocks as b


class OverspendError(SymboundsError):
    """A release that the rest of the budget doesn't cover. Nothing was spent.

    >>> Ledger(eps=1).spend(eps=1.5)
    Traceback (most recent call last):
    symbounds.budget.ledger.OverspendError: eps = 1.5 is refused: 1 of the budget of 1 is left
    """


@dataclass(frozen=True)
class Amount:
    """An exact amount of budget, and the name of the release that it went to, if any.

    >>> Ledger(eps=0.5).remaining
    Amount(eps=Fraction(1, 2), delta=Fraction(0, 1), name='')
    """

    eps: Fraction
    delta: Fraction
    name: str = ""

    def to_json(self) -> dict[str, str]:
        return {"eps": exact_text(self.eps), "delta": exact_text(self.delta)}


class Ledger(b.Displayed):
    """A budget that releases draw on one at a time. Threads may share it.

    It adds up ε and δ, which stays valid when each amount is chosen after seeing the earlier results.

    >>> ledger = Ledger(eps=0.3)
    >>> for month in ("May", "June", "July"):
    ...     left = ledger.spend(eps=0.1, name=month)
    >>> left.eps, ledger.can_spend(eps="1e-300")
    (Fraction(0, 1), False)
    """

    def __init__(self, *, eps: object, delta: object = 0) -> None:
        self._total = self._remaining = _read(eps, delta)
        self._entries: list[Amount] = []
        self._lock = threading.Lock()

    @property
    def total(self) -> Amount:
        return self._total

    @property
    def remaining(self) -> Amount:
        return self._remaining

    @property
    def spent(self) -> Amount:
        return _minus(self._total, self._remaining)

    @property
    def entries(self) -> tuple[Amount, ...]:
        return tuple(self._entries)

    def can_spend(self, *, eps: object, delta: object = 0) -> bool:
        """Whether what is left covers this amount."""
        return self._refusal(_read(eps, delta)) is None

    def spend(self, *, eps: object, delta: object = 0, name: str = "") -> Amount:
        """Record a release and return what is left, or raise OverspendError and change nothing."""
        amount = _read(eps, delta, name)
        with self._lock:
            if refusal := self._refusal(amount):
                raise OverspendError(refusal)
            self._remaining = _minus(self._remaining, amount)
            self._entries.append(amount)
            return self._remaining

    def _refusal(self, amount: Amount) -> str | None:
        for part in ("eps", "delta"):
            wanted, left, total = (getattr(whole, part) for whole in (amount, self._remaining, self._total))
            if wanted > left:
                rest = f"{exact_text(left)} of the budget of {exact_text(total)}"
                return f"{part} = {exact_text(wanted)} is refused: {rest} is left"
        return None

    def __getstate__(self) -> dict[str, object]:
        with self._lock:
            return {"_total": self._total, "_remaining": self._remaining, "_entries": list(self._entries)}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def __repr__(self) -> str:
        spent, total = self.spent.to_json(), self._total.to_json()
        return f"<Ledger: spent eps {spent['eps']} of {total['eps']}, delta {spent['delta']} of {total['delta']}>"

    def blocks(self) -> list[b.Block]:
        named = [*((entry.name, entry) for entry in self._entries), ("left", self._remaining)]
        rows = [(name, *amount.to_json().values()) for name, amount in named]
        return [b.Table([("release", "ε", "δ")], rows, numeric=[1, 2])]


def _read(eps: object, delta: object, name: str = "") -> Amount:
    exact = Amount(read_rational(eps, "eps"), read_rational(delta, "delta"), str(name))
    read_amount(eps, "eps")
    read_delta(delta)
    return exact


def _minus(whole: Amount, part: Amount) -> Amount:
    return Amount(whole.eps - part.eps, whole.delta - part.delta)
