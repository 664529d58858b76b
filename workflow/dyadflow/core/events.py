"""A labelled stretch of time, whether a person coded it or a model found it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from operator import attrgetter
from typing import NamedTuple, Self

from dyadflow.core.excerpts import Box
from dyadflow.core.times import as_seconds
from dyadflow.errors import DyadflowError

BY_PAIR = attrgetter("actor", "recipient", "start")
BY_TIME = attrgetter("start", "end", "label", "actor", "recipient")


@dataclass(frozen=True)
class Event:
    """Something that happens in a recording, from `start` up to but not including `end`.

    A point event ends when it starts.
    """

    start: float
    """In seconds, as a player counts them."""
    end: float
    label: str
    score: float = 1.0
    """How sure a model is of it, from 0 to 1. What a person coded has 1."""
    box: Box | None = None
    """Where in the frame it happens, if that is known."""
    actor: str = ""
    """Who does it. For pair labels, which have no direction, it is either of the two."""
    recipient: str = ""
    origin: str = field(default="", compare=False, repr=False)
    """Where it was read, such as `row 7`, for messages."""
    picked: bool = field(default=False, repr=False)
    """Whether it was coded with a model's output on show. Then it is never scored."""

    @classmethod
    def of_pair(
        cls, a: str, b: str, label: str, frames: range, fps: float, origin: str = ""
    ) -> Self:
        """Return the event of two tracked people that fills these frames."""
        start, end = frames.start / fps, frames.stop / fps
        return cls(start, end, label, actor=a, recipient=b, origin=origin)

    def frames(self, fps: float) -> range:
        """Return the numbers of its frames, where frame 0 is at 0 seconds."""
        return range(round(self.start * fps), round(self.end * fps))


@dataclass(frozen=True)
class EventRules:
    """What a scan reports as an event."""

    threshold: float = 0.5
    """The least score, from 0 to 1."""
    min_duration: float | None = None
    """In seconds. Without it, 1 for a model of clips. One of recordings needs none."""
    background: Sequence[str] | None = None
    """The labels that stand for no interaction, in place of those that the model knows."""

    def __post_init__(self) -> None:
        if not (isinstance(self.threshold, Real) and 0 <= self.threshold <= 1):
            raise DyadflowError(f"The threshold {self.threshold!r} is not from 0 to 1.")
        if self.min_duration is not None:
            object.__setattr__(self, "min_duration", as_seconds("min_duration", self.min_duration))
        if isinstance(self.background, str):
            object.__setattr__(self, "background", [self.background])


def merge_events(events: Iterable[Event], gap: float) -> list[Event]:
    """Return the events by their starts, with those that continue one another merged.

    One continues another if they have the same label and people, their boxes meet, and no more than
    `gap` seconds lie between them. The merged event spans both, and has the higher score.
    """
    merged: list[Event] = []
    recent: dict[tuple[str, str], list[int]] = {}
    for event in sorted(events, key=attrgetter("start")):
        who = event.actor, event.recipient
        recent[who] = [i for i in recent.get(who, ()) if merged[i].end + gap >= event.start]
        for index in recent[who]:
            if whole := _joined(merged[index], event):
                merged[index] = whole
                break
        else:
            recent[who].append(len(merged))
            merged.append(event)
    return merged


def _joined(first: Event, second: Event) -> Event | None:
    if first.label != second.label:
        return None
    box = first.box or second.box
    if first.box and second.box:
        if not first.box.overlaps(second.box):
            return None
        box = first.box.joined(second.box)
    end, score = max(first.end, second.end), max(first.score, second.score)
    return replace(first, end=end, score=score, box=box)


class Total(NamedTuple):
    label: str
    events: int
    seconds: float
    first: float | None
    """When its first event starts."""


def totals(events: Sequence[Event], labels: Sequence[str]) -> list[Total]:
    """Return how often and for how many seconds each of `labels` occurs. Time counts once."""
    sums = []
    for label in labels:
        own = [event for event in events if event.label == label]
        first = min((round(event.start, 3) for event in own), default=None)
        spans = merge_events((Event(one.start, one.end, label) for one in own), gap=0)
        sums.append(Total(label, len(own), round(sum(e.end - e.start for e in spans), 3), first))
    return sums
