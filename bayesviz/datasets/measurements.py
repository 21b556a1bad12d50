"""Which columns of numbers are not measurements, and why."""

import re
from typing import Literal

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.datasets.formats.arrow import pc
from bayesviz.datasets.names import name_words
from bayesviz.datasets.options import MAX_CLASSES
from bayesviz.datasets.table import Table

_ID_NAME = re.compile(
    r"(.* )?(id|idx)|id .*|id(num|no|nr|number|code)|.*番号|#|no|nr|index|obs|observation"
    r"|row ?(names?|id)?|unnamed 0"
    r"|(row|sample|case|serial|record|subject|patient|participant|person|speaker|student|roll|sample code"
    r"|s|sl|sr) ?(no|nr|num|number)"
    r"|(zip|postal) ?code|zip"
)
# An amount may be "per year" or "to date".
_DATE_NAME = re.compile(r"(?<!to )\b(date|timestamp)\b|^(year|yr|jahr|年度?)( ?mon(th)?)?$|日付|年月日")
_YEAR_NAME = re.compile(r"(?<!per )(?<!pro )\b(year|yr|jahr)\b")
_LAST_YEAR = 2999
_SAVED_PREDICTION = re.compile(r"Dis\d*_\d+")  # SPSS's names for a decision, a score or a probability
_SUBJECT_NAME = re.compile(
    r"(subj(ect)?|patient|participant|person|speaker|individual|animal|proband|sujet|sujeto|paciente)(id)?"
    r"|被験者|患者|話者|個体"
)
_ID_SUFFIX = " ?(id|no|nr|num|number|code|name|番号|名)?"
_PERSON_NAME = re.compile(f"({_SUBJECT_NAME.pattern}|user|writer){_ID_SUFFIX}")
_SITE_NAME = re.compile(
    r"(site|cent(er|re)|hospital|clinic|school|farm|lab|batch|location|station|household|family|litter"
    f"|施設|地点|病院|学校){_ID_SUFFIX}"
)
_PLACE_WORD = re.compile(r"zip|postal|\b(region|city|country|state|store)\b")
_SPLIT_NAME = re.compile(
    r"(is|in|for|use) ?(test|train(ing)?|valid(ation)?|val|holdout)( .*)?"
    r"|(test|train(ing)?) ?(set|flag|split)|train(ing)?( test.*)?|validation|hold ?out"
    r"|(data ?)?(split|partition)|(cv |k ?)?fold|filter|学習用|テスト用"
)
_SPLIT_VALUE = re.compile(
    r"(train(ing)?|test(ing)?|val|valid(ation)?|dev|hold ?out|learn(ing)?|calibration|(not )?selected"
    r"|entrenamiento|prueba|treino|teste|apprentissage|学習|訓練|テスト|検証|評価)( ?(set|data)|用|データ)?"
)
_MOST_FOLDS = 10


def few_whole_numbers(table: Table, name: str, most: int) -> bool:
    if (numbers := table[name].numbers) is None:
        return False
    values = numbers.values[~np.isnan(numbers.values)]
    return _are_whole(values) and len(np.unique(values)) <= most


def _are_whole(values: Floats) -> bool:
    return bool((values[:50] % 1 == 0).all() and (values % 1 == 0).all())


def why_no_measurement(table: Table, name: str) -> str | None:
    """Why the column should not be a feature by default, or None if it should."""
    column, numbers, words = table[name], table[name].numbers, name_words(name)
    if column.role in ("ignored", "count"):
        return "ignored"
    if column.role == "source":
        return "split_source" if all(map(names_a_split, column.cells.unique().to_pylist())) else "source"
    if _SAVED_PREDICTION.fullmatch(name):
        return "prediction"
    if _is_split_flag(table, name):
        return "split"
    if _SUBJECT_NAME.fullmatch(words) and _holds_ids(table, name):
        return "subject"
    if numbers is None:
        return "date" if column.kind == "date" else "text" if pc.max(column.cells).as_py() else "empty"
    values = numbers.values[~np.isnan(numbers.values)]
    if column.kind == "codes" or column.role == "class":
        return "categories"
    if column.type.is_clock:
        return "time"
    if len(numbers.invalid) > max(2, len(values) // 4):
        return "mixed"
    if 2 * len(values) < table.rows or not len(values):
        return "sparse"
    is_year = _YEAR_NAME.search(words) and values.max() <= _LAST_YEAR
    if values.min() >= 1000 and (is_year or _DATE_NAME.search(words)):
        return "date"
    if len(values) > 1 and values.min() == values.max():
        return "constant"
    if not _are_whole(values) or np.abs(values).max() > 1e18:
        return None
    return _why_only_an_id(values, words, name == table.names[0], bool(table.options.header))


def names_a_split(source: str) -> bool:
    """Whether a file's or a sheet's name is like iris_train."""
    return any(map(_SPLIT_VALUE.fullmatch, re.findall(r"[^\W\d]+", name_words(source))))


def grouping_of(table: Table, name: str, unused_because: str | None) -> Literal["subject", "site"] | None:
    """What the rows that share a value have in common, if the column looks like a group.

    Rows of one subject are not independent. Rows of one "site", such as a school or a batch, may be.
    """
    words, is_person = name_words(name), unused_because == "subject" or names_a_person(name)
    if not (is_person or is_id(name, unused_because) or _SITE_NAME.fullmatch(words)):
        return None
    distinct = table[name].cells.unique()
    if not 3 <= len(distinct) < table.rows:
        return None
    # A subject may be "Maths", and an animal "cat".
    is_kind = words in ("subject", "animal") and not re.search(r"\d", "".join(distinct[:20].to_pylist()))
    if is_kind or _SITE_NAME.fullmatch(words) or _PLACE_WORD.search(words):
        return "site" if len(distinct) <= 0.75 * table.rows else None
    return "subject" if is_person or len(distinct) <= 0.75 * table.rows else None


def names_a_person(name: str) -> bool:
    return bool(_PERSON_NAME.fullmatch(name_words(name)))


def is_id(name: str, unused_because: str | None) -> bool:
    """Whether the column is named as an id, and holds whole numbers or text."""
    return unused_because == "id" or (unused_because == "text" and bool(_ID_NAME.fullmatch(name_words(name))))


def _is_split_flag(table: Table, name: str) -> bool:
    """Whether the column marks a split, by its name or by values such as train and test."""
    if len(table[name].cells[:200].unique()) > _MOST_FOLDS + 1:
        return False
    values = set(filter(None, map(name_words, table[name].cells.unique()[:100].to_pylist())))
    if not 1 < len(values) <= _MOST_FOLDS:
        return False
    return bool(_SPLIT_NAME.fullmatch(name_words(name))) or all(map(_SPLIT_VALUE.fullmatch, values))


def _holds_ids(table: Table, name: str) -> bool:
    """Whether the values are ids such as 7 or s07. "Maths" is not an id, and nor are 0 and 1."""
    values = table[name].cells.unique()[:20].to_pylist()
    return len(values) > 3 and all(re.fullmatch(r"(\D*\d+)?", value) for value in values)


def _why_only_an_id(values: Floats, words: str, first: bool, header: bool) -> str | None:
    """For a column of whole numbers: why it only identifies rows or subjects, or None."""
    count, steps = len(np.unique(values)), np.diff(values)
    varied = 2 * count > len(values)
    # "NO" can be a gas and "index" a score. But then the values repeat.
    if _ID_NAME.fullmatch(words) and (varied or words not in ("no", "index")):
        return "id"
    if counts_rows(values, first):
        return "cycle" if count <= MAX_CLASSES and not varied else "row_number"
    if first and count > 10 and values[0] in (0, 1) and np.isin(steps, (0, 1)).all():
        return "subject"
    if first and varied and words == "column 1":
        if header:
            return "row_number"
        if len(values) >= 20 and values.min() >= 1000 and np.median(values) >= 100_000:
            return "id"
    return None


def counts_rows(values: Floats, first: bool) -> bool:
    """Whether the values count 1, 2, 3, ... They may restart in each class, be shuffled, or have gaps."""
    steps = np.diff(values)
    if len(values) < 5:
        return False
    restarts = (steps < 0) & (values[1:] == values[0])
    if (steps == 1).mean() >= 0.9 or (((steps == 1) | restarts).all() and (steps == 1).mean() >= 0.75):
        return len(values) >= 10 or values[0] in (0, 1)
    if len(values) < 20:
        return False
    shuffled = np.ptp(values) == len(values) - 1 == len(np.unique(values)) - 1
    return bool(shuffled or (first and (steps > 0).all()))
