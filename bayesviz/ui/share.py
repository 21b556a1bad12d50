"""Pass the present state on: as a link, as a QR code, or as one file that needs no server."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.chart.scene import shown_view
from bayesviz.core import InputError
from bayesviz.export.edition import Edition
from bayesviz.lessons.writing import step_toml
from bayesviz.render import markup
from bayesviz.render.markup import tag
from bayesviz.render.names import table_title
from bayesviz.session import Session
from bayesviz.settings import CONTROLS, UPLOAD
from bayesviz.text import Translator
from bayesviz.ui.addresses import completed, is_loopback, own_address
from bayesviz.ui.components import copy_button
from bayesviz.ui.state import current, this_tab
from bayesviz.ui.widgets import bound, bound_picks, folded, recalled, show


def panel(analysis: Analysis | None, t: Translator) -> None:
    with st.container(width=640, key="share_panel"):
        linked = _link(t)
        if (analysis or current().shows == "sandbox") and (step := folded(t("share.step"), "step")).open:
            with step:
                _step(t)
        st.divider()
        _export(linked, t)


def _step(t: Translator) -> None:
    session = current()
    toml = step_toml(session.settings, session.shows, session.dataset, t)
    own_table = session.shows != "sandbox" and session.dataset and not session.dataset.bundled
    about = [t("share.step_about"), *([t("share.step_table")] if own_table else [])]
    show(markup.note(t.sentences(about)))
    st.code(toml, language="toml", wrap_lines=True)
    copy_button("step", t("share.copy_step"), toml, t)
    show(markup.note(t("share.step_run", command="bayesviz --lessons FILE.toml")))


def _link(t: Translator) -> Session:
    """Gives the session that the link leads to."""
    import segno  # few visitors share, so the others do not wait for it

    session = current()
    words, picture = st.columns([3, 2])
    own = own_address(st.context.url or "", st.get_option("browser.serverAddress"))
    with words:
        typed = st.text_input(
            t("share.base"), help=t("share.base_help"), **bound("base", *recalled("base", own))
        )
        if (base := completed(typed or "", own)) is None:
            show(markup.warning(t("share.no_address", address=own)))
            base = own
        hidden = st.pills(
            t("share.lock"),
            selection_mode="multi",
            wrap=True,
            format_func=lambda name: t(f"share.lock_{name}"),
            **bound_picks("lock", CONTROLS, *recalled("lock", list(dict.fromkeys(session.settings.lock)))),
        )
    linked = session.after({"lock": hidden})
    query = urlencode(linked.parameters(), safe=",:")
    link = base + (f"?{query}" if query else "")
    with picture:
        try:
            code = segno.make(link, micro=False).png_data_uri(scale=6, border=4)
            show(tag("img", src=code, alt=t("share.qr"), class_="bv-qr"))
        except segno.DataOverflowError:
            show(markup.note(t("share.too_long")))
    st.code(link, language=None, wrap_lines=True)
    copy_button("link", t("share.copy"), link, t)
    if is_loopback(base):
        show(markup.note(t("share.loopback", command="bayesviz --host 0.0.0.0")))
    if session.settings.data == UPLOAD:
        show(markup.warning(t("share.no_file")))
    return linked


def _export(session: Session, t: Translator) -> None:
    edition = Edition(session)
    show(markup.heading(t("share.export", name=table_title(edition.analysis.dataset, t))))
    try:
        about = [t("share.export_about", count=len(edition.plan.subsets))]
    except InputError as problem:
        show(markup.warning(t.say(problem.message)))
        return
    if (page := session.settings.page) not in edition.pages:
        about.append(t("share.export_elsewhere", page=t(f"nav.{page}")))
    if shown_view(edition.analysis) == "3d":
        about.append(t("share.export_solid"))
    choices = this_tab().choices

    def page_text() -> str:
        from bayesviz.export.page import export_html  # it loads Markdown, which the first screen does without

        # Read now: the press itself may have ended the typing.
        return export_html(replace(edition, title=choices.get("title", ""), text=choices.get("text", "")))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            t("share.download"),
            page_text,
            f"{Path(edition.analysis.dataset.name).stem}.html",
            "text/html",
            type="primary",
            on_click="ignore",
        )
        show(markup.warning(t.sentences([t("share.export_rows"), *map(t.say, edition.further_rows)])))
    show(markup.note(t.sentences(about)))
    if (words := folded(t("share.export_words"), "export_words")).open:
        with words:
            st.text_input(t("share.export_title"), **bound("title", *recalled("title", "")))
            st.text_area(t("share.export_text"), **bound("text", *recalled("text", "")))
