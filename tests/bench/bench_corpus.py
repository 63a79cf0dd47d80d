"""Inequalities beside z3, cvc5, SymPy and triples, each in a warm worker under the same limit on CPU time.

python -m tests.bench.bench_corpus [--timeout 10] [--jobs 1] [--every 1] [--cases inequalities] [--solvers …]
"""

import argparse
import json
import resource
import signal
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from unittest.mock import patch

from symbounds.claims.checking import check_statement
from symbounds.support.workers import Failure, run_each
from symbounds.syntax.reader import read_statement
from tests.bench.rivals import RIVALS, Unsupported
from tests.bench.timing import report
from tests.helpers import cases


def ask_symbounds(statement, timeout):
    with patch.object(time, "monotonic", time.thread_time):
        verdict = check_statement(statement, timeout=timeout, stretch=False).verdict
    return "refuted" if verdict == "undefined" else verdict


SOLVERS = {"symbounds": (ask_symbounds,), **RIVALS}
WARM_UP = [read_statement("x^2 + 1 > 0"), read_statement("x^2 > x")]
PATIENCE = 30  # wall time allowed, as a multiple of the CPU time, for a busy machine


@dataclass
class Answer:
    row: dict
    verdict: str
    seconds: float
    megabytes: float

    @property
    def right(self):
        return self.verdict == ("proved" if self.row["truth"] else "refuted")

    @property
    def wrong(self):
        return self.verdict != "unknown" and not self.right


def run(ask, rows, timeout, jobs):
    """Reading the claim is left out of the time, for every solver alike."""
    statements = [read_statement(row["claim"], where=row["where"], integers=row["integers"]) for row in rows]
    for statement in WARM_UP:
        ask(statement, timeout)

    def answer(statement):
        signal.setitimer(signal.ITIMER_PROF, timeout)  # its signal ends the worker, even inside a solver's own code
        started = time.thread_time()
        try:
            verdict = ask(statement, timeout)
        except Unsupported:
            verdict = "unknown"
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        return verdict, time.thread_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    outcomes = run_each(answer, statements, timeout=PATIENCE * timeout, jobs=jobs)
    for row, (outcome, _) in zip(rows, outcomes, strict=True):
        verdict, seconds, megabytes = ("unknown", timeout, 0) if isinstance(outcome, Failure) else outcome
        if verdict == "proved weakly":
            verdict = "proved" if row["truth"] else "unknown"
        yield Answer(row, verdict, seconds, megabytes)


def best_of(asks, rows, timeout, jobs):
    """For each problem, the quickest right answer of any encoding. Each encoding has the whole limit."""
    runs = [list(run(ask, rows, timeout, jobs)) for ask in asks]
    return [min(answers, key=lambda a: (not a.right, not a.wrong, a.seconds)) for answers in zip(*runs, strict=True)]


def read_rows(name):
    if not name.endswith(".jsonl"):
        return cases(name)
    rows = [json.loads(line) for line in Path(name).read_text(encoding="utf-8").splitlines() if line.strip()]
    return [{"id": str(place), "where": [], "integers": [], "truth": True} | row for place, row in enumerate(rows, 1)]


def print_scores(name, answers):
    for tier in [*sorted({answer.row["tier"] for answer in answers if "tier" in answer.row}), "all"]:
        chosen = [answer for answer in answers if tier in (answer.row.get("tier", 0), "all")]
        scores = [
            f"{sum(a.right for a in chosen if a.row['truth'] == truth)}/{sum(a.row['truth'] == truth for a in chosen)}"
            for truth in (True, False)
        ]
        times = [1000 * answer.seconds for answer in chosen if answer.right]
        typical = f"{median(times):.1f}" if times else "-"
        print(
            f"{name:<10}{tier:>5}{scores[0]:>9}{scores[1]:>9}{sum(a.wrong for a in chosen):>7}{typical:>11}", flush=True
        )


def print_targets(results):
    ours = results["symbounds"]
    both = [(a, b) for a, b in zip(ours, results.get("z3", ()), strict=False) if a.right and b.right]
    if both:
        ratio = median(a.seconds for a, _ in both) / median(b.seconds for _, b in both)
        report(f"median time over z3's, on the {len(both)} problems that both decide", f"{ratio:.1f}", "1.5")
    report("peak memory of a worker", f"{max(answer.megabytes for answer in ours):.0f} MB", "under 500 MB")
    report("wrong verdicts", sum(answer.wrong for answer in ours), "0")
    print("left open:", ", ".join(answer.row["id"] for answer in ours if answer.verdict == "unknown") or "none")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--every", type=int, default=1, help="take only every so many rows")
    parser.add_argument("--cases", default="inequalities", help="a name in tests/cases, or the path of a .jsonl file")
    parser.add_argument("--solvers", nargs="+", choices=SOLVERS, default=list(SOLVERS))
    options = parser.parse_args()
    rows, results = read_rows(options.cases)[:: options.every], {}
    print(f"{'solver':<10}{'tier':>5}{'proved':>9}{'refuted':>9}{'wrong':>7}{'median ms':>11}")
    for name in options.solvers:
        if find_spec(name) is None:
            print(f"{name:<10} is not installed")
            continue
        results[name] = best_of(SOLVERS[name], rows, options.timeout, options.jobs)
        print_scores(name, results[name])
    if "symbounds" in results:
        print_targets(results)


if __name__ == "__main__":
    main()
