"""Classify sliding windows over a stretch of frames, and turn the surest of them into events."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil
from statistics import mode

import numpy as np

from dyadflow.core.arrays import Floats, Ints, Timed
from dyadflow.core.chunks import Segment
from dyadflow.core.events import Event, EventRules
from dyadflow.core.excerpts import Box
from dyadflow.core.features import WEEDED, Detail, Viewed
from dyadflow.method.clustering.clusters import cluster_trajectories
from dyadflow.method.detection.owners import NOBODY, owners_in
from dyadflow.method.extraction import extract
from dyadflow.method.limits import ENOUGH_TRACKS
from dyadflow.method.recogniser import Recogniser

LENGTHS = (0.8, 1.05, 1.35)  # of the training clips' usual length
WINDOWS_A_LENGTH = 5  # how many windows overlap

MOST_OVERLAP = 0.3  # of a window, with surer ones
LEAST_TRACKS = 5  # through a frame; with fewer it is quiet


@dataclass(frozen=True)
class Windows:
    spans: Ints
    """(windows, 2): the first frame, and the one after the last."""
    probabilities: Floats
    """(windows, labels), with -1 in a window that is beyond the model."""
    motion: Ints
    """(frames,): how many tracks pass through each."""
    times: Sequence[float]
    """Of the frames, in seconds."""
    doubt: str = ""
    """Why most of them are beyond the model, if they are."""


def classify_windows(
    model: Recogniser,
    timed: list[Timed],
    detail: Detail,
    embedding: Floats | None = None,
    segment: Segment | None = None,
) -> Windows:
    """Track and describe the frames once, and classify each window of them as a clip.

    The rows of a network's `embedding` cover the frames evenly, and the windows share them too.
    If the `segment` is on a pair, only their own trajectories count.
    """
    parameters, tracking = model.parameters, model.parameters.trajectories
    usual = model.framing.frames + tracking.length
    if tracking.max_tracks:  # as dense as in a training clip
        is_evened = tracking.even_rate and tracking.fps
        frames = (timed[-1][0] - timed[0][0]) * (tracking.fps or 0) + 1 if is_evened else len(timed)
        most = ceil(tracking.max_tracks * max(frames / usual, 1))
        tracking = tracking.model_copy(update={"max_tracks": most})
    denser = parameters.model_copy(update={"trajectories": tracking})
    whole = extract(Viewed(timed, detail=detail), denser, cluster=False)
    trajectories, descriptors = whole.trajectories, whole.descriptors
    if segment and segment.pair:
        is_theirs = owners_in(descriptors, segment, np.array(whole.times)) != NOBODY
        trajectories, descriptors = trajectories[np.flatnonzero(is_theirs)], descriptors[is_theirs]

    spans, probabilities, doubts = _spans(len(whole.times), usual, tracking.length), [], []
    for first, stop in spans:
        inside = np.arange(*np.searchsorted(trajectories.start, [first, stop - trajectories.steps]))
        clip = descriptors[inside]
        if parameters.codes.instances == "groups":
            clusters = cluster_trajectories(
                trajectories[inside], parameters.clusters, parameters.seed
            )
            clip = replace(clip, cluster=clusters)[clusters != WEEDED]
        seen = None
        if embedding is not None and len(clip) >= ENOUGH_TRACKS:  # an event takes motion
            rows = len(embedding) / len(whole.times)
            seen = embedding[int(first * rows) : ceil(stop * rows)]
        scores, doubt = model.judge(clip, model.encode(clip), seen)
        # Between two labels, even a guess would reach a half.
        is_void = doubt and parameters.model.know_limits
        probabilities.append([-1 if is_void else score for score in scores.values()])
        doubts.append(doubt)
    passing = (trajectories.start[:, None] + np.arange(trajectories.steps + 1)).ravel()
    motion = np.bincount(passing, minlength=len(whole.times))
    return Windows(spans, np.array(probabilities), motion, whole.times, mode(doubts))


def events_in(
    windows: Windows, labels: Sequence[str], rules: EventRules, box: Box
) -> Iterator[Event]:
    """Let the surest windows claim their frames, and yield what each got of those with motion.

    The background claims nothing: half of an interaction often looks like none.
    """
    times, background = windows.times, rules.background or ()
    rivals = np.where([label in background for label in labels], -1, windows.probabilities)
    winners, scores = rivals.argmax(axis=1), rivals.max(axis=1)
    ranked = [index for index in np.argsort(-scores) if scores[index] >= rules.threshold]
    owners = np.full(len(times), NOBODY)
    for index in ranked:
        if ((claimed := owners[slice(*windows.spans[index])]) != NOBODY).mean() <= MOST_OVERLAP:
            claimed[claimed == NOBODY] = index
    for index in ranked:  # a long event is several windows, with gaps that others of its label span
        claimed = owners[slice(*windows.spans[index])]
        if all(end != NOBODY and winners[end] == winners[index] for end in claimed[[0, -1]]):
            claimed[claimed == NOBODY] = index
    for index in np.unique(owners[owners != NOBODY]):
        if len(frames := np.flatnonzero((owners == index) & (windows.motion >= LEAST_TRACKS))):
            start, end = times[frames[0]], times[min(frames[-1] + 1, len(times) - 1)]
            yield Event(start, end, labels[winners[index]], float(scores[index]), box)


def _spans(frames: int, usual: float, steps: int) -> Ints:
    spans = set()
    for share in LENGTHS:
        length = min(max(round(share * usual), steps + 2), frames)
        count = 1 + round((frames - length) / length * WINDOWS_A_LENGTH)
        firsts = np.linspace(0, frames - length, count).round().astype(int)
        spans |= {(first, first + length) for first in firsts.tolist()}
    return np.array(sorted(spans))
