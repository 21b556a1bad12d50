"""Every example that the Data page offers works on the table that it was made for."""

import pytest

from bayesviz.datasets.bundled import BUNDLED, bundled
from bayesviz.datasets.formulas.examples import examples
from bayesviz.datasets.options import Formulas
from bayesviz.datasets.roles import rebuild_dataset, table_of
from tests.clinic import clinic
from tests.datasets.samples import dataset

ODD = clinic().rename(columns={"height": "height (cm)", "dose": "ratio", "ward": "in"})
ODD["sample"] = [f"{patient}_visit{at % 8}" for at, patient in enumerate(ODD.patient)]
ODD["set"] = ["train", "train", "test", "train"] * 24


@pytest.mark.parametrize(
    "data", [*map(bundled, BUNDLED), dataset(ODD.to_csv(index=False))], ids=lambda data: data.name
)
def test_examples_can_be_used(data):
    table = table_of(data)
    offered = examples(table, data.label, table.names)
    for setting, formulas in vars(offered).items():
        assert formulas
        for text in formulas.values():
            assert rebuild_dataset(data, None, Formulas(**{setting: text})).label == data.label


def test_examples_are_made_of_the_tables_own_columns():
    table = dataset(ODD.to_csv(index=False)).table
    offered = examples(table, "outcome", table.names)
    assert offered.compute["ratio"] == "ratio_2 = `height (cm)` / ratio"
    assert offered.compute["part"] == "subject = part(sample, '_', 1)"
    assert offered.test_where["later"] == "year >= 2005"
    assert offered.test_where["marked"] == "set == 'test'"
