"""The events table: a row for each event, and for each stretch of time that was watched."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from pathlib import Path

from dyadflow.core.events import Event
from dyadflow.core.excerpts import LEAST_FPS, Box
from dyadflow.core.recordings import Recording
from dyadflow.core.spans import Span, difference, intersection, union
from dyadflow.io.annotations.codings import Coding, Reading, refuse_faults
from dyadflow.io.annotations.media import path_from
from dyadflow.io.annotations.totals import HEADERS as TOTALS_HEADERS
from dyadflow.io.tables.cells import is_unclear, number
from dyadflow.io.tables.columns import Columns, Row
from dyadflow.io.tables.headings import meaning_of
from dyadflow.io.tables.names import Spellings, folded, identifier
from dyadflow.io.tables.rows import read_table, write_csv

ALWAYS_WRITTEN = ("path", "start", "end", "label")
SCAN_COLUMNS = ("score", *Box._fields)
REVIEW_COLUMNS = ("watched_for", "picked_by", "was")
OPTIONAL = (*SCAN_COLUMNS, "actor", "recipient", "group", "fps", *REVIEW_COLUMNS)
DECISION = "decision"  # in the table that a review keeps, the rows of one decision share a number
NOT_TIMES = ("path", "label", DECISION, *(name for name in OPTIONAL if name not in Box._fields))
KINDS = ("label", "watched_for", "was")  # a row names its label in one of these, or in none
MODEL = "model"


@dataclass
class _Rows:
    """What the rows of one recording say."""

    events: list[Event] = field(default_factory=list)
    watched: list[Span] = field(default_factory=list)
    picked: list[Span] = field(default_factory=list)
    checks: list[Event] = field(default_factory=list)
    overruled: list[Event] = field(default_factory=list)
    group: str = ""
    fps: float | None = None

    def add(self, kind: str, event: Event) -> None:
        if kind == "was":
            self.overruled.append(replace(event, picked=False))
        else:
            (self.events if kind == "label" else self.checks).append(event)


def is_header(names: Sequence[str]) -> bool:
    if "label" not in names or any(set(header) <= set(names) for header in TOTALS_HEADERS):
        return False
    roles = {meaning.role for name in names if (meaning := meaning_of(name))}
    return "path" in names or {"start", "end"} <= roles


def read_event_table(path: Path, reading: Reading) -> list[Coding]:
    return codings_in_rows(path, read_table(path, ["label"], reading.notes), reading)


def codings_in_rows(source: Path, rows: Mapping[int, Row], reading: Reading) -> list[Coding]:
    """Return a coding for each recording, or refuse the rows with all their faults.

    Rows with no `path` column are of one recording, which is called as their file is.
    """
    columns = Columns(source, rows.values(), others=NOT_TIMES, cropped=True, points=True)
    has_paths = all("path" in row for row in rows.values())
    if has_paths:
        videos = reading.media.find(source, filter(None, (row["path"] for row in rows.values())))
    else:
        videos = {"": reading.media.find_namesake(source, source.stem)}
    recordings = {video: _Rows() for video in videos.values()}
    faults, spellings = [], Spellings()
    for row_number, row in rows.items():
        typed, origin = row.get("path", ""), f"row {row_number}"
        if typed not in videos or is_unclear(typed):
            faults.append(f"{origin}: the path is {typed or 'empty'}")
            continue
        causes: list[str] = []
        own = recordings[videos[typed]]
        _add_settings(own, row, spellings, causes)
        start, end = columns.times(row, causes)
        (kind, label), picked = _label(row, spellings, causes), _is_picked(row, causes)
        if not label:
            span = start or 0.0, inf if end is None else end
            (own.picked if picked else own.watched).append(span)
        elif start is not None and end is not None:
            score, box = _score(row, causes), columns.crop(row, causes)
            actor, recipient = (
                spellings.of("person", identifier(row[name]), causes) if row.get(name) else ""
                for name in ("actor", "recipient")
            )
            if reading.choice.labels_for(label):
                own.add(
                    kind, Event(start, end, label, score, box, actor, recipient, origin, picked)
                )
        elif not causes:
            causes.append("an event needs a start and an end. For a point, give one time as both")
        faults += [f"{origin}: {cause}" for cause in causes]
    refuse_faults(source, faults)
    columns.note_ignored(reading.notes)
    read = [_recording(path, own) for path, own in recordings.items()]
    is_bare = has_paths and all(one.watched is None for one in read)
    return [Coding(one, str(source), is_bare) for one in read]


def write_event_table(
    path: Path, recordings: Sequence[Recording], wanted: Collection[str] = ()
) -> None:
    columns, rows = table_of(recordings, lambda video: path_from(path.parent, video), wanted)
    write_csv(path, columns, rows)


def table_of(
    recordings: Sequence[Recording], name_of: Callable[[Path], str], wanted: Collection[str] = ()
) -> tuple[list[str], list[list[object]]]:
    """Return the columns that are needed or wanted, and the rows. An empty cell is None."""
    has_scores = "score" in wanted or any(
        event.score != 1 for one in recordings for event in one.events
    )
    rows = [row for one in recordings for row in _rows_of(one, name_of(one.path), has_scores)]
    return as_table(rows, wanted)


def as_table(
    rows: Sequence[Mapping[str, object]], wanted: Collection[str] = ()
) -> tuple[list[str], list[list[object]]]:
    used = {name for row in rows for name, cell in row.items() if cell is not None}
    needed = (name for name in (*OPTIONAL, DECISION) if name in used or name in wanted)
    columns = [*ALWAYS_WRITTEN, *needed]
    return columns, [[row.get(name) for name in columns] for row in rows]


def event_row(kind: str, event: Event, has_score: bool) -> dict[str, object]:
    """`kind` is the column that takes its label."""
    return {
        "start": round(float(event.start), 3),
        "end": round(float(event.end), 3),
        kind: event.label,
        "score": round(float(event.score), 6) if has_score else None,
        **(event.box._asdict() if event.box else {}),
        "actor": event.actor or None,
        "recipient": event.recipient or None,
        "picked_by": MODEL if event.picked else None,
    }


def watched_rows(recording: Recording) -> Iterator[dict[str, object]]:
    picked = intersection(recording.watched_spans, recording.picked)
    spans = sorted([*picked, *difference(recording.watched_spans, picked)])
    # With no such row and no check, everything would count as watched.
    for start, end in spans if spans or recording.checks else [(0.0, 0.0)]:
        yield {
            "start": round(float(start), 3) if start or end < inf else None,
            "end": round(float(end), 3) if end < inf else None,
            "picked_by": MODEL if (start, end) in picked else None,
        }


def _rows_of(recording: Recording, path: str, has_scores: bool) -> Iterator[dict[str, object]]:
    shared = {"path": path, "group": recording.group or None, "fps": recording.fps}
    kinds = zip(KINDS, (recording.events, recording.checks, recording.overruled), strict=True)
    rows = (event_row(kind, event, has_scores) for kind, events in kinds for event in events)
    return (shared | row for row in (*rows, *watched_rows(recording)))


def _label(row: Row, spellings: Spellings, causes: list[str]) -> tuple[str, str]:
    """Return the column in which the row names a label, and that label."""
    named = [(kind, spellings.of("label", row[kind], causes)) for kind in KINDS if row.get(kind)]
    if len(named) > 1:
        causes.append(f"{named[0][0]} and {named[1][0]} are both filled. Give each a row")
    return next(iter(named), ("label", ""))


def _is_picked(row: Row, causes: list[str]) -> bool:
    if (by := folded(row.get("picked_by", ""))) not in ("", MODEL):
        causes.append(f"picked_by is {row['picked_by']!r}, and must be {MODEL!r} or empty")
    return bool(by)


def _add_settings(own: _Rows, row: Row, spellings: Spellings, causes: list[str]) -> None:
    """Take the cells that are about the whole recording, and so need be in only one row."""
    if row.get("group"):
        group = spellings.of("group", identifier(row["group"]), causes)
        if own.group and group != own.group:
            causes.append(f"the group is {group!r}, but {own.group!r} for that recording above")
        own.group = own.group or group
    if row.get("fps"):
        fps = number(row, "fps", LEAST_FPS, causes)
        if own.fps and fps != own.fps:
            causes.append(f"the fps is {fps:g}, but {own.fps:g} for that recording above")
        own.fps = own.fps or fps


def _score(row: Row, causes: list[str]) -> float:
    score = number(row, "score", 0, causes) if row.get("score") else 1.0
    if score > 1:
        causes.append(f"the score {row['score']!r} is not from 0 to 1")
    return score


def _recording(path: Path, own: _Rows) -> Recording:
    unaided, picked = (union(s for s in one if s[0] < s[1]) for one in (own.watched, own.picked))
    # Whoever was led to some events has not thereby watched the rest.
    is_stated = own.watched or own.picked or own.checks or any(one.picked for one in own.events)
    return Recording(
        path,
        fps=own.fps,
        events=tuple(own.events),
        group=own.group,
        watched=union([*unaided, *picked]) if is_stated else None,
        checks=tuple(own.checks),
        picked=difference(picked, unaided),
        overruled=tuple(own.overruled),
    )
