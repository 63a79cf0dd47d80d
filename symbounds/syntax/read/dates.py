"""Dates, which spreadsheets make of fractions, and which arithmetic would turn into some other number."""

import re

_DAY = r"(?:0?[1-9]|[12][0-9]|3[01])"  # or a month
_PADDED = r"0[1-9]"
_FULL_YEAR = r"(?:19|2[0-9])[0-9]{2}"
_YEAR = rf"(?:{_FULL_YEAR}|[0-9]{{2}})"
_MONTH = r"(?:jan|f[eé][bv]|m[aä]r|mrz|a[pbv]r|ma[yi]|ju[ni]|jul|a[uo][gû]|sep|o[ck]t|nov|d[eéi][cz]|ene)[^\W\d]*\.?"
_TIME = r"(?:[ T,]+[0-9]{1,2}:[0-9]{2}.*)?"
_DATE = re.compile(
    rf"""(?:
        {_DAY}(?P<a>[-/.−–])[ ]?{_DAY}(?P=a)[ ]?{_YEAR}\.? | {_YEAR}(?P<b>[-/.−–])[ ]?{_DAY}(?P=b)[ ]?{_DAY}\.?
        | {_DAY}[ ](?P<c>[-/])[ ]{_DAY}[ ](?P=c)[ ]{_FULL_YEAR} | {_FULL_YEAR}[ ](?P<d>[-/])[ ]{_DAY}[ ](?P=d)[ ]{_DAY}
        # Of two parts, only what nobody writes for a fraction, a difference or a decimal.
        | {_PADDED}[-/](?:{_DAY}|{_YEAR}) | (?:{_DAY}|{_FULL_YEAR})[-/]{_PADDED} | {_PADDED}\.(?:{_YEAR})
        | {_DAY}\.[ ]?{_DAY}\. | {_FULL_YEAR}-1[0-2] | {_DAY}-{_FULL_YEAR}
        | [0-9]{{1,4}}[-/. ]*{_MONTH}(?:[-/, ]*[0-9]{{1,4}})? | {_MONTH}[-/ ]+[0-9]{{1,4}}(?:[-/, ]+{_YEAR})?
        | (?:[0-9]{{1,4}}[ ]?[年月日년월일][ ]?){{2,3}}
    ){_TIME}""",
    re.VERBOSE | re.IGNORECASE,
)
_DAY_AND_MONTH = re.compile(rf"{_DAY}-{_DAY}")
DATE_ADVICE = "this is a date, which a spreadsheet may have made of a fraction; write a decimal, or 1/2 in a text cell"


def is_date(text: str, *, in_cell: bool = False) -> bool:
    """Whether text spells a date. In a spreadsheet's cell, so does 3-1.

    >>> [is_date(text) for text in ("1/2/2026", "2026-01-02", "2-Jan", "1/2", "1/2026", "1/2/3")]
    [True, True, True, False, False, False]
    """
    return bool(_DATE.fullmatch(text) or (in_cell and _DAY_AND_MONTH.fullmatch(text)))
