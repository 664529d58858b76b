"""The tracks of one clip that were not weeded out, with their descriptors."""

from dataclasses import dataclass

from dyadflow.arrays import Floats, Ints


@dataclass(frozen=True)
class Described:
    channels: dict[str, Floats]
    """Each (tracks, entries)."""
    track: Ints
    """(tracks,): which of the clip's tracks each is."""
    group: Ints
    """(tracks,): its motion group."""
    centre: Floats
    """(tracks, 3): its mean x and y in pixels, and its middle frame."""
    frame_height: int

    def __len__(self) -> int:
        return len(self.track)
