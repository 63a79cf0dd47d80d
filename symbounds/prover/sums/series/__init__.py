"""The methods for sums that use the order of the terms: induction, telescoping, and moving a range's ends."""
