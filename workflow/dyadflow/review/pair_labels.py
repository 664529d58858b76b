"""A table of pair labels as coded events, which a review's decisions can then correct."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations

from dyadflow.core.recordings import Recording
from dyadflow.core.roles import people_of
from dyadflow.core.spans import Span, difference, outside, union
from dyadflow.datasets.sequences import extend
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.people import PEOPLE
from dyadflow.review.people import Followed


def as_events(
    labelled: Recording, followed: Followed | None, background: Collection[str], some_label: str
) -> Recording:
    """With `followed`, nothing is known of a pair without a label. Without, it does nothing.

    Time in which such a pair is there is not watched. Each label in it is a check of its own pair,
    and one of the `background` becomes a check that `some_label` does not happen.
    """
    events = tuple(one for one in labelled.events if one.label not in background)
    unknown = union(_unlabelled(labelled, followed)) if followed else ()
    watched = difference(labelled.watched_spans, unknown)
    checks = tuple(
        replace(one, label=some_label) if one.label in background else one
        for one in labelled.events
        if outside(watched, one.start, one.end)
    )
    return replace(labelled, events=events, checks=checks, watched=watched, ethogram=frozenset())


def _unlabelled(labelled: Recording, followed: Followed) -> Iterator[Span]:
    there, clock = dict[str, range](), followed.clock
    with hdf5.opened(followed.placed, PEOPLE) as file:
        node = hdf5.named_nodes(file)[followed.tracked.name]
        for rows in node["frame"].iter_chunks():
            extend(there, list(followed.tracked.people), node["person"][rows], node["frame"][rows])
    known: dict[frozenset[str], list[Span]] = {}
    for event in labelled.events:
        # In frames, since a table's times are rounded.
        frames = clock.frames(event.start, event.end)
        known.setdefault(people_of(event), []).append((frames.start, frames.stop))
    for pair in combinations(there, 2):
        first, stop = max(there[x].start for x in pair), min(there[x].stop for x in pair)
        if first < stop:
            for start, end in outside(union(known.get(frozenset(pair), [])), first, stop):
                yield round(clock.seconds(start), 3), round(clock.seconds(end), 3)
