"""Settings as text, and against a table."""

import random
from dataclasses import fields, replace
from urllib.parse import parse_qsl

import pytest

from bayesviz.analysis.checks import checked
from bayesviz.datasets.bundled import bundled
from bayesviz.settings import DEFAULTS, SETTING_INFO, Settings, as_text, decode, encode, from_address

# Links are public: this one must mean the same in every release.
LINK = (
    "page=sandbox&lang=ja&present=1&lock=model,costs&data=wine&features=hue,ash&omit=cultivar_1"
    "&covariance=diagonal&pooling=0.5&ddof=1&priors=1,8&costs=0,1,4,0&reject=0.95&view=3d&axes=ash,hue"
    "&plane=slice&slice=hue:0.9&pairs=hue,ash&shading=posterior&hide=points&show=error&mass=0.68"
    "&scale=log_odds&row=7&point=ash:2.5&spot=1,-2&seed=3&focus=cultivar_2&gaussians=0:0:1:2:30,2:1:1:1:0"
    "&shares=1,3&sample=20&draw=2&added=1:3:-3&removed=2,5&lesson=4&step=2&reveal=1&records=9,1,5,95"
    "&prevalence=0.01&read=file:0a1b2c3d,header:True"
    "&label=kind&compute=a = b * 2&keep_where=a > 1&tab=bayes&scored_on=test&drop=ash"
    "&log=hue&category=ash&indicator=sex&group=site&test_where=year%3D2005&shrinkage=0.2&smoothing=0.5&folds=5"
    "&normals=10:36,0:36&losses=0,1,5,0&reject_below=0.9&probe=,1&sigmas=1,2&conceal=model"
    "&dimensions=1&reject_cost=0.2&reject_loss=0.1&resume=data%3Dwine&picked=hue,ash&searched=pooling%3D1"
    "&count=n&search=stepwise&enter=0.01&remove=0.02"
)


def test_a_link_with_every_parameter_keeps_its_meaning():
    parameters = dict(parse_qsl(LINK))
    settings, problems = decode(parameters)
    assert not problems
    assert encode(settings) == parameters
    assert set(parameters) == set(SETTING_INFO) == {field.name for field in fields(Settings)}
    assert (settings.priors, settings.slice, settings.added) == ((1, 8), (("hue", 0.9),), ((1, 3, -3),))


def test_defaults_are_left_out_and_accepted():
    assert encode(DEFAULTS) == {}
    spelled = {name: as_text(value) for name, value in vars(DEFAULTS).items() if value not in (None, ())}
    assert decode(spelled) == (DEFAULTS, [])


@pytest.mark.parametrize("seed", range(20))
def test_any_name_survives_the_address(seed):
    generator = random.Random(seed)
    names = tuple("x" + "".join(generator.choices(',":&= \\花%#', k=5)) + "y" for _ in range(3))
    settings = replace(DEFAULTS, features=names, point=tuple((name, generator.random()) for name in names))
    assert decode(encode(settings)) == (settings, [])


@pytest.mark.parametrize(
    "query",
    [
        "priors=0,0,0", "priors=1,2", "priors=1,-1,1", "priors=nan,1,1", "costs=0,1,1,0", "pooling=2",
        "features=petal", "row=151", "omit=setosa,virginica", "point=height:3", "data=../data/iris.csv",
        "data=http://127.0.0.1/", "gaussians=0:0:0:1:0,1:1:1:1:0",
    ],
)  # fmt: skip
def test_an_unusable_value_falls_back_alone(query):
    settings, unparsed = decode(dict(parse_qsl(f"ddof=1&{query}")))
    analysis, unsuited = checked(settings, bundled("iris"))
    assert analysis.settings == replace(DEFAULTS, ddof=1)
    assert len(unparsed + unsuited) == 1


def test_names_are_spelled_as_the_table_does():
    analysis, problems = checked(decode({"features": "Petal Width,petal_width"})[0], bundled("iris"))
    assert (analysis.features, problems) == (("petal_width",), [])


def test_an_older_link_names_the_class_column_among_the_reading_options():
    settings, problems = decode(from_address({"read": "file:0a1b2c3d,label:kind: main,header:True"}))
    assert (settings.label, settings.read, problems) == ("kind: main", ("file:0a1b2c3d", "header:True"), [])
