"""The calls for a notebook, which take a DataFrame and Python values."""
