"""What all readers of keypoints share: the ways in which tools say that a point is missing."""

from collections.abc import Sequence

import numpy as np

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.people import Detections
from dyadflow.core.sequences import Stated


def keypoint_rows(
    sequence: str,
    names: Sequence[str],
    person: Ints,
    frame: Ints,
    points: Floats,
    parts: Sequence[str],
    stated: Stated,
) -> Detections:
    """Return the bodies of which some point is seen. `points` is (rows, parts, 3)."""
    x, y, confidence = np.moveaxis(points, -1, 0)
    is_gap = ~(np.isfinite(x) & np.isfinite(y)) | ((x == y) & ((x == 0) | (x == -1)))
    is_gap |= confidence < 0
    is_seen = ~is_gap.all(axis=1)
    values = np.where(is_gap[..., None], np.nan, points)[is_seen].reshape(-1, 3 * len(parts))
    who = sequence, names, person[is_seen], frame[is_seen]
    return Detections(*who, values.astype(float), "keypoints", parts, stated)
