"""model.pkl: a pickle of arrays and built-in types, whose loading cannot run code."""

import pickle
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dyadflow import __version__
from dyadflow.errors import DyadflowError
from dyadflow.storage.checksums import verify, write_checked
from dyadflow.storage.versions import FORMAT_VERSION, check_format_version

FORMAT = "dyadflow model"
ARRAY_TYPES = {"<f4", "<f8", "<i4", "<i8"}


def write_model(path: Path, contents: Mapping[str, Any]) -> None:
    header = {"format": FORMAT, "format_version": FORMAT_VERSION, "dyadflow_version": __version__}
    _PlainPickler(content := BytesIO(), protocol=4).dump(header | dict(contents))
    write_checked(path, content.getvalue())


def read_model(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            contents = _PlainUnpickler(file).load()
    except OSError as error:
        raise DyadflowError(f"{path} cannot be read: {error.strerror}.") from None
    except Exception as error:  # a broken pickle may raise nearly anything
        raise DyadflowError(f"{path} is not a dyadflow model: {error}") from None
    if not isinstance(contents, dict) or contents.get("format") != FORMAT:
        raise DyadflowError(f"{path} is not a dyadflow model.")
    check_format_version(path, contents.get("format_version"))
    verify(path, path.read_bytes())
    return contents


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
