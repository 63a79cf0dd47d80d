"""Names that a user gives to formulas: written out as "h(u) := …", or taken from a claim file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from symbounds.claims.files import Variable, read_claim_file
from symbounds.claims.reading import with_definitions
from symbounds.kernel.errors import InputError
from symbounds.support.files import FilePath
from symbounds.support.messages import quoted
from symbounds.support.records import within
from symbounds.syntax.reader import Definition

_DEFINING_SIGN = re.compile(r":=|≔|≜|\\coloneqq\b|\\triangleq\b|(?<![<>!=])=(?!=)")


class Vocabulary(NamedTuple):
    """The formulas that have names, and what a claim file declares of its variables."""

    names: Mapping[str, Definition]
    variables: Mapping[str, Variable]


def vocabulary(names: Mapping[str, Definition], define: object = (), file: FilePath | None = None) -> Vocabulary:
    """The names given, then those of a claim file, then those of ``define``. A later one may use or hide an earlier."""
    variables: Mapping[str, Variable] = {}
    if file is not None:
        if Path(file).suffix.lower() == ".py":
            raise InputError(f"definitions are read from a TOML claim file, and {file} is Python")
        stored = read_claim_file(file, needs_claims=False)
        with within(str(file)):
            names, variables = with_definitions(stored.definitions, names), stored.variables
    own = _by_head(define)
    return Vocabulary(with_definitions(own, names) if own else names, variables)


def _by_head(define: object) -> Mapping[str, object]:
    if isinstance(define, Mapping):
        return define
    items = define if isinstance(define, Iterable) and not isinstance(define, str) else [define]
    formulas = {}
    for item in () if define is None else items:
        head, *rest = _DEFINING_SIGN.split(item.strip().strip("$"), maxsplit=1) if isinstance(item, str) else [""]
        if not rest:
            raise InputError(f"{quoted(item)} is not a definition: write one such as 'h(u) := (1+u)*log(1+u) - u'")
        head = head.replace(r"\left(", "(").replace(r"\right)", ")").strip()
        if head in formulas:
            raise InputError(f"{head} is defined twice")
        formulas[head] = rest[0]
    return formulas
