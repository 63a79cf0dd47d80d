"""Numbers, text, LaTeX and SymPy in and out."""
