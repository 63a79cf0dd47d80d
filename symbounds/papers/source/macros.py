"""The commands that define macros, and how a macro takes its arguments."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from symbounds.papers.source.tokens import Stream, Token, text_of, tokenize

FROZEN = -1  # the depth of a token that \let took before it was redefined, and so is never expanded


@dataclass(frozen=True)
class Parameter:
    """``kind`` is as in xparse: m mandatory, o optional, s a star, u up to a token; or t, a token to pass over."""

    kind: str
    default: tuple[Token, ...] = ()


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...]
    parameters: tuple[Parameter, ...] = ()
    is_delimiter: bool = False  # so that a star or a size may come first

    def expansion(self, call: Token, stream: Stream) -> list[Token]:
        if self.is_delimiter and not stream.accept("*"):
            stream.optional()
        taken = (_argument(parameter, call, stream) for parameter in self.parameters)
        arguments = [argument for argument in taken if argument is not None]
        tokens: list[Token] = []
        for token in self.body:
            if token.text == "##":
                tokens.append(call.respelled("#"))
            elif token.text[0] == "#" and token.text[1:]:
                tokens += arguments[int(token.text[1]) - 1] if int(token.text[1]) <= len(arguments) else []
            elif tokens and tokens[-1].text == "#" and token.text.isdigit():
                tokens[-1] = call.respelled("#" + token.text)
            else:
                depth = FROZEN if token.depth == FROZEN else call.depth + 1
                tokens.append(Token(token.text, call.file, call.line, depth))
        return tokens


def _argument(parameter: Parameter, call: Token, stream: Stream) -> list[Token] | None:
    match parameter.kind:
        case "o":
            given = stream.optional()
            default = [Token(token.text, call.file, call.line, call.depth + 1) for token in parameter.default]
            return default if given is None else given
        case "s":
            return [call.respelled(r"\BooleanTrue" if stream.accept("*") else r"\BooleanFalse")]
        case "u":
            return stream.until(parameter.default[0].text)
        case "t":
            stream.accept(parameter.default[0].text)
            return None
    return stream.argument()


Definitions = Iterator[tuple[str, Macro]]


def _name(stream: Stream) -> str:
    stream.accept("*")
    return text_of(stream.argument())


def _counted(stream: Stream) -> tuple[Parameter, ...]:
    """As in [2][default]."""
    count, default = text_of(stream.optional() or []), stream.optional()
    parameters = [Parameter("m")] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    return tuple(parameters if default is None else [Parameter("o", tuple(default)), *parameters[1:]])


def _command(stream: Stream) -> Definitions:
    name, parameters = _name(stream), _counted(stream)
    yield name, Macro(tuple(stream.argument()), parameters)


def _environment(stream: Stream) -> Definitions:
    name, parameters = _name(stream), _counted(stream)
    yield f"begin {name}", Macro(tuple(stream.argument()), parameters)
    yield f"end {name}", Macro(tuple(stream.argument()))


def _def(stream: Stream) -> Definitions:
    name = text_of(stream.argument())
    parameters: list[Parameter] = []
    for token in stream.until("{"):
        if token.text.startswith("#"):
            parameters.append(Parameter("m"))
        elif token.text != " " and parameters and parameters[-1].kind == "m":
            parameters[-1] = Parameter("u", (token,))
        elif token.text != " ":
            parameters.append(Parameter("t", (token,)))
    yield name, Macro(tuple(stream.until("}")), tuple(parameters))


def _operator(stream: Stream) -> Definitions:
    name = _name(stream)
    yield name, Macro((Token(r"\operatorname"), Token("{"), *stream.argument(), Token("}")))


def _delimited(left: list[Token], body: list[Token], right: list[Token]) -> list[Token]:
    return [Token(r"\left"), *(left or [Token(".")]), *body, Token(r"\right"), *(right or [Token(".")])]


def _delimiter(stream: Stream) -> Definitions:
    name, left, right = _name(stream), stream.argument(), stream.argument()
    yield name, Macro(tuple(_delimited(left, [Token("#1")], right)), (Parameter("m"),), is_delimiter=True)


def _delimiter_with_body(stream: Stream) -> Definitions:
    name, parameters = _name(stream), _counted(stream)
    left, right, body = (stream.argument() for _ in range(3))
    yield name, Macro(tuple(_delimited(left, body, right)), parameters, is_delimiter=True)


def _delimiter_with_ends(stream: Stream) -> Definitions:
    name, parameters = _name(stream), _counted(stream)
    before, left, right, after, body = (stream.argument() for _ in range(5))
    yield name, Macro((*before, *_delimited(left, body, right), *after), parameters, is_delimiter=True)


def _document_command(stream: Stream) -> Definitions:
    """One with a kind of argument that we don't know stays undefined."""
    name, kinds, body = _name(stream), Stream(stream.argument()), stream.argument()
    parameters = []
    while kinds:
        kind = kinds.take().text
        if kind in ("o", "O"):
            default = kinds.argument() if kind == "O" else tokenize(r"\NoValue", "")
            parameters.append(Parameter("o", tuple(default)))
        elif kind in ("m", "s"):
            parameters.append(Parameter(kind))
        elif kind not in " +!":
            return
    yield name, Macro(tuple(body), tuple(parameters))


DEFINERS: dict[str, Callable[[Stream], Definitions]] = {
    **dict.fromkeys([r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"], _command),
    **dict.fromkeys([r"\newrobustcmd", r"\renewrobustcmd"], _command),
    **dict.fromkeys([r"\newenvironment", r"\renewenvironment"], _environment),
    **dict.fromkeys([r"\def", r"\gdef", r"\edef", r"\xdef"], _def),
    **{rf"\{verb}DocumentCommand": _document_command for verb in ("New", "Renew", "Provide", "Declare")},
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _delimiter,
    r"\DeclarePairedDelimiterX": _delimiter_with_body,
    r"\DeclarePairedDelimiterXPP": _delimiter_with_ends,
}
