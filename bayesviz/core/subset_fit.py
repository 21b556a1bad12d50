"""One fit to all the columns, out of which the fit to any subset of them is cut.

This repeats diagnosis.py for b subsets of s features at once, and a test holds the two equal.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints, Labels
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.diagnosis import INVOLVED, SINGULAR, check_columns, check_counts, has_no_width
from bayesviz.core.errors import InputError
from bayesviz.core.gaussian import LOG_2PI


class SharedFit:
    def __init__(self, rows: Floats, codes: Ints, classes: Labels, recipe: Recipe, columns: Ints) -> None:
        """`rows` is (n, d), and `columns` (d,) are the numbers by which errors name its features."""
        self.classes, self.recipe, self.columns = classes, recipe, columns
        self._bad_columns = _bad_columns(rows)
        if "out_of_range" in self._bad_columns:
            rows = np.where(self._bad_columns["out_of_range"], 0.0, rows)
        self.scatter = Scatter.of(rows, codes, len(classes))
        self.covariances = replace(recipe, shape="full").covariances(self.scatter)
        self._variances: Floats = np.einsum("kii->ki", self.covariances)
        self._deviations = np.sqrt(np.where(self._variances > 0, self._variances, 1))
        self._correlations = self.covariances / self._deviations[:, :, None] / self._deviations[:, None, :]
        # No part of a matrix has a smaller eigenvalue than the whole, so most classes need no more checks.
        self._may_be_singular = np.zeros(len(classes), dtype=bool)
        if recipe.shape == "full":
            self._may_be_singular = np.linalg.eigvalsh(self._correlations)[:, 0] < 2 * SINGULAR
        self._errors: dict[tuple[Any, ...], InputError] = {}

    def refusals(self, subsets: Ints) -> dict[int, InputError]:
        """What `fit` would raise, by position in `subsets` (b, s). Equal errors are one object."""
        try:
            check_counts(self.classes, self.scatter.counts, subsets.shape[1], self.recipe)
        except InputError as error:
            return dict.fromkeys(range(len(subsets)), InputError(error.code, **error.fields))
        found: dict[int, InputError] = {}
        sound = np.ones(len(subsets), dtype=bool)
        for code, k, culprits in self._faults(subsets, sound):
            if culprits.any():
                hit = np.flatnonzero(sound & culprits.any(axis=1))
                named = np.where(culprits[hit], self.columns[subsets[hit]], -1).tolist()
                for position, features in zip(hit.tolist(), named, strict=True):
                    found[position] = self._error(code, k, frozenset(features) - {-1})
                sound[hit] = False
        return found

    def log_likelihood(self, subsets: Ints, row: Floats) -> Floats:
        """(b, K) log p(row | class) for one row (d,), under subsets (b, s) that are not refused."""
        variances = self._variances_of(subsets)
        z = (row - self.scatter.means)[:, subsets] / np.sqrt(variances)
        log_determinants = np.log(variances).sum(axis=2)
        if self.recipe.shape == "full":
            distinct = self._correlations[:1] if self.recipe.pooling == 1 else self._correlations
            factors = np.linalg.cholesky(distinct[:, subsets[:, :, None], subsets[:, None, :]])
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
        if self.recipe.shape == "spherical":
            variances[:] = variances.mean(axis=2, keepdims=True)
        return variances

    def _faults(self, subsets: Ints, sound: Bools) -> Iterator[tuple[str, int | None, Bools]]:
        """Each check in `fit`'s order: its code, the class, and the features (b, s) that fail it."""
        for code, bad in self._bad_columns.items():
            yield code, None, bad[subsets]
        flat = has_no_width(self.scatter.means[:, subsets], self._variances_of(subsets))
        yield "constant_in_classes", None, np.logical_and.reduce(flat)
        for k in range(len(self.classes)):
            yield "constant_in_class", k, flat[k]
            # Classes that share one covariance fail together, and the first is named.
            if self._may_be_singular[k] and (k == 0 or self.recipe.pooling < 1):
                yield "dependent", k, self._dependent(k, subsets, np.flatnonzero(sound))

    def _dependent(self, k: int, subsets: Ints, among: Ints) -> Bools:
        matrices = self._correlations[k, subsets[among, :, None], subsets[among, None, :]]
        # The eigenvalues sum to s, so all but the least multiply to under e: a large determinant is safe.
        doubtful = np.linalg.slogdet(matrices).logabsdet < np.log(3 * SINGULAR)
        eigenvalues, eigenvectors = np.linalg.eigh(matrices[doubtful])
        dependent = np.zeros(subsets.shape, dtype=bool)
        shares = np.einsum("bij,bj->bi", eigenvectors**2, eigenvalues < SINGULAR)
        dependent[among[doubtful]] = shares > INVOLVED
        return dependent

    def _error(self, code: str, k: int | None, features: frozenset[int]) -> InputError:
        if (code, k, features) not in self._errors:
            label = {} if k is None else {"label": self.classes[k]}
            self._errors[code, k, features] = InputError(code, features=sorted(features), **label)
        return self._errors[code, k, features]


def _bad_columns(rows: Floats) -> dict[str, Bools]:
    """For each code that `check_columns` raises, in its order, the columns (d,) that it means."""
    faults: dict[str, Bools] = {}
    everything = left = np.arange(rows.shape[1])
    while True:
        try:
            check_columns(rows[:, left])
        except InputError as error:
            faults[error.code] = np.isin(everything, left[error.fields["features"]])
            left = np.delete(left, error.fields["features"])
        else:
            return faults
