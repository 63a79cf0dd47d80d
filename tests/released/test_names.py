"""Every name of release 0.1.0 can still be imported from the same place, and called in the same ways."""

import hashlib
from importlib import import_module

import pytest

from tests.released.surface import FROZEN, describe, imported, losses, record

NAMES = record("names")


@pytest.mark.parametrize("path", NAMES["objects"])
def test_a_name_has_lost_nothing(path):
    assert list(losses(NAMES["objects"][path], describe(imported(path)))) == []


@pytest.mark.parametrize("module", NAMES["exports"])
def test_a_star_import_has_lost_nothing(module):
    assert set(NAMES["exports"][module]) <= set(import_module(module).__all__)


def released(a, /, b, c=1, *, d, e=None): ...


@pytest.mark.parametrize(
    ("today", "loss"),
    [
        (lambda x, b, c=1, f=2, d=0, *, e=None, g=3: 0, None),
        (lambda a, b, c=1, *, d: 0, "e is gone"),
        (lambda a, b, f=2, c=1, *, d, e=None: 0, "c has moved"),
        (lambda a, b, *, c=1, d, e=None: 0, "c has become KEYWORD_ONLY"),
        (lambda a, b, /, c=1, *, d, e=None: 0, "b has become POSITIONAL_ONLY"),
        (lambda a, b, c, *, d, e=None: 0, "c has lost its default"),
        (lambda a, b, c=2, *, d, e=None: 0, "the default of c was 1, and is 2"),
        (lambda a, b, c=1, *, d, e=None, f: 0, "f is new, and required"),
        (7, "can't be called"),
    ],
)
def test_additions_pass_and_each_kind_of_loss_is_seen(today, loss):
    assert list(losses(describe(released), describe(today))) == ([loss] if loss else [])


def test_the_frozen_files_are_untouched():
    lines = (FROZEN / "SHA256SUMS").read_text(encoding="utf-8").splitlines()
    sums = {name: digest for digest, name in map(str.split, lines)}
    assert [name for name in sums if hashlib.sha256((FROZEN / name).read_bytes()).hexdigest() != sums[name]] == []
