"""What the names in a claim and its conditions stand for, and the rules that need all of them to be seen."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.terms import TABLES, Term, variable
from symbounds.support.messages import nearest_name, quoted, unknown_name
from symbounds.syntax.conditionals import integer_subject, integrality, mirrored
from symbounds.syntax.folding import distributions_of, random_variables_of
from symbounds.syntax.indices import put
from symbounds.syntax.named import NAMED, Named
from symbounds.syntax.names import GREEK
from symbounds.syntax.probability import ALPHABET, CHANCE, OUTCOME, OUTCOMES
from symbounds.syntax.read.indexing import Indexing, split_subscript
from symbounds.syntax.read.lexer.operators import MAY_DECLARE, declarations, presumed_roles
from symbounds.syntax.read.lexer.shapes import Shapes
from symbounds.syntax.read.lexer.source import Source, Token
from symbounds.syntax.read.lexer.tokens import tokenize
from symbounds.syntax.vocabulary import CONSTANTS, FUNCTIONS, UNSUPPORTED
from symbounds.syntax.write.text import to_text

MAX_RANDOM_VARIABLES = 10  # of one statement; and as many distributions
MAX_WARNINGS = 20  # about the reading of one statement
_RUN_TOGETHER = re.compile(r"([A-Za-z]?)(ln|log|exp|sqrt)([0-9]+|(?!$)\1)")  # as ln2 and xlogx are
_HAS_OPERATOR = re.compile(r"[DEHIPV𝔼ℙχ]|KL|Cov|chi|renyi|hellinger")
NEEDS = {
    **dict.fromkeys(["E", "Var", "Cov", "Pr", "H", "I"], "X, Y random"),
    **dict.fromkeys(["KL", "TV", "chi2", "hellinger2", "renyi", "Dmax"], "P, Q distributions"),
}
_LONGEST_PRODUCT = 40  # letters; a longer name is not a slip of the hand


@dataclass(frozen=True)
class Definition:
    """A name's formula. Using the name brings in the domain, and the parameters' being integers."""

    parameters: tuple[Term, ...]
    body: Term
    domain: tuple[Term, ...] = ()
    is_built_in: bool = field(default=False, repr=False, compare=False)  # so the user may not know of it
    warnings: tuple[str, ...] = field(default=(), repr=False, compare=False)  # for each claim that uses it


@dataclass(frozen=True)
class Findings:
    """What an earlier reading of the same texts has shown."""

    factors: frozenset[str] = frozenset()  # variables, so that a bracket after one makes a product
    sequences: frozenset[str] = frozenset()  # so that a subscript on one picks an entry
    indices: frozenset[str] = frozenset()  # so that a name with one for its subscript is a sequence


class RereadError(InputError):
    """A name has proved to be something else than it was read as, so the whole must be read again."""

    def __init__(self, findings: Findings) -> None:
        super().__init__("the text must be read again")
        self.findings = findings


class WithFindings(ChainMap[str, Definition]):
    """The same definitions, for another reading."""

    def __init__(self, definitions: Mapping[str, Definition], findings: Findings) -> None:
        super().__init__({}, definitions)  # type: ignore[arg-type]
        self.findings = findings


class Scope:
    """Shared by the texts of one statement. All variables are real here; types are settled once all is read."""

    def __init__(self, definitions: Mapping[str, Definition], declared: Iterable[str]) -> None:
        self.definitions = definitions
        self.findings: Findings = getattr(definitions, "findings", Findings())
        self.indexing = Indexing()
        self.declared = set(declared)
        self.has_exists = False
        self.domain: list[Term] = []  # of the definitions used
        self.domains: dict[Term, list[Term]] = {}  # the same, by the formula that brought each part
        self.abbreviations: dict[Term, Term] = {}  # from "where name := formula", none mentioning another
        self.alone: dict[str, tuple[Source, Token]] = {}
        self.before_bracket: dict[str, tuple[Source, Token]] = {}
        self.functions: dict[str, tuple[Source, Token]] = {}
        self.implied: set[str] = set()  # variables that came from a definition or from SymPy
        self.naturals: dict[Term, InputError] = {}  # members of ℕ, each with what to say if it may be 0
        self.shapes = Shapes()
        self.differences: list[str] = []  # for each Δ, its text with the name that follows, if one does
        self.bare_definitions: dict[str, bool] = {}  # used without arguments: whether the name was given a range
        self.named: list[str] = []  # those of NAMED that were called
        self.miscalled: list[InputError] = []  # what is wrong with those calls, unless they prove to be products
        self.warnings: list[str] = []

    def declare(self, texts: list[str]) -> None:
        indexing = self.indexing
        for source in (Source(text) for text in texts if MAY_DECLARE.search(text)):
            try:
                tokens = tokenize(source, self, probability=True)
            except InputError:  # and again when the text is read, unless the fault was to look for probability
                continue
            for phrase, names in declarations(tokens):
                kind = {"distribution": indexing.distributions, "sequence": indexing.whole}.get(phrase, indexing.random)
                for name in names:
                    kind.add(name.text)
                    is_both = name.text in indexing.distributions & indexing.random - indexing.known
                    is_hidden = name.text in (ALPHABET.name, OUTCOMES.name, CHANCE.name)
                    if is_both or is_hidden or name.text in (*CONSTANTS, *FUNCTIONS) or self.defines(name.text):
                        raise source.error(f"{name.text} already has another meaning", name.start, name.end)
        if (
            max(len(indexing.random - indexing.known), len(indexing.distributions - indexing.known))
            > MAX_RANDOM_VARIABLES
        ):
            raise LimitError(
                f"a claim may have {MAX_RANDOM_VARIABLES} random variables, and as many distributions, at most"
            )

    def warn(self, warning: str) -> None:
        if warning not in self.warnings and len(self.warnings) < MAX_WARNINGS:
            self.warnings.append(warning)

    def __contains__(self, name: object) -> bool:
        return name in self.declared or name in self.definitions

    def defines(self, name: str) -> bool:
        return name not in self.declared and name in self.definitions

    def named_function(self, name: str) -> Named | None:
        """The function that a name before a bracket stands for, unless the user has another use for the name."""
        if name not in NAMED or any(spelling in self for spelling in NAMED[name].spellings):
            return None
        if name in self.findings.factors:
            self.warn(f"{name} is a variable here, so {name}(…) is read as a product, not as the function")
            return None
        self.named.append(name)
        return NAMED[name]

    def instance(self, name: str, arguments: Mapping[str, Term]) -> Term:
        """A definition's formula at the arguments. A parameter without one stays the variable that it is."""
        definition = self.definitions[name]
        for warning in definition.warnings:
            self.warn(f"in the definition of {name}: {warning}")
        found = {part for term in (definition.body, *definition.domain) for part in term.variables}
        variables = sorted(found | set(definition.parameters), key=lambda part: part.name)
        values = {
            part: arguments.get(part.name, part if part.op in TABLES else variable(part.name)) for part in variables
        }
        self.indexing.tables |= {part.name: part for part in values.values() if part.op in TABLES}
        self.implied |= {part.name for part in variables if part.name not in arguments and part.op not in TABLES}
        domain = [integrality(values[part]) for part in variables if part.op == "int"]
        domain += [put(relation, values) for relation in definition.domain]
        formula = put(definition.body, values)
        if any(part.op in TABLES for part in variables):
            self.check_roles(name, definition, values)
        self.domain += domain
        self.domains.setdefault(formula, []).extend(domain)
        return formula

    def check_roles(self, name: str, definition: Definition, values: Mapping[Term, Term]) -> None:
        """What a definition takes for a distribution or a random variable, the claim must declare as one."""
        indexing = self.indexing
        roles = (
            (distributions_of(definition.domain), indexing.distributions, "distribution"),
            (random_variables_of(definition.domain, [definition.body]), indexing.random, "random"),
        )
        for tables, declared, word in roles:
            for actual in (values[formal] for formal in tables):
                if actual.name not in declared and not (word == "random" and actual.op == "formula"):
                    raise InputError(f"the definition of {name} needs the condition '{actual.name} {word}'")

    def presumed(self, text: str) -> list[str]:
        """The declarations that a definition's formula needs. Each claim that uses it must confirm them."""
        if not _HAS_OPERATOR.search(text):
            return []
        try:
            tokens = tokenize(Source(text), self, probability=True)
        except InputError:
            return []
        found = presumed_roles(tokens, self)
        return [f"{', '.join(names)} {word}" for word, names in found.items() if names]

    def instance_of_names(self, term: Term) -> Term:
        """A term with each defined name replaced by its formula."""
        names = sorted(part.name for part in term.variables if self.defines(part.name))
        return put(term, {variable(name): self.instance(name, {}) for name in names})

    def expanded(self, term: Term) -> Term:
        """A term without abbreviations."""
        return _replaced(term, self.abbreviations)

    def abbreviate(self, source: Source, name: Token, formula: Term) -> None:
        short, formula = variable(name.text), self.expanded(formula)
        taken = name.text in CONSTANTS or name.text in FUNCTIONS or name.text in self
        if taken or self.abbreviations.get(short, formula) is not formula:
            raise source.error(f"{name.text} already has a meaning, so it can't be defined", name.start, name.end)
        if any(part.name == name.text for part in formula.variables):
            raise source.error(f"{name.text} is defined in terms of itself", name.start, name.end)
        if name.text in self.indexing.constants:
            if OUTCOME in formula.variables:
                raise source.error(f"{name.text} is random, so define it before it is used", name.start, name.end)
            self.indexing.constants |= {part.name for part in formula.variables}
        self.implied.add(name.text)
        self.abbreviations = {key: _replaced(value, {short: formula}) for key, value in self.abbreviations.items()}
        self.abbreviations[short] = formula

    def refuse_guesses(self) -> None:
        """Refuse a name that may be an unknown function, or a product of other names. Warn of lesser doubts."""
        self.warn_of_names()
        variables = {*self.alone, *self.declared, *self.implied}
        self.reread_if_needed(variables)
        for error in self.miscalled:
            raise error
        for name, (source, token) in self.before_bracket.items():
            if name not in variables:
                raise self.unknown_function(source, token)
        for name, (source, token) in self.functions.items():
            if name in self.alone:
                raise source.error(f"{name} is used both as a function and as a variable", token.start, token.end)
        functions = {*FUNCTIONS, *UNSUPPORTED}
        pieces = {*variables, *CONSTANTS, *functions}
        for name, (source, token) in self.alone.items():
            if name in self.declared or name in self.implied or name in GREEK or name == "eps":
                continue
            if call := _RUN_TOGETHER.fullmatch(name):
                meant = f"{call[1]}{'*' * bool(call[1])}{call[2]}({call[3]})"
                raise source.error(f"'{name}' is ambiguous: write {meant}", token.start, token.end)
            if self.resembles_definition(name):
                raise source.error(str(unknown_name("name", name, self.definitions)), token.start, token.end)
            parts = _split(name, pieces)
            if variables.intersection(parts):
                product = _product_text(parts)
                advice = f"write {product}, or give" if product else "part the names with * or brackets, or give"
                message = f"'{name}' is ambiguous: {advice} the variable another name"
                raise source.error(message, token.start, token.end)

    def reread_if_needed(self, variables: set[str]) -> None:
        found, indexing = self.findings, self.indexing
        numbers = variables - (indexing.known & indexing.tables.keys()) - indexing.always_tables
        if factors := numbers & {*self.named, *indexing.bracketed} - found.factors:
            raise RereadError(replace(found, factors=found.factors | factors))
        self.reread_if_subscripted()

    def reread_if_subscripted(self) -> None:
        """A name such as a_1 may have been read before a was known for a sequence."""
        found, indexing = self.findings, self.indexing
        wider = replace(
            found,
            sequences=found.sequences.union(indexing.tables),
            indices=found.indices.union(indexing.bound, indexing.ranged),
        )
        if wider != found and any(split_subscript(name)[1] for name in (*self.alone, *self.before_bracket)):
            raise RereadError(wider)

    def warn_of_names(self) -> None:
        for warning in self.shapes.warnings():
            self.warn(warning)
        if all(self.differences) and "Delta" not in self.declared:
            for written in self.differences:
                self.warn(f"{quoted(written)} is read as Delta times a variable; for one name, write Delta_f")
        for name, is_ranged in self.bare_definitions.items():
            if self.is_used_like_variable(name, is_ranged=is_ranged):
                parameters = ", ".join(parameter.name for parameter in self.definitions[name].parameters)
                self.warn(f"{name} is read as the catalogue's formula in {parameters}; for a variable, rename it")

    def is_used_like_variable(self, name: str, *, is_ranged: bool) -> bool:
        """Whether a built-in name is a common word, with a range of its own or no sign of its parameters."""
        definition = self.definitions[name]
        if not definition.is_built_in or re.search("[0-9]", name):
            return False
        others = [self.definitions[other] for other in self.bare_definitions if other != name]
        mentioned = {*self.alone, *(parameter.name for other in others for parameter in other.parameters)}
        return is_ranged or mentioned.isdisjoint(parameter.name for parameter in definition.parameters)

    def refuse_ranged_constants(self, conditions: Iterable[Term]) -> None:
        """Whoever writes the condition 0 < pi < 1 takes pi for a variable."""
        for condition in conditions:
            sides = (integer_subject(condition), *condition.args)
            for name, constant in CONSTANTS.items():
                if not condition.variables and any(side is constant for side in sides):
                    raise InputError(
                        f"{name} is a constant, and can't be given a range; give the variable another name"
                    )

    def warn_of_assumptions(self, assumptions: Iterable[Term]) -> None:
        """What SymPy symbols were declared to satisfy, where the claim is text and doesn't show it."""
        for assumption in assumptions:
            for name in sorted(part.name for part in assumption.variables if part.name in self.alone):
                self.warn(f"the SymPy symbol {name} narrows the claim: it is assumed that {to_text(assumption)}")

    def refuse_doubtful_naturals(self, conditions: Iterable[Term]) -> None:
        """Whether ℕ holds 0 matters, unless a condition such as n >= 1 rules it out."""
        relations = [form for condition in conditions for form in (condition, mirrored(condition))]
        positive = {relation.args[0] for relation in relations if _says_positive(relation)}
        for member, doubt in self.naturals.items():
            if member not in positive:
                raise doubt

    def resembles_definition(self, name: str) -> bool:
        """As theorem7 does theorem4. Taken for a variable, such a slip would refute any claim."""
        if self.definitions and re.fullmatch(r"(thm|lem|eqn?)_?[0-9]+\w*", name.lower()):
            return True
        is_numbered = re.fullmatch(r"[A-Za-z]{4,}_?[0-9]+\w*", name)
        return bool(is_numbered and get_close_matches(name.lower()[:_LONGEST_PRODUCT], self.definitions, cutoff=0.8))

    def unknown_function(self, source: Source, token: Token, *, may_be_factor: bool = True) -> InputError:
        is_letter = len(token.text) <= 2 or token.text in (*GREEK, "eps")
        nearest = None if is_letter else nearest_name(token.text, [*FUNCTIONS, *NAMED, *self.definitions])
        message = f"unknown function {quoted(token.text)}" + (f"; did you mean {nearest}?" if nearest else "")
        if token.text in NEEDS:
            message += f" (if it is the usual one, add a condition such as '{NEEDS[token.text]}')"
        if may_be_factor:
            message += f"{' For' if nearest else '; for'} a product, write {source.text[token.start : token.end]}*(…)"
        return source.error(message, token.start, token.end)


def _replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """Until types are settled, a name may occur as an integer too."""
    if not values:
        return term
    named = ((part, values.get(variable(part.name))) for part in term.variables if part.op not in TABLES)
    return put(term, {part: value for part, value in named if value is not None})


def _says_positive(relation: Term) -> bool:
    low = relation.args[1]
    return low.op == "num" and ((relation.op == ">" and low.value >= 0) or (relation.op == ">=" and low.value > 0))


def _product_text(parts: list[str]) -> str | None:
    """n*log(k) for n, log and k; or None where a function would lack its arguments, or is not supported."""
    first, *rest = parts
    if first in UNSUPPORTED or (first in FUNCTIONS and (not rest or FUNCTIONS[first].fewest > 1)):
        return None
    if not rest:
        return first
    tail = _product_text(rest)
    return tail and (f"{first}({tail})" if first in FUNCTIONS else f"{first}*{tail}")


def _split(name: str, pieces: set[str]) -> list[str]:
    """A name as two or more of the pieces, or nothing if it isn't."""
    if len(name) > _LONGEST_PRODUCT:
        return []
    prefixes: dict[int, list[str]] = {0: []}
    for end in range(1, len(name) + 1):
        for start in list(prefixes):
            if name[start:end] in pieces and name[start:end] != name:
                prefixes.setdefault(end, [*prefixes[start], name[start:end]])
    return prefixes.get(len(name), [])
