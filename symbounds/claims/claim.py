"""Claims as records. Nothing is parsed or computed until a claim is verified."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from symbounds.kernel.errors import InputError
from symbounds.support.messages import unknown_name

EXPECTATIONS = ("proved", "derived", "tested", "refuted", "undefined")
MAX_ID_LENGTH = 100
# An id names a certificate's file, so it holds nothing that a file system gives a meaning to.
_ID = re.compile(rf"\w[\w-]{{0,{MAX_ID_LENGTH - 1}}}")


@dataclass(frozen=True)
class Inequality:
    """One closed-form statement, as text, LaTeX or a SymPy relation: a further part of a claim, or a step towards it.

    ``proof`` is a guided proof; without one the prover searches. ``take`` suggests formulas for the variables of
    ``exists``, and ``witness`` a point at which the statement fails. Both are checked, never believed.

    >>> Inequality("theorem5 < prop3_t", where="t >= 2", name="strict").name
    'strict'
    """

    statement: object
    _: KW_ONLY
    where: str | Sequence[object] = ()
    integers: str | Sequence[str] = ()
    exists: str | Sequence[str] = ()
    take: Mapping[str, object] = field(default_factory=dict)
    witness: Mapping[str, object] = field(default_factory=dict)
    proof: Callable[[Any], object] | None = None
    name: str = ""
    title: str = ""

    def __post_init__(self) -> None:
        if self.name:
            _check_id("name", self.name)
        if self.proof is not None and not callable(self.proof):
            raise InputError(f"proof is {self.proof!r}, and must be a function of one argument, the prover")


@dataclass(frozen=True)
class Property:
    """A statement about generated objects, which is tested and never proved.

    ``compare(case)`` returns ``(left, relation, right)``, or yields several such triples, for each of ``examples`` and
    each case that the Hypothesis ``strategy`` draws. A side is an exact number, a term from ``exact``, ``math.inf`` or
    an Arb ball; with balls, ``compare`` is called again at higher precision as needed. Balls can't decide a tie.

    >>> from hypothesis import strategies
    >>> Property("2ab <= a^2 + b^2", lambda ab: (2 * ab[0] * ab[1], "<=", ab[0] ** 2 + ab[1] ** 2),
    ...          strategy=strategies.tuples(strategies.fractions(), strategies.fractions())).text
    '2ab <= a^2 + b^2'
    """

    text: str
    compare: Callable[[Any], Iterable[Any]]
    _: KW_ONLY
    strategy: object = None
    examples: Sequence[object] = ()
    cases: int | None = None  # a cap on the number drawn, for costly properties

    def __post_init__(self) -> None:
        if not callable(self.compare):
            raise InputError(f"compare is {self.compare!r}, and must be a function of one case")
        if self.strategy is None and not self.examples:
            raise InputError(f"the property {self.text!r} needs a strategy or examples")
        if self.cases is not None and not (isinstance(self.cases, int) and self.cases >= 1):
            raise InputError(f"cases is {self.cases!r}, and must be a whole number from 1")


@dataclass(frozen=True)
class Claim:
    """An entry of a ledger: what is asserted, and the verdict that it is expected to get.

    - A closed form has a ``statement``, with the options of ``Inequality``, and perhaps more of them in ``also``.
    - A claim about generated objects has ``tests``. Beside a closed form or a derivation, they are a second opinion.
    - A derivation has a ``statement`` that the kernel proves from those of its ``premises``, which are ids of other
      claims. Without a statement it is *unlinked*: an argument in ``steps`` and ``citations``, for the reader to judge.
    - A statement that is ``assumed`` (which says why) is tested, and no proof of it is sought. It can be a premise.
    - A remark has only ``unchecked``, the reason why it can't be checked.

    ``define`` gives names to formulas or bounds, and ``repair`` is the id of the claim that mends a refuted one.
    ``models`` is a Hypothesis strategy for the cases that the statements are tested on: mappings from each variable,
    those of ``exists`` too, to its value, with lists for tables. Every model must meet the conditions.
    ``main`` marks a main result by its name in the paper, such as "Theorem 4". Summaries lead with those.

    >>> Claim("tangent", "log(x) <= x - 1", where="x > 0").expect
    'proved'
    """

    id: str
    statement: object = None
    _: KW_ONLY
    where: str | Sequence[object] = ()
    integers: str | Sequence[str] = ()
    exists: str | Sequence[str] = ()
    take: Mapping[str, object] = field(default_factory=dict)
    witness: Mapping[str, object] = field(default_factory=dict)
    proof: Callable[[Any], object] | None = None
    also: Sequence[Inequality] = ()
    tests: Sequence[Property] = ()
    steps: Sequence[Inequality] = ()
    premises: Sequence[str] = ()
    citations: Sequence[str] = ()
    unchecked: str = ""
    define: Mapping[str, object] = field(default_factory=dict)
    expect: str = ""
    repair: str = ""
    title: str = ""
    source: str = ""
    note: str = ""
    assumed: str = ""
    models: object = None
    main: str = ""

    def __post_init__(self) -> None:
        _check_id("id", self.id)
        lists = {"also": Inequality, "steps": Inequality, "tests": Property, "premises": str, "citations": str}
        for name, kind in lists.items():
            items = listed(getattr(self, name))
            if not all(isinstance(item, kind) for item in items):
                raise InputError(f"claim {self.id}: {name} must be a list of {kind.__name__}")
            object.__setattr__(self, name, items)
        if not isinstance(self.main, str):
            raise InputError(f'claim {self.id}: main is the name of a result, such as "Theorem 4", not {self.main!r}')
        self._check_shape()
        object.__setattr__(self, "expect", self.expect or self._best_verdict())
        if self.expect not in (("unchecked",) if self.unchecked else EXPECTATIONS):
            raise InputError(f"claim {self.id}: {unknown_name('verdict', self.expect, EXPECTATIONS)}")

    @property
    def is_derivation(self) -> bool:
        return bool(self.premises or (self.citations and self.statement is None))

    @property
    def is_linked(self) -> bool:
        """Whether it is a derivation with a statement, which the kernel must prove from those of its premises."""
        return self.is_derivation and self.statement is not None

    @property
    def is_unlinked(self) -> bool:
        """Whether it is a derivation without a statement: an argument for the reader to judge."""
        return self.is_derivation and self.statement is None

    @property
    def inequalities(self) -> dict[str, Inequality]:
        """The closed forms, by the key that names each one's certificate: ``id``, then ``id.name`` or ``id.2``."""
        parts = [*self._first(), *self.also, *self.steps]
        keys = [f"{self.id}.{part.name or place}" for place, part in enumerate(parts, 1)]
        if self.statement is not None:
            keys[0] = self.id
        return dict(zip(keys, parts, strict=True))

    def _first(self) -> list[Inequality]:
        options = {name: getattr(self, name) for name in ("where", "integers", "exists", "take", "witness", "proof")}
        return [] if self.statement is None else [Inequality(self.statement, **options)]

    def _best_verdict(self) -> str:
        if self.unchecked:
            return "unchecked"
        if self.is_derivation:
            return "derived"
        return "tested" if self.statement is None or self.assumed else "proved"

    def _check_shape(self) -> None:
        stated = self.statement is not None
        checkable = bool(stated or self.tests or self.is_derivation)
        options = (self.where, self.integers, self.exists, self.take, self.witness, self.proof, self.also)
        faults = {
            "steps need premises or citations to start from": bool(self.steps) and not self.is_derivation,
            "it needs a statement, tests, premises, or the reason why it is unchecked": not checkable
            and not self.unchecked,
            "a remark has no statement, tests or premises": checkable and bool(self.unchecked),
            "a derivation has a statement or steps, and not both": stated and bool(self.steps),
            "assumed and models need a statement": not stated and (bool(self.assumed) or self.models is not None),
            "what is assumed has no proof or premises": bool(self.assumed and (self.proof or self.premises)),
            "where, integers, exists, take, witness, proof and also need a statement": not stated
            and any(option not in ((), [], {}, None) for option in options),
            "two of its parts share a name": len(self.inequalities) < stated + len(self.also) + len(self.steps),
        }
        for fault, present in faults.items():
            if present:
                raise InputError(f"claim {self.id}: {fault}")


def _check_id(what: str, text: object) -> None:
    if not (isinstance(text, str) and _ID.fullmatch(text)):
        raise InputError(f"{what} is {text!r:.120}, and must be 1 to {MAX_ID_LENGTH} letters, digits, '_' or '-'")


def listed(given: Any) -> tuple[Any, ...]:
    """The items of an option that takes one thing or a list of them."""
    return tuple(given) if isinstance(given, list | tuple) else (given,)
