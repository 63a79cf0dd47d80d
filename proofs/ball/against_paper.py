"""ball_sum is never above Theorems 4, 5, 8 and 9. notes/ball-bound.md has the same proofs in prose."""

from symbounds import Claim, GuidedProof, Inequality

from .balls import BY_GEOMETRIC, NAMES
from .moves import join, scale

R_5, R_9 = "min(N, floor(k*N/t))", "min(N, floor(1/eps))"


def overlap_is_small(p: GuidedProof) -> None:
    p.use(p.lemma("log(1 + exp(-x)) <= log(2)", where="x >= 0"), x="eps*(ceil(N/t) + 1)")


def up_to_floor(p: GuidedProof, value: str) -> None:
    """Know that N is at most the floor of a value that it is at most."""
    whole = p.lemma("N <= floor(x)", where="N <= x", integers="N")
    whole.axiom("floor", x="x")
    whole.have("N < floor(x) + 1")
    p.use(whole, x=value)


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
    up_to_floor(small, "1/eps")
    small.rewrite("r == N")
    large.have("1/eps < N")
    large.rewrite("r == s")
    large.use("ball-le-ratio", r="s")
    cost = p.lemma(
        "eps*s + n*log((N + 1)/(s + 1)) <= n + n*log(N*eps + 1)",
        where=["eps > 0", "0 <= s <= 1/eps < s + 1", "N >= 1", "n >= 1"],
    )
    cost.have("eps*s <= 1")
    cost.have("eps*(s + 1) >= 1")
    cost.have("(N + 1)/(s + 1) <= N*eps + 1")
    cost.logs("(N + 1)/(s + 1) <= N*eps + 1")
    scale(cost, "n", "log((N + 1)/(s + 1))", "log(N*eps + 1)")
    large.use(cost, n="k")
    large.chain("ball_r(r = s)", "<= eps*s + k*log((N + 1)/(s + 1))", "<= k + k*log(N*eps + 1)", "<= theorem9")


def at_the_covers_radius(p: GuidedProof) -> None:
    """The overlap is worth less than log 2, which is what k^k has over k!."""
    p.let(c="t + (k - 1)/2", s="floor(k*N/t)")
    p.take(r=R_5)
    p.axiom("floor", x="k*N/t")
    p.have("s >= 0")
    overlap_is_small(p)
    few, many = p.parts()[-1].cases("t <= k")
    few.have("N <= k*N/t")
    up_to_floor(few, "k*N/t")
    few.rewrite("r == N")
    few.have("eps*N <= k*eps*N/t")
    few.use("simplex-count", k="k")
    few.cases("t >= 2")
    many.have("k*N/t < N")
    many.rewrite("r == s")
    many.use("ball-le-ratio", r="s")
    many.have("t*(s + 1) > k*N")
    many.have("t*(s + 1) >= k*N + 1")
    many.use(below_the_side(p), n="k")
    many.logs("(N + 1)/(s + 1) <= c/k")
    scale(many, "k", "log((N + 1)/(s + 1))", "log(c/k)")
    many.use(power_over_factorial(p), n="k")
    many.have("eps*s <= k*eps*N/t")
    many.chain("ball_r(r = s)", "<= k*eps*N/t + k*log(c/k)", "<= theorem5")


def below_the_side(p: GuidedProof) -> GuidedProof:
    lemma = p.lemma(
        "(N + 1)/(s + 1) <= (t + (n - 1)/2)/n",
        where=["t*(s + 1) >= n*N + 1", "1 <= t <= N", "n >= 2", "t >= n", "s >= 0"],
    )
    lemma.chain("(N + 1)/(s + 1)", "<= t*(N + 1)/(n*N + 1)", "<= t*(t + 1)/(n*t + 1)", "<= (t + (n - 1)/2)/n")
    return lemma


def power_over_factorial(p: GuidedProof) -> GuidedProof:
    lemma = p.lemma("log(2) + log(n!) <= n*log(n)", where="n >= 2", integers="n")
    _, step = lemma.induction("n", start=2)
    step.have("m*log(m) <= m*log(m + 1)")
    return lemma


def at_least_the_cubes(p: GuidedProof) -> None:
    """By (21) the left side is at least the logarithm of the number of cubes, 1 at t = 1 and k + 1 at t = 2."""
    p.let(u="min(t, 2)")
    p.use("eq21", t="u")
    p.logs("binomial(u + k - 1, k) <= (u + (k - 1)/2)^k / k!")
    one, more = p.cases("t == 1")
    one.rewrite("t == 1")
    more.rewrite("u == 2")
    more.use(p.lemma("log(x) <= log(y)", where="0 < x <= y"), x="2 + (k - 1)/2", y="t + (k - 1)/2")
    scale(more, "k", "log(2 + (k - 1)/2)", "log(t + (k - 1)/2)")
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
    overlap_is_small(few)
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
    product = p.lemma(
        "log(x) + log(1 + z) <= log(G)",
        where=["0 < x <= g", "0 <= z <= y", "g*(1 + y) <= G"],
    )
    product.have("x*(1 + z) <= G")
    product.logs("x*(1 + z) <= G")
    rising = p.lemma("exp(-eps*y) <= exp(-eps*x)", where=["eps > 0", "x <= y"])
    lemma.use(rising, x="h", y="D")
    lemma.use(rising, x="2*h", y="n")
    scale(lemma, "1/(1 - exp(-eps))", "1 - exp(-eps*(2*h))", "1 - exp(-eps*n)")
    lemma.use(product, x="h*exp(-eps*(h - 1)/2)", g="geometric(h)", z="exp(-eps*D)", y="exp(-eps*h)", G="geometric(n)")
    return lemma


def against_the_covers(p: GuidedProof) -> None:
    with p.have("ball_sum <= theorem5") as simplex:
        two, more = simplex.cases("Z == 2")
        two.use("ball-sum-terms.geometric")
        two.use("ball-sum-le-thm5-z2")
        join(two, "ball_sum", BY_GEOMETRIC, "theorem5")
        more.obtain("r", "ball-le-thm5-z3")
        more.use("ball-sum-terms")
        join(more, "ball_sum", "ball_r", "theorem5")
    one, more = p.have("ball_sum <= theorem4").cases("t == 1")
    one.use("ball-sum-terms", r="N")
    one.have("ball_r(r = N) <= theorem4").rewrite("t == 1")
    join(one, "ball_sum", "ball_r(r = N)", "theorem4")
    more.use("thm5-le-thm4-t2")
    join(more, "ball_sum", "theorem5", "theorem4")


def against_theorem8(p: GuidedProof) -> None:
    p.use("ball-le-ratio", r=0)
    p.use("ball-sum-terms", r=0)
    join(p, "ball_sum", "ball_r(r = 0)", "theorem8")


def against_theorem9(p: GuidedProof) -> None:
    p.obtain("r", "ball-le-thm9")
    p.use("ball-sum-terms")
    join(p, "ball_sum", "ball_r", "theorem9")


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
        "ball-sum-le-paper",
        ["ball_sum <= theorem4", "ball_sum <= theorem5"],
        proof=against_the_covers,
        also=[
            Inequality("ball_sum <= theorem8", proof=against_theorem8, name="theorem8"),
            Inequality("ball_sum <= theorem9", proof=against_theorem9, name="theorem9"),
        ],
        define=NAMES,
        title="ball_sum is at most Theorems 4, 5, 8 and 9, at every t",
        source="not in the paper; it answers the closing remark of Section IV",
    ),
]
