"""The colour pictures that a network is shown, the same for training and for use.

A glimpse is as many pictures of one view as the network takes, spread evenly over some time.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from math import ceil, inf

import numpy as np

from dyadflow.config.parameters import FrameParameters
from dyadflow.core.arrays import Image, Timed
from dyadflow.core.chunks import SEGMENT, Segment
from dyadflow.core.excerpts import Box, Footage
from dyadflow.core.features import NetworkInput, Shares, within
from dyadflow.inference.clips import ignored_boxes
from dyadflow.io.video.frames import field_of_view, read_timed_frames
from dyadflow.io.video.views import scaled
from dyadflow.method.motion.overlays import covered

MOST_LINES = 720
CLIP_FPS = 15
MOST_HELD = 64  # of a clip's frames; then every other one is let go
MOST_FPS = 8  # in a recording; a network that takes more is shown some twice
LONGEST_WAIT = 20.0  # seconds, beyond which seeking is quicker than decoding on
GREY = 128


def glimpse_of_clip(
    video: Footage, view: Shares, parameters: FrameParameters, takes: NetworkInput
) -> Image:
    """Return (frames, side, side, RGB), of the view that the tracks were followed in."""
    (path, excerpt), held, step = video, list[Image](), 1
    lines = min(ceil(takes.side / min(view[2:])), MOST_LINES, field_of_view(path, excerpt).height)
    margin = excerpt.margin if parameters.widen_short else 0
    timed = read_timed_frames(path, lines, CLIP_FPS, excerpt, colour=True, margin=margin)
    for index, (_, frame) in enumerate(covered(timed, ignored_boxes(video, parameters), GREY)):
        if index % step == 0:
            held.append(frame)
        if len(held) == 2 * max(MOST_HELD // 2, takes.frames):
            held, step = held[::2], 2 * step
    evenly = (held[int((n + 0.5) * len(held) / takes.frames)] for n in range(takes.frames))
    return np.array([_picture(frame, view, takes.side) for frame in evenly])


class GlimpseReader:
    """Gives glimpses of a recording's views, which last about `seconds` each.

    It decodes only near the views, which should come in the order of their starts.
    """

    def __init__(
        self,
        video: Footage,
        parameters: FrameParameters,
        takes: NetworkInput,
        seconds: float = SEGMENT / 2,
    ) -> None:
        self._video, self._parameters, self._takes = video, parameters, takes
        self._seconds = seconds
        self._frames: Iterator[Timed] = iter(())
        self._held: deque[Timed] = deque()
        self._since, self._reached = inf, -inf

    def __call__(self, view: Segment) -> list[Image]:
        start, end, box = view
        self._read(start, end)
        times, takes = np.array([time for time, _ in self._held]), self._takes
        shares = within(box, self._shown)
        count = max(round((end - start) / self._seconds), 1)
        wanted = np.linspace(start, end, count * takes.frames, endpoint=False)
        nearest = abs(times - wanted[:, None]).argmin(axis=1)
        pictures = np.array([_picture(self._held[n][1], shares, takes.side) for n in nearest])
        return list(np.split(pictures, count))

    def _read(self, start: float, end: float) -> None:
        if not self._since <= start <= self._reached + LONGEST_WAIT:
            self._frames, self._since, self._reached = self._frames_from(start), start, start
            self._held.clear()
        while self._reached < end and (timed := next(self._frames, None)):
            self._held.append(timed)
            self._reached = timed[0]
        while len(self._held) > 1 and self._held[1][0] <= start:
            self._held.popleft()
        self._since = start

    def _frames_from(self, start: float) -> Iterator[Timed]:
        (path, excerpt), fps = self._video, min(self._takes.frames / self._seconds, MOST_FPS)
        self._shown = field_of_view(path, excerpt)
        lines, part = min(self._shown.height, MOST_LINES), replace(excerpt, start=start)
        timed = read_timed_frames(path, lines, fps, part, colour=True, on_gap=lambda gap: None)
        return covered(timed, ignored_boxes(self._video, self._parameters), GREY)


def _picture(frame: Image, view: Shares, side: int) -> Image:
    """The view is squeezed to a square, since a crop could lose one of the two people."""
    x, y, width, height = (np.tile(frame.shape[1::-1], 2) * view).round().astype(int).tolist()
    return scaled(frame, Box(x, y, max(width, 1), max(height, 1)), (side, side))
