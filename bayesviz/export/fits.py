"""A table's recorded answers. The file looks them up, and fits nothing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import numpy as np
from markupsafe import Markup

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import estimate_caveat, table_caveats
from bayesviz.analysis.ranking import nested_is_quick, nested_job, ranking_job
from bayesviz.chart.board import space_record
from bayesviz.chart.fit import column_record, fit_words, model_record, row_order, rows_record, table_record
from bayesviz.chart.records import Column, RowsRecord
from bayesviz.core import InputError
from bayesviz.core.arrays import Ints
from bayesviz.export.records import RecordedFit, RecordedRanking, RecordedTable
from bayesviz.render.captions import caption_of
from bayesviz.render.markup import heading, note, tag, warning
from bayesviz.render.names import class_styles, feature_label, model_title
from bayesviz.render.numbers import number
from bayesviz.render.ranking import estimate_paragraph, nested_sentences, ranking_html
from bayesviz.render.theme import Packed, packed
from bayesviz.settings import FIT, RULE, Names, encode
from bayesviz.text import LANGUAGES, Message, Translator

FEW_ROWS = 100
# A file cannot follow an error's advice, such as to add rows or to use shrinkage.
TRANSLATORS = [Translator(language, flags=False, advice=False) for language in LANGUAGES]
T = TypeVar("T")


def in_each_language(record: Callable[[Translator], T]) -> dict[str, T]:
    return {t.language: record(t) for t in TRANSLATORS}


class TableRecorder:
    """Records a table in each language, and then its fits and rankings. What those share is made once."""

    def __init__(self, analysis: Analysis, tickable: Names, selection: Message | None) -> None:
        """`selection` is the caveat of the search that picked the ticked features, if one did."""
        self.tables = in_each_language(lambda t: _about(analysis, tickable, selection, t))
        self._shared = in_each_language(lambda t: table_record(analysis, t))
        self._columns: dict[str, dict[str, Column]] = {}
        self._rows: dict[Names, tuple[Ints, RowsRecord]] = {}

    def add_fit(self, analysis: Analysis, exact: bool = True) -> None:
        """Unless it is to be `exact`, the held-out log-likelihoods may get fewer digits."""
        for language, fit in self._recorded(analysis, exact).items():
            self.tables[language]["fits"].append(fit)

    def add_ranking(
        self, analysis: Analysis, candidates: Names, most: int | None, earlier: Message | None
    ) -> None:
        for t in TRANSLATORS:
            self.tables[t.language]["rankings"].append(_ranking(analysis, candidates, most, earlier, t))

    def _recorded(self, analysis: Analysis, exact: bool) -> dict[str, RecordedFit]:
        features = analysis.features
        settings = encode(replace(analysis.settings.only(FIT), features=features))
        try:
            fit = analysis.fit
        except InputError as problem:
            why = problem.message
            said = in_each_language(lambda t: t.sentences([t.say(why), t("export.choose_other")]))
            return {each: {"settings": settings, "fit": None, "problem": said[each]} for each in LANGUAGES}
        if features not in self._rows:
            order = row_order(fit)
            self._rows[features] = order, rows_record(analysis, order)
        order, rows = self._rows[features]
        model = model_record(analysis, features, rows["fisher"])
        model["heldOut"] = _held_out(analysis, order, exact)
        columns = [self._column(analysis, name) for name in features]
        return {
            t.language: {
                "settings": settings,
                "fit": {
                    "table": self._shared[t.language],
                    "columns": [each[t.language] for each in columns],
                    "rows": rows,
                    "model": model,
                    "words": fit_words(analysis, t),
                },
                "problem": None,
            }
            for t in TRANSLATORS
        }

    def _column(self, analysis: Analysis, name: str) -> dict[str, Column]:
        if name not in self._columns:
            values = analysis.columns.values((name,))
            self._columns[name] = in_each_language(lambda t: column_record(analysis, name, values, t))
        return self._columns[name]


def _about(analysis: Analysis, tickable: Names, selection: Message | None, t: Translator) -> RecordedTable:
    settings, figure = encode(analysis.settings), space_record(analysis, t)
    return {
        "names": analysis.dataset.names,
        "usual": analysis.columns.default_features,
        "tickable": [(name, feature_label(analysis.columns, name, t)) for name in tickable],
        "classCount": len(analysis.classes),
        "truth": packed(analysis.codes, "i1"),
        "fits": [],
        "rankings": [],
        "figure3d": figure and {"settings": settings, "figure": figure},
        "pick": {"settings": settings, "selection": t.say(selection)} if selection else None,
    }


def _held_out(analysis: Analysis, order: Ints, exact: bool) -> Packed | None:
    """These are most of a file. They serve only to decide, and for that seven digits of their differences do.

    Categories and small tables give exact ties, which rounding would break. So they keep every digit.
    """
    if (found := analysis.fit.held_out) is None:
        return None
    if exact or analysis.categories or len(found) <= FEW_ROWS:
        return packed(found[order])
    differences = found - found.max(axis=1, keepdims=True)
    return packed(np.maximum(differences[order], np.finfo(np.float32).min), "f4")


def _ranking(
    analysis: Analysis, candidates: Names, most: int | None, earlier: Message | None, t: Translator
) -> RecordedRanking:
    """The ranking under the present priors and costs. The browser cannot rank for others.

    `earlier` is the caveat of a search that picked the candidates themselves.
    """
    parts, picked = [heading(t("subsets.title_subsets", model=model_title(analysis, t)))], earlier
    every = set(analysis.candidates)
    if partial := not every <= set(candidates):
        parts.append(warning(t("export.part_ranked", count=len(candidates), total=len(every))))
    try:
        ranked = ranking_job(analysis, candidates).result()
    except InputError as problem:
        parts.append(warning(t.say(problem.message)))
    else:
        priors = zip(class_styles(analysis, t), ranked.rule.priors.tolist(), strict=True)
        rule = t("saved.priors", priors=[f"{name} {number(prior, 3)}" for name, prior in priors])
        caption = caption_of(analysis, [rule], t)
        parts.append(note(t.sentences(filter(None, [caption.text, caption.details]))))
        parts += (warning(t.say(each)) for each in table_caveats(analysis, ranked.table))
        if len(ranked) > 1:
            expected = tag("p", t.say(earlier) if earlier else t("export.optimistic"))
            # A search among features that all the rows chose cannot be judged by repeating it alone.
            if nested_is_quick(ranked) and not (partial or earlier):
                job = nested_job(analysis, candidates)
                expected = estimate_paragraph(nested_sentences(ranked, job, t), t)
                with suppress(InputError):
                    picked = estimate_caveat(job.result().score)
            parts.append(tag("div", expected, class_="st-key-selection"))
        parts += ranking_html(analysis, ranked, list(ranked.top(most)), t)
    return {
        "settings": encode(analysis.settings.only(FIT, RULE)),
        "html": str(Markup().join(parts)),
        "searched": analysis.search_text(candidates),
        "selection": t.say(picked or estimate_caveat(None)),
    }
