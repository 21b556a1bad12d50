"""How much work ranking feature subsets may take. Work is counted as subsets × rows × classes."""

FOLD_ROWS = 64  # where each fold needs a fit of its own, that costs as much as scoring so many rows
WORK_BUDGET = 400_000_000  # covers 16 features on 200 rows of 30 classes
MOST_EXHAUSTIVE_FEATURES = 18  # however few the rows, since every subset is listed in the result
ALWAYS_EXHAUSTIVE_FEATURES = 5  # however many the rows: a beam would save little on 31 subsets

BEAM_BUDGET = 30_000_000  # a beam is made wider than one subset only within this
MOST_BEAM_SUBSETS = 50_000
WIDEST_BEAM = 50
LARGEST_BEAM_SUBSET = 30


def is_exhaustive(rows: int, features: int, classes: int) -> bool:
    """Whether all 2^d - 1 subsets of such a table are scored."""
    if features <= ALWAYS_EXHAUSTIVE_FEATURES:
        return True
    if features > MOST_EXHAUSTIVE_FEATURES:
        return False
    return ((1 << int(features)) - 1) * int(rows) * int(classes) <= WORK_BUDGET


def beam_shape(rows: int, features: int, classes: int) -> tuple[int, int]:
    """How many subsets a beam keeps at each size, and the size at which it stops.

    Depth comes first. Every single feature is scored whatever that costs.
    """
    affordable = min(WORK_BUDGET // (rows * classes), MOST_BEAM_SUBSETS)
    size, subsets = 1, features  # what a beam of width 1 scores up to that size
    while size < min(features, LARGEST_BEAM_SUBSET) and subsets + features - size <= affordable:
        size, subsets = size + 1, subsets + features - size
    width = min(BEAM_BUDGET // (rows * classes), MOST_BEAM_SUBSETS) // subsets
    return max(1, min(width, WIDEST_BEAM)), size
