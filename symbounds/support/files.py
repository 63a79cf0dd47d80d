"""Reading and writing users' files. Whatever goes wrong becomes one line that names the file."""

import errno
import json
import os
import re
import secrets
import shutil
import sys
import tomllib
from collections.abc import Container
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeAlias

from symbounds.kernel.errors import InputError, LimitError
from symbounds.support.escapes import refuse_eaten_toml
from symbounds.support.messages import quoted

FilePath: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 100_000_000
MAX_TOML_BYTES = 5_000_000
MAX_KEY_PARTS = 100
# tomllib's memory grows with the square of the length of a dotted key.
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+[\w"'-]++[ \t]*+){{{MAX_KEY_PARTS}}}""")
_STORAGE_FAULTS = ("ENOSPC", "EDQUOT", "EFBIG", "EIO")


class StorageError(InputError):
    """A file could not be written because the disk is full or failing, rather than because of its name."""


def read_text(path: FilePath, *, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a file of at most ``limit`` bytes, with no byte-order mark and with ``\\n`` for every line end."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"can't read {path}: {_cause(error)}") from None
    except TypeError:
        raise InputError(f"expected the path of a file, not {type(path).__name__}") from None
    if len(data) > limit:
        raise LimitError(f"{path} is larger than the limit of {limit / 1e6:g} MB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")  # what Excel's plain "CSV" is
    if "\0" in text:
        raise InputError(f"{path} is not a text file; save it as UTF-8 text (from a spreadsheet, as CSV)")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: FilePath, *, prose: Container[str] = (), ignored: Container[str] = ()) -> dict[str, Any]:
    """A TOML document. Its floats are Decimals, so that 0.1 stays a tenth.

    LaTeX that lost a backslash is refused: less readily under the keys of ``prose``, and never under ``ignored``.
    """
    text = read_text(path, limit=MAX_TOML_BYTES)
    if _LONG_KEY.search(text):
        raise LimitError(f"{path}: a key may have {MAX_KEY_PARTS} dotted parts at most")
    try:
        document = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        advice = "; put LaTeX in 'single quotes'" if re.search("Unescaped|Invalid hex", str(error)) else ""
        place = re.search(r"at line (\d+)", str(error))
        line = ", in " + quoted(text.split("\n")[int(place[1]) - 1]) if place else ""
        raise InputError(f"{path} is not valid TOML: {error}{line}{advice}") from None
    except (RecursionError, ValueError, ArithmeticError):
        raise LimitError(f"{path} is nested too deeply, or has a number that is too long") from None
    refuse_eaten_toml(text, str(path), prose=prose, ignored=ignored)
    return document


def write_atomically(path: FilePath, data: str | bytes) -> None:
    """Write a whole file or leave the old one, creating folders as needed. Text is written as UTF-8."""
    content = data.encode() if isinstance(data, str) else data
    try:
        if (descriptor := _open_descriptor(path)) is not None:
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
            with open(descriptor, "wb", closefd=False) as file:
                file.write(content)
        elif os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(content)  # a pipe or a device must be written to, not replaced
        else:
            _replace(Path(os.path.realpath(path)), content)
    except (OSError, ValueError) as error:
        kind = StorageError if is_storage_fault(error) else InputError
        raise kind(f"can't write {path}: {_cause(error)}") from None


def is_storage_fault(error: Exception) -> bool:
    """Whether the disk is full or failing. ``tempfile`` says so in its own words, once every folder has refused."""
    if not isinstance(error, OSError):
        return False
    return errno.errorcode.get(error.errno or 0) in _STORAGE_FAULTS or "No usable temporary" in str(error)


def _open_descriptor(path: FilePath) -> int | None:
    """The stream that the path names, as /dev/stdout does. To replace its file would lose all else that goes there."""
    named = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d{1,9})", os.fspath(path))
    for descriptor in [int(named[1])] if named else [1, 2]:
        with suppress(OSError):
            if os.path.samestat(status := os.stat(path), os.fstat(descriptor)) and status.st_ino:  # 0: not known
                return descriptor
    return None


def _replace(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes(content)
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
