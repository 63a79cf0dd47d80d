"""What words such as "a positive integer" say of the symbols beside them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from symbounds.papers.formulas.facts import Fact, doubt, written
from symbounds.papers.formulas.groups import Group, Items, spell
from symbounds.papers.source.tokens import Token

Subject = tuple[Items, tuple[Items, ...]]  # a symbol, and the range of its index if it stands for a list

_SIGNS = {"positive": ">", "negative": "<", "nonnegative": r"\ge", "nonpositive": r"\le", "nonzero": r"\ne"}
_KINDS = {
    "integer": "integer|natural|integer-valued",
    "real": "real|number|scalar|real-valued",
    "distribution": "distribution|pmf",
    "random": r"random|r\.v|rv",
    "function": "function|map|mapping|mechanism|algorithm",
    "vector": "vector",
    "matrix": "matrix|matrice|operator|tensor",
    "shaped": "vector|matrix|matrice|set|subset|operator|tensor|event|complex|(?:semi-?)?definite|psd|hermitian",
}
# These say nothing of a value.
_PLAIN = re.compile(
    r"a|an|the|any|all|every|each|some|two|three|be|is|are|that|both|also|further|now|first|again|given|fixed|arbitrary"
    r"|strictly|bounded|finite|discrete|finitely|supported|variable|parameter|constant|value|valued|quantity|sequence|pair"
    r"|privacy|accuracy|confidence|error|failure|target|sample|size|step|learning|sampling|clipping|smoothing|mixing|rate|noise|scale|level|budget|threshold"
    r"|tolerance|horizon|time|dimension|order|radius|weight|mutually|jointly|distributed|common|same|alphabet|domain"
    r"|space|mass|taking|take|many|defined|throughout|here|probability|independent|fully-supported|and|but|,"
    r"|(?:square-)?integrable|observation|reward|coefficient|score"
)
_RESTRICTING = re.compile(
    r"\w+(?:est|ible|ly|ing|ed|en)|odd|prime|large|small|big|optimal|m(?:in|ax)im\w+|unique|power|multiple|square|root|solution"
    r"|divisor|non\S*|not|suitable|appropriate|universal|absolute|certain|same|above|below|least|most|than|between"
    r"|close|near|far|equal|dyadic|rational|irrational|mean|expectation|sum|add|solve|divide|such|from|\(ref\)|\$"
)
_NAMING = ("power", "mean", "expectation")  # before a symbol, as in "the noise power N"
_SUM_TO_ONE = re.compile(r"(?:that |which )?(?:sum|summing|add up|adding up) to (?:one|1)(?: ,)?$")
_CENTRED = re.compile(r"mean-zero|zero-mean|cent(?:red|ered)")
_OTHER_SENSES = {
    "positive": re.compile(r"(?:possibly|necessarily|false|true) positive"),
    "natural": re.compile(r"natural (?!number|integer)"),
    "negative": re.compile(r"(?:possibly|necessarily|false|true) negative|negative (?!number|integer|real|constant)"),
    "probability": re.compile(r"log\S* probability|probability (?:ratio|density|gap|difference)"),
}
_KNOWN = (_PLAIN, _CENTRED, *map(re.compile, _KINDS.values()))
_PREPOSITIONS = ("on", "over", "in", "of", "from", "between", "to", "for", "than")


def _stem(word: str) -> str:
    word = word.replace("non-", "non")
    return word if _is_known(word) else word.removesuffix("s")


def _is_known(word: str) -> bool:
    return word in _SIGNS or any(pattern.fullmatch(word) for pattern in _KNOWN)


def is_plain(words: Sequence[str]) -> bool:
    return all(_is_known(_stem(word)) for word in words)


def is_restricting(words: Sequence[str]) -> bool:
    return any(_RESTRICTING.fullmatch(word) for word in words if not _is_known(_stem(word)))


def is_mere_name(words: Sequence[str]) -> bool:
    """Whether these only name a symbol, as "the noise level" does, and say nothing of its value."""
    stems = [stem for stem in map(_stem, words) if stem not in _NAMING]
    is_telling = any(stem in _SIGNS or re.fullmatch("|".join(_KINDS.values()), stem) for stem in stems)
    return not is_telling and not is_restricting(stems) and "of" not in stems


def is_plural(words: Sequence[str]) -> bool:
    return not {"a", "an", "the", "is"} & {*takewhile(lambda word: word not in _PREPOSITIONS, words)}


def _in_their_own_sense(near: list[str], stems: list[str]) -> list[str]:
    """Without the words that only look like a range, as in "natural parameter" and "false negative rate"."""
    return [word for word in near if word not in _OTHER_SENSES or not _OTHER_SENSES[word].search(" ".join(stems))]


def describe(
    subjects: Sequence[Subject], words: Sequence[str], place: Token, *, before: bool = False, is_named: bool = False
) -> Iterator[Fact]:
    """``before`` says that the words come first, so that only the last of them can be about the symbols.

    Where a formula gives the range, it ``is_named``: a few words that we don't know are then taken for a mere name.
    """
    text, sums_to_one = _SUM_TO_ONE.subn("", " ".join(words))
    is_listed = all(len(over) == 3 for _, over in subjects)
    stems = [*map(_stem, text.split() if is_listed else words)]
    if before:
        near = [*takewhile(_is_known, reversed(stems))][::-1]
    else:
        near = [*takewhile(lambda word: word not in _PREPOSITIONS, stems)]
    near = _in_their_own_sense(near, stems)
    kinds = {kind for kind, pattern in _KINDS.items() for word in near if re.fullmatch(pattern, word)}
    if is_count := bool(re.search(r"\bthe (?:number of|sample size)", text)):
        kinds = {"integer"}
    if "mass" in near or {"probability", "vector"} <= {*near}:
        kinds = {"distribution"}
    if is_listed and kinds == {"distribution"} and not is_plural(words):  # they are its entries
        kinds, near, sums_to_one = {"real"}, [*near, "nonnegative"], 1
    if kinds & {"shaped", "function", "distribution"}:
        kinds -= {"real", "integer"}
    is_number = not kinds & {"shaped", "function", "distribution"} and not {"not", "or", "mean", "expectation"} & {
        *stems
    }
    signs = [_SIGNS[word] for word in near if word in _SIGNS and is_number]
    unknown = [word for word in stems if not _is_known(word) and word not in _PREPOSITIONS]
    unknown += [word for word in stems if _CENTRED.fullmatch(word) and "random" not in kinds]
    if ("of" in stems[:4] and "number" in stems and not is_count) or "than" in stems or "between" in stems:
        unknown.append("of")
    if is_named and len(unknown) <= 4 and not is_restricting([x for x in stems if not (before and x in _NAMING)]):
        unknown = []
    for symbol, over in subjects:
        yield from (Fact(kind, place, symbol, over=over) for kind in sorted(kinds) if "not" not in stems)
        yield from (Fact("relation", place, symbol, sign, written("0"), over=over) for sign in signs)
        if "natural" in near or ("probability" in near and not kinds):
            yield (least := Fact("relation", place, symbol, r"\ge", written("0"), over=over))
            if "natural" in near:
                yield replace(least, sign=">", is_convention=True)
            else:
                yield Fact("relation", place, symbol, r"\le", written("1"), over=over)
        if sums_to_one and is_listed and "not" not in stems:
            total = written(rf"\sum_{{{spell(over[0])}={spell(over[1])}}}^{{{spell(over[2])}}}")
            yield Fact("relation", place, (*total, *symbol), "=", written("1"))
        if "random" in kinds and is_number and any(map(_CENTRED.fullmatch, near)):
            yield Fact(
                "relation", place, (*written(r"\mathbb{E}"), Group("[", symbol, "]")), "=", written("0"), over=over
            )
        if unknown:
            yield doubt(place, symbol, f'"{" ".join(words)}", said of ${spell(symbol)}$, was not understood')
    if "independent" in near and subjects and not (before and "random" not in kinds):
        names = tuple(item for symbol, _ in subjects for item in (*symbol, Token(",")))[:-1]
        is_outright = not unknown and "given" not in stems[-1:] and "independent of" not in " ".join(stems)
        if len(subjects) > 1 and "random" in kinds and is_outright and not any(over for _, over in subjects):
            yield Fact("independent", place, names)
        else:
            yield doubt(place, names, f"the independence of ${spell(names)}$ was not used")
