"""The tracks that were not weeded out to their tunnel descriptors."""

from pathlib import Path

from dyadflow.excerpt import Excerpt
from dyadflow.method.descriptors import describe_tracks
from dyadflow.method.tracks import Tracks
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.descriptors_file import write_descriptors
from dyadflow.storage.flow_file import read_flow, working_frames


def run(
    output: Path,
    video: Path,
    excerpt: Excerpt,
    flow: Path,
    trajectories: Path,
    clusters: Path,
    parameters: Parameters,
) -> None:
    groups = hdf5.read(clusters, "clusters")["group"]
    tracks = Tracks(**hdf5.read(trajectories, "trajectories"))
    frames = working_frames(flow, video, excerpt, parameters.trajectories)
    clip = describe_tracks(frames, read_flow(flow), tracks, groups, parameters.descriptors)
    write_descriptors(output, clip, parameters)
