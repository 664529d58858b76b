"""From the `people` and `pairs` settings to detections and labelled sequences.

Either may be a folder of Collective Activity's MATLAB files.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.events import Event
from dyadflow.core.people import Detections
from dyadflow.core.recordings import Recording
from dyadflow.core.sequences import Stated
from dyadflow.datasets import collective_activity
from dyadflow.errors import DyadflowError
from dyadflow.io.tracks.files import COLLECTIVE_ACTIVITY, survey
from dyadflow.io.tracks.reading import read_detections


def find_detections(source: Path, notes: list[str]) -> Iterator[Detections]:
    """Yield the rows in parts of one sequence each, and add to `notes` what is passed over."""
    if source.is_dir() and COLLECTIVE_ACTIVITY.fullmatch(survey(source).tracks[0].name):
        return _annotated_people(source)
    return read_detections(source, notes)


def annotated_pairs(folder: Path, fps: float) -> Iterator[Recording]:
    """Yield each sequence of Collective Activity with its pair labels."""
    return (_with_events(one, fps) for one in collective_activity.sequences(folder))


def _annotated_people(folder: Path) -> Iterator[Detections]:
    for sequence, path in collective_activity.annotation_files(folder).items():
        stated = Stated(path, collective_activity.FPS, image_width=collective_activity.IMAGE_WIDTH)
        for person, (frames, boxes, facing) in enumerate(_read(path)[0], start=1):
            degrees = np.where(facing > 0, (1 - facing) * 45 % 360, np.nan)
            values = np.column_stack([boxes, degrees])
            who = sequence, [str(person)], np.zeros_like(frames), frames
            yield Detections(*who, values, "boxes", stated=stated)


def _with_events(recording: Recording, fps: float) -> Recording:
    (people, codes), labels, events = _read(recording.path), collective_activity.LABELS, []
    for (a, b), row in zip(combinations(range(len(people)), 2), codes, strict=True):
        shared = np.intersect1d(people[a][0], people[b][0])
        changes = np.flatnonzero(np.diff(row[shared - 1])) + 1
        for run in np.split(shared, changes) if len(shared) else []:
            if 1 <= (code := row[run[0] - 1]) <= len(labels):
                who, frames = (str(a + 1), str(b + 1)), range(run[0], run[-1] + 1)
                events.append(
                    Event.of_pair(*who, labels[code - 1], frames, fps, recording.path.name)
                )
    return replace(recording, fps=fps, events=tuple(events))


def _read(path: Path) -> tuple[list[tuple[Ints, Floats, Floats]], Ints]:
    """Return each person's frames, boxes and facings, and the label codes (pairs, frames)."""
    from scipy.io import loadmat  # slow to import, and tables do not need it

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
