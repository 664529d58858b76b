"""The colour pictures that a network is shown, the same for training and for use.

A glimpse is as many pictures of one view as the network takes, spread evenly over some time.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from math import ceil, floor, inf

import numpy as np

from dyadflow.config.parameters import FrameParameters
from dyadflow.core.arrays import Image, Timed
from dyadflow.core.chunks import SEGMENT, Segment
from dyadflow.core.excerpts import Box, Footage
from dyadflow.core.features import NetworkInput, Shares, within
from dyadflow.inference.clips import ignored_boxes
from dyadflow.io.video.decoding import Decoded
from dyadflow.io.video.frames import TICK_SLACK, field_of_view, read_timed_frames
from dyadflow.io.video.playback import play
from dyadflow.io.video.views import View, scaled
from dyadflow.method.motion.overlays import covered

MOST_LINES = 720
CLIP_FPS = 15
MOST_HELD = 64  # frames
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


class _Latest:
    """The latest few of a recording's frames, in colour and on a grid of time."""

    def __init__(self, video: Footage, parameters: FrameParameters, fps: float) -> None:
        self.frames: deque[Timed] = deque()
        self._video, self._parameters, self._fps = video, parameters, fps
        self._view: View | None = None
        self._tick = -1

    def add(self, one: Decoded) -> None:
        if (tick := floor(one.seconds * self._fps + TICK_SLACK)) <= self._tick:
            return
        if self._view is None:
            path, excerpt = self._video
            lines = min(field_of_view(path, excerpt).height, MOST_LINES)
            self._view = View(path, one, lines, excerpt.crop, colour=True)
            self._ignored = ignored_boxes(self._video, self._parameters)
        self._tick = tick
        self.frames += covered([(one.seconds, self._view.of(one.frame))], self._ignored, GREY)

    def reach_back_to(self, seconds: float) -> bool:
        return bool(self.frames) and self.frames[0][0] < seconds + 1 / self._fps

    def forget_before(self, seconds: float) -> None:
        while len(self.frames) > 1 and self.frames[1][0] <= seconds:
            self.frames.popleft()


class GlimpseReader:
    """Gives glimpses of a recording's views, which last about `seconds` each.

    A scan lets it `overhear` the frames that it decodes anyway. Otherwise it decodes near the
    views, which should then come in the order of their starts.
    """

    def __init__(
        self,
        video: Footage,
        parameters: FrameParameters,
        takes: NetworkInput,
        seconds: float = SEGMENT / 2,
    ) -> None:
        self._video, self._takes, self._seconds = video, takes, seconds
        self._new = partial(_Latest, video, parameters, min(takes.frames / seconds, MOST_FPS))
        self._overheard, self._own = self._new(), self._new()
        self._playing: Iterator[Decoded] = iter(())
        self._reached = -inf

    def overhear(self, one: Decoded) -> None:
        self._overheard.add(one)
        if len(self._overheard.frames) > MOST_HELD:
            self._overheard.frames.popleft()

    def __call__(self, view: Segment) -> list[Image]:
        (start, end, box, _), takes = view, self._takes
        held = self._overheard if self._overheard.reach_back_to(start) else self._read(start, end)
        count = max(round((end - start) / self._seconds), 1)
        wanted = np.linspace(start, end, count * takes.frames, endpoint=False)
        nearest = abs(np.array([time for time, _ in held.frames]) - wanted[:, None]).argmin(axis=1)
        shares = within(box, self._shown)
        pictures = np.array([_picture(held.frames[n][1], shares, takes.side) for n in nearest])
        return list(np.split(pictures, count))

    @cached_property
    def _shown(self) -> Box:
        return field_of_view(*self._video)

    def _read(self, start: float, end: float) -> _Latest:
        if not self._own.reach_back_to(start) or start > self._reached + LONGEST_WAIT:
            path, excerpt = self._video
            self._playing = play(path, replace(excerpt, start=start), lambda gap: None)
            self._own, self._reached = self._new(), -inf
        while self._reached < end and (one := next(self._playing, None)):
            self._own.add(one)
            self._reached = one.seconds
        self._own.forget_before(start)
        return self._own


def _picture(frame: Image, view: Shares, side: int) -> Image:
    """The view is squeezed to a square, since a crop could lose one of the two people."""
    x, y, width, height = (np.tile(frame.shape[1::-1], 2) * view).round().astype(int).tolist()
    return scaled(frame, Box(x, y, max(width, 1), max(height, 1)), (side, side))
