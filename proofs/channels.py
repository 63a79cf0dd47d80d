"""How the ledger states a result about every algorithm, and the real mechanisms that the statement is tested on.

An algorithm is a channel: ``c[s,w]`` is the chance of output w in 1..W on row s in 1..M. Chances may be 0.
Under ``TYPES`` the rows are the types of N records over Z symbols, each once and in any order. Row s has ``n[s,a]``
records of symbol a, and lies at distance ``d[s,u]`` from row u. ``p[s]`` is the chance of row s.

A result that needs no counting is stated for any rows and any table d, and assumes ``GROUP_PRIVACY`` of them.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from hypothesis import strategies as st

from symbounds import Claim, exact
from symbounds.mechanisms import Mechanism, distance, type_probability
from symbounds.mechanisms.strategies import distributions, mechanisms, private_mechanisms

Model: TypeAlias = dict[str, Any]

MOST_TYPES = 6  # in a model; the kernel works out every term of every condition

CHANNEL = (
    "M >= 1",
    "W >= 1",
    "all(c[s,w] >= 0, (w, 1, W), (s, 1, M))",
    "all(sum(c[s,w], (w, 1, W)) == 1, (s, 1, M))",
)
# The rows are types, no two are the same, and each has all its neighbours among them: so none is missing.
TYPES = (
    "N >= 1",
    "Z >= 2",
    "M >= 1",
    "all(n[s,a] >= 0, (a, 1, Z), (s, 1, M))",
    "all(sum(n[s,a], (a, 1, Z)) == N, (s, 1, M))",
    "all(2*d[s,u] == sum(abs(n[s,a] - n[u,a]), (a, 1, Z)), (u, 1, M), (s, 1, M))",
    "all(sum(indicator(d[s,u] == 0), (u, 1, M)) == 1, (s, 1, M))",
    "all(sum(indicator(d[s,u] == 1), (u, 1, M)) == (Z - 1)*sum(indicator(n[s,a] > 0), (a, 1, Z)), (s, 1, M))",
)
NEIGHBOURS = "all(indicator(d[s,u] == 1)*c[s,w] <= exp(eps)*c[u,w], (w, 1, W), (u, 1, M), (s, 1, M))"
GROUP_PRIVACY = "all(c[s,w] <= exp(eps*d[s,u])*c[u,w], (w, 1, W), (u, 1, M), (s, 1, M))"
ALGORITHM = (*TYPES, *CHANNEL[1:])
PRIVATE_ALGORITHM = (*ALGORITHM, "eps > 0", NEIGHBOURS)
PRIOR = ("all(p[s] >= 0, (s, 1, M))", "sum(p[s], (s, 1, M)) == 1")
# Records are drawn independently, symbol a with chance P[a].
INDEPENDENT = (
    *PRIOR,
    "all(P[a] >= 0, (a, 1, Z))",
    "sum(P[a], (a, 1, Z)) == 1",
    "all(p[s] == N!*prod(P[a]^n[s,a]/n[s,a]!, (a, 1, Z)), (s, 1, M))",
)
INTEGERS = ("N", "Z", "M", "W", "n", "d")


def divergence(first: str, second: str) -> str:
    """KL between two formulas in the output w. To prove a bound on it is also to prove it finite."""
    return f"sum(if({first} > 0, {first}*log({first}/({second})), 0), (w, 1, W))"


def radius(centre: str) -> str:
    """The greatest divergence of a row from a formula in the output w."""
    return f"max({divergence('c[s,w]', centre)}, (s, 1, M))"


MARGINAL = "sum(p[u]*c[u,w], (u, 1, M))"
DEFINE = {
    "k": "Z - 1",
    "exp_leakage": "sum(max(c[s,w], (s, 1, M)), (w, 1, W))",
    "leakage": "log(exp_leakage)",
    "information": f"sum(if(p[s]*c[s,w] > 0, p[s]*c[s,w]*log(c[s,w]/{MARGINAL}), 0), (s, 1, M), (w, 1, W))",
}


def about_channels(
    id: str, statement: object, *, integers: Sequence[str] = (), define: Mapping[str, str] | None = None, **record: Any
) -> Claim:
    """A claim in these terms. ``integers`` and ``define`` add to those above."""
    return Claim(id, statement, integers=(*INTEGERS, *integers), define={**DEFINE, **(define or {})}, **record)


def model_of(mechanism: Mechanism, prior: Sequence[Fraction]) -> Model:
    """The tables of a mechanism, with the least ε that it has. The mechanism itself is there for covers to use."""
    rows, ratio = mechanism.types, mechanism.exp_eps()
    return {
        "mechanism": mechanism,
        "N": mechanism.N,
        "Z": mechanism.Z,
        "M": len(rows),
        "W": len(mechanism.outputs),
        "n": rows,
        "d": [[distance(row, other) for other in rows] for row in rows],
        "c": [mechanism[row] for row in rows],
        "P": prior,
        "p": [type_probability(row, prior=prior) for row in rows],
        **({"eps": exact("log(x)", x=ratio)} if isinstance(ratio, Fraction) else {}),
    }


@st.composite
def _with_prior(draw: st.DrawFn, source: st.SearchStrategy[Mechanism]) -> Model:
    mechanism = draw(source)
    return model_of(mechanism, draw(distributions(mechanism.Z)))


def channels(**options: Any) -> st.SearchStrategy[Model]:
    """Models of ``ALGORITHM`` and ``INDEPENDENT``, some with impossible outputs."""
    return _with_prior(mechanisms(**{"max_types": MOST_TYPES, **options}))


def private_channels(**options: Any) -> st.SearchStrategy[Model]:
    """Models of ``PRIVATE_ALGORITHM`` and ``INDEPENDENT``."""
    source = private_mechanisms(**{"max_types": MOST_TYPES, **options})
    return _with_prior(source.filter(lambda mechanism: mechanism.exp_eps() > 1))


@st.composite
def choosing(draw: st.DrawFn, /, models: st.SearchStrategy[Model], **ranges: tuple[int, str]) -> Model:
    """With more integers: ``t=(1, "N")`` lies between 1 and the model's N."""
    model = draw(models)
    return model | {name: draw(st.integers(low, model[high])) for name, (low, high) in ranges.items()}


def adding(models: st.SearchStrategy[Model], more: Callable[[Model], Model]) -> st.SearchStrategy[Model]:
    """With values that are worked out from each model, such as a cover."""
    return models.map(lambda model: model | more(model))
