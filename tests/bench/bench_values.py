"""How quickly bounds are evaluated: each figure is a ratio of two times from this run."""

import itertools
import math

import numpy
import sympy
from flint import arb, fmpq

from symbounds import best, bound
from symbounds.bounds.sweeps import grid
from symbounds.kernel.balls import working_precision
from symbounds.numerics.compiled import Formula
from symbounds.numerics.number import bits_for
from tests.bench.timing import import_sympy_seconds, peak_megabytes, process_seconds, report, seconds

THEOREM5 = bound("theorem5")
LARGE = {"N": 10**7, "Z": 10**6}
POINT = {**LARGE, "eps": "0.5", "t": 5_458_039}
COMMAND = ["-m", "symbounds", "best", "-N", "1e7", "-Z", "1e6", "--eps", "0.5"]
SWEEP = ["-m", "symbounds", "sweep", "x*log(x) + erfc(x)", "--set", "x=0.01:10:100000", "--json"]


def by_hand(N, Z, eps, t):
    k, eps = Z - 1, arb(eps)
    overlap = (1 + (-eps * (-(-N // t) + 1)).exp()).log() if t >= 2 else 0
    return k * eps * N / t + k * (t + arb(Z - 2) / 2).log() - arb(Z).lgamma() - overlap


def scan(N, Z, eps):
    t, k = numpy.arange(1, N + 1, dtype=float), Z - 1
    overlap = (t >= 2) * numpy.log1p(numpy.exp(-eps * (numpy.ceil(N / t) + 1)))
    return int(numpy.argmin(k * eps * N / t + k * numpy.log(t + (Z - 2) / 2) - math.lgamma(Z) - overlap)) + 1


def certified_value():
    # SymPy would otherwise remember its answer, so each call has a t of its own.
    expression, places = THEOREM5.expression.doit(), itertools.count(POINT["t"])
    values = {symbol: sympy.Rational(POINT[symbol.name]) for symbol in expression.free_symbols}
    t = next(symbol for symbol in values if symbol.name == "t")
    theirs = seconds(lambda: expression.evalf(50, subs={**values, t: next(places)}), number=5)
    ours = seconds(lambda: THEOREM5.evaluate(digits=50, **{**POINT, "t": next(places)}), number=200)
    report(
        f"Theorem 5, 50 certified digits ({ours * 1e3:.2f} ms), against evalf", f"{theirs / ours:.0f}x faster", "150x"
    )


def enclosure():
    formula, point = Formula(THEOREM5.term), THEOREM5.point(**POINT)
    arguments = (*LARGE.values(), fmpq(1, 2), POINT["t"])
    with working_precision(bits_for(50) + 64):
        assert by_hand(*arguments).overlaps(formula.enclose(point))
        theirs = seconds(lambda: by_hand(*arguments), number=1000)
        ours = seconds(lambda: formula.enclose(point), number=1000)
    report(
        f"its enclosure ({ours * 1e6:.0f} µs), against hand-written Arb", f"{ours / theirs:.1f}x slower", "within 1.5x"
    )


def best_t():
    theirs, ours = seconds(lambda: scan(**LARGE, eps=0.5), 3), seconds(lambda: THEOREM5.minimise(**LARGE, eps="0.5"))
    report(f"its best t at N=1e7 ({ours * 1e3:.1f} ms), against a NumPy scan", f"{theirs / ours:.0f}x faster", "5x")


def ranking():
    setting = {**LARGE, "eps": "0.5"}
    bounds = [entry.bound for entry in best(**setting).entries]
    theirs = seconds(lambda: [each.evaluate(**setting) for each in bounds], 15)
    ours = seconds(lambda: best(**setting), 15)
    report(
        f"best ({ours * 1e3:.0f} ms), against its {len(bounds)} bounds one by one",
        f"{ours / theirs:.2f}x",
        "at most 1x",
    )


def curves(sympy_seconds):
    bounds = [bound(name) for name in ("prop2", "theorem4", "theorem5", "theorem6", "per_record", "ball_sum")]
    points = grid("1e-6", 1, 200, log=True)
    ours = seconds(lambda: [each.estimate(**LARGE, eps=eps) for each in bounds for eps in points], 2)
    report(
        f"six curves of 200 points ({ours:.1f} s), against import sympy", f"{ours / sympy_seconds:.1f}x", "under 10x"
    )


def start_up(sympy_seconds):
    ours = process_seconds("-m", "symbounds", "--help")
    report(f"--help ({ours:.2f} s), against import sympy", f"{sympy_seconds / ours:.1f}x faster", "1x")
    report("the memory of symbounds best at N=1e7, Z=1e6", f"{peak_megabytes(*COMMAND):.0f} MB", "under 200 MB")
    report("the memory of a sweep of 100,000 points", f"{peak_megabytes(*SWEEP):.0f} MB", "under 200 MB")


if __name__ == "__main__":
    for measure in (certified_value, enclosure, best_t, ranking):
        measure()
    unit = import_sympy_seconds()
    curves(unit)
    start_up(unit)
