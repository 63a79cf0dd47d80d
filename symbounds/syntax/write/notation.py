"""What the printers share: which sums are folded, what indices are called, and how conditions group."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby

from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.terms import ONE, TABLES, Statement, Term, variable
from symbounds.syntax import probability
from symbounds.syntax.conditionals import chained
from symbounds.syntax.folding import (
    Folded,
    Groups,
    distributions_of,
    finiteness,
    fold,
    random_variables_of,
    sure_relation,
)
from symbounds.syntax.indices import remembered_index
from symbounds.syntax.names import is_word
from symbounds.syntax.probability import ALPHABET, CHANCE, OUTCOME, OUTCOMES


@dataclass(frozen=True)
class Declared:
    """As "P, Q distributions"."""

    tables: Sequence[Term]
    word: str


@dataclass(frozen=True)
class MarkovChain:
    groups: Groups


@dataclass(frozen=True)
class Notation:
    taken: frozenset[str]  # names that no index may have
    distributions: tuple[Term, ...] | None = None  # those of the statement; None for a term by itself
    random: tuple[Term, ...] | None = None
    hypotheses: frozenset[Term] | None = None

    @classmethod
    def of(cls, formula: Term | Statement, *, written_out: bool = False) -> Notation:
        variables = formula.variables if isinstance(formula, Term) else (*formula.variables, *formula.exists)
        # Beside an index i, a variable x_i would be read as an entry.
        subscripts = [part.name.partition("_")[2] for part in variables]
        taken = frozenset(part.name for part in variables).union(*(text for text in subscripts if not is_word(text)))
        if written_out or not any(part.op in TABLES for part in variables):
            return cls(taken, (), ())
        if isinstance(formula, Term):
            return cls(taken)
        distributions = distributions_of(formula.hypotheses)
        random = random_variables_of(formula.hypotheses, formula.conclusions)
        if not set(distributions).isdisjoint(random):
            return cls(taken, (), ())
        return cls(taken, tuple(distributions), tuple(random), frozenset(formula.hypotheses))

    @property
    def hidden(self) -> list[Term]:
        """The sizes that a declaration brings, and so need none of their own."""
        return [size for size, tables in ((ALPHABET, self.distributions), (OUTCOMES, self.random)) if tables]

    def fold(self, term: Term) -> Folded | None:
        folded = fold(term) if term.indexed and not self.distributions == self.random == () else None
        if folded is None:
            return None
        if folded.name in ("KL", "chi2", "Dmax") and finiteness(term) not in (self.hypotheses or [finiteness(term)]):
            return None  # the name would bring a condition that the statement lacks
        tables = {part for group in folded.groups for part in group if part.op in TABLES}
        if tables:
            return folded if self.distributions is None or tables <= set(self.distributions) else None
        return None if self.random == () else folded

    def entering(self, binder: Term) -> tuple[Term, Notation]:
        """An index for a binder, and the notation within its body."""
        letters = ("wvu" if binder.args == (ONE, OUTCOMES) and CHANCE.name in self.taken else "") + "ijkl"
        names = (letter + "'" * primes for primes in count() for letter in letters)
        name = remembered_index(binder)
        if not name or name in self.taken:
            name = next(name for name in names if name not in self.taken)
        return variable(name, integer=True), replace(self, taken=self.taken | {name})

    def conditions(self, hypotheses: Sequence[Term]) -> Iterator[Declared | MarkovChain | list[Term]]:
        """The hypotheses as a user gives them. A list is a chain of relations."""
        rest, plain = list(hypotheses), list[Term]()
        declared = self._declared(rest)
        while rest:
            relation = rest.pop(0)
            chain = self._markov_chain(relation, rest)
            if relation not in declared and chain is None:
                sure = sure_relation(relation) if self.random and not self.fold(relation) else None
                plain.append(relation if sure is None else sure)
            elif item := chain or declared[relation]:
                yield from self.chains(plain)
                yield item
                plain = []
        yield from self.chains(plain)

    def _declared(self, hypotheses: list[Term]) -> dict[Term, Declared | None]:
        """Each hypothesis that a declaration stands for. The last of each run has the declaration."""
        declared: dict[Term, Declared | None] = {}
        if self.random:
            declared |= dict.fromkeys(space := probability.space_conditions())
            declared[space[-1]] = Declared(self.random, "random")
        owners: dict[Term, Term] = {}
        for p in self.distributions or ():
            size, signs, total = probability.distribution_conditions(p)
            declared |= dict.fromkeys([size, signs, total])
            owners |= {signs: p, total: p}
        for is_owned, run in groupby(hypotheses, owners.__contains__):
            totals = [relation for relation in run if is_owned and relation.args[1] is ONE]
            if totals:
                word = "distributions" if len(totals) > 1 else "distribution"
                declared[totals[-1]] = Declared([owners[total] for total in totals], word)
        return declared

    def _markov_chain(self, relation: Term, rest: list[Term]) -> MarkovChain | None:
        """The chain that begins with a relation. Its further links are taken from the rest."""
        folded = self.fold(relation)
        if folded is None or folded.name != "markov":
            return None
        groups = folded.groups
        while rest and (link := self.fold(rest[0])) and link.name == "markov":
            if probability.markov_chain(*groups, link.groups[2])[-1] is not rest[0]:
                break
            groups = (*groups, link.groups[2])
            rest.pop(0)
        return MarkovChain(groups)

    def chains(self, relations: Sequence[Term]) -> list[list[Term]]:
        """The relations in runs: a chain such as 0 < p < 1, or those that say such a chain of every index."""
        runs: list[list[Term]] = []
        for relation in relations:
            if runs and self._are_linked(runs[-1][-1], relation):
                runs[-1].append(relation)
            else:
                runs.append([relation])
        return runs

    def _are_linked(self, first: Term, second: Term) -> bool:
        if self.fold(first) or self.fold(second):
            return False
        if universal_range(first) and universal_range(first) == universal_range(second):
            index, inner = self.entering(first.args[0])
            return inner._are_linked(instance_of(first, index), instance_of(second, index))
        return len(chained([first, second])) == 1


def setting_of(statement: Statement) -> str:
    """What a statement on probability is about, and what its conditions of finiteness mean. Nothing for another."""
    notation = Notation.of(statement)
    settings = [
        *(["distributions on a finite alphabet of any size"] if notation.distributions else []),
        *(["random variables on a finite probability space of any size"] if notation.random else []),
    ]
    folds = (notation.fold(relation) for relation in statement.hypotheses)
    for folded in [folded for folded in folds if folded and folded.name == "<<"][:1]:
        (p,), (q,) = folded.groups
        settings.append(f"{p.name} << {q.name} says that {q.name} is 0 only where {p.name} is, as finiteness needs")
    return "; ".join(settings)


def is_random_variable(term: Term) -> bool:
    return term.op == "at" and term.args[1] is OUTCOME
