"""Read a column of text as classes or levels, and merge different spellings of the same one."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Ints
from bayesviz.datasets.column import ColumnType
from bayesviz.datasets.formats.arrow import distinct
from bayesviz.datasets.formats.cells import DASHES, NO_LABEL, QUOTED_NA, parse_number
from bayesviz.datasets.levels import NO_CLASS, Levels
from bayesviz.datasets.names import tidy_name
from bayesviz.datasets.options import MAX_CLASSES
from bayesviz.datasets.table import Table
from bayesviz.text import Message

# Far more spellings than thirty classes could have. A column with more is not merged.
_MOST_SPELLINGS = 20 * MAX_CLASSES
_SPREADSHEET_ERRORS = {"#div/0!", "#value!", "#ref!", "#name?", "#num!"}
_GENOTYPE = re.compile(r"(?:([a-z])[/|]?\1[ ;,]?)+", re.IGNORECASE)
_SHORT_ANSWERS = {"m", "f", "w", "h", "y", "n", "j", "t", "no", "ja", "si", "sí", "ok", "ng"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Labels(Levels):
    case_variants: list[str]  # spellings that differ only in letter case, whether merged or not
    keeps_case: bool

    @property
    def known(self) -> Ints:
        """The codes of the rows that have a class."""
        return np.asarray(self.codes[self.codes != NO_CLASS])


def class_key(text: str, decimal: str = "point", keep_case: bool = False) -> float | str:
    """A key that is equal for spellings of one class: Setosa and setosa, 1 and 1.0, or ">50K" and ">50K."."""
    text = tidy_name(text)
    number = parse_number(text, decimal)
    # Beyond 2^53, different whole numbers become one float.
    if number and not (number.unit or number.reformatted) and math.fabs(number.value) < 2**53:
        return number.value + 0.0
    text = unicodedata.normalize("NFKC", text).replace(" ", "").removesuffix(".").strip('"')
    return text if keep_case else text.casefold()


def _case_variants(names: Iterable[str]) -> list[str]:
    """The names that differ from another name only in letter case."""
    names = list(dict.fromkeys(names))
    counts = Counter(name.casefold() for name in names)
    return [name for name in names if counts[name.casefold()] > 1]


def _case_is_deliberate(counts: Mapping[str, int]) -> bool:
    """Whether letter case has a meaning, as in genotypes (Aa) or common codes (A and a).

    In words and short answers, a difference of case is taken to be a typing mistake.
    """
    variants = _case_variants(counts)
    if any(_GENOTYPE.fullmatch(name) and not (name.islower() or name.isupper()) for name in variants):
        return True
    words = (name for name in counts if re.search(r"[^\W\d_]{3}", name))
    if any(words) or {name.casefold() for name in counts} <= _SHORT_ANSWERS:
        return False
    common = [name for name in variants if counts[name] >= max(3, max(counts.values()) / 5)]
    return 2 * len(_case_variants(common)) > len(variants)


def read_labels(table: Table, column: str, class_case: str | None = None) -> Labels | None:
    """The column's classes, or None if it has far too many values. `class_case` overrides the table's."""
    cells = table[column].cells
    if len(cells[: 2 * _MOST_SPELLINGS].unique()) > _MOST_SPELLINGS or len(cells.unique()) > _MOST_SPELLINGS:
        return None
    return _read(table, column, class_case or table.options.class_case)


def read_levels(table: Table, column: str, class_case: str | None = None) -> Levels:
    """The column's levels, however many there are."""
    labels = _read(table, column, class_case)
    merged = [note.fields["values"] for note in labels.notes if note.key.startswith("note.merged")]
    notes = [Message("note.merged_levels", {"column": column, "values": merged[0]})] if merged else []
    if labels.keeps_case and labels.case_variants and not class_case:
        notes.append(Message("note.levels_kept", {"column": column, "values": labels.case_variants}))
    return Levels(labels.names, labels.codes, tuple(notes))


def find_label(text: str, names: Sequence[str]) -> int | None:
    return find_labels([text], names)[0]


def find_labels(texts: Sequence[str], names: Sequence[str]) -> list[int | None]:
    """The position of each text among the names. Case matters only if some names differ in nothing else."""
    exact = {name: at for at, name in enumerate(names)}
    found = [exact.get(text) for text in texts]
    for keep_case in (False, True):
        if None not in found:
            break
        keys = [class_key(name, keep_case=keep_case) for name in names]
        counts = Counter(keys)
        positions = {key: at for at, key in enumerate(keys) if counts[key] == 1}
        found = [
            positions.get(class_key(text, keep_case=keep_case)) if at is None else at
            for text, at in zip(texts, found, strict=True)
        ]
    return found


def missing_words(kind: ColumnType) -> frozenset[str]:
    """In lower case, the cells that are blank in a column of text."""
    missing = NO_LABEL | _SPREADSHEET_ERRORS | (set() if kind.has_signs else DASHES)
    return missing - ({label.lower() for label in kind.labels} - {"", "?"})


def _read(table: Table, column: str, choice: str | None) -> Labels:
    if exact := table[column].exact:
        return Labels(exact.names, exact.codes, case_variants=[], keeps_case=True)
    spellings, rows = distinct(table[column].cells)
    declared, missing = table[column].type.labels, missing_words(table[column].type)
    absent = [each for each in spellings if tidy_name(each).lower() in missing]
    sizes = np.bincount(rows)
    present = [at for at in np.argsort(-sizes, kind="stable").tolist() if spellings[at] not in absent]
    quoted_na = QUOTED_NA in spellings
    spellings = ["NA" if each == QUOTED_NA else each for each in spellings]
    counts: Counter[str] = Counter()
    for at in present:
        counts[str(class_key(spellings[at], keep_case=True))] += int(sizes[at])
    variants = sorted(_case_variants(counts))
    keep_case = choice == "keep" if choice else bool(_case_variants(declared)) or _case_is_deliberate(counts)
    notes = []
    if variants and keep_case and not choice:
        notes.append(Message("note.case_kept", {"values": variants}))
    groups: dict[float | str, list[int]] = {}
    for at in present:
        groups.setdefault(class_key(spellings[at], table[column].mark, keep_case), []).append(at)
    names = {
        key: tidy_name(spellings[group[0]]) if isinstance(key, str) else repr(key).removesuffix(".0")
        for key, group in groups.items()
    }
    numeric = not any(isinstance(key, str) for key in groups)
    order = sorted(groups, key=lambda key: key if numeric else names[key])
    codes = np.full(len(spellings), NO_CLASS, dtype=np.intp)
    for code, key in enumerate(order):
        codes[groups[key]] = code
        if len(groups[key]) > 1:
            merged = [Message("list.quoted", {"text": spellings[at]}) for at in groups[key]]
            by_case = not choice and _case_variants(spellings[at] for at in groups[key])
            fields = {"values": merged, "name": names[key]}
            notes.append(Message("note.merged_case" if by_case else "note.merged_classes", fields))
    if quoted_na:
        notes.append(Message("note.quoted_na"))
    if words := [word for word in absent if word]:
        notes.append(Message("note.missing_words", {"values": words, "columns": [column]}))
    classes = tuple(names[key] for key in order)
    return Labels(classes, codes[rows], tuple(notes), case_variants=variants, keeps_case=keep_case)
