"""Formulas, which make columns and choose rows. They are parsed and never executed as code."""
