"""The ball bounds on leakage, which are not in the paper. notes/ball-bound.md has the proofs in prose."""

from symbounds import Claim, GuidedProof, Property, bound
from symbounds.mechanisms import truncated_geometric, worst_case

from ..channels import (
    CHANNEL,
    GROUP_PRIVACY,
    PRIVATE_ALGORITHM,
    Model,
    about_channels,
    adding,
    choosing,
    private_channels,
)
from ..paper.moves import leakage_is_defined
from ..specimens import CASES, Comparisons, Specimen, private
from .balls import ball_about, pascal, shells

BEST_R = "min(N, floor(k/(exp(eps) - 1)))"
ALL_CHANCES = "sum(sum(c[s,w], (s, 1, M)), (w, 1, W))"


def weight_about(row: str) -> str:
    return f"sum(exp(-eps*d[{row},s]), (s, 1, M))"


def least_weight(model: Model) -> Model:
    decay = 1 / model["mechanism"].exp_eps()
    return {"G": min(sum(decay**distance for distance in row) for row in model["d"])}


def worst_below_ball_sum(case: tuple[int, int, str]) -> Comparisons:
    N, Z, eps = case
    yield worst_case(N=N, Z=Z, eps=eps).upper, "<=", bound("ball_sum").evaluate(N=N, Z=Z, eps=eps)


def below_binary_exact(case: Specimen) -> Comparisons:
    yield case.leakage(), "<=", case.formula("binary_exact")
    geometric = Specimen(truncated_geometric(N=case.mechanism.N, eps=case.formula("eps")))
    yield geometric.leakage(), "==", case.formula("binary_exact")


def count_all_chances(p: GuidedProof) -> None:
    """Know that the rows' chances add up to M."""
    rows = p.have(f"{ALL_CHANCES} == M")
    rows.swap(ALL_CHANCES)
    rows.termwise("row")


def by_the_likeliest_row(p: GuidedProof) -> None:
    leakage_is_defined(p)
    count_all_chances(p)
    peaks = p.have(f"G*exp_leakage <= {ALL_CHANCES}")
    peaks.termwise("v")
    peaks.attained("max(c[s,v], (s, 1, M))", at="top")
    spread = peaks.have(f"c[top,v]*{weight_about('top')} <= sum(c[s,v], (s, 1, M))")
    spread.termwise("i")
    spread.instance(GROUP_PRIVACY, "top", "i", "v")
    peaks.instance(CHANNEL[2], "top", "v")
    peaks.have(f"G*c[top,v] <= c[top,v]*{weight_about('top')}")


def by_parts(p: GuidedProof) -> None:
    """Summation by parts: each step outwards adds a multiple of a ball's size to both sides."""

    def excess(r: str) -> str:
        return f"sum(indicator(d[i,s] <= {r})*(exp(-eps*d[i,s]) - exp(-eps*({r}))), (s, 1, M))"

    def of_a_vertex(r: str) -> str:
        return f"{shells(r)} - exp(-eps*({r}))*binomial({r} + k, k)"

    sizes = f"all({ball_about('i', 'j')} >= binomial(j + k, k), (j, 0, N))"
    summed = p.lemma(
        f"{weight_about('i')} >= {shells('N')}",
        where=["N >= 1", "Z >= 2", "eps > 0", sizes],
        integers="N, Z, M, i, d",
    )
    inner = summed.have(f"{excess('N')} >= {of_a_vertex('N')}")
    base, step = inner.induction("N", start=0)
    base.have(f"{excess('0')} >= 0").termwise("x", over=(1, "M"))
    step.let(drop="exp(-eps*m) - exp(-eps*(m + 1))")
    wider = step.have(f"{excess('m + 1')} >= {excess('m')} + drop*{ball_about('i', 'm')}")
    wider.termwise("x")
    _, edge, _ = wider.cases("d[i,x] <= m", "d[i,x] <= m + 1")
    edge.rewrite("d[i,x] == m + 1")
    step.instance(sizes, "m")
    step.rewrite(pascal("m"))
    step.have("drop >= 0")
    step.have(f"drop*{ball_about('i', 'm')} >= drop*binomial(m + k, k)")
    outer = summed.have(f"{weight_about('i')} >= {excess('N')} + exp(-eps*N)*{ball_about('i', 'N')}")
    outer.termwise("x")
    outer.cases("d[i,x] <= N")
    summed.instance(sizes, "N")
    summed.have(f"exp(-eps*N)*{ball_about('i', 'N')} >= exp(-eps*N)*binomial(N + k, k)")

    p.let(S=shells("N"))
    each = p.have(f"all({weight_about('u')} >= S, (u, 1, M))")
    each.every("i")
    size = each.have(sizes)
    size.every("r")
    size.use("ball-size")
    size.instance(f"all({ball_about('u', 'r')} >= binomial(r + k, k), (u, 1, M))", "i")
    each.use(summed)
    p.use("group-privacy")
    p.use("packing", G="S")
    p.use("type-count")
    p.have("S > 0")
    p.have("S*exp_leakage <= types")
    p.logs("S*exp_leakage <= types")


def by_one_ball(p: GuidedProof) -> None:
    p.use("ball-sum")
    p.use("ball-sum-terms")
    p.have("k/(exp(eps) - 1) >= 0")
    p.use("ball-sum-terms", r=BEST_R)


CLAIMS = [
    about_channels(
        "packing",
        ["exp_leakage >= 1", "G*exp_leakage <= M"],
        where=[*CHANNEL, GROUP_PRIVACY, f"all({weight_about('u')} >= G, (u, 1, M))"],
        proof=by_the_likeliest_row,
        models=adding(private_channels(max_types=4), least_weight),
        title="Group privacy, summed over types and then over outputs",
        source="not in the paper",
        note="It holds for any rows and any table d.",
    ),
    about_channels(
        "ball-sum",
        "leakage <= ball_sum",
        where=PRIVATE_ALGORITHM,
        premises=["type-count", "ball-size", "group-privacy", "packing"],
        proof=by_parts,
        models=private_channels(),
        tests=[Property("The worst case ≤ ball_sum", worst_below_ball_sum, examples=[(3, 3, "log(5/4)")])],
        main="Ball bound",
        title="An ε-DP algorithm leaks at most ball_sum",
        source="not in the paper",
    ),
    about_channels(
        "ball",
        ["leakage <= ball_r", "leakage <= ball"],
        where=[*PRIVATE_ALGORITHM, "0 <= r <= N"],
        integers=["r"],
        premises=["ball-sum", "ball-sum-terms"],
        proof=by_one_ball,
        models=choosing(private_channels(max_types=4), r=(0, "N")),
        title="An ε-DP algorithm leaks at most the ball bound, at every radius",
        source="not in the paper",
    ),
    Claim(
        "binary-exact",
        tests=[
            Property(
                "L ≤ binary_exact, which is attained",
                below_binary_exact,
                strategy=private(Z=2, max_types=12),
                cases=CASES,
            )
        ],
        title="With two symbols the worst leakage is log(1 + N tanh(ε/2))",
        source="not in the paper",
        note="The truncated geometric mechanism attains it.",
    ),
]
