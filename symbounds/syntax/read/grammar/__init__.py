"""From tokens to terms and statements."""
