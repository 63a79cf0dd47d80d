"""Keeping Hypothesis out of the working folder, and its draws independent of which modules happen to be loaded.

It mixes in constants from the source of local modules, and has no setting to turn that off, so some of its private
names are replaced during a search. Any release may change those. The search then runs on Hypothesis as it is: the
draws may differ, and each is still judged exactly.
"""

from __future__ import annotations

import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from random import Random

import hypothesis
from hypothesis import strategies
from hypothesis.errors import NoSuchExample

_PROVIDERS = "hypothesis.internal.conjecture.providers"
_one_search_at_a_time = threading.RLock()


def search_settings(draws: int) -> hypothesis.settings:
    return hypothesis.settings(
        max_examples=draws,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=hypothesis.Verbosity.quiet,
    )


@contextmanager
def hermetic() -> Iterator[None]:
    with _one_search_at_a_time, ExitStack() as stack:
        if _replacements_fit():
            stack.enter_context(_replacements())
        yield


@contextmanager
def _replacements() -> Iterator[None]:
    providers, configuration = sys.modules[_PROVIDERS], sys.modules["hypothesis.configuration"]
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as undo:
        for module, name, value in (
            (configuration, "__hypothesis_home_directory", Path(scratch)),
            (providers, "_get_local_constants", providers.Constants),
            (providers, "CONSTANTS_CACHE", {}),
        ):
            undo.callback(setattr, module, name, getattr(module, name))
            setattr(module, name, value)
        yield


@cache
def _replacements_fit() -> bool:
    """A trial on a search of our own: in a user's, a misfit couldn't be told from a fault of their code."""
    numbers = strategies.lists(strategies.integers(0, 1000), min_size=50, max_size=50)  # enough to meet a constant
    try:
        with _replacements():
            hypothesis.find(numbers, lambda _: False, settings=search_settings(6), random=Random(0))
    except Exception as ending:
        return isinstance(ending, NoSuchExample)
    return False
