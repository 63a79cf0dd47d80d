"""What a plan lets an attacker learn, in plain words."""

from flint import arb, fmpq

from symbounds.budget.risk import posterior
from symbounds.budget.rounding import SafeNumber, chance, safely

_QUESTIONS = {
    "add-remove": "whether one person is in the data",
    "replace-one": "which of two values one person's record has",
}
_DIGITS = 8


def attacker_sentences(neighbours: str, pure_eps: fmpq | None, spent: SafeNumber, delta: fmpq) -> tuple[str, ...]:
    """``pure_eps`` is the total at δ = 0, if there is one; ``spent`` is the total at ``delta``."""
    sentences = [f"Take an attacker who knows every other record, and wants to know {_QUESTIONS[neighbours]}."]
    if pure_eps is not None:
        even, remote = (_percent(posterior(eps=pure_eps, prior=prior, digits=_DIGITS)) for prior in ("0.5", "0.01"))
        sentences.append(f"Whatever is published, a belief of 50% rises to at most {even}, and one of 1% to {remote}.")
    if delta > 0:
        right = chance(lambda: 1 - (1 - delta) / (1 + _odds(spent)), _DIGITS)
        caught = chance(lambda: (_odds(spent) / 100 + delta).min(1), _DIGITS)
        sentences.append(
            f"Guessing at even odds, they are right at most {_percent(right)} of the time; a test with 1% false alarms "
            f"succeeds at most {_percent(caught)} of the time."
        )
    if pure_eps is None:
        sentences.append("Those are averages: with these releases a rare output can make them surer than that.")
    return tuple(sentences)


def _odds(eps: SafeNumber) -> arb:
    """At least e^ε. Past e^100 every figure here is 100% anyway."""
    return (arb(100) if eps.upper > 100 else arb(eps.enclosure()).upper()).exp()


def _percent(chance: SafeNumber) -> str:
    """A probability, rounded up."""
    return "100%" if chance.upper >= 1 else f"{safely('up', lambda: 100 * chance.enclosure(), 4)}%"
