"""What an exported file holds, beside the records of chart/records.py. chart/js/offline/ reads it."""

from collections.abc import Sequence
from typing import Any, TypedDict

from bayesviz.chart.records import (
    DiseaseRecord,
    FitRecord,
    LessonOutline,
    SandboxRecord,
    SpaceFigure,
    StepRecord,
    Texts,
)
from bayesviz.render.theme import Packed

Parameters = dict[str, str]  # settings as the address has them
Names = Sequence[str]


class SettingRecord(TypedDict):
    usual: Any
    grammar: Sequence[Any]
    ofStep: bool
    part: str | None
    live: bool
    error: str


class RecordedFit(TypedDict):
    """Its columns have the values of all rows. What follows from its Gaussians is left out, to save room."""

    settings: Parameters
    fit: FitRecord | None
    problem: str | None  # why there is no fit


class Search(TypedDict):
    settings: Parameters
    selection: str  # what to expect of the features that it picks


class RecordedRanking(Search):
    html: str
    searched: str


class RecordedFigure(TypedDict):
    settings: Parameters
    figure: SpaceFigure


class RecordedTable(TypedDict):
    """In one language."""

    names: Names
    usual: Names
    tickable: list[Names]  # each one's name and title
    classCount: int
    truth: Packed  # of all rows
    fits: list[RecordedFit]
    rankings: list[RecordedRanking]
    figure3d: RecordedFigure | None
    pick: Search | None  # the search that picked the exported features


class Side(TypedDict):
    """A lesson's step before its answer, or with it."""

    shows: str
    settings: Parameters
    lock: Names
    conceal: Names
    quoted: Names
    words: dict[str, StepRecord]
    table: dict[str, RecordedTable] | None


class RecordedLesson(TypedDict):
    name: str | int
    outline: dict[str, LessonOutline]
    steps: list[list[Side]]


class Words(TypedDict):
    text: Texts
    table: str
    sandbox: SandboxRecord
    disease: DiseaseRecord


class Call(TypedDict):
    """What a notebook's call is made of."""

    table: str | None  # as Python code. None if the file lacks that, or another of the call's arguments
    settings: Names  # those that the call takes
    usual: Names | None  # the file's default features, if the table has others
    compute: str | None  # the formulas of the file's columns
    independent: Names  # the dropped columns that would otherwise group the rows


class Contents(TypedDict):
    settings: dict[str, SettingRecord]
    start: Parameters
    own: Parameters  # the settings outside the lessons
    pages: Names
    cell: Call | None
    title: str
    question: str
    models: dict[str, tuple[str, float]]  # each one's covariance and pooling
    recipes: list[tuple[str, float]]
    subsets: Sequence[Names]
    words: dict[str, Words]
    table: dict[str, RecordedTable]
    lessons: list[RecordedLesson]
