"""The best constant in a claim."""
