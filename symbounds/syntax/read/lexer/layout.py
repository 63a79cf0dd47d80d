"""What line breaks, wide spaces and closing punctuation mean among tokens."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import groupby

from symbounds.syntax.read.lexer.source import Source, Token
from symbounds.syntax.read.lexer.spellings import BRACKETS

_OPERATORS = ("frac", "binom", "sqrt", "√", "indicator", "if", "binder", "big", "chance")
OPERAND_STARTS = frozenset([*BRACKETS, *_OPERATORS, "number", "name", "|", "size"])
OPERAND_ENDS = frozenset([*BRACKETS.values(), "number", "name", "|", "!", "set", "infinity", "size", "script"])
END_OF_DISPLAY = "end of display"
_SEPARATORS = (",", "and", "for", "gap")
_ROW_END = re.compile(r"\\\\|\$\s*\$|\\[\[\]]|\\end\b")
_COLUMN_GAP = re.compile(r"&|\\hspace|\\hfill|(?:(?:\\[;: ]|~|\\enspace)\s*){2}")


def nesting_change(token: Token) -> int:
    return (token.kind in BRACKETS) - (token.kind in BRACKETS.values())


def ends_row(space: str, *, latex: bool = False) -> bool:
    """Whether what is written between two tokens starts a new line. To TeX a line of its source is none."""
    return bool(_ROW_END.search(space)) or ("\n" in space and not latex)


def with_column_gaps(source: Source, tokens: list[Token]) -> list[Token]:
    r"""A new column, or a run of spaces, parts two formulas as \quad does."""
    if not source.is_latex:
        return tokens
    is_table = bool(re.search(r"\\begin|\\\\|&&\s*\(?\\(?:text|mbox|forall)", source.text))
    spaced: list[Token] = []
    open_cases = 0
    for token in tokens:
        open_cases += (token.kind == "cases") - (token.kind == "endcases")
        if is_table and source.text[token.start : token.end] == "&&":
            spaced.append(replace(token, kind="gap", text="gap"))
            continue
        if spaced and not open_cases and _COLUMN_GAP.search(source.text, spaced[-1].end, token.start):
            spaced.append(Token("gap", "gap", spaced[-1].end, token.start))
        spaced.append(token)
    return spaced


def split_abbreviations(tokens: list[Token]) -> tuple[list[Token], list[tuple[Token, list[Token]]]]:
    """Take out each "where name := formula". Returns the other tokens, and each name with its formula's tokens."""
    rest: list[Token] = []
    abbreviations = []
    index = 0
    while index < len(tokens):
        is_named = [token.kind for token in tokens[index : index + 2]] == ["name", ":="]
        if not (is_named and (not rest or rest[-1].kind in (*_SEPARATORS, ":", "then"))):
            rest.append(tokens[index])
            index += 1
            continue
        marks = [token.kind for token in rest if token.kind in ("for", ":", "then")]
        end = _end_of_formula(tokens, index + 2, in_claim=marks[-1:] != ["for"])
        abbreviations.append((tokens[index], tokens[index + 2 : end]))
        if end < len(tokens) and tokens[end].kind == "relation":  # as in rho := a <= b, a claim about rho
            rest.append(tokens[index])
            index = end
            continue
        goes_on = end < len(tokens) and tokens[end].kind in (",", "and")
        index = end + goes_on + ([token.kind for token in tokens[end : end + 2]] == [",", "and"])
        while not goes_on and rest and rest[-1].kind in _SEPARATORS:
            rest.pop()
    while abbreviations and rest and rest[-1].kind in _SEPARATORS:
        rest.pop()
    return rest, abbreviations


def _end_of_formula(tokens: list[Token], start: int, *, in_claim: bool) -> int:
    ends = (",", "and", "for", "relation") if in_claim else (",", "and", "for")
    depth = 0
    for index in range(start, len(tokens)):
        token = tokens[index]
        depth += nesting_change(token)
        if depth < 0 or (depth == 0 and (token.kind in ends or token.text == END_OF_DISPLAY)):
            return index
    return len(tokens)


def without_layout(tokens: list[Token]) -> list[Token]:
    """Drop a final full stop, and the gaps that only break a line. A gap that parts two formulas becomes a comma."""
    lines = [
        list(line) for is_gap, line in groupby(_unwrapped(tokens), lambda token: token.kind == "gap") if not is_gap
    ]
    joined: list[Token] = []
    related = False
    for line in lines:
        begins_anew = line[0].kind in OPERAND_STARTS or (line[0].kind in ("+", "-") and related and _relates(line))
        if joined and joined[-1].kind in OPERAND_ENDS and begins_anew:
            joined.append(replace(line[0], kind=",", text="gap", end=line[0].start))
        joined += line
        related = related or _relates(line)
    while joined and joined[-1].kind in (".", ","):
        joined.pop()
    return joined


def _unwrapped(tokens: list[Token]) -> list[Token]:
    """Authors put a sign or a relation in braces, or beside empty ones, to change its spacing."""
    kept: list[Token] = []
    for token in tokens:
        kinds = [earlier.kind for earlier in kept[-3:]]
        is_argument = not {"^", "_", "frac", "binom", "sqrt"}.isdisjoint(kinds[:-1] or [""])
        if token.kind != "}" or is_argument:
            kept.append(token)
        elif kinds[-1:] == ["{"]:
            kept.pop()
        elif kinds[-2:] in (["{", "+"], ["{", "-"], ["{", "relation"]):
            del kept[-2]
        else:
            kept.append(token)
    return kept


def _relates(line: list[Token]) -> bool:
    depth = 0
    for token in line:
        depth += nesting_change(token)
        if token.kind == "relation" and depth <= 0:
            return True
    return False
