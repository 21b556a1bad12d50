"""Score thousands of subsets together, where the downdate applies. The steps are those of `leave_one_out`:

1. Downdate for every row (densities.py).
2. Refit plainly without each row that weighs too much for that.
"""

from collections import defaultdict
from functools import partial

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.errors import InputError
from bayesviz.core.fast.downdate import lone_rows
from bayesviz.core.fast.subsets.densities import of_no_features
from bayesviz.core.fast.subsets.downdates import Downdates
from bayesviz.core.fast.subsets.progress import Steps, within
from bayesviz.core.fast.subsets.shared_fit import SharedFit
from bayesviz.core.fast.subsets.sheet import BATCH_CELLS, Sheet
from bayesviz.core.fast.subsets.tree import Layer, walk

ToRefit = dict[int, list[Ints]]  # for a row, the parts that need it


def fill(sheet: Sheet, fit: SharedFit, layers: list[Layer]) -> Steps[None]:
    to_refit: ToRefit = defaultdict(list)
    yield from within(0.0, 0.95, _downdate(sheet, fit, layers, to_refit))
    if fit.recipe.covariance == "spherical":
        for column, row in lone_rows(sheet.rows).items():
            to_refit[row].append(np.flatnonzero((sheet.parts == column).any(axis=1)))
    yield from within(0.95, 1.0, _refit(sheet, to_refit))


def _downdate(sheet: Sheet, fit: SharedFit, layers: list[Layer], to_refit: ToRefit) -> Steps[None]:
    def record(start: int, chosen: Ints, training: Floats, held_out: Floats) -> None:
        trusted = np.logical_and.reduce(np.isfinite(held_out))
        for row in np.flatnonzero(~trusted.all(axis=0)).tolist():
            to_refit[start + row].append(chosen[~trusted[:, row]])
        sheet.add_training(chosen, start, training)
        sheet.add_held_out(chosen, start, held_out, trusted)

    (n, d), step = sheet.rows.shape, sheet.block_rows
    batch = max(BATCH_CELLS // (sheet.K * max(min(n, step), len(layers) * d // 2)), 1)
    for start in range(0, n, step):
        block = slice(start, start + step)
        # A refused column may have no variance, and a row whose distance overflows is refitted.
        with np.errstate(all="ignore"):
            root = of_no_features(Downdates.of(fit, sheet.rows[block], sheet.codes[block]), fit.recipe)
        steps = walk(layers, root, batch, partial(record, start))
        yield from within(start / n, min(start + step, n) / n, steps)


def _refit(sheet: Sheet, to_refit: ToRefit) -> Steps[None]:
    # In the table's order, so that an error names the first row that cannot be spared.
    for done, row in enumerate(sorted(to_refit, key=lambda row: sheet.problem.order[row])):
        waiting = np.intersect1d(np.concatenate(to_refit[row]), sheet.usable)
        if len(waiting):
            fit = sheet.fit_to(np.arange(len(sheet.rows)) != row)
            for chosen, subsets in sheet.by_size(waiting):
                _hold_out(sheet, row, fit, chosen, subsets)
                yield done / len(to_refit)


def _hold_out(sheet: Sheet, row: int, fit: SharedFit, chosen: Ints, subsets: Ints) -> None:
    fold, causes = int(sheet.problem.order[row]), fit.refusals(subsets)
    sheet.refuse(fold, chosen, causes)
    chosen, subsets = np.delete(chosen, list(causes)), np.delete(subsets, list(causes), axis=0)
    with np.errstate(all="ignore"):
        log_likelihood = fit.log_likelihood(subsets, sheet.rows[row])
        near = np.logical_and.reduce(np.isfinite(log_likelihood), axis=1)
        sheet.add_held_out(chosen, row, log_likelihood.T[:, :, None], near[:, None])
    sheet.refuse(fold, chosen, dict.fromkeys(np.flatnonzero(~near).tolist(), InputError("too_far", row=1)))
