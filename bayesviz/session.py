"""One user's settings and files. It applies changes to them, and gives the scene and the result to draw.

It does not depend on Streamlit. Widgets and the address only show its Settings, and never store them.
"""

import hashlib
import zlib
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import product
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlencode

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.checks import checked, checked_sandbox, random_split_problem
from bayesviz.analysis.columns import Columns
from bayesviz.analysis.planes import slice_through_row
from bayesviz.analysis.roles import (
    carried_over,
    change_for_role,
    roles_for,
    with_formula_renamed,
    with_ticked_categories_kept,
)
from bayesviz.analysis.sandbox import Sandbox
from bayesviz.caching import variant
from bayesviz.chart import sandbox as sandbox_chart
from bayesviz.chart import scene as chart
from bayesviz.core import InputError
from bayesviz.datasets.bundled import bundled
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.options import NO_FORMULAS, is_saved_classifier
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
    Names,
    Reset,
    Settings,
    as_text,
    decode,
    encode,
    reset_by,
)
from bayesviz.text import Message, Translator

if TYPE_CHECKING:  # The reader takes a while to import, and most sessions never need it.
    from bayesviz.analysis.saved import SavedClassifier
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
MOST_EARLIER_UPLOADS = 2
WITH_BOARD = ("explore", "sandbox")


@dataclass
class Session:
    launch: Launch = field(default_factory=Launch)
    settings: Settings = field(init=False)
    outside_lesson: Settings = field(init=False)  # these come back when a lesson is left
    upload: Dataset | None = None
    sources: dict[str, "Source"] = field(default_factory=dict)  # the files that the user gave, by purpose
    uploads: int = 0
    in_use: Dataset | None = None  # the table under its formulas, whose cache lives while it is held
    upload_settings: Settings = DEFAULTS  # these come back when the upload is chosen again
    earlier_uploads: tuple["Source", ...] = ()  # for Back, the latest last
    # A classifier's file by name, or why it is unusable.
    saved: "tuple[str, SavedClassifier | Message] | None" = None
    fullest_rule: tuple[Names, Settings] | None = None  # from before classes were left out, with its classes
    notices: list[Message] = field(default_factory=list)  # what the last change did to other choices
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
        if data == UPLOAD:
            names_another = self.settings.data == UPLOAD and not self._names_file(self.sources.get(UPLOAD))
            return None if names_another else self.upload
        return self.launch.dataset if data == SERVED else bundled(data)

    def _names_file(self, source: "Source | None") -> bool:
        """Whether the address has this file's checksum, or has none."""
        return source is not None and self.settings.read[:1] in ((), source.reading[:1])

    @property
    def upload_source(self) -> "Source":
        """The uploaded file, with the present class column and formulas."""
        return self.sources[UPLOAD].with_choices(self.settings.label, self.settings.formulas)

    @property
    def saved_classifier(self) -> "tuple[str, SavedClassifier] | None":
        name, found = self.saved or ("", None)
        return None if found is None or isinstance(found, Message) else (name, found)

    @property
    def dataset_key(self) -> str:
        """An id of the table, which changes whenever its columns, classes or rows may have changed."""
        settings, sandbox = self.settings, Sandbox(self.settings)
        of_sandbox = f"{len(sandbox.classes)}x{len(sandbox.columns)}"
        version = f"{settings.lesson}.{settings.step}" if settings.data == LESSON else self.uploads
        choices = zlib.crc32(ascii((settings.label, settings.formulas, settings.omit)).encode())
        return f"{settings.data}:{version}:{choices}:{of_sandbox}"

    def analysis(self) -> Analysis | None:
        if (dataset := self.dataset) is None:
            return None
        found, problems = checked(self.settings, dataset)
        self.settings, self.in_use = found.settings, found.dataset
        self.problems += problems
        if self.settings.data == UPLOAD:
            self.settings = self.upload_settings = replace(self.settings, read=self.sources[UPLOAD].reading)
        return Analysis(found.dataset, self.step_settings)

    def sandbox(self) -> Sandbox:
        self.settings, problems = checked_sandbox(self.settings)
        self.problems += problems
        return Sandbox(self.step_settings)

    @property
    def stamp(self) -> str:
        """An id of the scene. It does not change with the live settings, such as the priors."""
        values = dict(vars(self.settings))
        if self.shows in WITH_BOARD:
            values = {name: value for name, value in values.items() if not SETTING_INFO[name].live}
        return hashlib.sha256(repr((values, self.dataset_key)).encode()).hexdigest()[:12]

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
        if (analysis := self.analysis()) is None or name not in (
            analysis.dataset.label,
            *analysis.dataset.names,
        ):
            return
        if role not in roles_for(analysis, name):
            return
        if role == "class":
            self.prepare(label=name)
        elif role == "split":
            self._split_at_median(analysis.dataset, name)
        else:
            self._change(change_for_role(analysis, name, role))

    def _split_at_median(self, dataset: Dataset, name: str) -> None:
        """Make the class from whether this column is high or low."""
        from bayesviz.datasets.formulas.examples import median_split  # they load the reader
        from bayesviz.datasets.roles import table_of

        if split := median_split(table_of(dataset), name):
            compute = "; ".join(filter(None, [self.settings.compute, split[1]]))
            self.notices = [*filter(None, [self.prepare(compute=compute, label=split[0])]), *self.notices]

    def prepare(self, **choices: Any) -> Message | None:
        """Change the class column or the formulas. If that is refused, this returns the reason."""
        if (table := self.dataset) is None or (old := self.analysis()) is None:
            return None
        wanted = replace(self.settings, **choices)
        try:
            wanted = with_formula_renamed(wanted, old.dataset)
            if refusal := random_split_problem(
                Columns(variant(table, wanted.label, wanted.formulas), wanted)
            ):
                return refusal.message
        except InputError as problem:
            if problem.code != "no_such_column" or "label" in choices:
                return problem.message
            # The class column's formula was removed, so the class must be guessed again.
            try:
                variant(table, None, wanted.formulas)
            except InputError:
                return Message("error.class_formula", {"name": old.dataset.label})
        self._carry_over(wanted, old.dataset, table)
        return None

    def _carry_over(self, settings: Settings, old: Dataset | None, table: Dataset) -> None:
        analysis, lost = carried_over(settings, old, table)
        self.notices = [Message("choice.lost", {"choices": lost})] if lost else []
        self.settings, self.problems = analysis.settings, []

    def _change(self, values: Mapping[str, Any]) -> None:
        texts = {name: None if value is None else as_text(value) for name, value in values.items()}
        if through_row := texts.get("slice") == THROUGH_ROW:
            del texts["slice"]
        earlier = None if self.step or {"omit", "features"}.isdisjoint(values) else self.analysis()
        # A change of roles names the categories itself.
        ticks_only = "features" in values and "category" not in values
        base = with_ticked_categories_kept(earlier) if earlier and ticks_only else self.settings
        if in_lesson(base) and not in_lesson(decode(texts, base)[0]):
            base = base.with_values_from(reset_by(Reset.STEP), self.outside_lesson)
        if values.get("data", base.data) != base.data:
            own = self.upload_settings if values["data"] == UPLOAD else DEFAULTS
            base, earlier = base.with_values_from(reset_by(Reset.TABLE), own), None
        # The position stays when a lesson is left, so its page opens at the same step again.
        self._apply(texts, base, to_step="step" in values or values.get("page") == "lessons")
        if earlier and "omit" in values:
            self._keep_rule(earlier, values)
        if "features" in values and "drop" not in values:
            self.settings = self.settings.with_unnamed_roles_dropped()
        if through_row and (analysis := self.analysis()):
            self.settings = replace(self.settings, slice=slice_through_row(analysis))

    def _keep_rule(self, earlier: Analysis, values: Mapping[str, Any]) -> None:
        """After classes were left out or taken back. What the change itself sets is not touched."""
        of_classes = reset_by(Reset.CLASSES)
        classes = checked(self.settings.with_defaults(of_classes), earlier.dataset)[0].classes
        known, rule = earlier.classes, earlier.settings
        # Unless the rule was changed since, a class that comes back gets its own numbers back.
        if self.fullest_rule and set(known) <= set(self.fullest_rule[0]):
            all_classes, full = self.fullest_rule
            if rule.with_values_from(of_classes, full.for_classes(all_classes, known)) == rule:
                known, rule = all_classes, full
        self.fullest_rule, kept = (known, rule), rule.for_classes(known, classes)
        untouched = [name for name in of_classes if name not in values]
        self.settings = self.settings.with_values_from(untouched, kept)
        if joined := [name for name in classes if name not in known]:
            made_up = (name for name in ("priors", "costs") if name in untouched and getattr(kept, name))
            self.notices = [Message(f"choice.new_{name}", {"names": joined}) for name in made_up]

    def with_change(self, values: Mapping[str, Any]) -> "Session":
        """A copy to which the change is made."""
        other = copy(self)
        other.change(values)
        return other

    def load_file(self, source: "Source") -> None:
        """Load a table or a saved classifier. A new version of the present table is read as that was."""
        self.close_saved_model()
        if is_saved_classifier(source.name, source.content):
            return self._open_saved(source)
        again = source.read_as(self.settings.read) if self.settings.read else source
        if self._is_same_table(again):
            label, formulas = source.label or self.settings.label, self.settings.formulas
            tried = [again.with_choices(*each) for each in product((label, None), (formulas, NO_FORMULAS))]
            source = next((each for each in tried if isinstance(each.dataset, Dataset)), tried[0])
        self.use_source(source)

    def _is_same_table(self, source: "Source") -> bool:
        """Whether the settings were made for this file, or for another version of it."""
        if self.settings.data != UPLOAD and (self.settings.data != SERVED or self.dataset):
            return False
        if self._names_file(source) or isinstance(source.table, Message):
            return self._names_file(source)
        names, settings = set(source.table.names), self.settings
        if self.dataset is None:  # after a reload, only the address tells what the table was
            return source.has_columns_for(settings.named_columns, settings.formulas)
        known = self.sources[UPLOAD].table
        assert not isinstance(known, Message)
        if not source.table.has_names:  # all such tables have the same names
            return names == set(known.names)
        return 2 * len(names.intersection(known.names)) > len(known.names)

    def _open_saved(self, source: "Source") -> None:
        from bayesviz.analysis.saved import read_saved

        self.sources.pop(FAILED, None)
        try:
            self.saved = source.name, read_saved(source.content)
        except InputError as problem:
            self.saved = source.name, problem.message

    def close_saved_model(self) -> None:
        self.saved = None

    def use_source(self, source: "Source") -> None:
        """Make this file the upload. If it cannot be used, the present table stays."""
        if not isinstance(source.dataset, Dataset):
            self.sources[FAILED] = source
            return
        same, old = self._is_same_table(source), self.analysis()
        before = self.settings if same else replace(self.settings.on_table(UPLOAD), page="data")
        formulas = before.formulas if source.formulas == NO_FORMULAS else source.formulas
        settings = replace(before, data=UPLOAD, label=source.label or before.label, **formulas.as_settings)
        if not same:
            self.sources = {key: each for key, each in self.sources.items() if key == UPLOAD}
        self._set_upload(source, source.dataset)
        self.settings, self.problems, self.notices = replace(settings, read=source.reading), [], []
        if same and before.read not in ((), source.reading):
            self._carry_over(self.settings, old.dataset if old else None, source.dataset)

    def _set_upload(self, source: "Source", dataset: Dataset) -> None:
        if (last := self.sources.get(UPLOAD)) and last.files != source.files:
            # A copy holds only the file's bytes, and not its table.
            self.earlier_uploads = (*self.earlier_uploads, replace(last))[-MOST_EARLIER_UPLOADS:]
        self.sources.pop(FAILED, None)
        self.sources[UPLOAD], self.upload = source, dataset
        self.upload_settings = replace(DEFAULTS, read=source.reading)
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
        # Back can lead to an address at which an earlier file was in use, or the file was read otherwise.
        present, read = self.sources.get(UPLOAD), self.settings.read
        if present and read and (read != present.reading or (present.label and not self.settings.label)):
            for source in filter(self._names_file, (present, *self.earlier_uploads)):
                earlier = source.read_as(read).with_choices(self.settings.label, self.settings.formulas)
                if isinstance(earlier.dataset, Dataset):
                    return self._set_upload(earlier, earlier.dataset)

    def _apply(self, texts: Mapping[str, str | None], base: Settings, to_step: bool) -> None:
        before = self.settings
        if not in_lesson(before):
            self.outside_lesson = before
        self.settings, self.problems = decode(texts, base)
        self.notices = []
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
