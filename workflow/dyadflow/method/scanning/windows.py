"""Classify sliding windows of a stretch of frames, whose tracks are found and described once."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from dyadflow.arrays import Floats, Image, Ints
from dyadflow.method.clusters import cluster_tracks
from dyadflow.method.descriptors import describe_tracks
from dyadflow.method.flow import optical_flow
from dyadflow.method.recogniser import Recogniser
from dyadflow.method.tracks import WEEDED
from dyadflow.method.trajectories import find_tracks

LENGTHS = (0.8, 1.05, 1.35)  # of the training clips' usual length
WINDOWS_A_LENGTH = 5  # how many windows overlap


@dataclass(frozen=True)
class Windows:
    spans: Ints
    """(windows, 2): the first frame, and the one after the last."""
    probabilities: Floats
    """(windows, labels)"""
    motion: Ints
    """(frames,): how many tracks pass through each."""


def classify_windows(model: Recogniser, timed: list[tuple[float, Image]]) -> Windows:
    parameters, tracking = model.parameters, model.parameters.trajectories
    usual = model.framing.frames + tracking.length
    if tracking.max_tracks:  # as dense as in a training clip
        most = ceil(tracking.max_tracks * max(len(timed) / usual, 1))
        tracking = tracking.model_copy(update={"max_tracks": most})
    frames, flows = [frame for _, frame in timed], list(optical_flow(timed, tracking))
    tracks = find_tracks(frames, flows, tracking)
    one_group = np.zeros(len(tracks), np.int16)
    described = describe_tracks(frames, flows, tracks, one_group, parameters.descriptors)

    spans, probabilities = _spans(len(frames), usual, tracking.length), []
    for first, stop in spans:
        inside = np.arange(*np.searchsorted(tracks.start, [first, stop - tracks.steps]))
        clip = described[inside]
        if parameters.codes.instances == "groups":
            groups = cluster_tracks(tracks[inside], parameters.clusters, parameters.seed)
            clip = replace(clip, group=groups)[groups != WEEDED]
        probabilities.append(list(model.probabilities(clip).values()))
    passing = (tracks.start[:, None] + np.arange(tracks.steps + 1)).ravel()
    return Windows(spans, np.array(probabilities), np.bincount(passing, minlength=len(frames)))


def _spans(frames: int, usual: float, steps: int) -> Ints:
    spans = set()
    for share in LENGTHS:
        length = min(max(round(share * usual), steps + 2), frames)
        count = 1 + round((frames - length) / length * WINDOWS_A_LENGTH)
        firsts = np.linspace(0, frames - length, count).round().astype(int)
        spans |= {(first, first + length) for first in firsts.tolist()}
    return np.array(sorted(spans))
