"""Names: one spelling for each variable."""

from __future__ import annotations

import re
import unicodedata

_GREEK_COMMANDS = """
    alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega
    varepsilon vartheta varrho varphi ell Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
"""
# The letters that LaTeX has a command for.
GREEK = frozenset(_GREEK_COMMANDS.split())


def letter_name(character: str) -> str | None:
    """The name of a Greek letter, in any of its Unicode forms: "alpha" for α, "Delta" for Δ."""
    if character == "ℓ":
        return "ell"
    if "PI SYMBOL" in unicodedata.name(character, ""):  # ϖ is never the constant
        return None
    words = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "").replace("LAMDA", "LAMBDA").split()
    if len(words) != 4 or words[0] != "GREEK":
        return None
    name = words[3].capitalize() if words[1] == "CAPITAL" else words[3].lower()
    return name if name in GREEK else None


def canonical_name(name: str) -> str:
    r"""The one name that ``ε``, ``\varepsilon`` and ``epsilon`` share, and likewise for other variables.

    >>> canonical_name(r"\varepsilon_{0}"), canonical_name("λ"), canonical_name(r"|\mathcal{Z}|")
    ('eps_0', 'lambda', 'Z')
    """
    stem, _, subscript = name.strip().removeprefix(r"|\mathcal{").removesuffix("}|").partition("_")
    stem = stem.removeprefix("\\")
    if len(stem) == 1:
        stem = letter_name(stem) or stem
    if stem in ("epsilon", "varepsilon"):
        stem = "eps"
    if subscript.startswith("{") and subscript.endswith("}") and subscript[1:-1].isalnum():
        subscript = subscript[1:-1]
    return f"{stem}_{subscript}" if "_" in name else stem


def is_word(subscript: str) -> bool:
    """Whether a subscript is a label, as that of x_max is, whatever letters are indices."""
    return subscript not in GREEK and bool(re.fullmatch("(?=.*[aeouAEOU]|min$|inf$|init$|mid$)[A-Za-z]{3,}", subscript))
