"""The record of version 0.1.0, and what it means to still agree with it."""

import json

import pytest

from tests.compatibility.cases import RECORD

RELEASED = json.loads(RECORD.read_text("utf-8"))


def assert_as_released(now, case):
    assert_kept(now, RELEASED[case])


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
