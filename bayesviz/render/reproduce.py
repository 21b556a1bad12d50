"""The present result as a command line, or as a short script that uses only public names."""

import os
import re
import shlex
from contextlib import suppress
from dataclasses import replace
from textwrap import wrap

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import selection_caveat, table_caveats
from bayesviz.core import InputError
from bayesviz.core.arrays import Ints
from bayesviz.datasets.bundled import BUNDLED
from bayesviz.datasets.names import unique_names
from bayesviz.render.csv_files import csv_text
from bayesviz.settings import SETTING_INFO, as_text, encode
from bayesviz.text import Translator

TABLE_FILE = "table.csv"
TEST_FOLD = -1
ALWAYS_WRITTEN = ("covariance", "pooling", "ddof")
COUNTED = '''\
def counted(fitted, new):
    """The sum of log P(level | class) for the new rows, from the counts among the fitted ones."""
    total = np.zeros((new.sum(), len(priors)))
    for column in levels.T:
        seen = np.unique(column[fitted])
        for level in seen:
            counts = np.bincount(y[fitted & (column == level)], minlength=len(priors))
            share = (counts + smoothing) / (np.bincount(y[fitted]) + smoothing * len(seen))
            total[column[new] == level] += np.log(share)
    return total'''


def flag_of(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def shell_word(text: str) -> str:
    """Double quotes are the only ones that both cmd.exe and a Unix shell understand."""
    if re.fullmatch(r"[\w@%+=:,./-]+", text):
        return text
    if os.name != "nt" and re.search(r"[$`\\]|!(?!=)", text):  # Unix would expand these within double quotes
        return shlex.quote(text)
    return '"' + text.replace('"', '\\"') + '"'


def as_flag(name: str, value: object) -> str:
    text = as_text(value)
    return f"{flag_of(name)}{'=' if text.startswith('-') else ' '}{shell_word(text)}"


def command_for(command: str, analysis: Analysis) -> str | None:
    """The command line that makes the same classifier. None if its table is no file and not bundled."""
    dataset, table = analysis.dataset, analysis.dataset.table
    options = table.overruled if table else None  # only a file has them
    settings = replace(analysis.settings, label=dataset.label) if options else analysis.settings
    if settings.searched == analysis.search_text(analysis.columns.default_features):
        settings = replace(settings, searched=None)
    if settings.picked and settings.picked == settings.features:  # that flag says both
        settings = replace(settings, features=None)
    if dataset.weight in settings.drop:  # that flag says that no column is the count
        settings = replace(settings, count=settings.count or None)
    flags = [as_flag(name, text) for name, text in encode(settings).items() if SETTING_INFO[name].flag]
    if options:
        flags += [as_flag(*each) for each in replace(options, header=None, names=()).chosen]
        flags += [as_flag("names", options.names)] if options.names else []
        flags += {True: ["--header"], False: ["--no-header"], None: []}[options.header]
        name = (
            f"./{dataset.name}" if dataset.name in BUNDLED or dataset.name.startswith("-") else dataset.name
        )
    elif (name := dataset.name) not in BUNDLED:
        return None
    return " ".join(["bayesviz", command, shell_word(name), *flags])


def script(analysis: Analysis) -> str:
    """The script reads the file from `rows_csv`, so it need not repeat the table reader's guesses."""
    parts = ["\n".join(_preamble(analysis)), _correct(analysis), *[COUNTED] * bool(analysis.categories)]
    return "\n\n\n".join([*parts, "\n".join(_scores(analysis))]) + "\n"


def _has_folds(analysis: Analysis) -> bool:
    """Whether the table has a column of folds. Plain leave-one-out of measurements needs none."""
    return bool(
        analysis.fit.rows.scheme.kind != "leave_one_out"
        or analysis.categories
        or analysis.settings.test_where
    )


def _preamble(analysis: Analysis) -> list[str]:
    settings, rule, d = analysis.settings, analysis.rule, len(analysis.measured)
    logged = [at for at, name in enumerate(analysis.measured) if analysis.columns.kind(name) == "logged"]
    recipe = {name: value for name, value in vars(settings.recipe).items() if value or name in ALWAYS_WRITTEN}
    about_folds = "rows of one fold are held out together" + f"; {TEST_FOLD} is a test row" * bool(
        settings.test_where
    )
    lines = {
        f"X = table.iloc[:, :{d}].to_numpy(float, copy=True)": d,
        f"X[:, {logged}] = np.log(X[:, {logged}])": logged,
        f"levels = table.iloc[:, {d}:-2].to_numpy(float)  # the categories, numbered": analysis.categories,
        f"fold = table.iloc[:, -2].to_numpy()  # {about_folds}": _has_folds(analysis),
        f"y = table.iloc[:, -1].to_numpy()  # {dict(enumerate(analysis.classes))!r}": True,
        f"recipe = {recipe}": d,
        f"smoothing = {settings.smoothing}": analysis.categories,
        f"priors = np.array({list(settings.priors or analysis.fit.classifier.counts.tolist())})": True,
        f"costs = np.array({rule.cost_matrix.tolist()})": rule.has_costs,
    }
    imports = ["import numpy as np", "import pandas as pd", *["from bayesviz import core"] * bool(d)]
    applied = [
        f"# Already applied to the table: {name} {text!r}"
        for name, text in settings.formulas.as_settings.items()
        if text
    ]
    reading = f'table = pd.read_csv("{TABLE_FILE}")'
    return [*imports, "", *applied, reading, *(line for line in lines if lines[line])]


def _correct(analysis: Analysis) -> str:
    rule = analysis.rule
    decide = "posterior.argmax(axis=1)" if rule.costs is None else "(posterior @ costs).argmin(axis=1)"
    lines = [f"decisions = {decide}"]
    if rule.rejects:
        unsure = f"posterior.max(axis=1) < {rule.reject}"
        if rule.reject_cost is not None:
            unsure = f"(posterior @ costs).min(axis=1) > {rule.reject_cost}"
        lines.append(f"decisions[{unsure}] = -1  # undecided")
    lines.append('print(name, np.sum(decisions == truth), "of", len(truth))')
    if rule.rejects:
        lines.append('print("  undecided", np.sum(decisions < 0))')
    if rule.has_costs:
        each = "costs[truth, decisions]"
        each = f"np.where(decisions < 0, {rule.reject_cost or 0}, {each})" if rule.rejects else each
        lines.append(f'print("  total cost", {each}.sum())')
    return """\
def report(name, log_likelihood, truth):
    with np.errstate(divide="ignore"):
        joint = log_likelihood + np.log(priors)
    posterior = np.exp(joint - joint.max(axis=1, keepdims=True))
    posterior /= posterior.sum(axis=1, keepdims=True)
    """ + "\n    ".join(lines)


def _scores(analysis: Analysis) -> list[str]:
    single = analysis.fit.rows.scheme.kind == "leave_one_out"
    gaussian = analysis.measured
    categories = analysis.categories
    of = "[train]" if categories or analysis.settings.test_where else ""

    def likelihood(rows: str, chosen: str) -> str:
        terms = {f"model.log_likelihood(X{chosen})": gaussian, f"counted(train, {rows})": categories}
        return " + ".join(term for term in terms if terms[term])

    held_out = f"core.leave_one_out(X{of}, y{of}, **recipe{'' if single else f', groups=fold{of}'})"
    lines = {
        f"train = fold != {TEST_FOLD}": of,
        f"model = core.fit(X{of}, y{of}, **recipe)": gaussian,
        f'report("training", {likelihood("train", of)}, y{of})': True,
        f"held_out = {held_out if gaussian else 'np.zeros((train.sum(), len(priors)))'}": analysis.held_out,
        "for out in (fold == each for each in np.unique(fold[train])):\n"
        "    held_out[out[train]] += counted(train & ~out, out)": analysis.held_out and categories,
        f'report("{"leave-one-out" if single else "held out"}", held_out, y{of})': analysis.held_out,
        f'report("test", {likelihood("~train", "[~train]")}, y[~train])': len(_test_rows(analysis)),
    }
    warnings = [selection_caveat(analysis, waits=False), *table_caveats(analysis, analysis.fit.rows)]
    comments = (
        f"# {line}"
        for each in filter(None, warnings)
        for line in wrap(Translator(flags=False).say(each), 100)
    )
    return [*comments, *(line for line in lines if lines[line])]


def _test_rows(analysis: Analysis) -> Ints:
    """The numbers of the test rows that are scored."""
    if analysis.settings.test_where:
        from bayesviz.analysis.scored_rows import TEST_ROWS  # it loads the table reader

        with suppress(InputError):
            return TEST_ROWS.evaluate(analysis).numbers
    return np.empty(0, dtype=np.intp)


def rows_csv(analysis: Analysis) -> str:
    """The rows and features in use, in their own units, with each level and class as its number."""
    rows, names, tests = analysis.fit.rows, (*analysis.measured, *analysis.categories), _test_rows(analysis)
    used = np.append(rows.numbers, tests) - 1
    last = (
        {"fold": np.append(rows.scheme.folds.numbers, np.full(len(tests), TEST_FOLD))}
        if _has_folds(analysis)
        else {}
    )
    whole = np.column_stack([*last.values(), analysis.codes[used]])
    cells = zip(analysis.columns.values(names)[used].tolist(), whole.tolist(), strict=True)
    return csv_text(unique_names([*names, *last, analysis.dataset.label]), ([*a, *b] for a, b in cells))
