"""Names: one spelling for each variable, and the message for a name that is not known."""

from __future__ import annotations

import difflib
import unicodedata
from collections.abc import Iterable

from symbounds.kernel.errors import InputError

_GREEK_COMMANDS = """
    alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega
    varepsilon vartheta varrho varphi ell Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
"""
# The letters that LaTeX has a command for.
GREEK = frozenset(_GREEK_COMMANDS.split())
_MAX_LISTED = 12
_MAX_QUOTED = 60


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


def quoted(value: object) -> str:
    """A user's value, short enough for a message of one line."""
    try:
        text = str(value)
    except ValueError:  # Python won't print a very long integer
        return "a very long number"
    text = text if len(text) <= _MAX_QUOTED else text[:_MAX_QUOTED] + "…"
    return "'" + "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text) + "'"


def nearest_name(name: str, known: Iterable[str], *, likeness: float = 0.6) -> str | None:
    """The known name that was most likely meant, if any is close."""
    by_lower_case = {candidate.lower(): candidate for candidate in reversed(list(known))}
    close = difflib.get_close_matches(name[:_MAX_QUOTED].lower(), by_lower_case, n=1, cutoff=likeness)
    return by_lower_case[close[0]] if close else None


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among those known.

    >>> print(unknown_name("bound", "theorm4", ["theorem4", "prop1"]))
    unknown bound 'theorm4'; did you mean 'theorem4'? (known: theorem4, prop1)
    """
    names = list(known)
    nearest = nearest_name(str(name), names)
    message = f"unknown {kind} {quoted(name)}" + (f"; did you mean '{nearest}'?" if nearest else "")
    listed = ", ".join(names[:_MAX_LISTED]) + (", …" if len(names) > _MAX_LISTED else "")
    return InputError(f"{message} (known: {listed or 'none'})")
