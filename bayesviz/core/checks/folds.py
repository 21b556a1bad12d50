"""Which rows are held out together, and the errors that name them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core.arrays import Ints, Labels
from bayesviz.core.checks.inputs import encode_labels
from bayesviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Folds:
    numbers: Ints  # (n,) each row's fold, from 0
    names: Labels | None = None  # the folds' names; None if each row is a fold of its own

    @staticmethod
    def of(groups: ArrayLike | None, n: int) -> "Folds":
        if groups is None:
            return Folds(np.arange(n))
        try:
            names, numbers = encode_labels(groups, n)
        except InputError:
            raise InputError("groups", rows=n) from None
        return Folds(numbers, names)

    @property
    def single(self) -> bool:
        return self.names is None

    @property
    def count(self) -> int:
        return len(self.numbers if self.names is None else self.names)

    def check_classes_remain(self, classes: Labels, codes: Ints) -> None:
        """Every class must have a row left, whichever fold is out."""
        for k, label in enumerate(classes):
            folds = self.numbers[codes == k]
            if len(folds) == 1:
                raise InputError("holdout_single", label=label)
            if self.names is not None and folds.min() == folds.max():
                raise InputError("holdout_one_group", label=label, group=self.names[folds[0]])

    def error(self, fold: int, cause: InputError) -> InputError:
        """The error for a fold that cannot be held out. `cause` numbers the rows within that fold."""
        cause = cause.with_names(rows=(np.flatnonzero(self.numbers == fold) + 1).tolist())
        if self.names is None:
            return InputError("holdout", row=fold + 1, cause=cause)
        return InputError("holdout_group", group=self.names[fold], cause=cause)
