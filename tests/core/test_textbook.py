"""The textbook files are complete by themselves, and a small table really runs through them."""

import itertools
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bayesviz import core
from bayesviz.core.classifier import Design
from bayesviz.core.covariance import Recipe
from bayesviz.core.decision import Rule
from bayesviz.core.holdout import cross_validate
from tests.analyses import analysis_at, dataset_of
from tests.imports import imports
from tests.oracles import IRIS_X, IRIS_Y, NINE_MODELS, plain_decide, plain_held_out, plain_mixed, random_table

CORE = Path(core.__file__).parent
TEXTBOOK = ("gaussian", "covariance", "categories", "classifier", "decision", "holdout")


def entered(work):
    """The qualified names of the core's functions that `work` calls, and the folders that hold them."""
    names, folders = set(), set()

    def note(frame, event, _):
        if event == "call" and (path := Path(frame.f_code.co_filename)).is_relative_to(CORE):
            names.add(frame.f_code.co_qualname)
            folders.add(path.parent.name)

    sys.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(None)
    return names, folders


@pytest.mark.parametrize("name", TEXTBOOK)
def test_a_textbook_file_imports_only_its_own_kind(name):
    ours = {each.rpartition(".")[0] for each in imports(CORE / f"{name}.py") if each.startswith("bayesviz")}
    assert ours <= {f"bayesviz.core.{each}" for each in (*TEXTBOOK, "arrays")}


@pytest.mark.parametrize("folder", ["checks", "fast"])
def test_checks_and_fast_paths_do_not_import_their_callers(folder):
    found = {each for path in (CORE / folder).glob("*.py") for each in imports(path)}
    assert found
    assert not [each for each in found if each.startswith(("bayesviz.core.model", "bayesviz.core.search"))]


@pytest.mark.parametrize("model", NINE_MODELS)
def test_iris_is_fitted_and_predicted_by_the_textbook_alone(model):
    names, folders = entered(lambda: core.fit(IRIS_X, IRIS_Y, *model).predict(IRIS_X))
    steps = {"Design.fit", "Recipe.covariances", "Classifier.log_likelihood", "Gaussian.log_density"}
    assert {*steps, "Rule.decide"} <= names
    assert "fast" not in folders


def test_the_dashboard_takes_the_same_path_and_holds_out_folds_in_the_plain_loop():
    analysis = analysis_at("folds=5", dataset_of(IRIS_X, IRIS_Y))
    names, _ = entered(lambda: analysis.fit)
    assert {"Design.fit", "Gaussian.log_density", "cross_validate"} <= names
    assert "log_densities" not in names


def test_many_rows_take_a_fast_path_to_the_same_answer():
    model, rows = core.fit(IRIS_X, IRIS_Y), np.tile(IRIS_X, (20, 1))
    assert "Gaussian.log_density" not in entered(lambda: model.posterior(rows))[0]
    assert_allclose(model.posterior(rows)[:150], model.posterior(IRIS_X), atol=1e-12)


@pytest.mark.parametrize(("seed", "model"), list(enumerate(itertools.product(NINE_MODELS, [0, 0.3]))))
def test_the_textbook_files_alone_fit_decide_and_hold_out(seed, model):
    (X, y), options = random_table(seed, d=3), (*model[0], seed % 2, model[1])
    X[:, 1] = (X[:, 1] > 0) + (y == 0)
    design, priors = Design(np.unique(y), Recipe(*options), (1,)), np.bincount(y) / len(y)
    expected, found = plain_mixed(X, y, X, *options, categories=(1,)), design.fit(X, y).log_likelihood(X)
    assert_allclose(found, expected)
    assert_array_equal(Rule(priors).decide(found), plain_decide(expected, priors))
    folds = np.arange(len(y)) % 7
    held_out = plain_held_out(X, y, folds, *options, categories=(1,))
    assert_allclose(cross_validate(design.fit, X, y, folds), held_out, rtol=1e-7)


def test_a_model_from_a_pickle_checks_its_input_and_runs_the_textbook():
    model = pickle.loads(pickle.dumps(core.fit(IRIS_X, IRIS_Y)))
    assert "Gaussian.log_density" in entered(lambda: model.predict(IRIS_X))[0]
    for rows in (IRIS_X[:, :3], [[1e200, 1, 1, 1]], [[np.inf, 1, 1, 1]]):
        with pytest.raises(core.InputError):
            model.predict(rows)
    with pytest.raises(ValueError, match="read-only"):
        model.covariances[0, 0, 0] = 1
