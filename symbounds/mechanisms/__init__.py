"""Finite mechanisms over types, and what they leak."""
