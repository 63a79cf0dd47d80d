"""The command ``scan``."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import symbounds
from symbounds import InputError
from symbounds.cli.output import AsJson, Jobs, announce, print_blocks, print_json, progress, warn

app = typer.Typer()


@app.command()
def scan(
    file: Annotated[Path, typer.Argument(help="The main file of a paper, in LaTeX or Markdown.")],
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write one HTML page.")] = None,
    claims: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the steps as a claim file.")] = None,
    brief: Annotated[bool, typer.Option("--brief", help="Print only the steps that fail, and the counts.")] = False,
    timeout: Annotated[str, typer.Option(metavar="SECONDS", help="The time limit of each step.")] = "10",
    jobs: Jobs = None,
    cache: Annotated[bool, typer.Option(help="Read or write the certificates kept beside the paper.")] = True,
    as_json: AsJson = False,
) -> None:
    """Check every step of a paper, and name the lines that are wrong.

    Each is checked under the conditions that the text gives. Exits 1 if a step is refuted or undefined,
    2 on an error, and otherwise 0.
    """
    for output in (html, claims):
        if output is not None and output.suffix.lower() in (".tex", ".sty", ".md", file.suffix.lower() or ".tex"):
            raise InputError(f"{output} looks like a part of the paper, and would be overwritten; choose another name")
    with progress("Scanning") as advance:
        result = symbounds.scan(file, timeout=timeout, jobs=jobs, cache=cache, progress=advance)
    for warning in result.warnings:
        warn(warning)
    if as_json:
        print_json(result.to_json())
    else:
        print_blocks(result.blocks(brief=brief), wrap=False)
    if html is not None:
        result.write_html(html)
    if claims is not None:
        result.write_claims(claims)
    if (html or claims) and not as_json:
        announce(filter(None, (html, claims)))
    raise typer.Exit(0 if result.ok else 1)
