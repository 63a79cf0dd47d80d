"""The commands on whole budgets."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import symbounds
from symbounds.cli.budget.options import Total
from symbounds.cli.output import AsJson, Digits, print_blocks, print_json, print_text, warn

app = typer.Typer()


@app.command()
def spend(
    amounts: Annotated[list[str], typer.Argument(metavar="EPS…", help="The ε of each release, in order.")],
    total: Total,
    json: AsJson = False,
) -> None:
    """Draw on a budget in exact arithmetic.

    Exits 1 if a release is refused.
    """
    from symbounds.budget import Ledger, OverspendError

    ledger, refusals = Ledger(eps=total), []
    for position, amount in enumerate(amounts, start=1):
        try:
            ledger.spend(eps=amount)
        except OverspendError as error:
            refusals.append(f"release {position}: {error}")
    spent, remaining = ledger.spent.to_json()["eps"], ledger.remaining.to_json()["eps"]
    if json:
        print_json({"spent": spent, "remaining": remaining, "refused": refusals})
    else:
        print_text("\n".join([*refusals, f"spent ε = {spent}, remaining ε = {remaining}"]))
    raise typer.Exit(1 if refusals else 0)


@app.command()
def plan(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The releases, as TOML or CSV. Options override it.")],
    eps: Annotated[str | None, typer.Option("--eps", "--total", metavar="NUMBER", help="The total ε.")] = None,
    delta: Annotated[str | None, typer.Option("--delta", metavar="NUMBER", help="The total δ.")] = None,
    neighbours: Annotated[
        str | None, typer.Option("--neighbours", "--neighbors", metavar="NAME", help="add-remove or replace-one.")
    ] = None,
    people: Annotated[str | None, typer.Option("-N", metavar="INTEGER", help="The number of people.")] = None,
    values: Annotated[
        str | None, typer.Option("-Z", metavar="INTEGER", help="How many values a record can take.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option("--plot", metavar="FILE", help="Draw its privacy curve: .pdf, .svg or .png.")
    ] = None,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """Divide a budget among releases.

    The simplest plan is a CSV file with a row a release, given with --eps and --neighbours:

        name,mechanism,eps,weight,repeats
        total,laplace,0.1,,1
        monthly,laplace,,1,12

    A release has a fixed eps, or a weight in what is left, and may have delta, sensitivity and contributions. Other
    mechanisms are gaussian, discrete-laplace, discrete-gaussian and approximate (any release, by its eps and delta).
    For DP-SGD, a gaussian release has sigma, sample_rate or batch_size, and repeats or epochs. In TOML, each release
    is a [[releases]] table with the same keys.

    Exits 1 over budget.
    """
    from symbounds import budget

    if plot is not None:
        symbounds.check_destination(figure=plot)
    planned = budget.plan(file, eps=eps, delta=delta, neighbours=neighbours, N=people, Z=values, digits=digits)
    if plot is not None:
        symbounds.plot_privacy(budget.profile(planned), path=plot)
    for warning in planned.warnings:
        warn(warning)
    if json:
        print_json(planned.to_json())
    else:
        print_blocks(planned.blocks())
    raise typer.Exit(0 if planned.within_budget else 1)
