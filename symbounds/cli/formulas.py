"""What the commands that take a formula, or a bound's name, share."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import symbounds
from symbounds import InputError
from symbounds.cli.output import warn
from symbounds.cli.usage import Command

if TYPE_CHECKING:
    from symbounds import Bound

Name = Annotated[str, typer.Argument(metavar="FORMULA", help="Text or LaTeX, or a bound as `symbounds list` names it.")]
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A variable's value.")]
Where = Annotated[
    list[str] | None,
    typer.Option("--where", metavar="COND", help="Such as '0 < p < 1' or 'P, Q distributions'; may be repeated."),
]
Integers = Annotated[list[str] | None, typer.Option("--int", metavar="VAR", help="A variable that is an integer.")]
Define = Annotated[
    list[str] | None, typer.Option("--define", metavar="DEFINITION", help="Such as 'h(u) := (1+u)*log(1+u) - u'.")
]
ClaimFile = Annotated[
    Path | None, typer.Option("--file", metavar="FILE", help="Use the definitions and variables of this claim file.")
]
Over = Annotated[str | None, typer.Option("--over", metavar="VAR", help="Take the infimum over this variable.")]
Maximise = Annotated[bool, typer.Option("--maximise", "--maximize", help="With --over: the supremum.")]


class FormulaCommand(Command):
    """A command whose argument may begin with a minus sign, as -t*log(t) does, though -t is one of its options."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args == ["-h"]:
            return super().parse_args(ctx, args)
        options = [option for option in self.get_params(ctx) if option.param_type_name == "option"]
        valued = {flag for option in options if not getattr(option, "is_flag", False) for flag in option.opts}
        guarded = [
            f" {word}" if before not in valued and _is_formula(word, valued, has_formula=place > 0) else word
            for place, (before, word) in enumerate(zip(["", *args], args, strict=False))
        ]
        return super().parse_args(ctx, guarded)


def _is_formula(word: str, valued: set[str], *, has_formula: bool) -> bool:
    """-N1000 is an option with its value, and so is any such word after the first."""
    if not re.match(r"-[^-]", word) or word in valued:
        return False
    return word[:2] not in valued or not (has_formula or re.match(r"-.[\d.=]", word))


def read_formula(
    text: str,
    where: list[str] | None = None,
    integers: list[str] | None = None,
    define: list[str] | None = None,
    file: Path | None = None,
    over: str | None = None,
    maximise: bool = False,
) -> Bound:
    """The formula or bound that a command was given. Any doubt about it goes to standard error."""
    found = symbounds.formula(
        text.strip(), where=where, integers=integers, define=define, file=file, over=over, maximise=maximise
    )
    for warning in found.warnings:
        warn(warning)
    return found


def read_parameters(settings: list[str] | None, **options: str | None) -> dict[str, Any]:
    """The parameters that a command was given, by their own options and by --set."""
    from symbounds.support.messages import quoted

    values = {name: value for name, value in options.items() if value is not None}
    for setting in settings or []:
        spelling, equals, value = setting.partition("=")
        name = symbounds.canonical_name(spelling)
        if not (equals and name) or name == "digits":
            raise InputError(f"--set {quoted(setting)} is not allowed: give a parameter and its value, as in sigma=1/2")
        if name in values:
            raise InputError(f"{name} is given twice")
        values[name] = value
    return values
