"""What Coq is told of each function: its laws, its shape, and its values at numbers."""
