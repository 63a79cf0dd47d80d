"""Zero-concentrated DP (zCDP), to and from (ε, δ)."""

from flint import arb, fmpq

from symbounds.budget.inputs import ball, read_amount, read_delta, value
from symbounds.budget.rounding import SafeNumber, safely, unbounded, zero
from symbounds.kernel.balls import Value
from symbounds.kernel.terms import ZERO
from symbounds.numerics.number import DEFAULT_DIGITS
from symbounds.numerics.roots import enclose_root


def zcdp(*, rho: object, delta: object, digits: int = DEFAULT_DIGITS) -> SafeNumber:
    """The ε with which a ρ-zCDP algorithm is (ε, δ)-DP, at the best Rényi order.

    >>> zcdp(rho=0.5, delta=1e-5, digits=6)
    Number(4.72839)
    """
    loss, slack = read_amount(rho, "rho"), read_delta(delta)
    if loss is ZERO:
        return zero("up", digits)
    if slack is ZERO:
        return unbounded("up", digits)
    return safely("up", lambda: eps_of_rho(ball(loss), ball(slack)), digits)


def rho_for_eps(*, eps: object, delta: object, digits: int = DEFAULT_DIGITS) -> SafeNumber:
    """The largest ρ that ``zcdp`` turns into at most ε.

    >>> rho_for_eps(eps=1, delta=1e-6, digits=5)
    Number(0.024355)
    """
    total, slack = read_amount(eps, "eps"), read_delta(delta)
    if slack is ZERO:
        return zero("down", digits)
    return safely("down", lambda: rho_of_eps(ball(total), ball(slack)), digits)


def pure_to_zcdp(*, eps: object, tight: bool = False, digits: int = DEFAULT_DIGITS) -> SafeNumber:
    """The ρ with which an ε-DP algorithm is ρ-zCDP: the usual ε²/2, or if ``tight`` the least, ε tanh(ε/2).

    >>> pure_to_zcdp(eps=1), pure_to_zcdp(eps=1, tight=True, digits=4)
    (Number(0.5), Number(0.4622))
    """
    loss = read_amount(eps, "eps")
    if tight and loss is not ZERO:
        return safely("up", lambda: least_rho(ball(loss)), digits)
    return safely("up", lambda: value(loss) ** 2 / 2, digits)


def least_rho(eps: arb) -> arb:
    return eps * (eps / 2).tanh()


def eps_of_rho(rho: arb, delta: arb) -> Value:
    """With x = α − 1, the bound's slope in α has the sign of ρ − ``_rho_at(x)``, so it has one minimum."""
    surprise = -delta.log()
    guess = (surprise.abs_upper() / rho).sqrt().min(surprise.expm1().abs_upper())
    order = enclose_root(lambda x: surprise - x.log1p() - rho * x * x, guess)
    eps = _eps_at(order, rho)
    return fmpq(0) if eps <= 0 else eps


def rho_of_eps(eps: arb, delta: arb) -> arb:
    surprise = -delta.log()
    guess = (2 * surprise.abs_upper() / eps.max(delta)).min(surprise.expm1().abs_upper())
    order = enclose_root(lambda x: _eps_at(x, _rho_at(x, surprise)) - eps, guess)
    return _rho_at(order, surprise)


def _rho_at(x: arb, surprise: arb) -> arb:
    """The ρ for which 1 + x is the best order, where ``surprise`` is log(1/δ)."""
    return (surprise - x.log1p()) / (x * x)


def _eps_at(x: arb, rho: arb) -> arb:
    """The bound at its best order 1 + x."""
    return rho * (1 + 2 * x) - (1 / x).log1p()
