"""Tables for notebooks."""

from collections.abc import Iterable
from html import escape


def html_table(caption: str, header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """
    >>> html_table("a < b", [], [["&"]])
    '<table><caption>a &lt; b</caption><thead><tr></tr></thead><tbody><tr><td>&amp;</td></tr></tbody></table>'
    """
    body = "".join(_row("td", cells) for cells in rows)
    return (
        f"<table><caption>{escape(caption)}</caption><thead>{_row('th', header)}</thead><tbody>{body}</tbody></table>"
    )


def _row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"
