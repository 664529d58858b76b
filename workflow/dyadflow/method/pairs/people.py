"""The tracked people of one sequence."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dyadflow.arrays import Floats, Ints, Mask

# Vectors on the ground are complex numbers: to multiply by one is to turn.
Vectors = NDArray[np.complex128]


@dataclass(frozen=True)
class People:
    """A row for each person in each frame in which they are seen, by person and then by frame."""

    person: Ints
    frame: Ints
    position: Floats
    """(rows, 2)"""
    facing: Floats
    """(rows,) headings or (rows, 8) pose scores that sum to 1; NaN where unknown."""

    def __len__(self) -> int:
        return len(self.frame)

    def __getitem__(self, rows: Ints | Mask) -> "People":
        return People(self.person[rows], self.frame[rows], self.position[rows], self.facing[rows])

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
        clock = self.person.astype(np.int64) * (int(np.ptp(self.frame)) + reach + 1) + self.frame
        first = np.searchsorted(clock, clock - reach)
        return first, np.searchsorted(clock, clock + reach, side="right") - 1

    def smoothed(self, values: NDArray[Any], reach: int) -> NDArray[Any]:
        """Return the mean of each person's values, a row each, over `reach` frames either way."""
        first, last = self.window(reach)
        totals = np.cumsum(values, axis=0)
        return np.asarray(((totals[last] - totals[first] + values[first]).T / (last + 1 - first)).T)

    @cached_property
    def by_frame(self) -> tuple[Ints, Ints]:
        """The rows in the order of their frames, and where in that each frame starts or all end."""
        order = np.argsort(self.frame, kind="stable")
        starts = np.flatnonzero(np.diff(self.frame[order])) + 1
        return order, np.concatenate([[0], starts, [len(order)]])
