"""A bad argument raises an exception, and never ends the process."""

import copy
import inspect
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import bricks

GRID = np.ones((2, 2, 3))
SHAPE = bricks.Shape(GRID)
DATA = bricks.Dataset([GRID, GRID[:1]], ["car", "boat"])
SMALL: dict[str, Any] = {"hidden": 2, "width": 8, "batch": 1, "steps": 2, "threads": 1}
TRAINER = bricks.Trainer(DATA, **SMALL)
MODEL = TRAINER.train(1)
REPAIRER = bricks.Trainer(DATA, task="repair", **SMALL).train(1)


@pytest.mark.parametrize(
    "misuse, exception, words",
    [
        (lambda: bricks.Shape(np.ones((2, 2))), ValueError, "3 axes"),
        (lambda: bricks.Shape(GRID * 0), ValueError, "no bricks"),
        (lambda: bricks.Shape(GRID * np.nan), ValueError, "NaN"),
        (lambda: bricks.Shape("chair.obj"), TypeError, "load_shape"),
        (lambda: bricks.Dataset([GRID], [0, 1]), ValueError, "1 shapes and 2 labels"),
        (lambda: bricks.Dataset([GRID], [2], ["car"]), ValueError, "label 2"),
        (lambda: bricks.Dataset([GRID], [0], ["car", "Car"]), ValueError, "twice"),
        (lambda: bricks.load_shape("absent.npy"), OSError, "absent.npy"),
        (lambda: bricks.load_model("a\0b"), ValueError, "null"),
        (lambda: bricks.Run(GRID, faults=1), ValueError, "faults"),
        (lambda: bricks.Run(GRID, seed=-1), OverflowError, "seed"),
        (lambda: bricks.Run(GRID, REPAIRER), ValueError, "repair"),
        (lambda: bricks.Run(GRID).step(-1), ValueError, "steps"),
        (lambda: bricks.evaluate(DATA, steps=2**32 + 1), OverflowError, "steps"),
        (lambda: bricks.evaluate(([GRID], ["teapot"])), ValueError, "teapot"),
        (lambda: bricks.Trainer(DATA, without=["salt"]), ValueError, "pool, swaps"),
        (lambda: TRAINER.train(), ValueError, "updates or minutes"),
        (lambda: copy.copy(SHAPE), TypeError, "copied"),
    ],
)
def test_the_cause_is_named(misuse: Callable[[], object], exception: Any, words: str) -> None:
    with pytest.raises(exception, match=words):
        misuse()


def test_a_failed_trainer_refuses_more() -> None:
    trainer = bricks.Trainer(DATA, recipe="paper", learning_rate=1e38, **SMALL)
    with pytest.raises(FloatingPointError):
        trainer.train(100)
    with pytest.raises(RuntimeError, match="has failed"):
        trainer.train(1)


ODD_VALUES: list[object] = [-2, -(2**31), 0, 2**31 - 1, 2**70, 0.5, np.nan, np.inf]
ODD_VALUES += [None, "", "x", b"x", [], [[]], [1, 2, 3], [2**31 - 1] * 3]
ODD_VALUES += [object(), GRID, np.zeros((0, 1, 1)), ([], []), SHAPE, DATA, MODEL, REPAIRER]

# Each with arguments that are good.
CALLS: list[tuple[Callable[..., object], dict[str, Any]]] = [
    (bricks.Shape, {"grid": GRID}),
    (SHAPE.fit, {"side": 2}),
    (SHAPE.turn, {}),
    (SHAPE.save, {"path": "shape.npy"}),
    (bricks.load_shape, {"path": "data.npz", "index": 0}),
    (bricks.Dataset, {"shapes": [GRID], "labels": [0]}),
    (bricks.load_dataset, {"path": "data.npz"}),
    (bricks.generate, {"count": 1}),
    (bricks.load_model, {"path": "model"}),
    (bricks.builtin_model, {}),
    (MODEL.quantise, {"data": DATA}),
    (MODEL.save, {"path": "model"}),
    (bricks.Run, {"shape": SHAPE, "model": MODEL}),
    (bricks.Run(SHAPE, MODEL).step, {}),
    (bricks.Run(SHAPE, MODEL).record, {"steps": 1}),
    (bricks.evaluate, {"data": DATA, "model": MODEL, "steps": 2}),
    (bricks.detect, {"targets": DATA, "model": REPAIRER, "trials": 1, "steps": 2}),
    (bricks.regrow, {"targets": DATA, "method": "blueprint", "damage": "cube"}),
    (bricks.Trainer, {"data": DATA, **SMALL}),
    (TRAINER.train, {"updates": 1, "minutes": 1e-5}),
    (TRAINER.save, {"checkpoint": "checkpoint"}),
]


@pytest.mark.parametrize("function, good", CALLS, ids=[each.__qualname__ for each, _ in CALLS])
def test_no_argument_crashes(
    function: Callable[..., object],
    good: dict[str, Any],
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    monkeypatch.chdir(tmp_path)
    warnings.simplefilter("ignore")
    DATA.save("data.npz")
    MODEL.save("model")
    function(**good)
    for name in inspect.signature(function).parameters:
        refused = 0
        for value in ODD_VALUES:
            try:
                function(**{**good, name: value})
            except (TypeError, ValueError, OverflowError, OSError):
                refused += 1
        assert refused, f"{name} takes anything"
