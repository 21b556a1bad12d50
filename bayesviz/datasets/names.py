"""Names of columns: matching a typed one, making them unique, and their titles on the page."""

import re
import unicodedata
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from bayesviz.text import Message, Translator

# Dots and hyphens join words in Sepal.Length, but carry meaning in x1.5 and CD4-.
_JOINERS = re.compile(r"[\s_]+|(?<=[^\W\d])[.-](?=[^\W\d])")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\ufeff]")


def find_name(wanted: str, names: Sequence[str]) -> str | None:
    """The one name that matches `wanted`, ignoring case, spaces and underscores."""
    if wanted in names:
        return wanted
    key = name_key(wanted)
    matches = [name for name in names if name_key(name) == key]
    return matches[0] if len(matches) == 1 else None


def name_key(name: str) -> str:
    return _JOINERS.sub("", unicodedata.normalize("NFKC", name).casefold())


def name_words(name: str) -> str:
    """SampleID, sample_id and Sample.Id all become "sample id"."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+|#", name.casefold()))


def tidy_name(text: str) -> str:
    """The text on one line, without invisible characters or extra spaces."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def numbered_name(position: int) -> str:
    return f"column_{position + 1}"


def unnamed(position: int) -> str:
    """In a file that is passed on, this stands for a name that must stay private."""
    return f"({position + 1})"


def unique_names(header: Sequence[str]) -> tuple[str, ...]:
    """A blank becomes column_N, and a second x becomes x_2."""
    taken = set(header)
    names: list[str] = []
    for position, given in enumerate(header):
        name = stem = given or numbered_name(position)
        copy = 1
        while name in taken and (name != given or name in names):
            copy += 1
            name = f"{stem}_{copy}"
        taken.add(name)
        names.append(name)
    return tuple(names)


def notes_about(notes: Iterable[Message], in_use: Container[str]) -> list[Message]:
    """What the notes say about these columns, or about the whole table."""
    found = []
    for note in notes:
        if "columns" in note.fields:
            columns = [name for name in note.fields["columns"] if name in in_use]
            found += [replace(note, fields={**note.fields, "columns": columns})] if columns else []
        elif "column" not in note.fields or note.fields["column"] in in_use:
            found.append(note)
    return found


class Titled(Protocol):
    @property
    def bundled(self) -> bool: ...


def feature_title(dataset: Titled, name: str, t: Translator) -> str:
    """A bundled column in words. A user's column stays exactly as the user wrote it."""
    return t.get(f"column.{name}", name.replace("_", " ")) if dataset.bundled else name


def axis_title(dataset: Titled, name: str, t: Translator) -> str:
    title, unit = feature_title(dataset, name, t), t.get(f"unit.{name}", "") if dataset.bundled else ""
    return f"{title} ({unit})" if unit else title
