"""Where app.py and data/ are: inside the package in a wheel, and beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
ROOT = PACKAGE / "_root" if (PACKAGE / "_root").is_dir() else PACKAGE.parent
