"""Dates and durations as people write them. A date is read as days since 1970, and a duration as seconds."""

import re
from datetime import date

import numpy as np

from bayesviz.core.arrays import Bools, Floats
from bayesviz.datasets.formats.arrow import Cells, distinct, floats, mask, normalised, pc
from bayesviz.datasets.options import DATE_ORDERS

SECONDS_A_DAY = 86_400
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = f"(?:{'|'.join(_MONTHS)})[a-z]*"
_YEAR = r"(?:\d{4}|\d\d)"
# Such as 2024-07-01, 2024年7月1日, 7/1/2024, 1-Jul-24 and Jul 1, 2024. A time and its zone may follow.
_DATE = (
    rf"(?i)^(?P<day>\d{{4}} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?日?|\d\d?[-/.] ?\d\d?[-/.] ?{_YEAR}"
    rf"|\d\d?[-/. ]*{_MONTH}[-/., ]*{_YEAR}|{_MONTH}[-. ]+\d\d?[-, ]+\d{{4}})(?: ?\(.\))?"
    r"(?:[ T,:]*(?P<hours>\d\d?)[:時](?P<minutes>\d\d)分?(?::?(?P<seconds>\d\d(?:\.\d+)?)秒?)?"
    r" ?(?P<half>[ap]m)? ?(?:[a-z]{1,4}|[-+]\d\d:?\d{0,2})?)?$"
)
# Such as 45:20:14, and Python's "1 day, 21:20:14".
_DURATION = (
    r"^(?P<sign>-?)(?:(?P<days>\d{1,9}) days?,? \+?)?"
    r"(?P<hours>\d{1,9}):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d(?:\.\d+)?)$"
)
_EPOCH = date(1970, 1, 1)
_FIRST_SHORT_YEAR = 69  # as pandas reads %y: 69 is 1969, and 68 is 2068


def is_date(cell: str) -> bool:
    match = re.match(_DATE, cell)
    return bool(match and any(_day(match["day"], order) is not None for order in DATE_ORDERS))


def have_times(cells: Cells) -> Bools:
    """For each date, whether a time is written after it."""
    return mask(pc.match_substring_regex(cells, "[:時]").fill_null(False))


def is_duration(cell: str) -> bool:
    return bool(re.match(_DURATION, cell))


def read_days(cells: Cells, order: str | None) -> Floats:
    """NaN for a cell that is no date. Without an order, each cell is read in the first one that suits it."""
    encoded = cells.fill_null("").dictionary_encode()
    parts = pc.extract_regex(normalised(encoded.dictionary), _DATE)
    spellings, rows = distinct(pc.struct_field(parts, "day").fill_null(""))
    readings = (_readings(each, order) for each in spellings)
    days = np.array([next(iter(each.values()), np.nan) for each in readings], dtype=float)[rows]
    half, hours = pc.utf8_lower(pc.struct_field(parts, "half")), _number(parts, "hours")
    hours = np.where(floats(pc.equal(half, "")) == 1, hours, hours % 12 + 12 * floats(pc.equal(half, "pm")))
    seconds = 3600 * hours + 60 * _number(parts, "minutes") + _number(parts, "seconds")
    return np.asarray((days + seconds / SECONDS_A_DAY)[encoded.indices.to_numpy()])


def date_order(cells: Cells) -> tuple[str | None, str | None]:
    """The order of day and month, if the cells show one. If not, a cell that could be read otherwise."""
    unique = normalised(cells.filter(pc.match_substring_regex(cells, r"^\pN\pN?\PN")).unique())
    days = pc.struct_field(pc.extract_regex(unique, _DATE), "day").drop_null().unique().to_pylist()
    readings = {day: _readings(day, None) for day in days}
    clear = {order: day for day, found in readings.items() if len(found) == 1 for order in found}
    if len(clear) == 1:
        return next(iter(clear)), None
    return None, next((day for day, found in readings.items() if len(set(found.values())) > 1), None)


def _readings(text: str, order: str | None) -> dict[str, int]:
    found = {each: _day(text, each) for each in ([order] if order else DATE_ORDERS)} if text else {}
    return {each: day for each, day in found.items() if day is not None}


def _day(text: str, order: str) -> int | None:
    first, second, last = re.findall(r"\d+|[a-z]+", text.lower())
    if first.isdigit() and len(first) == 4:
        year, month, day = first, second, last
    elif first.isalpha() or (second.isdigit() and order == "month_first"):
        month, day, year = first, second, last
    else:
        day, month, year = first, second, last
    century = 0 if len(year) == 4 else 1900 if int(year) >= _FIRST_SHORT_YEAR else 2000
    try:
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
        return (date(century + int(year), number, int(day)) - _EPOCH).days
    except ValueError:
        return None


def year_and_month(days: Floats) -> tuple[Floats, Floats]:
    whole = np.floor(np.nan_to_num(days)).astype(np.int64).astype("datetime64[D]")
    months = np.where(np.isnan(days), np.nan, whole.astype("datetime64[M]").astype(np.int64))
    return months // 12 + _EPOCH.year, months % 12 + 1


def read_seconds(cells: Cells) -> Floats:
    """NaN for a cell that is no duration."""
    encoded = cells.fill_null("").dictionary_encode()
    parts = pc.extract_regex(encoded.dictionary, _DURATION)
    sign = 1 - 2 * floats(pc.equal(pc.struct_field(parts, "sign"), "-"))
    days = SECONDS_A_DAY * _number(parts, "days")
    rest = 3600 * _number(parts, "hours") + 60 * _number(parts, "minutes") + _number(parts, "seconds")
    seconds = np.where(days > 0, sign * days + rest, sign * rest)  # Python's minus is of the days alone
    return np.asarray(seconds[encoded.indices.to_numpy()])


def _number(parts: Cells, name: str) -> Floats:
    """0 for a part that is left out, and NaN for a cell that does not match."""
    return floats(pc.utf8_lpad(pc.struct_field(parts, name), 1, "0"))


def written_duration(seconds: float, hour_digits: int = 1) -> str:
    whole, millionths = divmod(round(abs(seconds) * 1e6), 10**6)
    hours, minutes = divmod(whole // 60, 60)
    fraction = f".{millionths:06}" if millionths else ""
    return f"{'-' * (seconds < 0)}{hours:0{hour_digits}}:{minutes:02}:{whole % 60:02}{fraction}"
