"""A budget, divided among releases."""
