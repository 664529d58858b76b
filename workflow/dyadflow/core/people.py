"""Tracked people: as a tracker saw them, and placed on the ground.

Positions are in metres on the ground, seen from above. Headings are in degrees, anticlockwise
from +x. Pose score k is that of a heading of 45 k.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dyadflow.core.arrays import Floats, Ints, Mask
from dyadflow.core.sequences import UNSTATED, Stated

Form = Literal["headings", "poses", "boxes", "keypoints"]


# Vectors on the ground are complex numbers: to multiply by one is to turn.
Vectors = NDArray[np.complex128]


@dataclass(frozen=True)
class Detections:
    """Some rows of a tracker's output for one sequence, each a person in a frame."""

    sequence: str
    names: Sequence[str]
    person: Ints
    """Indices into `names`."""
    frame: Ints
    values: Floats
    """By `form`: x, y and a heading; x, y and 8 pose scores; a box and a facing; or x, y and a
    confidence for each of the `parts`. What is not known is NaN."""
    form: Form
    parts: Sequence[str] = ()
    stated: Stated = UNSTATED


@dataclass(frozen=True)
class People:
    """A row for each person in each frame in which they are seen, by person and then by frame."""

    person: Ints
    frame: Ints
    position: Floats
    """(rows, 2)"""
    facing: Floats
    """(rows,) headings or (rows, 8) pose scores that sum to 1; NaN where unknown."""
    box: Floats | None = None
    """(rows, 4): x, y, width and height in the image, if they were tracked there."""
    points: Floats | None = None
    """(rows, parts, 2): keypoints in the image, with NaN for gaps."""
    size: Floats | None = None
    """(rows,), with keypoints: the body's height or length in pixels."""
    parts: Sequence[str] = ()
    """The keypoints' names, in their usual spelling where that is known, such as `left_wrist`."""

    def __len__(self) -> int:
        return len(self.frame)

    def __getitem__(self, rows: Ints | Mask) -> "People":
        box, points, size = (
            x if x is None else x[rows] for x in (self.box, self.points, self.size)
        )
        placed = self.position[rows], self.facing[rows]
        return People(self.person[rows], self.frame[rows], *placed, box, points, size, self.parts)

    @cached_property
    def place(self) -> Vectors:
        return np.asarray(self.position @ np.array([1, 1j]))

    @cached_property
    def gaze(self) -> Vectors:
        """Where each faces: of length 1 if that is certain, and 0 if it is unknown."""
        if self.facing.ndim == 1:
            return np.asarray(np.nan_to_num(np.exp(1j * np.radians(self.facing, dtype=float))))
        return np.asarray(np.nan_to_num(self.facing @ np.exp(0.25j * np.pi * np.arange(8))))

    def window(self, reach: int) -> tuple[Ints, Ints]:
        """Return, for each row, the person's first and last rows within `reach` frames of it."""
        timeline = self.person.astype(np.int64) * (int(np.ptp(self.frame)) + reach + 1) + self.frame
        first = np.searchsorted(timeline, timeline - reach)
        return first, np.searchsorted(timeline, timeline + reach, side="right") - 1

    @cached_property
    def by_frame(self) -> tuple[Ints, Ints]:
        """The rows in the order of their frames, and where in that each frame starts or all end."""
        order = np.argsort(self.frame, kind="stable")
        starts = np.flatnonzero(np.diff(self.frame[order])) + 1
        return order, np.concatenate([[0], starts, [len(order)]])
