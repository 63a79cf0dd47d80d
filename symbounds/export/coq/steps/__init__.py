"""The proof in Coq of each step of a certificate, and of a counterexample."""
