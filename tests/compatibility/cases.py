"""Commands, Python calls and links that follow the manual of 0.1.0, and how to observe each.

Only what that manual promises is observed: numbers, keys, columns and exit codes, and no sentence or markup.
The same code can question any checkout: see record.py.
"""

import contextlib
import csv
import io
import json
import re
import shlex
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_iris

HERE = Path(__file__).parent
RECORD = HERE / "0.1.0.json"

PATIENTS = "height,ward,dose,smoker,pulse\n0.5,north,2,no,-1\n2,yard,6,yes,\n1,moon,3,no,0\n"

COMMANDS = [
    "evaluate --json",
    "evaluate wine --json --features alcohol,hue,proline --priors 1,2,5 --pooling 0.5 --ddof 1 --seed 3",
    "evaluate penguins --json --omit Gentoo --covariance diagonal --costs 0,1,4,0 --reject 0.9 --lang ja",
    "evaluate breast_cancer --json --features worst_radius --covariance spherical",
    "evaluate flowers.csv --json --label species --header --separator comma --decimal point --encoding utf-8",
    "evaluate bare.txt --json --no-header --separator space",
    "evaluate book.xlsx --json --sheet second --test book.xlsx --new-sheet first",
    "evaluate flowers.csv --json --test european.csv --new-separator semicolon --new-decimal comma "
    "--new-encoding cp1252",
    "rank --json",
    "rank wine --json --top 4 --pooling 1 --priors 1,1,2",
    "rank flowers.csv --json --costs 0,1,1,1,0,10,1,1,0 --reject 0.6 --top 3",
    "rank dependent.csv --json --top 2",
    "classify flowers.csv new.csv --reject 0.95",
    "classify iris european.csv --priors 1,1,8 --new-decimal comma",
    "export -o page.html",
    "export flowers.csv --lang ja --priors 1,1,8 --output page.html",
    "evaluate --priors 1,1",
    "rank missing.csv",
    "evaluate wine --json --drop ash,hue --log proline --shrinkage 0.2 --folds 5 --seed 2",
    "evaluate visits.csv --json --label species --category site --indicator sex "
    "--group plant --smoothing 0.5",
    "evaluate visits.csv --json --label species --test-where year=2005 --class-case merge",
    "evaluate visits.csv --json --label species --features site,sex --class-case keep "
    "--folds 4 --group plant",
    "rank visits.csv --json --label species --group plant --top 3 --nested",
    "rank wine --json --features alcohol,hue,proline --log proline --shrinkage 0.1 --folds 5 --nested",
    "report --json --pooling 1 --ddof 1",
    "report visits.csv --json --label species --category site --priors 1,1,8 --reject 0.9",
    "report penguins --features bill_length_mm,body_mass_g --rows rows.csv -o page.html",
    "fit visits.csv --label species --log petal_width --category site --reject 0.9 -o model.json",
    "fit --covariance diagonal --pooling 1 --costs 0,1,1,1,0,10,1,1,0 --output model.json",
    "classify clinic.json patients.csv --bom",
    "classify clinic.json patients.csv --priors 1,1,8 --reject 0.7",
    "export penguins -o page.html --lock pages,model --title Week --text Why --lessons cellar.toml",
    "evaluate --full",
    "evaluate visits.csv --json --label species --compute 'area = petal_length * petal_width' "
    "--compute 'big = area > median(area)' --keep-where 'sepal_width > 2.4' --test-where 'year >= 2005'",
    "evaluate --json --pooling 1 --dimensions 1 --reject-cost 0.2",
    "fit flowers.csv --compute 'ratio = petal_length / petal_width' --reject-cost 0.1 -o model.json",
    "classify flowers.csv --omit setosa",
]

SERVING = "serve flowers.csv --host 127.0.0.1 --port {port} --no-browser --priors 1,1,8 --pooling 1 --lang ja"

LINKS = [
    "",
    "features=petal_length,petal_width&priors=1,1,8&lang=ja",
    "page=explore&lang=en&present=0&data=iris&covariance=full&view=map&plane=marginal&shading=flat&scale=linear",
    "data=wine&features=alcohol,hue,proline&pooling=1&plane=slice&slice=hue:0.9&axes=alcohol,proline&row=7",
    "data=penguins&omit=Gentoo&covariance=diagonal&ddof=1&costs=0,1,4,0&reject=0.9&scale=log_odds&row=20",
    "data=breast_cancer&view=pairs&pairs=mean_radius,mean_texture,worst_area&hide=contours&covariance=spherical",
    "view=3d&axes=sepal_length,petal_length,petal_width&point=petal_length:4.9,petal_width:1.7",
    "plane=fisher&spot=3.5,-0.5&shading=posterior&show=equal_scales&mass=0.68",
    "plane=fisher&features=sepal_length,sepal_width,petal_width&spot=2,0.5",
    "plane=fisher&data=wine&features=alcohol,ash,hue,proline&spot=1,-1",
    "features=petal_length&show=histogram,error&hide=points",
    "hide=regions,contours&present=1",
    "features=sepal_length,sepal_width&lock=pages,table,features,model,costs,view",
    "lock=priors,explain&row=84",
    "pooling=2&priors=1,1",
    "data=upload&read=file:0a1b2c3d,label:kind&features=a,b",
    "data=served",
    "page=subsets&priors=1,1,8",
    "page=evaluate&tab=scores&seed=3",
    "page=evaluate&tab=class&focus=virginica",
    "page=evaluate&tab=models",
    "page=evaluate&tab=bayes&features=petal_width",
    "page=evaluate&tab=test",
    "page=data&data=wine",
    "page=sandbox&gaussians=0:0:1:2:30,2:1:1:1:0,-2:2:1:1:0&shares=1,2,3&sample=20&draw=2&added=1:3:3&removed=2",
    "page=sandbox&hide=regions,contours&reject=0.9&pooling=1&sample=10",
    "data=sample&sample=50&draw=1&priors=1,3",
    "page=lessons",
    "page=lessons&lesson=1&step=4&reveal=1",
    "page=lessons&lesson=2&step=3&reveal=1&present=1",
    "page=lessons&lesson=2&step=2&reveal=1&records=9,1,5,95&prevalence=0.01",
    "page=lessons&lesson=4&step=5&reveal=1&priors=1,9",
    "page=lessons&lesson=6&step=5&reveal=1",
    "page=lessons&lesson=3&step=4&data=iris&features=sepal_width&omit=virginica",
    "data=wine&drop=ash,hue&log=proline&shrinkage=0.2&folds=5&seed=2&axes=alcohol,proline&sigmas=1,2",
    "data=penguins&plane=fisher&show=arrows,diamonds&row=7",
    "plane=slice&slice=sepal_length:6,sepal_width:2.7&row=84",
    "plane=slice&slice=sepal_length:7&point=petal_length:5,petal_width:1.6,sepal_length:6",
    "features=petal_length&conceal=prior,likelihood,posterior,deciding,model",
    "page=evaluate&tab=report",
    "page=evaluate&tab=shrinkage",
    "page=sandbox&normals=10:36,0:36&shares=0.8,0.2&probe=4&sigmas=1",
    "page=sandbox&normals=3:6:0.5:0:2,3:-2:2:0:2&losses=0,1,5,0&reject_below=0.8&probe=3,&sample=20",
    "page=lessons&lesson=7&step=3&reveal=1",
    "page=lessons&lesson=7&step=3",
    "compute=area=petal_length*petal_width&features=area,sepal_width&keep_where=sepal_length>4.5&reject_cost=0.2",
    "pooling=1&dimensions=1&show=resamples",
    "page=evaluate&tab=posteriors&test_where=row(species)>40&scored_on=test",
    "page=sandbox&normals=0:1,2:1&reject_loss=0.2&probe=1",
    "page=lessons&lesson=1&step=2&data=iris&resume=data%3Dwine",
]

# Commands that start a server, each with the link that is opened on it.
SERVERS = {
    SERVING: "",
    "--port {port} --no-browser --lessons cellar.toml": "page=lessons&lesson=cellar&step=2&reveal=1",
    "serve visits.csv --port {port} --no-browser --label species": "category=site&indicator=sex&group=plant"
    "&test_where=year=2005&smoothing=0.5&plane=slice&slice=site:1&point=petal_width:1.7,site:2",
}

# What a link shows, as numbers and names that no change of wording or layout alters.
SHOWN = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((each) => each.textContent);
    const traces = document.querySelector(".bv-board .bv-graph:not([hidden])")?.data ?? [];
    const total = (values) => (Array.isArray(values) ? values.reduce((sum, x) => sum + Math.abs(x), 0) : 0);
    return {
        language: document.documentElement.lang,
        refusesSomething: all(".st-key-notices p").length > 0,
        priors: all(".bv-priors:not([hidden]) [type=text]").map((box) => box.value),
        features: all(".st-key-features input:checked").length,
        scores: texts(".bv-score strong, .bv-summary td:nth-of-type(1), .bv-rival dd, .bv-held-out"),
        posteriors: texts(".bv-terms tbody td:nth-of-type(6), .bv-result"),
        layers: ["region", "contour", "curve", "error"].filter((name) => all(`.bv-${name}`).length),
        places: ["x", "y"].map((axis) => traces.reduce((sum, trace) => sum + total(trace[axis]), 0)),
        step: texts(".bv-lesson h2").map((where) => where.match(/\\d+/g)),
    };
}"""


def iris():
    flowers = load_iris()
    columns = ["sepal_length", "sepal_width", "petal_length", "petal_width"]
    return pd.DataFrame(flowers.data, columns=columns).assign(species=flowers.target_names[flowers.target])


def visits():
    row = np.arange(150)
    return iris().assign(
        plant=[f"P{each}" for each in row // 5],
        site=np.array(["north", "south", "west"])[(row * row // 70) % 3],
        sex=np.where(row % 7 < 3, "f", "m"),
        year=2002 + row % 4,
    )


def write_tables(folder):
    table = iris()
    table.to_csv(folder / "flowers.csv", index=False)
    table.to_csv(folder / "bare.txt", index=False, header=False, sep=" ")
    european = table[60::9].assign(note="geprüft")
    european.to_csv(folder / "european.csv", index=False, sep=";", decimal=",", encoding="cp1252")
    table.assign(both=table.sepal_length + table.sepal_width).to_csv(folder / "dependent.csv", index=False)
    (folder / "new.csv").write_text("petal_width,petal_length,note\n1.7,4.9,a\n,1.4,b\n12,6,=1+1\n")
    with pd.ExcelWriter(folder / "book.xlsx") as book:
        table[::2].to_excel(book, sheet_name="first", index=False)
        table[1::2].to_excel(book, sheet_name="second", index=False)
    visits().to_csv(folder / "visits.csv", index=False)
    for stored in [*HERE.parent.glob("**/format_1/*")]:
        shutil.copy(stored, folder)
    (folder / "patients.csv").write_text(PATIENTS)


def run_command(line):
    """In a folder that `write_tables` has filled. Sentences may be reworded, so they are not kept."""
    from bayesviz.cli import main

    Path("page.html").unlink(missing_ok=True)
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(io.StringIO()):
        result = {"exit": main(shlex.split(line))}
    if "--json" in line:
        result["json"] = json.loads(output.getvalue())
        for words in {"notes", "methods"} & result["json"].keys():
            result["json"][words] = type(result["json"][words]).__name__
        for subset in result["json"].get("left_out", []):
            subset["reason"] = bool(subset["reason"])
    elif line.startswith("classify"):
        result["csv"] = _cells(output.getvalue())
    elif line.startswith("report"):
        result["csv"] = _cells(Path("rows.csv").read_text("utf-8"))[::20]
    elif line.startswith("fit"):
        # The file's format may move on. What it decides may not.
        result["classified"] = run_command("classify model.json visits.csv")["csv"][::20]
    elif line.startswith("export"):
        result["language"] = re.search('<html lang="(..)"', Path("page.html").read_text("utf-8"))[1]
    return result


def _cells(text):
    return [list(map(_number_or_text, row)) for row in csv.reader(io.StringIO(text))]


def _number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


NEW_ROWS = [[6.0, 2.9, 4.9, 1.7], [6.0, 2.9, 4.9, np.nan], [5.0, 3.4, 1.5, 0.2]]
COSTS = [[0, 1, 1], [1, 0, 10], [1, 1, 0]]


def ask_model(model):
    shuffled = iris().iloc[65:85, [3, 1, 0, 2]]
    by_name = {"virginica": 8, "setosa": 1, "versicolor": 1}
    costs = pd.DataFrame(COSTS, model.classes, model.classes).iloc[::-1, ::-1]
    return {
        **{name: getattr(model, name).tolist() for name in ("classes", "counts", "means", "covariances")},
        "log_likelihood": model.log_likelihood(X=NEW_ROWS).tolist(),
        "posterior": model.posterior(NEW_ROWS).tolist(),
        "labelled_posterior": model.posterior(X=shuffled, priors=by_name).tolist(),
        "predict": model.predict(shuffled.iloc[:, [2, 1, 3, 0]].to_numpy(), [1, 1, 8], COSTS).tolist(),
        "labelled_predict": model.predict(X=shuffled, priors=pd.Series(by_name), costs=costs).tolist(),
    }


def ask_ranking(ranking):
    scores = ("correct", "cost", "rejected", "training_correct", "as_good_as_best")
    return {
        **{name: getattr(ranking, name).tolist() for name in scores},
        "subsets": [list(subset) for subset in ranking.subsets],
        "rows": ranking.rows,
        "exhaustive": ranking.exhaustive,
        "left_out": [[list(subset), type(error).__name__] for subset, error in ranking.left_out],
    }


def ask_report(tables):
    def cells(frame):
        return json.loads(frame[:: 1 + len(frame) // 20].to_json(orient="split", double_precision=12))

    words = {"notes": type(tables.notes).__name__, "methods": type(tables.methods).__name__}
    return {key: cells(frame) for key, frame in tables.items()} | words


def ask_estimator(estimator):
    X, y = iris().iloc[65:85, :4], iris()["species"][65:85]
    methods, fitted = (
        ("predict", "predict_proba", "predict_log_proba"),
        ("classes_", "means_", "covariances_"),
    )
    return {
        **{name: getattr(estimator, name)(X).tolist() for name in methods},
        **{name: getattr(estimator, name).tolist() for name in fitted},
        "score": estimator.score(X, y),
    }


def ask_shown(shown):
    with tempfile.TemporaryDirectory() as folder:
        shown.save(path=Path(folder, "page.html"))
        page = Path(folder, "page.html").read_text("utf-8")
    return [type(shown._repr_html_()).__name__, re.search('<html lang="(..)"', page)[1]]


def refusal(call):
    try:
        call()
    except ValueError as error:
        return [type(error).__name__, bool(str(error))]


# Each is evaluated with the names that `run_call` gives.
CALLS = [
    "ask_model(core.fit(X, y))",
    "ask_model(core.fit(X, y, 'diagonal', 0.5, 1))",
    "ask_model(core.fit(X=X, y=y, covariance='spherical', pooling=1.0, ddof=1))",
    "core.fit([0, 2, 3, 5, 7, 9], [1, 1, 7, 7, 7, 7]).predict([3, 1], priors=[1, 1]).tolist()",
    "isinstance(core.fit(X, y), core.Model) and isinstance(core.rank_subsets(X, y), core.Ranking)",
    "core.leave_one_out(X, y)[::15].tolist()",
    "core.leave_one_out(X.to_numpy(), list(y), 'diagonal', 1, 1)[::15].tolist()",
    "core.leave_one_out(X=X, y=y, covariance='spherical', pooling=0.5, ddof=1)[::15].tolist()",
    "ask_ranking(core.rank_subsets(X, y))",
    "ask_ranking(core.rank_subsets(X, y, 'full', 0.5, 1, [1, 1, 8], COSTS, 0.7))",
    "ask_ranking(core.rank_subsets(X=X, y=y, covariance='diagonal', pooling=1, ddof=0, priors=None, "
    "costs=None, reject=0.95))",
    "ask_ranking(core.rank_subsets(X.assign(both=X.sepal_length + X.sepal_width), y))",
    "refusal(lambda: core.fit(X, y, pooling=2))",
    "refusal(lambda: core.fit(X, y).posterior(X, priors=[0, 0, 0]))",
    "issubclass(core.InputError, ValueError)",
    "ask_model(core.fit(X, y, 'full', 0.5, 0, 0.2))",
    "ask_model(core.fit(X, y, covariance='diagonal', shrinkage=0.3))",
    "core.leave_one_out(X, y, 'full', 0, 0, 0.2, visits().plant)[::15].tolist()",
    "core.leave_one_out(X, y, shrinkage=0.1, groups=None)[::15].tolist()",
    "ask_ranking(core.rank_subsets(X, y, 'full', 0, 0, None, None, None, 0.2))",
    "core.rank_subsets(X, y, shrinkage=0.1, groups=visits().plant).correct.tolist()",
    "core.rank_subsets(X, y, groups=visits().plant).as_good_as_best",
    "core.from_parameters([10, 0], [36, 36]).posterior([4], priors=[4, 1]).tolist()",
    "core.from_parameters(means=[[3, 6], [3, -2]], covariances=[np.diag([0.5, 2]), 2 * np.eye(2)], "
    "classes=['b', 'a']).predict([[3, 1.8], [3, 1.9]]).tolist()",
    "ask_report(bayesviz.report('iris', pooling=1, ddof=1))",
    "ask_report(bayesviz.report(table=visits(), label='species', category=['site'], group='plant', "
    "test_where='year=2005', log=['petal_width'], priors={'setosa': 1, 'versicolor': 1, 'virginica': 8}, "
    "costs=COSTS, lang='ja', seed=1))",
    "ask_shown(bayesviz.show(table=visits(), label='species', features=['petal_width', 'site'], "
    "point={'petal_width': 1.7, 'site': 'north'}, lock=['model'], lang='ja'))",
    "refusal(lambda: bayesviz.show(colour='red'))",
    "bayesviz.InputError is core.InputError",
    "ask_model(core.fit(X, y, pooling=1, dimensions=1))",
    "ask_ranking(core.rank_subsets(X, y, pooling=1, reject_cost=0.2, dimensions=1))",
    "bayesviz.report(visits(), 'species', compute={'ratio': 'petal_length / petal_width'}, "
    "keep_where='year > 2002').predictions['held_out_decision'].tolist()[::10]",
    "ask_estimator(bayesviz.sklearn.GaussianBayes(pooling=1, priors='equal', costs=COSTS).fit(X, y))",
]


def run_call(code):
    import bayesviz
    from bayesviz import core

    table = iris()
    names = {"bayesviz": bayesviz, "core": core, "X": table.iloc[:, :4], "y": table["species"]}
    return eval(code, globals() | names)
