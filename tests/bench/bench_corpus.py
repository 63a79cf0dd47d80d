"""The corpus of inequalities beside z3, cvc5 and SymPy, each in a warm worker under the same limit.

python -m tests.bench.bench_corpus [--timeout 10] [--jobs 1] [--every 1] [--cases inequalities] [--solvers …]
"""

import argparse
import resource
from dataclasses import dataclass
from importlib.util import find_spec
from statistics import median

from symbounds.claims.checking import check_statement
from symbounds.support.workers import Failure, hard_limit, run_each
from symbounds.syntax.reader import read_statement
from tests.bench.rivals import Unsupported, ask_cvc5, ask_sympy, ask_z3
from tests.bench.timing import report
from tests.helpers import cases


def ask_symbounds(statement, timeout):
    verdict = check_statement(statement, timeout=timeout, stretch=False).verdict
    return "refuted" if verdict == "undefined" else verdict


SOLVERS = {"symbounds": ask_symbounds, "z3": ask_z3, "cvc5": ask_cvc5, "sympy": ask_sympy}
WARM_UP = [read_statement("x^2 + 1 > 0"), read_statement("x^2 > x")]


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
        try:
            verdict = ask(statement, timeout)
        except Unsupported:
            verdict = "unknown"
        return verdict, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    outcomes = run_each(answer, statements, timeout=hard_limit(timeout), jobs=jobs)
    for row, (outcome, seconds) in zip(rows, outcomes, strict=True):
        verdict, megabytes = ("unknown", 0) if isinstance(outcome, Failure) else outcome
        yield Answer(row, verdict, seconds, megabytes)


def print_scores(name, answers):
    for tier in [*sorted({answer.row.get("tier", 0) for answer in answers}), "all"]:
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
        report(f"median time over z3's, on the {len(both)} problems that both decide", f"{ratio:.1f}", "under 10")
    report("peak memory of a worker", f"{max(answer.megabytes for answer in ours):.0f} MB", "under 500 MB")
    report("wrong verdicts", sum(answer.wrong for answer in ours), "0")
    print("left open:", ", ".join(answer.row["id"] for answer in ours if answer.verdict == "unknown") or "none")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--every", type=int, default=1, help="take only every so many rows")
    parser.add_argument("--cases", default="inequalities", help="a file of tests/cases")
    parser.add_argument("--solvers", nargs="+", choices=SOLVERS, default=list(SOLVERS))
    options = parser.parse_args()
    rows, results = cases(options.cases)[:: options.every], {}
    print(f"{'solver':<10}{'tier':>5}{'proved':>9}{'refuted':>9}{'wrong':>7}{'median ms':>11}")
    for name in options.solvers:
        if find_spec(name) is None:
            print(f"{name:<10} is not installed")
            continue
        results[name] = list(run(SOLVERS[name], rows, options.timeout, options.jobs))
        print_scores(name, results[name])
    if "symbounds" in results:
        print_targets(results)


if __name__ == "__main__":
    main()
