"""Finding damage and regrowing, by a learned rule or from a blueprint."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any, Generic, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from bricks._library import call, choice, copy, expect, ffi, fill, lib, named, read
from bricks.models import Model, builtin_model
from bricks.shapes import DataLike, Shape, ShapeLike, as_dataset, as_shape

Method = Literal["learned", "blueprint"]
Damage = Literal["lesion", "sphere", "cube", "seed", "none"]
Score = TypeVar("Score")


@dataclasses.dataclass(frozen=True)
class DetectScore:
    """But for `f1_all`, these count the pieces that fit the target in one place only."""

    f1: float  # over damaged faces
    precision: float
    recall: float
    f1_all: float
    brick_accuracy: float
    always_intact_accuracy: float
    quiet: float  # the share of trials in which no brick asks
    shapes: int


@dataclasses.dataclass(frozen=True)
class RegrowScore:
    """Means over trials."""

    iou: float
    missing: float  # as a share of the target's size
    extra: float
    exact: float  # the share of trials
    cut_off: float
    growths: float
    steps: float
    shapes: int


@dataclasses.dataclass(frozen=True)
class Outcome:
    """How a target's first trial ended."""

    shape: Shape
    points: NDArray[np.int32]  # [bricks, 3], in the target's grid; extra bricks may lie outside it
    asks: NDArray[np.bool_]  # [bricks, 6]: the faces -x, +x, -y, +y, -z, +z that ask for a brick
    added: NDArray[np.int32]  # [bricks]: the growth that added the brick, from 1; else 0


@dataclasses.dataclass(frozen=True)
class Repairs(Generic[Score]):
    score: Score
    per_class: dict[str, Score]  # of the classes that have shapes
    seconds: float
    _result: Any = dataclasses.field(repr=False, compare=False)

    @functools.cached_property
    def outcomes(self) -> list[Outcome]:
        """One for each target."""
        outcomes = self._result.outcomes
        return [_outcome(outcomes.views[i], self._result) for i in range(outcomes.count)]


def _outcome(view: Any, owner: object) -> Outcome:
    shape = Shape._wrap(view.shape, owner)
    masks = copy(view.asks, np.uint8, len(shape), 1)
    return Outcome(
        shape,
        shape.points - copy(view.offset, np.int32, 3),
        np.unpackbits(masks, axis=1, count=6, bitorder="little").astype(bool),
        copy(view.added, np.int32, len(shape)),
    )


def _repair(
    function: Any,
    result_type: str,
    score: type[Score],
    options: Any,
    targets: DataLike,
    model: Model | None,
    method: Method,
    damage: Damage | ShapeLike | None,
    centre: Sequence[int] | None,
) -> Repairs[Score]:
    data = as_dataset(targets)
    if method == "learned":
        rule = (builtin_model("repair") if model is None else expect(Model, model))._pointer
    elif method == "blueprint" and model is None:
        rule = ffi.NULL
    else:
        raise ValueError("method is 'learned', or 'blueprint' with no model")
    if isinstance(damage, str):
        options.damage.kind = choice("damage", damage, **named("BK_DAMAGE_", Damage))
    elif damage is not None:
        damage = as_shape(damage)
        fill(options.damage, kind=lib.BK_DAMAGE_GIVEN, shape=damage._pointer)
    if centre is not None:
        x, y, z = centre
        options.damage.centre = point = ffi.new("bk_point *")
        point.at = x, y, z
    options.outcomes = True
    result = ffi.gc(ffi.new(result_type + " *"), getattr(lib, result_type + "_free"))
    call(function, rule, data._pointer, ffi.addressof(options), result)
    classes = ((name, result.per_class[i]) for i, name in enumerate(data.classes))
    return Repairs(
        read(score, result.all),
        {name: read(score, own) for name, own in classes if own.shapes},
        result.seconds,
        result,
    )


def detect(
    targets: DataLike,
    model: Model | None = None,
    *,
    method: Method = "learned",
    damage: Damage | ShapeLike | None = None,
    radius: int | None = None,
    centre: Sequence[int] | None = None,
    trials: int | None = None,
    steps: int | None = None,
    fire_rate: float | None = None,
    drop: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Repairs[DetectScore]:
    """Cuts lesions in each target and scores where bricks point, as `bricks detect` does.

    `damage` is a kind of damage, or what is left of the target.
    """
    options = fill(lib.bk_detect_defaults(), trials=trials, steps=steps)
    fill(options.damage, radius=radius)
    fill(options.run, fire_rate=fire_rate, drop=drop, seed=seed, threads=threads)
    job = lib.bk_detect, "bk_detection", DetectScore
    return _repair(*job, options, targets, model, method, damage, centre)


def regrow(
    targets: DataLike,
    model: Model | None = None,
    *,
    method: Method = "learned",
    damage: Damage | ShapeLike | None = None,
    keep: float | None = None,
    radius: int | None = None,
    centre: Sequence[int] | None = None,
    trials: int | None = None,
    fire_rate: float | None = None,
    drop: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Repairs[RegrowScore]:
    """Regrows each target from the `keep` share of its bricks, as `bricks regrow` does.

    `damage` is another kind of damage, or what is left of the target.
    """
    options = fill(lib.bk_regrow_defaults(), trials=trials)
    fill(options.damage, keep=keep, radius=radius)
    fill(options.run, fire_rate=fire_rate, drop=drop, seed=seed, threads=threads)
    job = lib.bk_regrow, "bk_regrowth", RegrowScore
    return _repair(*job, options, targets, model, method, damage, centre)
