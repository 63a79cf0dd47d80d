"""How papers write sums and the operators of probability, and the words that declare what those act on."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container, Iterator
from itertools import pairwise

from symbounds.kernel.errors import InputError
from symbounds.syntax.read.lexer.source import Source, Token
from symbounds.syntax.read.lexer.spellings import SUBSCRIPTS
from symbounds.syntax.vocabulary import FUNCTIONS

_FONTS = r"\\(?:mathrm|operatorname\*?|text(?:rm|sc|sf|up|normal)?|mathsf|mathbf|mathit|mbox)"
_SIZED = r"\s*(?:\\[,!]\s*)*(?:\\(?:m?left|[bB]igg?l?)\s*)?"
_OPENS = rf"(?={_SIZED}(?:[(\[]|\\\{{))"
_BARS = r"(?:\|\s*\||\\\||‖|∥|\\Vert|\\parallel)"
_OPENS_DIVERGENCE = rf"(?={_SIZED}[(\[][^()]{{1,80}}?{_BARS})"


def _word(word: str) -> str:
    return rf"(?:{_FONTS}\s*\{{\s*(?:{word})\s*\}}|\{{\s*\\(?:rm|sf|bf)\s+(?:{word})\s*\}}|\\?(?:{word}))"


def _lowered(word: str) -> str:
    return rf"\s*_\s*(?:\{{\s*(?:\\rm\s+)?{_word(word)}\s*\}}|{_word(word)})"


def _blackboard(letter: str) -> str:
    font = r"\\math(?:bb|bbm|ds|bf)"
    return rf"(?:{font}\s*\{{\s*{letter}\s*\}}|{font}\s+{letter})"


def _operator(symbol: str) -> str:
    return rf"(?:\\mathop\s*\{{\s*{symbol}\s*\}}|{symbol})"


_D = rf"(?:{_word('[Dd]')}|{_blackboard('D')}|\\mathcal\s*\{{D\}})"
_SQUARED = r"\s*(?:\^\s*(?:2|\{\s*2\s*\})|²)"
_CHI_SQUARED = rf"(?:\\chi|χ|chi){_SQUARED}"
# These can't be anything else.
_CERTAIN = {
    "E": _operator(rf"(?:{_blackboard('E')}|𝔼|\\E(?![A-Za-z]))"),
    "Pr": _operator(rf"(?:{_blackboard('P')}|ℙ|\\Pr(?![A-Za-z]))"),
    "Var": rf"{_blackboard('V')}|𝕍|\\Var(?![A-Za-z])",
}
_BEFORE_BRACKETS = {
    "KL": rf"(?:{_D}{_lowered('KL|kl')}|{_word('KL')}){_OPENS}|(?:{_D}|{_word('kl')}){_OPENS_DIVERGENCE}",
    "TV": rf"(?:(?:{_D}|\\delta){_lowered('TV|tv')}|{_word('TV')}){_OPENS}",
    "chi2": rf"(?:{_CHI_SQUARED}|{_word('chi2')}|{_D}_\{{{_CHI_SQUARED}\}}){_OPENS}",
    "hellinger2": rf"{_word('hellinger2')}{_OPENS}",
    "H2": rf"(?:{_word('Hel|H')}{_SQUARED}|{_D}(?:{_lowered('H')}{_SQUARED}|{_SQUARED}{_lowered('H')})){_OPENS}",
    "Dmax": rf"(?:{_word('Dmax')}|{_D}{_lowered('max|infty|inf|∞')}){_OPENS}",
    "renyi": rf"{_word('renyi')}{_OPENS}",
    "D_": rf"(?:{_D}|R)_(?=(?:\\?\w+|\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}){_OPENS_DIVERGENCE})",
    "Var": rf"{_word('Var|var')}{_OPENS}",
    "Cov": rf"{_word('Cov|cov')}{_OPENS}",
    "Pr": rf"{_word('Pr|Prob')}{_OPENS}",
}
_CERTAIN_OPERATOR = re.compile("|".join(_CERTAIN.values()))
_OPERATORS = [(name, re.compile(pattern)) for name, pattern in (*_CERTAIN.items(), *_BEFORE_BRACKETS.items())]
_SIGNS = {
    "TV norm": rf"(?:\\right\s*)?(?:\\\||‖|\\r?Vert){_lowered('TV|tv')}",
    "‖": r"(?:\\(?:middle|left|right)\s*)?(?:\\\||‖|∥|\\(?:[lr]?Vert|parallel)(?![A-Za-z]))",
    "mid": r"\\mid(?![A-Za-z])|\\middle\s*(?:\||\\vert)",
    "->": r"->|→|↔|\\(?:to|(?:long)?(?:left)?rightarrow)(?![A-Za-z])",
    "⊥": r"\\perp(?:\s*\\!)*\s*\\perp|\\(?:perp|indep|bot)(?![A-Za-z])|[⊥⟂⫫]{1,2}|_\|_",
    "<<": r"<<|≪|\\ll(?![A-Za-z])",
    "or": rf"{_word('or')}(?![A-Za-z0-9_])|∨|\\(?:lor|vee)(?![A-Za-z])",
    "~": r"\\sim(?![A-Za-z])|∼",
}
_SIGN_PATTERNS = [(kind, re.compile(pattern)) for kind, pattern in _SIGNS.items()]
SCRIPT_LETTER = r"(?:\\math(?:cal|scr)\s*(?:\{\s*([A-Z])\s*\}|([A-Z]))|\{\s*\\cal\s+([A-Z])\s*\}|([𝒜-𝒵𝓐-𝓩ℬℰℱℋℐℒℳℛ]))"

_PHRASE = (
    r"(?:(?:are|is)\s+(?:an?\s+)?)?(?:(?:probability|finite|discrete|mutually)\s+)*"
    r"(?:distributions?|(?:independent\s+)?random(?:\s+variables?)?|independent|integer\s+sequences?)(?:\s+(?:on|over))?"
)
_DECLARATION = re.compile(rf"\\(?:text(?:rm|it)?|mbox)\s*\{{\s*({_PHRASE})\s*\}}|({_PHRASE})(?![\w'])")
_NAME_FOLLOWS = re.compile(
    r"[\s}$]*(?!(?:and|in|for|is|are|integer|real|positive)\b|\\(?:[lgn]e|in|q?quad|text))\\?[^\W\d]"
)
_CALLED_BINDER = re.compile(r"(sum|Sum|prod|Product|max|Max|min|Min|all)\s*(?=\()")
_BIG = re.compile(r"(\\sum(?![A-Za-z])|∑|Σ(?=_\{[^}]*[=∈≤]|ᵢ₌))|\\prod(?![A-Za-z])|∏")
_LOWERED_RANGE = re.compile(f"([{''.join(SUBSCRIPTS)}])(?:₌([₀-₉]+))?")
_BEFORE_DOTS = re.compile(r"[0-9]+(?=\.\.[^.])")
_DOTS = re.compile(r"(?<!\.)\.\.(?=\s*[\w(\\-])")
MAY_DECLARE = re.compile("distribution|random|independent|sequence")
_BOUNDARIES = ("", "for", "and", ",", "(", ":", "then", "end", ".", ")")


class OperatorScanner:
    """The part of the tokenizer that reads these. It comes before the other rules, and takes nothing that they read."""

    def __init__(self, source: Source, known: Container[str], *, probability: bool) -> None:
        self.source, self.known, self.probability = source, known, probability
        self.tokens: list[Token] = []
        self.start = self.position = 0
        self.may_have_range = bool(_MAY_HAVE_RANGE.search(source.text))
        self.may_declare = bool(MAY_DECLARE.search(source.text))

    def emit(self, kind: str, text: str | None = None) -> None:
        self.tokens.append(Token(kind, kind if text is None else text, self.start, self.position))

    def error(self, message: str) -> InputError:
        return self.source.error(message, self.start, self.position)

    def take_operator(self, stop: int) -> bool:
        found = self.sum_token(stop) or self.declaration_token(stop) or self.probability_token(stop)
        if found:
            match, kind, text = found
            self.position = match.end()
            self.emit(kind, text)
            if kind == "big":
                self.take_lowered_range()
        return bool(found)

    def sum_token(self, stop: int) -> tuple[re.Match[str], str, str] | None:
        text, start = self.source.text, self.start
        if match := _BIG.match(text, start, stop):
            return match, "big", "sum" if match[1] else "prod"
        if match := _BEFORE_DOTS.match(text, start, stop):
            return match, "number", match[0]
        if match := _DOTS.match(text, start, stop):
            return match, "..", ".."
        match = _CALLED_BINDER.match(text, start, stop) if self.may_have_range else None
        if match and _ends_with_range(text, match.end()):
            return match, "binder", match[1].lower().removesuffix("uct")
        return None

    def take_lowered_range(self) -> None:
        """As in ∑ᵢ₌₁ⁿ."""
        if match := _LOWERED_RANGE.match(self.source.text, self.position):
            self.start, self.position = match.span()
            index, low = (part.translate(str.maketrans(SUBSCRIPTS)) for part in match.groups(""))
            first = [("relation", "=="), ("number", low)] if low else []
            for kind, text in (("_", "_"), ("{", "{"), ("name", index), *first, ("}", "}")):
                self.emit(kind, text)

    def declaration_token(self, stop: int) -> tuple[re.Match[str], str, str] | None:
        """Such a word is a variable, unless it stands beside a name."""
        match = _DECLARATION.match(self.source.text, self.start, stop) if self.may_declare else None
        if not match or match[0] in self.known:
            return None
        before = next((token for token in reversed(self.tokens) if token.kind != "gap"), Token("", "", 0, 0))
        phrase = match[1] or match[2]
        follows = before.kind == "name" or (before.kind == ")" and "independent" in phrase)
        leads = before.kind in ("", "for", "and", ",") and _NAME_FOLLOWS.match(self.source.text, match.end())
        if not (leads or (follows and before.text not in FUNCTIONS)):
            return None
        return match, "declare", " ".join(MAY_DECLARE.findall(phrase))

    def probability_token(self, stop: int) -> tuple[re.Match[str], str, str] | None:
        text, start = self.source.text, self.start
        if not self.probability:
            if match := _CERTAIN_OPERATOR.match(text, start, stop):
                self.position = match.end()
                raise self.error("nothing is said to be random; add a condition such as 'X, Y random'")
            return None
        for name, pattern in _OPERATORS:
            if (match := pattern.match(text, start, stop)) and re.sub(
                _FONTS + r"|[{}\s]", "", match[0]
            ) not in self.known:
                return match, "chance", name
        for kind, pattern in _SIGN_PATTERNS:
            if match := pattern.match(text, start, stop):
                return match, kind, kind
        if match := re.compile(SCRIPT_LETTER).match(text, start, stop):
            return match, "script", unicodedata.normalize("NFKC", match[match.lastindex or 0])
        return None


def declarations(tokens: list[Token]) -> Iterator[tuple[str, list[Token]]]:
    """Each declaring phrase, with the names that it describes: those before it, or else those after it."""
    tokens = [token for token in tokens if token.kind != "gap"]
    for place, token in enumerate(tokens):
        if token.kind == "declare":
            is_suffix = place > 0 and tokens[place - 1].kind in ("name", ")")
            yield token.text, listed_names(tokens[:place][::-1] if is_suffix else tokens[place + 1 :])


def presumed_roles(tokens: list[Token], known: Container[str]) -> dict[str, list[str]]:
    """The capital letters inside the brackets of operators, by what they would have to be declared as."""
    roles: dict[str, str] = {}
    open_roles: list[str] = []
    role = ""
    for token, following in pairwise([*tokens, Token("end", "", 0, 0)]):
        is_called = following.kind in ("(", "[") and token.text not in known
        if token.kind in ("(", "["):
            open_roles.append(role or "".join(open_roles[-1:]))
            role = ""
        elif token.kind in (")", "]"):
            del open_roles[-1:]
        elif token.kind == "chance" or (is_called and token.text in ("E", "H", "I")):
            role = token.text
        elif any(open_roles[-1:]) and token.kind == "name" and re.fullmatch(r"[A-Z](_\w+)?'*", token.text):
            is_random = open_roles[-1] in ("E", "Pr", "Var", "Cov", "I") or (
                open_roles[-1] == "H" and token.text[0] not in "PQR"
            )
            if token.text not in known:
                roles.setdefault(token.text, "random" if is_random else "distributions")
    return {word: [name for name in roles if roles[name] == word] for word in ("distributions", "random")}


def listed_names(tokens: list[Token]) -> list[Token]:
    """The names that these tokens begin with, as long as each stands alone between commas or "and"."""
    kinds = [*(token.kind for token in tokens), "", "", ""]
    names, place = [], 0
    while kinds[place] == "name" and kinds[place + 1] in _BOUNDARIES:
        names.append(tokens[place])
        if kinds[place + 1] not in (",", "and"):
            break
        place += 2 + ({kinds[place + 1], kinds[place + 2]} == {",", "and"})
    return names


def _ends_with_range(text: str, opening: int) -> bool:
    """Whether the bracket that opens here has a last argument such as (i, 1, n)."""
    depth, last = 0, opening
    for mark in _BRACKET.finditer(text, opening):
        depth += 1 if mark[0] == "(" else -1
        if depth == 2 and mark[0] == "(":
            last = mark.start()
        if depth == 0:
            return text[opening:last].rstrip().endswith(",") and bool(_RANGE.fullmatch(text, last, mark.start()))
    return False


_BRACKET = re.compile(r"[()]")
_RANGE = re.compile(r"\(\s*\\?\w+'*\s*,[^<>=≤≥∈]+,[^<>=≤≥∈]+\)\s*|\(\s*\w+'*\s*,.*\b(?:if|indicator)\(.*\)\s*")
_MAY_HAVE_RANGE = re.compile(r",\s*\(\s*\\?\w+'*\s*,")
