"""Guided lessons. A step is a text key and changes to Settings; facts.py computes the numbers in its text."""
