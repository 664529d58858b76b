"""The trajectories of one clip."""

from dataclasses import dataclass

import numpy as np

from dyadflow.arrays import Floats, Ints, Mask

WEEDED = -1  # the motion group of a track that belongs to none


@dataclass(frozen=True)
class Tracks:
    """Trajectories of one length, in the order in which they start."""

    points: Floats
    """(tracks, steps + 1, 2): x and y in pixels of the frame, whatever the scale."""
    start: Ints
    """(tracks,): the frame of the first point."""
    scale: Ints
    """(tracks,): the pyramid level that seeded the track; 0 is the frame itself."""
    flow_variation: Floats
    """(tracks, steps): the standard deviation of the flow around the point, in pixels a frame."""

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, which: Ints | Mask) -> "Tracks":
        return Tracks(**{name: array[which] for name, array in vars(self).items()})

    @property
    def centres(self) -> Floats:
        """(tracks, 3): each one's mean x and y, and its middle frame."""
        centres = np.column_stack([self.points.mean(axis=1), self.start + self.steps / 2])
        return centres.astype(np.float32)

    @property
    def steps(self) -> int:
        return int(self.flow_variation.shape[1])
