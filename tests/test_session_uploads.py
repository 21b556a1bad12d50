"""What the user decided holds through another class column, a new formula, another upload and Back."""

from urllib.parse import urlencode

import pytest

from bayesviz.analysis.roles import role_of
from bayesviz.core import InputError
from bayesviz.datasets.options import Formulas
from bayesviz.datasets.source import Source
from bayesviz.export.contents import CourseExport
from bayesviz.lessons.files import step_toml
from bayesviz.lessons.loading import load_course
from bayesviz.render.reproduce import command_for, script
from bayesviz.session.state import Launch
from tests.analyses import Session, session_at
from tests.clinic import clinic

ROLES = {"patient": "group", "dose": "logged", "ward": "category", "grade": "unused", "smoker": "indicator"}


def file_of(table, name="clinic.csv"):
    return Source(name, table.to_csv(index=False).encode())


def corrected():
    table = clinic()
    table.loc[3, "height"] = 1.234
    return table


@pytest.fixture
def session():
    session = Session()
    session.load_file(file_of(clinic()))
    session.change({f"role:{name}": role for name, role in ROLES.items()})
    session.prepare(compute="twice = 2 * pulse ** 2", test_where="year >= 2005")
    session.change({"priors": [1, 2, 3], "page": "explore"})
    assert session.answer()
    return session


def roles(session, names=ROLES):
    return {name: role_of(session.analysis, name) for name in names}


def lost(session):
    return [session.t.say(each) for notice in session.notices for each in notice.fields["choices"]]


def reloaded(session):
    return session_at(urlencode(session.parameters()))


def test_not_used_is_out_of_everything_and_unticked_is_still_searched(session):
    session.change({"features": ["height", "dose"]})
    later = reloaded(session)
    later.load_file(file_of(clinic()))
    for each in (session, later, session.with_change({"features": None})):
        analysis = each.analysis
        assert analysis.candidates == ("height", "ward", "dose", "smoker", "pulse", "twice")
        assert "grade" not in {*analysis.columns.selectable, *CourseExport(each.state).fit_choices.tickable}
        assert roles(each, ["pulse", "grade"]) == {"pulse": "measurement", "grade": "unused"}
    session.change({"role:grade": "measurement"})
    assert "grade" in session.analysis.features


def test_another_class_column_keeps_what_applies_and_names_the_rest(session):
    session.change({"role:smoker": "class"})
    assert roles(session) == ROLES | {"smoker": "class"}
    assert session.settings.test_where == "year >= 2005"
    assert lost(session) == ["the 0/1 feature “smoker”", "your priors"]
    assert not session.problems


@pytest.mark.parametrize("after_reload", [False, True])
def test_a_corrected_file_keeps_every_choice(session, after_reload):
    before = session.parameters()
    session = reloaded(session) if after_reload else session
    session.load_file(file_of(corrected(), "clinic (1).csv"))
    assert session.analysis.dataset.values[3, 0] == 1.234
    assert session.parameters() | {"read": before["read"]} == before
    assert not lost(session)


def test_a_file_that_lost_columns_keeps_the_other_choices(session):
    session.load_file(file_of(clinic().drop(columns=["patient", "pulse"])))
    assert lost(session) == ["the group “patient”", "the formula “twice = 2 * pulse ** 2”"]
    assert session.analysis.features == ("height", "ward", "dose", "smoker")


def test_back_brings_the_first_file_back_and_later_roles_outlast_a_reload(session):
    first = session.parameters()
    session.load_file(file_of(clinic().add_prefix("other_"), "other.csv"))
    second = session.parameters()
    assert second.keys() == {"page", "data", "read"}
    session.open(first)
    assert (session.dataset.name, roles(session)) == ("clinic.csv", ROLES)
    session.open(second)
    session.change({"role:other_dose": "logged"})
    later = reloaded(session)
    later.load_file(file_of(clinic().add_prefix("other_")))
    assert later.analysis.settings.log == ("other_dose",)


def test_an_address_of_a_file_that_is_gone_is_not_applied_to_another(session):
    first = session.parameters()
    for number in range(3):
        session.load_file(file_of(clinic().add_prefix(f"n{number}_")))
    session.open(first)
    assert session.analysis is None


def test_back_restores_the_class_column_and_how_the_file_was_read():
    session = Session()
    session.load_file(Source("t.csv", b"x,site,kind\n" + b"1.5,n,a\n2.5,s,a\n3.1,n,b\n4.5,s,b\n" * 3))
    addresses = [session.parameters()]
    session.change({"role:site": "class"})
    addresses.append(session.parameters())
    session.use_source(session.uploads.source.with_choices("site", Formulas()).reread(header=False))
    assert session.analysis.dataset.label == "column_2"
    for address, label in [(addresses[1], "site"), (addresses[0], "kind")]:
        session.open(address)
        assert (session.analysis.dataset.label, session.parameters()) == (label, address)


def test_the_upload_keeps_its_choices_while_another_table_is_shown(session):
    before = session.parameters()
    session.change({"data": "wine"})
    assert session.analysis.settings.compute is None
    session.change({"data": "upload"})
    assert session.parameters() == before


def test_a_slip_changes_nothing(session):
    before = session.parameters()
    with pytest.raises(InputError, match="«puls»"):
        session.prepare(compute="twice = 2 * puls")
    with pytest.raises(InputError, match="holds only “good”"):
        session.prepare(keep_where="outcome == 'good'")
    assert session.parameters() == before


def test_a_link_loses_only_the_formula_that_cannot_be_used():
    session = Session().open({"compute": "a = nothing; b = 2 * petal_width", "keep_where": "b > 0.3"})
    assert session.analysis.settings.formulas == Formulas("b = 2 * petal_width", "b > 0.3")
    assert len(session.problems) == 1


def test_removing_the_formula_of_the_class_brings_the_tables_own_back():
    session = session_at(urlencode({"compute": "big = sepal_length > 6", "label": "big"}))
    assert session.analysis.classes == ("false", "true")
    session.prepare(compute=None)
    assert len(session.analysis.features) == 4
    assert "the class column “big”" in lost(session)


@pytest.mark.parametrize("role", ["class", "group", "category", "logged", "unused"])
def test_a_renamed_column_keeps_its_role(role):
    session = session_at(urlencode({"compute": "old = sepal_length // 1"}))
    session.change({"role:old": role})
    session.prepare(compute="new = sepal_length // 1")
    assert (roles(session, ["new"]), lost(session)) == ({"new": role}, [])


def test_a_table_without_a_class_column_gets_one_from_a_formula_also_after_a_reload():
    session, source = Session(), file_of(clinic()[["height", "dose", "pulse"]])
    session.load_file(source)
    session.use_source(session.uploads.failed.with_choices(None, Formulas("tall = height > 1")))
    later = reloaded(session)
    later.load_file(source)
    assert later.analysis.dataset.label == session.analysis.dataset.label == "tall"
    with pytest.raises(InputError):
        session.prepare(compute=None)


def test_formulas_reach_the_command_the_script_and_a_lesson(session, tmp_path):
    session.prepare(compute="twice = 2 * pulse ** 2; tall = height + 1 > 2", label="tall")
    analysis = session.analysis
    assert '--compute "twice = 2 * pulse ** 2; tall = height + 1 > 2"' in command_for("report", analysis)
    assert "tall = height + 1 > 2" in script(analysis)
    clinic().to_csv(tmp_path / "clinic.csv", index=False)
    step = step_toml(session.settings, "explore", session.dataset, session.t)
    (tmp_path / "own.toml").write_text(f"format = 1\n{step}", "utf-8")
    lesson = Session(Launch(course=load_course([tmp_path / "own.toml"])))
    lesson.open({"page": "lessons", "lesson": "own"})
    assert lesson.answer()["scores"] == session.answer()["scores"]
    assert lesson.analysis.classes == ("false", "true")
