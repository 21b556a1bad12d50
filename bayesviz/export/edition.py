"""What goes into one exported file, and where it opens."""

from copy import copy
from dataclasses import dataclass, replace

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.checks import checked, checked_sandbox
from bayesviz.datasets.bundled import BUNDLED, bundled
from bayesviz.export.plan import Plan, export_plan
from bayesviz.lazy import lazy
from bayesviz.lessons.course import in_lesson
from bayesviz.lessons.lesson import Lesson
from bayesviz.render.names import table_title
from bayesviz.session import Session
from bayesviz.settings import DEFAULTS, SERVED, Settings
from bayesviz.text import Message

HELD_PAGES = ("explore", "subsets", "sandbox", "lessons")


@dataclass(frozen=True, eq=False)
class Edition:
    session: Session
    title: str = ""  # a teacher's heading and question
    text: str = ""
    in_cell: bool = False  # of a notebook, which gets Explore alone

    @property
    def pages(self) -> tuple[str, ...]:
        return HELD_PAGES[:1] if self.in_cell else HELD_PAGES

    @property
    def lessons(self) -> list[Lesson]:
        return self.session.launch.course.lessons if "lessons" in self.pages else []

    @lazy
    def analysis(self) -> Analysis:
        """Of the table in use outside the lessons, or of Iris if the visitor lacks that one."""
        session = self.session
        own = session.own if in_lesson(session.settings) else session.settings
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
        return Analysis(replace(dataset), checked_sandbox(checked(own, dataset)[0])[0])

    @property
    def page_title(self) -> str:
        t = self.session.t
        return self.title or t("export.title", name=table_title(self.analysis.dataset, t))

    @property
    def start(self) -> Settings:
        return self.session.settings if in_lesson(self.session.settings) else self.analysis.settings

    @lazy
    def plan(self) -> Plan:
        """Raises InputError if the table cannot be fitted, or is too large."""
        return export_plan(self.analysis)

    @property
    def further_rows(self) -> list[Message]:
        """A warning, if a teacher's lessons bring tables of their own."""
        own = (step.table for lesson in self.session.launch.course.own for step in lesson.steps)
        names = list(dict.fromkeys(table.name for table in own if table))
        return [Message("cli.lesson_tables", {"names": names})] if names else []

    @property
    def unheld_steps(self) -> list[tuple[Lesson, int]]:
        """Those that show Evaluate. The file has their words alone."""
        steps = (
            (lesson, number, step) for lesson in self.lessons for number, step in enumerate(lesson.steps, 1)
        )
        return [(lesson, number) for lesson, number, step in steps if "evaluate" in map(step.shows, (0, 1))]
