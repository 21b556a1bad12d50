"""Every name that a lesson's text may quote. The names are public: docs/lessons.md lists them."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bayesviz.analysis.ranking import NamedRanking, nested_job, ranking_job
from bayesviz.analysis.scores import bayes_error_bound, fitted_bayes_error, parameter_count
from bayesviz.core import InputError
from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.decision import REJECTED
from bayesviz.datasets.names import feature_title, find_name
from bayesviz.evaluation.calibration import Calibration
from bayesviz.evaluation.outcomes import error_rates, outcomes, risk_of, roc_area, thresholds
from bayesviz.evaluation.score import Score
from bayesviz.geometry.boundary import boundary, conic_name
from bayesviz.geometry.planes import contour_radius
from bayesviz.lessons.lesson import check_name
from bayesviz.lessons.quoting import Quote, Value
from bayesviz.lessons.subject import FactUnavailable, Subject
from bayesviz.render.names import class_styles
from bayesviz.render.numbers import equation, fraction
from bayesviz.settings import Names
from bayesviz.text import Message

CLASS, FEATURE = "class", "feature"


class Fact(NamedTuple):
    compute: Callable[[Subject], Any]  # an array with an axis for each of the keys
    keys: Names = ()


def value_of(quote: Quote, subject: Subject) -> Value:
    check_name("fact", quote.name, FACTS)
    fact = FACTS[quote.name]
    try:
        value = np.asarray(fact.compute(subject))[_places(quote, fact.keys, subject)].item()
    except FactUnavailable as needs:
        raise InputError("lesson_lacks", name=quote.name, needs=Message(f"lessons.needs_{needs}")) from None
    assert isinstance(value, int | float | str)
    return value


def _places(quote: Quote, kinds: Names, subject: Subject) -> tuple[int, ...]:
    """The only feature need not be named."""
    options = [subject.classes if kind == CLASS else subject.measured for kind in kinds]
    words = [word.strip() for word in quote.keys.split(",", len(kinds) - 1)] if quote.keys else []
    if len(words) == len(kinds) - 1 and len(options[-1]) == 1:
        words.append(options[-1][0])
    if len(words) != len(kinds) or not all(options):
        example = ",".join(names[0] if names else "…" for names in options)
        raise InputError(
            "lesson_keys", name=quote.name, example=f"{{{quote.name}{f'[{example}]' * bool(kinds)}}}"
        )
    found = [find_name(word, names) or word for word, names in zip(words, options, strict=True)]
    for kind, name, names in zip(kinds, found, options, strict=True):
        check_name(kind, name, names)
    return tuple(names.index(name) for name, names in zip(found, options, strict=True))


def _of_score(name: str, score: Callable[[Subject], Score]) -> dict[str, Fact]:
    return {
        name: Fact(lambda s: fraction(score(s).correct, score(s).rows)),
        f"{name}_correct": Fact(lambda s: score(s).correct),
        f"{name}_wrong": Fact(lambda s: len(score(s).wrong)),
        f"{name}_rejected": Fact(lambda s: score(s).rejected),
        f"{name}_accuracy": Fact(lambda s: score(s).correct / score(s).rows),
        f"{name}_weighted": Fact(lambda s: score(s).weighted_accuracy),
        f"{name}_cost": Fact(lambda s: score(s).cost),
        f"{name}_confusion": Fact(lambda s: score(s).confusion, (CLASS, CLASS)),
    }


def _deviations(s: Subject) -> Floats:
    return np.sqrt([np.diag(gaussian.covariance) for gaussian in s.gaussians])


def _correlations(s: Subject) -> Floats:
    if len(s.measured) < 2:
        raise FactUnavailable("two_features")
    correlations: Floats = [g.covariance[0, 1] for g in s.gaussians] / _deviations(s)[:, :2].prod(axis=1)
    return correlations


def _threshold(s: Subject) -> float:
    """The change of decision that is nearest to the means."""
    gaussians = s.only_gaussians(1)
    if not (places := thresholds(gaussians, s.rule)):
        raise FactUnavailable("boundary")
    return min(places, key=lambda place: abs(place - float(np.mean([g.mean[0] for g in gaussians]))))


def _beyond(s: Subject) -> Ints:
    rows = s.analysis.fit.rows
    return np.bincount(rows.codes[rows.X[:, 0] > _threshold(s)], minlength=len(s.classes))


def _radius(s: Subject) -> float:
    if not s.measured:
        raise FactUnavailable("few_features")
    return max(s.settings.sigmas, default=0) or contour_radius(max(s.settings.mass), len(s.measured))


def _inside(s: Subject) -> int:
    rows = s.analysis.fit.rows
    squared = (gaussian.squared_distance(rows.X[rows.codes == k]) for k, gaussian in enumerate(s.gaussians))
    return sum(int((each <= _radius(s) ** 2).sum()) for each in squared)


def _outcomes(s: Subject) -> Floats:
    return outcomes(s.only_gaussians(1, 2), s.rule)


def _bound(s: Subject) -> float:
    if (bound := s.sandbox.bound if s.sandbox else bayes_error_bound(s.analysis)) is None:
        raise FactUnavailable("two_classes")
    return bound


def _roc_area(s: Subject) -> float:
    if len(s.classes) != 2:
        raise FactUnavailable("two_classes")
    return roc_area(s.only_gaussians(1, 2))


def _row(s: Subject) -> int:
    if s.sandbox or s.settings.row is None or s.settings.row not in s.analysis.fit.rows.numbers:
        raise FactUnavailable("row")
    return s.settings.row


def _held_out_posterior(s: Subject) -> Floats:
    fit, _ = s.analysis.fit, s.held_out
    assert fit.held_out is not None
    posterior: Floats = s.rule.posterior(fit.held_out[fit.rows.numbers == _row(s)])[0]
    return posterior


def _calibration(s: Subject) -> Calibration:
    calibration, _ = s.analysis.fit.calibration, s.held_out
    assert calibration is not None
    return calibration


def _decision(s: Subject) -> str:
    k = int(s.rule.decide(s.point[1]))
    names = s.classes if s.sandbox else list(class_styles(s.analysis, s.t))
    return s.t("browser.legend_undecided") if k == REJECTED else names[k]


def _old_rule(s: Subject) -> Score:
    """The held-out decisions from before the reveal, judged by the priors and costs after it."""
    after = replace(s, reveal=1)
    if s.before.classes != after.classes:
        raise FactUnavailable("same_classes")
    return replace(s.before.held_out, rule=after.rule)


def _ranked(s: Subject) -> NamedRanking:
    """As the page of subsets ranks them."""
    return ranking_job(s.analysis, s.analysis.candidates).result()


def _titles(s: Subject, names: Names) -> list[str]:
    return [feature_title(s.analysis.dataset, name, s.t) for name in names]


def _listed(s: Subject, names: Names) -> str:
    return s.t("list.separator").join(_titles(s, names))


def _best_pair(s: Subject) -> str:
    """By held-out score, and among equals by training score."""
    others = (
        s.analysis.with_settings(features=pair) for pair in itertools.combinations(s.analysis.features, 2)
    )
    scored = {
        each.features: (each.held_out.correct, each.training.correct)
        for each in others
        if not each.fit_error and each.held_out
    }
    if not scored:
        raise FactUnavailable("two_features")
    first, second = _titles(s, max(scored, key=scored.__getitem__))
    return s.t("lessons.pair", first=first, second=second)


FACTS: dict[str, Fact] = {
    # The table.
    "rows": Fact(lambda s: s.analysis.counts.sum()),
    "count": Fact(lambda s: s.analysis.counts, (CLASS,)),
    "commonest_correct": Fact(lambda s: s.analysis.counts.max()),
    "features": Fact(lambda s: _listed(s, s.analysis.features)),
    "feature_count": Fact(lambda s: len(s.measured if s.sandbox else s.analysis.features)),
    # The model and the rule.
    "parameters": Fact(lambda s: parameter_count(s.analysis)),
    "mean": Fact(lambda s: [gaussian.mean for gaussian in s.gaussians], (CLASS, FEATURE)),
    "deviation": Fact(_deviations, (CLASS, FEATURE)),
    "variance": Fact(lambda s: _deviations(s) ** 2, (CLASS, FEATURE)),
    "correlation": Fact(_correlations, (CLASS,)),
    "prior": Fact(lambda s: s.rule.priors, (CLASS,)),
    "cost": Fact(lambda s: s.rule.cost_matrix, (CLASS, CLASS)),
    "reject": Fact(lambda s: s.rule.reject or 0.0),
    "reject_cost": Fact(lambda s: s.rule.reject_cost or 0.0),
    "inner_mass": Fact(lambda s: min(s.settings.mass)),
    "outer_mass": Fact(lambda s: max(s.settings.mass)),
    "radius": Fact(_radius),
    "inside": Fact(_inside),
    "threshold": Fact(_threshold),
    "beyond": Fact(_beyond, (CLASS,)),
    "beyond_all": Fact(lambda s: _beyond(s).sum()),
    "equation": Fact(lambda s: equation(boundary(*s.pair))),
    "conic": Fact(lambda s: s.only_gaussians(2) and s.t(f"conic.{conic_name(*s.pair)}")),
    "bayes_error": Fact(
        lambda s: s.sandbox.bayes_error if s.sandbox else fitted_bayes_error(s.analysis).value
    ),
    "bayes_risk": Fact(lambda s: risk_of(_outcomes(s), s.rule)),
    "error_rate": Fact(lambda s: error_rates(_outcomes(s)), (CLASS,)),
    "roc_area": Fact(_roc_area),
    "bhattacharyya": Fact(_bound),
    # The explained point.
    "row": Fact(_row),
    "point": Fact(lambda s: [s.point[0].get(name, np.nan) for name in s.measured], (FEATURE,)),
    "likelihood": Fact(lambda s: np.exp(s.point[1]), (CLASS,)),
    "product": Fact(lambda s: np.exp(s.point[1]) * s.rule.priors, (CLASS,)),
    "evidence": Fact(lambda s: np.exp(s.point[1]) @ s.rule.priors),
    "posterior": Fact(lambda s: s.posterior, (CLASS,)),
    "held_out_posterior": Fact(_held_out_posterior, (CLASS,)),
    "risk": Fact(lambda s: s.posterior @ s.rule.cost_matrix, (CLASS,)),
    "decision": Fact(_decision),
    # The scores.
    **_of_score("training", lambda s: s.analysis.training),
    **_of_score("held_out", lambda s: s.held_out),
    **_of_score("old_rule", _old_rule),
    **_of_score("after_selection", lambda s: nested_job(s.analysis, _ranked(s).candidates).result().score),
    "log_loss": Fact(lambda s: _calibration(s).log_loss),
    "sure_rows": Fact(lambda s: _calibration(s).sure.rows),
    "sure_wrong": Fact(lambda s: _calibration(s).sure.wrong),
    "sure_expected_wrong": Fact(lambda s: _calibration(s).sure.expected_wrong),
    "gap": Fact(lambda s: s.analysis.training.correct - s.held_out.correct),
    "changed": Fact(lambda s: s.analysis.changed),
    "subsets": Fact(lambda s: len(_ranked(s))),
    "best_subset": Fact(lambda s: _listed(s, _ranked(s).entry(0).features)),
    "best_correct": Fact(lambda s: _ranked(s).entry(0).correct),
    "best_pair": Fact(_best_pair),
}
