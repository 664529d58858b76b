"""Some pairs in some frames of a sequence, with a quick way to those of an event."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dyadflow.core.arrays import Floats, Ints, Mask
from dyadflow.core.events import Event
from dyadflow.core.sequences import Clock
from dyadflow.core.spans import Spans

FRAMES = 2**33  # more than a sequence has


@dataclass(frozen=True, eq=False)
class PairRows:
    """A row is a pair in a frame. `a` and `b` are indices into `names`, the lesser first."""

    names: Sequence[str]
    clock: Clock
    a: Ints
    b: Ints
    frame: Ints

    def __len__(self) -> int:
        return len(self.frame)

    def __getitem__(self, rows: Ints | Mask) -> "PairRows":
        return PairRows(self.names, self.clock, self.a[rows], self.b[rows], self.frame[rows])

    @cached_property
    def number(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    @cached_property
    def pair(self) -> Ints:
        """A number for each row's pair."""
        return self.a.astype(np.int64) * len(self.names) + self.b

    def of(self, event: Event) -> Ints:
        """Return the rows of the event's two people in its time."""
        a, b = sorted(self.number[name] for name in (event.actor, event.recipient))
        (order, keys), frames = self._by_pair, self.clock.frames(event.start, event.end)
        own = (a * len(self.names) + b) * FRAMES
        return order[slice(*np.searchsorted(keys, [own + frames.start, own + frames.stop]))]

    def during(self, start: float, end: float, event: Event) -> Ints:
        """Return the rows in that time of all pairs that hold whomever the event names."""
        (order, frames), wanted = self._by_frame, self.clock.frames(start, end)
        rows = order[slice(*np.searchsorted(frames, [wanted.start, wanted.stop]))]
        for person in (self.number[name] for name in (event.actor, event.recipient) if name):
            rows = rows[(self.a[rows] == person) | (self.b[rows] == person)]
        return rows

    def lie_in(self, spans: Spans) -> Mask:
        middles = self.clock.seconds(self.frame + 0.5)
        return np.asarray(np.searchsorted(np.ravel(spans), middles) % 2 == 1)

    @cached_property
    def _by_pair(self) -> tuple[Ints, Ints]:
        order = np.argsort(keys := self.pair * FRAMES + self.frame)
        return order, keys[order]

    @cached_property
    def _by_frame(self) -> tuple[Ints, Ints]:
        return (order := np.argsort(self.frame, kind="stable")), self.frame[order].astype(np.int64)


def with_rows(rows: Ints, parts: Iterable[Floats]) -> Iterator[tuple[Ints, Floats]]:
    """Yield each part of some rows' features with the rows that it is of."""
    for part in parts:
        yield rows[: len(part)], part
        rows = rows[len(part) :]
