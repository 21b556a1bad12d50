"""What goes into an exported file: its pages, where it opens, and which fits the budget allows."""

import itertools
from dataclasses import dataclass, replace

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.checks import checked, checked_sandbox
from bayesviz.analysis.planes import chosen_axes
from bayesviz.analysis.ranking import in_table_order
from bayesviz.core import InputError
from bayesviz.core.covariance import NAMED_MODELS, Recipe, Scatter
from bayesviz.datasets.bundled import BUNDLED, bundled
from bayesviz.export.excerpt import checked_includes, excerpt_of
from bayesviz.geometry.fisher import most_separating
from bayesviz.lazy import lazy
from bayesviz.lessons.course import POSITION, in_lesson
from bayesviz.lessons.lesson import Lesson
from bayesviz.render.names import table_title
from bayesviz.session.state import State
from bayesviz.settings import DEFAULTS, LESSON, SERVED, Names, Settings
from bayesviz.text import Message

# How many numbers, of up to 10 bytes each, all the choices may take, and the exported fit alone.
BUDGET, LIMIT = 1_200_000, 4_000_000
MOST_TICKABLE = 8
MOST_REFITS = 100_000  # of one class without one fold, over all the choices
EXPORTED_PAGES = ("explore", "subsets", "sandbox", "lessons")
RECORDED_PAGES = EXPORTED_PAGES[:2]  # those that need a table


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
    if present + analysis.dataset.size * len(analysis.features) > LIMIT:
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

    table: str | None  # as Python code, if it has a name
    settings: Names  # those that the call takes
    has_reading_options: bool = False  # such as `sheet`, which the picture does not know


def step_in_file(state: State) -> Analysis | None:
    """The open step's classifier as a file holds it, without what the step hides. None if it has no table."""
    if (table := state.dataset) is None:
        return None
    analysis, _ = checked(state.settings, table)
    if state.settings.data != LESSON or isinstance(state.settings.lesson, int):  # a public table
        return analysis
    # A ranking names every candidate, but records none of their values.
    return excerpt_of(analysis, analysis.candidates if state.shows == "subsets" else ())


@dataclass(frozen=True, eq=False)
class CourseExport:
    state: State
    title: str = ""  # a teacher's heading and question
    text: str = ""
    cell: Cell | None = None  # a notebook gets Explore alone
    include: Names = ()  # the columns that students may tick, beside the ticked ones

    @property
    def pages(self) -> tuple[str, ...]:
        return EXPORTED_PAGES[:1] if self.cell else EXPORTED_PAGES

    @property
    def lessons(self) -> list[Lesson]:
        return self.state.launch.course.lessons if "lessons" in self.pages else []

    @lazy
    def whole(self) -> Analysis:
        """Of the table in use outside the lessons, or of Iris if that is missing. It is never recorded."""
        state = self.state
        own = state.outside_lesson if in_lesson(state.settings) else state.settings
        if (dataset := replace(state, settings=own).dataset) is None:
            own, dataset = own.on_table(DEFAULTS.data), bundled(DEFAULTS.data)
        own = replace(
            own.with_defaults(POSITION),
            page=own.page if own.page in self.pages else self.pages[0],
            data=own.data if own.data in BUNDLED else SERVED,
            read=(),
            lang=state.settings.lang,
            lock=state.settings.lock,
        )
        found, _ = checked(own, dataset)
        return Analysis(found.dataset, checked_sandbox(found.settings)[0])

    @lazy
    def analysis(self) -> Analysis:
        """What the file is recorded from. Raises InputError if a column cannot be included."""
        whole, more = self.whole, checked_includes(self.whole, self.include)
        if not whole.dataset.bundled:
            return excerpt_of(whole, more)
        usual = in_table_order(whole, {*whole.dataset.default_features, *more})
        ticked = whole.settings.features if usual == whole.dataset.default_features else whole.features
        # A copy has a cache of its own, so the file's fits do not push out the visitors'.
        return Analysis(
            replace(whole.dataset, default_features=usual),
            replace(whole.settings, features=ticked, searched=None),
        )

    @property
    def page_title(self) -> str:
        t = self.state.t
        return self.title or t("export.title", name=table_title(self.whole.dataset, t))

    @lazy
    def start(self) -> Settings:
        if not in_lesson(self.state.settings):
            return self.analysis.settings
        return (step_in_file(self.state) or self.state).settings

    @lazy
    def fit_choices(self) -> FitChoices:
        """Raises InputError if the table cannot be fitted, or is too large."""
        return affordable_fits(self.analysis)

    @property
    def missing_features(self) -> list[Message]:
        """If the file is too small for every subset of the features that it could hold."""
        tickable, total = self.fit_choices.tickable, len(self.analysis.candidates)
        if "features" in self.start.lock or len(tickable) == total:
            return []
        fields = {"count": len(tickable), "total": total, "names": tickable}
        return [Message("share.export_features" if tickable else "share.export_no_ticks", fields)]

    @property
    def private_contents(self) -> list[Message]:
        """Which columns and rows it holds of each table that is not public."""
        found, dataset, t = [], self.analysis.dataset, self.state.t
        if not dataset.bundled:
            held = in_table_order(self.analysis, {*self.analysis.features, *self.fit_choices.tickable})
            counted = filter(None, [self.whole.dataset.count_column])
            fields = {"rows": int(dataset.is_kept.sum()), "names": t.listed([*held, *counted, dataset.label])}
            found.append(Message("share.export_holds", fields))
        of_lessons: dict[str, dict[str, None]] = {}
        for step in (step for lesson in self.state.launch.course.own for step in lesson.steps):
            for reveal in (0, 1):
                settings = step.settings(reveal)
                if step.table and settings.data == LESSON and step.shows(reveal) in RECORDED_PAGES:
                    drawn = checked(settings, step.table)[0]
                    names = dict.fromkeys(
                        filter(None, [*drawn.features, drawn.dataset.count_column, drawn.dataset.label])
                    )
                    of_lessons.setdefault(step.table.name, {}).update(names)
        lessons = ({"name": name, "names": t.listed(names)} for name, names in of_lessons.items())
        return [*found, *(Message("share.export_lesson_holds", fields) for fields in lessons)]

    @property
    def steps_without_picture(self) -> list[tuple[Lesson, int]]:
        """The steps that show Evaluate. The file has only their text."""
        steps = (
            (lesson, number, step) for lesson in self.lessons for number, step in enumerate(lesson.steps, 1)
        )
        return [(lesson, number) for lesson, number, step in steps if "evaluate" in map(step.shows, (0, 1))]
