"""What a user has chosen, and what follows from it: the table, the address, and the board's answer."""

import hashlib
import zlib
from dataclasses import dataclass, field
from urllib.parse import urlencode

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.sandbox import Sandbox
from bayesviz.chart.board import board_answer
from bayesviz.chart.fit import MOST_HELD
from bayesviz.chart.records import Answer
from bayesviz.core import InputError
from bayesviz.datasets.bundled import bundled
from bayesviz.datasets.dataset import Dataset
from bayesviz.lazy import lazy
from bayesviz.lessons.course import POSITION, Course, in_lesson
from bayesviz.lessons.lesson import Step
from bayesviz.session.uploads import Uploads, names_file
from bayesviz.settings import (
    DEFAULTS,
    LESSON,
    PICTURE,
    SAMPLE,
    SERVED,
    SETTING_INFO,
    UPLOAD,
    Names,
    Reset,
    Settings,
    encode,
    reset_by,
)
from bayesviz.text import Message, Translator


@dataclass(frozen=True)
class Launch:
    """What `bayesviz serve` was given. It is the same for every visitor."""

    settings: Settings = DEFAULTS
    dataset: Dataset | None = None
    course: Course = field(default_factory=Course)


@dataclass(frozen=True, eq=False)
class State:
    """Get one from `changes.started`."""

    launch: Launch
    settings: Settings
    outside_lesson: Settings  # these come back when a lesson is left
    uploads: Uploads = field(default_factory=Uploads)
    in_use: Dataset | None = None  # the table under its formulas, whose cache lives while it is held
    fullest_rule: tuple[Names, Settings] | None = None  # from before classes were left out, with its classes
    notices: tuple[Message, ...] = ()  # what the last change did to other choices

    @property
    def t(self) -> Translator:
        return Translator(self.settings.lang, flags=False)

    @property
    def step(self) -> Step | None:
        """The open lesson's step, or None outside a lesson."""
        return self.launch.course.step(self.settings) if in_lesson(self.settings) else None

    @property
    def shows(self) -> str:
        """The page, or in a lesson what its step shows."""
        return step.shows(self.settings.reveal) if (step := self.step) else self.settings.page

    @lazy
    def step_settings(self) -> Settings:
        return step.with_hidden_parts(self.settings) if (step := self.step) else self.settings

    @lazy
    def analysis(self) -> Analysis | None:
        """None in the sandbox, and if the address names a table that this visitor does not have."""
        return Analysis(self.in_use, self.step_settings) if self.in_use else None

    @lazy
    def sandbox(self) -> Sandbox:
        return Sandbox(self.step_settings)

    @property
    def dataset(self) -> Dataset | None:
        """The table that the address names, before its formulas."""
        return self.dataset_named(self.settings.data)

    def dataset_named(self, data: str) -> Dataset | None:
        if data == LESSON:
            return step.table if (step := self.step) else None
        if data == SAMPLE:
            return self.sandbox.sample[0] if self.settings.sample or self.settings.added else None
        if data == UPLOAD:
            names_another = self.settings.data == UPLOAD and not names_file(
                self.settings, self.uploads.source
            )
            return None if names_another else self.uploads.dataset
        return self.launch.dataset if data == SERVED else bundled(data)

    @lazy
    def dataset_key(self) -> str:
        """An id of the table, which changes whenever its columns, classes or rows may have changed."""
        settings, of_sandbox = self.settings, f"{len(self.sandbox.classes)}x{len(self.sandbox.columns)}"
        version = f"{settings.lesson}.{settings.step}" if settings.data == LESSON else self.uploads.count
        choices = zlib.crc32(ascii((settings.label, settings.formulas, settings.omit)).encode())
        return f"{settings.data}:{version}:{choices}:{of_sandbox}"

    @lazy
    def stamp(self) -> str:
        """An id of what the page was sent. It does not change with what a board follows by itself."""
        has_board = self.shows in ("explore", "sandbox")
        analysis = self.analysis if self.shows == "explore" else None
        serves_any_view = (
            analysis and len(analysis.features) <= MOST_HELD and "resamples" not in self.settings.show
        )
        values = [
            getattr(self.settings, name)
            for name, about in SETTING_INFO.items()
            if not (has_board and about.live) and not (serves_any_view and about.part == PICTURE)
        ]
        return hashlib.sha256(repr((values, self.dataset_key)).encode()).hexdigest()[:12]

    def answer(self) -> Answer | None:
        """The present priors, and for Explore the core's scores at them. None if there is no fit."""
        if self.shows == "sandbox":
            return {"stamp": self.stamp, "priors": self.sandbox.rule.priors.tolist()}
        if (analysis := self.analysis) is None:
            return None
        try:
            priors = analysis.rule_for(analysis.counts).priors.tolist()
            if self.shows != "explore":
                return {"stamp": self.stamp, "priors": priors}
            return {"stamp": self.stamp, "priors": priors, **board_answer(analysis, self.t)}
        except InputError:
            return None

    def parameters(self, resumes: bool = True) -> dict[str, str]:
        """The address's parameters. Without `data`, an address means the server's own table."""
        settings = self.settings if self.settings.page == "lessons" else self.settings.with_defaults(POSITION)
        parameters, launched = encode(settings), self.launch.settings
        if in_lesson(settings) or settings.data != launched.data or (not parameters and settings != launched):
            parameters["data"] = settings.data
        if resumes and in_lesson(settings):  # so that a reload does not lose the user's own settings
            of_step = reset_by(Reset.STEP)
            own = DEFAULTS.with_values_from(of_step, self.outside_lesson)
            if own != DEFAULTS.with_values_from(of_step, launched):
                parameters["resume"] = urlencode({"data": own.data, **encode(own)})
        return parameters
