"""An inequality solved for its constant, on the part of its domain where the signs are as at one point."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from symbounds.kernel.errors import UndecidedError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import ONE, ZERO, Term, apply
from symbounds.numerics.folding import add, divide, log, multiply, negate


@dataclass(frozen=True)
class Threshold:
    """Wherever ``needs`` hold, the inequality implies side*constant >= side*term.

    With ``is_for_positive``, that is so for a positive constant only: it was squared, or divided by.
    """

    term: Term
    side: int
    needs: tuple[Term, ...]
    is_for_positive: bool


def solve(relation: Term, constant: Term, point: Mapping[Term, Term]) -> Threshold:
    """Raises UndecidedError if the constant can't be brought to one side."""
    if relation.op in ("==", "!="):
        raise UndecidedError("only an inequality is solved")
    solver = _Solver(constant, point, 1 if ">" in relation.op else -1)
    left, right = relation.args
    moving, target = left - right, ZERO
    while moving is not constant:
        moving, target = solver.peeled(moving, target)
    return Threshold(target, solver.side, tuple(solver.needs), solver.is_for_positive)


class _Solver:
    """Keeps side*moving >= side*target true, while operators are taken off the moving side."""

    def __init__(self, constant: Term, point: Mapping[Term, Term], side: int) -> None:
        self.constant, self.point, self.side = constant, point, side
        self.needs: list[Term] = []
        self.is_for_positive = False

    def peeled(self, moving: Term, target: Term) -> tuple[Term, Term]:
        if (line := self._line(moving)) is not None:
            self._turn_by(line[1])
            return self.constant, divide(add(target, negate(line[0])), line[1])
        inners = [arg for arg in moving.args if self.constant in arg.variables]
        others = [arg for arg in moving.args if self.constant not in arg.variables]
        if len(inners) != 1 or moving.body is not None:
            raise UndecidedError("the constant stands in several places")
        (inner,), op = inners, moving.op
        if op == "add":
            return inner, add(target, negate(add(*others)))
        if op in ("neg", "mul"):
            factor = negate(ONE) if op == "neg" else multiply(*others)
            self._turn_by(factor)
            return inner, negate(target) if op == "neg" else divide(target, factor)
        if op == "div":
            self._turn_by(others[0])
            is_above = inner is moving.args[0]
            return (inner, multiply(target, others[0])) if is_above else (inner**-1, divide(target, others[0]))
        if op == "log":
            return inner, apply("exp", target)
        self._require_positive(target)
        if op == "exp":
            return inner, log(target)
        if op == "sqrt":
            return inner, target**2
        if op == "pow" and inner is moving.args[1]:
            self._require_positive(others[0])
            return inner * log(others[0]), log(target)
        if op == "pow" and (line := self._line(inner)) is not None and line[0] is ZERO:
            self._require_positive(line[1])
            self._turn_by(others[0])
            self.is_for_positive = True
            return inner, target ** divide(ONE, others[0])
        raise UndecidedError(f"{op} can't be undone")

    def _turn_by(self, factor: Term) -> None:
        is_negative = holds(apply("<", factor, 0), self.point)
        self._require_positive(-factor if is_negative else factor)
        self.side *= -1 if is_negative else 1

    def _require_positive(self, term: Term) -> None:
        if not holds(apply(">", term, 0), self.point):
            raise UndecidedError("a step of the solution needs another sign")
        self.needs += [apply(">", term, 0)] if term.variables else []

    def _line(self, term: Term) -> tuple[Term, Term] | None:
        """a and b, if the term is a + b*constant."""
        if term is self.constant or self.constant not in term.variables:
            return (ZERO, ONE) if term is self.constant else (term, ZERO)
        if term.op not in ("add", "neg", "mul", "div"):
            return None
        lines = [line for arg in term.args if (line := self._line(arg)) is not None]
        sloping = [line for line in lines if line[1] is not ZERO]
        if len(lines) < len(term.args) or not sloping:
            return None
        if term.op == "add":
            return add(*(line[0] for line in lines)), add(*(line[1] for line in lines))
        (start, slope), flat = sloping[0], [line[0] for line in lines if line[1] is ZERO]
        if term.op == "neg":
            return negate(start), negate(slope)
        if term.op == "mul" and len(sloping) == 1:
            return multiply(start, *flat), multiply(slope, *flat)
        if term.op == "div" and lines[1][1] is ZERO:
            return divide(start, flat[0]), divide(slope, flat[0])
        return None
