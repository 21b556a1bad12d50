"""Pass the present state on: as a link, as a QR code, or as one file that needs no server."""

import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.chart.board import shows_space
from bayesviz.chart.fit import browser_texts
from bayesviz.core import InputError
from bayesviz.export.contents import CourseExport
from bayesviz.export.excerpt import includable
from bayesviz.lessons.files import step_toml
from bayesviz.render import markup
from bayesviz.render.names import table_title
from bayesviz.session.changes import apply
from bayesviz.session.state import State
from bayesviz.settings import CONTROLS, UPLOAD
from bayesviz.text import Translator
from bayesviz.ui.components import copy_button, download_button, mount
from bayesviz.ui.state import current
from bayesviz.ui.widgets import bound, bound_picks, folded, remembered, show, show_warnings

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_BARE_IPV6 = re.compile(r"[\da-f]*:[\da-f]*:[\da-f:]*", re.IGNORECASE)
_HOST = re.compile(r"[\w.:-]+")


def panel(analysis: Analysis | None, t: Translator) -> None:
    with st.container(width=680, key="share_panel"):
        code, options = st.columns([5, 4])
        with options:
            base = _base(t)
            linked, _ = apply(current(), {"lock": _hidden(t)})
            if (analysis or current().shows == "sandbox") and (step := folded(t("share.step"), "step")).open:
                with step:
                    _step(t)
            st.divider()
            _export(linked, t)
        with code:
            query = urlencode(linked.parameters(resumes=False), safe=",:")
            address, text = base + (f"?{query}" if query else ""), t.sections("share") | browser_texts(t)
            mount("address", f"address_{t.language}", {"address": address, "canScan": True, "text": text})


def _step(t: Translator) -> None:
    state = current()
    toml = step_toml(state.settings, state.shows, state.dataset, t)
    own_table = state.shows != "sandbox" and state.dataset and not state.dataset.bundled
    about = [t("share.step_about"), *([t("share.step_table")] if own_table else [])]
    show(markup.note(t.sentences(about)))
    st.code(toml, language="toml", wrap_lines=True)
    copy_button("step", t("share.copy_step"), toml, t)
    show(markup.note(t("share.step_run", command="bayesviz --lessons FILE.toml")))


def _base(t: Translator) -> str:
    """The server's address, as the class must type it."""
    own = own_address(st.context.url or "", st.get_option("browser.serverAddress"))
    typed = st.text_input(t("share.base"), **bound("base", *remembered("base", own)))
    if (base := completed(typed or "", own)) is None:
        show(markup.warning(t("share.no_address", address=own)))
        base = own
    if is_loopback(base):
        show(markup.note(t("share.loopback", command="bayesviz --host 0.0.0.0")))
    if current().settings.data == UPLOAD:
        show(markup.warning(t("share.no_file")))
    return base


def _hidden(t: Translator) -> list[str]:
    """The controls to hide, in the link and in the file."""
    hidden, remember = remembered("lock", list(dict.fromkeys(current().settings.lock)))
    if (section := folded(t("share.lock"), "lock")).open:
        with section:
            st.pills(
                t("share.lock"),
                selection_mode="multi",
                wrap=True,
                label_visibility="collapsed",
                format_func=lambda name: t(f"share.lock_{name}"),
                **bound_picks("lock", CONTROLS, hidden, remember),
            )
    return list(hidden)


def _export(state: State, t: Translator) -> None:
    export = CourseExport(state)
    whole = export.whole
    # What was typed or chosen for one table must not go into the file of the next.
    own = state.outside_lesson if state.step else state.settings
    table = f"{own.data}:{whole.dataset.name}:{own.read[:1]}"
    (title, set_title), (text, set_text) = remembered(f"title {table}", ""), remembered(f"text {table}", "")
    offered = () if whole.dataset.bundled else includable(whole)
    chosen, set_chosen = remembered(f"include {table}", [])
    include = [name for name in chosen if name in offered]
    export = replace(export, title=title, text=text, include=tuple(include))
    show(markup.heading(t("share.export", name=table_title(whole.dataset, t))))
    try:
        show(markup.note(t.sentences(_contents(export, t))))
    except InputError as problem:
        show(markup.warning(t.say(problem.message)))
        return
    if (words := folded(t("share.export_words"), "export_words")).open:
        with words:
            st.text_input(t("share.export_title"), **bound("title", title, set_title))
            st.text_area(t("share.export_text"), **bound("text", text, set_text))
    if offered and (more := folded(t("share.export_include"), "export_include")).open:
        more.multiselect(
            t("share.export_include"),
            select_all=False,
            label_visibility="collapsed",
            placeholder=t("share.export_include_none"),
            **bound_picks(f"include_{hash(offered)}", offered, include, set_chosen),
        )

    def page_text() -> str:
        from bayesviz.export.course import (
            export_html,  # it loads Markdown, which the first screen does without
        )

        return export_html(export)

    show_warnings(export.private_contents, t)
    with st.container(horizontal=True, vertical_alignment="center"):
        name = f"{Path(export.analysis.dataset.name).stem}.html"
        download_button("export", t("share.download"), name, page_text, type="primary")


def _contents(export: CourseExport, t: Translator) -> list[str]:
    """What the file will hold. Raises InputError if it cannot be made."""
    _ = export.fit_choices
    start, page = export.start, export.state.settings.page
    if "pages" in start.lock:
        sentences = [t("share.export_one_page", page=t(f"nav.{start.page}"))]
    else:
        sentences = [t("share.export_about")]
    if hidden := [t(f"share.lock_{name}") for name in CONTROLS if name in start.lock and name != "pages"]:
        sentences.append(t("share.export_hidden", controls=hidden))
    sentences += map(t.say, export.missing_features)
    if page not in export.pages:
        sentences.append(t("share.export_elsewhere", page=t(f"nav.{page}")))
    if shows_space(export.analysis):
        sentences.append(t("share.export_solid"))
    return sentences


def own_address(page: str, public_host: str) -> str:
    """The page's own address, unless that is loopback while the server has a name that others can use."""
    here = urlsplit(page)
    if here.hostname in LOOPBACK and public_host.strip("[]") not in LOOPBACK:
        here = here._replace(netloc=f"{public_host}:{here.port}")
    return here.geturl().rstrip("/") + "/"


def completed(typed: str, own: str) -> str | None:
    """Without a scheme, what is left out is taken from the server's own address. None if it is no address."""
    here, typed = urlsplit(own), typed.strip() or own
    whole = "://" in typed
    try:
        there = urlsplit(typed if whole else f"//[{typed}]" if _BARE_IPV6.fullmatch(typed) else f"//{typed}")
        port = f":{here.port}" if not whole and there.port is None and here.port else ""
    except ValueError:
        return None
    scheme, path = there.scheme or here.scheme, there.path if whole or there.path.strip("/") else here.path
    if scheme not in ("http", "https") or not _HOST.fullmatch(there.hostname or ""):
        return None
    return f"{scheme}://{there.netloc.rstrip(':')}{port}{path.rstrip('/')}/"


def is_loopback(address: str) -> bool:
    return urlsplit(address).hostname in LOOPBACK
