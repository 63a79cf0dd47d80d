"""Formulas cut into pieces between which a line may break, so that none runs off a page or a screen."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

from symbounds.kernel.terms import Statement, Term
from symbounds.syntax.write.latex import to_latex

MAX_TYPESET_DEPTH = 30  # TeX allows only so many nested groups
MAX_TYPESET_SIZE = 2_000
MAX_PIECE_LENGTH = 700  # characters of LaTeX; a longer piece could not be shrunk to a line and still be read
_SHORT_CLAUSE = 56  # such as a condition, which is never broken
_LONG_PIECE = 190  # brackets and fractions that are longer than this are opened up
_TOKEN = re.compile(
    r"\\(?:left|right|bigl|bigr)(?:\\[a-zA-Z]+|\\?.)|\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.|.", re.DOTALL
)
_OPENS = re.compile(r"\{|\\left|\\begin")
_CLOSES = re.compile(r"\}|\\right|\\end")
_BREAKS_BEFORE = {"+", "-", "<", ">", "=", r"\leq", r"\geq", r"\neq", r"\approx"}
_BREAKS_AFTER = {r"\quad", r"\;", ","}


def fitting_latex(formula: Term | Statement, symbols: Mapping[str, str] | None = None) -> str | None:
    """A formula's LaTeX, unless it is too large to be typeset on a page."""
    terms = [formula] if isinstance(formula, Term) else [*formula.hypotheses, *formula.conclusions]
    if any(term.depth > MAX_TYPESET_DEPTH for term in terms) or sum(term.size for term in terms) > MAX_TYPESET_SIZE:
        return None
    latex = to_latex(formula, symbols=symbols)
    is_too_wide = re.search(r"\d{80}", latex) or any(len(piece) > MAX_PIECE_LENGTH for piece in pieces(latex))
    return None if is_too_wide else latex


def flattened(latex: str) -> str:
    """A wide space in place of each break between aligned lines."""
    return re.sub(r"\\(?:begin|end)\{aligned\}\s*&?", "", re.sub(r"\\\\\n\s*&", r"\\quad ", latex))


def pieces(latex: str) -> list[str]:
    r"""The formula, cut before each outer sign or relation and after each wide space. What is short is kept whole.

    >>> formula = r"-a + \frac{b + c}{2} \leq \log(1 + x + x^{2} + x^{3} + x^{4}) \quad \text{for } x > 0"
    >>> print(*pieces(formula), sep=" | ")
    -a | + \frac{b + c}{2} | \leq \log(1 + x + x^{2} + x^{3} + x^{4}) \quad | \text{for } x > 0
    """
    tokens = [r"\;" if token == "\\ " else token for token in _TOKEN.findall(flattened(latex))]
    cut = [piece for clause in _clauses(tokens) for piece in _clause_pieces(clause)]
    return [piece.strip() for piece in cut if piece.strip()]


def _clauses(tokens: list[str]) -> Iterator[list[str]]:
    """The parts between words, commas and wide spaces."""
    clause: list[str] = []
    for run in _runs(tokens, inside_brackets=False):
        if clause and (run[0] == r"\text" or "".join(clause).rstrip().endswith(tuple(_BREAKS_AFTER))):
            yield clause
            clause = []
        clause += run
    yield clause


def _clause_pieces(clause: list[str]) -> Iterable[str]:
    text = "".join(clause)
    return [text] if len(text) <= _SHORT_CLAUSE else _cut(clause, opened=False)


def _cut(tokens: list[str], *, opened: bool) -> Iterator[str]:
    for run in _runs(tokens, inside_brackets=opened):
        if len(text := "".join(run)) <= _LONG_PIECE:
            yield text
        elif (looser := _loosened(run)) != run or not opened:
            yield from _cut(looser, opened=True)
        else:
            yield text


def _runs(tokens: list[str], *, inside_brackets: bool) -> Iterator[list[str]]:
    run: list[str] = []
    depth, last = 0, ""
    for token in tokens:
        is_sign = token in ("+", "-") and (last in _BREAKS_BEFORE or last.endswith(("(", "{")) or not last)
        is_cut = (token in _BREAKS_BEFORE and not is_sign and last != ":") or token == r"\text"
        if depth == 0 and token != " " and (is_cut or last in _BREAKS_AFTER):
            yield run
            run = []
        run.append(token)
        depth += _nesting(token) + (
            0 if inside_brackets else (token in ("(", "[", r"\{")) - (token in (")", "]", r"\}"))
        )
        last = last if token == " " else token
    yield run


def _nesting(token: str) -> int:
    return bool(_OPENS.match(token)) - bool(_CLOSES.match(token))


def _loosened(tokens: list[str]) -> list[str]:
    """The same formula, with long brackets of a fixed size, a slash for a long fraction, and a power for a root."""
    loose: list[str] = []
    start = 0
    while start < len(tokens):
        token = tokens[start]
        middle = _group_end(tokens, start + (token in (r"\frac", r"\sqrt")))
        end = _group_end(tokens, middle) if token == r"\frac" else middle
        group = tokens[start:end]
        if len("".join(group)) > _LONG_PIECE // 2 and token.startswith(r"\left"):
            group = [token.replace("left", "bigl"), *group[1:-1], group[-1].replace("right", "bigr")]
        elif len("".join(group)) > _LONG_PIECE and token == r"\frac":
            above, below = tokens[start + 2 : middle - 1], tokens[middle + 1 : end - 1]
            group = [r"\bigl[", r"\bigl(", *above, r"\bigr)", "/", r"\bigl(", *below, r"\bigr)", r"\bigr]"]
        elif len("".join(group)) > _LONG_PIECE and token == r"\sqrt":
            group = [r"\bigl(", *group[2:-1], r"\bigr)", *"^{1/2}"]
        loose += group
        start = end
    return loose


def _group_end(tokens: list[str], start: int) -> int:
    depth = 0
    for place in range(start, len(tokens)):
        depth += _nesting(tokens[place])
        if depth <= 0:
            return place + 1
    return len(tokens)
