"""The command ``sharpen``."""

from __future__ import annotations

from typing import Annotated

import typer

import symbounds
from symbounds.cli.check import Exists, Timeout
from symbounds.cli.formulas import Define, FormulaCommand, Integers, Where
from symbounds.cli.output import AsJson, print_blocks, print_json, warn

app = typer.Typer()

_STATUS = {"exact": 0, "bracketed": 0, "any": 0, "none": 1, "unknown": 3}


@app.command(cls=FormulaCommand)
def sharpen(
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help="Plain text or LaTeX, in quotes.")],
    constant: Annotated[str, typer.Option(metavar="VAR", help="The variable of the claim that is its constant.")],
    where: Where = None,
    integers: Integers = None,
    exists: Exists = None,
    define: Define = None,
    timeout: Timeout = None,
    as_json: AsJson = False,
) -> None:
    """Find the best constant in an inequality.

        symbounds sharpen 'exp(x) <= 1 + C*x' --where '0 <= x <= 1' --constant C

    The claim is proved on one side of it, and refuted on the other. Exits 0 if it is found, 1 if no constant will do,
    3 if it is not settled, 2 on bad input. It gets 60 seconds by default.
    """
    limit = {} if timeout is None else {"timeout": timeout}
    options = {"where": where, "integers": integers, "exists": exists, "define": define, **limit}
    found = symbounds.sharpen(claim.strip(), constant, fork=True, **options)  # type: ignore[arg-type]
    for warning in found.warnings:
        warn(warning)
    if as_json:
        print_json(found.to_json())
    else:
        print_blocks(found.blocks(), wrap=False)
    raise typer.Exit(_STATUS[found.outcome])
