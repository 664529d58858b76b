"""DeepLabCut's predictions: a row for each frame, and columns by individual, body part and axis."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.people import Detections
from dyadflow.core.sequences import Stated
from dyadflow.errors import DyadflowError
from dyadflow.io.tables.names import column_name, identifier
from dyadflow.io.tables.rows import unused_columns
from dyadflow.io.tracks.headless import read_numbers
from dyadflow.io.tracks.heads import Head
from dyadflow.io.tracks.keypoints import keypoint_rows
from dyadflow.io.tracks.naming import sequence_of
from dyadflow.io.tracks.pandas_hdf5 import StoredFrame

AXES = ("x", "y", "likelihood")
NOBODY = "single"  # who owns the landmarks of the arena
LONE_ANIMAL = "1"
OWNED = (
    re.compile(r"(?P<owner>.+?)[_ -](?P<part>.+)"),
    re.compile(r"(?P<part>.+)[_ -](?P<owner>.+)"),
)
SIDES = {"left", "right", "l", "r"}
LEAST_PARTS = 3

Column = tuple[str, str, str]  # individual, body part, axis


def read_deeplabcut_csv(path: Path, head: Head, notes: list[str]) -> Iterator[Detections]:
    header = {column_name(row[0]): row[1:] for row in head.rows}
    levels = header.get("individuals", [""] * len(header["coords"])), header["bodyparts"]
    columns = list(zip(*levels, map(column_name, header["coords"]), strict=False))
    names = [" ".join(one).strip() or f"column {at}" for at, one in enumerate(columns, start=2)]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise DyadflowError(f"{path} has more than one column for {twice}.")
    used = {name: one for name, one in zip(names, columns, strict=True) if one[2] in AXES}
    notes += unused_columns(path, [name for name in names if name not in used])
    blocks = (
        (table.frames(), np.column_stack([table.numbers(one, may_be_unknown=True) for one in used]))
        for table in read_numbers(path, head, ["frame", *names])
    )
    return _bodies(path, list(used.values()), blocks, notes)


def is_deeplabcut(frame: StoredFrame) -> bool:
    return any(len(column) in (3, 4) and column[-1] == "x" for column in frame.columns)


def read_deeplabcut_hdf5(path: Path, frame: StoredFrame, notes: list[str]) -> Iterator[Detections]:
    columns = [(str(one[1]) if one[3:] else "", str(one[-2]), one[-1]) for one in frame.columns]
    return _bodies(path, columns, frame, notes)


def _bodies(
    path: Path, columns: Sequence[Column], blocks: Iterable[tuple[Ints, Floats]], notes: list[str]
) -> Iterator[Detections]:
    if landmarks := dict.fromkeys(part for who, part, _ in columns if who == NOBODY):
        notes.append(f"These points of {path} are nobody's, and not used: {', '.join(landmarks)}.")
    used = {at: one for at, one in enumerate(columns) if one[0] != NOBODY and one[2] in AXES}
    if not used:
        raise DyadflowError(f"{path} has no x and y of any individual.")
    if not any(who for who, _, _ in used.values()):
        owners = _owners({part for _, part, _ in used.values()})
        used = {at: (*owners[part], axis) for at, (_, part, axis) in used.items()}
        if len(found := sorted({who for who, _ in owners.values()})) > 1:
            notes.append(f"The body parts of {path} are taken to belong to {' and '.join(found)}.")
    names, parts = (list(dict.fromkeys(one[level] for one in used.values())) for level in (0, 1))
    places = [
        (names.index(who), parts.index(part), AXES.index(axis)) for who, part, axis in used.values()
    ]
    person, part, axis = np.transpose(places)
    for frame, values in blocks:
        points = np.full((len(frame), len(names), len(parts), 3), np.nan)
        points[:, person, part, axis] = values[:, list(used)]
        who = np.tile(np.arange(len(names)), len(frame)), np.repeat(frame, len(names))
        bodies = points.reshape(-1, len(parts), 3)
        yield keypoint_rows(
            sequence_of(path), list(map(identifier, names)), *who, bodies, parts, Stated(path)
        )


def _owners(parts: set[str]) -> dict[str, tuple[str, str]]:
    """Animals that look different are often tracked as one, with parts such as `black_nose`."""
    for pattern in OWNED:
        matches = {part: pattern.fullmatch(part) for part in parts}
        split = {part: (one["owner"], one["part"]) for part, one in matches.items() if one}
        owners, own = ({one[at] for one in split.values()} for at in (0, 1))
        is_grid = len(split) == len(parts) == len(owners) * len(own)
        is_sided = bool(SIDES & {owner.lower() for owner in owners})
        if is_grid and len(owners) > 1 and len(own) >= LEAST_PARTS and not is_sided:
            return split
    return {part: (LONE_ANIMAL, part) for part in parts}
