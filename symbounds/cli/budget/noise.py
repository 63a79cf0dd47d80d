"""The commands on one release's noise, and its accuracy."""

from __future__ import annotations

from typing import Annotated

import typer

from symbounds.cli.budget.options import (
    Confidence,
    Contributions,
    Count,
    Delta,
    Eps,
    Mechanism,
    People,
    Sensitivity,
    answer,
    show,
    warn_about_delta,
)
from symbounds.cli.output import AsJson, Digits, print_json, print_text

app = typer.Typer()


@app.command()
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
    answer("Laplace scale", scale, json)


@app.command()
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
    answer("error bar", error, json)


@app.command()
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
    answer("ε", eps, json)


@app.command()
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
    """Laplace or Gaussian noise, for several statistics."""
    from symbounds import budget

    found = budget.compare_noise(
        eps=eps, delta=delta, count=count, sensitivity=sensitivity, contributions=contributions, digits=digits
    )
    warn_about_delta(delta, people)
    if json:
        print_json(found.to_json())
        return
    show({"Laplace standard deviation": found.laplace, "Gaussian standard deviation": found.gaussian})
    print_text(f"{found.better.title()} noise is better. Gaussian wins from {found.crossover} statistics on.")
