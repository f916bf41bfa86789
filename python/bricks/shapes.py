"""Shapes and data sets, from arrays, from files and from the generator."""

import operator
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from bricks._library import Handle, Path, c_text, call, choice, copy, create, ffi, fill, lib
from bricks._library import named, text

Up = Literal["x", "y", "z"]
Split = Literal["train", "val", "test", "all"]


def _from_grid(grid: ArrayLike) -> Any:
    cells = np.asarray(grid)
    if cells.dtype.kind not in "biuf":
        raise TypeError(f"a grid holds numbers, not {cells.dtype}; load_shape reads files")
    if cells.ndim != 3:
        raise ValueError(f"a grid has 3 axes, but this array's shape is {cells.shape}")
    if cells.dtype.kind == "f" and np.isnan(cells).any():
        raise ValueError("the grid holds NaN")
    bricks = ffi.from_buffer("uint8_t[]", np.ascontiguousarray(cells, dtype=bool))
    return create("bk_shape", lib.bk_shape_from_grid, bricks, cells.shape)


class Shape(Handle):
    """Bricks on a grid, made from an [x, y, z] array in which anything but zero is a brick.

    z is up. Every array with a row for each brick lists them in the grid's C order, so
    `volume[shape.grid] = values` puts such values back in place.
    """

    def __init__(self, grid: ArrayLike) -> None:
        self._pointer = _from_grid(grid)

    def __len__(self) -> int:
        return int(lib.bk_shape_count(self._pointer))

    def __repr__(self) -> str:
        return f"<Shape of {len(self)} bricks>"

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.grid, dtype)

    @property
    def points(self) -> NDArray[np.int32]:
        """[bricks, 3]: each brick's place in the grid."""
        points = ffi.cast("int32_t *", lib.bk_shape_points(self._pointer))
        return copy(points, np.int32, len(self), 3)

    @property
    def grid(self) -> NDArray[np.bool_]:
        """[x, y, z]: true where there is a brick."""
        grid = np.zeros(ffi.unpack(lib.bk_shape_grid(self._pointer), 3), bool)
        grid[tuple(self.points.T)] = True
        return grid

    def fit(self, side: int) -> "Shape":
        """The shape scaled to this longest side."""
        return Shape._wrap(create("bk_shape", lib.bk_shape_fit, self._pointer, side))

    def turn(self, quarter_turns: int = 1, mirror: bool = False) -> "Shape":
        """The shape mirrored in x if asked, then turned anticlockwise about z."""
        turned = create("bk_shape", lib.bk_shape_turn, self._pointer, quarter_turns, mirror)
        return Shape._wrap(turned)

    def save(self, path: Path) -> None:
        """Writes .npy, .npz, .binvox, .vox, .txt or .stl."""
        call(lib.bk_shape_save, self._pointer, c_text(path))


ShapeLike = Shape | ArrayLike


def as_shape(shape: ShapeLike) -> Shape:
    return shape if isinstance(shape, Shape) else Shape(shape)


class Dataset(Handle):
    """Labelled shapes, from an [n, x, y, z] array or from any list of grids or shapes.

    A label is a class's name, or its position in `classes`. Classes that have only numbers are
    matched to a model's by position, and named ones by name. Targets for repair need no labels.
    """

    def __init__(
        self,
        shapes: Iterable[ShapeLike],
        labels: Iterable[int] | Iterable[str] | None = None,
        classes: Iterable[str] | None = None,
    ) -> None:
        self._pointer = create("bk_dataset", lib.bk_dataset_create, b"the arrays")
        for position, name in enumerate(() if classes is None else classes):
            if self._add_class(name) != position:
                raise ValueError(f"the class {name!r} is listed twice")
        listed = list(shapes)
        given: list[Any] = [0] * len(listed) if labels is None else list(labels)
        if all(isinstance(label, str) for label in given):
            numbers = [self._add_class(str(label)) for label in given]
        else:
            numbers = [operator.index(label) for label in given]
            if classes is None:
                call(lib.bk_dataset_number_classes, self._pointer, max(numbers) + 1)
        if len(listed) != len(numbers) or not listed:
            raise ValueError(f"there are {len(listed)} shapes and {len(numbers)} labels")
        for shape, number in zip(listed, numbers):
            own = _from_grid(shape)
            ffi.gc(own, None)  # the data set takes it over
            call(lib.bk_dataset_add, self._pointer, own, number)

    def _add_class(self, name: str) -> int:
        label = ffi.new("int *")
        call(lib.bk_dataset_add_class, self._pointer, c_text(name), label)
        return int(label[0])

    def __len__(self) -> int:
        return int(lib.bk_dataset_count(self._pointer))

    def __repr__(self) -> str:
        return f"<Dataset of {len(self)} shapes in {len(self.classes)} classes>"

    @property
    def shapes(self) -> list[Shape]:
        data = self._pointer
        return [Shape._wrap(lib.bk_dataset_shape(data, i), self) for i in range(len(self))]

    @property
    def labels(self) -> NDArray[np.int32]:
        """[shapes]: positions in `classes`."""
        labels = [lib.bk_dataset_label(self._pointer, i) for i in range(len(self))]
        return np.array(labels, np.int32)

    @property
    def classes(self) -> list[str]:
        count = lib.bk_dataset_class_count(self._pointer)
        return [text(lib.bk_dataset_class_name(self._pointer, i)) for i in range(count)]

    def save(self, path: Path) -> None:
        """Writes an .npz of `shapes`, `labels` and `classes`."""
        call(lib.bk_dataset_save, self._pointer, c_text(path))


DataLike = Dataset | tuple[Iterable[ShapeLike], Iterable[int] | Iterable[str]]


def as_dataset(data: DataLike) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if not isinstance(data, Sequence) or isinstance(data, str) or len(data) != 2:
        raise TypeError(f"expected a Dataset or (shapes, labels), not {type(data).__name__}")
    return Dataset(*data)


def _load(kind: str, path: Path, up: Up | None, **fields: Any) -> Any:
    """The library's notes and skipped files become warnings."""
    notes: list[str] = []
    note = ffi.callback("void(void *, char *)", lambda _, what: notes.append(text(what)))
    skipped = ffi.callback(
        "void(void *, char *, char *)",
        lambda _, file, why: notes.append(f"skipped {text(file)}: {text(why)}"),
    )
    axis = choice("up", up, **named("BK_UP_", Up))
    options = fill(lib.bk_load_defaults(), up=axis, note=note, skipped=skipped, **fields)
    loaded = create(kind, getattr(lib, kind + "_load"), c_text(path), ffi.addressof(options))
    for message in notes:
        warnings.warn(message, stacklevel=3)
    return loaded


def load_shape(
    path: Path, *, fit: int | None = None, up: Up | None = None, index: int | None = None
) -> Shape:
    """Reads any shape file. `fit` is the longest side to give it; `index` picks from a stack."""
    return Shape._wrap(_load("bk_shape", path, up, fit=fit, index=index))


def load_dataset(
    path: Path,
    *,
    labels: Path | None = None,
    class_name: str | None = None,
    split: Split | None = None,
    fit: int | None = None,
    up: Up | None = None,
    threads: int | None = None,
) -> Dataset:
    """Reads an .npz, an .npy stack with `labels`, a folder of classes, or one named shape."""
    loaded = _load(
        "bk_dataset",
        path,
        up,
        labels=None if labels is None else c_text(labels),
        class_name=None if class_name is None else c_text(class_name),
        split=choice("split", split, **named("BK_SPLIT_", Split)),
        fit=fit,
        threads=threads,
    )
    return Dataset._wrap(loaded)


def generate(count: int, seed: int = 0) -> Dataset:
    """Made-up shapes of the paper's seven classes, taken in turn."""
    return Dataset._wrap(create("bk_dataset", lib.bk_generate_dataset, count, seed))
