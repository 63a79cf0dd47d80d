"""The trusted part: it checks proofs and counterexamples, and imports only the standard library and flint."""
