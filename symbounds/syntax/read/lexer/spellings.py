"""The ways in which people write each symbol, in plain text, Unicode and LaTeX. Data for the tokenizer."""

from __future__ import annotations


def _standard(spellings: dict[str, str]) -> dict[str, str]:
    return {spelling: standard for standard, others in spellings.items() for spelling in others.split()}


RELATION_SPELLINGS = _standard(
    {
        "<": r"< \lt ＜",
        "<=": r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq",
        ">": r"> \gt ＞",
        ">=": r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
        "==": r"== =",
        "!=": r"!= ≠ \ne \neq \not=",
    }
)

# A "gap" is wide space or a new line: it may break a formula, or part two of them.
SYMBOLS = _standard(
    {
        "+": "+",
        "-": "- − – ‐ ‑",
        "*": r"* · ⋅ × ∗ ∙ \cdot \times \ast",
        "/": r"/ ÷ ∕ ⁄ \div \slash",
        "^": "^ ** ˆ",
        "_": "_",
        "!": "!",
        "(": r"( \lparen",
        ")": r") \rparen",
        "[": r"[ \lbrack",
        "]": r"] \rbrack",
        "{": "{",
        "}": "}",
        r"\{": r"\{ \lbrace",
        r"\}": r"\} \rbrace",
        "|": r"| ∣ \vert",
        r"\lvert": r"\lvert",
        r"\rvert": r"\rvert",
        "⌊": r"⌊ \lfloor",
        "⌋": r"⌋ \rfloor",
        "⌈": r"⌈ \lceil",
        "⌉": r"⌉ \rceil",
        ",": ", ;",
        ".": ".",
        ":": r": \colon",
        ":=": r":= ≔ ≜ \triangleq \coloneqq",
        "&": "&",
        "frac": r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac",
        "binom": r"\binom \tbinom \dbinom",
        "over": r"\over",
        "choose": r"\choose",
        "sqrt": r"\sqrt",
        "√": "√ ∛ ∜",
        "indicator": "𝟙 𝟏 𝕀",
        "infinity": r"∞ \infty",
        "dots": r"... … \dots \ldots \cdots \dotsc",
        "in": r"∈ \in",
        "and": r"&& ∧ \land \wedge",
        "for": r"∀ \forall",
        "exists": r"∃ \exists",
        "gap": r"\quad \qquad \\ $ \[ \] \( \)",
    }
)

BRACKETS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\lvert": r"\rvert", "⌊": "⌋", "⌈": "⌉", "cases": "endcases"}

KEYWORDS = _standard(
    {
        "and": "and",
        "for": "for forall where when whenever if with given",
        "exists": "exists",
        "in": "in",
        "otherwise": "otherwise else",
        "infinity": "inf infinity oo",
        "indicator": "indicator",
    }
)

NUMBER_SETS = {"ℝ": "R", "ℤ": "Z", "ℕ": "N"}
ACCENTS = _standard({"hat": r"\hat \widehat", "bar": r"\bar \overline", "tilde": r"\tilde \widetilde"})
SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈⁱʲᵏᵐⁿᵖʳˢᵗˣʸᶻᴺᵋ", "0123456789+-()abcdijkmnprstxyzNε", strict=True))
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉ₐₑᵢⱼₖₘₙₚₛₜₓ", "0123456789aeijkmnpstx", strict=True))

# Things that people do write, with what to tell them.
REFUSED = _standard(
    {
        "a claim has no implications; give the assumption as a condition": r"=> ==> -> ⇒ ⟹ → \implies \Rightarrow",
        "alternatives can't be stated; check each of them, or use min or max": r"or ∨ \lor \vee",
        "negation can't be stated; reverse the relation": r"not ¬ \neg \lnot \not ≰ ≱ ≮ ≯ \nleq \ngeq \nless \ngtr",
        "write != for 'not equal', or \\ne in LaTeX": "<> /= =/=",
        "derivatives are not supported; write the result": r"∂ ∇ \partial \nabla \dot \ddot",
        "write a - b*floor(a/b) for a remainder": r"\bmod \pmod \mod",
        "this bar is known only in probability; add a condition such as 'X, Y random'": r"\mid \middle",
        "this is no exact relation; state the constant": (
            r"<< >> ≪ ≫ ≈ ≲ ≳ ∼ ≃ ≅ ≍ ∝ \ll \gg \approx \sim \lesssim \gtrsim \simeq \cong \asymp \propto \lessapprox"
        ),
        "norms are not supported; use a variable, or add 'P, Q distributions'": r"‖ \| \Vert \lVert \rVert",
        "integrals are not supported; write a closed form": r"∫ \int",
        "this stands for two claims; check each sign": r"± ∓ +/- -/+ \pm \mp",
        "write floor(a/b) for integer division": "//",
        "'%' is ambiguous; write 5/100, or a - b*floor(a/b)": r"% \%",
        "the double factorial is not supported; for a factorial twice, write (n!)!": "!!",
        "text may hold one name, or begin with 'for', 'if', 'and' or 'otherwise'": r"\text \textrm \mbox",
        r"a set can't be part of a claim, except for its size, as in |\mathcal{Z}|": r"\mathcal",
        "write <= for 'at most'": "=<",
    }
)
