"""The fitted model as tables."""

from markupsafe import Markup

from bayesviz.analysis.analysis import Analysis
from bayesviz.datasets.names import feature_title
from bayesviz.geometry.fisher import FisherPlane
from bayesviz.render import markup
from bayesviz.render.names import as_fitted, class_styles
from bayesviz.render.numbers import number
from bayesviz.text import Translator

MOST_FEATURES = 30


def _title(analysis: Analysis, name: str, t: Translator) -> str:
    return as_fitted(analysis, name, feature_title(analysis.dataset, name, t), t)


def loadings_html(analysis: Analysis, fisher: FisherPlane, t: Translator) -> list[Markup]:
    order = abs(fisher.loadings).max(axis=1).argsort()[::-1][:MOST_FEATURES]
    rows = (
        [_title(analysis, analysis.measured[i], t), *(number(round(x, 3), 3) for x in fisher.loadings[i])]
        for i in order
    )
    header = [t("details.feature"), t("details.axis_x"), t("details.axis_y")]
    return [
        markup.heading(t("details.loadings")),
        markup.note(t("details.loadings_help")),
        markup.table(header, rows),
    ]


def gaussians_html(analysis: Analysis, t: Translator) -> list[Markup]:
    titles = [_title(analysis, name, t) for name in analysis.measured[:MOST_FEATURES]]
    shown, count = len(titles), len(analysis.measured)
    gaussians = [gaussian.marginal(range(shown)) for gaussian in analysis.gaussians]
    labels = [
        markup.class_label(style, t("details.gaussian_of", name=name, count=rows))
        for (name, style), rows in zip(
            class_styles(analysis, t).items(), analysis.fit.classifier.counts, strict=True
        )
    ]

    def means(k: int, title: str) -> list[str]:
        return [title, *(markup.cell(number(x), class_="bv-strong") for x in gaussians[k].mean)]

    def covariances(k: int) -> list[list[str]]:
        rows = zip(titles, gaussians[k].covariance, strict=True)
        return [[t("details.covariance", feature=title), *map(number, row)] for title, row in rows]

    if analysis.settings.pooling == 1:
        tables = [
            markup.table(["", *titles], map(means, range(len(labels)), labels), t("details.means")),
            markup.table(["", *titles], covariances(0), t("details.shared_covariance")),
        ]
    else:
        tables = [
            markup.table(["", *titles], [means(k, t("details.mean")), *covariances(k)], label)
            for k, label in enumerate(labels)
        ]
    notes = [markup.note(t("details.first_features", shown=shown, count=count))] if count > shown else []
    return [*notes, markup.side_by_side(tables)]
