"""Writing to a terminal, a pipe or a file."""

import codecs
import io
import json
import re
import sys
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import Timer
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core import InputError
from bayesviz.progress import Job, status_line, wait_showing
from bayesviz.text import Message, Translator

WIDTH = 80
PROGRESS_DELAY = 0.5  # seconds before progress is first shown, and between updates
PLAIN_SIGNS = {"−": "-", "–": "-", "‘": "'", "’": "'", "“": '"', "”": '"', "±": "+/-", "×": "x"}


def prepare() -> None:
    """On Windows, text that goes to a file or a pipe is in a code page, which lacks most symbols."""
    codecs.register_error("plainer", _plainer)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plainer")


def _plainer(error: UnicodeError) -> tuple[str, int]:
    """Write a character in plain letters, or failing that as its code."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    plain = PLAIN_SIGNS.get(character) or unicodedata.normalize("NFKC", character)
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, "")):
        name = greek[2].lower().replace("lamda", "lambda")  # Unicode's own spelling
        plain = name if greek[1] == "SMALL" else name.title()
    return plain.encode("ascii", "backslashreplace").decode(), error.start + 1


def show(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError("output_failed", why=error.strerror) from None


def show_data(text: str) -> None:
    """CSV and JSON are for other programs, so they are UTF-8 whatever the console is."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    show(text)


def show_json(content: dict[str, Any]) -> None:
    show_data(json_text(content))


def finite_or_none(values: ArrayLike) -> Any:
    """A number or nested lists for JSON, which has no NaN and no infinity."""
    return np.where(np.isfinite(values), np.array(values, dtype=object), np.array(None)).tolist()


def json_text(content: dict[str, Any]) -> str:
    """One line for each key: easy to read, without a line for every number."""
    pairs = (
        f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in content.items()
    )
    return "{\n" + ",\n".join(pairs) + "\n}\n"


def show_paragraphs(paragraphs: Iterable[Iterable[str]]) -> None:
    show(paragraphs_text(paragraphs))


def paragraphs_text(paragraphs: Iterable[Iterable[str]]) -> str:
    return "\n\n".join(filter(None, map("\n".join, paragraphs))) + "\n"


def print_notes(messages: Iterable[Message], t: Translator, source: str | None = None) -> None:
    for message in messages:
        print(t("cli.in_file", name=source, text=message) if source else t.say(message), file=sys.stderr)


def print_caveats(messages: Iterable[Message], t: Translator, beside_scores: bool) -> None:
    """As notes. A terminal is spared those that it is about to show beside the scores."""
    if not (beside_scores and sys.stdout.isatty()):
        print_notes(messages, t)


def wait_for(job: Job[Any], name: str, t: Translator) -> None:
    """Show the progress of a job, if standard error is a terminal."""

    def words(share: float) -> str:
        return t("cli.progress", work=t(f"waiting.{name}", share=share))

    if sys.stderr.isatty():
        wait_showing(job, words, sys.stderr, PROGRESS_DELAY)


@contextmanager
def busy(name: str, t: Translator) -> Iterator[None]:
    """Like `wait_for`, for work that reports no progress. That work must print nothing itself."""
    with status_line(sys.stderr) as write:

        def announce() -> None:
            if sys.stderr.isatty():
                write(t("cli.progress", work=t(f"waiting.{name}")))

        timer = Timer(PROGRESS_DELAY, announce)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def wrapped(text: str, t: Translator) -> list[str]:
    """Japanese has no spaces to break at, so the terminal wraps it."""
    return textwrap.wrap(text, WIDTH, break_on_hyphens=False) if t.language == "en" else [text]


def width(text: str) -> int:
    """In terminal cells: a kanji takes two, and a combining accent none."""
    if text.isascii():
        return len(text)
    spacing = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)


def aligned(grid: Sequence[Sequence[str]], words: Sequence[int] = (0,)) -> Iterator[str]:
    """The lines of a table. The columns in `words` are aligned left, and the others right."""
    widths = [max(map(width, column)) for column in zip(*grid, strict=True)]
    for row in [grid[0], ["-" * count for count in widths], *grid[1:]]:
        gaps = (" " * (count - width(cell)) for cell, count in zip(row, widths, strict=True))
        cells = (row[at] + gap if at in words else gap + row[at] for at, gap in enumerate(gaps))
        yield "  ".join(cells).rstrip()
