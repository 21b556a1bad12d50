"""The records that the browser is sent. js/records.d.ts is written from these, by tests/chart/typescript.py.

Their keys are spelled as JavaScript spells names.
"""

from collections.abc import Sequence
from typing import Any, TypedDict

from bayesviz.lessons.quoting import Exercise
from bayesviz.render.theme import ClassStyle, FigureRecord, Packed

Texts = dict[str, str]
Vector = Sequence[float]
Matrix = Sequence[Sequence[float]]


class NamedClass(ClassStyle):
    name: str


class WeightedGaussian(TypedDict):
    mean: Vector
    covariance: Matrix
    logWeight: float


class TableRecord(TypedDict):
    """What is the same for any features and any model."""

    text: Texts
    classes: list[NamedClass]
    smoothing: float
    lastRow: int
    nearMass: str
    intro: str


class Column(TypedDict):
    """A feature. Its values are the drawn rows', in its own units, and a level is given by its position."""

    id: str
    name: str
    title: str  # with its unit
    axisTitle: str
    fittedTitle: str  # beside a coefficient
    shortTitle: str  # in a table of parameters
    log: bool
    levels: Sequence[str] | None
    values: Packed | None


class Extent(TypedDict):
    """Of all the fitted rows along one axis, as they are fitted."""

    span: Vector
    decimals: int


class FeatureExtent(Extent):
    spread: float


class FisherRecord(TypedDict):
    """See geometry/fisher.py. A mirrored axis is drawn backwards."""

    origin: Vector
    weights: Matrix  # by axis
    loadings: Matrix  # by feature
    structure: Matrix
    shares: Vector
    extents: list[Extent]
    mirrored: list[bool]
    places: list[Packed] | None  # of the drawn rows, by axis


class RowsRecord(TypedDict):
    """What depends on the features and their rows, but not on the model. The drawn rows come first."""

    total: int
    drawn: int
    numbers: Packed
    truth: Packed
    counts: list[int]
    extents: dict[str, FeatureExtent]
    planes: Sequence[str]
    usualAxes: Sequence[str]
    partners: dict[str, str]  # the second axis that goes with a first
    usualPairs: Sequence[str]
    mostPairs: int
    mostMarkers: int
    nearRadii: Vector  # for each number of dimensions, from 1
    fisher: FisherRecord | None


class LevelTable(TypedDict):
    id: str
    levels: list[int]
    probabilities: Matrix  # by class, then by level


class Histogram(TypedDict):
    edges: Vector
    densities: Matrix


class Resamples(TypedDict):
    """The refits that did not fail, on the one map that has these axes and these hidden values."""

    fits: list[list[WeightedGaussian]]
    tried: int
    group: str | None
    axes: Sequence[str]
    fixed: Vector


class ModelRecord(TypedDict):
    """If it is cut, its Gaussians lack some of the measurements, and it serves the present view alone."""

    isCut: bool
    held: Sequence[str]  # the measurements of `gaussians`
    gaussians: list[WeightedGaussian]
    onFisher: list[WeightedGaussian] | None
    usual: dict[str, float]  # where a slice holds each feature until it is moved, in its own units
    onSlice: list[WeightedGaussian] | None  # only if it is cut
    tables: list[LevelTable]
    training: Packed | None  # log-likelihoods, row by row
    heldOut: Packed | None
    histogram: Histogram | None
    resamples: Resamples | None
    dimensions: int | None
    isPooled: bool
    offersAxes: bool
    designEffect: float


class FitWords(TypedDict):
    model: str
    skipped: str
    heldOutTitle: str
    heldOutNote: str
    heldOutProblem: str | None
    suggestedGroup: str | None
    overconfidence: str | None


class FitRecord(TypedDict):
    """All that js/scene/ needs for the pictures of one fit. None of it depends on the rule."""

    table: TableRecord
    columns: list[Column]
    rows: RowsRecord
    model: ModelRecord
    words: FitWords


class Tally(TypedDict):
    correct: int
    rejected: int
    cost: float
    confusion: Matrix


class Scores(TypedDict):
    training: Tally
    heldOut: Tally | None
    changed: int


class ExplainedRow(TypedDict):
    values: dict[str, float]
    truth: int | None
    id: str | None  # words that name the row by its id. An exported file never has them


class Densities(TypedDict):
    """Each class's Gaussian at the explained point, on the measurements that it has."""

    dimensions: int
    distances: Vector
    logDeterminants: Vector
    logDensities: Vector
    far: bool


class SpaceFigure(FigureRecord):
    axes: Sequence[str]


class BoardAnswer(TypedDict, total=False):
    scores: Scores  # a file has none, and the browser's own count stands
    selection: str | None  # if a search picked the features: what to expect of them on new rows
    row: ExplainedRow | None
    densities: Densities | None  # only where the record is cut
    figure: SpaceFigure | None


class Answer(BoardAnswer):
    """The host's answer for the present priors. Its stamp is that of the record that it goes with."""

    stamp: str
    priors: list[float]


class Reply(TypedDict):
    tab: str
    number: int  # rises with each reply to a tab
    ack: str | None
    datasetKey: str
    settings: dict[str, Any]  # with what a lesson's step hides, and the names that it quotes
    defaults: dict[str, Any]
    result: Answer | None


class StillMap(TypedDict):
    fit: FitRecord
    settings: dict[str, Any]
    priors: list[float]


class SandboxLimits(TypedDict):
    sample: int
    edits: int
    farthest: float
    thinnest: float
    mean: float
    variances: Vector
    correlation: float


class SandboxRecord(TypedDict):
    """The rest of the sandbox follows from its settings."""

    text: Texts
    classes: list[NamedClass]  # all that there can be
    usual: Matrix  # the shapes of an address that names none
    nearMass: str
    nearRadii: Vector
    limits: SandboxLimits


class DiseaseRecord(TypedDict):
    text: Texts
    most: int
    styles: dict[str, ClassStyle]


class StepRecord(TypedDict):
    id: str
    where: str
    parts: Texts  # HTML that lessons/markdown.py has made safe
    revealed: bool
    exercise: Exercise | str | None  # a string holds placeholders: see js/controls/disease_text.js
    isDisease: bool
    text: Texts


class LessonOutline(TypedDict):
    name: str | int
    title: str
    about: str
    start: str
    reveals: list[bool]  # whether each step has an answer


class CourseRecord(TypedDict):
    lessons: list[LessonOutline]
    text: Texts
    step: StepRecord | None  # None at the list of lessons
