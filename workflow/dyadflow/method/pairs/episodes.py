"""From the scores along a pair's lane to its events, by the smoothing of a scan.

A lane's values are (steps, labels, 2): the scores of the first person doing it to the second, and
of the reverse. Their sum says that it happens, and their difference who does it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter

import numpy as np
from scipy.special import logit

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.events import Event
from dyadflow.method.detection.decoding import Rule, events_along, smoothed
from dyadflow.method.pairs.lanes import PairLane

CLEAR_LEAD = 0.5  # of the score, by which each direction must lead for an event to be cut in two


@dataclass(frozen=True)
class Episodes:
    labels: list[str]
    rules: list[Rule]
    step: float
    """Seconds, of a lane's steps."""
    directed: list[bool]
    """Whether each label's actor could be told. If not, the two are given in their order."""
    exclusive: bool
    """Whether a pair has at most one label at a time."""
    complete: bool
    """Whether it has at least one."""
    background: list[str]
    """The labels that stand for no interaction."""

    def log_odds(self, pair: PairLane) -> Floats:
        """Return (steps, labels)."""
        smoothing, threshold = (np.array([rule[n] for rule in self.rules]) for n in (0, 1))
        return np.asarray(np.vecdot(smoothed(pair.values.sum(axis=2)), smoothing) - threshold)

    def along(self, pair: PairLane, log_odds: Floats, threshold: float = 0.5) -> Iterator[Event]:
        """Yield its events, also those of the background. Each label's own threshold is 0.5."""
        least = float(logit(np.clip(threshold, 1e-9, 1 - 1e-9)))
        lead = log_odds - least * ~np.isin(self.labels, self.background)
        has_rivals = self.exclusive and len(self.labels) > 1
        if has_rivals:
            second, best = np.sort(lead, axis=1)[:, -2:].T[..., None]
            rival = np.where(lead == best, second, best)
            lead -= np.maximum(rival, -np.inf if self.complete else 0)
        found = [
            event
            for n in np.flatnonzero(lead.max(axis=0) > 0)
            for event in events_along(
                pair.lane, lead[:, n] + least, self.labels[n], self.rules[n], least, self.step
            )
        ]
        if self.exclusive and self.complete:
            found = list(self._filling(pair, found, lead))
        elif has_rivals and not any(rule.is_point(self.step) for rule in self.rules):
            found.sort(key=attrgetter("score"))
            runs = _runs(pair, _owners(pair, found))
            found = [replace(found[n], start=start, end=end) for n, _, start, end in runs if n >= 0]
        for event in found:
            yield from self._with_people(pair, event)

    def _filling(self, pair: PairLane, found: list[Event], lead: Floats) -> Iterator[Event]:
        """Stretch the events until they meet. Each has as its score its frames' mean confidence."""
        found, steps = sorted(found, key=attrgetter("score")), np.arange(len(lead))
        columns = np.full(len(lead), lead.sum(axis=0).argmax())
        if len(taken := np.flatnonzero((owners := _owners(pair, found)) >= 0)):
            nearest = taken[np.searchsorted((taken[1:] + taken[:-1]) / 2, steps)]
            columns = np.array([self.labels.index(one.label) for one in found])[owners[nearest]]
        for column, own, start, end in _runs(pair, columns):
            mean = np.average(pair.values[own, column].sum(axis=1), weights=pair.lane.tracks[own])
            yield Event(start, end, self.labels[column], float(mean.clip(0, 1)))

    def _with_people(self, pair: PairLane, event: Event) -> Iterator[Event]:
        """Yield the event with its actor, or else its parts if the two take turns."""
        column, who = self.labels.index(event.label), pair.who
        if self.directed[column]:
            there, back = pair.values[steps := _steps_of(pair, event), column].T
            shortest = max(round(np.exp(self.rules[column].log_steps) / 2), 2)
            if turn := _turn(there - back, (there + back).mean(), shortest):
                time = float(pair.lane.edges[steps.start + turn])
                yield from self._with_people(pair, replace(event, end=time))
                yield from self._with_people(pair, replace(event, start=time))
                return
            who = who if (there - back).sum() >= 0 else (who[1], who[0])
        yield replace(event, actor=who[0], recipient=who[1])


def _owners(pair: PairLane, events: list[Event]) -> Ints:
    """Return for each step the index of the last event that covers it, or -1."""
    owners = np.full(len(pair.lane), -1)
    for index, event in enumerate(events):
        owners[_steps_of(pair, event)] = index
    return owners


def _runs(pair: PairLane, values: Ints) -> Iterator[tuple[int, slice, float, float]]:
    """Yield the value, steps, start and end of each run of steps with one value."""
    for first, stop in pairwise([0, *np.flatnonzero(np.diff(values)) + 1, len(values)]):
        start, end = pair.lane.edges[[first, stop]].tolist()
        yield int(values[first]), slice(first, stop), start, end


def _steps_of(pair: PairLane, event: Event) -> slice:
    first, stop = np.searchsorted(pair.lane.middles, [event.start, event.end]).tolist()
    return slice(first := min(first, len(pair.lane) - 1), max(stop, first + 1))


def _turn(lead: Floats, score: float, shortest: int) -> int:
    """Return the step at which the other clearly takes over as the actor, or 0."""
    if not len(cuts := np.arange(shortest, len(lead) - shortest + 1)):
        return 0
    before = lead.cumsum()[cuts - 1]
    best = abs(2 * before - lead.sum()).argmax()
    first, second = lead[: cuts[best]].mean(), lead[cuts[best] :].mean()
    is_clear = first * second < 0 and min(abs(first), abs(second)) > CLEAR_LEAD * score
    return int(cuts[best]) if is_clear else 0
