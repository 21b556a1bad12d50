"""The record of each release, and what it means to still agree with it."""

import json
from urllib.parse import parse_qsl

import pytest

from tests.compatibility.cases import HERE

RECORDS = {path.stem: json.loads(path.read_text("utf-8")) for path in HERE.glob("*.json")}

# Wrong results of a release, and the right ones. The priors that it showed here summed to 1.001 and 0.999.
CORRECTED = {
    "?data=penguins&plane=fisher&show=arrows,diamonds&row=7": {"priors": ["0.441", "0.199", "0.360"]},
    "serve visits.csv --port {port} --no-browser --label species": {"priors": ["0.336", "0.328", "0.336"]},
}
_DROPPED = "data=wine&drop=ash,hue&log=proline&shrinkage=0.2&folds=5&seed=2&axes=alcohol,proline&sigmas=1,2"
# These links give the same picture and scores, but the address bar writes their settings in another way.
# The class column has a parameter of its own. A dropped column stays in `drop`, and has no checkbox.
REWRITTEN = {
    "?data=upload&read=file:0a1b2c3d,label:kind&features=a,b": {
        "address": {"data": "upload", "read": "file:0a1b2c3d", "label": "kind", "features": "a,b"}
    },
    f"?{_DROPPED}": {"address": dict(parse_qsl(_DROPPED)), "features": [True] * 11},
    # The shrinkage has joined the models, whose maps now follow it.
    "?page=evaluate&tab=shrinkage": {"layers": RECORDS["f061c8f"]["?page=evaluate&tab=models"]["layers"]},
}
# These links show more numbers than they did: the log loss, or the tab that their section has joined.
WITH_MORE_SCORES = [f"?page=evaluate&tab={tab}" for tab in ("models", "test", "shrinkage")]


def assert_as_released(now, case):
    """Against every release that has a record of the case."""
    releases = [release for release, record in RECORDS.items() if case in record]
    assert releases
    for release in releases:
        then, changes = RECORDS[release][case], (CORRECTED | REWRITTEN).get(case)
        kept = (
            {"scores": [x for x in now["scores"] if x in then["scores"]]}
            if case in WITH_MORE_SCORES
            else None
        )
        assert_kept(now | kept if kept else now, then | changes if changes else then, release)


def assert_kept(now, then, where="result"):
    """Keys may be added. Nothing that was there may go or change, beyond rounding."""
    if isinstance(then, dict):
        assert then.keys() <= now.keys(), where
        for key, value in then.items():
            assert_kept(now[key], value, f"{where}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for index, (new, old) in enumerate(zip(now, then, strict=True)):
            assert_kept(new, old, f"{where}[{index}]")
    else:
        assert now == (pytest.approx(then, rel=1e-7, abs=1e-12) if isinstance(then, float) else then), where
