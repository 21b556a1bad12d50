"""Checks that raise InputError for unusable input. model.py calls them."""
