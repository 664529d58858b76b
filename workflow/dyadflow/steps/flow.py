"""A video to its optical flow."""

from pathlib import Path

from dyadflow.method.flow import STEPS_PER_PIXEL, optical_flow
from dyadflow.parameters import Parameters
from dyadflow.storage.flow_file import write_flow
from dyadflow.storage.video import read_timed_frames


def run(output: Path, video: Path, parameters: Parameters) -> None:
    frames = read_timed_frames(video, parameters.trajectories.height, parameters.trajectories.fps)
    flows = optical_flow(frames, parameters.trajectories)
    write_flow(output, flows, STEPS_PER_PIXEL, parameters, source=output.stem)
