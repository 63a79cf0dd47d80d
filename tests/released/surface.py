"""Describes what a program can rely on, in the form of the records in frozen/, and finds what a description lost."""

import dataclasses
import inspect
import json
from fractions import Fraction
from importlib import import_module
from pathlib import Path

FROZEN = Path(__file__).parent / "frozen"
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
VARIADIC = ("VAR_POSITIONAL", "VAR_KEYWORD")
OPERATORS = "call getitem iter len contains float int lt le gt ge add sub mul truediv pow neg enter exit"
SPECIAL = {f"__{name}__" for name in OPERATORS.split()} | {"_repr_html_", "_repr_latex_"}


def record(name):
    return json.loads((FROZEN / f"{name}.json").read_text(encoding="utf-8"))


def imported(path):
    """What ``from module import name`` gives."""
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name)


def plain(default):
    """A default as text. One that is the product's own object is only known to be there."""
    simple = default is None or isinstance(default, bool | int | float | str | Fraction | tuple)
    return repr(default) if simple else "..."


def parameters(function):
    return [
        {"name": name, "kind": each.kind.name}
        | ({} if each.default is each.empty else {"default": plain(each.default)})
        for name, each in inspect.signature(function).parameters.items()
    ]


def describe(value):
    if not inspect.isclass(value):
        return {"parameters": parameters(value)} if callable(value) and not inspect.ismodule(value) else {}
    own = [base for base in value.__mro__ if base.__module__.startswith("symbounds")]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    members = {}
    for name in sorted(name for name in names if not name.startswith("_") or name in SPECIAL):
        member = getattr(value, name, None)
        members[name] = {"parameters": parameters(member)} if inspect.isroutine(member) and callable(member) else {}
    found = {"members": members, "bases": [base.__name__ for base in value.__mro__[1:-1]]}
    if dataclasses.is_dataclass(value):
        found["fields"] = [field.name for field in dataclasses.fields(value)]
    if any("__init__" in vars(base) or "__new__" in vars(base) for base in own):
        found["parameters"] = parameters(value)
    return found


def broken_calls(old, new):
    """The ways in which a call that suited the old parameters would fail, or mean something else, with the new."""
    by_name = {each["name"]: each for each in new}
    in_order = [each for each in new if each["kind"] in POSITIONAL]
    matched = []
    for place, was in enumerate(old):
        name, kind = was["name"], was["kind"]
        if kind in VARIADIC:
            now = next((each for each in new if each["kind"] == kind), None)
            if kind == "VAR_POSITIONAL" and len(in_order) > place:
                yield f"a new parameter takes the first of *{name}"
        elif kind == "POSITIONAL_ONLY":
            now = in_order[place] if place < len(in_order) else None
        else:
            now = by_name.get(name)
            if now and now["kind"] not in (kind, "POSITIONAL_OR_KEYWORD"):
                yield f"{name} has become {now['kind']}"
            elif now and kind in POSITIONAL and in_order.index(now) != place:
                yield f"{name} has moved"
        matched.append(now)
        if now is None:
            yield f"{name} is gone"
        elif "default" in was and "default" not in now:
            yield f"{name} has lost its default"
        elif was.get("default", "...") not in ("...", now.get("default")):
            yield f"the default of {name} was {was['default']}, and is {now['default']}"
    for each in new:
        if each not in matched and each["kind"] not in VARIADIC and "default" not in each:
            yield f"{each['name']} is new, and required"


def losses(old, new):
    """What an old description of a name offers, and a new one doesn't."""
    if "parameters" in old:
        yield from broken_calls(old["parameters"], new["parameters"]) if "parameters" in new else ["can't be called"]
    for part in ("bases", "fields", "members"):
        yield from (f"{name} is not among its {part}" for name in old.get(part, ()) if name not in new.get(part, ()))
    for name, member in old.get("members", {}).items():
        yield from (f"{name}: {loss}" for loss in losses(member, new.get("members", {}).get(name, member)))
