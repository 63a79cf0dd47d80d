"""Notation that reads as arithmetic, but may mean something else.

It is refused where the other meaning is as likely, and read with a warning where it is only possible.
"""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NoReturn

from symbounds.kernel.terms import ONE, Term, number
from symbounds.support.messages import quoted
from symbounds.syntax.named import NAMED
from symbounds.syntax.names import GREEK
from symbounds.syntax.read.decimals import decimal_value
from symbounds.syntax.read.grammar.cursor import Cursor
from symbounds.syntax.read.lexer.layout import OPERAND_ENDS, OPERAND_STARTS
from symbounds.syntax.read.lexer.source import Source, Token
from symbounds.syntax.read.scope import Scope
from symbounds.syntax.vocabulary import ALSO_VARIABLES, CONSTANTS, FUNCTIONS

PARENTHESES = ("(", "[", r"\{")
_SPACED_TEXT = re.compile(r"\\(?:text|mbox)\w*\s*\{(?:\s|\w+\s)")
_UPRIGHT = re.compile(r"\\(?:mathrm|text|operatorname)|\{\s*\\rm")
_DIFFERENTIAL = re.compile(rf"d2?(?:[A-Za-z]|eps|{'|'.join(sorted(GREEK))})(?:2|_\w+)?")
_UNITS = ("bit", "bits", "nat", "nats", "dB")
_FUNCTION_LETTERS = re.compile(r"(?:[fghoDEFGHIOPQ]|Pr|(?:var)?phi|Phi|[pP]si|zeta|Omega|Theta)(?:_.*)?|.*'")
# These are factors as often as they are curves, such as the privacy profile δ(ε).
_CURVE_LETTERS = re.compile(r"(?:alpha|beta|gamma|delta|eps|rho|sigma|mu|ell|R)(?:_.*)?")


class Ambiguities(Cursor):
    """The checks that the grammar makes as it goes. A ``start`` is the index of the first token of what was read."""

    def __init__(self, source: Source, tokens: list[Token], scope: Scope) -> None:
        super().__init__(source, tokens)
        self.scope = scope
        self.doubtful_bar = False  # whether a bar that was taken to close could have opened, as in |2|x|-1|
        self.check_exclamation_marks()

    def warn(self, first: Token, last: Token, doubt: str) -> None:
        self.scope.warn(f"{quoted(self.source.text[first.start : last.end])} {doubt}")

    def between(self, first: Token, second: Token) -> str:
        return self.source.text[first.end : second.start]

    def check_exclamation_marks(self) -> None:
        """In plain text != is "not equal", even in 3!=6 and n!=n*(n-1)!."""
        has_factorial = any(token.kind == "!" for token in self.tokens)
        for before, token in pairwise(self.tokens):
            is_touching = self.written(token) == "!=" and before.end == token.start
            if is_touching and (has_factorial or before.kind == "number"):
                self.warn(before, token, "is read as 'not equal'; for a factorial, put a space before the =")

    def check_sign(self, sign: Token) -> None:
        """A sign between two summands, which has just been passed."""
        if sign.kind == "-" and self.at("-") and re.search(r"\\\\|\n", self.between(sign, self.next)):
            raise self.error("ambiguous: this may repeat the sign at the end of the last line; leave one out")
        if {sign.kind, self.next.kind} == {"+", "-"} and sign.end == self.next.start:
            if self.between(self.next, self.peek(1)).isspace():
                raise self.error("ambiguous: this may stand for ±; check each sign by itself", sign)
            self.warn(sign, self.next, "is read as a minus sign, not as ±")
        if self.source.text[sign.start : self.next.end] == "--" and self.source.is_latex:
            self.warn(sign, self.next, "is read as two minus signs, not as a dash")

    def check_plus_mark(self, start: int) -> None:
        """On a bare letter, as in p_+ beside p_-, the mark may be a part of the name."""
        if self.tokens[start].kind == "name" and self.tokens[start + 1].kind in ("_", "^"):
            self.warn(self.tokens[start], self.last, "is read as a positive part, not as a name; for that, write x_p")

    def refuse_factor_after_slash(self, quotient: Term) -> NoReturn:
        is_derivative = quotient.op == "div" and all(_base(_factors(part)[0]).name == "d" for part in quotient.args)
        if is_derivative:
            raise self.error("derivatives are not supported; write the result", self.last)
        raise self.error("ambiguous after '/': write a/(b*c) or (a/b)*c")

    def refuse_doubtful_product(self, left: Term) -> None:
        """Things side by side are multiplied, unless they are as likely to mean something else."""
        last, following = self.last, self.next
        touching = last.end == following.start
        if self.at("number") and last.kind == "number" and left is number(decimal_value(last.text)):
            raise self.error("two numbers stand side by side; join them, or put * between them")
        if self.at("number") and last.kind in ("name", ")") and touching and self.peek(1).kind != "^":
            raise self.error("ambiguous: write x_2 for a name, x^2 for a power, or x*2")
        if self.at("number") and not touching and self.source.text[following.start - 1].isdigit():
            raise self.error("TeX takes one digit only; put the number in braces")
        if self.at("(", "number", ")", "end") and not touching:
            raise self.error("ambiguous: this may be the number of an equation; leave it out, or put * before it")
        if self.at("|") and self.peek(1).kind in ("+", "-") and self.doubtful_bar:
            raise self.error("these bars can be paired in two ways; use abs(…)")
        if last.kind == "number" and left.op == "num":
            self.refuse_longer_number(left)
        if following.kind == "name" and (last.kind == "name" or not touching or self.source.is_latex):
            for token in (last, following):
                if self.is_prose(token):
                    raise self.error(f"unknown word '{token.text}'; for a product, write *", token)
        self.check_marks_as_factors()

    def refuse_longer_number(self, left: Term) -> None:
        """What follows a number may be a part of it."""
        touching = self.last.end == self.next.start
        if left is ONE and self.next.text == "e" and touching and self.peek(1).kind != "^":
            meant = "10^{-5}" if self.source.is_latex else "1e-5 without spaces"
            raise self.error(f"an unfinished number; write {meant}")
        if "." in self.last.text and touching and self.at("(", "number", ")"):
            raise self.error("ambiguous: these digits may repeat, or be an uncertainty; write a fraction, or put *")
        if [self.peek(offset).text for offset in range(3)] == ["x", "10", "^"] or (
            self.next.text == "x10" and self.at("name", "^")
        ):
            raise self.error("ambiguous: this x may be a times sign; write 3*10^5, or 3*x*10^5")

    def check_marks_as_factors(self) -> None:
        """Letters that qualify their neighbour: the d of a differential, the Δ of a difference, a unit."""
        last, following = self.last, self.next
        if last.text == "d" and following.kind == "name" and _UPRIGHT.match(self.written(last)):
            raise self.error("differentials are not supported; for a product, put * after the d", last)
        for token in (last, following):
            if token.text in ALSO_VARIABLES - {"Gamma"} and token.text not in self.scope and last.kind == "name":
                example = "n, k" if FUNCTIONS[token.text].fewest > 1 else "x"
                message = f"ambiguous: write {token.text}({example}) for the function, or * for a product"
                raise self.error(message, token)
        if following.text in _UNITS and following.text not in self.scope:
            raise self.error(f"unknown word '{following.text}'; leave out a unit, or for a product, write *")
        if re.fullmatch(r"\s+~\s+", self.between(last, following)):
            self.warn(last, following, "is read as a product: in LaTeX ~ is a space")
        if last.kind == "number" and re.match(r"[eE][-+−]1", self.source.text[last.end : last.end + 3]):
            self.warn(last, self.peek(2), "is read as TeX sets it, a product and a sum, not as a power of ten")

    def is_prose(self, token: Token) -> bool:
        """Whether a name may be an English word or an unknown function, rather than a variable."""
        if token.kind != "name" or (self.source.is_latex and not _SPACED_TEXT.match(self.written(token))):
            return False
        known = (GREEK, CONSTANTS, FUNCTIONS, NAMED, ("eps",), self.scope)
        return len(token.text) > 1 and token.text.isalpha() and not any(token.text in table for table in known)

    def refuse_mixed_number(self, left: Term, right: Term, start: int) -> None:
        """A whole number, then a fraction of whole numbers, however that is spelled."""
        fraction = right.args[0] if right.op == "pow" else right
        is_whole = left.op == "num" and left.value.q == 1 and self.tokens[start - 1].kind in ("number", "}")
        if is_whole and fraction.value > 0 and self.tokens[start].kind in ("frac", "{"):
            message = "ambiguous: this may be a mixed number; put + or * before the fraction"
            raise self.error(message, self.tokens[start])

    def refuse_derivative(self, above: Term, below: Term, start: int) -> None:
        """A quotient whose two parts begin with d. ``start`` is that of the lower part."""
        written = (self.tokens[index] for index in range(start, self.index))
        lower = [token for token in written if token.kind not in ("{", "}", "(")]
        if len(lower) > 1 and lower[0].text == "d" and lower[1].kind in OPERAND_STARTS:
            if any(_base(factor).name == "d" for factor in _factors(above)[:1]):
                raise self.error("derivatives are not supported; write the result, or put * after the d", lower[0])
        elif _DIFFERENTIAL.fullmatch(name := _base(below).name) and name not in self.scope:
            names = [_base(factor).name for factor in _factors(above)]
            if any(other == "d" or _DIFFERENTIAL.fullmatch(other) for other in names):
                message = "derivatives are not supported; write the result, or name the variables as in d_y/d_x"
                raise self.error(message, lower[0])

    def refuse_unprinted_grouping(self) -> None:
        """TeX doesn't print braces, so the reader of a - {b + c} sees a - b + c."""
        if not (self.source.is_latex and self.at("{")) or self.encloses("over", "choose"):
            return
        *inside, after = self.enclosed()
        is_sum = any(token.kind in ("+", "-") for token in inside[1:])
        bound_left = self.index > 0 and self.last.kind in {*OPERAND_ENDS, "-", "*", "/"}
        if is_sum and (bound_left or after.kind in {*OPERAND_STARTS, "*", "/", "^", "!"}):
            raise self.error("ambiguous: TeX doesn't print these braces; use brackets, or leave them out")
        if after.kind in ("^", "!") and _has_several_parts(inside[:-1]):
            raise self.error("ambiguous: TeX doesn't print these braces; use brackets, or leave them out")

    def refuse_doubtful_exponent(self, base: Term, exponent: Term) -> None:
        """In e^-λt the exponent may well go on; in x^2y and x^αy^β it doesn't."""
        touching = self.at("name") and self.last.kind in ("number", "name") and self.last.end == self.next.start
        if touching and (not base.variables or (self.last.kind == "name" and self.peek(1).kind != "^")):
            raise self.error("ambiguous exponent: write e^(2*x) or e^2*x")
        if self.at("/") and self.last.kind == "number" and abs(exponent.value) == 1:
            raise self.error("ambiguous exponent: write x^(1/2) for a root")
        if self.last.kind == "!":
            self.warn(self.tokens[self.index - 2], self.last, "is read as a part of the exponent")

    def refuse_marked_name(self) -> None:
        """Brackets that group nothing are notation, as in [x] for the integer part."""
        is_called = self.last.kind == "name" and self.last.text not in self.scope.alone  # refused later, as E[X] is
        is_marked = (self.at("[", "name", "]") or self.at(r"\{", "name", r"\}")) and not is_called
        if is_marked and "+" not in (self.peek(4).kind, self.peek(5).kind if self.peek(4).kind == "{" else ""):
            raise self.error("ambiguous: this may be an integer part, a fractional part or an index; use floor(…)")

    def check_marking_brackets(self, inside: Term, start: int) -> None:
        """Square brackets may take the integer part, as in [n/2], and curly ones the fractional part."""
        opening, before = self.tokens[start], self.tokens[start - 1].kind if start else ""
        is_positive_part = any(self.at(mark, "+") or self.at(mark, "{", "+") for mark in "_^")
        if opening.kind not in ("[", r"\{") or is_positive_part or inside.op == "if":
            return
        binding = {"/", "^", "!"}
        if inside.op == "add":
            binding |= {"*", *OPERAND_STARTS}
        groups = self.next.kind in binding - {"/"} or before in binding - OPERAND_STARTS
        groups |= inside.op == "add" and (self.at("/") or before in {"-", *OPERAND_ENDS})
        is_divided = inside.op == "div" and inside.args[1].op == "num"
        is_divided |= inside.op == "num" and inside.value.q > 1
        part = "an integer part" if opening.kind == "[" else "a fractional part"
        if is_divided and not groups:
            raise self.error(f"ambiguous: this may be {part}; use floor(…), or round brackets", opening)
        if is_divided or not groups:
            self.warn(opening, self.last, f"is read as in round brackets, not as {part}; for that, use floor(…)")

    def check_name(self, token: Token, *, called: bool) -> None:
        """A variable or a constant, which has just been passed."""
        written = self.written(token)
        self.scope.shapes.note(self.source, token)
        if token.text == "i" and _UPRIGHT.match(written):
            self.warn(token, token, "is read as a real variable, not as the imaginary unit")
        if token.text == "Delta":
            is_prefix = self.at("name") and self.next.text not in (*FUNCTIONS, *CONSTANTS)
            self.scope.differences.append(self.source.text[token.start : self.next.end] if is_prefix else "")
        if not called and _FUNCTION_LETTERS.fullmatch(token.text) and self.at_power_of_function():
            self.warn(token, token, "is read as a variable, with a power and a factor, not as a function")
        if called and self.may_be_function(token):
            closing = self.tokens[self.partners.get(self.index, self.index)]
            self.warn(token, closing, f"is read as a product, not as a function {written}; put * to confirm that")

    def at_power_of_function(self) -> bool:
        """As after the f of f^2(x) and f^{-1}(x)."""
        return (
            self.at("^") and self.peek(self.partners.get(self.index + 1, self.index + 1) + 1 - self.index).kind == "("
        )

    def note_bare_definition(self, token: Token) -> None:
        """A defined name without arguments, which has just been passed. In types > 0 it is given a range."""
        before = [earlier.kind for earlier in self.tokens[max(self.index - 3, 0) : self.index - 1]]
        is_ranged = self.at("in") or self.at("relation", "number") or before == ["number", "relation"]
        self.scope.bare_definitions[token.text] = is_ranged or self.scope.bare_definitions.get(token.text, False)

    def may_be_function(self, name: Token) -> bool:
        """As f(x + 1), δ(ε₁ + ε₂) and a(n) may, but hardly p(1 - p) or δ(1 + e^ε)."""
        inside = self.enclosed()[:-2]
        if len(inside) == 1 and inside[0].kind in ("name", "number"):
            return True
        if any(token.text == name.text for token in self.tokens[self.index : self.partners.get(self.index, 0)]):
            return False
        if _FUNCTION_LETTERS.fullmatch(name.text):
            return True
        ends = [[token.kind for token in pair] for pair in (inside[:2], inside[:-3:-1])]
        is_shifted = any(pair in (["number", "+"], ["number", "-"]) for pair in ends)
        return bool(_CURVE_LETTERS.fullmatch(name.text)) and not is_shifted

    def check_array_function(self, function: Token) -> None:
        if re.fullmatch(r"(?:np|numpy|jnp|torch)\.(?:min|max)", self.written(function)):
            self.warn(function, self.last, "compares its arguments, though in that library the second may be an axis")

    def check_logarithm(self, function: Token, opening: str, argument: Term) -> None:
        r"""In print \ln(x)^2 is a square, but the brackets of \ln(1+x)^n and \ln(1-p)(1-q) may only group."""
        may_group = self.source.is_latex and bool(argument.args) and opening != "{"
        is_literal = self.at("^", "number") or self.at("^", "{", "number", "}")
        goes_on = (self.at("^") and not is_literal) or (self.next.kind in PARENTHESES and argument.op == "add")
        if self.at("!") or (opening == "{" and self.at("^")) or (may_group and goes_on):
            raise self.error("ambiguous: is this inside the logarithm or outside it? Add brackets")
        if may_group and is_literal:
            self.warn(function, self.last, "is raised as a whole: the power is of the logarithm, not of its argument")

    def refuse_comma_in_number(self) -> None:
        is_inside = self.last.kind == "number" and self.at(",", "number") and self.last.end + 1 == self.peek(1).start
        begins_range = self.peek(1).text == "0" and self.peek(2).kind == "relation"  # as in 0<p<1,0<q<1
        if is_inside and not begins_range:
            advice = "write 1000 or 1_000, 1.5 for a decimal, and a space after a comma between conditions"
            raise self.error(f"a comma in a number is ambiguous; {advice}")


def _factors(term: Term) -> tuple[Term, ...]:
    term = term.args[0] if term.op == "neg" else term
    return term.args if term.op == "mul" else (term,)


def _base(term: Term) -> Term:
    return term.args[0] if term.op == "pow" else term


def _has_several_parts(tokens: list[Token]) -> bool:
    r"""Whether a power after these tokens would seem to raise only the last part, as in 2x, -x and \log x."""
    kinds = [token.kind for token in tokens]
    if kinds[:1] in (["|"], ["indicator"]):
        return False
    if kinds[:1] in (["frac"], ["binom"], ["sqrt"]):
        arguments = sum(len(token.text) if token.kind == "number" else token.kind != "[" for token in tokens[1:])
        return arguments > (1 if kinds[0] == "sqrt" else 2)
    if tokens and tokens[0].text in FUNCTIONS:
        return kinds[-1] not in (*PARENTHESES, "{")
    parts = [kind for before, kind in zip(["", *kinds], kinds, strict=False) if not {before, kind} & {"^", "_"}]
    return len([kind for kind in parts if kind != "!"]) > 1
