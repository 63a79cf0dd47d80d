"""Describes what a program can rely on, in the form of the records in frozen/, and finds what a description lost."""

import dataclasses
import hashlib
import inspect
import json
from fractions import Fraction
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

import typer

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


def shape(document, path=""):
    """The place of each value in a JSON document, with its type. A list's items share one place."""
    found = {f"{path}:{type(document).__name__}"} if document is not None else {f"{path}:"}
    if isinstance(document, dict):
        found = found.union(*(shape(value, f"{path}.{key}") for key, value in document.items()))
    elif isinstance(document, list):
        found = found.union(*(shape(item, f"{path}[]") for item in document))
    return found


def lost_keys(released, document):
    """A key keeps its type, though one that was null may gain a value."""
    places = shape(document)
    places |= {place.rpartition(":")[0] + ":" for place in places}
    return sorted(set(released) - places)


def documents(output):
    """The one JSON document that a command printed, or a batch's list of them."""
    try:
        return json.loads(output)
    except ValueError:
        return [json.loads(line) for line in output.splitlines()]


def result_of(expression):
    import symbounds

    return eval(expression, {name: getattr(symbounds, name) for name in symbounds.__all__})


def command_at(words):
    """The command that these words name, as the installed program defines it, and the words left over."""
    (script,) = entry_points(group="console_scripts", name="symbounds")
    command, words = typer.main.get_command(import_module(script.module).app), list(words)
    while words and hasattr(command, "get_command"):
        command = command.get_command(typer.Context(command), name := words.pop(0))
        assert command is not None, f"there is no command {name}"
    return command, words


def describe_command(command):
    arguments, flags = [], {}
    for each in command.params:
        about = {"required": each.required, "repeats": each.multiple or each.nargs == -1}
        if each.param_type_name == "argument":
            arguments.append(about)
        else:
            about |= {"values": 0 if each.is_flag else each.nargs, "default": plain(each.default)}
            flags |= dict.fromkeys([*each.opts, *each.secondary_opts], about)
    return {"arguments": arguments, "flags": flags}


def broken_command_lines(old, new):
    """The ways in which a line that suited the old command would be refused, or mean something else, with the new."""
    before, after = ({**dict(enumerate(each["arguments"])), **each["flags"]} for each in (old, new))
    for name, was in before.items():
        if (now := after.get(name)) is None:
            yield f"{name} is gone"
        elif was.get("values") != now.get("values") or was["repeats"] > now["repeats"]:
            yield f"{name} takes other values"
        elif "None" not in (defaults := {was.get("default"), now.get("default")}) and len(defaults) > 1:
            yield f"{name} has another default"  # None leaves the default to the command's own code
    for name, now in after.items():
        if now["required"] and not before.get(name, {}).get("required"):
            yield f"{name} has become required"


def contents(certificate):
    """What a certificate says, in a form that depends on neither the printer nor the stored format."""

    def spelt(term):
        leaf = term.value if term.op == "num" else term.name if term.op in ("int", "real") else ""
        return f"{term.op}({leaf}{','.join(map(spelt, term.args))})"

    statement = certificate.statement
    parts = [statement.hypotheses, statement.conclusions, statement.exists, *certificate.point.items()]
    text = ";".join(" ".join(map(spelt, terms)) for terms in parts)
    return [certificate.verdict, len(certificate.proof), hashlib.sha256(text.encode()).hexdigest()[:16]]
