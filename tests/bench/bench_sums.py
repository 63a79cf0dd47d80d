"""Claims with sums and probability, each in a warm worker: the score by family, the time and the memory.

python -m tests.bench.bench_sums [--timeout 10] [--jobs 1] [--every 1] [--cases sums probability spoilt]
"""

import argparse
from statistics import median

import numpy  # noqa: F401  # so that each worker starts with it

from tests.bench.bench_corpus import ask_symbounds, run
from tests.bench.timing import import_sympy_seconds, report
from tests.helpers import cases


def score(answers):
    return f"{sum(answer.right for answer in answers)} of {len(answers)}"


def summarise(name, answers, unit):
    for family in dict.fromkeys(answer.row["family"] for answer in answers):
        for truth, what, target in ((True, "true, proved", "90%"), (False, "false, refuted", "all")):
            if chosen := [each for each in answers if (each.row["family"], each.row["truth"]) == (family, truth)]:
                report(f"{name}, {family}: {what}", score(chosen), target)
    middle = median(answer.seconds for answer in answers)
    report(f"{name}: wrong", sum(answer.wrong for answer in answers), "0")
    report(f"{name}: median time, {middle:.2f} s, over that of `import sympy`", f"{middle / unit:.2f}", "under 1 s")
    report(f"{name}: peak memory", f"{max(answer.megabytes for answer in answers):.0f} MB", "under 500 MB")
    if missed := [answer.row["id"] for answer in answers if not answer.right]:
        print(f"  not settled: {', '.join(missed)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--cases", nargs="+", default=["sums", "probability", "spoilt", "series", "pointwise"])
    options, unit = parser.parse_args(), import_sympy_seconds()
    for name in options.cases:
        rows = cases(name)[:: options.every]
        summarise(name, list(run(ask_symbounds, rows, options.timeout, options.jobs)), unit)


if __name__ == "__main__":
    main()
