"""The output table. It is all that a review keeps, so the same command carries on from it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from dyadflow.core.events import Event
from dyadflow.core.recordings import Recording
from dyadflow.core.spans import Spans, outside
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.codings import Choice, Reading
from dyadflow.io.annotations.event_tables import (
    ALWAYS_WRITTEN,
    DECISION,
    OPTIONAL,
    REVIEW_COLUMNS,
    as_table,
    codings_in_rows,
    event_row,
    watched_rows,
)
from dyadflow.io.annotations.media import MediaFinder, path_from
from dyadflow.io.tables.rows import column_names, read_table, write_csv
from dyadflow.review.items import ADDED, Decision, id_of, identity

OWN_COLUMNS = (*REVIEW_COLUMNS, DECISION)


@dataclass(frozen=True)
class Ledger:
    recordings: dict[Path, Recording] = field(default_factory=dict)
    """Each with the stretches that were watched whole, and with no events."""
    decisions: dict[str, Decision] = field(default_factory=dict)
    """By the ids of their items."""

    def watched(self, video: Path) -> Spans:
        return self.recordings[video].watched_spans if video in self.recordings else ()


def read_ledger(path: Path, media: MediaFinder) -> Ledger:
    """Refuse a table that is not a review's, or that has more than a review would write again."""
    ledger = Ledger()
    if not stamp_of(path):
        return ledger
    _check_columns(path)
    rows = read_table(path, ["label"])
    numbers = {f"row {number}": row[DECISION] for number, row in rows.items()}
    decisions: list[tuple[str, Decision]] = []
    for recording, *_ in codings_in_rows(path, rows, Reading(Choice(), media, [])):
        video = recording.path.resolve()
        bare = replace(recording, events=(), checks=(), overruled=())
        ledger.recordings[video] = replace(bare, watched=recording.watched or ())
        decisions += _decisions(video, recording, numbers)
    for _, one in sorted(decisions, key=lambda pair: (len(pair[0]), pair[0])):  # as they were made
        if one.proposal and id_of(one.video, one.proposal) not in ledger.decisions:
            ledger.decisions[id_of(one.video, one.proposal)] = one
        elif own := one.event or one.was:
            ledger.decisions[ADDED + id_of(one.video, own)] = replace(one, proposal=None)
    return ledger


def write_ledger(path: Path, ledger: Ledger) -> None:
    """Return only once it is on the disk."""
    by_video: dict[Path, list[tuple[int, Decision]]] = defaultdict(list)
    for number, decision in enumerate(ledger.decisions.values(), start=1):
        by_video[decision.video].append((number, decision))
    rows: list[dict[str, object]] = []
    for video, recording in ledger.recordings.items():
        own = [row for number, one in by_video[video] for row in _rows(number, one, recording)]
        # With no row that says what was watched, all of the recording would count as that.
        if recording.watched or (own and not any(row.get("watched_for") for row in own)):
            own += watched_rows(recording)
        shared = {"group": recording.group or None, "fps": recording.fps}
        name = path_from(path.parent, recording.path) if own else ""
        rows += [{"path": name, **shared, **row} for row in own]
    write_csv(path, *as_table(rows, OWN_COLUMNS), durable=True)


def stamp_of(path: Path) -> tuple[int, int] | None:
    """Return what changes when another program saves the file, unless it is absent or empty."""
    status = path.stat() if path.exists() else None
    return (status.st_mtime_ns, status.st_size) if status and status.st_size else None


def _check_columns(path: Path) -> None:
    try:
        names = column_names(path, ("path", "label", DECISION))
    except DyadflowError as fault:
        raise DyadflowError(
            f"{path} is there already, and cannot be read as the table of a review, so it will not "
            f"be written over. Name another output. ({fault})"
        ) from None
    if foreign := [name for name in names if name not in (*ALWAYS_WRITTEN, *OPTIONAL, DECISION)]:
        raise DyadflowError(
            f"{path} has the column {foreign[0]}, which a review would not keep. Take it out, or "
            "name another output."
        )


def _rows(number: int, decision: Decision, recording: Recording) -> Iterator[dict[str, object]]:
    proposal, event, picked = decision.proposal, decision.event, decision.picked
    for kind, one in ("label", event), ("watched_for", proposal), ("was", decision.was):
        if one:
            yield event_row(kind, replace(one, picked=picked), one.score != 1) | {DECISION: number}
    is_as_proposed = event and proposal and identity(proposal) == identity(event)
    if event and not is_as_proposed and outside(recording.watched or (), event.start, event.end):
        yield event_row("watched_for", replace(event, picked=picked), has_score=False)


def _decisions(
    video: Path, recording: Recording, numbers: dict[str, str]
) -> Iterator[tuple[str, Decision]]:
    """Rows belong together by their numbers. Any that a person has added or copied stand alone."""
    events = set(map(identity, recording.events))
    checks = [one for one in recording.checks if numbers[one.origin] or identity(one) not in events]
    linked: dict[str, dict[str, Event]] = defaultdict(dict)
    rows = {"proposal": checks, "event": recording.events, "was": recording.overruled}
    for part, own in rows.items():
        for one in own:
            number = numbers[one.origin]
            linked[number if number and part not in linked[number] else one.origin][part] = one
    for number, parts in linked.items():
        picked = "was" in parts or any(one.picked for one in parts.values())
        plain = {part: replace(one, picked=False) for part, one in parts.items()}
        proposal, event, was = map(plain.get, rows)
        yield number, Decision(video, proposal, event, picked, was)
