"""Random statements, each with one of the many ways in which people would write it, as a list of tokens."""

from symbounds.kernel.terms import ZERO, Statement, apply, number, variable

STYLES = ("text", "unicode", "latex")
NAMES = {
    "x": (["x"], ["x"], ["x"]),
    "y": (["y"], ["y"], ["y"]),
    "eps": (["eps", "epsilon"], ["ε"], [r"\varepsilon"]),
    "p_1": (["p_1"], ["p₁", "p_1"], ["p_1", "p_{1}"]),
    "n": (["n"], ["n"], ["n"]),
}
SIGNS = {
    "<": (["<"], ["<"], ["<", r"\lt"]),
    ">": ([">"], [">"], [">", r"\gt"]),
    "<=": (["<="], ["≤", "⩽"], [r"\le", r"\leq", r"\leqslant"]),
    ">=": ([">="], ["≥", "⩾"], [r"\ge", r"\geq"]),
    "==": (["==", "="], ["="], ["="]),
    "!=": (["!="], ["≠"], [r"\ne", r"\neq"]),
    "-": (["-"], ["−", "-"], ["-"]),
    "*": (["*"], ["·", "×"], [r"\cdot", r"\times"]),
    "in": (["in"], ["∈"], [r"\in"]),
    "Z": (["Z"], ["ℤ"], [r"\mathbb{Z}"]),
    "inf": (["inf", "oo"], ["∞"], [r"\infty"]),
}
ADJECTIVES = {">": ["positive", "strictly positive"], ">=": ["nonnegative", "non-negative"], "!=": ["nonzero"]}


class Writer:
    def __init__(self, random):
        self.random, self.pick = random, random.choice
        self.style = self.pick(STYLES)
        self.latex = self.style == "latex"

    def spell(self, key):
        return self.pick({**NAMES, **SIGNS}[key][STYLES.index(self.style)])

    def words(self, text):
        return [rf"\text{{ {text} }}"] if self.latex else text.split()

    def bracketed(self, tokens):
        pairs = [("(", ")"), (r"\left(", r"\right)"), (r"\bigl(", r"\bigr)")] if self.latex else [("(", ")")]
        opening, closing = self.pick(pairs)
        return [opening, *tokens, closing]

    def variable(self, name):
        return variable(name, integer=name == "n")

    def name(self):
        name = self.pick(list(NAMES))
        return self.variable(name), [self.spell(name)]

    def operand(self, depth):
        term, tokens = self.term(depth)
        return term, self.bracketed(tokens) if term.op in ("add", "mul", "div", "neg", "pow", "exp") else tokens

    def term(self, depth):
        """A term with a variable in it, so that the reader folds no numbers."""
        kind = self.pick(["name", "+", "-", "*", "multiple", "/", "^", "neg", "call", "abs"]) if depth else "name"
        if kind == "name":
            return self.name()
        (a, left), (b, right) = self.operand(depth - 1), self.operand(depth - 1)
        k = self.pick([2, 3, 7])
        if kind == "+":
            return a + b, [*left, "+", *right]
        if kind == "-":
            return a - b, [*left, self.spell("-"), *right]
        if kind == "*":
            return a * b, [*left, self.spell("*"), *right]
        if kind == "multiple":
            return number(k) * a, [str(k), *self.pick([[], [self.spell("*")]]), *left]
        if kind == "/":
            fraction = [self.pick([r"\frac", r"\tfrac"]), "{", *left, "}", "{", *right, "}"]
            return a / b, fraction if self.latex else [*left, "/", *right]
        if kind == "^":
            marks = {"text": [["^", str(k)], ["**", str(k)]], "unicode": [["⁰¹²³⁴⁵⁶⁷"[k]]]}
            return a**k, [*self.bracketed(left), *self.pick(marks.get(self.style, [["^", "{", str(k), "}"]]))]
        if kind == "neg":
            return -a, [self.spell("-"), *left]
        if kind == "abs":
            return apply("abs", a), [r"\lvert", *left, r"\rvert"] if self.latex else ["abs", "(", *left, ")"]
        function = self.pick(["log", "ln", "exp", "tanh"])
        return apply(function.replace("ln", "log"), a), ["\\" * self.latex + function, *self.bracketed(left)]

    def chain(self):
        left, tokens = self.term(2)
        relations = []
        steps, ops = self.pick([(1, [*SIGNS][:6]), (2, ["<", "<=", "=="]), (2, [">", ">=", "=="])])
        for step in range(steps):
            op, (right, written) = self.pick(ops), self.term(2)
            remark = r"\quad \text{(by concavity)} \\ &" if self.latex else " (by concavity)\n"
            line_break = [self.pick(["", r"\\ &" if self.latex else "\n", remark])] if step else []
            tokens += [*line_break, self.spell(op), *written]
            relations.append(apply(op, left, right))
            left = right
        return relations, tokens

    def condition(self, name):
        subject, written = self.variable(name), self.spell(name)
        op, bound = self.pick(list(ADJECTIVES)), self.pick([1, 2, 5])
        sign, bounded = [apply(op, subject, ZERO)], [apply(">=", subject, bound)]
        adjective, at_least = self.pick(ADJECTIVES[op]), [written, self.spell(">="), str(bound)]
        if name == "n":
            return self.pick(
                [
                    (bounded, [*self.words("integer"), *at_least]),
                    (bounded, [*at_least, ",", written, self.spell("in"), self.spell("Z")]),
                    (sign, [*self.words(f"{adjective} integers"), written]),
                    (sign, [written, *self.words(f"is a {adjective} integer")]),
                    ([], [written, *self.words("integer")]),
                ]
            )
        between = [apply("<", ZERO, subject), apply("<=", subject, bound)]
        return self.pick(
            [
                (bounded, at_least),
                (bounded, [*self.words("real"), *at_least]),
                (sign, [written, self.spell(op), "0"]),
                (sign, [written, *self.words(adjective)]),
                (between, ["0", self.spell("<"), written, self.spell("<="), str(bound)]),
                (between, [written, self.spell("in"), "(", "0", ",", str(bound), "]"]),
                (between[:1], [written, self.spell("in"), "(", "0", ",", self.spell("inf"), ")"]),
            ]
        )

    def statement(self):
        conclusions, claim = self.chain()
        if self.random.random() < 0.3:
            more, tokens = self.chain()
            conclusions, claim = conclusions + more, [*claim, *self.words("and"), *tokens]
        hypotheses, conditions = [], []
        for name in sorted({part.name for relation in conclusions for part in relation.variables}):
            if name == "n" or self.random.random() < 0.6:
                relations, tokens = self.condition(name)
                joints = [[","], [";"], self.words("and"), [",", *self.words("and for all")]]
                if conditions and conditions[-1].rstrip(" }").endswith("n"):  # "integers n, x > 0" is about both
                    joints = [self.words("and for all")]
                conditions += [*(self.pick(joints) if conditions else []), *tokens]
                hypotheses += relations
        return Statement(tuple(hypotheses), tuple(conclusions)), self.displayed(self.joined(claim, conditions))

    def joined(self, claim, conditions):
        if not conditions:
            return claim
        for_all = [r"\forall"] if self.latex else ["∀"]
        opening = self.pick([for_all, *map(self.words, ["for", "for all", "for every", "whenever", "where", "if"])])
        if self.random.random() < 0.3:
            return [*opening, *conditions, *self.pick([[":"], [",", *self.words("then")]]), *claim]
        spaces = [r"\quad", r"\\", "&&"] if self.latex else ["", "\n"]
        space = self.pick(spaces[:2] if opening[0] == r"\text{ whenever }" else spaces)
        return [*claim, *self.pick([[], [","]]), space, *opening, *conditions]

    def displayed(self, tokens):
        displays = [("$", "$"), (r"\[", r"\]"), (r"\begin{align*}", r"\end{align*}")] if self.latex else [("", "")]
        opening, closing = self.pick(displays)
        return [token for token in [opening, *tokens, self.pick(["", " ."]), closing] if token]
