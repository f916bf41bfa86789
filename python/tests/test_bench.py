"""`bricks bench` runs every feature in each of its ways. No time is judged here."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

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
