"""The commands' results, against published values and scikit-learn."""

import csv
import io
import json
import unicodedata

import numpy as np
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from bayesviz.cli import main
from bayesviz.paths import ROOT
from tests.oracles import IRIS_X, IRIS_Y

IRIS = (ROOT / "data" / "iris.csv").read_text(encoding="utf-8")
HEADER = "sepal_length,sepal_width,petal_length,petal_width"


@pytest.fixture
def run(capsys):
    def run(*words):
        assert main(list(map(str, words))) == 0
        return capsys.readouterr()

    return run


@pytest.fixture
def result(run):
    return lambda *words: json.loads(run(*words, "--json").out, parse_constant=pytest.fail)


@pytest.fixture
def file(tmp_path):
    def file(text, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return file


def test_evaluate_gives_the_published_iris_results(result):
    found = result("evaluate")
    assert (found["rows"], found["skipped_rows"], found["label"]) == (150, [], "species")
    assert found["features"] == HEADER.split(",")
    assert found["classes"] == ["setosa", "versicolor", "virginica"]
    assert found["means"][0] == pytest.approx([5.006, 3.428, 1.462, 0.246])
    assert found["training"]["confusion"] == [[50, 0, 0], [0, 48, 2], [0, 1, 49]]
    assert found["training"]["wrong_rows"] == [71, 84, 134]
    assert [row[1] for row in found["training"]["wrong_posteriors"]] == [0.328451, 0.147358, 0.602288]
    assert found["leave_one_out"]["wrong_rows"] == [69, 71, 84, 134]
    assert found["leave_one_out"]["interval"] == pytest.approx([0.933, 0.990], abs=5e-4)
    models = {name: (each["training_correct"], each["correct"]) for name, each in found["models"].items()}
    assert models == {
        "qda": (147, 146),
        "lda": (147, 147),
        "naive_bayes": (144, 143),
        "equal_spheres": (139, 138),
    }


def test_public_keys_stay(result):
    found = result("evaluate", "iris", "--test", ROOT / "data" / "iris.csv")
    assert {"priors", "split", "test", "models", "bayes_error", "bhattacharyya_bound"} <= set(found)
    keys = "rows correct rejected cost interval weighted_accuracy confusion recall precision wrong_rows"
    assert all(
        set(keys.split()) <= set(found[kind]) for kind in ("training", "leave_one_out", "split", "test")
    )
    assert {key: found["test"][key] for key in found["training"]} == found["training"]
    ranking = result("rank")
    assert {"rows", "skipped_rows", "features", "exhaustive", "scored", "subsets", "left_out"} <= set(ranking)
    keys = "features correct interval training_correct rejected cost as_good_as_best"
    assert set(keys.split()) <= set(ranking["subsets"][0])


@pytest.mark.parametrize(
    ("words", "key", "training", "held_out"),
    [
        ("wine", "correct", 177, 177),
        ("penguins", "correct", 338, 338),
        ("breast_cancer", "correct", 555, 544),
        ("--features Petal_Length,petal_width", "correct", 147, 145),
        ("--covariance diagonal --pooling 1", "correct", 144, 144),
        ("--costs 0,1,1,1,0,10,1,1,0", "cost", 3, 13),
    ],
)
def test_flags_choose_the_classifier(result, words, key, training, held_out):
    found = result("evaluate", *words.split())
    assert (found["training"][key], found["leave_one_out"][key]) == (training, held_out)


def test_priors_reject_ddof_omit_and_seed(result):
    weighted = result("evaluate", "--features", "sepal_length,sepal_width", "--priors", "1,1,8")["training"]
    assert (weighted["correct"], weighted["weighted_accuracy"]) == (101, pytest.approx(0.902))
    careful = result("evaluate", "--reject", "0.95")["leave_one_out"]
    assert (careful["rejected"], careful["wrong_rows"]) == (14, [])
    assert result("evaluate", "--ddof", "1")["training"]["wrong_posteriors"][0][1] == 0.335944
    assert result("evaluate", "--priors", "0,1,1")["training"]["precision"][0] is None
    two = result("--omit", "setosa", "evaluate")
    assert (two["rows"], two["skipped_rows"], two["training"]["wrong_rows"]) == (100, [], [71, 84, 134])
    assert two["bayes_error"]["value"] < two["bhattacharyya_bound"]
    splits = [result("evaluate", "--features", "sepal_width", "--seed", seed)["split"] for seed in (1, 1, 2)]
    assert splits[0] == splits[1] != splits[2]


def test_tables_hold_the_same_numbers(run):
    lines = [line.split() for line in run("evaluate", "--full").out.splitlines()]
    assert ["Leave-one-out", "146/150", "97.3%", "93.3%", "to", "99.0%"] in lines
    assert ["versicolor", "0", "48", "2", "96.0%"] in lines
    assert ["71", "versicolor", "virginica", "0.328", "0.672"] in lines


def test_tables_line_up_with_wide_characters(run, file):
    path = file(IRIS.replace("setosa", "ヒオウギアヤメ").replace("petal_width", "花弁の幅"), encoding="cp932")
    table = next(
        part
        for part in run("evaluate", path, "--encoding", "cp932", "--full").out.split("\n\n")
        if "花弁" in part
    )
    widths = {sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) for line in table.splitlines()}
    assert len(widths) == 1


def test_notes_and_skipped_rows_go_to_standard_error(run, file):
    printed = run("evaluate", file("Flowers\n" + IRIS.replace("4.9,3.0,1.4", "4.9,oops,1.4")), "--json")
    assert json.loads(printed.out)["skipped_rows"] == [2]
    assert all(part in printed.err for part in ("Flowers", "oops", "Row 2 was skipped"))


def test_reading_flags_overrule_the_guesses(result, file):
    path = file("1;2;3\n" + "".join(f"{k};{k},{n}50;{n % 2}\n" for k in (1, 2) for n in range(8)))
    flags = ["--separator", "semicolon", "--decimal", "comma"]
    named = result("evaluate", path, *flags, "--header", "--label", "1", "--features", "2")
    assert (named["rows"], named["means"]) == (16, [[pytest.approx(1.4)], [pytest.approx(2.4)]])
    assert result("evaluate", path, *flags, "--no-header", "--label", "column_1")["rows"] == 17


def test_impossible_leave_one_out_is_null_with_a_reason(run, file):
    printed = run("evaluate", file("x,kind\n1.5,a\n2.5,a\n7.5,b\n8.1,b\n9.7,b\n"), "--json")
    found = json.loads(printed.out)
    assert (found["training"]["correct"], found["leave_one_out"], found["split"]) == (5, None, None)
    assert "Leave-one-out is impossible" in printed.err


def test_a_test_table_is_scored_as_scikit_learn_does(result, file):
    header, *rows = IRIS.splitlines()
    parts = [file("\n".join([header, *rows[start::2]]), f"{start}.csv") for start in (0, 1)]
    decided = QuadraticDiscriminantAnalysis(tol=0).fit(IRIS_X[::2], IRIS_Y[::2]).predict(IRIS_X[1::2])
    found = result("evaluate", parts[0], "--test", parts[1])["test"]
    assert found["wrong_rows"] == (np.flatnonzero(decided != IRIS_Y[1::2]) + 1).tolist()


def test_rank_puts_the_smaller_of_equals_first(result, run):
    found = result("rank")
    assert (found["rows"], found["exhaustive"]) == (150, True)
    assert [each["correct"] for each in found["subsets"]] == [
        146,
        146,
        145,
        145,
        144,
        *[143] * 3,
        *[142] * 4,
        116,
        109,
        83,
    ]
    assert found["subsets"][0]["features"] == ["sepal_length", "petal_length", "petal_width"]
    few = result("rank", "--features", "petal_width,petal_length", "--top", 2)["subsets"]
    assert [each["features"] for each in few] == [["petal_length", "petal_width"], ["petal_length"]]
    assert "57 subsets tie" in run("rank", "wine", "--top", 1).out


def test_rank_goes_on_past_a_subset_that_cannot_be_fitted(result, run, file):
    header, *rows = IRIS.splitlines()
    path = file("\n".join([f"flat,{header}", *(f"0.1,{row}" for row in rows)]))
    every = f"--features=flat,{HEADER}"
    found = result("rank", path, every)
    assert (len(found["subsets"]), len(found["left_out"])) == (15, 16)
    assert "same value of flat" in found["left_out"][0]["reason"]
    assert "16 subsets could not be scored" in run("rank", path, every).out


def test_classify_marginalises_flags_and_keeps_text_inert(run, file):
    new = file(f"note,{HEADER}\n=1+1,6.0,2.9,4.9,1.7\nb,6.0,2.9,4.9,\nc,5.1,3.5,1.4,2.0\n")
    printed = run("classify", "iris", new)
    whole, partial, far = rows = list(csv.DictReader(io.StringIO(printed.out)))
    added = ["decision", "P(setosa)", "P(versicolor)", "P(virginica)", "far_from_every_class"]
    assert list(whole) == ["note", *HEADER.split(","), *added]
    assert [float(row["P(versicolor)"]) for row in (whole, partial)] == pytest.approx(
        [0.353051, 0.279381], abs=1e-6
    )
    assert [row["far_from_every_class"] for row in rows] == ["false", "false", "true"]
    assert (whole["note"], far["decision"]) == ("'=1+1", "virginica")
    assert "Row 3 is far" in printed.err


def test_the_second_file_has_reading_flags_of_its_own(run, file):
    new = file("petal_length\tpetal_width\n1,400\t0,200\n", "new.tsv")
    out = run(
        "classify", file(IRIS), new, "--separator", ",", "--new-separator", "tab", "--new-decimal", "comma"
    ).out
    assert next(csv.DictReader(io.StringIO(out)))["decision"] == "setosa"


def test_a_percentage_is_the_share_that_a_workbook_would_hold(result, file):
    assert result("evaluate", file("x,class\n10%,a\n20%,a\n60%,b\n90%,b\n"))["means"] == [
        pytest.approx([0.15]),
        [0.75],
    ]


def test_the_training_rows_as_a_test_table_are_called_out(run, file):
    assert (
        "150 of the 150 test rows are identical to training rows" in run("evaluate", "--test", file(IRIS)).err
    )


def test_test_rows_do_not_hide_what_the_held_out_rows_say_of_the_posteriors(capsys):
    assert main(["evaluate", "breast_cancer", "--test-where", "row() % 5 == 0", "--priors", "1,99"]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "The held-out rows show that its posteriors are too sure" in said
    assert "the data’s own priors, and not at yours" in said
