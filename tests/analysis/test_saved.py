"""A saved classifier gives what its table gives, today and in every later release."""

import io
import json
import random
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bayesviz.analysis import saved
from bayesviz.cli import main
from bayesviz.core import InputError
from tests.clinic import OPTIONS, Plain, clinic
from tests.oracles import plain_decide, plain_posterior

FIXTURE = Path(__file__).parents[1] / "saved" / "format_1" / "clinic.json"
# The fixture was saved from tests/clinic.py's table under these settings, the priors 1, 2, 4, and rejection.
QUERY = "log=dose&category=ward&indicator=smoker&drop=grade&test_where=year=2005&group=patient&shrinkage=0.2"
COSTS = [[0, 1, 5], [2, 0, 1], [1, 3, 0]]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clinic().to_csv("clinic.csv", index=False)
    new = clinic(1).astype({"height": object})
    new.loc[::7, "dose"], new.loc[::5, "ward"], new.loc[3, "height"] = np.nan, "moon", 900
    new.rename(columns=str.upper).to_csv("new.csv", index=False, sep=";")

    def command(line, query="", code=0):
        flags = [
            f"--{name.replace('_', '-')}={value}"
            for name, _, value in (pair.partition("=") for pair in query.split("&") if pair)
        ]
        assert main([*shlex.split(line), *flags]) == code
        return capsys.readouterr()

    return command


@pytest.mark.parametrize("query", [*OPTIONS, "pooling=1&omit=good", "covariance=spherical&pooling=1"])
def test_it_gives_exactly_what_the_table_gives(run, query):
    query += "&reject=0.55" + "&costs=0,1,5,2,0,1,1,3,0" * ("omit" not in query)
    run("fit clinic.csv -o model.json", query)
    by_table, by_file = run("classify clinic.csv new.csv", query), run("classify model.json new.csv")
    assert by_file.out == by_table.out
    assert by_table.err.endswith(by_file.err.split("\n", 1)[1])


def test_new_rows_without_a_header_or_under_a_bundled_tables_titles_are_lined_up(run):
    run("fit -o model.json --drop sepal_width")
    for text in ["6,2.9,4.9,1.7\n5,3,1.4,0.2", "6,4.9,1.7,virginica", "petal width (cm),がく片の長さ\n1.7,6"]:
        Path("rows.csv").write_text(text, "utf-8")
        assert run("classify model.json rows.csv").out == run("classify iris rows.csv --drop sepal_width").out


def test_format_1_gives_the_results_of_plain_refits(run):
    found, log_likelihood = (
        pd.read_csv(io.StringIO(run(f"classify {FIXTURE} clinic.csv").out)),
        Plain(QUERY).log_likelihood(),
    )
    np.testing.assert_allclose(found.filter(like="P("), plain_posterior(log_likelihood, [1, 2, 4]), rtol=1e-8)
    names = np.array(["fair", "good", "poor", ""])
    assert (
        found.decision.fillna("").tolist()
        == names[plain_decide(log_likelihood, [1, 2, 4], COSTS, 0.55)].tolist()
    )
    assert "of clinic.csv" in run(f"classify {FIXTURE} clinic.csv").err


def test_flags_overrule_the_rule_but_not_the_fit(run):
    run("fit clinic.csv -o model.json --priors 9,1,1 --reject 0.6")
    changed = run("classify model.json new.csv --priors 1,1,9")
    assert changed.out == run("classify clinic.csv new.csv --priors 1,1,9 --reject 0.6").out
    assert "Held out" not in changed.err
    assert "already fitted" in run("classify model.json new.csv --pooling 1", code=2).err
    assert "not a table" in run("evaluate model.json", code=2).err
    assert "not overwritten" in run("fit clinic.csv -o new.csv", code=2).err


def test_a_reject_cost_gives_the_decisions_of_a_plain_refit(run):
    run("fit clinic.csv -o model.json", f"{QUERY}&priors=1,2,4&costs=0,1,5,2,0,1,1,3,0&reject_cost=0.6")
    names, logs = np.array(["fair", "good", "poor", ""]), Plain(QUERY).log_likelihood()
    for model, flags, rule in [
        ("model.json", "", {"reject_cost": 0.6}),
        (FIXTURE.parents[1] / "format_2" / "reject_cost.json", "", {"reject_cost": 0.6}),
        ("model.json", "--reject 0.7", {"reject": 0.7}),
        (FIXTURE, "--reject-cost 0.4", {"reject_cost": 0.4}),
    ]:
        found = pd.read_csv(io.StringIO(run(f"classify {model} clinic.csv {flags}").out))
        assert (
            found.decision.fillna("").tolist() == names[plain_decide(logs, [1, 2, 4], COSTS, **rule)].tolist()
        )


def test_lda_on_one_axis_is_saved(run):
    run("fit -o model.json --pooling 1 --dimensions 1")
    Path("row.csv").write_text("6.0,2.7,5.1,1.6")
    printed = run("classify model.json row.csv --priors equal")
    assert pd.read_csv(io.StringIO(printed.out))["P(versicolor)"].item() == pytest.approx(0.057041, abs=6e-7)
    assert "LDA on 1 Fisher axis" in printed.err


def test_it_holds_no_row_and_does_not_grow_with_them(run):
    pd.concat([clinic(seed) for seed in range(40)]).to_csv("long.csv", index=False)
    for name in ("clinic", "long"):
        run(f"fit {name}.csv -o {name}.json --group patient")
    text = Path("clinic.json").read_text("utf-8")
    assert Path("long.json").stat().st_size < 1.1 * len(text)
    assert "p03" not in text


def refusal(content):
    with pytest.raises(InputError) as caught:
        saved.read_saved(content)
    return caught.value.code


def test_a_damaged_or_newer_file_is_refused():
    content, chance = FIXTURE.read_bytes(), random.Random(0)
    digits = [
        at
        for at in range(content.index(b"means"), content.index(b"held_out"))
        if content[at - 3 : at - 2] == b"."
    ]
    for at in chance.sample(digits, 20):
        assert (
            refusal(content[:at] + (b"7" if content[at] != ord("7") else b"8") + content[at + 1 :])
            == "classifier_damaged"
        )
        assert refusal(content[:at]) == "classifier_damaged"
    assert refusal(b'{"bayesviz_classifier": 4, "anything": []}') == "classifier_newer"
    assert refusal(b'{"a": [1, 2]}') == "no_classifier"
    assert refusal(b'{"bayesviz_classifier": ' + b"[" * 100_000) == "classifier_damaged"
    laid_out = json.dumps(json.loads(content, parse_float=float), indent=4, sort_keys=True).replace(
        ".0,", ","
    )
    assert saved.read_saved(laid_out.encode("utf-8-sig")).pipeline.classes == ("fair", "good", "poor")


def test_parts_that_do_not_fit_together_are_refused_whatever_the_checksum():
    contents = json.loads(FIXTURE.read_bytes())
    del contents["checksum"]
    for key in contents.keys() - {"held_out", "reject", "costs", saved.FORMAT_KEY}:
        for junk in (None, [], "text", [[1, 2]], {"a": 1}, (-np.array(contents["covariances"])).tolist()):
            broken = {**contents, key: junk}
            assert (
                refusal(json.dumps({**broken, "checksum": saved._checksum(broken)}).encode())
                == "classifier_damaged"
            ), key
