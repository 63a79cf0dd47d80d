"""Questions answered on every core, and remembered for the next run."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from symbounds import __version__
from symbounds.kernel.errors import InputError
from symbounds.papers.searching import Answer, Question, answer, recall
from symbounds.support.files import read_text, write_atomically
from symbounds.support.progress import Progress
from symbounds.support.workers import Failure, hard_limit, run_each


class Answers:
    def __init__(self, cache: Path | None, timeout: float, jobs: int | None, progress: Progress) -> None:
        self.cache, self.timeout, self.jobs, self.progress = cache, timeout, jobs, progress
        self.known: dict[Question, Answer] = {}
        self.stored = _stored(cache)
        self.kept: dict[str, dict[str, Any]] = {}

    def __getitem__(self, question: Question) -> Answer:
        return self.known[question]

    def ask(self, questions: Iterable[Question]) -> None:
        new = [question for question in dict.fromkeys(questions) if question not in self.known]
        if any(_key(question) not in self.stored for question in new):
            import symbounds.claims.checking  # noqa: F401  (once, and not in each worker)
        total = len(self.known) + len(new)
        self.progress(len(self.known), total)
        limit = hard_limit(1.5 * self.timeout) + 2  # the search for a repair gets half as long again
        with closing(run_each(self._answer, new, timeout=limit, jobs=self.jobs)) as outcomes:
            for question, (outcome, _) in zip(new, outcomes, strict=True):
                if isinstance(outcome, Failure):
                    outcome = Answer(
                        "unknown", reason=outcome.message, record={"verdict": "unknown", "reason": outcome.message}
                    )
                self.known[question] = outcome
                if outcome.record:
                    self.kept[_key(question)] = {"timeout": self.timeout} | outcome.record
                self.progress(len(self.known), total)

    def _answer(self, question: Question) -> Answer:
        record = self.stored.get(_key(question))
        if isinstance(record, dict):
            earlier = record.get("timeout")
            is_settled = "certificate" in record or (isinstance(earlier, (int, float)) and earlier >= self.timeout)
            if is_settled and (recalled := recall(question, record)) is not None:
                return recalled
        return answer(question, self.timeout)

    def store(self, *, is_whole: bool) -> list[str]:
        """Write the cache, and give a warning if that fails. After a whole run it holds only what that run used."""
        records = self.kept if is_whole else self.stored | self.kept
        try:
            if self.cache is not None and records != self.stored:
                write_atomically(self.cache, json.dumps({"version": __version__, "answers": records}))
        except InputError as error:
            return [f"{error}; the next run will start afresh"]
        return []


def _key(question: Question) -> str:
    return hashlib.sha256(repr(question).encode()).hexdigest()[:32]


def _stored(cache: Path | None) -> dict[str, Any]:
    """A cache that is missing, damaged or of another version is an empty one."""
    try:
        document = {} if cache is None else json.loads(read_text(cache))
        return dict(document["answers"]) if document["version"] == __version__ else {}
    except (InputError, ValueError, KeyError, TypeError, RecursionError):
        return {}
