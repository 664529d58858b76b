"""A recording is worked on in chunks of minutes, and seen in segments of seconds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import ceil, inf
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from dyadflow.core.excerpts import Box, Excerpt, Footage, Gap, between_gaps, joined_gaps
from dyadflow.core.recordings import Recording
from dyadflow.core.spans import Spans, intersection

if TYPE_CHECKING:  # planning a run does without numpy
    from dyadflow.core.arrays import Floats, Ints

SEGMENT = 4.0  # seconds
CHUNK = 60 * SEGMENT
NEAR = 2 * SEGMENT  # watched time is judged with what lies this near to it
OVERHANG = 0.35  # seconds on either side of a segment, into which its trajectories reach
BOXES_A_SECOND = 10


class Chunk(NamedTuple):
    """The segments of some footage that start from `start` and before `end`, in seconds."""

    footage: Footage
    start: float
    end: float


class ViewedPair(NamedTuple):
    """The two tracked people whom a view is about."""

    who: tuple[str, str]
    boxes: "Floats"
    """(moments, people, 4) in heights of the view: theirs, and then those of anyone else in it.
    The moments start with the overhang. A box that is not known is NaN."""


class Segment(NamedTuple):
    """Where and when one view shows a place that moves, or a pair."""

    start: float
    end: float
    box: Box
    pair: ViewedPair | None = None


PairViews = Callable[[Segment], Iterable[Segment]]  # those in a stretch of time, and a whole frame


class Slices(NamedTuple):
    """One view under a dictionary."""

    segment: Segment
    sums: "Floats"
    """(slices, channels, features): the pooled codes of the tracks whose middle is in each.
    A pair has the channels of its first person, and then those of its second."""
    tracks: "Ints"
    """(slices,)"""
    fps: float = inf
    """New pictures a second."""
    embedding: "Floats | None" = None
    """(rows, entries), evenly over its time, if there is a network."""

    def embedding_of(self, index: int) -> "Floats | None":
        """Return the row at the middle of a slice."""
        rows = self.embedding
        return None if rows is None else rows[int((index + 0.5) * len(rows) / len(self.tracks))]


class Watch(NamedTuple):
    """How far a chunk's frames reach, in seconds, and the stretches that have none to use."""

    reached: float
    gaps: list[Gap]

    def spans(self, start: float, end: float) -> Spans:
        """Return the parts of a stretch of time that have frames."""
        whole = tuple(between_gaps(self.gaps, 0, self.reached))
        return intersection(whole, [(start, end)]) if start < end else ()

    def why_blank(self, start: float) -> str:
        """Return the cause if nothing at all could be watched from `start` on."""
        if self.spans(start, self.reached):
            return ""
        return self.gaps[0].cause if self.gaps else "holds no frames"


def joined_watch(watches: Sequence[Watch]) -> Watch:
    """Take those of a recording's chunks, in order."""
    gaps = joined_gaps(gap for watch in watches for gap in watch.gaps)
    return Watch(max((watch.reached for watch in watches), default=0), gaps)


@dataclass(frozen=True, eq=False)
class Block:
    """What a fold takes or leaves whole: a recording, a block of time in a lone one, or a clip."""

    recording: Recording
    """With only the watched time and the events of the block."""
    footage: Footage
    start: float
    end: float
    chunks: dict[str, Chunk]
    """Those that lie near its watched time, by their keys."""
    name: str
    key: str
    """Stands for its footage and its watched time, but not for its events."""
    group: str
    is_clip: bool = False

    subset: ClassVar[str] = ""
    split: ClassVar[str] = ""
    stratum: ClassVar[str] = ""
    overlaps: ClassVar[frozenset[str]] = frozenset()

    @property
    def labels(self) -> frozenset[str]:
        return self.recording.labels

    @property
    def content(self) -> tuple[str, Excerpt]:
        return self.recording.key, replace(self.footage.excerpt, start=self.start, end=self.end)

    @property
    def original(self) -> str:
        return self.key


def chunks_of(footage: Footage, seconds: float | None) -> list[Chunk]:
    """`seconds` is the recording's declared length. That may be wrong, so the last has no end."""
    first, last = footage.excerpt.start, min(footage.excerpt.end, seconds or 0)
    starts = [first + CHUNK * index for index in range(ceil((last - first - SEGMENT) / CHUNK))]
    return [Chunk(footage, *span) for span in pairwise([*(starts or [first]), inf])]
