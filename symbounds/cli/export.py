"""The ``export`` command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import symbounds
from symbounds.cli.output import AsJson, announce, print_json, print_text

app = typer.Typer()


class Language(StrEnum):
    coq = "coq"


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="A certificate, as check --certificate saves it.")],
    _to: Annotated[
        Language, typer.Option("--to", metavar="coq", case_sensitive=False, help="The proof assistant.")
    ] = Language.coq,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="The file to write; left out, it is printed.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Run coqc on it first, and write it only if that passes.")
    ] = False,
    timeout: Annotated[str, typer.Option(metavar="SECONDS", help="The time allowed for translating.")] = "120",
    as_json: AsJson = False,
) -> None:
    """Write a certificate as one file that Coq can check.

        symbounds check 'exp(x) >= 1 + x' --certificate proof.json
        symbounds export proof.json --to coq -o proof.v && coqc proof.v

    Its last theorem is the claim. Exits 2, and writes nothing, if it needs a function, a fact or a step that
    has no translation.
    """
    if output is not None and output.resolve() == file.resolve():
        raise symbounds.InputError(f"{output} is the certificate itself: give another name for the Coq file")
    text = symbounds.to_coq(file, output, check=check, timeout=timeout, fork=True)
    if output is not None:
        announce([output], as_json)
        if not as_json:
            print_text(_advice(output, check), wrap=False)
    elif as_json:
        print_json({"coq": text})
    else:
        print(text, end="")


def _advice(output: Path, is_checked: bool) -> str:
    advice = "Coq accepts it." if is_checked else f"Check it with: coqc {output}"
    if not (output.suffix == ".v" and output.stem.isidentifier()):
        advice += " (coqc wants a name of letters, digits and _ that ends in .v, so rename it)"
    return advice
