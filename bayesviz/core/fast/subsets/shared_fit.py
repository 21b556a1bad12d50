"""One fit to all the columns, out of which the fit to any subset of them is cut."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints, Labels
from bayesviz.core.checks.fit import (
    SINGULAR,
    Fault,
    check_counts,
    column_faults,
    dependent,
    has_no_width,
    may_be_singular,
    shrinkage_faults,
    width_faults,
)
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.errors import InputError
from bayesviz.core.gaussian import LOG_2PI


class SharedFit:
    def __init__(self, rows: Floats, codes: Ints, classes: Labels, recipe: Recipe, columns: Ints) -> None:
        """`rows` is (n, d), and `columns` (d,) are the numbers by which errors name its features."""
        self.classes, self.recipe, self.columns = classes, recipe, columns
        out_of_range, constant = column_faults(rows)
        self.in_range = ~out_of_range.features
        self.scatter = Scatter.of(rows * self.in_range, codes, len(classes))
        unshrinkable = shrinkage_faults(self.scatter, recipe)
        self._column_faults = [out_of_range, constant, *unshrinkable]
        # (d,) the features that a fold with shrinkage goes without.
        self.flat: Bools = (
            unshrinkable[0].features & self.in_range if unshrinkable else np.zeros_like(self.in_range)
        )
        self.covariances = replace(recipe, covariance="full").covariances(self.scatter)
        self._variances: Floats = np.einsum("kii->ki", self.covariances)
        deviations = np.sqrt(np.where(self._variances > 0, self._variances, 1))
        correlations = self.covariances / deviations[:, :, None] / deviations[:, None, :]
        np.einsum("kii->ki", correlations)[:, self.flat] = 1
        # Classes that share one covariance fail together, and the first is named.
        self._correlations = correlations[:1] if recipe.pooling == 1 else correlations
        # No part of a matrix has a smaller eigenvalue than the whole, so most classes need no more checks.
        self._may_be_singular: list[int] = []
        if may_be_singular(self.scatter.counts, recipe):
            least = np.linalg.eigvalsh(self._correlations)[:, 0]
            self._may_be_singular = np.flatnonzero(least < 2 * SINGULAR).tolist()
        self._errors: dict[tuple[Any, ...], InputError] = {}

    def refuses_none(self, largest: int) -> bool:
        """True only if every subset of up to so many features can be fitted."""
        return not (
            refusal(check_counts, self.classes, self.scatter.counts, largest, self.recipe)
            or self._may_be_singular
            or any(fault.features.any() for fault in self._column_faults)
            or has_no_width(self.scatter.means, self._variances).any()
        )

    def refusals(self, subsets: Ints, in_fold: bool = False) -> dict[int, InputError]:
        """What `fit` would raise, by position in `subsets` (b, s). Equal errors are one object."""
        judged = ~(self.flat[subsets] & in_fold)
        if error := refusal(check_counts, self.classes, self.scatter.counts, subsets.shape[1], self.recipe):
            return dict.fromkeys(np.flatnonzero(judged.any(axis=1)).tolist(), error)
        found: dict[int, InputError] = {}
        sound = np.ones(len(subsets), dtype=bool)
        for fault in self._faults(subsets, sound):
            if (failing := fault.features & judged).any():
                hit = np.flatnonzero(sound & failing.any(axis=1))
                named = np.where(failing[hit], self.columns[subsets[hit]], -1).tolist()
                for position, features in zip(hit.tolist(), named, strict=True):
                    found[position] = self._error(fault, frozenset(features) - {-1})
                sound[hit] = False
        return found

    def log_likelihood(self, subsets: Ints, row: Floats) -> Floats:
        """(b, K) log p(row | class) for one row (d,), under subsets (b, s) that are not refused."""
        variances = self._variances_of(subsets)
        z = (row - self.scatter.means)[:, subsets] / np.sqrt(variances)
        log_determinants = np.log(variances).sum(axis=2)
        if self.recipe.covariance == "full":
            factors = np.linalg.cholesky(self._correlations[:, subsets[:, :, None], subsets[:, None, :]])
            log_determinants += 2 * np.log(np.einsum("kbii->kbi", factors)).sum(axis=2)
            for i in range(subsets.shape[1]):  # solve L z' = z from the top down
                z[..., i] -= np.einsum("kbj,kbj->kb", factors[:, :, i, :i], z[..., :i])
                z[..., i] /= factors[:, :, i, i]
        squared = np.einsum("kbi,kbi->kb", z, z)
        density: Floats = -0.5 * (subsets.shape[1] * LOG_2PI + log_determinants + squared).T
        return density

    def _variances_of(self, subsets: Ints) -> Floats:
        """(K, b, s)."""
        variances = self._variances[:, subsets]
        if self.recipe.covariance == "spherical":
            variances[:] = variances.mean(axis=2, keepdims=True)
        return variances

    def _faults(self, subsets: Ints, sound: Bools) -> Iterator[Fault]:
        """`fit`'s checks in its order. Only the subsets that are still `sound` need an answer."""
        for fault in self._column_faults:
            yield fault._replace(features=fault.features[subsets])
        means, dependent_in = self.scatter.means[:, subsets], partial(self._dependent, subsets, sound)
        yield from width_faults(means, self._variances_of(subsets), self._may_be_singular, dependent_in)

    def _dependent(self, subsets: Ints, sound: Bools, k: int) -> Bools:
        among = np.flatnonzero(sound)
        matrices = self._correlations[k, subsets[among, :, None], subsets[among, None, :]]
        # The eigenvalues sum to s, so all but the least multiply to under e: a large determinant is safe.
        doubtful = np.linalg.slogdet(matrices).logabsdet < np.log(3 * SINGULAR)
        found = np.zeros(subsets.shape, dtype=bool)
        found[among[doubtful]] = dependent(matrices[doubtful])
        return found

    def _error(self, fault: Fault, features: frozenset[int]) -> InputError:
        if (key := (fault.code, fault.k, features)) not in self._errors:
            self._errors[key] = fault.error(self.classes, sorted(features), self.recipe)
        return self._errors[key]


def refusal(check: Callable[..., None], *arguments: Any) -> InputError | None:
    """What the check raises, without the traceback that would keep the table alive."""
    try:
        check(*arguments)
    except InputError as error:
        return error.named()
    return None
