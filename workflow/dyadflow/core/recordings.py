"""Recordings, and the clips that are cut from them. Either can be a sample in a fold."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from pathlib import Path
from typing import ClassVar, Self

from dyadflow.core.curves import Curves
from dyadflow.core.events import Event
from dyadflow.core.excerpts import WHOLE, Excerpt
from dyadflow.core.spans import ALWAYS, Spans, intersection


@dataclass(frozen=True)
class Recording:
    """A video, a folder of frames or a sequence of tracked people, and what happens in it."""

    path: Path
    name: str = ""
    """Which one it is, where a file holds several sequences."""
    fps: float | None = None
    """The rate of frames that have no timestamps, of pictures or of people."""
    events: tuple[Event, ...] = ()
    ethogram: frozenset[str] = frozenset()
    """Labels that it was coded for, beside those of its events."""
    group: str = ""
    """Samples of one group are never split across training and test."""
    key: str = ""
    """Stands for its content."""
    watched: Spans | None = None
    """The time that was coded or scanned, which may end at infinity. None stands for all of it."""
    duration: float | None = None
    """In seconds, if that is known."""
    stated_fps: float | None = field(default=None, compare=False, kw_only=True)
    """The rate that its coding says the video has. Unlike `fps`, it is never forced on a video."""
    curves: tuple[Curves, ...] = field(default=(), compare=False, repr=False)
    """The scores of the model that found its events."""

    # What a review adds. `core/reviews.py` says how these are learned from and scored.
    checks: tuple[Event, ...] = ()
    """Time that was watched for one label only, and only within the box or for the people."""
    picked: Spans = ()
    """The part of `watched` that was watched with a model's output on show."""
    overruled: tuple[Event, ...] = ()
    """Events as they were coded, before picked ones changed or removed them."""
    partly: Spans = ()
    """In training, the part of `watched` of which only the checks tell."""

    # Only clips are sorted into these.
    subset: ClassVar[str] = ""
    split: ClassVar[str] = ""
    stratum: ClassVar[str] = ""
    overlaps: ClassVar[frozenset[str]] = frozenset()

    @cached_property
    def labels(self) -> frozenset[str]:
        return self.ethogram | {event.label for event in self.events}

    @cached_property
    def watched_spans(self) -> Spans:
        """The time that was watched, up to the recording's end if that is known."""
        spans = ALWAYS if self.watched is None else self.watched
        return intersection(spans, [(0.0, self.duration or inf)])

    @property
    def last_moment(self) -> float:
        """The latest time that its events and watched spans name. It lasts at least that long."""
        edges = (time for span in self.watched or () for time in span if time < inf)
        return max([0.0, *edges, *(event.end for event in self.events)])

    @property
    def content(self) -> tuple[str, Excerpt]:
        return self.key, WHOLE

    @property
    def original(self) -> str:
        return self.key


@dataclass(frozen=True)
class Clip:
    """One event of a recording, as an example of its label. The event's box is the clip's crop."""

    recording: Recording
    event: Event
    group: str = ""
    subset: str = ""
    """Subsets are evaluated apart."""
    split: str = ""
    """`train` or `test`, for the `split` protocol."""
    name: str = ""
    """Unique in the experiment. The clip has this name in the HDF5 results."""
    key: str = ""
    """Stands for the recording's content and the excerpt. It names the clip's cached files."""
    copy_of: str = ""
    """The key of a clip with other bytes that shows the same footage."""
    overlaps: frozenset[str] = frozenset()
    """The keys of originals with which it was seen to share some of its frames."""
    was: str = ""
    """Its label before a review corrected it. It is tested against that one."""

    @classmethod
    def of(
        cls,
        path: Path,
        label: str,
        group: str = "",
        subset: str = "",
        split: str = "",
        excerpt: Excerpt = WHOLE,
    ) -> Self:
        """Return the clip that is all of a video, or an excerpt of it."""
        event = Event(excerpt.start, excerpt.end, label, box=excerpt.crop)
        return cls(Recording(path, fps=excerpt.fps), event, group, subset, split)

    @property
    def path(self) -> Path:
        return self.recording.path

    @cached_property
    def excerpt(self) -> Excerpt:
        return Excerpt(self.event.start, self.event.end, self.event.box, self.recording.fps)

    @property
    def label(self) -> str:
        return self.event.label

    @property
    def labels(self) -> frozenset[str]:
        return frozenset([self.label])

    @property
    def stratum(self) -> str:
        return self.was or self.label

    def uncorrected(self) -> Self:
        return replace(self, event=replace(self.event, label=self.was)) if self.was else self

    @property
    def content(self) -> tuple[str, Excerpt]:
        return self.recording.key, self.excerpt

    @property
    def original(self) -> str:
        return self.copy_of or self.key
