"""The Gaussian Bayes classifier in numpy. The names below are public; the modules behind them are not.

Shapes in the docstrings: n rows, d features, K classes. A good reading order is covariance.py
(the fit), gaussian.py (the likelihood), decision.py (Bayes' rule), model.py, holdout.py.
"""

from bayesviz.core.errors import InputError
from bayesviz.core.holdout import leave_one_out
from bayesviz.core.model import Model, fit
from bayesviz.core.subsets import Ranking, rank_subsets

__all__ = ["InputError", "Model", "Ranking", "fit", "leave_one_out", "rank_subsets"]
