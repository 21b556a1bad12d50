"""Every public function documents its parameters, cites a textbook, and has an example that runs."""

import doctest
import inspect
import re

import pytest

from bayesviz import core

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
