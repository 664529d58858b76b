"""A video to its optical flow."""

from itertools import chain, tee
from pathlib import Path

from dyadflow.excerpt import Excerpt
from dyadflow.method.flow import optical_flow
from dyadflow.parameters import Parameters
from dyadflow.storage.flow_file import write_flow
from dyadflow.storage.video import read_clip


def run(output: Path, video: Path, excerpt: Excerpt, parameters: Parameters) -> None:
    given = parameters.trajectories
    timed, for_flow = tee(read_clip(video, given.height, given.fps, excerpt))
    flows = chain([None], optical_flow(for_flow, given))
    moments = zip((frame for _, frame in timed), flows, strict=True)
    write_flow(output, moments, parameters, source=output.stem)
