"""One table of the report: its cells, how it fits a printed page, and its HTML and CSV."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from markupsafe import Markup

from bayesviz.lazy import lazy
from bayesviz.render import markup
from bayesviz.render.csv_files import csv_text
from bayesviz.render.scores import NOTHING, Grid
from bayesviz.text import Translator

Labels = list[tuple[str, str]]  # each is a name that is the same in every language, and a title
Writer = Callable[[Any], str]
WHOLE_LINE, HALF_LINE = 100, 56  # how many digits fit across a printed page
NARROWEST_NAMES, LONGEST_WORD = 12, 30  # only a longer word is ever broken


@dataclass(frozen=True, eq=False)
class ReportTable:
    key: str  # public: it names the DataFrame and the CSV file
    title: str
    about: str  # how to read it, or why it has no rows
    corner: tuple[str, str] = ("", "")
    columns: Labels = field(default_factory=list)
    index: Labels = field(default_factory=list)
    values: Sequence[Sequence[Any]] = ()
    writers: Sequence[Writer] = ()  # one for each column
    remarks: Sequence[str] = ()  # about this analysis. Unlike `about`, they are printed
    is_printed: bool = True

    @property
    def description(self) -> list[str]:
        return [self.about, *self.remarks]

    def grid(self, most: int | None = None) -> Grid:
        rows = []
        for (_, title), row in zip(self.index[:most], self.values, strict=False):
            cells = zip(self.writers, row, strict=True)
            rows.append([title, *(NOTHING if value != value else write(value) for write, value in cells)])
        return [[title for _, title in (self.corner, *self.columns)], *rows]

    @lazy
    def _widths(self) -> list[int]:
        """The columns' widths in digits, with their margins. A heading wraps between its words."""
        names, *columns = zip(*self.grid(), strict=True)
        widths = [max(_longest_word([title]), *map(len, cells)) for title, *cells in columns]
        return [2 + width for width in (max(_longest_word(names), NARROWEST_NAMES), *widths)]

    @property
    def is_narrow(self) -> bool:
        """Whether it can share a line with another table."""
        return bool(self.index) and sum(self._widths) <= HALF_LINE

    def in_parts(self) -> list["ReportTable"]:
        """Split the columns into as few tables of similar size as will fit across a printed page."""
        count = max(len(self.columns), 1)
        for parts in range(1, count + 1):
            cuts = [slice(count * at // parts, count * (at + 1) // parts) for at in range(parts)]
            if all(self._widths[0] + sum(self._widths[1:][cut]) <= WHOLE_LINE for cut in cuts):
                break
        return [
            replace(
                self,
                columns=self.columns[cut],
                values=[row[cut] for row in self.values],
                writers=self.writers[cut],
            )
            for cut in cuts
        ]

    def csv(self) -> str:
        rows = ([name, *row] for (name, _), row in zip(self.index, self.values, strict=True))
        return csv_text([name for name, _ in (self.corner, *self.columns)], rows)


def _words(title: str) -> list[str]:
    """The pieces between which a line may break. A very long name may also break after an underscore."""
    words = re.findall(r"\S+\s*", title)
    return [
        piece
        for word in words
        for piece in (re.split("(?<=_)", word) if len(word) > LONGEST_WORD else [word])
    ]


def _longest_word(titles: Iterable[str]) -> int:
    lengths = (len(word.strip()) for title in titles for word in _words(title))
    return min(max(lengths, default=0), LONGEST_WORD)


def _breakable(title: str) -> Markup:
    pieces = (
        markup.tag("span", word, class_="bv-breakable") if len(word) > LONGEST_WORD else word
        for word in _words(title)
    )
    return Markup("<wbr>").join(pieces)


def section_html(table: ReportTable, t: Translator, most: int | None = None, teaches: bool = False) -> Markup:
    """With at most `most` lines. If it `teaches`, a screen also shows how to read it."""
    parts = [markup.heading(table.title)]
    if not table.index:
        parts.append(markup.tag("p", table.about, class_="bv-warning"))
    else:
        said = [markup.tag("span", table.about, " ", class_="bv-unprinted")] if teaches else []
        remarks = list(table.remarks)
        if most and len(table.index) > most:
            remarks.append(t("report.first_rows", shown=most, count=len(table.index)))
        parts += [markup.tag("p", *said, t.sentences(remarks), class_="bv-note")] if said or remarks else []
        parts += (_table_html(part, most) for part in table.in_parts())  # paper does not scroll sideways
    look = "bv-sheet-body" + " bv-half" * table.is_narrow + " bv-unprinted" * (not table.is_printed)
    return markup.tag("section", *parts, class_=look)


def _table_html(table: ReportTable, most: int | None) -> Markup:
    header, *rows = table.grid(most)
    return markup.table(list(map(_breakable, header)), ([_breakable(name), *cells] for name, *cells in rows))
