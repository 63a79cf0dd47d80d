"""Writes the reference part of notes/api.md from the docstrings: `make api`, or `python -m tests.reference`."""

import dataclasses
import inspect
from functools import cached_property
from importlib import import_module

from tests.helpers import ROOT

PAGE = ROOT / "notes" / "api.md"
MODULES = ("symbounds", "symbounds.budget", "symbounds.mechanisms", "symbounds.mechanisms.strategies")
MARK = "<!-- `make api` writes the rest of this page from the docstrings. -->\n"
# A constant has no docstring of its own.
CONSTANTS = {
    "CATALOGUE": "Each `Bound` of [the catalogue](catalogue.md), by name.",
    "MIXTURE_BOUNDS": "Each `MixtureBound`, by name.",
    "COMPOSITION_METHODS": "The values that `method` takes in `compose` and `share`.",
}


def page():
    lines = [PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK]
    for module in map(import_module, MODULES):
        lines.append(f"## {module.__name__}\n")
        for name in sorted(module.__all__, key=lambda name: (name.lower(), name)):
            if not inspect.ismodule(value := getattr(module, name)):
                lines += [f"### `{name}`\n", *(f"{paragraph}\n" for paragraph in entry(name, value) if paragraph)]
    return "\n".join(lines)


def entry(name, value):
    if not callable(value):
        return [CONSTANTS[name]]
    if not inspect.isclass(value):
        return [f"`{name}{parameters(value)}`", prose(value)]
    bases = ", ".join(f"`{base.__name__}`" for base in value.__bases__ if base not in (object, tuple))
    call = "" if issubclass(value, BaseException) else f"`{name}{parameters(value)}`"
    return [call, prose(value), bases and f"A kind of {bases}.", "\n".join(members(value))]


def members(kind):
    """Methods and properties, and the fields that the constructor doesn't show."""
    if dataclasses.is_dataclass(kind):
        shown = inspect.signature(kind).parameters
        yield from (
            f"- `.{each.name}`" for each in dataclasses.fields(kind) if each.name not in shown and each.name[0] != "_"
        )
    for name, member in sorted(vars(kind).items()):
        is_property = isinstance(member, property | cached_property)
        if not name.startswith("_") and (is_property or inspect.isroutine(member)):
            call = "" if is_property else parameters(getattr(kind, name), method=inspect.isfunction(member))
            about = " ".join(prose(member).split())
            yield f"- `.{name}{call}`" + (about and f": {about}")


def parameters(function, *, method=False):
    """The signature without its types, and with no address of an object in it."""
    listed = list(inspect.signature(function).parameters.values())[method:]
    plain = [each.replace(annotation=each.empty, default=default(each.default)) for each in listed]
    return str(inspect.Signature(plain)).replace("=Ellipsis", "=…")


def default(value):
    return value if value is inspect.Parameter.empty or not (callable(value) or "<" in repr(value)) else ...


def prose(value):
    """A docstring up to its examples, as Markdown."""
    return inspect.cleandoc(value.__doc__ or "").partition(">>>")[0].strip().replace("``", "`")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
