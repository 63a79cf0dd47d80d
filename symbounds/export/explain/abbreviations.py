"""A letter for each long term that recurs in an explanation, and for each variable that a search named with primes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, count

from symbounds.export.explain.lines import Line, listed, terms_in, with_terms
from symbounds.export.explain.sums import renamed
from symbounds.export.explain.tidying import is_notation, with_parts
from symbounds.kernel.terms import Statement, Term, apply, body_at, kind, variable
from symbounds.syntax.write.documents.blocks import Spliced

_SHORTEST = 9  # parts of a term that may get a letter
_LEAST_SAVING = 18  # in parts, over all its uses but one
_MOST_LETTERS = 40


def abbreviated(lines: Sequence[Line], statement: Statement) -> Iterator[Line]:
    taken = _names_in(lines, statement)
    own = {*statement.variables, *statement.exists}
    found = dict.fromkeys(x for line in lines for term in terms_in(line) for x in sorted(term.variables, key=str))
    primed = [x for x in found if x.op == "real" and x.name.endswith("'") and x not in own]
    plain = {x: _letter("srzy", taken) for x in primed}
    lines = [renamed(line, plain) for line in lines]
    # A term in a lemma's own variables would mean nothing where its letter is used again.
    worthy = _worth_a_letter([term for line in lines for term in terms_in(line)], own)
    letters: dict[Term, Term] = {}
    for line in lines:
        definitions = []
        for part in (part for term in terms_in(line) for part in _parts(term) if part in worthy):
            if part not in letters:
                shortened = _with_letters(part, letters)
                letters[part] = _letter("STUVW" if part.body is not None else "ABCDGKLM", taken)
                definitions.append(apply("==", letters[part], shortened))
        if definitions:
            yield Line(line.depth, ("Write ", *listed(definitions, "; "), "."))
        yield with_terms(line, partial(_with_letters, letters=letters)) if letters else line


def _inner(term: Term) -> Sequence[Term]:
    if is_notation(term) or term.op == "at":
        return ()
    return term.args if term.body is None else [body_at(term, variable(f"index {term.nesting}", integer=True))]


def _parts(term: Term) -> Iterator[Term]:
    """Those that are printed as themselves, innermost first."""
    if term.size >= _SHORTEST or term.nesting:
        for inner in _inner(term):
            yield from _parts(inner)
        yield term


def _with_letters(term: Term, letters: Mapping[Term, Term]) -> Term:
    if term in letters or not _inner(term):
        return letters.get(term, term)
    return with_parts(term, partial(_with_letters, letters=letters))


def _worth_a_letter(terms: Sequence[Term], own: set[Term]) -> set[Term]:
    """Sums come first, since they are the quantities of an argument; then whatever saves most."""
    chosen: set[Term] = set()
    while len(chosen) < _MOST_LETTERS:
        savings = _savings(terms, chosen)
        eligible = [
            term
            for term, saving in savings.items()
            if saving >= _LEAST_SAVING and term.variables <= own and kind(term) == "v" and term.op != "neg"
        ]
        if not eligible:
            break
        chosen.add(max(eligible, key=lambda term: (term.body is not None, savings[term], term.order)))
    return chosen


def _savings(terms: Iterable[Term], chosen: set[Term]) -> dict[Term, int]:
    @cache
    def length(term: Term) -> int:
        if term in chosen or is_notation(term):
            return 1 if term in chosen else 3
        return (1 if term.body is None else _SHORTEST) + sum(map(length, _inner(term)))

    uses = Counter[Term]()
    pending = [*terms, *(inner for term in chosen for inner in _inner(term))]
    while pending:
        if length(term := pending.pop()) >= _SHORTEST:
            uses[term] += 1
            pending += _inner(term)
    return {term: (times - 1) * length(term) for term, times in uses.items()}


def _names_in(lines: Sequence[Line], statement: Statement) -> set[str]:
    formulas = [statement, *(part for line in lines for part in line.parts if isinstance(part, Statement))]
    variables = [x for formula in formulas for x in (*formula.variables, *formula.exists)]
    variables += [x for line in lines for term in terms_in(line) for x in term.variables]
    spliced = [part for line in lines for part in line.parts if isinstance(part, Spliced)]
    return {x.name for x in variables} | {part[0] for part in spliced}


def _letter(choices: str, taken: set[str]) -> Term:
    names = chain(choices, (f"{choices[0]}_{n}" for n in count(1)))
    taken.add(name := next(name for name in names if name not in taken))
    return variable(name)
