"""Trajectories to their motion groups."""

from pathlib import Path

from dyadflow.method.clusters import cluster_tracks
from dyadflow.method.tracks import WEEDED, Tracks
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5


def run(output: Path, trajectories: Path, parameters: Parameters) -> None:
    with hdf5.opened(trajectories, "trajectories") as file:
        tracks = Tracks(**{name: hdf5.values(file[name]) for name in file})
        frame = {key: file.attrs[key] for key in ("frame_width", "frame_height")}
    groups = cluster_tracks(tracks, parameters.clusters, parameters.seed)
    with hdf5.create(output, "clusters", parameters, source=output.stem) as file:
        file.attrs.update(frame)
        hdf5.add(file, "centre", tracks.centres, "track, x / y / time", "pixels and frames")
        hdf5.add(file, "group", groups, "track", f"motion group, largest first; {WEEDED} is weeded")
