"""The command that prints a formula or a bound in LaTeX."""

from __future__ import annotations

from typing import Annotated

import typer

from symbounds import InputError
from symbounds.cli.formulas import (
    ClaimFile,
    Define,
    FormulaCommand,
    Integers,
    Name,
    Settings,
    Where,
    read_formula,
    read_parameters,
)
from symbounds.cli.output import Alphabet, AsJson, Epsilon, Records, print_json, warn

app = typer.Typer()

Cells = Annotated[str | None, typer.Option("--t", "-t", metavar="NUMBER", help="Left out, t stays a symbol.")]
Limit = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=VALUE", help="Such as x=0, x=0+ or n=-oo: the limit, or if it is infinite the leading terms."
    ),
]
Terms = Annotated[
    str | None, typer.Option(metavar="COUNT", help="With --limit: so many terms, and the order of the rest.")
]
Minus = Annotated[str | None, typer.Option(metavar="FORMULA", help="Subtract another formula or bound.")]
Aligned = Annotated[bool, typer.Option("--aligned", help="Break a long formula into aligned lines.")]
Simplify = Annotated[bool, typer.Option("--simplify", help="Look for the shortest form that can be proved equal.")]
_OPTIONS = ("minus", "limit", "terms", "aligned", "simplify", "on_note")


@app.command(cls=FormulaCommand)
def latex(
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
    simplify: Simplify = False,
    limit: Limit = None,
    terms: Terms = None,
    minus: Minus = None,
    aligned: Aligned = False,
    as_json: AsJson = False,
) -> None:
    """Print a formula or a bound as LaTeX, simplified or near a limit."""
    from symbounds import MIXTURE_BOUNDS

    values = read_parameters(settings, N=records, Z=alphabet, eps=eps, t=t)
    for option in values.keys() & _OPTIONS:
        raise InputError(f"{option} is not a parameter; use --{option}")
    if len(limit or ()) > 1:
        raise InputError("only one parameter can tend to a limit; give the other a value")
    if name in MIXTURE_BOUNDS:
        if values or limit or terms or minus or simplify or where:
            raise InputError(f"{name} is a function of a finite mixture, and is printed only as it stands")
        formula = MIXTURE_BOUNDS[name].latex()
    else:
        first = read_formula(name, where, integers, define, file)
        second = None if minus is None else read_formula(minus, where, integers, define, file)
        formula = first.latex(
            minus=second,
            limit=limit[0] if limit else None,
            terms=terms,
            aligned=aligned,
            simplify=simplify,
            on_note=warn,
            **values,
        )
        for shown in (first, second):
            if shown is not None and shown.flagged:
                warn(f"{shown.name} is flagged. {shown.note}")
    if as_json:
        print_json({"latex": formula})
    else:
        print(formula)
