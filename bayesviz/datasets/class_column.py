"""Which columns could be the class, and which of them is likeliest."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayesviz.datasets.labels import Labels, read_labels
from bayesviz.datasets.measurements import few_whole_numbers
from bayesviz.datasets.names import name_words
from bayesviz.datasets.options import MAX_CLASSES
from bayesviz.datasets.table import Table
from bayesviz.lazy import lazy

_FEW = 10
# Reasons from measurements.py.
_NEVER = ("row_number", "id", "date", "empty", "ignored", "count", "prediction", "split_source")
_LAST_RESORT = ("split", "subject", "source")
_CLASS_NAME = re.compile(
    r"(class(es)?|labels?|target|species|variety|cultivar|diagnosis|outcome|klasse|classe|clase|esp[eèé]c[ie]+"
    r"|クラス|ラベル|品種|種類|分類|正解|目的変数)( names?| labels?| id| \d+)?"
)
_OUTCOME_WORD = re.compile(
    r"\b(class|label|target|species|result|response|true|truth|survived|churn)\b|\bclass?if|結果|判定"
    r"|^(type|kind|group|category|status)$"
)
_KIND_WORD = re.compile(
    r"^y$|\b(category|group|type|kind|status|quality|grade|cluster)\b|種|区分|群|カテゴリ|グループ"
)
_REMARK_WORD = re.compile(r"\b(remarks?|notes?|comments?|predicted|prediction|decision)\b|備考|メモ")


@dataclass(frozen=True, eq=False)
class Candidate:
    name: str
    labels: Labels | None  # None if it has far too many different values
    unused_because: str | None  # the reason, if it is not a measurement
    words: str  # its name, split into words
    declared: bool
    textual: bool
    first: bool  # whether it is the first column, not counting ids and remarks
    last: bool

    @lazy
    def count(self) -> int:
        return len(self.labels.names) if self.labels else 0

    @lazy
    def filled(self) -> int:
        """How many rows have a class."""
        return len(self.labels.known) if self.labels else 0

    @lazy
    def too_many(self) -> bool:
        return self.labels is None or self.count > MAX_CLASSES

    @lazy
    def named(self) -> bool:
        return bool(_CLASS_NAME.fullmatch(self.words))

    @lazy
    def hinted(self) -> bool:
        return self.named or bool(_OUTCOME_WORD.search(self.words) or _KIND_WORD.search(self.words))

    @lazy
    def sorted(self) -> bool:
        changes = int(np.count_nonzero(np.diff(self.labels.known))) if self.labels else 0
        return changes < 2 * self.count <= self.filled / 2

    @lazy
    def repeats(self) -> bool:
        return self.labels is not None and 2 * self.count <= self.filled

    @lazy
    def few(self) -> bool:
        """Whether it has few values. Many whole numbers, or a repeating count, suggest ages or months."""
        return self.textual or self.hinted or (self.count <= _FEW and self.unused_because != "cycle")

    @lazy
    def plausible(self) -> bool:
        """Whether it looks like a class column. Other columns are chosen only if none does."""
        if self.labels is None or self.too_many:
            return False
        if self.named or self.declared:
            return True
        filled = 2 * self.filled >= len(self.labels.codes)
        ordered = self.sorted or self.unused_because == "cycle"
        aside = self.unused_because in _LAST_RESORT or _REMARK_WORD.search(self.words)
        return self.count > 1 and self.repeats and filled and (self.few or ordered) and not aside


# Candidates are compared by these rules, in order. If all rules tie, the later column wins.
RULES: tuple[Callable[[Candidate], object], ...] = (
    lambda column: column.named,
    lambda column: _OUTCOME_WORD.search(column.words),
    lambda column: (column.first or column.last) and column.textual and column.sorted,
    lambda column: column.last and column.textual,
    lambda column: _KIND_WORD.search(column.words),
    lambda column: column.sorted and (column.textual or (column.first and column.count == 2)),
    lambda column: column.last and column.count == 2,
    lambda column: column.first and (column.textual or column.sorted),
    lambda column: column.last,
    lambda column: column.textual,
    lambda column: not column.textual and (column.count == 2 or column.first),
)


def class_candidates(table: Table, why_unused: dict[str, str | None]) -> list[Candidate]:
    """The possible class columns, most likely first. `why_unused` is `why_no_measurement` of each column."""
    informative = [name for name in table.names if _is_informative(table, name, why_unused[name])]
    found = []
    for name in reversed(table.names):
        words, unused_because = name_words(name), why_unused[name]
        declared = table[name].role == "class"
        textual = table[name].numbers is None or unused_because in ("categories", "mixed", "time")
        discrete = unused_because not in _NEVER and (
            textual or few_whole_numbers(table, name, 2 * MAX_CLASSES)
        )
        if declared or discrete or _CLASS_NAME.fullmatch(words):
            words = "" if words == "y" and {"x", "X"} & set(table.names) else words  # a coordinate
            ends = name in informative[:1], name in informative[-1:]
            labels = read_labels(table, name)
            found.append(Candidate(name, labels, unused_because, words, declared, textual, *ends))
    return sorted(filter(_could_be_class, found), key=_sort_key, reverse=True)


def _is_informative(table: Table, name: str, unused_because: str | None) -> bool:
    if unused_because in (*_NEVER, *_LAST_RESORT, "constant") or _REMARK_WORD.search(name_words(name)):
        return False
    return unused_because != "text" or 1 < len(table[name].cells.unique()) < table.rows


def _could_be_class(column: Candidate) -> bool:
    if column.declared or column.named or column.plausible:
        return True
    if column.too_many:
        return column.repeats and (column.textual or (column.hinted and column.sorted))
    if column.textual:  # in a tiny table, a class may have a single row
        return column.count <= 3 or column.count < column.filled
    prominent = column.first or column.last or column.hinted or column.unused_because in _LAST_RESORT
    return prominent and 1 < column.count < column.filled


def _sort_key(column: Candidate) -> tuple[bool, ...]:
    usable = column.count > 1 and not column.too_many
    by_rules = (bool(holds(column)) for holds in RULES)
    return column.declared, column.plausible, column.named, usable, column.few, *by_rules


def runners_up(candidates: list[Candidate]) -> list[Candidate]:
    """The other candidates that are likely enough to mention to the user."""
    best, *others = candidates
    if best.declared:
        return []
    others = [
        each
        for each in others
        if (each.plausible or each.unused_because == "source") and not _same_classes(each, best)
    ]
    # Many columns of a few whole numbers are measurements on a coarse scale.
    coarse = [each for each in others if not (each.textual or each.hinted or each.first or each.last)]
    return others if len(coarse) <= _FEW else [each for each in others if each not in coarse]


def _same_classes(one: Candidate, other: Candidate) -> bool:
    if one.labels is None or other.labels is None or one.count != other.count:
        return False
    pairs = one.labels.codes * (MAX_CLASSES + 2) + other.labels.codes
    return len(np.unique(pairs)) == len(np.unique(one.labels.codes))
