"""dictionary.npy: one structured record that holds the atoms and their whitening."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from dyadflow.arrays import Floats
from dyadflow.errors import DyadflowError
from dyadflow.storage.atomic import atomic
from dyadflow.storage.versions import FORMAT_VERSION, check_format_version


def write_dictionary(path: Path, arrays: Mapping[str, Floats]) -> None:
    fields = [(name, "<f4", array.shape) for name, array in arrays.items()]
    record = np.array((FORMAT_VERSION, *arrays.values()), [("format_version", "<i4"), *fields])
    with atomic(path) as scratch:
        np.save(scratch, record, allow_pickle=False)


def read_dictionary(path: Path) -> dict[str, Floats]:
    try:
        record = np.load(path, allow_pickle=False)
        version = int(record["format_version"])
    except (OSError, EOFError, ValueError, IndexError) as error:
        raise DyadflowError(f"{path} is not a dyadflow dictionary. ({error})") from None
    check_format_version(path, version)
    return {name: record[name] for name in record.dtype.names if name != "format_version"}
