"""How every command words its help, and its complaints about the command line."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterable
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from symbounds import InputError
from symbounds.support.messages import nearest_name, quoted, unknown_name

_UsageError: Any = typer.BadParameter.__base__  # Typer gives it no public name
_READERS = {".tex": "scan", ".md": "scan", ".claims.toml": "verify", ".jsonl": "check --batch"}
_NAME_WIDTH = 24


class Command(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        arguments = [each for each in self.params if each.param_type_name == "argument"]
        _write_heading(self, ctx, formatter, " ".join([*map(_argument_usage, arguments), "[OPTIONS]"]))
        _write_sections(formatter, (_entry(each) for each in (*arguments, *_options(self))))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """-h is no option of the parser's, which would find it in a claim such as -cosh(x) < 0."""
        try:
            return super().parse_args(ctx, ["--help"] if args == ["-h"] else args)
        except _UsageError as error:
            raise _complaint(error, ctx) from None

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise InputError(f"{error}{self._other_reader(ctx)}") from None

    def _other_reader(self, ctx: Any) -> str:
        """Advice, if this command was given a file that is another's to read."""
        given = [ctx.params[each.name] for each in self.params if each.param_type_name == "argument"]
        for word in (str(each) for value in given for each in (value if isinstance(value, list | tuple) else [value])):
            for ending, reader in _READERS.items():
                if word.lower().endswith(ending) and reader != self.name:
                    return f"\nFor a {ending} file, try: symbounds {reader} {word.strip()}"
        return ""


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _write_heading(self, ctx, formatter, "COMMAND …")
        commands: dict[str, Any] = dict(self.commands)
        rows = [(each.rich_help_panel, name, _summary(each)) for name, each in commands.items()]
        _write_sections(formatter, [*rows, *map(_entry, _options(self))])
        formatter.write_paragraph()
        formatter.write_text(f"`{ctx.command_path} COMMAND --help` says more.")

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args:
            typer.echo(self.get_help(ctx))
            raise typer.Exit(2)
        if args[0] in ("-h", "help"):
            args = [*args[1:], "--help"]
        try:
            return super().parse_args(ctx, args)
        except _UsageError as error:
            raise _complaint(error, ctx) from None

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in self.commands:
            return super().resolve_command(ctx, args)
        inner = {
            name: f"{group} {name}" for group, each in self.commands.items() for name in getattr(each, "commands", ())
        }
        paths = inner | {name: name for name in self.commands}
        nearest = nearest_name(args[0], paths)
        guess = f"; did you mean '{paths[nearest]}'?" if nearest else "."
        raise InputError(f"unknown command {quoted(args[0])}{guess}\n`{ctx.command_path} --help` lists them.")


def gather(app: typer.Typer, title: str, *parts: typer.Typer) -> None:
    """Add the parts' commands to ``app``, as one section of its help."""
    for command in (command for part in parts for command in part.registered_commands):
        command.rich_help_panel = title
        command.cls = Command if command.cls is TyperCommand else command.cls
        app.registered_commands.append(command)


def unknown_option(flag: str, ctx: Any) -> InputError:
    known = [flag for each in _options(ctx.command) for flag in (*each.opts, *each.secondary_opts)]
    return unknown_name("option", flag, known)


def _complaint(error: Any, ctx: Any) -> InputError:
    text = error.format_message().replace("Value error, ", "").rstrip(".")
    if text.startswith("No such option"):
        return unknown_option(error.option_name, ctx)
    if (missing := getattr(error, "param", None)) is not None and text.startswith("Missing"):
        _, name, meaning = _entry(missing)
        text = f"missing {name}: {meaning[0].lower()}{meaning[1:].removesuffix(' [required]').rstrip('.')}"
    return InputError(f"{text[0].lower()}{text[1:]}.\n`{ctx.command_path} --help` says more.")


def _options(command: Any) -> list[Any]:
    return [each for each in command.params if each.param_type_name == "option"]


def _write_heading(command: Any, ctx: Any, formatter: Any, usage: str) -> None:
    """A paragraph that is indented is an example, and keeps its lines."""
    formatter.write_usage(ctx.command_path, usage)
    for paragraph in inspect.cleandoc(command.help).split("\n\n"):
        formatter.write_paragraph()
        if paragraph.startswith(" "):
            formatter.write(f"{paragraph}\n")
        else:
            formatter.write_text(paragraph)


def _write_sections(formatter: Any, entries: Iterable[tuple[str, str, str]]) -> None:
    sections: dict[str, list[tuple[str, str]]] = {}
    for title, name, meaning in entries:
        sections.setdefault(title, []).append((name, meaning))
    for title, rows in sections.items():
        with formatter.section(title):
            formatter.write_dl(rows, col_max=_NAME_WIDTH)


def _entry(parameter: Any) -> tuple[str, str, str]:
    """Its section, its spellings and its meaning."""
    if parameter.param_type_name == "argument":
        return "Arguments", _placeholder(parameter), parameter.help
    flags = parameter.secondary_opts if parameter.default is True else parameter.opts
    name, meaning = ", ".join(sorted(flags, key=lambda flag: flag.startswith("--"))), parameter.help
    if parameter.default is True:
        meaning = f"Don't {meaning[0].lower()}{meaning[1:]}"
    if not parameter.is_flag:
        name += f" {_placeholder(parameter)}"
        if parameter.required:
            meaning += " [required]"
        elif parameter.default is not None:
            meaning += f" [default: {parameter.default}]"
    return parameter.rich_help_panel or "Options", name, meaning


def _placeholder(parameter: Any) -> str:
    return str(parameter.metavar or parameter.name.strip("_").upper())


def _argument_usage(argument: Any) -> str:
    return _placeholder(argument) if argument.required else f"[{_placeholder(argument)}]"


def _summary(command: Any) -> str:
    return re.sub(r"\s+", " ", command.help.split("\n\n")[0])
