"""The tunnel that follows each track, a frame at a time.

A tunnel is a square of the track's own scale around each point but the last. At the frame's edge
the square is moved inside.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from dyadflow.arrays import Floats, Image, Ints
from dyadflow.method.flow_field import Flow
from dyadflow.method.pixel_features import FEATURES, pixel_features
from dyadflow.method.pyramid import pyramid
from dyadflow.method.tracks import Tracks
from dyadflow.parameters import DescriptorParameters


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


def tunnel_rows(parameters: DescriptorParameters) -> Ints:
    """Return the rows of a square that are sampled."""
    return np.arange(0, parameters.tunnel, parameters.row_step)


def sections(
    frames: Iterable[Image], flows: Iterable[Flow], tracks: Tracks, side: int, cells: int
) -> Iterator[Section]:
    """Stream the frames and their flow once."""
    first = next(frames := iter(frames))
    sizes = np.array(
        [image.shape[::-1] for image in pyramid(first, int(tracks.scale.max(initial=0)) + 1)]
    )
    zooms = sizes / sizes[0]
    centres = (tracks.points + 0.5) * zooms[tracks.scale, None]
    all_corners = (
        np.rint(centres - side / 2).astype(np.int64).clip(0, sizes[tracks.scale, None] - side)
    )
    for time, (frame, flow) in enumerate(zip(chain([first], frames), flows, strict=False)):
        live = np.arange(*np.searchsorted(tracks.start, [time - tracks.steps, time], side="right"))
        scales = tracks.scale[live]
        for scale, image in enumerate(pyramid(frame, int(scales.max(initial=0)) + 1)):
            if not len(which := live[scales == scale]):
                continue
            ages = np.subtract(time, tracks.start[which], dtype=np.int64)
            corners = all_corners[which, ages]
            left, top, width, height = cv2.boundingRect(corners.astype(np.int32))
            box = slice(top, top + height - 1 + side), slice(left, left + width - 1 + side)
            in_its_pixels = cv2.transform(flow.own, np.diag(zooms[scale]))
            flow_here = np.asarray(cv2.resize(in_its_pixels, image.shape[::-1]), np.float32)
            features = pixel_features(image, flow_here, *box)
            in_cell = ages * cells // tracks.steps
            yield Section(image, box, features, which, corners - (left, top), in_cell)
