"""A formula in LaTeX: as it was written, simplified, at fixed parameters, near a limit, or less another bound."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy

from symbounds.bounds import translation
from symbounds.bounds.bound import Bound
from symbounds.bounds.domain import EPS, SETTING
from symbounds.bounds.printed_sums import without_sums
from symbounds.bounds.written import Written
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import TABLES, ZERO, Term, apply, substitute, subterms, variable
from symbounds.numerics.compiled import Formula, Point
from symbounds.simplify.checks import check_equal, check_remainder, points_of, sample_points
from symbounds.simplify.forms import Simplifier
from symbounds.simplify.germs import Approach
from symbounds.simplify.limits import Expansion, NoLimitError, Question
from symbounds.simplify.series import NoExpansionError
from symbounds.simplify.shortest import shortest
from symbounds.simplify.sums import Sum
from symbounds.support.messages import quoted, unknown_name
from symbounds.syntax.names import canonical_name
from symbounds.syntax.read.numbers import read_integer, read_number
from symbounds.syntax.reader import read_term
from symbounds.syntax.write.latex import ALPHABET_SIZE, name_latex, summands_latex, to_latex
from symbounds.syntax.write.text import to_text

MAX_TERMS = 6
_LINE_WIDTH = 42  # about how many symbols fill a column of a two-column paper
_TENDS_TO = r"=|->|→|\\to\b"
_INFINITY = r"([-+]?)\s*(?:oo|inf|infinity|∞|\\infty)"
_ONE_SIDED = r"(.+?)\^?\{?([-+])\}?"


def latex(
    bound: Bound,
    /,
    *,
    minus: Bound | None = None,
    limit: Mapping[str, object] | str | None = None,
    terms: int | str | None = None,
    aligned: bool = False,
    simplify: bool = False,
    on_note: Callable[[str], object] = warnings.warn,
    **parameters: object,
) -> str:
    r"""Math-mode LaTeX for a bound, or for ``bound`` less ``minus``, with any parameters fixed.

    ``limit``, such as "eps=0" or {"N": "oo"}, gives the limit if that is finite, and else the leading terms with the
    order of the rest. ``terms`` asks for so many leading terms in either case. "x=0+" is a limit from above.
    ``simplify`` looks for the shortest form. ``on_note`` is given each caveat, such as that a form was not proved.

    >>> from symbounds.bounds.catalogue import bound
    >>> print(latex(bound("theorem4"), Z=2, t=1))
    \varepsilon N
    >>> print(latex(bound("theorem8"), limit="N=oo", Z=3))
    2 \log N + O\left(\frac{1}{N}\right)
    """
    if minus is not None and not isinstance(minus, Bound):
        raise InputError(f"minus = {quoted(minus)} is not allowed: it must be a Bound")
    if terms is not None and limit is None:
        raise InputError("leading terms need a limit, such as eps=0 or N=oo")
    bounds = [bound] if minus is None else [bound, minus]
    problem = _Problem.of(bounds, _read_point(bounds, parameters))
    form = problem.simplified()
    if limit is not None:
        is_own = isinstance(bound, Written)
        approaches = _read_limit(limit, problem, is_own=is_own)
        form, notes = _near_limit(problem, form, approaches, _read_count(terms), is_own=is_own)
        for note in notes if is_own else ():
            on_note(note)
    if simplify and form.order is None:
        term, notes = shortest(form.term, problem.conditions)
        form = replace(form, term=term)
        for note in notes:
            on_note(note)
    return _laid_out(form, problem.symbols, aligned=aligned)


@dataclass(frozen=True)
class _Form:
    """What is printed: term + O(order)."""

    term: Term
    sums: dict[Term, Sum]
    abbreviations: list[tuple[str, Term]]
    order: Term | None = None

    def formula(self, term: Term) -> Formula:
        return Formula(term, {name: total.compute for name, total in self.sums.items() if name in term.variables})


@dataclass(frozen=True)
class _Problem:
    """The formula as written, and the parameters to be fixed in it."""

    original: _Form
    written: list[Term]  # each bound's own formula
    point: Point
    variables: dict[str, Term]  # those left free
    conditions: tuple[Term, ...]  # on those
    symbols: Mapping[str, str]

    @classmethod
    def of(cls, bounds: list[Bound], point: Point) -> _Problem:
        first, *others = forms = [_as_written(bound, point) for bound in bounds]
        sums = {name: total for form in forms for name, total in form.sums.items()}
        abbreviations = [pair for form in forms for pair in form.abbreviations]
        original = _Form(first.term - others[0].term if others else first.term, sums, abbreviations)
        conditions = dict.fromkeys(substitute(condition, point) for bound in bounds for condition in bound.conditions)
        variables = {name: term for bound in bounds for name, term in bound.variables.items() if term not in point}
        catalogued = [bound for bound in bounds if not isinstance(bound, Written)]
        has_alphabet = any(SETTING["Z"].args[0] in bound.variables.values() for bound in catalogued)
        free_conditions = tuple(condition for condition in conditions if condition.variables)
        return cls(
            original,
            [form.term for form in forms],
            point,
            variables,
            free_conditions,
            ALPHABET_SIZE if has_alphabet else {},
        )

    def simplified(self) -> _Form:
        original = self.original
        simplify = Simplifier(self.conditions, keep=self.written)
        term = simplify(substitute(original.term, self.point))
        if any(name.op in TABLES for name in term.variables):  # no point could check a simpler form
            return replace(original, term=substitute(original.term, self.point))
        sums = {name: total.fixed(self.point, simplify) for name, total in original.sums.items()}
        if term is not original.term or self.point or sums:
            self._check(original.term, term, self.conditions)
            for name, total in sums.items():
                in_range = [apply(">=", total.index, total.first), apply("<=", total.index, total.last)]
                self._check(original.sums[name].summand, total.summand, (*self.conditions, *in_range))
        abbreviations = [(name, simplify(substitute(part, self.point))) for name, part in original.abbreviations]
        return _Form(term, sums, abbreviations)

    def check_near(self, found: Expansion) -> None:
        others = set(self.variables.values()) - {found.approach.variable}
        points = [{**self.point, **point} for point in sample_points(found.conditions, others)]
        original, kept = map(self.original.formula, (self.original.term, found.kept))
        order, following = (None if part is None else Formula(part) for part in (found.order, found.following))
        check_remainder(original, kept, order, following, found.approach, points)

    def _check(self, original: Term, simplified: Term, conditions: tuple[Term, ...]) -> None:
        """Here a sum's stand-in is one more positive variable, since simplifying around it must hold for any value."""
        positive = [apply(">", name, 0) for name in self.original.sums]
        points = points_of(substitute(original, self.point), [*conditions, *positive])
        check_equal(Formula(original), Formula(simplified), ({**self.point, **point} for point in points))


def _as_written(bound: Bound, point: Point) -> _Form:
    known = tuple(bound.variables.values())
    if point.get(EPS) is ZERO and bound.at_eps_zero is not None:
        expression, formula = translation.read_formula(bound.at_eps_zero, known)
        term, sums = without_sums(expression, bound.name) if formula.computed else (formula.term, {})
    elif not isinstance(bound, Written) and bound.expression.has(sympy.Sum):
        term, sums = without_sums(bound.expression, bound.name)
    else:
        term, sums = bound.term, {}
    parts = [(name, translation.read_formula(part, known)[1].term) for name, part in bound.abbreviations.items()]
    return _Form(term, sums, parts)


def _read_point(bounds: list[Bound], parameters: Mapping[str, object]) -> Point:
    """The fixed parameters, with any that the domain of one bound fixes for the other."""
    known = {name: term for bound in bounds for name, term in bound.variables.items()}
    if any(known[name] is not term for bound in bounds for name, term in bound.variables.items()):
        raise InputError("a parameter is an integer in one of these bounds, and real in the other")
    values = {name: value for name, value in parameters.items() if value is not None}
    if len(bounds) > 1:
        given = set(map(canonical_name, values))
        equalities = (condition.args for bound in bounds for condition in bound.conditions if condition.op == "==")
        values |= {name.name: at for name, at in equalities if name.name not in {"", *given} and not at.variables}
    point: dict[Term, Term] = {}
    for bound in bounds:
        foreign = known.keys() - bound.variables.keys()
        point |= bound.point(partial=True, **{k: v for k, v in values.items() if canonical_name(k) not in foreign})
    return point


def _read_count(terms: int | str | None) -> int | None:
    count = None if terms is None else read_integer(terms, "terms")
    if count is not None and not 1 <= count <= MAX_TERMS:
        raise InputError(f"terms = {quoted(terms)} is not allowed: it must be from 1 to {MAX_TERMS}")
    return count


def _read_limit(limit: Mapping[str, object] | str, problem: _Problem, *, is_own: bool) -> list[Approach]:
    """The approach from each side that is asked for."""
    pairs = list(limit.items()) if isinstance(limit, Mapping) else [tuple(re.split(_TENDS_TO, str(limit)))]
    if len(pairs) != 1 or len(pairs[0]) != 2:
        raise InputError(f"limit = {quoted(limit)} is not allowed: give one parameter and its limit, as eps=0 or N=oo")
    name, target = canonical_name(str(pairs[0][0])), pairs[0][1]
    if any(name == fixed.name for fixed in problem.point):
        raise InputError(f"{name} has a value, so it can't also tend to a limit")
    if name not in problem.variables and (is_own or name not in SETTING):
        raise unknown_name("parameter", name, problem.variables)
    moving = problem.variables[name] if name in problem.variables else SETTING[name].args[0]
    text = str(target).strip().replace("−", "-")
    if infinite := re.fullmatch(_INFINITY, text, re.IGNORECASE):
        return [Approach(moving, side=-1 if infinite[1] == "-" else 1)]
    if moving.op == "int":
        raise InputError(f"{name} = {quoted(target)} is no limit for an integer: give it that value, or let it be oo")
    sides = [1, -1]
    if one_sided := re.fullmatch(_ONE_SIDED, text):
        target, sides = one_sided[1], [1 if one_sided[2] == "+" else -1]
    return [Approach(moving, _read_target(target, moving, problem), side) for side in sides]


def _read_target(target: object, moving: Term, problem: _Problem) -> Term:
    """A number, or a formula in the other variables."""
    if isinstance(target, str):
        with suppress(InputError):
            term = read_term(target, variables=problem.original.term.variables)
            if term.variables and term.variables <= problem.original.term.variables - {moving}:
                return substitute(term, problem.point)
    return read_number(target, f"the limit of {moving.name}")


def _near_limit(
    problem: _Problem, form: _Form, approaches: list[Approach], count: int | None, *, is_own: bool
) -> tuple[_Form, list[str]]:
    moving, target, side = approaches[0].variable, approaches[0].target, approaches[0].side
    place = to_text(target) if target is not None else "infinity" if side > 0 else "-infinity"
    where = f"as {moving} tends to {place}"
    try:
        found, notes = Question(form.term, problem.conditions, count, problem.check_near, form.sums).answer(approaches)
    except NoLimitError as error:
        raise InputError(f"there is no limit {where}: {error}") from None
    except NoExpansionError as error:
        raise InputError(f"the formula can't be expanded {where}: {error}") from None
    if count is None and found.limit is not None:
        limit = shortest(found.limit, found.conditions, only_proved=True)[0] if is_own else found.limit
        return replace(form, term=limit), notes
    if count is None and found.doubt and is_own:
        raise InputError(f"{where}, {found.doubt}; --terms gives its leading terms")
    if count is None and found.infinity:
        notes.append(f"the formula tends to {found.outcome} {where}; these are its leading terms")
    return replace(form, term=found.kept, order=found.order), notes


def _laid_out(form: _Form, symbols: Mapping[str, str], *, aligned: bool) -> str:
    symbols = {**symbols, **{name.name: total.latex(symbols) for name, total in form.sums.items()}}
    term, definitions = _abbreviated(form)
    summands = summands_latex(term, symbols=symbols)
    if form.order is not None:
        order = rf"O\left({to_latex(form.order, symbols=symbols)}\right)"
        summands = [order] if term is ZERO else [*summands, f"+ {order}"]
    first, *rest = _broken(summands) if aligned else [" ".join(summands)]
    lines = [first, *(rf"\quad {{}}{line}" for line in rest)]
    for place, (name, part) in enumerate(definitions.items()):
        lines.append(
            rf"\text{{{'and' if place else 'where'} }} {name_latex(name)} := {to_latex(part, symbols=symbols)}"
        )
    if len(lines) == 1:
        return first
    return "\\begin{aligned}\n" + " \\\\\n".join(f"  &{line}" for line in lines) + "\n\\end{aligned}"


def _abbreviated(form: _Form) -> tuple[Term, dict[str, Term]]:
    """The term with a name for each abbreviated part that is still there, and still long enough to be worth one."""
    term, definitions = form.term, {}
    for name, part in form.abbreviations:
        if part.variables and part.depth > 2 and part in set(subterms(term)):
            while name in definitions or any(name == other.name for other in form.term.variables):
                name += "'"
            term, definitions[name] = substitute(term, {part: variable(name)}), part
    return term, definitions


def _broken(summands: list[str]) -> list[str]:
    lines = summands[:1]
    for summand in summands[1:]:
        if _width(f"{lines[-1]} {summand}") <= _LINE_WIDTH:
            lines[-1] += f" {summand}"
        else:
            lines.append(summand)
    return lines


def _width(latex: str) -> int:
    """Roughly the number of symbols that some LaTeX sets."""
    visible = re.sub(r"\\(?:left|right|frac|binom|math[a-z]+)|[{}^_ ]", "", latex)
    return len(re.sub(r"\\(?!log|min|max|exp|tanh)[A-Za-z]+", "x", visible))
