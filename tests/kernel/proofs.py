"""Statements and steps from text, and valid certificates that between them use every rule."""

import re
from fractions import Fraction

from symbounds.kernel.certificates import Certificate
from symbounds.kernel.indices import for_all
from symbounds.kernel.rules import Step, opening, reduce
from symbounds.kernel.terms import RELATIONS, Statement, apply, bind, substitute, table, variable
from symbounds.syntax.reader import read_term

NAMES = [*map(variable, "abstuxy"), *(variable(name, integer=True) for name in "ijkmn")]
TABLES = {"A": table("A"), "B": table("B"), "C": table("C", 2), "K": table("K", integer=True)}
INNERMOST = re.compile(r"(\w+)\[([^\[\]]*)\]")


def read(text, parts=None):
    """A term or a relation, written with spaces round its sign. i, j, k, m and n are integers.

    What is indexed has a notation of the tests' own, with | between arguments: A[i], C[i|j], sum[i|A[i]|1|n],
    all[i|A[i] > 0|1|n], formula[i|1/i]. K is a table of integers.
    """
    parts = parts or {variable(name.name): name for name in NAMES} | {variable(name): t for name, t in TABLES.items()}

    def set_aside(match):
        head, args = match[1], [read(arg, parts) for arg in match[2].split("|")]
        name = f"z_{len(parts)}"
        built = apply("at", TABLES[head], *args) if head in TABLES else None
        parts[variable(name)] = for_all(*args) if head == "all" else bind(head, *args) if built is None else built
        return name

    while INNERMOST.search(text):
        text = INNERMOST.sub(set_aside, text)
    for op in RELATIONS:
        left, found, right = text.partition(f" {op} ")
        if found:
            return apply(op, read(left, parts), read(right, parts))
    return substitute(read_term(text), parts)


def each(texts):
    return tuple(read(text) for text in texts.split(";") if text.strip())


def statement(conclusions, where="", exists=""):
    return Statement(each(where), each(conclusions), each(exists))


def step(rule, terms="", name="", lemma=None):
    return Step(rule, each(terms), name, lemma)


def goal(conclusion, where=""):
    """The goal that is left once the conclusion is known to be defined."""
    return reduce(opening(statement(conclusion, where)), OPEN)[-1]


def proved(claim, *steps):
    return Certificate(claim, "proved", steps)


def at(claim, verdict, *steps, **point):
    return Certificate(claim, verdict, steps, {read(name): read(value) for name, value in point.items()})


OPEN, CLOSE = Step("witness"), Step("enclose")
EXP_ABOVE_TANGENT = proved(
    statement("exp(x) >= 1 + x"),
    *(OPEN, step("split", "x >= 0")),
    *(step("monotone", "exp(s) - s; s; 0 <= s; s <= x"), CLOSE, CLOSE),
    *(step("monotone", "s - exp(s); s; x <= s; s <= 0"), CLOSE, CLOSE),
)
SUM_OF_SQUARES = proved(statement("sum[i|A[i]^2|1|n] >= 0"), OPEN, step("termwise", "i; 1; n"), CLOSE)
VALID = {
    "square": proved(statement("x^2 + 1 >= 2*x"), OPEN, step("identity", "(x - 1)^2"), CLOSE),
    "tangent": EXP_ABOVE_TANGENT,
    "limit": proved(
        statement("x*log(x) - x < 0", "x > 0; x <= 1"),
        *(OPEN, step("monotone", "s - s*log(s); s; 0 < s; s <= x", "strict"), CLOSE, CLOSE),
    ),
    "slope": proved(statement("x*(1 - x) < 0.26", "x >= 0.45; x <= 0.55"), OPEN, step("slope")),
    "substitute": proved(statement("x*y >= 0", "y == x"), OPEN, step("substitute", "y; x"), CLOSE),
    "ceiling": proved(
        statement("n > x", exists="n"), step("witness", "floor(x) + 1"), step("axiom", "x", "floor"), CLOSE
    ),
    "lemma": proved(
        statement("exp(y^2) >= 1 + y^2"),
        *(OPEN, step("lemma", "y^2", lemma=EXP_ABOVE_TANGENT.statement), *EXP_ABOVE_TANGENT.proof, CLOSE),
    ),
    "induction": proved(
        statement("2^n >= n + 1", "n >= 0"),
        *(OPEN, step("induction", "2^m >= m + 1; m; 0; n"), CLOSE),
        *(step("have", "2*2^m - 2*m - 2 >= 0"), CLOSE, step("have", "2^m >= 1"), CLOSE),
        *(step("substitute", "2^(m + 1); 2*2^m"), step("split", "2^m - m - 1 >= 0")),
        *(step("identity", "2*abs(2^m - m - 1) + m"), CLOSE, CLOSE, CLOSE),
    ),
    "every": proved(statement("all[i|A[i] > 0|1|n]", "all[i|A[i] >= 1|1|n]"), OPEN, step("every", "j"), CLOSE),
    "instance": proved(
        statement("log(A[2]) >= 0", "all[i|A[i] >= 1|1|n]; n >= 2"),
        *(step("instance", "all[i|A[i] >= 1|1|n]; 2"), OPEN, CLOSE),
    ),
    "termwise": proved(
        statement("2*sum[i|A[i]|1|n] < 3*n", "all[i|A[i] <= 1|1|n]; n >= 1"),
        *(OPEN, step("termwise", "i; 1; n"), CLOSE),
    ),
    "unroll": proved(
        statement("prod[i|A[i]|1|n] == A[1]", "n == 1"),
        *(OPEN, step("unroll", "prod[i|A[i]|1|n]"), step("unroll", "prod[i|A[i]|1|0]", "empty")),
        *(step("substitute", "n; 1"), step("substitute", "prod[i|A[i]|1|1]; prod[i|A[i]|1|0]*A[1]")),
        *(step("substitute", "prod[i|A[i]|1|0]; 1"), CLOSE),
    ),
    "extreme": proved(
        statement("greatest[i|A[i]|1|n] <= 1", "all[i|A[i] <= 1|1|n]; n >= 1"),
        *(OPEN, step("extreme", "greatest[i|A[i]|1|n]; k"), CLOSE),
    ),
    "formula": proved(
        statement("sum[i|(1/i)^2|1|n] >= 0"),
        *(OPEN, step("lemma", "formula[i|1/i]; n", lemma=SUM_OF_SQUARES.statement), *SUM_OF_SQUARES.proof, CLOSE),
    ),
    "sequence": proved(
        statement("all[i|B[i] > A[i]|1|n]", exists="B"),
        *(step("witness", "formula[i|A[i] + 1]"), step("every", "i"), CLOSE),
    ),
    "entries": at(statement("sum[i|A[i]|1|n] <= n", "A[1] > 0"), "refuted", n="2", **{"A[1]": "1", "A[2]": "3/2"}),
    "refuted": at(statement("log(x) < x - 1", "x > 0"), "refuted", x="1"),
    "undefined": at(statement("x/x <= 1", "x >= 0"), "undefined", x="0"),
    "denied": at(statement("t^2 == x", exists="t"), "refuted", OPEN, CLOSE, x="-1"),
}


def bisection(depth):
    """A proof of 2^(depth + 1) steps, each about as costly as the next."""

    def halves(low, high, levels):
        if not levels:
            return [CLOSE]
        middle = (low + high) / 2
        cut = Step("split", (apply("<=", variable("x"), middle),))
        return [cut, *halves(low, middle, levels - 1), *halves(middle, high, levels - 1)]

    return proved(statement("exp(x) > x + 1/2", "x >= 0; x <= 1"), OPEN, *halves(Fraction(0), Fraction(1), depth))
