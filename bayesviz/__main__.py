"""`python -m bayesviz` is the `bayesviz` command."""

import sys

from bayesviz.cli import main

if __name__ == "__main__":
    sys.exit(main())
