"""A proof told in steps that a person can read."""
