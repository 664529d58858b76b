"""people.h5: each sequence's people on the ground, by frame, written and read a part at a time."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import h5py
import numpy as np

from dyadflow.core.people import People
from dyadflow.core.sequences import UNSTATED, Stated
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Format

PEOPLE = Format("people", version=1)
FRAMES_A_WINDOW = 1500
SAMPLED_SEQUENCES = 10
IN_THE_IMAGE = {"box": "row, x y width height", "points": "row, part, xy", "size": "row"}


def write_sequence(
    file: h5py.File,
    sequence: str,
    names: Sequence[str],
    parts: Iterable[People],
    stated: Stated = UNSTATED,
) -> None:
    """`parts` are in the order of their frames. A sequence with no rows is left out."""
    node = hdf5.named_node(file, sequence)
    hdf5.add_text(node, "names", names, "person")
    node.attrs["stated"] = json.dumps(stated._asdict(), default=str)
    for part in filter(len, parts):
        hdf5.append(node, "frame", part.frame.astype(np.int32), "row", "frame number")
        hdf5.append(node, "person", part.person.astype(np.int32), "row", "index into names")
        hdf5.append(node, "position", part.position, "row, xy", "metres on the ground")
        if part.facing.ndim == 1:
            hdf5.append(node, "heading", part.facing, "row", "degrees anticlockwise from +x")
        else:
            hdf5.append(node, "pose", part.facing, "row, heading / 45", "share")
        for name, dims in IN_THE_IMAGE.items():
            if (array := getattr(part, name)) is not None:
                hdf5.append(node, name, array.astype(np.float32), dims, "pixels")
        if part.parts and "parts" not in node:
            hdf5.add_text(node, "parts", part.parts, "part")
    if "frame" not in node:
        del file[node.name]


def write_assumptions(file: h5py.File, view: str, in_metres: bool, notes: Sequence[str]) -> None:
    file.attrs.update(view=view, claims_metres=in_metres, notes=json.dumps(notes))


def read_view(file: h5py.File) -> str:
    """Return "eye-level", "overhead", or "ground" if no image is known."""
    return str(file.attrs.get("view", "ground"))


def claims_metres(file: h5py.File) -> bool:
    """Tell whether the unit is the user's own, from a table or a homography."""
    return bool(file.attrs.get("claims_metres", True))


def read_notes(file: h5py.File) -> list[str]:
    """Return what was passed over and what was assumed, a sentence each."""
    return list(json.loads(file.attrs.get("notes", "[]")))


def read_stated(node: h5py.Group) -> Stated:
    stated = Stated(**json.loads(node.attrs.get("stated", "{}")))
    return stated._replace(file=Path(stated.file))


def read_people(node: h5py.Group, frames: range) -> People:
    rows = slice(*(bisect_left(node["frame"], end) for end in (frames.start, frames.stop)))
    frame = node["frame"][rows].astype(np.int64)
    placed = node["position"][rows], _facings(node)[rows]
    box, points, size = (
        node[name][rows].astype(float) if name in node else None for name in IN_THE_IMAGE
    )
    parts = tuple(hdf5.text(node["parts"])) if "parts" in node else ()
    people = People(node["person"][rows], frame, *placed, box, points, size, parts)
    return people[np.argsort(people.person, kind="stable")]


def frame_windows(node: h5py.Group) -> Iterator[range]:
    """Yield ranges of frames that together hold all rows."""
    frames, row = node["frame"], 0
    while row < len(frames):
        yield (window := range(int(frames[row]), int(frames[row]) + FRAMES_A_WINDOW))
        row = bisect_left(frames, window.stop)


def first_windows(file: h5py.File) -> Iterator[People]:
    """Yield the start of some of the sequences, as a sample of the whole."""
    nodes = list(file.values())
    for node in nodes[:: 1 + len(nodes) // SAMPLED_SEQUENCES]:
        yield read_people(node, next(frame_windows(node)))


def has_facings(file: h5py.File) -> bool:
    """Tell whether anyone's facing is ever known."""
    arrays = map(_facings, file.values())
    return any(np.isfinite(one[rows]).any() for one in arrays for rows in one.iter_chunks())


def read_around(node: h5py.Group, window: range, margin: int) -> People:
    return read_people(node, range(window.start - margin, window.stop + margin))


def _facings(node: h5py.Group) -> h5py.Dataset:
    return node["heading" if "heading" in node else "pose"]
