"""A certificate as a tree, and what is written from that tree."""
