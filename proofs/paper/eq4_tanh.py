"""The second inequality of equation (4)."""

from symbounds import Claim, Inequality

CLAIMS = [
    Claim(
        "eq4-tanh",
        "u * tanh(u/2) <= u",
        where="u >= 0",
        also=[Inequality("eq4 <= d * eps", name="at-distance")],
        title="The bound with tanh is at most the plain one",
        source="equation (4)",
    ),
]
