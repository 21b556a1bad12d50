"""Rank subsets of the features by their held-out score. Start at subsets.py."""
