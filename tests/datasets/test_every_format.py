"""One table gives one fit, and one row gives one answer, whatever holds them."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal

from bayesviz.analysis.checks import checked
from bayesviz.analysis.classification import classify, pipeline_of
from bayesviz.analysis.saved import read_saved, saved_text
from bayesviz.datasets.frames import frame_table
from bayesviz.datasets.options import ReadOptions
from bayesviz.datasets.reader import read_file
from bayesviz.datasets.roles import build_dataset
from bayesviz.settings import Settings
from tests.datasets.samples import table
from tests.datasets.writing import WRITERS, written

KINDS = ["ash", "elm", "oak"]
SETTINGS = Settings(
    label="kind",
    compute="days = seen - '2020-01-01'; wet = soil == 'clay' or blank(width)",
    features=("length", "width", "days", "soil", "wet"),
)
WITH_TEXT = [kind for kind in WRITERS if kind != "mat"]


def trees(seed, rows=45):
    generator = np.random.default_rng(seed)
    kind = np.arange(rows) % 3
    frame = pd.DataFrame(
        {
            "length": (generator.normal(5, 1, rows) + kind).round(2),
            "width": generator.integers(10, 90, rows) + 9.0 * kind,
            "seen": pd.Timestamp("2020-01-01") + pd.to_timedelta(generator.integers(0, 900, rows), "D"),
            "soil": pd.Categorical(
                generator.choice(["sand", "clay", "loam"], rows), ["sand", "loam", "clay"]
            ),
            "kind": pd.Categorical.from_codes(kind, KINDS),
        }
    )
    frame.loc[4, "width"] = np.nan
    return frame


def analysis_of(found, settings=SETTINGS):
    analysis, problems = checked(settings, build_dataset(found, settings.label, settings.formulas))
    assert not problems
    return analysis


def plain_log_likelihood(fitted, new):
    """SciPy's densities, and smoothed counts of the two categories."""

    def parts(frame):
        days = (frame.seen - pd.Timestamp("2020-01-01")).dt.days
        return np.c_[frame.length, frame.width, days], [
            frame.soil,
            (frame.soil == "clay") | frame.width.isna(),
        ]

    fitted = fitted.dropna()
    (X, categories), (rows, levels) = parts(fitted), parts(new)
    found = np.zeros((len(new), len(KINDS)))
    for k, own in enumerate(fitted.kind == name for name in KINDS):
        mean, covariance = X[own].mean(axis=0), np.cov(X[own].T, ddof=0)
        for at, (row, has) in enumerate(zip(rows, ~np.isnan(rows), strict=True)):
            found[at, k] = multivariate_normal(mean[has], covariance[np.ix_(has, has)]).logpdf(row[has])
        for column, given in zip(categories, levels, strict=True):
            counts = np.array([(column[own] == level).sum() for level in given])
            found[:, k] += np.log((counts + 1) / (own.sum() + column.nunique()))
    return found


@pytest.mark.parametrize(("seed", "kind"), list(enumerate([*WITH_TEXT, "frame"])))
def test_every_format_gives_the_same_fit(seed, kind, tmp_path):
    frame = trees(seed)
    analysis = analysis_of(
        frame_table(frame) if kind == "frame" else read_file(str(written(frame, kind, tmp_path)))
    )
    assert analysis.dataset.default_features == ("length", "width", "days")
    np.testing.assert_allclose(analysis.fit.training, plain_log_likelihood(frame, frame.dropna()), rtol=1e-9)


def test_matlab_gives_the_same_fit_of_the_numbers(tmp_path):
    frame = trees(0)[["length", "width", "kind"]]
    read = read_file(str(written(frame, "mat", tmp_path)), ReadOptions(names=tuple(frame)))
    first, second = (analysis_of(each, Settings()).fit.training for each in (read, frame_table(frame)))
    np.testing.assert_array_equal(first, second)


@pytest.fixture(scope="module")
def saved_from(tmp_path_factory):
    @cache
    def saved(kind):
        analysis = analysis_of(read_file(str(written(trees(0), kind, tmp_path_factory.mktemp("fitted")))))
        return pipeline_of(analysis), read_saved(saved_text(analysis).encode()).pipeline, analysis.rule

    return saved


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(WITH_TEXT, 1)))
def test_a_row_gets_the_same_answer_alone_among_others_and_from_another_format(
    seed, kind, tmp_path, saved_from
):
    new = trees(seed, 12).drop(columns="kind")
    expected, row = plain_log_likelihood(trees(0), new), 5 + seed % 7
    together = read_file(str(written(new, kind, tmp_path)))
    alone = read_file(str(written(new[row : row + 1].reset_index(drop=True), kind, tmp_path)))
    for fitted in (
        ["de.csv"] if kind == "de.csv" else ["csv", "sav"]
    ):  # a lone 03.04.2021 needs the fitted order
        *pipelines, rule = saved_from(fitted)
        for pipeline in pipelines:
            np.testing.assert_allclose(classify(pipeline, rule, together).log_likelihood, expected, rtol=1e-9)
            np.testing.assert_allclose(
                classify(pipeline, rule, alone).log_likelihood[0], expected[row], rtol=1e-9
            )


CELLS = {
    "mass": ["5.5 kg", "6", "7.25kg", "", "oops", "NA"],
    "share": ["5%", "12.5%", "", "0"],
    "sign": ["+", "-", "", "?"],
    "code": ["A-07", "B-1", "C-x", "none", "-", "D-2.5"],
    "lap": ["1:02:03", "45:20:14", "3600", "soon", ""],
}


@pytest.mark.parametrize("seed", range(6))
def test_awkward_cells_are_read_in_the_same_way_alone_and_among_others(seed):
    generator = np.random.default_rng(seed)
    fitted = pd.DataFrame(
        {
            "mass": [f"{each:.1f} kg" for each in generator.uniform(4, 9, 40)],
            "share": [f"{each:.1f}%" for each in generator.uniform(1, 20, 40)],
            "sign": generator.choice(["+", "-"], 40),
            "code": [f"{'AB'[at % 2]}-{each:02}" for at, each in enumerate(generator.integers(0, 12, 40))],
            "lap": [f"{each}:10:00" for each in generator.integers(0, 50, 40)],
            "kind": generator.choice(KINDS[:2], 40),
        }
    )
    compute = "n = part(code, '-', 2); low = part(code, '-', 2) < 5; tag = code[:1] + n; minus = sign == '-'"
    features = ("mass", "share", "sign", "lap", "n", "low", "tag", "minus")
    analysis = analysis_of(
        table(fitted.to_csv(index=False)), Settings(label="kind", compute=compute, features=features)
    )
    new = pd.DataFrame({name: generator.choice(cells, 8) for name, cells in CELLS.items()})

    def answers(rows):
        read = table(rows.assign(id=range(1, len(rows) + 1)).to_csv(index=False), header=True)
        return classify(pipeline_of(analysis), analysis.rule, read).log_likelihood

    np.testing.assert_allclose([answers(new[at : at + 1])[0] for at in range(8)], answers(new), rtol=1e-12)
