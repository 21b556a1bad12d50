"""What a step's numbers are about: a table, or the sandbox, under the step's own settings."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.checks import checked, checked_sandbox
from bayesviz.analysis.explanation import explained_values, fitted_point
from bayesviz.analysis.planes import FISHER_AXES, map_of
from bayesviz.analysis.sandbox import Sandbox
from bayesviz.core import InputError
from bayesviz.core.arrays import Floats
from bayesviz.core.decision import Rule
from bayesviz.core.fast.many_rows import log_densities
from bayesviz.core.gaussian import Gaussian
from bayesviz.core.model import log_likelihoods
from bayesviz.evaluation.score import Score
from bayesviz.geometry.boundary import loss_weights
from bayesviz.lazy import lazy
from bayesviz.lessons.lesson import Step, nearest
from bayesviz.progress import run
from bayesviz.settings import Names, Settings
from bayesviz.text import Translator

T = TypeVar("T")


class FactUnavailable(Exception):
    """A fact does not exist under these settings. The argument completes the key of what it needs."""


@dataclass(frozen=True, eq=False)
class Subject:
    """In the sandbox the Gaussians are the true ones, while rows and scores are those of its sample."""

    step: Step
    reveal: int
    t: Translator

    def check(self) -> None:
        """Raises InputError if the step could not be drawn."""
        if self.sandbox is None:
            _ = self.analysis.fit

    @lazy
    def sandbox(self) -> Sandbox | None:
        in_sandbox = self.step.shows(self.reveal) == "sandbox"
        return (
            Sandbox(_raise_problems(*checked_sandbox(self.step.settings(self.reveal))))
            if in_sandbox
            else None
        )

    @lazy
    def analysis(self) -> Analysis:
        if self.sandbox:
            if problem := self.sandbox.fit_problem():
                raise problem
            return self.sandbox.analysis
        settings = self.step.settings(self.reveal)
        dataset = self.step.dataset(settings.data) or Sandbox(settings).sample[0]
        return _raise_problems(*checked(settings, dataset))

    @property
    def before(self) -> "Subject":
        return replace(self, reveal=0)

    @property
    def settings(self) -> Settings:
        return (self.sandbox or self.analysis).settings

    @property
    def classes(self) -> Names:
        return (self.sandbox or self.analysis).classes

    @property
    def measured(self) -> Names:
        return self.sandbox.columns if self.sandbox else self.analysis.measured

    @property
    def gaussians(self) -> list[Gaussian]:
        return list((self.sandbox or self.analysis).gaussians)

    @property
    def rule(self) -> Rule:
        return (self.sandbox or self.analysis).rule

    @property
    def held_out(self) -> Score:
        if self.analysis.held_out is None:
            raise self.analysis.fit_error or FactUnavailable("rows")
        return self.analysis.held_out

    def only_gaussians(self, *dimensions: int) -> list[Gaussian]:
        """The Gaussians, if they have one of these dimensions and no category is in use."""
        if len(self.measured) not in dimensions or (not self.sandbox and self.analysis.categories):
            raise FactUnavailable("one_feature" if dimensions == (1,) else "few_features")
        return self.gaussians

    @property
    def pair(self) -> tuple[Gaussian, Gaussian, float]:
        """The first two classes, and the log odds that decide between them."""
        weights, (first, second, *_) = loss_weights(self.rule), self.only_gaussians(1, 2)
        if weights is None or not self.rule.priors[:2].all():
            raise FactUnavailable("boundary")
        return first, second, float(np.log(self.rule.priors[:2] * weights[:2]) @ [1, -1])

    @lazy
    def point(self) -> tuple[dict[str, float], Floats]:
        """The explained point's values, and its log-likelihoods."""
        if self.sandbox:
            values = self.sandbox.probe
            place = np.array([[values.get(name, np.nan) for name in self.measured]])
            logs = run(log_densities(self.gaussians, place))
        elif self._is_on_fishers_plane:
            values = dict(zip(FISHER_AXES, self.settings.spot, strict=True))
            shadows, _ = map_of(self.analysis).onto(self.analysis.fit.classifier)
            logs = run(log_densities(shadows, np.array([self.settings.spot])))
        else:
            values = explained_values(self.analysis)
            logs = run(log_likelihoods(self.analysis.fit.classifier, fitted_point(self.analysis)))
        if not values:
            raise FactUnavailable("point")
        return values, logs[0]

    @property
    def _is_on_fishers_plane(self) -> bool:
        settings = self.settings
        is_spot = settings.spot and not settings.row and settings.view == "map"
        return bool(is_spot) and map_of(self.analysis).axes == FISHER_AXES

    @property
    def posterior(self) -> Floats:
        return self.rule.posterior(self.point[1])


def _raise_problems(found: T, problems: list[InputError]) -> T:
    for problem in problems:
        wrong, known = problem.fields.get("value", problem.fields.get("name")), problem.fields.get("names")
        raise (
            InputError("with_nearest", cause=problem, nearest=nearest(wrong, known))
            if wrong and known
            else problem
        )
    return found
