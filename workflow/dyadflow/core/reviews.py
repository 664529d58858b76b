"""A reviewed recording is two codings in one: the best that is known, and the blind one.

A model learns from the first. Agreement is scored against the second, which leaves out all that was
decided with a model's output on show. A person looks where the model points, and mostly keeps the
times that it offers, so any other use of those decisions would flatter the model. Leaving their
time out would flatter it too, since that is where its mistakes are.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain

from dyadflow.core.events import BY_TIME, Event
from dyadflow.core.matching import TOLERANCE, may_be_one
from dyadflow.core.recordings import Recording
from dyadflow.core.spans import Span, Spans, difference, union, within

NOT_SCORED = (
    "What was reviewed with a model's output on show is not scored. The figures are against the "
    "coding as it was without those decisions."
)
MOSTLY = 0.5
BRUSH = 0.2  # of the shorter event; two that share less only follow each other


def is_picked(recording: Recording) -> bool:
    """Tell whether any of it was decided with a model's output on show."""
    events = chain(recording.events, recording.checks)
    return bool(recording.picked or recording.overruled) or any(one.picked for one in events)


def blind(recording: Recording) -> Recording:
    """Return the coding as it is without any decision that a model led to."""
    if not (is_picked(recording) or recording.partly):
        return recording
    events = [*(one for one in recording.events if not one.picked), *recording.overruled]
    return replace(
        recording,
        events=tuple(sorted(events, key=BY_TIME)),
        watched=difference(recording.watched_spans, union(recording.picked + recording.partly)),
        checks=tuple(one for one in recording.checks if not one.picked),
        picked=(),
        overruled=(),
        partly=(),
    )


def with_blind(best: Recording, unaided: Recording) -> Recording:
    """Return the `best` coding, marked so that `blind` gives the other."""
    events = [replace(one, picked=False) for one in best.events]
    these, those = set(events), set(unaided.events)
    return replace(
        best,
        events=tuple(replace(one, picked=one not in those) for one in events),
        picked=difference(best.watched_spans, unaided.watched_spans),
        overruled=tuple(one for one in unaided.events if one not in these),
    )


def as_trained(recording: Recording) -> Recording:
    """Return it with the time of its checks among the watched time."""
    if not recording.checks:
        return recording
    whole = recording.watched_spans
    partly = difference(union(map(span_of, recording.checks)), whole)
    return replace(recording, watched=union([*whole, *partly]), partly=partly)


def span_of(event: Event) -> Span:
    """Return the time that one has seen in judging an event. A point is seen with some around."""
    margin = TOLERANCE if event.end - event.start < TOLERANCE else 0.0
    return max(event.start - margin, 0.0), event.end + margin


class Cover:
    """Tells whether an event lies mostly in others of its label, place and people."""

    def __init__(self, events: Iterable[Event]) -> None:
        self._events = sorted(events, key=span_of)
        spans = list(map(span_of, self._events))
        self._starts = [start for start, _ in spans]
        self._reached = list(accumulate((end for _, end in spans), max))

    def __contains__(self, event: Event) -> bool:
        first, last = bisect_left(self._reached, event.start), bisect_right(self._starts, event.end)
        alike = (one for one in self._events[first:last] if one.label == event.label)
        return lies_mostly_in(union(span_of(one) for one in alike if may_be_one(one, event)), event)


def lies_mostly_in(spans: Spans, event: Event) -> bool:
    parts = within(spans, event.start, event.end)
    seconds = sum(end - start for start, end in parts)
    return bool(parts) and seconds >= MOSTLY * (event.end - event.start)


def with_implied_checks(recordings: Sequence[Recording]) -> list[Recording]:
    """Let a checked event also rule out the labels that never go with its own.

    If no kick was ever a hug too, an accepted kick is an example of what is no hug. It says nothing
    of a label that was seen to overlap a kick, or of one that was never coded in full.
    """
    if not any(one.partly for one in recordings):
        return list(recordings)
    coded = {event.label for one in recordings for event in _fully_coded(one)}
    pairs = [pair for one in recordings for pair in _overlapping(one.events)]
    at_once = {(a.label, b.label) for a, b in pairs}
    in_one_place = {
        (a.label, b.label) for a, b in pairs if not (a.box and b.box) or a.box.overlaps(b.box)
    }

    def implied(recording: Recording) -> Iterator[Event]:
        for event in recording.events:
            if event.label in coded and within(recording.partly, event.start, event.end):
                # Without a box, it would also rule out what another pair does meanwhile.
                together = in_one_place if event.box else at_once
                others = (
                    x for x in sorted(coded - {event.label}) if (x, event.label) not in together
                )
                yield from (replace(event, label=label) for label in others)

    return [replace(one, checks=(*one.checks, *implied(one))) for one in recordings]


def _fully_coded(recording: Recording) -> Iterator[Event]:
    whole = difference(recording.watched_spans, recording.partly)
    return (event for event in recording.events if lies_mostly_in(whole, event))


def _overlapping(events: Iterable[Event]) -> Iterator[tuple[Event, Event]]:
    """Yield each two events that happen at once, in both orders."""
    current: list[Event] = []
    for event in sorted(events, key=BY_TIME):
        current = [one for one in current if one.end >= event.start]
        for other in current:
            shorter = min(one.end - one.start for one in (event, other))
            shared = min(event.end, other.end) - event.start
            if shared >= BRUSH * shorter:
                yield from ((event, other), (other, event))
        current.append(event)
