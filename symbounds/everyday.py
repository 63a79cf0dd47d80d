"""The checking functions, with the catalogue's names in scope."""
