"""The choices that define the classifier: table, features, model, costs."""

from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.chart.fit import browser_texts, named_classes
from bayesviz.core import InputError
from bayesviz.core.covariance import NAMED_MODELS, SHAPES
from bayesviz.datasets.bundled import BUNDLED
from bayesviz.render import markup
from bayesviz.render.calibration import overconfidence_warning
from bayesviz.render.captions import caption_of
from bayesviz.render.names import class_styles, class_title, feature_label, plain_model_title, table_title
from bayesviz.render.numbers import number
from bayesviz.settings import LEAST_SMOOTHING, SAMPLE, SERVED, UPLOAD, Settings
from bayesviz.text import Translator
from bayesviz.ui.components import mount
from bayesviz.ui.state import current
from bayesviz.ui.widgets import bound, bound_choice, bound_picks, change_button, folded, label, show

# With more features the list gets All and None, and with many more it becomes a search box.
FEW_FEATURES, MOST_CHECKBOXES = 6, 40
SMOOTHINGS = (LEAST_SMOOTHING, 0.1, 0.5, 1.0, 5.0)


def draw(analysis: Analysis | None, t: Translator) -> AbstractContextManager[Any] | None:
    """Returns the place for the `costs`. They speak of the fit, so they wait until the page has made it."""
    settings = current().settings
    if "table" not in settings.lock:
        _table(t)
    if analysis is None:
        return None
    if "features" not in settings.lock:
        _features(analysis, t)
    if "model" not in settings.lock:
        model(analysis, t, t("sidebar.model"))
    if settings.page != "explore" and "priors" not in settings.lock:
        _priors(analysis, t)
    for_costs = st.container() if "costs" not in settings.lock else None
    if for_costs is None and settings.page != "explore":  # there the caption states them
        rule = caption_of(analysis, [], t)
        if stated := t.sentences(filter(None, [rule.text, rule.details])):
            show(markup.note(stated))
    if "model" not in settings.lock and (advanced := folded(t("sidebar.advanced"), "advanced")).open:
        with advanced:
            _advanced(analysis, t)
    return for_costs


def _table(t: Translator) -> None:
    here = current()
    titles = {name: t(f"table.{name}") for name in BUNDLED}
    for name in (SERVED, UPLOAD, SAMPLE):
        if dataset := here.dataset_named(name):
            titles[name] = table_title(dataset, t)
    data = here.settings.data
    titles.setdefault(data, t.get(f"table.{data}", t("table.upload")))
    st.selectbox(t("sidebar.table"), format_func=titles.__getitem__, **bound_choice("data", [*titles], data))


def _features(analysis: Analysis, t: Translator) -> None:
    columns, title = analysis.columns.selectable, partial(feature_label, analysis.columns, t=t)

    def toggled(name: str, ticked: bool) -> dict[str, Any]:
        # Read afresh: several boxes can change in one run.
        now = (current().analysis or analysis).features
        return {"features": [each for each in columns if (ticked if each == name else each in now)]}

    with st.container(horizontal=True, vertical_alignment="center", key="features_heading"):
        st.html(markup.tag("span", t("sidebar.features"), class_="bv-label"))
        if len(columns) > FEW_FEATURES:
            change_button(
                t("sidebar.all"), {"features": analysis.candidates, "picked": None}, type="tertiary"
            )
            change_button(t("sidebar.none"), {"features": []}, type="tertiary")
    if len(columns) > MOST_CHECKBOXES:
        chosen = bound_picks("features", columns, list(analysis.features))
        st.multiselect(
            t("sidebar.features"), label_visibility="collapsed", placeholder="", select_all=False, **chosen
        )
        return
    with st.container(key="features", gap=None):
        for index, name in enumerate(columns):
            st.checkbox(
                label(title(name)),
                wrap=True,
                **bound(f"feature_{index}", name in analysis.features, partial(toggled, name)),
            )


def model(analysis: Analysis, t: Translator, title: str) -> None:
    def chosen(name: str) -> dict[str, Any]:
        return vars(current().settings.recipe.as_model(name)) if name in NAMED_MODELS else {}

    titles = {name: t(f"model.short.{name}") for name in NAMED_MODELS} | {
        analysis.model_name: plain_model_title(analysis.with_settings(dimensions=None), t)
    }
    choice = bound_choice(f"model_{titles.get('custom', '')}", [*titles], analysis.model_name, chosen)
    only_tables = analysis.only_categories
    st.selectbox(title, format_func=titles.__getitem__, disabled=only_tables, **choice)
    about = [t(f"model.about.{analysis.model_name}")]
    if shrinkage := analysis.settings.shrinkage:
        about.append(t("model.about_shrinkage", shrinkage=shrinkage))
    if analysis.dimensions:
        about.append(t("model.about_dimensions", count=analysis.dimensions))
    show(markup.note(t("model.about_tables") if only_tables else t.sentences(about)))


def _priors(analysis: Analysis, t: Translator) -> None:
    try:
        frequencies = (analysis.counts / analysis.counts.sum()).tolist()
    except InputError:
        return
    data = {
        "stamp": current().stamp,
        "text": browser_texts(t),
        "classes": named_classes(class_styles(analysis, t)),
        "frequencies": frequencies,
    }
    mount("priors", f"priors:{t.language}:{current().dataset_key}:{frequencies}", data)


def costs(analysis: Analysis, t: Translator) -> None:
    too_sure = overconfidence_warning(analysis) if analysis.is_fitted else None
    data = {
        "classes": named_classes(class_styles(analysis, t)),
        "text": browser_texts(t),
        "names": ("costs", "reject", "reject_cost"),
        "overconfidence": too_sure and t.say(too_sure),
    }
    mount("costs", "costs", data)


def _advanced(analysis: Analysis, t: Translator) -> None:
    settings = analysis.settings
    shape = bound_choice("covariance", SHAPES, settings.covariance)
    st.radio(t("sidebar.shape"), format_func=lambda name: t(f"shape.{name}"), **shape)
    pooling = bound("pooling", settings.pooling)
    st.slider(t("sidebar.pooling"), 0.0, 1.0, step=0.05, help=t("sidebar.pooling_help"), **pooling)
    shrinkage = bound("shrinkage", settings.shrinkage)
    st.slider(t("sidebar.shrinkage"), 0.0, 1.0, step=0.01, help=t("sidebar.shrinkage_help"), **shrinkage)
    if "pages" not in settings.lock:
        change_button(
            t("sidebar.see_shrinkage"),
            {"page": "evaluate", "tab": "shrinkage"},
            key="see_shrinkage",
            type="tertiary",
        )
    if analysis.model_name == "lda" and analysis.axis_count > 1:
        _dimensions(analysis, t)
    if analysis.categories:
        amounts = sorted({*SMOOTHINGS, settings.smoothing})
        smoothing = bound_choice("smoothing", amounts, settings.smoothing)
        st.selectbox(
            t("sidebar.smoothing"), format_func=number, help=t("sidebar.smoothing_help"), **smoothing
        )
    _folds(settings, analysis.columns.group, t)
    ddof = bound_choice("ddof", (0, 1), settings.ddof)
    st.radio(t("sidebar.ddof"), format_func=lambda n: t(f"sidebar.ddof_{n}"), **ddof)
    if (spare := len(analysis.dataset.classes) - 2) > 0:
        # Two classes must stay, so one too many takes back the class that was left out first.
        omit = bound_picks(
            "omit", analysis.dataset.classes, list(settings.omit), lambda names: {"omit": names[-spare:]}
        )
        st.multiselect(
            t("sidebar.omit"),
            select_all=False,
            placeholder=t("sidebar.omit_none"),
            format_func=partial(class_title, analysis.dataset, t=t),
            **omit,
        )


def _dimensions(analysis: Analysis, t: Translator) -> None:
    every = analysis.axis_count
    titles = {every: t("sidebar.all_axes", count=every)} | {count: str(count) for count in range(1, every)}
    choice = bound_choice(
        f"dimensions_{every}",
        [*titles],
        analysis.dimensions or every,
        lambda new: {"dimensions": new if new < every else None},
    )
    st.selectbox(
        t("sidebar.dimensions"), format_func=titles.__getitem__, help=t("sidebar.dimensions_help"), **choice
    )


def _folds(settings: Settings, group: str | None, t: Translator) -> None:
    one_by_one = t("sidebar.each_group", column=group) if group else t("sidebar.each_row")
    counts = sorted({5, 10, settings.folds or 10})
    titles = {0: one_by_one} | {count: t("sidebar.in_folds", count=count) for count in counts}
    choice = bound_choice(
        f"folds_{one_by_one}", [*titles], settings.folds or 0, lambda new: {"folds": new or None}
    )
    st.selectbox(t("sidebar.folds"), format_func=titles.__getitem__, **choice)
