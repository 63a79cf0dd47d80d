from decimal import Decimal

import pytest

from symbounds import InputError, LimitError
from symbounds.support.files import read_text, read_toml, write_atomically


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_toml_keeps_decimals_exact_in_any_encoding(tmp_path, encoding):
    write_atomically(tmp_path / "a.toml", 'name = "ε"\r\nx = 1e-400'.encode(encoding))
    assert read_toml(tmp_path / "a.toml") == {"name": "ε", "x": Decimal("1e-400")}


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("x = ", InputError),
        ("x = " + "[" * 50_000, LimitError),
        ("x" + ".y" * 50_000 + " = 1", LimitError),
        ("x = " + "9" * 5000, LimitError),
        ("x = 1e" + "9" * 30, LimitError),
    ],
    ids=["cut short", "nested", "dotted", "long integer", "long exponent"],
)
def test_bad_toml_is_refused_by_name(tmp_path, text, error):
    write_atomically(tmp_path / "a.toml", text)
    with pytest.raises(error, match=r"a\.toml"):
        read_toml(tmp_path / "a.toml")


def test_unreadable_files_are_named(tmp_path):
    with pytest.raises(InputError, match="missing: no such file"):
        read_text(tmp_path / "missing")
    write_atomically(tmp_path / "long", "12345")
    with pytest.raises(LimitError):
        read_text(tmp_path / "long", limit=4)


def test_writing_replaces_the_file_and_leaves_no_draft(tmp_path):
    target = tmp_path / "new" / "file"
    write_atomically(target, "old")
    write_atomically(target, "new")
    assert [path.read_text() for path in target.parent.iterdir()] == ["new"]
    with pytest.raises(InputError, match="can't write"):
        write_atomically(target.parent, "text")
