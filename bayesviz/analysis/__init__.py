"""From a Dataset and Settings to the numbers that pages and commands share. Start at analysis.py."""
