"""A display as chains of relations, and the words and conditions that stand between and beside them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TypeAlias

from symbounds.kernel.errors import LimitError
from symbounds.papers.formulas.groups import (
    GAP,
    ROW,
    SIGNS,
    TEXT,
    Group,
    Item,
    Items,
    ends_operand,
    read_groups,
    spell,
    split_at,
)
from symbounds.papers.source.pieces import REFERENCE, Formula, read_pieces
from symbounds.papers.source.tokens import Token

EXACT = {spelling: sign for sign, spelling in SIGNS.items()}
DEFINING = (":=", "=:")
ROUGH = frozenset(
    "\\" + name
    for name in "approx lesssim gtrsim ll gg simeq cong asymp propto lessapprox gtrapprox equiv doteq".split()  # noqa: SIM905
)
ORDERS = frozenset([r"\preceq", r"\succeq", r"\prec", r"\succ", r"\preccurlyeq", r"\succcurlyeq"])
# These part a chain too, but make no step.
_OTHERS = frozenset(
    "\\" + name
    for name in "in notin sim subset subseteq supset supseteq to mapsto xrightarrow gets leftarrow perp".split()  # noqa: SIM905
)
STEPS = frozenset([*EXACT, *DEFINING, *ROUGH, *ORDERS])
RELATIONS = STEPS | _OTHERS
_AS_WORDS = {r"\forall": ("for", "all"), r"\exists": ("there", "exists"), r"\implies": ("implies",), r"\iff": ("iff",)}
_QUANTIFIERS = (("for",), ("for", "all"), ("for", "every"), ("for", "any"), ("for", "each"))
_CONTINUING = {"+", "-", r"\cdot", r"\times", "/", *RELATIONS}
_REMARKS = {"(", "by", "since", "because", "as", "using", "from", REFERENCE}


@dataclass(eq=False)
class Chain:
    """Sides with a sign between each two. ``remarks`` has the words beside a link, by the place of its sign."""

    sides: list[Items]
    signs: list[Token]
    is_display: bool
    remarks: dict[int, list[Phrase]] = field(default_factory=dict)
    problem: str = ""
    is_vague: bool = False  # an interval that may or may not hold its ends
    is_aside: bool = False  # it follows another in its row, with no word between

    @property
    def items(self) -> Items:
        return (*self.sides[0], *(item for k, sign in enumerate(self.signs, 1) for item in (sign, *self.sides[k])))

    def __str__(self) -> str:
        signed = (f" {sign.text} {spell(side)}" for sign, side in zip(self.signs, self.sides[1:], strict=True))
        return (spell(self.sides[0]) + "".join(signed)).strip()


Phrase: TypeAlias = str | Chain


def read_chains(formula: Formula, depth: int = 0) -> list[Phrase]:
    """A formula that can't be read is one chain with a ``problem``."""
    try:
        if formula.problem or depth > 3:
            raise LimitError(formula.problem or "its text and formulas are nested too deeply")
        items = read_groups(formula.tokens)
    except LimitError as error:
        place = next((token for token in formula.tokens if token.text in (*RELATIONS, r"\leq", r"\geq")), None)
        return [Chain([(), ()], [(place or formula.tokens[0]).respelled("=")], formula.is_display, problem=str(error))]
    if len(items) == 1 and isinstance(items[0], Group) and items[0].text in ("begin array", "begin alignedat"):
        items = items[0].items
    return _Splitter(formula.is_display, depth).phrases(items)


def _content(items: Items) -> Items:
    return tuple(item for item in items if item.text not in ("&", GAP))


def _quantified_apart(row: Items) -> list[Items]:
    """Two claims in one row, each with a "for all" of its own, as two rows."""
    marks = [item.text for item in row]
    for place in range(1, len(row)):
        halves = (marks[:place], marks[place:])
        is_whole = all(r"\forall" in half and sum(mark in RELATIONS for mark in half) > 1 for half in halves)
        if marks[place - 1 : place + 1] == [",", GAP] and is_whole:
            return [row[:place], row[place + 1 :]]
    return [row]


class _Splitter:
    def __init__(self, is_display: bool, depth: int) -> None:
        self.is_display, self.depth = is_display, depth

    def phrases(self, items: Items) -> list[Phrase]:
        phrases: list[Phrase] = []
        chain: Chain | None = None
        rows = [row for row in split_at(items, ROW) if _content(row) and spell(_content(row)) != r"\vdots"]
        rows = [part for row in rows for part in _quantified_apart(row)]
        ranges: list[Phrase] = []  # that stand before the chain, and are read as if they followed it
        for place, row in enumerate(rows):
            while row and (row[0].text in ("&", GAP, *_AS_WORDS) or self.is_wordy(row, 0)):
                words, row = self.words(row[0]), row[1:]
                found, row = self.quantified(row) if chain is None and tuple(words) in _QUANTIFIERS else ([], row)
                if found:
                    ranges += [*words, *found]
                else:
                    phrases += words
            if chain is None:
                phrases.append(chain := Chain([()], [], self.is_display))
            tail = self.beside(self.extend(chain, row))
            following = _content(rows[place + 1]) if place + 1 < len(rows) else ()
            words = [phrase for phrase in tail if phrase not in (",", ".", ";")]
            goes_on = self.continues(chain, following, is_closed=bool(tail))
            if words and (goes_on or words[0] in _REMARKS):
                chain.remarks.setdefault(max(len(chain.signs) - 1, 0), []).extend(tail)
                tail = ["."] if "." in (tail[0], tail[-1]) else []
            if not goes_on:
                is_quantified = bool(ranges) or tail[:2] == ["for", "all"]
                phrases += ranges[:-1] + [","] * bool(ranges and words) + tail
                phrases += [";"] * bool(following and (is_quantified or not tail))
                chain, ranges = None, []
        return [phrase for phrase in phrases if isinstance(phrase, str) or phrase.items]

    def quantified(self, row: Items) -> tuple[list[Phrase], Items]:
        """The ranges between a "for all" and its claim, and the rest of the row."""
        marks = [item.text for item in row]
        stops = [
            place for place, mark in enumerate(marks) if mark in (":", GAP, "&", r"\forall") and _content(row[:place])
        ]
        stops += [place for place, mark in enumerate(marks) if mark == "," and not RELATIONS.isdisjoint(marks[:place])]
        stop = next((place for place in stops if not RELATIONS.isdisjoint(marks[place:])), None)
        if stop is None:
            return [], row
        ranges = [
            replace(each, is_display=False) if isinstance(each, Chain) else each for each in self.beside(row[:stop])
        ]
        return [*ranges, *[","] * (ranges[-1:] not in ([","], [":"]))], row[stop + (marks[stop] != r"\forall") :]

    def continues(self, chain: Chain, following: Items, *, is_closed: bool) -> bool:
        if not following:
            return False
        while len(following) > 1 and self.is_wordy(following, 0):
            following = following[1:]
        if following[0].text in _CONTINUING and not (following[0].text == "-" and self.stands_alone(chain, following)):
            return True
        if is_closed or following[0].text in _AS_WORDS:
            return False
        is_open = not chain.sides[-1] or not ends_operand(chain.sides[-1][-1])
        return is_open or not any(item.text in RELATIONS for item in following)

    @staticmethod
    def stands_alone(chain: Chain, row: Items) -> bool:
        """Whether a row that begins with a minus has a left side of its own."""
        return bool(chain.signs) and any(item.text in RELATIONS for item in row)

    @staticmethod
    def is_wordy(row: Items, place: int) -> bool:
        """Words that stand where an operand is due, and before a sign, are a name."""
        if row[place].text != TEXT:
            return False
        rest = _content(row[place + 1 :])
        is_remark = spell(row[place : place + 1]).startswith(TEXT + "(")
        return is_remark or (bool(rest) and rest[0].text not in (*_CONTINUING, "(", "_", "^", ",", "."))

    def extend(self, chain: Chain, row: Items) -> Items:
        """Add what belongs to the chain, and give the rest of the row."""
        side = list(chain.sides.pop())
        stop = len(row)
        for place, item in enumerate(row):
            if self.ends_chain(chain, side, row, place):
                stop = place
                break
            if isinstance(item, Token) and item.text in RELATIONS:
                chain.sides.append(tuple(side))
                chain.signs.append(item)
                side = []
            elif item.text in ("^", "_") and not side and chain.signs:
                side.append(item)
            elif side and side[0].text in ("^", "_") and chain.signs:  # a label on the sign
                side = []
            elif item.text not in ("&", GAP):
                side.append(item)
        chain.sides.append(tuple(side))
        return row[stop:]

    @staticmethod
    def ends_chain(chain: Chain, side: list[Item], row: Items, place: int) -> bool:
        text = row[place].text
        if text in _AS_WORDS:
            return True
        if text not in (TEXT, ".", ",", ";", ":", "&", GAP, "(") or not side or not ends_operand(side[-1]):
            return False
        rest = _content(row[place + 1 :])
        if text == "(":
            group = row[place]
            return isinstance(group, Group) and bool(group.items) and group.items[0].text == TEXT and not rest
        if text == ".":
            return not (rest and rest[0].text.isdigit())
        if text == TEXT:
            return True
        if text in ("&", GAP):
            return bool(rest) and rest[0].text not in _CONTINUING and bool(chain.signs)
        if not rest or row[place + 1].text in (GAP, "&", TEXT, *_AS_WORDS):
            return True
        if not chain.signs:
            return False
        is_shared_range = len(chain.signs) == 1 and chain.signs[0].text in ("<", r"\le") and _is_number(chain.sides[0])
        is_list = any(item.text == r"\dots" for item in rest[:4]) or not any(item.text in RELATIONS for item in rest)
        return not (is_list or (is_shared_range and not _is_number(rest[:1]) and _has_upper_end(rest)))

    def beside(self, row: Items) -> list[Phrase]:
        """The words and further chains of a row."""
        phrases: list[Phrase] = []
        while row:
            first = row[0]
            if isinstance(first, Group) and first.text == "(" and len(_content(row)) <= 2 and _is_last(row):
                phrases += ["(", *self.beside(first.items), ")"]
                row = row[1:]
            elif first.text in (TEXT, ".", ",", ";", ":", "&", GAP, *_AS_WORDS):
                phrases += self.words(first)
                row = row[1:]
            else:
                is_aside = all(phrase in (",", ";") or isinstance(phrase, Chain) for phrase in phrases)
                phrases.append(chain := Chain([()], [], self.is_display and is_aside, is_aside=is_aside))
                chain.is_display |= self.is_display and phrases[-2:-1] in (["and"], ["implies"], ["iff"])
                row = self.extend(chain, row)
        return phrases

    def words(self, item: Item) -> list[Phrase]:
        if not isinstance(item, Group):
            return [*_AS_WORDS.get(item.text, () if item.text in ("&", GAP) else (item.text,))]
        phrases: list[Phrase] = []
        for piece in read_pieces([token for token in item.items if isinstance(token, Token)]):
            if isinstance(piece, Formula):
                phrases += read_chains(piece, self.depth + 1)
            elif isinstance(piece, str):
                phrases.append(piece)
        return phrases


def _is_last(row: Items) -> bool:
    return all(item.text in (".", ",", "&", GAP) for item in row[1:])


def _is_number(items: Items) -> bool:
    return bool(items) and all(item.text.isdigit() or item.text in "-." for item in items)


def _has_upper_end(items: Items) -> bool:
    """As the "q < 1" of 0 < p, q < 1."""
    return next(item.text for item in items if item.text in RELATIONS) in ("<", r"\le")
