"""Repair the quotes in CSV lines, so that a stray quote does not merge rows or cells."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median_high

import numpy as np

from bayesviz.datasets.formats.arrow import mask, pa, pc
from bayesviz.datasets.formats.cells import DITTO, QUOTED_NA, any_number
from bayesviz.datasets.formats.layout import SAMPLE_ROWS
from bayesviz.errors import InputError
from bayesviz.text import Message

_MOST_LINES_IN_A_CELL, _MOST_STRAYS, _LONGEST_LINE = 100, 500, 200_000
_INSIDE = '[^"]*(?:""[^"]*)*'


def repair_quotes(lines: list[str], mark: str, first_line: int) -> list[Message]:
    """Change `lines` in place. `first_line` is the first one's number, and `mark` is the separator."""
    for at, line in enumerate(lines):
        if len(line) > _LONGEST_LINE and line.count('"') % 2:
            raise InputError("endless_cell", line=first_line + at)
    _rewrite_single_quotes(lines, mark)
    found: dict[str, list[int | str]] = {}
    for key, start, end in _repair_spaced(lines) if mark == " " else _QuoteRepairer(lines, mark).repair():
        span = f"{first_line + start}–{first_line + end}" if end > start else first_line + start
        found.setdefault(key, []).append(span)
        if len(strays := found.get("note.stray_quote", [])) > _MOST_STRAYS:
            raise InputError("open_quotes", line=strays[0], limit=_MOST_STRAYS)
    _protect_quoted_na(lines, mark)
    return [Message(key, {"count": len(spans), "lines": spans}) for key, spans in found.items()]


def _whole_cell(pattern: str, mark: str) -> re.Pattern[str]:
    edge = r"\s" if mark == " " else re.escape(mark)
    padding = "" if mark == " " else " *"
    return re.compile(rf"(?<![^{edge}]){padding}{pattern}{padding}(?![^{edge}])")


def _numbers(line: str, mark: str) -> int:
    return sum(any_number(cell.strip(" \"'\t")) is not None for cell in line.split(mark))


def _rewrite_single_quotes(lines: list[str], mark: str) -> None:
    cell = _whole_cell("'([^\"]{0,200}?)'", mark)

    def doubled(match: re.Match[str]) -> str:
        # Apostrophes in two different cells are not a pair of quotes, if numbers lie between them.
        if mark in match[1] and any(any_number(part.strip()) for part in match[1].split(mark)[1:-1]):
            return match[0]
        return '"' + match[1].replace("''", "'") + '"'

    for at, line in enumerate(lines):
        if "'" in line and '"' not in line:
            lines[at] = cell.sub(doubled, line)


def _protect_quoted_na(lines: list[str], mark: str) -> None:
    """R quotes the text NA, but not a missing value. If numbers are quoted too, the two look alike."""
    having = [at for at, line in enumerate(lines) if QUOTED_NA in line]
    if having and any(any_number(cell.strip()) for cell in lines[having[-1]].split(mark)):
        cell = _whole_cell(QUOTED_NA, mark)
        for at in having:
            lines[at] = cell.sub(f'""{QUOTED_NA}""', lines[at])


def _repair_spaced(lines: list[str]) -> Iterator[tuple[str, int, int]]:
    """Like `_QuoteRepairer.repair`, for cells separated by spaces. Those never continue on the next line."""
    ditto, quoted = _whole_cell('"', " "), _whole_cell(f'"{_INSIDE}"', " ")

    def is_open(line: str) -> bool:
        return '"' in line and bool(re.search(r'(?<!\S)"', quoted.sub("", line)))

    for at in [at for at, line in enumerate(lines) if is_open(line)]:
        if is_open(repaired := ditto.sub(DITTO, lines[at])):
            repaired = re.sub(f'({quoted.pattern})|"', r"\1", lines[at])
            yield "note.stray_quote", at, at
        lines[at] = repaired


class _QuoteRepairer:
    def __init__(self, lines: list[str], mark: str) -> None:
        self.lines, self.mark = lines, mark
        sep = re.escape(mark)
        # This follows the csv module: only a quote at the start of a cell opens a quoted cell.
        cell = f' *(?:"{_INSIDE}"(?:[^{sep}"][^{sep}]*)?|[^{sep}" ][^{sep}]*)?'
        self.closed = re.compile(f"(?:{cell}{sep})*{cell}")
        self.whole_cells = re.compile(f"(?:{cell}{sep})*+")
        self.cell = re.compile(f"{cell}(?:{sep}|$)")
        self.lone = f'(?:^|{sep}) *" *(?:{sep}|$)'
        self.ditto = _whole_cell('"', mark)
        self.widths: Counter[int] = Counter()  # of the first lines, counted only if some line is suspect
        self.usual_numbers = 0

    def repair(self) -> Iterator[tuple[str, int, int]]:
        """For each repair, yield a note's key and the first and last line concerned."""
        lines, reached = self.lines, -1
        for at in self._suspects():
            if at <= reached:
                continue
            if self._has_dittos(lines[at]):
                lines[at] = self.ditto.sub(DITTO, lines[at])
            elif self.closed.fullmatch(lines[at]):
                continue
            elif (end := self._end_of_cell(at)) is not None:
                reached = end
                yield "note.joined_lines", at, end
            else:
                lines[at] = self._without_open_quotes(lines[at])
                yield "note.stray_quote", at, at

    def _suspects(self) -> list[int]:
        numbers = [at for at, line in enumerate(self.lines) if '"' in line]
        if not numbers:
            return []
        quoting = pa.array([self.lines[at] for at in numbers], pa.string())
        closed = mask(pc.match_substring_regex(quoting, f"^(?:{self.closed.pattern})$"))
        lone = mask(pc.match_substring_regex(quoting, self.lone))
        suspects: list[int] = np.array(numbers)[~closed | lone].tolist()
        if suspects:
            sample = [line for line in self.lines[:SAMPLE_ROWS] if line.strip()]
            self.widths = Counter(self._width(line) for line in sample if self.closed.fullmatch(line))
            self.usual_numbers = median_high(_numbers(line, self.mark) for line in sample or [""])
        return suspects

    def _width(self, line: str) -> int:
        return sum(match[0].endswith(self.mark) for match in self.cell.finditer(line)) + 1

    def _has_dittos(self, line: str) -> bool:
        """Whether the line fits the table better if each lone quote is a cell."""
        repaired = self.ditto.sub(DITTO, line)
        if repaired == line or not self.closed.fullmatch(repaired):
            return False
        as_it_is = self.widths[self._width(line)] if self.closed.fullmatch(line) else 0
        return self.widths[self._width(repaired)] > as_it_is

    def _end_of_cell(self, start: int) -> int | None:
        """The line on which an open quote closes. None if it never does, or if a data row lies inside it."""
        rows = 0
        for at, line in enumerate(self.lines[start : start + _MOST_LINES_IN_A_CELL], start):
            rows += 2 * _numbers(line, self.mark) > self.usual_numbers
            if rows > 1:
                return None
            if at > start and self.closed.fullmatch('"' + line):
                return at
        return None

    def _without_open_quotes(self, line: str) -> str:
        match = self.whole_cells.match(line)
        start = match.end() if match else 0
        return line[:start] + line[start:].replace('"', "")
