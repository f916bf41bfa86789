"""The benchmarks run, and the largest job fits its memory. No time is judged here."""

import resource
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest


def test_every_feature_runs(command: Callable[[str], Any], monkeypatch: pytest.MonkeyPatch) -> None:
    Path("scratch").mkdir()
    monkeypatch.setenv("TMPDIR", "scratch")
    names = command("bench --list")["features"]
    names.remove("rates")
    words = f"--only {','.join(names)} --python {sys.executable} --seconds 0.0001 --threads 1"
    rows = command("bench " + words)["features"]
    assert [row["feature"] for row in rows] == names
    assert all(row["command_seconds"] and row["c_seconds"] for row in rows[1:])
    in_python = {row["feature"].split("-")[0] for row in rows if row["python_seconds"]}
    assert in_python >= {"start", "load", "classify", "eval", "train", "detect", "regrow"}
    assert not list(Path("scratch").iterdir())


def test_a_million_bricks_fit_in_500_mb(command: Callable[[str], Any]) -> None:
    np.save("cube.npy", np.ones((100, 100, 100), bool))
    assert command("classify cube.npy --steps 1")["bricks"] == 1_000_000
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 < 500e6
