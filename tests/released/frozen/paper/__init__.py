"""The ledger of Liu, Shiu, Wang and Gündüz, arXiv 2601.08386v1, and of the privacy-budget flashcards.

Each module lists its entries in ``CLAIMS``; their certificates lie in ``certificates/``.
"""

TITLE = "On the Generalization Error of Differentially Private Algorithms Via Typicality (arXiv 2601.08386v1)"
# The three orderings that the paper is about come first.
ORDER = [
    "theorem4_comparisons",
    "claim2",
    "lemma3_comparisons",
    "eq4_tanh",
    "claim1",
    "eq21",
    "theorem5_comparisons",
    "theorem6_comparisons",
    "theorem8_comparisons",
    "theorem9_comparisons",
    "generalization",
    "types_and_privacy",
    "information",
    "mixture_lemmas",
    "representatives",
    "main_theorems",
    "ball_bounds",
    "ball_comparisons",
    "ball_against_paper",
    "remarks",
    "budget_cards",
    "budget_mechanisms",
]
