"""From what users type to exact numbers, terms and statements."""
