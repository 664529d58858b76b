"""From a clip's frames to its descriptors in one go: the first four rules, with no files."""

from collections.abc import Iterable
from dataclasses import dataclass

from dyadflow.arrays import Image
from dyadflow.method.clusters import cluster_tracks
from dyadflow.method.described import Described
from dyadflow.method.descriptors import describe_tracks
from dyadflow.method.flow import optical_flow
from dyadflow.method.tracks import Tracks
from dyadflow.method.trajectories import find_tracks
from dyadflow.parameters import Parameters


@dataclass(frozen=True)
class Extracted:
    times: list[float]
    """Of the working frames, in seconds."""
    frame_width: int
    tracks: Tracks
    described: Described


def extract(timed: Iterable[tuple[float, Image]], parameters: Parameters) -> Extracted:
    timed = list(timed)
    frames, flows = (
        [frame for _, frame in timed],
        list(optical_flow(timed, parameters.trajectories)),
    )
    tracks = find_tracks(frames, flows, parameters.trajectories)
    groups = cluster_tracks(tracks, parameters.clusters, parameters.seed)
    described = describe_tracks(frames, flows, tracks, groups, parameters.descriptors)
    return Extracted([time for time, _ in timed], frames[0].shape[1], tracks, described)
