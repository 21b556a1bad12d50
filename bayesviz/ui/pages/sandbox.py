"""The Sandbox page: Gaussians to drag, and a sample to fit."""

from typing import Any

import streamlit as st

from bayesviz.analysis.sandbox import CONTOURS, LINE_PRESETS, PRESETS, SAMPLE_SIZES, Sandbox, renumbered
from bayesviz.settings import MOST_GAUSSIANS, SAMPLE, Reset, reset_by
from bayesviz.text import Translator
from bayesviz.ui import sidebar
from bayesviz.ui.components import listen, mount
from bayesviz.ui.state import current
from bayesviz.ui.widgets import bound, bound_choice, bound_picks, change_button, folded

UNEDITED = {"added": None, "removed": None}


def page(t: Translator) -> None:
    sandbox = current().sandbox()
    with st.sidebar:
        _sidebar(sandbox, t)
    with st.container(horizontal=True, key="toolbar"):
        if "view" not in sandbox.settings.lock:
            _presets(sandbox, t)
    board()


def board() -> None:
    mount("sandbox", "sandbox", current().scene())
    listen()


def _presets(sandbox: Sandbox, t: Translator) -> None:
    flat = len(sandbox.columns) == 2
    presets, now = (PRESETS, sandbox.shapes) if flat else (LINE_PRESETS, sandbox.normals)

    def chosen(name: str | None) -> dict[str, Any]:
        if name is None:
            return {}
        same_classes = {} if len(sandbox.classes) == 2 else {"losses": None}
        return {
            "normals": None,
            "gaussians" if flat else "normals": presets[name],
            "shares": None,
            **same_classes,
            **UNEDITED,
        }

    present = next((name for name, records in presets.items() if records == now), None)
    st.pills(
        t("sandbox.presets"),
        format_func=lambda name: t(f"sandbox.preset_{name}"),
        label_visibility="collapsed",
        wrap=True,
        **bound_picks("preset", list(presets), present, chosen),
    )


def _sidebar(sandbox: Sandbox, t: Translator) -> None:
    settings = sandbox.settings

    def counted(count: int) -> dict[str, Any]:
        now = Sandbox(current().settings)
        removed = renumbered(now.settings.removed, len(now.classes), count)
        return {**now.with_class_count(count), "shares": None, "losses": None, "removed": removed}

    def in_dimensions(d: int) -> dict[str, Any]:
        return {
            "normals": Sandbox(current().settings).in_dimensions(d),
            "gaussians": None,
            "probe": None,
            **UNEDITED,
        }

    if "table" not in settings.lock:
        dimensions = bound_picks("dimensions", (1, 2), len(sandbox.columns), in_dimensions)
        st.segmented_control(
            t("sandbox.dimensions"), required=True, format_func=lambda d: t(f"sandbox.in_{d}"), **dimensions
        )
        count = bound_picks("class_count", range(2, MOST_GAUSSIANS + 1), len(sandbox.classes), counted)
        st.segmented_control(t("sandbox.classes"), required=True, **count)
    if "view" not in settings.lock:
        contours = dict.fromkeys([*CONTOURS, settings.sigmas])
        titles = {
            t(f"sandbox.by_mass_{len(sandbox.columns)}")
            if not each
            else ", ".join(f"{x:g}σ" for x in each): each
            for each in contours
        }
        now = next(title for title, each in titles.items() if each == settings.sigmas)
        choice = bound_choice(
            f"contours_{len(titles)}", [*titles], now, lambda title: {"sigmas": titles[title]}
        )
        st.selectbox(t("explore.layer_contours"), filter_mode=None, **choice)
    if "costs" not in settings.lock and (losses := folded(t("sandbox.losses"), "losses")).open:
        with losses:
            sidebar.risk(sandbox.analysis, t, ("losses", "reject_below"))
    if "table" not in settings.lock:
        sizes = sorted({*SAMPLE_SIZES, settings.sample})
        size = bound(f"sample_{len(sizes)}", settings.sample, lambda n: {"sample": n})
        st.select_slider(t("sandbox.sample"), sizes, help=t("sandbox.sample_help"), **size)
        another = {"draw": settings.draw + 1, "removed": None}
        if settings.sample:
            change_button(t("sandbox.another"), another, width="stretch")
        if settings.added or settings.removed:
            change_button(t("sandbox.undo"), UNEDITED, width="stretch")
    if "model" not in settings.lock:
        sidebar.model(sandbox.analysis, t, t("sandbox.model"))
    if "pages" not in settings.lock:

        def explore() -> None:
            # The shares change without a rerun of the sidebar, so they are read at the click.
            now = current().settings
            rule = {
                "priors": now.shares or [1] * len(sandbox.classes),
                "costs": now.losses,
                "reject": now.reject_below,
            }
            current().change(
                {**dict.fromkeys([*reset_by(Reset.TABLE), "view"]), "page": "explore", "data": SAMPLE, **rule}
            )

        unfit = sandbox.fit_problem() is not None
        st.button(t("sandbox.explore"), on_click=explore, disabled=unfit, type="primary", width="stretch")
