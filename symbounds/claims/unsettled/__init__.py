"""What can still be said of a claim that is neither proved nor refuted."""
