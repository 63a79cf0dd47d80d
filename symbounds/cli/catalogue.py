"""The commands that list the catalogue and evaluate its bounds."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from symbounds import InputError
from symbounds.cli.formulas import (
    ClaimFile,
    Define,
    FormulaCommand,
    Integers,
    Maximise,
    Name,
    Over,
    Settings,
    Where,
    read_formula,
    read_parameters,
)
from symbounds.cli.output import Alphabet, AsJson, Digits, Epsilon, Records, print_blocks, print_json, progress, warn

if TYPE_CHECKING:
    from symbounds import Bound, MixtureBound, Number

app = typer.Typer()

Cells = Annotated[str | None, typer.Option("--t", "-t", metavar="NUMBER", help="Left out, the best t is found.")]


@app.command("list")
def list_bounds(as_json: AsJson = False) -> None:
    """List the catalogue of bounds."""
    from symbounds import CATALOGUE, MIXTURE_BOUNDS
    from symbounds.syntax.write.documents import blocks as b

    records = [*map(bound_json, CATALOGUE.values()), *map(bound_json, MIXTURE_BOUNDS.values())]
    if as_json:
        print_json({"bounds": records})
        return
    rows = []
    for record in records:
        title = record["title"] + (f" (⚑ {record['standing']})" if record["flagged"] else "")
        cells = b.Emphasis(record["name"]), record["quantity"], " ".join(record["parameters"]), title
        rows.append(b.styled(cells, "yellow" if record["flagged"] else ""))
    table = b.Table([("name", "bounds", "parameters", "what it is")], rows, key=0)
    advice = "⚑ No guarantee rests on a flagged bound unless you ask. `symbounds show NAME` says more."
    print_blocks([table, *b.remarks([advice])])


def bound_json(bound: Bound | MixtureBound) -> dict[str, Any]:
    """A bound's record as plain data."""
    fields = ("name", "title", "quantity", "parameters", "assumptions", "source", "standing", "flagged", "note")
    return {**{name: getattr(bound, name) for name in fields}, "formula": bound.text(), "domain": bound.domain_text()}


@app.command("eval", cls=FormulaCommand)
def evaluate(
    name: Name,
    records: Records = None,
    alphabet: Alphabet = None,
    eps: Epsilon = None,
    t: Cells = None,
    settings: Settings = None,
    where: Where = None,
    integers: Integers = None,
    define: Define = None,
    file: ClaimFile = None,
    over: Over = None,
    maximise: Maximise = False,
    mixture: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TOML or JSON file, for eq7, eq8 and lemma3.")
    ] = None,
    digits: Digits = 15,
    as_json: AsJson = False,
) -> None:
    """Evaluate a formula or a bound, every digit certified.

        symbounds eval 'log(1 + exp(-x))' --set x=100 --digits 30
        symbounds eval 'x*log(x)' --over x --where 'x > 0'
        symbounds eval theorem5 -N 1000 -Z 2 --eps 0.1

    A bound is at its best t, unless one is given.
    """
    from symbounds import MIXTURE_BOUNDS, Extremum, Minimum

    values = read_parameters(settings, N=records, Z=alphabet, eps=eps, t=t)
    if name in MIXTURE_BOUNDS and not (define or file):
        if where or integers or over or maximise:
            raise InputError(f"{name} is a function of a finite mixture, and takes no --where, --int or --over")
        value = _on_mixture(MIXTURE_BOUNDS[name], mixture, values, digits)
    else:
        record = read_formula(name, where, integers, define, file, over, maximise)
        if mixture is not None:
            raise InputError(f"--mixture is for {', '.join(MIXTURE_BOUNDS)}, not {name}")
        value = record.evaluate(digits=digits, **values)
        _warn_if_flagged(record)
    if isinstance(value, Minimum) and not value.located:
        warn(f"the exact best {value.over} is out of reach; the enclosure holds the minimum, and the value at this one")
    elif not value.certified:
        tie = ", which may be exactly 0" if value.lower <= 0 <= value.upper else ""
        warn(f"no precision within the limits confirms {digits} digits; the enclosure holds the truth{tie}")
    for warning in value.warnings if isinstance(value, Extremum) else ():
        warn(warning)
    if as_json:
        print_json(value.to_json(place=True) if isinstance(value, Minimum | Extremum) else value.to_json())
    elif isinstance(value, Extremum):
        print_blocks(value.blocks(), wrap=False)
    else:
        print(f"{value}\nleast at {value.place}" if isinstance(value, Minimum) else value)


@app.command(cls=FormulaCommand)
def sweep(
    name: Name,
    records: Records = None,
    alphabet: Alphabet = None,
    eps: Epsilon = None,
    t: Cells = None,
    settings: Settings = None,
    where: Where = None,
    integers: Integers = None,
    define: Define = None,
    file: ClaimFile = None,
    over: Over = None,
    maximise: Maximise = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A file to write; .json gives JSON.")
    ] = None,
    digits: Digits = 15,
    as_json: AsJson = False,
) -> None:
    """Evaluate a formula or a bound over a grid, as CSV or JSON.

    Any parameter may be a,b,c or START:STOP:COUNT or START:STOP:COUNT:log; an integer may be START:STOP.
    """
    record = read_formula(name, where, integers, define, file, over, maximise)
    values = read_parameters(settings, N=records, Z=alphabet, eps=eps, t=t)
    with progress("Evaluating") as advance:
        table = record.sweep(values, digits=digits, progress=advance)
    _warn_if_flagged(record)
    if outside := sum(row.value is None for row in table.rows):
        domain = f" ({record.domain_text()})" if record.conditions else ""
        warn(f"{outside} of the points lie outside the domain{domain} or on an exact tie, and have no value")
    if output is None:
        print(table.json_text() if as_json else table.to_csv(), end="")
    else:
        table.write(output, as_json=as_json)


def _warn_if_flagged(bound: Bound) -> None:
    if bound.flagged:
        warn(f"{bound.name} is flagged. {bound.note}")


def _on_mixture(bound: MixtureBound, path: Path | None, values: dict[str, Any], digits: int) -> Number:
    from symbounds import read_mixture
    from symbounds.support.messages import unknown_name

    if path is None:
        raise InputError(f"{bound.name} needs --mixture FILE: TOML or JSON with P, Q and weights")
    for name in values.keys() - set(bound.parameters):
        raise unknown_name(f"parameter of {bound.name}:", name, bound.parameters)
    return bound.evaluate(read_mixture(path), i=values.get("i"), digits=digits)
