"""A bound: one record, from which its values, its best t, its claims and its LaTeX all come."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from symbounds.bounds import translation
from symbounds.bounds.domain import EPS, TIE, Domain, OutsideDomainError, TieError, by_name, in_order
from symbounds.bounds.failures import why_undefined
from symbounds.bounds.sweeps import Sweep, sweep
from symbounds.kernel.errors import InputError, UndecidedError, UndefinedError
from symbounds.kernel.terms import ZERO, Term, substitute, subterms, variable
from symbounds.numerics.compiled import Formula, Point, spare_bits_at
from symbounds.numerics.minimum import Minimum, minimise
from symbounds.numerics.number import DEFAULT_DIGITS, Number, bits_for, certify
from symbounds.numerics.operations import COSTS
from symbounds.numerics.values import describe
from symbounds.support.messages import quoted, unknown_name
from symbounds.support.progress import unwatched
from symbounds.syntax.names import canonical_name
from symbounds.syntax.reader import Definition
from symbounds.syntax.symbolic import from_sympy
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.text import to_text

if TYPE_CHECKING:
    from symbounds.bounds.mixtures import MixtureBound
    from symbounds.extremes.extremum import Extremum

Standing: TypeAlias = Literal["stated", "published", "derived", "reconstructed", "gap"]

QUANTITIES = {
    "leakage": "the maximal leakage L(S→W), and so the radius and I(S;W)",
    "radius": "the greatest KL(P_s‖Q) over data sets s, for one Q, and so I(S;W)",
    "information": "the mutual information I(S;W), for i.i.d. records",
    "count": "the number of types",
    "divergence": "a Kullback–Leibler divergence",
    "gap": "the generalization error",
    "probability": "the chance of a large generalization error",
    "other": "a quantity of its author's choosing",
}
STANDINGS = {
    "stated": "as its author states it",
    "published": "proved in its source",
    "derived": "derived here, with no claim to priority",
    "reconstructed": "reconstructed from the paper's proofs, as its source was not available",
    "gap": "its published proof has a gap",
}
ESTIMATE_DIGITS = 3
MAX_CANCELLED_BITS = 1 << 19
_SLOW = 10  # the cost of an operation that is not elementary


@dataclass(frozen=True, eq=False, repr=False)
class Bound:
    """A formula, where it holds, what it bounds, and on whose word.

    ``expression`` is SymPy or text, and so is each condition of ``domain``; ``integers`` names the integer variables of
    text. ``over`` is the integer parameter that is minimised over when it has no value: by default t, if there is one.
    ``at_eps_zero`` is the formula's limit at eps = 0, for a domain that has eps > 0. ``abbreviations`` names parts of
    the expression, to be defined beneath it in print.

    >>> mine = Bound("mine", "N/t + log(t)", domain=["N >= 1", "1 <= t <= N"], integers=["N", "t"])
    >>> mine.evaluate(N=100, t=10, digits=5), mine.evaluate(N=100, digits=5)
    (Number(12.303), Minimum(5.6052, t=100))
    """

    name: str
    expression: Any
    _: KW_ONLY
    domain: Sequence[Any] = ()
    integers: Sequence[str] = ()
    quantity: str = "other"
    assumptions: Sequence[str] = ()
    source: str = ""
    standing: Standing = "stated"
    title: str = ""
    note: str = ""
    over: str | None = None
    at_eps_zero: Any = None
    abbreviations: Mapping[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = field(default=(), init=False)  # about how its text was read
    _written: Any = field(init=False)
    _formula: Formula = field(init=False)
    _limit: Formula | None = field(init=False)
    _domain: Domain = field(init=False)

    def __post_init__(self) -> None:
        keep = partial(object.__setattr__, self)
        for name in ("domain", "integers", "assumptions"):
            given = getattr(self, name)
            keep(name, tuple(given) if isinstance(given, (list, tuple, set, frozenset)) else (given,))
        declared = {variable(canonical_name(str(name)), integer=True) for name in self.integers}
        parts = {name: translation.read_formula(part, declared)[0] for name, part in self.abbreviations.items()}
        keep("abbreviations", MappingProxyType(parts))
        expression, formula = translation.read_formula(self.expression, declared)
        variables = translation.variables_of(expression, formula)
        conditions = translation.read_conditions(self.domain, expression, variables | declared)
        variables.update(*(condition.variables for condition in conditions))
        if self.over is None and variable("t", integer=True) in variables:
            keep("over", "t")
        keep("_written", self.expression)
        keep("expression", expression)
        keep("_formula", formula)
        keep("_limit", None if self.at_eps_zero is None else translation.read_formula(self.at_eps_zero, variables)[1])
        keep("_domain", Domain(self.name, in_order(variables, self.over), conditions, self._limit is not None))
        self._check_record(variables, declared)

    def _check_record(self, variables: set[Term], declared: set[Term]) -> None:
        if not (isinstance(self.name, str) and self.name and self.name.isprintable()):
            raise InputError(f"{quoted(self.name)} can't name a bound")
        if self.quantity not in QUANTITIES:
            raise unknown_name("quantity", self.quantity, QUANTITIES)
        if self.standing not in STANDINGS:
            raise unknown_name("standing", self.standing, STANDINGS)
        if len(self.variables) < len(variables):
            raise InputError(f"{self.name} has two different symbols of one name")
        for term in declared - variables:
            raise InputError(f"integers names {term}, but {self.name} has no such symbol with integer=True")
        if self.over is not None and variable(self.over, integer=True) not in variables:
            raise InputError(f"over = {quoted(self.over)} must name an integer parameter of {self.name}")
        if "digits" in self.variables:
            raise InputError("a parameter can't be called digits")

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(self._domain.variables)

    @property
    def variables(self) -> Mapping[str, Term]:
        return MappingProxyType(self._domain.variables)

    @property
    def conditions(self) -> tuple[Term, ...]:
        """The domain, as the kernel's relations."""
        return self._domain.conditions

    @property
    def term(self) -> Term:
        """The formula, as the kernel's term."""
        if self._formula.computed:
            return translation.with_plain_sums(self.expression, self.conditions)
        return self._formula.term

    @property
    def flagged(self) -> bool:
        """Whether it is in doubt, so that no guarantee rests on it unless that is asked for."""
        return self.standing in ("reconstructed", "gap")

    def definition(self) -> Definition:
        """What the bound's name stands for in a claim."""
        return Definition(tuple(self.variables.values()), self.term, self.conditions, is_built_in=True)

    def narrowed(self, conditions: Sequence[Any]) -> Bound:
        """The same record, on the part of its domain where these conditions hold too."""
        return replace(self, expression=self._written, domain=(*self.domain, *conditions))

    def point(self, /, *, partial: bool = False, **parameters: object) -> dict[Term, Term]:
        """The parameters' exact values, checked against the domain. With ``partial``, any may be missing."""
        point = self._domain.read(parameters)
        return point if partial else self._domain.complete(point)

    def applies(self, /, **parameters: object) -> bool:
        """Whether these values, which may be only some of the parameters, meet the domain."""
        try:
            self._domain.read(parameters)
        except OutsideDomainError:
            return False
        return True

    def evaluate(self, /, *, digits: int = DEFAULT_DIGITS, **parameters: object) -> Number:
        """The value, each digit certified. Without t (or whatever ``over`` names), the minimum over it."""
        return self._evaluate(parameters, digits, locate=True)

    def estimate(self, /, *, digits: int = ESTIMATE_DIGITS, **parameters: object) -> Number:
        """As ``evaluate``, but quicker: the digits are certified, and t is only good enough to give them."""
        return self._evaluate(parameters, digits, locate=False)

    def minimise(self, /, *, digits: int = DEFAULT_DIGITS, **parameters: object) -> Minimum:
        """The least value over t (or whatever ``over`` names), and the smallest t that gives it."""
        least = self.evaluate(digits=digits, **parameters)
        if not isinstance(least, Minimum):
            raise InputError(f"nothing is left to minimise {self.name} over: that takes an integer without a value")
        return least

    def infimum(self, over: str, /, *, digits: int = DEFAULT_DIGITS, **parameters: object) -> Extremum:
        """The greatest lower bound over one real or integer variable, within the domain, and where it is reached."""
        from symbounds.bounds.written import Optimised

        return Optimised(self, over, maximise=False).extremum(parameters, digits)

    def supremum(self, over: str, /, *, digits: int = DEFAULT_DIGITS, **parameters: object) -> Extremum:
        """The least upper bound, likewise."""
        from symbounds.bounds.written import Optimised

        return Optimised(self, over, maximise=True).extremum(parameters, digits)

    def sweep(
        self,
        grid: Mapping[str, object] = MappingProxyType({}),
        /,
        *,
        digits: int = DEFAULT_DIGITS,
        progress: Any = unwatched,
        **parameters: object,
    ) -> Sweep:
        """Values over a grid: any parameter may be a list, a range, or text such as "1e-3:1:20:log".

        Parameters may also come in one mapping. A ``progress`` that is no function is the value of a parameter.
        """
        if not callable(progress):
            progress, parameters = unwatched, {**parameters, "progress": progress}
        return sweep(self, by_name(grid, parameters), digits=digits, progress=progress)

    def latex(self, **options: Any) -> str:
        """The formula in LaTeX, for math mode. The options are those of ``symbounds latex``."""
        from symbounds.bounds.typesetting import latex

        return latex(self, **options)

    def text(self) -> str:
        """The formula as plain text, with its abbreviations defined beneath."""
        if self._formula.computed:
            return str(self.expression)
        parts = {from_sympy(part): variable(name) for name, part in self.abbreviations.items()}
        meanings = (f"where {name} = {to_text(part)}" for part, name in parts.items())
        return "\n".join([to_text(substitute(self.term, parts)), *meanings])

    def domain_text(self) -> str:
        return str(self._domain)

    def _evaluate(self, parameters: Mapping[str, object], digits: int, *, locate: bool) -> Number:
        bits_for(digits)
        free = self._domain.variables.get(self.over or "")
        point = self._domain.complete(self._domain.read(parameters), free)
        formula = self._formula_at(point)
        try:
            if free is None or free in point:
                return _certified(formula, point, digits, insist=locate)
            return minimise(formula, free, self._domain.span(free, point), point, digits=digits, locate=locate)
        except UndefinedError as error:
            reason = str(error) if formula.computed else why_undefined(formula.term, point, error)
            raise OutsideDomainError(f"{self.name} has no value{_at(point)}: {reason}") from None
        except UndecidedError as error:
            advice = "" if "beyond" in str(error) or "finite" in str(error) else f"; {TIE}"
            raise TieError(f"{self.name}{_at(point)} is past the limits of precision: {error}{advice}") from None

    def _formula_at(self, point: Point) -> Formula:
        return self._limit if self._limit is not None and point.get(EPS) is ZERO else self._formula

    def __reduce__(self) -> tuple[Any, ...]:
        record = {each.name: getattr(self, each.name) for each in fields(self) if each.init}
        record |= {"expression": self._written, "abbreviations": dict(self.abbreviations)}
        return translation.unpack, (type(self), translation.pack(record))

    def blocks(self) -> list[b.Block]:
        """The whole record, laid out for people."""
        return record_blocks(self)

    def __repr__(self) -> str:
        return f"<Bound {self.name}({', '.join(self.parameters)})>"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"


def _certified(formula: Formula, point: Point, digits: int, *, insist: bool) -> Number:
    enclose, spare = partial(formula.enclose, point), spare_bits_at(point) + 3 * formula.size_in_bits
    found = certify(enclose, digits=digits, spare_bits=spare)
    if found.certified or not insist or formula.computed or formula.term.indexed:
        return found
    # Only a tiny exponential cancels deeper than the numbers are long, and only elementary functions are quick there.
    operators = {part.op for part in subterms(formula.term, *point.values())}
    if (
        all(COSTS.get(op, 1) < _SLOW for op in operators)
        and "polygamma" not in operators
        and not operators.isdisjoint(("exp", "tanh", "sinh", "cosh", "pow"))
    ):
        return certify(enclose, digits=digits, spare_bits=max(spare, MAX_CANCELLED_BITS))
    return found


def _at(point: Point) -> str:
    return f" at {describe(point)}" if point else ""


def record_blocks(bound: Bound | MixtureBound) -> list[b.Block]:
    flag = "; flagged, so no guarantee rests on it unless you ask" * bound.flagged
    facts: list[tuple[str, b.Words]] = [
        ("formula", bound.text()),
        ("domain", bound.domain_text()),
        ("bounds", QUANTITIES[bound.quantity]),
        ("assumes", b.joined(bound.assumptions, "\n")),
        ("source", bound.source),
        ("standing", b.Emphasis(STANDINGS[bound.standing] + flag, "yellow" if bound.flagged else "")),
        ("note", bound.note),
    ]
    return [b.Paragraph(b.Emphasis(f"{bound.name}: {bound.title}" if bound.title else bound.name)), b.Facts(facts)]
