"""Shorter formulas for an explanation: nothing idle, and a letter for each long side that recurs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from symbounds.export.explain.sentences import Line
from symbounds.kernel.terms import ONE, RELATIONS, ZERO, Statement, Term, apply, rewrite, substitute, variable

_LONG = 20  # parts of a term
_NEUTRAL = {"add": ZERO, "mul": ONE}
_PLAIN_VALUES = {apply("log", ONE): ZERO, apply("exp", ZERO): ONE, apply("neg", ZERO): ZERO}


def abbreviated(lines: Sequence[Line], statement: Statement) -> Iterator[Line]:
    lines = [
        Line(line.depth, tuple(rewrite(part, _without_idle) if isinstance(part, Term) else part for part in line.parts))
        for line in lines
    ]
    uses = Counter(side for line in lines for side in _sides(line))
    # A side in a lemma's own variables would mean nothing where its letter is used again.
    recurring = {
        side
        for side, times in uses.items()
        if times > 1 and side.size >= _LONG and side.variables <= {*statement.variables}
    }
    free_letters = _free_letters(lines, statement)
    letters: dict[Term, Term] = {}
    for line in lines:
        for side in _sides(line):
            if side in recurring and side not in letters:
                shortened, letters[side] = substitute(side, letters), next(free_letters)
                yield Line(line.depth, ("Let ", letters[side], " stand for ", shortened, "."))
        yield Line(line.depth, tuple(substitute(x, letters) if isinstance(x, Term) else x for x in line.parts))


def _without_idle(term: Term) -> Term:
    if term.op == "neg" and term.args[0].op == "neg":
        return term.args[0].args[0]
    if term.op in RELATIONS and all(side.op == "neg" for side in term.args):
        return apply(term.op, *(side.args[0] for side in reversed(term.args)))
    is_power_of_zero = term.op == "pow" and term.args[0] is ZERO and term.args[1].value > 0
    if is_power_of_zero or (term.op == "mul" and ZERO in term.args):
        return ZERO
    if term.op not in _NEUTRAL:
        return _PLAIN_VALUES.get(term, term)
    kept = [arg for arg in term.args if arg is not _NEUTRAL[term.op]] or [_NEUTRAL[term.op]]
    return apply(term.op, *kept) if len(kept) > 1 else kept[0]


def _sides(line: Line) -> list[Term]:
    return [side for part in line.parts if isinstance(part, Term) and part.op in RELATIONS for side in part.args]


def _free_letters(lines: Sequence[Line], statement: Statement) -> Iterator[Term]:
    formulas = [statement, *(part for line in lines for part in line.parts if not isinstance(part, str))]
    taken = {each.name for formula in formulas for each in formula.variables}
    return (variable(name) for name in map("F_{}".format, count(1)) if name not in taken)
