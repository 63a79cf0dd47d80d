"""The commands ``verify`` and ``show``."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symbounds.cli.output import AsJson, print_json, progress, warn
from symbounds.kernel.errors import InputError

if TYPE_CHECKING:
    from symbounds.bounds.bound import Bound
    from symbounds.bounds.mixtures import MixtureBound
    from symbounds.claims.ledgers import Ledger
    from symbounds.claims.results import ClaimResult, Verification
    from symbounds.claims.verification import Options

app = typer.Typer()


@app.command()
def verify(
    files: Annotated[list[Path] | None, typer.Argument(help="TOML claim files, or Python modules of claims.")] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="ID", help="Just this claim; may be repeated.")] = None,
    cases: Annotated[int, typer.Option(help="Generated cases for each statement; 0 draws none.")] = 100,
    timeout: Annotated[str, typer.Option(metavar="SECONDS", help="The time limit of each search.")] = "10",
    jobs: Annotated[int | None, typer.Option(help="Processes; one a core if not given.")] = None,
    reprove: Annotated[bool, typer.Option("--reprove", help="Rebuild the stored certificates.")] = False,
    frozen: Annotated[bool, typer.Option("--frozen", help="Fail if a certificate is missing or stale.")] = False,
    store: Annotated[bool, typer.Option(help="Keep new certificates beside the claim file.")] = True,
    as_json: AsJson = False,
) -> None:
    """Prove, refute and test a ledger of claims: your files, or else the bundled one.

    Exits 0 if every claim meets its recorded expectation, a recorded refutation included, 1 if not, and 2 on an error.
    """
    from symbounds.claims.ledgers import load_ledgers
    from symbounds.claims.verification import Options
    from symbounds.cli.ledger_view import print_verification
    from symbounds.syntax.read.timeouts import read_timeout

    options = Options(
        only=only or (),
        cases=cases,
        timeout=read_timeout(timeout),
        jobs=jobs,
        reprove=reprove,
        frozen=frozen,
        store=store,
    )
    verification = verify_with_progress(load_ledgers(files or ()), options)
    if as_json:
        print_json(verification.to_json())
    else:
        print_verification(verification, abridged=not (files or only))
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
    """Show a bound, or a claim with its proof, its counterexample or its premises."""
    from symbounds.bounds.catalogue import CATALOGUE
    from symbounds.bounds.mixtures import MIXTURE_BOUNDS
    from symbounds.claims.ledgers import load_ledgers
    from symbounds.claims.verification import Options
    from symbounds.support.messages import unknown_name

    if latex and as_json:
        raise InputError("choose one of --latex and --json")
    ledgers = load_ledgers([] if file is None else [file])
    bounds: dict[str, Bound | MixtureBound] = {**CATALOGUE, **MIXTURE_BOUNDS} if file is None else {}
    ids = [claim.id for ledger in ledgers for claim in ledger.claims]
    bound, claim = _among(name, list(bounds)), _among(name, ids)
    if bound is None and claim is None:
        raise unknown_name("bound or claim", name, dict.fromkeys([*bounds, *ids]))
    result = None if claim is None else verify_with_progress(ledgers, Options(only=[claim]))[claim]
    _show(bounds.get(bound or ""), result, latex=latex, full=full, as_json=as_json)


def _among(name: str, known: list[str]) -> str | None:
    """Bounds are written ball_sum and claims ball-sum; either spelling finds both."""
    return next((each for each in (name, name.replace("-", "_"), name.replace("_", "-")) if each in known), None)


def verify_with_progress(ledgers: list[Ledger], options: Options) -> Verification:
    from symbounds.bounds.names import NAMES
    from symbounds.claims.verification import verify_ledgers

    with progress("Verifying") as advance:
        verification = verify_ledgers(ledgers, NAMES, options, progress=advance)
    for warning in verification.warnings:
        warn(warning)
    return verification


def _show(
    bound: Bound | MixtureBound | None, result: ClaimResult | None, *, latex: bool, full: bool, as_json: bool
) -> None:
    from symbounds.cli.catalogue import bound_json, print_bound
    from symbounds.cli.ledger_view import claim_latex, print_claim

    if as_json:
        document = {} if bound is None else {"bound": bound_json(bound)}
        print_json(document | ({} if result is None else {"claim": result.to_json()}))
    elif latex:
        pieces = [] if bound is None else [rf"\[ {bound.latex()} \]"]
        print("\n\n".join(pieces + ([] if result is None else [claim_latex(result, full=full)])))
    else:
        if bound is not None:
            print_bound(bound)
        if result is not None:
            print_claim(result, full=full)
