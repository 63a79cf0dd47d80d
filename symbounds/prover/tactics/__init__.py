"""The prover's methods. Each looks at a goal, and proposes kernel steps."""
