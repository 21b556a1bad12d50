"""Which features would be more nearly Gaussian as logarithms."""

import numpy as np

from bayesviz.analysis.classifier import Analysis
from bayesviz.analysis.curves import quantiles
from bayesviz.caching import cached
from bayesviz.core.arrays import Floats, Ints
from bayesviz.settings import FIT, Names

LEAST_SKEW, TAIL, BENT = 0.9, 0.1, 1.1


@cached(FIT)
def worth_logging(analysis: Analysis) -> Names:
    """If a class's Q-Q plot bends up: the positive features that lean right, and less so as logarithms."""
    if not any(_is_bent(*quantiles(analysis, k)) for k in range(len(analysis.classes))):
        return ()
    rows, found = analysis.fit.rows, []
    for name, values in zip(analysis.measured, rows.X.T, strict=True):
        if analysis.columns.kind(name) == "measurement" and np.nanmin(analysis.columns.values((name,))) > 0:
            skew = _skew(values, rows.codes)
            if skew > LEAST_SKEW and abs(_skew(np.log(values), rows.codes)) < 2 * skew / 3:
                found.append(name)
    return tuple(found)


def _is_bent(expected: Floats, found: Floats) -> bool:
    tail = slice(-max(round(TAIL * len(found)), 1), None)
    return bool(found[tail].sum() > BENT * expected[tail].sum())


def _skew(values: Floats, codes: Ints) -> float:
    """Within the classes, each on its own scale."""
    counts = np.bincount(codes)
    centred = values - (np.bincount(codes, values) / counts)[codes]
    spread = np.sqrt(np.bincount(codes, centred**2) / counts)[codes]
    return float(((centred / np.where(spread > 0, spread, 1)) ** 3).mean())
