"""The tunnel that follows each track, a frame at a time.

A tunnel is a square of the track's own scale around each point but the last. At the frame's edge
the square is moved inside.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from dyadflow.arrays import Floats, Image, Ints
from dyadflow.method.flow_field import Flow
from dyadflow.method.pixel_features import FEATURES, pixel_features
from dyadflow.method.pyramid import pyramid
from dyadflow.method.tracks import Tracks


@dataclass(frozen=True)
class Section:
    """Where the tunnels of one scale cross one frame, within the box that holds them all."""

    image: Image
    box: tuple[slice, slice]
    features: Floats
    """(features, rows, columns) of the box."""
    tracks: Ints
    corners: Ints
    """(tracks, 2): x and y of each square's first pixel in the box."""
    cells: Ints
    """(tracks,): which part of its duration each track is in."""

    def at_centres(self, feature: str, side: int) -> Floats:
        """Return a feature in the middle of each square, which may lie between two columns."""
        values, (x, y) = self.features[FEATURES.index(feature)], self.corners.T + side // 2
        return np.asarray((values[y, x] + values[y, x - 1 + side % 2]) / 2)


def sections(
    frames: Iterable[Image], flows: Iterable[Flow], tracks: Tracks, side: int, cells: int
) -> Iterator[Section]:
    """Stream the frames and their flow once."""
    for time, (frame, flow) in enumerate(zip(frames, flows, strict=False)):
        live = np.arange(*np.searchsorted(tracks.start, [time - tracks.steps, time], side="right"))
        scales = tracks.scale[live]
        for scale, image in enumerate(pyramid(frame, int(scales.max(initial=0)) + 1)):
            if not len(which := live[scales == scale]):
                continue
            ages, size = time - tracks.start[which], np.array(image.shape[::-1])
            zoom = size / frame.shape[::-1]
            centres = (tracks.points[which, ages] + 0.5) * zoom
            corners = np.rint(centres - side / 2).astype(np.int64).clip(0, size - side)
            (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0) + side
            box = slice(top, bottom), slice(left, right)
            flow_here = cv2.resize(cv2.transform(flow.own, np.diag(zoom)), size.tolist())
            features = pixel_features(image, np.asarray(flow_here, np.float32), *box)
            in_cell = ages.astype(np.int64) * cells // tracks.steps
            yield Section(image, box, features, which, corners - (left, top), in_cell)
