"""The methods for sums, in the order in which they are tried."""

from symbounds.prover.sums.comparison import term_by_term
from symbounds.prover.sums.search import Method

METHODS: tuple[Method, ...] = (term_by_term,)
