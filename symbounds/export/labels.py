"""The names that a guided proof gives to its author's steps. They guide the explanation; the kernel ignores them."""

from enum import StrEnum


class Label(StrEnum):
    HAVE = "have"
    SUFFICES = "suffices"
    CHAIN = "chain"
    LINK = "link"
    LOGS = "logs"
    LOGS_OF_FACT = "logs of a fact"
    END = "end"
    CASES = "cases"
    REWRITE = "rewrite"
    INDUCTION = "induction"
    LOCAL = "local lemma"  # the space keeps it apart from every id
