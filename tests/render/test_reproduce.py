"""“Show the code” gives a script that runs, and prints the page's scores."""

import numpy as np
import pytest

from bayesviz.render.reproduce import TABLE_FILE, rows_csv, script
from tests.analyses import analysis_at
from tests.oracles import plain_decide, plain_leave_one_out, plain_log_likelihood


@pytest.mark.parametrize(
    "query",
    [
        "",
        "features=sepal_length,sepal_width&priors=1,0,8&covariance=diagonal&pooling=0.5&ddof=1",
        "omit=setosa&costs=0,10,1,0&reject=0.9",
        "data=penguins&features=bill_depth_mm",
    ],
)
def test_the_script_prints_the_scores(query, tmp_path, monkeypatch, capsys):
    analysis = analysis_at(query)
    monkeypatch.chdir(tmp_path)
    (tmp_path / TABLE_FILE).write_text(rows_csv(analysis), "utf-8", newline="")
    exec(script(analysis), {})

    X, y, settings = analysis.fit.rows.X, analysis.fit.rows.codes, analysis.settings
    model = (settings.covariance, settings.pooling, settings.ddof)
    rule = (settings.priors or np.bincount(y), settings.costs and np.reshape(settings.costs, (2, 2)))
    expected = ""
    for name, logs, score in [
        ("training", plain_log_likelihood(X, y, X, *model), analysis.training),
        ("leave-one-out", plain_leave_one_out(X, y, *model), analysis.held_out),
    ]:
        decisions = plain_decide(logs, *rule, settings.reject)
        assert score.correct == (decisions == y).sum()
        expected += f"{name} {score.correct} of {len(y)}\n"
        if settings.reject:
            cost = rule[1][y, decisions][decisions >= 0].sum()
            expected += f"  undecided {(decisions < 0).sum()}\n  total cost {cost}\n"
    assert capsys.readouterr().out == expected
