"""The browser's side: the numbers that Python sends, and in js/ the scripts that draw them.

js/types.js describes every payload.
"""
