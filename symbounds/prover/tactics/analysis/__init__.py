"""Tactics from calculus: Taylor's theorem, convexity, trigonometry, and the recurrence of Γ."""
