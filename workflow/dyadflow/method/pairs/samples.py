"""Choosing among a sequence's detections, which may be too many to hold at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from dyadflow.core.arrays import Floats, Mask
from dyadflow.core.people import Detections, People, Vectors

SAMPLED_ROWS = 10_000


def sample_of(parts: Iterable[Detections]) -> Detections:
    """Return whole frames, evenly from all of a sequence."""
    kept: list[Detections] = []
    counts, seen, step = [], 0, 1  # frames are counted, since their numbers may skip
    for rows in parts:
        count = np.unique(rows.frame, return_inverse=True)[1] + seen
        seen = int(count[-1]) + 1
        kept.append(selected(rows, count % step == 0))
        counts.append(count[count % step == 0])
        while sum(map(len, counts)) > 2 * SAMPLED_ROWS:
            step *= 2
            count = np.concatenate(counts)
            kept, counts = [selected(joined(kept), count % step == 0)], [count[count % step == 0]]
    return joined(kept)


def selected(rows: Detections, chosen: Mask) -> Detections:
    person, frame, values = rows.person[chosen], rows.frame[chosen], rows.values[chosen]
    return replace(rows, person=person, frame=frame, values=values)


def joined(parts: Sequence[Detections]) -> Detections:
    arrays = zip(*((one.person, one.frame, one.values) for one in parts), strict=True)
    person, frame, values = map(np.concatenate, arrays)
    return replace(parts[0], person=person, frame=frame, values=values)


def confident(rows: Detections, least: float) -> Detections:
    """Make gaps of the keypoints that are too uncertain, and drop the bodies that have no other."""
    points = rows.values.reshape(len(rows.values), len(rows.parts), 3)
    points = np.where(points[..., 2:] < least, np.nan, points)
    seen = np.asarray(np.isfinite(points[..., 0]).any(axis=1))
    return selected(replace(rows, values=points.reshape(rows.values.shape)), seen)


def unplaced(rows: Detections) -> People:
    """Return the rows by person, with their keypoints and nothing else yet."""
    points = rows.values.reshape(len(rows.values), -1, 3)[..., :2]
    nowhere = np.full((len(points), 2), np.nan)
    people = People(rows.person, rows.frame, nowhere, nowhere[:, 0], None, points, None, rows.parts)
    return people[np.lexsort((rows.frame, rows.person))]


def with_margins(parts: Iterable[Detections], margin: int) -> Iterator[tuple[People, range]]:
    """Yield each part's frames, and its people with those of the frames around them."""
    held: list[Detections] = []
    for following in chain(parts, [None]):
        around = held + ([following] if following else [])
        if held:
            frames = range(held[-1].frame[0], held[-1].frame[-1] + 1)
            rows = joined(around)
            near = (rows.frame >= frames.start - margin) & (rows.frame < frames.stop + margin)
            yield unplaced(selected(rows, near)), frames
        held = around[-2:]


def as_xy(place: Vectors) -> Floats:
    return np.column_stack([place.real, place.imag])
