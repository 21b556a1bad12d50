"""From the words and flags of a command to a table and its settings."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import caveats
from bayesviz.analysis.checks import checked
from bayesviz.analysis.fixes import Fix, suggested_fixes, suggested_split
from bayesviz.analysis.rows import Rows
from bayesviz.analysis.scored_rows import ScoredRows
from bayesviz.analysis.scores import Evaluation, held_out_or_training
from bayesviz.analysis.selection import selection_job
from bayesviz.cli.arguments import Request
from bayesviz.cli.console import busy, print_caveats, print_notes, wait_for
from bayesviz.core import InputError
from bayesviz.core.decision import Rule
from bayesviz.datasets.bundled import BUNDLED, bundled_named
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.options import SINGLE_OPTIONS, ReadOptions, is_saved_classifier
from bayesviz.render.reproduce import as_flag, flag_of
from bayesviz.settings import DEFAULTS, RULE, SERVED, SETTING_INFO, Settings, decode, names_in
from bayesviz.text import Message, Translator

if TYPE_CHECKING:
    from bayesviz.analysis.classification import Pipeline
    from bayesviz.datasets.table import Table

# Errors that the flags for reading a second file, such as --new-separator, may fix.
READING_ERRORS = ("decimal_unclear", "not_text", "long_row", "no_matching_columns")
SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "\\t": "tab", " ": "space", "|": "pipe"}


def open_analysis(request: Request, t: Translator) -> Analysis:
    settings, problems = decode(request.parameters)
    if problems:
        raise problems[0]
    _read_options(request)  # an unusable flag is refused even where no file is read
    with busy("reading", t):
        dataset = _dataset(request, request.words[0] if request.words else DEFAULTS.data, settings)
    analysis, problems = checked(replace(settings, data=dataset.name if dataset.bundled else SERVED), dataset)
    print_notes(analysis.columns.notes(analysis.features), t, dataset.name)
    if problems:
        raise problems[0]
    unused = [name for name in analysis.settings.log if name not in analysis.features]
    idle = [Message("cli.log_unused", {"name": name}) for name in unused]
    print_notes([*analysis.columns.overruled(settings.features), *idle], t, dataset.name)
    if unknown := analysis.unknown_class:
        print_notes([Message("cli.unknown_class", {"name": unknown, "flag": as_flag("omit", [unknown])})], t)
    return analysis


def print_group_advice(analysis: Analysis, rows: Rows, t: Translator) -> None:
    """The flags that say whether the rows are independent, where that was guessed or is in doubt."""
    if column := rows.scheme.default_group:
        note = Message("scheme.by_default", {"column": column})
        print_notes([Message("cli.default_group", {"note": note, "drop": as_flag("drop", [column])})], t)
    elif column := analysis.columns.suggested_group:
        flags = {"flag": as_flag("group", column), "drop": as_flag("drop", [column])}
        print_notes([Message("cli.try_group", {"column": column, **flags})], t)


def open_scored(request: Request, t: Translator, shows_caveats: bool = False) -> Analysis:
    """For a command that shows or saves the held-out score. It says if its own text has the caveats."""
    analysis = open_fitted(request, t)
    if job := selection_job(analysis):
        wait_for(job, "after_selection", t)
    print_caveats(caveats(analysis, [held_out_or_training(analysis)]), t, shows_caveats)
    print_group_advice(analysis, analysis.fit.rows, t)
    return analysis


def score_test(request: Request, analysis: Analysis, t: Translator, shows_caveats: bool) -> Evaluation:
    """The score on the table that --test names, or else on the fitted table's own test rows."""
    path = request.flags.get("test")
    with about_file(path, second=True) if path is not None else nullcontext():
        with busy("reading", t):
            rows = ScoredRows("test", None if path is None else open_table(request, path, second=True))
        wait_for(_held := rows.job(analysis), "testing", t)  # its result lives only while it is held
        evaluation = rows.evaluate(analysis)
    print_notes(evaluation.notes, t, rows.table.name if rows.table else None)
    print_caveats(evaluation.caveats, t, beside_scores=shows_caveats)
    return evaluation


def open_fitted(request: Request, t: Translator) -> Analysis:
    """If the model cannot be fitted, the error names the flags that would fix it."""
    analysis = open_analysis(request, t)
    try:
        print_notes(analysis.complete_rows(analysis.features).notes, t)
        wait_for(analysis.fitting, "fit", t)
        _ = analysis.fit
    except InputError as cause:
        with busy("fixes", t):
            flags = suggested_flags(analysis, t)
        if flags:
            raise InputError("fixable", cause=cause, flags=flags) from None
        raise
    return analysis


def open_classifier(request: Request, t: Translator) -> tuple["Pipeline", Rule]:
    """Load a saved classifier, whose rule the flags may override, or else fit a table."""
    from bayesviz.analysis.classification import pipeline_of
    from bayesviz.analysis.saved import MOST_BYTES, read_saved
    from bayesviz.render.classification import saved_sentences

    path, new = request.words[:2]
    if is_classifier_file(new):
        raise InputError("classify_words")
    if not is_classifier_file(path):
        analysis = open_fitted(request, t)
        return pipeline_of(analysis), analysis.rule
    settings, problems = decode(request.parameters)
    if problems:
        raise problems[0]
    for name in request.parameters:
        if name == "append" or (name in SETTING_INFO and SETTING_INFO[name].part != RULE and name != "lang"):
            raise InputError("already_fitted", flag=flag_of(name))
    with about_file(path):
        saved = read_saved(_start_of(path, MOST_BYTES + 1))
    given = settings.rule_for(saved.pipeline.classifier.counts)
    if changed := {name: getattr(given, name) for name in vars(given) if name in request.parameters}:
        # One kind of rejection replaces the other.
        if given.reject is not None or given.reject_cost is not None:
            changed |= {"reject": given.reject, "reject_cost": given.reject_cost}
        saved = replace(saved, rule=replace(saved.rule, **changed), held_out=None)
    about = t.sentences(saved_sentences(saved, t))
    print_notes([Message("cli.in_file", {"name": os.path.basename(path), "text": about})], t)
    return saved.pipeline, saved.rule


def is_classifier_file(path: str) -> bool:
    return is_saved_classifier(path, _start_of(path, 100))


def _start_of(path: str, count: int) -> bytes:
    """The first bytes of a regular file, or none. A pipe can be read only once, so it is not read here."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as stream:
            return stream.read(count)
    return b""


def open_table(request: Request, path: str, second: bool = False) -> "Table":
    # The reader loads Arrow, which a bundled table does not need.
    from bayesviz.datasets.reader import read_file

    return read_file(path, _read_options(request, second))


@contextmanager
def about_file(path: str, second: bool = False) -> Iterator[None]:
    """Add the file's name to an error, since a command can read two files."""
    try:
        yield
    except InputError as cause:
        if "path" in cause.fields or cause.code == "in_file":
            raise
        code = "in_second_file" if second and cause.code in READING_ERRORS else "in_file"
        raise InputError(code, name=os.path.basename(path), cause=cause) from None


def _dataset(request: Request, data: str, settings: Settings) -> Dataset:
    if data in BUNDLED or not os.path.exists(data):
        if "append" in request.flags and data in BUNDLED:
            raise InputError("append_to_bundled", name=data)
        return bundled_named(data)

    from bayesviz.datasets.roles import build_dataset

    with about_file(data):
        table = open_table(request, data)
        formulas = settings.with_weight(table.with_role("count")).formulas
        try:
            return build_dataset(table, settings.label, formulas)
        except InputError as cause:
            if cause.code != "measured_class":
                raise
            flags = _split_flags(cause.fields["name"], cause.fields["formula"])
            raise InputError("fixable", cause=cause, flags=flags) from None


def _read_options(request: Request, second: bool = False) -> ReadOptions:
    flags = dict(request.flags)
    if second:
        flags |= {
            name.removeprefix("new-"): value for name, value in flags.items() if name.startswith("new-")
        }
    if (separator := flags.get("separator")) in SEPARATOR_NAMES:
        flags["separator"] = SEPARATOR_NAMES[separator]
    header = True if "header" in flags else False if "no-header" in flags else None
    single: dict[str, Any] = {name: flags.get(name.replace("_", "-")) for name in SINGLE_OPTIONS}
    sheets = request.repeats.get("new-sheet" if second and "new-sheet" in flags else "sheet", ())
    appended = () if second else request.repeats.get("append", ())
    names = names_in(flags.get("names", ""), "names")
    return ReadOptions(header, **single, sheet=tuple(sheets), names=names, append=tuple(appended))


def suggested_flags(analysis: Analysis, t: Translator) -> str:
    """The suggested fixes, as flags to add to the command. Empty if no fix was found."""
    fixes = [fix for fix in suggested_fixes(analysis) if None not in fix.change.values()]
    fixes = [fix for fix in fixes if fix.held_out] or fixes  # prefer those that give a held-out score
    flags = [_as_flags(fix, analysis) for fix in fixes]
    if split := suggested_split(analysis):
        flags.append(_split_flags(*split))
    return t("cli.or").join(flags)


def _split_flags(name: str, formula: str) -> str:
    return f"{as_flag('compute', formula)} {as_flag('label', name)}"


def _as_flags(fix: Fix, analysis: Analysis) -> str:
    flags = {name: as_flag(name, value) for name, value in fix.change.items()}
    if kept := fix.change.get("features"):
        dropped = [name for name in analysis.features if name not in kept]
        comes_back = {*analysis.settings.category, *analysis.settings.indicator}.intersection(dropped)
        flags["features"] = min(
            [as_flag("drop", dropped), *([] if comes_back else [flags["features"]])], key=len
        )
    return " ".join(flags.values())


def check_not_the_table(path: str, request: Request, analysis: Analysis) -> None:
    tables = [] if analysis.dataset.bundled else [request.words[0], *request.repeats.get("append", ())]
    tables += request.repeats.get("test", ())
    if os.path.exists(path) and any(os.path.samefile(path, each) for each in tables):
        raise InputError("export_over_table", path=path)
