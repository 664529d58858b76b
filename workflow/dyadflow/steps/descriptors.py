"""The tracks that were not weeded out to their tunnel descriptors."""

from pathlib import Path

import numpy as np

from dyadflow.method.descriptors import describe_tracks
from dyadflow.method.tracks import WEEDED, Tracks
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.flow_file import read_flow
from dyadflow.storage.video import read_frames


def run(
    output: Path,
    video: Path,
    flow: Path,
    trajectories: Path,
    clusters: Path,
    parameters: Parameters,
) -> None:
    groups = hdf5.read(clusters, "clusters")["group"]
    kept = np.flatnonzero(groups != WEEDED)
    tracks = Tracks(**hdf5.read(trajectories, "trajectories"))[kept]
    frames = read_frames(video, parameters.trajectories.max_height)
    descriptors = describe_tracks(frames, read_flow(flow), tracks, parameters.descriptors)
    with hdf5.create(output, "descriptors", parameters, source=output.stem) as file:
        hdf5.add(file, "descriptors", descriptors, "kept track, entry", "log covariance")
        hdf5.add(file, "track", kept.astype(np.int32), "kept track", "row in trajectories.h5")
        hdf5.add(file, "group", groups[kept], "kept track", "motion group")
