"""The commands that hold the bounds against real mechanisms."""

from __future__ import annotations

import warnings
from typing import Annotated

import typer

from symbounds.cli.output import Alphabet, AsJson, Digits, Epsilon, Records, print_blocks, print_json, progress, warn

app = typer.Typer()


@app.command()
def audit(
    file: Annotated[str, typer.Argument(help="CSV: a row a type, counts in columns n_…, a column an output.")],
    prior: Annotated[
        str | None,
        typer.Option(
            metavar="P,P,…", help="The chance of each symbol, in the order of the n_ columns; equal if not given."
        ),
    ] = None,
    digits: Digits = 15,
    as_json: AsJson = False,
) -> None:
    """Hold a mechanism's true ε and leakage against the bounds."""
    from symbounds import mechanisms

    with warnings.catch_warnings(record=True) as notices, progress("Auditing") as report:
        warnings.simplefilter("always", UserWarning)
        found = mechanisms.audit(file, prior=prior, digits=digits, progress=report)
    for notice in notices:
        warn(str(notice.message))
    if as_json:
        print_json(found.to_json())
    else:
        print_blocks(found.blocks())


@app.command()
def worst_case(
    records: Records,
    alphabet: Alphabet,
    eps: Epsilon,
    save: Annotated[
        str | None,
        typer.Option("--save", "--output", "-o", metavar="FILE", help="Write the mechanism of the lower end as CSV."),
    ] = None,
    timeout: Annotated[str, typer.Option(metavar="SECONDS", help="How long to go on narrowing the bracket.")] = "15",
    digits: Digits = 15,
    as_json: AsJson = False,
) -> None:
    """Bracket the largest leakage that any ε-DP algorithm has."""
    from symbounds import mechanisms

    with progress("Narrowing") as report:
        worst = mechanisms.worst_case(N=records, Z=alphabet, eps=eps, digits=digits, timeout=timeout, progress=report)
    if as_json:
        print_json(worst.to_json())
    else:
        print_blocks(worst.blocks())
    if save is not None:
        mechanisms.write_mechanism(worst.mechanism(), save)
