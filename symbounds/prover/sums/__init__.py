"""Proofs about sums, products, maxima and sequences. Every method ends in goals for the scalar prover."""
