"""The certified infimum or supremum of a formula over one variable, and its behaviour towards an end."""
