"""Guess the class column, and which columns of numbers are not measurements."""

import re
import unicodedata

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.datasets.labels import Labels, read_labels
from bayesviz.datasets.options import MAX_CLASSES
from bayesviz.datasets.table import Table

_FEW = 10
_NEVER_CLASS = ("row_number", "id", "date", "empty", "ignored")
_CLASS_NAME = re.compile(
    r"(class(es)?|labels?|target|species|variety|cultivar|diagnosis|outcome|klasse|classe|clase|especie"
    r"|クラス|ラベル|品種|種類|分類|正解|目的変数)( names?| labels?| id| \d+)?"
)
_CLASS_WORD = re.compile(
    r"\b(class|label|target|species|category|group|type|kind|result|status|response|true|truth|survived"
    r"|churn|quality|grade|cluster|y)\b|種|区分|群|結果|判定|カテゴリ|グループ"
)
_REMARK_NAME = re.compile(
    r"\b(remarks?|notes?|comments?|split|fold|predicted|prediction|decision)\b|備考|メモ"
)
_ID_NAME = re.compile(
    r"(.* )?(id|idx)|id .*|.*(番号|id番号)|#|no|nr|index|obs|observation|row ?(names?|id)?|unnamed 0"
    r"|(row|sample|case|serial|record|subject|patient|student|roll|sample code|s|sl|sr) ?(no|nr|num|number)"
    r"|(zip|postal) ?code|zip"
)
_DATE_NAME = re.compile(r"\b(year|yr|date|timestamp|jahr)\b|^年度?$|日付|年月日")


def _words(name: str) -> str:
    """SampleID, sample_id and Sample.Id all become "sample id"."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+|#", name.casefold()))


def _are_whole(values: Floats) -> bool:
    return bool((values[:50] % 1 == 0).all() and (values % 1 == 0).all())


def why_no_measurement(table: Table, name: str) -> str | None:
    """The reason, if the column should not be a feature by default, whatever the class column is."""
    numbers = table.numbers(name)
    if table.declared.get(name) == "ignored":
        return "ignored"
    if numbers is None:
        return "text" if any(table.cells[name].unique()[:2].to_pylist()) else "empty"
    values = numbers.values[~np.isnan(numbers.values)]
    if name in table.declared:
        return "categories"
    if len(numbers.strays) > max(2, len(values) // 4):
        return "mixed"
    if 2 * len(values) < table.rows or not len(values):
        return "sparse"
    words = _words(name)
    if _DATE_NAME.search(words) and values.min() >= 1000:
        return "date"
    if not _are_whole(values) or np.abs(values).max() > 1e18:
        return None
    # NO is a gas, and an index may be a score, but then values repeat.
    varied = 2 * len(np.unique(values)) > len(values)
    if _ID_NAME.fullmatch(words) and (varied or words not in ("no", "index")):
        return "id"
    unnamed_first = name == table.names[0] == "column_1"
    if _counts_rows(values, first=name == table.names[0]) or (
        unnamed_first and table.options.header and varied
    ):
        return "row_number"
    if (
        unnamed_first
        and len(values) >= 20
        and values.min() >= 1000
        and np.median(values) >= 100_000
        and varied
    ):
        return "id"
    return None


def _counts_rows(values: Floats, first: bool) -> bool:
    """1, 2, 3, ..., perhaps afresh in each class, shuffled, or with rows taken out."""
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


def rank_class_columns(table: Table, doubts: dict[str, str | None]) -> list[tuple[float, str, str]]:
    """(score, column, reason), best first. `doubts` holds why_no_measurement of each column."""
    inner = [
        name
        for name in table.names
        if doubts[name] not in _NEVER_CLASS
        and not _REMARK_NAME.search(_words(name))
        and (doubts[name] != "text" or 1 < len(table.cells[name].unique()) < table.rows)
    ]
    ranked = []
    for position, name in enumerate(table.names):
        place = 2 if name in inner[-1:] else 1 if name in inner[:1] else 0
        if judged := _judge(table, name, doubts[name], place):
            # Of equals, the later column wins.
            ranked.append((judged[0] + position * 1e-6, name, judged[1]))
    return sorted(ranked, reverse=True)


def _judge(table: Table, name: str, doubt: str | None, place: int) -> tuple[float, str] | None:
    if table.declared.get(name) == "class":
        return 100, "declared_class"
    words = _words(name)
    named = bool(_CLASS_NAME.fullmatch(words))
    hinted = bool(_CLASS_WORD.search(words)) and not (words == "y" and {"x", "X"} & set(table.names))
    numbers = table.numbers(name)
    if not named:
        if doubt in _NEVER_CLASS:
            return None
        if numbers and doubt is None:
            values = numbers.values[~np.isnan(numbers.values)]
            if not _are_whole(values) or len(np.unique(values)) > (MAX_CLASSES if place or hinted else _FEW):
                return None
    labels = read_labels(table, name)
    if labels is None or len(labels.classes) > MAX_CLASSES:
        # Better to say what is wrong with the obvious column than to classify by another.
        repeats = labels and 3 * len(labels.classes) <= table.rows and numbers is None
        return (3, "named_class") if named else (-4, "text_class") if repeats else None
    if named:
        return 10 + place + (len(labels.classes) > 1) + (numbers is None) / 2, "named_class"
    textual = numbers is None or doubt in ("categories", "mixed")
    score = _shape_score(labels, textual, bool(hinted or place))
    if score is None:
        return None
    score += place + 3 * hinted - 5 * bool(_REMARK_NAME.search(words))
    return score, "named_class" if hinted else "text_class" if textual else "number_class"


def _shape_score(labels: Labels, textual: bool, prominent: bool) -> float | None:
    """Classes are few, repeat, are given for most rows, and often come in blocks."""
    count = len(labels.classes)
    codes = labels.codes[labels.codes >= 0]
    if count < 2:
        return -1 if textual and count else None
    if count == len(codes) and (count > 3 or not textual):
        return None
    if not textual and not prominent and 2 * count > len(codes):
        return None
    in_blocks = int(np.count_nonzero(np.diff(codes))) < 2 * count <= len(codes) / 2
    score = 2 if textual else 1 if count == 2 else 0 if count <= _FEW else -2
    return score + 1.5 * in_blocks - 3 * (2 * count > len(codes)) - 4 * (2 * len(codes) < len(labels.codes))
