"""A formula without its layout: one token for each symbol, and brackets as groups."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from symbounds.kernel.errors import LimitError
from symbounds.papers.source.tokens import Stream, Token, text_of
from symbounds.syntax.names import GREEK, letter_name
from symbounds.syntax.read.lexer.spellings import RELATION_SPELLINGS
from symbounds.syntax.vocabulary import FUNCTIONS

MAX_FORMULA_TOKENS = 20_000
MAX_NESTING = 30

TEXT = r"\text{"  # opens a group of words, whose tokens are as they were written
ARGUMENT = "⟮"  # opens what was put for a parameter; it is never the bracket of a call
NORM, GAP, ROW = r"\|", r"\quad", "\\\\"
SIGNS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


_ONE_FOR_ONE = r"""
    \eqqcolon→=: \vert→| \lbrace→\{ \rbrace→\} \lbrack→[ \rbrack→] −→- ·→\cdot ×→\times ∈→\in ∞→\infty \ast→* \star→*
    \intercal→\top \cr→\\ \widehat→\hat \Hat→\hat \widetilde→\tilde \Tilde→\tilde \overline→\bar \Bar→\bar \Vec→\vec
    \bm→\mathbf \boldsymbol→\mathbf \pmb→\mathbf \mathds→\mathbb \mathbbm→\mathbb
"""
_SPELLINGS = {
    **{spelling: SIGNS[sign] for spelling, sign in RELATION_SPELLINGS.items()},
    **dict.fromkeys(_commands("tfrac dfrac cfrac nicefrac sfrac"), r"\frac"),
    **dict.fromkeys(_commands("tbinom dbinom"), r"\binom"),
    **dict.fromkeys([*_commands("coloneqq coloneq triangleq defeq eqdef"), "≔", "≜"], ":="),
    **dict.fromkeys([*_commands("ldots cdots dotsc dotsb dotsm"), "…"], r"\dots"),
    **dict.fromkeys(_commands("colon vcentcolon"), ":"),
    **dict.fromkeys(_commands("Vert parallel"), NORM),
    **dict.fromkeys(_commands("qquad hfill"), GAP),
    **dict.fromkeys(_commands("Rightarrow Longrightarrow"), r"\implies"),
    **dict.fromkeys(_commands("Leftrightarrow Longleftrightarrow Leftarrow impliedby"), r"\iff"),
    **dict.fromkeys(_commands("rightarrow longrightarrow"), r"\to"),
    **dict(pair.split("→") for pair in _ONE_FOR_ONE.split()),
}
_LAYOUT = re.compile(
    r"[ ~$]|\\[,;:!>~ ]|\\(?:(?:display|text|script|scriptscript)style|(?:no)?limits|nonumber|notag|qedhere|middle|par"
    r"|[bB]igg?m?|delimsize|MoveEqLeft|allowbreak|displaybreak|mathstrut|strut|(?:neg)?thinspace|enspace|enskip|qty|tiny|small|footnotesize"
    r"|scriptsize|normalsize|nonscript|noindent|newline|IEEE\w+|it|sf|tt)"
    r"|(?:begin|end) (?:split|aligned|gathered|multlined|align\*?|equation\*?)"
)
_UNSEEN = _commands("label hspace vspace phantom vphantom hphantom color footnote mspace")
_TRANSPARENT = _commands(
    "ensuremath mathop mathrel mathbin mathord mathopen mathclose mathpunct mathinner mathclap mathllap mathrlap smash"
    " boxed lefteqn shoveleft shoveright"
)
_WORDS = _commands("text textrm textup textnormal textit textsf textsc texttt textbf mbox hbox emph")
_UPRIGHT = _commands("mathrm operatorname mathsf mathit mathtt")
_DECORATIONS = _commands("mathcal mathbb mathbf mathscr mathfrak hat tilde bar vec dot ddot check underline")
_OLD_FONTS = {r"\rm": r"\mathrm", r"\cal": r"\mathcal", r"\bf": r"\mathbf", r"\sf": r"\mathsf"}
_FUNCTION_WORDS = {*(name for name in FUNCTIONS if name.islower()), "sup", "inf", "lim", "det", "Pr"}
_JOINING = re.compile(r"and|or|if|for|where|when|with|since|as|by|so|then|otherwise|else|whenever|while|but|hence|thus")
_PAIRS = {":=": ":=", "=:": "=:", "<=": r"\le", ">=": r"\ge", r"\not=": r"\ne", r"\not\in": r"\notin", "==": "="}
_OPENINGS = {"(", "[", r"\{", r"\lvert", r"\lVert", r"\lfloor", r"\lceil", r"\langle"}
_CLOSINGS = {")": "([", "]": "([", r"\}": r"\{", r"\rangle": r"\langle"} | {
    rf"\r{name}": rf"\l{name}" for name in ("vert", "Vert", "floor", "ceil")
}
_WIDE_SPACES = ("~", "\\ ", r"\;")
_BARE_FUNCTION = re.compile(r"(?<![A-Za-z])(log|ln|exp|max|min|sup|sin|cos|tanh|Pr|Var)$")
_BEFORE_LETTER = re.compile(r"(\\[A-Za-z]+)\0(?=[A-Za-z0-9])")
_SIDED = {"|": "vert", NORM: "Vert", "<": "angle", ">": "angle"}
_LETTER = re.compile(r"[A-Za-z]|\\(?:operatorname|" + "|".join(name[1:] for name in _DECORATIONS) + r")\{.*\}")
_LETTER_COMMANDS = {"\\" + name for name in (*GREEK, "varsigma", "varpi", "imath", "jmath", "hbar")}


@dataclass(frozen=True)
class Group:
    text: str  # what opens it
    items: Items
    closing: str

    def __hash__(self) -> int:
        return hash(self.spelling)

    @cached_property
    def spelling(self) -> str:
        if self.text == TEXT:
            return TEXT + _joined(item.text for item in self.items) + "}"
        ends = [
            re.sub(r"^(begin|end) (.*)", r"\\\1{\2}", end) for end in (self.text.replace(ARGUMENT, "("), self.closing)
        ]
        return _joined([ends[0], spell(self.items), ends[1]])


Item: TypeAlias = Token | Group
Items: TypeAlias = tuple[Item, ...]


def spell(items: Iterable[Item]) -> str:
    """LaTeX that is the same for all ways to lay out the same formula."""
    return _joined(item.spelling if isinstance(item, Group) else item.text for item in items)


def _joined(parts: Iterable[str]) -> str:
    text = "\0".join(parts)
    return _BEFORE_LETTER.sub(r"\1 ", text).replace("\0", "") if "\0" in text else text


def is_letter(item: Item) -> bool:
    return isinstance(item, Token) and (item.text in _LETTER_COMMANDS or bool(_LETTER.fullmatch(item.text)))


def inside(item: Item) -> Items:
    """An argument without its braces."""
    return item.items if isinstance(item, Group) and item.text == "{" else (item,)


def tokens_in(items: Iterable[Item]) -> Iterator[Token]:
    for item in items:
        if isinstance(item, Token):
            yield item
        elif item.text != TEXT:
            yield from tokens_in(item.items)


def letters_in(items: Iterable[Item]) -> frozenset[str]:
    return frozenset(token.text for token in tokens_in(items) if is_letter(token))


def split_at(items: Sequence[Item], *separators: str) -> list[Items]:
    places = [-1, *(place for place, item in enumerate(items) if item.text in separators), len(items)]
    return [tuple(items[places[k] + 1 : places[k + 1]]) for k in range(len(places) - 1)]


def read_groups(tokens: Sequence[Token]) -> Items:
    r"""A bracket without a partner stays a token.

    >>> from symbounds.papers.source.tokens import tokenize
    >>> spell(read_groups(tokenize(r"\left| \tfrac12 {\rm e}^x \right| \leq\, ||w||_2", "")))
    '\\lvert\\frac{1}{2}e^{x}\\rvert\\le\\lVert w\\rVert_{2}'
    """
    if len(tokens) > MAX_FORMULA_TOKENS:
        raise LimitError(f"it has more than {MAX_FORMULA_TOKENS} tokens")
    return _nested(_symbols(Stream(tokens), 0), 0)


def _refuse_depth(depth: int) -> None:
    if depth > MAX_NESTING:
        raise LimitError(f"its brackets are nested more than {MAX_NESTING} deep")


def _symbols(stream: Stream, depth: int) -> list[Item]:
    _refuse_depth(depth)
    items: list[Item] = []
    while stream:
        token = stream.take()
        if token.text == "s" and text_of(stream.waiting[:-4:-1]) == ".t.":  # "such that", set as mathematics
            items.append(Group(TEXT, (token, stream.take(), stream.take(), stream.take()), "}"))
            continue
        if token.text == "." and text_of(stream.waiting[-2:]) == "..":
            del stream.waiting[-2:]
            token = token.respelled(r"\dots")
        if token.text in _WIDE_SPACES and _ends_quantifier(items):
            items.append(token.respelled(GAP))
        for item in _symbol(token, stream, depth + 1):
            if items and isinstance(last := items[-1], Token) and last.text + item.text in _PAIRS:
                items[-1] = last.respelled(_PAIRS[last.text + item.text])
                continue
            if item.text in ("(", "[", r"\{", "_"):
                _mend_function(items)
            items.append(item)
            if len(items) > 3 and (items[-4].text, items[-2].text) == ("^", "_"):
                items[-4:] = [*items[-2:], *items[-4:-2]]
    return items


def _ends_quantifier(items: list[Item]) -> bool:
    r"""Whether these end in all of a "\forall x > 0", which only a space may part from its claim."""
    texts = [item.text for item in items[-20:]][::-1]
    if r"\forall" not in texts or not (ends_operand(items[-1]) or texts[0] in _CLOSINGS):
        return False
    since = texts[: texts.index(r"\forall")]
    return GAP not in since and any(text in (*SIGNS.values(), r"\in") for text in since)


def _mend_function(items: list[Item]) -> None:
    """Before a bracket, log without its backslash is no product of three letters."""
    tail = "".join(item.text if len(item.text) == 1 else " " for item in items[-5:])
    if (word := _BARE_FUNCTION.search(tail)) and isinstance(first := items[-len(word[1])], Token):
        items[-len(word[1]) :] = [first.respelled(r"\operatorname{Var}" if word[1] == "Var" else "\\" + word[1])]


def _braced(tokens: list[Token], depth: int) -> Group:
    items = _nested(_symbols(Stream(tokens), depth), depth)
    return Group("{", inside(items[0]) if len(items) == 1 else items, "}")


def _argument(stream: Stream) -> list[Token]:
    """As TeX takes it, but a font or an accent brings its letter along."""
    stream.skip_spaces()
    if _SPELLINGS.get(stream.peek(), stream.peek()) in _DECORATIONS | _UPRIGHT | _WORDS | _TRANSPARENT:
        return [stream.take(), Token("{"), *stream.argument(), Token("}")]
    if _SPELLINGS.get(stream.peek(), stream.peek()) in (r"\frac", r"\binom"):
        command, above, below = stream.take(), stream.argument(), stream.argument()
        return [command, Token("{"), *above, Token("}"), Token("{"), *below, Token("}")]
    return stream.argument()


def _symbol(token: Token, stream: Stream, depth: int) -> list[Item]:
    text = _SPELLINGS.get(token.text, token.text)
    if not text.isascii() and (name := letter_name(text[0])):
        text = "\\" + name
    if _LAYOUT.fullmatch(text):
        return []
    if text == "{":
        return _brace_group(stream.until("}"), depth)
    if text in ("^", "_"):
        script = _braced(_argument(stream), depth)
        return [token.respelled("'")] if spell(script.items) == r"\prime" else [token, script] if script.items else []
    if text[0] != "\\" and not text.startswith("begin "):
        return [token.respelled(text)]
    if side := re.fullmatch(r"\\(?:m?(l)eft|m?(r)ight|[bB]igg?([lr]))", text):
        stream.skip_spaces()
        mark = stream.take()
        bare = _SPELLINGS.get(mark.text, mark.text)
        sided = rf"\{side[side.lastindex or 0]}{_SIDED[bare]}" if bare in _SIDED else bare
        return [] if bare in (".", "") else [mark.respelled(sided)]
    return _command(token.respelled(text), stream, depth)


def _brace_group(tokens: list[Token], depth: int) -> list[Item]:
    """Braces aren't printed, so they group nothing, except for the parts of a fraction, which take them back."""
    first = next((token for token in tokens if token.text != " "), Token(""))
    if first.text in _OLD_FONTS:
        rest = [token for token in tokens if token is not first]
        return _symbols(Stream([first.respelled(_OLD_FONTS[first.text]), Token("{"), *rest, Token("}")]), depth)
    items = _symbols(Stream(tokens), depth)
    for infix, command in ((r"\over", r"\frac"), (r"\choose", r"\binom")):
        if len(parts := split_at(items, infix)) == 2:
            return [first.respelled(command), *(Group("{", _nested(part, depth), "}") for part in parts)]
    return [] if spell(items) == "" else [first.respelled("{,}")] if spell(items) == "," else items


def _command(token: Token, stream: Stream, depth: int) -> list[Item]:
    name = token.text
    if name in _UNSEEN or name == r"\textcolor":
        stream.accept("*")
        stream.argument()
    elif name == ROW:
        if stream.peek() == "[" and re.match(r"\[-?[\d. ]+(?:pt|em|ex|mm|cm|in)", text_of(stream.waiting[:-12:-1])):
            stream.optional()
        return [token]
    elif name in (r"\frac", r"\binom", r"\sqrt"):
        index = stream.optional() if name == r"\sqrt" else None
        parts = [_argument(stream) for _ in range(1 if name == r"\sqrt" else 2)]
        if index is not None:
            return [token.respelled(r"\root"), _braced(index, depth), _braced(parts[0], depth)]
        return [token, *(_braced(part, depth) for part in parts)]
    elif name in (r"\underbrace", r"\overbrace"):
        items = _symbols(Stream(stream.argument()), depth)
        if stream.accept("_") or stream.accept("^"):
            _argument(stream)
        return items
    elif name in (r"\stackrel", r"\overset", r"\underset"):
        return _stacked(stream.argument(), _symbols(Stream(stream.argument()), depth), depth)
    elif name in (r"\tag", r"\intertext", r"\shortintertext", r"\eqref", r"\ref"):
        stream.accept("*")
        words = stream.argument()
        if name.endswith("ref"):
            words = [token, Token("{"), *words, Token("}")]
        return [Group(TEXT, (token.respelled("("), *words, token.respelled(")")), "}")]
    elif name in _OLD_FONTS:
        return _named(token.respelled(_OLD_FONTS[name]), stream.until(""), depth)
    elif name in _WORDS or name in _UPRIGHT or name in _DECORATIONS:
        stream.accept("*")
        return _named(token, _argument(stream), depth)
    elif name in ("begin array", "begin alignedat"):
        stream.argument()
        return [token]
    elif name not in _TRANSPARENT:
        return [token]
    return []


def _stacked(label: list[Token], base: list[Item], depth: int) -> list[Item]:
    """A sign with a label, which may make it another sign; or an operator with its range."""
    if len(base) != 1 or not isinstance(sign := base[0], Token):
        return [Token(r"\overset"), *base]
    if sign.text not in SIGNS.values():
        return [sign] if sign.text == r"\sim" else [sign, sign.respelled("_"), _braced(label, depth)]
    written = re.sub(r"\\(?:math|text)[a-z]*|\\(?:rm|tiny|mbox|scriptsize|small)|[{}$\s.]", "", text_of(label))
    if re.fullmatch(r"(?i)def\w*|\\(?:Delta|triangle|vartriangle)", written):
        return [sign.respelled(":=")]
    return [sign.respelled(r"\simeq") if re.fullmatch(r"[dDLpP?!]|law|as|dist|\\cdot|", written) else sign]


def _named(font: Token, tokens: list[Token], depth: int) -> list[Item]:
    """A letter or a word in a font, as one token."""
    if font.text in _WORDS:
        word = re.sub(r"\\(?:rm|sf|sc|it|bf)\b|[{}]", "", text_of(tokens)).strip()
        if not re.fullmatch(r"[A-Za-z][\w-]*", word) or _JOINING.fullmatch(word) or " " in [t.text for t in tokens]:
            return [Group(TEXT, tuple(tokens), "}")] if word else []
    else:
        items = _symbols(Stream(tokens), depth)
        word = spell(items)
        if font.text in _DECORATIONS:
            if len(items) > 1 and is_letter(items[0]) and items[1].text in "_^":
                return [font.respelled(f"{font.text}{{{items[0].text}}}"), *items[1:]]
            if len(items) == 1 or word.isalpha():
                return [font.respelled(f"{font.text}{{{word}}}")]
            return [font, Group("{", _nested(items, depth), "}")]
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9-]*", word):
            return items
    if word == "e" or word in _FUNCTION_WORDS:
        return [font.respelled(word if word == "e" else "\\" + word)]
    return [font.respelled(rf"\operatorname{{{word}}}")]


def _nested(items: Sequence[Item], depth: int) -> Items:
    levels: list[list[Item]] = [[]]
    for item in items:
        partners = _CLOSINGS.get(item.text, item.text.replace("end ", "begin ") if item.text[:4] == "end " else None)
        if isinstance(item, Group):
            levels[-1].append(item)
        elif item.text in _OPENINGS or item.text.startswith("begin "):
            levels.append([item])
            _refuse_depth(depth + len(levels))
        elif partners and len(levels) > 1 and levels[-1][0].text in partners:
            opening, *content = levels.pop()
            if not opening.text.startswith("begin "):
                content = [part for part in content if part.text not in ("&", ROW, GAP)]
            levels[-1].append(Group(opening.text, _paired_bars(content), item.text))
        else:
            levels[-1].append(item)
    return _paired_bars([item for level in levels for item in level])


def _paired_bars(items: list[Item]) -> Items:
    if not any(item.text in ("|", NORM) for item in items):
        return tuple(items)
    levels: list[list[Item]] = [[]]
    for item in items:
        level = levels[-1]
        if item.text not in ("|", NORM):
            level.append(item)
        elif len(levels) > 1 and level[0].text == item.text and len(level) > 1 and ends_operand(level[-1]):
            content, name = tuple(levels.pop()[1:]), _SIDED[item.text]
            if len(content) == 1 and isinstance(content[0], Group) and content[0].text == r"\lvert" and name == "vert":
                content, name = content[0].items, "Vert"
            levels[-1].append(Group(rf"\l{name}", content, rf"\r{name}"))
        else:
            levels.append([item])
            _refuse_depth(len(levels))
    return tuple(items) if len(levels) > 1 else tuple(levels[0])


def ends_operand(item: Item) -> bool:
    return isinstance(item, Group) or is_letter(item) or item.text.isdigit() or item.text in ("!", "'", r"\infty")
