"""Ways to add up the privacy loss of several releases."""
