"""The tables of a discriminant analysis. They divide by n - K and n_k - 1, as SPSS, SAS and R do.

W is the scatter within the classes, B is the scatter between their means, and P = W / (n - K) is the pooled
covariance.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.checks.fit import dependent, has_no_width
from bayesviz.core.covariance import Scatter
from bayesviz.core.gaussian import Gaussian
from bayesviz.geometry.fisher import canonical_axes

LEAST_TOLERANCE = 0.001  # as in SPSS


def chi_square_tail(values: Floats, df: Ints) -> Floats:
    from scipy.special import chdtrc  # imported here, because SciPy is slow to load

    return np.asarray(chdtrc(df, values))


def _f_tail(values: Floats | float, df: tuple[float, float]) -> Floats:
    from scipy.special import fdtrc

    return np.asarray(fdtrc(*df, values))


def _within_df(scatter: Scatter) -> int:
    """The degrees of freedom within the classes, n - K."""
    return int(scatter.counts.sum()) - len(scatter.counts)


def pooled_covariance(scatter: Scatter) -> Floats:
    rows = np.vstack(scatter.centred)
    pooled: Floats = rows.T @ rows / _within_df(scatter)
    return pooled


def _offsets(scatter: Scatter) -> tuple[Floats, Floats]:
    """The mean of all rows (d,), and each class's mean minus that (K, d)."""
    shifted = scatter.means - scatter.means[0]  # so that large values lose no digits
    centre = np.average(shifted, axis=0, weights=scatter.counts)
    return scatter.means[0] + centre, shifted - centre


def _class_df(scatter: Scatter) -> Floats:
    return np.where(scatter.counts > 1, scatter.counts - 1, np.nan)


def standard_deviations(scatter: Scatter) -> Floats:
    """(K, d), and NaN for a class of one row."""
    deviations: Floats = np.sqrt(scatter.diagonals / _class_df(scatter)[:, None])
    return deviations


def class_covariances(scatter: Scatter) -> Floats:
    """(K, d, d), and NaN for a class of one row."""
    covariances: Floats = scatter.matrices / _class_df(scatter)[:, None, None]
    return covariances


def scaled_scatters(scatter: Scatter) -> tuple[Floats, Floats]:
    """W and W + B, in units that give W a diagonal of 1. A feature with no spread in W has only zeros."""
    (origin, offsets), rows = _offsets(scatter), np.vstack(scatter.centred)
    squares = scatter.diagonals.sum(axis=0)
    units = np.sqrt(np.where(has_no_width(origin, squares / len(rows)), np.inf, squares))
    rows, offsets = rows / units, offsets / units
    within = rows.T @ rows
    return within, within + (offsets.T * scatter.counts) @ offsets


def partial_lambdas(within: Floats, total: Floats) -> Floats:
    """(d,) Wilks' Λ of all the features, divided by Λ without each one."""
    ratios: Floats = np.diag(np.linalg.inv(total)) / np.diag(np.linalg.inv(within))
    return ratios


def partial_f(ratios: Floats, df: tuple[int, int]) -> Floats:
    return np.asarray(np.maximum(1 / ratios - 1, 0) * df[1] / df[0])


@dataclass(frozen=True, eq=False)
class FeatureTests:
    F: Floats  # (d,)
    p: Floats
    df: tuple[int, int]

    @staticmethod
    def to_remove(scatter: Scatter) -> "FeatureTests":
        """What each feature adds to all the others. Call this only if P is not singular."""
        df = len(scatter.counts) - 1, _within_df(scatter) - scatter.means.shape[1] + 1
        ratios = partial_f(partial_lambdas(*scaled_scatters(scatter)), df)
        return FeatureTests(ratios, _f_tail(ratios, df), df)

    @staticmethod
    def alone(scatter: Scatter) -> "FeatureTests":
        """F = (B_jj / (K - 1)) / P_jj. It is NaN for a feature with no spread within the classes."""
        (origin, offsets), df = _offsets(scatter), (len(scatter.counts) - 1, _within_df(scatter))
        within = scatter.diagonals.sum(axis=0) / df[1]
        ratios = scatter.counts @ offsets**2 / df[0] / np.where(has_no_width(origin, within), np.nan, within)
        return FeatureTests(ratios, _f_tail(ratios, df), df)


@dataclass(frozen=True, eq=False)
class Canonical:
    """The m = min(K - 1, d) canonical axes. A row's scores on them are x @ raw.T + constants."""

    eigenvalues: Floats  # (m,) of W⁻¹ B
    wilks: Floats  # (m,) Λ = Π 1 / (1 + eigenvalue), from this axis on
    chi_square: Floats  # (m,) Bartlett's -(n - 1 - (d + K) / 2) ln Λ
    df: Ints
    p: Floats
    origin: Floats  # (d,) the mean of all rows
    raw: Floats  # (m, d), such that each score has variance 1 under P
    standardised: Floats  # (m, d) times the features' pooled standard deviations
    structure: Floats  # (m, d) correlations under P
    centroids: Floats  # (K, m)

    @staticmethod
    def of(scatter: Scatter) -> "Canonical | None":
        """None if P is singular."""
        (K, d), n = scatter.means.shape, int(scatter.counts.sum())
        if n - K < d or (found := canonical_axes(scatter)) is None or found[2] < d:
            return None
        (origin, offsets), pooled, axis = (
            _offsets(scatter),
            pooled_covariance(scatter),
            np.arange(min(K - 1, d)),
        )
        raw, eigenvalues = found[0].T[axis] * np.sqrt((n - K) / n), found[1][axis]
        log_wilks, deviations = -np.log1p(eigenvalues)[::-1].cumsum()[::-1], np.sqrt(np.diag(pooled))
        chi_square, df = -(n - 1 - (d + K) / 2) * log_wilks, (d - axis) * (K - 1 - axis)
        tests = (np.exp(log_wilks), chi_square, df, chi_square_tail(chi_square, df))
        return Canonical(
            eigenvalues, *tests, origin, raw, raw * deviations, raw @ pooled / deviations, offsets @ raw.T
        )

    @property
    def shares(self) -> Floats:
        """Each axis's share of the separation. NaN if all the means are equal."""
        shares: Floats = self.eigenvalues / (self.eigenvalues.sum() or np.nan)
        return shares

    @property
    def correlations(self) -> Floats:
        return np.sqrt(self.eigenvalues / (1 + self.eigenvalues))

    @property
    def constants(self) -> Floats:
        return -self.raw @ self.origin

    @property
    def distances(self) -> Floats:
        """(K, K): the squared Mahalanobis distances between the means, under P. The axes hold all of them."""
        squared: Floats = ((self.centroids[:, None] - self.centroids) ** 2).sum(axis=2)
        return squared

    def scores(self, X: Floats) -> Floats:
        """(n, d) -> (n, m)."""
        return (X - self.origin) @ self.raw.T


@dataclass(frozen=True)
class FTest:
    F: float
    df: tuple[float, float]
    p: float

    @staticmethod
    def of(F: float, df: tuple[float, float]) -> "FTest":
        return FTest(F, df, float(_f_tail(F, df)))


def rao_test(canonical: Canonical, n: int) -> FTest:
    """Rao's F for Wilks' lambda of all the axes. It is exact for up to three classes or two features."""
    d, q = canonical.raw.shape[1], len(canonical.centroids) - 1
    power = math.sqrt((d**2 * q**2 - 4) / (d**2 + q**2 - 5)) if d**2 + q**2 > 5 else 1.0
    df = d * q, (n - 1 - (d + q + 1) / 2) * power - (d * q - 2) / 2
    return FTest.of(float(np.expm1(np.log1p(canonical.eigenvalues).sum() / power)) * df[1] / df[0], df)


def tolerances(scatter: Scatter) -> Floats:
    """(d,) the share of each feature's variance within the classes that the others do not explain, 1 − R²."""
    pooled = Gaussian(scatter.means[0], pooled_covariance(scatter))
    shares: Floats = 1 / ((pooled.whitener**2).sum(axis=0) * pooled.variances)
    return shares


@dataclass(frozen=True)
class BoxM:
    """M = (n - K) ln |P| - Σ (n_k - 1) ln |C_k|, for each class's own covariance C_k (Box 1949)."""

    m: float
    chi_square: float
    df: int
    p: float
    log_determinants: list[float]  # of each C_k, and then of P
    f_test: FTest

    @staticmethod
    def of(scatter: Scatter) -> "BoxM":
        """Call this only if no class `is_singular`."""
        (K, d), class_df, origin = scatter.means.shape, scatter.counts - 1, scatter.means[0]
        own = [
            Gaussian(origin, S / count).log_determinant
            for S, count in zip(scatter.matrices, class_df, strict=True)
        ]
        pooled = Gaussian(origin, pooled_covariance(scatter)).log_determinant
        m = max(float(class_df @ (pooled - np.array(own))), 0.0)
        correction = (
            ((1 / class_df).sum() - 1 / class_df.sum()) * (2 * d**2 + 3 * d - 1) / (6 * (d + 1) * (K - 1))
        )
        chi_square, df = float(m * (1 - correction)), (K - 1) * d * (d + 1) // 2
        p = float(chi_square_tail(np.array(chi_square), np.array(df)))
        second = ((1 / class_df**2).sum() - 1 / class_df.sum() ** 2) * (d - 1) * (d + 2) / (6 * (K - 1))
        return BoxM(
            m, chi_square, df, p, [*own, pooled], _box_f_test(m, df, float(correction), float(second))
        )


def _box_f_test(m: float, df: int, first: float, second: float) -> FTest:
    """Box's F approximation, from his two corrections. The second of its forms has an upper limit."""
    other_df = (df + 2) / max(abs(second - first**2), 1e-15)
    if second > first**2:
        return FTest.of(m * (1 - first - df / other_df) / df, (df, other_df))
    limit = other_df / (1 - first + 2 / other_df)
    return FTest.of(other_df * m / (df * (limit - m)) if m < limit else math.nan, (df, other_df))


def singular_features(scatter: Scatter) -> Bools:
    """(d,) True for the features that make P singular."""
    pooled = pooled_covariance(scatter)
    flat = has_no_width(_offsets(scatter)[0], np.diag(pooled))
    return flat if flat.any() else dependent(pooled)


def is_singular(scatter: Scatter, k: int) -> bool:
    """Whether the class's own covariance is."""
    count, mean, rows = scatter.counts[k], scatter.means[k], scatter.centred[k]
    is_flat = count <= len(mean) or has_no_width(mean, scatter.diagonals[k] / count).any()
    return bool(is_flat or dependent(rows.T @ rows).any())


def linear_functions(gaussians: Sequence[Gaussian]) -> tuple[Floats, Floats]:
    """Under one shared Σ: the coefficients Σ⁻¹ μ_k (K, d), and the constants -μ_kᵀ Σ⁻¹ μ_k / 2 (K,)."""
    whitener = gaussians[0].whitener
    white = np.array([gaussian.mean for gaussian in gaussians]) @ whitener.T
    return white @ whitener, -(white**2).sum(axis=1) / 2
