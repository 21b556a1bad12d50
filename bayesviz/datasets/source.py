"""An uploaded file with the options for reading it. The bytes are kept, so that it can be read again."""

import zlib
from dataclasses import dataclass, field, replace
from typing import Any

from bayesviz.core import InputError
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.formats.delimited import first_foreign_word
from bayesviz.datasets.options import ENCODINGS, NO_FORMULAS, UNSURE_ENCODINGS, Formulas, ReadOptions
from bayesviz.datasets.prepared import prepare
from bayesviz.datasets.reader import read_files
from bayesviz.datasets.roles import build_dataset
from bayesviz.datasets.table import Table
from bayesviz.lazy import lazy
from bayesviz.text import Message

Files = tuple[tuple[str, bytes], ...]  # each one's name and content


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)
    # What its dataset is first built with. Without them, some tables have no class column.
    label: str | None = None
    formulas: Formulas = NO_FORMULAS
    appended: Files = field(default=(), repr=False)  # the files stacked under it

    @property
    def files(self) -> Files:
        return (self.name, self.content), *self.appended

    @lazy
    def reading(self) -> tuple[str, ...]:
        """For the page's address: the files' checksum, then each option that the user set, as name:value."""
        checksum = zlib.crc32(b"".join(content for _, content in self.files))
        options = replace(self.options, append=tuple(name for name, _ in self.appended))
        return tuple(f"{name}:{value}" for name, value in [("file", f"{checksum:08x}"), *options.chosen])

    def read_as(self, reading: tuple[str, ...]) -> "Source":
        """The same file with those options, if they can be used."""
        try:
            options = replace(ReadOptions.of(reading), append=())
        except InputError:
            return self
        if options == self.options:
            return self
        chosen = replace(self, options=options)
        return chosen if isinstance(chosen.table, Table) else self

    def with_choices(self, label: str | None, formulas: Formulas) -> "Source":
        """The same table, which is not read again, with this class column and these formulas."""
        if (label, formulas) == (self.label, self.formulas):
            return self
        chosen = replace(self, label=label, formulas=formulas)
        vars(chosen)["table"] = self.table
        return chosen

    def has_columns_for(self, names: set[str], formulas: Formulas) -> bool:
        """Whether the formulas work on its table, which then has these columns. False if both are empty."""
        if isinstance(self.table, Message) or not (names or formulas != NO_FORMULAS):
            return False
        try:
            return names <= set(prepare(self.table, formulas).table.names)
        except InputError:
            return False

    def reread(self, **options: Any) -> "Source":
        """Read with other options. A chosen class column is kept, by its name or else by its position."""
        new = replace(self, options=replace(self.options, **options))
        if isinstance(self.table, Table) and isinstance(new.table, Table):
            before, after = self.table.names, new.table.names
            if self.label in before and self.label not in after and len(before) == len(after):
                return replace(new, label=after[before.index(self.label)])
        return new

    @lazy
    def table(self) -> Table | Message:
        """The table, or why there is none."""
        try:
            return read_files(self.files, self.options)
        except InputError as problem:
            return problem.message

    @lazy
    def dataset(self) -> Dataset | Message:
        if isinstance(self.table, Message):
            return self.table
        try:
            return build_dataset(self.table, self.label, self.formulas)
        except InputError as problem:
            return problem.message

    @lazy
    def other_encodings(self) -> dict[str, str]:
        """If the guessed encoding may be wrong: every other possible one, with a sample word read in it."""
        guessed = self.table.options.encoding if isinstance(self.table, Table) else None
        if self.options.encoding or guessed is None or guessed not in UNSURE_ENCODINGS:
            return {}
        by_word = {first_foreign_word(self.content, guessed): guessed}
        for encoding in ENCODINGS[2:]:  # Unicode is never mistaken for anything else
            by_word.setdefault(first_foreign_word(self.content, encoding), encoding)
        return {encoding: word for word, encoding in by_word.items() if word and encoding != guessed}
