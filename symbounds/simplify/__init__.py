"""Simplified forms, limits and series of a formula."""
