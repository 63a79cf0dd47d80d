"""Property-based tests of claims."""
