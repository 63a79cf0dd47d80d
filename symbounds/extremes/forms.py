"""Constants as one would write them."""

from __future__ import annotations

from contextlib import suppress

from flint import fmpq

from symbounds.extremes.scales import tidy
from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import ONE, PI, E, Term, apply, number, rewrite
from symbounds.sampling.simple_numbers import approximate, closed_form
from symbounds.syntax.write.text import to_text


def neatest(constant: Term) -> Term:
    """The shortest of a few forms that are certainly equal."""
    forms = [constant, rewrite(tidy(constant), _by_its_name)]
    for unit in (ONE, apply("sqrt", PI), ONE / PI, ONE / apply("sqrt", PI)):
        near = approximate(constant / unit, {}, 128)
        if near is not None and (guess := closed_form(near[0])) is not None:
            form = guess if unit is ONE else guess / unit.args[1] if unit.op == "div" else guess * unit
            with suppress(SymboundsError):
                forms += [form] if holds(apply("==", form, constant), {}, 256) else []
    return min(map(_sign_first, forms), key=lambda form: len(to_text(form)))


def _sign_first(form: Term) -> Term:
    """-1/e, for (-1)/e."""
    if form.op == "div" and form.args[0].op == "num" and form.args[0].value < 0:
        return apply("neg", apply("div", number(-form.args[0].value), form.args[1]))
    return form


def _by_its_name(part: Term) -> Term:
    if part.op == "exp" and part.args[0] is ONE:
        return E
    return apply("sqrt", part.args[0]) if part.op == "pow" and part.args[1] is number(fmpq(1, 2)) else part
