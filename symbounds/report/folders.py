"""Writing a set of files into a folder, all or none, beside whatever else is there."""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from symbounds.kernel.errors import InputError
from symbounds.support.files import FilePath, read_text
from symbounds.support.messages import quoted

MANIFEST = "report.sha256"  # in the form that `sha256sum --check` reads
_SUBFOLDERS = ("certificates", "figures")


def check_folder(folder: FilePath) -> Path:
    """Refuse a folder that can't be made, before any work is done."""
    if not isinstance(folder, str | os.PathLike) or "\0" in str(folder):
        raise InputError(f"folder = {quoted(folder)} is not allowed: it must be the path of a folder")
    path = Path(folder)
    nearest = next(each for each in (path, *path.absolute().parents) if os.path.lexists(each))
    if not os.path.isdir(nearest):
        raise InputError(f"can't write a report into {folder}: {nearest} is not a folder")
    return path


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Put the files in place, and take away those of an earlier report that are unchanged and no longer belong."""
    manifest = "".join(f"{_listing(name, content)}\n" for name, content in sorted(files.items()))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".draft-") as drafts:
            _swap(folder, Path(drafts), {**files, MANIFEST: manifest.encode()})
    except OSError as error:
        raise InputError(f"can't write a report into {folder}: {(error.strerror or str(error)).lower()}") from None


def _swap(folder: Path, drafts: Path, files: Mapping[str, bytes]) -> None:
    """Everything is written out before anything is moved, and each move is undone if a later one fails."""
    for place, (name, content) in enumerate(files.items()):
        if (folder / name).is_dir():
            raise InputError(f"can't write {folder / name}: it is a folder")
        (drafts / f"new{place}").write_bytes(content)
    with ExitStack() as undo:
        for place, stale in enumerate(_leftovers(folder, files)):
            undo.callback(os.replace, stale.replace(drafts / f"stale{place}"), stale)
        for place, name in enumerate(files):
            target = folder / name
            target.parent.mkdir(exist_ok=True)
            if os.path.lexists(target):
                undo.callback(os.replace, shutil.copy2(target, drafts / f"old{place}", follow_symlinks=False), target)
            else:
                undo.callback(target.unlink, missing_ok=True)
            (drafts / f"new{place}").replace(target)
        undo.pop_all()


def _leftovers(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """The manifest only vouches for files found here: no path is ever taken from it."""
    listed: set[str] = set()
    with suppress(InputError):
        listed = set(read_text(folder / MANIFEST).splitlines())
    names = {line.partition("  ")[2] for line in listed} - files.keys()
    found = {f"{part}/{path.name}": path for part in _SUBFOLDERS for path in (folder / part).glob("*")}
    old = {name: path for name, path in found.items() if name in names and path.is_file()}
    return [path for name, path in old.items() if _listing(name, path.read_bytes()) in listed]


def _listing(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()}  {name}"
