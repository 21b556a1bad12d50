"""One user's settings and files. It applies changes to them, and gives the scene and the result to draw.

It does not depend on Streamlit. Widgets and the address only show its Settings, and never store them.
"""

import hashlib
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlencode

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.checks import checked, checked_sandbox
from bayesviz.analysis.planes import slice_through_row
from bayesviz.analysis.roles import change_for_role, roles_for
from bayesviz.analysis.sandbox import Sandbox
from bayesviz.analysis.saved import SavedClassifier
from bayesviz.chart import sandbox as sandbox_chart
from bayesviz.chart import scene as chart
from bayesviz.core import InputError
from bayesviz.datasets.bundled import BUNDLED, bundled
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.options import is_saved_classifier
from bayesviz.lessons.course import POSITION, Course, in_lesson
from bayesviz.lessons.lesson import Step
from bayesviz.render.theme import Json
from bayesviz.settings import (
    DEFAULTS,
    LESSON,
    SAMPLE,
    SERVED,
    SETTING_INFO,
    UPLOAD,
    Reset,
    Settings,
    as_text,
    decode,
    encode,
    reset_by,
)
from bayesviz.text import Message, Translator

if TYPE_CHECKING:  # The reader takes a while to import, and most sessions never need it.
    from bayesviz.datasets.source import Source


@dataclass(frozen=True)
class Launch:
    """What `bayesviz serve` was given. It is the same for every visitor."""

    settings: Settings = DEFAULTS
    dataset: Dataset | None = None
    course: Course = field(default_factory=Course)


FAILED = "failed"  # the key in `sources` of a file that could not be read
THROUGH_ROW = "row"  # a value of `slice` that moves it to the explained row
ROLE = "role:"  # in a change, "role:NAME" gives the column NAME a role
WITH_BOARD = ("explore", "sandbox")


@dataclass
class Session:
    launch: Launch = field(default_factory=Launch)
    settings: Settings = field(init=False)
    outside_lesson: Settings = field(init=False)  # these come back when a lesson is left
    upload: Dataset | None = None
    sources: dict[str, "Source"] = field(default_factory=dict)  # the files that the user gave, by purpose
    uploads: int = 0
    saved: "tuple[str, SavedClassifier | Message] | None" = (
        None  # a classifier's file by name, or why it is unusable
    )
    problems: list[InputError] = field(default_factory=list)  # settings that could not be used

    def __post_init__(self) -> None:
        self.settings = self.outside_lesson = self.launch.settings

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

    @property
    def step_settings(self) -> Settings:
        return step.with_hidden_parts(self.settings) if (step := self.step) else self.settings

    @property
    def dataset(self) -> Dataset | None:
        """None if the address names a table that this visitor does not have."""
        return self.dataset_named(self.settings.data)

    def dataset_named(self, data: str) -> Dataset | None:
        if data == LESSON:
            return step.table if (step := self.step) else None
        if data == SAMPLE:
            return Sandbox(self.settings).sample[0] if self.settings.sample or self.settings.added else None
        return (
            bundled(data) if data in BUNDLED else {UPLOAD: self.upload, SERVED: self.launch.dataset}.get(data)
        )

    @property
    def dataset_key(self) -> str:
        """An id of the table, which changes whenever its columns, classes or rows may have changed."""
        settings, sandbox = self.settings, Sandbox(self.settings)
        of_sandbox = f"{len(sandbox.classes)}x{len(sandbox.columns)}"
        version = f"{settings.lesson}.{settings.step}" if settings.data == LESSON else self.uploads
        return f"{settings.data}:{version}:{settings.omit}:{of_sandbox}"

    def analysis(self) -> Analysis | None:
        if (dataset := self.dataset) is None:
            return None
        self.settings, problems = checked(self.settings, dataset)
        self.problems += problems
        return Analysis(dataset, self.step_settings)

    def sandbox(self) -> Sandbox:
        self.settings, problems = checked_sandbox(self.settings)
        self.problems += problems
        return Sandbox(self.step_settings)

    @property
    def stamp(self) -> str:
        """An id of the scene. It does not change with the live settings, such as the priors."""
        live = [name for name, about in SETTING_INFO.items() if about.live and self.shows in WITH_BOARD]
        return hashlib.sha256(
            repr((self.settings.with_defaults(live), self.dataset_key)).encode()
        ).hexdigest()[:12]

    def scene(self) -> Json:
        """What the page's board draws. Raises InputError if the model cannot be fitted."""
        common = {"stamp": self.stamp, "quoted": self.step and self.step.quoted(self.settings.reveal)}
        if self.shows == "sandbox":
            return sandbox_chart.scene(self.sandbox(), self.t) | common
        analysis = self.analysis()
        assert analysis is not None, "a page without its table has no board"
        return chart.scene(analysis, self.t) | common

    def result(self) -> Json | None:
        """The core's answer for the live settings: the priors, and for a board the scores and explanation."""
        try:
            if self.shows == "sandbox":
                found = sandbox_chart.result(self.sandbox())
            elif (analysis := self.analysis()) is None:
                return None
            elif self.shows in WITH_BOARD:
                found = chart.result(analysis, self.t)
            else:
                found = {"priors": analysis.rule_for(analysis.counts).priors.tolist()}
        except InputError:
            return None
        return {**found, "scale": self.settings.scale, "stamp": self.stamp}

    def change(self, values: Mapping[str, Any]) -> None:
        """Set some settings, by their names in the address. None resets one."""
        roles = {key.removeprefix(ROLE): role for key, role in values.items() if key.startswith(ROLE)}
        self._change({name: value for name, value in values.items() if not name.startswith(ROLE)})
        for name, role in roles.items():
            self._give_role(name, role)

    def _give_role(self, name: str, role: Any) -> None:
        analysis = self.analysis()
        if (
            analysis
            and name in analysis.dataset.names
            and role in roles_for(analysis, name, self.can_change_class)
        ):
            if role == "class":
                self.load_file(replace(self.sources[UPLOAD], label=name))
            else:
                self._change(change_for_role(analysis, name, role))

    @property
    def can_change_class(self) -> bool:
        """Whether another column can be made the class."""
        return self.settings.data == UPLOAD

    def _change(self, values: Mapping[str, Any]) -> None:
        texts = {name: None if value is None else as_text(value) for name, value in values.items()}
        if through_row := texts.get("slice") == THROUGH_ROW:
            del texts["slice"]
        base = self.settings
        if in_lesson(base) and not in_lesson(decode(texts, base)[0]):
            base = base.with_values_from(reset_by(Reset.STEP), self.outside_lesson)
        if values.get("data", base.data) != base.data:
            uploaded = self.sources.get(UPLOAD) if values["data"] == UPLOAD else None
            base = replace(base.on_table(base.data), read=uploaded.reading if uploaded else ())
        elif "omit" in values:
            base = base.with_defaults(reset_by(Reset.CLASSES))
        # The position stays when a lesson is left, so its page opens at the same step again.
        self._apply(texts, base, to_step="step" in values or values.get("page") == "lessons")
        if "features" in values and "drop" not in values:
            self.settings = self.settings.with_unnamed_roles_dropped()
        if through_row and (analysis := self.analysis()):
            self.settings = replace(self.settings, slice=slice_through_row(analysis))

    def with_change(self, values: Mapping[str, Any]) -> "Session":
        """A copy to which the change is made."""
        other = copy(self)
        other.change(values)
        return other

    def is_waiting_for(self, source: "Source") -> bool:
        """Whether the address names this very file, as it does after a reload."""
        missing = self.settings.data in (UPLOAD, SERVED) and self.dataset is None
        return missing and self.settings.read[:1] in ((), source.reading[:1])

    def load_file(self, source: "Source") -> None:
        """Load a table or a saved classifier. If the file cannot be used, the present table stays."""
        self.close_saved_model()
        if is_saved_classifier(source.name, source.content):
            return self._open_saved(source)
        if self.is_waiting_for(source):
            source = source.read_as(self.settings.read)
        if isinstance(source.dataset, Dataset):
            self.use_upload(source, source.dataset)
        else:
            self.sources[FAILED] = source

    def _open_saved(self, source: "Source") -> None:
        from bayesviz.analysis.saved import read_saved

        self.sources.pop(FAILED, None)
        try:
            self.saved = source.name, read_saved(source.content)
        except InputError as problem:
            self.saved = source.name, problem.message

    def close_saved_model(self) -> None:
        self.saved = None

    def use_upload(self, source: "Source", dataset: Dataset) -> None:
        same_file = UPLOAD in self.sources and self.sources[UPLOAD].content == source.content
        now = self.dataset if same_file and self.settings.data == UPLOAD else None
        same_names = now is not None and (now.names, now.columns, now.classes) == (
            dataset.names,
            dataset.columns,
            dataset.classes,
        )
        if not (same_names or self.is_waiting_for(source)):
            self.settings = replace(self.settings.on_table(UPLOAD), page="data")
        self.settings = replace(self.settings, data=UPLOAD, read=source.reading)
        if not same_file:
            self.sources.clear()  # new rows and a test table belonged to the last table
        self.sources.pop(FAILED, None)
        self.sources[UPLOAD], self.upload, self.problems = source, dataset, []
        self.uploads += 1

    def open(self, parameters: Mapping[str, str]) -> None:
        """Take the settings of an address."""
        base = replace(DEFAULTS, data=self.launch.settings.data) if parameters else self.launch.settings
        # A lesson's own address names its table. One typed by hand does not, and gets the step's controls.
        self._apply(
            parameters, base, to_step=parameters.get("page") == "lessons" and "data" not in parameters
        )
        if resume := self.settings.resume:
            self.outside_lesson = decode(dict(parse_qsl(resume, keep_blank_values=True)))[0]
        self.settings = replace(self.settings, resume=None)
        # Back can lead to an address at which the same file was read otherwise.
        source, read = self.sources.get(UPLOAD), self.settings.read
        if source and read[:1] == source.reading[:1] and read != source.reading:
            earlier = source.read_as(read)
            if isinstance(earlier.dataset, Dataset):
                self.sources[UPLOAD], self.upload = earlier, earlier.dataset
                self.uploads += 1

    def _apply(self, texts: Mapping[str, str | None], base: Settings, to_step: bool) -> None:
        before = self.settings
        if not in_lesson(before):
            self.outside_lesson = before
        self.settings, self.problems = decode(texts, base)
        if self.settings.data != before.data:
            self.sources.pop(FAILED, None)
        try:
            step = self.launch.course.step(self.settings)
        except InputError as problem:
            self.settings = self.settings.with_defaults(POSITION)
            self.problems.append(problem)
        else:
            self.settings = (
                decode(texts, step.settings(self.settings.reveal, self.settings))[0]
                if step and to_step
                else self.settings
            )

    def parameters(self, resumes: bool = True) -> dict[str, str]:
        """The address's parameters. Without `data`, an address means the server's own table."""
        settings = self.settings if self.settings.page == "lessons" else self.settings.with_defaults(POSITION)
        parameters = encode(settings)
        if (
            in_lesson(settings)
            or settings.data != self.launch.settings.data
            or (not parameters and settings != self.launch.settings)
        ):
            parameters["data"] = settings.data
        of_step = reset_by(Reset.STEP)
        own, launched = (
            DEFAULTS.with_values_from(of_step, self.outside_lesson),
            DEFAULTS.with_values_from(of_step, self.launch.settings),
        )
        if resumes and in_lesson(settings) and own != launched:  # so that a reload does not lose them
            parameters["resume"] = urlencode({"data": own.data, **encode(own)})
        return parameters
