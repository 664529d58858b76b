"""people.h5: each sequence's people on the ground, by frame, written and read a part at a time."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

import h5py
import numpy as np

from dyadflow.method.pairs.people import People
from dyadflow.storage import hdf5

FRAMES_A_WINDOW = 1500


def write_sequence(
    file: h5py.File, sequence: str, names: Sequence[str], parts: Iterable[People]
) -> None:
    """`parts` are in the order of their frames."""
    group = hdf5.named_group(file, sequence)
    hdf5.add_text(group, "names", names, "person")
    for part in parts:
        hdf5.append(group, "frame", part.frame.astype(np.int32), "row", "frame number")
        hdf5.append(group, "person", part.person.astype(np.int32), "row", "index into names")
        hdf5.append(group, "position", part.position, "row, xy", "metres on the ground")
        if part.facing.ndim == 1:
            hdf5.append(group, "heading", part.facing, "row", "degrees anticlockwise from +x")
        else:
            hdf5.append(group, "pose", part.facing, "row, heading / 45", "share")


def read_frames(group: h5py.Group, frames: range) -> People:
    rows = slice(*(bisect_left(group["frame"], end) for end in (frames.start, frames.stop)))
    facing = group["heading" if "heading" in group else "pose"]
    frame = group["frame"][rows].astype(np.int64)
    people = People(group["person"][rows], frame, group["position"][rows], facing[rows])
    return people[np.argsort(people.person, kind="stable")]


def windows(group: h5py.Group) -> Iterator[range]:
    """Yield ranges of frames that together hold all rows."""
    frames, row = group["frame"], 0
    while row < len(frames):
        yield (window := range(int(frames[row]), int(frames[row]) + FRAMES_A_WINDOW))
        row = bisect_left(frames, window.stop)


def read_around(group: h5py.Group, window: range, margin: int) -> People:
    return read_frames(group, range(window.start - margin, window.stop + margin))
