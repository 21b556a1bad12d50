"""The reader's limits, the options that override its guesses, and the formulas that prepare a table."""

import codecs
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bayesviz.errors import InputError

MEGABYTE = 1024 * 1024
MAX_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 250 * MEGABYTE
MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_CLASSES = 30
MAX_LEVELS = 50
FEWEST_TO_SPLIT = 5  # a column with no more different numbers can be the class as it is
# As many as fit in MAX_BYTES. Only padded short rows or a sparse sheet can exceed it.
MAX_CELLS = MAX_BYTES // 2

SEPARATORS = ("comma", "semicolon", "tab", "space", "pipe")
DECIMALS = ("point", "comma")
CLASS_CASES = ("keep", "merge")
DATE_ORDERS = ("day_first", "month_first")
ENCODINGS = ("utf-8", "utf-16", "cp932", "cp1252", "euc-jp", "gb18030", "big5", "cp949", "cp1250", "cp1251")
UNSURE_ENCODINGS = {"cp932": "Shift-JIS", "cp1252": "Windows-1252"}  # those that a guess can get wrong
_CHOICES = {"separator": SEPARATORS, "decimal": DECIMALS, "class_case": CLASS_CASES, "dates": DATE_ORDERS}
# Every option except `header`.
SINGLE_OPTIONS = ("separator", "decimal", "encoding", "class_case", "dates")
LIST_OPTIONS = ("sheet", "names", "append")


@dataclass(frozen=True)
class ReadOptions:
    """None means that the reader guesses."""

    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    class_case: str | None = None  # what becomes of classes that differ only in letter case
    dates: str | None = None  # the order of day and month, where the cells allow both
    sheet: tuple[str, ...] = ()  # several are stacked
    names: tuple[str, ...] = ()  # of the columns of a file that has no header
    append: tuple[str, ...] = ()  # the files whose rows are stacked under it

    @staticmethod
    def of(reading: Iterable[str]) -> "ReadOptions":
        """From the items of the setting `read`, which are written as name:value."""
        pairs = [each.partition(":")[::2] for each in reading]
        given: dict[str, Any] = {name: value for name, value in pairs if name in SINGLE_OPTIONS}
        given |= {name: tuple(value for key, value in pairs if key == name) for name in LIST_OPTIONS}
        return ReadOptions({"True": True, "False": False}.get(dict(pairs).get("header", "")), **given)

    @property
    def chosen(self) -> list[tuple[str, Any]]:
        """Each option that is set, with its value. A list gives a pair for each of its items."""
        values = ((name, value if name in LIST_OPTIONS else [value]) for name, value in vars(self).items())
        return [(name, each) for name, items in values for each in items if each is not None]

    def __post_init__(self) -> None:
        if not isinstance(self.header, bool | None):
            raise InputError("header_option", value=str(self.header))
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise InputError(f"{name}_option", value=str(value), choices=choices)
        if self.encoding is not None:
            try:
                "".encode(self.encoding)
            except (LookupError, TypeError, ValueError):
                raise InputError("encoding_option", value=str(self.encoding), choices=ENCODINGS) from None


@dataclass(frozen=True)
class Formulas:
    """The settings of the same names, as the user wrote them."""

    compute: str | None = None  # "NAME = FORMULA", with semicolons between several
    keep_where: str | None = None
    test_where: str | None = None
    count: str | None = None  # None is the weight that the file declares, and "" is no column
    seed: int = 0  # of random_row. It is 0 unless a formula has that

    @property
    def as_settings(self) -> dict[str, Any]:
        """Without the seed, which the settings keep even while no formula uses it."""
        return {name: value for name, value in vars(self).items() if name != "seed"}


NO_FORMULAS = Formulas()


def is_saved_classifier(name: str, content: bytes) -> bool:
    """Judge only by the start or the name, so that a damaged file is not reported as a bad table."""
    start = content[:100].removeprefix(codecs.BOM_UTF8).lstrip()
    return start.startswith(b"{") and (b'"bayesviz_classifier"' in start or name.lower().endswith(".json"))


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError("file_too_large", limit=MAX_BYTES // MEGABYTE)


def check_extent(rows: int, columns: int, margin: int = 0) -> None:
    """Refuse a table that is too large. `margin` allows for titles and footnotes not yet removed."""
    if columns > MAX_COLUMNS + margin:
        raise InputError("too_many_columns", limit=MAX_COLUMNS)
    if rows > MAX_ROWS + margin:
        raise InputError("too_many_rows", limit=MAX_ROWS)
    if rows * columns > MAX_CELLS:
        raise InputError("too_many_cells", limit=MAX_CELLS)
