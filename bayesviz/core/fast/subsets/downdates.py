"""What taking out each row does to each class, in the letters of downdate.py."""

from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.fast.downdate import LEAST_REMAINDER
from bayesviz.core.fast.subsets.shared_fit import SharedFit


@dataclass(frozen=True, eq=False)
class Downdates:
    codes: Ints  # (n,)
    members: list[tuple[int, slice]]  # each class that has rows here, and where they are
    r: Floats  # (K, d, n): x - μ_k
    u: Floats  # (d, n): x - the mean of its own class
    a: Floats  # (n,): n_c / (n_c - 1)
    fitted: Floats  # (K, d, d): the covariances with every row in
    own: Floats  # (K, d, d): B for a row of that class
    own_w: Floats  # (n,)
    own_scale: Floats  # (K,): own / fitted, where nothing is pooled
    other: Floats  # (K, d, d): B for a row of another class
    other_w: Floats  # (n,)

    @staticmethod
    def of(fit: SharedFit, rows: Floats, codes: Ints) -> "Downdates":
        """For some of the fitted rows (n, d), sorted by class."""
        recipe, counts, matrices = fit.recipe, fit.scatter.counts, fit.scatter.matrices
        pooled_weight = recipe.pooled_weight(int(counts.sum()) - 1, len(counts))
        pooled = pooled_weight * matrices.sum(axis=0)
        own, other = (np.array([recipe.own_weight(count - out) for count in counts]) for out in (1, 0))
        a = (counts / (counts - 1))[codes]
        bounds = codes.searchsorted(np.arange(len(counts) + 1)).tolist()
        return Downdates(
            codes=codes,
            members=[(k, slice(bounds[k], bounds[k + 1])) for k in range(codes[0], codes[-1] + 1)],
            r=np.subtract(rows.T, fit.scatter.means[:, :, None], order="C"),
            u=np.ascontiguousarray((rows - fit.scatter.means[codes]).T),
            a=a,
            fitted=fit.covariances,
            own=own[:, None, None] * matrices + pooled,
            own_w=(own[codes] + pooled_weight) * a,
            own_scale=own / other if recipe.pooling < 1 else own,
            other=other[:, None, None] * matrices + pooled,
            other_w=pooled_weight * a,
        )

    def pick_own(self, values: Floats) -> Floats:
        """(K, b, n) -> (b, n): each row's value under its own class."""
        return np.concatenate([values[k, :, rows] for k, rows in self.members], axis=1)

    def put_own(self, values: Floats, own: Floats) -> Floats:
        """The reverse of `pick_own`, in place."""
        for k, rows in self.members:
            values[k, :, rows] = own[:, rows]
        return values

    def own_density(self, log_peaks: Floats, uu: Floats) -> Floats:
        """(K, b), (b, n) -> (b, n). For the row's own class r = a u, so the squared distance is a² uu / h."""
        h = remainder(self.own_w * uu)
        density = self.a**2 * uu
        density /= h
        density += np.log(h, out=h)
        density *= -0.5
        density += log_peaks.T.take(self.codes, axis=1)
        return density


def remainder(lost: Floats) -> Floats:
    """h = 1 - lost, in place: the share of a variance that is left without the row."""
    h: Floats = np.subtract(1, lost, out=lost)
    h[h < LEAST_REMAINDER] = np.nan
    return h
