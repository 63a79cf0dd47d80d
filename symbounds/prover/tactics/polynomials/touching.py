"""Where the two sides of a goal touch, and what floats say of it nearby. These are guesses, and prove nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, reduce
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import fmpq, fmpq_mpoly

from symbounds.export.forms import slack
from symbounds.kernel.contexts import Context
from symbounds.kernel.terms import Term, apply, number
from symbounds.numerics.floats import FloatFunction, compile_float, to_float
from symbounds.prover.problems import Problem, variables_of
from symbounds.sampling.points import sample_domain
from symbounds.sampling.simple_numbers import plain_fraction

if TYPE_CHECKING:
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[Any]"
TOLERANCE = 1e-9
_MAX_KEPT = 2000


def plain_number(value: float, error: float = 1e-5) -> Term | None:
    """The plainest of a fraction, a square root and a cube root that is close to a value."""
    options = []
    for degree in (1, 2, 3):
        size = abs(value) ** degree if abs(value) < 1e6 else math.nan
        power = plain_fraction(size, degree * error * max(size, degree == 1), 1000 if degree > 1 else 10_000)
        if power is not None:
            root = number(power) if degree == 1 else apply("pow", power, fmpq(1, degree))
            options.append((power.q * degree, degree, root))
    if not options:
        return None
    root = min(options)[2]
    return root if value >= 0 else number(-root.value) if root.op == "num" else -root


def inner_zero(form: fmpq_mpoly) -> list[fmpq] | None:
    """A rational zero of a form with no coordinate zero, by Newton's method on the logarithms of its two sides."""
    count = form.context().nvars()
    if form(*[1] * count) == 0:
        return [fmpq(1)] * count
    if count < 2 or len({weight > 0 for weight in form.coeffs()}) < 2:
        return None
    import numpy as np

    powers = np.array([list(map(int, row)) for row in form.monoms()], dtype=float)[:, 1:]
    largest = max(map(abs, form.coeffs()))
    weights = np.array([to_float(weight / largest) for weight in form.coeffs()])
    place = np.zeros(count - 1)
    with np.errstate(all="ignore"):
        for _ in range(30):
            values = weights * np.exp(powers @ place)
            slope, curvature = np.zeros_like(place), np.zeros((count - 1, count - 1))
            for side in (1, -1):
                shares = np.where(weights * side > 0, values, 0)
                shares /= shares.sum()
                mean = shares @ powers
                slope += side * mean
                curvature += side * ((powers.T * shares) @ powers - np.outer(mean, mean))
            if not np.isfinite(curvature).all():
                return None
            sizes, axes = np.linalg.eigh(curvature)
            step = axes @ (axes.T @ slope / np.maximum(abs(sizes), 1e-9))
            place -= step / max(1, 2 * abs(step).max())
    guesses = [plain_fraction(value, 1e-6 * value) for value in np.exp(place)]
    point = [fmpq(1), *(guess for guess in guesses if guess)]
    return point if len(point) == count and form(*point) == 0 else None


class Landscape:
    """Points of a domain at which floats can be trusted, and the least values of terms on it."""

    def __init__(self, hypotheses: tuple[Term, ...], variables: tuple[Term, ...]) -> None:
        self.variables = variables
        self._inequalities = [compile_float(slack(h), variables) for h in hypotheses if h.op not in ("==", "!=")]
        self._equations = [compile_float(slack(h), variables) for h in hypotheses if h.op == "=="]
        self._hypotheses = hypotheses
        self._values: dict[Term, Floats] = {}

    def contains(self, point: Sequence[float], error: float = 0) -> bool:
        return all(gap(*point) >= -error for gap in self._inequalities) and all(
            abs(gap(*point)) < max(error, 1e-11) for gap in self._equations
        )

    @cached_property
    def points(self) -> list[Sequence[float]]:
        """Spread about the diagonal at several scales, since that is where symmetric sides touch."""
        import numpy as np

        random, count = np.random.default_rng(0), len(self.variables)
        box = Context(*self._hypotheses).box
        signs = np.array([sum(box.bounds(x).signs) for x in self.variables])
        found: list[Sequence[float]] = []
        for spread in (0.03, 0.3, 1, 2, 4):
            cloud = np.exp(random.normal(size=(60, count)) * spread + random.normal(size=(60, 1)) / 2)
            cloud[::3, -1] = cloud[::3, 0]
            cloud[1::6, 0] = cloud[1::6, count // 2]
            cloud *= np.where(signs, signs, random.choice((1, 1, -1), size=cloud.shape))
            found += filter(self.contains, map(self._onto_equations, cloud[: 30 if self._equations else 60].tolist()))
        if not self._equations or len(found) < 20:
            found += sample_domain(self._hypotheses, self.variables, 60)
        return [point for point in found if all(x == 0 or 1e-5 < abs(x) < 1e5 for x in point)]

    def _onto_equations(self, point: list[float]) -> list[float]:
        """Newton's steps on each equation in turn, taken in logarithms, so that no coordinate changes sign."""
        for _ in range(20):
            missed = [(gap, miss) for gap in self._equations if abs(miss := gap(*point)) > 1e-13]
            if not missed:
                break
            gap, miss = max(missed, key=lambda pair: abs(pair[1]))
            slopes = [(gap(*point[:k], x * (1 + 1e-7), *point[k + 1 :]) - miss) * 1e7 for k, x in enumerate(point)]
            length = math.hypot(*slopes)
            if not 0 < length < math.inf:
                break
            stride = max(-1, min(1, miss / length))
            point = [x * math.exp(-stride * slope / length) for x, slope in zip(point, slopes, strict=True)]
        return point

    def values(self, term: Term) -> Floats:
        """The value at each point. Candidates share most of their parts, so each part's are kept."""
        import numpy as np

        if term not in self._values:
            if len(self._values) > _MAX_KEPT:
                self._values.clear()
            arithmetic = {"add": np.add, "mul": np.multiply, "div": np.divide, "pow": np.power}
            if term.op == "num":
                found = np.full(len(self.points), to_float(term.value))
            elif term.op in arithmetic:
                with np.errstate(all="ignore"):
                    found = reduce(arithmetic[term.op], map(self.values, term.args))
            else:
                function = compile_float(term, self.variables)
                found = np.array([function(*point) for point in self.points])
            self._values[term] = found
        return self._values[term]

    def allows(self, larger: Term, smaller: Term) -> bool:
        """Whether one term seems never to be below another."""
        import numpy as np

        above, below = self.values(larger), self.values(smaller)
        with np.errstate(all="ignore"):
            return len(above) > 0 and not (above - below < -TOLERANCE * (1 + abs(above) + abs(below))).any()

    def lowest(self, term: Term) -> tuple[float, Sequence[float]] | None:
        """A local minimum and its place, from the best of a few starts."""
        import numpy as np
        from scipy.optimize import minimize

        function = compile_float(term, self.variables)
        moderate = [p for p in self.points if all(0.05 < abs(x) < 20 for x in p) and math.isfinite(function(*p))]
        # A positive variable moves by its logarithm, so that no step carries it past a pole at zero.
        is_positive = np.array([all(point[k] > 0 for point in self.points) for k in range(len(self.variables))])

        def unfolded(place: Floats) -> list[float]:
            return list(map(float, np.where(is_positive, np.exp(place), place)))

        def through(gap: FloatFunction) -> Callable[[Floats], float]:
            return lambda place: gap(*unfolded(place))

        limits = [{"type": "ineq", "fun": through(gap)} for gap in self._inequalities]
        limits += [{"type": "eq", "fun": through(gap)} for gap in self._equations]
        found = []
        with np.errstate(all="ignore"):
            for start in sorted(moderate, key=lambda point: function(*point))[:3]:
                unit = max(1, abs(function(*start))) * 10  # the first step is as long as the slope
                end = minimize(
                    through(lambda *point, unit=unit: function(*point) / unit),
                    np.where(is_positive, np.log(np.abs(start)), start),
                    method="SLSQP",
                    jac="3-point",
                    constraints=limits,
                    options={"ftol": 1e-16, "maxiter": 80},
                )
                if math.isfinite(end.fun) and self.contains(point := unfolded(end.x), 1e-8):
                    found.append((function(*point), point))
        return min(found, default=None)

    def touching_point(self, term: Term) -> dict[Term, Term] | None:
        """Plain values of the variables at which a term is least, or nearly: all equal, if that makes it vanish."""
        function = compile_float(term, self.variables)
        count = len(self.variables)
        for value in (fmpq(1), fmpq(1, count), fmpq(count), fmpq(0)):
            point = [to_float(value)] * count
            if self.contains(point) and abs(function(*point)) < TOLERANCE:
                return dict.fromkeys(self.variables, number(value))
        if (lowest := self.lowest(term)) is None:
            return None
        least, place = lowest
        unit = min((abs(x) for x in place if abs(x) > 1e-3), default=1.0)
        for guess in (place, [x / unit for x in place]):
            values = [plain_number(x) for x in guess]
            if self.contains(guess, 1e-7) and function(*guess) < least + 1e-7 and None not in values:
                return {x: value for x, value in zip(self.variables, values, strict=True) if value is not None}
        return None


@lru_cache(maxsize=16)
def landscape_of(hypotheses: tuple[Term, ...], variables: tuple[Term, ...]) -> Landscape:
    return Landscape(hypotheses, variables)


def landscape(problem: Problem) -> Landscape:
    return landscape_of(problem.given, variables_of((*problem.given, problem.relation)))
