"""The browser's side: the records that Python sends (records.py), and in js/ the scripts that draw them."""
