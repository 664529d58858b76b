"""Trajectories to their motion groups."""

from pathlib import Path

from dyadflow.method.clusters import cluster_tracks
from dyadflow.method.tracks import WEEDED, Tracks
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5


def run(output: Path, trajectories: Path, parameters: Parameters) -> None:
    tracks = Tracks(**hdf5.read(trajectories, "trajectories"))
    groups = cluster_tracks(tracks, parameters.clusters, parameters.seed)
    with hdf5.create(output, "clusters", parameters, source=output.stem) as file:
        hdf5.add(file, "group", groups, "track", f"motion group, largest first; {WEEDED} is weeded")
