"""Of a user's table, what is passed on holds only the ticked features, the class and the rows in use."""

import io
import shlex
from pathlib import Path
from urllib.parse import urlencode
from zipfile import ZipFile

import numpy as np
import pytest

import bayesviz
from bayesviz.analysis.report import Report
from bayesviz.cli import main
from bayesviz.datasets.source import Source
from bayesviz.export.contents import CourseExport
from bayesviz.export.course import export_html
from bayesviz.export.report import report_zip
from bayesviz.lessons.loading import load_course
from bayesviz.session.state import Launch
from tests.analyses import Session, session_at
from tests.private import FEATURES, QUERY, has_any, leaks, staff, unpacked

FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in QUERY.items()]
ARGUMENTS = {**QUERY, "features": FEATURES}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    staff().to_csv("staff.csv", index=False)
    settings = urlencode({name: value for name, value in QUERY.items() if name != "label"})
    steps = "".join(f'[[step]]\nreveal = "page={page}"\n' for page in ("explore", "evaluate", "sandbox"))
    Path("own.toml").write_text(
        f'format = 1\ndata = "staff.csv"\nlabel = "class"\nsettings = "{settings}"\n{steps}'
    )


def written(line, *flags):
    assert main([*shlex.split(line), *flags, "-o", "out"]) == 0
    return Path("out").read_text("utf-8")


def uploaded(**more):
    session = Session()
    session.load_file(Source("staff.csv", Path("staff.csv").read_bytes()))
    session.open({"data": "upload", **QUERY, **more})
    assert session.analysis.training.rows == 60
    return session


def from_a_lesson():
    session = Session(Launch(course=load_course(["own.toml"])))
    session.change({"page": "lessons", "lesson": "own", "step": 1})
    return export_html(CourseExport(session.state))


PICTURES = {
    "export": lambda: written("export staff.csv", *FLAGS),
    "Share": lambda: export_html(
        CourseExport(uploaded(drop="faith", axes="salary,x", point="salary:70123.5").state)
    ),
    "Share in 3-D": lambda: export_html(CourseExport(uploaded(view="3d").state)),
    "a chosen group": lambda: written("export staff.csv --group patient", *FLAGS),
    "a cell": lambda: bayesviz.show(staff(), **ARGUMENTS)._repr_html_(),
    "a cell of a file": lambda: bayesviz.show("staff.csv", **ARGUMENTS)._repr_html_(),
    "a lesson's table": lambda: written("export --lessons own.toml"),
    "Share in a lesson": from_a_lesson,
}


@pytest.mark.parametrize("kind", PICTURES)
def test_a_picture_holds_the_rows_in_use_and_nothing_private(kind):
    output = PICTURES[kind]()
    assert leaks(output) == []
    assert np.isin(staff().x[:60], unpacked(output)[1]).all()


def test_a_saved_classifier_holds_nothing_private_and_decides_as_its_table_does(capsys):
    assert leaks(written("fit staff.csv", *FLAGS)) == []
    staff().drop(columns="class").to_csv("bare.csv", index=False, header=False)
    for new in ("staff.csv", "bare.csv"):
        assert main(["classify", "out", new]) == 0
        from_file = capsys.readouterr().out
        assert main(["classify", "staff.csv", new, *FLAGS]) == 0
        assert from_file == capsys.readouterr().out != ""


def test_a_report_holds_no_private_value_but_the_ids_in_its_rows():
    session = uploaded()
    assert leaks(written("report staff.csv", *FLAGS), names=False) == []
    with ZipFile(io.BytesIO(report_zip(Report(session.analysis), session.t))) as files:
        found = {name: leaks(files.read(name).decode(), names=False) for name in files.namelist()}
    assert {name: each for name, each in found.items() if each} == {"rows.csv": ["Pseudonym"]}


@pytest.mark.parametrize("command", ["report", "export"])
def test_a_subject_who_cannot_be_held_out_is_not_named(command):
    table = staff()
    table.assign(patient=table.patient.mask(table["class"] == "B", "Pseudonym99")).to_csv(
        "staff.csv", index=False
    )
    text = unpacked(written(f"{command} staff.csv --group patient", *FLAGS))[0]
    assert "lies in one group" in text
    assert "Pseudonym" not in text


def test_included_columns_are_held_for_the_rows_in_use_and_are_named(capsys):
    page = written("export staff.csv --include Salary,faith", *FLAGS)
    assert "60 rows in use: x, salary, z, ward, faith, class." in capsys.readouterr().err
    cell = bayesviz.show(staff(), include=["salary", "faith"], **ARGUMENTS)._repr_html_()
    for text, numbers in map(unpacked, (page, cell)):
        assert np.isin(staff().salary[:60], numbers).all()
        assert not has_any(numbers, staff().salary[60:])
        assert "Jainism" in text


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("patient", "never written"),
        ("id", "never written"),
        ("name", "never written"),
        ("wage", "no column named"),
    ],
)
def test_an_id_cannot_be_included(capsys, name, words):
    table = staff().assign(id=np.arange(100) * 7, name=[f"N{each}" for each in range(100)])
    table.to_csv("staff.csv", index=False)
    assert main(["export", "staff.csv", *FLAGS, "--include", name, "-o", "out"]) == 2
    assert words in capsys.readouterr().err
    assert not Path("out").exists()
    with pytest.raises(bayesviz.InputError, match=words):
        bayesviz.show(table, include=name, **ARGUMENTS)


def test_a_cells_notes_quote_only_what_it_holds():
    table = staff().astype({"x": object, "salary": object})
    table.loc[[2, 65], "x"], table.loc[75, "salary"] = ["smudged", "Confidential"], "Classified"
    Path("staff.csv").write_text("Secret payroll\n" + table.to_csv(index=False))
    text = unpacked(bayesviz.show("staff.csv", **ARGUMENTS)._repr_html_())[0]
    assert "smudged" in text
    assert "2 more notes" in text
    assert [word for word in ("Confidential", "Classified", "Secret") if word in text] == []


def test_an_explained_row_that_is_not_in_use_stays_as_a_point():
    settings = CourseExport(uploaded(row="95").state).start
    assert (settings.row, dict(settings.point)) == (None, dict(staff().loc[94, ["x", "z"]]))


def test_a_bundled_table_stays_whole():
    assert len(CourseExport(session_at("features=petal_width&omit=setosa").state).fit_choices.tickable) == 4
