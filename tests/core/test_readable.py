"""What a student is promised of the files at the top of core/."""

import ast
import doctest
import inspect
import re
from pathlib import Path

import pytest

from bayesviz import core

TEXTBOOK = [
    Path(core.__file__).with_name(f"{name}.py")
    for name in ("gaussian", "covariance", "decision", "model", "holdout")
]
MODEL = core.Model
PUBLIC = [
    core.fit,
    core.from_parameters,
    core.leave_one_out,
    core.rank_subsets,
    MODEL.log_likelihood,
    MODEL.posterior,
    MODEL.predict,
]


def test_these_are_all_the_public_functions():
    members = [*(getattr(core, name) for name in core.__all__), *vars(MODEL).values()]
    assert {each for each in members if inspect.isfunction(each) and each.__name__[0] != "_"} == set(PUBLIC)


@pytest.mark.parametrize("function", PUBLIC, ids=lambda function: function.__name__)
def test_a_public_function_has_its_parameters_a_citation_and_an_example_that_runs(function):
    text = inspect.getdoc(function)
    parameters = [name for name in inspect.signature(function).parameters if name != "self"]
    assert re.findall(r"^    (\w+): ", text, re.MULTILINE) == parameters
    assert re.search(r"\b(DHS|ESL) \d+\.\d", text)
    example = doctest.DocTestParser().get_doctest(text, dict(vars(core)), function.__name__, None, None)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried
    assert not failed


def test_the_textbook_files_are_short_and_hold_no_plumbing():
    sources = [path.read_text("utf-8") for path in TEXTBOOK]
    assert sum(bool(line.strip()) for source in sources for line in source.splitlines()) <= 400
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    names = {getattr(node, key, None) for node in nodes for key in ("id", "attr", "name")}
    plumbing = re.compile("block|transpose|fortran|pandas|^columns$|pickle|setstate|reduce", re.IGNORECASE)
    assert [name for name in names if name and plumbing.search(name)] == []
