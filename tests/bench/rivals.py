"""Other open provers, asked about a statement. Each answers "proved", "refuted" or "unknown"."""

from symbounds.kernel.terms import is_integer


class Unsupported(Exception):
    pass


class Script:
    """SMT-LIB for "the hypotheses hold and a conclusion fails". A logarithm or a root is named by its inverse."""

    def __init__(self, statement, e, pi, exp):
        self.e, self.pi, self.exp, self.lines, self.names = e, pi, exp, [], {}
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
            return self.power(term.args[1], *args)
        plain = {"add": "+", "mul": "*", "neg": "-", "div": "/", "==": "=", "!=": "distinct", "if": "ite"}
        if term.op in (*plain, "<", "<=", ">=", ">"):
            return f"({plain.get(term.op, term.op)} {' '.join(args)})"
        return self.function(term.op, *args)

    def power(self, exponent, base, power):
        if exponent.op == "num" and is_integer(exponent) and abs(exponent.value) <= 100:
            product = f"(* 1.0 1.0 {' '.join([base] * abs(int(exponent.value.p)))})"
            return product if exponent.value >= 0 else f"(/ 1.0 {product})"
        return self.exp(f"(* {power} {self.log(base)})")

    def function(self, op, x="", y=""):
        up, down = self.exp(x), self.exp(f"(- {x})")
        if op == "log":
            return self.log(x)
        if op == "sqrt":
            return self.named(("sqrt", x), condition=lambda root: f"(and (>= {root} 0.0) (= (* {root} {root}) {x}))")
        forms = {
            "e": self.e,
            "pi": self.pi,
            "exp": up,
            "sinh": f"(/ (- {up} {down}) 2.0)",
            "cosh": f"(/ (+ {up} {down}) 2.0)",
            "tanh": f"(/ (- {up} {down}) (+ {up} {down}))",
            "abs": f"(ite (< {x} 0.0) (- {x}) {x})",
            "min": f"(ite (< {x} {y}) {x} {y})",
            "max": f"(ite (< {x} {y}) {y} {x})",
            "floor": f"(to_real (to_int {x}))",
            "ceil": f"(- (to_real (to_int (- {x}))))",
        }
        if op not in forms:
            raise Unsupported(op)
        return forms[op]


ANSWERS = {"unsat": "proved", "sat": "refuted"}


def ask_z3(statement, timeout):
    import z3

    solver = z3.Solver()
    solver.set(timeout=int(1000 * timeout))
    solver.from_string(str(Script(statement, "euler", "pi", lambda x: f"(^ euler {x})")))
    return ANSWERS.get(str(solver.check()), "unknown")


def ask_cvc5(statement, timeout):
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(int(1000 * timeout)))
    parser = cvc5.InputParser(solver)
    script = "(set-logic ALL)" + str(Script(statement, "(exp 1.0)", "real.pi", lambda x: f"(exp {x})"))
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "claim")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return ANSWERS.get(str(solver.checkSat()), "unknown")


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
