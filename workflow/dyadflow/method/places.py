"""Where and when a track is, in terms that carry over from one clip to another."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from dyadflow.arrays import Floats
from dyadflow.method.described import Described

CENTRE_SIGMA = 5.0  # frames over which the centre of the motion is taken
ACROSS, DOWN = 3.2, 6.8  # for a frame height: body parts differ more surely in height than in x


def places(clip: Described) -> Floats:
    """Return (tracks, 3), each of a size near 1.

    x is from the centre of the motion at that moment, which follows the people and the camera.
    y and time are from the centre of all the motion. Time is in units of its own spread, so that
    neither the clip's length nor its quiet ends count.
    """
    if not len(clip):
        return np.empty((0, 3), np.float32)
    x, y, time = clip.centre.T.astype(float)
    frame = (time - time.min()).astype(int)
    total, count = (
        gaussian_filter1d(np.bincount(frame, weights), CENTRE_SIGMA, mode="constant")[frame]
        for weights in (x, np.ones(len(x)))
    )
    across = clip.side * (x - total / count) / clip.frame_height * ACROSS
    down = (y - y.mean()) / clip.frame_height * DOWN
    when = (time - time.mean()) / (time.std() + 1)
    return np.column_stack([across, down, when]).astype(np.float32)
