"""Everything that a user can choose, with each setting's default, parser and flag.

The address, the command line's flags and the chart's messages all pass through `decode`.
Parameter names are public: a link that works today must always work.
"""

import csv
import io
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np

from bayesviz.core import InputError
from bayesviz.core.arrays import Ints
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.covariance import NAMED_MODELS, SHAPES, Recipe
from bayesviz.core.decision import Rule
from bayesviz.datasets.bundled import BUNDLED
from bayesviz.datasets.names import find_name
from bayesviz.datasets.options import LIST_OPTIONS, SINGLE_OPTIONS, Formulas
from bayesviz.parsing import (
    Parser,
    any_name,
    choice,
    either,
    integer,
    list_of,
    matching,
    measurement,
    number,
    record,
    with_condition,
)
from bayesviz.text import LANGUAGES

# Tables that are not bundled: a visitor's own, the one given to `serve`, the sandbox's, a lesson's.
UPLOAD, SERVED, SAMPLE, LESSON = "upload", "served", "sample", "lesson"
PAGES = ("explore", "subsets", "evaluate", "sandbox", "lessons", "data")
CONTROLS = ("pages", "table", "features", "model", "priors", "costs", "view", "explain")
TABS = ("scores", "posteriors", "class", "models", "bayes", "report")
SECTIONS = {"test": "scores", "split": "scores", "shrinkage": "models"}  # `tab` can name these parts of a tab
VIEWS = ("map", "pairs", "3d")
PLANES = ("marginal", "slice", "fisher")
SHADINGS, SCALES = ("flat", "posterior"), ("linear", "log_odds")
SEARCHES = ("subsets", "stepwise")
LAYERS = ("regions", "contours", "points")
# What a lesson can hide until it has taught it. board.css has a rule for each.
CONCEALABLE = ("prior", "likelihood", "posterior", "deciding", "model")
SANDBOX_SETTINGS = (
    "gaussians",
    "normals",
    "shares",
    "losses",
    "reject_below",
    "reject_loss",
    "probe",
    "sample",
    "draw",
    "added",
    "removed",
)
SANDBOX_RULE = {"priors": "shares", "costs": "losses", "reject": "reject_below", "reject_cost": "reject_loss"}
EXTRAS = ("histogram", "error", "equal_scales", "diamonds", "arrows", "resamples")
# The settings that `searched` holds.
OF_STEPWISE = ("search", "enter", "remove")
OF_SEARCH = ("features", "drop", *(each.name for each in fields(Recipe)), *SANDBOX_RULE, *OF_STEPWISE)
EQUAL = "equal"  # as the priors
DEFAULT = "*"  # in an address, as any setting
MOST_RECORDS, MOST_FOLDS, LEAST_SMOOTHING, MOST_SMOOTHING = 10**9, 1000, 1e-6, 1e6
# The sandbox's limits. Edited points live in the address, which must stay short enough to send.
MOST_GAUSSIANS, LARGEST_SAMPLE, MOST_EDITS = 5, 1000, 100
FARTHEST, THINNEST = 1000.0, 0.01  # of `gaussians`
LARGEST_MEAN, LEAST_VARIANCE, LARGEST_VARIANCE, MOST_CORRELATION = 1e9, 1e-12, 1e18, 1 - 1e-9  # of `normals`

Names = tuple[str, ...]
Numbers = tuple[float, ...]
Records = tuple[Numbers, ...]
Measurements = tuple[tuple[str, float], ...]


class Reset(IntEnum):
    """The event that resets a setting. A later event also resets the settings of the earlier ones."""

    CLASSES = 1  # another class column
    TABLE = 2  # another table
    STEP = 3  # a lesson's step
    NEVER = 4


# The parts of the classifier that a setting can affect. A cached result names the parts that it depends on.
FIT, RULE = "fit", "rule"
PICTURE = "picture"  # the browser follows such a setting by itself, from the record of the fit


@dataclass(frozen=True)
class SettingInfo:
    parse: Parser
    reset: Reset = Reset.NEVER
    part: str | None = None
    flag: str | None = None  # the shape of its value in --help, if the commands take it
    live: bool = False  # a picture follows it without a new scene
    error: str = "setting"  # the code for a value that cannot be used


def _setting(default: Any, parse: Parser, *details: Any, **more: Any) -> Any:
    return field(default=default, metadata={"about": SettingInfo(parse, *details, **more)})


_CLASSES, _TABLE, _STEP = Reset.CLASSES, Reset.TABLE, Reset.STEP
_NAMES, _WEIGHTS, _VALUES = list_of(any_name), list_of(number(0)), list_of(measurement)
_PLACE, _SPREAD = number(-FARTHEST, FARTHEST), number(THINNEST, FARTHEST)
_GAUSSIAN = record(_PLACE, _PLACE, _SPREAD, _SPREAD, number(-360, 360))
_MEAN, _VARIANCE = number(-LARGEST_MEAN, LARGEST_MEAN), number(LEAST_VARIANCE, LARGEST_VARIANCE)
_NORMAL = either(record(_MEAN, _VARIANCE), record(_MEAN, _MEAN, _VARIANCE, number(), _VARIANCE))
_POINT = record(integer(1, MOST_GAUSSIANS), number(), number())
_SIZE = integer(0, LARGEST_SAMPLE)
_FORMULA = matching(r"[\s\S]+")  # only the table can tell whether it is right
_READING = matching(rf"(file|label|header|{'|'.join((*SINGLE_OPTIONS, *LIST_OPTIONS))}):.+")


def _are_gaussians(normals: Records) -> bool:
    """Whether all have the same dimensions, and no covariance is singular."""
    planar = (each for each in normals if len(each) == 5)
    flat = (abs(each[3]) > MOST_CORRELATION * (each[2] * each[4]) ** 0.5 for each in planar)
    return len(set(map(len, normals))) == 1 and not any(flat)


_NORMALS = with_condition(
    list_of(_NORMAL, least=2, most=MOST_GAUSSIANS), _are_gaussians, "gaussians", MOST_CORRELATION
)


@dataclass(frozen=True)
class Settings:
    """Each line defines one setting: its default, and then the fields of SettingInfo."""

    page: str = _setting("explore", choice(*PAGES))
    lang: str = _setting("en", choice(*LANGUAGES), flag="|".join(LANGUAGES))
    present: int = _setting(0, integer(0, 1))
    lock: Names = _setting((), list_of(choice(*CONTROLS)), error="lock")  # controls that a shared link hides
    # The classifier. None means "as the table suggests".
    data: str = _setting("iris", choice(*BUNDLED, UPLOAD, SERVED, SAMPLE, LESSON), _STEP)
    read: Names = _setting((), list_of(_READING), _TABLE)  # see Source.reading
    label: str | None = _setting(None, matching(r"[\s\S]*"), _TABLE, FIT, "NAME")
    compute: str | None = _setting(None, _FORMULA, _TABLE, FIT, '"NAME = FORMULA"')
    keep_where: str | None = _setting(None, _FORMULA, _TABLE, FIT, "CONDITION")
    test_where: str | None = _setting(None, _FORMULA, _TABLE, FIT, "CONDITION")
    features: Names | None = _setting(None, _NAMES, _TABLE, FIT, "A,B")
    drop: Names = _setting((), _NAMES, _TABLE, FIT, "A,B")  # see `unused`
    log: Names = _setting((), _NAMES, _TABLE, FIT, "A,B")
    # These two are features, unless they are dropped.
    category: Names = _setting((), _NAMES, _TABLE, FIT, "A,B")
    indicator: Names = _setting((), _NAMES, _TABLE, FIT, "A,B")
    group: str | None = _setting(None, any_name, _TABLE, FIT, "COLUMN")
    count: str | None = _setting(None, any_name, _TABLE, FIT, "COLUMN")  # see Formulas.count
    omit: Names = _setting((), _NAMES, _TABLE, FIT, "A,B")  # classes left out
    covariance: str = _setting("full", choice(*SHAPES), _STEP, FIT, "|".join(SHAPES), error="covariance")
    pooling: float = _setting(0.0, number(0, 1), _STEP, FIT, "0..1", error="pooling")
    ddof: int = _setting(0, integer(0, 1), _STEP, FIT, "0|1", error="ddof")
    shrinkage: float = _setting(0.0, number(0, 1), _STEP, FIT, "0..1", error="shrinkage")
    dimensions: int | None = _setting(None, integer(1, 10**6), _TABLE, FIT, "N", error="dimensions")
    smoothing: float = _setting(
        1.0, number(LEAST_SMOOTHING, MOST_SMOOTHING), _STEP, FIT, "S", error="smoothing"
    )
    folds: int | None = _setting(None, integer(2, MOST_FOLDS), _STEP, FIT, "N", error="folds")
    # `checked` turns EQUAL into numbers.
    priors: Numbers | str | None = _setting(
        None,
        either(_WEIGHTS, choice(EQUAL)),
        _CLASSES,
        RULE,
        f"1,1,8|{EQUAL}",
        live=True,
        error="priors_text",
    )
    costs: Numbers | None = _setting(None, list_of(number()), _CLASSES, RULE, "0,1,4,0", error="costs_text")
    reject: float | None = _setting(None, number(0, 1), _STEP, RULE, "0..1", error="reject")
    reject_cost: float | None = _setting(None, number(0), _STEP, RULE, "C", error="reject_cost")
    search: str = _setting("subsets", choice(*SEARCHES), _STEP)
    enter: float = _setting(0.05, number(0, 1), _STEP, error="p_value")
    remove: float = _setting(0.1, number(0, 1), _STEP, error="p_value")
    # The features that a search picked, and that search's settings as an address: see analysis/selection.py.
    picked: Names = _setting((), _NAMES, _TABLE, flag="A,B")
    searched: str | None = _setting(None, matching(r"default|\w+=.*"), _TABLE, flag="SETTINGS")
    # The picture.
    view: str = _setting("map", choice(*VIEWS), _STEP, PICTURE)
    axes: Names = _setting((), list_of(any_name, most=3), _TABLE, PICTURE)
    plane: str = _setting("marginal", choice(*PLANES), _STEP, PICTURE)
    slice: Measurements = _setting((), _VALUES, _TABLE, PICTURE)
    pairs: Names = _setting((), _NAMES, _TABLE, PICTURE)
    shading: str = _setting("flat", choice(*SHADINGS), _STEP, PICTURE)
    hide: Names = _setting((), list_of(choice(*LAYERS)), _STEP, PICTURE)
    show: Names = _setting((), list_of(choice(*EXTRAS)), _STEP, PICTURE)
    mass: Numbers = _setting((0.5, 0.95), list_of(number(0.01, 0.9999), least=1, most=6), _STEP, PICTURE)
    sigmas: Numbers = _setting((), list_of(number(0.1, 6), most=6), _STEP, PICTURE)  # in place of `mass`
    scale: str = _setting("linear", choice(*SCALES), _STEP, live=True)
    conceal: Names = _setting((), list_of(choice(*CONCEALABLE)), _STEP)
    # What is being explained: a row, typed measurements, or a spot on Fisher's plane.
    row: int | None = _setting(None, integer(1, 10**7), _TABLE, live=True)
    point: Measurements = _setting((), _VALUES, _TABLE, live=True)
    spot: Numbers = _setting((), list_of(number(), least=2, most=2), _TABLE, live=True)
    # Evaluation.
    tab: str = _setting("scores", choice(*TABS, *SECTIONS), _STEP)
    scored_on: str = _setting("held_out", choice("held_out", "test"), _STEP)
    seed: int = _setting(0, integer(0, 10**9), _STEP, FIT, flag="N")  # of folds, the split and resamples
    focus: str | None = _setting(None, any_name, _CLASSES)  # the class set against the rest
    # The sandbox. A Gaussian is x, y, two standard deviations, and the first one's angle in degrees.
    gaussians: Records = _setting((), list_of(_GAUSSIAN, least=2, most=MOST_GAUSSIANS), _STEP)
    # Each is μ:σ² or μ₁:μ₂:Σ₁₁:Σ₁₂:Σ₂₂. If there are any, `gaussians` is ignored.
    normals: Records = _setting((), _NORMALS, _STEP, error="normals")
    shares: Numbers | None = _setting(None, _WEIGHTS, _STEP, live=True)  # its priors
    losses: Numbers | None = _setting(None, list_of(number()), _STEP, error="costs_text")
    reject_below: float | None = _setting(None, number(0, 1), _STEP, error="reject")
    reject_loss: float | None = _setting(None, number(0), _STEP, error="reject_cost")
    # The explained point. A coordinate that is not measured is "".
    probe: tuple[float | str, ...] = _setting(
        (), list_of(either(number(), choice("")), most=2), _STEP, live=True
    )
    # The sample's size, or that of each class.
    sample: int | tuple[int, ...] = _setting(0, either(_SIZE, list_of(_SIZE, least=2)), _STEP)
    draw: int = _setting(0, integer(0, 10**9), _STEP)  # the sample's seed
    added: Records = _setting((), list_of(_POINT, most=MOST_EDITS), _STEP)  # class from 1, x, y
    removed: tuple[int, ...] = _setting((), list_of(integer(1, LARGEST_SAMPLE), most=MOST_EDITS), _STEP)
    # Lessons. A built-in one has a number, a teacher's has a name, and 0 is the list of them.
    lesson: int | str = _setting(0, either(integer(0, 99), matching(r"(?=.*[^0-9]).{1,100}")))
    step: int = _setting(1, integer(1, 99))
    reveal: int = _setting(0, integer(0, 1))
    # The settings to come back to after a lesson. Only an address holds it: see State.parameters.
    resume: str | None = _setting(None, matching("data=.+"))
    # The ill with the symptom and without, then the healthy.
    records: Numbers = _setting((90, 10, 50, 950), list_of(integer(0, MOST_RECORDS), least=4, most=4))
    prevalence: float = _setting(1e-4, number(1e-5, 0.99), _STEP)

    @property
    def recipe(self) -> Recipe:
        return Recipe(**{each.name: getattr(self, each.name) for each in fields(Recipe)})

    def rule_for(self, counts: Ints) -> Rule:
        """The rule for classes with these numbers of rows. Raises InputError if it does not suit them."""
        priors = np.ones(len(counts)) if isinstance(self.priors, str) else self.priors
        return checked_rule(counts, priors, self.costs, self.reject, self.reject_cost)

    @property
    def formulas(self) -> Formulas:
        texts = self.compute, self.keep_where, self.test_where
        is_random = "random_row" in unicodedata.normalize("NFKC", " ".join(filter(None, texts))).lower()
        return Formulas(*texts, self.count, self.seed if is_random else 0)

    def with_weight(self, column: str | None) -> "Settings":
        """For a file that declares this column as its weight. If it is dropped, no column is the count."""
        is_dropped = column and any(find_name(name, [column]) for name in self.drop)
        return replace(self, count="") if is_dropped and self.count is None else self

    @property
    def named_columns(self) -> set[str]:
        """The columns that have been given a role."""
        listed = (*(self.features or ()), *self.drop, *self.log, *self.category, *self.indicator)
        return {*filter(None, (self.label, self.group, self.count)), *listed}

    @property
    def unused(self) -> Names:
        """The columns that are kept out of everything. A dropped category or indicator is only unticked."""
        return tuple(name for name in self.drop if name not in (*self.category, *self.indicator))

    @property
    def as_searched(self) -> "Settings":
        """With the settings that `searched` holds, as they were when the features were picked."""
        given = {name: text for name, text in parse_qsl(self.searched or "") if name in OF_SEARCH}
        return decode(given, self.with_defaults([*OF_SEARCH, "picked", "searched"]))[0]

    @property
    def model_name(self) -> str:
        """A key of NAMED_MODELS, or "custom"."""
        return next((name for name in NAMED_MODELS if self.recipe.as_model(name) == self.recipe), "custom")

    def with_values_from(self, names: Iterable[str], other: "Settings") -> "Settings":
        return replace(self, **{name: getattr(other, name) for name in names})

    def with_defaults(self, names: Iterable[str]) -> "Settings":
        return self.with_values_from(names, DEFAULTS)

    def only(self, *parts: str) -> "Settings":
        """With all other settings at their defaults."""
        return DEFAULTS.with_values_from(
            (name for name, about in SETTING_INFO.items() if about.part in parts), self
        )

    def with_unnamed_roles_dropped(self) -> "Settings":
        """A category or an indicator that `features` does not name is unticked, and keeps its role."""
        if self.features is None:
            return replace(self, drop=self.unused)
        dropped = (*self.unused, *self.category, *self.indicator)
        return replace(self, drop=tuple(name for name in dropped if name not in self.features))

    def with_column_renamed(self, old: str, new: str) -> "Settings":
        changes: dict[str, Any] = {
            each: new for each in ("label", "group", "count") if getattr(self, each) == old
        }
        for each in ("features", "drop", "log", "category", "indicator", "picked", "axes", "pairs"):
            if names := getattr(self, each):
                changes[each] = tuple(new if name == old else name for name in names)
        return replace(self, **changes)

    def for_classes(self, old: Names, new: Names) -> "Settings":
        """With the priors and costs carried over. A class that joins gets an equal share, and costs of 1."""
        places = np.array([old.index(name) if name in old else len(old) for name in new])
        changes: dict[str, Any] = {"focus": self.focus if self.focus in new else None}
        if isinstance(self.priors, tuple):
            staying = np.array(self.priors)[places[places < len(old)]]
            priors = np.append(self.priors, staying.mean() if staying.any() else 0)[places]
            changes["priors"] = tuple(priors.tolist()) if priors.any() else (1.0,) * len(new)
        if self.costs is not None:
            padded = np.pad(np.reshape(self.costs, (len(old), -1)), (0, 1), constant_values=1)
            costs = padded[np.ix_(places, places)]
            costs[np.diag(places == len(old))] = 0
            changes["costs"] = tuple(costs.ravel().tolist())
        return replace(self, **changes)

    def on_table(self, data: str) -> "Settings":
        """Move to another table, forgetting what named the last one's columns, classes and rows."""
        return replace(self.with_defaults(reset_by(Reset.TABLE)), data=data)


DEFAULTS = Settings()
SETTING_INFO: dict[str, SettingInfo] = {each.name: each.metadata["about"] for each in fields(Settings)}


def reset_by(change: Reset) -> list[str]:
    return [name for name, about in SETTING_INFO.items() if about.reset <= change]


def decode(
    parameters: Mapping[str, str | None], base: Settings = DEFAULTS
) -> tuple[Settings, list[InputError]]:
    """Apply parameters to `base`; None resets one. What cannot be used is reported and not applied."""
    values, problems = {}, []
    for name, text in parameters.items():
        if name in SETTING_INFO:
            try:
                values[name] = getattr(DEFAULTS, name) if text is None else SETTING_INFO[name].parse(text)
            except (ValueError, csv.Error):
                shown = text if len(text or "") <= 40 else f"{text:.40}…"
                problems.append(InputError(SETTING_INFO[name].error, name=name, value=shown))
    if values.get("picked") and "features" not in parameters:
        values["features"] = values["picked"]
    return replace(base, **values), problems


def from_address(parameters: Mapping[str, str]) -> dict[str, str | None]:
    """An address's or a lesson's parameters, as `decode` takes them."""
    texts = {name: None if text == DEFAULT else text for name, text in parameters.items()}
    # Older links name an upload's class column in `read`.
    reading = decode({"read": texts.get("read")})[0].read
    if labels := [each for each in reading if each.startswith("label:")]:
        texts.setdefault("label", labels[0].removeprefix("label:"))
        texts["read"] = as_text([each for each in reading if each not in labels])
    return texts


def names_in(text: str, option: str) -> Names:
    """The value of an option that is no setting, but is written as a list of features is."""
    try:
        names: Names = _NAMES(text)
    except csv.Error:
        raise InputError("setting", name=option, value=text[:40]) from None
    return names


def encode(settings: Settings) -> dict[str, str]:
    """The parameters that differ from the defaults."""
    return {
        name: as_text(value) for name, value in vars(settings).items() if value != getattr(DEFAULTS, name)
    }


def search_text(settings: Settings, candidates: Names | None, stepwise: bool) -> str:
    """The value of `searched` for a search under these settings. None stands for the default features."""
    search = replace(settings, features=candidates, drop=settings.unused, search="stepwise")
    search = search if stepwise else search.with_defaults(OF_STEPWISE)
    given = {name: text for name, text in encode(search).items() if name in OF_SEARCH}
    return urlencode(given, safe=",") or "default"


def as_text(value: Any) -> str:
    if isinstance(value, tuple | list):
        items = (item if isinstance(item, tuple | list) else [item] for item in value)
        line = io.StringIO()
        csv.writer(line).writerow(":".join(map(as_text, item)) for item in items)
        return line.getvalue().removesuffix("\r\n")
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)
