"""The trajectories of one clip."""

from dataclasses import dataclass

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
    def steps(self) -> int:
        return int(self.flow_variation.shape[1])
