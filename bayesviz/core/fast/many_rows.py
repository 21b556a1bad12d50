"""Densities and decisions for many rows at once.

numpy is fastest along a long axis, and on arrays that fit in the processor's cache. So rows are taken in
blocks, and the results are stored class by class. The formulas in decision.py keep that order.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.decision import REJECTED, Rule
from bayesviz.core.fast import blanks
from bayesviz.core.fast.gaussians import Diagonal
from bayesviz.core.gaussian import LOG_2PI, Gaussian
from bayesviz.progress import Steps

BLOCK_CELLS = 1 << 16  # so that a block's arrays stay in the processor's cache
FEWEST_ROWS = 128  # with fewer, a matrix product spends most of its time loading the matrix
MOST_CELLS = 1 << 21  # the upper limit, even if it means fewer rows than that


class Terms(NamedTuple):
    """The two terms of log density = log peak - distance² / 2, for the b rows at the positions `where`."""

    where: slice | Ints
    log_peaks: Floats  # (K, b), or (K, 1) if the rows have the same features
    squared: Floats  # (K, b)


def blocks(count: int, width: int) -> Iterator[slice]:
    size = max(BLOCK_CELLS // (width or 1), min(FEWEST_ROWS, MOST_CELLS // (width or 1)), 1)
    return (slice(start, start + size) for start in range(0, count, size))


def terms(gaussians: Sequence[Gaussian], rows: Floats) -> Iterator[Terms]:
    """The terms of every row, in blocks and in any order. A very far row's distance is not finite."""
    if not np.isnan(rows.min(initial=0)):  # no blanks. This test is faster than a mask of all cells
        yield from _complete(gaussians, rows)
        return
    missing = np.isnan(rows)
    absent = missing.all(axis=0)
    if all(isinstance(gaussian, Diagonal) for gaussian in gaussians):
        yield from _uncorrelated(gaussians, rows, missing)
    elif absent.any() and not blanks.is_faster(np.array(len(rows)), absent.sum(), rows.shape[1]):
        keep = np.flatnonzero(~absent)
        yield from terms([gaussian.marginal(keep) for gaussian in gaussians], rows[:, keep])
    else:
        yield from _correlated(gaussians, rows, missing)


def _complete(gaussians: Sequence[Gaussian], rows: Floats) -> Iterator[Terms]:
    log_peaks = np.array([[gaussian.log_peak] for gaussian in gaussians])
    for block in blocks(*rows.shape):
        yield Terms(block, log_peaks, _squared(gaussians, rows[block]))


def _uncorrelated(gaussians: Sequence[Gaussian], rows: Floats, missing: Bools) -> Iterator[Terms]:
    """With diagonal covariances, both terms are sums over the features, so a blank is skipped."""
    log_heights = -0.5 * (LOG_2PI + np.log([gaussian.variances for gaussian in gaussians]))
    for block in blocks(*rows.shape):
        measured = np.ascontiguousarray(~missing[block].T, dtype=np.float64)
        filled = np.where(missing[block], 0, rows[block])
        yield Terms(block, log_heights @ measured, _squared(gaussians, filled, measured))


@np.errstate(over="ignore", invalid="ignore")
def _squared(gaussians: Sequence[Gaussian], rows: Floats, measured: Floats | None = None) -> Floats:
    columns, squared = np.ascontiguousarray(rows.T), np.empty((len(gaussians), len(rows)))
    residuals, white = np.empty((2, *columns.shape))
    for gaussian, out in zip(gaussians, squared, strict=True):
        np.subtract(columns, gaussian.mean[:, None], out=residuals)
        if measured is not None:
            residuals *= measured
        if isinstance(gaussian, Diagonal):
            np.multiply(residuals, 1 / gaussian.deviations[:, None], out=white)
        else:
            np.matmul(gaussian.whitener, residuals, out=white)
        np.einsum("in,in->n", white, white, out=out)
    return squared


def _correlated(gaussians: Sequence[Gaussian], rows: Floats, missing: Bools) -> Iterator[Terms]:
    """Many rows with the same blanks share one marginal. The other rows go to blanks.py."""
    counts, patterns = missing.sum(axis=1), _patterns(missing)
    alone = blanks.is_faster(np.bincount(patterns)[patterns], counts, rows.shape[1])
    shared, inflation = ~alone, np.array([blanks.inflations(gaussian) for gaussian in gaussians])
    for members in _grouped(np.flatnonzero(alone), counts):
        for block in blocks(len(members), int(counts[members[0]]) * rows.shape[1]):
            where = members[block]
            log_peaks, squared = blanks.terms(gaussians, inflation, rows[where])
            accurate = np.isfinite(squared).all(axis=0)
            shared[where[~accurate]] = True
            yield Terms(where[accurate], log_peaks[:, accurate], squared[:, accurate])
    for members in _grouped(np.flatnonzero(shared), patterns):
        keep = np.flatnonzero(~missing[members[0]])
        marginals = [gaussian.marginal(keep) for gaussian in gaussians]
        for part in _complete(marginals, rows[np.ix_(members, keep)]):
            yield part._replace(where=members[part.where])


def _patterns(missing: Bools) -> Ints:
    """(n,) numbers that are equal for rows with the same blanks. Packed bits sort much faster than rows."""
    bits = np.ascontiguousarray(np.packbits(missing, axis=1))
    width = bits.shape[1]
    return np.unique(bits.view(f"u{width}" if width <= 2 else f"V{width}").ravel(), return_inverse=True)[1]


def _grouped(members: Ints, keys: Ints) -> list[Ints]:
    members = members[np.argsort(keys[members], kind="stable")]
    return np.split(members, np.flatnonzero(np.diff(keys[members])) + 1) if len(members) else []


def log_densities(
    gaussians: Sequence[Gaussian], rows: Floats, nearest: Floats | None = None
) -> Steps[Floats]:
    """(n, d) -> (n, K). If `nearest` (n,) is given, it gets each row's smallest squared distance."""
    result, done = np.empty((len(gaussians), len(rows))), 0
    for where, log_peaks, squared in terms(gaussians, rows):
        if nearest is not None:
            nearest[where] = squared.min(axis=0)
        squared *= -0.5
        squared += log_peaks
        result[:, where] = squared
        done += squared.shape[1]
        yield done / len(rows)
    return result.T


def posterior(rule: Rule, log_likelihood: Floats) -> Floats:
    """The same as `rule.posterior`, but the result overwrites `log_likelihood`."""
    log_priors = rule.log_priors
    for block in blocks(*log_likelihood.shape):
        joint = log_likelihood[block]
        joint += log_priors
        joint -= joint.max(axis=-1, keepdims=True)
        joint -= 1  # this cancels in the ratio. exp is a quarter slower on numbers that are often exactly 0
        np.exp(joint, out=joint)
        joint /= joint.sum(axis=-1, keepdims=True)
    return log_likelihood


def decide(rule: Rule, log_likelihood: Floats) -> Ints:
    """The same as `rule.decide`. Counting is ten times faster than argmax along the short axis."""
    best = rule.is_best(log_likelihood)
    behind = ~best[..., 0]
    passed = behind.astype(np.min_scalar_type(best.shape[-1]))
    for k in range(1, best.shape[-1] - 1):
        behind &= ~best[..., k]
        passed += behind
    decisions = passed.astype(np.intp)
    if rule.rejects:
        decisions[rule.is_rejected(log_likelihood)] = REJECTED
    return decisions
