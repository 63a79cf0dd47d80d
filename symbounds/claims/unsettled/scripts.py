"""The start of a guided proof, as a program that runs."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from operator import methodcaller

from symbounds.claims.unsettled.pieces import Piece
from symbounds.export.tree import Draft
from symbounds.guided.proof import GuidedProof
from symbounds.guided.setting import Setting
from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.rules import opening
from symbounds.kernel.terms import Statement
from symbounds.sampling.charts import Chart
from symbounds.sampling.models.grounding import is_indexed
from symbounds.sampling.places import edges
from symbounds.syntax.reader import read_statement
from symbounds.syntax.write.text import to_text

_LONGEST_CLAIM = 2000  # characters
_PROGRAM = """from symbounds import Claim, verify

def proof(p):
{steps}

claim = {claim}
print(verify(Claim("claim", claim, proof=proof)))"""


def starting_script(statement: Statement, runs: Sequence[tuple[Piece, bool]]) -> str:
    """Nothing, if the claim's text would not be read as this very statement."""
    text = to_text(statement)
    with suppress(SymboundsError):
        if len(text) <= _LONGEST_CLAIM and _is_same(read_statement(text), statement):
            steps = _by_induction(statement) or _by_cases(runs) or [f"print(p)  # {_advice(statement, 'p')}"]
            return _PROGRAM.format(steps="\n".join(f"    {step}" for step in steps), claim=_quoted(text))
    return ""


def _is_same(one: Statement, other: Statement) -> bool:
    return set(one.hypotheses) == set(other.hypotheses) and replace(one, hypotheses=other.hypotheses) == other


def _advice(statement: Statement, name: str) -> str:
    if statement.exists:
        return f'first choose a value: {name}.take({statement.exists[0].name}="...")'
    return f"go on with {name}.have(...), {name}.{'termwise' if is_indexed(statement) else 'monotone'}(...)"


def _by_cases(runs: Sequence[tuple[Piece, bool]]) -> list[str]:
    if len(runs) < 2:
        return []
    several = sum(not proved for _, proved in runs) > 1
    names = ["_" if proved else f"left{place}" if several else "left" for place, (_, proved) in enumerate(runs, 1)]
    cuts = ", ".join(_quoted(to_text(piece.conditions[-1])) for piece, _ in runs[:-1])
    shown = [f"print({name})  # go on with {name}.have(...)" for name in names if name != "_"]
    return [f"{', '.join(names)} = p.cases({cuts})", *shown]


def _by_induction(statement: Statement) -> list[str]:
    """For a sum or product of known terms. Conditions on a sequence would not carry over to the step."""
    if not is_indexed(statement) or statement.exists or any(each.indexed for each in statement.hypotheses):
        return []
    chart, taken = Chart(statement.variables, statement.hypotheses), {name.name for name in statement.variables}
    index = next((name for name in ("m", "m1", "m2") if name not in taken), "m")
    for name in (name for name in statement.variables if name.op == "int"):
        for start in (int(place.ceil()) for place in edges(chart, name)[:1]):
            if _is_accepted(statement, methodcaller("induction", name.name, start=start, index=index)):
                options = f"start={start}" + ("" if index == "m" else f', index="{index}"')
                step = f"base, step = p.induction({_quoted(name.name)}, {options})"
                return [step, "print(step)  # go on with step.have(...)"]
    return []


def _is_accepted(statement: Statement, step: Callable[[GuidedProof], object]) -> bool:
    try:
        step(GuidedProof(Draft(opening(statement)), Setting({}, {}, 0.0, statement.variables, {})))
    except SymboundsError:
        return False
    return True


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
