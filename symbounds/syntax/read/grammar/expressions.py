"""The grammar of expressions, one method a rule, from the loosest binding to the tightest.

    sum      = signed (("+" | "-") signed)*
    signed   = ("+" | "-") signed | product
    product  = power (("*" | "/" | nothing) power)*
    power    = primary ("!" | "^" exponent | "_+")*
    primary  = number | name | call | bracket | fraction | root | indicator | cases

Nothing is simplified. Where two readings are in use, the checks of ``Ambiguities`` refuse the text, or warn.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace

from symbounds.kernel.errors import LimitError
from symbounds.kernel.terms import Term, apply, number, variable
from symbounds.support.messages import unknown_name
from symbounds.syntax import vocabulary
from symbounds.syntax.conditionals import Case, by_cases, indicator
from symbounds.syntax.named import Named
from symbounds.syntax.read.decimals import decimal_value
from symbounds.syntax.read.grammar.ambiguities import PARENTHESES, Ambiguities
from symbounds.syntax.read.lexer.layout import OPERAND_STARTS
from symbounds.syntax.read.lexer.source import Source, Token
from symbounds.syntax.read.lexer.spellings import BRACKETS
from symbounds.syntax.read.scope import Scope
from symbounds.syntax.vocabulary import CONSTANTS, FUNCTIONS

MAX_NUMBER_BITS = 4_000_000  # of all the numbers in one formula

_ROOT_SIGNS = {"√": 2, "∛": 3, "∜": 4}
_WHOLE_WITHOUT_BRACES = ("{", "number", "frac", "binom", "sqrt", "√", "⌊", "⌈", r"\lvert", "size")
_BRACKET_FUNCTIONS = {r"\lvert": "abs", "⌊": "floor", "⌈": "ceil"}


class ExpressionParser(Ambiguities, ABC):
    def __init__(self, source: Source, tokens: list[Token], scope: Scope) -> None:
        super().__init__(source, tokens, scope)
        self.in_bars = False  # directly inside |…|, where the next bar closes
        self.number_bits = 0

    @abstractmethod
    def conjunction(self, *, commas: bool = True) -> list[Term]:
        """Relations that must all hold."""

    def sum(self) -> Term:
        terms = [self.signed()]
        while self.at("+") or self.at("-"):
            sign = self.advance()
            self.check_sign(sign)
            terms.append(self.signed() if sign.kind == "+" else -self.signed())
        return terms[0] if len(terms) == 1 else apply("add", *terms)

    def signed(self) -> Term:
        if not (self.at("+") or self.at("-")):
            return self.product()
        with self.deeper():
            return self.signed() if self.advance().kind == "+" else vocabulary.negative(self.signed())

    def product(self) -> Term:
        factors, divided = [self.power()], False
        while not self.at_end_of_body():
            if self.accept("*"):
                factors.append(self.signed_power())
                divided = False
            elif self.accept("/"):
                factors, divided = [self.quotient(_product(factors), self.signed_power)], True
            elif self.at_factor():
                if divided:
                    self.refuse_factor_after_slash(factors[-1])
                self.refuse_doubtful_product(factors[-1])
                start = self.index
                factors.append(self.power())
                self.refuse_mixed_number(factors[-2], factors[-1], start)
            else:
                break
        return _product(factors)

    def at_end_of_body(self) -> bool:
        """Whether the body of a sum ends here, though a factor may follow."""
        return False

    def quotient(self, above: Term, read_below: Callable[[], Term]) -> Term:
        start = self.index
        below = read_below()
        self.refuse_derivative(above, below, start)
        return vocabulary.quotient(above, below)

    def at_factor(self) -> bool:
        return self.next.kind in OPERAND_STARTS and not (self.in_bars and self.at("|"))

    def signed_power(self) -> Term:
        if not (self.at("+") or self.at("-")):
            return self.power()
        with self.deeper():
            return self.signed_power() if self.advance().kind == "+" else vocabulary.negative(self.signed_power())

    def power(self) -> Term:
        with self.deeper():
            self.refuse_unprinted_grouping()
            start, term, raised = self.index, self.primary(), False
            while True:
                if self.accept("!"):
                    term = apply("factorial", term)
                elif self.accept_plus_mark():
                    if raised:
                        raise self.error("ambiguous: write (x_+)^2 or (x^2)_+", self.last)
                    self.check_plus_mark(start)
                    term = vocabulary.positive_part(term)
                elif self.at("^"):
                    if raised:
                        raise self.error("a double superscript is ambiguous; add brackets")
                    term, raised = self.raised(term), True
                else:
                    return term

    def accept_plus_mark(self) -> bool:
        """The mark of [u]_+ or (u)^+."""
        if self.at("^", "+") and self.peek(2).kind in OPERAND_STARTS and not self.source.is_latex:
            return False
        return any(self.accept(mark, "+") or self.accept(mark, "{", "+", "}") for mark in "_^")

    def raised(self, base: Term) -> Term:
        self.advance()
        if base.name and any(self.at("{", "(", kind, ")", "}") for kind in ("name", "number")):
            raise self.error("ambiguous: this may be an index; write x_1 for a name, or x^1 for a power")
        exponent = self.exponent()
        if not self.source.is_latex:
            self.refuse_doubtful_exponent(base, exponent)
        return vocabulary.power(base, exponent)

    def exponent(self) -> Term:
        if not self.source.is_latex:
            return self.group() if self.at("{") else self.signed_power()
        negated = self.accept("-")
        if self.at("number") and len(self.next.text) > 1:
            raise self.error(f"TeX raises one digit only; write ^{{{'-' * negated}{self.next.text[:20]}}}")
        exponent = self.bracket() if self.at("(") else self.argument()
        if negated and self.at("name") and self.last.end == self.next.start:
            raise self.error("ambiguous exponent; put it in braces")
        return vocabulary.negative(exponent) if negated else exponent

    def argument(self) -> Term:
        """What a TeX command takes: a group in braces, or one character."""
        token = self.next
        if self.at("number") and len(token.text) > 1:
            if not token.text.isdigit():
                raise self.error("put this number in braces")
            self.tokens[self.index] = replace(token, text=token.text[1:], start=token.start + 1)
            return number(int(token.text[0]))
        if self.at("name") and ("_" in self.written(token) or self.is_function(token)):
            raise self.error("ambiguous without braces around it")
        if self.at("name"):
            return self.name(may_be_called=False)
        if token.kind not in _WHOLE_WITHOUT_BRACES:
            raise self.unexpected("a group in braces")
        with self.deeper():
            return self.primary()

    def primary(self) -> Term:
        if self.at("indicator") or self.at_one_as_indicator():
            return self.indicator()
        if self.at("number"):
            return self.number()
        if self.at("name"):
            return self.call() if self.is_function(self.next) else self.name()
        if self.accept("frac"):
            return self.quotient(self.argument(), self.argument)
        if self.accept("binom"):
            return apply("binomial", self.argument(), self.argument())
        if self.accept("sqrt"):
            index = self.bracket() if self.at("[") else number(2)
            return vocabulary.root(self.bracket() if self.at("(") else self.argument(), index)
        if self.accept("√"):
            return self.root_sign()
        self.refuse_marked_name()
        rules = {"|": self.bars, "cases": self.cases, "if": self.conditional, "{": self.group}
        if self.next.kind in rules:
            return rules[self.next.kind]()
        if self.next.kind in BRACKETS:
            start, term = self.index, self.bracket()
            self.check_marking_brackets(term, start)
            return term
        raise self.unexpected("a number, a name or a bracket")

    def root_sign(self) -> Term:
        sign, start = self.last, self.index
        radicand = self.bracket() if self.at("(") or self.at("{") else self.bare_argument("√")
        if radicand.op == "pow" and self.tokens[start].kind not in ("(", "{"):
            self.warn(sign, self.last, "is read as the root of the power, not as the power of the root")
        return vocabulary.root(radicand, number(_ROOT_SIGNS[self.written(sign)]))

    def number(self) -> Term:
        before, token = self.last, self.advance()
        if before.kind == "," and before.end == token.start and re.fullmatch("0[0-9]{2}", token.text):
            raise self.error("a comma in a number is ambiguous; write 1000 or 1_000", before)
        try:
            value = decimal_value(token.text)
        except LimitError as error:
            raise self.error(str(error), token, LimitError) from None
        self.number_bits += value.height_bits()
        if self.number_bits > MAX_NUMBER_BITS:
            raise self.error(f"the numbers of a formula may fill {MAX_NUMBER_BITS} bits, at most", token, LimitError)
        return number(value)

    def is_function(self, token: Token) -> bool:
        """Whether this, the next token, names one of the built-in functions."""
        if token.kind != "name" or token.text not in FUNCTIONS or token.text in self.scope:
            return False
        return token.text not in vocabulary.ALSO_VARIABLES or self.peek(1).kind == "("

    def name(self, *, may_be_called: bool = True) -> Term:
        token = self.advance()
        called = may_be_called and self.next.kind in PARENTHESES
        if self.scope.defines(token.text):
            has_arguments = called and bool(self.scope.definitions[token.text].parameters)
            if not has_arguments:
                self.note_bare_definition(token)
            return self.scope.instance(token.text, self.named_arguments(token) if has_arguments else {})
        if called and (named := self.scope.named_function(token.text)):
            return self.named_call(token, named)
        self.check_name(token, called=called)
        if token.text in CONSTANTS:
            return CONSTANTS[token.text]
        if called and (self.encloses(",") or (self.encloses("relation") and not self.at("["))):
            raise self.scope.unknown_function(self.source, token, may_be_factor=False)
        inverted = self.at("^", "{", "-", "number", "}", "(") and self.peek(3).text == "1"  # f^{-1}(x)
        uses = self.scope.before_bracket if called or inverted else self.scope.alone
        uses.setdefault(token.text, (self.source, token))
        return variable(token.text)

    def named_call(self, token: Token, named: Named) -> Term:
        arguments, count = self.arguments(token), len(named.places)
        if len(arguments) != count:
            self.scope.miscalled.append(self.error(f"{token.text} takes {count} argument{'s' * (count > 1)}", token))
            return arguments[0]
        return named.build(*arguments)

    def named_arguments(self, callee: Token) -> dict[str, Term]:
        """The arguments of a definition: all of them in order, or any of them by name."""
        parameters = [parameter.name for parameter in self.scope.definitions[callee.text].parameters]
        arguments: dict[str, Term] = {}
        closing, in_order = BRACKETS[self.advance().kind], 0
        while not arguments or self.accept(","):
            key = self.next
            if self.at("name", "relation") and self.written(self.peek(1)) == "=":
                if key.text not in parameters or key.text in arguments:
                    free = [name for name in parameters if name not in arguments]
                    raise self.error(str(unknown_name(f"parameter of {callee.text}", key.text, free)))
                self.accept("name", "relation")
                arguments[key.text] = self.argument_for(callee, key.text)
            elif in_order == len(arguments) < len(parameters):
                arguments[parameters[in_order]] = self.argument_for(callee, parameters[in_order])
                in_order += 1
            else:
                break
        if not self.accept(closing) or (in_order and len(arguments) < len(parameters)):
            raise self.error(
                f"write {callee.text}({', '.join(parameters)}), or name some arguments: {parameters[-1]}=1"
            )
        return arguments

    def argument_for(self, callee: Token, parameter: str) -> Term:
        return self.inner_sum()

    def call(self) -> Term:
        """A built-in function, perhaps with a base and a power as in log_2^3 x."""
        token = self.advance()
        is_loggamma = token.text in ("log", "ln") and self.next.text == "Gamma" and self.at("name", "(")
        function = FUNCTIONS["loggamma" if is_loggamma else token.text]
        token = self.advance() if is_loggamma else token
        self.scope.functions.setdefault(token.text, (self.source, token))
        base = self.base(token)
        exponent = self.function_power()
        base = self.base(token) if base is None else base
        arguments = self.arguments(token)
        if not function.fewest <= len(arguments) <= (function.most or len(arguments)) or (
            base is not None and len(arguments) > 1
        ):
            wanted = f"{function.fewest}{'' if function.most else ' or more'} argument{'s' * (function.fewest > 1)}"
            raise self.error(f"{token.text} takes {wanted}, not {len(arguments)}", token)
        value = function.build(*arguments) if base is None else vocabulary.logarithm(arguments[0], base)
        return value if exponent is None else value**exponent

    def base(self, function: Token) -> Term | None:
        if not self.at("_"):
            return None
        if function.text != "log":
            raise self.error(f"{function.text} takes no subscript; to range over a variable, give it a condition")
        self.advance()
        return self.number() if self.at("number") and self.peek(1).kind == "(" else self.subscript()

    def subscript(self) -> Term:
        if self.at("number") and len(self.next.text) > 1 and self.source.is_latex:
            raise self.error("TeX lowers one digit only; put the base in braces")
        return self.number() if self.at("number") else self.argument()

    def function_power(self) -> Term | None:
        if not self.accept("^"):
            return None
        token = self.next
        if self.at("(") or self.at("{", "("):
            raise self.error("ambiguous: this may be an iterate or a derivative; write (f(x))^k")
        exponent = self.exponent() if self.source.is_latex else self.subscript()
        if exponent.op == "neg" or exponent.value < 0:
            raise self.error("ambiguous: this may be the inverse function; write 1/f(x), or name the inverse", token)
        return exponent

    def arguments(self, function: Token) -> list[Term]:
        opening = self.next.kind
        if opening not in (*PARENTHESES, "{"):
            return [self.bare_argument(self.written(function))]
        if opening == "{" and self.peek(1).kind in PARENTHESES and not self.encloses(","):
            self.advance()
            if self.enclosed()[-1].kind == "}":  # \min{\left(a, b\right)}, as SymPy writes it
                with self.deeper():
                    arguments = self.arguments(function)
                self.expect("}")
                return arguments
            self.index -= 1
        self.advance()
        arguments = [self.inner_sum()]
        while self.at(","):
            if self.advance().text == "gap":
                raise self.error("ambiguous after a gap: write a comma for another argument, or * for a product")
            arguments.append(self.inner_sum())
        self.expect(BRACKETS[opening])
        self.check_array_function(function)
        if function.text in ("log", "ln", "log2", "log10"):
            self.check_logarithm(function, opening, arguments[0])
        return arguments

    def bare_argument(self, function: str) -> Term:
        """An argument without brackets, as in log x. It is one factor, and what follows must leave no doubt of that."""
        if not self.at_factor() and not self.at("|"):
            raise self.unexpected(f"an argument for {function}")
        argument = self.power()
        divided = function != "√" and self.at("/")
        if divided or self.at_factor():
            self.index += divided
            if not (self.is_function(self.next) or self.next.kind in ("indicator", "√", "chance")):
                raise self.error(f"ambiguous: where does the argument of {function} end? Put it in brackets")
            self.index -= divided
        return argument

    def inner_sum(self) -> Term:
        outer, self.in_bars = self.in_bars, False
        term = self.sum()
        self.in_bars = outer
        return term

    def bracket(self) -> Term:
        if self.at("[") and self.encloses("relation", "in"):
            return self.condition_in_brackets()
        opening = self.advance().kind
        term = self.inner_sum()
        self.refuse_comma_in_number()
        self.expect(BRACKETS[opening])
        return apply(_BRACKET_FUNCTIONS[opening], term) if opening in _BRACKET_FUNCTIONS else term

    def group(self) -> Term:
        self.advance()
        term = self.inner_sum()
        if self.accept("over"):
            term = self.quotient(term, self.inner_sum)
        elif self.accept("choose"):
            term = apply("binomial", term, self.inner_sum())
        self.expect("}")
        return term

    def bars(self) -> Term:
        self.advance()
        outer, self.in_bars = self.in_bars, True
        term = self.sum()
        self.in_bars = outer
        self.expect("|")
        self.doubtful_bar |= self.at_factor() and not self.at("|")
        return apply("abs", term)

    def at_one_as_indicator(self) -> bool:
        """Whether a plain 1 begins an indicator, as in 1{t >= 2} or 1_{t >= 2}."""
        if not (self.at("number") and self.next.text == "1"):
            return False
        self.index += 1
        found = self.at("_", "{") or (self.next.kind in ("{", *PARENTHESES) and self.encloses("relation", "in"))
        self.index -= 1
        return found

    def indicator(self) -> Term:
        self.advance()
        self.accept("_")
        if self.next.kind not in ("{", *PARENTHESES):
            raise self.unexpected("the indicator's condition, in brackets")
        return self.condition_in_brackets()

    def condition_in_brackets(self) -> Term:
        closing = BRACKETS[self.advance().kind]
        value = indicator(self.inner_conjunction())
        self.expect(closing)
        return value

    def inner_conjunction(self, *, commas: bool = True) -> list[Term]:
        outer, self.in_bars = self.in_bars, False
        relations = self.conjunction(commas=commas)
        self.in_bars = outer
        return relations

    def conditional(self) -> Term:
        """if(condition, value, other value)"""
        self.accept("if", "(")
        relations = self.inner_conjunction(commas=False)
        self.expect(",")
        then = self.inner_sum()
        self.expect(",")
        otherwise = self.inner_sum()
        self.expect(")")
        return by_cases([(relations, then), ((), otherwise)])

    def cases(self) -> Term:
        self.advance()
        cases: list[Case] = []
        while not cases or (self.accept("row") and not self.at("endcases")):
            if cases and not cases[-1][0]:
                raise self.error("no case can follow 'otherwise'")
            value = self.inner_sum()
            for optional in (",", "&", ",", "for"):
                self.accept(optional)
            cases.append(([] if self.accept("otherwise") else self.inner_conjunction(), value))
            for optional in (",", "."):
                self.accept(optional)
        self.expect("endcases", r"\\ or \end{cases}")
        return by_cases(cases)


def _product(factors: list[Term]) -> Term:
    return factors[0] if len(factors) == 1 else apply("mul", *factors)
