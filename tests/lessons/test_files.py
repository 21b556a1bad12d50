"""Lessons that teachers write: what they may say, and how a slip is refused."""

import html
import re
import shutil
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from bayesviz.chart.lesson import step_payload
from bayesviz.cli import main
from bayesviz.core import InputError
from bayesviz.datasets.source import Source
from bayesviz.lessons import facts
from bayesviz.lessons.files import step_toml
from bayesviz.lessons.loading import load_course
from bayesviz.lessons.texts import DISEASE_NUMBERS, DISEASE_SENTENCES, StepTexts
from bayesviz.paths import ROOT
from bayesviz.session.state import Launch
from bayesviz.text import Translator
from tests.analyses import Session, every_stop
from tests.clinic import clinic
from tests.oracles import IRIS_X, IRIS_Y, plain_decide, plain_leave_one_out

CELLAR = Path(__file__).parent / "format_1" / "cellar.toml"


def cellar_scores():
    """Held out, before the first step's reveal and after it."""
    table = pd.read_csv(CELLAR.with_suffix(".csv"))
    X, y = table[["sugar", "acid"]].to_numpy(), (table.grape == "white").to_numpy()
    return [(plain_decide(plain_leave_one_out(X, y), priors) == y).sum() for priors in ([1, 1], [1, 50])]


def opened(path, **position):
    session = Session(Launch(course=load_course([str(path)])))
    session.open(
        {"page": "lessons", "lesson": path.stem, **{key: str(value) for key, value in position.items()}}
    )
    assert not session.problems
    return session


def shown(session):
    return step_payload(
        session.launch.course.lesson(session.settings.lesson),
        StepTexts(session.step, session.settings, session.t),
    )


def plain(markup):
    return html.unescape(re.sub("<[^>]+>", "", markup)).replace("\u2061", "").strip()


@pytest.fixture
def lesson(tmp_path):
    def write(step, top="format = 1"):
        (tmp_path / "mine.toml").write_text(f"{top}\n[[step]]\ntext = 'First.'\n[[step]]\n{step}", "utf-8")
        return tmp_path / "mine.toml"

    return write


def test_a_lesson_of_format_1_opens_whole():
    before, after = cellar_scores()
    first = shown(opened(CELLAR, reveal=1))
    assert (first["parts"]["title"], first["exercise"]) == (
        "24 bottles",
        {"printed": str(before), "value": before, "decimals": 0, "percent": False},
    )
    assert plain(first["parts"]["answer"]) == f"It was {before}. Now it is {after}."
    sugar = pd.read_csv(CELLAR.with_suffix(".csv")).query("grape == 'red'").sugar.mean()
    for part in (
        '<strong><span class="bv-term">24</span></strong>',
        "<mfrac>",
        f"<li>red: 12, with {sugar:.2f} g",
        "braces: {so}",
    ):
        assert part in first["parts"]["text"]
    sandbox = opened(CELLAR, step=2, reveal=1, lang="ja")
    assert (sandbox.shows, shown(sandbox)["exercise"]) == (
        "sandbox",
        {"printed": "75.2%", "value": 75.2, "decimals": 1, "percent": True},
    )
    assert plain(shown(sandbox)["parts"]["answer"]) == "The threshold goes from 0.0093 to 5.8033."
    assert ("priors" in sandbox.step_settings.lock, "lock" in sandbox.parameters()) == (True, False)
    assert plain(shown(opened(CELLAR, step=3))["parts"]["text"]) == "The chance is \ue000chance:\ue001."
    assert plain(shown(opened(CELLAR, step=4))["parts"]["text"]) == "Iris scores 146/150."
    assert [opened(CELLAR, step=4, reveal=reveal).shows for reveal in (0, 1)] == ["explore", "subsets"]


def test_its_address_opens_the_same_step_and_leaving_it_brings_the_users_sandbox_back():
    session = Session(Launch(course=load_course([str(CELLAR)])))
    session.open({"page": "sandbox", "normals": "1:1,2:2", "sample": "10"})
    own = session.parameters()
    for stop in every_stop(session.launch.course)[:7]:
        session.change({"page": "lessons", **stop})
        other = Session(session.launch)
        other.open(session.parameters())
        assert (other.answer(), other.problems) == (session.answer(), [])
    assert session.with_change({"page": "sandbox"}).parameters() == own


def test_the_manuals_lesson_has_ten_lines_and_loads(tmp_path):
    (text,) = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/teaching.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "cellar.toml").write_text(text, "utf-8")
    assert len(text.splitlines()) <= 10
    assert shown(opened(tmp_path / "cellar.toml"))["exercise"]["value"] > 150


def test_the_manual_lists_every_name():
    listed = set(re.findall(r"`(\w+)", (ROOT / "docs/lessons.md").read_text("utf-8")))
    listed |= {score + ending for score in listed for ending in listed if ending.startswith("_")}
    assert {*facts.FACTS, *DISEASE_NUMBERS, *DISEASE_SENTENCES} <= listed


SETOSA = IRIS_X[IRIS_Y == 0]
LINE = "page=sandbox&normals=10:36,0:36&shares=0.8,0.2&probe=4"


@pytest.mark.parametrize(
    ("settings", "quote", "value"),
    [
        ("", "mean[Setosa, Petal Length]", SETOSA[:, 2].mean()),
        ("ddof=1&features=petal_width", "variance[setosa]", SETOSA[:, 3].var(ddof=1)),
        ("", "correlation[setosa]", np.corrcoef(SETOSA.T)[0, 1]),
        ("", "parameters", 3 * (4 + 10)),
        ("row=84", "posterior[versicolor]", 0.147358),
        ("", "held_out_confusion[versicolor,virginica]", 3),
        (LINE, "likelihood[B]", norm.pdf(4, 0, 6)),
        (LINE, "evidence", 0.8 * norm.pdf(4, 10, 6) + 0.2 * norm.pdf(4, 0, 6)),
        (LINE, "bayes_error", 0.138232),
        (LINE, "error_rate[A]", norm.cdf(0.009340, 10, 6)),
        (LINE, "bhattacharyya", 0.4 * np.exp(-100 / 36 / 8)),
        (f"{LINE}&losses=0,1,5,0", "risk[A]", 5 * (1 - 0.751852)),
        (f"{LINE}&losses=0,1,5,0", "bayes_risk", 0.8 * norm.cdf(5.803317, 10, 6) + norm.sf(5.803317, 0, 6)),
    ],
)
def test_a_quoted_number_is_right(settings, quote, value, lesson):
    step = shown(opened(lesson(f"settings = '{settings}'\nask = '{{{quote}:.8f}}'"), step=2))
    assert step["exercise"]["value"] == pytest.approx(value, abs=3e-6)


@pytest.mark.parametrize("settings", ["", "features=petal_width&row=71", f"{LINE}&sample=20", "page=sandbox"])
def test_every_name_gives_a_text_or_a_refusal(settings, lesson):
    names = {
        "class": "A" if "sandbox" in settings else "setosa",
        "feature": "x1" if "sandbox" in settings else "petal_width",
    }
    texts = []
    for name, fact in facts.FACTS.items():
        quote = name + f"[{','.join(map(names.get, fact.keys))}]" * bool(fact.keys)
        try:
            texts.append(
                plain(
                    shown(opened(lesson(f"settings = '{settings}'\ntext = '{{{quote}}}'"), step=2))["parts"][
                        "text"
                    ]
                )
            )
        except InputError as refusal:
            assert refusal.fields["cause"].code in ("lesson_lacks", "no_points"), name  # noqa: PT017
    assert len(texts) > 15
    assert not re.search(r"nan|\[|object|None", " ".join(texts))


@pytest.mark.parametrize(
    ("ask", "expected"),
    [
        ("{prior[setosa]}", (0.25, 4)),
        ("{prior[setosa]:.0%}", (25, 0)),
        ("-1,200", (-1200, 0)),
        ("1.5e-5", (1.5e-5, 6)),
    ],
)
def test_an_exercise_goes_by_the_digits_that_are_printed(ask, expected, lesson):
    exercise = shown(opened(lesson(f"settings = 'priors=1,1,2'\nask = '{ask}'"), step=2))["exercise"]
    assert (exercise["value"], exercise["decimals"]) == expected


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("settings = 'priros=3,1'", "“priros”. Did you mean “priors”"),
        ("reveal = 'poling=1'", "“poling”. Did you mean “pooling”"),
        ("settings = 'features=petal_lenght'", "Did you mean “petal_length”"),
        ("settings = 'omit=setossa'", "Did you mean “setosa”"),
        ("settings = 'page=sandbx'", "Did you mean “sandbox”"),
        ("settings = 'view=pair'", "Did you mean “pairs”"),
        ("settings = 'priors=3,1'", "Give 3 priors"),
        ("settings = 'page=sandbox&losses=0,1'", "Give 2 × 2 costs"),
        ("settings = 'lang=ja'", "cannot set “lang”"),
        ("settings = 'features='", "No feature is chosen"),
        ("qestion = 'Why?'", "Did you mean “question”"),
        ("text = {jp = 'x'}", "Did you mean “ja”"),
        ("text = 3", "must be text"),
        ("text = '{held_out_corect}'", "Did you mean “held_out_correct”"),
        ("answer = {en = '{rows}', ja = '{rwos}'}", "Did you mean “rows”"),
        ("text = '{prior[virginca]}'", "Did you mean “virginica”"),
        ("text = '{mean[setosa]}'", "{mean[setosa,sepal_length]}"),
        ("text = '{posterior[setosa]}'", "needs an explained point"),
        ("text = '{rows.__class__}'", "not a way to quote"),
        ("text = '{before.analysis.dataset}'", "not a way to quote"),
        ("text = '{rows:>999999999}'", "not a way to quote"),
        ("text = '{held_out:.2f}'", "cannot have a number format"),
        ("ask = '{held_out}'", "must give one number"),
        ("text = '![map](http://127.0.0.1/map.png)'", "cannot contain an image"),
        (r"text = '$\frak{a$ and $x^$'", "cannot be read"),
        (r"text = '$\sigmma$'", "cannot be read"),
        ("settings = 'page=sandbox&priors=7,3'", "Write “shares”"),
        ("settings = 'page=sandbox'\nreveal = 'costs=0,1,5,0'", "Write “losses”"),
        ("settings = 'normals=0:1,2:1'", "Add page=sandbox"),
        *(
            (f'text = "So $a \\{command}$."', "lost a backslash")
            for command in ("beta", "frac12", "rho", "times b", "neq b")
        ),
        ("text = '$m = {mean[setosa,petal_width]}$'", "inside a formula"),
        ("text = '$n = {rows}$'", "inside a formula"),
        ("settings = 'prevalence=0.1'\nask = '{likelier}'", "one number"),
        ("settings = 'records=0,0,5,5'", "one ill person"),
        ("settings = 'records=0,5,0,5'", "nobody has the symptom"),
        ("data = 'absent.csv'", "There is no file"),
    ],
)
def test_a_slip_is_refused_at_load_by_file_and_step(step, words, lesson, capsys):
    assert main(["serve", "--lessons", str(CELLAR), "--lessons", str(lesson(step))]) == 2
    said = capsys.readouterr().err
    assert "mine.toml, step 2: " in said
    assert words in said


@pytest.mark.parametrize(
    ("top", "words"),
    [
        ("", "format = 2"),
        ("format = 3", "Update bayesviz"),
        ("format = 1\ntitel = 'x'", "“title”"),
        ("format = ", "not TOML"),
        ("format = 1\nsettings = 'shares=1,3'", "Add page=sandbox"),
    ],
)
def test_a_file_that_is_no_lesson_of_this_format_is_refused(top, words, lesson):
    with pytest.raises(InputError, match=f"mine.toml: .*{words}"):
        load_course([str(lesson("", top))])


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        (r"g(x) = -\frac12 (x - m)^2 + \ln P", ["g(x)", "=−12(x−m)2", "+lnP"]),
        (r"-a + \left(b + c\right) < n_{rows} + \text{rows}", ["−a", "+(b+c)", "<nrows", "+rows"]),
    ],
)
def test_a_formula_can_wrap_between_its_terms(formula, terms, lesson):
    text = shown(opened(lesson(f"text = '$${formula}$$'"), step=2))["parts"]["text"]
    assert [plain(term) for term in re.findall("<math.*?</math>", text)] == terms


def test_neither_a_text_nor_a_table_can_bring_html(lesson, tmp_path):
    clinic().rename(columns={"dose": "<b>*x*</b>"}).to_csv(tmp_path / "t.csv", index=False)
    text = r"<img src=x> {features} [a](javascript:go()) $\text{<i>} \href{//a}{b} \style{top:0}{c}$"
    parts = shown(opened(lesson(f"data = 't.csv'\ntitle = '<u>{{features}}'\ntext = '{text}'"), step=2))[
        "parts"
    ]
    tags = re.findall(r"<([^/][^>]*)>", parts["title"] + parts["text"])
    assert set(tags) <= {"p", 'math displaystyle="false"', "mrow", "mtext", "mi"}
    assert "<b>*x*</b>" in plain(parts["text"])


@pytest.mark.parametrize(
    "query",
    [
        "data=wine&features=alcohol,hue&priors=1,2,5&plane=slice&row=7&lang=ja&lock=model&sample=20",
        "page=evaluate&tab=class&focus=virginica&folds=5&seed=2",
        f"{LINE}&losses=0,1,5,0&sample=10&pooling=1&features=petal_width",
        "data=sample&sample=30&draw=4&priors=1,3",
        "data=upload&features=height,a%2Bb %26 c&category=grade&drop=grade&group=patient"
        "&test_where=year=2005",
        "page=lessons&lesson=1&step=4&reveal=1",
        "page=lessons&lesson=2&step=3&records=9,1,5,95",
    ],
)
def test_the_step_that_share_offers_shows_the_present_state(query, lesson, tmp_path):
    session = Session()
    session.open(dict(parse_qsl(query)))
    if "upload" in query:
        clinic().rename(columns={"dose": "a+b & c"}).to_csv(tmp_path / "clinic.csv", index=False, sep=";")
        session.load_file(Source("clinic.csv", (tmp_path / "clinic.csv").read_bytes()))
    state = session.answer()
    assert not session.problems
    pasted = opened(
        lesson(
            step_toml(session.settings, session.shows, session.dataset, session.t).removeprefix("[[step]]")
        ),
        step=2,
    )
    pasted.change({"lang": session.settings.lang})
    assert (pasted.shows, {**pasted.answer(), "stamp": 0}) == (session.shows, {**state, "stamp": 0})
    assert all(
        getattr(pasted.settings, name) == getattr(session.settings, name)
        for name in ("plane", "tab", "records")
    )


def second_step(path, **position):
    return shown(opened(path, step=2, **position))


def warnings_of(path):
    return [Translator().say(warning) for warning in load_course([str(path)]).own[0].warnings]


@pytest.mark.parametrize(
    ("ask", "value", "decimals"),
    [
        ("4,02", 4.02, 2),
        ("0,125", 0.125, 3),
        ("-12,5%", -12.5, 1),
        ("8,191", 8191, 0),
        ("1,234.5", 1234.5, 1),
    ],
)
def test_a_comma_that_cannot_mark_thousands_marks_decimals(ask, value, decimals, lesson):
    exercise = second_step(lesson(f"ask = '{ask}'"))["exercise"]
    assert (exercise["value"], exercise["decimals"]) == (value, decimals)


@pytest.mark.parametrize(
    "text",
    [
        "\n    There are {rows} rows.\n\n    - one\n    - two\n    ",
        "\n\tThere are {rows} rows.\n\t",
        "Look.\n\n    There are {rows} rows.",
    ],
)
def test_an_indented_text_is_prose(text, lesson):
    path = lesson(f'text = """{text}"""')
    markup = second_step(path)["parts"]["text"]
    assert ("There are 150 rows." in plain(markup), "<code>" in markup) == (True, False)
    assert warnings_of(path) == []


def test_a_misspelt_name_in_an_indented_text_spoils_nothing_else(lesson):
    markup = second_step(lesson('text = """\n    Of **{rows}** rows, {rowz:.1f} are odd."""'))["parts"][
        "text"
    ]
    assert (plain(markup).strip(), "<strong>" in markup) == ("Of 150 rows, {rowz:.1f} are odd.", True)


def test_code_that_was_meant_as_code_stays_code(lesson):
    path = lesson('text = """Run {{this}} or `{that`, with $x_{1}$:\n\n    x = {1: 2}"""')
    assert "<code>x = {1: 2}" in second_step(path)["parts"]["text"]
    assert warnings_of(path) == []


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("text = 'There are {rows apples.'", "“{rows” will be shown as it is written"),
        ("title = 'All rows} of them'", "“rows}” will be shown"),
        ('text = """\n    There are {rowz}."""', "rowz"),
        ("text = 'There are {rows}.'\nask = '{rows}'", "already shows 150"),
    ],
)
def test_a_slip_that_format_1_allows_loads_with_a_warning(step, words, lesson, tmp_path, capsys):
    table = tmp_path / "small.csv"
    table.write_text("x,class\n" + "".join(f"{i * i % 7},{'ab'[i % 2]}\n" for i in range(12)))
    assert main(["export", str(table), "--lessons", str(lesson(step)), "-o", str(tmp_path / "a.html")]) == 0
    (warning,) = (line for line in capsys.readouterr().err.splitlines() if "mine.toml, step 2: " in line)
    assert words in warning


def test_the_manuals_example_reveals_the_number_that_it_asks_for(tmp_path):
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs/teaching.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "cellar.toml").write_text(example, "utf-8")
    session = opened(tmp_path / "cellar.toml", reveal=1)
    asked = shown(session)["exercise"]["value"]
    assert asked == session.answer()["scores"]["heldOut"]["correct"]
    assert f"{asked:g}" in plain(shown(session)["parts"]["answer"])


@pytest.mark.parametrize(
    ("latex", "written"),
    [
        (r"\arg\max_k p", "argmaxkp"),
        (r"\operatorname*{arg\,max}_k p", "arg\u2009maxkp"),
        (r"\begin{aligned} a &= b \\ &= c \end{aligned}", "a=b=c"),
        (r"\begin{split} a &= b \\ &= c \end{split}", "a=b=c"),
        (r"\boldsymbol{\mu} \mathbf{\Sigma} \mathbf{x}", "𝝁𝚺𝐱"),
        (r"x \sim N", "x∼N"),
        (r"a \tag{1}", "a(1)"),  # only the converter of format 1 reads this
    ],
)
def test_the_formulas_of_a_first_course_are_read(latex, written, lesson):
    assert plain(second_step(lesson(f"text = '$${latex}$$'"))["parts"]["text"]) == written


@pytest.mark.parametrize("depth", [999, 50_000])
def test_a_formula_nested_beyond_reason_does_not_end_the_process(depth, lesson):
    with pytest.raises(InputError, match="cannot be read"):
        load_course([str(lesson(f"text = '${'{' * depth}x^{'}' * (depth - 1)}$'"))])


def test_a_reload_during_a_lesson_keeps_what_was_set_before_it():
    before = {"page": "sandbox", "data": "wine", "normals": "10:36,0:36", "shares": "4,1", "probe": "4"}
    session, reloaded = Session(), Session()
    session.open(before)
    session.change({"page": "lessons", "lesson": 3, "step": 2, "reveal": 0})
    reloaded.open(session.parameters())
    assert reloaded.parameters() == session.parameters()
    reloaded.change({"page": "sandbox"})
    assert reloaded.parameters() == before


def test_formulas_of_format_1_keep_their_results_and_those_of_format_2_know_dates(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "cli/tables/dates.csv", tmp_path)
    found = {}
    for version in (1, 2):
        text = (Path(__file__).with_name(f"format_{version}") / "visits.toml").read_text("utf-8")
        (path := tmp_path / "visits.toml").write_text(text, "utf-8")
        (lesson,) = load_course([str(path)]).own
        tested = [np.flatnonzero(step.table.is_test).tolist() for step in lesson.steps]
        found[version] = tested, [Translator().say(each) for each in lesson.warnings]
    assert found[2] == ([[18, 19, 20, 21, 22, 23], list(range(12, 24))], [])
    assert found[1][0] == [[6, 7, 8, 18, 19, 20], list(range(12, 24))]
    (warning,) = found[1][1]
    assert "text(visit) >= '7/1/2023'" in warning


def test_a_lesson_stacks_the_files_that_its_reading_names(tmp_path):
    for name, rows in (("a", "1.5\n2.5\n2\n"), ("b", "5.5\n7.5\n6\n")):
        (tmp_path / f"{name}.csv").write_text(rows)
    step = (
        "[[step]]\ndata = 'a.csv'\nlabel = 'source'\nsettings = 'read=append:b.csv,names:x'\ntext = 'Look.'"
    )
    (path := tmp_path / "two.toml").write_text(f"format = 2\n{step}")
    table = load_course([str(path)]).own[0].steps[0].table
    assert (table.classes, table.default_features) == (("a", "b"), ("x",))
