"""The entry point: gathers the commands, and turns the library's errors into one line and exit status 2."""

import io
import sys
from typing import Annotated

import typer

from symbounds import __version__
from symbounds.cli import answers, axioms, budget, catalogue, check, figures, latex, mechanisms, verify
from symbounds.kernel.errors import SymboundsError

app = typer.Typer(
    help="Certified values, proofs and counterexamples for explicit inequalities.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (check, verify, axioms, catalogue, latex, answers, mechanisms, figures):
    app.add_typer(module.app)
app.add_typer(budget.app, name="budget")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"symbounds {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Typer takes the options that come before a command from this signature."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a terminal without ε or ✓ still gets its answer
            stream.reconfigure(errors="replace")
    try:
        app(prog_name="symbounds")
    except SymboundsError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
