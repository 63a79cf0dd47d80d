"""The entry point: gathers the commands, and turns every failure into a message and exit status 2."""

import sys
import traceback
from typing import Annotated, NoReturn

import typer

from symbounds import SymboundsError, __version__
from symbounds.cli import (
    answers,
    axioms,
    budget,
    catalogue,
    check,
    export,
    figures,
    latex,
    mechanisms,
    scan,
    sharpen,
    verify,
)
from symbounds.cli.streams import complain, guarded_streams
from symbounds.cli.usage import Group, gather

_ABOUT = """
Certified values, proofs and counterexamples for explicit inequalities.

    symbounds scan paper.tex
    symbounds check 'log(1+x) <= x' --where 'x > -1'
    symbounds budget sigma --eps 1 --delta 1e-5

Every command exits 2 on bad input, and takes --json.
"""

app = typer.Typer(cls=Group, help=_ABOUT, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
gather(app, "Inequalities", scan.app, check.app, sharpen.app, verify.app, export.app, axioms.app)
gather(app, "Formulas, figures and reports", catalogue.app, latex.app, figures.app)
gather(app, "Privacy", answers.app, mechanisms.app)
app.add_typer(budget.app, name="budget", rich_help_panel="Privacy")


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
    try:
        with guarded_streams():
            app(prog_name="symbounds")
    except SymboundsError as error:
        _fail(f"error: {error}")
    except OSError as error:
        _fail(f"error: the system refused: {error}")
    except MemoryError:
        _fail("error: the system has no more memory to give")
    except Exception:
        _fail(f"{traceback.format_exc()}error: symbounds met a fault of its own, and gave no answer; please report it")


def _fail(message: str) -> NoReturn:
    """Python's own status for an uncaught error is 1, which a script would take for "refuted"."""
    complain(message)
    sys.exit(2)
