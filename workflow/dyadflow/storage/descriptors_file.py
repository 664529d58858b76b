"""A clip's descriptors on disk: an array a channel, and what is known of each track."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from dyadflow.method.described import Described
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5

KEPT_FILES, KEPT_BYTES = 128, 1_000_000
OF_TRACKS = ("track", "group", "centre", "side")
UNITS = {
    "covariance": "log covariance",
    "flow": "log covariance of each time cell",
    **dict.fromkeys(("hog", "hof", "mbh"), "root of the bin's share"),
}


def write_descriptors(path: Path, clip: Described, parameters: Parameters) -> None:
    with hdf5.create(path, "descriptors", parameters, source=path.stem) as file:
        file.attrs["frame_height"] = clip.frame_height
        for channel, descriptors in clip.channels.items():
            hdf5.add_rounded(file, channel, descriptors, 0, "kept track, entry", UNITS[channel])
        hdf5.add(file, "track", clip.track, "kept track", "row in trajectories.h5")
        hdf5.add(file, "group", clip.group, "kept track", "motion group")
        hdf5.add(file, "centre", clip.centre, "kept track, x / y / time", "pixels and frames")
        hdf5.add(file, "side", clip.side, "kept track", "-1 if described as its mirror image")


def read_descriptors(path: Path) -> Described:
    """Every fold reads every clip, so a worker keeps the small files that it read last."""
    status = path.stat()
    read = _stored if status.st_size <= KEPT_BYTES else _stored.__wrapped__
    channels, rest = read(path, status.st_ctime_ns)
    return Described({name: steps * step for name, (steps, step) in channels.items()}, **rest)


@lru_cache(KEPT_FILES)
def _stored(path: Path, _changed: int) -> tuple[dict[str, Any], dict[str, Any]]:
    with hdf5.opened(path, "descriptors") as file:
        arrays = dict(file)
        rest = {name: arrays.pop(name)[()] for name in OF_TRACKS}
        channels = {name: (one[()], one.attrs["scale_factor"]) for name, one in arrays.items()}
        return channels, rest | {"frame_height": int(file.attrs["frame_height"])}
