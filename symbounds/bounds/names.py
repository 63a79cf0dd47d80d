"""The catalogue's names, for the reader of claims. Asking whether a name is one of them doesn't load SymPy."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symbounds.syntax.reader import Definition

_NAMES = (
    *("types", "claim1", "claim2"),
    *("prop1", "prop2", "prop2_t", "prop3_t", "prop4_t", "theorem4", "theorem5", "theorem6"),
    *("theorem8", "theorem8_claim2", "theorem9", "group_privacy", "log_outputs", "finite_output"),
    *("per_record", "type_entropy"),
    *("ball_r", "ball", "ball_sum", "binary_exact"),
    *("ball_zcdp", "radius_zcdp", "per_record_zcdp", "ball_approx"),
    *("eq4", "lemma7", "gen_expected", "gen_absolute", "eq3", "gen_tail", "gen_bounded_loss"),
    *("gen_bounded_approx", "gen_bounded_gdp"),
)


class _Names(Mapping[str, "Definition"]):
    def __getitem__(self, name: str) -> Definition:
        if name not in _NAMES:
            raise KeyError(name)
        from symbounds.bounds.catalogue import CATALOGUE

        return CATALOGUE[name].definition()

    def __contains__(self, name: object) -> bool:
        return name in _NAMES

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


NAMES: Mapping[str, Definition] = _Names()
