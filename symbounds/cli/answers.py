"""The commands that answer how much an algorithm can overfit, and what it takes to overfit little."""

from __future__ import annotations

from typing import Annotated

import typer

from symbounds.cli.output import Alphabet, AsJson, Digits, Epsilon, Records, print_blocks, print_json

app = typer.Typer()

Delta = Annotated[str | None, typer.Option(metavar="NUMBER", help="Beside --eps: the algorithm is (ε, δ)-DP.")]
Rho = Annotated[str | None, typer.Option(metavar="NUMBER", help="The algorithm is ρ-zCDP.")]
Mu = Annotated[str | None, typer.Option(metavar="NUMBER", help="The algorithm is μ-GDP, as Gaussian noise is.")]
Sigma = Annotated[
    str | None, typer.Option(metavar="NUMBER", help="The loss is sub-Gaussian with this σ. For noise, see --mu.")
]
LossRange = Annotated[str | None, typer.Option(metavar="A,B", help="The loss lies between these; 0,1 if not given.")]
Confidence = Annotated[str, typer.Option(metavar="NUMBER", help="The probability with which the gap must hold.")]
Outputs = Annotated[str | None, typer.Option(metavar="NUMBER", help="How many outputs the algorithm has.")]
Flagged = Annotated[bool, typer.Option("--include-flagged", help="Let reconstructed bounds win.")]


@app.command()
def best(
    records: Records = None,
    alphabet: Alphabet = None,
    eps: Epsilon = None,
    delta: Delta = None,
    rho: Rho = None,
    mu: Mu = None,
    sigma: Sigma = None,
    loss_range: LossRange = None,
    confidence: Confidence = "0.95",
    outputs: Outputs = None,
    include_flagged: Flagged = False,
    digits: Digits = 15,
    as_json: AsJson = False,
) -> None:
    """Rank the bounds on how much an algorithm can overfit.

        symbounds best -N 60000 -Z 10 --eps 0.1

    It needs -N, and turns the best bounds into generalization gaps. Privacy is for neighbours that replace a record;
    `budget plan` converts a guarantee for adding or removing one, as DP-SGD's is.
    """
    import symbounds

    found = symbounds.best(
        N=records,
        Z=alphabet,
        eps=eps,
        delta=delta,
        rho=rho,
        mu=mu,
        sigma=sigma,
        loss_range=loss_range,
        confidence=confidence,
        outputs=outputs,
        include_flagged=include_flagged,
        digits=digits,
    )
    if as_json:
        print_json(found.to_json())
    else:
        print_blocks(found.blocks())


@app.command()
def plan(
    gap: Annotated[str, typer.Option(metavar="NUMBER", help="The generalization gap to stay within.")],
    records: Records = None,
    alphabet: Alphabet = None,
    eps: Epsilon = None,
    delta: Delta = None,
    rho: Rho = None,
    mu: Mu = None,
    sigma: Sigma = None,
    loss_range: LossRange = None,
    confidence: Confidence = "0.95",
    expected: Annotated[bool, typer.Option("--expected", help="The target is for |E gen|, not for a tail.")] = False,
    find: Annotated[str | None, typer.Option(metavar="NAME", help="Given N: eps (the default), rho or mu.")] = None,
    outputs: Outputs = None,
    include_flagged: Flagged = False,
    digits: Digits = 15,
    as_json: AsJson = False,
) -> None:
    """Find the sample size, or the ε, that keeps overfitting small.

        symbounds plan --gap 0.05 -Z 10 --eps 0.1

    It gives the least N that certifies the gap; or, given N, the largest ε, ρ or μ. To divide a privacy budget among
    releases, see `budget plan`.
    """
    import symbounds

    found = symbounds.plan(
        gap=gap,
        N=records,
        Z=alphabet,
        eps=eps,
        delta=delta,
        rho=rho,
        mu=mu,
        sigma=sigma,
        loss_range=loss_range,
        confidence=confidence,
        expected=expected,
        find=find,
        outputs=outputs,
        include_flagged=include_flagged,
        digits=digits,
    )
    if as_json:
        print_json(found.to_json())
    else:
        print_blocks(found.blocks(ranked=False))
