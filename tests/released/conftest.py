import shutil

import pytest

from tests.released.surface import FROZEN

collect_ignore = ["frozen"]  # the claim files and modules there are data for these tests


@pytest.fixture
def in_a_copy(tmp_path, monkeypatch):
    """Work beside a copy of the frozen examples, so that nothing can write to them."""
    shutil.copytree(FROZEN / "examples", tmp_path / "examples")
    shutil.copy(FROZEN / "mechanism.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
