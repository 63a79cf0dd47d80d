"""The ``budget`` commands. Each answer is shown rounded to its safe side."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symbounds.cli.output import AsJson, Digits, print_blocks, print_json, print_text, warn

if TYPE_CHECKING:
    from symbounds.budget import SafeNumber

app = typer.Typer(help="Privacy budgets: noise, composition, risk and plans.", no_args_is_help=True)

Eps = Annotated[str, typer.Option("--eps", metavar="NUMBER", help="The privacy loss ε.")]
Delta = Annotated[str, typer.Option("--delta", metavar="NUMBER", help="δ, from 0 to below 1.")]
Rho = Annotated[str, typer.Option("--rho", metavar="NUMBER", help="The ρ of zero-concentrated DP.")]
Total = Annotated[str, typer.Option("--total", metavar="NUMBER", help="The ε of the whole budget.")]
Count = Annotated[str, typer.Option("--count", metavar="INTEGER", help="How many releases there are.")]
Size = Annotated[str, typer.Option("--size", metavar="INTEGER", help="How many people the group has.")]
Prior = Annotated[str, typer.Option("--prior", metavar="NUMBER", help="The attacker's belief beforehand.")]
Sensitivity = Annotated[
    str, typer.Option("--sensitivity", metavar="NUMBER", help="How far one contribution moves the statistic.")
]
Contributions = Annotated[
    str, typer.Option("--contributions", metavar="INTEGER", help="The most contributions that one person makes.")
]
Mechanism = Annotated[str, typer.Option("--mechanism", metavar="NAME", help="laplace or gaussian.")]
Confidence = Annotated[str, typer.Option("--confidence", metavar="NUMBER", help="How often the error bar holds.")]
Method = Annotated[str, typer.Option("--method", metavar="NAME", help="optimal, basic, advanced or zcdp.")]
People = Annotated[
    str | None, typer.Option("-N", metavar="INTEGER", help="The number of people, to warn if δ is not far below 1/N.")
]

_NOISE, _COMPOSITION, _RISK, _PLANS = "Noise and accuracy", "Composition", "Risk", "Whole budgets"


@app.command(rich_help_panel=_NOISE)
def laplace(
    eps: Eps,
    sensitivity: Sensitivity = "1",
    contributions: Contributions = "1",
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The scale of Laplace noise that is ε-DP."""
    from symbounds import budget

    scale = budget.laplace(eps=eps, sensitivity=sensitivity, contributions=contributions, digits=digits)
    _answer("Laplace scale", scale, json)


@app.command(rich_help_panel=_NOISE)
def sigma(
    eps: Eps,
    delta: Delta,
    sensitivity: Sensitivity = "1",
    contributions: Contributions = "1",
    people: People = None,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The least σ of Gaussian noise that is (ε, δ)-DP."""
    from symbounds import budget

    scale = budget.sigma(eps=eps, delta=delta, sensitivity=sensitivity, contributions=contributions, digits=digits)
    _warn_about_delta(delta, people)
    _answer("σ", scale, json)


@app.command(rich_help_panel=_NOISE)
def epsilon(
    sigma: Annotated[str, typer.Option("--sigma", metavar="NUMBER", help="The noise's standard deviation.")],
    delta: Delta,
    sensitivity: Sensitivity = "1",
    contributions: Contributions = "1",
    people: People = None,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The least ε that Gaussian noise gives."""
    from symbounds import budget

    eps = budget.epsilon(sigma=sigma, delta=delta, sensitivity=sensitivity, contributions=contributions, digits=digits)
    _warn_about_delta(delta, people)
    _answer("ε", eps, json)


@app.command(rich_help_panel=_NOISE)
def error_bar(
    eps: Eps,
    delta: Delta = "0",
    mechanism: Mechanism = "laplace",
    sensitivity: Sensitivity = "1",
    contributions: Contributions = "1",
    confidence: Confidence = "0.95",
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """How far a noisy count may be from the truth."""
    from symbounds import budget

    error = budget.error_bar(
        eps=eps,
        delta=delta,
        mechanism=mechanism,
        sensitivity=sensitivity,
        contributions=contributions,
        confidence=confidence,
        digits=digits,
    )
    _answer("error bar", error, json)


@app.command(rich_help_panel=_NOISE)
def eps_for_error(
    error: Annotated[str, typer.Option("--error", metavar="NUMBER", help="The error bar that is wanted.")],
    delta: Delta = "0",
    mechanism: Mechanism = "laplace",
    sensitivity: Sensitivity = "1",
    contributions: Contributions = "1",
    confidence: Confidence = "0.95",
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The ε that a wanted accuracy needs."""
    from symbounds import budget

    eps = budget.eps_for_error(
        error=error,
        delta=delta,
        mechanism=mechanism,
        sensitivity=sensitivity,
        contributions=contributions,
        confidence=confidence,
        digits=digits,
    )
    _answer("ε", eps, json)


@app.command(rich_help_panel=_NOISE)
def compare_noise(
    eps: Eps,
    delta: Delta,
    count: Count,
    sensitivity: Sensitivity = "1",
    contributions: Contributions = "1",
    people: People = None,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """Laplace or Gaussian noise, for several statistics that share a budget."""
    from symbounds import budget

    found = budget.compare_noise(
        eps=eps, delta=delta, count=count, sensitivity=sensitivity, contributions=contributions, digits=digits
    )
    _warn_about_delta(delta, people)
    if json:
        print_json(found.to_json())
        return
    _show({"Laplace standard deviation": found.laplace, "Gaussian standard deviation": found.gaussian})
    print_text(f"{found.better.title()} noise is better. Gaussian wins from {found.crossover} statistics on.")


@app.command(rich_help_panel=_COMPOSITION)
def compose(
    eps: Eps,
    count: Count,
    delta: Delta = "0",
    method: Method = "optimal",
    compare: Annotated[bool, typer.Option("--compare", help="Show every method.")] = False,
    people: People = None,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The total ε of several ε-DP releases."""
    from symbounds import budget

    methods = budget.COMPOSITION_METHODS if compare else [method]
    totals = {name: budget.compose(eps=eps, count=count, delta=delta, method=name, digits=digits) for name in methods}
    _warn_about_delta(delta, people)
    if not compare:
        _answer("total ε", totals[method], json)
    elif json:
        print_json({name: total.to_json() for name, total in totals.items()})
    else:
        _show({f"{name} total ε": total for name, total in totals.items()})


@app.command(rich_help_panel=_COMPOSITION)
def share(
    total: Total,
    count: Count,
    delta: Delta = "0",
    method: Method = "optimal",
    people: People = None,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The ε that each release may have, given a total."""
    from symbounds import budget

    eps = budget.share(total=total, count=count, delta=delta, method=method, digits=digits)
    _warn_about_delta(delta, people)
    _answer("ε of each release", eps, json)


@app.command(rich_help_panel=_COMPOSITION)
def zcdp(rho: Rho, delta: Delta, people: People = None, digits: Digits = 15, json: AsJson = False) -> None:
    """The ε that ρ-zCDP gives at δ."""
    from symbounds import budget

    eps = budget.zcdp(rho=rho, delta=delta, digits=digits)
    _warn_about_delta(delta, people)
    _answer("ε", eps, json)


@app.command(rich_help_panel=_COMPOSITION)
def rho_for_eps(eps: Eps, delta: Delta, people: People = None, digits: Digits = 15, json: AsJson = False) -> None:
    """The largest ρ that stays within (ε, δ)."""
    from symbounds import budget

    rho = budget.rho_for_eps(eps=eps, delta=delta, digits=digits)
    _warn_about_delta(delta, people)
    _answer("ρ", rho, json)


@app.command(rich_help_panel=_COMPOSITION)
def pure_to_zcdp(
    eps: Eps,
    tight: Annotated[bool, typer.Option("--tight", help="Give ε tanh(ε/2), not ε²/2.")] = False,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The ρ of an ε-DP release."""
    from symbounds import budget

    _answer("ρ", budget.pure_to_zcdp(eps=eps, tight=tight, digits=digits), json)


@app.command(rich_help_panel=_COMPOSITION)
def group(eps: Eps, size: Size, delta: Delta = "0", digits: Digits = 15, json: AsJson = False) -> None:
    """What (ε, δ)-DP guarantees a group."""
    from symbounds import budget

    found = budget.group(eps=eps, size=size, delta=delta, digits=digits)
    if json:
        print_json(found.to_json())
    else:
        _show({"group ε": found.eps, "group δ": found.delta})


@app.command(rich_help_panel=_COMPOSITION)
def group_zcdp(rho: Rho, size: Size, digits: Digits = 15, json: AsJson = False) -> None:
    """What ρ-zCDP guarantees a group."""
    from symbounds import budget

    _answer("group ρ", budget.group_zcdp(rho=rho, size=size, digits=digits), json)


@app.command(rich_help_panel=_RISK)
def posterior(eps: Eps, prior: Prior = "0.5", digits: Digits = 15, json: AsJson = False) -> None:
    """The most that an attacker's belief can rise to."""
    from symbounds import budget

    _answer("greatest posterior", budget.posterior(eps=eps, prior=prior, digits=digits), json)


@app.command(rich_help_panel=_RISK)
def eps_for_posterior(
    target: Annotated[str, typer.Option("--target", metavar="NUMBER", help="The most that the belief may rise to.")],
    prior: Prior = "0.5",
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The largest ε that keeps an attacker's belief under a target."""
    from symbounds import budget

    _answer("ε", budget.eps_for_posterior(target=target, prior=prior, digits=digits), json)


@app.command(rich_help_panel=_RISK)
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
        _show({"chance that someone may be exposed": found.chance})


@app.command(rich_help_panel=_PLANS)
def spend(
    amounts: Annotated[list[str], typer.Argument(metavar="EPS...", help="The ε of each release, in order.")],
    total: Total,
    json: AsJson = False,
) -> None:
    """Draw on a budget in exact arithmetic. Exits 1 if a release is refused."""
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


@app.command(rich_help_panel=_PLANS)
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
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """Divide a budget among releases. Exits 1 over budget.

    The simplest plan is a CSV file with a row a release, given with --eps and --neighbours.

    Its columns: name; mechanism, laplace or gaussian; weight, or a fixed eps.

    It may also have delta, sensitivity, contributions and repeats.

    In TOML, each release is a table with the same keys.
    """
    from symbounds import budget

    planned = budget.plan(file, eps=eps, delta=delta, neighbours=neighbours, N=people, Z=values, digits=digits)
    for warning in planned.warnings:
        warn(warning)
    if json:
        print_json(planned.to_json())
    else:
        print_blocks(planned.blocks())
    raise typer.Exit(0 if planned.within_budget else 1)


def _warn_about_delta(delta: str, people: str | None) -> None:
    from symbounds import budget

    if people is not None and (warning := budget.check_delta(delta=delta, N=people).warning):
        warn(warning)


def _answer(label: str, number: SafeNumber, json: bool) -> None:
    if json:
        print_json(number.to_json())
    else:
        _show({label: number})


def _show(numbers: Mapping[str, SafeNumber]) -> None:
    from symbounds.syntax.write.documents import blocks as b

    width = max(map(len, numbers))
    for label, number in numbers.items():
        remark = "exact" if number.text("down") == number.text("up") else f"rounded {number.side}"
        if str(number) == "inf":
            remark = "no finite value is enough" if number.side == "up" else "any value will do"
        line = b.Paragraph([f"{label:>{width}} = ", b.Emphasis(str(number)), b.Emphasis(f"  ({remark})", "dim")])
        print_blocks([line], wrap=False)
