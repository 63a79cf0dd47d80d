"""The commands that go between noise and (ε, δ), for repeated, sampled and discrete releases."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import symbounds
from symbounds import InputError
from symbounds.cli.budget.options import (
    BatchSize,
    Contributions,
    Delta,
    Epochs,
    Eps,
    Mu,
    Multiplier,
    Noise,
    Records,
    SampleRate,
    Scale,
    Sensitivity,
    Sigma,
    Steps,
    answer,
    warn_about_delta,
)
from symbounds.cli.output import AsJson, Digits, announce, print_blocks, print_json

app = typer.Typer()


@app.command()
def sigma(
    eps: Eps,
    delta: Delta,
    noise: Noise = "gaussian",
    sensitivity: Sensitivity = "1",
    contributions: Contributions = "1",
    count: Steps = None,
    sample_rate: SampleRate = None,
    batch_size: BatchSize = None,
    epochs: Epochs = None,
    people: Records = None,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The least σ of Gaussian noise that is (ε, δ)-DP.

    For DP-SGD, σ is the noise multiplier if the sensitivity is left at 1:

        symbounds budget sigma --eps 3 --delta 1e-7 \\
            --batch-size 256 -N 60000 --epochs 60
    """
    from symbounds import budget

    steps = _steps(count, sample_rate, batch_size, epochs, people, sensitivity)
    found = budget.sigma(eps=eps, delta=delta, noise=noise, contributions=contributions, digits=digits, **steps)
    warn_about_delta(delta, people)
    answer("scale" if "laplace" in noise.casefold() else "σ", found, json)


@app.command()
def epsilon(
    delta: Delta,
    sigma: Sigma = None,
    multiplier: Multiplier = None,
    mu: Mu = None,
    scale: Scale = None,
    noise: Noise = "gaussian",
    sensitivity: Sensitivity = "1",
    contributions: Contributions = "1",
    count: Steps = None,
    sample_rate: SampleRate = None,
    batch_size: BatchSize = None,
    epochs: Epochs = None,
    people: Records = None,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The least ε that the noise gives.

    For DP-SGD:

        symbounds budget epsilon --noise-multiplier 1.1 --delta 1e-7 \\
            --batch-size 256 -N 60000 --epochs 60
    """
    from symbounds import budget

    steps = _steps(count, sample_rate, batch_size, epochs, people, sensitivity)
    sigma = _deviation(sigma, multiplier, sensitivity)
    found = budget.epsilon(
        delta=delta, sigma=sigma, mu=mu, scale=scale, noise=noise, contributions=contributions, digits=digits, **steps
    )
    warn_about_delta(delta, people)
    answer("ε", found, json)


@app.command()
def delta(
    eps: Eps,
    sigma: Sigma = None,
    multiplier: Multiplier = None,
    mu: Mu = None,
    scale: Scale = None,
    noise: Noise = "gaussian",
    sensitivity: Sensitivity = "1",
    contributions: Contributions = "1",
    count: Steps = None,
    sample_rate: SampleRate = None,
    batch_size: BatchSize = None,
    epochs: Epochs = None,
    people: Records = None,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The least δ that the noise gives at ε."""
    from symbounds import budget

    steps = _steps(count, sample_rate, batch_size, epochs, people, sensitivity)
    sigma = _deviation(sigma, multiplier, sensitivity)
    found = budget.delta(
        eps=eps, sigma=sigma, mu=mu, scale=scale, noise=noise, contributions=contributions, digits=digits, **steps
    )
    answer("δ", found, json)


@app.command()
def rdp(
    delta: Delta,
    orders: Annotated[
        list[str] | None, typer.Option("--order", "--alpha", metavar="NUMBER", help="A Rényi order; may be repeated.")
    ] = None,
    divergences: Annotated[
        list[str] | None,
        typer.Option("--divergence", "--tau", metavar="NUMBER", help="One release's divergence at each order."),
    ] = None,
    sigma: Sigma = None,
    multiplier: Multiplier = None,
    sensitivity: Sensitivity = "1",
    count: Steps = None,
    sample_rate: SampleRate = None,
    batch_size: BatchSize = None,
    epochs: Epochs = None,
    people: Records = None,
    digits: Digits = 15,
    json: AsJson = False,
) -> None:
    """The ε that Rényi DP gives, from a curve or from noise."""
    from symbounds import budget

    if len(orders or []) != len(divergences or []):
        raise InputError("give one --divergence for each --order")
    curve = list(zip(orders, divergences, strict=True)) if orders and divergences else None
    steps = _steps(count, sample_rate, batch_size, epochs, people, sensitivity)
    sigma = _deviation(sigma, multiplier, sensitivity)
    found = budget.rdp(delta=delta, curve=curve, sigma=sigma, digits=digits, **steps)
    warn_about_delta(delta, people)
    answer("ε", found, json)


@app.command()
def profile(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Draw it: a .pdf, .svg or .png file.")
    ] = None,
    sigma: Sigma = None,
    multiplier: Multiplier = None,
    mu: Mu = None,
    scale: Scale = None,
    noise: Noise = "gaussian",
    sensitivity: Sensitivity = "1",
    contributions: Contributions = "1",
    count: Steps = None,
    sample_rate: SampleRate = None,
    batch_size: BatchSize = None,
    epochs: Epochs = None,
    people: Records = None,
    json: AsJson = False,
) -> None:
    """The whole (ε, δ) curve, and an attacker's best error rates."""
    from symbounds import budget

    if output is not None:
        symbounds.check_destination(figure=output)
    steps = _steps(count, sample_rate, batch_size, epochs, people, sensitivity)
    sigma = _deviation(sigma, multiplier, sensitivity)
    found = budget.profile(sigma=sigma, mu=mu, scale=scale, noise=noise, contributions=contributions, **steps)
    if output is not None:
        symbounds.plot_privacy(found, path=output)
    if json:
        print_json(found.to_json())
    else:
        print_blocks(found.blocks())
        if output is not None:
            announce([output])


def _deviation(sigma: str | None, multiplier: str | None, sensitivity: str) -> str | None:
    """Taken for σ beside a small clipping norm, a multiplier would give far too small an ε."""
    if multiplier is None:
        return sigma
    if sigma is not None:
        raise InputError("give --sigma or --noise-multiplier, not both")
    if sensitivity != "1":
        raise InputError("--noise-multiplier is already σ divided by the clipping norm: leave --sensitivity out")
    return multiplier


def _steps(*options: str | None) -> dict[str, Any]:
    return dict(zip(("count", "sample_rate", "batch_size", "epochs", "N", "sensitivity"), options, strict=True))
