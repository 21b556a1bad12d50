"""Text and tables as HTML. Everything is escaped, so a user's names cannot become markup."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from markupsafe import Markup, escape

from bayesviz.render.theme import class_style


def tag(element: str, /, *children: object, **attributes: object) -> Markup:
    """Write `class` as `class_`, and `aria-label` as `aria_label`. An attribute that is None is left out."""
    # Plain strings are joined here, since Markup's own formatting is many times slower.
    written = "".join(
        f' {name.strip("_").replace("_", "-")}="{escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{element}{written}>{''.join(map(escape, children))}</{element}>")


def heading(text: str) -> Markup:
    return tag("h2", text)


def lead(text: str) -> Markup:
    """The result with which a page opens."""
    return tag("p", text, class_="bv-lead")


def note(text: str) -> Markup:
    return tag("p", text, class_="bv-note")


def warning(text: str) -> Markup:
    return tag("p", text, class_="bv-warning", role="alert")


def bullets(texts: Iterable[str]) -> Markup:
    return tag("ul", *(tag("li", text) for text in texts), class_="bv-notes")


def class_label(index: int, name: str) -> Markup:
    style = class_style(index)
    glyph = tag(
        "span", style["glyph"], class_="bv-glyph", style=f"color:{style['colour']}", aria_hidden="true"
    )
    return tag("span", glyph, name, class_="bv-class", title=name)


def class_labels(styles: Mapping[str, int]) -> list[Markup]:
    return [class_label(index, name) for name, index in styles.items()]


def change_link(text: str, change: Mapping[str, Any]) -> Markup:
    """A button that changes settings, for use inside a table. chart/js/hosts/link.js handles the click."""
    return tag("button", text, type="button", class_="bv-button", data_bv_change=json.dumps(change))


def cell(*children: object, class_: str) -> Markup:
    """A table cell with a look from board.css: bv-words, bv-strong or bv-alert."""
    return tag("td", *children, class_=class_)


def table(header: Sequence[object], rows: Iterable[Sequence[object]], caption: object = "") -> Markup:
    """The first cell of each row is its heading. A table that is too wide or too long scrolls."""
    head = tag("tr", *(tag("th", title, scope="col") if title != "" else tag("td") for title in header))
    body = (tag("tr", tag("th", first, scope="row"), *map(_as_cell, rest)) for first, *rest in rows)
    parts = [tag("caption", caption)] if caption else []
    whole = tag("table", *parts, tag("thead", head), tag("tbody", *body), class_="bv-table")
    return tag("div", whole, class_="bv-scroll", tabindex=0)


def side_by_side(parts: Iterable[Markup]) -> Markup:
    return tag("div", *parts, class_="bv-flow")


def _as_cell(content: object) -> Markup:
    return content if isinstance(content, Markup) and content.startswith("<td") else tag("td", content)
