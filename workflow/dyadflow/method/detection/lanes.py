"""Sum a view's codes in slices of time, and follow each place from view to view in a lane.

A lane is a series of steps. Each is one slice, except that a long stillness is a single step. The
motion before and after a stillness is thus near to it, however long people hold a pose.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import groupby
from math import ceil
from typing import NamedTuple

import numpy as np

from dyadflow.core.arrays import Floats, Ints, rounded
from dyadflow.core.chunks import Segment, Slices
from dyadflow.core.excerpts import Box
from dyadflow.core.features import Descriptors
from dyadflow.method.coding.encoder import Encoder
from dyadflow.method.coding.signals import places, signals
from dyadflow.method.detection.owners import NOBODY, owners_in, seconds_in

RATE = 3  # slices a second
LEAST_TRACKS = 4  # in a slice; with fewer it is still
STILL_STEPS = 2  # slices at each end of a stillness stay steps of their own
MOST_LANES = 5


class Step(NamedTuple):
    lane: int
    start: float
    end: float
    tracks: int
    box: Box | None
    """Of the lane's latest view."""
    sums: Floats | None = None
    """(channels, features), or None if it is still."""
    embedding: Floats | None = None
    """(entries,), if it moves and there is a network."""
    who: tuple[str, str] = ("", "")
    """If its lane follows a pair."""
    is_last: bool = False
    """Whether its lane is known to end with it."""

    @property
    def bare(self) -> "Step":
        """Without its arrays."""
        return self._replace(sums=None, embedding=None)


class SliceEncoder(Encoder):
    @property
    def size(self) -> int:
        """How many features a slice has."""
        return sum(self.blocks[channel] for channel in self.dictionaries)

    def slices(self, view: Descriptors, segment: Segment, times: Floats) -> Slices:
        """`times` are those of the view's working frames."""
        count = max(ceil((segment.end - segment.start) * RATE - 1e-6), 1)
        seconds = seconds_in(view, segment, times)
        person, people = np.zeros(len(view), int), 2 if segment.pair else 1
        if segment.pair:
            person = owners_in(view, segment, times)
            is_theirs = person != NOBODY
            view, seconds, person = view[is_theirs], seconds[is_theirs], person[is_theirs]
        slices = np.floor(seconds * RATE + 1e-6).astype(int)
        inside = (slices >= 0) & (slices < count)
        owners = (slices * people + person)[inside]
        place, pooled = places(view, self.dictionary.local_place)[inside], []
        for name, one in self.dictionaries.items():
            own = view.channels[name][inside]
            points = signals(own, place, one.mean, one.whitening, self.dictionary)
            sums = self._pool(points, owners, one.atoms)
            pooled.append(np.pad(sums, [(0, count * people - len(sums)), (0, 0)]))
        flat = rounded(np.hstack(pooled).reshape(count, -1).T, axis=0).T
        sums = flat.reshape(count, people * len(pooled), -1)
        return Slices(segment, sums, np.bincount(slices[inside], minlength=count), view.detail.fps)


@dataclass
class _Lane:
    number: int
    reached: float
    box: Box | None = None

    def still_until(self, end: float) -> Iterator[Step]:
        count = round((end - self.reached) * RATE)
        inner = [n for n in range(1, STILL_STEPS + 1) if n < count]
        inner += [n for n in range(count - STILL_STEPS, count) if n > STILL_STEPS]
        for edge in [*(self.reached + n / RATE for n in inner), end] if count > 0 else []:
            yield Step(self.number, self.reached, edge, 0, self.box)
            self.reached = edge

    def through(self, view: Slices) -> Iterator[Step]:
        first, last, box, _ = view.segment
        for index in np.flatnonzero(view.tracks >= LEAST_TRACKS).tolist():
            yield from self.still_until(first + index / RATE)
            start, self.reached = self.reached, min(first + (index + 1) / RATE, last)
            self.box, tracks = box, int(view.tracks[index])
            seen = view.embedding_of(index)
            yield Step(self.number, start, self.reached, tracks, box, view.sums[index], seen)


def steps_of(views: Iterable[Slices], start: float, end: Callable[[], float]) -> Iterator[Step]:
    """Yield each lane's steps in order, from `start` to the `end` that is known after the views."""
    lanes = [_Lane(0, start)]
    moving = (view for view in views if view.tracks.max() >= LEAST_TRACKS)
    for first, together in groupby(moving, lambda view: view.segment.start):
        free = list(lanes)
        for view in together:
            lane = _lane_for(view.segment.box, free, may_add=len(lanes) < MOST_LANES)
            if lane:
                free.remove(lane)
            else:
                lanes.append(lane := _Lane(len(lanes), first))
            yield from lane.through(view)
    for lane in lanes:
        yield from lane.still_until(end())


def _lane_for(box: Box, free: Sequence[_Lane], may_add: bool) -> _Lane | None:
    """Choose the lane that was here last, or else none, or else the one longest idle."""
    if here := [lane for lane in free if not lane.box or lane.box.overlaps(box)]:
        return max(here, key=lambda lane: (round(lane.reached), _shared(lane.box or box, box)))
    return None if may_add else min(free, key=lambda lane: lane.reached)


def _shared(a: Box, b: Box) -> float:
    whole = a.joined(b)
    width, height = a.width + b.width - whole.width, a.height + b.height - whole.height
    return width * height / (whole.width * whole.height)


@dataclass(frozen=True)
class Lane:
    """The steps of one lane, without their codes."""

    edges: Floats
    """(steps + 1,) seconds."""
    tracks: Ints
    boxes: list[Box | None]
    who: tuple[str, str] = ("", "")

    @classmethod
    def all_of(cls, steps: Iterable[Step]) -> list["Lane"]:
        """Return them by their numbers."""
        own: dict[int, list[Step]] = {}
        for step in steps:
            own.setdefault(step.lane, []).append(step.bare)
        return [
            cls(
                np.array([*(step.start for step in own[lane]), own[lane][-1].end]),
                np.array([step.tracks for step in own[lane]]),
                [step.box for step in own[lane]],
                own[lane][0].who,
            )
            for lane in sorted(own)
        ]

    def __len__(self) -> int:
        return len(self.tracks)

    @cached_property
    def middles(self) -> Floats:
        return (self.edges[1:] + self.edges[:-1]) / 2

    def covered(self, start: float, end: float) -> tuple[slice, Floats]:
        """Return the steps that a stretch of time touches, and the share of each that it covers."""
        first = max(int(np.searchsorted(self.edges, start, "right")) - 1, 0)
        edges = self.edges[first : int(np.searchsorted(self.edges, end)) + 1]
        shares = np.diff(edges.clip(start, end)) / np.diff(edges)
        return slice(first, first + len(shares)), shares

    def box_of(self, steps: slice) -> Box | None:
        """Return the box that holds the views of these steps."""
        boxes = set(filter(None, self.boxes[steps]))
        return reduce(Box.joined, boxes) if boxes else None
