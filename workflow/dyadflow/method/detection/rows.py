"""Every step of the training tapes as a row of flat arrays, with its inner fold."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.spans import Spans, difference, intersection, union
from dyadflow.method.detection.targets import Tape, steps_in
from dyadflow.method.detection.windows import Described, Near, windows_of

LEAST_GROUPS = 2  # with fewer, the inner folds are blocks of time
NEAR = 1.0  # seconds around an event stay in its part
NO_PART = -1  # a clip's, since it is never tested


class Rows:
    def __init__(self, tapes: Sequence[Tape], parts: int) -> None:
        self.tapes = tapes
        lanes = [lane for tape in tapes for lane in tape.lanes]
        edges = pairwise(accumulate([0, *map(len, lanes)]))
        self._slices = [[slice(*next(edges)) for _ in tape.lanes] for tape in tapes]
        self.is_still = np.concatenate([lane.tracks == 0 for lane in lanes])
        self.is_clip = np.concatenate([[t.is_clip] * len(lane) for t in tapes for lane in t.lanes])
        self.is_picked = np.concatenate(
            [steps_in(lane, t.partly + t.picked) for t in tapes for lane in t.lanes]
        )
        self.seconds = np.concatenate([np.diff(lane.edges) for lane in lanes])
        self.part = np.concatenate(list(_parts(tapes, parts)))
        self.watched_seconds = sum(_watched(t, t.partly + t.picked) for t in tapes if not t.is_clip)

    def windows(
        self, rows: Ints, describe: Callable[[Near], Described]
    ) -> Iterator[tuple[int, Described]]:
        """Yield these rows, each with its description."""
        wanted = np.isin(np.arange(len(self.part)), rows)
        for tape, slices in zip(self.tapes, self._slices, strict=True):
            places = {
                (lane, index)
                for lane, own in enumerate(slices)
                for index in np.flatnonzero(wanted[own]).tolist()
            }
            for (lane, index), features in windows_of(tape.steps(), describe, places):
                yield slices[lane].start + index, features

    def by_lane(self, values: Floats) -> list[list[Floats]]:
        """Divide an array of all rows by tape, and then by lane."""
        return [[values[own] for own in slices] for slices in self._slices]


def _parts(tapes: Sequence[Tape], count: int) -> Iterator[Ints]:
    """Yield the part of each lane's steps: whole groups, or else equal blocks of watched time."""
    seconds = Counter[str]()
    for tape in tapes:
        if not tape.is_clip:
            seconds[tape.group] += _watched(tape)  # type: ignore[assignment]
    of_group, loads = {}, np.zeros(count)
    for group, own in seconds.most_common():
        of_group[group] = int(loads.argmin())
        loads[of_group[group]] += own

    before, size = 0.0, loads.sum() / count
    for tape in tapes:
        if tape.is_clip or len(seconds) >= LEAST_GROUPS:
            yield from (np.full(len(one), of_group.get(tape.group, NO_PART)) for one in tape.lanes)
            continue
        brief = [(e.start - NEAR, e.end + NEAR) for e in tape.seen_events if e.end - e.start < size]
        edges = np.ravel(tape.watched).clip(max=max(lane.edges[-1] for lane in tape.lanes))
        so_far = np.append(0, np.cumsum(np.diff(edges) * (np.arange(1, len(edges)) % 2)))
        for lane in tape.lanes:
            times = lane.edges[:-1].copy()
            for start, end in union(brief):
                if end - start < 2 * size:  # or half of an event would teach the other half
                    times[slice(*np.searchsorted(lane.edges[:-1], [start, end]))] = start
            yield (
                ((before + np.interp(times, edges, so_far)) / size).astype(int).clip(max=count - 1)
            )
        before += _watched(tape)


def _watched(tape: Tape, but: Spans = ()) -> float:
    span = min(one.edges[0] for one in tape.lanes), max(one.edges[-1] for one in tape.lanes)
    watched = difference(tape.watched, union(but))
    return sum(end - start for start, end in intersection(watched, [span]))
