"""Figures of bounds and of counterexamples."""
