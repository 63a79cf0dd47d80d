"""A counterexample's point as people and scripts see it: flat by name, or with its tables laid out."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence

from symbounds.kernel.terms import Statement, Term
from symbounds.sampling.models.grounding import all_parts, entry_name
from symbounds.syntax.probability import ALPHABET, CHANCE, OUTCOMES
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.text import to_text

Point = Mapping[Term, Term]
Index = tuple[int, ...]
_MOST_SHOWN = 16  # entries along one index; of more, the first few and the last are shown
_FIRST_SHOWN = 6


def _indices(key: Term) -> Index:
    return tuple(int(index.value) for index in key.args[1:])


def shown_values(point: Point) -> dict[Term, Term]:
    """Variables, then the chances of the outcomes, then the other tables. The tables show the hidden sizes."""
    tables = {key.args[0] for key in point if key.args}
    hidden = {OUTCOMES} if CHANCE in tables else set()
    hidden |= {ALPHABET} if tables else set()

    def place(key: Term) -> tuple[int, str, Index]:
        return (1 + (key.args[0] is not CHANCE), key.args[0].name, _indices(key)) if key.args else (0, key.name, ())

    return {key: point[key] for key in sorted(point.keys() - hidden, key=place)}


def flat_witness(point: Point) -> dict[str, str]:
    exact = shown_values(point).items()
    return {entry_name(key): str(value.value) if value.op == "num" else to_text(value) for key, value in exact}


def hidden_sizes(keys: Collection[Term], statement: Statement) -> dict[Term, int]:
    """The sizes that a flat witness leaves out, as its distributions and its chances show them."""
    sizes = {}
    for size in (OUTCOMES, ALPHABET):
        own = (part for part in all_parts(*statement.hypotheses) if part.op == "sum" and part.args[1] is size)
        summed = {part.body.args[0] for part in own if part.body is not None and part.body.op == "at"}
        if indices := [_indices(key)[0] for key in keys if key.args and key.args[0] in summed]:
            sizes[size] = max(indices)
    return sizes


def plain_values(point: Point) -> dict[Term, Term]:
    return {key: value for key, value in shown_values(point).items() if not key.args}


def _tables(point: Point) -> dict[Term, dict[Index, Term]]:
    tables: dict[Term, dict[Index, Term]] = {}
    for key, value in shown_values(point).items():
        if key.args:
            tables.setdefault(key.args[0], {})[_indices(key)] = value
    return tables


def _abridged(indices: Sequence[Index]) -> list[Index | None]:
    return [*indices] if len(indices) <= _MOST_SHOWN else [*indices[:_FIRST_SHOWN], None, *indices[-2:]]


def point_text(point: Point, *, tables: bool = True) -> str:
    """On one line. A table is written as the list of its entries, with their range where that is not plain."""
    texts = [f"{key.name} = {to_text(value)}" for key, value in plain_values(point).items()]
    for table, entries in _tables(point).items() if tables else ():
        indices = list(entries)
        if len(indices[0]) > 1 or indices[-1][0] - indices[0][0] >= len(indices):
            name = "{}[{}] = {}".format
            texts += [
                name(table.name, ",".join(map(str, index)), to_text(entries[index])) if index else "…"
                for index in _abridged(indices)
            ]
        else:
            span = "" if indices[0] == (1,) and len(indices) <= _MOST_SHOWN else f"[{indices[0][0]}..{indices[-1][0]}]"
            values = ", ".join(to_text(entries[index]) if index else "…" for index in _abridged(indices))
            texts.append(f"{table.name}{span} = ({values})")
    return ", ".join(texts)


def point_tables(point: Point) -> list[b.Block]:
    """Sequences stand side by side, a row for each index. A table of several indices has a column for each last one."""
    tables = _tables(point)
    sequences = {table: entries for table, entries in tables.items() if table.value == 1}
    blocks: list[b.Block] = []
    for heading, group in _groups(point, sequences):
        indices = sorted({index for table in group for index in tables[table]})
        rows = [
            [str(index[0]), *(tables[table].get(index, "") for table in group)] if index else ["⋮"] * (1 + len(group))
            for index in _abridged(indices)
        ]
        blocks.append(_table([heading, *(table.name for table in group)], rows))
    return blocks + [_matrix(table, entries) for table, entries in tables.items() if table not in sequences]


def _groups(point: Point, sequences: Mapping[Term, Mapping[Index, Term]]) -> Iterator[tuple[str, list[Term]]]:
    outcomes = sequences.get(CHANCE, {}).keys() if OUTCOMES in point else None
    if random := [table for table, entries in sequences.items() if entries.keys() == outcomes]:
        yield "outcome", random
    if others := [table for table in sequences if table not in random]:
        yield "symbol" if ALPHABET in point else "index", others


def _matrix(table: Term, entries: Mapping[Index, Term]) -> b.Table:
    starts, lasts = (_abridged(sorted({index[part] for index in entries})) for part in (slice(-1), slice(-1, None)))
    rows: list[list[b.Words]] = [
        [f"{table.name}[{','.join(map(str, start))},·]" if start else "⋮"]
        + [entries.get(start + last, "") if start and last else "…" for last in lasts]
        for start in starts
    ]
    return _table(["", *(str(last[0]) if last else "…" for last in lasts)], rows)


def _table(headings: Sequence[str], rows: Sequence[Sequence[b.Words]]) -> b.Table:
    return b.Table([headings], rows, numeric=range(len(headings)))
