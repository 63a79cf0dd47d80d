import pytest

from symbounds.kernel.errors import InputError, LimitError
from symbounds.support.records import check_record, standard_entries, within


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"id": "a", "wehre": "x > 0"}, "did you mean 'where'"),
        ({"id": "a", "where": ["x > 0", 1]}, "where = .* expected text in quotes, or a list"),
        ({"where": "x > 0"}, "'id' is missing"),
    ],
)
def test_a_fault_in_a_record_is_named(record, message):
    with pytest.raises(InputError, match=message):
        check_record(record, {"id": "text", "where": "texts"}, needed="id")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (["EPS", "ε"], "eps is given twice"),
        (["esp"], "did you mean 'eps'"),
        (["δ"], "unknown key 'δ'"),
        ([""], "unknown"),
    ],
)
def test_a_fault_in_a_key_is_named_however_it_is_spelled(keys, message):
    with pytest.raises(InputError, match=message):
        standard_entries([(key, 1) for key in keys], ["eps"], {"ε": "eps", "δ": "delta"})


def test_a_limit_stays_a_limit_when_it_is_given_its_place():
    with pytest.raises(LimitError, match=r"^a: b: too long$"), within("a"), within("b"):
        raise LimitError("too long")
