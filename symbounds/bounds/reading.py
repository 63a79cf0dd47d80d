"""From what a user gives, a formula or a name of the catalogue, to a bound."""

from __future__ import annotations

import re
from collections.abc import Mapping
from numbers import Number

from symbounds.bounds.bound import Bound
from symbounds.bounds.names import NAMES
from symbounds.bounds.written import Written
from symbounds.claims.definitions import Vocabulary, vocabulary
from symbounds.support.files import FilePath
from symbounds.support.messages import nearest_name
from symbounds.syntax.named import NAMED
from symbounds.syntax.names import GREEK
from symbounds.syntax.read.numbers import read_number
from symbounds.syntax.reader import Definition, listed_items, listed_names, read_definition
from symbounds.syntax.vocabulary import CONSTANTS, FUNCTIONS
from symbounds.syntax.write.text import to_text

_LONGEST_NAME = 60  # characters of a formula that stand for it in messages


def read_bound(
    text: object, where: object = (), integers: object = (), define: object = (), file: FilePath | None = None
) -> Bound:
    known, conditions, whole = vocabulary(NAMES, define, file), listed_items(where), listed_names(integers)
    if isinstance(text, str) and _is_meant_as_name(text.strip(), known.names, [*whole, *known.variables]):
        from symbounds.bounds.catalogue import bound

        text = bound(text.strip())
    if isinstance(text, Bound):
        if not conditions and set(whole) <= {name for name, part in text.variables.items() if part.op == "int"}:
            return text
        if not (whole or define or file or isinstance(text, Written)):
            return text.narrowed(conditions)
        conditions, text = [*text.conditions, *conditions], text.term
    read = _declared(_as_formula(text), conditions, whole, known)
    name = " ".join(text.split()) if isinstance(text, str) else to_text(read.body)
    return Written(read.body, read.domain, name if len(name) <= _LONGEST_NAME else "the formula", read.warnings)


def _as_formula(given: object) -> object:
    return read_number(given, "the formula") if isinstance(given, Number) else given


def _is_meant_as_name(text: str, names: Mapping[str, Definition], declared: list[str]) -> bool:
    """Whether the text is a name of the catalogue, or more likely a slip for one than a formula."""
    if not re.fullmatch(r"[A-Za-z][\w -]*", text, re.ASCII):
        return False
    joined = re.sub("[ -]", "_", text)
    if joined in names:
        return joined in NAMES and names[joined].is_built_in
    meaningful = {*GREEK, "eps", "epsilon", *CONSTANTS, *FUNCTIONS, *NAMED, *names, *declared}
    words = [word for word in re.findall(r"\w+", text) if re.match("[A-Za-z]{3}|eq", word)]
    if all(word in meaningful or word.partition("_")[0] in (*GREEK, "eps") for word in words):
        return False
    return joined == text or nearest_name(joined, NAMES, likeness=0.8) is not None


def _declared(text: object, where: list[object], integers: list[str], known: Vocabulary) -> Definition:
    """Read again until each variable that the claim file declares has brought its conditions."""
    used: list[str] = []
    while True:
        declared = [condition for name in used for condition in known.variables[name].where]
        whole = [*integers, *(name for name in used if known.variables[name].integer)]
        read = read_definition(text, where=[*declared, *where], integers=whole, names=known.names)
        occurring = {part.name for term in (read.body, *read.domain) for part in term.variables}
        if occurring & known.variables.keys() <= set(used):
            return read
        used = sorted(occurring & known.variables.keys() | set(used))
