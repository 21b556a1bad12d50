"""The lessons that come with the product are files like any teacher's."""

import html
import itertools
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from bayesviz.lessons.course import BUILT_IN, built_in
from bayesviz.lessons.loading import checked_lesson
from bayesviz.lessons.texts import StepTexts
from bayesviz.text import LANGUAGES, Translator
from tests.oracles import plain_decide, plain_held_out


def words(lesson, step, part, language="en"):
    step = built_in(lesson).steps[step - 1]
    texts = StepTexts(step, step.settings(1), Translator(language))
    return html.unescape(re.sub("<[^>]+>", "", texts.html(part)))


@pytest.mark.parametrize("number", range(1, len(BUILT_IN) + 1))
def test_it_loads_as_a_teachers_would_and_speaks_both_languages(number):
    lesson = checked_lesson(built_in(number), BUILT_IN[number - 1])
    assert not lesson.warnings
    for (index, step), language in itertools.product(enumerate(lesson.steps, 1), LANGUAGES):
        for part in ("title", "text", "question", "answer"):
            text = words(number, index, part, language)
            assert not re.search(r"[{}\\]|\bnan\b", text)
            assert bool(re.search("[ぁ-ヿ一-鿿]", text)) == (language == "ja")
            assert len({frozenset(re.findall(r"\{.*?\}", each)) for each in step.texts[part].values()}) == 1


@pytest.mark.parametrize(
    ("lesson", "step", "said"),
    [
        (5, 1, "petal length with petal width"),
        (5, 3, "Training gives 147/150, or 98.0%, and held out 146/150"),
        (8, 3, "16. The marked tumour is malignant"),
        (8, 4, "only 432 tumours, and 2 of those are wrong"),
        (8, 4, "from 0.56 to 0.13"),
        (8, 5, "refers 137, and only 2 errors"),
    ],
)
def test_published_numbers_are_quoted(lesson, step, said):
    assert said in words(lesson, step, "answer")


def test_the_tables_that_flatter_are_pure_noise():
    noise, repeats = (pd.read_csv(BUILT_IN[0].with_name(name)) for name in ("noise.csv", "repeats.csv"))
    np.testing.assert_allclose(noise.iloc[:, :-1], np.random.default_rng(3).normal(size=(60, 12)).round(2))
    generator, person = np.random.default_rng(0), np.arange(128) // 8
    X = (generator.normal(size=(16, 5))[person] + 0.15 * generator.normal(size=(128, 5))).round(2)
    np.testing.assert_allclose(repeats.iloc[:, :5], X)
    for part, folds in (("text", None), ("answer", person)):
        right = (plain_decide(plain_held_out(X, person % 2, folds), [1, 1]) == person % 2).sum()
        assert f"{right}/128" in words(7, 3, part)


def test_the_subset_that_is_shown_as_the_winner_is_the_winner():
    step = built_in(7).steps[1]
    quoting = replace(step, texts={"title": {"en": "{features} = {best_subset}"}})
    shown, best = StepTexts(quoting, step.settings(0), Translator()).html("title").split(" = ")
    assert shown == best


def test_no_step_says_now_of_a_prior_that_its_answer_moves():
    for number in range(1, len(BUILT_IN) + 1):
        for index, step in enumerate(built_in(number).steps, 1):
            if step.settings(0).priors != step.settings(1).priors:
                assert not re.search(r"\bnow\b", words(number, index, "text"), re.IGNORECASE)
                assert "いま" not in words(number, index, "text", "ja").replace("います", "")
