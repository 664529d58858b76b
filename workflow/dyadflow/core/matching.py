"""Which of the events that were found are which of the true ones."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf

from dyadflow.core.events import Event
from dyadflow.core.recordings import Recording
from dyadflow.core.roles import names_pair, people_of
from dyadflow.core.spans import intersection, within

LEAST_OVERLAP = 0.5  # of the time that either of two events takes up
LEAST_RESEMBLANCE = 0.2  # the same, for two mistakes to be one
TOLERANCE = 0.5  # seconds
ROUNDING = 1e-9

Candidates = list[list[tuple[float, int]]]


@dataclass(frozen=True)
class MatchCounts:
    """Counts of events. Those of several recordings can be added."""

    matched: int = 0
    found: int = 0
    true: int = 0

    def __add__(self, other: "MatchCounts") -> "MatchCounts":
        return MatchCounts(
            self.matched + other.matched, self.found + other.found, self.true + other.true
        )

    @property
    def precision(self) -> float:
        return self.matched / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.matched / max(self.true, 1)

    @property
    def f1(self) -> float:
        return 2 * self.matched / max(self.found + self.true, 1)


def count_matches(found: Sequence[Event], truth: Sequence[Event]) -> MatchCounts:
    return MatchCounts(len(match_events(found, truth)), len(found), len(truth))


def match_events(
    found: Sequence[Event],
    truth: Sequence[Event],
    least_overlap: float = LEAST_OVERLAP,
    tolerance: float = TOLERANCE,
) -> list[tuple[Event, Event]]:
    """Pair as many as possible of one recording's found events with true ones, each at most once.

    A pair has one label, no boxes that lie apart and no people that differ. It overlaps in time by
    `least_overlap` of its union. If either event is shorter than `tolerance`, it is enough that
    their starts and their ends are that close. Where there is a choice, the surest are matched.
    """
    options = candidates(found, truth, least_overlap, tolerance)
    return [(found[i], truth[j]) for i, j in assign(found, options, least_overlap)]


def mistakes_in(
    found: Recording, truth: Recording, directed: Collection[str] = ()
) -> list[tuple[Event | None, Event | None]]:
    """Return the true and the found events that have no match, in order, as pairs.

    Two are one pair if they share much of their time, as with a wrong label or a wrong end. So are
    two that match but have their actors swapped, if their label is one of the `directed`.
    """
    watched = intersection(found.watched_spans, truth.watched_spans)
    these, those = (
        [e for e in r.events if within(watched, e.start, e.end)] for r in (found, truth)
    )
    pairs: list[tuple[Event | None, Event | None]] = []
    rounds = (LEAST_OVERLAP, True), (LEAST_RESEMBLANCE, True), (LEAST_RESEMBLANCE, False)
    for least, by_label in rounds:
        a, b = ([e if by_label else replace(e, label="") for e in own] for own in (these, those))
        matches = dict(assign(a, candidates(a, b, least, TOLERANCE), least))
        pairs += [
            (those[j], these[i])
            for i, j in matches.items()
            if least < LEAST_OVERLAP
            or (these[i].label in directed and _is_reversed(these[i], those[j]))
        ]
        taken = set(matches.values())
        these = [event for i, event in enumerate(these) if i not in matches]
        those = [event for j, event in enumerate(those) if j not in taken]
    pairs += [*((event, None) for event in those), *((None, event) for event in these)]
    return sorted(pairs, key=lambda pair: min(event.start for event in pair if event))


def _is_reversed(a: Event, b: Event) -> bool:
    return names_pair(a) and (a.actor, a.recipient) == (b.recipient, b.actor)


def candidates(
    found: Sequence[Event], truth: Sequence[Event], least_overlap: float, tolerance: float
) -> Candidates:
    """Return for each found event the overlaps and indices of true ones, from the best down."""
    index, options = _Index(truth), []
    for event in found:
        # A true event that starts further off cannot overlap enough.
        reach = max((event.end - event.start) * (1 / least_overlap - 1), tolerance) + 1e-6
        # Direction only settles a tie, as when two people do the same to each other at once.
        near = [
            (overlap, -abs(truth[j].start - event.start), truth[j].actor == event.actor, j)
            for j in index.near(event, reach)
            if (overlap := _overlap(event, truth[j], tolerance)) >= least_overlap
            if may_be_one(event, truth[j])
        ]
        options.append([(overlap, j) for overlap, *_, j in sorted(near, reverse=True)])
    return options


class _Index:
    """Finds events by label, people and start, so that a crowd's other pairs cost nothing."""

    def __init__(self, events: Sequence[Event]) -> None:
        # The second part of a key is all the people of its events, one of them, or None for any.
        self._rows: dict[tuple[str, object], list[tuple[float, int]]] = defaultdict(list)
        for index, event in sorted(enumerate(events), key=lambda one: one[1].start):
            people = people_of(event)
            for key in (people, *people, None):
                self._rows[event.label, key].append((event.start, index))

    def near(self, event: Event, reach: float) -> Iterator[int]:
        """Yield the indices of those that start within `reach`, and may be of the same people."""
        keys: list[object] = [None]
        if len(people := people_of(event)) == 2:
            keys = [people, *(frozenset([name]) for name in people), frozenset()]
        elif people:
            keys = [*people, frozenset()]
        for key in keys:
            rows = self._rows.get((event.label, key), ())
            first = bisect_left(rows, (event.start - reach, -1))
            last = bisect_right(rows, (event.start + reach, inf))
            yield from (index for _, index in rows[first:last])


def assign(
    found: Sequence[Event], options: Candidates, least_overlap: float
) -> list[tuple[int, int]]:
    """Return the indices of a maximum bipartite matching, which is built by augmenting paths."""
    allowed = {
        i: [j for overlap, j in own if overlap >= least_overlap]
        for i, own in enumerate(options)
        if own and own[0][0] >= least_overlap
    }
    partner: dict[int, int] = {}  # of a found event
    holder: dict[int, int] = {}  # of a true one
    for newcomer in sorted(allowed, key=lambda i: (-found[i].score, -options[i][0][0])):
        wanted_by: dict[int, int] = {}
        queue, free = [newcomer], None
        for i in queue:  # which grows meanwhile
            fresh = [j for j in allowed[i] if j not in wanted_by]
            wanted_by |= dict.fromkeys(fresh, i)
            if (free := next((j for j in fresh if j not in holder), None)) is not None:
                break
            queue += [holder[j] for j in fresh]
        while free is not None:
            i = holder[free] = wanted_by[free]
            partner[i], free = free, partner.get(i)
    return sorted(partner.items())


def _overlap(a: Event, b: Event, tolerance: float) -> float:
    """Return the intersection over the union, or 1 for brief events that are close enough."""
    apart = max(abs(a.start - b.start), abs(a.end - b.end))
    is_brief = min(a.end - a.start, b.end - b.start) < tolerance - ROUNDING
    if apart <= tolerance * is_brief + ROUNDING:
        return 1.0
    shared = min(a.end, b.end) - max(a.start, b.start)
    return shared / (max(a.end, b.end) - min(a.start, b.start)) + ROUNDING


def may_be_one(a: Event, b: Event) -> bool:
    """Tell that neither their boxes nor their people set two events apart."""
    these, those = people_of(a), people_of(b)
    in_one_place = not (a.box and b.box) or a.box.overlaps(b.box)
    return in_one_place and (these <= those or those <= these)
