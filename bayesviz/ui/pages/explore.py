"""The Explore page: a toolbar, the board, and the fitted model in numbers."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.planes import MOST_PAIRS, chosen_axes, map_plane, pair_features, planes_of
from bayesviz.chart.scene import shown_view
from bayesviz.core import InputError
from bayesviz.datasets.names import feature_title
from bayesviz.render import markup
from bayesviz.settings import EXTRAS, LAYERS, MASSES, SHADINGS, SIGMAS, VIEWS, Names
from bayesviz.text import Translator
from bayesviz.ui.components import listen, mount
from bayesviz.ui.fixes import offer_fixes
from bayesviz.ui.pages import details
from bayesviz.ui.state import current
from bayesviz.ui.waiting import finished
from bayesviz.ui.widgets import bound, bound_choice, bound_picks, fold, show


def board(analysis: Analysis, t: Translator, plain: bool = False) -> None:
    """A lesson's board is `plain`: it has no toolbar, and no folded sections below."""
    try:
        if not finished(analysis.fitting, "fit", t):
            listen()
            return
        drawn = current().scene()
    except InputError as problem:
        offer_fixes(problem.message, analysis, t)
        listen()
        return
    if not plain:
        with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
            if "view" not in analysis.settings.lock and analysis.measured:
                _toolbar(analysis, t)
    mount("board", "board", drawn)

    def follow() -> None:
        if not plain and "explain" not in analysis.settings.lock:
            details.draw(current().analysis() or analysis, t)

    listen(follow)


def _toolbar(analysis: Analysis, t: Translator) -> None:
    settings, count, view = analysis.settings, len(analysis.measured), shown_view(analysis)
    views = bound_picks("view", VIEWS, view)
    st.segmented_control(
        t("explore.view"),
        format_func=lambda name: t(f"explore.view_{name}"),
        required=True,
        disabled=count == 1,
        label_visibility="collapsed",
        **views,
    )
    fisher = view == "map" and count > 2 and settings.plane == "fisher"
    if view != "pairs" and len(analysis.features) > 1:
        fold(t("explore.axes"))
    if view == "map" and len(planes := planes_of(analysis)) > 1:
        plane = settings.plane if settings.plane in planes else planes[0]
        st.selectbox(
            t("explore.plane"),
            format_func=lambda name: t(f"explore.plane_{name}"),
            label_visibility="collapsed",
            filter_mode=None,
            **bound_choice(f"plane_{len(planes)}", planes, plane, lambda new: {"plane": new}),
        )
    if view == "pairs" and count > MOST_PAIRS:
        with st.popover(t("explore.pairs")):
            title = partial(feature_title, analysis.dataset, t=t)
            shown = bound_picks("pairs", analysis.measured, list(pair_features(analysis)))
            st.multiselect(
                t("explore.pairs"), format_func=title, max_selections=MOST_PAIRS, width=420, **shown
            )
    elif fisher and map_plane(analysis).fisher is None:
        show(markup.note(t("explore.no_plane")))
    elif view != "pairs" and count > 1 and not fisher:
        _axes(analysis, chosen_axes(analysis, 3 if view == "3d" else 2), t)
    if (display := st.popover(t("explore.display"), key="display", on_change="rerun")).open:
        with display:
            _display(analysis, t)


def _axes(analysis: Analysis, axes: Names, t: Translator) -> None:
    def chosen(position: int, name: str) -> dict[str, Any]:
        """Choosing a feature that is on another axis swaps the two."""
        now = chosen_axes(replace(analysis, settings=current().settings), len(axes))
        return {
            "axes": [
                name if i == position else now[position] if old == name else old for i, old in enumerate(now)
            ]
        }

    for position, (letter, name) in enumerate(zip("xyz", axes, strict=False)):
        titles = {each: f"{letter}: {feature_title(analysis.dataset, each, t)}" for each in analysis.measured}
        st.selectbox(
            t("explore.axis", letter=letter),
            format_func=titles.__getitem__,
            label_visibility="collapsed",
            **bound_choice(f"axis_{letter}", analysis.measured, name, partial(chosen, position)),
        )


def _display(analysis: Analysis, t: Translator) -> None:
    settings = analysis.settings

    def toggled(layer: str, shown: bool) -> dict[str, Any]:
        hidden = current().settings.hide
        return {"hide": [each for each in LAYERS if (not shown if each == layer else each in hidden)]}

    def added(extra: str, shown: bool) -> dict[str, Any]:
        now = current().settings.show
        return {"show": [each for each in EXTRAS if (shown if each == extra else each in now)]}

    for layer in LAYERS:
        st.checkbox(
            t(f"explore.layer_{layer}"), **bound(layer, layer not in settings.hide, partial(toggled, layer))
        )
    flat = ("equal_scales", "diamonds")[: len(analysis.features) - 1]
    flat += ("arrows",) * (
        settings.view == "map" and settings.plane == "fisher" and len(analysis.measured) > 2
    )
    for extra in ("histogram", "error") if len(analysis.measured) == 1 else flat:
        st.checkbox(t(f"explore.{extra}"), **bound(extra, extra in settings.show, partial(added, extra)))
    shading = bound_choice("shading", SHADINGS, settings.shading)
    st.radio(t("explore.shading"), format_func=lambda name: t(f"explore.shading_{name}"), **shading)
    offered, masses = (
        sorted({*MASSES, *settings.mass}),
        [] if settings.sigmas and shown_view(analysis) != "3d" else sorted(set(settings.mass)),
    )
    st.pills(
        t("explore.mass"),
        selection_mode="multi",
        format_func=lambda mass: f"{100 * mass:g}%",
        **bound_picks(
            "mass", offered, masses, lambda picked: {"mass": sorted(picked)[:6] or None, "sigmas": None}
        ),
    )
    if shown_view(analysis) != "3d":
        offered, sigmas = sorted({*SIGMAS, *settings.sigmas}), sorted(set(settings.sigmas))
        picks = bound_picks("sigmas", offered, sigmas, lambda picked: {"sigmas": sorted(picked)[:6]})
        st.pills(
            t("explore.sigmas"), selection_mode="multi", format_func=lambda radius: f"{radius:g}σ", **picks
        )
