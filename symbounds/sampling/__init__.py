"""Points of a domain, for the searches and for property-based tests. No verdict rests on them."""
