"""Two seeded properties: a statement is read however it is phrased, and each of its tokens counts."""

import re
from random import Random

import pytest

from symbounds.kernel.errors import InputError
from symbounds.syntax.reader import read_statement
from tests.helpers import SEEDS
from tests.syntax.read.phrasing import Writer

pytestmark = pytest.mark.fuzz

# Deleting one of these changes no meaning: spacing, punctuation, and words that only make a sentence flow.
IDLE = re.compile(
    r"[\s.,;$&]*|\\quad|\\\\.*|\\[\[\]]|\\(begin|end).*|.*concavity.*|all|every|strictly|is|a|(\\text\{ )?real( \})?",
    re.DOTALL,
)
PRODUCT_SIGNS = ("*", "·", "×", r"\cdot", r"\times")
INSERTED = [
    *["x", "z", "2", "0", "-", "/", "^", "!", "(", ")", "[", "]", "|", "<", "=", ">=", "~", "'", "_", "?", "#", "@"],
    *["not", "or", "some", "no", "odd", "large", "negative", "unless", "exists", "log", "¬", "±", "√", "²", "∃"],
]


def phrasings(seed, count):
    random = Random(seed)
    return [Writer(random).statement() for _ in range(count)]


def reading(tokens):
    try:
        return read_statement(" ".join(tokens))
    except InputError:
        return None


@pytest.mark.parametrize("seed", SEEDS)
def test_a_statement_is_read_however_it_is_phrased(seed):
    for statement, tokens in phrasings(seed, 150):
        assert read_statement(" ".join(tokens)) == statement, " ".join(tokens)


def is_one_of_two_joints(tokens, place):
    """In "and for all" either word would do."""
    return "and for" in (" ".join(tokens[place : place + 2]), " ".join(tokens[place - 1 : place + 1])) or (
        "and for" in tokens[place] or "then" in tokens[place]
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_deleting_a_token_changes_the_statement_or_is_refused(seed):
    for statement, tokens in phrasings(seed, 15):
        for place, token in enumerate(tokens):
            is_shared = len(token) > 3 and token in tokens[place + 3 : place + 4]  # "x nonzero, y nonzero"
            if not (
                IDLE.fullmatch(token) or token in PRODUCT_SIGNS or is_shared or is_one_of_two_joints(tokens, place)
            ):
                damaged = tokens[:place] + tokens[place + 1 :]
                assert reading(damaged) != statement, f"{token} is lost from {' '.join(tokens)}"


@pytest.mark.parametrize("seed", SEEDS)
def test_inserting_a_token_changes_the_statement_or_is_refused(seed):
    random = Random(seed)
    for statement, tokens in phrasings(seed, 30):
        for _ in range(20):
            place, token = random.randint(0, len(tokens)), random.choice(INSERTED)
            damaged = [*tokens[:place], token, *tokens[place:]]
            is_space = token == "~" and any("\\" in part or "$" in part for part in tokens)
            assert is_space or reading(damaged) != statement, f"{token} is ignored in {' '.join(damaged)}"
