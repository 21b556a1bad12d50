"""A classifier in a JSON file. docs/report.md describes the formats, which must stay readable."""

import hashlib
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import held_out_caveats
from bayesviz.analysis.classification import Pipeline, pipeline_of
from bayesviz.analysis.scores import held_out_or_training
from bayesviz.core import InputError
from bayesviz.core.categories import LevelTable
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.classifier import Classifier
from bayesviz.core.decision import Rule
from bayesviz.core.fast.gaussians import gaussians_with
from bayesviz.core.gaussian import Gaussian
from bayesviz.datasets.column import ColumnType, Kind
from bayesviz.datasets.formulas.migration import migrated
from bayesviz.datasets.formulas.syntax import MOST_FORMULAS
from bayesviz.datasets.new_rows import Schema
from bayesviz.datasets.options import DATE_ORDERS, MAX_BYTES, MAX_CLASSES, MEGABYTE
from bayesviz.datasets.prepared import ComputedColumn
from bayesviz.settings import Settings, as_text, decode
from bayesviz.text import LANGUAGES, Message, Translator

FORMAT, FORMAT_KEY = 3, "bayesviz_classifier"
KEYS = {
    *(FORMAT_KEY, "table", "classes", "counts", "features", "fit", "means", "variances", "covariances"),
    *("priors", "costs", "reject", "held_out"),
}
NEWER_KEYS = {"computed", "reject_cost"}  # since format 2
BYTES_PER_NUMBER = 22  # in the file, roughly
MOST_NUMBERS, MOST_BYTES = 4_000_000, 128 * MEGABYTE
OF_FIT = ("covariance", "pooling", "ddof", "shrinkage", "smoothing")
TABLE_LISTS = ("classes", "names", "columns", "default_features", "class_like")
KINDS = ("measurement", "logged", "indicator", "category")

Contents = dict[str, Any]


@dataclass(frozen=True)
class SavedScore:
    correct: int
    rejected: int
    rows: int
    how: Message
    caveats: dict[str, tuple[str, ...]]  # sentences, by language


@dataclass(frozen=True, eq=False)
class SavedClassifier:
    table: str  # the name of the table that it was fitted to
    settings: Settings  # only the options of the fit are set
    pipeline: Pipeline
    rule: Rule
    held_out: SavedScore | None


def check_savable(analysis: Analysis) -> list[Message]:
    """Raises InputError if the file would be too large. Returns what its owner should be warned of."""
    d, K = len(analysis.measured), 1 if analysis.settings.pooling == 1 else len(analysis.classes)
    numbers = K * d * d if analysis.settings.covariance == "full" else K * d
    if numbers > MOST_NUMBERS:
        raise InputError("classifier_too_large", limit=MOST_NUMBERS)
    warnings = []
    if numbers * BYTES_PER_NUMBER > MAX_BYTES:
        warnings.append(Message("saved.too_large_to_upload", {"limit": MAX_BYTES // MEGABYTE}))
    if lone := [name for name, count in zip(analysis.classes, analysis.counts, strict=True) if count == 1]:
        warnings.append(Message("saved.lone_rows", {"names": lone}))
    return warnings


def saved_text(analysis: Analysis) -> str:
    check_savable(analysis)
    pipeline, rule, classifier = pipeline_of(analysis), analysis.rule, analysis.fit.classifier
    diagonal = analysis.settings.covariance != "full" and bool(analysis.measured)
    distinct = classifier.gaussians[:1] if analysis.settings.pooling == 1 else classifier.gaussians
    covariances = [(each.variances if diagonal else each.covariance).tolist() for each in distinct]
    features = [_feature(pipeline, at) for at in range(len(pipeline.kinds))]
    levels = {each["name"]: each["levels"] for each in features if "levels" in each}
    schema = dict(vars(pipeline.schema.only_for(pipeline.features, pipeline.classes, levels)))
    types = schema.pop("types")
    computed = [
        {**vars(each), "inputs": {name: _type_record(kind) for name, kind in each.inputs.items()}}
        for each in schema.pop("computed")
    ]
    dimensions = {"dimensions": analysis.dimensions} if analysis.dimensions else {}
    contents = {
        FORMAT_KEY: FORMAT,
        "table": {"name": analysis.dataset.name, **schema},
        "computed": computed,
        "classes": pipeline.classes,
        "counts": classifier.counts.tolist(),
        "features": [{**each, "type": _type_record(types[each["name"]])} for each in features],
        "fit": {name: getattr(analysis.settings, name) for name in OF_FIT} | dimensions,
        "means": classifier.means.tolist(),
        "variances" if diagonal else "covariances": covariances,
        "priors": rule.priors.tolist(),
        "costs": None if rule.costs is None else rule.costs.tolist(),
        "reject": rule.reject,
        "reject_cost": rule.reject_cost,
        "held_out": _held_out(analysis),
    }
    lines = (
        f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in {**contents, "checksum": _checksum(contents)}.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _feature(pipeline: Pipeline, at: int) -> Contents:
    name, table = pipeline.features[at], pipeline.classifier.tables.get(at)
    feature: Contents = {"name": name, "role": pipeline.kinds[name]}
    if table:  # without the levels that only unused rows have
        feature["levels"] = [pipeline.levels[name][level] for level in table.levels]
        feature["counts"] = table.counts.astype(int).tolist()
    elif name in pipeline.levels:
        feature["levels"] = pipeline.levels[name]
    return feature


def _type_record(kind: ColumnType) -> Contents:
    return {name: value for name, value in vars(kind).items() if value}


def _held_out(analysis: Analysis) -> Contents | None:
    if (score := analysis.held_out) is None:
        return None
    scheme = analysis.fit.rows.scheme
    counts = {name: getattr(score, name) for name in ("rows", "correct", "rejected", "cost")}
    warnings = held_out_caveats(analysis)
    said = {language: list(map(Translator(language, flags=False).say, warnings)) for language in LANGUAGES}
    how = {"scheme": scheme.kind, "folds": scheme.count, "group": scheme.column}
    return {**how, **counts, "interval": held_out_or_training(analysis).interval, "caveats": said}


def _checksum(contents: Contents) -> str:
    """A checksum of the values and not of the text, so that another program may reformat the file."""
    plain = json.loads(json.dumps(contents), parse_int=float)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:16]


def read_saved(content: bytes) -> SavedClassifier:
    if len(content) > MOST_BYTES:
        raise InputError("file_too_large", limit=MOST_BYTES // MEGABYTE)
    try:
        contents = json.loads(content)
        version = contents[FORMAT_KEY] if FORMAT_KEY in contents else None  # noqa: SIM401 (it may be a list)
        if version is not None and version <= FORMAT and contents.pop("checksum") == _checksum(contents):
            _require(contents.keys() <= (KEYS | NEWER_KEYS if version > 1 else KEYS))
            return _restored(contents)
        if version is None:
            code = "no_classifier"
        else:
            code = "classifier_newer" if version > FORMAT else "classifier_damaged"
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        code, version = "classifier_damaged", None
    raise InputError(code, found=version, known=FORMAT)


def _require(holds: object) -> None:
    if not holds:
        raise ValueError


def _texts(values: Any) -> tuple[str, ...]:
    _require(isinstance(values, list) and all(isinstance(each, str) for each in values))
    return tuple(values)


def _restored(contents: Contents) -> SavedClassifier:
    """Raises a built-in error, such as ValueError, if the contents are inconsistent."""
    classes, features, table = _texts(contents["classes"]), contents["features"], contents["table"]
    K, kinds = len(classes), {str(each["name"]): each["role"] for each in features}
    _require(2 <= K <= MAX_CLASSES and 0 < len(kinds) == len(features) and set(kinds.values()) <= set(KINDS))
    _require(contents["fit"].keys() - {"dimensions"} == set(OF_FIT))
    settings, problems = decode({name: as_text(value) for name, value in contents["fit"].items()})
    levels = {each["name"]: _texts(each["levels"]) for each in features if each["role"] in KINDS[2:]}
    tables = {}
    for at, each in enumerate(features):
        if each["role"] == "category":
            counts = np.array(each["counts"], dtype=np.intp).reshape(K, len(each["levels"]))
            seen = np.flatnonzero(counts.any(axis=0))
            _require(counts.min() >= 0)
            tables[at] = LevelTable(seen, counts[:, seen], settings.smoothing)
    lists: Contents = {name: _texts(table[name]) for name in TABLE_LISTS}
    is_typed = contents[FORMAT_KEY] > 2
    records = contents.get("computed", [])
    computed = tuple(_computed_column(each if is_typed else _typed(each)) for each in records)
    types = {each["name"]: _column_type(each["type"]) for each in features if is_typed}
    schema = Schema(
        str(table["label"]), bundled=bool(table["bundled"]), computed=computed, types=types, **lists
    )
    _require(not problems and len(computed) <= MOST_FORMULAS and set(classes) <= set(schema.classes))
    _require(set(kinds) <= {*schema.names, *(each.name for each in computed)})
    sizes, score = np.array(contents["counts"], dtype=np.intp).reshape(K), contents["held_out"]
    classifier = Classifier(sizes, _gaussians(contents, K, len(kinds) - len(tables)), tables)
    rule = checked_rule(
        sizes, contents["priors"], contents["costs"], contents["reject"], contents.get("reject_cost")
    )
    # Normalising them again could move a last digit.
    if math.isclose(sum(contents["priors"]), 1):
        rule = replace(rule, priors=np.array(contents["priors"], dtype=float))
    pipeline = Pipeline(schema, classes, kinds, levels, classifier)
    return SavedClassifier(str(table["name"]), settings, pipeline, rule, score and _saved_score(score))


def _saved_score(saved: Contents) -> SavedScore:
    _require(saved["scheme"] in ("leave_one_out", "groups", "folds"))
    details = {"column": str(saved["group"]), "folds": int(saved["folds"])}
    how = Message(f"saved.by_{saved['scheme']}", details)
    caveats = {language: _texts(texts) for language, texts in saved.get("caveats", {}).items()}
    return SavedScore(int(saved["correct"]), int(saved["rejected"]), int(saved["rows"]), how, caveats)


def _column_type(saved: Contents) -> ColumnType:
    lists: Contents = {name: _texts(saved.get(name, [])) for name in ("labels", "codes")}
    lists["missing"] = tuple((float(low), float(high)) for low, high in saved.get("missing", []))
    kind = ColumnType(**(saved | lists))
    _require(kind.kind in get_args(Kind) and kind.order in (None, *DATE_ORDERS))
    _require(isinstance(kind.unit, str) and len(kind.codes) in (0, len(kind.labels)))
    return kind


def _typed(saved: Contents) -> Contents:
    """A computed column of format 2, as format 3 would hold it."""
    types = {
        "number": {"kind": "number"},
        "text": {"kind": "text"},
        "exact_text": {"kind": "text", "keeps_case": True},
    }
    inputs = saved["inputs"]
    formula = migrated(saved["formula"], list(inputs), [name for name in inputs if inputs[name] == "number"])
    return {**saved, "formula": formula, "inputs": {name: types[kind] for name, kind in inputs.items()}}


def _computed_column(saved: Contents) -> ComputedColumn:
    inputs = {name: _column_type(kind) for name, kind in saved["inputs"].items()}
    column = ComputedColumn(**{**saved, "inputs": inputs, "summaries": tuple(map(float, saved["summaries"]))})
    _require(isinstance(column.name, str))
    _require(len(column.parsed.summaries) == len(column.summaries))
    return column


def _gaussians(contents: Contents, K: int, d: int) -> Sequence[Gaussian]:
    means, diagonal = np.array(contents["means"], dtype=float).reshape(K, d), "variances" in contents
    listed, shape = (contents["variances"], (d,)) if diagonal else (contents["covariances"], (d, d))
    given = np.array(listed, dtype=float).reshape(len(listed), *shape)
    _require(np.isfinite(means).all() and np.isfinite(given).all())
    _require((given > 0).all() if diagonal else np.isfinite(np.linalg.cholesky(given)).all())
    return gaussians_with(means, np.broadcast_to(given, (K, *shape)))
