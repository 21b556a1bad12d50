"""New rows and test tables."""

import numpy as np
import pytest

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.scored_rows import ScoredRows
from bayesviz.core import InputError
from bayesviz.datasets.bundled import bundled
from bayesviz.datasets.reader import read_file
from bayesviz.paths import ROOT
from bayesviz.render.classification import classified_header, classified_rows
from bayesviz.settings import Settings
from tests.analyses import classified
from tests.datasets.samples import read_table
from tests.oracles import IRIS_X, IRIS_Y, plain_log_likelihood, plain_posterior


def evaluate_table(analysis, table):
    return ScoredRows("test", table).evaluate(analysis)


def iris(**settings):
    return Analysis(bundled("iris"), Settings(**settings))


def table(text):
    return read_table(text.encode(), "new.csv")


def keys(notes):
    return [note.key.rpartition(".")[2] for note in notes]


def test_columns_match_by_name_and_absent_ones_are_marginalised():
    result = classified(iris(priors=(1, 1, 8)), table("Petal Width,sepal_length\n1.7,6.0\n0.2,5.1\n"))
    likelihood = plain_log_likelihood(IRIS_X[:, [3, 0]], IRIS_Y, [[1.7, 6.0], [0.2, 5.1]])
    assert result.posteriors() == pytest.approx(plain_posterior(likelihood, [0.1, 0.1, 0.8]))
    assert keys(result.notes) == ["absent_features"]


def test_a_row_without_measurements_gets_the_priors_and_can_be_rejected():
    result = classified(iris(priors=(1, 1, 8), reject=0.9), table("name,petal_width\na,0.2\nb,\nc,2.4\n"))
    assert list(classified_rows(result))[1] == ["b", "", "", *map(pytest.approx, [0.1, 0.1, 0.8]), "false"]
    assert keys(result.notes)[-2:] == ["unmeasured", "rejected"]


def test_the_added_columns_keep_their_names():
    header = classified_header(classified(iris(), table("decision,petal_width\nyes,0.2\n")))
    assert header[:3] == ("decision_2", "petal_width", "decision")


def test_a_test_table_skips_and_names_rows_that_cannot_be_scored():
    rows = ["1.4,0.2,setosa", "4,1.3,versicolor", "6,2.2,", ",,virginica", "4,,virginica"]
    text = "\n".join(["petal_length,petal_width,species", *rows])
    evaluation = evaluate_table(iris(features=("petal_length", "petal_width"), omit=("setosa",)), table(text))
    assert (evaluation.numbers.tolist(), evaluation.score.confusion.tolist()) == ([2, 5], [[1, 0], [1, 0]])
    assert dict(
        zip(keys(evaluation.notes), (note.fields["rows"] for note in evaluation.notes), strict=True)
    ) == {
        "partly_measured": [5],
        "omitted": [1],
        "test_skipped": [3, 4],
    }
    with pytest.raises(InputError, match="No test row can be scored"):
        evaluate_table(iris(omit=("setosa",)), table("petal_width,species\n0.2,setosa\n"))


def test_the_training_table_as_a_test_table_gives_the_training_score():
    analysis = Analysis(bundled("penguins"), Settings())
    evaluation = evaluate_table(analysis, read_file(str(ROOT / "data" / "penguins.csv")))
    assert np.array_equal(evaluation.score.confusion, analysis.training.confusion)
