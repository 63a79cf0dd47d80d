"""Terms and statements as text, LaTeX and MathML."""
