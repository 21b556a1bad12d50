"""The Gaussian Bayes classifier in numpy. The names below are public; the modules behind them are not.

To learn how it works, read these six files in order. They are complete by themselves.

    gaussian.py     the density of one class
    covariance.py   how each class's mean and covariance matrix are estimated
    categories.py   the likelihood of a feature that is not a number
    classifier.py   fitting, and the likelihood of a new row under each class
    decision.py     Bayes' rule: from likelihoods to a decision
    holdout.py      an honest score, from rows that the classifier has not seen

model.py is the way in. It checks the input with checks/, and then calls those files. For a large table it
calls fast/, which gives the same answers sooner. search/ ranks subsets of the features.

Shapes are written with n rows, d features and K classes. The sections cited are those of

    DHS  Duda, Hart and Stork, Pattern Classification, second edition
    ESL  Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, second edition
"""

from bayesviz.core.model import Model, fit, from_parameters, leave_one_out
from bayesviz.core.search.ranking import Ranking
from bayesviz.core.search.subsets import rank_subsets
from bayesviz.errors import InputError

__all__ = ["InputError", "Model", "Ranking", "fit", "from_parameters", "leave_one_out", "rank_subsets"]
