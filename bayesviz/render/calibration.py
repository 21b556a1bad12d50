"""How sure the classifier was, against how often it was right: as sentences and as a figure."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.scores import Evaluation, overconfidence
from bayesviz.core.arrays import Floats
from bayesviz.evaluation.calibration import ALLOWED_FACTOR, Band, Calibration
from bayesviz.render.names import model_title
from bayesviz.render.numbers import number, percent
from bayesviz.render.theme import ACCENT, INK, Caption, Figure, Json, axis, frame, line, packed
from bayesviz.text import Message, Translator

TICKS = (0, 0.5, 0.9, 0.99, 0.999, 1)


def overconfidence_warning(analysis: Analysis) -> Message | None:
    band = overconfidence(analysis.fit)
    return Message("posteriors.too_sure", _fields(band)) if band else None


def calibration_sentence(calibration: Calibration, evaluation: Evaluation, t: Translator) -> str:
    band = _telling_band(calibration)
    fields = {**_fields(band), "kind": Message(f"posteriors.rows_{evaluation.kind}")}
    keys = "sure" if band.low else "unsure", "some_wrong" if band.wrong else "all_right"
    return t.sentences(t(f"posteriors.{key}", **fields, count=band.wrong) for key in keys)


def calibration_warning(analysis: Analysis, calibration: Calibration) -> Message | None:
    """If these rows do not show overconfidence, the held-out rows may, since they are often more."""
    if calibration.overconfident:
        return Message("posteriors.overconfident")
    band = overconfidence(analysis.fit)
    return Message("posteriors.held_out_show", _fields(band)) if band else None


def no_evidence(calibration: Calibration) -> Message:
    """What to say where there is no warning."""
    band = _telling_band(calibration)
    more_than_promised = band.wrong > ALLOWED_FACTOR * band.expected_wrong
    return Message("posteriors.too_few" if more_than_promised else "posteriors.no_evidence")


def _telling_band(calibration: Calibration) -> Band:
    """The rows that show overconfidence, or else the surest rows that there are."""
    return calibration.overconfident or next(band for band in reversed(calibration.bands) if band.rows)


def _fields(band: Band) -> dict[str, object]:
    return {
        "sure": f"{band.low or band.high:.0%}",
        "rows": band.rows,
        "wrong": band.wrong,
        "expected": _count(band.expected_wrong),
    }


def _count(expected: float) -> str:
    decimals = 0 if expected >= 10 else 1 if expected >= 1 else 2
    return f"{expected:,.{decimals}f}" if expected >= 0.005 else "<0.01"


def calibration_figure(
    analysis: Analysis, calibration: Calibration, evaluation: Evaluation, t: Translator
) -> Figure:
    bands = [band for band in calibration.bands if band.rows]
    places = np.arange(len(bands))
    promised = [1 - band.expected_wrong / band.rows for band in bands]
    found = [1 - band.wrong / band.rows for band in bands]
    low, high = _stretched([band.interval for band in bands]).T
    bars = {"array": packed(high - _stretched(found)), "arrayminus": packed(_stretched(found) - low)}

    def dots(name: str, shift: float, shares: list[float], colour: str, symbol: str, **options: Any) -> Json:
        return line(
            t(f"posteriors.{name}"),
            places + shift,
            _stretched(shares),
            colour,
            mode="markers",
            marker={"color": colour, "size": 12, "symbol": symbol, "line": {"width": 2 * (colour == INK)}},
            text=list(map(percent, shares)),
            hovertemplate="%{text}",
            **options,
        )

    data = [
        dots("promised", -0.08, promised, INK, "diamond-open"),
        dots("found", 0.08, found, ACCENT, "circle", error_y={**bars, "color": ACCENT, "width": 5}),
    ]
    x = axis(
        t("posteriors.sureness"),
        tickvals=places.tolist(),
        ticktext=[_band_title(band, t) for band in bands],
        tickangle=0,
        range=[-0.5, len(bands) - 0.5],
        showgrid=False,
    )
    y = axis(
        t("posteriors.share_right"),
        tickvals=_stretched(TICKS).tolist(),
        ticktext=[f"{100 * share:g}%" for share in TICKS],
        range=[-0.05, float(_stretched(1)) + 0.15],
    )
    sentences = [
        t("posteriors.caption", model=model_title(analysis, t), how=evaluation.how),
        t("posteriors.scores", log_loss=number(calibration.log_loss, 3), brier=number(calibration.brier, 3)),
        *([t("posteriors.own_priors")] if analysis.settings.priors else []),
    ]
    return Figure(data, frame(x, y), Caption(t.sentences(sentences)), 400)


def _stretched(shares: ArrayLike) -> Floats:
    """A scale on which 90%, 99% and 99.9% are far apart, and which still reaches 100%."""
    places: Floats = -np.log10(1 - np.asarray(shares, dtype=float) + 1e-4)
    return places


def _band_title(band: Band, t: Translator) -> str:
    """Three short lines, so that five of them fit across a phone."""
    counts = t("posteriors.band_rows", count=band.rows), t("posteriors.band_wrong", count=band.wrong)
    return "<br>".join([f"<b>{100 * band.low:g}–{100 * band.high:g}%</b>", *counts])
