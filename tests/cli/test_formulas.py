"""Formulas, test rows and rows to be decided, from a file to what the commands print."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

import bayesviz
from bayesviz.cli import main
from bayesviz.paths import ROOT
from tests.clinic import clinic

FORMAT_2 = ROOT / "tests" / "saved" / "format_2" / "clinic.json"
# tests/saved/format_2/clinic.json was saved from tests/clinic.py's table with these flags.
SAVED_FLAGS = (
    "--compute 'mass = dose / (2 + abs(height))' --compute 'centred = pulse - median(pulse)'"
    " --compute \"place = ward[:1] + '-' + smoker\" --features mass,centred,place --test-where 'year > 2004'"
)


def result(run, line):
    return json.loads(run(f"evaluate {line} --json").out)


def frame(printed):
    return pd.read_csv(io.StringIO(printed.out), keep_default_na=False)


def qda(X, y):
    return QuadraticDiscriminantAnalysis(tol=0).fit(np.asarray(X), y)


HEAVY = "penguins --compute 'heavy = body_mass_g > median(body_mass_g)' --label heavy --pooling 1"


@pytest.mark.parametrize(
    ("line", "rows", "training", "held_out"),
    [
        ("iris --compute 'area = petal_length * petal_width' --features area", 150, 143, 143),
        (
            "penguins --compute 'ratio = bill_length_mm / bill_depth_mm' --features ratio,body_mass_g",
            342,
            336,
            335,
        ),
        (HEAVY, 342, 299, 295),
    ],
)
def test_reference_scores(run, line, rows, training, held_out):
    found = result(run, line)
    assert (found["rows"], found["training"]["correct"], found["held_out"]["correct"]) == (
        rows,
        training,
        held_out,
    )


def test_all_but_the_first_rows_of_each_class_are_tested(run):
    found = result(run, "iris --test-where 'row(species) > 40'")
    assert (found["rows"], found["held_out"]["correct"]) == (120, 117)
    assert (found["test"]["correct"], found["test"]["rows"]) == (30, 30)


def test_what_the_class_was_made_of_is_no_feature_unless_it_is_chosen_and_then_with_a_warning(run):
    found = result(run, f"{HEAVY} --compute 'kg = body_mass_g / 1000'")
    assert found["features"] == ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]
    assert (found["classes"], sum(found["training"]["confusion"][1])) == (["false", "true"], 166)
    assert "4050" in json.loads(run(f"report {HEAVY} --json").out)["methods"].replace(",", "")
    assert "gives the answer away" in run(f"evaluate {HEAVY} --features body_mass_g").err


def test_rows_that_are_not_kept_are_counted_and_keep_their_numbers(run):
    table = clinic().query("pulse > -1 and ward != 'east'")
    printed = run(
        "evaluate clinic.csv --features height,dose --keep-where \"pulse > -1 and ward != 'east'\" --json"
    )
    found, X = json.loads(printed.out), table[["height", "dose"]].to_numpy()
    wrong = table.index[qda(X, table.outcome).predict(X) != table.outcome] + 1
    assert (found["rows"], found["skipped_rows"]) == (len(table), [])
    assert found["training"]["wrong_rows"] == wrong.tolist()
    assert f"Rows left out: {96 - len(table)}" in printed.err


def test_a_table_with_no_class_column_or_too_many_classes_can_be_used(run):
    table = clinic()[["height", "dose", "pulse"]]
    table.to_csv("plain.csv", index=False)
    assert result(run, "plain.csv --compute 'tall = height > 1'")["features"] == ["dose", "pulse"]
    table.assign(kind=[f"k{max(at - 60, at % 2)}" for at in range(96)]).to_csv("many.csv", index=False)
    assert result(run, "many.csv --label kind --keep-where 'row() <= 60'")["classes"] == ["k0", "k1"]


def test_the_patient_is_taken_out_of_an_id(run):
    found = result(
        run, "buried_patient.csv --pooling 1 --compute \"patient = part(sample, '_', 1)\" --group patient"
    )
    assert (found["rows"], found["held_out"]["correct"]) == (24, 12)


def test_a_group_of_single_rows_is_said_to_group_nothing(run):
    printed = run("evaluate buried_patient.csv --pooling 1 --group sample")
    assert "own value of “sample”, so that column groups nothing" in printed.err
    assert "Held out by" not in printed.out
    assert "groups nothing" in run("report buried_patient.csv --pooling 1 --group sample").out.replace(
        "\n", " "
    )


def test_a_default_group_can_be_dismissed_and_row_numbers_are_no_group(run):
    assert "repeated measures" in run("report clinic.csv").out
    dismissed = run("report clinic.csv --drop patient")
    assert "patient" not in dismissed.err
    assert "repeated measures" not in dismissed.out
    pd.read_csv(ROOT / "data/iris.csv").assign(id=[*range(1, 51)] * 3).to_csv("restart.csv", index=False)
    assert "held out together" not in run("evaluate restart.csv").err
    clinic().assign(patient=None, rownames=[*range(1, 49)] * 2).to_csv("stacked.csv", index=False)
    assert "held out together" not in run("evaluate stacked.csv").err


@pytest.mark.parametrize("patient", ["p03", "p99"])
def test_a_test_table_that_shares_a_group_gets_a_warning(run, patient):
    clinic(1).assign(patient=patient).to_csv("test.csv", index=False)
    for group in ("--group patient", "--compute 'who = patient[1:]' --group who"):
        assert ("as training rows" in run(f"evaluate clinic.csv --test test.csv {group}").err) == (
            patient == "p03"
        )


TESTED = "--label class --test-where year=2005"


@pytest.mark.parametrize("name", ["leak_blank.csv", "leak_filled.csv"])
def test_blanks_in_the_test_rows_drop_no_feature(run, name):
    found = result(run, f"{name} {TESTED}")
    assert (found["features"], found["held_out"]["correct"]) == (["x", "z"], 23)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (f"test_third_level.csv {TESTED} --features x --indicator sex", "no training row has"),
        (f"test_zero.csv {TESTED} --features x,dose --log dose", "In row 56, “dose” is 0 or less"),
    ],
)
def test_a_test_cell_that_cannot_be_used_counts_as_not_measured(run, line, said):
    printed = run(f"evaluate {line} --json")
    found = json.loads(printed.out)
    assert (found["rows"], found["test"]["rows"]) == (48, 12)
    assert said in printed.err


def test_a_level_of_test_rows_alone_is_not_saved(run):
    run(f"fit test_only_level.csv {TESTED} --features x,sex -o model.json")
    assert json.loads(Path("model.json").read_text("utf-8"))["features"][1]["levels"] == ["f", "m"]


@pytest.mark.parametrize("seed", range(6))
def test_whatever_the_test_rows_hold_the_classifier_is_the_same(run, seed):
    generator, table = np.random.default_rng(seed), clinic().astype(str)
    table = pd.concat(
        [table, *[table[table.year == "2005"]] * 4], ignore_index=True
    )  # most rows are test rows
    flags = "--label outcome --test-where 'year >= 2005' --log dose --indicator smoker --category ward"
    saved = []
    for _ in range(2):
        table.to_csv("changed.csv", index=False)
        run(f"fit changed.csv {flags} --compute 'far = abs(pulse - mean(pulse))' -o model.json")
        saved.append(Path("model.json").read_text("utf-8"))
        for name in ("height", "ward", "dose", "smoker", "grade", "outcome"):
            junk = generator.choice(["", "0", "-5", "withheld", "GOOD", "Yes", "aaa"], 2)
            table[name] = table[name].mask(table.year == "2005", generator.choice(junk, len(table)))
    assert saved[0] == saved[1]


def test_a_zero_in_a_logged_column_of_new_rows_is_not_measured(run):
    for name, value in [("zero", 0), ("blank", np.nan)]:
        clinic().assign(dose=clinic().dose.mask(clinic().index == 6, value)).to_csv(
            f"{name}.csv", index=False
        )
    zero, blank = (run(f"classify clinic.csv {name}.csv --log dose") for name in ("zero", "blank"))
    pd.testing.assert_frame_equal(frame(zero).drop(columns="dose"), frame(blank).drop(columns="dose"))
    assert "In row 7, “dose” is 0 or less" in zero.err


@pytest.mark.parametrize("flag", ["--test-where", "--keep-where"])
def test_a_repeated_condition_is_refused_with_the_way_to_join_them(run, flag):
    joined = run(f"evaluate clinic.csv {flag} year=2004 {flag} ward=north", code=2).err.split('"')[1]
    assert joined == "(year == 2004) and (ward == 'north')"
    found = result(run, f'clinic.csv {flag} "{joined}" --features height --pooling 1')
    assert (found.get("test") or found)["rows"] == len(clinic().query(joined))


@pytest.mark.parametrize("line", ["unknown_blank.csv", "unknown_word.csv --omit 待判"])
def test_rows_without_a_class_are_decided(run, line):
    table = pd.read_csv(line.split()[0], dtype={"class": str})
    X = table[["len", "wid"]].to_numpy()
    oracle = qda(X[:-2], table["class"][:-2])
    decided = frame(run(f"classify {line}"))
    np.testing.assert_allclose(decided.filter(like="P("), oracle.predict_proba(X[-2:]))
    assert decided.decision.astype(str).tolist() == oracle.predict(X[-2:]).tolist()
    run(f"report {line} --rows rows.csv")
    rows = pd.read_csv("rows.csv", dtype={"decision": str})[-2:]
    np.testing.assert_allclose(rows.filter(like="P("), oracle.predict_proba(X[-2:]))
    assert rows.decision.tolist() == oracle.predict(X[-2:]).tolist()


def test_classify_says_so_if_every_row_has_a_class(run):
    assert "nothing to decide" in run("classify iris", code=2).err


def plain_posteriors(new):
    """Of the classifier that SAVED_FLAGS describe."""
    training = clinic().query("year <= 2004")

    def columns(table):
        X = np.c_[table.dose / (2 + table.height.abs()), table.pulse - training.pulse.median()]
        return X, table.ward.str[:1] + "-" + table.smoker

    (X, places), (new_X, new_places) = columns(training), columns(new)
    counts = pd.crosstab(places, training.outcome) + 1
    joint = qda(X, training.outcome).predict_proba(new_X) * (counts / counts.sum()).reindex(
        new_places
    ).fillna(1)
    return joint.div(joint.sum(axis=1), axis=0)


@pytest.mark.parametrize(
    "source", [f"clinic.csv new.csv {SAVED_FLAGS}", "model.json new.csv", f"{FORMAT_2} new.csv"]
)
def test_new_rows_work_the_formulas_out_from_their_own_columns(run, source):
    new = clinic(1).assign(pulse=clinic(1).pulse + 1)
    new.drop(columns="outcome").rename(columns=str.upper).to_csv("new.csv", index=False, sep=";", decimal=",")
    run(f"fit clinic.csv {SAVED_FLAGS} -o model.json")
    np.testing.assert_allclose(frame(run(f"classify {source}")).filter(like="P("), plain_posteriors(new))


def test_new_rows_without_a_header_or_without_an_input(run):
    flags = "--compute 'area = petal_length * petal_width' --features sepal_width,area"
    texts = [
        "petal_width,petal_length,sepal_width\n1.5,5,3",
        "6,3,5,1.5",
        "area,sepal_width\n7.5,3",
        "sepal_width,petal_width\n3,1",
    ]
    printed = []
    for text in texts:
        Path("new.csv").write_text(text)
        printed.append(run(f"classify iris new.csv {flags}"))
    assert len({tuple(frame(each).filter(like="P(").iloc[0]) for each in printed[:3]}) == 1
    assert "no column for petal_length" in printed[3].err


def test_a_test_table_works_out_its_class_with_the_fitted_median(run):
    table, test = clinic(), clinic(1).assign(height=clinic(1).height + 1)
    test.to_csv("test.csv", index=False)
    flags = "--compute 'tall = height > median(height)' --label tall --features dose,pulse"
    decided = qda(table[["dose", "pulse"]], table.height > table.height.median()).predict(
        test[["dose", "pulse"]].to_numpy()
    )
    assert (
        result(run, f"clinic.csv {flags} --test test.csv")["test"]["correct"]
        == (decided == (test.height > table.height.median())).sum()
    )


@pytest.mark.parametrize("features", ["dose", "twice"])
def test_a_classifier_with_a_computed_class_is_saved_in_format_3(run, features):
    run(
        "fit clinic.csv --compute 'twice = 2 * dose; tall = height > 1' --label tall"
        f" --features {features} -o m.json"
    )
    assert json.loads(Path("m.json").read_text("utf-8"))["bayesviz_classifier"] == 3
    assert len(frame(run("classify m.json clinic.csv"))) == 96


def test_a_reformatted_classifier_can_be_replaced_and_a_large_one_gets_a_warning(run, monkeypatch):
    assert "Data page" not in run("fit -o model.json").err
    text = json.dumps(json.loads(Path("model.json").read_text("utf-8")), indent=8)
    Path("model.json").write_bytes(text.replace("\n", "\r\n").encode())
    monkeypatch.setattr("bayesviz.analysis.saved.MAX_BYTES", 1000)
    assert "The Data page then refuses it" in run("fit -o model.json").err


def test_awkward_files(run):
    assert result(run, "date_for_class.csv --pooling 1")["label"] == "sexed"
    assert "groups" in run("evaluate second_sheet.xlsx", code=2).err
    assert result(run, "dos_end.dat")["rows"] == 16


@pytest.mark.parametrize("compute", ["tall = height > 1", ["tall = height > 1"], {"tall": "height > 1"}])
def test_python_takes_formulas(compute):
    tables = bayesviz.report(
        clinic(), "tall", compute=compute, keep_where="ward != 'east'", test_where="year > 2004"
    )
    expected = clinic().query("ward != 'east' and year <= 2004").height.gt(1).value_counts().sort_index()
    assert tables["classes"]["rows"].tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("setting", "value", "why"),
    [
        ("test_where", "year=2009", "marks the test rows"),
        ("group", "year", "is the group column"),
        ("drop", "year", "is also dropped"),
    ],
)
def test_a_feature_that_is_asked_for_and_not_used_gets_a_note(run, setting, value, why):
    flowers = pd.read_csv(ROOT / "data/iris.csv").assign(year=[2007, 2008, 2009] * 50)
    flowers.to_csv("years.csv", index=False)
    note = f"“year” is not used as a feature, because it {why}"
    flags = f"--label species --features Year,petal_width --{setting.replace('_', '-')} {value}"
    printed = run(f"evaluate years.csv {flags} --json")
    assert json.loads(printed.out)["features"] == ["petal_width"]
    assert note in printed.err
    tables = bayesviz.report(flowers, "species", features=["Year", "petal_width"], **{setting: value})
    assert note in " ".join(tables.notes)


@pytest.mark.parametrize(("first", "said"), [(90, "their class (virginica)"), (100, "setosa, versicolor.")])
def test_test_rows_of_a_class_without_training_rows_are_explained(capsys, first, said):
    main(["evaluate", "iris", "--test-where", f"row() > {first}"])
    assert said in capsys.readouterr().err


def test_a_line_that_completes_the_names_is_not_said_to_be_left_out(capsys, tmp_path):
    rows = "".join(f"{i}.5,{i * i % 7}.1,{'ab'[i % 2]}\n" for i in range(12))
    (path := tmp_path / "two.csv").write_text(f"My flowers\nSepal,Petal,\nLength,Length,class\n{rows}")
    main(["evaluate", str(path), "--json"])
    printed = capsys.readouterr()
    assert json.loads(printed.out)["features"] == ["Sepal Length", "Petal Length"]
    assert "A line above the table was left out: “My flowers”" in printed.err
