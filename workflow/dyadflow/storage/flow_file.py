"""A clip's optical flow on disk, written and read one field at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from dyadflow.arrays import Floats
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5


def write_flow(
    path: Path, flows: Iterable[Floats], steps_per_pixel: int, parameters: Parameters, source: str
) -> None:
    """Store flow that comes in whole steps as 16-bit integers."""
    with hdf5.create(path, "flow", parameters, source) as file:
        for index, flow in enumerate(flows):
            if index == 0:
                dataset = file.create_dataset(
                    "flow",
                    (0, *flow.shape),
                    np.int16,
                    maxshape=(None, *flow.shape),
                    chunks=(1, *flow.shape),
                )
                dataset.attrs.update(
                    dims="frame, row, column, uv",
                    units="pixels a frame, once multiplied by scale_factor",
                    scale_factor=np.float32(1 / steps_per_pixel),
                )
            dataset.resize(index + 1, axis=0)
            dataset[index] = (flow * steps_per_pixel).astype(np.int16)


def read_flow(path: Path) -> Iterator[Floats]:
    """Yield the fields in pixels a frame. A clip of one frame has none."""
    with hdf5.opened(path, "flow") as file:
        if "flow" in file:
            scale_factor = file["flow"].attrs["scale_factor"]
            for steps in file["flow"]:
                yield steps * scale_factor
