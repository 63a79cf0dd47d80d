"""Records in users' files. Every key is checked, so that a misspelt one can't silently drop what it says."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from symbounds.kernel.errors import InputError, LimitError
from symbounds.support.messages import quoted, unknown_name

_KINDS = {
    "integer": "a whole number",
    "boolean": "true or false",
    "text": "text in quotes",
    "texts": "text in quotes, or a list of texts",
    "table": "a table",
    "tables": "a list of tables, each headed with double brackets",
    "values": "a table of numbers or formulas, such as { x = '1/3' }",
}


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put the place of a fault in the input before its message."""
    try:
        yield
    except InputError as error:
        raise (LimitError if isinstance(error, LimitError) else InputError)(f"{place}: {error}") from None


def check_record(record: Mapping[str, Any], kinds: Mapping[str, str], needed: str = "") -> None:
    """Each key must be one of ``kinds``, to the letter, and hold that kind of value."""
    for key, value in record.items():
        if key not in kinds:
            raise unknown_name("key", key, kinds)
        if not is_of_kind(kinds[key], value):
            raise InputError(f"{key} = {quoted(value)}: expected {_KINDS[kinds[key]]}")
    if needed and needed not in record:
        raise InputError(f"the key {needed!r} is missing")


def is_of_kind(kind: str, value: Any) -> bool:
    if kind == "values":
        return isinstance(value, dict) and all(type(item) in (str, int, Decimal) for item in value.values())
    if kind in ("texts", "tables") and isinstance(value, list):
        return all(is_of_kind(kind.removesuffix("s"), item) for item in value)
    return type(value) is {"integer": int, "boolean": bool, "text": str, "texts": str, "table": dict}.get(kind)


def standard_entries(
    given: Iterable[tuple[str, Any]], keys: Collection[str], spellings: Mapping[str, str] = {}, ignored: str = ""
) -> dict[str, Any]:
    """The entries under their ``keys``, from any case or other spelling. Only ``ignored`` may be repeated.

    >>> standard_entries([("n", 5), ("Epsilon", 1), ("note", "")], ["N", "eps"], {"epsilon": "eps"}, ignored="note")
    {'N': 5, 'eps': 1}
    """
    known = [*keys, ignored] if ignored else keys
    standard = {key.casefold(): key for key in known} | dict(spellings)
    entries = {}
    for spelled, entry in given:
        key = standard.get(spelled.casefold())
        if key is None or key not in known:
            raise unknown_name("key", spelled, known)
        if key in entries:
            raise InputError(f"{key} is given twice")
        if key != ignored:
            entries[key] = entry
    return entries
