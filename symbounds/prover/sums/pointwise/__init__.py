"""Sum an inequality between terms, whose multipliers are found by search and may depend on the sums themselves."""
