"""The counts and seconds of one recording, from which every figure of agreement follows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dyadflow.core.arrays import Floats
from dyadflow.core.events import Event
from dyadflow.core.matching import LEAST_OVERLAP, assign, candidates
from dyadflow.core.recordings import Recording
from dyadflow.core.roles import names_pair, people_of
from dyadflow.core.spans import Spans, intersection, union, within

OVERLAPS = {"matched_at_30": 0.3, "matched_events": LEAST_OVERLAP, "matched_at_70": 0.7}


class ScoreCurve(NamedTuple):
    """A label's score over time. Before and after it, the score is lower than any."""

    edges: Floats
    """(steps + 1,) seconds, in order."""
    scores: Floats
    """(steps,) from each edge to the next."""


@dataclass(frozen=True)
class Comparison:
    """One recording, as it was found and as it truly is."""

    found: Recording
    truth: Recording
    curves: Mapping[str, ScoreCurve] = field(default_factory=dict)
    """By label. A label that has none is ranked by the scores of its found events."""

    @property
    def length_is_known(self) -> bool:
        return all(end < inf for _, end in self._watched_by_both)

    @property
    def scored(self) -> Spans:
        """The time that both watched. If its end is not known, it stops with the last event."""
        if self.length_is_known:
            return self._watched_by_both
        last = max(self.found.last_moment, self.truth.last_moment)
        *spans, (start, _) = self._watched_by_both
        return (*spans, (start, last))

    @property
    def _watched_by_both(self) -> Spans:
        return intersection(self.found.watched_spans, self.truth.watched_spans)


class Tally(NamedTuple):
    """Of one label in one recording."""

    sums: dict[str, float]
    ranking: Floats
    """(3, stretches): the score of each stretch of time, its seconds, and those that are true."""


def tally(comparison: Comparison, tolerance: float) -> dict[str, Tally]:
    """Return the tally of each label that has a curve, or an event in the scored time."""
    clock = _Clock(comparison.scored)
    found, truth = clock.sort_out(comparison.found.events), clock.sort_out(comparison.truth.events)
    tallies = {}
    for label in {*found, *truth, *comparison.curves}:
        if curve := comparison.curves.get(label):
            curve = ScoreCurve(clock.read(curve.edges), np.asarray(curve.scores))
        sums, ranking = _by_frame(found[label], truth[label], curve, clock.seconds, tolerance)
        sums |= _by_event(found[label], truth[label], tolerance)
        sums |= _by_pair(found[label], truth[label], clock.seconds, tolerance)
        tallies[label] = Tally(sums, ranking)
    return tallies


def count_pairs(comparisons: Sequence[Comparison]) -> list[int]:
    """Return how many pairs either side names in each one's recording, in any of its blocks."""
    pairs: dict[Path, set[object]] = defaultdict(set)
    for one in comparisons:
        scored, events = one.scored, filter(names_pair, chain(one.found.events, one.truth.events))
        pairs[one.truth.path] |= {people_of(x) for x in events if within(scored, x.start, x.end)}
    return [len(pairs[one.truth.path]) for one in comparisons]


class _Clock:
    """Runs only during the scored time. An event across a gap thus stays one, and is shorter."""

    def __init__(self, spans: Spans) -> None:
        self._spans = spans
        self._edges = np.array(spans or [(0.0, 0.0)], float)
        lengths = self._edges[:, 1] - self._edges[:, 0]
        self._before, self.seconds = lengths.cumsum() - lengths, float(lengths.sum())

    def read(self, times: Floats) -> Floats:
        span = (np.searchsorted(self._edges[:, 0], times, "right") - 1).clip(0)
        start, end = self._edges[span, 0], self._edges[span, 1]
        return np.asarray(self._before[span] + (np.clip(times, start, end) - start))

    def sort_out(self, events: Iterable[Event]) -> dict[str, list[Event]]:
        """Return the events that lie in the scored time, on this clock and by label."""
        seen = [event for event in events if within(self._spans, event.start, event.end)]
        by_label = defaultdict(list)
        for event, (start, end) in zip(seen, self.read(_spans_of(seen)).tolist(), strict=True):
            is_moved = (start, end) != (event.start, event.end)
            by_label[event.label].append(
                replace(event, start=start, end=end) if is_moved else event
            )
        return by_label


def _spans_of(events: Sequence[Event]) -> Floats:
    return np.array([(event.start, event.end) for event in events], float).reshape(-1, 2)


def _by_event(found: Sequence[Event], truth: Sequence[Event], tolerance: float) -> dict[str, float]:
    options = candidates(found, truth, min(OVERLAPS.values()), tolerance)
    matches = {name: assign(found, options, overlap) for name, overlap in OVERLAPS.items()}
    delays = [found[i].start - truth[j].start for i, j in matches["matched_events"]]
    matched = ((found[i], truth[j]) for i, j in matches["matched_events"])
    directions = [a.actor == b.actor for a, b in matched if names_pair(a) and names_pair(b)]
    return {
        "found_events": len(found),
        "true_events": len(truth),
        **{name: len(pairs) for name, pairs in matches.items()},
        "onset_errors": sum(map(abs, delays)),
        "onset_delays": sum(delays),
        "directed_matches": len(directions),
        "same_directions": sum(directions),
    }


def _by_pair(
    found: Sequence[Event], truth: Sequence[Event], seconds: float, tolerance: float
) -> dict[str, float]:
    """Sum over the pairs the time that each side gives them, and that both do."""

    def times(events: Sequence[Event]) -> dict[frozenset[str], Spans]:
        named, spans = list(filter(names_pair, events)), defaultdict(list)
        drawn = _drawn(_spans_of(named), seconds, tolerance).tolist()
        for event, (start, end) in zip(named, drawn, strict=True):
            spans[people_of(event)].append((start, end))
        return {pair: union(own) for pair, own in spans.items()}

    these, those = times(found), times(truth)
    shared = {pair: intersection(own, those.get(pair, ())) for pair, own in these.items()}
    return {
        f"{side}_pair_frames": sum(end - start for own in spans.values() for start, end in own)
        for side, spans in (("found", these), ("true", those), ("shared", shared))
    }


def _drawn(spans: Floats, seconds: float, tolerance: float) -> Floats:
    """A point fills no frame, so by frame it stands for the time within the tolerance of it."""
    margins = (spans[:, :1] == spans[:, 1:]) * [-tolerance, tolerance]
    return np.asarray((spans + margins).clip(0, seconds))


def _by_frame(
    found: Sequence[Event],
    truth: Sequence[Event],
    curve: ScoreCurve | None,
    seconds: float,
    tolerance: float,
) -> tuple[dict[str, float], Floats]:
    """Cut the time wherever anything changes, which is exact for any frame rate."""
    exact = [_spans_of(found), _spans_of(truth)]
    drawn = [_drawn(spans, seconds, tolerance) for spans in exact]
    cuts = [np.array([0, seconds]), *exact, *drawn, *([curve.edges] if curve else [])]
    edges = np.unique(np.concatenate(cuts, axis=None))
    lengths = np.diff(edges)
    in_found, in_truth = (_covered(edges, spans) for spans in drawn)
    scores = np.full(len(lengths), -np.inf)
    if curve:
        padded = np.concatenate([[-np.inf], curve.scores, [-np.inf]])
        scores = padded[np.searchsorted(curve.edges, edges[:-1], "right")]
    else:
        reaches = np.searchsorted(edges, drawn[0]).tolist()
        for score, (first, last) in sorted(zip((e.score for e in found), reaches, strict=True)):
            scores[first:last] = score
    sums = {
        "found_seconds": lengths @ _covered(edges, exact[0]),
        "true_seconds": lengths @ _covered(edges, exact[1]),
        "found_frames": lengths @ in_found,
        "true_frames": lengths @ in_truth,
        "shared_frames": lengths @ (in_found * in_truth),
    }
    ranking = np.stack([scores, lengths, lengths * in_truth])
    return {name: float(value) for name, value in sums.items()}, ranking


def _covered(edges: Floats, spans: Floats) -> Floats:
    """Return 1 for each stretch between the edges that some span covers, and 0 for the others."""
    begun, ended = (np.searchsorted(np.sort(times), edges[:-1], "right") for times in spans.T)
    return np.asarray(begun > ended, float)
