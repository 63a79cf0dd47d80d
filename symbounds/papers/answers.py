"""Questions answered on every core, and remembered for the next run."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from symbounds import __version__
from symbounds.kernel.errors import InputError, SymboundsError
from symbounds.kernel.terms import Statement
from symbounds.papers.searching import Answer, Question, answer, recall, unsettled
from symbounds.support.files import read_text, write_atomically
from symbounds.support.progress import Progress
from symbounds.support.workers import Failure, hard_limit, run_each


class Answers:
    def __init__(self, cache: Path | None, timeout: float, jobs: int | None, progress: Progress) -> None:
        self.cache, self.timeout, self.jobs, self.progress = cache, timeout, jobs, progress
        self.known: dict[Question, Answer] = {}
        self.total = 0
        self.stored = _stored(cache)
        self.kept: dict[str, dict[str, Any]] = {}

    def __getitem__(self, question: Question) -> Answer:
        return self.known[question]

    def ask(self, questions: Iterable[Question]) -> None:
        new = [question for question in dict.fromkeys(questions) if question not in self.known]
        self.total += len(new)
        waiting: list[tuple[Question, Statement]] = []
        for question in new:
            try:
                statement = question.statement()
            except SymboundsError as error:
                self._note(question, Answer("unread", reason=str(error).splitlines()[0]))
                continue
            if not self._recall(question, statement):
                waiting.append((question, statement))
        if waiting:
            self._search(waiting)

    def _recall(self, question: Question, statement: Statement) -> bool:
        record = self.stored.get(_key(question))
        if not isinstance(record, dict):
            return False
        earlier = record.get("timeout")
        was_as_long = isinstance(earlier, (int, float)) and earlier >= self.timeout
        if not (was_as_long or "certificate" in record or record.get("verdict") in ("open", "empty")):
            return False
        if (recalled := recall(statement, record)) is not None:
            self._note(question, replace(recalled, record=record))
        return recalled is not None

    def _search(self, waiting: list[tuple[Question, Statement]]) -> None:
        # What is imported here is imported once, and is on no step's clock.
        import_module("symbounds.claims.checking")
        import_module("symbounds.numerics.number")
        if any(relation.indexed for _, each in waiting for relation in (*each.hypotheses, *each.conclusions)):
            import_module("symbounds.refuter.models.search")
        self.progress(len(self.known), self.total)
        limit = hard_limit(1.5 * self.timeout) + 2  # the search for a repair gets half as long again
        work = partial(_answer, timeout=self.timeout)
        with closing(run_each(work, waiting, timeout=limit, jobs=self.jobs)) as outcomes:
            for (question, statement), (outcome, _) in zip(waiting, outcomes, strict=True):
                self._note(
                    question,
                    unsettled("unknown", statement, outcome.message) if isinstance(outcome, Failure) else outcome,
                )

    def _note(self, question: Question, found: Answer) -> None:
        self.known[question] = found
        if found.record:
            self.kept[_key(question)] = {"timeout": self.timeout} | found.record
        self.progress(len(self.known), self.total)

    def store(self, *, is_whole: bool) -> list[str]:
        """Write the cache, and give a warning if that fails. After a whole run it holds only what that run used."""
        records = self.kept if is_whole else self.stored | self.kept
        try:
            if self.cache is not None and records != self.stored:
                write_atomically(self.cache, json.dumps({"version": __version__, "answers": records}))
        except InputError as error:
            return [f"{error}; the next run will start afresh"]
        return []


def _answer(item: tuple[Question, Statement], timeout: float) -> Answer:
    return answer(*item, timeout)


def _key(question: Question) -> str:
    return hashlib.sha256(repr(question).encode()).hexdigest()[:32]


def _stored(cache: Path | None) -> dict[str, Any]:
    """A cache that is missing, damaged or of another version is an empty one."""
    try:
        document = {} if cache is None else json.loads(read_text(cache))
        return dict(document["answers"]) if document["version"] == __version__ else {}
    except (InputError, ValueError, KeyError, TypeError, RecursionError):
        return {}
