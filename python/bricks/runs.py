"""Running a classifier on one shape, and scoring it on many."""

import dataclasses
import operator
import threading

import numpy as np
from numpy.typing import NDArray

from bricks._library import Handle, call, copy, create, ffi, fill, lib, read
from bricks.models import Model, as_classifier
from bricks.shapes import DataLike, ShapeLike, as_dataset, as_shape

NO_GUESS: int = lib.BK_GUESS_NONE
SILENT: int = lib.BK_GUESS_SILENT

# The library is left this often, so that Python can act on Ctrl-C.
_BRICK_STEPS_A_CALL = 1 << 20


@dataclasses.dataclass(frozen=True)
class Verdict:
    """An onlooker's summary, which no brick sees."""

    name: str | None  # the class that most working bricks guess
    label: int
    agreement: float  # the share of working bricks that guess it
    working: int


class Run(Handle):
    """One model on one shape, advanced by the caller.

    `fire_rate` is the chance that a brick updates in a step, `faults` the share of bricks that are
    silent, and `drop` the chance that a message is lost. The result does not depend on `threads`.
    """

    def __init__(
        self,
        shape: ShapeLike,
        model: Model | None = None,
        *,
        fire_rate: float | None = None,
        faults: float | None = None,
        drop: float | None = None,
        seed: int | None = None,
        threads: int | None = None,
    ) -> None:
        self._shape, self._model = as_shape(shape), as_classifier(model)
        self._lock = threading.Lock()
        options = lib.bk_run_defaults()
        fill(options, fire_rate=fire_rate, faults=faults, drop=drop, seed=seed, threads=threads)
        inputs = self._model._pointer, self._shape._pointer, ffi.addressof(options)
        self._pointer = create("bk_run", lib.bk_run_create, *inputs)

    def step(self, steps: int = 1) -> "Run":
        """Advances, and returns the run itself."""
        at_once = _BRICK_STEPS_A_CALL // len(self._shape) + 1
        with self._lock:
            for done in range(0, _counted(steps), at_once):
                lib.bk_run_step(self._pointer, min(at_once, steps - done))
        return self

    def record(self, steps: int) -> NDArray[np.float32]:
        """[steps + 1, bricks, channels]: the states now, and after each of `steps` more."""
        film = self._empty_states(_counted(steps) + 1)
        start, size = ffi.from_buffer("float[]", film), film[0].size
        with self._lock:
            for step in range(len(film)):
                lib.bk_run_step(self._pointer, step > 0)
                lib.bk_run_states(self._pointer, start + step * size)
        return film

    def _empty_states(self, steps: int) -> NDArray[np.float32]:
        return np.empty((steps, len(self._shape), self._model.info.channels), np.float32)

    @property
    def states(self) -> NDArray[np.float32]:
        """[bricks, channels]: alpha, the hidden channels, then one for each class."""
        return np.squeeze(self.record(0), 0)

    @property
    def guesses(self) -> NDArray[np.int16]:
        """[bricks]: a position in the model's classes, NO_GUESS or SILENT."""
        guesses = np.empty(len(self._shape), np.int16)
        with self._lock:
            lib.bk_run_guesses(self._pointer, ffi.from_buffer("int16_t[]", guesses))
        return guesses

    @property
    def verdict(self) -> Verdict:
        with self._lock:
            verdict = lib.bk_run_verdict(self._pointer)
        name = None if verdict.label == NO_GUESS else self._model.classes[verdict.label]
        return read(Verdict, verdict, name=name)


def _counted(steps: int) -> int:
    if not 0 <= operator.index(steps) <= lib.BK_MAX_STEPS:
        raise ValueError(f"steps is from 0 to {lib.BK_MAX_STEPS}, not {steps}")
    return steps


@dataclasses.dataclass(frozen=True)
class Scores:
    """A shape's accuracy is the share of its working bricks whose own guess is right."""

    accuracy: float  # the mean over shapes, headings and trials
    unanimous: float  # the share of runs in which every working brick is right
    per_class: dict[str, float]  # of the classes that have shapes
    per_shape: NDArray[np.float64]
    per_trial: NDArray[np.float64]
    confusion: NDArray[np.float64]  # [true class, guess], in the model's order
    step_accuracy: NDArray[np.float64] | None  # [steps + 1], with `by_step`
    brick_steps: int
    seconds: float


def evaluate(
    data: DataLike,
    model: Model | None = None,
    *,
    steps: int | None = None,
    trials: int | None = None,
    turn: bool | None = None,
    swap: bool | None = None,
    by_step: bool | None = None,
    fire_rate: float | None = None,
    faults: float | None = None,
    drop: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Scores:
    """Scores a classifier as `bricks eval` does, with the same options and defaults."""
    shapes, model = as_dataset(data), as_classifier(model)
    options = lib.bk_eval_defaults()
    fill(options, steps=steps, trials=trials, turn=turn, swap=swap, by_step=by_step)
    fill(options.run, fire_rate=fire_rate, faults=faults, drop=drop, seed=seed, threads=threads)
    scores = ffi.gc(ffi.new("bk_scores *"), lib.bk_scores_free)
    call(lib.bk_eval, model._pointer, shapes._pointer, ffi.addressof(options), scores)
    classes = enumerate(model.classes)
    return read(
        Scores,
        scores,
        per_class={name: scores.per_class[i] for i, name in classes if scores.class_shapes[i]},
        per_shape=copy(scores.per_shape, np.float64, len(shapes)),
        per_trial=copy(scores.per_trial, np.float64, options.trials),
        confusion=copy(scores.confusion, np.float64, scores.classes, scores.classes),
        step_accuracy=copy(scores.step_accuracy, np.float64, options.steps + 1)
        if by_step
        else None,
    )
