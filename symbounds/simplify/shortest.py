"""The shortest form of a formula: SymPy and the normal forms propose, and the kernel is asked for a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import Any

import sympy

from symbounds.kernel.effort import at_most
from symbounds.kernel.errors import InputError, LimitError, ProofError, UndecidedError
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import ONE, RELATIONS, TABLES, Term, apply, is_integer, negation, rewrite, subterms
from symbounds.numerics.compiled import Formula
from symbounds.simplify.checks import check_equal, points_of, sample_points
from symbounds.simplify.closed_forms import closed_form
from symbounds.simplify.forms import Simplifier, in_usual_order, is_expandable, requirements
from symbounds.support.workers import run_each
from symbounds.syntax.symbolic import from_sympy, to_sympy
from symbounds.syntax.write.text import to_text

_SECONDS_TO_PROPOSE = 5  # for each of SymPy's methods, some of which never return
_SECONDS_TO_PROVE = 3
_EFFORT_TO_TIDY = 1_000_000
_MOST_TRIED = 5
_POINTS = 40
_COST_OF_A_SUM = 40
_SIGNS = {">": "positive", "<": "negative", ">=": "nonnegative", "<=": "nonpositive"}
_COSTS = {"neg": 0.5, "add": 0, "mul": 0, "exp": 1.5, "log": 1.5, "sqrt": 1.5, "loggamma": 2, "if": 3}


def _hyperbolic(expression: Any) -> Any:
    return sympy.simplify(expression.rewrite(sympy.exp))


_METHODS: list[Callable[[Any], Any]] = [
    lambda expression: expression,
    sympy.factor,
    sympy.expand,
    sympy.simplify,
    _hyperbolic,
    lambda expression: sympy.factor(sympy.gammasimp(sympy.expand_func(expression))),
    lambda expression: sympy.logcombine(sympy.expand_log(expression)),
    lambda expression: sympy.powsimp(expression, deep=True),
    lambda expression: sympy.powsimp(sympy.powdenest(sympy.factor_terms(sympy.expand(expression)))),
    lambda expression: sympy.radsimp(sympy.sqrtdenest(sympy.factor(expression, deep=True))),
]


def length(term: Term) -> float:
    """About how much there is to read."""
    if term.op == "num":
        return 0.75 + (term.value.q != 1) * 1.5 + (term.value < 0) / 2 + term.value.height_bits() / 16
    if term.body is not None:  # almost any closed form is to be preferred
        return _COST_OF_A_SUM + sum(map(length, (term.body, *term.args)))
    if term.op == "pow" and any(part.op == "if" for part in subterms(term.args[1])):  # short, but no simpler
        return _COST_OF_A_SUM + sum(map(length, term.args))
    signs = len(term.args) - 1 if term.op == "add" else (len(term.args) - 1) / 2 if term.op == "mul" else 0
    return _COSTS.get(term.op, 1) + signs + sum(map(length, term.args))


def shortest(term: Term, conditions: tuple[Term, ...], *, only_proved: bool = False) -> tuple[Term, list[str]]:
    """A form that equals a term wherever that is defined, and what a reader should be told of it."""
    if term.depth <= 2 and only_proved:
        return term, []
    simplify = Simplifier((*conditions, *requirements(term)))
    defined = simplify.assuming(apply("==", term, term))  # a hypothesis is assumed to be defined
    has_table = any(name.op in TABLES for name in term.variables)
    points = None if has_table else points_of(term, conditions, _POINTS)
    if not (term.variables or _has_value(term, {})):
        raise InputError("the formula has no value")
    forms = sorted(dict.fromkeys(_proposals(term, simplify)), key=length)
    plausible = (form for form in forms if length(form) < length(term) and _seems_equal(term, form, points))
    unproved: Term | None = None
    for _, form in zip(range(_MOST_TRIED), plausible, strict=False):
        if unproved is not None and length(form) > length(unproved) + 1:
            break
        if defined.proves(apply("==", term, form), _SECONDS_TO_PROVE):
            return form, list(_gains(term, form, conditions))
        may_stand = unproved is None and points and not only_proved
        if may_stand and defined.proves(apply("==", form, form), _SECONDS_TO_PROVE):  # it is defined
            unproved = form
    if unproved is None:
        return term, []
    note = "the kernel did not prove this form equal to the original: it was only checked numerically"
    return unproved, [note, *_gains(term, unproved, conditions)]


def _seems_equal(term: Term, form: Term, points: list[Any] | None) -> bool:
    if points is None:
        return True
    with suppress(InputError, ProofError):
        check_equal(Formula(term), Formula(form), points)
        return True
    return False


def _proposals(term: Term, simplify: Simplifier) -> Iterator[Term]:
    def tidy(form: Term) -> Term:
        with suppress(LimitError), at_most(_EFFORT_TO_TIDY):
            form = _part_by_part(simplify, form)
        return form

    seeds = list(dict.fromkeys([closed_form(term), tidy(closed_form(term))]))
    yield from (simplify(term), *seeds, tidy(term), tidy(simplify.solved(term)))
    tasks = [(method, seed) for seed in seeds for method in _METHODS if is_expandable(seed)]

    def propose(task: tuple[Callable[[Any], Any], Term]) -> list[Term]:
        method, seed = task
        expression = method(to_sympy(seed, _symbols(seed, simplify)))
        form = simplify(rewrite(from_sympy(expression), in_usual_order))
        return [form, tidy(form)]

    with closing(run_each(propose, tasks, timeout=_SECONDS_TO_PROPOSE, jobs=1)) as outcomes:
        for forms, _ in outcomes:
            yield from forms if isinstance(forms, list) else ()


def _part_by_part(simplify: Simplifier, term: Term) -> Term:
    """Each part in its shortest form, innermost first: one method seldom suits the whole of a formula."""

    def best(part: Term) -> Term:
        if not part.args or part.op in RELATIONS:
            return part
        forms = [simplify(part), simplify.neatest(part), simplify.normal(part), simplify.factorised(part)]
        forms += _joined_functions(simplify, part)
        if part.op in ("min", "max", "abs"):
            left, right = part.args if part.op != "abs" else (part.args[0], simplify(-part.args[0]))
            op = "<=" if part.op == "min" else ">="
            forms += [a for a, b in ((left, right), (right, left)) if simplify.proves(apply(op, a, b))]
        return min(part, *(rewrite(form, in_usual_order) if form is not part else form for form in forms), key=length)

    return simplify(rewrite(term, best))


def _joined_functions(simplify: Simplifier, term: Term) -> Iterator[Term]:
    """log a - log b as log(a/b), and sqrt(a) sqrt(b) as sqrt(ab), which SymPy does only for plain symbols."""
    if term.op == "add" and all(arg.op == "log" or (arg.op == "neg" and arg.args[0].op == "log") for arg in term.args):
        factors = (arg.args[0] if arg.op == "log" else arg.args[0].args[0] ** -1 for arg in term.args)
        yield simplify(apply("log", apply("mul", *factors)))
    if term.op in ("mul", "div") and any(part.op == "sqrt" for part in subterms(term)) and simplify.sign(term) == 1:
        square = simplify.normal(term**2)
        is_reciprocal = square.op == "div" and square.args[0] is ONE
        yield simplify(ONE / apply("sqrt", square.args[1]) if is_reciprocal else apply("sqrt", square))


def _symbols(term: Term, simplify: Simplifier) -> dict[Term, Any]:
    """SymPy's symbols, each with the sign that the conditions give it."""
    symbols = {}
    for name in term.variables:
        signs = [sign for op, sign in _SIGNS.items() if simplify.decide(apply(op, name, 0))]
        kind = "integer" if name.op == "int" else "real"
        symbols[name] = sympy.Symbol(name.name, **dict.fromkeys([kind, *signs[:1]], True))
    return symbols


def _gains(term: Term, form: Term, conditions: tuple[Term, ...]) -> Iterator[str]:
    """Where the new form has a value and the old has none."""
    simplify = Simplifier((*conditions, *requirements(form), apply("==", form, form)))
    powers = [part for part in subterms(term) if part.op == "pow" and part.args[1].variables]
    bases = [apply(">=", part.args[0], 0) for part in powers if not is_integer(part.args[1])]
    needs = [need for need in (*requirements(term), *bases) if not (simplify.decide(need) or simplify.proves(need))]
    shown = [
        need
        for need in needs
        if not all(_has_value(term, p) for p in sample_points([*simplify.conditions, negation(need)], term.variables))
    ]
    if needs:
        verb = "is" if shown else "may be"
        listed = " and ".join(dict.fromkeys(to_text(Simplifier(())(need)) for need in shown or needs))
        yield f"this form {verb} defined at more points than the original, which needs {listed}"


def _has_value(term: Term, point: Any) -> bool:
    try:
        with suppress(UndecidedError):
            evaluate(term, point, 256)
    except InputError:
        return False
    return True
