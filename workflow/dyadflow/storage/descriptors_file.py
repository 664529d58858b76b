"""A clip's descriptors on disk: an array a channel, and what is known of each track."""

from pathlib import Path

from dyadflow.method.described import Described
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5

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


def read_descriptors(path: Path) -> Described:
    with hdf5.opened(path, "descriptors") as file:
        arrays = {name: hdf5.values(file[name]) for name in file}
        of_tracks = {name: arrays.pop(name) for name in ("track", "group", "centre")}
        return Described(arrays, **of_tracks, frame_height=int(file.attrs["frame_height"]))
