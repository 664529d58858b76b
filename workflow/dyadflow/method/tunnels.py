"""The covariance of the pixel features in the tunnel that follows each track."""

from collections.abc import Iterable

import cv2
import numpy as np

from dyadflow.arrays import Floats, Image, Ints
from dyadflow.method.compiled import kernel
from dyadflow.method.pixel_features import FEATURES, pixel_features
from dyadflow.method.pyramid import pyramid
from dyadflow.method.tracks import Tracks


def tunnel_covariances(
    frames: Iterable[Image], flows: Iterable[Floats], tracks: Tracks, side: int
) -> Floats:
    """Return the covariances (tracks, 12, 12), streaming the frames and their flow once.

    A tunnel is a square of `side` pixels of the track's own scale around each point but the last.
    At the frame's edge the square is moved inside.
    """
    sums = np.zeros((len(tracks), len(FEATURES)))
    products = np.zeros((len(tracks), len(FEATURES), len(FEATURES)))
    for time, (frame, flow) in enumerate(zip(frames, flows, strict=False)):
        live = np.arange(*np.searchsorted(tracks.start, [time - tracks.steps, time], side="right"))
        scales = tracks.scale[live]
        for scale, image in enumerate(pyramid(frame, int(scales.max(initial=0)) + 1)):
            if len(which := live[scales == scale]):
                points = tracks.points[which, time - tracks.start[which]]
                features, corners = _features_around(points, frame, image, flow, side)
                _add_squares(features, corners, side, which, sums, products)

    pixels = side * side * tracks.steps
    products -= sums[:, :, None] * sums[:, None, :] / pixels
    return products / (pixels - 1)


def _features_around(
    points: Floats, frame: Image, image: Image, flow: Floats, side: int
) -> tuple[Floats, Ints]:
    """Return the features of the box that holds the points' squares, and their corners in it."""
    size = np.array(image.shape[::-1])
    zoom = size / frame.shape[::-1]
    corners = np.rint((points + 0.5) * zoom - side / 2).astype(np.int64).clip(0, size - side)
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0) + side
    flow_here = np.asarray(
        cv2.resize(cv2.transform(flow, np.diag(zoom)), size.tolist()), np.float32
    )
    features = pixel_features(image, flow_here, slice(top, bottom), slice(left, right))
    return features, corners - (left, top)


@kernel
def _add_squares(
    features: Floats, corners: Ints, side: int, tracks: Ints, sums: Floats, products: Floats
) -> None:
    """Add each square's sums and sums of products to those of its track.

    The products are taken about the square's own mean: raw single-precision moments would cancel.
    """
    count, area = len(features), side * side
    square, means = np.empty((count, area), np.float32), np.empty(count)
    for index, track in enumerate(tracks):
        left, top = corners[index, 0], corners[index, 1]
        for i in range(count):
            for y in range(side):
                source, target = np.uint64(left), np.uint64(y * side)
                for x in range(np.uint64(side)):  # unsigned: no test for negative indices
                    square[i, target + x] = features[i, top + y, source + x]
            total = np.float32(0)
            for pixel in range(area):
                total += square[i, pixel]
            mean = total / np.float32(area)
            for pixel in range(area):
                square[i, pixel] -= mean
            means[i] = mean
            sums[track, i] += means[i] * area
        for i in range(count):
            for j in range(i + 1):
                scatter = np.float32(0)
                for pixel in range(area):
                    scatter += square[i, pixel] * square[j, pixel]
                products[track, i, j] += scatter + means[i] * means[j] * area
                products[track, j, i] = products[track, i, j]
