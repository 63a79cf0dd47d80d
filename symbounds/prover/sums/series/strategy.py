"""The methods for series, in the order in which they are tried."""

from collections.abc import Iterator
from functools import partial, wraps
from weakref import WeakKeyDictionary

from symbounds.export.tree import Draft, Script
from symbounds.prover.sums.search import Method, SumSearch
from symbounds.prover.sums.series import binomials, induction, products, rearranging, recurrences, telescoping

_waiting: WeakKeyDictionary[SumSearch, int] = WeakKeyDictionary()  # how many of their scripts are under way


def _sparingly(method: Method) -> Method:
    """At first, leave alone the goals that other methods raise: most are false, and induction is slow to see it."""

    def follow(draft: Draft, search: SumSearch, script: Script) -> None:
        _waiting[search] = _waiting.get(search, 0) + 1
        try:
            script(draft)
        finally:
            _waiting[search] -= 1

    @wraps(method)
    def sparing(search: SumSearch, draft: Draft) -> Iterator[Script]:
        if search.depth - _waiting.get(search, 0) <= 1 + search.level + (method is rearranging.single_terms):
            for script in method(search, draft):
                yield partial(follow, search=search, script=script)

    return sparing


# Each of these sees at once whether a goal is of its kind.
_EARLY = (
    induction.zero_base,
    binomials.binomial_sums,
    telescoping.closed_forms,
    rearranging.backwards,
    telescoping.telescope,
    induction.write_out,
    recurrences.potential,
    rearranging.average,
    rearranging.align,
    induction.induct_in_order,
    recurrences.partial_sums,
    rearranging.swap_sums,
)
_LATE = (
    rearranging.separate,
    rearranging.single_terms,
    induction.induct,
    products.logarithms,
    products.exponential_bound,
    recurrences.bounded_terms,
    telescoping.gosper,
)
EARLY, LATE = tuple(map(_sparingly, _EARLY)), tuple(map(_sparingly, _LATE))
