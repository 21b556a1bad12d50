"""Read a lesson from its TOML file, and write a step of one. docs/lessons.md describes the format."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl

from bayesviz.core import InputError
from bayesviz.core.covariance import SHAPES
from bayesviz.datasets.bundled import BUNDLED, bundled
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.options import NO_FORMULAS, Formulas, ReadOptions
from bayesviz.lessons.lesson import (
    DISEASE,
    PAGES,
    PARTS,
    Lesson,
    Parameters,
    Step,
    Words,
    check_name,
    nearest,
)
from bayesviz.settings import (
    CONCEALABLE,
    CONTROLS,
    DEFAULTS,
    EXTRAS,
    LAYERS,
    LESSON,
    PLANES,
    SAMPLE,
    SANDBOX_RULE,
    SANDBOX_SETTINGS,
    SCALES,
    SECTIONS,
    SETTING_INFO,
    SHADINGS,
    TABS,
    VIEWS,
    Names,
    Reset,
    Settings,
    as_text,
    decode,
    encode,
    from_address,
    reset_by,
)
from bayesviz.text import LANGUAGES, Message, Translator

if TYPE_CHECKING:
    from bayesviz.datasets.table import Table

FORMAT = 2  # in format 1, formulas did not know the columns' types
MOST_BYTES, MOST_STEPS = 1_000_000, 99
_SHARED_KEYS = ("data", "label", "settings")
_SETTABLE = (*reset_by(Reset.STEP), "page", "lock", "records")
_CHOICES = {
    "covariance": SHAPES,
    "view": VIEWS,
    "plane": PLANES,
    "hide": LAYERS,
    "show": EXTRAS,
    "tab": (*TABS, *SECTIONS),
    "lock": CONTROLS,
    "conceal": CONCEALABLE,
    "shading": SHADINGS,
    "scale": SCALES,
}
_IN_SANDBOX = {**SANDBOX_RULE, "point": "probe"}
# In double quotes, TOML turns the start of \beta, \frac, \rho, \theta or \nu into a control character.
_LOST_BACKSLASH = re.compile(r"[\b\f\r]|\$[^$\n]*\t[a-z]|(?<!\$)\$(?!\$)[^$\n]*\n(u|eq|abla|ot)\b")

_ESCAPES = str.maketrans({"%": "%25", "&": "%26", "+": "%2B"})  # only these, so that names stay readable
_SANDBOX_FIT_SETTINGS = ("covariance", "pooling", "ddof", "shrinkage", "folds", "seed", "sigmas", "scale")


class Tables:
    """A lesson's steps share their tables. The reader loads Arrow, which most lessons do without."""

    def __init__(self) -> None:
        self.table, self.dataset = cache(_table), cache(_dataset)


@contextmanager
def errors_in(path: Path, step: int | None = None) -> Iterator[None]:
    """Add the file's name and the step to any InputError that is raised inside."""
    try:
        yield
    except InputError as cause:
        if step is None:
            raise InputError("in_file", name=path.name, cause=cause) from None
        raise InputError("in_step", name=path.name, step=step, cause=cause) from None


def read_lesson(path: Path, name: int | str) -> Lesson:
    """This checks the format only. loading.py checks the settings and texts against the tables."""
    with errors_in(path):
        file = _contents(path)
        _check_keys(file, ("format", "title", "about", *_SHARED_KEYS, "step"))
        given = file.get("step")
        if not isinstance(given, list) or not 0 < len(given) <= MOST_STEPS:
            raise InputError("lesson_steps", limit=MOST_STEPS)
        title, summary = _words(file, "title") or {LANGUAGES[0]: str(name)}, _words(file, "about")
        shared = _parameters(file, "settings")
    tables = Tables()
    steps = []
    for number, step in enumerate(given, 1):
        with errors_in(path, number):
            steps.append(_step(step, file, shared, path.parent, tables))
    with errors_in(path):
        _check_settings_apply(shared, steps)
    return Lesson(name, title, summary, tuple(steps))


def _contents(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise InputError("lesson_too_large", limit=MOST_BYTES)
        file = tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError("file_unreadable", path=str(path), why=error.strerror) from None
    except UnicodeDecodeError:
        raise InputError("lesson_encoding") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError("lesson_toml", why=str(error)) from None
    if type(version := file.get("format")) is not int or version < 1:
        raise InputError("lesson_format", known=FORMAT)
    if version > FORMAT:
        raise InputError("lesson_newer", found=version, known=FORMAT)
    return file


def _step(step: Any, file: Mapping[str, Any], shared: Parameters, folder: Path, tables: Tables) -> Step:
    if not isinstance(step, dict):
        raise InputError("lesson_steps", limit=MOST_STEPS)
    _check_keys(step, (*PARTS, *_SHARED_KEYS, "reveal"))
    own, reveal = _parameters(step, "settings"), _parameters(step, "reveal")
    owner = step if "data" in step else file
    data, label = _text(owner, "data") or DEFAULTS.data, _text(step, "label") or _text(owner, "label")
    # A step's own `data` overrules the lesson's settings, and a table in its own settings overrules both.
    before = {**shared, **({"data": None} if "data" in step else {}), **own}
    table, cells = None, None
    if before.get("data") is None and data not in BUNDLED:
        cells = tables.table(folder / data, decode(before)[0].read)
    respelt: list[Parameters] = [{}, {}]
    if file["format"] == 1:
        respelt = [_respelt(side, cells, data) for side in (before, {**before, **reveal})]
        written = {name: {**before, **reveal}[name] for name in respelt[0]}
        before, reveal = {**before, **respelt[0]}, {**written, **reveal, **respelt[1]}
    if cells:
        settings = decode(before)[0].with_weight(cells.with_role("count"))
        with errors_in(folder / data):
            table = tables.dataset(cells, before.get("label") or label or settings.label, settings.formulas)
        before["label"] = table.chosen_label
    elif label and before.get("compute"):  # otherwise a bundled table ignores it, as format 1 always did
        before.setdefault("label", label)
    before["data"] = before.get("data") or (LESSON if table else data)
    texts = {part: words for part in PARTS if (words := _words(step, part))}
    after = {**before, **reveal}
    if (group := reveal.get("group")) and not before.get("group"):
        # The step compares the scores without this group and with it, so it must not be the group by default.
        before["drop"] = as_text([*decode(before)[0].drop, group])
    formulas = dict.fromkeys(text for side in respelt for text in side.values())
    warnings = tuple(Message("lessons.respelt", {"formula": text, "format": FORMAT}) for text in formulas)
    made = Step(texts, before, after, table, warnings)
    _check_settings_apply({**own, **reveal}, [made])
    return made


def _check_settings_apply(parameters: Parameters, steps: Sequence[Step]) -> None:
    """The sandbox has settings of its own, and neither it nor a table looks at the other's."""
    sides = [(step.shows(side), step.parameters(side)["data"]) for step in steps for side in (0, 1)]
    for name in (name for name, text in parameters.items() if text is not None):
        if name in _IN_SANDBOX and all(page == "sandbox" for page, _ in sides):
            raise InputError("lesson_of_table", name=name, twin=_IN_SANDBOX[name])
        if name in SANDBOX_SETTINGS and not any(page == "sandbox" or data == SAMPLE for page, data in sides):
            raise InputError("lesson_of_sandbox", name=name)


def _table(path: Path, reading: Names) -> "Table":
    from bayesviz.datasets.reader import read_file

    if not path.exists():
        raise InputError("no_such_table", path=str(path), tables=BUNDLED)
    with errors_in(path):
        options = ReadOptions.of(reading)
        return read_file(
            str(path), replace(options, append=tuple(str(path.parent / each) for each in options.append))
        )


def _dataset(table: "Table", label: str | None, formulas: Formulas) -> Dataset:
    from bayesviz.datasets.roles import build_dataset

    return build_dataset(table, label, formulas)


def _respelt(parameters: Parameters, table: "Table | None", data: str) -> Parameters:
    """The formulas of format 1 that need another spelling to keep their results."""
    formulas, data = decode(parameters)[0].formulas, parameters.get("data") or data
    if formulas == NO_FORMULAS or not (table or data in BUNDLED):
        return {}

    from bayesviz.datasets.formulas.migration import migrated_formulas
    from bayesviz.datasets.roles import table_of

    new = migrated_formulas(table_of(bundled(data)) if data in BUNDLED or not table else table, formulas)
    return {name: text for name, text in new.as_settings.items() if text != getattr(formulas, name)}


def _check_keys(table: Mapping[str, Any], known: Names) -> None:
    for key in table:
        check_name("key", key, known)


def _text(table: Mapping[str, Any], key: str) -> str:
    if not isinstance(text := table.get(key, ""), str):
        raise InputError("lesson_not_text", key=key)
    if _LOST_BACKSLASH.search(text):
        raise InputError("lesson_backslash", key=key)
    return text


def _words(table: Mapping[str, Any], key: str) -> Words | None:
    given = table.get(key)
    if isinstance(given, dict):
        _check_keys(given, LANGUAGES)
        return {language: text for language in given if (text := _text(given, language))} or None
    return {LANGUAGES[0]: text} if (text := _text(table, key)) else None


def _parameters(table: Mapping[str, Any], key: str) -> Parameters:
    pairs = parse_qsl(_text(table, key).strip().removeprefix("?"), keep_blank_values=True)
    parameters = from_address({name.strip(): text for name, text in pairs})
    for name in parameters:
        if name in SETTING_INFO and name not in _SETTABLE:
            raise InputError("lesson_not_settable", name=name)
        check_name("setting", name, _SETTABLE)
    for name, options in (("page", PAGES), ("data", (*BUNDLED, SAMPLE))):
        if (value := parameters.get(name)) is not None and value not in options:
            raise InputError(
                f"lesson_{name}", name=value[:60], nearest=nearest(value, options), names=options
            )
    for problem in decode(parameters)[1]:
        words = _CHOICES.get(problem.fields["name"], ())
        wrong = next((word for word in problem.fields["value"].split(",") if word not in words), "")
        raise InputError("with_nearest", cause=problem, nearest=nearest(wrong, words)) if words else problem
    return parameters


def step_toml(settings: Settings, shows: str, dataset: Dataset | None, t: Translator) -> str:
    """`shows` is the page, or in a lesson what its step shows."""
    given, keys = encode(settings), {}
    if shows == DISEASE:
        parameters = {name: as_text(getattr(settings, name)) for name in ("prevalence", "records")}
    elif shows == "sandbox" or dataset is None:
        parameters = {"page": "sandbox"} | {
            name: given[name] for name in (*SANDBOX_SETTINGS, *_SANDBOX_FIT_SETTINGS) if name in given
        }
    else:
        unwanted = {"data", "read", "prevalence", *(() if settings.data == SAMPLE else SANDBOX_SETTINGS)}
        parameters = {"page": shows} if shows in PAGES[1:] else {}
        parameters |= {
            name: given[name] for name in reset_by(Reset.STEP) if name in given and name not in unwanted
        }
        if settings.data == SAMPLE:
            parameters["data"] = SAMPLE
        else:
            keys = {"data": dataset.name}
        if not dataset.bundled:
            keys["label"] = parameters.pop("label", dataset.label)
        if reading := [each for each in settings.read if not each.startswith("file:")]:
            parameters["read"] = as_text(reading)
    query = "&".join(f"{name}={text.translate(_ESCAPES)}" for name, text in parameters.items())
    lines = {**keys, "settings": query, "text": t("share.step_text"), "question": t("share.step_question")}
    return "[[step]]\n" + "".join(
        f"{key} = {json.dumps(text, ensure_ascii=False)}\n" for key, text in lines.items()
    )
