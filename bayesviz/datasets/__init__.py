"""From bytes to a checked Dataset, and the bundled tables."""
