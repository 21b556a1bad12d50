"""How rows are held out: one by one, group by group, or in seeded folds."""

from dataclasses import dataclass, replace

import numpy as np

from bayesviz.core.arrays import Bools, Ints
from bayesviz.core.checks.folds import Folds
from bayesviz.evaluation.split import stratified_folds
from bayesviz.lazy import lazy
from bayesviz.settings import Names, Settings
from bayesviz.text import Message

USUAL_FOLDS, MOST_GROUPS = 10, 200
MOST_SHRUNK_WORK = 500_000_000


def affords_single_rows(n: int, K: int, d: int, shrinkage: float) -> bool:
    """With shrinkage, each of the n folds needs K factorisations of its own."""
    return not (shrinkage and d) or n * K * (d + 10) ** 3 <= MOST_SHRUNK_WORK


@dataclass(frozen=True, eq=False)
class Scheme:
    codes: Ints  # (n,)
    groups: Ints | None = None  # (n,) positions in `names`
    names: Names = ()
    column: str | None = None  # that of the groups
    dealt: int | None = None  # into how many folds; None if each row or group is one
    seed: int = 0
    forced: bool = False  # single rows would have cost too much

    @staticmethod
    def of(codes: Ints, groups: Ints | None, names: Names, d: int, settings: Settings) -> "Scheme":
        scheme = Scheme(codes, groups, names, settings.group, settings.folds, settings.seed)
        if groups is not None:
            # A class in one group is then refused by that group's name.
            if any(np.ptp(groups[codes == k]) == 0 for k in range(codes.max() + 1)):
                return replace(scheme, dealt=None)
            return replace(
                scheme, dealt=scheme.dealt or (USUAL_FOLDS if scheme.units > MOST_GROUPS else None)
            )
        if scheme.dealt or affords_single_rows(len(codes), int(codes.max()) + 1, d, settings.shrinkage):
            return scheme
        return replace(scheme, dealt=USUAL_FOLDS, forced=True)

    def on(self, rows: Bools) -> "Scheme":
        return replace(
            self, codes=self.codes[rows], groups=None if self.groups is None else self.groups[rows]
        )

    @property
    def kind(self) -> str:
        return "groups" if self.groups is not None else "folds" if self.dealt else "leave_one_out"

    @lazy
    def units(self) -> int:
        """How many rows or groups there are."""
        return len(self.codes if self.groups is None else np.unique(self.groups))

    @property
    def count(self) -> int:
        """Of the folds."""
        return min(self.dealt or self.units, self.units)

    @lazy
    def folds(self) -> Folds:
        dealt = (
            stratified_folds(self.codes, self.dealt, self.seed, self.groups) if self.dealt else self.groups
        )
        return Folds.of(dealt, len(self.codes))

    @property
    def fold_titles(self) -> list[Message]:
        """By the names that `folds` has for them."""
        if self.dealt:
            return [Message("scheme.fold", {"number": fold + 1}) for fold in range(self.count)]
        return [Message("scheme.group", {"column": self.column, "name": name}) for name in self.names]

    def words(self, use: str) -> Message:
        """As a `title`, as a phrase that says `how`, or as a sentence `about` it."""
        kind = "group_folds" if self.groups is not None and self.dealt else self.kind
        return Message(
            f"scheme.{use}_{kind}", {"column": self.column, "folds": self.count, "seed": self.seed}
        )

    @property
    def notes(self) -> list[Message]:
        return [Message("scheme.forced", {"folds": self.count})] if self.forced else []
