"""The rare disease's texts, which the browser fills in for any records."""

import itertools
import re

import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB

from bayesviz.chart.lesson import step_payload
from bayesviz.lessons.course import built_in
from bayesviz.lessons.loading import load_course
from bayesviz.lessons.texts import DISEASE_NUMBERS, StepTexts
from bayesviz.text import LANGUAGES, Translator

FILL_IN = """async ([step, settings]) => {
    const {href} = document.querySelector("link[href$='hosts/mount.js']");
    const {withDiseaseNumbers} = (await import(href)).bundled["controls/disease_text.js"];
    return withDiseaseNumbers(step, settings);
}"""
USUAL = (90, 10, 50, 950)


@pytest.fixture
def told(visit):
    page = visit("page=lessons").page

    def text(number, records, prevalence, language="en", lesson=None):
        lesson = lesson or built_in(2)
        step = lesson.steps[number - 1]
        sent = step_payload(lesson, StepTexts(step, step.settings(1), Translator(language)))
        filled = page.evaluate(FILL_IN, [sent, {"records": list(records), "prevalence": prevalence}])
        filled["parts"].pop("question", None)
        return filled["problem"] or re.sub("<[^>]+>", "", " ".join(filled["parts"].values()))

    return text


def test_every_number_is_the_textbooks(told, tmp_path):
    every = "; ".join(f"{{{name}}}" for name in (*DISEASE_NUMBERS, "before.one_in"))
    step = f'settings = "prevalence=0.25"\nreveal = "prevalence=0.3"\nanswer = "{every}"'
    (tmp_path / "ill.toml").write_text(f"format = 1\n[[step]]\n{step}")
    (lesson,) = load_course([str(tmp_path / "ill.toml")]).own
    assert told(1, USUAL, 1e-4, lesson=lesson).strip().split("; ") == [
        *("100", "1,000", "10,000", "1,000,000", "90%", "5%"),
        *("90", "49,995", "0.00179695", "0.18%", "18", "4"),
    ]


def test_posteriors_agree_with_scikit_learn(told):
    generator = np.random.default_rng(0)
    for prevalence in (0.5, 0.03, 0.002):
        counts = generator.integers(1, 200, 4).tolist()
        peer = BernoulliNB(alpha=0, class_prior=[1 - prevalence, prevalence])
        peer.fit(np.repeat([1, 0, 1, 0], counts)[:, None], np.repeat([1, 1, 0, 0], counts))
        shown = re.search(r"P\(ill \| symptom\) = ([\d.]+)", told(3, counts, prevalence))[1]
        assert float(shown) == pytest.approx(peer.predict_proba([[1]])[0, 1], rel=1e-5)


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_is_told_in_ordinary_numbers_for_any_records(told, language):
    records = [(90, 10, 0, 950), (10**9, 1, 1, 10**9), (1, 10**9, 997, 3), (0, 5, 5, 0)]
    for step, counts, prevalence in itertools.product(range(1, 5), records, (1e-5, 0.2, 0.99)):
        assert not re.search(r"\de[-+]\d|NaN|undefined|\ue000", told(step, counts, prevalence, language))


def test_the_moral_agrees_with_the_numbers(told):
    for one_in in (2, 5, 19, 20, 10_000):
        ill, healthy = 18, one_in - 1  # with the symptom, among 20 × one_in people
        text = told(3, USUAL, 1 / one_in)
        assert ("more likely ill" in text, "outnumbers the ill" in text) == (ill > healthy, ill < healthy)
        assert ("ratio of the two likelihoods" in told(4, USUAL, 1 / one_in)) == (one_in > 100)


def test_records_that_give_no_posterior_are_explained(told):
    assert "one ill person" in told(3, (0, 0, 5, 5), 0.1)
    assert "nobody has the symptom" in told(3, (0, 5, 0, 5), 0.1)
