"""How the training clips frame an interaction, which a search of longer footage has to imitate."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dyadflow.arrays import Floats
from dyadflow.method.described import Described

STRAYS = 0.02  # of the tracks, on either side


class Framing(NamedTuple):
    frames: float
    """How many working frames lie between the middles of the first and the last tracks."""
    height: float
    """How much of the frame's height the motion takes up."""


def framing_of(clip: Described) -> Framing:
    """Return NaN for a clip with no tracks."""
    if not len(clip):
        return Framing(np.nan, np.nan)
    in_order, strays = np.sort(clip.centre[:, 1:].T), int(STRAYS * len(clip))
    down, frames = in_order[:, -1 - strays] - in_order[:, strays]
    return Framing(frames, down / clip.frame_height)


def usual_framing(framings: Floats, labels: Sequence[str]) -> Framing:
    """Return the median of the labels' medians, so that a common label does not decide alone."""
    known = ~np.isnan(framings[:, 0])
    framings, of_clip = framings[known], np.array(labels)[known]
    medians = [np.median(framings[of_clip == label], axis=0) for label in np.unique(of_clip)]
    return Framing(*np.median(medians, axis=0).tolist())
