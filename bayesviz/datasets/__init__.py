"""Read a file into a checked Dataset: bytes, then cells (formats/), then a Table, then roles.py."""
