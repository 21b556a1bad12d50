"""Which tests the README's command runs. `-m thorough` runs the others, and `-m ""` all."""

import os

import pytest

# Workers fill the cores, so numpy gets no threads of its own.
os.environ.setdefault("OMP_NUM_THREADS", "1")

FIRST_LOOK = "test_explore.py"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "browser" and item.path.name != FIRST_LOOK:
            item.add_marker("thorough")
