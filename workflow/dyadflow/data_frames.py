"""The public functions that read, write, find and score events as pandas data frames."""

import logging
from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from dyadflow.comparison import compare
from dyadflow.core.events import EventRules
from dyadflow.core.excerpts import WHOLE, Excerpt, Footage
from dyadflow.core.matching import TOLERANCE
from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import is_picked
from dyadflow.core.roles import PAIR_FIGURES
from dyadflow.core.times import as_seconds
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.codings import Choice, Coding, Reading
from dyadflow.io.annotations.event_tables import SCAN_COLUMNS, codings_in_rows, table_of
from dyadflow.io.annotations.media import MediaFinder
from dyadflow.io.annotations.merging import merged
from dyadflow.io.annotations.recordings import (
    Paths,
    as_paths,
    read_codings,
    read_recordings,
    write_recordings,
)
from dyadflow.io.tables.names import column_name

ALL_LABELS = "(all)"
FRAME = Path("the data frame")  # its paths start from the working folder


def read_events(
    sources: Paths,
    *,
    media: Paths = (),
    labels: Collection[str] | None = None,
    tiers: Collection[str] | None = None,
    observations: Collection[str] | None = None,
    player: int = 1,
) -> pd.DataFrame:
    """Return the events table of a CSV, BORIS or ELAN file, a folder of them, or a list.

    Rows with no label say which time was watched. The videos need not be there, and `media` names
    folders in which to look for them.
    """
    notes: list[str] = []
    recordings = read_recordings(
        sources, media, labels, tiers, False, observations=observations, player=player, notes=notes
    )
    _tell(notes)
    return _events_table(recordings)


def write_events(path: str | PathLike[str], events: pd.DataFrame) -> list[Path]:
    """Write an events table as .csv, .eaf or .boris, and return the files that were written."""
    if "path" not in events:
        raise DyadflowError("The data frame has no column path, to name each event's recording.")
    notes: list[str] = []
    recordings = merged(_codings(events, (), Choice(), notes), notes)
    files = write_recordings(Path(path), recordings)
    if Path(path).suffix.lower() != ".csv" and any(r.checks or is_picked(r) for r in recordings):
        notes.append(
            f"{path} cannot say which events a model picked, or what was rejected. To learn from "
            "a review or to score with it, keep it as a .csv file."
        )
    _tell(notes)
    return files


def score(
    found: "pd.DataFrame | Paths",
    truth: "pd.DataFrame | Paths",
    *,
    media: Paths = (),
    labels: Collection[str] | None = None,
    tolerance: float = TOLERANCE,
) -> pd.DataFrame:
    """Return how well two sets of events agree, with a row for each label and the row `(all)`.

    Either is an events table, or what `read_events` takes. The result's `attrs["metrics"]` holds
    all that `dyadflow score --output` writes.
    """
    notes: list[str] = []
    choice = Choice(labels)
    sides = [_codings(side, media, choice, notes) for side in (found, truth)]
    choice.refuse_unknown_labels()
    figures = compare(sides[0], sides[1], as_seconds("tolerance", tolerance), notes)
    _tell(figures["notes"])
    return agreement_table(figures)


def scan(
    model: Any,
    inputs: Paths,
    *,
    people: Paths = (),
    excerpt: Excerpt = WHOLE,
    rules: EventRules = EventRules(),  # noqa: B008
) -> pd.DataFrame:
    """Return the events table of what a model, or a model.pkl, finds in videos and folders.

    `people` are their tracks. A model of tracks alone takes those as its `inputs` too.

    A recording that cannot be read is left out, with a warning, and `attrs["left_out"]` lists the
    causes. If none can be read, that raises `DyadflowError`.
    """
    from dyadflow.inference import batches  # the other functions need no video library

    if isinstance(model, str | PathLike):
        model = batches.load_scanner(Path(model))
    scanner = batches.as_scanner(model, "The first argument")
    scanner.background_labels(rules.background)  # an unknown one is no fault of any recording
    faults: list[str] = []
    recordings, assumed = [], list[str]()
    with batches.prepared(scanner, as_paths(inputs), as_paths(people), faults, assumed) as ready:
        _tell(assumed)
        for video in ready[1]:
            try:
                scanned = batches.scan_recording(ready[0], Footage(video, excerpt), rules)
            except DyadflowError as fault:
                faults.append(batches.named(video, fault))
            else:
                recordings.append(scanned.recording)
                _tell(scanned.notes)
    if not recordings:
        raise batches.refusal(faults)
    _tell([f"Left out: {fault}" for fault in faults])
    table = _events_table(recordings, SCAN_COLUMNS)
    table.attrs["left_out"] = faults
    return table


def agreement_table(figures: dict[str, Any]) -> pd.DataFrame:
    keys = list(figures)
    names = keys[keys.index("event_f1") : keys.index("found_seconds") + 1]
    absent = {key for key in PAIR_FIGURES if figures.get(key) is None}
    names = [name for name in names if name.removesuffix("_interval") not in absent]
    rows = {x: own for x, own in figures["per_class"].items() if "event_f1" in own}
    rows[ALL_LABELS] = figures
    table = pd.DataFrame([_flat(row, names) for row in rows.values()], pd.Index(rows, name="label"))
    table.attrs["metrics"] = figures
    return table


def _events_table(recordings: Sequence[Recording], wanted: Sequence[str] = ()) -> pd.DataFrame:
    columns, rows = table_of(recordings, Path.as_posix, wanted)
    numbers = dict.fromkeys(("start", "end", *wanted), float)
    return pd.DataFrame(rows, columns=columns).astype(numbers)


def _codings(
    events: "pd.DataFrame | Paths", media: Paths, choice: Choice, notes: list[str]
) -> list[list[Coding]]:
    if not isinstance(events, pd.DataFrame):
        return read_codings(events, media, choice, False, notes)
    cells = events.astype("string").fillna("").rename(columns=lambda name: column_name(str(name)))
    if "label" not in cells:
        raise DyadflowError("The data frame has no column label.")
    rows = dict(enumerate(cells.to_dict("records")))
    return [codings_in_rows(FRAME, rows, Reading(choice, MediaFinder(as_paths(media)), notes))]


def _flat(figures: dict[str, Any], names: Sequence[str]) -> dict[str, float]:
    row: dict[str, float | None] = {}
    for name in names:
        if name.endswith("_interval"):
            ends = (name.replace("interval", end) for end in ("low", "high"))
            row |= dict(zip(ends, figures[name] or (None, None), strict=True))
        else:
            row[name] = figures[name]
    return {name: float("nan") if value is None else value for name, value in row.items()}


def _tell(notes: Sequence[str]) -> None:
    for note in notes:
        logging.getLogger("dyadflow").warning(note)
