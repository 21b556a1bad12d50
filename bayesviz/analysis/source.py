"""A file that a visitor gave, with the choices for reading it. The bytes stay, so that choices can change."""

from dataclasses import dataclass, field

from bayesviz.analysis.memo import lazy
from bayesviz.core import InputError
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.options import ReadOptions
from bayesviz.datasets.reader import read_table
from bayesviz.datasets.roles import build_dataset
from bayesviz.datasets.table import Table
from bayesviz.text import Message


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)
    label: str | None = None

    @lazy
    def table(self) -> Table | Message:
        """The table, or why there is none."""
        try:
            return read_table(self.content, self.name, self.options)
        except InputError as problem:
            return problem.message

    @lazy
    def dataset(self) -> Dataset | Message:
        if isinstance(self.table, Message):
            return self.table
        try:
            return build_dataset(self.table, self.label)
        except InputError as problem:
            return problem.message
