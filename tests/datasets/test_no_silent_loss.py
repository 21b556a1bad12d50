"""Every line of a file is a row, or is named in a note or in the refusal."""

import csv
import io
import random
import re

import pytest

from bayesviz.datasets.roles import build_dataset
from bayesviz.errors import InputError
from tests.datasets.samples import CSV, HEAD, dataset, said, table

ROWS = 30


def clean_table(rng):
    """Each row's first measurement is its own, so that it can be found again."""
    names = ["length", "width", "depth", "kind", *["site", "note"][: rng.randrange(3)]]
    rows = [
        {
            "length": f"{100 + 7 * n % ROWS}.5",
            "width": f"{rng.uniform(1, 9):.1f}",
            "depth": f"{rng.uniform(1, 9):.2f}",
            "kind": rng.choice(["oak", "elm"]),
            "site": rng.choice(["north", "south"]),
            "note": rng.choice(["", "", "wet"]),
        }
        for n in range(ROWS)
    ]
    rng.shuffle(names)
    return names, [[row[name] for name in names] for row in rows]


def mutated(cells, mark, rng):
    at, line = rng.randrange(len(cells)), mark.join(cells)
    place = rng.randrange(len(line) + 1)

    def with_cell(text):
        return mark.join([*cells[:at], text, *cells[at + 1 :]])

    return rng.choice(
        [
            with_cell('"'),
            with_cell('"' + cells[at]),
            with_cell(cells[at] + '"'),
            with_cell(cells[at] + mark),
            with_cell(f"{cells[at]}{mark}7"),
            line.replace(".", mark, 1),
            line[:place] + '"' + line[place:],
            mark.join(cells[:at] + cells[at + 1 :]),
        ]
    )


def named_rows(notes):
    """Rows count from 1, and a file's lines from its header."""
    rows = {row for note in notes for row in [*note.fields.get("rows", []), note.fields.get("row")]}
    for span in (str(span).split("–") for note in notes for span in note.fields.get("lines", [])):
        rows.update(range(int(span[0]) - 1, int(span[-1])))
    return rows


@pytest.mark.parametrize("block", range(6))
def test_a_damaged_line_spoils_no_other_and_never_in_silence(block):
    read = 0
    for seed in range(100 * block, 100 * block + 100):
        rng = random.Random(seed)
        (names, rows), mark = clean_table(rng), rng.choice(",;\t ")
        rows = [[cell or "dry" for cell in row] for row in rows] if mark == " " else rows
        lines = [mark.join(row) for row in rows]
        damaged = rng.sample(range(ROWS), rng.randint(1, 4))
        for at in damaged:
            lines[at] = mutated(rows[at], mark, rng)
        try:
            found = table("\n".join([mark.join(names), *lines]))
            notes = build_dataset(found, "kind").notes
        except InputError as refusal:
            problem = re.match(r"Row (\d+) has \d+ cells", str(refusal))
            assert problem, (seed, str(refusal))  # noqa: PT017
            assert int(problem[1]) - 1 in damaged, seed
            continue
        read += 1
        assert (found.names, found.rows) == (tuple(names), ROWS), seed
        for at, (cells, clean) in enumerate(zip(found.preview(ROWS), rows, strict=True)):
            # A quote inside a word changes that word for all to see, and moves nothing.
            same = [cell.replace('"', "") for cell in cells] == clean
            assert same or (at in damaged and at + 1 in named_rows(notes)), (seed, lines[at], cells)
    assert read > 30


@pytest.mark.parametrize("seed", range(20))
def test_well_formed_quoting_reads_as_the_csv_module_wrote_it(seed):
    rng, output = random.Random(seed), io.StringIO()
    remarks = [
        'say "hi"',
        "one\ntwo",
        "a, b",
        '5" nail',
        ",",
        'x,",y',
        "it's",
        "'tis",
        "in 2024\nand 2025",
        "ok",
    ]
    rows = [
        [f"{rng.random():.3f}", rng.choice(remarks), f"{n}.5", "1.5", rng.choice(remarks)]
        for n in range(ROWS)
    ]
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(output, quoting=quoting).writerows([["a", "b", "c", "d", "e"], *rows])
    assert table(output.getvalue()).preview(99) == rows


@pytest.mark.parametrize("mark", ['"', '""""', "〃", "同上"])
def test_a_ditto_mark_repeats_the_cell_above(mark):
    read = table(f"{HEAD}1.5,2.5,oak\n{mark},{mark},elm\n3.5,4.5,{mark}\n5.5,6.5,ash\n")
    assert read.preview(3) == [["1.5", "2.5", "oak"], ["1.5", "2.5", "elm"], ["3.5", "4.5", "elm"]]
    assert "rows 2, 3, a ditto mark" in said(read)


def test_a_note_counts_rows_without_the_comments_and_lines_with_them():
    text = f'sep=,\n{CSV}# a comment\n{HEAD}1.5,2.5\n1.5,2.5,"oak\n'
    assert "Row 25 has too few cells" in said(dataset(text))
    assert "Line 30 of the file" in said(dataset(text))


def test_quotes_left_open_throughout_are_refused():
    with pytest.raises(InputError, match="starting with line 2"):
        table(HEAD + '1.5,2.5,"oak\n' * 501)
