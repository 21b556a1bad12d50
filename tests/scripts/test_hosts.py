"""What an exported file shows, against what the dashboard shows, for seeded settings."""

import random
from urllib.parse import parse_qsl

import numpy as np
import pytest

from bayesviz.analysis.sandbox import normal_of
from bayesviz.chart.lesson import step_payload
from bayesviz.core.covariance import NAMED_MODELS
from bayesviz.export.contents import Cell, CourseExport
from bayesviz.export.course import deduplicated_json, recording
from bayesviz.lessons.course import Course
from bayesviz.lessons.texts import StepTexts
from bayesviz.progress import run
from bayesviz.settings import SETTING_INFO, as_text, decode, from_address
from tests.analyses import every_stop, session_at, session_on
from tests.clinic import clinic_at
from tests.scripts.test_scenes import sandbox_of, scene_of

HOLD = """(json) => {
    globalThis.held = expandShared(json);
    globalThis.at = (parameters) => {
        const session = new Session(held);
        session.open(parameters);
        return session;
    };
}"""
OF_TABLE = """(parameters) => {
    const session = at(parameters), settings = session.stepSettings;
    const scene = sceneOf(completed(recordedFit(session).fit), settings);
    const rule = new Rule(normalised(settings.priors ?? scene.frequencies), scene);
    const tally = (logs) => logs && rule.tally(rule.decideAll(unpack(logs)), unpack(scene.rows.truth));
    const explanation = explanationOf(scene, {settings, row: explainedRow(session)});
    const tallies = [scene.rows.training, scene.rows.heldOut].map(tally);
    return [{...scene, fit: null, explanation}, tallies, session.settings, at(session.parameters()).settings];
}"""


def hold(js, export):
    js(HOLD, deduplicated_json(run(recording(export))))


@pytest.fixture(scope="module")
def iris():
    return deduplicated_json(run(recording(CourseExport(session_at().state))))


@pytest.fixture
def on_iris(js, iris):
    js(HOLD, iris)
    return js


def differences(found, expected, tolerance, path=""):
    if isinstance(expected, dict) and isinstance(found, dict) and found.keys() == expected.keys():
        parts = ((found[key], expected[key], key) for key in expected)
    elif isinstance(expected, list | tuple) and isinstance(found, list) and len(expected) == len(found):
        parts = zip(found, expected, range(len(found)), strict=True)
    else:
        numbers = isinstance(expected, int | float) and isinstance(found, int | float)
        alike = abs(found - expected) <= tolerance * (1 + abs(expected)) if numbers else found == expected
        return [] if alike else [(path, found, expected)]
    return [each for *pair, key in parts for each in differences(*pair, tolerance, f"{path}/{key}")]


def check_table(js, parameters, session):
    in_file, tallies, settings, reopened = js(OF_TABLE, parameters)
    assert reopened == settings
    scenes, scores = (in_file, scene_of(js, session)), session.answer()["scores"]
    for rows in (scene["rows"] for scene in scenes if scene["rows"]["heldOut"]):
        # Only the differences between a row's log-likelihoods mean anything.
        logs = np.reshape(rows["heldOut"], (rows["total"], -1))
        rows["heldOut"] = (logs - logs.max(axis=1, keepdims=True)).tolist()
    assert differences(*scenes, 1e-7)[:3] == [], parameters
    assert differences(tallies, [scores["training"], scores["heldOut"]], 1e-12) == [], parameters


def seeded_view(chance, analysis):
    names = analysis.columns.default_features
    features = [name for name in names if chance.random() < 0.75] or [names[-1]]
    values = analysis.columns.values(names)[chance.randrange(70)].tolist()
    recipe = chance.choice(list(NAMED_MODELS.values()))
    options = {
        "priors": [chance.randrange(1, 9) for _ in range(3)],
        "costs": [chance.randrange(1, 9) * (i != j) for i in range(3) for j in range(3)],
        "reject": chance.choice([0.6, 0.95]),
        "axes": chance.sample(analysis.measured, chance.choice([1, 2])),
        "slice": chance.sample(list(zip(names, values, strict=True)), 2),
        "point": chance.sample(list(zip(names, values, strict=True)), chance.randrange(1, len(names) + 1)),
        "row": chance.randrange(1, 97),
        "spot": [1.5, -0.5],
        "show": ["histogram", "diamonds", "arrows"],
        chance.choice(["mass", "sigmas"]): [0.9, 0.25],
    }
    chosen = {name: value for name, value in options.items() if chance.random() < 0.4}
    chosen |= {
        "view": chance.choice(["map"] * 3 + ["pairs"]),
        "plane": chance.choice(["marginal", "slice", "fisher"]),
    }
    chosen |= {"features": features, "drop": [name for name in names if name not in features]}
    chosen |= {
        "covariance": recipe.covariance,
        "pooling": recipe.pooling,
        "lang": chance.choice(["en", "ja"]),
        "lock": ["table"],  # so that the dashboard keeps the rows' ids back, as a file always does
    }
    return {name: as_text(value) for name, value in chosen.items()}


@pytest.mark.parametrize(
    "roles",
    [
        None,
        "log=dose&category=ward&indicator=smoker&group=patient&shrinkage=0.2&drop=grade",
    ],
)
def test_scenes_scores_and_explanations_are_the_dashboards(js, roles):
    start, chance = session_on(clinic_at(roles)) if roles else session_at(), random.Random(1)
    hold(js, CourseExport(start.state, cell=Cell("table", ())))
    for _ in range(60):
        parameters = seeded_view(chance, start.analysis.with_settings(features=None))
        check_table(js, parameters, start.with_change(parameters))


def test_a_file_without_the_test_rows_has_the_dashboards_scores(js):
    session = session_on(clinic_at("category=ward&test_where=year=2005&group=patient"))
    hold(js, CourseExport(session.state, cell=Cell("table", ())))
    scores = session.answer()["scores"]
    assert js(OF_TABLE, {})[1] == [scores["training"], scores["heldOut"]]


@pytest.mark.parametrize("table", ["wine", "breast_cancer", "penguins"])
def test_the_larger_tables_give_the_dashboards_decisions_too(js, table):
    start, chance = session_at(f"data={table}"), random.Random(2)
    hold(js, export := CourseExport(start.state, cell=Cell("table", ())))
    choices, classes = export.fit_choices, start.analysis.classes
    for features in [choices.subsets[-1]] * 6 + chance.choices(choices.subsets, k=20):
        recipe = chance.choice(choices.recipes)
        chosen = {"features": features, "covariance": recipe.covariance, "pooling": recipe.pooling}
        chosen |= {"priors": [chance.randrange(1, 999) for _ in classes], "row": chance.randrange(5, 170)}
        chosen |= {"plane": chance.choice(["marginal", "slice", "fisher"]), "axes": [chance.choice(features)]}
        chosen |= {"view": chance.choice(["map", "map", "pairs"])}
        parameters = {name: as_text(value) for name, value in chosen.items()}
        check_table(js, parameters, start.with_change(parameters))


@pytest.mark.parametrize(
    "exported",
    [
        "features=sepal_width,petal_width&pooling=1&priors=1,1,8&row=84&reject=0.7&sigmas=1,2&lang=ja",
        "page=sandbox&normals=0:1,2:1&probe=1&point=petal_width:1",
        "page=lessons&lesson=4&step=3&priors=1,9",
    ],
)
def test_a_files_link_opens_what_was_shared_whatever_was_exported(js, exported):
    hold(js, CourseExport(session_at(exported).state))
    chance = random.Random(3)
    changes = [
        *(
            {name: None}
            for name in ("features", "pooling", "priors", "row", "reject", "sigmas", "normals", "lang")
        ),
        *({"page": name} for name in ("explore", "subsets", "sandbox", "lessons")),
        *(
            {"page": "lessons", "lesson": lesson, "step": step, "reveal": 0}
            for lesson in (0, 4, 6)
            for step in (1, 3)
        ),
        *({"mass": [0.9]}, {"sigmas": [3]}, {"row": 5}, {"point": [["petal_width", 2]]}, {"reveal": 1}),
    ]
    shared, opened = js(
        """(changes) => {
            const session = at({}), shared = [], opened = [];
            for (const change of changes) {
                session.change(change);
                const elsewhere = session.settings.page !== "lessons" && {lesson: 0, step: 1, reveal: 0};
                shared.push({...session.settings, ...elsewhere});
                const other = new Session(held);
                other.open(session.parameters(session.settings));
                opened.push(other.settings);
            }
            return [shared, opened];
        }""",
        chance.choices(changes, k=300),
    )
    assert opened == shared


def check_words(js, parameters, session):
    lesson = session.launch.course.lesson(session.settings.lesson)
    words = js("(address) => at(address).openStep().words[address.lang]", parameters)
    assert words == step_payload(lesson, StepTexts(session.step, session.settings, session.t)), parameters


def test_every_step_has_the_dashboards_words_and_picture(on_iris):
    for count, stop in enumerate(every_stop(Course())):
        query = (
            "page=lessons&lesson={lesson}&step={step}&reveal={reveal}&lang=".format(**stop)
            + ("en", "ja", "en")[count % 3]
        )
        session, parameters = session_at(query), dict(parse_qsl(query))
        check_words(on_iris, parameters, session)
        if session.shows == "explore":
            check_table(on_iris, parameters, session)


def seeded_sandbox(chance):
    K, d, scale = chance.choice([2, 2, 3, 4]), chance.choice([1, 2, 2]), chance.choice([1, 1, 0.01, 300])
    shapes = [
        [
            *(scale * round(chance.uniform(*span), 2) for span in [(-3, 3)] * 2 + [(0.4, 2)] * 2),
            chance.randrange(180),
        ]
        for _ in range(K)
    ]
    normals = [normal if d == 2 else normal[:3:2] for normal in map(normal_of, shapes)]
    options = {
        "shares": [chance.randrange(1, 9) for _ in range(K)],
        "losses": [chance.randrange(1, 9) * (i != j) for i in range(K) for j in range(K)],
        "reject_below": 0.8,
        "added": [[1, scale, 2 * scale]],
        "removed": [2, 5],
        "probe": [scale, ""][:d],
        "pooling": chance.choice([0.4, 1]),
        "covariance": chance.choice(["diagonal", "spherical"]),
        "ddof": 1,
        "shrinkage": 0.2,
    }
    chosen = {name: value for name, value in options.items() if chance.random() < 0.3}
    chosen |= {
        "page": "sandbox",
        "normals": normals,
        "sample": chance.choice([0, 6, 10, 20, 100, [chance.randrange(2, 30) for _ in range(K)]]),
        "draw": chance.randrange(99),
    }
    return {name: as_text(value) for name, value in chosen.items()}


def test_the_sandbox_shows_the_sample_and_the_numbers_that_a_lesson_quotes(js):
    chance, fitted = random.Random(3), 0
    numbers = """(scene, priors) => {
        const rule = new Rule(priors, scene), {truth, training} = scene.rows;
        const rows = {truth: pack(truth), training: pack(training)};
        return [trueNumbers(scene.picture.panels[0].gaussians, rule), fittedNumbers({...scene, rows}, rule)];
    }"""
    for _ in range(60):
        session = session_at().change(seeded_sandbox(chance))
        box, scene = session.sandbox, sandbox_of(js, session)
        true, of_fit = js(numbers, scene, box.rule.priors)
        columns = [feature["values"] for feature in scene["features"]]
        assert differences(columns, box.sample[0].values.T.tolist(), 1e-9) == []
        assert [true["bayesError"], true["bound"]] == pytest.approx([box.bayes_error, box.bound], abs=1e-7)
        assert (of_fit is None) == bool(box.fit_problem())
        if of_fit:
            scores = [each and each.correct for each in (box.analysis.training, box.analysis.held_out)]
            assert [of_fit["training"], of_fit["heldOut"]] == scores
            fitted += 1
    assert 20 < fitted < 55


TEXTS = [
    *(
        "",
        "0",
        "1",
        " 2 ",
        "0.5",
        "1e-3",
        "-1",
        "1.0",
        "nan",
        "inf",
        "0x10",
        "1_0",
        "０.５",
        "１",
        "٣",
        "10²",
        "1e",
    ),
    *("a", "JA", "a, b", '"a,b",c', "1,2", "1,,2", "1,2,3,4", "a:1,b:c:2", "0:1,1:2", "1:2:3", "x=1", "*"),
    *("0:0:1:1:0,1:1:1:1:45", "0:0:1:1:1,1:1:1:0:1", "0:1,0:0:1:0:1", "pages,view", "pairs", "file:a"),
]


def test_an_address_is_read_as_the_dashboard_reads_it(on_iris):
    read = """(name, texts) => texts.map((text) => {
        const problems = [], settings = new Session(held).address.decode({[name]: text}, undefined, problems);
        return [settings, problems.map(({code}) => code)];
    })"""
    for name in SETTING_INFO:
        for text, found in zip(TEXTS, on_iris(read, name, TEXTS), strict=True):
            settings, problems = decode(from_address({name: text}))
            assert differences(found, [vars(settings), [each.code for each in problems]], 0) == [], (
                name,
                text,
            )
    assert decode({"pooling": "０.５"})[0].pooling == 0.5
