"""The value of a term, and the truth of a relation, at one point."""

from collections.abc import Iterable, Mapping

from flint import arb, fmpq

from symbounds.kernel.algebra import Algebra
from symbounds.kernel.balls import Value, compute, sign, working_precision
from symbounds.kernel.boxes import Box, summands_of
from symbounds.kernel.definitions import DEFINITIONS
from symbounds.kernel.errors import InputError, LimitError, UndecidedError, UndefinedError
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import (
    BINDERS,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    apply,
    body_at,
    difference,
    number,
    substitute,
)

MAX_BITS = 1 << 14
MAX_TERMS = 50_000  # of one sum


def evaluate(term: Term, point: Mapping[Term, Term], bits: int) -> Value:
    """The value at a point, which gives a term without variables for each variable, and for each entry that is met."""
    with working_precision(bits):
        evaluation = _Evaluation(point)
        value = evaluation.value(term)
        return evaluation.sharpened(term) if sign(value) is None else value


def holds(relation: Term, point: Mapping[Term, Term], max_bits: int = MAX_BITS) -> bool:
    """Whether a relation holds, with the precision raised until that is certain."""
    bits = 64
    while True:
        try:
            with working_precision(bits):
                return _Evaluation(point).truth(relation)
        except UndecidedError:
            if bits >= max_bits:
                raise
            bits = min(4 * bits, max_bits)


class _Evaluation:
    def __init__(self, point: Mapping[Term, Term], *, may_sharpen: bool = True) -> None:
        self._point, self._may_sharpen = point, may_sharpen
        self._values: dict[Term, Value] = {}

    def value(self, term: Term) -> Value:
        if term not in self._values:
            self._values[term] = self._compute(term)
        return self._values[term]

    def truth(self, relation: Term) -> bool:
        gap = difference(relation)
        found = sign(self.value(gap))
        if found is None:  # what the two sides share may be hiding a tiny difference
            found = sign(self._sum(summands_of(gap)))
        if found is None:
            found = sign(self.sharpened(gap))
        if found is None:
            raise UndecidedError("the two sides are too close to tell apart")
        return found in RELATIONS[relation.op]

    def sharpened(self, term: Term) -> Value:
        """The value of a term known to be defined, by way of its normal form: no precision settles an exact tie."""
        if self._may_sharpen:
            try:
                algebra = Algebra(Box())
                poly = algebra.reduced(algebra.normal(self._ground(term)))
                return _Evaluation({}, may_sharpen=False).value(ZERO if algebra.is_zero(poly) else as_term(poly))
            except (LimitError, UndecidedError, UndefinedError):  # only the term itself can show that it is undefined
                pass
        return self.value(term)

    def _ground(self, term: Term) -> Term:
        """A term without variables or binders that has the same value."""
        if not term.indexed:
            return substitute(term, self._point)
        if term.op == "at":
            return self._ground(self._given(term))
        if term.op == "if":
            return self._ground(term.args[1] if self.truth(term.args[0]) else term.args[2])
        if term.op in BINDERS:
            return self._ground(self._written_out(term))
        return apply(term.op, *map(self._ground, term.args))

    def _given(self, term: Term) -> Term:
        """What the point has for a variable or an entry."""
        key, name = term, term.name
        if term.op == "at":
            indices = [self._index(index) for index in term.args[1:]]
            key, name = apply("at", term.args[0], *indices), f"{term.args[0].name}{indices}".replace(" ", "")
        if key not in self._point or self._point[key].variables:
            raise InputError(f"the point gives {name} no value")
        return self._point[key]

    def _index(self, term: Term) -> int:
        value = self.value(term)
        if not isinstance(value, fmpq) or value.height_bits() > 1000:
            raise UndecidedError("an index is too large to be known exactly")
        if value.q != 1:
            raise InputError(f"an index must be an integer, and {term} is {value}")
        return int(value.p)

    def _written_out(self, binder: Term) -> Term:
        low, high = map(self._index, binder.args)
        if high - low >= MAX_TERMS:
            raise LimitError(f"a sum is worked out for {MAX_TERMS} terms at most")
        parts = [body_at(binder, number(index)) for index in range(low, high + 1)]
        if binder.op in ("sum", "prod"):
            op, neutral = ("add", ZERO) if binder.op == "sum" else ("mul", ONE)
            return apply(op, neutral, *parts) if parts else neutral
        if not parts:
            raise UndefinedError("an empty range has no greatest or least value", binder)
        op = "max" if binder.op == "greatest" else "min"
        while len(parts) > 1:  # in pairs, so that the term stays shallow
            parts = [apply(op, *parts[k : k + 2]) if k + 1 < len(parts) else parts[k] for k in range(0, len(parts), 2)]
        return parts[0]

    def _sum(self, summands: Iterable[tuple[Term, fmpq]]) -> Value:
        return compute("add", fmpq(0), *(weight * self.value(part) for part, weight in summands))

    def _compute(self, term: Term) -> Value:
        if term.op == "num":
            return term.value
        if term.name or term.op == "at":
            return self.value(self._given(term))
        if term.op in BINDERS:
            return self.value(self._written_out(term))
        if term.op == "if":
            return self.value(term.args[1] if self.truth(term.args[0]) else term.args[2])
        same = DEFINITIONS["tan"](*term.args) if term.op == "tan" else term  # so that a pole is seen exactly
        values = [self.value(arg) for arg in same.args]
        if term.op == "log" and isinstance(values[0], arb) and term.args[0].op == "add":
            excess = self._sum(summands_of(term.args[0] - ONE))
            if -1 < 2 * excess < 1:  # in 1 + excess, a tiny one is rounded away
                return arb(excess).log1p()
        try:
            try:
                return compute(same.op, *values)
            except UndecidedError:
                return compute(same.op, *map(self.sharpened, same.args))
        except UndefinedError as error:
            raise UndefinedError(str(error), term) from None
