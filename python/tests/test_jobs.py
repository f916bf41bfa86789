"""Each job gives what the command gives."""

import gc
import os
import runpy
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import bricks

Command = Callable[[str], Any]
SMALL: dict[str, Any] = {"hidden": 4, "width": 16, "batch": 2, "steps": 3, "seed": 5, "threads": 1}
SMALL_WORDS = " ".join(f"--{name} {value}" for name, value in SMALL.items())
EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "hidden_channel.py"


@pytest.mark.parametrize("dtype", [bool, "u1", ">i2", "i8", "f2", "f8"])
def test_any_array_is_a_grid(dtype: Any) -> None:
    grid = np.random.default_rng(0).random((3, 4, 5)) < 0.5
    values = (grid * (1 if dtype == "u1" else -256)).astype(dtype)
    for view, expected in (values, grid), (values.T, grid.T), (values[::-2], grid[::-2]):
        shape = bricks.Shape(view)
        assert_array_equal(np.asarray(shape), expected)
        assert_array_equal(shape.points, np.argwhere(expected))


def test_a_shape_turns_and_fits() -> None:
    bar = bricks.Shape(np.ones((8, 4, 2)))
    assert bar.turn().grid.shape == (4, 8, 2)
    assert bar.fit(4).grid.shape == (4, 2, 1)


@pytest.mark.parametrize("name", ["a.npy", "a.vox", "a.binvox", "a.txt", "é a.stl"])
def test_shapes_go_through_files(name: str, tmp_path: Path) -> None:
    shape = bricks.Shape(np.ones((15, 3, 2)))
    shape.save(tmp_path / name)
    assert len(bricks.load_shape(tmp_path / name)) == len(shape)


def test_labels_are_names_or_numbers(data: bricks.Dataset) -> None:
    named = bricks.Dataset(data.shapes[:3], np.array(["car", "boat", "car"]))
    assert (named.classes, list(named.labels)) == (["car", "boat"], [0, 1, 0])
    numbered = bricks.Dataset(np.ones((2, 2, 2, 2)), np.array([2, 0], np.uint8))
    assert (numbered.classes, list(numbered.labels)) == (["0", "1", "2"], [2, 0])


def test_a_skipped_file_is_a_warning(data: bricks.Dataset, tmp_path: Path) -> None:
    (tmp_path / "car").mkdir()
    data.shapes[0].save(tmp_path / "car" / "good.npy")
    (tmp_path / "car" / "bad.npy").write_text("not an array")
    with pytest.warns(UserWarning, match="bad.npy"):
        assert len(bricks.load_dataset(tmp_path)) == 1


def test_a_run_is_the_commands(command: Command) -> None:
    said = command("classify data.npz --index 3 --steps 9 --faults 0.1 --seed 4 --states s.npy")
    run = bricks.Run(bricks.load_shape("data.npz", index=3), faults=0.1, seed=4)
    assert run.verdict.name is None
    assert_array_equal(run.record(9), np.load("s.npy"))
    assert (run.verdict.name, run.verdict.working) == (said["class"], said["working"])
    works = run.guesses != bricks.SILENT
    assert_array_equal(run.guesses[works], run.states[works, -7:].argmax(axis=1))


def test_scores_are_the_commands(command: Command, data: bricks.Dataset) -> None:
    said = command("eval data.npz --steps 6 --trials 2 --drop 0.2 --seed 3")
    arrays = np.load("data.npz")
    pair = arrays["shapes"], arrays["labels"]
    scores = bricks.evaluate(pair, steps=6, trials=2, drop=0.2, seed=3, by_step=True)
    assert scores.accuracy == pytest.approx(said["accuracy"])
    assert scores.per_class == pytest.approx(said["per_class"])
    assert scores.step_accuracy is not None
    for mean in scores.per_shape.mean(), scores.per_trial.mean(), scores.step_accuracy[-1]:
        assert mean == pytest.approx(scores.accuracy)
    assert scores.confusion.diagonal() == pytest.approx(list(scores.per_class.values()))


@pytest.mark.parametrize("task", ["classify", "repair"])
def test_training_is_the_commands(task: Any, command: Command) -> None:
    command(f"train data.npz -o theirs --task {task} --updates 4 {SMALL_WORDS}")
    data = bricks.load_dataset("data.npz")
    seen: list[bricks.Progress] = []
    first = bricks.Trainer(data, task=task, **SMALL)
    first.train(3, progress=seen.append, validate_every=2)
    first.save("checkpoint")
    bricks.Trainer(data, resume="checkpoint").train(1).save("ours")
    assert Path("ours").read_bytes() == Path("theirs").read_bytes()
    assert [(now.updates, now.accuracy is None) for now in seen] == [(1, 1), (2, 0), (3, 0)]


@pytest.mark.parametrize("method", ["learned", "blueprint"])
def test_repairs_are_the_commands(method: Any, command: Command) -> None:
    data = bricks.load_dataset("data.npz")
    words, model = f"data.npz --method {method} --seed 2", None
    if method == "learned":
        model = bricks.Trainer(data, task="repair", **SMALL).train(3)
        model.save("model")
        words += " --model model"
    found = bricks.detect(data, model, method=method, trials=2, seed=2).score
    said = command(f"detect {words} --trials 2")
    assert (found.f1, found.brick_accuracy) == pytest.approx((said["f1"], said["brick_accuracy"]))
    grown = bricks.regrow(data, model, method=method, keep=0.3, seed=2)
    said = command(f"regrow {words} --keep 0.3")
    assert {name: own.iou for name, own in grown.per_class.items()} == pytest.approx(
        said["per_class"]
    )


def test_bricks_point_at_a_hole_and_fill_it() -> None:
    target = np.zeros((6, 7, 5), bool)
    target[1:, 2:, 1:4] = target[1, 2, 4] = True
    left = target.copy()
    left[3, 4, 2] = False
    targets = bricks.Dataset([target])
    (found,) = bricks.detect(targets, method="blueprint", damage=left).outcomes
    askers, faces = np.nonzero(found.asks)
    steps = np.eye(3)[faces // 2] * (faces % 2 * 2 - 1)[:, None]
    assert_array_equal(found.points[askers] + steps, [[3, 4, 2]] * 6)
    (grown,) = bricks.regrow(targets, method="blueprint", damage=left).outcomes
    assert_array_equal(grown.points, np.argwhere(target))
    assert_array_equal(grown.points[grown.added > 0], [[3, 4, 2]])


def test_ctrl_c_leaves_a_trainer_that_goes_on(data: bricks.Dataset) -> None:
    def press_ctrl_c(now: bricks.Progress) -> None:
        if now.updates == 2:
            os.kill(os.getpid(), signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    trainer = bricks.Trainer(data, **SMALL)
    with pytest.raises(KeyboardInterrupt):
        trainer.train(1000, progress=press_ctrl_c)
    kept = trainer.model
    assert trainer.train(1).info.updates == 3
    assert kept.info.updates == 2


def test_objects_keep_what_they_need(data: bricks.Dataset) -> None:
    def make() -> bricks.Run:
        model = bricks.Trainer(bricks.generate(7), **SMALL).train(2).quantise(data)
        return bricks.Run(bricks.generate(1).shapes[0], model)

    run = make()
    gc.collect()
    assert_array_equal(make().step(5).states, run.step(5).states)


def test_targets_keep_their_model() -> None:
    def targets() -> bricks.Dataset:
        return bricks.Trainer(bricks.generate(2), task="repair", **SMALL).model.targets

    shapes = targets().shapes
    trainer = bricks.Trainer(targets(), task="repair", **SMALL)
    gc.collect()
    assert [len(shape) for shape in shapes] == [len(each) for each in bricks.generate(2).shapes]
    assert trainer.train(1).info.targets == 2


def test_threads_can_share_a_run(data: bricks.Dataset) -> None:
    shared, alone = bricks.Run(data.shapes[0]), bricks.Run(data.shapes[0])
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(shared.step, [5] * 8))
    assert_array_equal(shared.states, alone.step(40).states)


def test_the_example_draws(command: Command, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setattr(sys, "argv", ["", "data.npz", "channel.png", "2"])
    runpy.run_path(str(EXAMPLE))
    assert Path("channel.png").read_bytes().startswith(b"\x89PNG")
