"""The size of a body in an image from above, and the ground that follows from it.

Places are complex numbers in pixels, with y upwards.
"""

from typing import NamedTuple

import numpy as np

from dyadflow.core.arrays import Floats
from dyadflow.core.people import People, Vectors

STEP = 5  # rows of the sample, over which a track's progress is measured
STILL = 0.002  # the weight of standing, in body sizes walked
LEAST_WALKED = 4  # body sizes
LEAST_EXPLAINED, LEAST_CHANGE = 0.2, 0.2
PRIOR_SPREAD = 0.5  # body sizes: along a direction that nobody walks, the size stays the same
SMALLEST = 0.4  # of the usual size
NEAREST_SHARE = 0.05


class BodySize(NamedTuple):
    """A size in pixels that changes linearly over the image, as it does on a tilted plane."""

    usual: float
    centre: complex = 0
    slope: complex = 0

    def at(self, place: Vectors) -> Floats:
        change = ((place - self.centre) * self.slope.conjugate()).real
        return np.asarray(np.maximum(self.usual + change, SMALLEST * self.usual))

    def on_the_ground(self, place: Vectors) -> Vectors:
        """Return the places in body sizes."""
        return np.asarray((place - self.centre) / self.at(place) + self.centre / self.usual)


def size_of_boxes(sample: People, sizes: Floats) -> BodySize:
    """Learn from how each box changes as it moves, so that luggage and stature count for little."""
    place, (_, person) = sample.place, np.unique(sample.person, return_inverse=True)
    rows = np.arange(len(place))
    ahead = np.minimum(rows + STEP, np.searchsorted(person, person, side="right") - 1)
    weights = np.minimum(abs(place[ahead] - place) / STEP / sizes, 1) + STILL
    usual, centre = _quantile(sizes, weights, 0.5), complex(np.average(place, weights=weights))

    def within_tracks(values: Floats) -> Floats:
        return np.asarray(
            values - (np.bincount(person, values * weights) / np.bincount(person, weights))[person]
        )

    moves, changes = np.column_stack([*map(within_tracks, sample.position.T)]), within_tracks(sizes)
    prior = weights.sum() * (PRIOR_SPREAD * usual) ** 2 * np.eye(2)
    slope = np.linalg.solve(moves.T * weights @ moves + prior, moves.T * weights @ changes)
    unexplained = weights @ (changes - moves @ slope) ** 2
    along = (sample.position - [centre.real, centre.imag]) @ slope
    change = _quantile(along, weights, 0.95) - _quantile(along, weights, 0.05)
    is_evident = unexplained < (1 - LEAST_EXPLAINED) * (weights @ changes**2)
    if not (is_evident and weights.sum() > LEAST_WALKED and change > LEAST_CHANGE * usual):
        return BodySize(usual)
    return BodySize(max(_quantile(sizes - along, weights, 0.5), usual / 2), centre, complex(*slope))


def size_by_spacing(sample: People) -> float:
    """Guess the size of bodies that are mere points: when they are nearest, they about touch."""
    extent = 2 * float(abs(sample.place - sample.place.mean()).max()) or 1
    order, starts = sample.by_frame
    nearest = [
        np.partition(abs(place - place[:, None]), 1)[:, 1]
        for rows in np.split(order, starts[1:-1])
        if len(place := sample.place[rows]) > 1
    ]
    if not nearest:
        return extent / 10
    return float(
        np.clip(np.quantile(np.concatenate(nearest), NEAREST_SHARE), extent / 50, extent / 5)
    )


def _quantile(values: Floats, weights: Floats, share: float) -> float:
    return float(np.quantile(values, share, weights=weights, method="inverted_cdf"))
