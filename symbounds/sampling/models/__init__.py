"""Finite models of a statement with sums: its sizes, and a value for each variable and each entry of a table."""
