"""What a column is called on the page."""

from typing import Protocol

from bayesviz.text import Translator


class Titled(Protocol):
    @property
    def bundled(self) -> bool: ...


def feature_title(dataset: Titled, name: str, t: Translator) -> str:
    """A bundled column in words. A user's column stays exactly as the user wrote it."""
    return t.get(f"column.{name}", name.replace("_", " ")) if dataset.bundled else name


def axis_title(dataset: Titled, name: str, t: Translator) -> str:
    title, unit = feature_title(dataset, name, t), t.get(f"unit.{name}", "") if dataset.bundled else ""
    return f"{title} ({unit})" if unit else title
