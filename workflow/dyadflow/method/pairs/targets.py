"""What the coded events of a sequence say of each pair in each frame.

A row's *state* is all that the pair does there, each with its direction. The classifier takes each
state for a class. So labels may overlap, and who does what is learned with what is done.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dyadflow.core.arrays import Floats, Ints, Mask
from dyadflow.core.events import Event
from dyadflow.core.pairs import PairRows
from dyadflow.core.reviews import span_of
from dyadflow.core.spans import Spans, difference
from dyadflow.method.pairs.bouts import Bout, widened

THERE, BACK, EITHER = 1, -1, 0  # from the first of the two to the second, the reverse, or unknown
SHARES = {THERE: (1, 0), BACK: (0, 1), EITHER: (0.5, 0.5)}
UNKNOWN, NOTHING = -1, 0
# Nothing has a state for each range of distances. These shares of the events' rows lie within them.
RANGES = (0.3, 0.6, 0.9)
NOTHINGS = len(RANGES) + 1
RARE_OVERLAP = 0.03  # of a label's rows; less is taken for the slack in a coder's timing

State = frozenset[tuple[str, int]]


@dataclass(frozen=True, eq=False)
class PairTape:
    """Unbroken time of one sequence that training may look at."""

    rows: PairRows
    distance: Floats
    is_judged: Mask
    """Whether a search for events would look at each row."""
    features: Callable[[Ints], Iterator[Floats]]
    """Yields those of some rows, in parts, so that they need not fit in memory."""
    bouts: Sequence[Bout]
    watched: Spans
    group: str
    partly: Spans = ()
    """Watched time of which only the checks tell."""
    checks: Sequence[Event] = ()
    withheld: Sequence[Event] = ()
    """Events that go on into time that is tested. One half would teach the other."""

    @property
    def fully_watched(self) -> Spans:
        return difference(self.watched, self.partly)


class States:
    """`of_rows` has the number of each row's state, for each tape.

    If `nothing_counts`, a watched row without an event is in one of the first states, by its
    distance. The near ones are hard to tell from events, and would be lost among the far ones.
    """

    def __init__(self, tapes: Sequence[PairTape], nothing_counts: bool) -> None:
        self.nothing_counts = nothing_counts
        self._all: list[State] = [frozenset()] * NOTHINGS
        self._numbers: dict[State, int] = {}
        self.of_rows = [self._of_tape(tape) for tape in tapes]
        both = list(zip(tapes, self.of_rows, strict=True))
        if len(busy := np.concatenate([tape.distance[own >= NOTHINGS] for tape, own in both])):
            ranges = np.quantile(busy, RANGES)
            for tape, own in both:
                own[own == NOTHING] = np.searchsorted(ranges, tape.distance[own == NOTHING])
        self._forget_rare_overlaps()
        seen = np.unique(np.concatenate(self.of_rows))
        self.labels = sorted({x for n in seen[seen >= 0] for x, _ in self._all[n]})

    def reversed(self, numbers: Ints) -> Ints:
        """Return the same states, with the second person first."""
        table = [
            self._number(frozenset((x, -way) for x, way in one)) for one in self._all[NOTHINGS:]
        ]
        return np.array([*range(NOTHINGS), *table])[numbers]

    def members(self) -> Floats:
        """Return (states, labels, 2): how far each state is each label, there and back."""
        members = np.zeros((len(self._all), len(self.labels), 2))
        for number, state in enumerate(self._all):
            for label, way in (one for one in state if one[0] in self.labels):
                members[number, self.labels.index(label)] += SHARES[way]
        return np.asarray(members / members.sum(axis=2, keepdims=True).clip(1))

    def _number(self, state: State) -> int:
        if state not in self._numbers:
            self._numbers[state] = len(self._all)
            self._all.append(state)
        return self._numbers[state]

    def _of_tape(self, tape: PairTape) -> Ints:
        rows, is_watched = tape.rows, tape.rows.lie_in(tape.watched)
        states = np.full(len(rows), UNKNOWN, np.int32)
        if self.nothing_counts:
            states[rows.lie_in(tape.fully_watched)] = NOTHING
            for check in tape.checks:
                states[rows.during(*span_of(check), check)] = NOTHING
        for event, is_directed in tape.bouts:
            is_first = rows.number[event.actor] < rows.number[event.recipient]
            done = event.label, (THERE if is_first else BACK) if is_directed else EITHER
            before = states[own := rows.of(widened(event) if self.nothing_counts else event)]
            for number in np.unique(before).tolist():
                states[own[before == number]] = self._number(self._all[max(number, 0)] | {done})
        for event in tape.withheld:
            states[rows.of(event)] = UNKNOWN
        return np.where(is_watched, states, UNKNOWN)

    def _forget_rare_overlaps(self) -> None:
        known = np.concatenate([own[own >= 0] for own in self.of_rows])
        counts = np.bincount(known, minlength=len(self._all)).tolist()
        of_label: dict[str, int] = {}
        for state, count in zip(self._all, counts, strict=True):
            of_label |= {label: of_label.get(label, 0) + count for label, _ in state}
        rare = [
            number
            for number, state in enumerate(self._all)
            if len(state) > 1 and counts[number] < RARE_OVERLAP * min(of_label[x] for x, _ in state)
        ]
        for own in self.of_rows:
            own[np.isin(own, rare)] = UNKNOWN
