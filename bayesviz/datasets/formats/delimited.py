"""From the bytes of a text file to rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import chardet

from bayesviz.datasets.formats.arrow import Cells, arrow_csv, pa
from bayesviz.datasets.formats.cells import any_number
from bayesviz.datasets.formats.layout import COMMENT, SAMPLE_ROWS, Row
from bayesviz.datasets.options import MAX_COLUMNS, check_extent
from bayesviz.errors import InputError

# Most reliable first. A comma or a space is often part of a cell, and a tab hardly ever is.
CHARACTERS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
_GUESSED_ENCODINGS = [
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp932",
    "cp1252",
    "iso2022_jp_2",
]
_SPACED_CELL = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_SURE_COMMENT = re.compile(r"##|[#%](\s|$)|\s*$")
_MOST_SEPARATORS = 20 * MAX_COLUMNS
_GUESS_CHARACTERS = 20_000
_JUDGED_BYTES = 2000


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that it was in."""
    # These options made the fewest errors on small tables, and none on UTF-8. See docs/data.md.
    used = (
        encoding
        or chardet.detect(
            content,
            max_bytes=len(content) + 1,
            compat_names=False,
            include_encodings=_GUESSED_ENCODINGS,
            no_match_encoding="cp932",
        )["encoding"]
        or "utf-8"
    )
    try:
        return content.decode(used), used
    except UnicodeError:
        _refuse_binary(content[:_JUDGED_BYTES].decode("latin-1"))
        raise InputError("wrong_encoding" if encoding else "not_text", encoding=encoding) from None


def _refuse_binary(start: str) -> None:
    """No choice of encoding would mend a file that is full of control characters."""
    if len(re.findall(r"[\x01-\x08\x0e-\x19]", start)) > min(10, len(start) // 25):
        raise InputError("other_format")


def first_foreign_word(content: bytes, encoding: str) -> str:
    """The first cell that is not ASCII. Empty if the content is not text in that encoding."""
    try:
        text = content.decode(encoding)
    except UnicodeError:
        return ""
    at = next((match.start() for match in re.finditer(r"[^\0-\x7f]", text)), 0)
    cells = re.split(r'[,;\t\r\n"]', text[max(0, at - 8) : at + 12])
    return next((cell.strip() for cell in cells if not cell.isascii()), "")


def split_lines(text: str) -> list[str]:
    _refuse_binary(text[:_JUDGED_BYTES])
    text = text.lstrip("\ufeff").replace("\0", "").replace("\x1a", "")  # the last is DOS's end mark
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Divided by 3, because a file may have blank lines between its rows or after them.
    check_extent(text.count("\n") // 3, 1)
    return text.split("\n")


def refuse_endless_lines(lines: Sequence[str], separator: str) -> None:
    """Refuse a line that would split into millions of cells. The limit is wide, as quotes are ignored."""
    mark = None if separator == "space" else CHARACTERS[separator]
    for line in lines:
        if len(line) > _MOST_SEPARATORS and len(line.split(mark, _MOST_SEPARATORS)) > _MOST_SEPARATORS:
            raise InputError("too_many_columns", limit=MAX_COLUMNS)


def split_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == "space":
        yield from map(_split_at_spaces, lines)
        return
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=CHARACTERS[separator], skipinitialspace=True)
    finished = 0
    try:
        for row in reader:
            finished = reader.line_num
            yield row
    except csv.Error:
        raise InputError("endless_cell", line=finished + 1) from None


def _split_at_spaces(line: str) -> Row:
    if '"' not in line:
        return line.split()
    return [bare or inside.replace('""', '"') for inside, bare in _SPACED_CELL.findall(line)]


def split_at_wide_gaps(line: str) -> Row:
    """In an aligned table, a column's name may hold single spaces."""
    return re.split(r"\s{2,}|\t", line.strip())


def long_preamble(lines: Sequence[str]) -> int:
    """How many comment lines to skip so that the sample reaches the data. The last may be the header."""
    count = next((at for at, line in enumerate(lines) if not _SURE_COMMENT.match(line)), 0)
    return count - 1 if count > SAMPLE_ROWS // 4 else 0


def announced_separator(line: str) -> str | None:
    """The separator that a first line such as Excel's `sep=;` declares."""
    match = re.fullmatch(r'"?sep=(.)"?[,;\t]*', line, re.IGNORECASE)
    return next((name for name, mark in CHARACTERS.items() if match and match[1] == mark), None)


def guess_separator(lines: Sequence[str], decimal: str | None) -> str:
    """Guess the separator. It must split most lines, and leave most of the digits in cells that are numbers.

    If several do, the first in CHARACTERS wins.
    """
    top = [line for line in lines[:SAMPLE_ROWS] if line.strip()]
    top = [line for line in top if not COMMENT.match(line)] or top
    if top[1:] and "," not in top[0] and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in top[1:]):
        return "semicolon" if any("," in line for line in top) else "comma"  # one name above one column
    # Titles are at the top, so use the last lines. Each is cut short, so that a huge line is quick too.
    longest = max(map(len, top), default=1)
    sample = [line[:_GUESS_CHARACTERS] for line in top[-max(5, _GUESS_CHARACTERS // longest) :]]
    sample = [line for line in sample if re.search(r"\d", line)] or sample
    digits: Counter[str] = Counter()
    for name in CHARACTERS:
        if name == "comma" and decimal == "comma" and not any('"' in line for line in sample):
            continue
        rows = [row for line in sample for row in split_rows([line], name) if len(row) > 1]
        if 2 * len(rows) > len(sample):
            numbers = (cell for row in rows for cell in row[:MAX_COLUMNS] if any_number(cell.strip()))
            digits[name] = sum(sum(map(str.isdigit, cell)) for cell in numbers)
    most = max(digits.values(), default=0)
    single_column = "semicolon" if decimal == "comma" else "comma"
    return next((name for name, count in digits.items() if 2 * count > most or not most), single_column)


def regular_columns(lines: Sequence[str], separator: str, skip: int, width: int) -> list[Cells] | None:
    """Split the rows after the first `skip` all at once. None if they are too irregular for that."""
    rest = iter(lines)
    for _ in islice(split_rows(rest, separator), skip):
        pass
    body = "\n".join(rest)
    mark = CHARACTERS[separator]
    if separator == "space":
        if any(gap in body for gap in ("  ", "\t", "\n ", " \n")) or body.startswith(" "):
            return None
    elif '"' in body and (f'{mark} "' in body or '  "' in body):
        return None
    names = [str(position) for position in range(width)]
    try:
        table = arrow_csv.read_csv(
            io.BytesIO(body.encode()),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 23),
            arrow_csv.ParseOptions(delimiter=mark, newlines_in_values='"' in body),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return [column.combine_chunks() for column in table.columns]
