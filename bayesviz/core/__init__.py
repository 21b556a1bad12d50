"""The Gaussian Bayes classifier in numpy. The names below are public; the modules behind them are not.

Read gaussian.py (the density), covariance.py (the estimates), decision.py (Bayes' rule), model.py (the
three together) and holdout.py (an honest score). categories.py and design.py add features that are not
numbers. They need nothing from checks/, which refuses unusable input, or from fast/, which gives the same
answers sooner.

Shapes are written with n rows, d features and K classes. The sections cited are those of

    DHS  Duda, Hart and Stork, Pattern Classification, second edition
    ESL  Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, second edition
"""

from bayesviz.core.errors import InputError
from bayesviz.core.fast.subsets.ranking import Ranking
from bayesviz.core.fast.subsets.search import rank_subsets
from bayesviz.core.holdout import leave_one_out
from bayesviz.core.model import Model, fit, from_parameters

__all__ = ["InputError", "Model", "Ranking", "fit", "from_parameters", "leave_one_out", "rank_subsets"]
