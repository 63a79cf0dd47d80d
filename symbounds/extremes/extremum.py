"""The infimum or supremum over one variable: its certified value, its place, and whether it is attained."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial, reduce
from heapq import nlargest
from itertools import islice
from typing import Any

from flint import arb
from mpmath import mp

from symbounds.extremes.expansions import Limit
from symbounds.extremes.forms import neatest
from symbounds.extremes.pieces import cuts
from symbounds.extremes.scales import tidy
from symbounds.extremes.search import Cell, Search, Spot, UnboundedError
from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import InputError, LimitError, SymboundsError, UndecidedError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import Term, apply, number, subterms
from symbounds.numerics.compiled import Formula
from symbounds.numerics.minimum import Minimum
from symbounds.numerics.number import Number, allowed_digits, bits_for, certify
from symbounds.numerics.values import value_text
from symbounds.sampling.simple_numbers import closed_form
from symbounds.support.rationals import as_fraction
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.text import to_text

MAX_CELLS = 40_000
MAX_EXTREMUM_DIGITS = 1000
_FIRST_BITS, _FIRST_CELLS = 60, 8000  # of the search that looks for an exact place
_MOST_EXTRA_BITS = 8000
_LONG_NUMBERS = 12  # that set the first precision: the many short ones of a long sum need none
_MOST_GUESSES = 4
_LONGEST_FORM = 60  # characters


class EmptyRangeError(InputError):
    """There is nothing to take the infimum of."""


@dataclass(frozen=True, repr=False, kw_only=True)
class Extremum(Number, b.Displayed):
    """The infimum over the variable ``over``, or if ``is_supremum`` the supremum. It may be infinite.

    ``attained`` says whether some point has this very value, and is None where that was not decided. ``at`` is such a
    point, or else what the variable tends to; of several places that agree to every digit it is one. ``closed_form``
    is the value as a formula, where that is known and short.

    >>> from symbounds import formula
    >>> formula("(1 + 1/n)^n", where="n >= 1", integers="n").supremum("n", digits=5)
    Extremum(2.7183, n -> inf)
    >>> formula("x*log(x)", where="x > 0").infimum("x", digits=5)
    Extremum(-0.36788, x = 0.36788)
    """

    over: str
    is_supremum: bool
    at: Number
    attained: bool | None
    closed_form: str = ""
    warnings: tuple[str, ...] = ()

    @classmethod
    def of_minimum(cls, least: Minimum) -> Extremum:
        value = {each.name: getattr(least, each.name) for each in fields(Number)}
        at = replace(_number(number(least.at), least.digits), certified=least.located)
        return cls(**value, over=least.over, is_supremum=False, at=at, attained=True)

    @property
    def place(self) -> str:
        """Such as "x = 2", or "x -> inf" where it is not attained."""
        if self.attained is False or mp.isinf(self.at.value):
            return f"{self.over} -> {self.at}"
        return f"{self.over} {'=' if self.attained and self.at.certified else '≈'} {self._at_text()}"

    def _at_text(self) -> str:
        if self.at.exact is not None and self.at.exact.denominator == 1:
            return value_text(number(self.at.exact))
        return str(self.at) if self.at.certified else self.at.text()

    def to_json(self, *, place: bool = False) -> dict[str, Any]:
        """With ``place``, also ``at`` as decimal text, ``attained``, and any closed form as ``exact``."""
        more = {"at": self._at_text(), "attained": self.attained} | (
            {"exact": self.closed_form} if self.closed_form else {}
        )
        return {**super().to_json(), **(more if place else {})}

    def blocks(self) -> list[b.Block]:
        kind, extreme = ("supremum", "greatest") if self.is_supremum else ("infimum", "least")
        remark = {
            True: f"{extreme} at {self.place}",
            False: f"the {kind} is not attained, but approached as {self.place}",
            None: f"the {kind} is near {self.place}; whether it is attained was not decided",
        }[self.attained]
        form = [b.Paragraph(f"exactly {self.closed_form}")] if self.closed_form not in ("", str(self)) else []
        return [b.Paragraph(str(self)), *form, b.Paragraph(remark), b.Warnings(self.warnings)]

    def __repr__(self) -> str:
        return f"Extremum({self}, {self.place})"


def extremum(x: Term, term: Term, given: Sequence[Term], *, maximise: bool, digits: int) -> Extremum:
    """Over the x at which the conditions hold and the term has a value. Neither may have another variable."""
    bits = bits_for(allowed_digits(digits, MAX_EXTREMUM_DIGITS, "an infimum or a supremum")) + 8
    heights = [part.value.height_bits() for part in subterms(term, *given) if part.op == "num"]
    size = sum(nlargest(_LONG_NUMBERS, heights))
    make = partial(Extremum, over=x.name, is_supremum=maximise)
    sense, extra = -1 if maximise else 1, min(128 + 3 * size, _MOST_EXTRA_BITS)
    with suppress(SymboundsError):
        term = _without_disguise(term)
    while True:
        try:
            with working_precision(3 * bits + extra):
                search = _searched(x, term, given, sense, bits)
                found = make(**_conclusion(search, digits))
            if found.certified or extra >= _MOST_EXTRA_BITS or search.work >= MAX_CELLS // 4:
                return found
        except UnboundedError as unbounded:
            return make(**vars(_number(-sense * math.inf, digits)), at=_number(unbounded.place, digits), attained=False)
        except UndecidedError as error:
            if extra >= _MOST_EXTRA_BITS:
                raise LimitError(f"the search over {x} is past the limits of precision: {error}") from None
        extra = min(8 * extra, _MOST_EXTRA_BITS)


def _without_disguise(term: Term) -> Term:
    """A polynomial whose terms cancel is better in normal form. Anything else might gain points where it is defined."""
    is_polynomial = all(
        part.op in ("add", "mul", "neg") or not part.args or (part.op == "pow" and part.args[1].value in range(2, 30))
        for part in subterms(term)
    )
    return min(term, tidy(term), key=lambda form: form.size) if is_polynomial else term


def _searched(x: Term, term: Term, given: Sequence[Term], sense: int, bits: int) -> Search:
    """A first search suggests exact places. As ends of pieces, those settle what no splitting can, such as a 0."""
    places = cuts(x, term, given)
    search = Search(x, term, given, places, sense)
    search.run(min(bits, _FIRST_BITS), _FIRST_CELLS)
    guesses = [] if x.op == "int" else [guess for guess in _guesses(search) if guess not in places]
    if search.cells:
        if guesses:
            search = Search(x, term, given, cuts(x, term, given, guesses), sense)
        search.run(bits, MAX_CELLS)
    return search


def _guesses(search: Search) -> Iterator[Term]:
    clusters = _clusters([cell for cell in search.cells if not cell.is_tail])
    for ball in [ball for ball in clusters if ball.rel_accuracy_bits() > 30][:_MOST_GUESSES]:
        form = closed_form(ball.mid().fmpq())
        if form is not None and ball.overlaps(arb(Formula(form).enclose({}))):
            yield form
    if wide := [ball for ball in clusters if ball.rel_accuracy_bits() <= 30]:  # as a very flat valley leaves them
        hull = reduce(arb.union, wide)
        near = (number(as_fraction(hull.mid().fmpq()).limit_denominator(10**power)) for power in range(4))
        yield from islice((each for each in near if hull.overlaps(arb(each.value))), 1)


def _clusters(cells: list[Cell]) -> list[arb]:
    """Balls around the runs of cells that touch, from left to right."""
    balls = []
    for cell in cells:
        origin = arb(Formula(cell.ray.origin).enclose({}))
        balls.append((origin + cell.ray.direction * cell.low).union(origin + cell.ray.direction * (cell.high or 0)))
    runs: list[tuple[arb, arb]] = []
    for ball in sorted(balls, key=arb.lower):
        if runs and ball.lower() <= runs[-1][1] + 4 * ball.rad():
            runs[-1] = runs[-1][0], max(runs[-1][1], ball.upper())
        else:
            runs.append((ball.lower(), ball.upper()))
    return [low.union(high) for low, high in runs]


def _conclusion(search: Search, digits: int) -> dict[str, Any]:
    x, cells, spots = search.x, search.cells, search.spots
    floor = min([*(cell.lower for cell in cells), *(spot.ball.lower() for spot in spots)], default=arb(0))
    if not (spots or cells):
        raise EmptyRangeError(f"there is no {x} at which the conditions hold and the formula has a value")
    if not (spots and floor.is_finite()):
        raise LimitError(f"the search over {x} found no bound{_trouble(cells)}; narrow its range with a condition")
    best, is_sure = _least(spots)
    warnings: tuple[str, ...] = ()
    if search.undefined_at is not None:
        where = f"{x} = {value_text(tidy(search.undefined_at))}"
        warnings = (f"the formula has no value at some points of the range, such as {where}; those are left out",)
    if is_sure and not cells:
        exact = best.value if search.sense > 0 else -best.value
        found = {"attained": best.attained, "closed_form": _short_form(exact), "at": _number(best.place, digits)}
        return {**vars(_number(exact, digits)), **found, "warnings": warnings}
    at, value = _number(best.place, digits), floor.union(search.ceiling) * search.sense
    attained = all(cell.is_compact for cell in cells) and all(spot.attained for spot in spots)
    if isinstance(best.place, Term) and x.op != "int":
        for cluster in _clusters([cell for cell in cells if not cell.is_tail]):
            at = Number.enclosing(cluster, digits) if cluster.overlaps(arb(at.enclosure())) else at
    return {**vars(Number.enclosing(value, digits)), "at": at, "attained": attained or None, "warnings": warnings}


def _least(spots: list[Spot]) -> tuple[Spot, bool]:
    """The spot with the least value, and whether every comparison was decided. Of equals, one that is attained."""
    ranks = {True: 0, None: 1, False: 2}
    best, *others = sorted(spots, key=lambda spot: (ranks[spot.attained], _number(spot.place, 30).value))
    is_sure = True
    for spot in others:
        try:
            best = spot if spot.value is not best.value and holds(apply("<", spot.value, best.value), {}) else best
        except UndecidedError:
            is_sure = False
    return best, is_sure


def _trouble(cells: list[Cell]) -> str:
    worst = min(cells, key=lambda cell: (cell.lower, -(cell.low + (cell.high or 0)).height_bits()))
    place = worst.ray.direction * math.inf if worst.high is None else worst.ray.place(worst.low)
    return f" near {_number(place, 6)}"


def _number(value: Limit, digits: int) -> Number:
    if isinstance(value, Term):
        return certify(partial(Formula(value).enclose, {}), digits=digits)
    return Number(mp.mpf(value), mp.mpf(value), mp.mpf(value), digits)


def _short_form(value: Term) -> str:
    text = to_text(neatest(value)) if tidy(value).size < _LONGEST_FORM else ""
    return text if len(text) <= _LONGEST_FORM else ""
