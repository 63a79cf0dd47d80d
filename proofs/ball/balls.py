"""The types near a type: how many there are, and the sum that ball_sum takes over them."""

from symbounds import Claim, GuidedProof, Inequality

from ..channels import TYPES, about_channels, channels, choosing, private_channels

NAMES = {
    "k": "Z - 1",
    "geometric(n)": "(1 - exp(-eps*n))/(1 - exp(-eps))",
}
BY_GEOMETRIC = "log(types) - log(geometric(N + 1))"


def shells(last: str) -> str:
    """The sum in ball_sum, up to a distance."""
    return f"sum(binomial(-2 + Z + j, -2 + Z)*exp(-eps*j), (j, 0, {last}))"


def pascal(r: str) -> str:
    """A vertex's next ball is its last, and one more shell."""
    return f"binomial(({r} + 1) + k, k) == binomial({r} + k, k) + binomial(-2 + Z + ({r} + 1), -2 + Z)"


def ball_about(row: str, radius: str) -> str:
    """How many rows lie within a distance of one."""
    return f"sum(indicator(d[{row},s] <= {radius}), (s, 1, M))"


def by_one_ball(p: GuidedProof) -> None:
    """Lower each weight up to r to the last one, and drop the rest."""
    p.let(near="exp(-eps*r)*binomial(r + k, k)")
    _, step = p.have(f"near <= {shells('r')}").induction("r", start=0)
    step.rewrite(pascal("m"))
    lower = p.lemma(
        "exp(-eps*(m + 1))*(V + v) <= S + v*exp(-eps*(m + 1))", where=["eps > 0", "V > 0", "exp(-eps*m)*V <= S"]
    )
    lower.have("exp(-eps*m)*V*exp(-eps) <= exp(-eps*m)*V")
    step.use(lower, V="binomial(m + k, k)", v="binomial(-2 + Z + (m + 1), -2 + Z)", S=shells("m"))
    p.have(f"near <= {shells('N')}").induction("N", start="r")
    p.logs(f"near <= {shells('N')}")


def by_one_type_a_shell(p: GuidedProof) -> None:
    shell = p.lemma("binomial(j + Z - 2, Z - 2) >= 1", where=["j >= 0", "Z >= 2"], integers="j, Z")
    shell.induction("j", start=0)
    _, step = p.have(f"1 - exp(-eps*(N + 1)) <= (1 - exp(-eps))*{shells('N')}").induction("N", start=0)
    step.use(shell, j="m + 1")
    step.have("(1 - exp(-eps))*exp(-eps*(m + 1))*(binomial(m + 1 + Z - 2, Z - 2) - 1) >= 0")
    p.have("geometric(N + 1) > 0")
    p.have(f"geometric(N + 1) <= {shells('N')}")
    p.logs(f"geometric(N + 1) <= {shells('N')}")


CLAIMS = [
    about_channels(
        "ball-size",
        f"all({ball_about('u', 'r')} >= binomial(r + k, k), (u, 1, M))",
        where=[*TYPES, "0 <= r <= N"],
        integers=["r"],
        assumed="it is a fact of counting",
        models=choosing(channels(), r=(0, "N")),
        title="At least C(r+k, k) types lie within distance r of any type",
        source="not in the paper",
        note="Keep N − r of the records, and choose the other r freely.",
    ),
    Claim(
        "ball-sum-formula",
        f"ball_sum == log(types) - log({shells('N')})",
        define=NAMES,
        models=private_channels(),
        title="The catalogue's ball_sum is log C(N+k, k) − log S, for S = Σ_d C(d+k−1, k−1) exp(−εd)",
        source="not in the paper",
    ),
    Claim(
        "ball-sum-terms",
        "ball_sum <= ball_r",
        proof=by_one_ball,
        also=[Inequality(f"ball_sum <= {BY_GEOMETRIC}", proof=by_one_type_a_shell, name="geometric")],
        define=NAMES,
        models=choosing(private_channels(), r=(0, "N")),  # their ε is a logarithm, so the ties at Z = 2 are decided
        title="Making the terms of its sum smaller turns ball_sum into ball_r, or its sum into a geometric one",
        source="not in the paper",
    ),
]
