"""The ledger of Liu, Shiu, Wang and Gündüz, arXiv 2601.08386v1, and of the privacy-budget flashcards.

Each module lists its entries in ``CLAIMS``; their certificates lie in ``certificates/``.
"""

TITLE = "On the Generalization Error of Differentially Private Algorithms Via Typicality (arXiv 2601.08386v1)"
# The three orderings that the paper is about come first.
ORDER = [
    "paper.theorem4_comparisons",
    "paper.claim2",
    "paper.lemma3_comparisons",
    "paper.eq4_tanh",
    "paper.claim1",
    "paper.eq21",
    "paper.theorem5_comparisons",
    "paper.theorem6_comparisons",
    "paper.theorem8_comparisons",
    "paper.theorem9_comparisons",
    "paper.generalization",
    "paper.counting",
    "paper.eq4",
    "paper.types_and_privacy",
    "paper.information",
    "paper.mixture_lemmas",
    "paper.representatives",
    "paper.covers",
    "paper.main_theorems",
    "paper.theorem6",
    "ball.balls",
    "ball.bounds",
    "ball.group_privacy",
    "ball.relaxed",
    "ball.variation",
    "ball.comparisons",
    "ball.against_paper",
    "paper.remarks",
    "budget.cards",
    "budget.mechanisms",
]
