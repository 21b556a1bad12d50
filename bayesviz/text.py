"""Interface text, looked up by key in locales/<language>.toml."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from bayesviz.paths import PACKAGE

LANGUAGES = ("en", "ja")
LONGEST_LIST = 12
BOM = "\ufeff"  # at the start of a CSV file, it tells Excel that the text is UTF-8


@dataclass(frozen=True)
class Message:
    """A text for the user, as a key and its fields. It is translated later."""

    key: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    about: str = ""  # the name of the file that it is about, where there are several


@cache
def catalogue(language: str, advice: bool = True) -> dict[str, str]:
    """Every text of a language, by dotted key. An error's cause is followed by its `advice`, if wanted."""
    file = _file(language)
    return dict(_flatten(file, file["list"]["space"] if advice else None))


@cache
def _file(language: str) -> dict[str, Any]:
    return tomllib.loads((PACKAGE / "locales" / f"{language}.toml").read_text("utf-8"))


def _flatten(table: Mapping[str, Any], space: str | None, prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, str):
            yield prefix + name, value
        elif "advice" in value:
            yield prefix + name, value["cause"] + ("" if space is None else space + value["advice"])
        else:
            yield from _flatten(value, space, f"{prefix}{name}.")


@dataclass(frozen=True)
class _Flag:
    """A field such as {--label} or {--decimal:comma}, which names the flag that a sentence speaks of."""

    name: str
    hint: str  # how it is written, with "{flag}" in its place

    def __format__(self, value: str) -> str:
        return self.hint.format(flag=f"{self.name} {value}".strip())


class _Fields(dict[str, Any]):
    hint = ""

    def __missing__(self, name: str) -> _Flag:
        if not name.startswith("--"):
            raise KeyError(name)
        return _Flag(name, self.hint)


@cache
def _section(language: str, prefix: str) -> dict[str, str]:
    texts = catalogue(language).items()
    return {key.removeprefix(prefix): text for key, text in texts if key.startswith(prefix)}


@dataclass(frozen=True)
class Translator:
    """Passed around as an argument, because visitors with different languages share one process."""

    language: str = "en"
    flags: bool = True  # False leaves out hints such as "(--label)", which mean nothing on a page
    advice: bool = True  # False gives only the cause of an error

    def __call__(self, key: str, /, **fields: Any) -> str:
        """The text for a key. Where `count` is 1 and the catalogue has `<key>_one`, that is used."""
        texts = catalogue(self.language, self.advice)
        if fields.get("count") == 1 and f"{key}_one" in texts:
            key += "_one"
        values = _Fields({name: self._as_text(value) for name, value in fields.items()})
        values.hint = texts["list.flag"] if self.flags else ""
        return texts[key].format_map(values)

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
