"""Text to tokens. Only layout (spacing, sizes, labels) is passed over; anything unknown is an error."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Container

from symbounds.kernel.errors import LimitError
from symbounds.support.messages import nearest_name, quoted
from symbounds.syntax.names import GREEK, canonical_name, letter_name
from symbounds.syntax.read.decimals import DECIMAL
from symbounds.syntax.read.lexer import operators, spellings
from symbounds.syntax.read.lexer.layout import END_OF_DISPLAY, OPERAND_ENDS, OPERAND_STARTS
from symbounds.syntax.read.lexer.source import Source, Token
from symbounds.syntax.read.lexer.words import BEGINS_PROSE, LONG_WORDS, REMARK
from symbounds.syntax.vocabulary import CONSTANTS, FUNCTIONS, OVERRIDABLE, UNSUPPORTED

MAX_LENGTH = 100_000  # characters in one formula

_ACCEPTED = [*spellings.RELATION_SPELLINGS, *spellings.SYMBOLS]
_SPELLED = [*_ACCEPTED, *spellings.REFUSED]
_PUNCTUATION = sorted((symbol for symbol in _SPELLED if not symbol[-1].isascii() or not symbol[-1].isalpha()), key=len)
_SYMBOL = "|".join(map(re.escape, reversed(_PUNCTUATION)))
_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_ARGUMENT = r"\s*(?:\{\s*(\\?\w+)\s*\}|(\\[A-Za-z]+|\w))"
_SIZE = r"\\(?:m?left|m?right|[bB]igg?[lrm]?)(?![A-Za-z])"
_DISPLAYS = r"(?:equation|align|aligned|split|gather|gathered|multline|flalign|eqnarray|displaymath)\*?"
_ALIGNMENTS = r"(?:IEEEeqnarray|alignat|alignedat)\*?"  # these take their columns as an argument
# As in \overset{(a)}{\le}. Any other mark on a relation may change its meaning.
_STEP_LABEL = r"\\(?:stackrel|overset)\s*\{\s*(?:\(\w+\)|\\(?:text|mathrm)\{\(\w+\)\}|\\eqref\{[^{}]*\})\s*\}"
_LAYOUT = (
    r"(?<=\$)\s+\([0-9]+[a-z]?\)\s*(?=\$|\Z)|[^\S\n]+|[\u200b\u2060\u2061\ufeff]|\\[,;:!> \n]"
    r"|\\(?:displaystyle|textstyle|nonumber|notag|nolimits|limits|thinspace|enspace|allowbreak)(?![A-Za-z])"
    r"|\\(?:scriptstyle|mathrel|mathbin|medspace|thickspace|negthinspace)(?![A-Za-z])|\\mkern\s*-?[0-9.]+\s*mu"
    rf"|\\(?:label|hspace\*?|[hv]?phantom)\s*{_GROUP}|\\begin\s*\{{{_DISPLAYS}\}}"
    rf"|\\begin\s*\{{{_ALIGNMENTS}\}}\s*\{{\w+\}}|{_STEP_LABEL}(?=\s*\{{?\s*(?:[<>=]|\\[lg]e))"
    rf"|\\(?:left|right)\s*\.|{_SIZE}"
)
_BAR = rf"(?:{_SIZE}\s*)?(?:\||\\[lr]?vert(?![A-Za-z]))"
_SUBSCRIPT = re.compile(
    rf"\s*_\s*(?!\{{\s*\+\s*\}})({_GROUP}|\\(?:mathrm|text)\{{\w+\}}|\\[A-Za-z]+|[^\W_])"
    rf"|([{''.join(spellings.SUBSCRIPTS)}]+)"
)
_STAR_OR_PRIMES = re.compile(r"\^(\*|\\ast|\\star|\{\s*(?:\*|\\ast|\\star)\s*\})|['′]+|\^\\prime|\^\{(?:\\prime)+\}")
_POWER_BEFORE_SUBSCRIPT = re.compile(r"\^(?:[0-9]|\{[^{}_]*\})(?=_(?!\{?\s*\+|[0-9]{3})[^\s_])")
_BRACKETED_RELATION = re.compile(rf"\s*(?:{_SIZE})?\(.{{0,500}}?(?:[<>=≤≥≠∈]|\\(?:[lgn]eq?|[lg]eqslant|[lg]t|in)\b)")
_WORD = r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*"


def tokenize(source: Source, known: Container[str] = (), *, probability: bool = False) -> list[Token]:
    """The tokens of a text. In LaTeX only ``known`` names may have several letters.

    The operators of ``probability`` are read only on request, so that elsewhere their names stay free.

    >>> [token.text for token in tokenize(Source(r"\\varepsilon N_1 \\leq 2."))]
    ['eps', 'N_1', '<=', '2', '.']
    """
    if len(source.text) > MAX_LENGTH:
        raise LimitError(f"a formula may have {MAX_LENGTH} characters, at most; this has {len(source.text)}")
    scanner = _Scanner(source, known, probability=probability)
    scanner.scan(len(source.text), latex=source.is_latex)
    scanner.refuse_clashing_sizes()
    scanner.refuse_quantified_constants()
    return scanner.parted_at_tabs()


class _Scanner(operators.OperatorScanner):
    """Each rule of ``_RULES`` has a method here, called with the position already past its match."""

    def __init__(self, source: Source, known: Container[str], *, probability: bool) -> None:
        super().__init__(source, known, probability=probability)
        self.latex = False
        self.open_cases = 0
        self.sizes: list[Token] = []  # names written as the size of a set
        self.tabs: set[int] = set()  # the places of the tokens that follow an alignment's &

    def scan(self, stop: int, *, latex: bool) -> None:
        while self.position < stop:
            self.start, self.latex = self.position, latex
            if self.take_operator(stop):
                continue
            for pattern, rule in _RULES:
                if match := pattern.match(self.source.text, self.start, stop):
                    self.position = match.end()
                    rule(self, match)
                    break

    def take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        match = re.compile(pattern).match(self.source.text, self.position)
        self.position = match.end() if match else self.position
        return match

    @property
    def previous(self) -> str:
        return self.tokens[-1].kind if self.tokens else ""

    def skip(self, match: re.Match[str]) -> None:
        pass

    def tie(self, match: re.Match[str]) -> None:
        """In LaTeX ~ is a space. Elsewhere it negates, or says "roughly"; and habit brings that into LaTeX."""
        if match[0] != "~":  # as in a~=~b
            self.emit("relation", spellings.RELATION_SPELLINGS[match[1]])
            return
        begins_clause = self.previous in ("", "and", "for", ",", ":", "(", "gap")
        follows_word = bool(re.match(r"[^\s(${]", self.source.text[self.start - 1 : self.start]))
        negates = begins_clause and not follows_word and _BRACKETED_RELATION.match(self.source.text, self.position)
        if negates or not self.source.is_latex or self.source.text.startswith("=", self.position):
            raise self.error("'~' is ambiguous; reverse a relation to negate it, write != for 'not equal', or a space")

    def new_line(self, match: re.Match[str]) -> None:
        if not self.source.is_latex:
            self.emit("gap")

    def comment(self, match: re.Match[str]) -> None:
        if not self.latex:
            raise self.error(spellings.REFUSED["%"])

    def number(self, match: re.Match[str]) -> None:
        literal = match[0]
        if self.latex and "e" in literal.lower():
            # TeX sets 2e-1 as twice e, less one; but few mean that by 5e-10 or 2e5.
            if not (product := re.fullmatch(r"([2-9]|[0-9]{2,})[eE][-+−]1", literal)):
                raise self.error(
                    f"{quoted(literal)} is ambiguous in LaTeX; write 10^{{-5}} for a power of ten, or 2 e - 5"
                )
            literal, self.position = product[1], self.start + product.end(1)
        self.emit("number", literal)

    def grouped_number(self, match: re.Match[str]) -> None:
        self.emit("number", re.sub(r"[^0-9]", "", match[0]))

    def vulgar_fraction(self, match: re.Match[str]) -> None:
        above, below = unicodedata.normalize("NFKC", match[0]).split("⁄")
        self.emit("frac")
        for part in (above, below):
            self.emit("{")
            self.emit("number", part)
            self.emit("}")

    def superscript(self, match: re.Match[str]) -> None:
        exponent = match[0].translate(str.maketrans(spellings.SUPERSCRIPTS))
        if re.search(r"[^-+(0-9][0-9]", exponent):
            raise self.error("ambiguous: this may be a power within the exponent; write e^(x^2) or e^(2*x)")
        self.emit("^")
        self.emit("{")
        for part in re.findall(r"[0-9]+|.", exponent):
            self.emit("number" if part.isdigit() else "name" if part.isalpha() else part, canonical_name(part))
        self.emit("}")

    def subscript(self, match: re.Match[str]) -> None:
        """A subscript that is no part of a name: the base of a logarithm, or a positive part."""
        text = match[0].translate(str.maketrans(spellings.SUBSCRIPTS))
        self.emit("_")
        self.emit("{")
        self.emit("number" if text.isdigit() else "+", text)
        self.emit("}")

    def library_name(self, match: re.Match[str]) -> None:
        name = {"gamma": "Gamma", "E": "e"}.get(match[1], match[1])
        if name not in (*FUNCTIONS, "e", "pi", "inf"):
            raise self.error(f"unknown function {quoted(match[0])}")
        self.word(name)

    def letters(self, match: re.Match[str]) -> None:
        """In plain text a run of letters is one name. In LaTeX each letter is, unless the run is a word."""
        word = match[0]
        if re.match(r"(log|ln)_", word) and word not in self.known:
            word = word.partition("_")[0]
        if self.latex and not (len(word.partition("_")[0]) > 2 and word in self.known):
            word = word if word in FUNCTIONS else re.split("[0-9_]", word)[0]
            if not self.is_word(word):
                self.single_letters(word)
                return
        self.position = self.start + len(word)
        self.word(word)

    def is_word(self, letters: str) -> bool:
        if letters in ("ln", "pi") and not self.source.text.startswith("(", self.start + 2):
            self.position = self.start + 2
            raise self.error(f"'{letters}' is ambiguous in LaTeX; write \\{letters}, or part the letters with a space")
        if "l" not in self.known and re.match(r"kl\s*(\\left)?\([^()]*,|xlogx\b", self.source.text[self.start :]):
            return True  # as a product, neither could be read
        words = (FUNCTIONS, UNSUPPORTED, GREEK, spellings.KEYWORDS, ("eps", "not", "all"), LONG_WORDS)
        return letters in ("ln", "if", "or") or (len(letters) > 2 and any(letters in table for table in words))

    def single_letters(self, letters: str) -> None:
        if function := re.search("log|exp|sqrt", letters):
            raise self.error(f"in LaTeX each letter is a variable; write \\{function[0]} for the function")
        first = self.start
        for offset, letter in enumerate(letters):
            self.start, self.position = first + offset, first + offset + 1
            self.name(letter)

    def word(self, word: str) -> None:
        if word in spellings.REFUSED:
            raise self.error(spellings.REFUSED[word])
        if word in UNSUPPORTED and word not in self.known:
            if word in ("sum", "prod"):
                raise self.error(f"give {word} a range, as in {word}(1/k, (k, 1, n))")
            raise self.error(f"{quoted(word)} is not among the functions and numbers that symbounds supports")
        if word == "if" and self.source.text.startswith("(", self.position):
            self.emit("if")
        elif word in ("integer", "integers") and self.previous == "in":
            self.emit("set", "Z")
        elif word in spellings.KEYWORDS:
            self.emit(spellings.KEYWORDS[word], word)
        elif word in ("all", "every", "any", "each") and self.previous == "for":
            pass
        elif word in FUNCTIONS and word != "Gamma" and not (word in OVERRIDABLE and word in self.known):
            self.emit("name", word)
        else:
            self.name(word)

    def name(self, stem: str, accent: str = "") -> None:
        """A name takes in its subscript, star and primes."""
        name, primes = canonical_name(stem) + accent, ""
        power = None
        for _ in range(4):
            if subscript := self.take(_SUBSCRIPT):
                name += "_" + self.subscript_text(subscript)
            elif mark := self.take(_STAR_OR_PRIMES):
                name += "_star" if mark[1] else ""
                primes += "'" * (len(re.findall(r"['′]|prime", mark[0])))
            elif power is None:
                power = self.take(_POWER_BEFORE_SUBSCRIPT)
        self.emit("name", name + primes)
        if power:  # TeX sets x^2_1 as it does x_1^2
            end, self.position = self.position, power.start()
            self.scan(power.end(), latex=self.latex)
            self.position = end

    def subscript_text(self, match: re.Match[str]) -> str:
        if match[2]:
            return match[2].translate(str.maketrans(spellings.SUBSCRIPTS))
        if re.fullmatch("[a-z]{3}", self.source.text[match.start(1) : match.start(1) + 3]) and self.latex:
            raise self.error("TeX lowers one letter only; put the subscript in braces")
        text = re.sub(r"\\(?:mathrm|mathsf|text|textrm|rm|operatorname)(?![A-Za-z])|[{}\s]", "", match[1])
        text = re.sub(r"\\[A-Za-z]+|[^\x00-\x7f]", lambda letter: canonical_name(letter[0]), text)
        if not re.fullmatch(r"[A-Za-z0-9+\-,*']+", text):
            raise self.error("a subscript is part of a name, and may hold letters, digits, signs and commas only")
        return text if text.isalnum() else f"{{{text}}}"

    def braced_letter(self, match: re.Match[str]) -> None:
        """As in {g}_k, where the braces do nothing."""
        if self.previous == "^":
            self.position = self.start + 1
            self.emit("{")
        else:
            self.name(match[1])

    def accent(self, match: re.Match[str]) -> None:
        letter = match[2] or match[3]
        if not (re.fullmatch("[A-Za-z]", letter) or letter[1:] in GREEK):
            raise self.error("an accent is part of a name, and goes on one letter")
        self.name(letter, "_" + spellings.ACCENTS[match[1]])

    def size_of_set(self, match: re.Match[str]) -> None:
        self.emit("size" if self.probability else "name", unicodedata.normalize("NFKC", match[match.lastindex or 0]))
        self.sizes.append(self.tokens[-1])

    def refuse_clashing_sizes(self) -> None:
        sizes = {token.text for token in self.sizes if token.kind == "name"} - {"Z"}
        for token in set(self.tokens) - set(self.sizes):
            if token.kind == "name" and token.text in sizes:
                message = f"|\\mathcal{{{token.text}}}| is read as {token.text}, so this needs another name"
                raise self.source.error(message, token.start, token.end)

    def refuse_quantified_constants(self) -> None:
        """As in "for all e:". A constant with a range is refused once the conditions are read."""
        listed: list[Token] | None = None
        for token in [*self.tokens, Token(":", ":", 0, 0)]:
            if token.kind == ":" and (
                constant := next((name for name in listed or () if name.text in CONSTANTS), None)
            ):
                message = f"{constant.text} is a constant; give the variable another name"
                raise self.source.error(message, constant.start, constant.end)
            if listed is not None and token.kind in ("name", ",", ".", "gap"):
                listed.append(token)
            else:
                listed = [] if token.kind in ("for", "exists") else None

    def parted_at_tabs(self) -> list[Token]:
        """Between two operands & parts the columns of an alignment, and is no sign of a product."""
        tokens: list[Token] = []
        for place, token in enumerate(self.tokens):
            if place in self.tabs and tokens and tokens[-1].kind in OPERAND_ENDS and token.kind in OPERAND_STARTS:
                tokens.append(Token("gap", "gap", token.start, token.start))
            tokens.append(token)
        return tokens

    def blackboard(self, match: re.Match[str]) -> None:
        letter = match[2] or match[3]
        if letter == "1" or (letter == "I" and match[1] != "mathbf"):
            self.emit("indicator")
        elif letter in ("R", "Z", "N") and self.previous == "in":
            self.emit("set", letter)
        else:
            raise self.error("in this font only 1 (an indicator) and the sets R, Z and N are known")

    def upright_word(self, match: re.Match[str]) -> None:
        self.word(match[match.lastindex or 0].replace("\\_", "_"))

    def prose(self, match: re.Match[str]) -> None:
        r"""The inside of \text{…}, which is read as plain text."""
        self.position = match.start(1) + 1
        self.scan(match.end() - 1, latex=False)
        self.position = match.end()

    def remark(self, match: re.Match[str]) -> None:
        self.emit("remark", match[0])

    def begin_cases(self, match: re.Match[str]) -> None:
        self.open_cases += 1
        self.emit("cases")

    def end_cases(self, match: re.Match[str]) -> None:
        self.open_cases -= 1
        self.emit("endcases")

    def end_display(self, match: re.Match[str]) -> None:
        self.emit("gap", END_OF_DISPLAY)

    def line_break(self, match: re.Match[str]) -> None:
        self.emit("row" if self.open_cases else "gap")

    def sized_bar(self, match: re.Match[str]) -> None:
        self.emit(r"\lvert" if match[1] == "left" else r"\rvert")

    def command(self, match: re.Match[str]) -> None:
        word = match[0][1:]
        if word in GREEK or word == "eps":
            self.name(word)
        elif match[0] in _SPELLED:
            self.symbol(match)
        elif word in FUNCTIONS or word in UNSUPPORTED:
            self.word(word)
        else:
            commands = [*(f"\\{name}" for name in [*FUNCTIONS, *sorted(GREEK)] if name.isalpha()), *_ACCEPTED]
            nearest = nearest_name(match[0], commands, likeness=0.75)
            raise self.error(f"unknown command {quoted(match[0])}" + (f"; did you mean {nearest}?" if nearest else ""))

    def symbol(self, match: re.Match[str]) -> None:
        symbol = match[0]
        if symbol in spellings.REFUSED:
            raise self.error(spellings.REFUSED[symbol])
        if symbol == "!=" and self.source.text[self.start - 1 : self.start].strip() and self.latex:
            raise self.error(r"ambiguous in LaTeX: write x \ne 2 for 'not equal', or x! = 2 for a factorial")
        if symbol in spellings.RELATION_SPELLINGS:
            self.emit("relation", spellings.RELATION_SPELLINGS[symbol])
        elif symbol != "&" or self.open_cases:
            self.emit(spellings.SYMBOLS[symbol])
        elif not self.latex:
            self.emit("and")
        else:
            self.tabs.add(len(self.tokens))

    def other_character(self, match: re.Match[str]) -> None:
        character = match[0]
        plain = character.translate({ord("ℯ"): "e", ord("ⅇ"): "e", ord("ℎ"): "h"})
        if "MATHEMATICAL ITALIC" in unicodedata.name(character, ""):
            plain = unicodedata.normalize("NFKC", character)
        if character in spellings.NUMBER_SETS:
            self.emit("set", spellings.NUMBER_SETS[character])
        elif letter_name(plain) or (plain.isascii() and plain.isalpha()):
            self.name(plain)
        else:
            raise self.error(f"unknown symbol {quoted(character)}")


_UPRIGHT_WORD = r"\s*([A-Za-z](?:[A-Za-z0-9]|\\_)*)\s*"
_PATTERNS: list[tuple[str, Callable[[_Scanner, re.Match[str]], None]]] = [
    (r"\\(?:begin\s*\{d?cases\*?\}|left\s*\\\{\s*\\begin\s*\{array\}\s*\{[lcr ]*\})", _Scanner.begin_cases),
    (r"\\end\s*\{(?:d?cases\*?\}|array\}\s*\\right\s*\.)", _Scanner.end_cases),
    (rf"{_BAR}\s*{operators.SCRIPT_LETTER}\s*{_BAR}", _Scanner.size_of_set),
    (r"\\m?(left|right)\s*(?:\||\\vert(?![A-Za-z]))", _Scanner.sized_bar),
    (_LAYOUT, _Scanner.skip),
    (REMARK, _Scanner.remark),
    (rf"\\end\s*\{{(?:{_DISPLAYS}|{_ALIGNMENTS})\}}", _Scanner.end_display),
    (r"~\s*([<>=]=?|[≤≥≠])\s*~|~", _Scanner.tie),
    (r"\n", _Scanner.new_line),
    (r"(?<![0-9])%[^\n]*\n", _Scanner.comment),
    (r"\\\\(?:\[[0-9.]+(?:pt|ex|em|mm)\])?", _Scanner.line_break),
    (r"[1-9][0-9]{0,2}(?:(?:\\,|\{,\})[0-9]{3})+(?![0-9.^])", _Scanner.grouped_number),
    (DECIMAL.pattern, _Scanner.number),
    (r"[¼-¾⅐-⅞]", _Scanner.vulgar_fraction),
    (f"[{''.join(spellings.SUPERSCRIPTS)}]+", _Scanner.superscript),
    (r"[₀-₉]+|₊", _Scanner.subscript),
    (r"(?:(?:scipy\.)?special|np|numpy|jnp|math|mpmath|mp|sympy|sp|torch)\.([A-Za-z]\w*)", _Scanner.library_name),
    (_WORD, _Scanner.letters),
    (rf"\{{\s*([A-Za-z]|\\(?:{'|'.join(sorted(GREEK))}))\s*\}}(?=_(?!\{{?\+))", _Scanner.braced_letter),
    (rf"({'|'.join(map(re.escape, spellings.ACCENTS))})(?![A-Za-z]){_ARGUMENT}", _Scanner.accent),
    (rf"\\(mathbbm|mathbb|mathds|mathbf|boldsymbol|bm)(?![A-Za-z]){_ARGUMENT}", _Scanner.blackboard),
    (
        rf"\\(?:operatorname\*?|math(?:rm|it|sf|tt)|text(?:rm|it|tt|sf)?|mbox)\s*\{{{_UPRIGHT_WORD}\}}"
        rf"|\{{\s*\\rm\s{_UPRIGHT_WORD}\}}|\\mathrm\s+([A-Za-z])",
        _Scanner.upright_word,
    ),
    (
        rf"\\(?:text(?:rm|it)?|mbox)\s*(?=\{{{BEGINS_PROSE})({_GROUP})",
        _Scanner.prose,
    ),
    (_SYMBOL, _Scanner.symbol),
    (r"\\[A-Za-z]+", _Scanner.command),
    (r"(?s:.)", _Scanner.other_character),
]
_RULES = [(re.compile(pattern), rule) for pattern, rule in _PATTERNS]
