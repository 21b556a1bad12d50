"""Take a table from a file or from pasted cells, and let the user overrule how it is read."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from bayesviz.datasets.options import DECIMALS, ENCODINGS, MAX_BYTES, MEGABYTE, SEPARATORS, ReadOptions
from bayesviz.datasets.source import Source
from bayesviz.datasets.table import Table
from bayesviz.render import markup
from bayesviz.text import Message, Translator
from bayesviz.ui.state import current
from bayesviz.ui.streamlit_internals import take_upload
from bayesviz.ui.widgets import label, show, watched

Take = Callable[[Source], None]
GUESS = ""


def table_input(slot: str, title: str, t: Translator) -> Table | None:
    """For a second table, such as new rows. It stays under `slot` while the visitor is on other pages."""
    sources = current().sources
    take = partial(sources.__setitem__, slot)

    def clear() -> None:
        sources.pop(slot, None)

    file_or_paste(slot, title, take, t)
    if (source := sources.get(slot)) is None:
        return None
    failed = isinstance(source.table, Message)
    st.button(label(t("upload.clear", name=source.name)), on_click=clear)
    with st.expander(t("upload.choices"), expanded=failed), st.container(horizontal=True):
        reading_choices(slot, source, take, t)
    if isinstance(source.table, Message):
        show(markup.warning(t("upload.failed", name=source.name, problem=source.table)))
        return None
    offer_encodings(slot, source, take, t)
    return source.table


def file_or_paste(slot: str, title: str, take: Take, t: Translator) -> None:
    # A new key empties the widgets, so that they are ready for the next table.
    turn = st.session_state.setdefault(f"turn_{slot}", 0)
    file_key, cells_key = f"file_{slot}_{turn}", f"cells_{slot}_{turn}"

    def took(source: Source) -> None:
        st.session_state[f"turn_{slot}"] += 1
        take(source)

    def uploaded() -> None:
        if file := take_upload(st.session_state[file_key]):
            took(Source(*file))

    def pasted() -> None:
        if (cells := st.session_state[cells_key]).strip():
            took(Source(t("upload.pasted"), cells.encode(errors="replace"), ReadOptions(encoding="utf-8")))

    left, right = st.columns(2)
    left.file_uploader(title, key=file_key, on_change=uploaded, max_upload_size=MAX_BYTES // MEGABYTE)
    with (
        right.form(f"paste_{slot}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_area(t("upload.paste"), key=cells_key, height=68)
        st.form_submit_button(t("upload.read"), on_click=pasted)


def reading_choices(slot: str, source: Source, take: Take, t: Translator) -> None:
    table = source.table if isinstance(source.table, Table) else None
    used = table.options if table else ReadOptions()
    choices: dict[str, Sequence[Any]] = {
        "sheet": table.sheets if table else [source.options.sheet] if source.options.sheet else [],
        "header": (True, False),
        "separator": SEPARATORS,
        "decimal": DECIMALS,
        "encoding": ENCODINGS,
    }

    def title(name: str, value: Any) -> str:
        return value if name == "sheet" else t.get(f"upload.{name}_{str(value).lower()}", str(value))

    def chosen(name: str, value: Any) -> None:
        take(source.reread(**{name: value}))

    for name, values in choices.items():
        given, guessed = getattr(source.options, name), getattr(used, name)
        # A workbook has no separator, a text file no sheets, and an SPSS file none of these.
        if values and not (table and guessed is None and name != "sheet"):
            guess = None if given is not None or guessed is None else title(name, guessed)
            titles = {value: title(name, value) for value in values}
            overrule(f"{slot}_{name}", t(f"upload.{name}"), titles, given, guess, partial(chosen, name), t)


def offer_encodings(slot: str, source: Source, take: Take, t: Translator) -> None:
    """If the guessed encoding is not Unicode, show how some words read in each of the others."""
    if not source.other_encodings:
        return
    show(markup.note(t("upload.garbled")))
    with st.container(horizontal=True, gap="xsmall"):
        for encoding, words in source.other_encodings.items():
            name = t.get(f"upload.encoding_{encoding}", encoding)
            st.button(
                label(f"{words} ({name})"),
                key=f"{slot}_as_{encoding}",
                on_click=lambda encoding=encoding: take(source.reread(encoding=encoding)),
            )


def overrule(
    key: str,
    name: str,
    titles: dict[Any, str],
    given: Any,
    guess: str | None,
    chosen: Callable[[Any], None],
    t: Translator,
) -> None:
    """A select box whose first option leaves the choice to the reader, and says what it guessed."""
    titles = {GUESS: t("upload.guessed", value=guess) if guess else t("upload.guess"), **titles}
    key = f"{key}:{hash(tuple(titles.values()))}"
    st.session_state[key] = shown = given if given in titles else GUESS
    wiring = watched(key, shown, lambda new: chosen(None if new == GUESS else new))
    st.selectbox(name, list(titles), format_func=titles.__getitem__, width=176, **wiring)
