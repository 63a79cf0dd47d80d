"""The catalogue of bounds, the best of them, and generalization error."""
