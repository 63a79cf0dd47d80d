"""Small steps, as lemmas in plain variables: the prover then needn't look inside long terms."""

from symbounds import GuidedProof


def scale(p: GuidedProof, factor: str, less: str, more: str) -> None:
    """Know a known inequality, times a factor that is not negative."""
    p.use(p.lemma("t*x <= t*y", where=["t >= 0", "x <= y"]), t=factor, x=less, y=more)


def join(p: GuidedProof, least: str, middle: str, greatest: str) -> None:
    """Know that the first is at most the last, from the two halves."""
    p.use(p.lemma("x <= z", where="x <= y <= z"), x=least, y=middle, z=greatest)
