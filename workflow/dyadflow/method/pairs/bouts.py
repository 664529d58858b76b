"""Which two people a coded event is about, where the coder has named one of them or neither."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dyadflow.core.arrays import Floats
from dyadflow.core.events import Event
from dyadflow.core.pairs import PairRows

SHORTEST = 0.3  # seconds, to which a point is widened


class Bout(NamedTuple):
    event: Event
    """With both of its people."""
    is_directed: bool
    """Whether the actor is known to be the one who does it."""


def widened(event: Event) -> Event:
    margin = SHORTEST / 2 if event.end - event.start < SHORTEST / 3 else 0
    return replace(event, start=event.start - margin, end=event.end + margin)


def bouts_of(events: Iterable[Event], rows: PairRows, distance: Floats) -> Iterator[Bout]:
    """Yield those whose people are found. Who is not named is taken to be whoever is nearest."""
    for event in events:
        if event.actor and event.recipient:
            yield Bout(event, True)
            continue
        wide = widened(event)
        if not len(own := rows.during(wide.start, wide.end, event)):
            continue
        # A sum, so that a pair who are there throughout beat one who only brush past.
        _, firsts, pair = np.unique(rows.pair[own], return_index=True, return_inverse=True)
        row = own[firsts[np.bincount(pair, 1 / (1 + distance[own] ** 2)).argmax()]]
        a, b = rows.names[rows.a[row]], rows.names[rows.b[row]]
        if event.actor == b or event.recipient == a:
            a, b = b, a
        yield Bout(replace(event, actor=a, recipient=b), bool(event.actor or event.recipient))
