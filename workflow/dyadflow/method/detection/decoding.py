"""From one label's scores along a lane to its events, by a semi-Markov model.

The scores are smoothed into log odds. Events are then the stretches that gain most, where each step
adds its log odds, and each event pays for a length that is unusual for the label.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import expit

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.events import Event
from dyadflow.method.compiled import kernel
from dyadflow.method.detection.lanes import RATE, Lane

SIGMAS = (0.5, 2, 5)  # steps
STEP_WEIGHT = 1 / RATE  # neighbouring steps share most of their windows
EVENT_COST = 1.0
TAILS = 5  # degrees of freedom of Student's t, so that no length is ruled out
HOPELESS = 15.0  # behind the best, an event that is under way is given up
POINT = 1.5  # steps; events that are usually shorter are placed at their peak
DIP = 0.25  # of the lesser of two peaks, to which the log odds fall between two points


class Rule(NamedTuple):
    """How a label's scores become events."""

    smoothing: tuple[float, ...]
    """The weights of the scores under each of the Gaussian filters."""
    threshold: float
    """Of their weighted sum."""
    log_steps: float
    """The mean logarithm of an event's number of steps."""
    spread: float
    """Its standard deviation."""
    abutting: float
    """The share of events that another of the label follows at once."""
    seconds: float
    """The median duration."""

    def is_point(self, step: float) -> bool:
        return self.seconds < POINT * step

    def log_odds(self, scores: Floats) -> Floats:
        return np.asarray(smoothed(scores) @ self.smoothing - self.threshold)


def smoothed(scores: Floats) -> Floats:
    """Return (steps, filters) of (steps,), or (steps, labels, filters) of (steps, labels)."""
    return np.stack([gaussian_filter1d(scores, x, axis=0, mode="nearest") for x in SIGMAS], axis=-1)


def events_along(
    lane: Lane, log_odds: Floats, label: str, rule: Rule, least: float = 0, step: float = 1 / RATE
) -> Iterator[Event]:
    """Yield them in order. Only log odds over the `least` speak for an event.

    `step` is the usual length of the lane's steps, in seconds.
    """
    weights = STEP_WEIGHT * (1 + np.log(np.maximum(np.diff(lane.edges) * RATE, 1)))
    is_point = rule.is_point(step)
    cost = 0.0 if is_point else EVENT_COST
    joint = np.log(rule.abutting) if rule.abutting and not is_point else -np.inf
    gains = np.append(0, np.cumsum(weights * (log_odds - least)))
    spans = _best_events(gains, rule.log_steps, rule.spread, cost, joint)[::-1].tolist()
    for first, stop in _one_for_each_peak(spans, log_odds - least) if is_point else spans:
        start, end = lane.edges[[first, stop]].tolist()
        if is_point:
            sureness = expit(log_odds[first:stop]) * lane.tracks[first:stop].clip(1)
            peak = np.average(lane.middles[first:stop], weights=sureness)
            start = max(float(peak) - rule.seconds / 2, start)
            end = start + rule.seconds
        score = float(expit(max(log_odds[first:stop].mean(), least)))
        yield Event(start, end, label, score, lane.box_of(slice(first, stop)), *lane.who)


def _one_for_each_peak(spans: list[list[int]], lead: Floats) -> list[list[int]]:
    """Join the spans that no clear dip parts, or a broad peak would be several points."""
    joined = spans[:1]
    for first, stop in spans[1:]:
        begun, ended = joined[-1]
        lesser = min(lead[begun:ended].max(), lead[first:stop].max())
        if lead[ended - 1 : first + 1].min() > DIP * lesser:
            joined[-1] = [begun, stop]
        else:
            joined.append([first, stop])
    return joined


@kernel
def _best_events(gains: Floats, log_steps: float, spread: float, cost: float, joint: float) -> Ints:
    """Return (events, 2), the last first: each one's first step and the one after its last.

    `gains` are summed up to each edge. An event that follows another at once pays `-joint` in
    place of the `cost`.
    """
    edges = len(gains)
    idle, ended, ready = np.zeros(edges), np.full(edges, -np.inf), np.zeros(edges)
    firsts, is_joined = np.zeros(edges, np.int64), np.zeros(edges, np.bool_)
    starts, open_count = np.zeros(edges, np.int64), 1
    ready[0] = -cost
    for edge in range(1, edges):
        idle[edge], kept = max(idle[edge - 1], ended[edge - 1]), 0
        for index in range(open_count):
            first = starts[index]
            gain = ready[first] + gains[edge] - gains[first]
            unusual = ((np.log(edge - first) - log_steps) / spread) ** 2
            total = gain - (TAILS + 1) / 2 * np.log1p(unusual / TAILS)
            if total > ended[edge]:
                ended[edge], firsts[edge] = total, first
            if gain > max(idle[edge], ended[edge]) - HOPELESS:
                starts[kept], kept = first, kept + 1
        is_joined[edge] = ended[edge] + joint > idle[edge] - cost
        ready[edge] = max(ended[edge] + joint, idle[edge] - cost)
        starts[kept], open_count = edge, kept + 1

    events, count, edge = np.empty((edges, 2), np.int64), 0, edges - 1
    is_in = ended[edge] > idle[edge]
    while edge > 0:
        if is_in:
            events[count, 0], events[count, 1] = firsts[edge], edge
            count, edge = count + 1, firsts[edge]
            is_in = is_joined[edge]
        else:
            edge -= 1
            is_in = ended[edge] > idle[edge]
    return events[:count]
