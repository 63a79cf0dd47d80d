"""A report to send: LaTeX and HTML, with the certificates beside them."""

from __future__ import annotations

from importlib import import_module
from importlib.metadata import version
from operator import methodcaller
from pathlib import Path

from symbounds.claims.results import Verification
from symbounds.kernel.errors import InputError
from symbounds.plots.canvas import FAILED_FIGURE, MAX_TASK_SECONDS
from symbounds.report.folders import check_folder, write_folder
from symbounds.report.ledger import LedgerSections
from symbounds.report.paper import extreme_regimes, figures, simplified_bounds
from symbounds.support.files import FilePath
from symbounds.support.messages import quoted
from symbounds.support.progress import Progress, unwatched
from symbounds.support.workers import run_all
from symbounds.syntax.write.documents.blocks import Document, Section, shortened
from symbounds.syntax.write.documents.html import html_document
from symbounds.syntax.write.documents.latex import latex_document
from symbounds.syntax.write.latex import ALPHABET_SIZE

_TITLE_LENGTH = 400
_DRAWING = ("matplotlib.figure", "matplotlib.backends.backend_pdf", "matplotlib.backends.backend_svg")


def write_report(
    verification: Verification,
    folder: FilePath,
    *,
    title: str | None = None,
    paper: bool = False,
    full: bool = False,
    progress: Progress = unwatched,
) -> list[Path]:
    """Write what ``verify`` found as report.tex and report.html, and return their paths, then those of the other files.

    ``paper`` adds the catalogue's bounds: simplified, in extreme regimes, and drawn. ``full`` prints the routine steps
    of proofs too. If anything fails, the files that were in the folder stay as they were.

    >>> from tempfile import TemporaryDirectory
    >>> from symbounds import Claim, verify
    >>> with TemporaryDirectory() as folder:
    ...     [path.name for path in write_report(verify(Claim("square", "x^2 >= 0")), folder)]
    ['report.tex', 'report.html', 'square.json']
    """
    if not isinstance(verification, Verification):
        raise InputError(f"verification = {quoted(verification)} is not allowed: it must be what verify returns")
    place = check_folder(folder)
    symbols = ALPHABET_SIZE if paper else {}
    ledger = LedgerSections(verification, symbols, full=full)
    extras = (figures, extreme_regimes, simplified_bounds) if paper else ()
    entries, sections, total = [], [], len(verification.results) + len(extras)
    for result in verification:
        entries.append(ledger.entry(result))
        progress(len(entries), total)
    for extra in extras:
        sections.append(extra())
        progress(len(entries) + len(sections), total)
    document = Document(
        shortened(str(title or verification.title or "Claims"), _TITLE_LENGTH),
        f"Checked by symbounds {version('symbounds')}: {verification.summary()}.",
        [*ledger.opening(), Section("The claims", entries), *sections, ledger.checking(), *ledger.appendix()],
        symbols,
    )
    files = _typeset(document, progress)
    files |= {name: certificate.to_json().encode() for name, certificate in ledger.certificates.items()}
    write_folder(place, files)
    return [place / name for name in files]


def _typeset(document: Document, progress: Progress) -> dict[str, bytes]:
    pictures = document.pictures
    encode = methodcaller("encoded", "pdf", "svg")
    charts = [picture.chart for picture in pictures]
    for module in _DRAWING if charts else ():
        import_module(module)  # once, rather than in every worker
    drawn = list(run_all(encode, charts, timeout=MAX_TASK_SECONDS, failing=FAILED_FIGURE, progress=progress))
    printed = {picture.file: pdf for picture, (pdf, _) in zip(pictures, drawn, strict=True)}
    embedded = {picture.name: svg for picture, (_, svg) in zip(pictures, drawn, strict=True)}
    texts = {"report.tex": latex_document(document), "report.html": html_document(document, embedded)}
    return {name: text.encode(errors="replace") for name, text in texts.items()} | printed
