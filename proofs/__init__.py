"""The ledger of Liu, Shiu, Wang and Gündüz, arXiv 2601.08386v1, and of the privacy-budget flashcards.

Each module lists its entries in ``CLAIMS``; their certificates lie in ``certificates/``.
"""
