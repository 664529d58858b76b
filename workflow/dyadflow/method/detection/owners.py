"""Whose each trajectory is, in a view on a pair of tracked people."""

import numpy as np

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.chunks import BOXES_A_SECOND, OVERHANG, Segment, ViewedPair
from dyadflow.core.features import Descriptors

NOBODY = -1
REACH = 0.15  # in body sizes beyond a box, where a quick limb may be


def seconds_in(view: Descriptors, segment: Segment, times: Floats) -> Floats:
    """Return the middle of each trajectory from the segment's start. `times` are the frames'."""
    return np.asarray(np.interp(view.centre[:, 2], range(len(times)), times) - segment.start)


def owners_in(view: Descriptors, segment: Segment, times: Floats) -> Ints:
    assert segment.pair is not None
    points = view.centre[:, :2] / view.frame_height
    return owners_of(points, seconds_in(view, segment, times), segment.pair)


def owners_of(points: Floats, seconds: Floats, pair: ViewedPair) -> Ints:
    """Return 0 or 1 for each of the pair's own trajectories, and `NOBODY` for the others.

    `points` are (trajectories, 2) in heights of the view, and `seconds` count from its start.
    """
    moment = np.rint((seconds + OVERHANG) * BOXES_A_SECOND).astype(int)
    boxes = pair.boxes[moment.clip(0, len(pair.boxes) - 1)]
    half = boxes[..., 2:] / 2
    offsets = abs(points[:, None] - boxes[..., :2] - half)
    reach = half + 2 * REACH * half.max(axis=2, keepdims=True)
    apart = np.nan_to_num((offsets / reach).max(axis=2), nan=np.inf)
    owners = np.nan_to_num(np.square(offsets / reach).sum(axis=2), nan=np.inf)[:, :2].argmin(axis=1)
    # Whoever stands lower in the picture is nearer to the camera, and hides the pair.
    feet = boxes[..., 1] + boxes[..., 3]
    is_before = feet[:, 2:] > np.take_along_axis(feet, owners[:, None], axis=1)
    is_hidden = (is_before & (offsets <= half).all(axis=2)[:, 2:]).any(axis=1)
    is_own = apart[:, :2].min(axis=1) <= np.minimum(1, 2 * apart.min(axis=1))
    return np.where(is_own & ~is_hidden, owners, NOBODY)
