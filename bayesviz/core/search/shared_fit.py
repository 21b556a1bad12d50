"""One fit to all the columns. The fit to any subset is a part of its means and matrices."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints, Labels
from bayesviz.core.checks.fit import (
    SINGULAR,
    check_counts,
    dependence_error,
    dependent,
    has_no_width,
    may_be_singular,
    unusable_columns,
)
from bayesviz.core.classifier import Classifier
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.gaussian import LOG_2PI, Gaussian
from bayesviz.errors import InputError


class SharedFit:
    def __init__(self, rows: Floats, codes: Ints, classes: Labels, recipe: Recipe, columns: Ints) -> None:
        """`rows` is (n, d). `columns` (d,) holds the numbers by which errors refer to those columns."""
        self.classes, self.recipe, self.columns = classes, recipe, columns
        self._unusable = unusable_columns(rows, codes, recipe)
        self.in_range = ~self._unusable["out_of_range"]
        self.scatter = Scatter.of(rows * self.in_range, codes, len(classes))
        # (d,) the features that are left out of a fold, because shrinkage cannot use them.
        self.flat = self._unusable.get("constant_in_classes", np.zeros_like(self.in_range))
        self.covariances = replace(recipe, covariance="full").covariances(self.scatter)
        self._variances: Floats = np.einsum("kii->ki", self.covariances)
        deviations = np.sqrt(np.where(self._variances > 0, self._variances, 1))
        correlations = self.covariances / deviations[:, :, None] / deviations[:, None, :]
        np.einsum("kii->ki", correlations)[:, self.flat] = 1
        # Classes that share one covariance fail together, and the first is named.
        self._correlations = correlations[:1] if recipe.pooling == 1 else correlations
        # A submatrix never has a smaller eigenvalue than the whole, so most classes need no more checks.
        self._may_be_singular: list[int] = []
        if may_be_singular(self.scatter.counts, recipe):
            least = np.linalg.eigvalsh(self._correlations)[:, 0]
            self._may_be_singular = np.flatnonzero(least < 2 * SINGULAR).tolist()
        self._errors: dict[tuple[Any, ...], InputError] = {}

    def accepts_all(self, largest: int) -> bool:
        """True only if every subset of up to `largest` features can be fitted."""
        return not (
            error_of(check_counts, self.classes, self.scatter.counts, largest, self.recipe)
            or self._may_be_singular
            or any(columns.any() for columns in self._unusable.values())
            or has_no_width(self.scatter.means, self._variances).any()
        )

    def errors(self, subsets: Ints, in_fold: bool = False) -> dict[int, InputError]:
        """The errors that `fit` would raise, by position in `subsets` (b, s). Equal errors are one object."""
        judged = ~(self.flat[subsets] & in_fold)
        if error := error_of(check_counts, self.classes, self.scatter.counts, subsets.shape[1], self.recipe):
            return dict.fromkeys(np.flatnonzero(judged.any(axis=1)).tolist(), error)
        found: dict[int, InputError] = {}
        passing = np.ones(len(subsets), dtype=bool)
        for code, k, failing in self._checks(subsets, passing):
            if (failing := failing & judged).any():
                hit = np.flatnonzero(passing & failing.any(axis=1))
                named = np.where(failing[hit], self.columns[subsets[hit]], -1).tolist()
                for position, features in zip(hit.tolist(), named, strict=True):
                    found[position] = self._error(code, k, frozenset(features) - {-1})
                passing[hit] = False
        return found

    def log_likelihood(self, subsets: Ints, row: Floats) -> Floats:
        """(b, K) log p(row | class) for one row (d,), under subsets (b, s) that are not refused."""
        if self.recipe.dimensions:
            fits = (self._classifier(subset).on_fisher_axes(self.recipe.dimensions) for subset in subsets)
            found = [
                each.log_likelihood(row[None, subset]) for each, subset in zip(fits, subsets, strict=True)
            ]
            return np.reshape(found, (len(subsets), len(self.classes)))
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

    def _classifier(self, subset: Ints) -> Classifier:
        wholes = map(Gaussian, self.scatter.means, self.covariances)
        return Classifier(self.scatter.counts, [whole.marginal(subset) for whole in wholes])

    def _variances_of(self, subsets: Ints) -> Floats:
        """(K, b, s)."""
        variances = self._variances[:, subsets]
        if self.recipe.covariance == "spherical":
            variances[:] = variances.mean(axis=2, keepdims=True)
        return variances

    def _checks(self, subsets: Ints, passing: Bools) -> Iterator[tuple[str, int | None, Bools]]:
        """The checks of checks/fit.py, in order: an error code, its class, and the features that fail (b, s).

        Only the subsets that are still `passing` need an answer.
        """
        for code, columns in self._unusable.items():
            yield code, None, columns[subsets]
        flat = has_no_width(self.scatter.means[:, subsets], self._variances_of(subsets))
        yield "constant_in_classes", None, np.logical_and.reduce(flat)
        for k in range(len(flat)):
            yield "constant_in_class", k, flat[k]
            if k in self._may_be_singular:
                yield "dependent", k, self._dependent(subsets, passing, k)

    def _dependent(self, subsets: Ints, passing: Bools, k: int) -> Bools:
        among = np.flatnonzero(passing)
        matrices = self._correlations[k, subsets[among, :, None], subsets[among, None, :]]
        # The eigenvalues sum to s, so the product of all but the smallest is below e. A large determinant
        # therefore means that the smallest is large too.
        doubtful = np.linalg.slogdet(matrices).logabsdet < np.log(3 * SINGULAR)
        found = np.zeros(subsets.shape, dtype=bool)
        found[among[doubtful]] = dependent(matrices[doubtful])
        return found

    def _error(self, code: str, k: int | None, features: frozenset[int]) -> InputError:
        if (key := (code, k, features)) not in self._errors:
            if k is None:
                self._errors[key] = InputError(code, features=sorted(features))
            elif code == "dependent":
                self._errors[key] = dependence_error(sorted(features), self.classes[k], self.recipe)
            else:
                self._errors[key] = InputError(code, features=sorted(features), label=self.classes[k])
        return self._errors[key]


def error_of(check: Callable[..., None], *arguments: Any) -> InputError | None:
    """The error that the check raises, if any, without the traceback that would keep the table alive."""
    try:
        check(*arguments)
    except InputError as error:
        return error.with_names()
    return None
