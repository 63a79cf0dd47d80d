"""A place in a list of tokens: the steps and errors that the parser is written in."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from symbounds.kernel.errors import InputError, LimitError
from symbounds.support.messages import quoted
from symbounds.syntax.read.lexer.layout import nesting_change, without_layout
from symbounds.syntax.read.lexer.source import Source, Token
from symbounds.syntax.read.lexer.spellings import REFUSED

MAX_NESTING = 60  # brackets, signs and exponents inside one another


class Cursor:
    def __init__(self, source: Source, tokens: list[Token]) -> None:
        end = tokens[-1].end if tokens else 0
        self.source, self.tokens = source, [*without_layout(tokens), Token("end", "", end, end)]
        self.partners = _partners(self.tokens)
        self.index = 0
        self.nesting = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    @property
    def last(self) -> Token:
        return self.tokens[max(self.index - 1, 0)]

    def peek(self, offset: int) -> Token:
        return self.tokens[min(self.index + offset, len(self.tokens) - 1)]

    def at(self, *kinds: str) -> bool:
        """Whether the next tokens are of these kinds, in this order."""
        if len(kinds) == 1:  # nearly every call
            return self.tokens[self.index].kind == kinds[0]
        return all(self.peek(offset).kind == kind for offset, kind in enumerate(kinds))

    def accept(self, *kinds: str) -> bool:
        if not self.at(*kinds):
            return False
        self.index += len(kinds)
        return True

    def advance(self) -> Token:
        token = self.next
        self.index = min(self.index + 1, len(self.tokens) - 1)
        return token

    def expect(self, kind: str, description: str | None = None) -> Token:
        if not self.at(kind):
            raise self.unexpected(description or f"'{kind}'")
        return self.advance()

    def enclosed(self) -> list[Token]:
        """The tokens directly inside the bracket that comes next, then its closing bracket and what follows that."""
        end = len(self.tokens) - 1
        closing = self.partners.get(self.index, end)
        inside, index = [], self.index + 1
        while index <= closing:
            inside.append(self.tokens[index])
            index = self.partners.get(index, index) + 1
        return [*inside, self.tokens[min(closing + 1, end)]]

    def encloses(self, *kinds: str) -> bool:
        return any(token.kind in kinds for token in self.enclosed()[:-1])

    def written(self, token: Token) -> str:
        return self.source.text[token.start : token.end]

    def error(self, message: str, token: Token | None = None, kind: type[InputError] = InputError) -> InputError:
        token = token or self.next
        return self.source.error(message, token.start, token.end, kind)

    def unexpected(self, expected: str) -> InputError:
        if self.written(self.next) in REFUSED:  # but for its use in probability
            return self.error(REFUSED[self.written(self.next)])
        found = "the end" if self.at("end") else quoted(self.written(self.next) or "a gap")
        return self.error(f"expected {expected}, but found {found}")

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.error(f"a formula may be nested {MAX_NESTING} deep, at most", kind=LimitError)
        yield
        self.nesting -= 1


def _partners(tokens: list[Token]) -> dict[int, int]:
    """The place of the bracket that closes each one that is closed. Kinds needn't match, as in (0, 1]."""
    partners, opened = {}, []
    for index, token in enumerate(tokens):
        if nesting_change(token) > 0:
            opened.append(index)
        elif nesting_change(token) < 0 and opened:
            partners[opened.pop()] = index
    return partners
