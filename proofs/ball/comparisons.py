"""The ball bound is never worse than Theorem 8, nor than group privacy."""

from symbounds import Claim, GuidedProof


def at_radius_zero(p: GuidedProof) -> None:
    p.take(r=0)
    p.use("claim1")
    p.logs("types <= claim1")


CLAIMS = [
    Claim(
        "ball-le-thm8",
        "ball_r <= theorem8",
        exists="r",
        take={"r": 0},
        proof=at_radius_zero,
        title="At its best r, the ball bound is at most Theorem 8",
        source="not in the paper",
    ),
    Claim(
        "ball-le-group-privacy",
        "ball_r <= group_privacy",
        exists="r",
        take={"r": "N"},
        title="At its best r, the ball bound is at most Nε",
        source="not in the paper",
    ),
]
