import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbounds import InputError, LimitError
from symbounds.mechanisms import (
    Mechanism,
    distance,
    exponential_mechanism,
    noisy_argmax,
    randomised_response,
    release_type,
    truncated_geometric,
    type_probability,
    types,
)
from symbounds.mechanisms.strategies import distributions, losses, mechanisms, private_mechanisms, sizes

STANDARD = [truncated_geometric, randomised_response, exponential_mechanism, noisy_argmax]
COIN = Mechanism({(0, 1): ["3/4", "1/4"], (1, 0): ["1/4", "3/4"]})


def counts(records, Z):
    return tuple(Counter(records)[symbol] for symbol in range(Z))


def joint_law(mechanism, prior):
    """Over ordered data sets, so that nothing here relies on the library's handling of types."""
    for records in product(range(mechanism.Z), repeat=mechanism.N):
        weight = math.prod(prior[symbol] for symbol in records)
        for output, chance in enumerate(mechanism[counts(records, mechanism.Z)]):
            if weight * chance:
                yield records, output, weight, chance


@pytest.mark.parametrize(("N", "Z"), [(1, 2), (1, 5), (4, 2), (3, 3), (3, 4)])
def test_types_are_all_the_multisets_in_order(N, Z):
    assert list(types(N=N, Z=Z)) == sorted({counts(records, Z) for records in product(range(Z), repeat=N)})
    assert sum(type_probability(dataset) for dataset in types(N=N, Z=Z)) == 1


@given(mechanisms())
def test_eps_is_the_largest_ratio_between_neighbours(mechanism):
    pairs = [
        sorted(pair)
        for first, second in combinations(mechanism.types, 2)
        if distance(first, second) == 1
        for pair in zip(mechanism[first], mechanism[second], strict=True)
    ]
    expected = max(high / low if low else math.inf for low, high in pairs if high)
    assert mechanism.exp_eps() == expected
    assert float(mechanism.eps()) == pytest.approx(math.log(expected), abs=1e-15)
    likelier, rarer, output = mechanism.least_private()
    top, bottom = (mechanism[dataset][mechanism.outputs.index(output)] for dataset in (likelier, rarer))
    assert distance(likelier, rarer) == 1
    assert bottom == 0 < top if expected == math.inf else top == bottom * expected


@given(st.data())
def test_information_and_gen_agree_with_sums_over_ordered_data_sets(data):
    mechanism = data.draw(mechanisms(max_types=7))
    prior, loss = data.draw(distributions(mechanism.Z)), data.draw(losses(mechanism))
    marginal, gaps, law = Counter(), Counter(), list(joint_law(mechanism, prior))
    for records, output, weight, chance in law:
        marginal[output] += weight * chance
        risk = sum(share * value for share, value in zip(prior, loss[output], strict=True))
        gaps[risk - sum(loss[output][symbol] for symbol in records) / mechanism.N] += weight * chance
    information = sum(weight * chance * math.log(chance / marginal[output]) for _, output, weight, chance in law)
    assert float(mechanism.information(prior=prior)) == pytest.approx(information, abs=1e-12)
    gen = mechanism.generalization(loss, prior=prior)
    assert gen.distribution == gaps
    assert gen.mean == sum(gap * chance for gap, chance in gaps.items())
    assert gen.tail("1/4") == sum(chance for gap, chance in gaps.items() if abs(gap) >= Fraction(1, 4))


def test_information_keeps_its_digits_when_it_is_tiny():
    information = randomised_response(N=1, eps="1e-100").information(digits=10)
    assert str(information) == "1.250000000e-201"


def test_a_constant_mechanism_has_exact_zeros():
    constant = Mechanism(dict.fromkeys(types(N=2, Z=2), ("1/3", "2/3")))
    assert [constant.eps().exact, constant.leakage().exact, constant.information().exact] == [0, 0, 0]


def test_leakage_counts_only_the_types_that_the_prior_can_give():
    assert release_type(N=2, Z=3).exp_leakage(prior=[0.5, 0.5, 0]) == 3


def test_divergence_to_a_mixture():
    centre = COIN.mixture(COIN.types)
    assert float(COIN.divergence((0, 1), centre)) == pytest.approx(0.75 * math.log(1.5) + 0.25 * math.log(0.5))
    assert float(COIN.radius(COIN[0, 1])) == pytest.approx(math.log(3) / 2)
    assert str(COIN.radius([1, 0])) == "inf"


@pytest.mark.parametrize("build", STANDARD)
@pytest.mark.parametrize(("N", "Z"), [(1, 2), (4, 2), (3, 3), (2, 4)])
def test_standard_mechanisms_are_private(build, N, Z):
    assert 1 < build(N=N, Z=Z, eps="log(9/4)").exp_eps() <= Fraction(9, 4)
    assert build(N=N, Z=Z, eps=0.5).eps(digits=40).upper <= 0.5
    assert build(N=N, Z=Z, eps=0).exp_eps() == 1


@pytest.mark.parametrize("eps", ["1e-50", "0.1", "30"])
def test_an_irrational_ratio_is_matched_to_18_digits(eps):
    assert Fraction(truncated_geometric(N=2, eps=eps).eps(digits=18).text()) == Fraction(eps)


def test_randomised_response_reports_each_record_by_itself():
    law = Counter()
    for reports in product(range(3), repeat=3):
        law[counts(reports, 3)] += math.prod(Fraction(1 + (a == b), 4) for a, b in zip(reports, (0, 0, 2), strict=True))
    mechanism = randomised_response(N=3, Z=3, eps="log(2)")
    assert dict(zip(mechanism.outputs, mechanism[2, 0, 1], strict=True)) == law


def test_noisy_argmax_shares_ties_equally():
    noise, wins = truncated_geometric(N=3, eps="log(2)"), [0, 0, 0]
    for noisy in product(range(4), repeat=3):
        chance = math.prod(noise[true, 3 - true][seen] for true, seen in zip((2, 0, 1), noisy, strict=True))
        for symbol in range(3):
            wins[symbol] += chance * (noisy[symbol] == max(noisy)) / noisy.count(max(noisy))
    assert list(noisy_argmax(N=3, Z=3, eps="log(4)")[2, 0, 1]) == wins


def test_composition_and_post_processing():
    twice = COIN.compose(COIN)
    assert twice.exp_eps() == 9
    assert twice.post_process(lambda pair: pair[0]) == COIN
    assert COIN.post_process([["1/2", "1/2"], [0, 1]])[0, 1] == (Fraction(3, 8), Fraction(5, 8))


@given(private_mechanisms(eps="log(3/2)"))
def test_generated_mechanisms_are_private(mechanism):
    assert mechanism.exp_eps() <= Fraction(3, 2)


@settings(max_examples=5)
@given(private_mechanisms(eps=0))
def test_generated_mechanisms_can_be_perfectly_private(mechanism):
    assert mechanism.exp_eps() == 1


def test_displays():
    assert eval(repr(COIN)) == COIN
    assert "&lt;b&gt;" in Mechanism({(0, 1): [1], (1, 0): [1]}, outputs=["<b>"])._repr_html_()
    assert repr(release_type(N=30, Z=2)) == "<Mechanism: N=30, Z=2, 31 types, 31 outputs>"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Mechanism([[1]]), "must map each type"),
        (lambda: Mechanism({(0, 1): [1]}), r"no row for the type '\(1, 0\)'"),
        (lambda: Mechanism({(0, 1): [1], (2, 0): [1]}), "differ in N"),
        (lambda: Mechanism({(0, 1): [1], (1, 0): [0.5, 0.5]}), "2 outputs"),
        (lambda: Mechanism({(0, 1): [1], (1, 0): [0.9]}), "rescale=True"),
        (lambda: Mechanism({(0, 1): [2, -1], (1, 0): [1, 0]}), "negative"),
        (lambda: Mechanism({(0, 1): [1], (1, 0): [1]}, outputs="ab,c"), "1 different names"),
        (lambda: COIN[1, 1], "sum to N = 1"),
        (lambda: COIN.information(prior="0.5,0.4"), "sums to '9/10'"),
        (lambda: COIN.information(prior=[1]), "must have 2"),
        (lambda: COIN.generalization([[0, 1]]), "2 rows"),
        (lambda: COIN.compose(release_type(N=2, Z=2)), "N = 1 and Z = 2"),
        (lambda: COIN.post_process([[1]]), "2 rows"),
        (lambda: truncated_geometric(N=2.5, eps=1), "N = '2.5'"),
        (lambda: truncated_geometric(N=2, eps=-1), "eps = -1"),
        (lambda: distance((1, 0), (1, 1)), "as many records"),
        (lambda: sizes(N=50), "max_types"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: types(N="1e30", Z="1e30"),
        lambda: release_type(N=5000, Z=2),
        lambda: type_probability((10**9, 10**9)),
        lambda: truncated_geometric(N=1000, eps=0.1),
        lambda: truncated_geometric(N=2, eps="1e9"),
    ],
)
def test_limits(call):
    with pytest.raises(LimitError, match="limit"):
        call()
