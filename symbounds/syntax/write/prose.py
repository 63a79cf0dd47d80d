"""People's words in LaTeX: they stay words, and compile with plain pdflatex and amssymb."""

import unicodedata

from symbounds.syntax.names import letter_name

_SPECIAL = {
    **{mark: "\\" + mark for mark in "#$%&_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]"},  # or they could open an optional argument
    **{mark: f"${mark}$" for mark in "<>|"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    '"': "''",
    "−": "$-$",
    "√": r"$\surd$",
    "𝒵": r"$\mathcal{Z}$",
}
_SYMBOLS = {
    "≤": "le", "≥": "ge", "≠": "ne", "≈": "approx", "→": "to", "∞": "infty", "∈": "in", "∑": "sum", "‖": "|",
    "±": "pm", "×": "times", "·": "cdot", "⌈": "lceil", "⌉": "rceil", "⌊": "lfloor", "⌋": "rfloor", "ε": "varepsilon",
}  # fmt: skip
_KNOWN_TO_PDFLATEX = "–—‘’“”…§†¼½¾ßæœøłÆŒØŁ"
_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0308": '"', "\u030c": "v", "\u0327": "c"}


def prose_latex(text: str) -> str:
    r"""Text for LaTeX's text mode. A character that pdflatex can't set is shown by its code.

    >>> print(prose_latex(r"100% of ε ≤ x² \input"))
    100\% of $\varepsilon$ $\le$ x$^{2}$ \textbackslash{}input
    """
    return "".join(map(_character, " ".join(unicodedata.normalize("NFC", text).split())))


def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if " " <= character <= "~" or character in _KNOWN_TO_PDFLATEX:
        return character
    if command := _SYMBOLS.get(character) or letter_name(character):
        return f"$\\{command}$"
    parts = unicodedata.normalize("NFKD", character).replace("−", "-")
    base, marks = parts[0], parts[1:]
    script = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).partition(" ")[0])
    if script and not marks and base.isascii():
        return f"${script}{{{base}}}$"
    if base.isascii() and base.isalpha() and marks in _ACCENTS:
        return f"\\{_ACCENTS[marks]}{{{base}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"
