"""Every way from one state to the next. Each gives the new state, and the settings that could not be used."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.checks import checked, checked_sandbox, random_split_problem
from bayesviz.analysis.columns import Columns
from bayesviz.analysis.explanation import explained_values
from bayesviz.analysis.roles import (
    carried_over,
    change_for_role,
    roles_for,
    with_formula_renamed,
    with_ticked_categories_kept,
)
from bayesviz.analysis.sandbox import Sandbox
from bayesviz.caching import variant
from bayesviz.core import InputError
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.options import NO_FORMULAS, is_saved_classifier
from bayesviz.lessons.course import POSITION, in_lesson
from bayesviz.session.state import Launch, State
from bayesviz.session.uploads import names_file
from bayesviz.settings import (
    DEFAULTS,
    EQUAL,
    SAMPLE,
    SERVED,
    UPLOAD,
    Reset,
    Settings,
    as_text,
    decode,
    from_address,
    reset_by,
)
from bayesviz.text import Message

if TYPE_CHECKING:
    from bayesviz.datasets.source import Source

THROUGH_ROW = "row"  # a value of `slice` that moves it to the explained row
ROLE = "role:"  # in a change, "role:NAME" gives the column NAME a role

Outcome = tuple[State, list[InputError]]


def started(launch: Launch | None = None) -> State:
    launch = launch or Launch()
    return _checked(State(launch, launch.settings, launch.settings), [])[0]


def _checked(state: State, problems: list[InputError]) -> Outcome:
    """The last step of every change. The sandbox's settings are checked on every page, since they stay."""
    settings, of_sandbox = checked_sandbox(state.settings)
    state = replace(state, settings=settings, in_use=None)
    if state.shows == "sandbox" or (table := state.dataset) is None:
        return state, [*problems, *of_sandbox]
    analysis, of_table = checked(settings, table)
    settings, uploads = analysis.settings, state.uploads
    if settings.data == UPLOAD and uploads.source:
        settings = replace(settings, read=uploads.source.reading)
        uploads = replace(uploads, settings=settings)
    state = replace(state, settings=settings, uploads=uploads, in_use=analysis.dataset)
    return state, [*problems, *of_table, *of_sandbox]


def open_address(state: State, address: Mapping[str, str]) -> Outcome:
    parameters, launched = from_address(address), state.launch.settings
    base = replace(DEFAULTS, data=launched.data) if parameters else launched
    # A lesson's own address names its table. One typed by hand does not, and gets the step's controls.
    to_step = parameters.get("page") == "lessons" and "data" not in parameters
    state, problems = _decoded(state, parameters, base, to_step)
    if resume := state.settings.resume:
        own = decode(from_address(dict(parse_qsl(resume, keep_blank_values=True))))[0]
        state = replace(state, outside_lesson=own, settings=replace(state.settings, resume=None))
    return _checked(replace(state, uploads=state.uploads.as_at(state.settings)), problems)


def apply(state: State, change: Mapping[str, Any]) -> Outcome:
    """Set some settings, by their names in the address. None resets one."""
    state, problems = _set(
        state, {name: value for name, value in change.items() if not name.startswith(ROLE)}
    )
    for name in (name for name in change if name.startswith(ROLE)):
        state, later = _give_role(state, name.removeprefix(ROLE), change[name])
        problems += later
    return state, problems


def _set(state: State, values: Mapping[str, Any]) -> Outcome:
    texts = {name: None if value is None else as_text(value) for name, value in values.items()}
    if through_row := texts.get("slice") == THROUGH_ROW:
        del texts["slice"]
    earlier = None if state.step else state.analysis
    # A change of roles names the categories itself.
    ticks_only = "features" in values and "category" not in values
    base = with_ticked_categories_kept(earlier) if earlier and ticks_only else state.settings
    wanted = decode(texts, base)[0]
    if in_lesson(base) and not in_lesson(wanted):
        base = base.with_values_from(reset_by(Reset.STEP), state.outside_lesson)
    if values.get("data", base.data) != base.data or (base.data == SAMPLE and _reshapes(base, wanted)):
        own = state.uploads.settings if values.get("data") == UPLOAD else DEFAULTS
        if values.get("data", base.data) == base.data:  # the sample, which keeps the sandbox's rule
            own = replace(own, priors=wanted.shares or EQUAL, costs=wanted.losses)
        base, earlier = base.with_values_from(reset_by(Reset.TABLE), own), None
    # The position stays when a lesson is left, so its page opens at the same step again.
    state, problems = _decoded(
        state, texts, base, to_step="step" in values or values.get("page") == "lessons"
    )
    if earlier and "omit" in values:
        state = _with_rule_kept(state, earlier, values)
    if "features" in values and "drop" not in values:
        state = replace(state, settings=state.settings.with_unnamed_roles_dropped())
    state, problems = _checked(state, problems)
    if through_row and state.analysis and state.settings.row:
        place = tuple(explained_values(state.analysis).items())
        state = replace(state, settings=replace(state.settings, slice=place))
    return state, problems


def _reshapes(before: Settings, after: Settings) -> bool:
    """Whether the sandbox's sample gets other classes or columns, which makes it another table."""
    old, new = Sandbox(before), Sandbox(after)
    return (old.classes, old.columns) != (new.classes, new.columns)


def _decoded(state: State, texts: Mapping[str, str | None], base: Settings, to_step: bool) -> Outcome:
    before, uploads = state.settings, state.uploads
    settings, problems = decode(texts, base)
    if settings.data != before.data:
        uploads = replace(uploads, failed=None)
    try:
        if (step := state.launch.course.step(settings)) and to_step:
            settings = decode(texts, step.settings(settings.reveal, settings))[0]
    except InputError as problem:
        settings = settings.with_defaults(POSITION)
        problems.append(problem)
    outside = state.outside_lesson if in_lesson(before) else before
    return replace(state, settings=settings, outside_lesson=outside, uploads=uploads, notices=()), problems


def _with_rule_kept(state: State, earlier: Analysis, values: Mapping[str, Any]) -> State:
    """After classes were left out or taken back. What the change itself sets is not touched."""
    of_classes = reset_by(Reset.CLASSES)
    classes = checked(state.settings.with_defaults(of_classes), earlier.dataset)[0].classes
    known, rule = earlier.classes, earlier.settings
    # Unless the rule was changed since, a class that comes back gets its own numbers back.
    if state.fullest_rule and set(known) <= set(state.fullest_rule[0]):
        all_classes, full = state.fullest_rule
        if rule.with_values_from(of_classes, full.for_classes(all_classes, known)) == rule:
            known, rule = all_classes, full
    kept, untouched = rule.for_classes(known, classes), [name for name in of_classes if name not in values]
    joined = [name for name in classes if name not in known]
    made_up = (name for name in ("priors", "costs") if joined and name in untouched and getattr(kept, name))
    return replace(
        state,
        settings=state.settings.with_values_from(untouched, kept),
        fullest_rule=(known, rule),
        notices=tuple(Message(f"choice.new_{name}", {"names": joined}) for name in made_up),
    )


def _give_role(state: State, name: str, role: Any) -> Outcome:
    analysis = state.analysis
    is_column = analysis and name in (analysis.dataset.label, *analysis.dataset.names)
    if not (analysis and is_column and role in roles_for(analysis, name)):
        return state, []
    if role not in ("class", "split"):
        return _set(state, change_for_role(analysis, name, role))
    try:
        return prepare(state, {"label": name} if role == "class" else _split_at_median(analysis, name))
    except InputError as refusal:
        return replace(state, notices=(refusal.message,)), []


def _split_at_median(analysis: Analysis, name: str) -> dict[str, str]:
    """The choices that make the class from whether this column is high or low."""
    from bayesviz.datasets.formulas.examples import median_split  # they load the reader
    from bayesviz.datasets.roles import table_of

    if (split := median_split(table_of(analysis.dataset), name)) is None:
        return {}
    return {"compute": "; ".join(filter(None, [analysis.settings.compute, split[1]])), "label": split[0]}


def prepare(state: State, choices: Mapping[str, Any]) -> Outcome:
    """Change the class column or the formulas. Raises InputError if that is refused."""
    if (table := state.dataset) is None or (old := state.in_use) is None:
        return state, []
    wanted = with_formula_renamed(replace(state.settings, **choices), old)
    try:
        if refusal := random_split_problem(Columns(variant(table, wanted.label, wanted.formulas), wanted)):
            raise refusal
    except InputError as problem:
        if problem.code != "no_such_column" or "label" in choices:
            raise
        # The class column's formula was removed, so the class must be guessed again.
        try:
            variant(table, None, wanted.formulas)
        except InputError:
            raise InputError("class_formula", name=old.label) from None
    return _carried_over(replace(state, settings=wanted), old, table)


def _carried_over(state: State, old: Dataset | None, table: Dataset) -> Outcome:
    analysis, lost = carried_over(state.settings, old, table)
    notices = (Message("choice.lost", {"choices": lost}),) if lost else ()
    return _checked(replace(state, settings=analysis.settings, notices=notices), [])


def change_uploads(state: State, changes: Mapping[str, Any]) -> Outcome:
    """For the files that no setting is about, such as new rows."""
    return replace(state, uploads=replace(state.uploads, **changes)), []


def load_file(state: State, source: "Source") -> Outcome:
    """Load a table or a saved classifier. A new version of the present table is read as that was."""
    if is_saved_classifier(source.name, source.content):
        from bayesviz.analysis.saved import read_saved

        try:
            return change_uploads(state, {"saved": (source.name, read_saved(source.content)), "failed": None})
        except InputError as problem:
            return change_uploads(state, {"saved": (source.name, problem.message), "failed": None})
    settings = state.settings
    again = source.read_as(settings.read) if settings.read else source
    if _is_same_table(state, again):
        choices = product((source.label or settings.label, None), (settings.formulas, NO_FORMULAS))
        tried = [again.with_choices(*each) for each in choices]
        source = next((each for each in tried if isinstance(each.dataset, Dataset)), tried[0])
    return use_source(replace(state, uploads=replace(state.uploads, saved=None)), source)


def use_source(state: State, source: "Source") -> Outcome:
    """Make this file the upload. If it cannot be used, the present table stays."""
    if not isinstance(source.dataset, Dataset):
        return change_uploads(state, {"failed": source})
    same, uploads = _is_same_table(state, source), state.uploads.with_table(source)
    before = state.settings if same else replace(state.settings.on_table(UPLOAD), page="data")
    formulas = before.formulas if source.formulas == NO_FORMULAS else source.formulas
    label = source.label or before.label
    settings = replace(before, data=UPLOAD, read=source.reading, label=label, **formulas.as_settings)
    new = replace(
        state, settings=settings, uploads=uploads if same else replace(uploads, others={}), notices=()
    )
    if same and before.read not in ((), source.reading):
        return _carried_over(new, state.in_use, source.dataset)
    return _checked(new, [])


def _is_same_table(state: State, source: "Source") -> bool:
    """Whether the settings were made for this file, or for another version of it."""
    settings, known = state.settings, state.uploads.source
    if settings.data != UPLOAD and (settings.data != SERVED or state.dataset):
        return False
    if names_file(settings, source) or isinstance(source.table, Message):
        return names_file(settings, source)
    if state.dataset is None or known is None or isinstance(known.table, Message):
        # After a reload, only the address tells what the table was.
        return source.has_columns_for(settings.named_columns, settings.formulas)
    names = set(source.table.names)
    if not source.table.has_names:  # all such tables have the same names
        return names == set(known.table.names)
    return 2 * len(names.intersection(known.table.names)) > len(known.table.names)
