"""The largest leakage that any ε-DP algorithm has, between two certified ends."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from flint import arb

from symbounds.bounds.domain import read_setting
from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import LimitError
from symbounds.kernel.terms import ONE, ZERO, Term, apply, number
from symbounds.mechanisms.datasets import count_types, read_size, types
from symbounds.mechanisms.decay import certified
from symbounds.mechanisms.mechanism import Mechanism
from symbounds.numerics.number import DEFAULT_DIGITS, Number, bits_for
from symbounds.numerics.values import value_text
from symbounds.support.messages import quoted
from symbounds.support.progress import Progress, unwatched
from symbounds.syntax.read.timeouts import read_timeout
from symbounds.syntax.write.documents import blocks as b

MAX_TYPES = 10_000
DEFAULT_TIMEOUT = 15
_LOOSE = 1e-8


@dataclass(frozen=True, repr=False)
class WorstCase(b.Displayed):
    """Some ε-DP algorithm leaks at least ``lower`` nats, and none leaks more than ``upper``.

    >>> worst = worst_case(N=8, Z=2, eps="log(3)", digits=6)
    >>> worst, worst.method
    (<WorstCase: 1.60943 to 1.60944 nats>, 'closed form')
    >>> print(worst.mechanism().leakage(digits=6))
    1.60944
    """

    N: int
    Z: int
    eps: Term
    lower: Number
    upper: Number
    method: str
    _witness: Callable[[], Mechanism] = field(compare=False)

    @property
    def width(self) -> Number:
        """An upper bound on how far apart the two ends are."""
        with working_precision(2 * bits_for(self.upper.digits) + 128):
            gap = arb(self.upper.enclosure()).upper() - arb(self.lower.enclosure()).lower()
            return Number.enclosing(gap.upper(), 2)

    @property
    def heading(self) -> str:
        return f"N = {value_text(number(self.N))}, Z = {value_text(number(self.Z))}, ε = {value_text(self.eps)}"

    def mechanism(self) -> Mechanism:
        """An exactly ε-DP mechanism, in decimals, whose leakage is ``lower`` to 20 digits."""
        return self._witness()

    def to_json(self) -> dict[str, str]:
        return {"lower": self.lower.text("down"), "upper": self.upper.text("up"), "method": self.method}

    def __repr__(self) -> str:
        return f"<WorstCase: {self.lower.text('down')} to {self.upper.text('up')} nats>"

    def blocks(self) -> list[b.Block]:
        closed = self.method == "closed form"
        ends = [
            ("at least", self.lower.text("down"), "one mechanism leaks this"),
            ("at most", self.upper.text("up"), "in closed form" if closed else "by a checked dual solution"),
        ]
        if not closed:
            loose = self.width.upper > _LOOSE * self.upper.value
            ends.append(("width", self.width.text("up"), "a longer timeout may narrow it" if loose else ""))
        heading = f"The largest leakage of an ε-DP algorithm, in nats, at {self.heading}"
        return [b.Paragraph(b.Emphasis(heading)), b.readings(ends)]


def worst_case(
    *,
    N: object,
    Z: object,
    eps: object,
    digits: int = DEFAULT_DIGITS,
    timeout: object = DEFAULT_TIMEOUT,
    progress: Progress = unwatched,
) -> WorstCase:
    """Bracket the largest maximal leakage of any ε-DP algorithm. The bracket narrows for at most ``timeout`` seconds.

    >>> worst_case(N=5, Z=3, eps="log(5/4)", digits=10)
    <WorstCase: 0.6253082455 to 0.6253082456 nats>
    """
    (records, symbols), budget, seconds = read_size(N, Z), read_setting("eps", eps), read_timeout(timeout)
    bits_for(digits)
    if budget is ZERO or symbols == 2 or records == 1:
        value = certified(_closed_form(records, symbols, budget), digits)
        witness = partial(_closed_form_witness, records, symbols, budget)
        return WorstCase(records, symbols, budget, value, value, "closed form", witness)
    if count_types(records, symbols, cap=MAX_TYPES) > MAX_TYPES:
        raise LimitError(
            f"N = {quoted(N)}, Z = {quoted(Z)} has more than the limit of {MAX_TYPES:,} types; "
            "closed-form upper bounds hold at any size: see `symbounds eval ball_sum` and `symbounds best`"
        )
    return _by_programs(records, symbols, budget, digits, seconds, progress)


def _closed_form(N: int, Z: int, eps: Term) -> Term:
    """Randomised response at N = 1, and the truncated geometric mechanism at Z = 2, meet their upper bounds."""
    if eps is ZERO:
        return ZERO
    q = apply("exp", -eps)
    return apply("log", ONE + (ONE - q) * (N * (Z - 1)) / (ONE + q * (Z - 1)))


def _closed_form_witness(N: int, Z: int, eps: Term) -> Mechanism:
    from symbounds.mechanisms.extremal.witness import closed_form_witness

    return Mechanism(dict.fromkeys(types(N=N, Z=Z), (1,))) if eps is ZERO else closed_form_witness(N, Z, eps)


def _by_programs(N: int, Z: int, eps: Term, digits: int, timeout: float, progress: Progress) -> WorstCase:
    # NumPy and HiGHS are loaded only here.
    from symbounds.mechanisms.extremal.brackets import BITS
    from symbounds.mechanisms.extremal.narrowing import narrow
    from symbounds.mechanisms.extremal.symmetry import Space
    from symbounds.mechanisms.extremal.witness import designed_witness

    space = Space(N, Z)
    with working_precision(BITS):
        ball = arb(certified(eps, BITS // 3).enclosure())
    bracket = narrow(space, ball, timeout, progress)
    with working_precision(BITS):
        lower, upper = (Number.enclosing(end, digits) for end in (bracket.design.leakage.lower(), bracket.upper))
    return WorstCase(N, Z, eps, lower, upper, "linear programs", partial(designed_witness, space, bracket.design, eps))
