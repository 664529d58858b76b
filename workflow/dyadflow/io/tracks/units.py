"""Numbers that a table would be read with, but that are plainly in another unit."""

from collections.abc import Iterable

import numpy as np

from dyadflow.core.people import Detections, People
from dyadflow.errors import DyadflowError

LEAST_HEIGHT = 3  # pixels, of the tallest box
FULL_TURN = 6.3  # radians, rounded up
LEAST_HEADINGS, LEAST_SPREAD = 100, 1.5


def check_pixels(rows: Detections, image_width: float | None) -> None:
    """Refuse boxes and keypoints in shares of the frame, as many detectors write them."""
    if image_width and image_width <= LEAST_HEIGHT:
        return
    if rows.form == "keypoints" and (most := np.nanmax(abs(rows.values[:, ::3]))) < LEAST_HEIGHT:
        raise DyadflowError(
            f"The keypoints of sequence {rows.sequence} reach only x={most:g}, so they do not seem "
            "to be pixels. Multiply them by the size of the frame."
        )
    if rows.form == "boxes" and rows.values[:, 3].max() < LEAST_HEIGHT:
        raise DyadflowError(
            f"The boxes of sequence {rows.sequence} are at most {rows.values[:, 3].max():g} high, "
            "so they do not seem to be pixels. Multiply them by the size of the frame."
        )


def check_degrees(samples: Iterable[People]) -> None:
    """Refuse radians, in which people would all face one way, but each steadily their own."""
    known = (one[np.isfinite(one.facing)] for one in samples if one.facing.ndim == 1)
    each = [one.facing[one.person == who] for one in known for who in np.unique(one.person)]
    if sum(map(len, each)) < LEAST_HEADINGS or abs(np.concatenate(each)).max() > FULL_TURN:
        return
    if np.ptp([np.median(headings) for headings in each]) > LEAST_SPREAD:
        raise DyadflowError(
            f"No heading or facing is beyond {FULL_TURN}, so they do not seem to be degrees. "
            "Convert them to degrees."
        )
