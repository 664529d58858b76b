"""A table of tracked people with a header, read a part at a time. SLEAP's CSV is one of them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.excerpts import Box
from dyadflow.core.people import Detections, Form
from dyadflow.core.sequences import Stated
from dyadflow.errors import DyadflowError
from dyadflow.io.tables.cells import is_unclear
from dyadflow.io.tables.names import Spellings
from dyadflow.io.tables.parts import read_parts
from dyadflow.io.tables.rows import unused_columns
from dyadflow.io.tracks.checking import Checked
from dyadflow.io.tracks.heads import Head
from dyadflow.io.tracks.keypoints import keypoint_rows
from dyadflow.io.tracks.layout import FORMS, SLEAP_SCORE, Layout, layout_of, no_identities
from dyadflow.io.tracks.naming import VIDEO_SUFFIX, sequence_of, video_name

NO_ID = ("", "-1", "None", "nan", "NaN")


def read_table_of_people(path: Path, head: Head, notes: list[str]) -> Iterator[Detections]:
    """Yield the rows in parts of one sequence each, in the table's own order."""
    layout = layout_of(path, head.rows[0])
    notes += unused_columns(path, [name for name in layout.unused if name != SLEAP_SCORE])
    parts = list(layout.parts) or _listed_keypoints(path, layout)
    for table in _with_people(path, layout, notes):
        frame, (person, names) = table.frames(), pd.factorize(table.part["person"])
        values = _values(table, layout)
        for sequence, rows in table.part.groupby("sequence", observed=True).indices.items():
            stated, who = Stated(path), (list(names), person[rows], frame[rows])
            if layout.columns.get("sequence") != "sequence" and (video := video_name(sequence)):
                sequence, stated = VIDEO_SUFFIX.sub("", video), Stated(path, video=video)
            if "keypoint" in layout.columns:
                first, points = _gathered(Checked(path, table.part.iloc[rows]), values[rows], parts)
                who = list(names), person[rows[first]], frame[rows[first]]
                yield keypoint_rows(sequence, *who, points, parts, stated)
            elif layout.parts:
                yield keypoint_rows(sequence, *who, values[rows], parts, stated)
            else:
                yield Detections(sequence, *who, values[rows], layout.form, stated=stated)


def _parts(path: Path, layout: Layout) -> Iterator[pd.DataFrame]:
    own_names = {heading: name for name, heading in layout.columns.items()}
    for part in read_parts(path, layout.headings, text=layout.names):
        yield part[layout.headings].rename(columns=own_names)


def _listed_keypoints(path: Path, layout: Layout) -> list[str]:
    """Go through the table once, since its last row may be the first of some keypoint."""
    if "keypoint" not in layout.columns:
        return []
    return sorted(
        {name for part in _parts(path, layout) for name in part["keypoint"].unique()} - {""}
    )


def _with_people(path: Path, layout: Layout, notes: list[str]) -> Iterator[Checked]:
    """Yield the rows that have a position and an id."""
    spellings, kept, nameless = Spellings(), 0, 0
    # In dyadflow's own table every person has a name, and it stays as typed.
    is_own = layout.columns["person"] == "person" and layout.form != "keypoints"
    places = [one for columns in layout.parts.values() for one in columns[:2]] or ["x", "y"]
    for part in _parts(path, layout):
        table = Checked(path, part, numeric=part.select_dtypes(exclude="category"))
        is_seen = np.zeros(len(part), bool)  # some trackers write a gap as a row of no position
        for column in places:
            is_seen |= ~np.isnan(table.numbers(column, may_be_unknown=True))
        has_id = ~part["person"].isin(NO_ID).to_numpy()
        nameless += (is_seen & ~has_id).sum()
        kept += (is_seen & has_id).sum()
        part = table.part[is_seen & (has_id | is_own)]
        if "sequence" not in part:
            part = part.assign(sequence=pd.Categorical([sequence_of(path)]).repeat(len(part)))
        table = Checked(path, part)
        if is_own and not kept and nameless > 1:
            break
        for column in part.select_dtypes("category"):
            table.refuse((part[column] == "").to_numpy(), column, "is empty")
            wrong = [name for name in part[column].cat.categories if is_unclear(name)]
            table.refuse(part[column].isin(wrong).to_numpy(), column, "is no name")
        for row, name in part["sequence"].drop_duplicates().items():
            spellings.of("sequence", name, causes := list[str]())
            if causes:
                raise DyadflowError(f"{path}, row {row}: {causes[0]}.")
        if len(part):
            yield table
    if nameless > is_own and not kept:
        raise no_identities(path, f"its {layout.columns['person']} is always empty or -1")
    if nameless and not is_own:
        notes.append(f"{nameless:,} rows of {path} have no id, and are not used.")


def _values(table: Checked, layout: Layout) -> Floats:
    if layout.parts:
        return table.points(layout.parts.values())
    if layout.form == "keypoints":
        return table.points([[one for one in ("x", "y", "confidence") if one in table.part]])[:, 0]
    x, y = (table.numbers(axis, may_be_unknown=True) for axis in "xy")
    for column, values in ("x", x), ("y", y):
        table.refuse(np.isnan(values), column, "is not a number")
    if "right" in table.part:
        sizes = {"width": table.numbers("right") - x, "height": table.numbers("bottom") - y}
        table = Checked(table.path, table.part.assign(**sizes))
    values = np.column_stack([x, y, *_rest(table, layout.form)])
    if layout.form == "boxes":
        table.refuse_thousands(dict(zip(Box._fields, values.T, strict=False)))
    return values


def _gathered(table: Checked, values: Floats, parts: list[str]) -> tuple[Ints, Floats]:
    """From a row for each keypoint, return the first row of each body, and the bodies' points."""
    person = table.part["person"].cat.codes.to_numpy(np.int64)
    _, first, body = np.unique(
        table.frames() << 31 | person, return_index=True, return_inverse=True
    )
    part = pd.Index(parts).get_indexer(table.part["keypoint"])
    twice = pd.Series(body * len(parts) + part).duplicated().to_numpy()
    table.refuse(twice, "keypoint", "is given twice for one person and frame")
    points = np.full((len(first), len(parts), 3), np.nan)
    points[body, part] = values
    return first, points


def _rest(table: Checked, form: Form) -> list[Floats]:
    if form == "poses":
        poses = np.array([table.numbers(column, may_be_unknown=True) for column in FORMS[form]])
        known = ~np.isnan(poses)
        for column, scores, is_filled in zip(FORMS[form], poses, known, strict=True):
            table.refuse(scores < 0, column, "is negative; give probabilities")
            table.refuse(
                ~is_filled & known.any(axis=0), column, "is empty, but other poses are not"
            )
        totals = poses.sum(axis=0)
        return list(poses / np.where(totals > 0, totals, np.nan))
    *sizes, facing = FORMS[form]
    values = [table.numbers(column) for column in sizes]
    for column, size in zip(sizes, values, strict=True):
        table.refuse(size <= 0, column, "is not positive")
    if facing not in table.part:
        return [*values, np.full(len(table.part), np.nan)]
    return [*values, table.numbers(facing, may_be_unknown=True)]
