"""The sequences, indices, distributions and random variables of one statement, and the rules that need all of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ONE, TABLES, Term, apply, index_count
from symbounds.syntax import probability
from symbounds.syntax.folding import fold
from symbounds.syntax.names import is_word
from symbounds.syntax.probability import ALPHABET, CHANCE, OUTCOME, OUTCOMES
from symbounds.syntax.read.conditions import implies

_MARKS = ("hat", "bar", "tilde", "star")


def split_subscript(name: str) -> tuple[str, str]:
    """A name without its subscript, and the subscript.

    >>> split_subscript("p_hat_{i+1}'"), split_subscript("x_star")
    (("p_hat'", 'i+1'), ('x_star', ''))
    """
    bare = name.rstrip("'")
    stem, *marks = bare.split("_")
    subscripts = [mark for mark in marks if mark not in _MARKS]
    if not subscripts:
        return name, ""
    marks.remove(subscripts[-1])
    return "_".join([stem, *marks]) + name[len(bare) :], subscripts[-1].strip("{}")


@dataclass
class Indexing:
    """An error is kept beside what may prove to be one, since by then its place in the text is out of sight."""

    distributions: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    whole: set[str] = field(default_factory=set)  # names whose entries, if they have any, are integers
    known: set[str] = field(default_factory=set)  # the variables of a goal, which were checked with its statement
    tables: dict[str, Term] = field(default_factory=dict)
    bracketed: set[str] = field(default_factory=set)  # names that only a square bracket makes sequences
    always_tables: set[str] = field(default_factory=set)  # declared names that stand before a bound index
    binders: list[tuple[Term, str]] = field(default_factory=list)  # with the names of their indices
    bound: dict[str, InputError] = field(default_factory=dict)
    ranged: set[str] = field(default_factory=set)  # names given a range such as 1..n
    ends: set[str] = field(default_factory=set)  # variables in the ends of ranges
    loose: dict[str, InputError] = field(default_factory=dict)  # variables in indices, that no binder there binds
    unplaced: list[tuple[Term, Term, InputError]] = field(default_factory=list)  # indices that must be at most a size
    constants: set[str] = field(default_factory=set)  # names inside E[…] and the like, too late now to prove random
    alphabet_letter: str = ""  # the X of \mathcal{X}

    @property
    def has_probability(self) -> bool:
        return bool(self.distributions or self.random)

    def know(self, variables: Iterable[Term]) -> None:
        """In a goal, the hypotheses say which sequences are what. Here any may stand as either."""
        variables = set(variables)
        self.known |= {term.name for term in variables}
        self.tables |= {term.name: term for term in variables if term.op in TABLES}
        sequences = {term.name for term in variables if index_count(term) == 1}
        self.distributions |= sequences - {CHANCE.name} if ALPHABET in variables else set()
        self.random |= sequences - {CHANCE.name} if {OUTCOMES, CHANCE} <= variables else set()

    def hidden_sizes(self) -> list[Term]:
        return [size for size, names in ((ALPHABET, self.distributions), (OUTCOMES, self.random)) if names]

    def size_of(self, name: str) -> Term | None:
        """Where the entries of a distribution or a random variable end."""
        if name in self.known:
            return None
        is_random = name in self.random or (name == CHANCE.name and bool(self.random))
        return ALPHABET if name in self.distributions else OUTCOMES if is_random else None

    def is_declared(self, name: str) -> bool:
        return self.size_of(name) is not None

    def completed(self, conditions: list[Term]) -> list[Term]:
        """With the space that independence needs, and P << Q where a Rényi divergence is finite just then."""
        needs_space = bool(self.random - self.known) and probability.space_conditions()[-1] not in conditions
        complete = probability.space_conditions() if needs_space else []
        for relation in conditions:
            if (folded := fold(relation)) and folded.name == "renyi finite":
                (order,), (p,), (q,) = folded.groups
                if order.value > 1 or any(implies(given, apply(">", order, ONE)) for given in conditions):
                    complete.append(probability.absolutely_continuous(p, q))
            complete.append(relation)
        return complete

    def refuse_clashes(self, terms: Sequence[Term], also_named: Iterable[str]) -> None:
        """A name has one meaning in a statement."""
        parts = {part for term in terms for part in term.variables}
        counts: dict[str, set[int]] = {name: {1} for name in (self.distributions | self.random) - self.known}
        for part in parts:
            counts.setdefault(part.name, set()).add(index_count(part))
        for name, found in sorted(counts.items()):
            if name in self.bound and name not in self.known:
                raise self.bound[name]
            if len(found) > 1 and name == CHANCE.name and self.random:
                raise InputError("Pr is the chance of an outcome or an event here; give the variable another name")
            if len(found) > 1:
                uses = "as a sequence and as a number" if 0 in found else "with different numbers of indices"
                raise InputError(f"{name} is used both {uses}; give one of them another name")
        for name in sorted({*counts, *also_named} - self.known):
            stem, subscript = split_subscript(name)
            if subscript and max(counts.get(stem, [0])) and not is_word(subscript) and stem not in self.random:
                raise InputError(f"{name} would be unrelated to the sequence {stem}; give one of them another name")
        if OUTCOME in parts:
            names = ", ".join(sorted(self.random & _read_at_outcome(terms)))
            raise InputError(
                f"{names} is random, so it must stand inside E[…], Var[…], Pr[…], H(…) or I(…); "
                "only a condition may speak of every outcome"
            )

    def refuse_entries_outside(self, conditions: Sequence[Term], typed: Callable[[Term], Term]) -> None:
        for untyped, size, error in self.unplaced:
            index = typed(untyped)
            bounds = [apply("<=", low, high) for low, high in ((ONE, index), (index, size)) if low is not high]
            wanted = [bound for bound in bounds if (bound.variables or index.value < 1) and index is not size]
            if not all(any(implies(given, bound) for given in conditions) for bound in wanted):
                raise error


def _read_at_outcome(terms: Sequence[Term]) -> set[str]:
    found, pending = set(), [term for term in terms if OUTCOME in term.variables]
    while pending:
        part = pending.pop()
        found |= {part.args[0].name} if part.op == "at" else set()
        inside = part.args if part.body is None else (*part.args, part.body)
        pending += [arg for arg in dict.fromkeys(inside) if OUTCOME in arg.variables]
    return found
