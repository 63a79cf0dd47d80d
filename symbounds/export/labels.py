"""The names that steps carry, most of them in guided proofs. They guide the explanation; the kernel ignores them."""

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
    SUMS = "step with sums"
    STANDARD = "standard lemma"  # one about every sum, which an explanation cites and does not prove
    CITED = "cited lemma"  # the same, as an author's step
    LOCAL = "local lemma"  # the space keeps it apart from every id
