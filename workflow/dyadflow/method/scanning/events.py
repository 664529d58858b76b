"""From the windows of a region to events: what happened, when and where."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dyadflow.event_rules import EventRules
from dyadflow.excerpt import Box
from dyadflow.method.scanning.windows import Windows

NOBODY = -1
MOST_OVERLAP = 0.3  # of a window, with surer ones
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


def events_in(
    windows: Windows, times: Sequence[float], labels: Sequence[str], rules: EventRules, box: Box
) -> Iterator[Event]:
    """Let the surest windows claim their frames, and yield what each got of those with motion.

    The background claims nothing: half of an interaction often looks like none.
    """
    rivals = np.where([label in rules.background for label in labels], -1, windows.probabilities)
    winners, scores = rivals.argmax(axis=1), rivals.max(axis=1)
    ranked = [index for index in np.argsort(-scores) if scores[index] >= rules.threshold]
    owners = np.full(len(times), NOBODY)
    for index in ranked:
        if ((claimed := owners[slice(*windows.spans[index])]) != NOBODY).mean() <= MOST_OVERLAP:
            claimed[claimed == NOBODY] = index
    for index in ranked:  # a long event is several windows, with gaps that others of its label span
        claimed = owners[slice(*windows.spans[index])]
        if all(end != NOBODY and winners[end] == winners[index] for end in claimed[[0, -1]]):
            claimed[claimed == NOBODY] = index
    for index in np.unique(owners[owners != NOBODY]):
        if len(frames := np.flatnonzero((owners == index) & (windows.motion >= LEAST_TRACKS))):
            start, end = times[frames[0]], times[min(frames[-1] + 1, len(times) - 1)]
            yield Event(start, end, labels[winners[index]], float(scores[index]), box)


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
