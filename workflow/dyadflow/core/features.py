"""What the stages make of a clip, from its flow to its descriptors, and what codes those."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from dyadflow.core.arrays import Floats, Ints, Mask, Timed

STEPS_PER_PIXEL = 64  # of a flow vector
WEEDED = -1  # the cluster of a trajectory that belongs to none
SMALLEST_SIDE = 32  # pixels, of a frame that is tracked

Shares = tuple[float, float, float, float]  # a box's x, y, width and height, in those of its frame
WHOLE_VIEW: Shares = (0, 0, 1, 1)


class Detail(NamedTuple):
    """How much a clip's footage holds, whatever the working size and rate. Unknown is infinite."""

    fps: float = inf
    """New pictures a second."""
    lines: float = inf
    """Of the video's own, in the view."""


class Viewed(NamedTuple):
    """A clip's working frames, and what they show of its footage."""

    timed: Iterable[Timed]
    view: Shares = WHOLE_VIEW
    detail: Detail = Detail()


@dataclass(frozen=True)
class Flow:
    """The motion from one frame to the next."""

    vectors: Floats
    """(rows, columns, 2): u and v in pixels of the frame, on a grid that may be coarser."""
    camera: Floats = field(default_factory=lambda: np.zeros((3, 2), np.float32))
    """(3, 2): the camera's part of them at the frame's centre, and its change across the frame's
    width and down its height. Zeros if the camera's motion is not to be cancelled."""
    duration: float = 1.0
    """In frames of the working rate: a video's own frames seldom fall exactly on those."""

    @cached_property
    def own(self) -> Floats:
        """The motion of the things in the scene, in pixels a frame."""
        if not self.camera.any() and self.duration == 1:
            return self.vectors
        moved = self.vectors - camera_flow(self.camera, *self.vectors.shape[:2])
        return moved / np.float32(self.duration)


def within(box: Shares, view: Shares) -> Shares:
    """Return where a box lies in a view, in shares of the view. Both are in the same units."""
    (x, y, width, height), (left, top, across, down) = box, view
    return (x - left) / across, (y - top) / down, width / across, height / down


def in_steps(vectors: Floats) -> Floats:
    """Round a flow to whole numbers of steps that fit 16 bits, which a cache holds without loss."""
    steps = np.rint(vectors * STEPS_PER_PIXEL).clip(-(2**15), 2**15 - 1)
    return np.asarray(steps / STEPS_PER_PIXEL, np.float32)


def camera_flow(motion: Floats, rows: int, columns: int) -> Floats:
    """Return the flow (rows, columns, 2) that the camera's motion alone would give."""
    across = (motion[0] + cell_centres(columns)[:, None] * motion[1]).ravel()
    down = np.tile(cell_centres(rows)[:, None] * motion[2], columns)
    return np.asarray((across + down).reshape(rows, columns, 2))


def cell_centres(cells: int) -> Floats:
    """Return where the cells of a row or column lie, with the frame from -0.5 to 0.5."""
    return (np.arange(cells, dtype=np.float32) + 0.5) / cells - 0.5


@dataclass(frozen=True)
class Trajectories:
    """The paths of points through a clip. All have one length, and come in order of their start."""

    points: Floats
    """(trajectories, steps + 1, 2): x and y in pixels of the frame, whatever the scale."""
    start: Ints
    """(trajectories,): the frame of the first point."""
    scale: Ints
    """(trajectories,): the pyramid level that seeded it; 0 is the frame itself."""
    flow_variation: Floats
    """(trajectories, steps): the flow's standard deviation around the point, in pixels a frame."""
    frame_size: tuple[int, int]
    """The frame's width and height in pixels."""
    view: Shares = WHOLE_VIEW
    """The part of the clip's picture that this frame shows."""

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, which: Ints | Mask) -> "Trajectories":
        arrays = self.points[which], self.start[which], self.scale[which]
        return Trajectories(*arrays, self.flow_variation[which], self.frame_size, self.view)

    @property
    def centres(self) -> Floats:
        """(trajectories, 3): each one's mean x and y, and its middle frame."""
        centres = np.column_stack([self.points.mean(axis=1), self.start + self.steps / 2])
        return centres.astype(np.float32)

    @property
    def steps(self) -> int:
        return int(self.flow_variation.shape[1])


@dataclass(frozen=True)
class Descriptors:
    """The descriptors of those of a clip's trajectories that were not weeded out."""

    channels: dict[str, Floats]
    """By channel, (trajectories, entries)."""
    trajectory: Ints
    """(trajectories,): the index of each among all the clip's trajectories."""
    cluster: Ints
    """(trajectories,): the motion group that it belongs to."""
    centre: Floats
    """(trajectories, 3): its mean x and y in pixels, and its middle frame."""
    side: Ints
    """(trajectories,): -1 if its descriptors are those of its mirror image, else 1."""
    frame_height: int
    detail: Detail = field(default_factory=Detail)

    def __len__(self) -> int:
        return len(self.trajectory)

    def __getitem__(self, which: Ints | Mask) -> "Descriptors":
        channels = {name: descriptors[which] for name, descriptors in self.channels.items()}
        rest = self.trajectory[which], self.cluster[which], self.centre[which], self.side[which]
        return Descriptors(channels, *rest, self.frame_height, self.detail)


@dataclass(frozen=True)
class Dictionary:
    """What one channel's descriptors are coded with. x is coded as `(x - mean) @ whitening`."""

    mean: Floats
    """(entries,)"""
    whitening: Floats
    """(entries, dimensions)"""
    atoms: Floats
    """(atoms, dimensions), with three more columns if the place is used."""


class NetworkInput(NamedTuple):
    """What a pretrained network takes at once: so many square pictures."""

    frames: int
    side: int
    is_by_frame: bool
    """Whether it gives each frame an embedding of its own."""
    gain: tuple[float, ...]
    """For red, green and blue. With the offset, it turns 0 to 255 into the network's units."""
    offset: tuple[float, ...]


def working_size(width: int, height: int, lines: int | None) -> tuple[int, int]:
    """Return the width and height of a frame scaled to `lines`, but with no side too small."""
    zoom = 1 if lines is None else max(lines / height, SMALLEST_SIDE / min(width, height))
    return round(width * zoom), round(height * zoom)
