"""The commands ``verify`` and ``show``."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import symbounds
from symbounds import InputError
from symbounds.cli.output import AsJson, Jobs, print_blocks, print_json, progress, warn

if TYPE_CHECKING:
    from symbounds import Bound, ClaimResult, MixtureBound

app = typer.Typer()

ClaimFiles = Annotated[
    list[Path] | None,
    typer.Argument(metavar="FILE…", help="TOML claim files or Python modules; left out, the bundled ledger."),
]
Only = Annotated[list[str] | None, typer.Option(metavar="ID", help="Just this claim; may be repeated.")]
Cases = Annotated[int, typer.Option(metavar="INTEGER", help="Generated cases for each statement; 0 draws none.")]
SearchTimeout = Annotated[str, typer.Option(metavar="SECONDS", help="The time limit of each search.")]


@app.command()
def verify(
    files: ClaimFiles = None,
    only: Only = None,
    cases: Cases = 100,
    timeout: SearchTimeout = "10",
    jobs: Jobs = None,
    reprove: Annotated[bool, typer.Option("--reprove", help="Rebuild the stored certificates.")] = False,
    frozen: Annotated[bool, typer.Option("--frozen", help="Fail if a certificate is missing or stale.")] = False,
    store: Annotated[bool, typer.Option(help="Keep new certificates beside the claim file.")] = True,
    unfold: Annotated[bool, typer.Option("--all", help="List every claim of a long ledger, as it was read.")] = False,
    as_json: AsJson = False,
) -> None:
    """Prove, refute and test your claim files, or the bundled paper.

    A claim file, such as paper.claims.toml, is like this; `scan --claims` writes one:

        version = 1
        [[claims]]
        id = "tangent"
        claim = "log(x) <= x - 1"
        where = "x > 0"

    Exits 0 if every claim meets its recorded expectation, a recorded refutation included, 1 if not, and 2 on an error.
    """
    with progress("Verifying") as advance:
        verification = symbounds.verify(
            *files or (),
            only=only or (),
            cases=cases,
            timeout=timeout,
            jobs=jobs,
            reprove=reprove,
            frozen=frozen,
            store=store,
            progress=advance,
        )
    for warning in verification.warnings:
        warn(warning)
    if as_json:
        print_json(verification.to_json())
    else:
        print_blocks(verification.blocks(abridged=not (files or only), folded=not (unfold or only)))
    if verification.storage_failed:
        raise InputError("the disk would not take the certificates; make room, or pass --no-store")
    raise typer.Exit(0 if verification.ok else 1)


@app.command()
def show(
    name: Annotated[str, typer.Argument(help="A bound of the catalogue, or the id of a claim.")],
    file: Annotated[Path | None, typer.Option(help="Look for the claim in this file.")] = None,
    latex: Annotated[bool, typer.Option("--latex", help="Print the claim and its proof as LaTeX.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Print the routine steps of a proof too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a bound, or a claim with its proof or its counterexample."""
    if latex and as_json:
        raise InputError("choose one of --latex and --json")
    with progress("Verifying") as advance:
        bound, result = symbounds.look_up(name, file=file, progress=advance)
    _show(bound, result, latex=latex, full=full, as_json=as_json)


def _show(
    bound: Bound | MixtureBound | None, result: ClaimResult | None, *, latex: bool, full: bool, as_json: bool
) -> None:
    from symbounds.cli.catalogue import bound_json
    from symbounds.syntax.write.documents.latex import latex_body

    if as_json:
        document = {} if bound is None else {"bound": bound_json(bound)}
        print_json(document | ({} if result is None else {"claim": result.to_json()}))
        return
    claim = [] if result is None else result.blocks(proofs=True, full=full)
    if latex:
        formula = "" if bound is None else rf"\[ {bound.latex()} \]"
        print("\n\n".join(filter(None, [formula, latex_body(claim)])))
    else:
        print_blocks(claim if bound is None else [*bound.blocks(), *claim])
