"""Collects claim files as tests."""
