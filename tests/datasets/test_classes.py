"""Which column is the class, and which spellings are one class."""

import itertools

import pytest

from bayesviz.datasets.source import Source
from tests.datasets.samples import CSV, VALUES, dataset, lines, said, table

X = {"a": VALUES[:, 0].tolist(), "b": VALUES[:, 1].tolist()}


def text_of(columns):
    """Short columns are repeated."""
    return lines(
        [list(columns), *itertools.islice(zip(*map(itertools.cycle, columns.values()), strict=False), 24)]
    )


@pytest.mark.parametrize(
    ("columns", "choices"),
    [
        ({**X, "tree": "pq"}, ["tree"]),
        ({"a": X["a"], "soil type": "xyz", "b": X["b"], "Urteil": "pq"}, ["Urteil", "soil type"]),
        ({"Survived": [0, 1], **X, "port": "xyz"}, ["Survived", "port"]),
        ({"Vokal": range(1, 12), **X}, ["Vokal"]),
        (
            {"speaker": [f"s{n // 6}" for n in range(24)], "vowel": range(1, 7), **X, "is_train": [1, 0]},
            ["vowel"],
        ),
        ({**X, "n": [1, 2, 3], "conjunto": ["entrenamiento", "prueba"]}, ["n"]),
        ({"code": [1, 2], **X, "name": "pq"}, ["name"]),
        ({"home": "xyz", "a": X["a"], "late": [0, 1], "b": X["b"], "area": "pqrs"}, ["area", "home", "late"]),
    ],
)
def test_the_guess_comes_first_and_every_rival_is_named(columns, choices):
    text = text_of(columns)
    data = dataset(text)
    assert [data.label, *data.other_labels] == choices
    assert ("could also be" in said(data)) == (len(choices) > 1)
    assert all(f"“{name}”" in said(data) for name in choices[1:])
    assert "could also be" not in said(dataset(text, choices[-1]))


def test_a_long_list_of_rivals_is_not_cut():
    columns = {f"q{j}": ["yes" if n >> j % 5 & 1 or n == j else "no" for n in range(24)] for j in range(15)}
    notes = said(dataset(text_of({**X, **columns, "class": "pqr"})))
    assert all(f"“{name}”" in notes for name in columns)


@pytest.mark.parametrize(
    ("spellings", "count"),
    [
        (["AA", "Aa", "aa"], 3),
        (["AaBb", "AABB", "aabb", "aabb"], 3),
        (["A", "a", "B", "b"], 4),
        (["A"] * 11 + ["B"] * 12 + ["a"], 2),
        (["M", "m", "F", "f"], 2),
        (["Yes", "yes", "NO", "no"], 2),
        (["Setosa", "SETOSA", "virginica"], 2),
    ],
)
def test_letter_case_is_kept_where_it_looks_deliberate_and_can_be_overruled(spellings, count):
    text = text_of({**X, "class": spellings})
    assert len(dataset(text).classes) == count
    assert "--class-case" in said(dataset(text))
    assert set(dataset(text, class_case="keep").classes) == set(spellings)
    if (merged := len({each.lower() for each in spellings})) > 1:
        assert len(dataset(text, class_case="merge").classes) == merged


@pytest.mark.parametrize(("declared", "count"), [("Red,red,blue", 3), ("red,blue", 2)])
def test_a_declaration_settles_the_case(declared, count):
    head = f"@relation r\n@attribute a real\n@attribute c {{{declared}}}\n@data\n"
    assert len(dataset(head + "1.5,Red\n2.5,red\n3.5,blue\n").classes) == count


def test_only_a_quoted_na_beside_bare_numbers_is_a_class():
    text = '"x","region"\n1.5,"EU"\n2.5,"NA"\n3.5,NA\n4.5,"AS"\n'
    assert (dataset(text).classes, dataset(text).codes.tolist()) == (("AS", "EU", "NA"), [1, 2, -1, 0])
    assert table(text).text("region")[1] == "NA"
    assert dataset('"x","region"\n"1.5","EU"\n"2.5","NA"\n"4.5","AS"\n').classes == ("AS", "EU")


def test_a_choice_of_case_is_kept_in_the_address():
    source = Source("a.csv", text_of({**X, "class": ["Oak", "oak", "elm"]}).encode())
    assert source.read_as(source.reread(class_case="keep").reading).dataset.classes == ("Oak", "elm", "oak")


def test_other_encodings_are_offered_with_what_they_read():
    source = Source("a.csv", CSV.replace("length", "длина").encode("cp1251"))
    assert source.other_encodings["cp1251"] == "длина"
    assert source.reread(encoding="cp1251").other_encodings == {}
    assert Source("a.csv", CSV.replace("length", "длина").encode()).other_encodings == {}


def test_a_stray_closing_quote_makes_no_class():
    data = dataset(CSV.replace("oak", 'oak"', 1))
    assert data.classes == ("ash", "elm", "oak")
    assert 'oak"' in said(data)
