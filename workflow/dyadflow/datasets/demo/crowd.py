"""A rendered crowd whose truth is known: its video, a tracker's boxes, and who does what to whom.

The camera is level and a little above the heads, so the horizon is a row of the picture, and a
figure's size is proportional to how far below that row its feet are.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np

from dyadflow.core.arrays import Floats, Image
from dyadflow.core.events import BY_TIME
from dyadflow.core.recordings import Recording
from dyadflow.datasets.demo.drawing import (
    Figure,
    Stroke,
    backdrop_of,
    figure_of,
    grainy,
    paint,
    strokes_of,
)
from dyadflow.datasets.demo.meetings import BODY, Director, Stance
from dyadflow.datasets.demo.scenes import GRAINS, RATE
from dyadflow.io.atomic import write_text
from dyadflow.io.video.frames import write_video

WIDTH, HEIGHT = 640, 360
FOCAL_LENGTH, HORIZON = 560, 35  # pixels
CAMERA_HEIGHT = 3.2  # metres
JITTER = 0.012  # of a box's height
# The chances in each frame that a tracker loses someone in view or hidden, and finds them again.
LOST_IN_VIEW, LOST_HIDDEN, FOUND_AGAIN = 0.008, 0.12, 0.4
HIDDEN = 0.7  # of a box lies behind another


def write_crowd(
    video: Path, tracks: Path, seed: int = 0, seconds: float = 60, people: int = 8
) -> Recording:
    """Write the video and its MOTChallenge text, and return the truth, for `write_recordings`."""
    crowd = Crowd(video, seed, seconds, people)
    write_video(video, crowd.frames(), RATE)
    write_text(tracks, "".join(crowd.tracker_lines()))
    return crowd.recording


class Crowd:
    """The seed decides its look and all that happens in it. People are numbered from 1."""

    def __init__(self, path: Path, seed: int = 0, seconds: float = 60, people: int = 8) -> None:
        self._seed, rng = seed, np.random.default_rng(seed)
        director = Director(people, round(seconds * RATE), rng)
        self._figures = [figure_of(BODY, rng) for _ in range(people)]
        self.stances = director.stances
        self.idle = director.idle
        """The meetings in which nothing happens."""
        events = tuple(sorted(director.events, key=BY_TIME))
        self.recording = Recording(path, events=events, duration=len(self.stances) / RATE)

    def frames(self) -> Iterator[Image]:
        rng = np.random.default_rng([self._seed, 1])
        backdrop = backdrop_of(WIDTH, HEIGHT, HEIGHT / 2, rng)
        backdrops = cycle([grainy(backdrop, rng) for _ in range(GRAINS)])
        for stances in self.stances:
            frame = next(backdrops).copy()
            cast = zip(self._figures, stances, strict=True)
            for figure, stance in sorted(cast, key=lambda one: -one[1].place.imag):
                paint(frame, _strokes(figure, stance))
            yield frame

    def boxes(self) -> Floats:
        """Return the true left, top, right and bottom, as (frames, people, 4)."""
        casts = (zip(self._figures, stances, strict=True) for stances in self.stances)
        return np.array([[_bounds(_strokes(*one)) for one in cast] for cast in casts])

    def tracker_lines(self) -> Iterator[str]:
        """Yield boxes that jitter and go missing, most often when hidden. No id is ever swapped."""
        rng, people = np.random.default_rng([self._seed, 2]), len(self._figures)
        error, is_lost = np.zeros((people, 4)), np.zeros(people, bool)
        for frame, boxes in enumerate(self.boxes(), 1):
            hidden, luck = _hidden_shares(boxes), rng.random(people)
            chance = np.where(hidden > HIDDEN, LOST_HIDDEN, LOST_IN_VIEW)
            is_lost = np.where(is_lost, luck > FOUND_AGAIN, luck < chance)
            error = 0.6 * error + 0.8 * rng.normal(0, JITTER, error.shape) * (1 + hidden[:, None])
            seen = boxes + error * (boxes[:, 3:] - boxes[:, 1:2])
            for index in np.flatnonzero(~is_lost):
                left, top, right, bottom = seen[index]
                # The format counts pixels from 1 too.
                box = f"{left + 1:.1f},{top + 1:.1f},{max(right - left, 1):.1f},{bottom - top:.1f}"
                yield f"{frame},{index + 1},{box},{0.95 - 0.5 * hidden[index]:.2f},-1,-1,-1\n"


def _strokes(figure: Figure, stance: Stance) -> list[Stroke]:
    scale = FOCAL_LENGTH / stance.place.imag
    feet = complex(WIDTH / 2 + stance.place.real * scale, HORIZON + CAMERA_HEIGHT * scale)
    seen = replace(figure, height=figure.height * scale)
    return strokes_of(seen, stance.pose, feet, stance.facing, stance.far_leg)


def _bounds(strokes: list[Stroke]) -> tuple[float, float, float, float]:
    ends = np.array([(one.start, one.end) for one in strokes])
    radii = np.array([[one.thickness / 2] for one in strokes])
    x, y = ends.real, ends.imag
    return (x - radii).min(), (y - radii).min(), (x + radii).max(), (y + radii).max()


def _hidden_shares(boxes: Floats) -> Floats:
    """Return the greatest share of each box that a nearer one covers."""
    first, last = boxes[:, :2], boxes[:, 2:]
    sides = np.minimum(last[:, None], last) - np.maximum(first[:, None], first)
    covered = sides.clip(0).prod(axis=2) * (boxes[:, 3] > boxes[:, 3:])
    return np.asarray(covered.max(axis=1) / (last - first).prod(axis=1))
