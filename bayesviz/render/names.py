"""How tables, classes and models are named, the same on every page."""

from dataclasses import replace

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.columns import Columns
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.names import Titled, axis_title, feature_title
from bayesviz.settings import Settings
from bayesviz.text import Translator


def table_title(dataset: Dataset, t: Translator) -> str:
    if dataset.table and dataset.table.overruled and (more := dataset.table.overruled.append):
        return t("data.stacked", name=dataset.name, count=len(more))
    return t(f"table.{dataset.name}") if dataset.bundled else dataset.name


def class_title(dataset: Titled, name: str, t: Translator) -> str:
    return t.get(f"class.{name}", name) if dataset.bundled else name


def class_styles(analysis: Analysis, t: Translator) -> dict[str, int]:
    """Each class's title and palette index. The index does not change when other classes are left out."""
    dataset = analysis.dataset
    return {class_title(dataset, name, t): dataset.classes.index(name) for name in analysis.classes}


def axis_label(columns: Columns, name: str, t: Translator) -> str:
    """The title of an axis whose values are in the feature's own units."""
    title, kind = axis_title(columns.dataset, name, t), columns.kind(name)
    if kind == "indicator":
        zero, one = columns.levels(name)
        return t("feature.indicator", name=title, zero=zero, one=one)
    return t("feature.log_scale", name=title) if kind == "logged" else title


def as_fitted(columns: Columns, name: str, title: str, t: Translator) -> str:
    """A feature's title beside a fitted number, such as a mean. A logged feature is marked as such."""
    return t("feature.logarithm", name=title) if columns.kind(name) == "logged" else title


def short_title(columns: Columns, name: str, t: Translator) -> str:
    """A feature's title in a table of parameters, without its unit."""
    return as_fitted(columns, name, feature_title(columns.dataset, name, t), t)


def fitted_title(columns: Columns, name: str, t: Translator) -> str:
    """A feature's title beside a coefficient, with its unit."""
    if columns.kind(name) == "logged":
        return as_fitted(columns, name, axis_title(columns.dataset, name, t), t)
    return axis_label(columns, name, t)


def model_title(analysis: Analysis, t: Translator) -> str:
    settings = replace(analysis.settings, dimensions=analysis.dimensions)
    return recipe_title(settings, analysis.only_categories, t)


def plain_model_title(analysis: Analysis, t: Translator) -> str:
    """The model's title, without its shrinkage."""
    return recipe_title(replace(analysis.settings, shrinkage=0.0, dimensions=analysis.dimensions), False, t)


def recipe_title(settings: Settings, only_categories: bool, t: Translator) -> str:
    if only_categories:  # the covariance then plays no part
        return t("model.short.naive_bayes")
    shape = t(f"shape.{settings.covariance}")
    title = t(f"model.short.{settings.model_name}", shape=shape, pooling=settings.pooling)
    if settings.dimensions:
        title = t("model.on_axes", model=title, count=settings.dimensions)
    return t("model.shrunk", model=title, shrinkage=settings.shrinkage) if settings.shrinkage else title


def feature_label(columns: Columns, name: str, t: Translator) -> str:
    """A feature's title beside its checkbox."""
    title, kind = feature_title(columns.dataset, name, t), columns.kind(name)
    return title if kind == "measurement" else t("feature.with_role", name=title, role=t(f"role.{kind}"))
