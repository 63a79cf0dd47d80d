"""The language: terms, relations between them, and statements.

Terms are never simplified as they are built, so ``x/x`` keeps its pole. Equal terms are one object.

A binder's index has a reserved name that is fixed by how deeply binders nest in its body, so sums that differ only in
the name of their index are one object too. A body is not among ``args``: it is reached through ``body_at``.
"""

from __future__ import annotations

import hashlib
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq

from symbounds.kernel.effort import spend
from symbounds.kernel.errors import InputError, LimitError

MAX_DEPTH = 150
MAX_SIZE = 1_000_000
MAX_INDICES = 12  # of one table, or of binders within binders

# Each relation, with the signs of (left - right) at which it holds.
RELATIONS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
_UNARY = ["neg", "exp", "log", "sqrt", "sinh", "cosh", "tanh", "abs", "floor", "ceil", "factorial", "loggamma", "erf"]
# None means two or more. if(relation, a, b) is a where the relation holds, else b; only that branch need be defined.
# polygamma(n, x) is the (n+1)-th derivative of loggamma, for a literal n.
ARITY: dict[str, int | None] = {
    **dict.fromkeys(["e", "pi"], 0),
    **dict.fromkeys([*_UNARY, "erfc", "sin", "cos", "tan", "asin", "acos", "atan"], 1),
    **dict.fromkeys(["div", "pow", "min", "max", "binomial", "polygamma", *RELATIONS], 2),
    **dict.fromkeys(["add", "mul"]),
    "if": 3,
}
# A table is a variable with a value at every tuple of integers; at(table, i, …) is one of them.
TABLES = ("reals", "ints")
# Each runs over the integers from its first argument to its second. The body must be defined at all of those.
# Over an empty range a sum is 0 and a product 1, and the other two have no value.
BINDERS = ("sum", "prod", "greatest", "least")

Operand: TypeAlias = "Term | int | Fraction | fmpq"
_interned: WeakValueDictionary[object, Term] = WeakValueDictionary()
_interning = threading.Lock()
if hasattr(os, "register_at_fork"):  # a child must not inherit a lock that another thread holds
    os.register_at_fork(
        before=_interning.acquire, after_in_parent=_interning.release, after_in_child=_interning.release
    )


class Term:
    """A number (op "num"), a variable ("real" or "int"), or an operator of ``ARITY`` applied to terms.

    Or a table, its entry ("at"), one of the ``BINDERS``, or a "formula": a binder with no range, to put for a table.
    """

    __slots__ = (
        "__weakref__",
        "args",
        "body",
        "depth",
        "indexed",
        "name",
        "nesting",
        "op",
        "order",
        "size",
        "value",
        "variables",
    )
    op: str
    args: tuple[Term, ...]
    name: str  # of a variable or a table
    value: fmpq  # of a number; of a table, how many indices it takes
    body: Term | None  # of a binder
    nesting: int  # of binders
    indexed: bool  # whether it has a binder or a table in it
    variables: frozenset[Term]  # the free ones, tables included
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
        return _intern, (self.op, self.args, self.name, self.value, self.body)

    def __repr__(self) -> str:
        if self.size > 1000:
            return "…"
        if self.op == "num":
            return str(self.value)
        if self.op in RELATIONS:
            return f"{self.args[0]} {self.op} {self.args[1]}"
        if self.body is not None:
            index = fresh_index(self)
            return f"{self.op}({body_at(self, index)}, ({', '.join(map(repr, (index, *self.args)))}))"
        return f"{self.op}({', '.join(map(repr, self.args))})" if self.args else self.name or self.op


def _intern(
    op: str,
    args: tuple[Term, ...] = (),
    name: str = "",
    value: fmpq = fmpq(0),  # noqa: B008
    body: Term | None = None,
) -> Term:
    digits = (int(value.p), int(value.q)) if op == "num" or op in TABLES else ()
    key = (op, args, name, digits, body)
    spend(3 + len(args))
    with _interning:
        term = _interned.get(key)
        if term is None:
            term, parts = Term(), args if body is None else (*args, body)
            term.op, term.args, term.name, term.value, term.body = op, args, name, value, body
            term.depth = 1 + max((part.depth for part in parts), default=0)
            term.size = 1 + len(name) // 32 + value.height_bits() // 128 + sum(part.size for part in parts)
            if term.depth > MAX_DEPTH or term.size > MAX_SIZE:
                raise LimitError(f"a term may be nested {MAX_DEPTH} deep and have {MAX_SIZE} parts, at most")
            term.indexed = body is not None or op in TABLES or any(arg.indexed for arg in args)
            term.nesting = max((arg.nesting for arg in args), default=0)
            term.variables = frozenset([term] if name else []).union(*(arg.variables for arg in args))
            if body is not None:
                term.nesting = max(term.nesting, body.nesting + 1)
                term.variables |= body.variables - {_RESERVED[body.nesting]}
            spend(20 + 2 * len(term.variables))
            outline = " ".join([op, name, *map(hex, digits), *(hex(part.order) for part in parts)])
            term.order = int.from_bytes(hashlib.blake2b(outline.encode(), digest_size=7).digest())
            _interned[key] = term
    return term


_RESERVED = tuple(_intern("int", name=f"\0{nesting}") for nesting in range(MAX_INDICES))  # ``variable`` refuses these


def number(value: int | Fraction | fmpq) -> Term:
    return _intern("num", value=fmpq(value.numerator, value.denominator))


def variable(name: str, *, integer: bool = False) -> Term:
    if not (name and name.isprintable()):
        raise InputError(f"{name[:40]!r} can't name a variable")
    return _intern("int" if integer else "real", name=name)


def table(name: str, indices: int = 1, *, integer: bool = False) -> Term:
    if not 1 <= indices <= MAX_INDICES:
        raise LimitError(f"a table may have from 1 to {MAX_INDICES} indices")
    return _intern("ints" if integer else "reals", name=variable(name).name, value=fmpq(indices))


def kind(term: Term) -> str:
    """r for a relation, t for a table or a formula, v for a value."""
    return "r" if term.op in RELATIONS else "t" if term.op in TABLES or term.op == "formula" else "v"


def index_count(term: Term) -> int:
    """How many indices it takes to get a value from a term."""
    if term.op == "formula" and term.body is not None:
        return 1 + index_count(term.body)
    return int(term.value) if term.op in TABLES else 0


def apply(op: str, *operands: Operand) -> Term:
    """Build ``op(operands…)``. Relations are built this way too: ``apply("<=", x, 1)``."""
    return _applied(op, *[operand if isinstance(operand, Term) else number(operand) for operand in operands])


@lru_cache(maxsize=1 << 14)
def _applied(op: str, *args: Term) -> Term:
    if op == "at":
        if not args or args[0].op not in TABLES or index_count(args[0]) != len(args) - 1:
            raise InputError("an entry needs a table, and as many indices as that takes")
        return _intern(op, (args[0], *_whole(args[1:])))
    if op not in ARITY or (len(args) < 2 if ARITY[op] is None else len(args) != ARITY[op]):
        raise InputError(f"there is no operator {op[:40]!r} of {len(args)} arguments")
    if any(kind(arg) != ("r" if op == "if" and place == 0 else "v") for place, arg in enumerate(args)):
        raise InputError(f"{op!r} has a table or a relation in place of a value, or the reverse")
    if op == "polygamma" and not (args[0].op == "num" and args[0].value.q == 1 and 0 <= args[0].value <= 20):
        raise InputError("the order of polygamma must be a whole number up to 20")
    return _intern(op, args)


def _whole(indices: tuple[Term, ...]) -> tuple[Term, ...]:
    for index in indices:
        if kind(index) != "v" or not is_integer(index):
            raise InputError(f"an index, or an end of its range, must be an integer, and {index} may not be")
    return indices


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


def evaluated_parts(term: Term, seen: set[Term]) -> Iterator[Term]:
    """The parts that must be defined if the term is, innermost first: all but bodies, and the branches of an ``if``."""
    if term not in seen:
        seen.add(term)
        spend(2 + len(term.args))
        for arg in term.args[:1] if term.op == "if" else term.args:
            yield from evaluated_parts(arg, seen)
        yield term


@lru_cache(maxsize=1 << 12)
def bind(op: str, index: Term, body: Term, *ends: Term) -> Term:
    """Build one of the ``BINDERS``, as in ``bind("sum", i, body, low, high)``, or a "formula", which has no ends."""
    if op not in (*BINDERS, "formula") or len(ends) != (2 if op in BINDERS else 0):
        raise InputError(f"there is no binder {op[:40]!r} with {len(ends)} ends")
    if index.op != "int" or not (kind(body) == "v" or op == body.op == "formula"):
        raise InputError(f"{op!r} needs an integer variable for its index, and a value for its body")
    if body.nesting >= MAX_INDICES:
        raise LimitError(f"sums and their like may be nested {MAX_INDICES} deep, at most")
    if _RESERVED[body.nesting] in body.variables:
        raise InputError("a body has been taken out of its binder")
    return _intern(op, _whole(ends), body=substitute(body, {index: _RESERVED[body.nesting]}))


@lru_cache(maxsize=1 << 12)
def body_at(binder: Term, index: Term) -> Term:
    if binder.body is None:
        raise InputError(f"{binder} has no body")
    return substitute(binder.body, {_RESERVED[binder.body.nesting]: _whole((index,))[0]})


def fresh_index(*terms: Term) -> Term:
    """The first of i, j, k, i', … that names nothing in the terms. Stored proofs depend on this choice."""
    taken = {part.name for term in terms for part in term.variables}
    spend(len(terms) + len(taken))
    names = (letter + "'" * primes for primes in count() for letter in "ijk")
    return variable(next(name for name in names if name not in taken), integer=True)


def with_args(term: Term, *args: Term) -> Term:
    """The same operator on other arguments, or the same binder between other ends."""
    if term.body is None or len(args) != len(term.args):
        return apply(term.op, *args)
    return _intern(term.op, _whole(args), body=term.body)


def rewrite(term: Term, change: Callable[[Term], Term]) -> Term:
    """Apply ``change`` to every part of a term that is outside the bodies of binders, innermost first."""
    done: dict[Term, Term] = {}
    for part in subterms(term):
        done[part] = change(with_args(part, *(done[arg] for arg in part.args)) if part.args else part)
    return done[term]


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace parts of a term, all at once, in bodies too. A table may be replaced by a formula."""
    done: dict[Term, Term] = {}
    for part in subterms(term):
        if part in replacements:
            done[part] = replacements[part]
        else:
            args = tuple(done[arg] for arg in part.args)
            if part.body is not None:
                done[part] = _substitute_in_body(with_args(part, *args), part.body, replacements)
            elif part.op == "at" and args[0].op == "formula":
                done[part] = _formula_at(*args)
            else:
                done[part] = part if args == part.args else apply(part.op, *args)
    return done[term]


def _substitute_in_body(binder: Term, body: Term, replacements: Mapping[Term, Term]) -> Term:
    spend(len(replacements))
    own = _RESERVED[body.nesting]
    free = body.variables - {own}
    needed = {old: new for old, new in replacements.items() if old.variables <= free}
    if not needed:
        return binder
    if not any(old.nesting or new.nesting or own in new.variables for old, new in needed.items()):
        return _intern(binder.op, binder.args, body=substitute(body, needed))  # no index changes its name
    index = fresh_index(binder, *needed.values())  # so that it captures nothing, and matches nothing
    return bind(binder.op, index, substitute(body_at(binder, index), needed), *binder.args)


def _formula_at(formula: Term, *indices: Term) -> Term:
    if index_count(formula) != len(indices):
        raise InputError("a formula must take as many indices as the table that it replaces")
    for index in indices:
        formula = body_at(formula, index)
    # An entry is undefined where its index is, even if the formula makes no use of the index.
    total = ("num", "int", "ints", "at", "add", "mul", "neg")
    doubtful = [ZERO * index for index in indices if any(part.op not in total for part in subterms(index))]
    return apply("add", formula, *doubtful) if doubtful else formula


def is_integer(term: Term) -> bool:
    """Whether the form of a term shows that its value, where it has one, is an integer."""
    spend(2)
    if term.op == "num":
        return term.value.q == 1
    if term.body is not None or term.op == "at":
        return is_integer(term.args[0] if term.body is None else term.body)
    if term.op == "pow":
        return all(map(is_integer, term.args)) and term.args[1].op == "num" and term.args[1].value >= 0
    if term.op in ("add", "mul", "neg", "abs", "min", "max", "factorial", "binomial", "if"):
        return all(is_integer(arg) for arg in term.args if arg.op not in RELATIONS)
    return term.op in ("int", "ints", "floor", "ceil")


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
