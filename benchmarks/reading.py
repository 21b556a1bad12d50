"""From a large CSV file to training and leave-one-out scores, against pandas and scikit-learn."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from bayesviz.analysis.analysis import Analysis
from bayesviz.datasets.options import Formulas
from bayesviz.datasets.reader import read_file
from bayesviz.datasets.roles import build_dataset, rebuild_dataset
from bayesviz.settings import Settings
from benchmarks.report import Row, best_seconds, duration, peak_megabytes, table

ROWS, FEWER_ROWS, FEATURES = 200_000, 20_000, 10
TIMES_THE_PEER, TIMES_FEWER_ROWS, MOST_MEGABYTES = 5, 12, 1000
FORMULAS = {
    "A computed ratio": Formulas("ratio = feature_1 / sqrt(abs(feature_2))"),
    "Computed text": Formulas("kind = species + ('-high' if feature_1 > median(feature_1) else '-low')"),
    "A test condition": Formulas(test_where="row(species) > 50000 and species != 'ash'"),
}


def run() -> list[Row]:
    with TemporaryDirectory() as folder:
        large, small = (_write_table(Path(folder), rows) for rows in (ROWS, FEWER_ROWS))
        agree = _our_scores(large)[0] == _peer_score(large)
        ours, peer, fewer = best_seconds(
            partial(_our_scores, large), partial(_peer_score, large), partial(_our_scores, small)
        )
        dataset = build_dataset(read_file(large))
        reading, *preparing = best_seconds(
            lambda: build_dataset(read_file(large)),
            *(partial(rebuild_dataset, dataset, None, formulas) for formulas in FORMULAS.values()),
        )
        megabytes = peak_megabytes(partial(_our_scores, large))
    work = f"{ROWS:,} rows x {FEATURES} features, from file to both scores"
    return [
        Row(
            work=work,
            ours=duration(ours),
            peer=f"pandas and scikit-learn QDA, training score only, {duration(peer)}",
            result=f"{ours / peer:.1f}x the time" + ("" if agree else ", but the scores differ"),
            target=f"at most {TIMES_THE_PEER}x",
            met=agree and ours / peer <= TIMES_THE_PEER,
        ),
        Row(
            work=f"{work}: growth",
            ours=duration(ours),
            peer=f"ours on {FEWER_ROWS:,} rows, {duration(fewer)}",
            result=f"{ours / fewer:.1f}x the time",
            target=f"at most {TIMES_FEWER_ROWS}x",
            met=ours / fewer <= TIMES_FEWER_ROWS,
        ),
        *(
            Row(
                work=f"{name} on {ROWS:,} rows, to a dataset",
                ours=duration(seconds),
                peer=f"from the file to a dataset, {duration(reading)}",
                result=f"{seconds / reading:.2f}x the time",
                target="at most 1x",
                met=seconds <= reading,
            )
            for name, seconds in zip(FORMULAS, preparing, strict=True)
        ),
        Row.of_memory(f"{work}: peak memory", megabytes, MOST_MEGABYTES),
    ]


def _write_table(folder: Path, rows: int) -> str:
    """Three overlapping classes with text labels, and measurements to four decimal places."""
    generator = np.random.default_rng(0)
    means, mixing = generator.normal(size=(3, FEATURES)), generator.normal(size=(FEATURES, FEATURES))
    codes = generator.integers(3, size=rows)
    values = (means[codes] / 2 + generator.normal(size=(rows, FEATURES))) @ mixing
    frame = pd.DataFrame(values.round(4), columns=[f"feature_{j + 1}" for j in range(FEATURES)])
    path = folder / f"{rows}.csv"
    frame.assign(species=np.array(["ash", "beech", "cedar"])[codes]).to_csv(path, index=False)
    return str(path)


def _our_scores(path: str) -> tuple[int, int]:
    analysis = Analysis(build_dataset(read_file(path)), Settings())
    assert analysis.held_out is not None
    return analysis.training.correct, analysis.held_out.correct


def _peer_score(path: str) -> int:
    frame = pd.read_csv(path)
    y, _ = pd.factorize(frame.pop("species"))  # text labels would slow scikit-learn down
    X = frame.to_numpy()
    return int((QuadraticDiscriminantAnalysis(tol=0).fit(X, y).predict(X) == y).sum())


if __name__ == "__main__":
    print(table(run()))
