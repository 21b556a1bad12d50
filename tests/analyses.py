"""Short ways to an Analysis."""

from dataclasses import replace
from functools import partialmethod
from urllib.parse import parse_qsl

import numpy as np

from bayesviz.analysis.checks import checked
from bayesviz.analysis.classification import classify, pipeline_of
from bayesviz.datasets.bundled import bundled
from bayesviz.datasets.dataset import Dataset
from bayesviz.lessons.course import position
from bayesviz.session import changes
from bayesviz.session.state import Launch
from bayesviz.settings import SERVED, decode


def analysis_at(query="", dataset=None):
    """What the page would show at this address."""
    settings, unparsed = decode(dict(parse_qsl(query)))
    dataset = dataset or bundled(settings.data)
    analysis, unsuited = checked(settings, dataset)
    assert not unparsed + unsuited
    return analysis


class Session:
    """Holds a state through its changes, as a browser's tab does."""

    def __init__(self, launch=None):
        self.state, self.problems = changes.started(launch), []

    def __getattr__(self, name):
        return getattr(self.state, name)

    def act(self, transition, argument):
        self.state, self.problems = transition(self.state, argument)
        return self

    change = partialmethod(act, changes.apply)
    open = partialmethod(act, changes.open_address)
    load_file = partialmethod(act, changes.load_file)
    use_source = partialmethod(act, changes.use_source)

    def prepare(self, **choices):
        self.act(changes.prepare, choices)

    def with_change(self, values):
        other = Session()
        other.state = self.state
        return other.change(values)


def session_at(query="", **launch):
    session = Session(Launch(**launch)).open(dict(parse_qsl(query)))
    assert not session.problems
    return session


def session_on(analysis):
    return Session(Launch(replace(analysis.settings, data=SERVED), analysis.dataset))


def every_stop(course):
    """Each step's position, before its answer and with it."""
    steps = ((each.name, at + 1, step) for each in course.lessons for at, step in enumerate(each.steps))
    return [position(name, at, reveal) for name, at, step in steps for reveal in range(1 + step.reveals)]


def classified(analysis, table):
    return classify(pipeline_of(analysis), analysis.rule, table)


def dataset_of(X, y):
    """Columns x0, x1, ... and classes k0, k1, ..."""
    columns = tuple(f"x{j}" for j in range(X.shape[1]))
    return Dataset("test", "class", tuple(f"k{k}" for k in np.unique(y)), np.asarray(y), columns, X, columns)


def without_fast_paths(monkeypatch):
    for module in ("model", "search.subsets"):
        monkeypatch.setattr(f"bayesviz.core.{module}.knows", lambda recipe: False)
    monkeypatch.setattr("bayesviz.core.search.on_fisher_axes.MOST_CLASSES", 0)
