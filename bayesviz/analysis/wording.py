"""How tables, columns, models and numbers are named, the same on every page."""

from bayesviz.analysis.study import Study
from bayesviz.datasets.dataset import Dataset
from bayesviz.text import Translator


def table_title(dataset: Dataset, t: Translator) -> str:
    return t(f"table.{dataset.name}") if dataset.bundled else dataset.name


def feature_title(dataset: Dataset, name: str, t: Translator) -> str:
    """A bundled column in words. A user's column stays exactly as the user wrote it."""
    return t.get(f"column.{name}", name.replace("_", " ")) if dataset.bundled else name


def axis_title(dataset: Dataset, name: str, t: Translator) -> str:
    title, unit = feature_title(dataset, name, t), t.get(f"unit.{name}", "") if dataset.bundled else ""
    return f"{title} ({unit})" if unit else title


def model_title(study: Study, t: Translator) -> str:
    settings = study.settings
    shape = t(f"shape.{settings.covariance}")
    return t(f"model.short.{study.model_name}", shape=shape, pooling=settings.pooling)


def fraction(correct: int, rows: int) -> str:
    return f"{correct}/{rows}"


def percent(share: float) -> str:
    """One decimal, but never 100.0% or 0.0% for a share that is not quite that."""
    if share != share:
        return "–"
    if 0.9995 <= share < 1:
        return ">99.9%"
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def number(value: float, digits: int = 4) -> str:
    """Rounded to significant digits, with a power of ten where that is shorter."""
    text = f"{value:.{digits}g}" if abs(value) < 10**digits or abs(value) >= 1e12 else f"{value:.0f}"
    mantissa, _, exponent = text.partition("e")
    power = f" × 10{str(int(exponent)).translate(_SUPERSCRIPTS)}" if exponent else ""
    return mantissa.replace("-", "−") + power


_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
