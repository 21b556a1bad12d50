"""What an exported file works out itself, against what the dashboard is sent, for seeded settings."""

import base64
import json
import random
import re
from copy import deepcopy
from urllib.parse import parse_qsl

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from bayesviz.analysis.sandbox import gaussian_of, normal_of
from bayesviz.chart.assets import bundle
from bayesviz.chart.lesson import step_payload
from bayesviz.core.covariance import NAMED_MODELS
from bayesviz.export.contents import Cell, CourseExport
from bayesviz.export.course import deduplicated_json, recording
from bayesviz.geometry.boundary import boundary, conic_name
from bayesviz.lessons.course import Course
from bayesviz.lessons.texts import StepTexts
from bayesviz.progress import run
from bayesviz.render.numbers import equation
from bayesviz.settings import SETTING_INFO, as_text, decode
from tests.analyses import session_at, session_on
from tests.browser.driving import Visitor
from tests.clinic import clinic_at
from tests.oracles import plain_decide

MODULES = [
    *("hosts/standalone", "arrays", "equations", "maths/rule", "maths/boundary", "maths/normals"),
    *(
        "controls/sandbox_scene",
        "controls/sandbox_settings",
        "controls/written_rule",
        "offline/session",
        "offline/recorded",
        "offline/scenes",
    ),
    *("offline/explanation", "offline/sandbox_numbers", "offline/random"),
]
# Every module's names become global, and `at` opens an address.
SET_UP = """(names) => {
    for (const name of names) Object.assign(window, bundled[`${name}.js`]);
    window.at = (parameters) => {
        const session = new Session(window.held);
        session.open(parameters);
        checkNames(session), checkSandbox(session);
        return session;
    };
    window.plain = (value) => JSON.parse(JSON.stringify(value, (_, part) =>
        part?.bdata === undefined ? part : Array.from(unpack(part))));
}"""
OF_TABLE = """(parameters) => {
    const session = at(parameters), fit = recordedFit(session), {stepSettings} = session;
    const scene = sceneOf(fit, stepSettings, ""), weights = stepSettings.priors ?? scene.frequencies;
    const rule = new Rule(weights.map((weight) => weight / weights.reduce((a, b) => a + b)), scene);
    const tally = (logs) => logs && rule.tally(rule.decideAll(unpack(logs)), unpack(scene.rows.truth));
    const scores = {training: tally(scene.rows.training), heldOut: tally(scene.rows.heldOut)};
    const again = at(session.parameters()).settings;
    return plain([scene, {scores, explanation: explanationOf(fit, stepSettings)}, session.settings, again]);
}"""
OF_SANDBOX = """(parameters) => {
    const session = at(parameters), {scene, result} = sandboxNumbers(session);
    return plain([scene, result(session.settings)]);
}"""


@pytest.fixture(scope="module")
def page(browser, course_file):
    visitor = Visitor(browser)
    visitor.open(course_file.as_uri())
    visitor.page.add_script_tag(
        type="module", content=bundle("hosts/standalone.js") + "window.bundled = bundled;"
    )
    visitor.page.wait_for_function("() => window.bundled")
    visitor.page.evaluate(SET_UP, MODULES)
    yield visitor.page
    assert not visitor.leave()


def hold(page, export):
    page.evaluate(
        "(json) => { window.held = expandShared(json); }", deduplicated_json(run(recording(export)))
    )


@pytest.fixture(scope="module")
def iris():
    return deduplicated_json(run(recording(CourseExport(session_at()))))


@pytest.fixture
def on_iris(page, iris):
    page.evaluate("(json) => { window.held = expandShared(json); }", iris)
    return page


def differences(found, sent, tolerance, path=""):
    """Where the file's answer is not what the dashboard is sent."""
    if isinstance(sent, dict) and "bdata" in sent:
        sent = np.frombuffer(base64.b64decode(sent["bdata"]), sent["dtype"]).tolist()
    if isinstance(sent, dict) and isinstance(found, dict):
        parts = ((found.get(key), sent[key], key) for key in sent.keys() - {"stamp", "changed"})
    elif isinstance(sent, list | tuple) and isinstance(found, list) and len(sent) == len(found):
        parts = zip(found, sent, range(len(sent)), strict=True)
    else:
        numbers = isinstance(sent, int | float) and isinstance(found, int | float)
        alike = abs(found - sent) <= tolerance * (1 + abs(sent)) if numbers else found == sent
        return [] if alike else [(path, found, sent)]
    return [
        each for mine, theirs, key in parts for each in differences(mine, theirs, tolerance, f"{path}/{key}")
    ]


def check_table(page, parameters, session):
    scene, result, settings, again = page.evaluate(OF_TABLE, parameters)
    assert again == settings
    sent = {key: session.result()[key] for key in result}
    drawn = deepcopy(session.scene())
    # A file may hold only the differences between a row's held-out log-likelihoods, to seven digits.
    held_out = [each["rows"].pop("heldOut") for each in (scene, drawn)]
    if session.settings.test_where:  # a file holds neither the test rows nor their condition
        assert session.settings.test_where in drawn["holdout"]["note"]
        drawn["holdout"]["note"] = ""
    assert differences([scene, result], [drawn, sent], 1e-7)[:3] == [], parameters
    if held_out[1]:
        found = np.reshape(held_out[0], (-1, len(scene["classes"])))
        exact = np.frombuffer(base64.b64decode(held_out[1]["bdata"])).reshape(found.shape)
        found, exact = (each - each.max(axis=1, keepdims=True) for each in (found, exact))
        np.testing.assert_allclose(found, exact, rtol=1e-7, atol=1e-12)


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
    }
    return {name: as_text(value) for name, value in chosen.items()}


@pytest.mark.parametrize(
    "roles",
    [
        None,
        "log=dose&category=ward&indicator=smoker&test_where=year=2005&group=patient&shrinkage=0.2&drop=grade",
    ],
)
def test_scenes_scores_and_explanations_are_the_dashboards(page, roles):
    start, chance = session_on(clinic_at(roles)) if roles else session_at(), random.Random(1)
    hold(page, CourseExport(start, cell=Cell("table", ())))
    analysis = start.analysis()
    for _ in range(60):
        parameters = seeded_view(chance, analysis.with_settings(features=None))
        if roles and "row" in parameters:
            parameters["row"] = str(int(parameters["row"]) % 72 + 1)  # a training row
        if "grade" not in parameters["features"] or not roles:
            check_table(page, parameters, start.with_change(parameters))


@pytest.mark.parametrize("table", ["wine", "breast_cancer", "penguins"])
def test_the_larger_tables_give_the_dashboards_decisions_too(page, table):
    start, chance = session_at(f"data={table}"), random.Random(2)
    hold(page, export := CourseExport(start, cell=Cell("table", ())))
    choices, classes = export.fit_choices, start.analysis().classes
    # With five or six features, a file draws fewer of the tumours than the dashboard's map does.
    subsets = [each for each in choices.subsets if table != "breast_cancer" or len(each) < 5]
    for features in [choices.subsets[-1]] * 4 + chance.choices(subsets, k=30):
        recipe = chance.choice(choices.recipes)
        chosen = {"features": features, "covariance": recipe.covariance, "pooling": recipe.pooling}
        chosen |= {"priors": [chance.randrange(1, 999) for _ in classes], "row": chance.randrange(5, 170)}
        chosen |= {"plane": chance.choice(["marginal", "slice", "fisher"])}
        parameters = {name: as_text(value) for name, value in chosen.items()}
        check_table(page, parameters, start.with_change(parameters))


@pytest.mark.parametrize(
    "exported",
    [
        "features=sepal_width,petal_width&pooling=1&priors=1,1,8&row=84&reject=0.7&sigmas=1,2&lang=ja",
        "page=sandbox&normals=0:1,2:1&probe=1&point=petal_width:1",
        "page=lessons&lesson=4&step=3&priors=1,9",
    ],
)
def test_a_files_link_opens_what_was_shared_whatever_was_exported(page, exported):
    hold(page, CourseExport(session_at(exported)))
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
    shared, opened = page.evaluate(
        """(changes) => {
            const session = at({}), shared = [], opened = [];
            for (const change of changes) {
                session.change(change);
                const elsewhere = session.settings.page !== "lessons" && {lesson: 0, step: 1, reveal: 0};
                shared.push({...session.settings, ...elsewhere});
                const other = new Session(window.held);
                other.open(session.parameters(session.settings));
                opened.push(other.settings);
            }
            return [shared, opened];
        }""",
        chance.choices(changes, k=300),
    )
    assert opened == shared


def check_words(page, parameters, session):
    lesson = session.launch.course.lesson(session.settings.lesson)
    words = page.evaluate("(address) => at(address).openStep().words[address.lang]", parameters)
    assert words == step_payload(lesson, StepTexts(session.step, session.settings, session.t)), parameters


def test_every_step_has_the_dashboards_words_and_picture(on_iris):
    for count, stop in enumerate(Course().route[1:-1]):
        query = (
            "page=lessons&lesson={lesson}&step={step}&reveal={reveal}&lang=".format(**stop)
            + ("en", "ja", "en")[count % 3]
        )
        session, parameters = session_at(query), dict(parse_qsl(query))
        check_words(on_iris, parameters, session)
        if session.shows == "explore":
            check_table(on_iris, parameters, session)


def test_random_numbers_are_numpys(page):
    for seeds in ([0, 0], [7, 4], [10**9, 1]):
        drawn = page.evaluate(
            "(seeds) => JSON.stringify(Array.from({length: 30000}, standardNormals(seeds)))", seeds
        )
        assert np.abs(json.loads(drawn) - np.random.default_rng(seeds).standard_normal(30000)).max() < 1e-11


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
        "sample": chance.choice([0, 6, 10, 20, 100]),
        "draw": chance.randrange(99),
    }
    return {name: as_text(value) for name, value in chosen.items()}


def test_the_sandbox_has_the_cores_numbers(on_iris):
    chance, fitted = random.Random(3), 0
    for _ in range(60):
        parameters = seeded_sandbox(chance)
        session = session_at().with_change(parameters)
        (scene, result), sent, answer = (
            on_iris.evaluate(OF_SANDBOX, parameters),
            session.scene(),
            session.result(),
        )
        assert bool(scene["problem"]) == bool(sent.pop("problem"))
        assert differences(scene, sent, 1e-9)[:3] == [], parameters
        # The manual gives these accuracies.
        rough = len(sent["classes"]) > 2 and (sent["costs"] or sent["reject"])
        fits = [each["sandbox"].pop("fitted") for each in (result, answer)]
        assert differences(result, answer, 1e-4 if rough else 1e-7) + differences(*fits, 1e-3) == [], (
            parameters
        )
        fitted += bool(fits[0])
    assert 20 < fitted < 55


def test_an_address_is_read_as_the_dashboard_reads_it(on_iris):
    texts = [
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
        "a",
        "JA",
        "a, b",
        '"a,b",c',
        "1,2",
        "1,,2",
    ]
    texts += [
        "1,2,3,4",
        "a:1,b:c:2",
        "0:1,1:2",
        "1:2:3",
        "0:0:1:1:0,1:1:1:1:45",
        "x=1",
        "pages,view",
        "pairs",
        "file:a",
    ]
    read = """(pairs) => pairs.map(([name, text]) => {
        const problems = [], {address} = new Session(held);
        return [address.decode({[name]: text}, undefined, problems)[name], problems.map(({code}) => code)];
    })"""
    pairs = [
        (name, text) for name in SETTING_INFO for text in texts if (name, text) != ("normals", texts[-5])
    ]
    for (name, text), found in zip(pairs, on_iris.evaluate(read, pairs), strict=True):
        settings, problems = decode({name: text})
        assert differences(found, [getattr(settings, name), [each.code for each in problems]], 0) == [], (
            name,
            text,
        )


def test_equations_are_those_that_a_lesson_quotes(page):
    chance, kinds = random.Random(4), set()
    examples = page.evaluate("examples({normals: [[0, 0, 1, 0, 1]]}).map((each) => each.choose().gaussians)")
    shapes = [*examples, ((0, 0, 1, 2, 0), (0, 0, 2, 1, 0)), ((0, 0, 1, 1, 0), (0, 0, 2, 1, 0))]
    sizes = [(0, 1, 3, 500), (0, -2), (0.5, 1, 2), (1, 2), (0, 30, 90)]
    shapes += [[tuple(map(chance.choice, sizes)) for _ in range(2)] for _ in range(150)]
    write = """([normals, odds]) => {
        const [first, second] = normals.map(gaussianOf);
        first.logWeight = odds;
        return [equation(boundary(first, second)), conicName(first, second)];
    }"""
    for count, pair in enumerate(shapes):
        normals, odds = list(map(normal_of, pair)), 0 if count < 8 else chance.choice([0, 1, -3])
        arguments = (*map(gaussian_of, normals), odds)
        assert page.evaluate(write, [normals, odds]) == [
            equation(boundary(*arguments)),
            conic_name(*arguments),
        ]
        kinds.add(conic_name(*arguments))
    assert len(kinds) == 8


@pytest.mark.parametrize(
    "rule",
    ["shares=1,2,3", "losses=0,2,2,5,1,5,1,1,0", "shares=3,1,2&losses=0,1,9,2,0,1,4,3,0", "shares=1,0,2"],
)
def test_the_written_functions_decide_as_the_rule_does(on_iris, rule):
    query = f"page=sandbox&normals=0:0:2:1:4,3:1:1:-0.5:1,-1:2:1:0:1&{rule}"
    write = """(parameters) => {
        const session = at(parameters), {scene, result} = sandboxNumbers(session);
        const rule = new Rule(result(session.settings).priors, scene);
        const {lines} = new WrittenRule(scene, scene.normals.map(gaussianOf), rule).discriminants;
        return [lines, asLatex([...lines, "g_A(x) = 1 × 10⁻⁹ x₁²"])];
    }"""
    (lines, latex), box = on_iris.evaluate(write, dict(parse_qsl(query))), session_at(query).sandbox()
    assert latex.isascii()
    points = np.random.default_rng(0).normal(size=(500, 2)) * 2
    known = {"x1": points[:, 0], "x2": points[:, 1], "exp": np.exp}
    for line in lines:
        python = line.translate(str.maketrans({"−": "-", "₁": "1", "₂": "2", "²": "**2"})).replace("(x)", "")
        exec(re.sub(r"(?<=\d) ?(?=x|exp)", "*", python), known)
    signed = [
        -known[f"r_{k}"] if "r_A" in known else known.get(f"g_{k}", points[:, 0] - np.inf) for k in "ABC"
    ]
    truth = np.column_stack([multivariate_normal(g.mean, g.covariance).logpdf(points) for g in box.gaussians])
    assert (np.argmax(signed, axis=0) != plain_decide(truth, box.rule.priors, box.rule.costs)).sum() <= 1


@pytest.mark.parametrize(
    "normals",
    [
        "170:65:40:20:60,158:52:30:15:40",
        "5e4:1e8,7e4:2e8",
        "0:0:1e-8:0:1e-8,1e-4:0:1e-8:0:1e-8",
        "0:0:1:0:1e6,3:9:1:0:1e6",
    ],
)
def test_the_sandboxs_view_fits_its_gaussians(page, normals):
    session = session_at(f"page=sandbox&normals={normals}&sample=50")
    axes = page.evaluate("(sent) => plain(sandboxScene(sent).picture.axes)", session.scene())
    for i, axis in enumerate(axes):
        low, high = axis["range"]
        ends = [
            g.mean[i] + z * g.covariance[i, i] ** 0.5
            for g in session.sandbox().gaussians
            for z in (-2.45, 2.45)
        ]
        assert low < min(ends) < max(ends) < high
        assert max(ends) - min(ends) > 0.35 * (high - low)
    assert len(set(axes[0]["values"])) > 40
