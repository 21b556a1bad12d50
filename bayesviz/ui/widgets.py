"""Tie Streamlit's widgets to the visitor's Settings."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st
from markupsafe import Markup

from bayesviz.render.markup import tag, warning
from bayesviz.session.changes import apply
from bayesviz.text import Message, Translator
from bayesviz.ui.state import act, current, this_tab

Change = Callable[[Any], Mapping[str, Any]]

_MARKDOWN = re.compile(
    r"[\\`*\[\]<>#|~$&!]|(?<![^\W_])_|_(?![^\W_])|^[-+]|(?<=^\d)[.)](?= )|(?<=^\d\d)[.)](?= )"
)
# Links, emoji codes and arrows are found after escapes are read, so only an invisible character stops them.
_SHORTHAND = re.compile(r"[:@](?=\S)|www(?=\.)|[-<>~](?=\\?[-=>])", re.IGNORECASE)


def label(text: str) -> str:
    """Escape a text, since Streamlit reads widget labels as Markdown."""
    return _SHORTHAND.sub("\\g<0>\u2060", _MARKDOWN.sub(r"\\\g<0>", text))


def bound(name: str, value: Any, change: Change | None = None) -> dict[str, Any]:
    """Keyword arguments for a widget that shows `value`, and on input applies `change(new value)`.

    Without `change`, the widget sets the setting called `name`.
    """
    return {"value": value, **_key_and_callback(name, value, change)}


def bound_choice(
    name: str, options: Sequence[Any], value: Any, change: Change | None = None
) -> dict[str, Any]:
    """The same for a select box or radio buttons."""
    return {"options": options, "index": options.index(value), **_key_and_callback(name, value, change)}


def bound_picks(
    name: str, options: Sequence[Any], value: Any, change: Change | None = None
) -> dict[str, Any]:
    """The same for pills, segments or a multiselect."""
    return {"options": options, "default": value, **_key_and_callback(name, value, change)}


def remembered(name: str, default: Any, among: Sequence[Any] | None = None) -> tuple[Any, Change]:
    """The `value` and `change` of a control that is not a setting. Its value is kept while it is hidden."""
    choices = this_tab().choices

    def remember(value: Any) -> dict[str, Any]:
        choices[name] = value
        return {}

    value = choices.get(name, default)
    return value if among is None or value in among else default, remember


def _key_and_callback(name: str, value: Any, change: Change | None) -> dict[str, Any]:
    state, renewals = current(), this_tab().renewals
    # A widget remembers its options by their labels, so a new language or table needs a new widget.
    stem = f"{name}:{state.settings.lang}:{state.dataset_key}"
    # So does a value that changed by other means. A value written to the old widget can be missed by a busy
    # browser, whose next message would then set the old value back.
    if st.session_state.get(f"{stem}:{renewals[name]}", value) != value:
        renewals[name] += 1
    key = f"{stem}:{renewals[name]}"
    return watched(key, value, lambda new: act(apply, change(new) if change else {name: new}))


def watched(key: str, shown: Any, take: Callable[[Any], None]) -> dict[str, Any]:
    """Keyword arguments for a widget that calls `take(new value)` only when the visitor has changed it."""

    def reported() -> None:
        nonlocal shown
        # A lagging browser still reports widgets that are gone, and Streamlit takes that for a change.
        if (new := st.session_state[key]) != shown:
            shown = new
            take(new)

    return {"key": key, "on_change": reported}


def change_button(text: str, values: Mapping[str, Any], **options: Any) -> None:
    st.button(label(text), on_click=act, args=(apply, values), **options)


def folded(title: str, key: str, at_first_open: bool = False) -> Any:
    """An expander that reports `.open`, so that its content need not be computed while it is shut."""
    return st.expander(label(title), at_first_open, key=f"folded_{key}", on_change="rerun")


def show(*parts: Markup) -> None:
    """Draw HTML that render/markup.py has escaped."""
    st.html(tag("div", *parts, class_="bv"))


def show_warnings(messages: Sequence[Message], t: Translator) -> None:
    """Draws nothing if there are none, since an empty element would still take up a gap."""
    if messages:
        show(*(warning(t.say(message)) for message in messages))


def phone_menu(title: str) -> None:
    """A button that only a phone shows. The styles hide the navigation until it is opened."""
    st.html(tag("details", tag("summary", title), class_="bv-fold"))
