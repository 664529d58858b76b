"""A clip's optical flow on disk, written and read one field at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from dyadflow.method.flow_field import Flow
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5


def write_flow(
    path: Path, flows: Iterable[Flow], steps_per_pixel: int, parameters: Parameters, source: str
) -> None:
    """Store flow that comes in whole steps as 16-bit integers."""
    with hdf5.create(path, "flow", parameters, source) as file:
        cameras, durations = [], []
        for index, flow in enumerate(flows):
            shape = flow.vectors.shape
            if index == 0:
                dataset = file.create_dataset(
                    "flow",
                    (0, *shape),
                    np.int16,
                    maxshape=(None, *shape),
                    chunks=(1, *shape),
                )
                dataset.attrs.update(
                    dims="frame, row, column, uv",
                    units="pixels, once multiplied by scale_factor",
                    scale_factor=np.float32(1 / steps_per_pixel),
                )
            dataset.resize(index + 1, axis=0)
            dataset[index] = (flow.vectors * steps_per_pixel).astype(np.int16)
            cameras.append(flow.camera)
            durations.append(flow.duration)
        camera = np.array(cameras, np.float32).reshape(-1, 3, 2)
        hdf5.add(file, "camera", camera, "frame, centre / across / down, uv", "pixels")
        hdf5.add(file, "duration", np.array(durations, float), "frame", "working frames")


def read_flow(path: Path) -> Iterator[Flow]:
    """Yield the flow from each frame to the next. A clip of one frame has none."""
    with hdf5.opened(path, "flow") as file:
        if "flow" in file:
            scale_factor = file["flow"].attrs["scale_factor"]
            rest = file["camera"][()], file["duration"][()]
            for steps, camera, duration in zip(file["flow"], *rest, strict=True):
                yield Flow(steps * scale_factor, camera, duration)
