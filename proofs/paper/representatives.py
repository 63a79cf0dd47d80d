"""The representative sets of Appendices C, D, E and H."""

from fractions import Fraction
from typing import Any, NamedTuple

from hypothesis import strategies as st

from symbounds import Claim, Property, bound, exact
from symbounds.mechanisms import Cover, cover, type_probability, types
from symbounds.mechanisms.strategies import distributions, sizes

from ..specimens import CASES, Comparisons, Distribution

SPREAD = "sqrt(N*log(N))"


class Grid(NamedTuple):
    N: int
    Z: int
    t: int
    prior: Distribution | None = None

    def cover(self, theorem: str, *, printed: bool = False) -> Cover:
        return cover(theorem, N=self.N, Z=self.Z, t=self.t, prior=self.prior, printed=printed)

    def formula(self, text: str) -> Any:
        return exact(text, N=self.N, Z=self.Z, t=self.t)


@st.composite
def typical_grids(draw: st.DrawFn) -> Grid:
    N, Z = draw(sizes(max_types=45).filter(lambda size: size[0] >= 2))
    t = draw(st.integers(1, N + 1).filter(lambda t: bound("theorem6").applies(N=N, t=t)))
    return Grid(N, Z, t, draw(distributions(Z)))


def centres_fit(case: dict[str, int]) -> Comparisons:
    for centre in cover("theorem4", **case, printed=True).representatives:
        yield sum(centre[:-1]), "<=", case["N"]


def two_cells(case: Grid) -> Comparisons:
    yield len(case.cover("theorem6", printed=True).representatives), ">=", min(case.t, 2)


def typical_cells(case: Grid) -> Comparisons:
    grid = case.cover("theorem6")
    yield grid.radius, "<=", case.formula(f"Z*{SPREAD}/t")
    yield len(grid.representatives), "<=", case.formula("min(t^Z, Z*t^(Z - 1))")
    typical = sum(type_probability(dataset, prior=case.prior) for dataset in grid.covered)
    yield 1 - typical, "<=", case.formula("2*Z/N^2")


def hoeffding(case: Grid) -> Comparisons:
    """At the width t/N, so that the edge of the typical set passes through types."""
    prior, width = case.prior or (), Fraction(case.t, case.N)
    atypical = sum(
        type_probability(dataset, prior=prior)
        for dataset in types(N=case.N, Z=case.Z)
        if any(abs(Fraction(count, case.N) - share) > width for count, share in zip(dataset, prior, strict=True))
    )
    yield atypical, "<=", case.formula("2*Z*exp(-2*N*(t/N)^2)")


CLAIMS = [
    Claim(
        "representatives-valid",
        tests=[
            Property(
                "The first k counts of a centre sum to at most N", centres_fit, examples=[{"N": 2, "Z": 4, "t": 1}]
            )
        ],
        expect="refuted",
        repair="cover-repaired",
        title="The centres of the cubes are data sets",
        source="the construction before Theorem 4",
        note="At N = 2, Z = 4, t = 1 the centre has the counts (1, 1, 1): three records.",
    ),
    Claim(
        "eq22",
        tests=[Property("P(atypical) ≤ 2Z exp(−2Nη²)", hoeffding, strategy=typical_grids, cases=CASES)],
        title="The chance of an atypical data set",
        source="Appendix E, equation (22)",
    ),
    Claim(
        "cover-typical",
        tests=[
            Property("(24), (26), (27) and P(atypical) ≤ 2Z/N²", typical_cells, strategy=typical_grids, cases=CASES)
        ],
        title="One type from each occupied cell covers the typical set",
        source="Appendix E",
        note="The paper takes each cell's centre, which need not be a data set; any type of the cell is as near.",
    ),
    Claim(
        "appendix-e-two-cells",
        tests=[Property("M ≥ 2 for t ≥ 2", two_cells, examples=[Grid(2, 2, 2, (Fraction(1), Fraction(0)))])],
        expect="refuted",
        repair="theorem6",
        title="For t ≥ 2, typical types occupy at least two cells",
        source="Appendix E, after equation (25)",
        note="If the prior is a point mass, only one type is typical.",
    ),
]
