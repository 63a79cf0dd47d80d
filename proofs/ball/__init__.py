"""The ball bounds on leakage, and how they compare with the paper's."""
