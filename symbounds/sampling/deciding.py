"""Whether a point is known to lie in a domain. It needs no Hypothesis, which is slow to load."""

from collections.abc import Mapping, Sequence

from symbounds.kernel.errors import InputError, UndecidedError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import Term

MAX_BITS = 8192  # a sign that needs more precision than this counts as undecided


def all_hold(relations: Sequence[Term], point: Mapping[Term, Term]) -> bool:
    """Whether the relations are all shown to be defined and true."""
    try:
        return all(holds(relation, point, max_bits=MAX_BITS) for relation in relations)
    except (InputError, UndecidedError):
        return False
