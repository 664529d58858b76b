"""A video and its flow to dense trajectories."""

from itertools import chain
from pathlib import Path

from dyadflow.excerpt import Excerpt
from dyadflow.method.trajectories import find_tracks
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.flow_file import read_flow, working_frames


def run(output: Path, video: Path, excerpt: Excerpt, flow: Path, parameters: Parameters) -> None:
    frames = working_frames(flow, video, excerpt, parameters.trajectories)
    first = next(frames)
    tracks = find_tracks(chain([first], frames), read_flow(flow), parameters.trajectories)
    with hdf5.create(output, "trajectories", parameters, source=output.stem) as file:
        file.attrs["frame_height"], file.attrs["frame_width"] = first.shape
        hdf5.add(file, "points", tracks.points, "track, time, xy", "pixels")
        hdf5.add(file, "start", tracks.start, "track", "frame number, from 0")
        hdf5.add(file, "scale", tracks.scale, "track", "pyramid level, each sqrt(2) coarser")
        hdf5.add(file, "flow_variation", tracks.flow_variation, "track, time", "pixels a frame")
