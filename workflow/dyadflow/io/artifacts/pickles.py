"""Pickles of arrays and built-in types alone, whose loading cannot run code."""

import pickle
import pickletools
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dyadflow.errors import DyadflowError

ARRAY_TYPES = {"<f4", "<f8", "<i4", "<i8", "|u1"}
HEAD_BYTES = 256


def plain_pickle(contents: Mapping[str, Any]) -> bytes:
    _PlainPickler(content := BytesIO(), protocol=4).dump(contents)
    return content.getvalue()


def plain_unpickle(content: bytes) -> Any:
    return _PlainUnpickler(BytesIO(content)).load()


def first_entries(path: Path) -> dict[object, object]:
    """Return the texts and numbers with which a pickled dict starts, without unpickling it."""
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError as error:
        raise DyadflowError(f"{path} cannot be read: {error.strerror}.") from None
    values = []
    with suppress(ValueError):  # the head ends anywhere, or is no pickle
        for code, value, _ in pickletools.genops(head):
            if value is not None and code.stack_after:
                values.append(value)
    return dict(zip(values[:6:2], values[1:6:2], strict=False))


class _PlainPickler(pickle.Pickler):
    """Writes an array as a call of `numpy.ndarray`, which is public and outlasts numpy releases."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.dtype.str in ARRAY_TYPES:
            return np.ndarray, (value.shape, value.dtype.str, value.tobytes())
        if value is np.ndarray:
            return NotImplemented
        raise TypeError(f"a model file cannot hold {value!r}")


class _PlainUnpickler(pickle.Unpickler):
    """Imports nothing. The one name that a file may use leads to a checked stand-in."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) != ("numpy", "ndarray"):
            raise pickle.UnpicklingError(f"it asks to run {module}.{name}")

        def numeric_array(shape: tuple[int, ...], dtype: str, data: bytes) -> NDArray[Any]:
            if dtype not in ARRAY_TYPES:
                raise pickle.UnpicklingError(f"it holds an array of type {dtype}")
            return np.frombuffer(data, dtype).reshape(shape).copy()

        return numeric_array
