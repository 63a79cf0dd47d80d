"""A paper's source into steps, and each step into a verdict."""
