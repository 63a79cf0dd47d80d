"""The ledger of arXiv 2601.08386v1 and of the privacy-budget arithmetic around it."""
