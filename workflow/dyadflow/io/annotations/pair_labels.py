"""Tables of pair labels: who relates how to whom, and in which frames."""

from collections.abc import Iterator, Mapping
from itertools import chain, groupby
from math import ceil
from operator import attrgetter
from pathlib import Path

from dyadflow.core.events import BY_PAIR, Event, merge_events
from dyadflow.core.recordings import Recording
from dyadflow.core.sequences import Clock
from dyadflow.errors import DyadflowError, listed
from dyadflow.io.annotations.recordings import reader_of
from dyadflow.io.tables.cells import LAST_FRAME, is_unclear
from dyadflow.io.tables.columns import Columns
from dyadflow.io.tables.names import Spellings, column_name, identifier
from dyadflow.io.tables.rows import LATEST_HEADER_ROW, TABLE_SUFFIXES, read_grids, read_table

REQUIRED = ("sequence", "person_a", "person_b", "label")
DIRECTED = ("sequence", "actor", "recipient", "label")
SLACK = 0.05  # of a frame, by which a rounded time may be late


def is_pair_table(path: Path) -> bool:
    """Tell it from the files of events. Any other table is taken for one, and refused as such."""
    if not (path.suffix.lower() in TABLE_SUFFIXES and path.is_file()):
        return False
    try:
        headers = _headers(path)
        if any({"person_a", "person_b"} & names for names in headers):
            return True
        return any(set(DIRECTED) <= x and "path" not in x for x in headers) or not reader_of(path)
    except DyadflowError:
        return True


def has_directions(path: Path) -> bool:
    return any(
        "sequence" in names and {"actor", "recipient"} & names and "person_a" not in names
        for names in _headers(path)
    )


def _headers(path: Path) -> list[set[str]]:
    """Return each row that may be the header."""
    grids = read_grids(path, LATEST_HEADER_ROW)
    return [set(map(column_name, cells)) for grid in grids for cells in grid]


def read_pair_labels(
    path: Path, fps: float, notes: list[str] | None = None, clocks: Mapping[str, Clock] = {}
) -> list[Recording]:
    """Return a recording for each sequence and group, with its events by pair and then by start.

    Frames count at `fps`, unless their sequence has one of the `clocks`. An event's times are its
    frame numbers over that rate. Rows that continue one another become one event. The columns and
    rows that it does not use are named in `notes`.
    """
    required = DIRECTED if path.is_file() and has_directions(path) else REQUIRED
    rows, rates = read_table(path, required, notes), {}
    if not rows:
        raise DyadflowError(f"{path} lists no pairs.")
    columns = [*required, *(["group"] if any(row.get("group") for row in rows.values()) else [])]
    when = Columns(path, rows.values(), others=(*required, "group"), fps=fps)
    coded: dict[tuple[str, str], list[Event]] = {}
    faults, spellings = [], Spellings()
    for number, row in rows.items():
        causes = [f"the {column} is empty" for column in columns if not row[column]]
        group = spellings.of("group", row["group"], causes) if "group" in columns else ""
        label = spellings.of("label", row["label"], causes)
        sequence = spellings.of("sequence", identifier(row["sequence"]), causes)
        clock = clocks.get(sequence, Clock(fps))
        own = (Clock(fps) if when.counts_frames(role) else clock for role in ("start", "end"))
        frames, rates[sequence] = _frames(*when.times(row, causes), *own), clock.fps
        causes += [f"it holds no frame, at {clock.fps:g} fps"] if not (frames or causes) else []
        a, b = (identifier(row[column]) for column in required[1:3])
        causes += [f"{name!r} is no name" for name in (a, b) if is_unclear(name)]
        causes += [f"person {a} is paired with themself"] if a and a == b else []
        faults += [f"row {number}: {cause}" for cause in causes]
        a, b = (a, b) if required == DIRECTED else sorted([a, b])
        event = Event.of_pair(a, b, label, frames, clock.fps, origin=f"row {number}")
        coded.setdefault((sequence, group or sequence), []).append(event)
    recordings = [
        Recording(
            path,
            sequence,
            rates[sequence],
            tuple(sorted(merge_events(events, 0), key=BY_PAIR)),
            group=group,
        )
        for (sequence, group), events in sorted(coded.items())
    ]
    if faults := faults or list(_conflicts(recordings)):
        raise DyadflowError(listed(f"{path} has faults:", faults))
    when.note_ignored(notes)
    return recordings


def _frames(start: float | None, end: float | None, *clocks: Clock) -> range:
    """Return the frames whose times lie from `start` up to `end`, each by its own clock."""
    limits = zip((start, end), clocks, (-LAST_FRAME, LAST_FRAME + 1), strict=True)
    return range(
        *(
            furthest if time is None else ceil(time * clock.fps - SLACK) + clock.first_frame
            for time, clock, furthest in limits
        )
    )


def _by_people(event: Event) -> tuple[list[str], float]:
    return sorted([event.actor, event.recipient]), event.start


def _conflicts(recordings: list[Recording]) -> Iterator[str]:
    for _, of_sequence in groupby(recordings, attrgetter("name")):
        events = sorted(chain.from_iterable(one.events for one in of_sequence), key=_by_people)
        for (a, b), of_pair in groupby(events, lambda event: _by_people(event)[0]):
            last, *rest = of_pair
            for event in rest:
                if event.start < last.end:
                    yield (
                        f"{event.origin}: {a} and {b} have another label or group in those frames "
                        f"(from {last.origin}). Both start_frame and end_frame count as inside, "
                        "and labels that overlap need an events table"
                    )
                else:
                    last = event
