"""Interface text, looked up by key in locales/<language>.toml."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from bayesviz.paths import PACKAGE

LANGUAGES = ("en", "ja")
LONGEST_LIST = 12
BOM = "\ufeff"  # at the start of a CSV file, it tells Excel that the text is UTF-8
_FLAG_HINT = re.compile(r" ?[(（]--[^)）]*[)）]")


@dataclass(frozen=True)
class Message:
    """A text for the user, as a key and its fields. It is translated later."""

    key: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    about: str = ""  # the name of the file that it is about, where there are several


@cache
def catalogue(language: str) -> dict[str, str]:
    """Every text of a language, by dotted key."""
    return dict(_flatten(tomllib.loads((PACKAGE / "locales" / f"{language}.toml").read_text("utf-8"))))


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


@cache
def _section(language: str, prefix: str) -> dict[str, str]:
    texts = catalogue(language).items()
    return {key.removeprefix(prefix): text for key, text in texts if key.startswith(prefix)}


@dataclass(frozen=True)
class Translator:
    """Passed around as an argument, because visitors with different languages share one process."""

    language: str = "en"
    flags: bool = True  # False leaves out hints such as "(--label)", which mean nothing on a page

    def __call__(self, key: str, /, **fields: Any) -> str:
        """The text for a key. Where `count` is 1 and the catalogue has `<key>_one`, that is used."""
        texts = catalogue(self.language)
        if fields.get("count") == 1 and f"{key}_one" in texts:
            key += "_one"
        text = texts[key] if self.flags else _FLAG_HINT.sub("", texts[key])
        return text.format_map({name: self._as_text(value) for name, value in fields.items()})

    def say(self, message: Message) -> str:
        text = self(message.key, **message.fields)
        return self("cli.in_file", name=message.about, text=text) if message.about else text

    def sentences(self, texts: Iterable[str]) -> str:
        return self("list.space").join(texts)

    def listed(self, items: Iterable[str]) -> str:
        """Every item. A list that is given as a field is cut short."""
        return self("list.separator").join(items)

    def get(self, key: str, default: str) -> str:
        return catalogue(self.language).get(key, default)

    def section(self, name: str) -> dict[str, str]:
        """The texts under one heading, with their fields still empty, for the browser to fill."""
        return dict(_section(self.language, f"{name}."))

    def sections(self, *names: str) -> dict[str, str]:
        """Like `section`, for several headings. The keys keep their headings."""
        return {f"{name}.{key}": text for name in names for key, text in self.section(name).items()}

    def _as_text(self, value: Any) -> Any:
        if isinstance(value, Message):
            return self.say(value)
        if not isinstance(value, list | tuple):
            return value
        items = self("list.separator").join(str(self._as_text(item)) for item in value[:LONGEST_LIST])
        more = len(value) - LONGEST_LIST
        return self("list.more", items=items, more=more) if more > 0 else items
