"""Clip sheets: a row a clip."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from pathlib import Path

from dyadflow.core.excerpts import EXCERPT_COLUMNS, LEAST_FPS, Excerpt
from dyadflow.core.recordings import Clip
from dyadflow.errors import DyadflowError, listed
from dyadflow.io.annotations.media import locate
from dyadflow.io.tables.cells import number
from dyadflow.io.tables.columns import Columns
from dyadflow.io.tables.names import Spellings
from dyadflow.io.tables.rows import read_table, write_csv
from dyadflow.io.video.folders import frame_files

REQUIRED = ("path", "label")
OPTIONAL = ("group", "subset", "split")
SHORTEST_CLIP = 0.02  # seconds


def read_clips(sheet: Path, notes: list[str] | None = None) -> list[Clip]:
    """Read a clip sheet, or refuse it with all its faults by row.

    The columns and rows that it does not use are named in `notes`.
    """
    rows = read_table(sheet, REQUIRED, notes)
    if not rows:
        raise DyadflowError(f"{sheet} lists no clips.")
    where = Columns(sheet, rows.values(), others=(*REQUIRED, *OPTIONAL, "fps", "was"), cropped=True)
    columns = [
        *REQUIRED,
        *(name for name in OPTIONAL if any(row.get(name) for row in rows.values())),
    ]

    clips, faults = [], []
    spellings = Spellings()
    for row_number, row in rows.items():
        row["split"] = row.get("split", "").lower()
        path = locate(sheet.parent, row["path"])
        causes = [f"the {column} is empty" for column in columns if not row[column]]
        if row["path"] and not path.exists():
            causes.append(f"there is no file {path}")
        elif row["path"] and not (path.is_file() or (path.is_dir() and frame_files(path))):
            causes.append(f"{path} is no video, and no folder of numbered frames")
        if row["split"] not in {"", "train", "test"}:
            causes.append(f"the split is {row['split']!r}, not train or test")
        cells = {column: spellings.of(column, row[column], causes) for column in columns[1:]}
        was = spellings.of("label", row.get("was", ""), causes)
        of_rate: list[str] = []
        fps = number(row, "fps", LEAST_FPS, of_rate) if row.get("fps") else None
        causes += of_rate if path.is_dir() else []  # a file that lacks a rate will ask for it
        (start, end), crop = where.times(row, causes), where.crop(row, causes)
        start, end = start or 0.0, inf if end is None else end
        if not causes and end - start < SHORTEST_CLIP:
            causes.append(f"the clip lasts only {end - start:.3g} seconds")
        faults += [f"row {row_number}: {cause}" for cause in causes]
        if not causes:
            excerpt = Excerpt(start, end, crop, None if of_rate else fps)
            clips.append(replace(Clip.of(path, **cells, excerpt=excerpt), was=was))
    if faults:
        raise DyadflowError(listed(f"{sheet} has faults:", faults))
    where.note_ignored(notes)
    return clips


def write_clips(sheet: Path, clips: Sequence[Clip], indexed: bool = False) -> None:
    """Write a clip sheet. An `indexed` one also has each clip's name, key and any original."""
    names = {clip.key: clip.name for clip in clips}
    rows = [
        {"clip": clip.name, "path": clip.path.as_posix(), "fps": clip.excerpt.fps}
        | {"same_as": names.get(clip.copy_of)}
        | clip.excerpt.columns()
        | {name: getattr(clip, name) for name in ("label", *OPTIONAL, "key", "was")}
        for clip in clips
    ]
    where = [
        name for name in (*EXCERPT_COLUMNS, "fps") if any(row.get(name) is not None for row in rows)
    ]
    columns = ["path", *where, "label", *OPTIONAL, *["was"] * any(clip.was for clip in clips)]
    if indexed:
        columns = ["clip", *columns, "key", *["same_as"] * any(clip.copy_of for clip in clips)]
    write_csv(sheet, columns, [[row.get(name) for name in columns] for row in rows])
