"""The rules of the house: small files, small folders, and tests that lie where their subject does."""

import tomllib
from collections import Counter

from tests.helpers import ROOT

MAX_LINES = 450
MAX_FILES = 22
PACKAGES = {"symbounds": "symbounds", "proofs": "symbounds_proofs"}
SOURCES = [path.relative_to(ROOT) for folder in PACKAGES for path in (ROOT / folder).rglob("*.py")]


def test_no_source_file_is_long():
    lengths = {path: len((ROOT / path).read_bytes().splitlines()) for path in SOURCES}
    assert {path: length for path, length in lengths.items() if length > MAX_LINES} == {}


def test_no_folder_is_crowded():
    counts = Counter(path.parent for path in SOURCES if path.stem != "__init__")
    assert {folder: count for folder, count in counts.items() if count > MAX_FILES} == {}


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join([PACKAGES[path.parts[0]], *path.parts[1:-1]]) for path in SOURCES}


def test_each_folder_of_tests_mirrors_one_of_the_source():
    folders = {path.parent.relative_to(ROOT / "tests") for path in (ROOT / "tests").glob("*/**/test_*.py")}
    mirrors = {folder for folder in folders if folder.parts[0] not in ("proofs", "released")}
    assert [folder for folder in mirrors if not (ROOT / "symbounds" / folder).is_dir()] == []
