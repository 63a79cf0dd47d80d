"""The commands ``check`` and ``replay``."""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import symbounds
from symbounds import InputError, ProofError
from symbounds.cli.formulas import Define, Integers, Where
from symbounds.cli.output import AsJson, Jobs, print_blocks, print_json, print_text, progress, warn
from symbounds.cli.usage import unknown_option

if TYPE_CHECKING:
    from symbounds import Verdict

app = typer.Typer()

_STATUS = {"error": 2, "refuted": 1, "undefined": 1, "unknown": 3, "proved": 0}  # the worst first

Exists = Annotated[
    list[str] | None, typer.Option("--exists", metavar="VAR", help="A variable that need only have some value.")
]
Timeout = Annotated[
    str | None, typer.Option("--timeout", metavar="SECONDS", help="The time limit.", show_default=False)
]
Explain = Annotated[bool, typer.Option("--explain", help="Print the proof, step by step.")]
WrittenOut = Annotated[bool, typer.Option("--written-out", help="Also show the claim with probability as sums.")]


# Unknown options are let through, because a claim may begin with a minus sign.
@app.command(context_settings={"ignore_unknown_options": True})
def check(
    ctx: typer.Context,
    claim: Annotated[list[str] | None, typer.Argument(metavar="CLAIM", help="Plain text or LaTeX, in quotes.")] = None,
    where: Where = None,
    integers: Integers = None,
    exists: Exists = None,
    define: Define = None,
    timeout: Timeout = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the proof or the counterexample here.")
    ] = None,
    batch: Annotated[Path | None, typer.Option(metavar="FILE", help="Check each line of a JSON Lines file.")] = None,
    jobs: Jobs = None,
    explain: Explain = False,
    written_out: WrittenOut = False,
    as_json: AsJson = False,
) -> None:
    """Prove an inequality, or find where it fails.

        symbounds check '(1-p)^n <= exp(-n*p)' --where '0 < p < 1, n >= 1' --int n
        symbounds check 'Var[X] <= 1/4' --where 'X random, 0 <= X <= 1'
        symbounds check 'sum(1/k^2, (k, 1, n)) < 2' --int n

    Exits 0 if proved, 1 if refuted or undefined, 3 if unknown, 2 on bad input. A claim gets 10 seconds by default.
    """
    text, limit = _only_claim(claim or [], ctx), _time_limit(timeout)
    if batch is not None:
        if text is not None or where or integers or exists or certificate or explain or written_out:
            raise InputError(
                "--batch takes each claim from the file: it goes only with --define, --timeout, --jobs and --json"
            )
        raise typer.Exit(_check_batch(batch, limit | {"define": define}, jobs, as_json or not sys.stdout.isatty()))
    if text is None:
        raise InputError("give a claim, such as: symbounds check 'log(1+x) <= x' --where 'x > -1'; or --batch FILE")
    verdict = symbounds.check(text, where=where, integers=integers, exists=exists, define=define, fork=True, **limit)
    _save_certificate(verdict, certificate)
    _show(verdict, as_json, explain=explain, written_out=written_out)
    raise typer.Exit(_STATUS[verdict.verdict])


@app.command()
def replay(
    file: Annotated[Path, typer.Argument(help="A certificate, as check --certificate saves it.")],
    claim: Annotated[str | None, typer.Option(help="Also require that it proves this very claim.")] = None,
    where: Where = None,
    integers: Integers = None,
    exists: Exists = None,
    define: Define = None,
    timeout: Timeout = None,
    explain: Explain = False,
    written_out: WrittenOut = False,
    as_json: AsJson = False,
) -> None:
    """Check a certificate again, with the kernel alone.

    Exits 0 if it is valid, 1 if it doesn't check, 2 if it can't be read. It gets 120 seconds by default.
    """
    if claim is None and (where or integers or exists or define):
        raise InputError("--where, --int, --exists and --define describe a claim: give it with --claim")
    try:
        verdict = symbounds.replay(
            file,
            claim=claim,
            where=where,
            integers=integers,
            exists=exists,
            define=define,
            fork=True,
            **_time_limit(timeout),
        )
    except ProofError as error:
        for doubt in getattr(error, "__notes__", ()):
            warn(doubt)
        if as_json:
            print_json({"valid": False, "reason": str(error)})
        else:
            print_text(f"✗ the certificate is not accepted: {error}", "red", wrap=False)
        raise typer.Exit(1) from None
    _show(verdict, as_json, explain=explain, written_out=written_out, replayed=True)


def _only_claim(arguments: list[str], ctx: typer.Context) -> str | None:
    for argument in arguments:
        if option := re.fullmatch(r"(--[a-z][-_a-z]+)(=[^=].*)?|(-[a-zA-Z]+)", argument):
            raise unknown_option(option[1] or option[3], ctx)
    if len(arguments) > 1:
        raise InputError(f"expected one claim, not {len(arguments)}: quote it, and put --where before each condition")
    return arguments[0] if arguments else None


def _time_limit(timeout: str | None) -> dict[str, Any]:
    return {} if timeout is None else {"timeout": timeout}


def _save_certificate(verdict: Verdict, path: Path | None) -> None:
    if path is not None and verdict.certificate is not None:
        symbounds.write_certificate(verdict.certificate, path)
    elif path is not None:
        warn(f"{path} was not written: an unknown verdict has no certificate")


def _show(verdict: Verdict, as_json: bool, *, explain: bool, written_out: bool, replayed: bool = False) -> None:
    for warning in verdict.warnings:
        warn(warning)
    if as_json:
        document = verdict.to_json() | ({"written_out": verdict.written_out()} if written_out else {})
        if explain and verdict.certificate is not None:
            from symbounds import explain as explained

            document["explanation"] = explained(verdict.certificate).text()
        print_json({"valid": True, **document} if replayed else document)
    else:
        print_blocks(verdict.blocks(proof=explain, replayed=replayed, written_out=written_out), wrap=False)


def _check_batch(path: Path, options: dict[str, Any], jobs: int | None, as_json: bool) -> int:
    tally, held = Counter[str](), []
    with (
        progress("Checking") as advance,
        closing(symbounds.check_batch(path, jobs=jobs, progress=advance, **options)) as results,
    ):
        for result in results:
            tally[result["verdict"]] += 1
            if sys.stdout.isatty():
                held.append(result)  # printed once the progress bar has left the screen
            else:
                print(json.dumps(result), flush=True)
    for result in held:
        (print_json if as_json else _print_row)(result)
    print(", ".join(f"{tally[kind]} {kind}" for kind in reversed(_STATUS) if tally[kind]), file=sys.stderr)
    return next(status for kind, status in _STATUS.items() if tally[kind])


def _print_row(result: dict[str, Any]) -> None:
    from symbounds.syntax.write.documents import blocks as b

    at = ", ".join(f"{name} = {value}" for name, value in result.get("witness", {}).items())
    lines = [
        ("read as", result.get("statement", "")),
        ("at", at),
        ("note", result.get("reason", "")),
        *(("warning", text) for text in result.get("warnings", ())),
    ]
    head = b.verdict_line(result["verdict"], f"{result['id']}  ({result['seconds']:.2f} s)")
    print_blocks([head, b.Facts(lines)], wrap=False)
