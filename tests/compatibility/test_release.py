"""Programs written against a release still work. tests/browser opens its links."""

import dataclasses
import json
import pickle
import re
import subprocess
import sys

import pytest
from scipy.stats import multivariate_normal

from bayesviz import core
from bayesviz.paths import ROOT
from tests.compatibility import cases
from tests.compatibility.released import RECORDS, assert_as_released
from tests.oracles import IRIS_X, IRIS_Y


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    cases.write_tables(folder)
    return folder


@pytest.mark.parametrize("line", cases.COMMANDS)
def test_a_command_gives_what_it_gave(line, tables, monkeypatch):
    monkeypatch.chdir(tables)
    assert_as_released(cases.run_command(line), line)


@pytest.mark.parametrize("code", cases.CALLS)
def test_a_call_gives_what_it_gave(code):
    assert_as_released(cases.run_call(code), code)


@pytest.mark.parametrize("path", sorted(cases.HERE.glob("*.pickle")), ids=lambda path: path.stem)
def test_what_a_release_pickled_still_loads(path):
    code, ask = cases.PICKLED[path.stem[7:]]
    assert_as_released(ask(pickle.loads(path.read_bytes())), f"{ask.__name__}({code})")
    # Also where nothing of bayesviz has been imported yet.
    load = "import pickle, sys; print(repr(pickle.load(sys.stdin.buffer)))"
    subprocess.run([sys.executable, "-c", load], input=path.read_bytes(), cwd=ROOT, check=True)


@pytest.mark.parametrize("release", sorted(RECORDS))
def test_the_record_covers_every_released_name(release):
    covered = set(re.findall(r"[\w-]+", json.dumps(RECORDS[release])))
    assert set((cases.HERE / f"{release}.names").read_text().split()) - covered == set()


@pytest.mark.parametrize("shape", ["full", "diagonal"])
def test_a_model_can_be_rebuilt_from_its_fields_by_name(shape):
    model = core.fit(IRIS_X, IRIS_Y, shape)
    wider = dataclasses.replace(model, covariances=4 * model.covariances)
    named = core.Model(
        classes=model.classes, counts=model.counts, means=model.means, covariances=wider.covariances
    )
    expected = multivariate_normal(model.means[0], 4 * model.covariances[0]).logpdf(IRIS_X[0])
    assert named.log_likelihood(IRIS_X[:1])[0, 0] == pytest.approx(expected)
