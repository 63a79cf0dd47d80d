"""Users' words in error messages: quoted safely, and with the name that was most likely meant."""

from __future__ import annotations

import difflib
from collections.abc import Iterable

from symbounds.kernel.errors import InputError

_MAX_LISTED = 12
_MAX_QUOTED = 60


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
