"""Collective Activity's MATLAB files, as sightings and pair labels."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from dyadflow.arrays import Floats, Ints
from dyadflow.data.collective_activity import LABELS, annotation_files, group_of
from dyadflow.data.relations import Relation
from dyadflow.errors import DyadflowError
from dyadflow.storage.sightings import Sightings


def annotated_people(folder: Path) -> Iterator[Sightings]:
    for sequence, path in annotation_files(folder).items():
        for person, (frames, boxes, facing) in enumerate(_read(path)[0], start=1):
            degrees = np.where(facing > 0, (1 - facing) * 45 % 360, np.nan)
            values = np.column_stack([boxes, degrees])
            yield Sightings(sequence, [str(person)], np.zeros_like(frames), frames, values, "boxes")


def annotated_relations(folder: Path) -> Iterator[Relation]:
    for sequence, path in annotation_files(folder).items():
        people, codes = _read(path)
        for (a, b), row in zip(combinations(range(len(people)), 2), codes, strict=True):
            frames = np.intersect1d(people[a][0], people[b][0])
            changes = np.flatnonzero(np.diff(row[frames - 1])) + 1
            for run in np.split(frames, changes) if len(frames) else []:
                if 1 <= (code := row[run[0] - 1]) <= len(LABELS):
                    who, when = (str(a + 1), str(b + 1)), (int(run[0]), int(run[-1]))
                    label, group = LABELS[code - 1], group_of(sequence)
                    yield Relation(sequence, *who, *when, label, group, path.name)


def _read(path: Path) -> tuple[list[tuple[Ints, Floats, Floats]], Ints]:
    """Return each person's frames, boxes and facings, and the label codes (pairs, frames)."""
    try:
        annotation = loadmat(path, simplify_cells=True)["anno"]
        people = [
            (
                np.atleast_1d(person["time"]).astype(np.int64),
                np.reshape(person["sbbs"], (4, -1)).T.astype(float),
                np.reshape(person["attr"], (2, -1))[0].astype(float),
            )
            for person in np.atleast_1d(annotation["people"])
        ]
        shape = len(people) * (len(people) - 1) // 2, int(annotation["nframe"])
        return people, np.reshape(annotation["interaction"], shape).astype(np.int64)
    except Exception as error:  # a broken MATLAB file may raise nearly anything
        raise DyadflowError(f"{path} is no Collective Activity annotation: {error!r}") from None
