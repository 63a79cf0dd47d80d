"""The commands that add up guarantees."""

from __future__ import annotations

from typing import Annotated

import typer

from symbounds.cli.budget.options import (
    Count,
    Delta,
    DeltaEach,
    Eps,
    Method,
    People,
    Rho,
    Size,
    Total,
    answer,
    show,
    warn_about_delta,
)
from symbounds.cli.output import AsJson, Digits, print_json

app = typer.Typer()


@app.command()
def compose(
    eps: Eps,
    count: Count,
    delta: Delta = "0",
    delta_each: DeltaEach = "0",
    method: Method = "optimal",
    compare: Annotated[bool, typer.Option("--compare", help="Show every method.")] = False,
    people: People = None,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The total ε of releases that are each ε-DP or (ε, δ)-DP."""
    from symbounds import budget

    methods = budget.COMPOSITION_METHODS if compare else [method]
    totals = {
        name: budget.compose(eps=eps, count=count, delta=delta, delta_each=delta_each, method=name, digits=digits)
        for name in methods
    }
    warn_about_delta(delta, people)
    if not compare:
        answer("total ε", totals[method], json)
    elif json:
        print_json({name: total.to_json() for name, total in totals.items()})
    else:
        show({f"{name} total ε": total for name, total in totals.items()})


@app.command()
def share(
    total: Total,
    count: Count,
    delta: Delta = "0",
    delta_each: DeltaEach = "0",
    method: Method = "optimal",
    people: People = None,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The ε that each release may have, given a total."""
    from symbounds import budget

    eps = budget.share(total=total, count=count, delta=delta, delta_each=delta_each, method=method, digits=digits)
    warn_about_delta(delta, people)
    answer("ε of each release", eps, json)


@app.command()
def zcdp(rho: Rho, delta: Delta, people: People = None, digits: Digits = 15, json: AsJson = False) -> None:
    """The ε that ρ-zCDP gives at δ."""
    from symbounds import budget

    eps = budget.zcdp(rho=rho, delta=delta, digits=digits)
    warn_about_delta(delta, people)
    answer("ε", eps, json)


@app.command()
def rho_for_eps(eps: Eps, delta: Delta, people: People = None, digits: Digits = 15, json: AsJson = False) -> None:
    """The largest ρ that stays within (ε, δ)."""
    from symbounds import budget

    rho = budget.rho_for_eps(eps=eps, delta=delta, digits=digits)
    warn_about_delta(delta, people)
    answer("ρ", rho, json)


@app.command()
def pure_to_zcdp(
    eps: Eps,
    tight: Annotated[bool, typer.Option("--tight", help="Give ε tanh(ε/2), not ε²/2.")] = False,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The ρ of an ε-DP release."""
    from symbounds import budget

    answer("ρ", budget.pure_to_zcdp(eps=eps, tight=tight, digits=digits), json)


@app.command()
def group(eps: Eps, size: Size, delta: Delta = "0", digits: Digits = 15, json: AsJson = False) -> None:
    """What (ε, δ)-DP guarantees a group."""
    from symbounds import budget

    found = budget.group(eps=eps, size=size, delta=delta, digits=digits)
    if json:
        print_json(found.to_json())
    else:
        show({"group ε": found.eps, "group δ": found.delta})


@app.command()
def group_zcdp(rho: Rho, size: Size, digits: Digits = 15, json: AsJson = False) -> None:
    """What ρ-zCDP guarantees a group."""
    from symbounds import budget

    answer("group ρ", budget.group_zcdp(rho=rho, size=size, digits=digits), json)
