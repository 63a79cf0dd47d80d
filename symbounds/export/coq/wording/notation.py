"""Terms in Coq's notation. Putting a term for a variable gives, up to Coq's conversion, the notation of the result."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from flint import fmpz

from symbounds.kernel.errors import InputError
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.terms import RELATIONS, Term, body_at, fresh_index, index_count, number, variable

Naming: TypeAlias = Callable[[Term], str]

MAX_NUMERAL_BITS = 20_000
_ROW_OF_ZEROS = 20
_LARGEST_EXPONENT = 5000  # Coq writes a natural number in unary
RAISING = variable("raising to")  # as an exponent, it stands for a function of the base
FUNCTIONS = {
    **{op: op for op in ("exp", "sqrt", "sinh", "cosh", "tanh", "floor", "ceil", "factorial", "binomial")},
    **{op: op for op in ("sin", "cos", "tan", "asin", "acos", "atan", "erf", "erfc")},
    "log": "ln",
    "abs": "Rabs",
    "min": "Rmin",
    "max": "Rmax",
    "pow": "power",
    "loggamma": "log_gamma",
    "sum": "sum",
    "prod": "product",
    "greatest": "greatest",
    "least": "least",
}
DECISIONS = {"<": "Rlt_dec", "<=": "Rle_dec", ">": "Rgt_dec", ">=": "Rge_dec", "==": "Req_EM_T", "!=": "Req_EM_T"}
_SIGNS = {"==": "=", "!=": "<>"}
_KEYWORDS = re.compile(
    "_|as|at|by|cofix|discriminated|else|end|exists2?|fix|for|forall|fun|if|IF|in|is|lazymatch|let|match|mod|multimatch"
    "|nosimpl|of|return|then|using|where|with|S?Prop|Set|Type|Admitted|Axiom|CoFixpoint|Definition|Eval|Fixpoint"
    "|Hypothesis|Inline|Parameter|Theorem|Variable|R|IZR|PI|is_integer|for_all|True|False"
)
_ATOM, _POWER, _NEGATION, _PRODUCT, _SUM, _RELATION = range(6)


class Uncovered(InputError):
    """A function, a fact or a step that has no translation."""


def inner_name(each: Term) -> str:
    """A name for use within proofs, which no other variable and nothing of Coq's has."""
    return f"{each.op[0]}{index_count(each) or ''}_" + re.sub(r"[^A-Za-z0-9]", _escaped, each.name)


def _escaped(character: re.Match[str]) -> str:
    return f"_{ord(character[0]):x}_"


def readable_names(variables: list[Term]) -> Naming:
    """The user's own names, changed only where Coq can't read one, or would take it for something else."""
    names: dict[str, str] = {}
    spellings = {each.name: _spelling(each.name) for each in variables}
    for name in sorted(spellings, key=lambda name: (spellings[name] != name, name)):
        spelling = spellings[name]
        while spelling in names.values():
            spelling += "_"
        names[name] = spelling
    return lambda each: names.get(each.name, each.name)


def _spelling(name: str) -> str:
    plain = re.sub(
        r"[^A-Za-z0-9_'Α-ΡΣ-Ωα-ω]", lambda found: f"u{ord(found[0]):x}", re.sub("[{}]", "", name).replace(",", "_")
    )
    if not re.match("[A-Za-zΑ-Ωα-ω]", plain):
        plain = f"x{plain}"
    is_taken = _KEYWORDS.fullmatch(plain) or plain in (*FUNCTIONS.values(), *DECISIONS.values())
    is_like_an_index = plain != name and re.fullmatch("[ijk]'*", plain)  # which a sum might capture
    return f"{plain}_" if is_taken or is_like_an_index else plain


def type_of(each: Term) -> str:
    return "R -> " * index_count(each) + "R"


def natural_exponent(term: Term) -> int | None:
    """The exponent of a power that is written with Coq's own ``^``."""
    if term.op != "pow" or term.args[1].op != "num" or term.args[1].value.q != 1 or term.args[1].value < 0:
        return None
    return int(term.args[1].value.p) if term.args[1].value <= _LARGEST_EXPONENT else None


def written(term: Term, naming: Naming = inner_name) -> str:
    return _written(term, naming)[0]


def argument(term: Term, naming: Naming = inner_name) -> str:
    """In brackets, unless it is one word."""
    text = written(term, naming)
    return text if re.fullmatch(r"[\w']+", text) else f"({text})"


def _within(term: Term, level: int, naming: Naming) -> str:
    text, own = _written(term, naming)
    return text if own <= level else f"({text})"


def _numeral(whole: fmpz, naming: Naming) -> str:
    """Coq reads long decimals slowly, so proofs have them in hexadecimal. Theorems spare the reader rows of zeros."""
    if whole.bit_length() > MAX_NUMERAL_BITS:
        raise Uncovered(f"a number of more than {MAX_NUMERAL_BITS:,} bits")
    if naming is inner_name:
        return hex(int(whole)) if whole.bit_length() > 32 else str(whole)
    digits = str(abs(whole))
    head = digits.rstrip("0")
    if (zeros := len(digits) - len(head)) < _ROW_OF_ZEROS:
        return str(whole)
    return f"IZR ({'-' * (whole < 0)}{f'{head} * ' * (head != '1')}10 ^ {zeros})"


@lru_cache(maxsize=1 << 14)
def _written(term: Term, naming: Naming) -> tuple[str, int]:
    op, args = term.op, term.args
    if op == "num":
        text = "/".join(_numeral(part, naming) for part in (term.value.p, term.value.q)[: 1 + (term.value.q != 1)])
        return text, _PRODUCT if term.value.q != 1 else _NEGATION if term.value < 0 else _ATOM
    if term.name or not (args or term.body is not None):
        return naming(term) if term.name else {"e": "exp 1", "pi": "PI"}[op], _ATOM
    if op in RELATIONS:
        return _relation(term, naming), _RELATION
    if op == "add":
        rest = (_signed(arg, naming) for arg in args[1:])
        tail = "".join(f" {sign} {_within(arg, _PRODUCT, naming)}" for sign, arg in rest)
        return _within(args[0], _SUM, naming) + tail, _SUM
    if op in ("mul", "div"):
        factors = [_within(args[0], _PRODUCT, naming), *(_within(arg, _POWER, naming) for arg in args[1:])]
        return (" * " if op == "mul" else " / ").join(factors), _PRODUCT
    if op == "neg":
        return f"- {_within(args[0], _POWER, naming)}", _NEGATION
    if (exponent := natural_exponent(term)) is not None:
        return f"{argument(args[0], naming)} ^ {exponent}", _POWER
    if op == "pow" and args[1] is RAISING:
        return f"{naming(RAISING)} {argument(args[0], naming)}", _ATOM
    if op == "if":
        then, otherwise = (written(arg, naming) for arg in (args[:0:-1] if args[0].op == "!=" else args[1:]))
        return f"(if {decision(args[0], naming)} then {then} else {otherwise})", _ATOM
    words = [argument(arg, naming) for arg in args]
    if term.body is not None:
        index = fresh_index(term)
        words.append(f"(fun {naming(index)} : R => {written(body_at(term, index), naming)})")
    if op not in (*FUNCTIONS, "at", "formula"):
        raise Uncovered(f"the function {op}, which Coq's libraries don't have")
    return " ".join([FUNCTIONS[op], *words] if op in FUNCTIONS else words), _ATOM


def _signed(addend: Term, naming: Naming) -> tuple[str, Term]:
    """Coq sees for itself that x + -1 is x - 1, though not that x + -1/2 is x - 1/2."""
    if addend.op == "num" and addend.value < 0 and addend.value.q == 1 and naming is not inner_name:
        return "-", number(-addend.value)
    return ("-", addend.args[0]) if addend.op == "neg" else ("+", addend)


def decision(relation: Term, naming: Naming = inner_name) -> str:
    return " ".join([DECISIONS[relation.op], *(argument(side, naming) for side in relation.args)])


def _relation(relation: Term, naming: Naming) -> str:
    if (ends := universal_range(relation)) is not None:
        index = fresh_index(relation)
        low, high = (argument(end, naming) for end in ends)
        return f"for_all {low} {high} (fun {naming(index)} : R => {written(instance_of(relation, index), naming)})"
    left, right = (written(side, naming) for side in relation.args)
    return f"{left} {_SIGNS.get(relation.op, relation.op)} {right}"
