"""Refit the classifier to resampled rows (the bootstrap), to show how much its boundaries depend on luck."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.planes import OnPlane, map_of
from bayesviz.analysis.rows import Rows
from bayesviz.caching import cached_job
from bayesviz.core import InputError
from bayesviz.core.arrays import Ints
from bayesviz.core.classifier import Classifier
from bayesviz.core.model import fit_classifier
from bayesviz.evaluation.split import resample
from bayesviz.progress import Job, Steps
from bayesviz.settings import FIT, Measurements, Names

RESAMPLES = 20


def shows_resamples(analysis: Analysis) -> bool:
    """Only the map draws them, and only with its own boundary."""
    settings, count = analysis.settings, len(analysis.measured)
    is_map = count == 1 or (count > 1 and settings.view == "map")
    return "resamples" in settings.show and "regions" not in settings.hide and is_map


def resamples_job(analysis: Analysis) -> Job[list[OnPlane]]:
    """Each refit as the present map shows it. A refit that fails is absent."""
    settings = analysis.settings
    return _resamples_job(analysis, settings.plane, settings.axes, settings.slice)


@cached_job(FIT)
def _resamples_job(
    analysis: Analysis, plane: str, axes: Names, fixed: Measurements
) -> Callable[[], Steps[list[OnPlane]]]:
    shown = analysis.with_settings(plane=plane, axes=axes, slice=fixed)
    return partial(_refit, analysis.fit.rows, map_of(shown).onto)


def resampled_rows(rows: Rows) -> Iterator[Ints]:
    """The positions of each resample's rows."""
    generator = np.random.default_rng(rows.scheme.seed)
    return (resample(rows.codes, generator, rows.scheme.groups) for _ in range(RESAMPLES))


def _refit(rows: Rows, onto_map: Callable[[Classifier], OnPlane]) -> Steps[list[OnPlane]]:
    refits = []
    for done, drawn in enumerate(resampled_rows(rows)):
        yield done / RESAMPLES
        with suppress(InputError):  # repeated rows may be too few for a covariance matrix
            refits.append(onto_map(fit_classifier(rows.design, rows.values[drawn], rows.codes[drawn])))
    return refits
