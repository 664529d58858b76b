"""clip_index.csv: an experiment's clips, with their names, keys and the models that tested them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dyadflow.core.excerpts import EXCERPT_COLUMNS, Box, Excerpt, Footage
from dyadflow.core.recordings import Clip
from dyadflow.io.tables.rows import read_table, write_csv

CLIP_INDEX = "clip_index.csv"
WHERE_USED = (*EXCERPT_COLUMNS, "fps", "was", "same_as", "tested_by")


def write_clip_index(index: Path, clips: Sequence[Clip], models: Mapping[str, str]) -> None:
    """`models` has, by a clip's name, the path from the index to the model that tested it."""
    names = {clip.key: clip.name for clip in clips}
    rows = [
        {"clip": clip.name, "path": clip.path.as_posix()}
        | dict.fromkeys(EXCERPT_COLUMNS)
        | clip.excerpt.columns()
        | {"fps": clip.excerpt.fps}
        | {name: getattr(clip, name) for name in ("label", "group", "subset", "split", "key")}
        | {"was": clip.was or None}
        | {"same_as": names.get(clip.copy_of), "tested_by": models.get(clip.name)}
        for clip in clips
    ]
    unused = [name for name in WHERE_USED if all(row[name] is None for row in rows)]
    columns = [name for name in rows[0] if name not in unused]
    write_csv(index, columns, [[row[name] for name in columns] for row in rows])


def read_clip_index(results: Path, working_folder: Path) -> list[tuple[Clip, Path | None]]:
    """Return each clip of the experiment, with the model that tested it."""
    clips = []
    for row in read_table(results / CLIP_INDEX, ("clip", "path")).values():
        part: dict[str, Any] = {n: float(row[n]) for n in ("start", "end", "fps") if row.get(n)}
        crop = Box(*(int(row[side]) for side in Box._fields)) if row.get("width") else None
        cells = {name: row[name] for name in ("label", "group", "subset", "split")}
        clip = Clip.of(working_folder / row["path"], **cells, excerpt=Excerpt(**part, crop=crop))
        clip = replace(clip, name=row["clip"], key=row["key"], was=row.get("was", ""))
        clips.append((clip, results / row["tested_by"] if row.get("tested_by") else None))
    return clips


def model_that_tested(video: Footage, results: Path) -> Path | None:
    """Return the model of the fold that held this clip out, if it is one of the experiment's."""
    if not (results / CLIP_INDEX).is_file():
        return None
    path, part = video.path.resolve(), video.excerpt.columns()
    for clip, model in read_clip_index(results, results.resolve().parent.parent):
        if model and clip.excerpt.columns() == part and clip.path.resolve() == path:
            return model
    return None
