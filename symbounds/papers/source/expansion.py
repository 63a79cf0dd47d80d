"""A paper as one list of tokens: its files joined, its macros expanded, and its false branches left out."""

from __future__ import annotations

import operator
import os
import re
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from symbounds.kernel.errors import LimitError
from symbounds.papers.source.macros import DEFINERS, FROZEN, Macro
from symbounds.papers.source.markdown import as_tex
from symbounds.papers.source.tokens import DIRECTIVE, Stream, Token, text_of, tokenize
from symbounds.support.files import read_text

MAX_SOURCE_BYTES = 10_000_000  # of all the files of a paper
MAX_FILES = 1_000
MAX_MACRO_DEPTH = 100
MAX_EXPANSION = 100_000  # tokens that one macro of the source may become
MAX_TOKENS = 5_000_000  # that all of them may become

_END_OF_FILE = "end of file"
_INPUTS = (r"\input", r"\include", r"\subfile", r"\import", r"\subimport")
_PACKAGES = (r"\usepackage", r"\RequirePackage")
# A style may change how these look, but not what they mean.
_KEPT = re.compile(
    r"\\(?:(?:sub)*section|chapter|(?:sub)?paragraph|item|label|(?:eq|auto|[cC])?ref|cite[pt]?|footnote|caption|par"
    r"|begin|end|input|include|left|right|emph|maketitle|tag|[\[\]()\\])"
    r"|(?:begin|end) (?:proof|document|abstract|equation|align|theorem|lemma|itemize|enumerate)\*?"
)
_CONDITIONALS = re.compile(r"\\if(?:true|false|num|dim|x|defined|mmode|odd|case|csname|cat|[hv]mode|pdf|inner)?")
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_BARS = r"\DeclarePairedDelimiter\abs\lvert\rvert\DeclarePairedDelimiter\norm\lVert\rVert"
_WELL_KNOWN = {"physics": _BARS, "commath": _BARS}  # packages that are seldom in a paper's folder
_FRACTIONS = re.compile(r"\\(?:[tdc]?frac|nicefrac|sfrac|[td]?binom)")
_ONE_ARGUMENT = re.compile(r"\\(?:sqrt|(?:wide)?(?:hat|tilde)|bar|overline|vec|math(?:rm|bf|sf|it|cal|bb)|text)")
_TESTS = {r"\IfBoolean": r"\BooleanTrue", r"\IfNoValue": r"\NoValue", r"\IfValue": r"\NoValue"}
_TEST = re.compile(r"(\\If(?:Boolean|NoValue|Value))(TF|T|F)")


@dataclass
class Source:
    """``theorems`` has the title of each environment that the paper declares as one."""

    tokens: list[Token] = field(default_factory=list)
    theorems: dict[str, str] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_source(path: Path) -> Source:
    return _Expander(path).run()


class _Expander:
    def __init__(self, path: Path) -> None:
        self.folder, self.source, self.stream = path.parent, Source(), Stream()
        self.macros: dict[str, Macro] = {}
        self.switches: dict[str, bool] = {}
        self.replaced: list[dict[str, Macro]] = []  # for each open group, the meanings that its end brings back
        self.open_files: list[Path] = []
        self.bytes = self.unread = self.expanded = self.in_all = 0
        self.enter(path)

    def run(self) -> Source:
        while self.stream:
            token = self.stream.take()
            if token.text[0] == "\\":
                self.command(token)
            elif token.text == _END_OF_FILE:
                self.open_files.pop()
            elif token.text[0] == DIRECTIVE and len(token.text) > 1:
                self.directive(token)
            else:
                self.group(token.text == "{", token.text == "}")
                self.emit(token)
        return self.source

    def emit(self, *tokens: Token) -> None:
        if not self.in_style():
            self.source.tokens += tokens

    def in_style(self) -> bool:
        return bool(self.open_files) and self.open_files[-1].suffix == ".sty"

    def group(self, opens: bool, closes: bool) -> None:
        if opens:
            self.replaced.append({})
        elif closes and self.replaced:
            self.macros |= self.replaced.pop()

    def directive(self, token: Token) -> None:
        """Its first word stays in the token. The rest follows in braces, with its macros expanded."""
        verb, _, rest = token.text.partition(" ")
        self.emit(token.respelled(verb))
        self.stream.push(tokenize(f"{{{rest}}}" if rest.count("{") == rest.count("}") else "{?}", *token[1:3]))

    def command(self, token: Token) -> None:
        name, stream = token.text, self.stream
        if name in self.macros and token.depth != FROZEN:
            if not self.in_style() or self.makes_macros(self.macros[name]):
                self.expand(token, self.macros[name])
        elif name in DEFINERS:
            for defined, macro in DEFINERS[name](stream):
                if "provide" not in name.lower() or defined not in self.macros:
                    meant = self.written_out(macro) if name in (r"\edef", r"\xdef") else macro
                    self.define(defined, meant, everywhere=name in (r"\gdef", r"\xdef"))
            self.emit(token.respelled(" "))  # or a formula that only defines macros would read as $$
        elif name in (r"\begingroup", r"\endgroup"):
            self.group(name == r"\begingroup", name == r"\endgroup")
        elif name == r"\expandafter":
            self.expand_after()
        elif name == r"\csname":
            stream.push([token.respelled("\\" + self.spelled(stream.until(r"\endcsname")).strip())])
        elif name == r"\let":
            self.let()
        elif name in (r"\begin", r"\end"):
            self.environment(token)
        elif name in (r"\newtheorem", r"\declaretheorem", r"\spnewtheorem"):
            self.theorem(name)
        elif name in _INPUTS or name in _PACKAGES:
            self.include(token)
        elif name == r"\endinput":
            stream.push([token.respelled(_END_OF_FILE)] if self.skip_file() else [])
        elif not self.conditional(name):
            self.emit(token)

    def makes_macros(self, macro: Macro) -> bool:
        """Whether it, or a macro in it, builds the name of another. No other is worth running in a style file."""
        bodies = [macro.body, *(self.macros[token.text].body for token in macro.body if token.text in self.macros)]
        return any(len(body) < 50 and any(token.text == r"\csname" for token in body) for body in bodies)

    def expand_after(self) -> None:
        """The token after the next goes first, as in the loops that define a macro for each letter."""
        held, name = self.stream.take(), self.stream.peek()
        if name in (r"\csname", r"\else", r"\fi") or name in self.macros:
            self.command(self.stream.take())
        self.stream.push([held] if held.text else [])

    def spelled(self, tokens: list[Token]) -> str:
        """A name, in which macros may stand for parts."""
        return "".join(
            text_of(self.macros[each.text].body) if each.text in self.macros else each.text for each in tokens
        )

    def skip_file(self) -> bool:
        while self.stream:
            if self.stream.take().text == _END_OF_FILE:
                return True
        return False

    def expand(self, call: Token, macro: Macro) -> None:
        tokens = macro.expansion(call, self.stream)
        left = len(self.stream.waiting)
        if left < self.unread:  # the call has reached into text that no macro made
            self.unread, self.expanded = left, 0
        self.expanded += len(tokens) + 1
        self.in_all += len(tokens) + 1
        if call.depth >= MAX_MACRO_DEPTH or self.expanded > MAX_EXPANSION:
            raise LimitError(
                f"{call.file}:{call.line}: the macro {call.text} never ends, or is past the limits of "
                f"{MAX_MACRO_DEPTH} macros within macros and {MAX_EXPANSION} tokens"
            )
        if self.in_all > MAX_TOKENS:
            raise LimitError(f"{call.file}:{call.line}: macros may become {MAX_TOKENS} tokens in all, at most")
        if not macro.parameters and self.awaits_argument():
            tokens = [call.respelled("{"), *tokens, call.respelled("}")]
        self.stream.push(tokens or [call.respelled(" ")])

    def awaits_argument(self) -> bool:
        r"""Whether a command would take the next macro whole, as \frac takes \n in \frac\n2."""
        earlier = (token.text for token in islice(reversed(self.source.tokens), 200) if token.text != " ")
        last = next(earlier, "")
        if _FRACTIONS.fullmatch(last) or _ONE_ARGUMENT.fullmatch(last):
            return True
        depth = int(last == "}")
        while depth and (text := next(earlier, "")):
            depth += (text == "}") - (text == "{")
        return last != "{" and bool(_FRACTIONS.fullmatch(next(earlier, "")))

    def written_out(self, macro: Macro) -> Macro:
        """With the macros in it as they are now, so that it keeps its meaning when they change."""
        body: list[Token] = []
        for token in macro.body:
            inner = self.macros.get(token.text)
            body += [token] if inner is None or inner.parameters else inner.body
            if len(body) > MAX_EXPANSION or self.in_all + len(body) > MAX_TOKENS:
                limits = f"a macro may become {MAX_EXPANSION} tokens, and all of them {MAX_TOKENS}, at most"
                raise LimitError(f"{token.file}:{token.line}: {limits}")
        self.in_all += len(body)
        return replace(macro, body=tuple(body))

    def define(self, name: str, macro: Macro, *, everywhere: bool = False) -> None:
        if _KEPT.fullmatch(name):
            return
        if self.replaced and name in self.macros and not everywhere:
            self.replaced[-1].setdefault(name, self.macros[name])
        self.macros[name] = macro

    def let(self) -> None:
        name = text_of(self.stream.argument())
        self.stream.accept("=")
        self.stream.skip_spaces()
        meant = self.stream.take().text
        if meant in (r"\relax", r"\undefined", r"\@undefined", ""):
            self.macros.pop(name, None)
        elif meant in (r"\iftrue", r"\iffalse"):
            self.switches[name] = meant == r"\iftrue"
        elif meant == _END_OF_FILE:
            self.open_files.pop()
        else:
            self.define(name, self.macros.get(meant, Macro((Token(meant, depth=FROZEN),))))

    def environment(self, token: Token) -> None:
        """Its beginning or end becomes one token, such as "begin align"."""
        name = self.spelled(self.stream.argument())
        marker = token.respelled(f"{token.text[1:]} {name.strip()}")
        self.group(token.text == r"\begin", token.text == r"\end")
        if marker.text not in self.macros or self.in_style():
            self.emit(marker)
        else:
            self.expand(marker, self.macros[marker.text])
        if marker.text == "end document" and len(self.open_files) == 1:
            self.stream = Stream()

    def theorem(self, command: str) -> None:
        self.stream.accept("*")
        options = text_of(self.stream.optional() or [])
        name = text_of(self.stream.argument())
        self.stream.optional()
        if command == r"\declaretheorem":
            title = found[1] if (found := re.search(r"\b(?:name|title|heading)\s*=([^,]*)", options)) else name
        else:
            title = text_of(self.stream.argument())
        self.source.theorems[name] = title

    def conditional(self, name: str) -> bool:
        """Obey a command that chooses between branches. Where we can't tell, the first branch is taken."""
        stream = self.stream
        if name == r"\newif":
            self.switches[text_of(stream.argument())] = False
        elif (setting := re.fullmatch(r"\\(\w+?)(true|false)", name)) and rf"\if{setting[1]}" in self.switches:
            self.switches[rf"\if{setting[1]}"] = setting[2] == "true"
        elif name in self.switches or _CONDITIONALS.fullmatch(name):
            if not self.holds(name):
                self.skip_branch(r"\else", r"\fi")
        elif name == r"\else":
            self.skip_branch(r"\fi")
        elif test := _TEST.fullmatch(name):
            holds = (text_of(stream.argument()) == _TESTS[test[1]]) != (test[1] == r"\IfValue")
            branches = {letter: stream.argument() for letter in test[2]}
            stream.push(branches.get("T" if holds else "F", []))
        elif name == r"\@ifstar":
            starred, plain = stream.argument(), stream.argument()
            stream.push(starred if stream.accept("*") else plain)
        else:
            return name in (r"\fi", r"\xspace", r"\protect", r"\relax", r"\global", r"\long")
        return True

    def holds(self, name: str) -> bool:
        if name == r"\ifdefined":
            return text_of(self.stream.argument()) in self.macros
        if name == r"\ifx":
            first, second = (self.stream.argument() for _ in range(2))
            meanings = [self.macros.get(text_of(side)) for side in (first, second)]
            if any(meanings):
                return all(meanings) and len({text_of(macro.body) for macro in meanings if macro}) == 1
            return text_of(first) == text_of(second) or "undefined" in text_of(first + second)
        if name == r"\ifnum":
            left, sign, right = self.number(), self.stream.take().text, self.number()
            return sign not in _COMPARISONS or _COMPARISONS[sign](left, right)
        return self.switches.get(name, name != r"\iffalse")

    def number(self) -> int:
        self.stream.skip_spaces()
        digits = ""
        if self.stream.peek().startswith("\\"):
            digits = text_of(self.macros.get(self.stream.take().text, Macro(())).body)
        while self.stream.peek().isdecimal():
            digits += self.stream.take().text
        self.stream.skip_spaces()
        return int(digits[:18]) if digits.isdecimal() else 0

    def skip_branch(self, *ends: str) -> None:
        depth = 0
        while self.stream.peek() not in ("", _END_OF_FILE):
            name = self.stream.take().text
            if depth == 0 and name in ends:
                return
            depth += (name in self.switches or bool(_CONDITIONALS.fullmatch(name))) - (name == r"\fi")

    def include(self, token: Token) -> None:
        stream = self.stream
        stream.optional()
        folder = text_of(stream.argument()) if "import" in token.text else ""
        written = stream.until("}") if stream.accept("{") else self.bare_name()
        name = self.spelled(written)
        if token.text in _PACKAGES:
            for package in reversed(name.split(",")):
                stream.push(tokenize(_WELL_KNOWN.get(package.strip(), ""), token.file, token.line))
                path = self.find(f"{package.strip()}.sty", token)
                if path is not None and path not in self.source.files:
                    stream.push([token.respelled(text) for text in (r"\input", "{", f"{package.strip()}.sty", "}")])
            return
        name = os.path.join(folder, name.strip().strip('"'))
        path = self.find(f"{name}.tex", token) or self.find(name, token)
        if path is None:
            self.source.warnings.append(
                f"{token.file}:{token.line}: {name} is not in the paper's folder, and is left out"
            )
        elif path in self.open_files and path.suffix != ".sty":
            raise LimitError(f"{token.file}:{token.line}: {path} includes itself")
        elif path not in self.open_files:
            self.enter(path)

    def bare_name(self) -> list[Token]:
        self.stream.skip_spaces()
        name = []
        while len(self.stream.peek()) == 1 and self.stream.peek() not in " }":
            name.append(self.stream.take())
        return name

    def find(self, name: str, token: Token) -> Path | None:
        """A file inside the paper's folder, with links followed."""
        for folder in (self.folder, Path(token.file).parent):
            path = Path(os.path.normpath(folder / name))
            if os.path.isfile(path) and path.resolve().is_relative_to(self.folder.resolve()):
                return path
        return None

    def enter(self, path: Path) -> None:
        text = read_text(path, limit=MAX_SOURCE_BYTES)
        self.bytes += len(text)
        self.source.files.append(path)
        self.open_files.append(Path(os.path.normpath(path)))
        if self.bytes > MAX_SOURCE_BYTES or len(self.source.files) > MAX_FILES:
            raise LimitError(f"a paper may have {MAX_FILES} files and {MAX_SOURCE_BYTES / 1e6:g} MB in all, at most")
        if path.suffix.lower() in (".md", ".markdown", ".qmd", ".rmd"):
            text = as_tex(text)
        self.stream.push([*tokenize(text, str(path)), Token(_END_OF_FILE)])
        self.unread = len(self.stream.waiting)
