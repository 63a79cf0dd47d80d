"""Proofs whose ideas a person gives, and whose details the prover fills in."""
