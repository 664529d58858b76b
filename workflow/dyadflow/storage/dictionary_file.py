"""dictionary.npy: one structured record that holds each channel's atoms and whitening."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

import numpy as np

from dyadflow.arrays import Floats
from dyadflow.errors import DyadflowError
from dyadflow.storage.checksums import verify, write_checked
from dyadflow.storage.versions import FORMAT_VERSION, check_format_version


def write_dictionary(path: Path, channels: Mapping[str, Mapping[str, Floats]]) -> None:
    fields = [
        (channel, [(name, "<f4", array.shape) for name, array in arrays.items()])
        for channel, arrays in channels.items()
    ]
    values = (tuple(arrays.values()) for arrays in channels.values())
    record = np.array((FORMAT_VERSION, *values), [("format_version", "<i4"), *fields])
    np.save(content := BytesIO(), record, allow_pickle=False)
    write_checked(path, content.getvalue())


def read_dictionary(path: Path) -> dict[str, dict[str, Floats]]:
    try:
        record = np.load(BytesIO(content := path.read_bytes()), allow_pickle=False)
        version = int(record["format_version"])
    except Exception as error:  # a broken header may raise nearly anything
        raise DyadflowError(f"{path} is not a dyadflow dictionary. ({error})") from None
    check_format_version(path, version)
    verify(path, content)
    return {
        channel: {name: record[channel][name] for name in record.dtype[channel].names}
        for channel in record.dtype.names[1:]
    }
