"""Other open provers, asked about a statement. Each answers "proved", "refuted" or "unknown".

What an SMT solver can do depends on how a claim is written for it, so each is offered several encodings.
"""

from functools import partial

from symbounds.kernel.contexts import Context
from symbounds.kernel.polynomials import constant_value
from symbounds.kernel.terms import is_integer, number, subterms


class Unsupported(Exception):
    pass


class Script:
    """SMT-LIB for "the hypotheses hold and a conclusion fails". A logarithm or a root is named by its inverse."""

    is_exact = True  # whether a model of the script is a counterexample

    def __init__(self, statement, solver):
        self.solver, self.lines, self.names = solver, [], {}
        for hypothesis in statement.hypotheses:
            self.require(self.text(hypothesis))
        self.require(f"(not (and true {' '.join(map(self.text, statement.conclusions))}))")

    def __str__(self):
        return "\n".join(self.lines)

    def require(self, formula):
        self.lines.append(f"(assert {formula})")

    def named(self, key, sort="Real", condition=None):
        if key not in self.names:
            self.names[key] = f"v{len(self.names)}"
            self.lines.append(f"(declare-const {self.names[key]} {sort})")
            if condition:
                self.require(condition(self.names[key]))
        return self.names[key]

    def exp(self, x):
        return f"(^ euler {x})" if self.solver == "z3" else f"(exp {x})"

    def pi(self):
        return "pi" if self.solver == "z3" else "real.pi"

    def trigonometric(self, op, x):
        return f"({op if self.solver == 'z3' or op[0] != 'a' else 'arc' + op[1:]} {x})"

    def log(self, x):
        return self.named(("log", x), condition=lambda y: f"(= {self.exp(y)} {x})")

    def text(self, term):
        if term.op == "num":
            fraction = f"(/ {abs(term.value.p)}.0 {term.value.q}.0)"
            return f"(- {fraction})" if term.value < 0 else fraction
        if term.name:
            return self.named(term) if term.op == "real" else f"(to_real {self.named(term, 'Int')})"
        args = [self.text(arg) for arg in term.args]
        if term.op == "pow":
            exponent = term.args[1]
            value = None if exponent.variables else constant_value(Context().algebra.normal(exponent))
            return self.power(exponent if value is None else number(value), *args)
        plain = {"add": "+", "mul": "*", "neg": "-", "div": "/", "==": "=", "!=": "distinct", "if": "ite"}
        if term.op in (*plain, "<", "<=", ">=", ">"):
            return f"({plain.get(term.op, term.op)} {' '.join(args)})"
        return self.function(term.op, *args)

    def power(self, exponent, base, power):
        if exponent.op == "num" and is_integer(exponent) and abs(exponent.value) <= 100:
            product = f"(* 1.0 1.0 {' '.join([base] * abs(int(exponent.value.p)))})"
            return product if exponent.value >= 0 else f"(/ 1.0 {product})"
        if exponent.op == "num" and exponent.value.q <= 12 and abs(exponent.value) <= 100:
            return self.power(number(exponent.value.p), self.root(base, int(exponent.value.q)), None)
        return self.exp(f"(* {power} {self.log(base)})")

    def root(self, x, degree):
        return self.named(("root", degree, x), condition=lambda y: f"(and (>= {y} 0.0) (= (* {f'{y} ' * degree}) {x}))")

    def function(self, op, x="", y=""):
        if op in ("sin", "cos", "tan", "asin", "acos", "atan"):
            return self.trigonometric(op, x)
        if op in ("sinh", "cosh", "tanh"):
            up = self.exp(x)
            odd, even = (f"({sign} {up} (/ 1.0 {up}))" for sign in "-+")
            return {"sinh": f"(/ {odd} 2.0)", "cosh": f"(/ {even} 2.0)", "tanh": f"(/ {odd} {even})"}[op]
        forms = {
            "e": lambda: self.exp("1.0"),
            "pi": self.pi,
            "exp": lambda: self.exp(x),
            "log": lambda: self.log(x),
            "sqrt": lambda: self.root(x, 2),
            "abs": lambda: f"(ite (< {x} 0.0) (- {x}) {x})",
            "min": lambda: f"(ite (< {x} {y}) {x} {y})",
            "max": lambda: f"(ite (< {x} {y}) {y} {x})",
            "floor": lambda: self.floor(x),
            "ceil": lambda: f"(- {self.floor(f'(- {x})')})",
        }
        if op not in forms:
            raise Unsupported(op)
        return forms[op]()

    def floor(self, x):
        whole = self.named(("floor", x), "Int", lambda n: f"(and (<= (to_real {n}) {x}) (< {x} (+ (to_real {n}) 1.0)))")
        return f"(to_real {whole})"


class Relaxed(Script):
    """Polynomial arithmetic, which z3 decides: each function's value is an unknown with its elementary bounds."""

    def unknown(self, key, condition):
        self.is_exact = False
        return self.named(key, condition=condition)

    def exp(self, x):
        if x == "1.0":
            return self.unknown("e", lambda y: f"(< 2.718281828459045 {y} 2.718281828459046)")
        tangents = "(>= {y} (+ 1.0 {x})) (<= (* {y} (- 1.0 {x})) 1.0) (= (= {y} 1.0) (= {x} 0.0))"
        return self.unknown(("exp", x), lambda y: f"(and (> {y} 0.0) {tangents.format(x=x, y=y)})")

    def log(self, x):
        tangents = "(<= {y} (- {x} 1.0)) (>= (* {x} {y}) (- {x} 1.0)) (= (= {y} 0.0) (= {x} 1.0))"
        return self.unknown(("log", x), lambda y: f"(=> (> {x} 0.0) (and {tangents.format(x=x, y=y)}))")

    def pi(self):
        return self.unknown("pi", lambda y: f"(< 3.141592653589793 {y} 3.141592653589794)")

    def trigonometric(self, op, x):
        if op not in ("sin", "cos", "tan"):
            return super().trigonometric(op, x)
        sin = self.unknown(("sin", x), lambda y: f"(<= (* {y} {y}) (* {x} {x}))")
        cos = self.unknown(("cos", x), lambda y: f"(= (+ (* {y} {y}) (* {sin} {sin})) 1.0)")
        return {"sin": sin, "cos": cos, "tan": f"(/ {sin} {cos})"}[op]


def _verdict(answer, script):
    return {"unsat": "proved", "sat": "refuted" if script.is_exact else "unknown"}.get(str(answer), "unknown")


def ask_z3(statement, timeout, encoding=Script):
    import z3

    solver, script = z3.Solver(), encoding(statement, "z3")
    solver.from_string(str(script))
    return _verdict(solver.check(), script)


def ask_cvc5(statement, timeout, encoding=Script):
    import cvc5

    solver, script = cvc5.Solver(cvc5.TermManager()), encoding(statement, "cvc5")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic ALL){script}", "claim")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return _verdict(solver.checkSat(), script)


def ask_triples(statement, timeout):
    """Sums of squares, for algebraic claims. It shows only >=, which counts for a strict claim if that is true."""
    from triples import sum_of_squares

    from symbounds.export.forms import slack
    from symbounds.prover.problems import is_algebraic
    from symbounds.syntax.symbolic import to_sympy

    relations = (*statement.hypotheses, *statement.conclusions)
    if not all(map(is_algebraic, relations)) or any(part.op in ("floor", "ceil") for part in subterms(*relations)):
        raise Unsupported("not algebraic")
    if any(conclusion.op in ("==", "!=") for conclusion in statement.conclusions):
        raise Unsupported("not an inequality")
    signs = [to_sympy(slack(h)) for h in statement.hypotheses if h.op not in ("==", "!=")]
    equations = [to_sympy(slack(h)) for h in statement.hypotheses if h.op == "=="]
    found = [sum_of_squares(to_sympy(slack(claim)), signs, equations) for claim in statement.conclusions]
    if any(solution is None for solution in found):
        return "unknown"
    return "proved weakly" if any(claim.op in ("<", ">") for claim in statement.conclusions) else "proved"


def ask_sympy(statement, timeout):
    """With one variable, solve for where the claim fails; with more, ask under the hypotheses."""
    import sympy

    from symbounds.syntax.symbolic import to_sympy

    def relation(term):
        return sympy.Rel(*map(to_sympy, term.args), term.op)

    claim, hypotheses = sympy.And(*map(relation, statement.conclusions)), [*map(relation, statement.hypotheses)]
    if len(statement.variables) != 1:
        return "proved" if sympy.ask(claim, sympy.And(*hypotheses)) else "unknown"
    (name,) = statement.variables
    failing = sympy.S.Integers if name.op == "int" else sympy.S.Reals
    for condition in (*hypotheses, sympy.Not(claim)):
        failing &= sympy.solveset(condition, to_sympy(name), sympy.S.Reals)
    return {True: "proved", False: "refuted", None: "unknown"}[failing.is_empty]


# Each rival, with the ways in which it is asked. The caller keeps the time.
RIVALS = {
    "z3": (ask_z3, partial(ask_z3, encoding=Relaxed)),
    "cvc5": (ask_cvc5, partial(ask_cvc5, encoding=Relaxed)),
    "sympy": (ask_sympy,),
    "triples": (ask_triples,),
}
