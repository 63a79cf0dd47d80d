"""Plain spellings of the signs that a terminal's encoding lacks."""

from __future__ import annotations

import codecs
import re
import unicodedata

RESPELL = "symbounds.respell"  # as the ``errors`` of an encoding

_SIGNS = {
    "✓": "ok",
    "✗": "X",
    "↳": "->",
    "⚑": "!",
    "†": "+",
    "·": "*",
    "×": "*",
    "…": "...",
    "′": "'",
    "§": "S.",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "≈": "~",
    "≔": ":=",
    "→": "->",
    "⇒": "=>",
    "±": "+/-",
    "‖": "||",
    "⁄": "/",
    "−": "-",
    "–": "-",
    "—": "--",
    "‘": "'",
    "’": "'",
    "“": '"',
    "”": '"',
    "─": "-",
    "━": "-",
    "│": "|",
    "⌊": "floor(",
    "⌋": ")",
    "⌈": "ceil(",
    "⌉": ")",
    "√": "sqrt",
    "∞": "inf",
    "∈": "in",
    "∑": "sum",
    "Σ": "sum",
    "ε": "eps",
    "ϵ": "eps",
    "λ": "lambda",
    "Λ": "Lambda",
}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def respelled(text: str, encoding: str) -> str:
    """The text as a stream in that encoding prints it.

    >>> respelled("✓ 2εN ≤ √(σ² + δ₁₂)", "ascii")
    'ok 2 eps N <= sqrt(sigma^2 + delta_12)'
    """
    return text.encode(encoding, RESPELL).decode(encoding)


def _respell(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    text, place = error.object, error.start
    sign, before, after = text[place], text[place - 1 : place], text[place + 1 : place + 2]
    if mark := _script(sign):
        continues = before and _script(before) == mark and not before.encode(error.encoding, "ignore")
        return ("" if continues else mark) + _spelling(sign), place + 1
    word = _spelling(sign)
    if sign in _SIGNS or unicodedata.name(sign, "").startswith("GREEK"):  # a word must not run into its neighbours
        word = " " * (word[0].isalpha() and before.isascii() and before.isalnum()) + word
        word += " " * (word[-1].isalpha() and after.isalnum() and not _script(after))
    return word, place + 1


def _script(sign: str) -> str:
    return _SCRIPTS.get(unicodedata.decomposition(sign).partition(" ")[0], "")


def _spelling(sign: str) -> str:
    if sign.isascii() or sign in _SIGNS:
        return _SIGNS.get(sign, sign)
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(sign, "")):
        return greek[2].lower() if greek[1] == "SMALL" else greek[2].capitalize()
    if (parts := unicodedata.normalize("NFKD", sign)) != sign:
        return "".join(_spelling(part) for part in parts if not unicodedata.combining(part))
    return sign.encode("ascii", "backslashreplace").decode()


codecs.register_error(RESPELL, _respell)
