"""The commands ``plot`` and ``report``."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import symbounds
from symbounds import InputError
from symbounds.cli.formulas import (
    Define,
    FormulaCommand,
    Integers,
    Maximise,
    Over,
    Where,
    read_formula,
    read_parameters,
)
from symbounds.cli.output import AsJson, Jobs, announce, print_text, progress, warn
from symbounds.cli.verify import Cases, ClaimFiles, Only, SearchTimeout

if TYPE_CHECKING:
    from symbounds import ClaimResult, Verdict

app = typer.Typer()

_CURVES, _MAP, _CLAIM = "Curves", "A map of winners", "A refuted claim"


def _option(*names: str, panel: str | None = None, metavar: str | None = None, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


@app.command(cls=FormulaCommand)
def plot(
    bounds: Annotated[
        list[str] | None, typer.Argument(metavar="FORMULA…", help="Formulas, or bounds as `symbounds list` names them.")
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .pdf, .svg or .png file.")] = Path(
        "figure.pdf"
    ),
    N: Annotated[str | None, _option("-N", metavar="RANGE", help="A number, or a range such as 10:1e6.")] = None,
    Z: Annotated[str | None, _option("-Z", metavar="RANGE", help="The size of the alphabet, likewise.")] = None,
    eps: Annotated[str | None, _option("--eps", metavar="RANGE", help="The privacy parameter ε, likewise.")] = None,
    delta: Annotated[str | None, _option("--delta", metavar="RANGE", help="The δ beside ε, likewise.")] = None,
    rho: Annotated[str | None, _option("--rho", metavar="RANGE", help="The ρ of zCDP, likewise.")] = None,
    mu: Annotated[str | None, _option("--mu", metavar="RANGE", help="The μ of Gaussian DP, likewise.")] = None,
    t: Annotated[str | None, _option("--t", "-t", metavar="RANGE", help="Left out, the best t is found.")] = None,
    settings: Annotated[list[str] | None, _option("--set", metavar="NAME=RANGE", help="Any other parameter.")] = None,
    against: Annotated[str | None, _option(metavar="NAME", help="Vary this, over its usual range.")] = None,
    points: Annotated[int | None, _option(metavar="INTEGER", help="Points along an axis: 200 for curves.")] = None,
    title: Annotated[str | None, _option(metavar="TEXT", help="Replaces the title; $…$ is mathematics.")] = None,
    preset: Annotated[str | None, _option(panel=_CURVES, help="figure1 or figure2, the paper's settings.")] = None,
    worst_case: Annotated[bool | None, _option(panel=_CURVES, help="Draw the true worst case of leakage.")] = None,
    linear: Annotated[bool | None, _option("--linear", panel=_CURVES, help="A linear vertical axis.")] = None,
    labels: Annotated[
        list[str] | None, _option("--label", metavar="TEXT", panel=_CURVES, help="One for each curve, in order.")
    ] = None,
    winners: Annotated[bool, _option("--winners", panel=_MAP, help="Map the least bound over two ranges.")] = False,
    measure: Annotated[str | None, _option(panel=_MAP, help="information (the default) or leakage.")] = None,
    claim: Annotated[str | None, _option(panel=_CLAIM, help="A claim, or the id of one in the ledger.")] = None,
    where: Where = None,
    integers: Integers = None,
    file: Annotated[Path | None, _option(help="A claim file, for its definitions or a claim's id.")] = None,
    define: Define = None,
    over: Over = None,
    maximise: Maximise = False,
    timeout: Annotated[str | None, _option(panel=_CLAIM, metavar="SECONDS", help="The search's time limit.")] = None,
    as_json: AsJson = False,
) -> None:
    """Draw curves, a map of which bound wins, or a refuted claim.

        symbounds plot 'log(1+x)' 'x/(1+x)' --set x=0:4 -o curves.png
        symbounds plot theorem4 theorem5 -N 1000 -Z 2 --eps 1e-4:1 -o bounds.pdf
        symbounds plot --claim 'n^2 <= 2^n' --where 'n >= 1' --int n

    One parameter is a range, START:STOP, and the others are numbers.
    """
    symbounds.check_destination(figure=output)
    shared = _given(points=points, title=title, path=output)
    parameters = read_parameters(settings, N=N, Z=Z, eps=eps, delta=delta, rho=rho, mu=mu, t=t)
    curves = _given(preset=preset, worst_case=worst_case, linear=linear, labels=labels)
    search = _given(where=where, integers=integers, file=file, define=define, timeout=timeout)
    optimum = _given(over=over, maximise=maximise or None)
    if claim is not None:
        _refuse("--claim", curves | optimum | _given(bounds=bounds or None, winners=winners or None, measure=measure))
        refuted = _refuted(claim, **search)
        for warning in refuted.warnings:
            warn(warning)
        _draw("plot_refutation", [refuted], shared | _given(against=against), parameters)
    elif winners:
        _refuse("--winners", curves | search | optimum | _given(against=against))
        _draw("plot_winners", bounds or [], shared | _given(measure=measure), parameters)
    else:
        _refuse("curves; see --claim and --winners", _given(timeout=timeout, measure=measure))
        if not bounds:
            _refuse("the usual bounds; name the formulas to draw", search | optimum)
        formulas = [read_formula(text, where, integers, define, file, over, maximise) for text in bounds or []]
        _draw("plot", formulas, shared | curves | _given(against=against), parameters)
    announce([output], as_json)


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _refuse(kind: str, options: dict[str, Any]) -> None:
    flags = {"bounds": "a bound's name", "integers": "--int", "labels": "--label"}
    for name in options:
        raise InputError(f"{flags.get(name) or '--' + name.replace('_', '-')} doesn't go with {kind}")


def _draw(name: str, subjects: list[Any], options: dict[str, Any], parameters: dict[str, Any]) -> None:
    import inspect

    function = getattr(symbounds, name)
    accepted = inspect.signature(function).parameters
    for clash in sorted(parameters.keys() & accepted.keys()):
        raise InputError(f"--set {clash} is not allowed: that is an option of plot, not a parameter")
    with progress("Plotting") as advance:
        function(*subjects, **options, **parameters, **({"progress": advance} if "progress" in accepted else {}))


def _refuted(claim: str, *, file: Path | None = None, **options: Any) -> Verdict | ClaimResult:
    """A claim has a relation in it, and an id has none."""
    from symbounds import check, verify

    if file is None and not re.fullmatch(r"[\w-]+", claim):
        return check(claim, **options)
    _refuse("the id of a claim", {name: value for name, value in options.items() if name != "timeout"})
    return verify(*([] if file is None else [file]), only=claim, **options)[claim]


@app.command()
def report(
    files: ClaimFiles = None,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write.")] = Path("report"),
    only: Only = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Replaces the ledger's title.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Print the routine steps of proofs too.")] = False,
    cases: Cases = 100,
    timeout: SearchTimeout = "10",
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Verify claims, and write a report in LaTeX and in HTML.

    Certificates and figures are written beside it. Exits 0 once they are written, whatever the verdicts.
    """
    symbounds.check_destination(report=output)
    with progress("Verifying") as advance:
        verification = symbounds.verify(
            *files or (), only=only or (), cases=cases, timeout=timeout, jobs=jobs, progress=advance
        )
    with progress("Typesetting") as advance:
        written = symbounds.write_report(
            verification, output, title=title, paper=not (files or only), full=full, progress=advance
        )
    if not as_json:
        print_text(verification.summary(), "bold green" if verification.ok else "bold red")
    announce(written if as_json else written[:2], as_json)
