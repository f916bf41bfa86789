import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import bricks


@pytest.fixture(scope="session")
def data() -> bricks.Dataset:
    return bricks.generate(7, seed=1)


@pytest.fixture
def command(
    data: bricks.Dataset, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> Callable[[str], Any]:
    """Runs `bricks` in the test's own folder, which holds data.npz, and gives its JSON."""
    program = os.path.abspath(os.environ["BRICKS"])
    monkeypatch.chdir(tmp_path)
    data.save("data.npz")
    return lambda words: json.loads(subprocess.check_output([program, *words.split(), "--json"]))
