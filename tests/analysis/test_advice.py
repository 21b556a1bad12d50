"""What the product advises must be true under the user's own priors, costs and rows."""

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score

from bayesviz.analysis.fixes import suggested_fixes
from bayesviz.analysis.scores import against_guessing
from bayesviz.cli import main
from bayesviz.render.scores import bayes_error_lines, score_remarks
from bayesviz.text import Translator
from tests.analyses import analysis_at, dataset_of
from tests.oracles import IRIS_X, IRIS_Y, plain_decide, plain_leave_one_out, random_table

t = Translator()
RARE_Y = (np.arange(400) < 40).astype(int)
RARE_X = np.random.default_rng(0).normal(size=(400, 1)) + RARE_Y[:, None]


def remarks(query, X=RARE_X, y=RARE_Y):
    return " ".join(score_remarks(analysis_at(query, dataset_of(X, y)), t))


def test_at_equal_priors_a_classifier_is_compared_with_a_coin():
    balanced = balanced_accuracy_score(RARE_Y, plain_decide(plain_leave_one_out(RARE_X, RARE_Y), [1, 1]))
    assert 0.6 < balanced < 0.9  # fewer rows are right than by guessing the commonest class
    assert remarks("priors=1,1").endswith(
        f"gives 50.0% right. The classifier, held out, gives {balanced:.1%} right."
    )
    assert "better" in remarks("")


def test_with_costs_the_guess_is_the_cheapest_class():
    assert "always guessing “k1” gives a cost of 0.9 per row" in remarks("costs=0,1,12,0")
    assert "better" not in remarks("costs=0,1,12,0")
    assert "does worse" in remarks("costs=0,1,12,0", np.random.default_rng(1).normal(size=(400, 1)))


@pytest.mark.parametrize("seed", range(30))
def test_the_comparison_is_that_of_weighted_rows(seed):
    X, y = random_table(seed, d=1)
    generator, counts = np.random.default_rng(seed), np.bincount(y)
    priors, costs = generator.dirichlet(5 * np.ones(len(counts))), generator.uniform(1, 3, (len(counts),) * 2)
    np.fill_diagonal(costs, 0)
    analysis = analysis_at("", dataset_of(X, y)).with_settings(
        priors=tuple(priors), costs=tuple(costs.ravel())
    )
    paid = costs[y, plain_decide(plain_leave_one_out(X, y), priors, costs)]
    risk, blind = np.average(paid, weights=(priors / counts)[y]), (priors @ costs).min()
    error = np.sqrt(sum(prior**2 * paid[y == k].var() / counts[k] for k, prior in enumerate(priors)))
    doubt = (
        "no_better" if blind - risk < 1e-12 else "not_clearly_better" if blind - risk < 1.96 * error else None
    )
    doubt = "worse" if risk - blind > 1e-12 else doubt
    found = against_guessing(analysis)
    assert (found.risk, found.classifier_risk, found.doubt) == (
        pytest.approx(blind),
        pytest.approx(risk),
        doubt,
    )


def test_a_bayes_error_that_the_rows_contradict_does_not_come_first():
    y = np.arange(120) % 2
    wide = dataset_of(np.random.default_rng(0).normal(size=(120, 40)) + 0.5 * y[:, None], y)
    wrong = np.mean(plain_decide(plain_leave_one_out(wide.values, y), [1, 1]) != y)
    first, why, *_ = bayes_error_lines(analysis_at("", wide), t)
    assert first.startswith(f"Do not quote this Bayes error: the held-out error is {wrong:.1%}")
    assert "too few rows" in why
    for table in ("iris", "wine", "penguins"):
        assert bayes_error_lines(analysis_at(f"data={table}"), t)[0].startswith("The Bayes error")


def test_a_bayes_error_far_above_the_held_out_error_does_not_come_first_either():
    y = np.arange(400) % 2
    X = np.random.default_rng(0).normal(size=(400, 1)) + 8 * y[:, None]
    X[:4, 0] = -200, 200, -200, 200
    assert "overlap more" in bayes_error_lines(analysis_at("pooling=1", dataset_of(X, y)), t)[1]


def with_blanks(flat, blank_rows):
    X = np.c_[IRIS_X[:, :2], flat]
    X[blank_rows, 1] = np.nan
    return analysis_at("", dataset_of(X, IRIS_Y))


def test_a_feature_that_varies_only_in_skipped_rows_is_explained_by_them():
    analysis = with_blanks(np.isin(np.arange(150), [2, 60]), [2, 7, 60])
    said = "2 rows were skipped for blanks in x1: 3, 61. Without them: Every row has the same value of x2"
    assert str(analysis.fit_error).startswith(said)
    assert "skipped" not in str(with_blanks(np.zeros(150), [2, 7, 60]).fit_error)


def test_so_is_a_class_that_is_left_with_too_few_rows():
    analysis = with_blanks(IRIS_X[:, 2], slice(2, 50))
    assert str(analysis.fit_error).startswith("48 rows were skipped for blanks in x1: 3, 4,")
    assert {"features": ("x0", "x2")} in [fix.change for fix in suggested_fixes(analysis)]


@pytest.mark.parametrize("words", ["iris", "breast_cancer", "penguins --priors 1,1,1 --test-where row()>330"])
def test_evaluate_prints_one_screen_and_the_rest_on_request(capsys, words):
    assert main(["evaluate", *words.split()]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert (len(lines) <= 24, max(map(len, lines)) <= 80) == (True, True)
    assert lines[5].startswith("Leave-one-out")
    assert main(["evaluate", *words.split(), "--full"]) == 0
    full = capsys.readouterr().out
    assert all(part in full for part in ("70/30 split", "Mean of", "ROC curve", "Log loss", "Bayes error"))
