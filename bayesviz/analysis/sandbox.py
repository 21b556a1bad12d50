"""Gaussians made by hand and a seeded sample from them, for Explore and for a lesson's text."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.core import InputError
from bayesviz.core.arrays import Ints
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.decision import Rule
from bayesviz.core.gaussian import Gaussian
from bayesviz.datasets.dataset import Dataset
from bayesviz.evaluation.bayes_error import bayes_error, bhattacharyya_bound
from bayesviz.lazy import lazy
from bayesviz.progress import run
from bayesviz.settings import SAMPLE, SANDBOX_RULE, Names, Numbers, Records, Settings

CLASS_NAMES = "ABCDE"
COLUMNS = ("x1", "x2")

USUAL_SHAPES: Records = ((-2, -0.5, 1.2, 1.2, 0), (2, 0.5, 1.2, 1.2, 0))


def normal_of(shape: Numbers) -> Numbers:
    """From a record of `gaussians` to one of `normals`: Σ = R S² Rᵀ, for spreads S and a rotation R."""
    x, y, first, second, angle = shape
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    factor = np.array([[cos, -sin], [sin, cos]]) * [first, second]
    (across, both), (_, up) = (factor @ factor.T).tolist()
    return x, y, across, both, up


def gaussian_of(normal: Numbers) -> Gaussian:
    if len(normal) == 2:
        return Gaussian(np.array(normal[:1], dtype=float), np.array([normal[1:]], dtype=float))
    x, y, across, both, up = normal
    return Gaussian(np.array([x, y], dtype=float), np.array([[across, both], [both, up]], dtype=float))


@dataclass(frozen=True, eq=False)
class Sandbox:
    settings: Settings

    @property
    def shapes(self) -> Records | None:
        """None where the Gaussians are given by their matrices."""
        return None if self.settings.normals else self.settings.gaussians or USUAL_SHAPES

    @lazy
    def normals(self) -> Records:
        return self.settings.normals or tuple(map(normal_of, self.shapes or ()))

    @property
    def classes(self) -> Names:
        return tuple(CLASS_NAMES[: len(self.shapes or self.settings.normals)])

    @property
    def columns(self) -> Names:
        on_a_line = self.shapes is None and len(self.settings.normals[0]) == 2
        return COLUMNS[:1] if on_a_line else COLUMNS

    @lazy
    def gaussians(self) -> list[Gaussian]:
        return list(map(gaussian_of, self.normals))

    @lazy
    def rule(self) -> Rule:
        """Raises InputError if the shares or the losses do not suit the classes."""
        settings, equal = self.settings, np.ones(len(self.normals), dtype=np.intp)
        return checked_rule(
            equal, settings.shares, settings.losses, settings.reject_below, settings.reject_loss
        )

    @property
    def probe(self) -> dict[str, float]:
        """The measured coordinates of the explained point."""
        pairs = zip(self.columns, self.settings.probe, strict=False)
        return {name: value for name, value in pairs if not isinstance(value, str)}

    @lazy
    def sample(self) -> tuple[Dataset, Ints]:
        """The points, and their numbers before any was deleted. Added ones are numbered after the drawn."""
        settings = self.settings
        return _sample(self.normals, settings.sample, settings.draw, settings.added, settings.removed)

    @lazy
    def analysis(self) -> Analysis:
        """The chosen model on the sample, under the sandbox's own rule. Points are held out singly."""
        rule = {name: getattr(self.settings, own) for name, own in SANDBOX_RULE.items()}
        rule["priors"] = tuple(self.rule.priors.tolist())
        return Analysis(self.sample[0], replace(self.settings.on_table(SAMPLE), folds=None, **rule))

    def fit_problem(self) -> InputError | None:
        counts = np.bincount(self.sample[0].codes, minlength=len(self.classes))
        if not counts.all():
            return InputError("no_points", label=self.classes[counts.argmin()])
        try:
            _ = self.analysis.fit
        except InputError as problem:
            return problem
        return None

    @lazy
    def bayes_error(self) -> float:
        """The least error at these priors, whatever the losses are."""
        return run(bayes_error(self.gaussians, self.rule.priors)).value

    @property
    def bound(self) -> float | None:
        """Bhattacharyya's, for two classes."""
        first, second, *more = self.gaussians
        return None if more else bhattacharyya_bound(first, second, self.rule.priors)


@lru_cache(maxsize=32)
def _sample(
    normals: Records, sizes: int | tuple[int, ...], seed: int, added: Records, removed: tuple[int, ...]
) -> tuple[Dataset, Ints]:
    gaussians = list(map(gaussian_of, normals))
    K, d = len(gaussians), len(gaussians[0].mean)
    # The classes take turns and each has its own stream, so a larger sample holds every smaller one.
    counts = [len(range(k, sizes, K)) for k in range(K)] if isinstance(sizes, int) else sizes
    codes = np.nonzero(np.arange(max(counts))[:, None] < counts)[1]
    size, points = len(codes), np.empty((len(codes), d))
    for k, gaussian in enumerate(gaussians):
        points[codes == k] = gaussian.sample(counts[k], np.random.default_rng([seed, k]))
    thinnest = math.sqrt(min(np.diag(gaussian.covariance).min() for gaussian in gaussians))
    decimals = max(4, 2 - math.floor(math.log10(thinnest) + 1e-9))
    extra = np.array(added, dtype=float).reshape(-1, 3)
    codes, points = (
        np.append(codes, extra[:, 0].astype(np.intp) - 1),
        np.vstack([points.round(decimals), extra[:, 1 : 1 + d]]),
    )
    numbers = np.arange(len(codes)) + 1
    kept = (codes < K) & ((numbers > size) | ~np.isin(numbers, removed))
    classes, columns = tuple(CLASS_NAMES[:K]), COLUMNS[:d]
    return Dataset(
        SAMPLE, "class", classes, codes[kept], columns, points[kept], columns, columns, bundled=True
    ), numbers[kept]
