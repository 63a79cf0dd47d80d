"""Certified values, proofs and counterexamples for explicit inequalities."""
