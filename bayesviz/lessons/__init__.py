"""Lessons are TOML files. reading.py loads one, facts.py has the numbers that its texts may quote."""
