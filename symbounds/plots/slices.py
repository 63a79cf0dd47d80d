"""A false claim along one variable, with the others held at the witness."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from flint import arb, ctx, fmpq

from symbounds.claims.wording import broken_conclusion, failing_instance
from symbounds.kernel.balls import working_precision
from symbounds.kernel.certificates import Certificate
from symbounds.kernel.errors import InputError, LimitError, SymboundsError, UndecidedError, UndefinedError
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.terms import ONE, Term, apply, difference, number, substitute
from symbounds.numerics.compiled import Formula, spare_bits_at
from symbounds.numerics.number import certify
from symbounds.plots.models import moves
from symbounds.plots.scales import position, positions, value_of
from symbounds.plots.settings import read_range
from symbounds.sampling.charts import Chart, charts
from symbounds.sampling.models.grounding import is_indexed
from symbounds.support.messages import unknown_name
from symbounds.syntax.read.numbers import read_number

_GLANCE_POINTS = 17
_VISIBLE = 30  # a failure this many times smaller than the widest gap between the sides can still be seen
_ORDINARY = 1000  # a witness beyond this, or within its reciprocal of 0, is looked at over powers of ten


@dataclass(frozen=True)
class Sample:
    """The two sides at one value of the variable. ``fails`` is None outside the domain."""

    at: Term
    fails: bool | None = None
    left: arb | None = None
    right: arb | None = None
    gap: arb | None = None


@dataclass(frozen=True)
class Slice:
    """A relation under hypotheses, in which only ``variable`` moves. ``point`` has a value for each variable."""

    relation: Term
    hypotheses: tuple[Term, ...]
    variable: Term
    point: Mapping[Term, Term]
    following: Mapping[Term, Term] = field(default_factory=dict)  # entries of tables, as terms in the variable

    def sample(self, at: Term) -> Sample:
        point = {**self.point, self.variable: at}
        point |= {entry: substitute(term, {self.variable: at}) for entry, term in self.following.items()}
        try:
            if not all(holds(hypothesis, point, spare_bits_at(point)) for hypothesis in self.hypotheses):
                return Sample(at)
        except SymboundsError:
            return Sample(at)
        try:
            fails = not holds(self.relation, point, spare_bits_at(point))
        except UndefinedError:
            fails = True
        except (UndecidedError, LimitError):
            fails = False  # only what is certain is shaded
        return Sample(at, fails, *(_drawn(term, point) for term in (*self.relation.args, difference(self.relation))))

    def samples(self, ends: object, points: int) -> list[Sample]:
        """Over a range, with the witness among them if it lies there."""
        row, witness = read_range(self.variable, ends, points), self.point[self.variable]
        joined = read_range(self.variable, [*row, witness], points)
        return [self.sample(at) for at in (joined if (joined[0], joined[-1]) == (row[0], row[-1]) else row)]

    def windows(self) -> Iterator[tuple[Term, Term]]:
        """Ranges around the witness, the most natural first."""
        (middle,) = positions([self.point[self.variable]])
        centre = fmpq(0) if middle is None else read_number(middle.str(6, radius=False), "the witness").value
        size = abs(centre)
        if self.variable.op == "int":
            centre = self.point[self.variable].value
            steps = [max(12, int(size.floor()) * 3 // 4), 6, 3, 8 * int(size.floor()) + 100]
            if self.relation.indexed:  # each place on the curve is a sum to work out
                yield number(centre - steps[0]), number(centre + steps[0])
                return
            reaches = [fmpq(step) for step in steps]
        else:
            reaches = [(size or 1) * scale for scale in (fmpq(1), fmpq(4), fmpq(1, 8), fmpq(1, 100))]
        if centre > _ORDINARY or 0 < centre * _ORDINARY < 1:
            yield (
                number(fmpq((centre / 100).ceil()) if self.variable.op == "int" else centre / 100),
                number(centre * 100),
            )
        yield from ((number(centre - reach), number(centre + reach)) for reach in reaches)


def slices(certificate: Certificate, against: str | None) -> list[Slice]:
    """The slices through a witness: along each variable that can move, or the one named."""
    statement = certificate.statement
    if len(statement.exists) > 1:
        raise InputError("this claim asks for several values to exist, so it has no two sides to draw")
    if is_indexed(statement) and not statement.exists:
        relation = _failing(certificate)
        relation = failing_instance(relation, certificate.point) if certificate.verdict == "refuted" else relation
        found = [Slice(relation, statement.hypotheses, *move) for move in moves(statement, certificate.point, against)]
    elif statement.exists:  # no value will do, so it is that value which moves
        (chosen,), (*conditions, relation) = statement.exists, statement.conclusions
        found = [Slice(relation, tuple(conditions), chosen, {**certificate.point, chosen: ONE})]
    else:
        relation, chart = _failing(certificate), _chart_through(certificate)
        relation = substitute(relation, chart.solved)
        point = {name: certificate.point[name] for name in chart.free}
        found = [Slice(relation, chart.hypotheses, name, point) for name in chart.free if name in relation.variables]
    if not found:
        raise InputError("this claim has no variable that can move, so there is nothing to draw it against")
    by_name = {each.variable.name: each for each in found}
    if against is not None and against not in by_name:
        raise unknown_name("variable", against, by_name)
    return found if against is None else [by_name[against]]


def most_telling(candidates: Sequence[Slice]) -> tuple[Slice, tuple[Term, Term]]:
    """A slice and a range, if possible one where the claim is seen both to hold and to fail."""
    views = [(each, window, _glance(each, window)) for each in candidates for window in each.windows()]
    chosen, window, seen = max(views, key=lambda view: _merit(view[2]))
    inside = [place for place, sample in enumerate(seen) if sample.fails is not None]
    if chosen.variable.op == "int" and inside:  # leave out what lies beyond the domain
        window = seen[max(inside[0] - 1, 0)].at, seen[min(inside[-1] + 1, len(seen) - 1)].at
    return chosen, window


def _glance(along: Slice, window: tuple[Term, Term]) -> list[Sample]:
    return along.samples(window, _GLANCE_POINTS)


def _merit(samples: Sequence[Sample]) -> tuple[bool, ...]:
    verdicts = [sample.fails for sample in samples if sample.fails is not None]
    gaps = [(abs(sample.gap), sample.fails) for sample in samples if sample.gap is not None]
    with working_precision(64):
        worst = max((gap for gap, fails in gaps if fails), default=arb(0)) * _VISIBLE
    is_visible = all(gap <= worst for gap, _ in gaps)
    return len(verdicts) > 3, len(set(verdicts)) > 1, is_visible, verdicts.count(False) > 1, verdicts.count(True) > 1


def _failing(certificate: Certificate) -> Term:
    if certificate.verdict == "undefined":
        for conclusion in certificate.statement.conclusions:
            try:
                with suppress(UndecidedError):
                    holds(conclusion, certificate.point)
            except UndefinedError:
                return conclusion
    return broken_conclusion(certificate)


def _chart_through(certificate: Certificate) -> Chart:
    """Equalities solved away, on the branch that the witness is on."""
    statement, point = certificate.statement, certificate.point
    for chart in charts(statement.hypotheses, statement.variables):
        with suppress(SymboundsError):
            if all(holds(apply("==", name, value), point) for name, value in chart.solved.items()):
                return chart
    return Chart(statement.variables, statement.hypotheses)


def _drawn(term: Term, point: dict[Term, Term]) -> arb | None:
    try:
        if term.indexed:
            return position(certify(lambda: evaluate(term, point, ctx.prec), spare_bits=256))
        return position(value_of(Formula(term), point))
    except SymboundsError:
        return None
