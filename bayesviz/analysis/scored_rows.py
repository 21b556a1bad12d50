"""The rows on which a classifier is judged: the held-out ones, its table's test rows, or a test table."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.scores import Evaluation, held_out_or_training
from bayesviz.evaluation.score import Score
from bayesviz.progress import Job

if TYPE_CHECKING:
    from bayesviz.datasets.table import Table


@dataclass(frozen=True)
class ScoredRows:
    kind: str  # "held_out" or "test"
    table: "Table | None" = None

    def job(self, analysis: Analysis) -> Job[Any]:
        """The job behind `evaluate`. The result for test rows lives only while the caller keeps it."""
        if self.kind != "test":
            return analysis.fitting
        from bayesviz.analysis.classification import testing_job  # it loads the table reader

        return testing_job(analysis, self.table)

    def evaluate(self, analysis: Analysis) -> Evaluation:
        """The training rows stand in for rows that cannot be held out."""
        if self.kind != "test":
            return held_out_or_training(analysis)
        found: Evaluation = self.job(analysis).result()
        return replace(found, score=Score.of(found.log_likelihood, found.score.truth, analysis.rule))


HELD_OUT, TEST_ROWS = ScoredRows("held_out"), ScoredRows("test")
