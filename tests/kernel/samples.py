"""Seeded random terms, relations and points, crowded where mistakes live: zeros, poles, ties and negative numbers."""

import os
import random
from fractions import Fraction

from symbounds.kernel.indices import for_all
from symbounds.kernel.terms import ARITY, BINDERS, PI, RELATIONS, E, apply, bind, number, table, variable

X, Y, N = variable("x"), variable("y"), variable("n", integer=True)
I, J = variable("i", integer=True), variable("j", integer=True)  # noqa: E741
A, B, K = table("A"), table("B"), table("K", integer=True)
NUMBERS = [*map(Fraction, (0, 0, 1, 1, 1, -1, -1, 2, 2, -2, 3, 4, "1/2", "1/2", "-1/2", "1/3", "3/2", "-3/2"))]
PLACES = [*NUMBERS, *map(Fraction, ("1/1000", "-1/1000", "999/1000", "1001/1000", "7/3", "-7/3", -3, 10, -10))]
SMOOTH = ["add", "mul", "pow"] * 3 + ["div", "exp", "log"] * 2
SMOOTH += ["neg", "sqrt", "sinh", "cosh", "tanh", "erf", "erfc", "loggamma", "factorial", "polygamma"]
CIRCULAR = ["sin", "cos", "tan", "asin", "acos", "atan"]
SMOOTH += CIRCULAR
EVERY = [*SMOOTH, "abs", "abs", "min", "max", "floor", "ceil", "binomial", "if"]


def generators(count):
    """Seeded generators: twenty times as many under ``make fuzz``."""
    scale = 20 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 1
    return map(random.Random, range(count * scale))


def term(rng, depth, variables=(X, Y, N), operators=EVERY):
    if depth == 0 or rng.random() < 0.12:
        return rng.choice([*variables * 6, *map(number, rng.choices(NUMBERS, k=3 * len(variables))), E, PI])
    op = rng.choice(operators)
    args = [term(rng, depth - 1, variables, operators) for _ in range(ARITY[op] or 2)]
    if op == "if":
        args[0] = apply(rng.choice(list(RELATIONS)), args[0], rng.choice(NUMBERS))
    elif op == "polygamma":
        args[0] = rng.randrange(3)
    elif op == "pow" and rng.random() < 0.6:
        args[1] = rng.choice(NUMBERS)
    return apply(op, *args)


def relation(rng, depth, variables=(X, Y, N)):
    right = term(rng, depth, variables) if rng.random() < 0.4 else rng.choice(NUMBERS)
    return apply(rng.choice(["<", "<=", ">", ">="] * 3 + ["==", "!="]), term(rng, depth, variables), right)


def hypotheses(rng):
    return tuple(relation(rng, rng.choice([0, 0, 0, 1, 2])) for _ in range(rng.randrange(4)))


def point(rng, variables=(X, Y, N)):
    return {x: Fraction(rng.randint(-3, 4)) if x.op == "int" else rng.choice(PLACES) for x in variables}


def as_terms(values):
    return {x: number(value) for x, value in values.items()}


def index(rng, indices):
    """An integer term. A few are undefined at 0."""
    i = rng.choice(indices)
    rare = [i + 1, -i, apply("at", K, i), apply("floor", number(2) / i), apply("floor", X), number(1)]
    return rng.choice([i] * 12 + rare)


def ends(rng, indices=(N,)):
    i = rng.choice(indices)
    return rng.choice([number(1), number(1), number(0), number(-1), i]), rng.choice([i, i, i + 1, number(2)])


def indexed(rng, depth, indices=(N,)):
    """A term with entries and binders. Few names serve as indices, so that they often shadow one another."""
    choice = rng.random()
    if depth == 0 or choice < 0.1:
        entries = [apply("at", each, index(rng, indices)) for each in (A, A, B)]
        return rng.choice([*entries, rng.choice(indices), X, number(rng.choice(NUMBERS))])
    if choice < 0.45:
        return binder(rng, rng.choice(["sum", *BINDERS]), depth - 1, indices)
    op = rng.choice(["add", "add", "mul", "mul", "div", "neg", "abs", "log", "sqrt", "if"])
    args = [indexed(rng, depth - 1, indices) for _ in range(ARITY[op] or 2)]
    return apply(op, apply(">", args[0], 0), *args[1:]) if op == "if" else apply(op, *args)


def binder(rng, op, depth, indices=(N,), between=None):
    i = rng.choice([I, I, J, N])
    limits = () if op == "formula" else between or ends(rng, indices)
    return bind(op, i, indexed(rng, depth, (i, i, *indices)), *limits)


def comparison(rng, left, right):
    return apply(rng.choice(["<", "<=", ">", ">="] * 3 + ["==", "!="]), left, right)


def universal(rng, between):
    return for_all(I, comparison(rng, indexed(rng, rng.randrange(2), (I, I, N)), rng.choice(NUMBERS)), *between)


def sequence(rng, integer=False):
    """A table's values at all integers. They repeat, and are often of one sign."""
    pool = [Fraction(k) for k in range(-1, 4)] if integer else rng.choice([NUMBERS, [x for x in NUMBERS if x > 0]])
    values = rng.choices(pool, k=7)
    return lambda i: values[int(i) % 7]


def model(rng):
    """A point that gives every name a value, tables and indices too."""
    return point(rng, (X, Y, N, I, J)) | {A: sequence(rng), B: sequence(rng), K: sequence(rng, integer=True)}
