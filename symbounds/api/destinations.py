"""Where figures and reports are to be written."""

from symbounds.plots.canvas import format_of
from symbounds.report.folders import check_folder
from symbounds.support.files import FilePath


def check_destination(*, figure: FilePath | None = None, report: FilePath | None = None) -> None:
    """Refuse, before a long run, a figure's name or a report's folder that would be refused after it.

    >>> check_destination(figure="bounds.pdf", report="out/report")
    """
    if figure is not None:
        format_of(figure)
    if report is not None:
        check_folder(report)
