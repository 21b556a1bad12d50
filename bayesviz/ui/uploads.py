"""Take a table from a file or from pasted cells, and let the user overrule how it is read."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from bayesviz.datasets import options
from bayesviz.datasets.options import ReadOptions
from bayesviz.datasets.source import Files, Source
from bayesviz.datasets.table import Table
from bayesviz.render import markup
from bayesviz.session.changes import change_uploads
from bayesviz.settings import as_text, names_in
from bayesviz.text import Message, Translator
from bayesviz.ui.state import act, current
from bayesviz.ui.streamlit_internals import take_upload
from bayesviz.ui.widgets import folded, label, show, watched

Take = Callable[[Source], None]
GUESS = ""
LONGEST_NAMES = 20_000  # characters. The address must hold them


def table_input(slot: str, title: str, t: Translator) -> Table | None:
    """For a second table, such as new rows. It stays under `slot` while the visitor is on other pages."""

    def take(source: Source | None) -> None:
        act(change_uploads, {"others": {**current().uploads.others, slot: source}})

    file_or_paste(slot, title, take, t)
    if (source := current().uploads.others.get(slot)) is None:
        return None
    failed = isinstance(source.table, Message)
    st.button(label(t("upload.clear", name=source.name)), on_click=take, args=(None,))
    with st.expander(t("upload.choices"), expanded=failed):
        first_choices(slot, source, take, t)
        with st.container(horizontal=True):
            reading_choices(slot, source, take, t)
    if isinstance(source.table, Message):
        show(markup.warning(t("upload.failed", name=source.name, problem=source.table)))
        return None
    offer_encodings(slot, source, take, t)
    return source.table


def file_or_paste(slot: str, title: str, take: Take, t: Translator, stacks: bool = False) -> None:
    """If it `stacks`, several files can be given at once."""
    cells_key = f"cells_{slot}_{_turn(slot)}"

    def pasted() -> None:
        if (cells := st.session_state[cells_key]).strip():
            st.session_state[f"turn_{slot}"] += 1
            take(Source(t("upload.pasted"), cells.encode(errors="replace"), ReadOptions(encoding="utf-8")))

    if st.get_option("server.xsrfCookieSameSite").lower() != "none":
        show(markup.tag("p", t("upload.framed"), class_="bv-note bv-if-framed"))
    left, right = st.columns(2)
    with left:
        _file_box(slot, title, lambda files: take(Source(*files[0], appended=files[1:])), stacks)
    with (
        right.form(f"paste_{slot}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_area(t("upload.paste"), key=cells_key, height=68)
        st.form_submit_button(t("upload.read"), on_click=pasted)


def _turn(slot: str) -> int:
    """A part of the widgets' keys. A new key empties them, so that they are ready for the next table."""
    return int(st.session_state.setdefault(f"turn_{slot}", 0))


def _file_box(slot: str, title: str, take: Callable[[Files], None], several: bool) -> None:
    key = f"file_{slot}_{_turn(slot)}"

    def uploaded() -> None:
        given = st.session_state[key]
        if files := list(filter(None, map(take_upload, given if several else [given]))):
            st.session_state[f"turn_{slot}"] += 1
            take(tuple(sorted(files, key=_stacking_order)))

    size = options.MAX_BYTES // options.MEGABYTE
    st.file_uploader(title, key=key, on_change=uploaded, max_upload_size=size, accept_multiple_files=several)


def _stacking_order(file: tuple[str, bytes]) -> tuple[bool, str]:
    """A browser sends files in any order. The test rows go last."""
    return "test" in file[0].lower(), file[0]


def append_box(source: Source, take: Take, t: Translator) -> None:
    def append(files: Files) -> None:
        take(replace(source, appended=(*source.appended, *files)))

    if (section := folded(t("upload.append"), "append")).open:
        with section:
            show(markup.note(t("upload.append_about")))
            _file_box("append", t("upload.append_files"), append, several=True)
            if source.appended:
                text = label(t("upload.unstack", name=source.appended[-1][0]))
                st.button(text, on_click=take, args=(replace(source, appended=source.appended[:-1]),))


def first_choices(slot: str, source: Source, take: Take, t: Translator) -> None:
    """The sheets of a file that has several, and the names for a table that has none."""
    table = source.table if isinstance(source.table, Table) else None
    if sheets := (table.sheets[1:] and table.sheets) if table else source.options.sheet:
        shown = [name for name in (table or source).options.sheet if name in sheets]
        key = f"{slot}_sheet:{hash(source.reading)}"
        wiring = watched(key, shown, lambda new: take(source.reread(sheet=tuple(new))))
        st.multiselect(t("upload.sheet"), sheets, shown, placeholder=t("upload.guess"), **wiring)
    if table and (source.options.names or not table.has_names):
        given, count = ", ".join(as_text([name]) for name in source.options.names), len(table.own_names)

        def rename(text: str) -> None:
            take(source.reread(names=names_in(re.sub("[、，\t]", ",", text), "names")))

        wiring = watched(f"{slot}_names:{hash(source.reading)}", given, rename)
        title, hint = t("upload.names", count=count), t("upload.names_shape")
        st.text_input(title, given, max_chars=LONGEST_NAMES, placeholder=hint, autocomplete="off", **wiring)


def reading_choices(slot: str, source: Source, take: Take, t: Translator) -> None:
    table = source.table if isinstance(source.table, Table) else None
    used = table.options if table else ReadOptions()
    has_dates = table and any(column.kind == "date" for column in table.columns.values())
    choices: dict[str, Sequence[Any]] = {
        "header": (True, False),
        "separator": options.SEPARATORS,
        "decimal": options.DECIMALS,
        "encoding": options.ENCODINGS,
        "dates": options.DATE_ORDERS if has_dates else (),
    }

    for name, values in choices.items():
        given, guessed = getattr(source.options, name), getattr(used, name)
        # A workbook has no separator, and an SPSS file no header either.
        if values and not (table and guessed is None and name != "dates"):
            guess = None if guessed is None else _title(name, guessed, t)
            titles = {value: _title(name, value, t) for value in values}
            chosen = partial(reread, source, take, name)
            overrule(f"{slot}_{name}", t(f"upload.{name}"), titles, given, guess, chosen, t)


def _title(option: str, value: Any, t: Translator) -> str:
    return t.get(f"upload.{option}_{str(value).lower()}", str(value))


def reread(source: Source, take: Take, option: str, value: Any) -> None:
    take(source.reread(**{option: value}))


def offer_encodings(slot: str, source: Source, take: Take, t: Translator) -> None:
    """If the guessed encoding is not Unicode, show how some words read in each of the others."""
    if not source.other_encodings:
        return
    show(markup.note(t("upload.garbled")))
    with st.container(horizontal=True, gap="xsmall"):
        for encoding, words in source.other_encodings.items():
            text = label(f"{words} ({_title('encoding', encoding, t)})")
            chosen = partial(reread, source, take, "encoding", encoding)
            st.button(text, key=f"{slot}_as_{encoding}", on_click=chosen)


def overrule(
    key: str,
    name: str,
    titles: dict[Any, str],
    given: Any,
    guess: str | None,
    chosen: Callable[[Any], None],
    t: Translator,
    unguessed: str = "upload.guess",
) -> None:
    """A select box whose first option leaves the choice to the reader, and says what it guessed."""
    titles = {GUESS: t("upload.guessed", value=guess) if guess and given is None else t(unguessed), **titles}
    key = f"{key}:{hash(tuple(titles.values()))}"
    st.session_state[key] = shown = given if given in titles else GUESS
    wiring = watched(key, shown, lambda new: chosen(None if new == GUESS else new))
    st.selectbox(name, list(titles), format_func=titles.__getitem__, width=176, **wiring)
