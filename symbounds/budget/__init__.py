"""Privacy budgets: calibration, composition, risk and plans, certified and rounded to the safe side.

>>> from symbounds import budget
>>> budget.sigma(eps=1, delta=1e-5, digits=6)
Number(3.73064)
"""

from symbounds.budget.accountants.concentrated import pure_to_zcdp, rho_for_eps, zcdp
from symbounds.budget.accuracy import NoiseComparison, compare_noise, eps_for_error, error_bar
from symbounds.budget.calibration import sigma
from symbounds.budget.composition import METHODS as COMPOSITION_METHODS
from symbounds.budget.composition import Guarantee, compose, group, group_zcdp, share
from symbounds.budget.curves import delta, epsilon, rdp
from symbounds.budget.ledger import Amount, Ledger, OverspendError
from symbounds.budget.noise import laplace
from symbounds.budget.plans.overfitting import Overfitting
from symbounds.budget.plans.planning import Allocation, Plan, plan
from symbounds.budget.plans.releases import Release
from symbounds.budget.profiles import Profile, profile
from symbounds.budget.risk import DeltaCheck, check_delta, eps_for_posterior, posterior
from symbounds.budget.rounding import SafeNumber

__all__ = [
    "COMPOSITION_METHODS",
    "Allocation",
    "Amount",
    "DeltaCheck",
    "Guarantee",
    "Ledger",
    "NoiseComparison",
    "Overfitting",
    "OverspendError",
    "Plan",
    "Profile",
    "Release",
    "SafeNumber",
    "check_delta",
    "compare_noise",
    "compose",
    "delta",
    "eps_for_error",
    "eps_for_posterior",
    "epsilon",
    "error_bar",
    "group",
    "group_zcdp",
    "laplace",
    "plan",
    "posterior",
    "profile",
    "pure_to_zcdp",
    "rdp",
    "rho_for_eps",
    "share",
    "sigma",
    "zcdp",
]
