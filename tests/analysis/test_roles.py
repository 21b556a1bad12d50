"""Roles as one choice for each column, and what is suggested."""

import random
from urllib.parse import urlencode

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from bayesviz.analysis.comparison import shrinkage_job
from bayesviz.analysis.roles import log_candidates, role_of, roles_for
from bayesviz.analysis.scored_rows import TEST_ROWS
from bayesviz.datasets.source import Source
from tests.analyses import Session, analysis_at, dataset_of
from tests.clinic import Plain, clinic, clinic_at
from tests.oracles import plain_log_loss

SOURCE = Source("clinic.csv", clinic().to_csv(index=False).encode())


def uploaded():
    session = Session()
    session.load_file(SOURCE)
    return session


KEEP_THE_TABLE = ("measurement", "logged", "category", "indicator", "group", "unused")


def roles(session):
    return {name: role_of(session.analysis, name) for name in SOURCE.table.names}


@pytest.mark.parametrize("seed", range(10))
def test_a_column_takes_the_role_it_is_given_and_roles_come_back_with_the_file(seed):
    generator, session = random.Random(seed), uploaded()
    for _ in range(12):
        before, name = roles(session), generator.choice(session.dataset.names)
        role = generator.choice(
            [each for each in roles_for(session.analysis, name) if each in KEEP_THE_TABLE]
        )
        session.change({f"role:{name}": role})
        replaced = {other: "unused" for other, old in before.items() if old == role == "group"}
        expected, named = before | replaced | {name: role}, session.settings.named_columns
        if "group" not in expected.values() and "patient" not in named:  # the default comes back
            expected["patient"] = "group"
        assert roles(session) == expected, urlencode(session.parameters())
        assert not session.problems
    later = Session()
    later.open(session.parameters())
    later.load_file(SOURCE)
    assert roles(later) == roles(session)


def test_another_column_can_be_made_the_class():
    session = uploaded()
    session.change({"role:smoker": "class"})
    assert session.analysis.classes == ("no", "yes")


def test_an_unticked_category_of_numbers_is_a_category_when_ticked_again():
    session = uploaded()
    session.change({"role:grade": "category"})
    session.change({"features": ["height"]})
    assert session.analysis.features == ("height",)
    session.change({"features": ["height", "grade"]})
    assert session.analysis.categories == ("grade",)


def test_the_shrinkage_curve_is_that_of_refits():
    query = "group=patient&test_where=year=2005"
    curve = shrinkage_job(clinic_at(f"{query}&shrinkage=0.25"), TEST_ROWS).result()
    for amount in (0, 0.25, 1):
        plain = Plain(f"{query}&shrinkage={amount}")
        training, held_out, test = (points[amount] for points in curve.points.values())
        assert (training.correct, held_out.correct, test.correct) == plain.scores()
        for point, logs, truth in [
            (held_out, plain.held_out(), plain.y[~plain.test]),
            (test, plain.log_likelihood()[plain.test], plain.y[plain.test]),
        ]:
            assert point.log_loss == pytest.approx(plain_log_loss(logs, truth, plain.priors))


def test_logarithms_are_suggested_for_the_log_normal_feature_alone():
    y = np.arange(400) % 2
    X = multivariate_normal([9, 0], seed=0).rvs(400) + y[:, None]
    assert log_candidates(analysis_at("", dataset_of(X + 9, y))) == ()
    skewed = dataset_of(np.c_[X[:, 0], np.exp(X[:, 1])], y)
    assert log_candidates(analysis_at("", skewed)) == ("x1",)
    assert log_candidates(analysis_at("log=x1", skewed)) == ()
