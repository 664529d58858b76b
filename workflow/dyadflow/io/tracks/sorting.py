"""Sort a tracker's output by time on disk, so that any length fits."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from dyadflow.core.people import Detections
from dyadflow.errors import DyadflowError
from dyadflow.io.tables.names import folded

FRAMES_A_FILE = 1024
MOST_PEOPLE_A_FRAME = 2000


class FrameSorter:
    """Takes one sequence's detections in any order, and gives them back by frame and person."""

    def __init__(self, folder: Path, like: Detections) -> None:
        folder.mkdir()
        self.folder, self.sequence, self.form = folder, like.sequence, like.form
        self.parts, self.stated = like.parts, like.stated
        self._columns = 2 + like.values.shape[1]
        self._numbers: dict[str, int] = {}

    @property
    def names(self) -> list[str]:
        """In an order that does not depend on that of the rows, with 9 before 10."""
        return sorted(self._numbers, key=lambda name: (len(name) * name.isdecimal(), name))

    def add(self, rows: Detections) -> None:
        seen, person = np.unique(rows.person, return_inverse=True)
        numbers = [self._numbers.setdefault(rows.names[i], len(self._numbers)) for i in seen]
        records = np.column_stack([np.array(numbers)[person], rows.frame, rows.values])
        records = records[np.argsort(rows.frame // FRAMES_A_FILE, kind="stable")]
        files, starts = np.unique(records[:, 1] // FRAMES_A_FILE, return_index=True)
        for number, part in zip(files, np.split(records, starts[1:]), strict=True):
            with (self.folder / str(int(number))).open("ab") as file:
                file.write(part.tobytes())

    def __iter__(self) -> Iterator[Detections]:
        names = self.names
        rank = np.argsort([self._numbers[name] for name in names])
        doubts = _nearly_alike(names)
        for path in sorted(self.folder.iterdir(), key=lambda path: int(path.name)):
            records = np.fromfile(path).reshape(-1, self._columns)
            person, frame = rank[records[:, 0].astype(int)], records[:, 1].astype(np.int64)
            order = np.lexsort((person, frame))
            values = records[order, 2:]
            who = self.sequence, names, person[order], frame[order]
            rows = Detections(*who, values, self.form, self.parts, self.stated)
            rows = _joined(rows) if self.form == "keypoints" else rows
            _check(rows)
            doubts = [pair for pair in doubts if not _are_seen_together(rows, *pair)]
            yield rows
        for a, b in doubts:
            raise DyadflowError(
                f"Sequence {self.sequence} has the people {names[a]!r} and {names[b]!r}, who are "
                "never seen together. Spell them alike if they are one, or else rename one."
            )


def _joined(rows: Detections) -> Detections:
    """Make one row of a body whose keypoints were read at different times."""
    is_first = (np.diff(rows.frame) != 0) | (np.diff(rows.person) != 0)
    if is_first.all():
        return rows
    first = np.flatnonzero([True, *is_first])
    if np.add.reduceat(np.isfinite(rows.values), first, dtype=int).max() > 1:
        return rows  # which are then refused
    values = np.fmax.reduceat(rows.values, first)
    return replace(rows, person=rows.person[first], frame=rows.frame[first], values=values)


def _nearly_alike(names: list[str]) -> list[tuple[int, int]]:
    first: dict[str, int] = {}
    pairs = ((first.setdefault(folded(name), index), index) for index, name in enumerate(names))
    return [(a, b) for a, b in pairs if a != b]


def _are_seen_together(rows: Detections, a: int, b: int) -> bool:
    return bool(np.isin(rows.frame[rows.person == a], rows.frame[rows.person == b]).any())


def _check(rows: Detections) -> None:
    twice = np.flatnonzero((np.diff(rows.frame) == 0) & (np.diff(rows.person) == 0))
    if len(twice):
        person, frame = rows.names[rows.person[twice[0]]], rows.frame[twice[0]]
        raise DyadflowError(
            f"Sequence {rows.sequence} has two rows for person {person} in frame {frame}."
        )
    if (crowd := np.bincount(rows.frame - rows.frame[0]).max()) > MOST_PEOPLE_A_FRAME:
        raise DyadflowError(
            f"Sequence {rows.sequence} has {crowd:,} people in a frame, and the limit is "
            f"{MOST_PEOPLE_A_FRAME:,}."
        )
