"""A user's text, its tokens, and errors that point into it."""

from __future__ import annotations

from dataclasses import dataclass

from symbounds.kernel.errors import InputError

_CONTEXT = 50  # characters shown on each side of an error


@dataclass(frozen=True)
class Token:
    kind: str  # "number", "name", "function", "relation", a keyword, or the symbol itself
    text: str  # in its one standard spelling
    start: int
    end: int


@dataclass(frozen=True)
class Source:
    text: str

    @property
    def is_latex(self) -> bool:
        return "\\" in self.text or "$" in self.text

    def error(self, message: str, start: int, end: int, kind: type[InputError] = InputError) -> InputError:
        """The message, then the text with carets under the place.

        >>> print(Source("x + @ < 1").error("unknown symbol", 4, 5))
        unknown symbol
          x + @ < 1
              ^
        """
        end = min(end, start + _CONTEXT)
        before = ("…" if start > _CONTEXT else "") + self.text[max(0, start - _CONTEXT) : start]
        after = self.text[start : end + _CONTEXT] + ("…" if end + _CONTEXT < len(self.text) else "")
        line = "".join(letter if letter.isprintable() else " " for letter in before + after)
        return kind(f"{message}\n  {line}\n  {' ' * len(before)}{'^' * max(1, end - start)}")
