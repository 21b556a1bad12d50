import pytest

from bayesviz.datasets.names import find_name


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("sepal_length", "Sepal.Length"),
        (" SEPAL length", "Sepal.Length"),
        ("Ab", "Ab"),
        ("ab", None),
        ("cd4", None),
    ],
)
def test_find_name(wanted, found):
    assert find_name(wanted, ["Sepal.Length", "Ab", "aB", "CD4-"]) == found
