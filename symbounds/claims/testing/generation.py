"""Running a judge over cases that Hypothesis draws, counting its answers and shrinking the first failure."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal, TypeAlias

import hypothesis
from hypothesis.errors import NoSuchExample, Unsatisfiable, UnsatisfiedAssumption
from hypothesis.strategies import SearchStrategy

from symbounds.claims.testing.hermetic import hermetic, search_settings
from symbounds.claims.verdict import Verdict

# "doubtful" is a case that looks false but can't be shown to be.
Outcome: TypeAlias = Literal["held", "failed", "undecided", "doubtful", "outside"]

_DRAWS_PER_CASE = 4  # different draws often give the same case
_DRAWS_PER_ROUND = 1000  # Hypothesis remembers every draw of a round


class _Enough(BaseException):
    """Ends a search. Hypothesis would take an ordinary exception for a failure."""


@dataclass
class Search:
    """Counts the outcomes of distinct cases, up to the first that fails."""

    judge: Callable[[Any], Outcome]
    counts: Counter[Outcome] = field(default_factory=Counter)
    failures: list[Any] = field(default_factory=list)  # the simplest case that fails, if one was found
    _seen: dict[Hashable, Outcome] = field(default_factory=dict)

    def run(self, strategy: SearchStrategy[Any] | None, examples: Sequence[Any], cases: int, seed: str) -> None:
        """Judge the examples, then up to ``cases`` drawn ones. The same seed gives the same cases.

        A small domain has fewer, so the search also ends when a whole round of draws brings no new case.
        """
        for example in examples:
            with suppress(UnsatisfiedAssumption):
                if self._fails(example):
                    self.failures.append(example)
                    return
        if strategy is None or cases == 0:
            return
        wanted = self._judged() + cases

        def fails(case: Any) -> bool:
            if self._judged() >= wanted and not self.counts["failed"]:
                raise _Enough
            return self._fails(case)

        random = Random(zlib.crc32(seed.encode()))
        with hermetic(), suppress(_Enough):
            for draws in range(_DRAWS_PER_CASE * cases, 0, -_DRAWS_PER_ROUND):
                before, settings = self._judged(), search_settings(min(draws, _DRAWS_PER_ROUND))
                with suppress(NoSuchExample, Unsatisfiable):
                    self.failures.append(hypothesis.find(strategy, fails, settings=settings, random=random))
                if self.failures or self._judged() == before:
                    return

    def verdict(self) -> Verdict:
        """What a search without a failure shows. Undecided cases never count in a claim's favour."""
        held, doubtful = self.counts["held"], self.counts["doubtful"]
        undecided = self._judged() - held
        if doubtful:
            reason = f"in {doubtful} of {self._judged()} cases no value was found that works; `take` can suggest one"
        elif held > undecided:
            return Verdict("tested", cases=held, undecided=undecided)
        else:
            reason = (
                f"{undecided} of {self._judged()} cases were undecided" if undecided else "no case was in the domain"
            )
        return Verdict("unknown", reason=reason, cases=held, undecided=undecided)

    def _judged(self) -> int:
        return self.counts.total() - self.counts["outside"]

    def _fails(self, case: Any) -> bool:
        key = _key(case)
        if key not in self._seen:
            self._seen[key] = self.judge(case)
            if not self.counts["failed"]:
                self.counts[self._seen[key]] += 1
        if self._seen[key] == "outside":
            raise UnsatisfiedAssumption  # Hypothesis then draws another in its place
        return self._seen[key] == "failed"


def _key(case: Any) -> Hashable:
    """What tells a case from those already judged. One that can't be hashed is taken to be new."""
    key = tuple(case.items()) if isinstance(case, dict) else case
    try:
        hash(key)
    except (TypeError, ValueError):
        return object()
    return key
