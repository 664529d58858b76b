"""What the coded events of some footage say of each step of its lanes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dyadflow.core.arrays import Floats, Mask
from dyadflow.core.events import Event
from dyadflow.core.reviews import span_of
from dyadflow.core.spans import Spans, within
from dyadflow.method.detection.lanes import RATE, Lane, Step

SHORTEST = 2 / RATE  # seconds, to which a point is widened
AROUND = 1.0  # seconds, in which a lane's motion counts for an event
LEAST_SHARE = 0.2  # of the busiest lane's tracks, for another to be where the event happens


@dataclass(frozen=True, eq=False)
class Tape:
    """Unbroken footage that training may look at. Only its watched time is learned from."""

    steps: Callable[[], Iterable[Step]]
    """Each call goes through them anew, so that their codes need not fit in memory."""
    events: Sequence[Event]
    watched: Spans
    group: str
    is_clip: bool = False
    """A clip is an example of its label, and says nothing of those that no clip has."""
    partly: Spans = ()
    """Watched time in which a label is known only where it was checked."""
    checks: Sequence[Event] = ()
    picked: Spans = ()
    """Other watched time that a model led to, and that no stated figure may rest on."""

    @cached_property
    def lanes(self) -> list[Lane]:
        return Lane.all_of(self.steps())

    @cached_property
    def seen_events(self) -> list[Event]:
        return [one for one in self.events if within(self.watched, one.start, one.end)]


@dataclass
class Targets:
    """For each lane of a tape, (steps, labels): how much of each step the label covers."""

    shares: list[Floats]
    is_watched: list[Mask]
    lengths: list[tuple[Event, int]] = field(default_factory=list)
    """Each event with its number of steps."""
    is_ambiguous: bool = False
    """Whether some event may be in any of several lanes."""


def targets_of(tape: Tape, columns: Mapping[str, int], scores: Sequence[Floats] | None) -> Targets:
    """An event that may be in several lanes is shared, until `scores` tell the likeliest."""
    targets = Targets(
        [np.zeros((len(lane), len(columns)), np.float32) for lane in tape.lanes],
        [steps_in(lane, tape.watched) for lane in tape.lanes],
    )
    for event in tape.seen_events:
        margin = max(SHORTEST - (event.end - event.start), 0) / 2
        covered = [lane.covered(event.start - margin, event.end + margin) for lane in tape.lanes]
        column, holders = columns[event.label], _holders(event, tape.lanes)
        holders = [number for number in holders if len(covered[number][1])]
        if scores and len(holders) > 1:
            holders = [max(holders, key=lambda n: float(scores[n][covered[n][0], column].mean()))]
        targets.is_ambiguous |= len(holders) > 1
        for number in holders:
            steps, shares = covered[number]
            targets.shares[number][steps, column] += shares / len(holders)
        for number in holders[:1]:
            targets.lengths.append((event, max(round(covered[number][1].sum()), 1)))
    for shares in targets.shares:
        shares.clip(max=1, out=shares)
    return targets


def known_in(tape: Tape, columns: Mapping[str, int]) -> Iterator[Mask]:
    """Yield for each lane (steps, labels): whether anyone has looked for the label there."""
    for lane in tape.lanes:
        known = np.repeat(~steps_in(lane, tape.partly)[:, None], len(columns), axis=1)
        for check in (one for one in tape.checks if one.label in columns):
            steps, shares = lane.covered(*span_of(check))
            if not (check.box and (box := lane.box_of(steps)) and not box.overlaps(check.box)):
                known[steps, columns[check.label]] |= shares > 0.5
        yield known


def _holders(event: Event, lanes: Sequence[Lane]) -> list[int]:
    """Return the lanes in which the event may happen, the busiest first."""
    tracks = {}
    for number, lane in enumerate(lanes):
        steps, shares = lane.covered(event.start - AROUND, event.end + AROUND)
        box = lane.box_of(steps)
        if len(shares) and not (event.box and box and not box.overlaps(event.box)):
            tracks[number] = lane.tracks[steps].sum()
    busiest = sorted(tracks, key=lambda number: -tracks[number])
    return busiest[:1] + [n for n in busiest[1:] if tracks[n] > LEAST_SHARE * tracks[busiest[0]]]


def steps_in(lane: Lane, spans: Spans) -> Mask:
    share = np.zeros(len(lane))
    for span in spans:
        steps, shares = lane.covered(*span)
        share[steps] += shares
    return np.asarray(share > 0.5)
