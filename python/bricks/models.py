"""Models: a rule with its weights and the names of its classes."""

import dataclasses
import functools
from typing import Any, Literal

from bricks._library import Handle, Path, c_text, call, choice, create, expect, ffi, lib, numbered
from bricks._library import read, text
from bricks.shapes import DataLike, Dataset, as_dataset

Task = Literal["classify", "repair"]


@dataclasses.dataclass(frozen=True)
class ModelInfo:
    task: Task
    recipe: str
    channels: int  # alpha, the hidden channels and the outputs, in that order
    hidden: int
    width: int
    sent: int  # the leading channels, which neighbours hear
    integer: bool
    shape_side: int  # the longest side among the shapes that it was trained on
    parameters: int
    multiply_adds: int
    updates: int
    targets: int  # that a repair model has a code for
    source: str


class Model(Handle):
    """A rule, from `load_model`, `builtin_model` or training. It never changes."""

    def __init__(self) -> None:
        raise TypeError("a Model comes from load_model, builtin_model or a Trainer")

    @classmethod
    def _make(cls, function: Any, *arguments: Any) -> "Model":
        return cls._wrap(create("bk_model", function, *arguments))

    def __repr__(self) -> str:
        return f"<Model to {self.info.task} with, of {self.info.channels} channels>"

    @functools.cached_property
    def info(self) -> ModelInfo:
        info = lib.bk_model_describe(self._pointer)
        task = text(lib.bk_task_names[info.task])
        return read(ModelInfo, info, task=task, recipe=text(info.recipe), source=text(info.source))

    @property
    def classes(self) -> list[str]:
        """The names of the output channels, which are a state's last."""
        count = lib.bk_model_describe(self._pointer).classes
        return [text(lib.bk_model_class_name(self._pointer, i)) for i in range(count)]

    @property
    def targets(self) -> Dataset:
        """The shapes that a repair model knows."""
        targets = lib.bk_model_targets(self._pointer)
        if not targets:
            raise ValueError(f"{self.info.source}: has no targets; only a repair model does")
        return Dataset._wrap(targets, self)

    def quantise(self, data: DataLike | None = None, seed: int = 0) -> "Model":
        """The 8-bit form, scaled for the values met on `data` or on generated shapes."""
        shapes = None if data is None else as_dataset(data)
        pointer = ffi.NULL if shapes is None else shapes._pointer
        return Model._make(lib.bk_model_quantise, self._pointer, pointer, seed)

    def save(self, path: Path) -> None:
        """Writes safetensors, or to a path that ends in .txt the paper's authors' weight text."""
        call(lib.bk_model_save, self._pointer, c_text(path))


def load_model(path: Path) -> Model:
    """Reads a safetensors model, or the paper's authors' weight text."""
    return Model._make(lib.bk_model_load, c_text(path))


def task_number(task: Task | None) -> int | None:
    return choice("task", task, **numbered(lib.bk_task_names))


@functools.cache
def builtin_model(task: Task = "classify") -> Model:
    """The model that a call takes when it is given none."""
    repair = task_number(task) == lib.BK_TASK_REPAIR
    return Model._make(lib.bk_model_builtin_repair if repair else lib.bk_model_builtin)


def as_classifier(model: Model | None) -> Model:
    chosen = builtin_model() if model is None else expect(Model, model)
    call(lib.bk_model_expect, chosen._pointer, lib.BK_TASK_CLASSIFY)
    return chosen
