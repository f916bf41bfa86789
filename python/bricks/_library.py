"""Calls into libbricks, and the passing of its structs, arrays and errors."""

import dataclasses
import os
from typing import Any, TypeVar, get_args

import numpy as np
from numpy.typing import DTypeLike, NDArray

from bricks._declarations import ffi as ffi

lib = ffi.dlopen(os.path.join(os.path.dirname(__file__), "libbricks.so"))

Path = str | os.PathLike[str]
T = TypeVar("T")
H = TypeVar("H", bound="Handle")

_EXCEPTIONS = {
    lib.BK_ERROR_IO: OSError,
    lib.BK_ERROR_MEMORY: MemoryError,
    lib.BK_ERROR_NUMERIC: FloatingPointError,
}


def call(function: Any, *arguments: Any) -> None:
    """Calls a function whose last argument is a bk_error, and raises its failure."""
    error = ffi.new("bk_error *")
    status = function(*arguments, error)
    if status:
        raise _EXCEPTIONS.get(status, ValueError)(text(error.message))


def create(kind: str, function: Any, *arguments: Any) -> Any:
    """Calls a function that makes a `kind`, such as "bk_shape". Python then frees it."""
    made = ffi.new(kind + " **")
    call(function, *arguments, made)
    return ffi.gc(made[0], getattr(lib, kind + "_free"))


def fill(options: Any, **values: Any) -> Any:
    """Sets the fields of an option struct. None leaves the library's default."""
    for name, value in values.items():
        if value is not None:
            try:
                setattr(options, name, value)
            except (TypeError, OverflowError) as error:
                raise type(error)(f"{name} cannot be {value!r}: {error}") from None
    return options


def read(kind: type[T], struct: Any, **given: Any) -> T:
    """Makes a dataclass from `given`, and from the struct's fields of the same names."""
    names = (field.name for field in dataclasses.fields(kind))
    return kind(**{n: given[n] if n in given else getattr(struct, n) for n in names})


def choice(what: str, name: str | None, **numbers: int) -> int | None:
    """The library's number for a name."""
    if name is not None and name not in numbers:
        raise ValueError(f"{what} is one of {', '.join(numbers)}, not {name!r}")
    return None if name is None else numbers[name]


def numbered(names: Any) -> dict[str, int]:
    """The positions in a list of names that ends with NULL."""
    found: dict[str, int] = {}
    while names[len(found)]:
        found[text(names[len(found)])] = len(found)
    return found


def named(prefix: str, names: Any) -> dict[str, int]:
    """The library's constant for each name of a Literal."""
    return {name: getattr(lib, prefix + name.upper()) for name in get_args(names)}


def expect(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"expected a {kind.__name__}, not {type(value).__name__}")
    return value


def text(pointer: Any) -> str:
    return os.fsdecode(ffi.string(pointer))


def c_text(value: Path) -> Any:
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ValueError(f"{value!r} holds a null character")
    return ffi.new("char[]", encoded)


def copy(pointer: Any, dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    """An array of its own, with the values at `pointer`."""
    array = np.empty(shape, dtype)
    if array.itemsize != ffi.sizeof(ffi.typeof(pointer).item):
        raise TypeError(f"{pointer} does not point to {array.dtype}")
    ffi.memmove(array, pointer, array.nbytes)
    return array


class Handle:
    """An object of the library. Two Python objects never own one pointer."""

    _pointer: Any
    _owner: object

    @classmethod
    def _wrap(cls: type[H], pointer: Any, owner: object = None) -> H:
        """`owner` holds what the pointer is part of."""
        handle = cls.__new__(cls)
        handle._pointer, handle._owner = pointer, owner
        return handle

    def __reduce__(self) -> str:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied; save it to a file")
