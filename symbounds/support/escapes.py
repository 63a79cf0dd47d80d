r"""LaTeX in double quotes. JSON and TOML read ``\nu`` as a line break and a u, which is another formula."""

import json
import re
from collections.abc import Container

from symbounds.kernel.errors import InputError

# A line break or a tab may well stand before a letter, so these count only where they spell a command.
_N_COMMANDS = """
    u e eq eg ot otin otag i abla leq geq le ge less gtr leqslant geqslant mid sim cong exists parallel prec succ
    subseteq supseteq onumber olimits oindent ewline ewcommand orm ormalsize icefrac um atural
"""
_T_COMMANDS = "au heta imes an anh frac binom ilde o op ag r t iny herefore hinspace hickapprox hicksim"
_ESCAPE = re.compile(
    rf"""(?P<command>
        \\[bfr][A-Za-z]+
        | \\n(?:{"|".join(_N_COMMANDS.split())})(?![A-Za-z])
        | \\t(?:{"|".join(_T_COMMANDS.split())}|(?:ext|riangle)[a-z]*)(?![A-Za-z])
    )
    | \\u000(?P<control>[7bB])(?P<rest>[A-Za-z]+)  # what a program makes of \alpha and \varphi before it writes them
    | (?P<row_end>\\\\[ \t]*\n)
    | (?:\\\\){{2}} | \\. | (?P<dollar>\$)""",
    re.VERBOSE | re.DOTALL,
)
_TOML_TOKEN = re.compile(
    r"""
    \#.*
    | (?P<token>
        (?P<escaped>"{3}(?:[^"\\]|\\[\s\S]|"(?!""))*+"{3,5} | "(?:[^"\\\n]|\\.)*+")
        | '{3}[\s\S]*?'{3,5} | '[^'\n]*+' | [\w-]++
    )(?P<is_key>[ \t]*+=)?""",
    re.VERBOSE,
)


def eaten_command(literal: str, *, prose: bool = False) -> re.Match[str] | None:
    r"""The first command in a double-quoted string, as the file spells it, that would lose its backslash.

    In ``prose``, a line break straight after a word is taken as meant, outside dollars.

    >>> eaten_command(r'"\nu_1 <= u_1"')[0], eaten_command(r'"\\nu <= 1,\nfor x > 0"')
    ('\\nu', None)
    """
    in_formula = False
    for match in _ESCAPE.finditer(literal):
        if match["dollar"]:
            in_formula = not in_formula
        elif match.lastgroup:
            ends_line = match["row_end"] or (match[0][1] == "n" and literal[match.start() - 1] not in ' "({=')
            if in_formula or not (prose and ends_line):
                return match
    return None


def refuse_eaten_json(literal: str, place: str) -> None:
    if match := eaten_command(literal):
        raise InputError(f"{place}: {_explanation(match, 'JSON', 'double each backslash of LaTeX')}")


def refuse_eaten_toml(text: str, source: str, *, prose: Container[str], ignored: Container[str]) -> None:
    """Look through the strings of a valid document. ``prose`` and ``ignored`` are keys whose values aren't formulas."""
    key = ""
    for token in _TOML_TOKEN.finditer(text):
        if token["is_key"]:
            key = token["token"].strip("\"'").casefold()
        if token["escaped"] and key not in ignored and (match := eaten_command(token["escaped"], prose=key in prose)):
            line = text.count("\n", 0, token.start() + match.start()) + 1
            remedy = "put LaTeX in 'single quotes'"
            raise InputError(f"{source}, line {line}: {_explanation(match, 'TOML', remedy)}")


def doubt_about_python_string(text: str) -> str | None:
    r"""A warning for a line break that spells a command, as in Python's "\nu". Any other such character is refused."""
    match = eaten_command(json.dumps(text))
    if match is None or match["row_end"]:
        return None
    command = _command(match)
    remedy = "in Python, write LaTeX as a raw string, r'…'"
    if command[1] != "n":
        raise InputError(f"{command} has lost its backslash; {remedy}")
    return f"a line break and '{command[2:]}' are read as just that, not as {command}; {remedy}"


def _command(match: re.Match[str]) -> str:
    return match[0] if match["command"] else "\\" + ("a" if match["control"] == "7" else "v") + match["rest"]


def _explanation(match: re.Match[str], language: str, remedy: str) -> str:
    if match["row_end"]:
        return rf"in double quotes {language} reads \\ as one backslash, which joins two rows; {remedy}"
    if match["control"]:
        return f"{_command(match)} lost its backslash in the program that wrote the file; use a raw string there"
    escape, rest = match[0][:2], match[0][2:]
    meaning = {"n": "a line break", "t": "a tab"}.get(escape[1])
    reading = f"in double quotes {language} reads {match[0]} as {meaning or 'a control character'} and '{rest}'"
    return f"{reading}; {remedy}" + (f", or put a space after {escape} if {meaning} is meant" if meaning else "")
