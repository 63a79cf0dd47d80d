"""Bounds on the divergence from P to a finite mixture: inequalities (7) and (8), and Lemma 3."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import Any

from symbounds.bounds.bound import record_blocks
from symbounds.kernel.errors import InputError, LimitError, UndecidedError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import ZERO, Term, apply, number
from symbounds.numerics.compiled import Formula
from symbounds.numerics.number import DEFAULT_DIGITS, Number, bits_for, certify
from symbounds.support.escapes import refuse_eaten_json
from symbounds.support.files import MAX_TOML_BYTES, FilePath, read_text, read_toml
from symbounds.support.messages import quoted, unknown_name
from symbounds.support.records import standard_entries, within
from symbounds.syntax.read.numbers import read_integer, read_rational
from symbounds.syntax.write.documents.blocks import Block

VERSION = 1
MAX_MIXTURE_ENTRIES = 50_000
_KEYS = ("version", "P", "Q", "weights", "i")


@dataclass(frozen=True, init=False)
class Mixture:
    """A distribution P, and the mixture of the rows of Q with these weights (equal, by default). Indices start at 1.

    ``i`` is the index that Lemma 3 takes when it is given none.

    >>> mixture = Mixture(P=["3/4", "1/4"], Q=[["3/4", "1/4"], ["1/4", "3/4"]])
    >>> mixture.eq7(digits=4), mixture.lemma3(i=1, digits=4), mixture.eq8(digits=4)
    (Number(0.2374), Number(0.4055), Number(0.6931))
    """

    P: tuple[Fraction, ...]
    Q: tuple[tuple[Fraction, ...], ...]
    weights: tuple[Fraction, ...]
    i: object = field(default=None, repr=False)

    def __init__(
        self,
        *,
        P: Iterable[object],
        Q: Iterable[Iterable[object]],
        weights: Iterable[object] | None = None,
        i: object = None,
    ):
        target, rows = _distribution(P, "P"), _items(Q, "Q")
        if len(target) * len(rows) > MAX_MIXTURE_ENTRIES:
            raise LimitError(f"a mixture may have {MAX_MIXTURE_ENTRIES} probabilities, at most")
        components = tuple(_distribution(row, f"row {place} of Q", len(target)) for place, row in enumerate(rows, 1))
        shares = _distribution(
            [Fraction(1, len(rows))] * len(rows) if weights is None else weights, "weights", len(rows)
        )
        if 0 in shares:
            raise InputError(f"entry {shares.index(0) + 1} of weights is 0, and each must be positive")
        for name, value in (("P", target), ("Q", components), ("weights", shares), ("i", i)):
            object.__setattr__(self, name, value)

    def eq7(self, *, digits: int = DEFAULT_DIGITS) -> Number:
        return MIXTURE_BOUNDS["eq7"].evaluate(self, digits=digits)

    def eq8(self, *, digits: int = DEFAULT_DIGITS) -> Number:
        return MIXTURE_BOUNDS["eq8"].evaluate(self, digits=digits)

    def lemma3(self, *, i: object = None, digits: int = DEFAULT_DIGITS) -> Number:
        """Lemma 3 at the index i: by default the mixture's own, or else the one that minimises (8)."""
        return MIXTURE_BOUNDS["lemma3"].evaluate(self, i=i, digits=digits)

    def term(self, name: str, *, i: object = None) -> Term | None:
        """The exact value of "eq7", "eq8" or "lemma3", for use in a claim. None stands for infinity."""
        if name not in MIXTURE_BOUNDS:
            raise unknown_name("bound on a mixture", name, MIXTURE_BOUNDS)
        return MIXTURE_BOUNDS[name].term(self, i=i)

    def divergence(self, i: int | None = None) -> Term | None:
        """KL(P‖Q_i), or without i the divergence to the mixture, which is what is bounded. None stands for infinity."""
        other = self._mixed() if i is None else self.Q[self._index(i) - 1]
        pairs = [(p, q) for p, q in zip(self.P, other, strict=True) if p]
        if any(q == 0 for _, q in pairs):
            return None
        return _sum([number(p) * apply("log", p / q) for p, q in pairs if p != q])

    def closest(self) -> int:
        """The first index that minimises (8)."""
        costs = _costs(self)
        best = next(iter(costs), 1)
        for index, cost in costs.items():
            try:
                best = index if index != best and holds(apply("<", cost, costs[best]), {}) else best
            except UndecidedError:
                continue  # as good as a tie
        return best

    def _mixed(self) -> list[Fraction]:
        columns = zip(*self.Q, strict=True)
        return [sum((w * q for w, q in zip(self.weights, column, strict=True)), Fraction()) for column in columns]

    def _index(self, i: object) -> int:
        index = read_integer(i, "i")
        if not 1 <= index <= len(self.Q):
            raise InputError(f"i = {quoted(i)} is not allowed: the mixture has components 1 to {len(self.Q)}")
        return index


def _items(values: object, name: str) -> list[Any]:
    if isinstance(values, (str, bytes, Mapping)) or not isinstance(values, Iterable) or not (items := list(values)):
        raise InputError(f"{name} must be a list that isn't empty, not {quoted(values)}")
    return items


def _distribution(values: object, name: str, length: int | None = None) -> tuple[Fraction, ...]:
    items = _items(values, name)
    if length not in (None, len(items)):
        raise InputError(f"{name} has {len(items)} entries, and needs {length}")
    masses = tuple(read_rational(item, f"entry {place} of {name}") for place, item in enumerate(items, 1))
    if min(masses) < 0:
        raise InputError(f"{name} has the negative entry {quoted(min(masses))}")
    if sum(masses) != 1:
        raise InputError(f'{name} sums to {quoted(sum(masses))}, not 1; a fraction such as "1/3" is read exactly')
    return masses


def _sum(terms: Sequence[Term]) -> Term:
    return apply("add", *terms) if len(terms) > 1 else terms[0] if terms else ZERO


def _least(terms: Sequence[Term]) -> Term:
    half = len(terms) // 2
    return apply("min", _least(terms[:half]), _least(terms[half:])) if half else terms[0]


def _costs(mixture: Mixture) -> dict[int, Term]:
    """KL(P‖Q_b) - log(weight of b), for each b where that is finite."""
    pairs = {index: (mixture.divergence(index), weight) for index, weight in enumerate(mixture.weights, 1)}
    return {index: kl - apply("log", weight) for index, (kl, weight) in pairs.items() if kl is not None}


def _eq7(mixture: Mixture, _: object) -> Term | None:
    costs = _costs(mixture).values()
    return -apply("log", _sum([apply("exp", -cost) for cost in costs])) if costs else None


def _eq8(mixture: Mixture, _: object) -> Term | None:
    costs = list(_costs(mixture).values())
    return _least(costs) if costs else None


def _lemma3(mixture: Mixture, i: object) -> Term | None:
    i = mixture.i if i is None else i
    index = mixture.closest() if i is None else mixture._index(i)
    divergence, base = mixture.divergence(index), mixture.Q[index - 1]
    overlaps = (min(q / own for q, own in zip(row, base, strict=True) if own) for row in mixture.Q)
    share = sum((weight * overlap for weight, overlap in zip(mixture.weights, overlaps, strict=True)), Fraction())
    return None if divergence is None else divergence - apply("log", share)


@dataclass(frozen=True)
class MixtureBound:
    """A bound on KL(P‖Q) whose formula has as many terms as the mixture has components.

    >>> MIXTURE_BOUNDS["eq8"].evaluate(Mixture(P=[1, 0], Q=[[1, 0], [0, 1]]), digits=4)
    Number(0.6931)
    """

    name: str
    title: str
    source: str
    plain: str
    typeset: str
    build: Callable[[Mixture, object], Term | None]
    parameters: tuple[str, ...] = ()
    note: str = ""
    quantity = "divergence"
    standing = "published"
    flagged = False
    assumptions = ("Q is the mixture of the Q_b, with weights w_b",)

    def term(self, mixture: Mixture, *, i: object = None) -> Term | None:
        """The exact value. None stands for infinity, which it is when P has mass where the components have none."""
        if i is not None and not self.parameters:
            raise InputError(f"{self.name} takes no index i")
        return self.build(mixture, i)

    def evaluate(self, mixture: Mixture, *, i: object = None, digits: int = DEFAULT_DIGITS) -> Number:
        bits_for(digits)
        term = self.term(mixture, i=i)
        return Number.infinity(digits) if term is None else certify(partial(Formula(term).enclose, {}), digits=digits)

    def text(self) -> str:
        return self.plain

    def domain_text(self) -> str:
        return "any finite mixture with positive weights"

    def latex(self) -> str:
        return self.typeset

    def blocks(self) -> list[Block]:
        """The whole record, laid out for people."""
        return record_blocks(self)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.typeset}$"


_KL = r"D_{\mathrm{KL}}(P \,\|\, Q_%s)"
_SOURCE = "Liu, Shiu, Wang and Gündüz, arXiv 2601.08386v1, "
_BOUNDS = [
    MixtureBound(
        "eq7",
        "KL to a mixture, by all its components",
        _SOURCE + "Lemma 2, equation (7)",
        "-log(sum over b of w_b exp(-KL(P‖Q_b)))",
        rf"-\log\left(\sum_b \omega_b \exp\left(-{_KL % 'b'}\right)\right)",
        _eq7,
    ),
    MixtureBound(
        "eq8",
        "KL to a mixture, by its best component",
        _SOURCE + "Lemma 2, equation (8)",
        "min over b of KL(P‖Q_b) - log(w_b)",
        rf"\min_b \left\{{{_KL % 'b'} - \log \omega_b\right\}}",
        _eq8,
    ),
    MixtureBound(
        "lemma3",
        "KL to a mixture, by one component and its overlaps",
        _SOURCE + "Lemma 3",
        "KL(P‖Q_i) - log(sum over b of w_b a_b), a_b the largest constant with Q_b >= a_b Q_i",
        rf"{_KL % 'i'} - \log\left(\sum_{{b=1}}^{{M}} \omega_b \alpha_{{b,i}}\right)",
        _lemma3,
        parameters=("i",),
        note="Left out, i is the index that minimises eq8.",
    ),
]
MIXTURE_BOUNDS: Mapping[str, MixtureBound] = MappingProxyType({record.name: record for record in _BOUNDS})


def read_mixture(path: FilePath) -> Mixture:
    """The mixture in a TOML or JSON file, with its index i, if it gives one.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (path := Path(folder, "mixture.json")).write_text('{"P": [1, 0], "Q": [[1, 0], [0, 1]]}')
    ...     read_mixture(path).eq8(digits=4)
    Number(0.6931)
    """
    pairs = _json_pairs(path) if Path(path).suffix.lower() == ".json" else read_toml(path).items()
    with within(str(path)):
        entries = standard_entries(pairs, _KEYS)
        if entries.get("version", VERSION) not in (VERSION, str(VERSION)):
            raise InputError(f"its version is {quoted(entries['version'])}, and this release reads version {VERSION}")
        if not {"P", "Q"} <= entries.keys():
            raise InputError("a mixture needs P, a distribution, and Q, a list of distributions")
        return Mixture(P=entries["P"], Q=entries["Q"], weights=entries.get("weights"), i=entries.get("i"))


def _json_pairs(path: FilePath) -> list[tuple[str, Any]]:
    """A key comes as often as the file gives it."""
    text = read_text(path, limit=MAX_TOML_BYTES)
    try:
        document = json.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError, ArithmeticError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(document, dict):
        raise InputError(f"{path} must hold one object, with the keys P, Q and weights")
    refuse_eaten_json(text, str(path))
    return [(key, document[key]) for key, _ in json.loads(text, parse_float=str, object_pairs_hook=list)]
