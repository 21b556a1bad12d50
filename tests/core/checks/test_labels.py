"""pandas objects and dicts, whose labels must not be ignored."""

import pickle

import numpy as np
import pandas as pd
import pytest

from bayesviz import core
from tests.oracles import IRIS_X, IRIS_Y, plain_decide, plain_log_likelihood, plain_posterior

X = pd.DataFrame(IRIS_X, columns=list("abcd"))
NAMES = np.array(["p", "q", "r"])
MODEL = core.fit(X, NAMES[IRIS_Y])
PLAIN = plain_log_likelihood(IRIS_X, IRIS_Y, IRIS_X)


def test_columns_are_found_by_name():
    assert MODEL.log_likelihood(X[list("dcba")].assign(note="x")) == pytest.approx(PLAIN)
    assert MODEL.log_likelihood(pd.DataFrame(IRIS_X)) == pytest.approx(PLAIN)
    with pytest.raises(core.InputError, match="lack: c"):
        MODEL.predict(X.rename(columns={"c": "C"}))


@pytest.mark.parametrize(
    "priors", [{"r": 8, "p": 1, "q": 2}, pd.Series([8, 1, 2], list("rpq")), pd.Series([1, 2, 8])]
)
def test_priors_are_matched_to_the_classes(priors):
    assert MODEL.posterior(X, priors) == pytest.approx(plain_posterior(PLAIN, [1, 2, 8]))
    ranked = (core.rank_subsets(X, NAMES[IRIS_Y], priors=each).correct for each in (priors, [1, 2, 8]))
    assert np.array_equal(*ranked)


def test_costs_are_matched_to_the_classes_or_given_row_by_row():
    costs = [[0, 1, 1], [1, 0, 10], [1, 1, 0]]
    shuffled = pd.DataFrame(costs, NAMES, NAMES).loc[list("rpq"), list("qrp")]
    for given in (shuffled, shuffled.to_dict("index"), np.ravel(costs)):
        assert (MODEL.predict(X, costs=given) == NAMES[plain_decide(PLAIN, [1, 1, 1], costs)]).all()
    with pytest.raises(core.InputError, match="the classes are p, q, r"):
        MODEL.posterior(X, {"p": 1, "q": 1, "s": 1})


def test_a_missing_value_of_pandas_is_not_measured():
    nullable = X.astype("Float64").assign(d=pd.array([pd.NA] * 150, "Float64"))
    assert MODEL.log_likelihood(nullable) == pytest.approx(
        plain_log_likelihood(IRIS_X[:, :3], IRIS_Y, IRIS_X[:, :3])
    )


@pytest.mark.parametrize(
    ("table", "labels", "words"),
    [
        (X.assign(k=1.0), IRIS_Y, "same value of k"),
        (X.assign(kind=NAMES[IRIS_Y]), IRIS_Y, "columns of text: kind"),
        (X, pd.Series([*NAMES[IRIS_Y[:-1]], pd.NA], dtype="string"), "Row 150 has no class label"),
        (X, [[1], [1, 2]], "labels"),
    ],
)
def test_a_refusal_names_the_place(table, labels, words):
    for function in (core.fit, core.leave_one_out):
        with pytest.raises(core.InputError, match=words):
            function(table, labels)


def test_a_pickled_model_stays_frozen_and_keeps_its_columns():
    copy = pickle.loads(pickle.dumps(MODEL))
    assert not copy.means.flags.writeable
    assert copy.log_likelihood(X[list("dcba")]) == pytest.approx(PLAIN)
