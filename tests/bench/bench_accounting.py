"""DP-SGD accounting beside dp-accounting and prv-accountant, with their default settings: grades, time and memory.

Needs the ``bench`` extra; ``--rivals PYTHON`` names another Python that has the two rivals. The truth lies in our
enclosure on a grid four times finer than usual. An answer is "unsafe" below that, "right" up to 1% above its lower end,
"loose" further up, and "failed" if it raises, is not finite, or passes the limit on time or memory.
"""

import argparse
import math
import resource
import subprocess
import sys
from collections import Counter

from flint import arb

from symbounds.budget.accountants.grid import Bounds
from symbounds.budget.accountants.sampled import SampledGaussian
from symbounds.kernel.balls import working_precision
from tests.bench.timing import report

CPU_SECONDS = 15
MEMORY = 3 * 2**30
SETTINGS = [  # σ, rate, steps, δ
    (1.1, 256 / 60000, 14063, 1e-5),
    (3, 0.2, 50, 1 / 48000),
    (0.7, 0.01, 1000, 1e-6),
    (5, 1e-4, 1000, 1e-5),
    (1.1, 256 / 60000, 14063, 1e-18),
    (2, 0.01, 100, 1e-14),
    (1, 1e-6, 10**6, 1e-9),
    (0.8, 1e-3, 10**6, 1e-8),
    (0.3, 1e-6, 10**6, 1e-18),
    (0.3, 0.1, 100, 1e-5),
]
SOLVERS = {  # what to import, and the answer
    "symbounds": (
        "from symbounds import budget; import numpy",
        "budget.epsilon(sigma=sigma, sample_rate=rate, count=steps, delta=delta)",
    ),
    "dp-accounting": (
        "import dp_accounting as dp",
        "dp.pld.PLDAccountant().compose(dp.PoissonSampledDpEvent(rate, dp.GaussianDpEvent(sigma)), steps)"
        ".get_epsilon(delta)",
    ),
    "prv-accountant": (  # with the errors that Opacus allows it
        "from prv_accountant import PRVAccountant as A, PoissonSubsampledGaussianMechanism as M",
        "A([M(rate, sigma)], 0.01, delta / 1000, [steps]).compute_epsilon(delta, [steps])[2]",
    ),
}
PROGRAM = """{imports}
import resource, time
sigma, rate, steps, delta = {setting}
start = time.process_time()
print(float({answer}), time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def limit():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY,) * 2)


def attempt(python, name, setting):
    """The answer, its CPU seconds, and the process's megabytes."""
    imports, answer = SOLVERS[name]
    program = PROGRAM.format(imports=imports, answer=answer, setting=setting)
    done = subprocess.run([python, "-c", program], capture_output=True, preexec_fn=limit, check=False)
    return tuple(map(float, done.stdout.split())) if done.returncode == 0 else (math.nan,) * 3


def least_possible(sigma, rate, steps, delta):
    with working_precision(512):
        return float(Bounds([(SampledGaussian(1 / arb(sigma), arb(rate)), steps)], 4).eps_below(arb(delta)))


def grade(answer, least):
    if not math.isfinite(answer):
        return "failed"
    return "unsafe" if answer < least else "right" if answer <= 1.01 * least else "loose"


def main(rivals):
    grades, ratios, megabytes = {name: Counter() for name in SOLVERS}, [], []
    for setting in SETTINGS:
        least = least_possible(*setting)
        found = {name: attempt(sys.executable if name == "symbounds" else rivals, name, setting) for name in SOLVERS}
        print("σ = {}, rate = {:.3g}, {} steps, δ = {:.3g}:".format(*setting), f"ε ≥ {least:.6g}")
        for name, (answer, seconds, memory) in found.items():
            grades[name][grade(answer, least)] += 1
            print(f"  {name:<16}{answer:>12.6g} {grade(answer, least):<8}{seconds:6.2f} s {memory:6.0f} MB", flush=True)
        ratios.append(found["dp-accounting"][1] / found["symbounds"][1])
        megabytes.append(found["symbounds"][2])
    for name, counts in grades.items():
        print(name, dict(counts))
    ratios = sorted(filter(math.isfinite, ratios))
    report("dp-accounting's time over ours: least, median", f"{ratios[0]:.1f}, {ratios[len(ratios) // 2]:.1f}", ">= 1")
    report("our most memory, in MB", f"{max(megabytes):.0f}", "< 500")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rivals", default=sys.executable)
    main(parser.parse_args().rivals)
