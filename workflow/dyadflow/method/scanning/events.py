"""From the windows of a region to events: what happened, when and where."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dyadflow.excerpt import Box
from dyadflow.method.scanning.windows import Windows

LEAST_TRACKS = 5  # through a frame; with fewer it is quiet
LONGEST_GAP = 0.5  # seconds between two parts of one event


@dataclass(frozen=True)
class Event:
    start: float
    """In seconds."""
    end: float
    label: str
    score: float
    """The label's probability in the window that is surest of it."""
    box: Box


@dataclass(frozen=True)
class EventRules:
    threshold: float = 0.5
    """The least score."""
    min_duration: float = 1.0
    """In seconds."""
    background: Sequence[str] = ()
    """The labels that stand for no interaction."""

    def admit(self, event: Event) -> bool:
        lasts = event.end - event.start >= self.min_duration
        return lasts and event.score >= self.threshold and event.label not in self.background


class Total(NamedTuple):
    label: str
    events: int
    seconds: float
    first: float | None
    """When its first event starts."""


def totals(events: Sequence[Event], labels: Sequence[str]) -> list[Total]:
    sums = []
    for label in labels:
        own = [event for event in events if event.label == label]
        first = min((round(event.start, 3) for event in own), default=None)
        sums.append(Total(label, len(own), round(sum(e.end - e.start for e in own), 3), first))
    return sums


def runs(
    windows: Windows, times: Sequence[float], labels: Sequence[str], box: Box
) -> Iterator[Event]:
    """Give each frame the label that its windows vote for, and yield the runs of one label."""
    first, stop = windows.spans.T[:, :, None]
    frame = np.arange(len(times))
    nearness = np.minimum(frame - first + 1, stop - frame).clip(0) / (stop - first)
    votes = nearness.T @ windows.probabilities**3
    winners = np.where(windows.motion >= LEAST_TRACKS, votes.argmax(axis=1), -1)
    for run in np.split(frame, np.flatnonzero(np.diff(winners)) + 1):
        if (label := winners[run[0]]) >= 0:
            through = nearness[:, run[len(run) // 2]] > 0
            score = float(windows.probabilities[through, label].max())
            end = times[min(run[-1] + 1, len(times) - 1)]
            yield Event(times[run[0]], end, labels[label], score, box)


def joined(events: Iterable[Event]) -> list[Event]:
    """Join the events of one shot that continue one another."""
    whole: list[Event] = []
    open_ended: list[int] = []
    for event in sorted(events, key=lambda event: event.start):
        open_ended = [i for i in open_ended if whole[i].end + LONGEST_GAP >= event.start]
        for index in open_ended:
            if (last := whole[index]).label == event.label and last.box.overlaps(event.box):
                end, score = max(last.end, event.end), max(last.score, event.score)
                whole[index] = replace(last, end=end, score=score, box=last.box.joined(event.box))
                break
        else:
            open_ended.append(len(whole))
            whole.append(event)
    return whole
