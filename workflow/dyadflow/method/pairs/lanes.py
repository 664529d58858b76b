"""Follow each pair through time in a lane, whose steps hold the means of a few frames."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.pairs import PairRows
from dyadflow.core.sequences import Clock
from dyadflow.core.spans import Spans, intersection, union
from dyadflow.method.detection.lanes import Lane
from dyadflow.method.pairs.near import stride_at

LONGEST_GAP = 1.0  # seconds in which a pair may be unseen without ending its lane


class PairLane(NamedTuple):
    who: tuple[str, str]
    lane: Lane
    values: Floats
    """(steps, ...)"""


def seconds_with_pairs(lanes: Iterable[PairLane], watched: Spans) -> float:
    spans = union((float(one.lane.edges[0]), float(one.lane.edges[-1])) for one in lanes)
    return sum(end - start for start, end in intersection(watched, spans))


def note_on_absence(with_pairs: float, watched: float) -> str:
    """An empty room and a tracker that has failed look alike, so the user has to tell."""
    if with_pairs >= watched / 2:
        return ""
    return (
        f"No two people are tracked near each other in {1 - with_pairs / watched:.0%} of the "
        "watched time, so nothing can be found there. If the tracker failed, cut that time out."
    )


class _Steps(NamedTuple):
    pair: Ints
    first: Ints
    last: Ints
    rows: Ints
    sums: Floats


class LaneBuilder:
    """Takes one sequence's rows in any order. A `step` lasts about so many seconds.

    Rows stand for one frame each if the pairs are judged in `every_frame`.
    """

    def __init__(self, clock: Clock, step: float, every_frame: bool) -> None:
        stride = stride_at(clock.fps)
        self._clock, self._frames = clock, stride * max(round(step * clock.fps / stride), 1)
        self._width = 1 if every_frame else stride
        self._names: list[str] = []
        self._steps: list[_Steps] = []

    def add(self, rows: PairRows, values: Floats) -> None:
        if len(rows):
            frame, ones = rows.frame.astype(np.int64), np.ones(len(rows), np.int32)
            steps = _Steps(rows.pair, frame, frame, ones, values.astype(np.float32))
            self._steps.append(self._summed(steps))
            self._names = self._names or list(rows.names)

    def __iter__(self) -> Iterator[PairLane]:
        """Yield the lanes by pair, and then by time."""
        if not self._steps:
            return
        self._steps = [self._summed(_Steps(*map(np.concatenate, zip(*self._steps, strict=True))))]
        pair, first, last, rows, sums = self._steps[0]
        starts = first - (self._width - 1) // 2
        ends = last + self._width // 2 + 1
        is_broken = starts[1:] - ends[:-1] > round(LONGEST_GAP * self._clock.fps)
        for own in np.split(np.arange(len(pair)), 1 + np.flatnonzero(np.diff(pair) | is_broken)):
            edges = self._clock.seconds(np.append(starts[own], ends[own[-1]]).astype(float))
            edges = edges.clip(0).round(3)  # as a table has them, so that it scores the same
            a, b = divmod(int(pair[own[0]]), len(self._names))
            means = (sums[own].T / rows[own]).T
            yield PairLane((self._names[a], self._names[b]), Lane(edges, rows[own], []), means)

    def _summed(self, steps: _Steps) -> _Steps:
        order = np.lexsort((steps.first, steps.pair))
        pair, first, last, rows, sums = _Steps._make(values[order] for values in steps)
        heads = np.flatnonzero(np.append(1, np.diff(pair) | np.diff(first // self._frames)))
        rows, sums = np.add.reduceat(rows, heads), np.add.reduceat(sums, heads)
        return _Steps(pair[heads], first[heads], np.maximum.reduceat(last, heads), rows, sums)
