"""Seeded random terms, relations and points, crowded where mistakes live: zeros, poles, ties and negative numbers."""

import os
import random
from fractions import Fraction

from symbounds.kernel.terms import ARITY, PI, RELATIONS, E, apply, number, variable

X, Y, N = variable("x"), variable("y"), variable("n", integer=True)
NUMBERS = [*map(Fraction, (0, 0, 1, 1, 1, -1, -1, 2, 2, -2, 3, 4, "1/2", "1/2", "-1/2", "1/3", "3/2", "-3/2"))]
PLACES = [*NUMBERS, *map(Fraction, ("1/1000", "-1/1000", "999/1000", "1001/1000", "7/3", "-7/3", -3, 10, -10))]
SMOOTH = ["add", "mul", "pow"] * 3 + ["div", "exp", "log"] * 2
SMOOTH += ["neg", "sqrt", "sinh", "cosh", "tanh", "erf", "erfc", "loggamma", "factorial", "polygamma"]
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
