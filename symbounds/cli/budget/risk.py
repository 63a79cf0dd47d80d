"""The commands on what an attacker can learn."""

from __future__ import annotations

from typing import Annotated

import typer

from symbounds.cli.budget.options import (
    Delta,
    Eps,
    Prior,
    answer,
    show,
)
from symbounds.cli.output import AsJson, Digits, print_json, warn

app = typer.Typer()


@app.command()
def posterior(eps: Eps, prior: Prior = "0.5", digits: Digits = 15, json: AsJson = False) -> None:
    """The most that an attacker's belief can rise to."""
    from symbounds import budget

    answer("greatest posterior", budget.posterior(eps=eps, prior=prior, digits=digits), json)


@app.command()
def eps_for_posterior(
    target: Annotated[str, typer.Option("--target", metavar="NUMBER", help="The most that the belief may rise to.")],
    prior: Prior = "0.5",
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The largest ε that keeps that belief under a target."""
    from symbounds import budget

    answer("ε", budget.eps_for_posterior(target=target, prior=prior, digits=digits), json)


@app.command()
def check_delta(
    delta: Delta,
    people: Annotated[str, typer.Option("-N", metavar="INTEGER", help="The number of people.")],
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """Whether δ is far below 1/N."""
    from symbounds import budget

    found = budget.check_delta(delta=delta, N=people, digits=digits)
    if found.warning:
        warn(found.warning)
    if json:
        print_json(found.to_json())
    else:
        show({"chance that someone may be exposed": found.chance})
