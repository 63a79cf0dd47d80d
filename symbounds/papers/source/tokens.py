"""TeX's tokens, each with the place where it was written."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

PARAGRAPH = r"\par"
DIRECTIVE = "%"  # begins the text of a token that is an author's comment to us

_UNREAD = "verbatim|Verbatim|lstlisting|minted|comment|filecontents|alltt"
_TOKEN = re.compile(
    rf"""(?P<unread>\\begin\s*\{{(?P<name>(?:{_UNREAD})\*?)\}}.*?(?:\\end\s*\{{(?P=name)\}}|\Z)
        |\\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s{{\[])[^\n]*?(?P=mark)
        |\\(?:url|href)\{{[^{{}}\n]*\}})
    |(?P<comment>%[^\n]*(?:\n[ \t]*+(?!\n))?)
    |(?P<blank>\s+)
    |\\[A-Za-z@]+|\\[^\n]|\#[1-9\#]|.""",
    re.VERBOSE | re.DOTALL,
)
_DIRECTIVE = re.compile(r"%[%\s]*symbounds\s*:([^\n%]*)", re.IGNORECASE)


class Token(NamedTuple):
    """``depth`` counts the macros that it came out of. One from a macro's body has the place of the call."""

    text: str
    file: str = ""
    line: int = 0
    depth: int = 0

    def respelled(self, text: str) -> Token:
        return Token(text, self.file, self.line, self.depth)


def tokenize(text: str, file: str, line: int = 1) -> list[Token]:
    """Comments and verbatim text are left out. A directive comes first on its line, before the step that it is for.

    >>> [token.text for token in tokenize("x<1% so", "paper.tex")]
    ['x', '<', '1']
    """
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        found, kind = match[0], match.lastgroup
        if kind is None:
            tokens.append(Token(found, file, line))
            continue
        if kind == "blank":
            tokens.append(Token(PARAGRAPH if found.count("\n") > 1 else " ", file, line))
        elif kind == "comment" and (directive := _DIRECTIVE.search(found)):
            start = len(tokens)
            while start and tokens[start - 1].line == line:
                start -= 1
            tokens.insert(start, Token(DIRECTIVE + directive[1].strip(), file, line))
        line += found.count("\n")
    return tokens


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens).strip()


class Stream:
    """Tokens to be taken from the front, and put back there."""

    def __init__(self, tokens: Iterable[Token] = ()) -> None:
        self.waiting = list(tokens)[::-1]

    def __bool__(self) -> bool:
        return bool(self.waiting)

    def push(self, tokens: list[Token]) -> None:
        self.waiting += reversed(tokens)

    def take(self) -> Token:
        return self.waiting.pop() if self.waiting else Token("")

    def peek(self) -> str:
        return self.waiting[-1].text if self.waiting else ""

    def skip_spaces(self) -> None:
        while self.peek() == " ":
            self.waiting.pop()

    def accept(self, text: str) -> bool:
        """Take this token if it is the next but for spaces."""
        place = len(self.waiting) - 1
        while place >= 0 and self.waiting[place].text == " ":
            place -= 1
        if place < 0 or self.waiting[place].text != text:
            return False
        del self.waiting[place:]
        return True

    def until(self, *closings: str) -> list[Token]:
        """The tokens before the first of these outside braces, which is taken too."""
        taken, depth = [], 0
        while self.waiting:
            token = self.waiting.pop()
            if depth <= 0 and token.text in closings:
                break
            depth += (token.text == "{") - (token.text == "}")
            taken.append(token)
        return taken

    def argument(self) -> list[Token]:
        self.skip_spaces()
        if self.peek() in ("}", ""):
            return []
        token = self.take()
        return self.until("}") if token.text == "{" else [token]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None
