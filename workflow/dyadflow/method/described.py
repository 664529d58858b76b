"""The tracks of one clip that were not weeded out, with their descriptors."""

from dataclasses import dataclass

from dyadflow.arrays import Floats, Ints, Mask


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
    side: Ints
    """(tracks,): -1 if its descriptors are those of its mirror image, else 1."""
    frame_height: int

    def __len__(self) -> int:
        return len(self.track)

    def __getitem__(self, which: Ints | Mask) -> "Described":
        channels = {name: descriptors[which] for name, descriptors in self.channels.items()}
        of_tracks = self.track[which], self.group[which], self.centre[which], self.side[which]
        return Described(channels, *of_tracks, self.frame_height)
