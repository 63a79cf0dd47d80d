"""Pickles for spawned workers, which can hold what a fork would inherit: closures, and Arb's balls."""

from __future__ import annotations

import io
from typing import Any

import cloudpickle
from flint import arb


def pickled(value: object) -> bytes:
    """The value, for ``pickle.loads``. A ball keeps its midpoint, and its radius can only grow.

    >>> import pickle
    >>> pickle.loads(pickled(lambda third=arb(1) / 3: third))().contains(arb(1) / 3)
    True
    """
    content = io.BytesIO()
    _Pickler(content).dump(value)
    return content.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        if not isinstance(value, arb):
            return super().reducer_override(value)
        if not value.is_finite():
            return arb, (float(value.mid()), float(value.rad()))
        return arb, (value.mid().man_exp(), value.rad().man_exp())
