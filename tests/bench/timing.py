"""Clocks and scales for the benchmarks."""

import subprocess
import sys
import time
import timeit

PEAK = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True, check=True); "
PEAK += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"


def seconds(work, repeat=5, number=1):
    """The least time that one call takes."""
    return min(timeit.repeat(work, repeat=repeat, number=number, timer=time.perf_counter)) / number


def process_seconds(*arguments, repeat=5):
    """The least time that a new Python takes with these arguments."""
    return seconds(lambda: subprocess.run([sys.executable, *arguments], capture_output=True, check=True), repeat)


def import_sympy_seconds():
    return process_seconds("-c", "import sympy")


def peak_megabytes(*arguments):
    """The most memory that a new Python holds with these arguments."""
    done = subprocess.run([sys.executable, "-c", PEAK, sys.executable, *arguments], capture_output=True, check=True)
    return int(done.stdout) / 1024


def report(what, figure, target):
    print(f"{what:<70} {figure:>14}   target: {target}", flush=True)
