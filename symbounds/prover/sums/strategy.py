"""The methods for sums, in the order in which they are tried."""

from symbounds.prover.sums.comparison import term_by_term
from symbounds.prover.sums.joint.entropies import shannon
from symbounds.prover.sums.joint.independence import independence
from symbounds.prover.sums.pointwise.preparing import pointwise
from symbounds.prover.sums.search import Method
from symbounds.prover.sums.series import strategy as series

METHODS: tuple[Method, ...] = (shannon, independence, *series.EARLY, term_by_term, pointwise, *series.LATE)
