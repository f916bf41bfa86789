"""Training a rule for either task."""

import contextlib
import dataclasses
import math
import operator
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from bricks._library import Handle, Path, c_text, call, choice, create, ffi, fill, lib, numbered
from bricks._library import read
from bricks.models import Model, Task, task_number
from bricks.shapes import DataLike, as_dataset


@dataclasses.dataclass(frozen=True)
class Progress:
    """Totals count from the first update, across breaks."""

    updates: int
    seconds: float
    loss: float  # the mean since the last validation
    accuracy: float | None  # at the last validation; for repair, the F1 on new lesions
    brick_steps: int


class Trainer(Handle):
    """Trains as `bricks train` does, with the same options and defaults, and to the same weights.

    Without `data` it trains on generated shapes. `resume` is a checkpoint to go on from.
    """

    def __init__(
        self,
        data: DataLike | None = None,
        *,
        task: Task | None = None,
        recipe: Literal["robust", "paper"] | None = None,
        hidden: int | None = None,
        width: int | None = None,
        code: int | None = None,
        batch: int | None = None,
        steps: int | None = None,
        learning_rate: float | None = None,
        generated: float | None = None,
        holdout: float | None = None,
        without: Iterable[str] | None = None,
        bf16: bool | None = None,
        seed: int | None = None,
        threads: int | None = None,
        resume: Path | None = None,
    ) -> None:
        self._data = None if data is None else as_dataset(data)
        self._lock = threading.Lock()
        self._failure: Exception | None = None
        parts = numbered(lib.bk_part_names)
        bits = {1 << (choice("a part", part, **parts) or 0) for part in without or ()}
        options = fill(
            lib.bk_train_defaults(),
            task=task_number(task),
            recipe=choice("recipe", recipe, **numbered(lib.bk_recipe_names)),
            hidden=hidden,
            width=width,
            code=code,
            batch=batch,
            steps=steps,
            learning_rate=learning_rate,
            generated=generated,
            holdout=holdout,
            without=None if without is None else sum(bits),
            bf16=bf16,
            seed=seed,
            threads=threads,
        )
        inputs = ffi.NULL if self._data is None else self._data._pointer, ffi.addressof(options)
        if resume is None:
            self._pointer = create("bk_trainer", lib.bk_trainer_create, *inputs)
        else:
            self._pointer = create("bk_trainer", lib.bk_trainer_resume, *inputs, c_text(resume))

    @contextlib.contextmanager
    def _in_use(self) -> Iterator[None]:
        with self._lock:
            if self._failure:
                raise RuntimeError("this trainer has failed") from self._failure
            yield

    def _advance(self, function: object) -> None:
        with self._in_use():
            try:
                call(function, self._pointer)
            except Exception as failure:
                self._failure = failure
                raise

    def train(
        self,
        updates: int | None = None,
        *,
        minutes: float | None = None,
        progress: Callable[[Progress], object] | None = None,
        validate_every: int = 100,
    ) -> Model:
        """Makes `updates` more updates or trains for `minutes`, whichever ends first.

        `progress` is called after every update. If it raises, or on Ctrl-C, the trainer stands
        after a whole update: take its `model`, save it, or train on.
        """
        most = math.inf if updates is None else operator.index(updates)
        seconds = math.inf if minutes is None else 60 * minutes
        if not (most >= 0 and seconds >= 0 and min(most, seconds) < math.inf):
            raise ValueError("give updates or minutes, of 0 or more")
        if operator.index(validate_every) < 0:
            raise ValueError("validate_every is a number of updates, or 0 for never")
        done, end = self.progress.updates, time.monotonic() + seconds
        last = done + most
        while done < last and time.monotonic() < end:
            self._advance(lib.bk_trainer_step)
            done += 1
            if validate_every and done % validate_every == 0:
                self.validate()
            if progress is not None:
                progress(self.progress)
        return self.model

    def validate(self) -> Progress:
        """Scores the model on the shapes that were kept back."""
        self._advance(lib.bk_trainer_validate)
        return self.progress

    @property
    def progress(self) -> Progress:
        with self._in_use():
            now = lib.bk_trainer_progress(self._pointer)
            accuracy = now.log[now.records - 1].accuracy if now.records else None
        return read(Progress, now, accuracy=accuracy)

    @property
    def model(self) -> Model:
        """A copy of the model as it stands."""
        with self._in_use():
            return Model._make(lib.bk_model_copy, lib.bk_trainer_model(self._pointer))

    def save(self, checkpoint: Path) -> None:
        """Writes a checkpoint, which `resume` and `bricks train --resume` both read."""
        with self._in_use():
            call(lib.bk_trainer_save, self._pointer, c_text(checkpoint))
