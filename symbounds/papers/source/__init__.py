"""From files to words and formulas: inputs, macros and environments. TeX is never run."""
