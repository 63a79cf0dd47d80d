"""What the prelude and Coq's libraries know of each function of one argument, by the names of their lemmas."""

from collections.abc import Callable
from typing import NamedTuple

from symbounds.kernel.terms import ONE, PI, ZERO, Term, apply, number


class Slope(NamedTuple):
    """A derivative, which the lemma gives wherever the argument is within the limits."""

    lemma: str
    at: Callable[[Term], Term]
    limits: tuple[tuple[str, int], ...] = ()


class Trend(NamedTuple):
    """The lemma says that a function rises strictly, or falls. With an image, f_bound gives these bounds on it."""

    lemma: str
    falls: bool = False
    image: tuple[Term, str, Term] | None = None


SLOPES = {
    "exp": Slope("derivable_pt_lim_exp", lambda u: apply("exp", u)),
    "log": Slope("slope_ln", lambda u: ONE / u, ((">", 0),)),
    "sin": Slope("derivable_pt_lim_sin", lambda u: apply("cos", u)),
    "cos": Slope("derivable_pt_lim_cos", lambda u: -apply("sin", u)),
    "asin": Slope("slope_asin", lambda u: ONE / apply("sqrt", ONE - u**2), ((">", -1), ("<", 1))),
    "atan": Slope("slope_atan", lambda u: ONE / (ONE + u**2)),
    "erfc": Slope("slope_erfc", lambda u: number(-2) * apply("exp", -(u**2)) / apply("sqrt", PI)),
}
TRENDS = {
    "exp": Trend("exp_increasing"),
    "log": Trend("ln_increasing"),
    "asin": Trend("asin_rises", image=(-(PI / 2), "<=", PI / 2)),
    "acos": Trend("acos_falls", falls=True, image=(ZERO, "<=", PI)),
    "atan": Trend("atan_increasing", image=(-PI / 2, "<", PI / 2)),
    "erfc": Trend("erfc_falls", falls=True, image=(ZERO, "<", number(2))),
}
# That a function is what the kernel defines it to be, where Coq doesn't see that for itself.
UNFOLDINGS = {"sqrt": "sqrt_as_power", "tanh": "tanh_by_exp", "acos": "acos_by_asin", "erf": "erf_by_erfc"}


def _gaussian_tail(u: Term) -> tuple[Term, Term]:
    most = -(u**2) - apply("log", u * apply("sqrt", PI))
    return most + apply("log", ONE - (ONE / u) ** 2 / 2), most


# A lemma, and the bounds that it puts on the logarithm of a function past 1, where its values may be too small to hold.
FAR_LOGARITHMS = {"erfc": ("log_of_erfc", _gaussian_tail)}
