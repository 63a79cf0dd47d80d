"""Tactics for polynomials, rational functions and radicals in several variables, under constraints."""
