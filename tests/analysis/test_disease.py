import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB

from bayesviz.analysis.disease import SymptomTest
from bayesviz.core import InputError


def test_a_rare_illness_stays_unlikely():
    assert round(SymptomTest(0.9, 0.05).posterior(1 / 10_000), 8) == 0.00179695


@pytest.mark.parametrize("symptom", [True, False])
def test_counts_agree_with_scikit_learn(symptom):
    counts = [18, 2, 7, 133]
    peer = BernoulliNB(alpha=0, class_prior=[0.97, 0.03])
    peer.fit(np.repeat([1, 0, 1, 0], counts)[:, None], np.repeat([1, 1, 0, 0], counts))
    ours = SymptomTest.from_counts(*counts).posterior(0.03, symptom)
    assert ours == pytest.approx(peer.predict_proba([[symptom]])[0, 1])


def test_natural_frequencies():
    people = SymptomTest(0.9, 0.05).natural_frequencies(1 / 10_000, 1_000_000)
    expected = {"ill_with": 90, "ill_without": 10, "healthy_with": 49_995, "healthy_without": 949_905}
    assert people._asdict() == pytest.approx(expected)


def test_certainty_is_not_moved_by_evidence():
    assert [SymptomTest(0.9, 0.05).posterior(prevalence) for prevalence in (0, 1)] == [0, 1]


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (lambda: SymptomTest.from_counts(-1, 5, 5, 5), "head_count"),
        (lambda: SymptomTest.from_counts(1, np.nan, 5, 5), "head_count"),
        (lambda: SymptomTest.from_counts(0, 0, 5, 5), "empty_group"),
        (lambda: SymptomTest.from_counts(5, 5, 0, 0), "empty_group"),
        (lambda: SymptomTest(1.1, 0.5), "probability"),
        (lambda: SymptomTest(0.9, 0.5).posterior(-0.1), "probability"),
        (lambda: SymptomTest(0.9, 0.5).natural_frequencies(0.1, -5), "head_count"),
        (lambda: SymptomTest(0.9, 0).posterior(0), "symptom_never"),
        (lambda: SymptomTest(1, 1).posterior(0.3, symptom=False), "symptom_always"),
    ],
)
def test_bad_input(call, code):
    with pytest.raises(InputError) as raised:
        call()
    assert raised.value.code == code
    assert str(raised.value).endswith(".")
