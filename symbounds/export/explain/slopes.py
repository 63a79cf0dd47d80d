"""A run of derivatives, on one side of a point or on both, told as one argument about a named function."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count

from symbounds.export.explain.lines import Line, Part, Pending, listed, spliced
from symbounds.export.explain.outline import Outline, method, rule_of
from symbounds.export.explain.tidying import Tidier, are_equal, constant_ratio, factored, is_evident
from symbounds.export.forms import negated, sign_fact, slack
from symbounds.export.tree import Draft
from symbounds.kernel.contexts import Context
from symbounds.kernel.terms import ONE, ZERO, Term, number, substitute, variable

_LONGEST_FACTOR = 30  # parts of what a function is multiplied by, if that is to be shown


@dataclass(frozen=True)
class _Move:
    """A step that shows function(point) >= function(anchor), which is ``value``. Its terms are in ``position``."""

    draft: Draft
    position: Term
    function: Term
    slope: Term
    side: int  # 1 if the point lies above the anchor, else -1
    point: Term
    anchor: Term | None  # None is infinity
    value: Term
    is_limit: bool

    @property
    def context(self) -> Context:
        return self.draft.children[-2].goal.context

    @property
    def is_strict(self) -> bool:
        return self.draft.step.name == "strict"


def _move(draft: Draft) -> _Move | None:
    function, position, *ends = draft.step.terms
    *_, rising, rest = draft.children
    low, high = (next((end for end in ends if end.args[at] is position), None) for at in (1, 0))
    falls = high is None or (low is not None and low.args[0].name == position.name.removesuffix("'"))
    near, far = (low, high) if falls else (high, low)
    compared = rest.goal.context.hypotheses[-1]
    if near is None or near.op != "<=" or compared in draft.goal.context.hypotheses:
        return None
    slope, anchor = rising.goal.relation.args[0], None if far is None else far.args[falls]
    value = negated(compared.args[0]) if falls else compared.args[1]
    function, slope = (negated(function), negated(slope)) if falls else (function, slope)
    is_limit = far is None or far.op == "<"
    return _Move(draft, position, function, slope, -1 if falls else 1, near.args[not falls], anchor, value, is_limit)


def _run(draft: Draft, outline: Outline) -> list[_Move]:
    """A move, then those from a zero at the same anchor that give the sign of the slope before."""
    first = _move(draft)
    run = [first] if first else []
    while first and not first.is_limit:
        inner, values = outline.core(run[-1].draft.children[-2])
        move = _move(inner) if inner.step.rule == "monotone" else None
        if move is None or move.is_limit or move.anchor is None or outline.is_notable(inner.children[-1]):
            break
        points = {move.point, first.position, *(earlier.point for earlier in run[1:])}
        if substitute(move.point, values) is not run[-1].draft.step.terms[1]:
            break
        if points & (move.function.variables - {move.position}):
            break
        if any(value is not name for name, value in values.items() if name is not move.point):
            break
        if move.anchor is not first.anchor or move.side != first.side or not are_equal(move.value, ZERO, first.context):
            break
        function, slope = (substitute(term, {move.position: first.position}) for term in (move.function, move.slope))
        run.append(replace(move, position=first.position, function=function, slope=slope))
    return run


@dataclass
class _Function:
    """It is differentiated ``order`` times. Signs are listed for each side of the anchor."""

    term: Term
    signs: list[int]
    order: int = 0
    derivative: Term = ZERO
    derivative_signs: list[int] = field(default_factory=list)
    name: str = ""

    def primed(self, order: int) -> str:
        return self.name + ("'" * order if order < 4 else f"^({order})")


class FunctionNames:
    """Letters that a proof has no other use for, and the formula in one variable that each has been given to."""

    def __init__(self, root: Draft) -> None:
        goals = (draft.goal.conclusion for draft in root.walk())
        taken = {x.name for goal in goals for x in goal.variables}
        taken |= {x.name for draft in root.walk() for term in draft.step.terms for x in term.variables}
        self._free = (name for name in chain("fgh", map("f_{}".format, count(1))) if name not in taken)
        self.given: dict[tuple[Term, Term], str] = {}

    def fresh(self) -> str:
        return next(self._free)


class Slopes:
    """The argument that starts at a ``monotone`` step, or at a split with such a step on either side of one point."""

    def __init__(self, runs: Sequence[Sequence[_Move]], functions: Sequence[_Function], tidier: Tidier) -> None:
        self._runs, self._functions, self._tidier = runs, functions, tidier
        self._first = first = runs[0][0]
        is_free = bool(first.point.name) and all(first.point not in each.term.variables for each in functions)
        self._letter = first.point if is_free and first.point.name == first.position.name[:-1] else first.position

    @classmethod
    def at(cls, draft: Draft, outline: Outline, tidier: Tidier) -> Slopes | None:
        core, values = outline.core(draft)
        if rule_of(core) not in ("monotone", "split") or any(value is not name for name, value in values.items()):
            return None
        starts = [core]
        if core.step.rule == "split":
            cores = [outline.core(case) for case in core.children[-2:]]
            starts = [start for start, _ in cores]
            if any(value is not name for _, values in cores for name, value in values.items()) or any(
                start.step.rule != "monotone" or outline.is_notable(start.children[-1]) for start in starts
            ):
                return None
        runs = [_run(start, outline) for start in starts]
        if not all(runs) or (len(runs) > 1 and not _are_mirrored(*runs)):
            return None
        functions = _functions(runs)
        if not functions or (min(functions[0].signs) < 0 and not are_equal(runs[0][0].value, ZERO, runs[0][0].context)):
            return None
        slopes = cls(runs, functions, tidier)
        return slopes if core is draft or slopes._gives_at_once(draft, outline) else None

    def _gives_at_once(self, draft: Draft, outline: Outline) -> bool:
        """Whether a goal is a plain multiple of the function, so that the steps between them need no telling."""
        first, factor = self._first, self._factor(draft)
        if factor is None or outline.is_notable(first.draft.children[-1]) or min(self._functions[0].signs) < 0:
            return False
        context = draft.goal.context
        return are_equal(first.value, ZERO, context) and is_evident(sign_fact(factor, strict=True), context)

    def _factor(self, draft: Draft) -> Term | None:
        """The slack of a goal over the function, if that is short."""
        reached = substitute(self._first.function, {self._first.position: self._first.point})
        factor = factored(slack(draft.goal.relation) / reached, draft.goal.context)
        return factor if factor is not None and factor.size <= _LONGEST_FACTOR else None

    def tell(self, draft: Draft, depth: int, outline: Outline, names: FunctionNames) -> Pending:
        first, functions, letter = self._first, self._functions, self._letter
        goal = substitute(slack(draft.goal.relation), {letter: first.position})
        value = self._tidier.simplest(first.value, draft.goal.context)
        top = self._shown(functions[0].term, goal, may_factor=False)
        lead = "For the same function, " if (top, letter) in names.given else "Then "
        if (top, letter) not in names.given:
            names.given[top, letter] = names.fresh()
            yield Line(depth, ("Let ", spliced(f"{names.given[top, letter]}(", letter, ") == ", top), "."))
        functions[0].name = names.given[top, letter]
        for function in functions[1:]:
            function.name = names.fresh()
        for function, following in zip(functions, [*functions[1:], None], strict=True):
            start = self._start(function, value if function is functions[0] else ZERO)
            yield Line(
                depth,
                (
                    lead if function is functions[0] else "Here ",
                    *start,
                    ", and ",
                    *self._derivative(function, following),
                    ".",
                ),
            )
        yield from self._last_sign(depth, outline)
        outcome = (*self._consequences(), *self._outcome(value), *self._link(draft, value, outline))
        yield Line(depth, ("So ", *outcome, "."))
        if outline.is_notable(rest := first.draft.children[-1]):
            yield rest, depth

    def _shown(self, term: Term, *others: Term, may_factor: bool = True) -> Term:
        """Its simplest form that holds on every side."""
        simple = self._tidier.simplest(term, self._first.context, *others, may_factor=may_factor)
        is_shared = all(are_equal(simple, term, run[0].context) for run in self._runs[1:])
        return substitute(simple if is_shared else term, {self._first.position: self._letter})

    def _start(self, function: _Function, value: Term) -> list[Part]:
        first = self._first
        if first.is_limit or first.anchor is None:
            end = first.anchor if first.anchor is not None else "infinity" if first.side < 0 else "minus infinity"
            return [variable(function.name), " tends to ", value, " at ", end]
        calls = [(f"{function.primed(order)}(", first.anchor, ") == ") for order in range(function.order)]
        if value is ZERO or len(calls) == 1:
            return [spliced(*(piece for call in calls for piece in call), value)]
        return [spliced(*calls[0], value), ", ", spliced(*(piece for call in calls[1:] for piece in call), ZERO)]

    def _derivative(self, function: _Function, following: _Function | None) -> list[Part]:
        head = (f"{function.primed(function.order)}(", self._letter, ") == ")
        if following is None:
            return [spliced(*head, self._shown(function.derivative))]
        call = (f"{following.name}(", self._letter, ")")
        definition = spliced(*call, " == ", self._shown(following.term, may_factor=False))
        factor = factored(function.derivative / following.term, self._first.context)
        contexts = [run[0].context for run in self._runs]
        if (
            factor is None
            or factor.size > _LONGEST_FACTOR
            or not all(are_equal(factor * following.term, function.derivative, each) for each in contexts)
        ):
            return [spliced(*head, self._shown(function.derivative)), ". Let ", definition]
        return [spliced(*head, *_times(self._shown(factor)), *call), ", where ", definition]

    def _sign(self, name: str, signs: Sequence[int], *, strict: bool = False) -> list[Part]:
        if len(set(signs)) == 1:
            return [spliced(f"{name} {'>' if signs[0] > 0 else '<'}{'' if strict else '='} ", ZERO)]
        offset = self._first.point - (ZERO if self._first.anchor is None else self._first.anchor)
        return [spliced(name), " has the sign of ", offset if signs[0] == self._first.side else -offset]

    def _last_sign(self, depth: int, outline: Outline) -> Pending:
        first, last = self._first, self._functions[-1]
        where: list[Part] = ["above " if first.side < 0 else "below ", first.point]
        if first.anchor is not None:
            where = ["between ", *listed([first.anchor, first.point][:: first.side], " and ")]
            if len(set(last.derivative_signs)) > 1:
                where = ["all the way from ", first.anchor, " to ", first.point]
        strict = all(run[-1].is_strict for run in self._runs)
        words = ("Now ", *self._sign(last.primed(last.order), last.derivative_signs, strict=strict), " ", *where)
        proofs = [run[-1].draft.children[-2] for run in self._runs]
        simple = self._tidier.simplest(last.derivative, first.context)
        signed = zip(self._runs, last.derivative_signs, strict=True)
        if all(is_evident(sign_fact(simple * sign, strict=strict), run[0].context) for run, sign in signed):
            yield Line(depth, (*words, "."))
        elif not any(map(outline.is_notable, proofs)):
            yield Line(depth, (*words, f", {method(*proofs)}."))
        else:
            yield Line(depth, (*words, ":"))
            for run, proof in zip(self._runs, proofs, strict=True):
                if len(proofs) > 1:
                    yield Line(depth + 1, ("To the right:" if run[0].side > 0 else "To the left:",))
                yield proof, depth + len(proofs)

    def _consequences(self) -> Iterator[Part]:
        for inner, outer in zip(self._functions[:0:-1], self._functions[-2::-1], strict=True):
            if inner.signs == outer.derivative_signs:
                yield from (*self._sign(inner.name, inner.signs), ", and likewise ", spliced(outer.primed(outer.order)))
            else:
                yield from (*self._sign(inner.name, inner.signs), ", and ")
                yield from self._sign(outer.primed(outer.order), outer.derivative_signs)
            yield ". Hence "

    def _outcome(self, value: Term) -> list[Part]:
        function, first = self._functions[0], self._first
        if len(set(function.signs)) > 1:
            return self._sign(function.name, function.signs)
        strict = all(run[0].is_strict for run in self._runs)
        bound: tuple[str | Term, ...] = (value,)
        if value.args and first.anchor is not None and not first.is_limit:
            is_positive = not value.variables and is_evident(sign_fact(value, strict=True), Context())
            bound = (f"{function.name}(", first.anchor, *([") > ", ZERO] if is_positive else [")"]))
        return [spliced(f"{function.name}(", first.point, ") > " if strict else ") >= ", *bound)]

    def _link(self, draft: Draft, value: Term, outline: Outline) -> list[Part]:
        """How the goal comes from what was shown, where that takes no proof of its own."""
        rests = [run[0].draft.children[-1] for run in self._runs]
        if any(map(outline.is_notable, rests)):
            return []
        factor = self._factor(draft) if value is ZERO else None
        if factor is None:
            return [f". The goal follows, {method(*rests)}"]
        if factor.op == "num":
            return [", as required"]
        call = (f"{self._functions[0].name}(", self._first.point, ")")
        return [". The two sides of the goal differ by ", spliced(*_times(self._tidier.tidy(factor)), *call)]


def _times(factor: Term) -> tuple[str | Term, ...]:
    return () if factor is ONE else ("(", factor, ")*") if factor.op == "add" else (factor, "*")


def _are_mirrored(right: Sequence[_Move], left: Sequence[_Move]) -> bool:
    one, other = right[0], left[0]
    return (
        len(right) == len(left)
        and (one.point, one.anchor, one.position, one.side) == (other.point, other.anchor, other.position, -other.side)
        and not (one.is_limit or other.is_limit)
    )


def _functions(runs: Sequence[Sequence[_Move]]) -> list[_Function]:
    """A function for each move, unless that is about a multiple of the derivative before. None if the sides differ."""
    functions: list[_Function] = []
    contexts = [run[0].context for run in runs]
    for moves in zip(*runs, strict=True):
        is_next = bool(functions) and bool(constant_ratio(moves[0].function, functions[-1].derivative, contexts[0]))
        term = functions[-1].derivative if is_next else moves[0].function
        ratios = [constant_ratio(move.function, term, context) for move, context in zip(moves, contexts, strict=True)]
        if not all(ratios):
            return []
        signs = [1 if ratio > 0 else -1 for ratio in ratios]
        if not is_next:
            functions.append(_Function(term, signs))
        function = functions[-1]
        function.order += 1
        function.derivative = moves[0].slope * number(1 / ratios[0])
        function.derivative_signs = [sign * move.side for sign, move in zip(signs, moves, strict=True)]
    return functions
