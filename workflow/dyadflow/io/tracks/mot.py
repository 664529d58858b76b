"""MOTChallenge text: a frame, an id and a box in each row, as ground truth or from a tracker."""

import configparser
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dyadflow.core.arrays import Mask
from dyadflow.core.excerpts import Box
from dyadflow.core.people import Detections
from dyadflow.core.sequences import Stated
from dyadflow.errors import DyadflowError
from dyadflow.io.tables.rows import ENCODING, as_table_faults
from dyadflow.io.tracks.checking import Checked
from dyadflow.io.tracks.files import class_names, sequence_info
from dyadflow.io.tracks.headless import read_numbers
from dyadflow.io.tracks.heads import Head
from dyadflow.io.tracks.layout import no_identities
from dyadflow.io.tracks.naming import TRUTH, sequence_of

COLUMNS = ("frame", "id", *Box._fields, "flag", "class")
TRUTH_COLUMNS = 9  # the last is the visibility; a hidden person still has a place
PEOPLE_CLASSES = (1, 2, 7)  # pedestrian, person on a vehicle, static person
PERSON = re.compile(r"person|people|pedestrian|human", re.IGNORECASE)
NO_ID = "with no id"


def read_mot(path: Path, head: Head, notes: list[str]) -> Iterator[Detections]:
    sequence, stated = sequence_of(path), _stated(path)
    width = max(len(head.rows[0]), len(COLUMNS))
    columns = [*COLUMNS, *(f"column {place + 1}" for place in range(len(COLUMNS), width))]
    left_out, kept = Counter[str](), 0
    for table in read_numbers(path, head, columns):
        frame, ids = table.frames(), table.numbers("id")
        table.refuse(ids % 1 != 0, "id", "is no whole number")
        box = {column: table.numbers(column) for column in Box._fields}
        table.refuse_thousands(box)
        faults = {NO_ID: ids < 0, "with no area": (box["width"] <= 0) | (box["height"] <= 0)}
        is_used = np.ones(len(frame), bool)
        for cause, rows in (faults | _not_people(table, head)).items():
            left_out[cause] += int((rows & is_used).sum())
            is_used &= ~rows
        kept += is_used.sum()
        numbers, person = np.unique(ids[is_used].astype(np.int64), return_inverse=True)
        values = np.column_stack([*box.values(), np.full(len(frame), np.nan)])[is_used]
        who = sequence, list(map(str, numbers)), person, frame[is_used]
        yield Detections(*who, values, "boxes", stated=stated)
    counts = ", ".join(f"{count:,} {cause}" for cause, count in left_out.items() if count)
    if not kept and left_out[NO_ID] == left_out.total():
        raise no_identities(path, "every id is -1")
    if not kept:
        raise DyadflowError(f"{path} has no row that can be used: {counts}.")
    if counts:
        notes.append(f"These rows of {path} are not used: {counts}.")


def _not_people(table: Checked, head: Head) -> dict[str, Mask]:
    """In a tracker's output the flag is a score, and the class a place in the world or -1."""
    flag, kind = (table.numbers(column, may_be_unknown=True) for column in COLUMNS[-2:])
    is_flag = np.isin(flag, (0, 1)).all()
    cells = len(list(filter(None, head.rows[0])))
    has_classes = is_flag and cells <= TRUTH_COLUMNS and ((kind >= 1) & (kind % 1 == 0)).all()
    found = {}
    if has_classes or TRUTH.search(table.path.stem) or (is_flag and flag.any()):
        found["flagged to be ignored"] = flag == 0
    if has_classes:
        found["of a class that is no person"] = ~np.isin(kind, _people_classes(table.path))
    return found


def _people_classes(path: Path) -> list[int]:
    if not (file := class_names(path)):
        return list(PEOPLE_CLASSES)
    with as_table_faults(file):
        names = dict(enumerate(file.read_text(ENCODING).splitlines(), start=1))
    return [number for number, name in names.items() if PERSON.search(name)] or list(names)


def _stated(path: Path) -> Stated:
    if not (file := sequence_info(path)):
        return Stated(path, first_frame=1)
    info = configparser.ConfigParser(interpolation=None)
    try:
        info.read_string(file.read_text(ENCODING))
        fps, width = (
            info.getfloat("Sequence", key, fallback=0) for key in ("frameRate", "imWidth")
        )
    except (OSError, ValueError, configparser.Error) as error:
        raise DyadflowError(f"{file} cannot be read: {error}") from None
    return Stated(path, fps if fps > 0 else None, 1, width if width > 0 else None)
