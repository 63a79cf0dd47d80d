"""Plumbing that every layer shares: messages, files and worker processes."""
