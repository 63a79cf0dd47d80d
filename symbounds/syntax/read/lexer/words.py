"""English among the symbols. A word is read, or is a remark beside a step, or is refused: it is never a factor."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import accumulate

from symbounds.syntax.named import NAMED
from symbounds.syntax.names import GREEK
from symbounds.syntax.read.lexer.layout import OPERAND_ENDS, OPERAND_STARTS, ends_row, nesting_change
from symbounds.syntax.read.lexer.source import Source, Token
from symbounds.syntax.vocabulary import FUNCTIONS

# What each adjective says of a variable, as a relation to 0.
SIGNS = {"positive": ">", "nonnegative": ">=", "negative": "<", "nonpositive": "<=", "nonzero": "!="}
INTEGERS = ("integer", "integers")
NATURALS = ("natural", "naturals")
QUALIFIERS = frozenset([*SIGNS, *INTEGERS, *NATURALS, "real", "reals", "number", "numbers", "strictly"])

_PHRASES = {
    ("such", "that"): "for",
    ("provided", "that"): "for",
    ("provided",): "for",
    ("assuming",): "for",
    ("as", "long", "as"): "for",
    ("For",): "for",
    ("If",): "for",
    ("then",): "then",
    ("we", "have"): "then",
}
_EVERY = ("all", "every", "any", "each")
_KNOWN = {*QUALIFIERS, *_EVERY, *(word for phrase in _PHRASES for word in phrase), "is", "are", "an", "non", "some"}
_REFUSED = frozenset(
    re.findall(r"\w+", "odd even prime rational complex large small fixed some iff unless holds always only but")
)
_SHORT_WORDS = ("so", "no", "as", "at", "on", "of", "to", "be", "it")  # not "by", as in ax + by
LONG_WORDS = frozenset(word for word in _KNOWN if len(word) > 3)  # in LaTeX too these are no products

_FIRST_WORDS = "|".join(sorted(_KNOWN))
# The inside of a \text{…} that is part of the statement.
BEGINS_PROSE = rf"[\s,.;:]*(?:\}}|(?:if|for|wh\w+|and|with|otherwise|an?(?=\s+\w)|{_FIRST_WORDS})\b)"
_REASON = r"(?:[Bb]y|[Uu]sing|[Ff]rom|[Vv]ia|[Ss]ee|[Ss]ince|[Bb]ecause)\s"
_TEXT = r"\\(?:text(?:rm|it)?|mbox)\s*"
_INSIDE = r"(?:[^{}]|\{[^{}]*\})*"
REMARK = (
    rf"{_TEXT}\{{(?=\s*(?:[(\[]|{_REASON})){_INSIDE}\}}"
    rf"|\(\s*{_TEXT}\{{(?=\s*(?:{_REASON}|[A-Za-z'’-]+\s+[A-Za-z])){_INSIDE}\}}\s*\)"
    rf"|(?<=\s)\({_REASON}\s*[A-Za-z]{{3}}[^()]*\)"
    rf"|\\tag\*?\s*\{{{_INSIDE}\}}"
)
_REFERENCE = re.compile(r"\\(?:eqref|[cC]?ref|cite[pt]?)\s*\{[^{}]*\}|\\(?:text(?:rm|it)?|mbox|tag\*?)|['’]s\b|\\[ ,]")
_CONDITION_WORDS = frozenset(
    [
        *QUALIFIERS,
        *_REFUSED,
        *GREEK,
        *re.findall(
            r"\w+",
            "for if when whenever where with given provided assuming assume assumption hypothesis suppose only except"
            " not no false otherwise mod modulo zero eps since because is are",
        ),
    ]
)
_A_REASON = re.compile(
    rf"^\W*(?:{_REASON}|(?:Lemma|Theorem|Proposition|Corollary|Eq|Step)\b|(?:[a-z]|[ivx]+|[0-9.]+[a-z]?)?\W*$)"
    r"|(?i:inequality|concavity|convexity|monotonicity|definition|bound|rule|expansion|algebra"
    r"|Jensen|Cauchy|AM\W+GM|H.lder|Pinsker|Bernoulli|Taylor|Young|Stirling|Markov|Chebyshev|Hoeffding|Gibbs)"
)


def with_words_read(source: Source, tokens: list[Token], known: Container[str]) -> list[Token]:
    """The tokens without remarks, and with each word that describes a variable as a token of kind "word"."""
    tokens = _without_remarks(source, tokens)
    if source.is_latex:
        tokens = list(_letters_as_words(source, tokens))
    tokens = _with_aside_opened(list(_with_phrases(source, tokens, known)))
    return [_described(source, tokens, index, known) for index in range(len(tokens))]


def _with_aside_opened(tokens: list[Token]) -> list[Token]:
    """Brackets around the closing conditions, as in "x^2 >= x (for x >= 1)", group nothing."""
    opening = next((index for index, token in enumerate(tokens) if token.kind == "for"), 0) - 1
    if opening < 1 or tokens[opening].kind != "(":
        return tokens
    depths = accumulate(map(nesting_change, tokens[opening:]))
    closing = next((index for index, depth in enumerate(depths, opening) if not depth), opening)
    if tokens[closing].kind != ")" or any(token.kind not in ("gap", ".") for token in tokens[closing + 1 :]):
        return tokens
    return [*tokens[:opening], *tokens[opening + 1 : closing]]


def _without_remarks(source: Source, tokens: list[Token]) -> list[Token]:
    names = {token.text for token in tokens if token.kind == "name"}
    for index, token in enumerate(tokens):
        if token.kind != "remark":
            continue
        is_tag, text = token.text.startswith(r"\tag"), _REFERENCE.sub(" ", token.text)
        words = re.findall(r"[^\W\d_]+", text)
        if is_tag:  # a title, such as "Bound for KL" or "Case 1"
            words = [word for place, word in enumerate(words) if not (place and word in ("for", "with"))]
        holds_formula = re.search(r"[<>=≤≥≠∈∀]|\\(?:[lgn]eq?|[lg]eqslant|[lg]t|in|forall)\b", text)
        holds_variable = len(words) > 1 and not names.isdisjoint(words)
        if holds_formula or holds_variable or not _CONDITION_WORDS.isdisjoint(map(str.lower, words)):
            message = "this remark may hold a condition; put a condition after 'for', or leave the remark out"
            raise source.error(message, token.start, token.end)
        if not is_tag and not (_A_REASON.search(text) and _is_beside_step(source, tokens, index)):
            message = r"a remark must end its line and give a reason, as \text{(by concavity)} does; or leave it out"
            raise source.error(message, token.start, token.end)
    return [token for token in tokens if token.kind != "remark"]


def _is_beside_step(source: Source, tokens: list[Token], index: int) -> bool:
    for token in tokens[index + 1 :]:
        if token.kind == "for" or (token.kind == "gap" and ends_row(source.text[token.start : token.end])):
            break
        if token.kind not in ("gap", ".", ",", "remark"):
            return False
    return True


def _letters_as_words(source: Source, tokens: list[Token]) -> Iterator[Token]:
    """In LaTeX each letter is a variable, but people do leave their words outside of \\text."""
    counts = Counter(token.text for token in tokens if token.kind == "name")
    index = 0
    while index < len(tokens):
        first = tokens[index]
        run = _letter_run(source.text, tokens, index)
        if len(run) < 2:
            yield first
            index += 1
            continue
        word, start, end = "".join(token.text for token in run), first.start, run[-1].end
        before, after = _neighbours(tokens, index, len(run))
        is_spaced = source.text[start - 1 : start] in " $" and source.text[end : end + 1] in " $,-"
        is_beside_word = before.kind in OPERAND_ENDS or after.kind in OPERAND_STARTS
        strangers = [letter for letter in set(word) if counts[letter] == word.count(letter)]
        if word == "we" and source.text.startswith(" have", end):
            yield Token("name", word, start, end)
        elif word == "in" and is_spaced and before.kind == "name" and re.match(r"[(\[]|\\\{|[RZN]", after.text):
            yield Token("in", word, start, end)
        elif is_spaced and (word in _KNOWN or word in _REFUSED) and (len(word) > 2 or len(strangers) > 1):
            is_word = len(word) > 2 or is_beside_word
            yield from [Token("name", word, start, end)] if is_word else run
        elif is_spaced and is_beside_word and len(strangers) > 1 and _may_be_english(word):
            raise source.error(rf"unknown word '{word}'; for a product, part the letters with spaces", start, end)
        else:
            yield from run
        index += len(run)


def _letter_run(text: str, tokens: list[Token], index: int) -> list[Token]:
    """The names of one letter each that touch, from this place on."""
    run: list[Token] = []
    for place in range(index, len(tokens)):
        token = tokens[place]
        is_letter = token.kind == "name" and len(token.text) == 1 and text[token.start : token.end] == token.text
        if not is_letter or (run and run[-1].end != token.start):
            break
        run.append(token)
    return run


def _may_be_english(letters: str) -> bool:
    is_long = re.fullmatch("(?=.*[aeiou])[A-Z]?[a-z]{3,}", letters) and letters not in string.ascii_lowercase
    return bool(is_long) or letters in _SHORT_WORDS


def is_english(name: str) -> bool:
    """Whether a name could as well be a word."""
    tables = (GREEK, FUNCTIONS, NAMED, ("eps", "pi"))
    return len(name) > 1 and name.isalpha() and not any(name in table for table in tables)


def _neighbours(tokens: list[Token], index: int, length: int = 1) -> tuple[Token, Token]:
    """The tokens on each side. Here the sign $ is only the border between words and symbols."""
    nothing = Token("end", "", 0, 0)
    before = tokens[max(index - 2, 0) : index][::-1]
    after = tokens[index + length : index + length + 2]
    first, second = (
        next((token for token in side if not (token.kind == "gap" and token.end - token.start == 1)), nothing)
        for side in (before, after)
    )
    return first, second


def _with_phrases(source: Source, tokens: list[Token], known: Container[str]) -> Iterator[Token]:
    index, previous = 0, ""
    while index < len(tokens):
        token, length = tokens[index], 1
        texts = tuple(later.text for later in tokens[index : index + 3])
        if token.kind == "name" and token.text not in known:
            phrase = next((phrase for phrase in _PHRASES if texts[: len(phrase)] == phrase), None)
            if phrase:
                length = len(phrase)
                token = replace(token, kind=_PHRASES[phrase], end=tokens[index + length - 1].end)
            elif texts[:2] == ("non", "-") and f"non{texts[-1]}" in SIGNS:
                token, length = replace(token, text=f"non{texts[-1]}", end=tokens[index + 2].end), 3
            elif token.text == "some" and previous == "for":
                message = "'for some' doesn't say what the value may depend on; write exists y: y > 0 and y < x"
                raise source.error(message, token.start, token.end)
        index += length
        begins_list = previous in ("for", "and", ",") and _neighbours(tokens, index - 1)[1].kind in OPERAND_STARTS
        if not (token.kind == "name" and token.text in _EVERY and begins_list):
            yield token
        previous = previous if token.kind == "gap" else token.kind


def _described(source: Source, tokens: list[Token], index: int, known: Container[str]) -> Token:
    """A name that stands beside an operand may be a word. Elsewhere it is a variable, whatever it is called."""
    token = tokens[index]
    if token.kind != "name" or token.text in known:
        return token
    before, after = _neighbours(tokens, index)
    precedes = after.kind in OPERAND_STARTS and after.start > token.end - source.is_latex
    follows = before.kind in OPERAND_ENDS and before.text not in FUNCTIONS
    if token.text in QUALIFIERS and before.kind != "in" and (precedes or follows or after.kind == "-"):
        return replace(token, kind="word") if precedes or follows or before.kind == "for" else token
    is_link = token.text in ("is", "are") or (token.text in ("a", "an") and follows)
    if is_link and (after.text in QUALIFIERS or (token.text == "is" and after.text in ("a", "an"))):
        return replace(token, kind="word")
    if (precedes or follows) and _is_unknown_word(source, token, before, after):
        raise source.error(f"unknown word '{token.text}'; for a product, write *", token.start, token.end)
    return token


def _is_unknown_word(source: Source, token: Token, before: Token, after: Token) -> bool:
    word = token.text
    if word == "a":
        return before.kind == "for" and bool(re.match(r"\s+\}", source.text[token.end :]))
    if not is_english(word):
        return False
    if word in _REFUSED or (word in _KNOWN and word not in QUALIFIERS):
        return True
    if not source.is_latex:
        return after.kind in ("number", "|") and after.start > token.end
    written = source.text[token.start : token.end]
    is_prose = written == word or (before.kind == "for" and written.startswith((r"\text", r"\mbox")))
    return is_prose and after.kind != "("
