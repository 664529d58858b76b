"""HDF5 files that explain themselves: dims and units on each array, provenance on each file."""

import errno
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from dyadflow import __version__
from dyadflow.arrays import Floats
from dyadflow.errors import DyadflowError
from dyadflow.method.rounding import in_steps
from dyadflow.parameters import Parameters
from dyadflow.storage.atomic import atomic
from dyadflow.storage.versions import FORMAT_VERSION, check_format_version

CHUNK_BYTES = 2**18
SCALED = ", once multiplied by scale_factor"
LIBRARY_VERSIONS = ("v110", "v110")  # from HDF5 1.10 on, a file's structure has checksums too


@contextmanager
def create(path: Path, stage: str, parameters: Parameters, source: str) -> Iterator[h5py.File]:
    """Open a new artifact, which appears at `path` when it is complete."""
    # Each file has one writer and is never changed, and locks fail on network file systems.
    # With a cache of chunks, h5py would write some on letting go of an array, and ignore a failure.
    with atomic(path) as scratch:
        try:
            with h5py.File(
                scratch, "w", libver=LIBRARY_VERSIONS, locking=False, rdcc_nbytes=0
            ) as file:
                file.attrs.update(
                    stage=stage,
                    format_version=FORMAT_VERSION,
                    dyadflow_version=__version__,
                    parameters=parameters.model_dump_json(exclude_unset=True),
                    source=source,
                )
                yield file
        except RuntimeError as error:
            if isinstance(error.__context__, OSError):  # closing fails too, and hides the cause
                raise error.__context__ from None
            raise OSError(errno.EIO, str(error)) from None


def add(group: h5py.Group, name: str, array: NDArray[Any], dims: str, units: str) -> h5py.Dataset:
    checked = {"chunks": array.shape, "fletcher32": True} if array.size else {}
    dataset = group.create_dataset(name, data=array, **checked)
    dataset.attrs.update(dims=dims, units=units)
    return dataset


def add_rounded(
    group: h5py.Group, name: str, array: Floats, axis: int | None, dims: str, units: str
) -> None:
    """Store, in 8 bits, an array that the method has rounded along `axis`."""
    steps, step = in_steps(array, axis)
    add(group, name, steps, dims, units + SCALED).attrs["scale_factor"] = step


def values(dataset: h5py.Dataset, rows: slice = slice(None)) -> NDArray[Any]:
    """Return an array in its units."""
    if (step := dataset.attrs.get("scale_factor")) is None:
        return np.asarray(dataset[rows])
    return np.asarray(dataset[rows] * step)


def append(
    group: h5py.Group,
    name: str,
    rows: NDArray[Any],
    dims: str,
    units: str,
    chunk_rows: int | None = None,
    **options: Any,
) -> None:
    """Add rows to an array, which the first rows create."""
    if name not in group:
        row = rows.shape[1:]
        chunk_rows = chunk_rows or min(max(len(rows), 256), CHUNK_BYTES // rows[:1].nbytes)
        layout = {"maxshape": (None, *row), "chunks": (chunk_rows, *row), "fletcher32": True}
        dataset = group.create_dataset(name, (0, *row), rows.dtype, **layout, **options)
        dataset.attrs.update(dims=dims, units=units)
    dataset = group[name]
    dataset.resize(len(dataset) + len(rows), axis=0)
    dataset[-len(rows) :] = rows


def add_text(group: h5py.Group, name: str, texts: Sequence[str], dims: str) -> None:
    dataset = group.create_dataset(name, data=list(texts), dtype=h5py.string_dtype())
    dataset.attrs.update(dims=dims, units="text")


def text(dataset: h5py.Dataset) -> list[str]:
    return list(dataset.asstr()[()])


def named_group(file: h5py.File, name: str) -> h5py.Group:
    """Make a group for a name of the user's, in which HDF5 would read a slash as a path."""
    group = file.create_group(
        "%2E" if name == "." else name.replace("%", "%25").replace("/", "%2F")
    )
    group.attrs["name"] = name
    return group


def named_groups(file: h5py.File) -> dict[str, h5py.Group]:
    return {group.attrs["name"]: group for group in file.values()}


@contextmanager
def opened(path: Path, stage: str = "") -> Iterator[h5py.File]:
    """Open an artifact for reading, and refuse any other file, or one of another `stage`."""
    try:
        with h5py.File(path, "r", locking=False) as file:
            if "dyadflow_version" not in file.attrs or stage not in ("", file.attrs["stage"]):
                raise DyadflowError(f"{path} is not a dyadflow {stage or 'HDF5'} file.")
            check_format_version(path, file.attrs["format_version"])
            yield file
    except (OSError, KeyError, RuntimeError) as error:
        raise DyadflowError(f"{path} cannot be read; delete it to remake it. ({error})") from None


def read(path: Path, stage: str) -> dict[str, NDArray[Any]]:
    """Return all the arrays of one clip's artifact."""
    with opened(path, stage) as file:
        return {name: values(file[name]) for name in file}


def write_links(
    path: Path, stage: str, targets: Mapping[str, tuple[str, str]], source: str
) -> None:
    """Write a file whose groups are relative links to groups in other artifacts of `stage`."""
    with opened(Path(next(iter(targets.values()))[0]), stage) as first:
        parameters = Parameters.model_validate_json(first.attrs["parameters"])
    with create(path, stage, parameters, source) as file:
        for name, (target, group) in targets.items():
            relative = Path(os.path.relpath(target, path.parent)).as_posix()
            file[name] = h5py.ExternalLink(relative, group)
