"""The worst case: the private mechanism that leaks most."""
