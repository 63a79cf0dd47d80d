"""The ``export`` command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import symbounds
from symbounds.cli.output import print_text

app = typer.Typer()


class Language(StrEnum):
    coq = "coq"


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="A certificate, as check --certificate saves it.")],
    _to: Annotated[Language, typer.Option("--to", case_sensitive=False, help="The proof assistant.")] = Language.coq,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write. Else it is printed.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Run coqc on it first, and write it only if that passes.")
    ] = False,
    timeout: Annotated[str, typer.Option(metavar="SECONDS", help="The time allowed for translating.")] = "120",
) -> None:
    """Write a certificate as one file that Coq can check, whose last theorem is the claim.

    Exits 2, and writes nothing, if it needs a function, a fact or a step that has no translation.
    """
    if output is not None and output.resolve() == file.resolve():
        raise symbounds.InputError(f"{output} is the certificate itself: give another name for the Coq file")
    text = symbounds.to_coq(file, output, check=check, timeout=timeout, fork=True)
    if output is None:
        print(text, end="")
        return
    advice = "Coq accepts it." if check else f"Check it with: coqc {output}"
    if not (output.suffix == ".v" and output.stem.isidentifier()):
        advice += " (coqc wants a name of letters, digits and _ that ends in .v, so rename it)"
    print_text(f"Wrote {output}. {advice}", wrap=False)
