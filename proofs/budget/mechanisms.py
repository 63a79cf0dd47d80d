"""What the flashcards say of every private algorithm, held against real ones. Each ε is compared as e^ε, exactly."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from hypothesis import strategies as st

from symbounds import Claim, Property
from symbounds.mechanisms import Mechanism
from symbounds.mechanisms.strategies import distributions, private_mechanisms, sizes

Comparison: TypeAlias = tuple[object, str, object]
Pair: TypeAlias = tuple[Mechanism, Mechanism]
Processed: TypeAlias = tuple[Mechanism, Sequence[Sequence[Fraction]]]


@st.composite
def pairs(draw: st.DrawFn) -> Pair:
    N, Z = draw(sizes(max_types=6))
    return draw(private_mechanisms(N=N, Z=Z)), draw(private_mechanisms(N=N, Z=Z))


@st.composite
def processed(draw: st.DrawFn) -> Processed:
    mechanism, rows = draw(private_mechanisms(max_types=10)), distributions(draw(st.integers(1, 4)))
    return mechanism, [draw(rows) for _ in mechanism.outputs]


def epsilons_add_at_most(pair: Pair) -> Comparison:
    first, second = pair
    return first.compose(second).exp_eps(), "<=", first.exp_eps() * second.exp_eps()


def a_repeat_doubles_epsilon(mechanism: Mechanism) -> Comparison:
    return mechanism.compose(mechanism).exp_eps(), "==", mechanism.exp_eps() ** 2


def processing_costs_nothing(case: Processed) -> Comparison:
    mechanism, channel = case
    return mechanism.post_process(channel).exp_eps(), "<=", mechanism.exp_eps()


CLAIMS = [
    Claim(
        "card-composition",
        tests=[
            Property("ε of two releases <= ε₁ + ε₂", epsilons_add_at_most, strategy=pairs, cases=50),
            Property(
                "ε of a release made twice == 2ε",
                a_repeat_doubles_epsilon,
                strategy=private_mechanisms(max_types=6),
                cases=25,
            ),
        ],
        title="Two releases together cost at most the sum of their ε",
        source="flashcards: composing releases",
    ),
    Claim(
        "card-post-processing",
        tests=[Property("ε after any channel <= ε before it", processing_costs_nothing, strategy=processed)],
        title="Post-processing never raises ε",
        source="flashcards: post-processing",
    ),
]
