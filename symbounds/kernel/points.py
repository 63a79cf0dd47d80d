"""The value of a term, and the truth of a relation, at one point."""

from collections.abc import Iterable, Mapping

from flint import arb, fmpq

from symbounds.kernel.algebra import Algebra
from symbounds.kernel.balls import Value, compute, sign, working_precision
from symbounds.kernel.boxes import Box, summands_of
from symbounds.kernel.errors import InputError, LimitError, UndecidedError, UndefinedError
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import ONE, RELATIONS, Term, difference, substitute

MAX_BITS = 1 << 14


def evaluate(term: Term, point: Mapping[Term, Term], bits: int) -> Value:
    """The value at a point, which gives each variable a term without variables."""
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
                poly = algebra.reduced(algebra.normal(substitute(term, self._point)))
                return _Evaluation({}, may_sharpen=False).value(as_term(poly))
            except (LimitError, UndecidedError, UndefinedError):  # only the term itself can show that it is undefined
                pass
        return self.value(term)

    def _sum(self, summands: Iterable[tuple[Term, fmpq]]) -> Value:
        return compute("add", fmpq(0), *(weight * self.value(part) for part, weight in summands))

    def _compute(self, term: Term) -> Value:
        if term.op == "num":
            return term.value
        if term.name:
            if term not in self._point or self._point[term].variables:
                raise InputError(f"the point gives {term.name} no value")
            return self.value(self._point[term])
        if term.op == "if":
            return self.value(term.args[1] if self.truth(term.args[0]) else term.args[2])
        values = [self.value(arg) for arg in term.args]
        if term.op == "log" and isinstance(values[0], arb) and term.args[0].op == "add":
            excess = self._sum(summands_of(term.args[0] - ONE))
            if -1 < 2 * excess < 1:  # in 1 + excess, a tiny one is rounded away
                return arb(excess).log1p()
        try:
            try:
                return compute(term.op, *values)
            except UndecidedError:
                return compute(term.op, *map(self.sharpened, term.args))
        except UndefinedError as error:
            raise UndefinedError(str(error), term) from None
