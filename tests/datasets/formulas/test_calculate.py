"""Formulas against pandas and plain Python, and what is said of those that cannot be used."""

import math
import random
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from bayesviz.datasets.options import Formulas
from bayesviz.datasets.prepared import prepare
from bayesviz.errors import InputError
from bayesviz.text import LANGUAGES, Translator
from tests.datasets.samples import said, table


def people(seed=0, rows=40):
    generator = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "a": generator.normal(size=rows).round(2),
            "b": generator.integers(-3, 4, rows).astype(float),
            "c": generator.uniform(0.5, 9, rows).round(1),
            "site": generator.choice(["north", "south", "west"], rows),
            "id": [f"P{generator.integers(20):02}_visit{generator.integers(3)}" for _ in range(rows)],
        }
    )


PEOPLE = table(people().to_csv(index=False))


def cells(formula, source=PEOPLE, **conditions):
    return prepare(source, Formulas(f"new = {formula}", **conditions)).table.text("new")


def numbers(formula, source=PEOPLE, **conditions):
    return np.array([float(cell or "nan") for cell in cells(formula, source, **conditions)])


def refusal(source=PEOPLE, **formulas):
    with pytest.raises(InputError) as caught:
        prepare(source, Formulas(**formulas))
    return str(caught.value)


def arithmetic(chance, depth=3):
    if not depth:
        return chance.choice(["a", "b", "c", "c", f"{chance.uniform(1, 5):.2f}"])
    left, right = arithmetic(chance, depth - 1), arithmetic(chance, chance.randrange(depth))
    forms = [f"{left} {sign} {right}" for sign in "+-*"] + [f"({left}) {sign} c" for sign in ("/", "//", "%")]
    return chance.choice(
        [*forms, f"-({left})", f"({left}) ** 2", f"sqrt(abs({left}))", f"log(c + abs({left}))"]
    )


def condition(chance, depth=2):
    if not depth:
        compared = f"a + {arithmetic(chance, 1)} {chance.choice(['<', '<=', '>', '>=', '==', '!='])} b"
        return chance.choice(
            [compared, "-1 < a <= 0.5", "site == 'west'", "site not in ['west', 'north']", "b in [-1, 2]"]
        )
    left, right = condition(chance, depth - 1), condition(chance, chance.randrange(depth))
    return chance.choice([f"{left} and {right}", f"{left} or {right}", f"not ({left})"])


@pytest.mark.parametrize("seed", range(8))
def test_random_formulas_agree_with_pandas(seed):
    chance, frame = random.Random(seed), people(seed)
    source = table(frame.to_csv(index=False))
    for _ in range(25):
        formula = f"a + {arithmetic(chance)}"
        np.testing.assert_allclose(
            numbers(formula, source), frame.eval(formula, engine="python"), atol=1e-12, err_msg=formula
        )
        formula = condition(chance)
        assert cells(formula, source) == [
            str(each).lower() for each in frame.eval(formula, engine="python")
        ], formula


def test_text_and_positions_agree_with_pandas():
    frame = people()
    expected = {
        "site + ' - ' + id": frame.site + " - " + frame.id,
        "site + 7": frame.site + "7",
        "id[:3]": frame.id.str[:3],
        "id[1:-2]": frame.id.str[1:-2],
        "id[-1:]": frame.id.str[-1:],
        "part(id, '_', 2)": frame.id.str.split("_").str[1],
        "part(id, '_', 3)": [""] * len(frame),
        "row()": (frame.index + 1).astype(str),
        "row(site)": (frame.groupby("site").cumcount() + 1).astype(str),
        "row(b)": (frame.groupby("b").cumcount() + 1).astype(str),
        "'high' if a > median(a) else 'low'": np.where(frame.a > frame.a.median(), "high", "low"),
        "site if a > 0 else 'x' if b > 0 else id": np.select(
            [frame.a > 0, frame.b > 0], [frame.site, "x"], frame.id
        ),
    }
    for formula, values in expected.items():
        assert cells(formula) == list(values), formula


def test_a_summary_is_of_the_training_rows_in_a_column_and_of_the_choosable_rows_in_a_condition():
    frame = people()
    kept = frame[frame.c > frame.c.mean()]
    tested = kept[kept.a > kept.a.median()]
    conditions = {"keep_where": f"c > {frame.c.mean()}", "test_where": "a > median(a)"}
    prepared = prepare(PEOPLE, Formulas(**conditions))
    assert np.flatnonzero(prepared.keep.rows).tolist() == kept.index.tolist()
    assert np.flatnonzero(prepared.test.rows).tolist() == tested.index.tolist()
    np.testing.assert_allclose(
        numbers("c - mean(c)", **conditions), frame.c - kept.drop(tested.index).c.mean()
    )
    assert "cannot use “late”" in refusal(compute="m = a - mean(a); late = m > 0", test_where="late")


GAPS = table("x,y,word\n4,1,a\n,1,NA\n0,,b\n-1,0,\n")


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("x + y", ["5", "", "", "-1"]),
        ("x ** 0", ["1", "", "1", "1"]),
        ("x / y", ["4", "", "", ""]),
        ("1 / (1 / x)", ["4", "", "", "-1"]),
        ("x != 4", ["false", "", "true", "true"]),
        ("not x > 0", ["false", "", "true", "true"]),
        ("x > 0 or y > 0", ["true", "true", "", "false"]),
        ("x > 0 and y > 0", ["true", "", "false", "false"]),
        ("x if x == 0 else y", ["1", "", "0", "0"]),
        ("word + x", ["a4", "", "b0", ""]),
        ("word not in ['a']", ["false", "", "true", ""]),
        ("row(word)", ["1", "", "1", ""]),
    ],
)
def test_a_result_is_blank_where_a_cell_that_it_needs_is(formula, expected):
    assert cells(formula, GAPS) == expected


def test_results_that_are_not_finite_are_counted_unless_they_are_not_needed():
    assert "In 2 rows, “z” has no finite value" in said(prepare(GAPS, Formulas("z = log(x)")))
    assert not prepare(GAPS, Formulas("z = log(x) if x > 0 else 0")).notes


def test_a_blank_condition_selects_nothing():
    assert prepare(GAPS, Formulas(keep_where="x != 4")).keep.rows.tolist() == [False, False, True, True]


ODD = table(
    "class,x.1,µg,bill length (mm),log,体重,code,income\na,1,2,3,4,5,007,>50K\nB,2,3,4,5,6,010,<=50K\n"
)


@pytest.mark.parametrize(
    ("formula", "first"),
    [
        ("class + x.1 + µg", "a12"),
        ("`bill length (mm)` * 2", "6"),
        ("bill length (mm) * 2", "6"),
        ("log(log)", repr(math.log(4))),
        ("X.1 + 体重", "6"),
        ("体重 ＊ ２ ≧ 10", "true"),
        ("class == ‘A’ AND x.1 × 2 ≠ 3", "true"),
        ("'no. ' + code", "no. 007"),
        ("code == 7 and code == '007'", "true"),
        ("'a; b = c'", "a; b = c"),
        ("(x.1 > 0) == True", "true"),
    ],
)
def test_names_and_signs_as_people_write_them(formula, first):
    assert cells(formula, ODD)[0] == first


def test_letter_case_matters_only_where_it_does_for_classes():
    source = table("x,site,gene\n1,North,AA\n2,north.,Aa\n3,south,aa\n")
    assert cells("site == 'NORTH'", source) == ["true", "true", "false"]
    assert cells("site + x", source) == ["North1", "north2", "south3"]
    assert cells("gene == 'Aa'", source) == ["false", "true", "false"]


@pytest.mark.parametrize("text", ["income=>50K", "Income = >50k", "income == '>50K'", "code=7"])
def test_column_equals_value_is_still_a_condition(text):
    assert prepare(ODD, Formulas(test_where=text)).test.rows.tolist() == [True, False]


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("a * sitee", "a * «sitee». There is no column “sitee”. Did you mean site?"),
        ("site == east", "If it is text, put it in quotes"),
        ("site = 'west'", "site «=» 'west'. Write “==” instead"),
        ("a ^ 2", "Write “**” instead"),
        ("sqrt((a + 1)", "sqrt«(»(a + 1). This bracket has no partner"),
        ("a) + (b", "has no partner"),
        ("site == 'west", "«'»west. This quote is not closed"),
        ("2 a", "«2 a». A sign such as"),
        ("a + * b", "a + «*» b"),
        ("a +", "a «+»"),
        ("site * 2", "«site» * 2. This is text"),
        ("site > 2", "cannot be larger or smaller"),
        ("a and b", "«a» and b. A condition is needed"),
        ("exp(a)", "no function “exp”"),
        ("log(a, 2)", "as in: log(x)"),
        ("part(id, '_', 0)", "as in: part(name"),
        ("id[0]", "name[:3]"),
        ("site in 'west'", "square brackets"),
        ("median(a / 0)", "No row has a number"),
        ("__import__('os')", "no function “__import__”"),
        ("a.real", "no column “a.real”"),
        ("[a for a in b]", "no column “for”"),
        ("a * 0,5", "Write decimals with a point"),
        ("site <> 'west'", "Write “!=” instead"),
        ("IF(a > 1, 'high', 'low')", "Write a choice as in"),
        ("1e999", "out of place"),
        ("+".join(["id"] * 25), "at most 200 characters"),
        ("a" + " " * 500 + "+ 1", "at most 500 characters"),
        ("", "is empty"),
    ],
)
def test_a_mistake_is_pointed_at(formula, words):
    assert words in refusal(compute=f"new = {formula}")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a => 1", "Write “>=” instead"),
        ("site = north and a > 1", "Write “==” instead"),
        ("site == 'nroth'", "Choose from north, south, west"),
        ("site == 1", "Choose from north, south, west"),
    ],
)
def test_a_mistake_in_a_condition_is_explained(text, words):
    assert words in refusal(keep_where=text)


@pytest.mark.parametrize(
    ("formulas", "absent"),
    [
        (Formulas(keep_where="site in ['North', 'suoth']"), ["suoth"]),
        (Formulas(keep_where="'nroth' != site"), ["nroth"]),
        (Formulas(test_where="site == 'west' or site == 'east'"), ["east"]),
        (Formulas("near = 'yes' if site == 'wset' else 'no'"), ["wset"]),
        (Formulas("near = site != 'west' or a == 99", "site not in ['west']"), []),
    ],
)
def test_a_value_that_no_row_has_gets_a_note(formulas, absent):
    notes = prepare(PEOPLE, formulas).notes
    assert [note.fields["value"] for note in notes if note.key == "note.absent_value"] == absent


def test_limits_and_names_of_definitions():
    assert "already has a column “a”" in refusal(compute="a = b")
    assert "must begin with the new column’s name" in refusal(compute="a == b")
    assert "At most 20" in refusal(compute="; ".join(f"n{at} = a" for at in range(21)))
    assert "No row meets" in refusal(keep_where="a > 99")
    assert "none is left for training" in refusal(test_where="c > 0")


def test_computed_columns_count_towards_the_limit_on_cells(monkeypatch):
    monkeypatch.setattr("bayesviz.datasets.options.MAX_CELLS", 40 * 6)
    assert cells("a")
    assert "more cells than the limit" in refusal(compute="m = a; n = b")


PIECES = [
    *("a", "b", "site", "id", "1", "0", "9e99", "99999", "'x'", "''", "'_'", "true"),
    *("(", ")", "[", "]", ":", ",", "+", "-", "*", "**", "/", "//", "%", "<", "==", "!=", "="),
    *("and", "or", "not", "in", "if", "else", "is", "log(", "part(", "row(", "median(", "()", "lambda"),
    *("`", "'", ";", "\\", "\n", "\0", ".", "²", "٣", "\ud800", "{", "@"),
]
SOUND = [
    "'h' if a > median(a) else 'l'",
    "part(id, '_', 1) + site[:2]",
    "not b in [1, -2] or row(site) % 2 == 0",
]


@pytest.mark.parametrize("seed", range(4))
def test_any_text_gives_a_result_or_a_clear_refusal_in_little_memory(seed):
    chance = random.Random(seed)
    texts = [
        "-" * 499 + "a",
        "(" * 249 + "a" + ")" * 249,
        "not " * 120 + "a",
        "**".join("9" * 166),
        "id[:]" + "[:]" * 160,
    ]
    for _ in range(150):
        texts.append(chance.choice(["", " "]).join(chance.choices(PIECES, k=chance.randrange(1, 9))))
        sound = chance.choice(SOUND)
        at = chance.randrange(len(sound))
        texts.append(sound[:at] + chance.choice([*PIECES, ""]) + sound[at + chance.randrange(4) :])
    results = 0
    tracemalloc.start()
    for text in texts:
        for formulas in (Formulas(f"new = {text}"), Formulas(keep_where=text)):
            try:
                results += bool(prepare(PEOPLE, formulas))
            except InputError as problem:
                assert all(Translator(language).say(problem.message) for language in LANGUAGES)  # noqa: PT017
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert results > 5
    assert peak < 20_000_000
