"""The commands that hold the bounds against real mechanisms."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Annotated

import typer

from symbounds.cli.output import Alphabet, AsJson, Digits, Epsilon, Records, console, print_json, progress, warn

if TYPE_CHECKING:
    from symbounds.mechanisms import Audit, WorstCase

app = typer.Typer()

_LOOSE = 1e-8


@app.command()
def audit(
    file: Annotated[str, typer.Argument(help="CSV: a row a type, counts in columns n_…, a column an output.")],
    prior: Annotated[
        str | None,
        typer.Option(
            metavar="P,P,…", help="The chance of each symbol, in the order of the n_ columns. Default: equal."
        ),
    ] = None,
    digits: Digits = 15,
    as_json: AsJson = False,
) -> None:
    """A mechanism's true ε, leakage and information, beside every bound that applies."""
    from symbounds import mechanisms

    with warnings.catch_warnings(record=True) as notices, progress("auditing") as report:
        warnings.simplefilter("always", UserWarning)
        found = mechanisms.audit(file, prior=prior, digits=digits, progress=report)
    for notice in notices:
        warn(str(notice.message))
    if as_json:
        print_json(found.to_json())
    else:
        _print_audit(found)


@app.command()
def worst_case(
    records: Records,
    alphabet: Alphabet,
    eps: Epsilon,
    save: Annotated[
        str | None, typer.Option("--save", "-o", metavar="FILE", help="Write the mechanism of the lower end as CSV.")
    ] = None,
    timeout: Annotated[str, typer.Option(metavar="SECONDS", help="How long to go on narrowing the bracket.")] = "15",
    digits: Digits = 15,
    as_json: AsJson = False,
) -> None:
    """Bracket the largest leakage that any ε-DP algorithm has."""
    from symbounds import mechanisms

    with progress("narrowing") as report:
        worst = mechanisms.worst_case(N=records, Z=alphabet, eps=eps, digits=digits, timeout=timeout, progress=report)
    if as_json:
        print_json(worst.to_json())
    else:
        _print_worst_case(worst)
    if save is not None:
        mechanisms.write_mechanism(worst.mechanism(), save)


def _print_audit(found: Audit) -> None:
    from rich import box
    from rich.table import Column, Table

    likelier, rarer, output = found.mechanism.least_private()
    uniform = len(set(found.prior)) == 1
    remarks = {
        "eps": "" if found.eps.upper == 0 else f"at output {str(output)!r}, between the types {likelier} and {rarer}",
        "leakage": "nats" + ("" if all(found.prior) else ", over the types that the prior can give"),
        "information": f"nats, for i.i.d. records from {'the uniform' if uniform else 'this'} prior",
    }
    truths = Table.grid(Column(), Column(style="bold", overflow="fold"), Column(style="dim"), padding=(0, 2))
    for name, value in found.measures.items():
        truths.add_row(name.replace("eps", "ε"), str(value), remarks[name])
    columns = (Column(name, justify="right" if name in found.COLUMNS[2:4] else "left") for name in found.COLUMNS)
    bounds = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
    unbeaten = {"leakage", "information"}
    for row in found.bounds.values():
        style = "yellow" if row.bound.flagged else "bold green" if row.measure in unbeaten else None
        if not row.bound.flagged:
            unbeaten.discard(row.measure)
        bounds.add_row(*row.cells(), style=style)
    screen = console()
    screen.print(found.heading + "\n", style="bold")
    screen.print(truths, bounds)
    screen.print("Bounds on leakage bound information too. Slack is the bound less the true value.", style="dim")
    if any(row.bound.flagged for row in found.bounds.values()):
        screen.print("A flagged bound is reconstructed, or its proof has a gap.", style="dim")


def _print_worst_case(worst: WorstCase) -> None:
    from rich.table import Column, Table

    closed = worst.method == "closed form"
    ends = Table.grid(Column(), Column(style="bold", overflow="fold"), Column(style="dim"), padding=(0, 2))
    ends.add_row("at least", worst.lower.text("down"), "one mechanism leaks this")
    ends.add_row("at most", worst.upper.text("up"), "in closed form" if closed else "by a checked dual solution")
    if not closed:
        loose = worst.width.upper > _LOOSE * worst.upper.value
        ends.add_row("width", worst.width.text("up"), "a longer --timeout may narrow it" if loose else "")
    screen = console()
    screen.print(f"The largest leakage of an ε-DP algorithm, in nats, at {worst.heading}\n", style="bold")
    screen.print(ends)
