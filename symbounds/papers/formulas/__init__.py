"""The formulas of a paper, which may hold anything, into claims that the strict reader takes."""
