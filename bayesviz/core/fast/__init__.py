"""Faster ways to the same answers. model.py chooses them, and each is tested against the plain way."""
