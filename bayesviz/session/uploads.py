"""The files that a user has given."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from bayesviz.datasets.dataset import Dataset
from bayesviz.settings import DEFAULTS, Settings
from bayesviz.text import Message

if TYPE_CHECKING:  # The reader takes a while to import, and most sessions never need it.
    from bayesviz.analysis.saved import SavedClassifier
    from bayesviz.datasets.source import Source

MOST_EARLIER = 2


@dataclass(frozen=True, eq=False)
class Uploads:
    source: "Source | None" = None  # of the uploaded table
    count: int = 0  # how many tables there have been
    settings: Settings = DEFAULTS  # these come back when that table is chosen again
    earlier: tuple["Source", ...] = ()  # for Back, the latest last
    failed: "Source | None" = None  # a file that cannot be used yet
    others: Mapping[str, "Source | None"] = field(default_factory=dict)  # such as new rows, by their purpose
    saved: "tuple[str, SavedClassifier | Message] | None" = (
        None  # a classifier by name, or why it is unusable
    )

    @property
    def saved_classifier(self) -> "tuple[str, SavedClassifier] | None":
        name, found = self.saved or ("", None)
        return None if found is None or isinstance(found, Message) else (name, found)

    @property
    def dataset(self) -> Dataset | None:
        return self.source.dataset if self.source and isinstance(self.source.dataset, Dataset) else None

    def with_table(self, source: "Source") -> "Uploads":
        earlier = self.earlier
        if self.source and self.source.files != source.files:
            # A copy holds only the file's bytes, and not its table.
            earlier = (*earlier, replace(self.source))[-MOST_EARLIER:]
        settings = replace(DEFAULTS, read=source.reading)
        return replace(
            self, source=source, count=self.count + 1, settings=settings, earlier=earlier, failed=None
        )

    def as_at(self, settings: Settings) -> "Uploads":
        """Back can lead to an address at which an earlier file was in use, or the file was read otherwise."""
        present, read = self.source, settings.read
        if present and read and (read != present.reading or (present.label and not settings.label)):
            for source in (each for each in (present, *self.earlier) if names_file(settings, each)):
                earlier = source.read_as(read).with_choices(settings.label, settings.formulas)
                if isinstance(earlier.dataset, Dataset):
                    return self.with_table(earlier)
        return self


def names_file(settings: Settings, source: "Source | None") -> bool:
    """Whether the address has this file's checksum, or has none."""
    return source is not None and settings.read[:1] in ((), source.reading[:1])
