"""Property-based tests of claims about generated objects."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from flint import arb
from hypothesis.strategies import SearchStrategy

from symbounds.claims.claim import Property
from symbounds.claims.testing.generation import Outcome, Search
from symbounds.claims.verdict import Sides, Verdict
from symbounds.kernel.balls import Value, compute, sign, working_precision
from symbounds.kernel.errors import InputError, LimitError, UndecidedError, UndefinedError
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.terms import RELATIONS, Term, apply
from symbounds.numerics.number import Number
from symbounds.sampling.strategies import MAX_BITS
from symbounds.support.messages import quoted
from symbounds.syntax.read.numbers import read_number
from symbounds.syntax.write.text import to_text

Side: TypeAlias = Term | arb | float  # a float is infinite
_PRECISIONS = (128, 1024, MAX_BITS)


class _Comparison(NamedTuple):
    left: Side
    relation: str
    right: Side


def run_property_tests(claimed: Property, *, cases: int, seed: str) -> Verdict:
    """``tested``, ``unknown`` if too little was decided, or the verdict at a shrunk counterexample."""
    search = Search(lambda case: _judge(claimed, case)[0])
    search.run(_strategy(claimed) if cases else None, claimed.examples, min(cases, claimed.cases or cases), seed)
    if not search.failures:
        return search.verdict()
    case = search.failures[0]
    failure = _judge(claimed, case)[1]
    if failure is None:
        raise InputError("compare gave two different answers for one case")
    return dataclasses.replace(failure, witness=_describe(case), cases=search.counts["held"])


def _strategy(claimed: Property) -> SearchStrategy[Any] | None:
    strategy = claimed.strategy() if callable(claimed.strategy) else claimed.strategy
    if strategy is not None and not isinstance(strategy, SearchStrategy):
        raise InputError(f"strategy is {quoted(strategy)}, and must be a Hypothesis strategy or a function giving one")
    return strategy


def _judge(claimed: Property, case: object) -> tuple[Outcome, Verdict | None]:
    for bits in _PRECISIONS:
        try:
            with working_precision(bits):
                comparisons = _comparisons(claimed.compare(case))
                truths = [_truth(comparison, bits) for comparison in comparisons]
                if False in truths:
                    return "failed", Verdict("refuted", sides=_sides(comparisons[truths.index(False)], bits))
            if None not in truths:
                return ("held" if truths else "outside"), None
        except UndefinedError as error:
            return "failed", Verdict("undefined", reason=str(error))
        except LimitError:
            break
        except UndecidedError:
            continue
    return "undecided", None


def _comparisons(given: Any) -> list[_Comparison]:
    if given is not None and not hasattr(given, "__iter__"):
        raise InputError(f"compare returned {quoted(given)}, and must give (left, relation, right)")
    items = [] if given is None else list(given)
    triples = [items] if items and not isinstance(items[0], tuple | list) else items
    for triple in triples:
        if len(triple) != 3 or not isinstance(triple[1], str) or triple[1] not in RELATIONS:
            raise InputError(f"compare gave {quoted(triple)}; expected (left, relation, right), as in (a, '<=', b)")
    return [_Comparison(_side(left, "left"), relation, _side(right, "right")) for left, relation, right in triples]


def _side(value: object, name: str) -> Side:
    if isinstance(value, Number):
        value = float(value) if value.text() == "inf" else value.enclosure()
    if isinstance(value, float) and not math.isinf(value):
        raise InputError(f"the {name} side is the float {value}, which may have been rounded; give an exact value")
    return value if isinstance(value, Term | arb | float) else read_number(value, f"the {name} side")


def _truth(comparison: _Comparison, bits: int) -> bool | None:
    left, relation, right = comparison
    try:
        if isinstance(left, Term) and isinstance(right, Term):
            return holds(apply(relation, left, right), {}, max_bits=bits)
        gap = _gap(_value(left, bits), _value(right, bits))
    except UndecidedError:
        return None
    found = (gap > 0) - (gap < 0) if isinstance(gap, float) else sign(gap)
    return None if found is None else found in RELATIONS[relation]


def _value(side: Side, bits: int) -> Value | float:
    if isinstance(side, arb) and not side.is_finite():
        raise UndecidedError("a ball is not finite")
    return evaluate(side, {}, bits) if isinstance(side, Term) else side


def _gap(left: Value | float, right: Value | float) -> Value | float:
    """Left minus right, where an infinity equals itself and outweighs anything finite."""
    if isinstance(left, float) or isinstance(right, float):
        first, second = (side if isinstance(side, float) else 0.0 for side in (left, right))
        return 0.0 if first == second else first - second
    return compute("add", left, compute("neg", right))


def _sides(comparison: _Comparison, bits: int) -> Sides:
    left, relation, right = comparison
    values = [_value(side, 2 * bits) for side in (left, right)]
    with working_precision(2 * bits):
        exact = isinstance(left, Term) and isinstance(right, Term)
        values.append(_value(left - right, 2 * bits) if exact else _gap(*values))  # type: ignore[operator]
    return Sides(f"left {relation} right", *map(_number, values))


def _number(value: Value | float) -> Number:
    if not isinstance(value, float):
        return Number.enclosing(value)
    if value == 0:
        return Number.enclosing(arb(0))
    end = Number.infinity().value * (1 if value > 0 else -1)
    return dataclasses.replace(Number.infinity(), value=end, lower=end, upper=end)


def _describe(case: Any) -> dict[str, str]:
    """A case as text, field by field if it has fields."""
    fields: Mapping[Any, Any] = {"case": case}
    if isinstance(case, Mapping):
        fields = case
    elif dataclasses.is_dataclass(case):
        fields = {field.name: getattr(case, field.name) for field in dataclasses.fields(case) if field.repr}
    elif hasattr(case, "_asdict"):
        fields = case._asdict()
    return {str(name): _text(value) for name, value in fields.items()}


def _text(value: object) -> str:
    if isinstance(value, Term):
        return to_text(value)
    if type(value) in (tuple, list) and isinstance(value, tuple | list):
        return f"({', '.join(map(_text, value))})"
    with suppress(ValueError):  # Python won't print a very long integer
        return str(value)
    return quoted(value)
