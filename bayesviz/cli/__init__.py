"""The `bayesviz` command. Results go to standard output, and notes and errors to standard error."""

import os
import sys
from collections.abc import Sequence

UNUSABLE, INTERRUPTED, PIPE_CLOSED = 2, 130, 141  # the last two as a shell reports those signals


def main(argv: Sequence[str] | None = None) -> int:
    try:
        # Imported inside the try, so that Ctrl-C while numpy loads prints no traceback.
        from bayesviz.cli.commands import run

        return 0 if run(sys.argv[1:] if argv is None else argv) else UNUSABLE
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    finally:
        _drop_unwritable_output()


def _drop_unwritable_output() -> None:
    """Python flushes once more at exit, and would print an error for a closed pipe or a full disk."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
