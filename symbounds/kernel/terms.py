"""The language: terms, relations between them, and statements.

Terms are never simplified as they are built, so ``x/x`` keeps its pole. Equal terms are one object.
"""

from __future__ import annotations

import hashlib
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq

from symbounds.kernel.effort import spend
from symbounds.kernel.errors import InputError, LimitError

MAX_DEPTH = 150
MAX_SIZE = 1_000_000

# Each relation, with the signs of (left - right) at which it holds.
RELATIONS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
_UNARY = ["neg", "exp", "log", "sqrt", "sinh", "cosh", "tanh", "abs", "floor", "ceil", "factorial", "loggamma", "erf"]
# None means two or more. if(relation, a, b) is a where the relation holds, else b; only that branch need be defined.
# polygamma(n, x) is the (n+1)-th derivative of loggamma, for a literal n.
ARITY: dict[str, int | None] = {
    **dict.fromkeys(["e", "pi"], 0),
    **dict.fromkeys([*_UNARY, "erfc"], 1),
    **dict.fromkeys(["div", "pow", "min", "max", "binomial", "polygamma", *RELATIONS], 2),
    **dict.fromkeys(["add", "mul"]),
    "if": 3,
}

Operand: TypeAlias = "Term | int | Fraction | fmpq"
_interned: WeakValueDictionary[object, Term] = WeakValueDictionary()
_interning = threading.Lock()
if hasattr(os, "register_at_fork"):  # a child must not inherit a lock that another thread holds
    os.register_at_fork(
        before=_interning.acquire, after_in_parent=_interning.release, after_in_child=_interning.release
    )


class Term:
    """A number (op "num"), a variable ("real" or "int"), or an operator of ``ARITY`` applied to terms."""

    __slots__ = ("__weakref__", "args", "depth", "name", "op", "order", "size", "value", "variables")
    op: str
    args: tuple[Term, ...]
    name: str  # of a variable
    value: fmpq  # of a number
    variables: frozenset[Term]
    depth: int
    size: int  # its parts, written out as a tree; a long number or name counts as several
    order: int  # a sort key that is the same on every machine; stored proofs depend on it

    def __add__(self, other: Operand) -> Term:
        return apply("add", self, other)

    def __sub__(self, other: Operand) -> Term:
        return apply("add", self, apply("neg", other))

    def __mul__(self, other: Operand) -> Term:
        return apply("mul", self, other)

    def __truediv__(self, other: Operand) -> Term:
        return apply("div", self, other)

    def __pow__(self, other: Operand) -> Term:
        return apply("pow", self, other)

    def __neg__(self) -> Term:
        return apply("neg", self)

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value")

    def __reduce__(self) -> tuple[Any, ...]:
        return _intern, (self.op, self.args, self.name, self.value)

    def __repr__(self) -> str:
        if self.size > 1000:
            return "…"
        if self.op == "num":
            return str(self.value)
        if self.op in RELATIONS:
            return f"{self.args[0]} {self.op} {self.args[1]}"
        return f"{self.op}({', '.join(map(repr, self.args))})" if self.args else self.name or self.op


def _intern(op: str, args: tuple[Term, ...] = (), name: str = "", value: fmpq = fmpq(0)) -> Term:  # noqa: B008
    digits = (int(value.p), int(value.q)) if op == "num" else ()
    key = (op, args, name, digits)
    spend(3 + len(args))
    with _interning:
        term = _interned.get(key)
        if term is None:
            term = Term()
            term.op, term.args, term.name, term.value = op, args, name, value
            term.depth = 1 + max((arg.depth for arg in args), default=0)
            term.size = 1 + len(name) // 32 + value.height_bits() // 128 + sum(arg.size for arg in args)
            if term.depth > MAX_DEPTH or term.size > MAX_SIZE:
                raise LimitError(f"a term may be nested {MAX_DEPTH} deep and have {MAX_SIZE} parts, at most")
            term.variables = frozenset([term] if name else []).union(*(arg.variables for arg in args))
            spend(20 + 2 * len(term.variables))
            outline = " ".join([op, name, *map(hex, digits), *(hex(arg.order) for arg in args)])
            term.order = int.from_bytes(hashlib.blake2b(outline.encode(), digest_size=7).digest())
            _interned[key] = term
    return term


def number(value: int | Fraction | fmpq) -> Term:
    return _intern("num", value=fmpq(value.numerator, value.denominator))


def variable(name: str, *, integer: bool = False) -> Term:
    if not (name and name.isprintable()):
        raise InputError(f"{name[:40]!r} can't name a variable")
    return _intern("int" if integer else "real", name=name)


def apply(op: str, *operands: Operand) -> Term:
    """Build ``op(operands…)``. Relations are built this way too: ``apply("<=", x, 1)``."""
    return _applied(op, *[operand if isinstance(operand, Term) else number(operand) for operand in operands])


@lru_cache(maxsize=1 << 14)
def _applied(op: str, *args: Term) -> Term:
    if op not in ARITY or (len(args) < 2 if ARITY[op] is None else len(args) != ARITY[op]):
        raise InputError(f"there is no operator {op[:40]!r} of {len(args)} arguments")
    if any((arg.op in RELATIONS) != (op == "if" and place == 0) for place, arg in enumerate(args)):
        raise InputError(f"{op!r} has a relation in place of a value, or the reverse")
    if op == "polygamma" and not (args[0].op == "num" and args[0].value.q == 1 and 0 <= args[0].value <= 20):
        raise InputError("the order of polygamma must be a whole number up to 20")
    return _intern(op, args)


ZERO, ONE, E, PI = number(0), number(1), apply("e"), apply("pi")


def negation(relation: Term) -> Term:
    opposite = next(op for op, signs in RELATIONS.items() if signs == {-1, 0, 1} - RELATIONS[relation.op])
    return apply(opposite, *relation.args)


def difference(relation: Term) -> Term:
    left, right = relation.args
    return left if right is ZERO else left - right


def subterms(*terms: Term) -> Iterator[Term]:
    """Every distinct part of the terms, each after its own parts."""
    seen: set[Term] = set()

    def visit(term: Term) -> Iterator[Term]:
        if term not in seen:
            seen.add(term)
            spend(2 + len(term.args))
            for arg in term.args:
                yield from visit(arg)
            yield term

    for term in terms:
        yield from visit(term)


def rewrite(term: Term, change: Callable[[Term], Term]) -> Term:
    """Apply ``change`` to every part of a term, innermost first."""
    done: dict[Term, Term] = {}
    for part in subterms(term):
        done[part] = change(apply(part.op, *(done[arg] for arg in part.args)) if part.args else part)
    return done[term]


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace parts of a term, all at once."""
    done = dict(replacements)
    for part in subterms(term):
        if part not in done:
            args = tuple(done[arg] for arg in part.args)
            done[part] = part if args == part.args else apply(part.op, *args)
    return done[term]


def is_integer(term: Term) -> bool:
    """Whether the form of a term shows that its value, where it has one, is an integer."""
    spend(2)
    if term.op == "num":
        return term.value.q == 1
    if term.op == "pow":
        return all(map(is_integer, term.args)) and term.args[1].op == "num" and term.args[1].value >= 0
    if term.op in ("add", "mul", "neg", "abs", "min", "max", "factorial", "binomial", "if"):
        return all(is_integer(arg) for arg in term.args if arg.op not in RELATIONS)
    return term.op in ("int", "floor", "ceil")


@dataclass(frozen=True)
class Statement:
    """Wherever every hypothesis is defined and true, there are values of ``exists`` at which every conclusion is."""

    hypotheses: tuple[Term, ...]
    conclusions: tuple[Term, ...]
    exists: tuple[Term, ...] = ()

    def __post_init__(self) -> None:
        if not self.conclusions or any(term.op not in RELATIONS for term in self.hypotheses + self.conclusions):
            raise InputError("a statement is made of relations, and has at least one conclusion")
        spend(sum(1 + len(term.variables) for term in self.hypotheses + self.conclusions))
        assumed = {part for hypothesis in self.hypotheses for part in hypothesis.variables}
        if any(not bound.name or bound in assumed for bound in self.exists):
            raise InputError("only a variable that no hypothesis mentions can be said to exist")
        named = {*self.variables, *self.exists}
        if len({term.name for term in named}) < len(self.variables) + len(self.exists):
            raise InputError("two variables of a statement share a name")

    @property
    def variables(self) -> tuple[Term, ...]:
        """The universally quantified variables, by name."""
        found = {part for term in self.hypotheses + self.conclusions for part in term.variables}
        return tuple(sorted(found - set(self.exists), key=lambda term: term.name))
