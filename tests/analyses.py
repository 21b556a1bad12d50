"""Short ways to an Analysis."""

from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np

from bayesviz.analysis.checks import checked
from bayesviz.analysis.classification import classify, pipeline_of
from bayesviz.datasets.bundled import bundled
from bayesviz.datasets.dataset import Dataset
from bayesviz.session import Launch, Session
from bayesviz.settings import SERVED, decode


def analysis_at(query="", dataset=None):
    """What the page would show at this address."""
    settings, unparsed = decode(dict(parse_qsl(query)))
    dataset = dataset or bundled(settings.data)
    analysis, unsuited = checked(settings, dataset)
    assert not unparsed + unsuited
    return analysis


def session_at(query="", **launch):
    session = Session(Launch(**launch))
    session.open(dict(parse_qsl(query)))
    assert not session.problems
    return session


def session_on(analysis):
    return Session(Launch(replace(analysis.settings, data=SERVED), analysis.dataset))


def classified(analysis, table):
    return classify(pipeline_of(analysis), analysis.rule, table)


def dataset_of(X, y):
    """Columns x0, x1, ... and classes k0, k1, ..."""
    columns = tuple(f"x{j}" for j in range(X.shape[1]))
    return Dataset("test", "class", tuple(f"k{k}" for k in np.unique(y)), np.asarray(y), columns, X, columns)


def without_fast_paths(monkeypatch):
    for module in ("model", "search.subsets"):
        monkeypatch.setattr(f"bayesviz.core.{module}.knows", lambda recipe: False)
