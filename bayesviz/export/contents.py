"""What goes into an exported file: its pages, where it opens, and which fits the budget allows."""

import itertools
from copy import copy
from dataclasses import dataclass, replace

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.checks import checked, checked_sandbox
from bayesviz.analysis.planes import chosen_axes
from bayesviz.core import InputError
from bayesviz.core.covariance import NAMED_MODELS, Recipe, Scatter
from bayesviz.datasets.bundled import BUNDLED, bundled
from bayesviz.geometry.fisher import most_separating
from bayesviz.lazy import lazy
from bayesviz.lessons.course import in_lesson
from bayesviz.lessons.lesson import Lesson
from bayesviz.render.names import table_title
from bayesviz.session import Session
from bayesviz.settings import DEFAULTS, SERVED, Names, Settings
from bayesviz.text import Message

# How many numbers, of up to 10 bytes each, all the choices may take, and the exported fit alone.
BUDGET, LIMIT = 1_200_000, 4_000_000
MOST_TICKABLE = 8
MOST_REFITS = 100_000  # of one class without one fold, over all the choices
EXPORTED_PAGES = ("explore", "subsets", "sandbox", "lessons")


@dataclass(frozen=True)
class FitChoices:
    """The features and models that a student can choose in the file."""

    tickable: Names  # the features that can be ticked one by one
    subsets: list[Names]
    recipes: list[Recipe]


def affordable_fits(analysis: Analysis) -> FitChoices:
    """Every subset if the budget allows; else those of the most separating features, and the present one."""
    rows, K = analysis.fit.training.shape
    candidates = list(analysis.candidates)
    scheme = analysis.fit.rows.scheme
    refits = 0 if scheme.kind == "leave_one_out" else scheme.count

    def numbers(d: int) -> int:
        return int(K * (2 * rows + d * d + d))

    present = numbers(len(analysis.features))
    if present + len(analysis.dataset.codes) * len(analysis.features) > LIMIT:
        raise InputError("export_too_large")
    named = [analysis.settings.recipe.as_model(name) for name in NAMED_MODELS]
    recipes = list(dict.fromkeys([*named, analysis.settings.recipe]))
    if present * len(recipes) > BUDGET or not analysis.measured:
        recipes = [analysis.settings.recipe]
    affordable = (
        m
        for m in range(MOST_TICKABLE, 0, -1)
        if len(recipes) * ((2**m - 1) * numbers(m) + present) <= BUDGET
        and len(recipes) * 2**m * refits * (K + 2) <= MOST_REFITS
    )
    count = next(affordable, 0)
    if count < len(candidates):
        wanted = _most_separating(analysis, tuple(candidates), count)
        candidates = [name for name in candidates if name in wanted]
    subsets = [
        subset for size in range(len(candidates)) for subset in itertools.combinations(candidates, size + 1)
    ]
    if set(analysis.features) not in map(set, subsets):
        subsets.append(analysis.features)
    return FitChoices(tuple(candidates), subsets, recipes)


def _most_separating(analysis: Analysis, candidates: Names, count: int) -> Names:
    """The axes and the ticked categories first, then the other ticked features, then those that add most."""
    axes = chosen_axes(analysis, 2)
    start, room = list(map(analysis.measured.index, axes)), min(count, len(analysis.measured))
    best = [analysis.measured[index] for index in most_separating(analysis.fit.scatter, room, start)]
    ticked = tuple(dict.fromkeys([*axes, *analysis.categories, *best]))[:count]
    measured = analysis.with_settings(features=candidates).measured
    if len(ticked) == count or not measured:
        return ticked
    try:
        rows = analysis.complete_rows(measured)
    except InputError:
        return ticked
    scatter = Scatter.of(rows.X, rows.codes, len(analysis.classes))
    found = most_separating(scatter, min(count, len(measured)), list(map(measured.index, best)))
    return tuple(dict.fromkeys([*ticked, *(measured[index] for index in found)]))[:count]


@dataclass(frozen=True)
class Cell:
    """What a notebook's cell needs to write the call that reproduces its picture."""

    table: str  # as Python code
    settings: Names  # those that the call takes


@dataclass(frozen=True, eq=False)
class CourseExport:
    session: Session
    title: str = ""  # a teacher's heading and question
    text: str = ""
    cell: Cell | None = None  # a notebook gets Explore alone

    @property
    def pages(self) -> tuple[str, ...]:
        return EXPORTED_PAGES[:1] if self.cell else EXPORTED_PAGES

    @property
    def lessons(self) -> list[Lesson]:
        return self.session.launch.course.lessons if "lessons" in self.pages else []

    @lazy
    def analysis(self) -> Analysis:
        """The analysis of the table in use outside the lessons. If that table is missing, Iris is used."""
        session = self.session
        own = session.outside_lesson if in_lesson(session.settings) else session.settings
        outside = copy(session)
        outside.settings = own
        if (dataset := outside.dataset) is None:
            own, dataset = own.on_table(DEFAULTS.data), bundled(DEFAULTS.data)
        own = replace(
            own,
            page=own.page if own.page in self.pages else self.pages[0],
            data=own.data if own.data in BUNDLED else SERVED,
            read=(),
            lang=session.settings.lang,
            lock=session.settings.lock,
        )
        # A table of its own has a cache of its own, so the file's fits do not push out the visitors'.
        found, _ = checked(own, dataset)
        return Analysis(replace(found.dataset), checked_sandbox(found.settings)[0])

    @property
    def page_title(self) -> str:
        t = self.session.t
        return self.title or t("export.title", name=table_title(self.analysis.dataset, t))

    @property
    def start(self) -> Settings:
        return self.session.settings if in_lesson(self.session.settings) else self.analysis.settings

    @lazy
    def fit_choices(self) -> FitChoices:
        """Raises InputError if the table cannot be fitted, or is too large."""
        return affordable_fits(self.analysis)

    @property
    def missing_features(self) -> list[Message]:
        """What a teacher can tick in the dashboard, and a student cannot in the file."""
        if "features" in self.start.lock:
            return []
        analysis, tickable, notes = self.analysis, self.fit_choices.tickable, []
        if len(tickable) < (total := len(analysis.candidates)):
            fields = {"count": len(tickable), "total": total, "names": tickable}
            notes.append(Message("share.export_features" if tickable else "share.export_no_ticks", fields))
        if absent := [name for name in analysis.columns.selectable if name not in analysis.candidates]:
            notes.append(Message("share.export_absent", {"names": absent}))
        return notes

    @property
    def lesson_table_warnings(self) -> list[Message]:
        """A warning, if a teacher's lessons bring tables of their own."""
        own = (step.table for lesson in self.session.launch.course.own for step in lesson.steps)
        names = list(dict.fromkeys(table.name for table in own if table))
        return [Message("cli.lesson_tables", {"names": names})] if names else []

    @property
    def steps_without_picture(self) -> list[tuple[Lesson, int]]:
        """The steps that show Evaluate. The file has only their text."""
        steps = (
            (lesson, number, step) for lesson in self.lessons for number, step in enumerate(lesson.steps, 1)
        )
        return [(lesson, number) for lesson, number, step in steps if "evaluate" in map(step.shows, (0, 1))]
