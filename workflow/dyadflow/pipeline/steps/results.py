"""The step that gathers an experiment's files from the cache into the folder where people look."""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from dyadflow.core.events import BY_TIME
from dyadflow.core.recordings import Clip, Recording
from dyadflow.core.reviews import blind
from dyadflow.core.spans import union
from dyadflow.io.annotations.event_tables import SCAN_COLUMNS
from dyadflow.io.annotations.recordings import write_recordings
from dyadflow.io.annotations.totals import write_totals
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.clip_index import CLIP_INDEX, write_clip_index
from dyadflow.io.artifacts.curves import curves_beside, write_curves
from dyadflow.io.artifacts.links import write_links
from dyadflow.io.artifacts.metrics import read_metrics, write_metrics
from dyadflow.io.artifacts.people import PEOPLE, read_notes
from dyadflow.io.artifacts.predictions import read_predictions, write_predictions_csv
from dyadflow.io.artifacts.scans import read_found
from dyadflow.io.atomic import atomic, write_text
from dyadflow.io.results import (
    ASSUMED,
    CODED,
    CONFIG,
    HELD_OUT,
    METRICS,
    PEOPLE_FILE,
    PREDICTED,
    REPORT,
    SCANNED,
    SCANNED_TOTALS,
)
from dyadflow.viz.report.page import render_recordings_report, render_report


def publish(
    folder: Path,
    samples: Sequence[Clip],
    predictions: str | None,
    left_out: Sequence[Mapping[str, str]],
    notes: Sequence[str],
    **others: Any,
) -> None:
    _gather(folder, left_out, **others)
    table = _with_predictions(folder, predictions)
    tested = [] if table is None else zip(table["clip"], table["model"], strict=True)
    models = {clip: Path(os.path.relpath(model, folder)).as_posix() for clip, model in tested}
    write_clip_index(folder / CLIP_INDEX, samples, models)
    write_text(folder / REPORT, render_report(folder, table, left_out))


def publish_events(
    folder: Path,
    samples: Sequence[Recording],
    found: str | None,
    left_out: Sequence[Mapping[str, str]],
    notes: Sequence[str],
    predictions: str | None = None,
    **others: Any,
) -> None:
    _gather(folder, left_out, **others)
    if people := others["links"].get(PEOPLE_FILE):
        with hdf5.opened(Path(people), PEOPLE) as file:
            write_text(folder / ASSUMED, "".join(f"{x}\n" for x in (*read_notes(file), *notes)))
    write_recordings(folder / CODED, samples := _joined(samples))
    held_out = _held_out(samples, read_found(Path(found))[0]) if found else []
    if found:
        _write_events(folder / HELD_OUT, held_out)
    if (table := _with_predictions(folder, predictions)) is not None:
        page = render_report(folder, table, left_out)
    else:
        coded = {one.path: blind(one) for one in samples}
        page = render_recordings_report(
            folder, left_out, [(coded[one.path], one) for one in held_out]
        )
    write_text(folder / REPORT, page)


def _with_predictions(folder: Path, predictions: str | None) -> pd.DataFrame | None:
    if predictions:
        write_predictions_csv(folder / PREDICTED, table := read_predictions(Path(predictions)))
        return table
    return None


def _joined(recordings: Sequence[Recording]) -> list[Recording]:
    """Pair labels may put one sequence in several groups, which a table of events cannot."""
    whole: dict[Path, Recording] = {}
    for one in recordings:
        if (first := whole.get(one.path)) is not None:
            watched = union([*first.watched_spans, *one.watched_spans])
            one = replace(one, events=first.events + one.events, watched=watched, group="")
        whole[one.path] = one
    return list(whole.values())


def _held_out(samples: Sequence[Recording], blocks: Sequence[Recording]) -> list[Recording]:
    found = []
    for recording in samples:
        if not (own := [block for block in blocks if block.path == recording.path]):
            continue  # it was only learned from
        events = sorted((event for block in own for event in block.events), key=BY_TIME)
        watched = union(span for block in own for span in block.watched_spans)
        curves = tuple(one for block in own for one in block.curves)
        bare = replace(blind(recording), checks=())
        found.append(replace(bare, events=tuple(events), watched=watched, curves=curves))
    return found


def _gather(
    folder: Path,
    left_out: Sequence[Mapping[str, str]],
    config: str,
    source: str,
    metrics: str | None,
    scanned: Mapping[str, Sequence[Path]] | None,
    copies: Mapping[str, str],
    links: Mapping[str, str | Mapping[str, tuple[str, str]]],
    outdated: Sequence[str],
) -> None:
    """`links` gives for each HDF5 file one to link to whole, or each clip's file and node."""
    for name in outdated:  # an earlier config's, which this one may not have
        (folder / name).unlink(missing_ok=True)
        curves_beside(folder / name).unlink(missing_ok=True)
    write_text(folder / CONFIG, config)
    for name, cached in copies.items():
        with atomic(folder / name) as scratch:
            shutil.copyfile(cached, scratch)
    for name, targets in links.items():
        write_links(folder / name, targets, source)
    if metrics:
        write_metrics(folder / METRICS, read_metrics(Path(metrics)) | {"left_out": left_out})
    if scanned is not None:
        found = [
            replace(recording, path=path)
            for file, paths in scanned.items()
            for recording in read_found(Path(file))[0]
            for path in paths or [recording.path]
        ]
        _write_events(folder / SCANNED, found)
        write_totals(folder / SCANNED_TOTALS, found)


def _write_events(table: Path, found: Sequence[Recording]) -> None:
    write_recordings(table, found, SCAN_COLUMNS)
    write_curves(curves_beside(table), found)
