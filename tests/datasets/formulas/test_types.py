"""Formulas on dates, durations, labels and blanks, against pandas."""

import datetime
import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlwt

from bayesviz.datasets.formulas.examples import examples
from bayesviz.datasets.formulas.migration import migrated
from bayesviz.datasets.frames import frame_table
from bayesviz.datasets.options import Formulas
from bayesviz.datasets.prepared import prepare
from tests.datasets.formulas.test_calculate import cells, numbers, refusal
from tests.datasets.samples import dataset, said, table, workbook

SPELLINGS = [
    *(
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%m/%d/%Y",
        "%d/%m/%Y",
        "%d.%m.%Y",
        "%d.%m.%y",
        "%m/%d/%y",
        "%d-%b-%y",
        "%d%b%Y",
    ),
    *(
        "%Y年%m月%d日",
        "%B %d, %Y",
        "%Y-%m-%dT%H:%M:%S",
        "%m/%d/%Y %I:%M %p",
        "%d.%m.%Y %H:%M",
        "%Y-%m-%d %H:%M:%S+09:00",
    ),
]


def truths(values):
    return [str(each).lower() for each in values]


def column(*values, **options):
    return table(
        pd.DataFrame({"d": values, "x": np.arange(len(values)) + 0.5}).to_csv(index=False), **options
    )


@pytest.mark.parametrize(("seed", "spelling"), list(enumerate(SPELLINGS)))
def test_dates_in_any_spelling_agree_with_pandas(seed, spelling):
    minutes = np.random.default_rng(seed).integers(0, 60 * 365 * 24 * 60, 60)
    moments = pd.Series(pd.Timestamp("1970-01-01") + pd.to_timedelta(minutes, "min"))
    source, days = column(*moments.dt.strftime(spelling)), moments.dt.normalize()
    day = days[7].strftime("%Y-%m-%d")
    for sign, compare in (("==", days.eq), ("<=", days.le), (">", days.gt)):
        assert cells(f"d {sign} '{day}'", source) == truths(compare(days[7]))
    assert cells("'1990' <= d < '2010-7'", source) == truths((days >= "1990-01-01") & (days < "2010-07-01"))
    assert numbers("d - '2000/1/1'", source).tolist() == (days - pd.Timestamp("2000-01-01")).dt.days.tolist()
    assert (
        numbers("100 * year(d) + month(d)", source).tolist() == (100 * days.dt.year + days.dt.month).tolist()
    )
    if "%M" in spelling:
        assert cells(f"d < '{moments[7]}'", source) == truths(moments < moments[7])


def test_dates_that_allow_both_orders_are_refused_until_one_is_chosen():
    dates = ("03/04/2021", "05/02/2021")
    for formula in ("d > '2021-03-20'", "month(d)", "d - d"):
        assert "“03/04/2021”, the day or the month may come first" in refusal(
            column(*dates), compute=f"n = {formula}"
        )
    assert cells("d > '2021-03-20'", column(*dates, dates="day_first")) == ["true", "false"]
    assert cells("d > '04/03/2021'", column(*dates, dates="month_first")) == ["false", "true"]
    assert cells("d[:2] + text(year(d))", column(*dates)) == ["032021", "052021"]
    assert cells("month(d)", column(*dates, "13/01/2021", dates="month_first")) == ["4", "2", "1"]
    assert "may come first" in refusal(column(*dates, "13/01/2021", "01/13/2021"), compute="n = month(d)")


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("d > '7/1/2024'", "Write the year first"),
        ("d > 'soon'", "“soon” cannot be read as a date"),
        ("d > '2024-02-30'", "cannot be read as a date"),
        ("d > 2024-07-01", "A date is not a number"),
        ("d * 2", "A date is not a number"),
        ("d + 30", "d + text(30)"),
        ("year(x)", "A date is needed"),
        ("d[:4] + 1", "write number(d[:4]) + 1. To join them, write d[:4] + text(1)"),
        ("x * 10% + x", "x * 10«%» + x"),
        ("x - 5%-x", "remainder"),
    ],
)
def test_what_has_no_meaning_is_refused(formula, words):
    assert words in refusal(column("2024-07-01", "2024-01-31"), compute=f"n = {formula}")


def test_a_cell_that_is_no_date_is_blank_with_a_note_and_a_filled_date_stays_one():
    source = column("1/15/2024", "soon", "10/2/2024", "", "9/3/2024")
    assert cells("d > '9/1/2024'", source) == ["false", "", "true", "", "true"]
    assert "In row 2, “d” is not a date" in said(prepare(source, Formulas("n = year(d)")))
    assert cells("('2030-01-01' if blank(d) else d) > '9/1/2024'", source) == [
        "false",
        "",
        "true",
        "true",
        "true",
    ]
    assert prepare(source, Formulas("e = d", "e > '9/20/2024'")).keep.rows.sum() == 1


def test_text_that_holds_numbers_is_compared_as_numbers():
    source = column("s_09", "s_10", "s_2")
    assert cells("d[2:] > 8", source) == cells("d[2:] in [9, 10]", source) == ["true", "true", "false"]
    assert cells("number(d[2:]) + 1", source) == ["10", "11", "3"]
    assert cells("d[2:] + text(1)", source) == ["091", "101", "21"]
    assert cells("10 % + 3", source) == cells("10%3", source) == ["1"] * 3


def test_blanks_can_be_tested_and_filled():
    source = table("dose,site\n1.5,north\nnull,null\n,south\n")
    assert cells("blank(dose)", source) == cells("dose == ''", source) == ["false", "true", "true"]
    assert cells("'' != site", source) == cells("site not in ['', 'x']", source) == ["true", "false", "true"]
    assert cells("0 if blank(dose) else dose", source) == ["1.5", "0", "0"]
    for condition in ("site == 'null'", "dose == 'null'", "site=null"):
        assert f"write blank({condition[:4]})" in refusal(source, keep_where=condition)
    assert "write blank(site)" in said(prepare(source, Formulas(keep_where="site != 'null'")))


def test_counts_and_random_positions_agree_with_pandas():
    kinds = pd.Series(np.random.default_rng(0).choice(list("abc"), 50))
    source = column(*kinds)
    assert numbers("count(d) + count()", source).tolist() == (kinds.map(kinds.value_counts()) + 50).tolist()
    order, within = (pd.Series(numbers(each, source)) for each in ("random_row()", "random_row(d)"))
    assert sorted(order) == list(range(1, 51)) != order.tolist()
    assert within.tolist() == order.groupby(kinds).rank().tolist()


def test_a_frames_categories_keep_their_order_and_hide_their_codes():
    grades = pd.Categorical(["low", "medium", "high"] * 8, ["low", "medium", "high"], ordered=True)
    source = frame_table(
        pd.DataFrame({"o": grades, "u": grades.as_unordered(), "k": pd.Categorical([1, 5] * 12), "x": 5.3})
    )
    assert cells("o >= 'medium'", source) == truths(grades >= "medium")
    assert cells("('low' if blank(o) else o) < 'high'", source) == truths(grades < "high")
    assert "true" not in cells("o == 1", source) + cells("k == 0", source)
    assert cells("k > 2", source)[:2] == cells("k == 5.0", source)[:2] == ["false", "true"]
    assert cells("x + number(k)", source)[0] == "6.3"
    assert "x + number(k)" in refusal(source, compute="total = x + k")
    assert "have no order" in refusal(source, compute="n = u > 'low'")
    assert "low, medium, high" in refusal(source, compute="n = o > 'huge'")


def test_dates_in_a_frame_are_dates_however_it_holds_them():
    texts = pd.Series(["9/15/2024", "10/1/2024", None])
    moments = pd.to_datetime(texts)
    for given in (
        texts,
        texts.astype("category"),
        moments,
        moments.dt.date,
        moments.dt.tz_localize("Asia/Tokyo"),
    ):
        assert cells("d > '2024-09-30'", frame_table(pd.DataFrame({"d": given}))) == ["false", "true", ""]


@pytest.mark.parametrize("measure", ["nominal", "ordinal"])
def test_an_spss_value_is_matched_by_its_label_or_its_code(measure, tmp_path):
    labels = {"s": {1: "low", 2: "medium", 3: "high"}, "scale": {1: "never", 5: "always"}}
    frame = pd.DataFrame({"s": [1.0, 2, 3, 1, 2], "scale": [1.0, 2, 3, 4, 5]})
    pyreadstat.write_sav(
        frame, tmp_path / "t.sav", variable_value_labels=labels, variable_measure={"s": measure}
    )
    source = table((tmp_path / "t.sav").read_bytes())
    assert cells("s == 2", source) == cells("s == 'Medium'", source) == truths(frame.s == 2)
    assert prepare(source, Formulas(test_where="s=2")).test.rows.tolist() == (frame.s == 2).tolist()
    assert cells("scale == 'always'", source) == truths(frame.scale == 5)
    assert numbers("number(s)", source).tolist() == frame.s.tolist()
    if measure == "ordinal":
        assert cells("s >= 'medium'", source) == cells("s > 1.5", source) == truths(frame.s >= 2)
    else:
        assert "have no order" in refusal(source, compute="n = s >= 'medium'")


def old_workbook(style, values):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, cells_of_row in enumerate([("d", "x"), *((value, 1.5 + at) for at, value in enumerate(values))]):
        sheet.write(row, 0, cells_of_row[0], xlwt.easyxf(num_format_str=style))
        sheet.write(row, 1, cells_of_row[1])
    book.save(stream := io.BytesIO())
    return table(stream.getvalue())


def test_a_duration_is_a_number_of_seconds_and_keeps_its_days(tmp_path):
    seconds = [163_214, 59]
    spans = pd.to_timedelta(seconds, "s")
    pyreadstat.write_sav(pd.DataFrame({"d": seconds}), tmp_path / "t.sav", variable_format={"d": "TIME8"})
    for source in [
        column("45:20:14", "0:00:59"),
        column(*spans),
        frame_table(pd.DataFrame({"d": spans})),
        table(workbook({"Data": [["d", "x"], *([each, 1.5] for each in spans.to_pytimedelta())]})),
        old_workbook("[h]:mm:ss", [each / 86_400 for each in seconds]),
        old_workbook("h:mm:ss", [each / 86_400 for each in seconds]),
        table((tmp_path / "t.sav").read_bytes()),
    ]:
        assert numbers("d + 0", source).tolist() == seconds
        assert cells("d > '1:00:00'", source) == ["true", "false"]


def test_times_of_day_and_durations_in_text_are_no_features_by_default():
    rows = [[datetime.time(8 + at, 7 * at), f"{at}:20:14", at * at + 0.5, "ab"[at % 2]] for at in range(8)]
    found = dataset(workbook({"Data": [["clock", "lap", "x", "class"], *rows]}))
    assert (found.columns, found.default_features) == (("clock", "lap", "x"), ("x",))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("part(d, '/', 1) + 1", "text(part(d, '/', 1)) + text(1)"),
        ("d >= '7/1/2024' and x > 1", "text(d) >= '7/1/2024' and x > 1"),
        ("d[:2] in [9, '10']", "text(d[:2]) in [text(9), '10']"),
        ("x * 10% + x", "x * 10 % + x"),
        ("0 if x == '' else x", "0 if text(x) == text('') else x"),
        ("d[:2] > 5", "d[:2] > 5"),
        ("blank(x) or d > '2024-07-01'", "blank(x) or d > '2024-07-01'"),
    ],
)
def test_a_stored_formula_is_respelt(old, new):
    assert migrated(old, ["d", "x"], ["x"]) == new


def test_the_examples_suit_dates_and_the_chosen_column():
    frame = pd.DataFrame(
        {
            "visit": [f"{2019 + at // 4}-03-{10 + at}" for at in range(20)],
            "age": np.arange(20) * 1.7 % 9,
            "glucose": np.arange(20) * 7.3 % 11,
        }
    )
    offered = examples(table(frame.to_csv(index=False)), "glucose", list(frame))
    assert "part" not in offered.compute
    assert offered.compute["median"].startswith("glucose_level = 'high' if glucose > median(glucose)")
    assert offered.test_where["later"] == "year(visit) >= 2023"
