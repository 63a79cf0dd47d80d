"""The ledger of Liu, Shiu, Wang and Gündüz, arXiv 2601.08386v1, and of the privacy-budget flashcards.

Each module lists its entries in ``CLAIMS``; their certificates lie in ``certificates/``.
"""

# The paper's order. Modules not named here follow, by name.
ORDER = [
    "eq4_tanh",
    "claim1",
    "eq21",
    "claim2",
    "lemma3_comparisons",
    "theorem4_comparisons",
    "theorem5_comparisons",
    "theorem6_comparisons",
    "theorem8_comparisons",
    "theorem9_comparisons",
    "ball_comparisons",
]

TITLE = "On the Generalization Error of Differentially Private Algorithms Via Typicality (arXiv 2601.08386v1)"
# The three orderings that the paper is about come first.
ORDER = ["theorem4_comparisons", "claim2", "lemma3_comparisons"]
