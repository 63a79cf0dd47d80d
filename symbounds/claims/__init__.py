"""Claims, their verdicts, and the engine that reaches them."""
