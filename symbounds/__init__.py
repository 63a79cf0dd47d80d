"""Certified values, proofs and counterexamples for explicit inequalities.

The public names are all here. Each is imported when first used, so that replaying a certificate never loads SymPy.
``symbounds.budget`` and ``symbounds.mechanisms`` hold the names of their own subjects.

>>> import symbounds
>>> symbounds.check("exp(x) >= 1 + x").verdict
'proved'
>>> symbounds.CATALOGUE["theorem8"].parameters
('N', 'Z')
>>> symbounds.budget.laplace(eps=0.5, digits=3)
Number(2)
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symbounds import budget as budget
    from symbounds import mechanisms as mechanisms
    from symbounds.api import assert_claim as assert_claim
    from symbounds.api import check as check
    from symbounds.api import exact as exact
    from symbounds.api import replay as replay
    from symbounds.api import verify as verify
    from symbounds.bounds.bound import Bound as Bound
    from symbounds.bounds.catalogue import CATALOGUE as CATALOGUE
    from symbounds.bounds.catalogue import bound as bound
    from symbounds.bounds.mixtures import Mixture as Mixture
    from symbounds.bounds.planning import Requirement as Requirement
    from symbounds.bounds.planning import plan as plan
    from symbounds.bounds.ranking import Ranking as Ranking
    from symbounds.bounds.ranking import best as best
    from symbounds.bounds.sweeps import Sweep as Sweep
    from symbounds.claims.claim import Claim as Claim
    from symbounds.claims.claim import Inequality as Inequality
    from symbounds.claims.claim import Property as Property
    from symbounds.claims.results import ClaimResult as ClaimResult
    from symbounds.claims.results import Verification as Verification
    from symbounds.claims.verdict import Verdict as Verdict
    from symbounds.export.explain.explanation import Explanation as Explanation
    from symbounds.export.explain.explanation import explain as explain
    from symbounds.guided.goals import StepError as StepError
    from symbounds.guided.proof import GuidedProof as GuidedProof
    from symbounds.kernel.certificates import Certificate as Certificate
    from symbounds.kernel.errors import InputError as InputError
    from symbounds.kernel.errors import LimitError as LimitError
    from symbounds.kernel.errors import ProofError as ProofError
    from symbounds.kernel.errors import SymboundsError as SymboundsError
    from symbounds.numerics.minimum import Minimum as Minimum
    from symbounds.numerics.number import Number as Number
    from symbounds.plots.curves import plot as plot
    from symbounds.plots.refutations import plot_refutation as plot_refutation
    from symbounds.plots.winners import plot_winners as plot_winners
    from symbounds.report.writing import write_report as write_report

__version__ = "0.1.0"

_PACKAGES = ("budget", "mechanisms")
_HOMES = {
    "check": "api",
    "replay": "api",
    "Verdict": "claims.verdict",
    "Certificate": "kernel.certificates",
    "explain": "export.explain.explanation",
    "Explanation": "export.explain.explanation",
    "GuidedProof": "guided.proof",
    "StepError": "guided.goals",
    "verify": "api",
    "assert_claim": "api",
    "exact": "api",
    "Verification": "claims.results",
    "ClaimResult": "claims.results",
    "Bound": "bounds.bound",
    "CATALOGUE": "bounds.catalogue",
    "bound": "bounds.catalogue",
    "Sweep": "bounds.sweeps",
    "Mixture": "bounds.mixtures",
    "best": "bounds.ranking",
    "Ranking": "bounds.ranking",
    "plan": "bounds.planning",
    "Requirement": "bounds.planning",
    "plot": "plots.curves",
    "plot_refutation": "plots.refutations",
    "plot_winners": "plots.winners",
    "write_report": "report.writing",
    "Minimum": "numerics.minimum",
    "Number": "numerics.number",
    "Claim": "claims.claim",
    "Inequality": "claims.claim",
    "Property": "claims.claim",
    "InputError": "kernel.errors",
    "LimitError": "kernel.errors",
    "ProofError": "kernel.errors",
    "SymboundsError": "kernel.errors",
}
__all__ = sorted([*_HOMES, *_PACKAGES])

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _PACKAGES:
            return import_module(f"symbounds.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'symbounds' has no attribute {name!r}")
        return getattr(import_module(f"symbounds.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
