"""Score subsets plainly, by fitting each and holding out its rows. This works for any recipe."""

import numpy as np

from bayesviz.core.errors import InputError
from bayesviz.core.fast.subsets.progress import Steps
from bayesviz.core.fast.subsets.tally import Problem, Tally
from bayesviz.core.fast.subsets.tree import NOTHING, Paths


def score_subsets(problem: Problem, paths: Paths) -> Steps[Tally]:
    rule, truth, order = problem.rule, problem.codes, problem.order
    tally = Tally.blank(len(paths), len(truth))
    for position, path in enumerate(paths):
        yield position / len(paths)
        columns = sorted(path[path != NOTHING].tolist())
        X, design = problem.X[:, columns], problem.design.on(columns)
        try:
            decisions = rule.decide(design.held_out(X, truth, problem.folds))
        except InputError as error:
            tally.errors[position] = error.named(columns)
            continue
        tally.training_correct[position] = (
            rule.decide(design.fit(X, truth).log_likelihood(X)) == truth
        ).sum()
        tally.add_held_out(np.array([position]), 0, rule, truth[order], decisions[None, order])
    return tally
