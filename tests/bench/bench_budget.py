"""Budget jobs beside dp-accounting and OpenDP: who is right on each reference case, and how long each takes.

Needs the ``bench`` extra. An answer is "right" within one part in a million of the reference, "loose" further than
that on the safe side, "unsafe" further on the other, and "failed" if it raises, is not finite, or runs out of time.
"""

import math
import warnings
from collections import Counter
from fractions import Fraction
from functools import partial

import dp_accounting
import opendp.prelude as dp
from dp_accounting.pld import common, privacy_loss_distribution

from symbounds import budget
from symbounds.support.workers import Failure, run_each
from tests.bench.timing import peak_megabytes, report, seconds
from tests.helpers import cases

TOLERANCE = Fraction(1, 10**6)
TIMEOUT = 30
MILLION = {"eps": 0.001, "count": 10**6, "delta": 1e-6}


class DpAccounting:
    def sigma(self, eps, delta, sensitivity):
        return sensitivity * dp_accounting.get_sigma_gaussian(eps, delta)

    def epsilon(self, sigma, delta, sensitivity):
        return dp_accounting.get_epsilon_gaussian(sigma / sensitivity, delta)

    def zcdp(self, rho, delta):
        return dp_accounting.rdp.RdpAccountant().compose(dp_accounting.ZCDpEvent(rho)).get_epsilon(delta)

    def compose(self, eps, count, delta):
        one = privacy_loss_distribution.from_privacy_parameters(common.DifferentialPrivacyParameters(eps, 0))
        return one.self_compose(int(count)).get_epsilon_for_delta(delta)


class OpenDp:
    space = (dp.atom_domain(T=float, nan=False), dp.absolute_distance(T=float))

    def gaussian(self, sigma, delta):
        return dp.c.make_fix_delta(dp.c.make_zCDP_to_approxDP(dp.m.make_gaussian(*self.space, sigma)), delta)

    def sigma(self, eps, delta, sensitivity):
        bounds = (0.02 * sensitivity, 1e18)  # it overflows on much less noise than this
        return dp.binary_search(lambda sigma: self.epsilon(sigma, delta, sensitivity) <= eps, bounds=bounds)

    def epsilon(self, sigma, delta, sensitivity):
        return self.gaussian(sigma, delta).map(sensitivity)[0]

    def zcdp(self, rho, delta):
        return self.epsilon(1 / math.sqrt(2 * rho), delta, 1.0)

    def compose(self, eps, count, delta):
        """The better of its two rules: adding ε, and adding ρ = ε²/2."""
        return min(count * eps, self.zcdp(count * eps**2 / 2, delta) if delta else math.inf)

    def laplace(self, eps, sensitivity):
        return dp.binary_search_param(partial(dp.m.make_laplace, *self.space), sensitivity, eps, bounds=(1e-3, 1e40))


def our_answer(case):
    return str(getattr(budget, case["job"])(**case["args"]))


def their_answer(library, case):
    job = getattr(library, case["job"], None)
    try:
        return job and float(job(**{name: float(value) for name, value in case["args"].items()}))
    except Exception:
        return math.nan


def grade(answer, case):
    if answer is None:
        return "not offered"
    if isinstance(answer, Failure) or not math.isfinite(float(answer)):
        return "failed"
    miss = Fraction(answer) / Fraction(case["value"]) - 1
    return "right" if abs(miss) <= TOLERANCE else f"{'loose' if miss > 0 else 'unsafe'} {float(miss):+.2g}"


def compare_answers():
    references = cases("budget")
    solvers = {
        "symbounds": our_answer,
        "dp-accounting": partial(their_answer, DpAccounting()),
        "OpenDP": partial(their_answer, OpenDp()),
    }
    results = {name: list(run_each(solve, references, timeout=TIMEOUT, jobs=1)) for name, solve in solvers.items()}
    print(f"{'case':<52}" + "".join(f"{name:>30}" for name in solvers))
    for case, *answers in zip(references, *results.values(), strict=True):
        label = " ".join([case["job"], *(f"{name}={value}" for name, value in case["args"].items())])
        cells = (f"{grade(answer, case):>19} {1000 * time:7.1f} ms" for answer, time in answers)
        print(f"{label.replace(' sensitivity=1', ''):<52}" + "".join(cells))
    for name, answers in results.items():
        grades = (grade(answer, case) for (answer, _), case in zip(answers, references, strict=True))
        print(name, dict(Counter(text.split(" +")[0].split(" -")[0] for text in grades)))


def compare_speed():
    ours = seconds(lambda: budget.sigma(eps=1, delta=1e-5), number=50)
    theirs = seconds(lambda: DpAccounting().sigma(1, 1e-5, 1), number=50)
    report(f"Gaussian calibration, dp-accounting's time over our {1000 * ours:.2f} ms", f"{theirs / ours:.1f}", ">= 1")
    ours = seconds(lambda: budget.compose(**MILLION))
    theirs = seconds(lambda: DpAccounting().compose(**MILLION), repeat=1)
    report(f"a million releases, dp-accounting's time over our {1000 * ours:.1f} ms", f"{theirs / ours:.0f}", ">= 5")


def compare_memory():
    command = ["-m", "symbounds", "budget", "compose", "--eps", "0.001", "--delta", "1e-6", "--count"]
    few, many = (peak_megabytes(*command, count) for count in ("10", "1e9"))
    report(f"memory for 1e9 releases over the {few:.0f} MB for 10", f"{many / few:.2f}", "1")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    dp.enable_features("contrib")
    compare_answers()
    compare_speed()
    compare_memory()
