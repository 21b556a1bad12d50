import datetime
import io
import zipfile

import pytest
import xlwt

from bayesviz.datasets.options import ReadOptions
from bayesviz.errors import InputError
from tests.datasets.samples import NAMES, ROWS, assert_trees, dataset, said, table, workbook

TREES = [NAMES, *ROWS]


def rewritten(content, old, new):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(output, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return output.getvalue()


@pytest.mark.parametrize(
    "rows",
    [
        TREES,
        [["Trees"], [], *([None, *row] for row in TREES), [], [None, "Total", 99.5]],
        [[str(cell).replace(".", ",") for cell in row] for row in TREES],
        [NAMES, *([str(a).replace(".", ","), b, kind] for a, b, kind in ROWS)],
        [["day", *NAMES], *([datetime.date(2024, 1, n), *row] for n, row in enumerate(ROWS, 1))],
    ],
)
def test_sheets_as_people_make_them(rows):
    assert_trees(dataset(workbook({"Data": rows})))


def test_a_true_number_is_never_read_as_thousands():
    data = dataset(workbook({"Data": [NAMES, [1.234, "1,5", "a"], [2.345, "2,5", "b"]]}))
    assert data.values.tolist() == [[1.234, 1.5], [2.345, 2.5]]


def test_the_sheet_is_guessed_or_chosen():
    content = workbook({"Notes": [["Made in", 2024]], "My data": TREES, "More": TREES[:5]})
    read = table(content)
    assert read.sheets == ("Notes", "My data", "More")
    assert read.options == ReadOptions(header=True, decimal="point", sheet=("My data",))
    assert "“My data” was read" in said(read)
    assert table(content, sheet=("more",)).rows == 4
    with pytest.raises(InputError, match="Notes, My data, More"):
        table(content, sheet=("Other",))


def test_a_merged_class_cell_counts_for_its_rows():
    rows = [["kind", "x"], ["a", 1.5], [None, 2.5], ["b", 3.5], [None, 4.5]]
    assert dataset(workbook({"Data": rows}, merged=["A2:A3", "A4:A5"])).codes.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("cell", ["C900000", "ZZ400000", "ALL26000"])
def test_a_far_cell_is_refused_by_its_address_before_the_sheet_is_loaded(cell, monkeypatch):
    content = rewritten(workbook({"Data": TREES}), b'r="C25"', f'r="{cell}"'.encode())
    monkeypatch.delattr("bayesviz.datasets.formats.workbook.CalamineWorkbook")
    with pytest.raises(InputError, match=cell):
        table(content)


def test_a_sheet_keeps_to_the_limit_of_columns():
    with pytest.raises(InputError, match="more columns"):
        table(rewritten(workbook({"Data": TREES}), b'r="C25"', b'r="XFD25"'))


def test_far_cells_without_addresses_are_refused():
    far = b'<row r="400000">' + b"<c><v>1</v></c>" * 900 + b"</row></sheetData>"
    with pytest.raises(InputError, match="AHP400000"):
        table(rewritten(workbook({"Data": TREES}), b"</sheetData>", far))


def old_workbook(sheets, finish=lambda sheet: None):
    book, output = xlwt.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                dated = isinstance(cell, datetime.date)
                sheet.write(i, j, cell, xlwt.easyxf(num_format_str="YYYY-MM-DD" if dated else "General"))
    finish(sheet)
    book.save(output)
    return output.getvalue()


def test_an_old_workbook_reads_as_a_new_one():
    days = ([None, datetime.date(2024, 1, n), n % 2 == 0, *row] for n, row in enumerate(ROWS, 1))
    sheets = {"メモ": [["Made in", 2024]], "Data": [["Trees"], [], [None, "day", "wet", *NAMES], *days]}
    old, new = table(old_workbook(sheets)), table(workbook(sheets))
    assert (old.sheets, old.names, old.notes) == (new.sheets, new.names, new.notes)
    assert old.preview(30) == new.preview(30)
    assert_trees(dataset(old_workbook(sheets)))


def test_an_old_workbook_has_merged_cells_and_limits_too():
    rows = [["kind", "x"], ["a", 1.5], [None, 2.5], ["b", 3.5]]
    merged = old_workbook({"Data": rows}, lambda sheet: sheet.write_merge(1, 2, 0, 0, "a"))
    assert dataset(merged).codes.tolist() == [0, 0, 1]
    with pytest.raises(InputError, match="IV65536"):
        table(old_workbook({"Data": TREES}, lambda sheet: sheet.write(65535, 255, 1)))
    with pytest.raises(InputError, match="damaged"):
        table(old_workbook({"Data": TREES})[:700])


def test_a_wrongly_declared_extent_does_no_harm():
    assert_trees(dataset(rewritten(workbook({"Data": TREES}), b'"A1:C25"', b'"A1:XFD1048576"')))


def test_a_far_cell_that_is_only_formatted_does_no_harm():
    far = b'<row r="900000"><c r="XFD900000" s="0"/></row></sheetData>'
    assert_trees(dataset(rewritten(workbook({"Data": TREES}), b"</sheetData>", far)))


def test_the_unpacked_size_is_capped(monkeypatch):
    monkeypatch.setattr("bayesviz.datasets.formats.workbook.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="Unpacked"):
        table(workbook({"Data": TREES}))


def test_a_cut_workbook_is_refused():
    with pytest.raises(InputError, match="damaged"):
        table(workbook({"Data": TREES})[:-200])
