"""ball_sum is never above Theorems 4, 5, 8 and 9. notes/ball-bound.md has the same proofs in prose."""

from fractions import Fraction

from hypothesis import strategies as st

from symbounds import Claim, GuidedProof, Property, bound, exact
from symbounds.mechanisms.strategies import sizes

from ..derivations import PRIVATE, Step, derivation
from ..specimens import CASES, Comparisons
from .bounds import DECAYS, shell_sum

NAMES = {"k": "Z - 1", "geometric(n)": "(1 - exp(-eps*n))/(1 - exp(-eps))"}
R_5, R_9 = "min(N, floor(k*N/t))", "min(N, floor(1/eps))"
BY_GEOMETRIC = "log(types) - log(geometric(N + 1))"


def factor_by_factor(p: GuidedProof) -> None:
    """One more symbol multiplies the ratio of the binomials by (N + m)/(r + m)."""
    _, step = p.induction("Z", start=2)
    step.have("(N + m)/(r + m) <= (N + 1)/(r + 1)")
    step.logs("(N + m)/(r + m) <= (N + 1)/(r + 1)")


def at_one_over_eps(p: GuidedProof) -> None:
    p.let(s="floor(1/eps)")
    p.take(r=R_9)
    p.axiom("floor", x="1/eps")
    p.have("s >= 0")
    small, large = p.parts()[-1].cases("eps <= 1/N")
    small.have("N <= 1/eps")
    small.have("N <= s")
    small.rewrite("r == N")
    large.have("1/eps < N")
    large.rewrite("r == s")
    large.use("ball-le-ratio", r="s")
    large.have("eps*s <= 1")
    large.have("eps*(s + 1) >= 1")
    large.have("(N + 1)/(s + 1) <= N*eps + 1")
    large.logs("(N + 1)/(s + 1) <= N*eps + 1")
    large.chain("ball_r(r = s)", "<= k + k*log(N*eps + 1)", "<= theorem9")


def at_the_covers_radius(p: GuidedProof) -> None:
    """The overlap is worth less than log 2, which is what k^k has over k!."""
    p.let(c="t + (k - 1)/2", s="floor(k*N/t)")
    p.take(r=R_5)
    p.axiom("floor", x="k*N/t")
    p.have("s >= 0")
    p.have("log(1 + exp(-eps*(ceil(N/t) + 1))) <= log(2)")
    few, many = p.parts()[-1].cases("t <= k")
    few.have("N <= k*N/t")
    few.have("N <= s")
    few.rewrite("r == N")
    few.have("eps*N <= k*eps*N/t")
    few.use("simplex-count", k="k")
    few.cases("t >= 2")
    many.have("k*N/t < N")
    many.rewrite("r == s")
    many.use("ball-le-ratio", r="s")
    many.have("t*(s + 1) > k*N")
    many.have("t*(s + 1) >= k*N + 1")
    many.chain("(N + 1)/(s + 1)", "<= t*(N + 1)/(k*N + 1)", "<= t*(t + 1)/(k*t + 1)", "<= c/k")
    many.logs("(N + 1)/(s + 1) <= c/k")
    many.use(p.lemma("n*a <= n*b", where=["n >= 0", "a <= b"]), n="k", a="log((N + 1)/(s + 1))", b="log(c/k)")
    many.use(power_over_factorial(p), n="k")
    many.have("eps*s <= k*eps*N/t")
    many.chain("ball_r(r = s)", "<= k*eps*N/t + k*log(c/k)", "<= theorem5")


def power_over_factorial(p: GuidedProof) -> GuidedProof:
    lemma = p.lemma("log(2) + log(n!) <= n*log(n)", where="n >= 2", integers="n")
    _, step = lemma.induction("n", start=2)
    step.have("m*log(m) <= m*log(m + 1)")
    return lemma


def at_least_the_cubes(p: GuidedProof) -> None:
    """By (21) the left side is at least the logarithm of the number of cubes, 1 at t = 1 and k + 1 at t = 2."""
    one, more = p.cases("t == 1")
    one.rewrite("t == 1")
    one.use("eq21", t=1)
    one.logs("binomial(k, k) <= (1 + (k - 1)/2)^k / k!")
    more.use("eq21", t=2)
    more.logs("binomial(k + 1, k) <= (2 + (k - 1)/2)^k / k!")
    more.have("k*log(2 + (k - 1)/2) <= k*log(t + (k - 1)/2)")
    more.have("log(2) <= log(k + 1)")


def by_the_mean(p: GuidedProof) -> None:
    """It is sinh(n eps/2) >= n sinh(eps/2)."""
    growth = p.lemma("n*sinh(u) <= sinh(n*u)", where=["n >= 1", "u >= 0"])
    growth.monotone("u", down_to=0)
    p.use(growth, u="eps/2")


def by_two_blocks(p: GuidedProof) -> None:
    """From t = 3 on, the sum holds two blocks of h = floor(N/t) + 1 terms, and N + 1 <= t h."""
    p.let(h="floor(N/t) + 1", Delta="ceil(N/t) + 1")
    p.rewrite("Z == 2")
    few, many = p.cases("t <= 2")
    few.use("geometric-mean", n="N + 1")
    few.logs("geometric(N + 1) >= (N + 1)*exp(-eps*N/2)")
    few.have("log(1 + exp(-eps*Delta)) <= log(2)")
    one, two = few.cases("t == 1")
    one.rewrite("t == 1")
    two.rewrite("t == 2")
    many.axiom("floor", x="N/t")
    many.axiom("floor", x="-N/t")
    many.have("h >= 1")
    many.have("t*h > N")
    many.have("N + 1 <= t*h")
    many.chain("3*(h - 1)", "<= 3*N/t", "<= N")
    many.have("2*h <= N + 1")
    many.use(two_blocks(p), n="N + 1", h="h", D="Delta")
    many.logs("N + 1 <= t*h")
    many.have("eps*(h - 1)/2 <= eps*N/t")


def two_blocks(p: GuidedProof) -> GuidedProof:
    lemma = p.lemma(
        "log(h) - eps*(h - 1)/2 + log(1 + exp(-eps*D)) <= log(geometric(n))",
        where=["eps > 0", "h >= 1", "2*h <= n", "h <= D"],
    )
    lemma.use("geometric-mean", n="h")
    lemma.have("exp(-eps*D) <= exp(-eps*h)")
    lemma.have("exp(-eps*n) <= exp(-2*eps*h)")
    lemma.chain(
        "h*exp(-eps*(h - 1)/2) * (1 + exp(-eps*D))",
        "<= h*exp(-eps*(h - 1)/2) * (1 + exp(-eps*h))",
        "<= geometric(h) * (1 + exp(-eps*h))",
        "<= geometric(n)",
    )
    lemma.logs("h*exp(-eps*(h - 1)/2) * (1 + exp(-eps*D)) <= geometric(n)")
    return lemma


def against_theorem5(p: GuidedProof) -> None:
    two, more = p.cases("Z == 2")
    two.chain("F", f"<= {BY_GEOMETRIC}", "<= theorem5")
    more.have("Z >= 3")
    more.chain("F", "<= ball_r", "<= theorem5")


def against_theorem4(p: GuidedProof) -> None:
    one, more = p.cases("t == 1")
    one.rewrite("t == 1")
    more.use("thm5-le-thm4-t2")


def against_theorem8(p: GuidedProof) -> None:
    p.use("ball-le-ratio", r=0)


def fewer_terms(case: tuple[tuple[int, ...], Fraction]) -> Comparisons:
    (N, Z), q = case
    total = shell_sum(N, Z, q)
    yield total, "==" if Z == 2 else ">", (1 - q ** (N + 1)) / (1 - q)
    for r in range(N + 1):
        yield total, ">=", exact("q^r * binomial(r + Z - 1, Z - 1)", q=q, r=r, Z=Z)


@st.composite
def settings(draw: st.DrawFn) -> dict[str, object]:
    N = draw(st.integers(1, 40) | st.integers(1, 10**7))
    Z = draw(st.integers(2, 5) | st.integers(2, 10**6))
    eps = draw(st.integers(1, 99)) * Fraction(10) ** draw(st.integers(-9, 0))
    return {"N": N, "Z": Z, "eps": eps, "t": draw(st.integers(1, min(N, 5)) | st.integers(1, N))}


def below_each(case: dict[str, object]) -> Comparisons:
    setting = {name: case[name] for name in ("N", "Z", "eps")}
    value = bound("ball_sum").evaluate(digits=30, **setting)
    for name in ("theorem4", "theorem5", "theorem8", "theorem9"):
        if bound(name).applies(**setting):
            yield value.lower, "<=", exact(name, **case)


CLAIMS = [
    Claim(
        "ball-le-ratio",
        "ball_r <= eps*r + (Z - 1)*log((N + 1)/(r + 1))",
        proof=factor_by_factor,
        title="The ball bound, without binomials",
        source="not in the paper",
    ),
    Claim(
        "ball-le-thm9",
        "ball_r <= theorem9",
        exists="r",
        take={"r": R_9},
        proof=at_one_over_eps,
        define=NAMES,
        title="At its best r, the ball bound is at most Theorem 9",
        source="not in the paper",
    ),
    Claim(
        "simplex-count",
        "k*log(t + (k - 1)/2) - log(k!) >= indicator(t >= 2) * log(2)",
        where=["k >= 1", "t >= 1"],
        integers=["k", "t"],
        proof=at_least_the_cubes,
        title="Theorem 5's count of cubes is at least 1, and from t = 2 on at least 2",
        source="not in the paper",
    ),
    Claim(
        "ball-le-thm5-z3",
        "ball_r <= theorem5",
        exists="r",
        take={"r": R_5},
        where="Z >= 3",
        proof=at_the_covers_radius,
        define=NAMES,
        title="From three symbols on, the ball bound is at most Theorem 5, at every t",
        source="not in the paper",
    ),
    Claim(
        "ball-le-thm5",
        "ball <= theorem5",
        witness={"N": 2, "Z": 2, "eps": "1/10", "t": 2},
        expect="refuted",
        repair="ball-sum-le-paper",
        title="One ball is always as good as Theorem 5",
        source="not in the paper, and not so",
        note="With two symbols and a small ε it takes the whole sum.",
    ),
    Claim(
        "geometric-mean",
        "geometric(n) >= n*exp(-eps*(n - 1)/2)",
        where=["eps > 0", "n >= 1"],
        proof=by_the_mean,
        define=NAMES,
        title="A geometric sum of n terms is at least n times its middle term",
        source="not in the paper",
    ),
    Claim(
        "ball-sum-le-thm5-z2",
        f"{BY_GEOMETRIC} <= theorem5",
        where="Z == 2",
        proof=by_two_blocks,
        define=NAMES,
        title="With two symbols, ball_sum is at most Theorem 5, at every t",
        source="not in the paper",
        note="Its sum is then geometric.",
    ),
    Claim(
        "ball-sum-terms",
        tests=[
            Property(
                "S ≥ q^r C(r+k, k), and S ≥ Σ q^d",
                fewer_terms,
                strategy=st.tuples(sizes(max_types=30), DECAYS),
                cases=CASES,
            )
        ],
        title="Making the terms of its sum smaller turns ball_sum into ball_r, or its sum into a geometric one",
        source="not in the paper",
    ),
    derivation(
        "ball-sum-le-paper",
        setting=[*PRIVATE, "1 <= t <= N"],
        integers=("N", "Z", "t", "r"),
        premises={
            "ball-sum-terms": ["F <= ball_r", "F <= ball_r(r = 0)", "F <= ball_r(r = N)", f"F <= {BY_GEOMETRIC}"],
            "ball-le-thm9": ["ball_r <= theorem9"],
            "ball-le-thm5-z3": ["if(Z >= 3, ball_r - theorem5, 0) <= 0"],
            "ball-sum-le-thm5-z2": [f"if(Z == 2, {BY_GEOMETRIC} - theorem5, 0) <= 0"],
        },
        steps=[
            Step("theorem8", "At r = 0", "F <= theorem8", ["ball-sum-terms"], against_theorem8),
            Step("theorem9", "At the r of ball-le-thm9", "F <= theorem9", ["ball-sum-terms", "ball-le-thm9"]),
            Step(
                "theorem5",
                "At the r of ball-le-thm5-z3, or for Z = 2 by the whole sum",
                "F <= theorem5",
                ["ball-sum-terms", "ball-le-thm5-z3", "ball-sum-le-thm5-z2"],
                against_theorem5,
            ),
            Step(
                "theorem4",
                "At t = 1 by r = N, then by Theorem 5",
                "F <= theorem4",
                ["ball-sum-terms", "theorem5"],
                against_theorem4,
            ),
        ],
        tests=[Property("ball_sum ≤ Theorems 4, 5, 8 and 9", below_each, strategy=settings, cases=CASES)],
        define=NAMES,
        title="ball_sum is at most Theorems 4, 5, 8 and 9, at every t",
        source="not in the paper; it answers the closing remark of Section IV",
        note="F is ball_sum. The first premise holds for every r, and so for the one that another premise gives.",
    ),
]
