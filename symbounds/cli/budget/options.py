"""What the budget commands share: their options, and how an answer is shown."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from symbounds.cli.output import print_blocks, print_json, warn

if TYPE_CHECKING:
    from symbounds.budget import SafeNumber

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
DeltaEach = Annotated[str, typer.Option("--delta-each", metavar="NUMBER", help="The δ of each release.")]

_SGD = "Sampling (DP-SGD)"
Sigma = Annotated[str | None, typer.Option("--sigma", metavar="NUMBER", help="The noise's standard deviation.")]
Multiplier = Annotated[
    str | None,
    typer.Option(
        "--noise-multiplier",
        metavar="NUMBER",
        help="σ divided by the clipping norm, in place of --sigma and --sensitivity.",
        rich_help_panel=_SGD,
    ),
]
Mu = Annotated[str | None, typer.Option("--mu", metavar="NUMBER", help="The μ of μ-GDP, in place of --sigma.")]
Scale = Annotated[str | None, typer.Option("--scale", metavar="NUMBER", help="The scale of discrete Laplace noise.")]
Noise = Annotated[str, typer.Option("--noise", metavar="NAME", help="gaussian, discrete-gaussian or discrete-laplace.")]
Steps = Annotated[
    str | None,
    typer.Option("--count", "--steps", metavar="INTEGER", help="How many releases or steps; 1 if not given."),
]
SampleRate = Annotated[
    str | None,
    typer.Option(
        "--sample-rate", metavar="NUMBER", help="Each record's chance to be in a batch.", rich_help_panel=_SGD
    ),
]
BatchSize = Annotated[
    str | None,
    typer.Option("--batch-size", metavar="INTEGER", help="The mean size of a batch; needs -N.", rich_help_panel=_SGD),
]
Epochs = Annotated[
    str | None,
    typer.Option("--epochs", metavar="NUMBER", help="Passes over the data, in place of --count.", rich_help_panel=_SGD),
]
Records = Annotated[
    str | None,
    typer.Option(
        "-N", "--dataset-size", metavar="INTEGER", help="The number of records. Warns if δ is not far below 1/N."
    ),
]


def warn_about_delta(delta: str, people: str | None) -> None:
    from symbounds import budget

    if people is not None and (warning := budget.check_delta(delta=delta, N=people).warning):
        warn(warning)


def answer(label: str, number: SafeNumber, json: bool) -> None:
    if json:
        print_json(number.to_json())
    else:
        show({label: number})


def show(numbers: Mapping[str, SafeNumber]) -> None:
    from symbounds.syntax.write.documents import blocks as b

    width = max(map(len, numbers))
    for label, number in numbers.items():
        remark = "exact" if number.text("down") == number.text("up") else f"rounded {number.side}"
        if not number.certified:
            remark = f"rounded {number.side}"
            if number.method != "renyi" and number.lower > 0:
                remark += f"; the truth is at least {number.text('down', min(number.digits, 6))}"
        if str(number) == "inf" and number.certified:
            remark = "no finite value is enough" if number.side == "up" else "any value will do"
        line = b.Paragraph([f"{label:>{width}} = ", b.Emphasis(str(number)), b.Emphasis(f"  ({remark})", "dim")])
        print_blocks([line], wrap=False)
    if notes := dict.fromkeys(note for number in numbers.values() for note in number.notes):
        print_blocks(b.remarks(notes))
