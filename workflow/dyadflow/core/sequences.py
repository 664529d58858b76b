"""What is known of a sequence of tracks, apart from the tracks. It needs no numpy."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from dyadflow.core.spans import Span

if TYPE_CHECKING:
    from dyadflow.core.arrays import Floats

USUAL_FPS = 30.0

Number = TypeVar("Number", float, "Floats")

# What the labels say. In `frames` and `bouts` a pair has one label at a time. The first says
# nothing of a pair without a label. In the other two, nothing happens to it.
Labelling = Literal["frames", "bouts", "events"]


class Stated(NamedTuple):
    """What a tracker's file says of one of its sequences."""

    file: Path = Path()
    fps: float | None = None
    first_frame: int = 0
    """The number that the video's first frame has."""
    image_width: float | None = None
    video: str = ""
    """The name of the video's file."""


UNSTATED = Stated()


class Clock(NamedTuple):
    """Turns a sequence's frame numbers into seconds, and back."""

    fps: float
    first_frame: int = 0

    def seconds(self, frame: Number) -> Number:
        return (frame - self.first_frame) / self.fps

    def span(self, frames: range) -> Span:
        return self.seconds(frames.start), self.seconds(frames.stop)

    def frames(self, start: float, end: float) -> range:
        return range(*(round(time * self.fps) + self.first_frame for time in (start, end)))


class Tracked(NamedTuple):
    """A sequence: who is in it, and when."""

    name: str
    stated: Stated
    people: Mapping[str, range]
    """From each one's first frame to their last."""

    @property
    def frames(self) -> range:
        spans = self.people.values()
        return range(min(one.start for one in spans), max(one.stop for one in spans))

    @property
    def path(self) -> Path:
        """What a table of events calls it, if no video is named."""
        return self.stated.file.parent / (self.stated.video or self.name.strip("/") or "_")

    def clock(self, fps: float) -> Clock:
        """Time never starts after the first frame."""
        return Clock(fps, min(self.stated.first_frame, self.frames.start))
